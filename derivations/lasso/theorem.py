from theorycheck import Derivation
from theorycheck.notation import (
    And,
    Max,
    Normal,
    Pr,
    argmin,
    column,
    exp,
    iid,
    log,
    max_over,
    norm,
    oo,
    sqrt,
)

from . import noise, recovery

d = Derivation(
    "The lasso finds sparse weights",
    r"""With a Gaussian design, Gaussian noise and $n \ge 288^2 k \log p$ samples, the squared error
    of the lasso is very probably of the order $\sigma^2 k \log p / n$. That is only a factor of
    $\log p$ more than if we knew the support. The constants are far from sharp: with $n < p$ the
    theorem needs over a million features, so it is vacuous at any size that can be simulated.""",
)
n, p, k = d.sizes("n p k")
w, w_star = d.reals("w w^*", p)
sigma = d.positive(r"\sigma")
d.assume(norm(w_star, 0) <= k, p >= 3)
X = d.random("X", iid(Normal(0, 1), n, p))
e = d.random("e", iid(Normal(0, 1), n))
xi = d.define(r"\xi", sigma * e)
rho = d.define(r"\rho", sqrt(log(p) / n))
d.text(r"The columns have lengths near $\sqrt{n}$, so the following $R$ is close to 1.")
R = d.define("R", Max(1, max_over(1, p, lambda j: norm(column(X, j))) / sqrt(n)))
lam = d.define(r"\lambda", 4 * sigma * R * rho)
y = d.define("y", X @ w_star + xi)
w_hat = d.define(r"\hat{w}", argmin(norm(y - X @ w) ** 2 / (2 * n) + lam * norm(w, 1), w))
Delta = d.define(r"\Delta", w_hat - w_star)
z = d.define("z", norm(X.T @ xi / n, oo))

d.text(
    """Two things can go wrong. The noise may be loud. Its bound holds for each fixed design, and
    so on average over designs. Or the design may be flat along the error. The cited theorem covers
    all vectors at once, and so this one too. Its constants $a$ and $b$ are universal."""
)
quiet = d.use(noise.d["the noise level"], {"X": X, "R": R}, how="on average")
stretch, floor = norm(X @ Delta) / sqrt(n), norm(Delta) / 4 - 9 * rho * norm(Delta, 1)
curved = stretch >= floor
a, b = d.positive("a b")
design = d.cite(
    "the Raskutti-Wainwright-Yu theorem",
    Pr(curved) >= 1 - a * exp(-b * n),
    "Raskutti, Wainwright and Yu (2010)",
    constants=[a, b],
)
S, T, U, V = d.any_random("S T U V")
both = d.chain(Pr(And(S <= T, U >= V))).ge(Pr(S <= T) + Pr(U >= V) - 1, "the union bound")
union = d.use(both, {S: z, T: 2 * sigma * R * rho, U: stretch, V: floor})
good = (
    d.chain(Pr(And(lam > 0, lam >= 2 * z, curved)))
    .eq(Pr(And(z <= 2 * sigma * R * rho, curved)), r"the choice of $\lambda$")
    .ge(Pr(z <= 2 * sigma * R * rho) + Pr(curved) - 1, "the union bound", using=union)
    .ge(1 - 2 / p - a * exp(-b * n), "the two probabilities", using=[quiet, design])
)

d.text("When neither happens, the deterministic guarantee applies.")
d.assume(n >= 288**2 * k * log(p))
guarantee = d.use(
    recovery.d["the deterministic guarantee"],
    {"X": X, r"\xi": xi, r"\lambda": lam},
    how="on an event",
)
theorem = (
    d.chain(Pr(norm(Delta) ** 2 <= 768**2 * R**2 * sigma**2 * k * rho**2))
    .eq(Pr(norm(Delta) ** 2 <= 192**2 * k * lam**2), r"the choice of $\lambda$")
    .ge(Pr(And(lam > 0, lam >= 2 * z, curved)), "the deterministic guarantee", using=guarantee)
    .ge(1 - 2 / p - a * exp(-b * n), "the chance of the good event", using=good)
)
d.result("the lasso theorem", theorem)
