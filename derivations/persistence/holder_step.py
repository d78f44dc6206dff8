from theorycheck import Derivation
from theorycheck.notation import norm, oo

d = Derivation(
    "From moments to risks",
    r"""If each second moment is estimated to within $\Delta$, then every rule in a 1-norm ball has
    its risk estimated well, all at once. The dimension does not appear.""",
)
m = d.sizes("m")
M, M_hat = d.reals(r"M \hat{M}", m, m)
b = d.reals("b", m)
D = d.define("D", M - M_hat)

holder = (
    d.chain(abs(b.T @ D @ b))
    .le(norm(b, 1) * norm(D @ b, oo), "Hölder's inequality")
    .le(norm(D, "max") * norm(b, 1) ** 2, "and again, in each row")
)
d.result("a quadratic form by its largest entry", holder)
d.pitfall(
    abs(b.T @ D @ b) <= norm(D, "max") * norm(b, 1),
    "The left side is quadratic in $b$, so the norm must be squared.",
)

d.text(r"If $\|\beta\|_1 \le B$, then $b = (1, -\beta)$ has a 1-norm of at most $B + 1$.")
B, Delta = d.positive(r"B \Delta")
d.assume(norm(D, "max") <= Delta, norm(b, 1) <= B + 1)
gap = abs(b.T @ M @ b - b.T @ M_hat @ b)
uniform = (
    d.chain(gap)
    .le(norm(D, "max") * norm(b, 1) ** 2, "the bound above", using=holder)
    .le(d.formula("bound", Delta * (B + 1) ** 2), "the two assumptions")
)
d.result("the risks are uniformly close", uniform)
d.pitfall(
    gap <= Delta * (B + 1) ** 2, "It holds only inside the ball.", without=[norm(b, 1) <= B + 1]
)
