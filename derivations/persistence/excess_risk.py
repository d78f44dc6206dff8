from theorycheck import Derivation
from theorycheck.notation import Eq, argmin, norm, succeq

from . import holder_step

d = Derivation(
    "The excess risk",
    r"""Minimise the empirical risk over the ball. The result is within $2 \Delta (B + 1)^2$ of
    every rule $b^*$ in the ball, and so of the best one. The estimation error is paid twice: once
    to pass to the empirical risk, and once to come back.""",
)
n, m = d.sizes("n m")
M = d.reals("M", m, m)
D = d.reals("D", n, m)
b, b_star = d.reals("b b^*", m)
B, Delta = d.positive(r"B \Delta")
M_hat = d.define(r"\hat{M}", D.T @ D / n)
R = d.define("R", b.T @ M @ b, b)
R_hat = d.define(r"\hat{R}", norm(D @ b) ** 2 / n, b)
K = d.define("K", (B + 1) ** 2)

d.text("The first entry of $b$ multiplies the response. It must stay 1, or $b = 0$ would win.")
b_hat = d.define(r"\hat{b}", argmin(R_hat(b), b, [Eq(b[1], 1), norm(b, 1) <= B + 1]))
d.assume(succeq(M, 0), Eq(b_star[1], 1), norm(b_star, 1) <= B + 1)

d.text("The factor 2 is needed, even if a rule on the edge of the ball predicts perfectly.")
with d.assuming(Eq(m, 3), Eq(n, 1), Eq(M @ b_star, 0), Eq(norm(b_star, 1), B + 1)):
    d.pitfall(
        R(b_hat) <= R(b_star) + norm(M - M_hat, "max") * K,
        r"The sample can flatter $\hat{b}$ and slander $b^*$ at the same time.",
    )

d.assume(norm(M - M_hat, "max") <= Delta)
close = holder_step.d["the risks are uniformly close"]
there = d.use(close, {"b": b_hat, r"\hat{M}": M_hat})
back = d.use(close, {"b": b_star, r"\hat{M}": M_hat})
excess = (
    d.chain(R(b_hat))
    .le(R_hat(b_hat) + Delta * K, "the risks are close", using=there)
    .le(R_hat(b_star) + Delta * K, "the minimiser beats every rule in the ball")
    .le(R(b_star) + d.formula("bound", 2 * Delta * K), "the risks are close again", using=back)
)
d.result("the excess risk", excess)
d.pitfall(
    R_hat(b_star) + Delta * K <= R(b_star) + Delta * K,
    "The way back to the true risk is not free.",
)
