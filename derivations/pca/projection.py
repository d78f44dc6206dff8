from theorycheck import Derivation
from theorycheck.notation import Cov, E, Eq, Sum, eigenvalue, eye, for_all, norm, succeq, tr

from . import variance

d = Derivation(
    "Principal components give the best projection",
    """By Pythagoras, the variance that a projection loses is the total less what it keeps. So the
    subspace that keeps the most also reconstructs centred data best. What it loses is the sum of
    the other eigenvalues.""",
)
p, r = d.sizes("p r")
X = d.any_random("X", p)
Sigma = d.reals(r"\Sigma", p, p)
V = d.reals("V", p, r)
centred = Eq(E(X), 0)
d.assume(Eq(Cov(X), Sigma), succeq(Sigma, 0), r <= p, Eq(V.T @ V, eye(r)), centred)

most = d.use(variance.d["no frame keeps more variance"])
loss = E(norm(X - V @ V.T @ X) ** 2)
lost = Sum(r + 1, p, lambda j: eigenvalue(Sigma, j))
best = (
    d.chain(loss)
    .eq(E(norm(X) ** 2) - E(norm(V.T @ X) ** 2), "Pythagoras")
    .ge(tr(Sigma) - Sum(1, r, lambda i: eigenvalue(Sigma, i)), "the most that is kept", using=most)
    .eq(lost, "the trace is the sum of the eigenvalues")
)
d.result("no projection loses less", best)

d.text("A frame that keeps the most, such as the top eigenvectors, loses exactly that.")
with d.assuming(Eq(tr(V.T @ Sigma @ V), Sum(1, r, lambda i: eigenvalue(Sigma, i)))):
    reached = d.chain(loss).eq(tr(Sigma) - tr(V.T @ Sigma @ V), "Pythagoras").eq(lost, "subtract")
    d.result("the top eigenvectors lose the least", reached)
    d.pitfall(
        Eq(loss, lost),
        "Centre the data first. A subspace through the origin also has to reach for the mean.",
        without=[centred],
    )
s = d.reals("s", p)
d.text("In terms of the vector $s$ of eigenvalues, largest first, the loss is this.")
with d.assuming(for_all(1, p, lambda j: Eq(s[j], eigenvalue(Sigma, j)))):
    d.chain(lost).eq(d.formula("loss", Sum(r + 1, p, lambda j: s[j])))
