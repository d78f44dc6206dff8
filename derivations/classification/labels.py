from theorycheck import Derivation
from theorycheck.notation import E, Eq, Normal, eye, gamma, norm, pi, sign, sqrt

d = Derivation(
    "How linear a sign is",
    r"""Labels are the signs of Gaussian scores $g$. The component of $\operatorname{sign}(g)$ along
    $g$ carries about the share $a^2 = 2 / \pi$ of its squared length. The rest is orthogonal to the
    scores, and a linear fit sees it as noise.""",
)
n = d.sizes("n")
g = d.random("g", Normal(0, eye(n)))
a = d.define("a", sqrt(2 / pi))
mu = d.define(r"\mu", sqrt(2) * gamma((n + 1) / 2) / gamma(n / 2))
c = d.define("c", norm(g, 1) / norm(g))

d.chain(sign(g).T @ g / norm(g)).eq(c, "each entry times its sign")
d.chain(E(g[1] * sign(g[1]))).eq(E(abs(g[1]))).eq(a, "a Gaussian integral")
first = d.chain(E(norm(g, 1))).eq(n * a, "add up the entries")
second = d.chain(E(norm(g, 1) ** 2))
second.eq(n + n * (n - 1) * a**2, "$n$ squares and $n (n - 1)$ products")

d.text("A Gaussian keeps its law under rotations, so its direction is independent of its length.")
polar = d.cite("rotation invariance", Eq(E(norm(g, 1)), E(c) * E(norm(g))))
polar_squared = d.cite("rotation invariance", Eq(E(norm(g, 1) ** 2), E(c**2) * E(norm(g) ** 2)))
length = d.chain(E(norm(g))).eq(mu, "a chi moment")
along = (
    d.chain(E(c))
    .eq(E(norm(g, 1)) / mu, "$c$ depends only on the direction", using=[polar, length])
    .eq(n * a / mu, "the first moment above", using=first)
)
d.result("the component along the scores", along)
along_squared = (
    d.chain(E(c**2))
    .eq(E(norm(g, 1) ** 2) / n, "likewise", using=polar_squared)
    .eq(1 + (n - 1) * a**2, "the second moment above", using=second)
)
d.result("its mean square", along_squared)
remainder = d.chain(n - E(c**2)).eq((n - 1) * (1 - a**2), "Pythagoras", using=along_squared)
d.result("the remainder", remainder)

d.text("We shall also divide by the length of the scores.")
d.assume(n > 2)
d.result("the mean inverse length", d.chain(E(1 / norm(g))).eq(mu / (n - 1), "a chi moment"))
d.result("the mean inverse square", d.chain(E(1 / norm(g) ** 2)).eq(1 / (n - 2), "another"))
