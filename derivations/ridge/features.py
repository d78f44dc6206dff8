from theorycheck import Derivation
from theorycheck.notation import Sum, exp, table

d = Derivation(
    "Curves as linear models",
    """A model need only be linear in its weights. Put fixed functions of the inputs in the columns
    of $X$, and everything about ridge regression applies to polynomials and to sums of bumps.""",
)
n, p = d.sizes("n p")
x = d.reals("x", n)
w = d.reals("w", p)
i = d.sizes("i")
d.assume(i <= n)

d.text("For a polynomial of degree $p - 1$, the columns are the powers of the inputs.")
P = d.define("P", table(n, p, lambda k, j: x[k] ** (p - j)))
polynomial = (
    d.chain((P @ w)[i])
    .eq(Sum(1, p, lambda j: P[i, j] * w[j]), "a row times a column")
    .eq(Sum(1, p, lambda j: w[j] * x[i] ** (p - j)), "the polynomial at $x_i$")
)
d.result("polynomial features", polynomial)

d.text("For radial basis functions, they are bumps of width $h$ around the centres $c_j$.")
c = d.reals("c", p)
h = d.positive("h")
B = d.define("B", table(n, p, lambda k, j: exp(-((x[k] - c[j]) ** 2) / (2 * h**2))))
bumps = d.chain((B @ w)[i]).eq(
    Sum(1, p, lambda j: w[j] * exp(-((x[i] - c[j]) ** 2) / (2 * h**2))), "a row times a column"
)
d.result("radial basis features", bumps)
