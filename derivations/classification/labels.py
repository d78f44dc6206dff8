from theorycheck import Derivation
from theorycheck.notation import E, Normal, eye, gamma, norm, pi, sign, sqrt

d = Derivation(
    "How linear a sign is",
    r"""Labels are the signs of Gaussian scores $g$. The component of $\operatorname{sign}(g)$ along
    $g$ carries about the share $a^2 = 2 / \pi$ of its squared length. The rest is orthogonal to the
    scores, and a linear fit sees it as noise.""",
)
n = d.sizes("n")
g = d.random("g", Normal(0, eye(n)))
a = d.define("a", sqrt(2 / pi))
mu = d.define(r"\mu", sqrt(2) * gamma((n + 1) / 2) / gamma(n / 2), n)
c = d.define("c", norm(g, 1) / norm(g))

d.chain(sign(g).T @ g / norm(g)).eq(c, "each entry times its sign")
d.chain(E(g[1] * sign(g[1]))).eq(E(abs(g[1]))).eq(a, "a Gaussian integral")

d.text("The direction of a standard Gaussian vector, and so $c$, is independent of its length.")
along = (
    d.chain(E(c))
    .eq(E(norm(g, 1)) / E(norm(g)), "$c$ is independent of the length")
    .eq(n * a / E(norm(g)), "add up the entries")
    .eq(n * a / mu(n), "a chi moment")
)
d.result("the component along the scores", along)
along_squared = (
    d.chain(E(c**2))
    .eq(E(norm(g, 1) ** 2) / E(norm(g) ** 2), "likewise")
    .eq((n + n * (n - 1) * a**2) / n, "$n$ squares and $n (n - 1)$ products")
    .eq(1 + (n - 1) * a**2, "divide")
)
d.result("its mean square", along_squared)
remainder = d.chain(E(norm(sign(g)) ** 2) - E(c**2))
d.result("the remainder", remainder.eq((n - 1) * (1 - a**2), "a sign has the square 1"))

d.text("We shall also divide by the length of the scores.")
d.assume(n > 2)
d.result("the mean inverse length", d.chain(E(1 / norm(g))).eq(mu(n) / (n - 1), "a chi moment"))
d.result("the mean inverse square", d.chain(E(1 / norm(g) ** 2)).eq(1 / (n - 2), "another"))
