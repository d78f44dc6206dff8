from theorycheck import Derivation
from theorycheck.notation import E, Eq, Normal, eye, iid, norm, sigma_max, sqrt

from . import comparison
from . import norm as length

d = Derivation(
    "The largest singular value",
    r"""The largest singular value of $X$ is the maximum of $u^\top X v$ over unit vectors. For a
    Gaussian matrix we compare it with the maximum of $u^\top g + v^\top h$, which is plain to see.
    The bound $\sqrt{n} + \sqrt{p}$ holds at every size.""",
)
n, p = d.sizes("n p")
X = d.random("X", iid(Normal(0, 1), n, p))
g = d.random("g", Normal(0, eye(n)))
h = d.random("h", Normal(0, eye(p)))
u = d.reals("u", n)
v = d.reals("v", p)

d.text("First identify the two maxima.")
with d.assuming(Eq(norm(u), 1), Eq(norm(v), 1)):
    d.chain(u.T @ X @ v).le(sigma_max(X), "the top singular vectors reach this")
    d.chain(u.T @ g + v.T @ h).le(norm(g) + norm(h), "the Cauchy-Schwarz inequality")
d.chain((g / norm(g)).T @ g + (h / norm(h)).T @ h).eq(norm(g) + norm(h), "the bound is reached")

compared = d.cite(
    "the Sudakov-Fernique inequality",
    E(sigma_max(X)) <= E(norm(g) + norm(h)),
    using=comparison.d["the increments are smaller"],
)
short = [d.use(length.d["the mean length is at most the root"], {"g": x}) for x in (g, h)]
bound = (
    d.chain(E(sigma_max(X)))
    .le(E(norm(g) + norm(h)), "the increments are smaller", using=compared)
    .eq(E(norm(g)) + E(norm(h)), "linearity")
    .le(d.formula("bound", sqrt(n) + sqrt(p)), "Jensen's inequality", using=short)
)
d.result("the largest singular value", bound)
