from theorycheck import Derivation
from theorycheck.notation import Cov, E, Eq, Sum, blocks, norm, row, succ

d = Derivation(
    "The risk is a quadratic form",
    r"""Persistence asks only that we predict nearly as well as the best linear rule in some set. No
    model is assumed. Stack the response on the features as $Z = (Y, X)$, and let $b = (1, -\beta)$.
    Then the risk depends on the law of the data only through the matrix $M$ of second moments.""",
)
n, p = d.sizes("n p")
Y = d.any_random("Y")
X = d.any_random("X", p)
beta = d.reals(r"\beta", p)
Z = d.define("Z", blocks([[Y], [X]]))
b = d.define("b", blocks([[1], [-beta]]))
M = d.define("M", E(Z @ Z.T))
R = d.define("R", E((Y - X.T @ beta) ** 2), beta)

d.result("the residual", d.chain(Y - X.T @ beta).eq(Z.T @ b, "multiply by blocks"))
risk = (
    d.chain(R(beta)).eq(E(b.T @ Z @ Z.T @ b), "the square of a scalar").eq(b.T @ M @ b, "linearity")
)
d.result("the risk as a quadratic form", risk)
d.pitfall(E(Y - X.T @ beta) >= 0, "Without the square, the risk has no lower bound to reach.")
d.pitfall(Eq(R(beta), b.T @ Cov(Z) @ b), "The covariance forgets the mean.")
with d.assuming(Eq(E(Y), 0), Eq(E(X), 0)):
    d.result("the risk for centred data", d.chain(R(beta)).eq(b.T @ Cov(Z) @ b, "no mean is lost"))

d.text("Without a constraint, the best rule solves the normal equations in the second moments.")
S = d.define("S", E(X @ X.T))
best = d.define(r"\beta^*", S**-1 @ E(Y * X))
with d.assuming(succ(S, 0)):
    optimal = (
        d.chain(R(beta) - R(best))
        .eq((beta - best).T @ S @ (beta - best), "complete the square")
        .ge(0, "$S$ is definite")
    )
    d.result("the best linear rule", optimal)
d.pitfall(
    R(Cov(X) ** -1 @ E(Y * X)) <= R(beta), "The covariance will serve only if $X$ has mean zero."
)

d.text("The empirical risk is the same form, in the sample's second moments.")
y = d.reals("y", n)
A = d.reals("A", n, p)
D = d.define("D", blocks([[y, A]]))
M_hat = d.define(r"\hat{M}", D.T @ D / n)
empirical = (
    d.chain(Sum(1, n, lambda i: (y[i] - row(A, i).T @ beta) ** 2) / n)
    .eq(norm(D @ b) ** 2 / n, "the residuals are the entries of $D b$")
    .eq(b.T @ M_hat @ b, "a squared length")
)
d.result("the empirical risk as a quadratic form", empirical)
d.pitfall(
    Eq(Sum(1, n, lambda i: y[i] - row(A, i).T @ beta) / n, b.T @ M_hat @ b),
    "The residuals must be squared here too.",
)
