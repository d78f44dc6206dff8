from theorycheck import Derivation
from theorycheck.notation import Eq, argmin, eye, grad, norm, succ

d = Derivation(
    "The ridge estimator in closed form",
    r"""Ridge regression adds $\lambda \|w\|_2^2$ to the squared error. The penalty makes the
    problem strictly convex, so there is exactly one solution, however few the samples.""",
)
n, p = d.sizes("n p")
X = d.reals("X", n, p)
y = d.reals("y", n)
w = d.reals("w", p)
lam = d.positive(r"\lambda")
L = d.define("L", norm(y - X @ w) ** 2 + lam * norm(w) ** 2, w)
A = d.define("A", X.T @ X + lam * eye(p))

d.text("Expand the objective, and differentiate it term by term.")
(
    d.chain(L(w))
    .eq(norm(y) ** 2 - 2 * y.T @ X @ w + norm(X @ w) ** 2 + lam * norm(w) ** 2, "expand the square")
    .eq(norm(y) ** 2 - 2 * y.T @ X @ w + w.T @ A @ w, "collect the quadratic terms")
)
gradient = (
    d.chain(grad(L(w), w))
    .eq(2 * (-X.T @ (y - X @ w) + lam * w), "the chain rule")
    .eq(2 * (A @ w - X.T @ y), "collect the terms in $w$")
)
d.result("the gradient of the ridge objective", gradient)

d.text("The gradient vanishes where $A w = X^\\top y$, and $A$ can always be inverted.")
d.show(succ(A, 0), "a semidefinite matrix plus a definite one")
w_hat = d.define(r"\hat{w}", d.formula("estimator", A**-1 @ X.T @ y))
(
    d.chain(L(w) - L(w_hat))
    .eq((w - w_hat).T @ A @ (w - w_hat), "complete the square")
    .eq(norm(X @ (w - w_hat)) ** 2 + lam * norm(w - w_hat) ** 2, "the definition of $A$")
    .ge(0, "both terms are squares")
)
solution = d.show(Eq(argmin(L(w), w), w_hat), "the gradient vanishes only there")
d.result("the ridge estimator", solution)

d.pitfall(
    lambda: Eq(w_hat, (X.T @ X + lam * eye(n)) ** -1 @ X.T @ y),
    r"""The identity must match $X^\top X$, which has a row for each feature. Code with this slip
    runs on square test data, and fails on everything else.""",
    latex=r"\hat{w} = (X^\top X + \lambda I_n)^{-1} X^\top y",
)
