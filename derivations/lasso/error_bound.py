from theorycheck import Derivation
from theorycheck.notation import norm, sqrt

from . import basic_inequality, cone

d = Derivation(
    "The error under restricted curvature",
    r"""Suppose that the loss curves upwards by at least $c$ in the direction of the error. Then the
    prediction error is at least quadratic in $\|\Delta\|_2$, and we know that it is at most linear.
    So the error is small.""",
)
n, k, X, w_star, lam, Delta, z, F = d.borrow(cone.d, r"n k X w^* \lambda \Delta z F")
c = d.positive("c")
d.assume(norm(w_star, 0) <= k, lam >= 2 * z)

with d.assuming(norm(X @ Delta) / sqrt(n) >= c * norm(Delta)):
    d.pitfall(
        norm(Delta) <= 6 * sqrt(k) * lam / c,
        r"""A lower bound $\kappa$ on $\|X \Delta\|_2 / (\sqrt{n} \|\Delta\|_2)$ is not the
        curvature. That is $c = \kappa^2 / 2$, and one letter must not serve for both.""",
    )

d.assume(c * norm(Delta) ** 2 <= F)
crude = d.use(basic_inequality.d["the prediction error by the 1-norm"])
nearly_sparse = d.use(cone.d["the cone bound"])
squeeze = (
    d.chain(c * norm(Delta) ** 2)
    .le(F, "curvature")
    .le((z + lam) * norm(Delta, 1), "the basic inequality", using=crude)
    .le(4 * sqrt(k) * (z + lam) * norm(Delta), "the cone bound", using=nearly_sparse)
)
divided = d.chain(norm(Delta)).le(4 * sqrt(k) * (z + lam) / c, "divide", using=squeeze)
d.result("the error by the noise level", divided)
bound = d.formula("bound", 6 * sqrt(k) * lam / c)
d.result("the error bound", d.chain(norm(Delta)).le(bound, r"$z \le \lambda / 2$", using=divided))

d.text("The triangle inequality wasted a factor of four. Decomposability gets it back.")
prediction = d.use(cone.d["the prediction error by the length"])
sharp = d.formula("sharp bound", 3 * sqrt(k) * lam / (2 * c))
d.result("the sharper error bound", d.chain(norm(Delta)).le(sharp, "divide", using=prediction))
