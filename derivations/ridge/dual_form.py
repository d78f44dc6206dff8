from theorycheck import Derivation
from theorycheck.notation import eye

d = Derivation(
    "The dual form of ridge regression",
    r"""The estimator can be found from an $n \times n$ system in place of a $p \times p$ one. That
    is cheaper when features outnumber samples, and it needs only the inner products of the rows,
    which is where kernels come in.""",
)
n, p = d.sizes("n p")
X = d.reals("X", n, p)
y = d.reals("y", n)
lam = d.positive(r"\lambda")
A = d.define("A", X.T @ X + lam * eye(p))
B = d.define("B", X @ X.T + lam * eye(n))

d.text(r"Moving $X^\top$ across $B$ turns it into $A$.")
push = (
    d.chain(X.T @ B)
    .eq(X.T @ X @ X.T + lam * X.T, "multiply out")
    .eq(A @ X.T, r"take $X^\top$ out on the right")
)
dual = (
    d.chain(A**-1 @ X.T @ y)
    .eq(A**-1 @ X.T @ B @ B**-1 @ y, "insert $B B^{-1}$")
    .eq(A**-1 @ A @ X.T @ B**-1 @ y, r"move $X^\top$ across $B$", using=push)
    .eq(d.formula("estimator", X.T @ B**-1 @ y), "cancel $A$")
)
d.result("the dual form", dual)
