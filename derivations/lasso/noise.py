from theorycheck import Derivation
from theorycheck.notation import Normal, Pr, column, distributed, for_all, iid, log, norm, oo, sqrt

from . import gaussian_maximum

d = Derivation(
    "The noise level",
    r"""With Gaussian noise, each feature's correlation with the noise is Gaussian. So the largest
    of them, $z$, is at most $2 \sigma R \sqrt{\log p / n}$, except with probability $2 / p$.""",
)
n, p = d.sizes("n p")
X = d.reals("X", n, p)
sigma, R = d.positive(r"\sigma R")
e = d.random("e", iid(Normal(0, 1), n))
xi = d.define(r"\xi", sigma * e)
z = d.define("z", norm(X.T @ xi / n, oo))
rho = d.define(r"\rho", sqrt(log(p) / n))

i = d.sizes("i")
with d.assuming(i <= p):
    law = Normal(0, sigma**2 * norm(column(X, i)) ** 2)
    d.result("one correlation", d.show(distributed((X.T @ xi)[i], law), "a sum of Gaussians"))

d.assume(p >= 2, for_all(1, p, lambda j: norm(column(X, j)) <= R * sqrt(n)))
maximum = d.use(
    gaussian_maximum.d["the Gaussian maximum"], {"B": sigma * X / n, "s": sigma * R / sqrt(n)}
)
level = d.formula("level", 2 * sigma * R * rho)
quiet = (
    d.chain(Pr(z <= level))
    .eq(1 - Pr(z > level), "the complement")
    .ge(1 - 2 / p, "the Gaussian maximum", using=maximum)
)
d.result("the noise level", quiet)
