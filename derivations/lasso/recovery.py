from theorycheck import Derivation
from theorycheck.notation import Eq, argmin, eye, frac, log, norm, oo, sqrt

from . import cone, error_bound, restricted_convexity

d = Derivation(
    "The lasso on a good design with quiet noise",
    r"""This puts the deterministic pieces together. If the penalty beats the noise and the design
    curves upwards along the error, then the squared error is at most a constant times
    $k \lambda^2$. We take $c_1 = 288^2$, which makes $\kappa = 1/8$ and $c = 1/128$.""",
)
n, p, k = d.sizes("n p k")
X = d.reals("X", n, p)
w, w_star = d.reals("w w^*", p)
xi = d.reals(r"\xi", n)
lam = d.positive(r"\lambda")
y = d.define("y", X @ w_star + xi)
w_hat = d.define(r"\hat{w}", argmin(norm(y - X @ w) ** 2 / (2 * n) + lam * norm(w, 1), w))
Delta = d.define(r"\Delta", w_hat - w_star)
z = d.define("z", norm(X.T @ xi / n, oo))
rho = d.define(r"\rho", sqrt(log(p) / n))
d.assume(norm(w_star, 0) <= k, lam >= 2 * z)

d.pitfall(
    norm(Delta) ** 2 <= 192**2 * k * lam**2,
    "The design matters. If a column is zero, or two are equal, no method can find the weights.",
)
sigma = d.positive(r"\sigma")
with d.assuming(Eq(X.T @ X, n * eye(p)), p >= 2, lam >= 4 * sigma * rho):
    d.pitfall(
        norm(Delta) <= 48 * sigma * sqrt(k) * rho,
        r"The bound grows with $\lambda$, so the penalty must be large enough and no larger.",
    )

d.assume(
    n >= 288**2 * k * log(p),
    norm(X @ Delta) / sqrt(n) >= norm(Delta) / 4 - 9 * rho * norm(Delta, 1),
)
nearly_sparse = d.use(cone.d["the cone bound"])
curved = d.use(
    restricted_convexity.d["restricted strong convexity"],
    {"v": Delta, "c_1": 288**2},
    using=nearly_sparse,
)
close = d.use(error_bound.d["the sharper error bound"], {"c": frac(1, 128)}, using=curved)
squared = d.chain(norm(Delta) ** 2).le(192**2 * k * lam**2, "square both sides", using=close)
d.result("the deterministic guarantee", squared)
