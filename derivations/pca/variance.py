from theorycheck import Derivation
from theorycheck.notation import (
    Cov,
    E,
    Eq,
    Normal,
    Sum,
    Var,
    diag,
    eigenvalue,
    eye,
    lambda_max,
    norm,
    succeq,
    table,
    tr,
)

d = Derivation(
    "Principal components keep the most variance",
    """Among unit vectors, the top eigenvector of the covariance gives the projection of the largest
    variance. Among sets of $r$ orthonormal vectors, the top $r$ eigenvectors keep the most.""",
)
p, r = d.sizes("p r")
X = d.any_random("X", p)
Sigma = d.reals(r"\Sigma", p, p)
d.assume(Eq(Cov(X), Sigma), succeq(Sigma, 0))
v = d.reals("v", p)

with d.assuming(Eq(v.T @ v, 1)):
    one = (
        d.chain(Var(v.T @ X))
        .eq(v.T @ Sigma @ v, "the variance of a linear form, whatever the mean")
        .le(lambda_max(Sigma), "Rayleigh's principle")
    )
    d.result("no direction has more variance", one)
    d.assume(Eq(Sigma @ v, lambda_max(Sigma) * v))
    top = d.chain(Var(v.T @ X)).eq(v.T @ Sigma @ v).eq(lambda_max(Sigma), "an eigenvector")
    d.result("the top eigenvector reaches it", top)

V = d.reals("V", p, r)
d.assume(r <= p)
kept = Sum(1, r, lambda i: eigenvalue(Sigma, i))
orthonormal, centred = Eq(V.T @ V, eye(r)), Eq(E(X), 0)
d.assume(orthonormal, centred)
several = (
    d.chain(E(norm(V.T @ X) ** 2))
    .eq(tr(V.T @ E(X @ X.T) @ V), "a squared length is a trace")
    .eq(tr(V.T @ Sigma @ V), "the data are centred")
    .le(kept, "no frame holds more than the top eigenvalues")
)
d.result("no frame keeps more variance", several)
mu = d.reals(r"\mu", p)
Y = d.random("Y", Normal(mu, Sigma))
d.pitfall(E(norm(V.T @ Y) ** 2) <= kept, "Data that are not centred add their mean to the length.")
with d.assuming(Eq(r, 1)):
    d.pitfall(
        tr(V.T @ Sigma @ V) <= kept,
        "Orthogonal columns are not enough. They must have length one.",
        without=[orthonormal],
    )

d.text("The top eigenvectors reach the bound, and so does any rotation of them.")
Q = d.reals("Q", r, r)
d.assume(Eq(Q.T @ Q, eye(r)))
top_values = d.define(r"\ell", table(r, 1, lambda i, j: eigenvalue(Sigma, i)))
with d.assuming(Eq(Sigma @ V, V @ diag(top_values))):
    reached = (
        d.chain(tr((V @ Q).T @ Sigma @ (V @ Q)))
        .eq(tr(V.T @ Sigma @ V), "rotate under the trace")
        .eq(tr(diag(top_values)), "the columns are eigenvectors")
        .eq(kept, "add up the diagonal")
    )
    d.result("the top eigenvectors reach it", reached)
