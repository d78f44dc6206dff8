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
    norm,
    row,
)

d = Derivation(
    "Comparing Gaussian processes",
    """Of two centred Gaussian processes, the one whose values are further apart has the larger
    expected maximum. Gordon extended this to a maximum of minima. Both theorems are cited here.
    We then verify their premise for the pair of processes that describes a Gaussian matrix.""",
)
m, r = d.sizes("m r")
A, B = d.reals("A B", m, r)
e = d.random("e", Normal(0, eye(r)))


def apart(M, i, j):
    return norm(row(M, i) - row(M, j)) ** 2


d.text("Any finite centred Gaussian process is $A e$ for some $A$. Its increments are distances.")
with d.assuming(for_all(1, m, lambda i: for_all(1, m, lambda j: apart(A, i, j) <= apart(B, i, j)))):
    highest = [E(max_over(1, m, lambda i, M=M: (M @ e)[i])) for M in (A, B)]
    first = d.cite("the Sudakov-Fernique inequality", highest[0] <= highest[1], test=False)
    d.result("the comparison of maxima", first)

d.text(
    r"""For $\max_s \min_t$, the increments between different $s$ must again be smaller, but those
    within one $s$ must be larger, and that for every $s$. Here is a small case. Both processes are
    zero for $s = 1$. For $s = 2$, the first is $(\gamma, \gamma / 2)$ and the second is
    $(\gamma, c \gamma)$."""
)
c = d.reals("c")
z = d.random(r"\gamma", Normal(0, 1))
within = (1 - c) ** 2 <= frac(1, 4)
with d.assuming(c**2 >= frac(1, 4), within):
    gordon = E(Max(0, Min(z, z / 2))) <= E(Max(0, Min(z, c * z)))
    d.result("the comparison of max-minima", d.cite("Gordon's inequality", gordon, "Gordon (1985)"))
    d.pitfall(
        gordon,
        "The condition holds trivially for $s = 1$. One $s$ is not enough.",
        without=[within],
    )

d.text(r"Now compare $u^\top X v$ with $u^\top g + v^\top h$, indexed by pairs of unit vectors.")
n, p = d.sizes("n p")
X = d.random("X", iid(Normal(0, 1), n, p))
g = d.random("g", Normal(0, eye(n)))
h = d.random("h", Normal(0, eye(p)))
u, a = d.reals("u a", n)
v, b = d.reals("v b", p)
bilinear = E((u.T @ X @ v - a.T @ X @ b) ** 2)
linear = E((u.T @ g + v.T @ h - a.T @ g - b.T @ h) ** 2)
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
