from theorycheck import Derivation
from theorycheck.notation import Eq, hadamard, indicator, norm, sign, sqrt, table

from . import basic_inequality, decomposability

d = Derivation(
    "The error lies in a cone",
    r"""If the penalty is at least twice the noise level, most of the error sits on the support of
    $w^*$. So the error is nearly sparse, and its 1-norm is at most $4 \sqrt{k}$ times its length,
    where a general vector would need $\sqrt{p}$.""",
)
n, p, X, w_star, lam = d.borrow(basic_inequality.d, r"n p X w^* \lambda")
w_hat, Delta, z, F = d.borrow(basic_inequality.d, r"\hat{w} \Delta z F")
k = d.sizes("k")
on = d.define(r"\Delta_S", hadamard(abs(sign(w_star)), Delta))
off = d.define(r"\Delta_N", Delta - on)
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
    .le(d.formula("ratio", 4 * sqrt(k)) * norm(Delta), "the support is small", using=sparse)
)
d.result("the cone bound", nearly_sparse)
prediction = (
    d.chain(F)
    .le(3 * lam * norm(on, 1) / 2, "drop the part off the support", using=budget)
    .le(3 * lam * sqrt(k) * norm(Delta) / 2, "the support is small", using=sparse)
)
d.result("the prediction error by the length", prediction)
d.pitfall(
    norm(off, 1) <= 3 * norm(on, 1),
    "With a small penalty the lasso fits the noise, and spreads its error over all features.",
    without=[lam >= 2 * z],
)
d.text(r"The bound on the 1-norm fails too, but only if $p > 16 k$, since otherwise it is trivial.")
with d.assuming(p <= 16 * k):
    d.chain(norm(Delta, 1)).le(sqrt(p) * norm(Delta), "for any vector").le(nearly_sparse.end)
with d.assuming(p > 16 * k, Eq(X, table(n, p, lambda i, j: indicator(Eq(i, j))))):
    d.pitfall(
        nearly_sparse.fact.statement,
        "Even on the best design, noise that is spread evenly gives an error that is not sparse.",
        without=[lam >= 2 * z],
    )
