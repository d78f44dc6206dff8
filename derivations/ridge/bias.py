from theorycheck import Derivation
from theorycheck.notation import Eq, Sum, diag, eye, norm

d = Derivation(
    "The bias of ridge regression",
    r"""In the basis of the right singular vectors $v_i$ of $X$, ridge regression shrinks each
    coordinate of $w^*$ on its own. It loses the fraction $\lambda / (s_i^2 + \lambda)$: little
    where the singular value $s_i$ is large, and everything where it is zero.""",
)
n, p = d.sizes("n p")
X = d.reals("X", n, p)
w_star = d.reals("w^*", p)
lam = d.positive(r"\lambda")
A = d.define("A", X.T @ X + lam * eye(p))
w_bar = d.define(r"\bar{w}", A**-1 @ X.T @ X @ w_star)

offset = (
    d.chain(w_bar - w_star)
    .eq(A**-1 @ (X.T @ X - A) @ w_star, "write $w^*$ as $A^{-1} A w^*$")
    .eq(-lam * A**-1 @ w_star, "the definition of $A$")
)
d.result("the bias as a vector", offset)
in_matrices = d.formula("bias in matrices", lam**2 * norm(A**-1 @ w_star) ** 2)
d.chain(norm(w_bar - w_star) ** 2).eq(in_matrices, "its squared length", using=offset)

d.text(
    r"""Write $X = U \Sigma V^\top$, with $U$ and $V$ orthogonal and $\Sigma$ an $n \times p$
    diagonal matrix. Then $U$ drops out of $X^\top X$. If $n < p$, we pad the singular values with
    zeros, so that there is one for each column of $V$."""
)
U = d.reals("U", n, n)
Sigma = d.reals(r"\Sigma", n, p)
V = d.reals("V", p, p)
s = d.reals("s", p)
squares = d.define("D", diag(s) ** 2)
with d.assuming(Eq(X, U @ Sigma @ V.T), Eq(U.T @ U, eye(n))):
    (
        d.chain(X.T @ X)
        .eq(V @ Sigma.T @ U.T @ U @ Sigma @ V.T, "substitute")
        .eq(V @ Sigma.T @ Sigma @ V.T, "$U$ is orthogonal")
    )
d.assume(
    Eq(V.T @ V, eye(p)), Eq(X.T @ X, V @ squares @ V.T), given="the singular value decomposition"
)
shifted = (squares + lam * eye(p)) ** -1
inverse = (
    d.chain(A**-1)
    .eq((V @ (squares + lam * eye(p)) @ V.T) ** -1, r"$V V^\top$ is the identity")
    .eq(V @ shifted @ V.T, "invert each factor")
)
by_direction = Sum(1, p, lambda i: (lam * (V.T @ w_star)[i] / (s[i] ** 2 + lam)) ** 2)
bias = (
    d.chain(norm(w_bar - w_star) ** 2)
    .eq(norm(lam * A**-1 @ w_star) ** 2, "the bias as a vector", using=offset)
    .eq(norm(lam * V @ shifted @ V.T @ w_star) ** 2, "the inverse of $A$")
    .eq(norm(lam * shifted @ V.T @ w_star) ** 2, "$V$ preserves lengths")
    .eq(d.formula("bias", by_direction), "the matrix is diagonal")
)
d.result("the bias by singular values", bias)
