from theorycheck import Derivation
from theorycheck.notation import (
    E,
    Eq,
    Ne,
    Sum,
    Uniform,
    for_all,
    frac,
    has_property,
    indicator,
    limit,
    norm,
    oo,
    sign,
    sqrt,
    table,
)

d = Derivation(
    "Norms and sparsity",
    """We would like to count the nonzero weights, but counting is not convex. The 1-norm is the
    nearest convex stand-in, and on sparse vectors it is not much larger than the 2-norm.""",
)
p = d.sizes("p")
x, y = d.reals("x y", p)
t = d.reals("t")

d.text("A norm scales with its argument, obeys the triangle inequality, and vanishes only at zero.")
for order in (1, 2, oo):
    d.chain(norm(t * x, order)).eq(abs(t) * norm(x, order), "homogeneity")
    d.chain(norm(x + y, order)).le(norm(x, order) + norm(y, order), "the triangle inequality")
    with d.assuming(Eq(norm(x, order), 0)):
        d.chain(x).eq(0, "no entry can be nonzero")
half = frac(1, 2)
d.pitfall(
    norm(x + y, half) <= norm(x, half) + norm(y, half),
    "Below the exponent 1 the unit ball is not convex, and the formula gives no norm.",
)

d.text("As the exponent falls to zero, each nonzero entry comes to count as one.")
q = d.positive("q")
counting = (
    d.chain(limit(Sum(1, p, lambda j: abs(x[j]) ** q), q, 0, "+"))
    .eq(Sum(1, p, lambda j: indicator(Ne(x[j], 0))), "term by term")
    .eq(norm(x, 0), "the number of nonzero entries")
)
d.result("counting as a limit", counting)

d.text(
    r"""On the cube $\|x\|_\infty \le 1$ the 1-norm lies below the count. No convex function does
    better. To see that, round $x$ at random to a point $Z$ of the cube, whose mean is $x$."""
)
U = d.random("U", Uniform(0, 1))
Z = d.define("Z", table(p, 1, lambda j, _: sign(x[j]) * indicator(abs(x[j]) > U)))
with d.assuming(for_all(1, p, lambda j: abs(x[j]) <= 1)):
    d.result("the 1-norm is below the count", d.chain(norm(x, 1)).le(norm(x, 0), "term by term"))
    d.chain(norm(Z, oo)).le(1, "its entries are signs or zeros")
    d.chain(E(Z)).eq(x, "entry $j$ is kept with probability $|x_j|$")
    d.chain(E(norm(Z, 0))).eq(norm(x, 1), "add up those probabilities")

d.text("Let $Y$ be such a rounding. If $f$ is below the count on the cube, then it is so at $Y$.")
f, Y = d.function("f", p), d.any_random("Y", p)
rounding = Eq(E(Y), x), Eq(E(norm(Y, 0)), norm(x, 1))
with d.assuming(*rounding, has_property(f, "convex"), f(Y) <= norm(Y, 0)):
    tightest = (
        d.chain(f(x))
        .le(E(f(Y)), "Jensen's inequality")
        .le(E(norm(Y, 0)), "$f$ is below the count")
        .eq(norm(x, 1), "the mean count")
    )
    d.result("no convex function below the count is larger", tightest)

d.text("A vector with at most $k$ nonzero entries behaves as if it had only $k$ dimensions.")
k = d.sizes("k")
d.assume(norm(x, 0) <= k)
sparse = (
    d.chain(norm(x, 1))
    .eq(sign(x).T @ x, "each entry times its sign")
    .le(norm(sign(x)) * norm(x), "the Cauchy-Schwarz inequality")
    .eq(sqrt(norm(x, 0)) * norm(x), "each nonzero sign has the square 1")
    .le(d.formula("sparse bound", sqrt(k) * norm(x)), "there are at most $k$ of them")
)
d.result("the 1-norm of a sparse vector", sparse)
