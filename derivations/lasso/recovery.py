from theorycheck import Derivation
from theorycheck.notation import log, norm, sqrt

from . import cone, error_bound, restricted_convexity

d = Derivation(
    "The lasso on a good design with quiet noise",
    r"""This puts the deterministic pieces together. If the penalty beats the noise and the design
    curves upwards along the error, then the squared error is at most a constant times
    $k \lambda^2$.""",
)
n, p, k, X, w_star, lam, Delta, z = d.borrow(cone.d, r"n p k X w^* \lambda \Delta z")
c_1, rho, kappa = d.borrow(restricted_convexity.d, r"c_1 \rho \kappa")
d.assume(norm(w_star, 0) <= k, lam >= 2 * z, c_1 > 144**2)
bound = 9 * k * lam**2 / kappa**4
d.pitfall(
    norm(Delta) ** 2 <= bound,
    "The design matters. If a column is zero, or two are equal, no method can find the weights.",
)

d.assume(
    n >= c_1 * k * log(p),
    norm(X @ Delta) / sqrt(n) >= norm(Delta) / 4 - 9 * rho * norm(Delta, 1),
)
nearly_sparse = d.use(cone.d["the cone bound"])
curved = d.use(restricted_convexity.d["restricted strong convexity"], {"v": Delta}, nearly_sparse)
positive = d.use(restricted_convexity.d["the constant is positive"])
close = d.use(error_bound.d["the sharper error bound"], {"c": kappa**2 / 2}, [curved, positive])
squared = d.chain(norm(Delta) ** 2).le(bound, "square both sides", using=[close, positive])
d.result("the deterministic guarantee", squared)
