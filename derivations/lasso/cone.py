from theorycheck import Derivation
from theorycheck.notation import argmin, hadamard, norm, oo, sign, sqrt

from . import basic_inequality, decomposability

d = Derivation(
    "The error lies in a cone",
    r"""If the penalty is at least twice the noise level, most of the error sits on the support of
    $w^*$. So the error is nearly sparse, and its 1-norm is at most $4 \sqrt{k}$ times its length,
    where a general vector would need $\sqrt{p}$.""",
)
n, p, k = d.sizes("n p k")
X = d.reals("X", n, p)
w, w_star = d.reals("w w^*", p)
xi = d.reals(r"\xi", n)
lam = d.positive(r"\lambda")
y = d.define("y", X @ w_star + xi)
w_hat = d.define(r"\hat{w}", argmin(norm(y - X @ w) ** 2 / (2 * n) + lam * norm(w, 1), w))
Delta = d.define(r"\Delta", w_hat - w_star)
on = d.define(r"\Delta_S", hadamard(abs(sign(w_star)), Delta))
off = d.define(r"\Delta_N", Delta - on)
z = d.define("z", norm(X.T @ xi / n, oo))
F = d.define("F", norm(X @ Delta) ** 2 / (2 * n))
d.assume(norm(w_star, 0) <= k, lam >= 2 * z)

basic = d.use(basic_inequality.d["the basic inequality"])
parts = d.use(decomposability.d["the 1-norm splits"], {"v": w_hat})
saving = d.use(decomposability.d["what the penalty can save"], {"v": w_hat})
sparse = d.use(decomposability.d["the part on the support"], {"v": w_hat})

budget = (
    d.chain(F)
    .le(z * norm(Delta, 1) + lam * (norm(on, 1) - norm(off, 1)), "decompose", using=[basic, saving])
    .le(
        lam * norm(Delta, 1) / 2 + lam * (norm(on, 1) - norm(off, 1)), "the penalty beats the noise"
    )
    .eq(lam * (3 * norm(on, 1) - norm(off, 1)) / 2, "split the norm", using=parts)
)
cone = d.chain(norm(off, 1)).le(3 * norm(on, 1), "$F$ is not negative", using=budget)
d.result("the cone condition", cone)
nearly_sparse = (
    d.chain(norm(Delta, 1))
    .le(4 * norm(on, 1), "add the two parts", using=[parts, cone])
    .le(4 * sqrt(k) * norm(Delta), "the support is small", using=sparse)
)
d.result("the cone bound", nearly_sparse)
d.formula("ratio", 4 * sqrt(k))
prediction = (
    d.chain(F)
    .le(3 * lam * norm(on, 1) / 2, "drop the part off the support", using=budget)
    .le(3 * lam * sqrt(k) * norm(Delta) / 2, "the support is small", using=sparse)
)
d.result("the prediction error by the length", prediction)
d.pitfall(
    norm(off, 1) <= 3 * norm(on, 1),
    """With a small penalty the lasso fits the noise, and spreads its error over all features. The
    bound on the 1-norm then fails too, but only when $p > 16 k$.""",
    without=[lam >= 2 * z],
)
