from theorycheck import Derivation
from theorycheck.notation import E, Eq, Pr, argmin, norm

from . import excess_risk, moments

d = Derivation(
    "The excess risk on a random sample",
    r"""The bound on the excess risk holds whenever the sample's second moments are within $\Delta$
    of the true ones. With light tails, that fails with a probability of at most $\delta$.""",
)
n, delta, Z, x, Delta = d.borrow(moments.d, r"n \delta Z x \Delta")
b, b_star, B, K = d.borrow(excess_risk.d, "b b^* B K")
M = d.define("M", E(Z.T @ Z / n))
R = d.define("R", b.T @ M @ b, b)
b_hat = d.define(r"\hat{b}", argmin(norm(Z @ b) ** 2 / n, b, [Eq(b[1], 1), norm(b, 1) <= B + 1]))
in_the_ball = Eq(b_star[1], 1), norm(b_star, 1) <= B + 1
d.assume(moments.light_tails, *in_the_ball, delta < 1, x <= n)

close = d.use(moments.d["all moments are close"])
values = {"D": Z, "M": M, r"\Delta": Delta}
likely = d.use(excess_risk.d["the excess risk"], values, how="on an event")
excess = (
    d.chain(Pr(R(b_hat) <= R(b_star) + 2 * Delta * K))
    .ge(Pr(norm(M - Z.T @ Z / n, "max") <= Delta), using=likely)
    .eq(Pr(norm(Z.T @ Z / n - M, "max") <= Delta), "change the sign")
    .ge(1 - delta, using=close)
)
d.result("the excess risk, with high probability", excess)
