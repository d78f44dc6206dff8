from theorycheck import Derivation
from theorycheck.notation import Cov, E, Eq, Min, Sum, eye, norm, singular_value, tr

d = Derivation(
    "The variance of ridge regression",
    r"""The variance is a trace, and so a sum over the singular values of $X$. Small singular values
    amplify the noise, and the penalty puts a ceiling on how much.""",
)
n, p = d.sizes("n p")
X = d.reals("X", n, p)
lam, sigma = d.positive(r"\lambda \sigma")
A = d.define("A", X.T @ X + lam * eye(p))

d.text("A trace does not change when its factors are rotated.")
B = d.reals("B", n, p)
C = d.reals("C", p, n)
(
    d.chain(tr(B @ C))
    .eq(Sum(1, n, lambda i: Sum(1, p, lambda j: B[i, j] * C[j, i])), "write out the diagonal")
    .eq(tr(C @ B), "sum in the other order")
)

d.text(r"The estimator differs from its mean by $A^{-1} X^\top \xi$, where $\xi$ is the noise.")
xi = d.any_random(r"\xi", n)
with d.assuming(Eq(E(xi), 0), Eq(Cov(xi), sigma**2 * eye(n))):
    variance = (
        d.chain(E(norm(A**-1 @ X.T @ xi) ** 2))
        .eq(E(tr(A**-1 @ X.T @ xi @ xi.T @ X @ A**-1)), "a squared length is a trace")
        .eq(tr(A**-1 @ X.T @ E(xi @ xi.T) @ X @ A**-1), "linearity")
        .eq(sigma**2 * tr(A**-1 @ X.T @ X @ A**-1), "the covariance of the noise")
        .eq(d.formula("variance", sigma**2 * tr(A**-2 @ X.T @ X)), "rotate under the trace")
    )
    d.result("the variance as a trace", variance)

m = d.define("m", Min(n, p))
terms = Sum(1, m, lambda i: singular_value(X, i) ** 2 / (singular_value(X, i) ** 2 + lam) ** 2)
spectral = d.chain(sigma**2 * tr(A**-2 @ X.T @ X)).eq(
    sigma**2 * terms, r"$A$ and $X^\top X$ have the same eigenvectors"
)
d.result("the variance by singular values", spectral)

d.text(r"A singular value $s$ does the most harm at $s^2 = \lambda$.")
s = d.reals("s")
share = d.formula("variance of one direction", sigma**2 * s**2 / (s**2 + lam) ** 2)
d.chain(share).le(sigma**2 / (4 * lam), r"$(s^2 - \lambda)^2 \ge 0$")
cap = (
    d.chain(sigma**2 * tr(A**-2 @ X.T @ X))
    .eq(sigma**2 * terms, "the sum above", using=spectral)
    .le(d.formula("ceiling", sigma**2 * m / (4 * lam)), "bound each term")
)
d.result("the ceiling on the variance", cap)
