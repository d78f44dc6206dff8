from theorycheck import Derivation
from theorycheck.notation import Eq, Pr, argmin, eye, norm, oo, sqrt

from . import noise, zeros

d = Derivation(
    "A penalty can be too large",
    r"""The penalty must beat the noise, which takes $\lambda \ge 4 \sigma R \rho$. But the error
    bound grows with $\lambda$, so the theorem needs equality. A much larger penalty sets every
    weight to zero, and the error is then all of $w^*$, however quiet the noise.""",
)
n, p, X, sigma, xi, rho = d.borrow(noise.d, r"n p X \sigma \xi \rho")
k = d.sizes("k")
w, w_star = d.reals("w w^*", p)
lam = d.positive(r"\lambda")
y = d.define("y", X @ w_star + xi)
w_hat = d.define(r"\hat{w}", argmin(norm(y - X @ w) ** 2 / (2 * n) + lam * norm(w, 1), w))
Delta = d.define(r"\Delta", w_hat - w_star)

with d.assuming(lam >= norm(X.T @ y / n, oo)):
    nothing = d.use(zeros.d["a large penalty gives zero"], {"y": y})
    lost = d.chain(norm(Delta)).eq(norm(w_star), "nothing is found", using=nothing)
    d.result("a large penalty loses the weights", lost)

with d.assuming(norm(w_star, 0) <= k, Eq(X.T @ X, n * eye(p)), p >= 3, lam >= 4 * sigma * rho):
    d.pitfall(
        Pr(norm(Delta) <= 48 * sigma * sqrt(k) * rho) >= 1 - 2 / p,
        "Even on an orthogonal design, where $R = 1$, a lower bound on the penalty is not enough.",
    )
