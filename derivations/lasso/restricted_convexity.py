from theorycheck import Derivation
from theorycheck.notation import Eq, Min, eye, frac, log, norm, pinv, rank, sigma_min, sqrt

d = Derivation(
    "Restricted strong convexity",
    r"""With fewer samples than features the loss is flat in some directions. But those directions
    are far from sparse. A Gaussian design curves upwards along every nearly sparse direction, once
    $n$ is a large multiple of $k \log p$.""",
)
n, p, k = d.sizes("n p k")
X = d.reals("X", n, p)
v = d.reals("v", p)
c = d.positive("c")

d.text("If $n < p$, the projector on the kernel of $X$ is not zero, and $X$ is flat on its range.")
kernel = d.define("K", eye(p) - pinv(X) @ X)
with d.assuming(n < p):
    flat = (
        d.chain(norm(X @ kernel, "F") ** 2 / (2 * n))
        .eq(0, "$X X^+ X = X$")
        .lt(c * (p - rank(X)), "the rank is at most $n$")
        .eq(c * norm(kernel, "F") ** 2, "the trace of a projector is its rank")
    )
    d.result("some column of the projector has no curvature", flat)
    d.pitfall(
        norm(X @ v) ** 2 / (2 * n) >= Min(c, sigma_min(X) ** 2 / (2 * n)) * norm(v) ** 2,
        "Even when all $n$ singular values are large, there are directions with no curvature.",
    )

d.text(
    r"""Raskutti, Wainwright and Yu showed that a Gaussian design very probably meets the next
    assumption for all $v$ at once. Since $\|v\|_1 \ge \|v\|_2$, its right side is negative, and it
    says nothing, unless $n > 1296 \log p$. With $n < p$, that takes over 12,000 features."""
)
rho = d.define(r"\rho", sqrt(log(p) / n))
floor = norm(v) / 4 - 9 * rho * norm(v, 1)
with d.assuming(n <= 1296 * log(p)):
    d.chain(floor).le((frac(1, 4) - 9 * rho) * norm(v), "the 1-norm is the larger").le(
        0, "$n$ is small"
    )
length, size = d.reals("l_2 l_1")
with d.assuming(Eq(length, norm(v)), Eq(size, norm(v, 1))):
    d.chain(floor).eq(d.formula("floor", length / 4 - 9 * rho * size), "it needs only two norms")
d.assume(norm(X @ v) / sqrt(n) >= floor)

d.text("In the cone, and with enough samples, the second term takes only a part of the first.")
c_1 = d.positive("c_1")
kappa = d.define(r"\kappa", d.formula("kappa", frac(1, 4) - 36 / sqrt(c_1)))
d.pitfall(kappa > 0, "Not every constant will do: this needs $c_1 > 144^2$.")
with d.assuming(c_1 > 144**2):
    d.result("the constant is positive", d.chain(kappa).gt(0, "$36 / 144 = 1 / 4$"))
d.assume(norm(v, 1) <= 4 * sqrt(k) * norm(v), n >= c_1 * k * log(p))
small = d.chain(rho * sqrt(k)).le(1 / sqrt(c_1), "there are enough samples")
curved = (
    d.chain(norm(X @ v) / sqrt(n))
    .ge(floor, "the assumption")
    .ge((frac(1, 4) - 36 * rho * sqrt(k)) * norm(v), "$v$ is in the cone")
    .ge(kappa * norm(v), "the bound just shown", using=small)
)
d.result("restricted strong convexity", curved)
