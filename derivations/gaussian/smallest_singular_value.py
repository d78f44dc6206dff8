from theorycheck import Derivation
from theorycheck.notation import E, Eq, norm, sigma_min, sqrt

from . import comparison
from . import norm as length
from ._processes import Comparison

d = Derivation(
    "The smallest singular value",
    r"""For a wide matrix, $\max_u \min_v u^\top X v$ over unit vectors is minus the smallest
    singular value. Gordon's inequality compares it with $\|g\|_2 - \|h\|_2$, and gives the bound
    $\sqrt{p} - \sqrt{n}$ at every size. It says nothing for a square matrix.""",
)
n, p, X, g, h, Y, Z = d.borrow(comparison.d, "n p X g h Y Z")
d.assume(n <= p)
points = d.borrow(comparison.d, "u v a b")
on_spheres = Comparison(d, Y, Z, [X, g, h], points, inside=lambda x: Eq(x.T @ x, 1))

d.text("For a draw $A$, the best $u$ is its last singular vector. For $Z$, $v$ should oppose $h$.")
A, last = d.reals("A", n, p), d.reals("u_n", n)
compared = on_spheres.max_minima(
    low=lambda X: -sigma_min(X),
    high=norm(g) - norm(h),
    smaller=comparison.d["the increments are smaller"],
    larger=comparison.d["the increments are equal at a fixed $u$"],
    worst=-h / norm(h),
    draw=A,
    best=last,
    meeting=Eq(norm(A.T @ last), sigma_min(A)),
    given="the singular value decomposition",
)
d.pitfall(
    E(norm(g)) - E(norm(h)) >= 0,
    "On balls in place of spheres the max-min is 0, at $u = 0$, and the comparison would say this.",
)

d.text("Jensen's inequality points the wrong way for $h$. We need that the shortfall shrinks.")
mu = d.borrow(length.d, r"\mu")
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
negated = (
    d.chain(-E(sigma_min(X)))
    .eq(E(-sigma_min(X)), "linearity")
    .le(E(norm(g) - norm(h)), using=compared)
    .eq(mu(n) - mu(p), "the two mean lengths")
)
bound = (
    d.chain(E(sigma_min(X)))
    .ge(mu(p) - mu(n), "change the signs", using=negated)
    .ge(d.formula("bound", sqrt(p) - sqrt(n)), "the two cases", using=shrinks)
)
d.result("the smallest singular value", bound)
