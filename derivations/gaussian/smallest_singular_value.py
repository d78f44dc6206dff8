from theorycheck import Derivation
from theorycheck.notation import E, Eq, Normal, eye, gamma, iid, norm, sigma_min, sqrt

from . import comparison
from . import norm as length

d = Derivation(
    "The smallest singular value",
    r"""For a wide matrix, $\max_u \min_v u^\top X v$ over unit vectors is minus the smallest
    singular value. Gordon's inequality compares it with $\|g\|_2 - \|h\|_2$, and gives the bound
    $\sqrt{p} - \sqrt{n}$ at every size. It says nothing for a square matrix.""",
)
n, p = d.sizes("n p")
d.assume(n <= p)
X = d.random("X", iid(Normal(0, 1), n, p))
g = d.random("g", Normal(0, eye(n)))
h = d.random("h", Normal(0, eye(p)))
u = d.reals("u", n)
v = d.reals("v", p)

with d.assuming(Eq(norm(u), 1), Eq(norm(v), 1)):
    d.chain(u.T @ X @ v).ge(-norm(X.T @ u), r"the minimum, at $v$ opposite to $X^\top u$")
    d.chain(-norm(X.T @ u)).le(-sigma_min(X), "the maximum, at the last singular vector")
d.pitfall(
    E(norm(g)) - E(norm(h)) >= 0,
    "On balls in place of spheres the max-min is 0, at $u = 0$, and the comparison would say this.",
)
compared = d.cite(
    "Gordon's inequality",
    E(-sigma_min(X)) <= E(norm(g) - norm(h)),
    "Gordon (1985)",
    using=[
        comparison.d["the increments are smaller"],
        comparison.d["the increments are equal at a fixed $u$"],
    ],
)

d.text("Jensen's inequality points the wrong way for $h$. We need that the shortfall shrinks.")
mu = d.define(r"\mu", sqrt(2) * gamma((n + 1) / 2) / gamma(n / 2), n)
above = d.use(length.d["the mean length from above"])
below = d.use(length.d["the mean length from below"], {"n": p})
with d.assuming(p >= n + 1):
    apart = (
        d.chain(mu(p) - mu(n))
        .ge(sqrt(p) - 1 / (4 * sqrt(p)) - mu(n), "the lower bound at $p$", using=below)
        .ge(
            sqrt(p) - sqrt(n) + 1 / (4 * sqrt(n + 1)) - 1 / (4 * sqrt(p)),
            "the upper bound at $n$",
            using=above,
        )
        .ge(sqrt(p) - sqrt(n), r"$p \ge n + 1$")
    )
with d.assuming(Eq(p, n)):
    square = d.chain(mu(p) - mu(n)).ge(sqrt(p) - sqrt(n), "both sides are zero")
shrinks = d.either(apart, square)
bound = (
    d.chain(E(sigma_min(X)))
    .ge(E(norm(h)) - E(norm(g)), "change the signs", using=compared)
    .eq(mu(p) - mu(n), "the two mean lengths")
    .ge(d.formula("bound", sqrt(p) - sqrt(n)), "the two cases", using=shrinks)
)
d.result("the smallest singular value", bound)
