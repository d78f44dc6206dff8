from theorycheck import Derivation
from theorycheck.notation import (
    And,
    Beta,
    ChiSquared,
    E,
    Eq,
    Max,
    Min,
    Normal,
    eye,
    gamma,
    iid,
    norm,
    oo,
    pi,
    pinv,
    sign,
    sqrt,
    tr,
)

from . import labels

d = Derivation(
    "Least squares on labels, at finite sizes",
    r"""Fit the labels $y = \operatorname{sign}(X w^*)$ by least squares with a vanishing penalty,
    on a Gaussian design. The test error depends on two numbers: the overlap of $\hat{w}$ with the
    teacher, and its length. Both have exact means. The idea is to split the labels into a part
    along the teacher's scores, which is learnt, and a remainder, which acts as noise.""",
)
n, p = d.sizes("n p")
d.assume(n >= 2)
u = d.reals("u", p)
d.assume(Eq(u.T @ u, 1))
X = d.random("X", iid(Normal(0, 1), n, p))
a = d.define("a", sqrt(2 / pi))
g = d.define("g", X @ u)
w_hat = d.define(r"\hat{w}", pinv(X) @ sign(g))
theta = d.define(r"\theta", g / norm(g))

d.text(
    """The labels depend only on the teacher's direction $u$. Its scores $g$ are standard Gaussian,
    so we know the moments of $c$, the component of the labels along them."""
)
c = d.define("c", norm(g, 1) / norm(g))
mu = d.define(r"\mu", sqrt(2) * gamma((n + 1) / 2) / gamma(n / 2))
along = d.use(labels.d["the component along the scores"], {"g": g})
along_squared = d.use(labels.d["its mean square"], {"g": g})

d.text(
    r"""Rotating the rows of $X$ about $\theta$ changes neither its law nor the labels. So the
    remainder $\operatorname{sign}(g) - c \theta$ points in a uniformly random direction among the
    other $n - 1$. It adds nothing to the overlap, and it adds its share of $X^+$ to the length."""
)
signal = d.define("S", E(u.T @ pinv(X) @ theta))
learnt = d.define("T", E(norm(pinv(X) @ theta) ** 2))
total = d.define("F", E(norm(pinv(X), "F") ** 2))
overlap_splits = d.cite("rotation invariance", Eq(E(u.T @ w_hat), E(c) * signal), test=False)
split = E(c**2) * learnt + (n - E(c**2)) / (n - 1) * (total - learnt)
length_splits = d.cite("rotation invariance", Eq(E(norm(w_hat) ** 2), split), test=False)
overlap = (
    d.chain(E(u.T @ w_hat))
    .eq(E(c) * signal, "only the component along the scores counts", using=overlap_splits)
    .eq(n * a * signal / mu, "the mean of $c$", using=along)
)
squared_norm = (
    d.chain(E(norm(w_hat) ** 2))
    .eq(split, "the two parts are uncorrelated", using=length_splits)
    .eq(n * a**2 * learnt + (1 - a**2) * total, "the moments of $c$", using=along_squared)
)

N, m = d.define("N", Max(n, p)), d.define("m", Min(n, p))
mean_overlap = d.formula("overlap with the direction", a * n / (N - 1))
mean_square = d.formula("squared norm", a**2 * n / (N - 2) + (1 - a**2) * m / (N - m - 1))

d.text("With more samples than features, $X^+ g = u$, and only moments of $g$ are left.")
with d.assuming(n > p + 1):
    inverse = d.use(labels.d["the mean inverse length"], {"g": g})
    inverse_square = d.use(labels.d["the mean inverse square"], {"g": g})
    s = d.chain(signal).eq(E(1 / norm(g)), "$X^+ X = I$").eq(mu / (n - 1), using=inverse)
    t = d.chain(learnt).eq(E(1 / norm(g) ** 2), "likewise").eq(1 / (n - 2), using=inverse_square)
    f = d.chain(total).eq(p / (n - p - 1), "the mean of an inverse Wishart matrix")
    many = (
        d.chain(E(u.T @ w_hat)).eq(mean_overlap, "substitute $S$", using=[overlap, s]),
        d.chain(E(norm(w_hat) ** 2)).eq(mean_square, "and $T$ and $F$", using=[squared_norm, t, f]),
    )

d.text(
    """With fewer, $X^+ g$ is the projection of $u$ on a random subspace. Its squared length $B$ has
    a beta law, and $X$ stretches it by an independent factor, whose square is $C$."""
)
C = d.random("C", ChiSquared(p))
with d.assuming(p > n + 1):
    B = d.random("B", Beta(n / 2, (p - n) / 2))
    subspace = d.cite(
        "the law of a projection on a Gaussian row space",
        And(Eq(signal, E(sqrt(B)) * E(1 / sqrt(C))), Eq(learnt, E(1 / C))),
        test=False,
    )
    s = d.chain(signal).eq(E(sqrt(B)) * E(1 / sqrt(C)), "independence", using=subspace)
    s.eq(mu / (p - 1), "a beta moment and a chi moment")
    t = d.chain(learnt).eq(E(1 / C), "$B$ cancels", using=subspace).eq(1 / (p - 2), "a chi moment")
    f = d.chain(total).eq(n / (p - n - 1), "the mean of an inverse Wishart matrix")
    few = (
        d.chain(E(u.T @ w_hat)).eq(mean_overlap, "substitute $S$", using=[overlap, s]),
        d.chain(E(norm(w_hat) ** 2)).eq(mean_square, "and $T$ and $F$", using=[squared_norm, t, f]),
    )

d.text(
    r"""A standard Gaussian teacher is $w^* = \sqrt{C} u$, with a length that is independent of its
    direction and of $X$. So its overlap is that of $u$, times the mean length."""
)
w_star = d.random("w^*", Normal(0, eye(p)))
d.result("the length of the teacher", d.chain(E(norm(w_star) ** 2)).eq(p, "$p$ unit variances"))
mean_length = sqrt(2) * gamma((p + 1) / 2) / gamma(p / 2)
with d.assuming(abs(n - p) > 1):
    d.result("the mean squared length", d.either(many[1], few[1]))
    direction = d.result("the mean overlap with the direction", d.either(many[0], few[0]))
    teacher = (
        d.chain(E(sqrt(C)) * E(u.T @ w_hat))
        .eq(mean_length * E(u.T @ w_hat), "a chi moment")
        .eq(d.formula("overlap", mean_length * mean_overlap), "both cases", using=direction)
    )
    d.result("the mean overlap", teacher)

d.text(
    """When $n$ is within one of $p$, the noise passes through a nearly singular matrix. The mean
    squared length is at least a fixed share of $F$, and $F$ is infinite."""
)
nonnegative = d.chain(learnt).ge(0, "the mean of a square")
share = (
    d.chain(E(norm(w_hat) ** 2))
    .eq(n * a**2 * learnt + (1 - a**2) * total, "as above", using=squared_norm)
    .ge((1 - a**2) * total, "drop the part that is learnt", using=nonnegative)
)
d.result("the noise alone", share)
with d.assuming(p <= n, n <= p + 1):
    peak = d.chain(E(tr((X.T @ X) ** -1))).eq(oo, "this is $F$, and it has no finite value")
    d.result("the length blows up", peak)
with d.assuming(Eq(p, n + 1)):
    H = d.random("H", iid(Normal(0, 1), p, n))
    d.chain(E(tr((H.T @ H) ** -1))).eq(oo, r"the same, with $H = X^\top$")
