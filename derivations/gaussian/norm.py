from theorycheck import Derivation
from theorycheck.notation import E, Eq, Normal, Phi, Pr, Sum, Var, eye, gamma, limit, norm, oo, sqrt

d = Derivation(
    "The length of a Gaussian vector",
    r"""A standard Gaussian vector in $n$ dimensions has length about $\sqrt{n}$, give or take a
    constant that does not grow with $n$. Nearly all of its mass lies in a thin shell.""",
)
n = d.sizes("n")
g = d.random("g", Normal(0, eye(n)))
t = d.reals("t")

d.text("The squared length is a sum of independent squares, so it is nearly Gaussian.")
square = d.chain(E(norm(g) ** 2)).eq(Sum(1, n, lambda i: E(g[i] ** 2)), "linearity").eq(n)
d.chain(Var(norm(g) ** 2)).eq(n * Var(g[1] ** 2), "independence").eq(
    2 * n, "the fourth moment is 3"
)
squared = d.chain(limit(Pr(norm(g) ** 2 <= n + sqrt(2 * n) * t), n, oo))
d.result("the squared length", squared.eq(Phi(t), "the central limit theorem"))
d.pitfall(Eq(E(norm(g)), n), "It is the squared length that is near $n$.")

d.text(r"Near $n$, the square root has the slope $1 / (2 \sqrt{n})$, which cancels the growth.")
length = d.chain(limit(Pr(norm(g) <= sqrt(n) + t / sqrt(2)), n, oo))
d.result("the length", length.eq(Phi(t), "square both sides of the event"))

d.text(r"The mean length is known exactly. It is a little below $\sqrt{n}$.")
mu = d.define(r"\mu", d.formula("mean", sqrt(2) * gamma((n + 1) / 2) / gamma(n / 2)), n)
mean = d.result("the mean length", d.chain(E(norm(g))).eq(mu(n), "a chi moment"))
spread = d.chain(Var(norm(g))).eq(E(norm(g) ** 2) - E(norm(g)) ** 2, "expand the square")
spread.eq(d.formula("variance", n - mu(n) ** 2), "the two means")
d.result("the variance of the length", spread)
jensen = d.chain(E(norm(g))).le(sqrt(E(norm(g) ** 2)), "Jensen's inequality").eq(sqrt(n))
d.result("the mean length is at most the root", jensen)
d.pitfall(Eq(E(norm(g)), sqrt(n)), "The root of a mean is not the mean of the root.")

d.text("The shortfall lies between two close bounds, and so it shrinks as $n$ grows.")
lower = d.chain(mu(n)).ge(sqrt(n) - 1 / (4 * sqrt(n)), "a bound on a ratio of gamma functions")
d.result("the mean length from below", lower)
following = d.use(lower, {n: n + 1})
upper = (
    d.chain(mu(n))
    .eq(n / mu(n + 1), r"$\Gamma(x + 1) = x \Gamma(x)$")
    .le(n / (sqrt(n + 1) - 1 / (4 * sqrt(n + 1))), "the lower bound at $n + 1$", using=following)
    .le(sqrt(n) - 1 / (4 * sqrt(n + 1)), "clear the denominators")
)
d.result("the mean length from above", upper)
