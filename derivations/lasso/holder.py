from theorycheck import Derivation
from theorycheck.notation import Sum, norm, oo, sign

d = Derivation(
    "Hölder's inequality",
    """An inner product is at most one vector's norm times the other's dual norm. The dual of the
    1-norm is the largest entry, which is why the lasso cares only about the largest correlation
    between a feature and the noise.""",
)
p = d.sizes("p")
x, y = d.reals("x y", p)

holder = (
    d.chain(x.T @ y)
    .eq(Sum(1, p, lambda j: x[j] * y[j]), "write it out")
    .le(Sum(1, p, lambda j: abs(x[j]) * abs(y[j])), "take absolute values")
    .le(Sum(1, p, lambda j: abs(x[j]) * norm(y, oo)), "no entry of $y$ exceeds the largest")
    .eq(norm(x, 1) * norm(y, oo), "take out the common factor")
)
d.result("Hölder's inequality", holder)
z = d.reals("z")
with d.assuming(norm(y, oo) <= z):
    bound = d.formula("bound", z * Sum(1, p, lambda j: abs(x[j])))
    d.chain(x.T @ y).le(bound, "the form in which the lasso uses it", using=holder)

d.text("Nothing smaller would do: the signs of $x$ reach the bound.")
d.chain(norm(sign(x), oo)).le(1, "a sign is at most 1")
d.result("the bound is reached", d.chain(x.T @ sign(x)).eq(norm(x, 1), "each entry times its sign"))

d.text("The 2-norm is its own dual. This follows from one square.")
square = (
    d.chain(0)
    .le(norm(norm(y) ** 2 * x - (x.T @ y) * y) ** 2, "a square")
    .eq(norm(y) ** 2 * (norm(x) ** 2 * norm(y) ** 2 - (x.T @ y) ** 2), "expand it")
)
schwarz = d.chain(x.T @ y).le(norm(x) * norm(y), "divide, and take roots", using=square)
d.result("the Cauchy-Schwarz inequality", schwarz)
