from theorycheck import Derivation
from theorycheck.notation import hadamard, norm, sign, sqrt

d = Derivation(
    "Decomposability of the 1-norm",
    r"""Split an error $\Delta$ into its part $\Delta_S$ on the support of $w^*$ and the rest,
    $\Delta_N$. Moving off the support always costs penalty, and only moving on it can save any.""",
)
p, k = d.sizes("p k")
v, w_star = d.reals("v w^*", p)
Delta = d.define(r"\Delta", v - w_star)
on = d.define(r"\Delta_S", hadamard(abs(sign(w_star)), Delta))
off = d.define(r"\Delta_N", Delta - on)

parts = d.chain(norm(Delta, 1)).eq(norm(on, 1) + norm(off, 1), "each entry is in just one part")
d.result("the 1-norm splits", parts)
saving = (
    d.chain(norm(w_star, 1) - norm(v, 1))
    .eq(norm(w_star, 1) - norm(w_star + on, 1) - norm(off, 1), "split $v$ in the same way")
    .le(norm(on, 1) - norm(off, 1), "the triangle inequality, on the support only")
)
d.result("what the penalty can save", saving)

d.assume(norm(w_star, 0) <= k)
sparse = (
    d.chain(norm(on, 1))
    .le(sqrt(norm(w_star, 0)) * norm(Delta), "the Cauchy-Schwarz inequality on the support")
    .le(sqrt(k) * norm(Delta), "the support has at most $k$ entries")
)
d.result("the part on the support", sparse)
