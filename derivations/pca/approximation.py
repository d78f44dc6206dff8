from theorycheck import Derivation
from theorycheck.notation import (
    Eq,
    Sum,
    diag,
    eigenvalue,
    eye,
    for_all,
    norm,
    rank,
    singular_value,
    succeq,
)

d = Derivation(
    "Principal components give the nearest matrix of low rank",
    """Keep the top $r$ terms of a covariance's eigendecomposition. No matrix of rank at most $r$ is
    nearer, and the squared distance is the sum of the squares of the other eigenvalues.""",
)
p, r = d.sizes("p r")
d.assume(r <= p)
U = d.reals("U", p, p)
s = d.reals("s", p)
t = d.reals("t", p)
Sigma = d.define(r"\Sigma", U @ diag(s) @ U.T)
truncated = d.define(r"\Sigma_r", U @ diag(t) @ U.T)
kept, dropped = for_all(1, r, lambda i: Eq(t[i], s[i])), for_all(r + 1, p, lambda i: Eq(t[i], 0))
with d.assuming(Eq(U.T @ U, eye(p)), kept, dropped):
    head, tail = (Sum(*ends, lambda j: (s[j] - t[j]) ** 2) for ends in ((1, r), (r + 1, p)))
    residual = (
        d.chain(norm(Sigma - truncated, "F") ** 2)
        .eq(Sum(1, p, lambda j: (s[j] - t[j]) ** 2), "$U$ preserves lengths")
        .eq(head + tail, "split the sum")
        .eq(tail, "the first $r$ terms cancel")
        .eq(d.formula("residual", Sum(r + 1, p, lambda j: s[j] ** 2)), "the others were dropped")
    )
    d.result("the distance to the truncation", residual)
    d.pitfall(
        Eq(norm(Sigma - truncated, "F") ** 2, Sum(r, p, lambda j: s[j] ** 2)),
        "The sum starts after the last eigenvalue that is kept.",
    )
    d.pitfall(
        Eq(rank(truncated), r),
        """If a kept eigenvalue is zero, the truncation has a lower rank, and no matrix of rank
        exactly $r$ is nearest. So ask for rank at most $r$.""",
    )

d.text("The singular values of a covariance $S$ are its eigenvalues. Let $B$ be any competitor.")
S, B = d.reals("S B", p, p)
d.assume(succeq(S, 0), rank(B) <= r)
nearest = (
    d.chain(norm(S - B, "F") ** 2)
    .ge(Sum(r + 1, p, lambda j: singular_value(S, j) ** 2), "rank $r$ removes at most $r$ of them")
    .eq(Sum(r + 1, p, lambda j: eigenvalue(S, j) ** 2), "$S$ is semidefinite")
)
d.result("no matrix of low rank is nearer", nearest)
