from theorycheck import Derivation
from theorycheck.notation import E, Normal, Pr, Student, Sum, exp, for_all, log, norm, sqrt

d = Derivation(
    "Estimating all the second moments",
    r"""There are $m^2$ second moments to estimate, but the largest error grows only like
    $\sqrt{\log m}$. This needs light tails, and more samples than $\log(m / \delta)$.""",
)
n, m = d.sizes("n m")
W, s = d.any_random("W", m, m), d.positive("s")


def by_entries(matrix, level):
    return Sum(1, m, lambda j: Sum(1, m, lambda k: Pr(abs(matrix[j, k]) > level)))


any_entry = d.chain(Pr(norm(W, "max") > s)).le(by_entries(W, s), "the union bound")

L, delta = d.positive(r"L \delta")
d.assume(delta < 1)
Z = d.any_random("Z", n, m, iid="rows")
d.text("The rows of $Z$ are the samples. Each coordinate is sub-Gaussian, at the scale $L$.")
light_tails = for_all(1, m, lambda j: E(exp(Z[1, j] ** 2 / L**2)) <= 2)
d.assume(light_tails)
D = d.define("D", Z.T @ Z / n - E(Z.T @ Z / n))
x = d.define("x", log(2 * m**2 / delta))
t = d.define("t", L**2 * (sqrt(8 * x / n) + x / n))

bernstein = d.cite(
    "Bernstein's inequality",
    for_all(1, m, lambda j: for_all(1, m, lambda k: Pr(abs(D[j, k]) > t) <= 2 * exp(-x))),
    test=False,
)
each = d.use(any_entry, {W: D, s: t})
union = (
    d.chain(Pr(norm(D, "max") > t))
    .le(by_entries(D, t), using=each)
    .le(2 * m**2 * exp(-x), "each product has a light tail", using=bernstein)
    .eq(delta, "the choice of $x$")
)
with d.assuming(x <= n):
    Delta = d.define(r"\Delta", d.formula("deviation", 4 * L**2 * sqrt(x / n)))
    simpler = d.chain(t).le(Delta, "the root is the larger term")
    close = (
        d.chain(Pr(norm(D, "max") <= Delta))
        .ge(1 - Pr(norm(D, "max") > t), "a larger threshold", using=simpler)
        .ge(1 - delta, "the union bound above", using=union)
    )
    d.result("all moments are close", close)

g = d.random("g", Normal(0, 1))
d.pitfall(
    Pr(g**2 > 1 + 11 * sqrt(s)) <= 2 * exp(-s),
    """With too few samples the root alone is too small. Even for one Gaussian, the square has only
    an exponential tail.""",
)
h = d.random("h", Student(3))
d.pitfall(
    Pr(h**2 > 3 + 12 * (sqrt(8 * s) + s)) <= 2 * exp(-s),
    "A finite variance is not enough. With heavy tails, large errors are not exponentially rare.",
)
