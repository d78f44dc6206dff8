from theorycheck import Derivation
from theorycheck.notation import (
    E,
    Eq,
    Max,
    Min,
    Normal,
    eye,
    for_all,
    frac,
    iid,
    max_over,
    min_over,
    norm,
    row,
)

from ._processes import GORDON, SUDAKOV_FERNIQUE

d = Derivation(
    "Comparing Gaussian processes",
    """Of two centred Gaussian processes, the one whose values are further apart has the larger
    expected maximum. Gordon extended this to a maximum of minima. Both theorems are cited here.
    We then verify their premise for the pair of processes that describes a Gaussian matrix.""",
)
m, k, r = d.sizes("m k r")
e = d.random("e", Normal(0, eye(r)))


def for_each_pair(count, statement):
    return for_all(1, count, lambda i: for_all(1, count, lambda j: statement(i, j)))


def apart(M, i, j):
    return norm(row(M, i) - row(M, j)) ** 2


def highest(M):
    return E(max_over(1, m, lambda i: (M @ e)[i]))


d.text("Any finite centred Gaussian process is $A e$ for some $A$. Its increments are distances.")
A, B = d.reals("A B", m, r)
with d.assuming(for_each_pair(m, lambda i, j: apart(A, i, j) <= apart(B, i, j))):
    d.result("the comparison of maxima", d.cite(SUDAKOV_FERNIQUE, highest(A) <= highest(B)))

d.text(
    r"""For $\max_s \min_t$, the increments between different $s$ must again be smaller, but those
    within one $s$ must be larger, and that for every $s$. Row $(s - 1) k + t$ stands for a pair."""
)
F, G = d.reals("F G", k * m, r)


def gap(M, s, t, q, u):
    return apart(M, (s - 1) * k + t, (q - 1) * k + u)


def across(s, q):
    return for_each_pair(k, lambda t, u: gap(F, s, t, q, u) <= gap(G, s, t, q, u))


def within(s):
    return for_each_pair(k, lambda t, u: gap(F, s, t, s, u) >= gap(G, s, t, s, u))


def max_min(M):
    return E(max_over(1, m, lambda s: min_over(1, k, lambda t: (M @ e)[(s - 1) * k + t])))


different = for_all(1, m, lambda s: for_all(s + 1, m, lambda q: across(s, q)))
with d.assuming(different, for_all(1, m, within)):
    gordon = d.cite(GORDON, max_min(F) <= max_min(G), "Gordon (1985)")
    d.result("the comparison of max-minima", gordon)

d.text(
    r"""Here is a small case. Both processes are zero for $s = 1$. For $s = 2$, the first is
    $(\gamma, \gamma / 2)$ and the second is $(\gamma, c \gamma)$."""
)
c = d.reals("c")
z = d.random(r"\gamma", Normal(0, 1))
larger = (1 - c) ** 2 <= frac(1, 4)
with d.assuming(c**2 >= frac(1, 4), larger):
    small = d.chain(E(Max(0, Min(z, z / 2)))).le(E(Max(0, Min(z, c * z))), "as Gordon says")
    d.pitfall(
        small.fact.statement,
        "The condition holds trivially for $s = 1$. One $s$ is not enough.",
        without=[larger],
    )

d.text(r"Now compare $u^\top X v$ with $u^\top g + v^\top h$, indexed by pairs of unit vectors.")
n, p = d.sizes("n p")
X = d.random("X", iid(Normal(0, 1), n, p))
g = d.random("g", Normal(0, eye(n)))
h = d.random("h", Normal(0, eye(p)))
u, a = d.reals("u a", n)
v, b = d.reals("v b", p)
Y, Z = d.define("Y", u.T @ X @ v, X, u, v), d.define("Z", u.T @ g + v.T @ h, u, v)
bilinear, linear = E((Y(X, u, v) - Y(X, a, b)) ** 2), E((Z(u, v) - Z(a, b)) ** 2)
product_gap, sum_gap = norm(u @ v.T - a @ b.T, "F") ** 2, norm(u - a) ** 2 + norm(v - b) ** 2
with d.assuming(norm(u) <= 1, norm(a) <= 1, norm(v) <= 1, norm(b) <= 1):
    d.pitfall(product_gap <= sum_gap, "The premise holds on the spheres, and fails inside them.")
d.assume(Eq(u.T @ u, 1), Eq(a.T @ a, 1), Eq(v.T @ v, 1), Eq(b.T @ b, 1))
increments = (
    d.chain(bilinear)
    .eq(product_gap, "the entries of $X$ are independent")
    .eq(sum_gap - 2 * (1 - u.T @ a) * (1 - v.T @ b), "expand, with unit lengths")
    .le(sum_gap, "neither cosine exceeds 1")
    .eq(linear, "$g$ and $h$ are independent")
)
d.result("the increments are smaller", increments)
with d.assuming(Eq(u, a)):
    equal = d.chain(bilinear).eq(linear, "the first cosine is 1")
    d.result("the increments are equal at a fixed $u$", equal)
