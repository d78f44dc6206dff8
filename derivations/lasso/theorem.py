from theorycheck import Derivation
from theorycheck.notation import (
    And,
    Eq,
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
    r"""With a Gaussian design, Gaussian noise and $n \ge c_1 k \log p$ samples, the squared error
    of the lasso is very probably of the order $\sigma^2 k \log p / n$. That is only a factor of
    $\log p$ more than if we knew the support. The constants are far from sharp: with $n < p$ the
    theorem needs over 258,000 features, so it is vacuous at any size that can be simulated.""",
)
n, p, k, w, w_star, c_1, rho, kappa = d.borrow(recovery.d, r"n p k w w^* c_1 \rho \kappa")
sigma, xi = d.borrow(noise.d, r"\sigma \xi")
d.assume(norm(w_star, 0) <= k, p >= 3)
X = d.random("X", iid(Normal(0, 1), n, p))
d.text(r"The columns have lengths near $\sqrt{n}$, so the following $R$ is close to 1.")
R = d.define("R", max_over(1, p, lambda j: norm(column(X, j))) / sqrt(n))
lam = d.define(r"\lambda", 4 * sigma * R * rho)
y = d.define("y", X @ w_star + xi)
w_hat = d.define(r"\hat{w}", argmin(norm(y - X @ w) ** 2 / (2 * n) + lam * norm(w, 1), w))
Delta = d.define(r"\Delta", w_hat - w_star)
z = d.define("z", norm(X.T @ xi / n, oo))
nonzero = (
    d.chain(Pr(R > 0))
    .ge(Pr(abs(X[1, 1]) > 0), "one entry is enough")
    .eq(1, "a Gaussian has no atom")
)

d.text(
    """Two things can go wrong. The noise may be loud. Its bound holds for each fixed design, and
    so on average over designs. Or the design may be flat along the error. The cited theorem covers
    all vectors at once, and so this one too. Its constants $a$ and $b$ are universal."""
)
quiet = d.use(noise.d["the noise level"], {"X": X, "R": R}, nonzero, how="on average")
stretch, floor = norm(X @ Delta) / sqrt(n), norm(Delta) / 4 - 9 * rho * norm(Delta, 1)
curved = stretch >= floor
a, b = d.positive("a b")
design = d.cite(
    "the Raskutti-Wainwright-Yu theorem",
    Pr(curved) >= 1 - a * exp(-b * n),
    "Raskutti, Wainwright and Yu (2010)",
    constants=[a, b],
)
Q, S, T, U, V = d.any_random("Q S T U V")
together = d.chain(Pr(And(Q > 0, S <= T, U >= V)))
together.ge(Pr(Q > 0) + Pr(S <= T) + Pr(U >= V) - 2, "the union bound")
level = 2 * sigma * R * rho
union = d.use(together, {Q: R, S: z, T: level, U: stretch, V: floor})
chance = 1 - 2 / p - a * exp(-b * n)
good = (
    d.chain(Pr(And(lam > 0, lam >= 2 * z, curved)))
    .eq(Pr(And(R > 0, z <= level, curved)), r"the choice of $\lambda$")
    .ge(Pr(R > 0) + Pr(z <= level) + Pr(curved) - 2, "the union bound", using=union)
    .ge(chance, "the three probabilities", using=[nonzero, quiet, design])
)

d.text("When neither happens, the deterministic guarantee applies.")
d.assume(c_1 > 144**2, n >= c_1 * k * log(p))
guarantee = d.use(
    recovery.d["the deterministic guarantee"],
    {"X": X, r"\xi": xi, r"\lambda": lam},
    how="on an event",
)
c_2 = d.define("c_2", 144 * R**2 / kappa**4)
theorem = (
    d.chain(Pr(norm(Delta) ** 2 <= c_2 * sigma**2 * k * rho**2))
    .eq(Pr(norm(Delta) ** 2 <= 9 * k * lam**2 / kappa**4), r"the choice of $\lambda$")
    .ge(Pr(And(lam > 0, lam >= 2 * z, curved)), "the deterministic guarantee", using=guarantee)
    .ge(chance, "the chance of the good event", using=good)
)
d.result("the lasso theorem", theorem)
with d.assuming(Eq(c_1, 288**2)):
    d.chain(144 / kappa**4).eq(768**2, r"for example, with $\kappa = 1/8$")
