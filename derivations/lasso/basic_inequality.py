from theorycheck import Derivation
from theorycheck.notation import argmin, norm, oo

d = Derivation(
    "The basic inequality",
    r"""The lasso has no closed form, and may have many minimisers. All that we use is that each of
    them does at least as well as the truth $w^*$. That bounds the prediction error $F$ by the
    noise level $z$ and the penalty.""",
)
n, p = d.sizes("n p")
X = d.reals("X", n, p)
w, w_star = d.reals("w w^*", p)
xi = d.reals(r"\xi", n)
lam = d.positive(r"\lambda")
y = d.define("y", X @ w_star + xi)
w_hat = d.define(r"\hat{w}", argmin(norm(y - X @ w) ** 2 / (2 * n) + lam * norm(w, 1), w))
Delta = d.define(r"\Delta", w_hat - w_star)
z = d.define("z", norm(X.T @ xi / n, oo))
F = d.define("F", norm(X @ Delta) ** 2 / (2 * n))

optimal = (
    d.chain(norm(xi - X @ Delta) ** 2 / (2 * n) + lam * norm(w_hat, 1))
    .eq(norm(y - X @ w_hat) ** 2 / (2 * n) + lam * norm(w_hat, 1), "the objective at the minimiser")
    .le(norm(xi) ** 2 / (2 * n) + lam * norm(w_star, 1), "the objective at the truth")
)
d.result("optimality", optimal)
saving = norm(w_star, 1) - norm(w_hat, 1)
basic = (
    d.chain(F)
    .le(xi.T @ X @ Delta / n + lam * saving, "expand the square, and rearrange", using=optimal)
    .le(z * norm(Delta, 1) + lam * saving, "Hölder's inequality")
)
d.result("the basic inequality", basic)

d.text("The crudest way on is the triangle inequality. It does not yet use sparsity.")
triangle = d.chain(saving).le(norm(Delta, 1), "the triangle inequality")
crude = d.chain(F).le((z + lam) * norm(Delta, 1), "combine the two", using=[basic, triangle])
d.result("the prediction error by the 1-norm", crude)
