from theorycheck import Derivation
from theorycheck.notation import Cov, E, Eq, eye, norm

d = Derivation(
    "Bias and variance",
    r"""The mean squared error of any estimator is the squared distance from its mean to the truth,
    plus its spread about that mean. For ridge regression with a fixed design, both parts are
    explicit. Of the noise we need only its mean and its covariance.""",
)
n, p = d.sizes("n p")
w_star = d.reals("w^*", p)

d.text("Two tools suffice: the square of a sum, and the linearity of the mean.")
a, b = d.reals("a b", p)
d.chain(norm(a + b) ** 2).eq(norm(a) ** 2 + 2 * a.T @ b + norm(b) ** 2, "expand the square")
s, t = d.reals("s t")
Y, Z = d.any_random("Y Z")
d.chain(E(s * Y + t * Z)).eq(s * E(Y) + t * E(Z), "linearity, whether or not they are independent")

d.text("Let $v$ be any estimator. Add and subtract its mean.")
v = d.any_random("v", p)
spread, offset = v - E(v), E(v) - w_star
split = (
    d.chain(E(norm(v - w_star) ** 2))
    .eq(E(norm(spread) ** 2 + 2 * spread.T @ offset + norm(offset) ** 2), "expand the square")
    .eq(E(norm(spread) ** 2) + 2 * E(spread).T @ offset + norm(offset) ** 2, "linearity")
    .eq(norm(offset) ** 2 + E(norm(spread) ** 2), "the middle term has mean zero")
)
d.result("the bias-variance decomposition", split)

d.text("Now take the ridge estimator, on data from a linear model.")
X = d.reals("X", n, p)
lam, sigma = d.positive(r"\lambda \sigma")
xi = d.any_random(r"\xi", n)
d.assume(Eq(E(xi), 0), Eq(Cov(xi), sigma**2 * eye(n)))
A = d.define("A", X.T @ X + lam * eye(p))
w_hat = d.define(r"\hat{w}", A**-1 @ X.T @ (X @ w_star + xi))
w_bar = d.define(r"\bar{w}", d.formula("mean", A**-1 @ X.T @ X @ w_star))
mean = (
    d.chain(E(w_hat))
    .eq(A**-1 @ X.T @ (X @ w_star + E(xi)), "linearity")
    .eq(w_bar, "the noise has mean zero")
)
d.result("the mean of the ridge estimator", mean)
d.result("its fluctuation", d.chain(w_hat - w_bar).eq(A**-1 @ X.T @ xi, "only the noise is left"))
error = (
    d.chain(E(norm(w_hat - w_star) ** 2))
    .eq(norm(E(w_hat) - w_star) ** 2 + E(norm(w_hat - E(w_hat)) ** 2), "the decomposition")
    .eq(norm(w_bar - w_star) ** 2 + E(norm(A**-1 @ X.T @ xi) ** 2), "the two results above")
)
d.result("the error of ridge regression", error)
