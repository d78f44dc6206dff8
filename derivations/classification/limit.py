import numpy as np

from theorycheck import Derivation, Simulation
from theorycheck.notation import (
    E,
    Eq,
    Max,
    Min,
    Ne,
    Normal,
    arccos,
    cases,
    eye,
    frac,
    iid,
    limit,
    norm,
    oo,
    pi,
    pinv,
    sign,
    sqrt,
)

from . import opper_kinzel

d = Derivation(
    "The Opper-Kinzel learning curve",
    r"""Take $k n$ samples of $k p$ features, and let $k$ grow. The means of the overlap and of the
    length then have limits that depend only on $\alpha = n / p$, and so does the test error. It
    falls, climbs back to pure guessing at $\alpha = 1$, where the length blows up, and then falls
    again.""",
)
n, p, a, mu = d.borrow(opper_kinzel.d, r"n p a \mu")
k = d.sizes("k")
alpha = d.positive(r"\alpha")
X = d.random("X", iid(Normal(0, 1), k * n, k * p))
w_star = d.random("w^*", Normal(0, eye(k * p)))
w_hat = d.define(r"\hat{w}", pinv(X) @ sign(X @ w_star))
below = alpha * (1 - a**2 * alpha) / (1 - alpha)
above = (a**2 * (alpha - 1) + 1 - a**2) / (alpha - 1)
R = d.define("R", d.formula("overlap", a * Min(alpha, 1)))
Q = d.define("Q", d.formula("squared norm", cases(alpha < 1, below, above)))
error = d.define(r"\varepsilon", d.formula("error", arccos(R / sqrt(Q)) / pi))

N, m = d.define("N", k * Max(n, p)), d.define("m", k * Min(n, p))
with d.assuming(Ne(n, p), Eq(alpha, n / p)):
    with d.assuming(k >= 2):
        scaled = {"n": k * n, "p": k * p, "X": X, "w^*": w_star}
        exact = d.use(opper_kinzel.d["the mean overlap"], scaled)
        overlap = d.chain(E(w_star.T @ w_hat) / sqrt(k * p))
        overlap.eq(mu(k * p) / sqrt(k * p) * a * k * n / (N - 1), using=exact)
        exact = d.use(opper_kinzel.d["the mean squared length"], scaled)
        length = d.chain(E(norm(w_hat) ** 2))
        length.eq(a**2 * k * n / (N - 2) + (1 - a**2) * m / (N - m - 1), using=exact)
    exact = d.in_the_limit(overlap, k)
    first = (
        d.chain(limit(overlap.start, k, oo))
        .eq(limit(overlap.end, k, oo), using=exact)
        .eq(a * n / Max(n, p), r"the teacher's length is about $\sqrt{k p}$")
        .eq(R, "divide through by $p$")
    )
    d.result("the limit of the overlap", first)
    exact = d.in_the_limit(length, k)
    second = (
        d.chain(limit(length.start, k, oo))
        .eq(limit(length.end, k, oo), using=exact)
        .eq(a**2 * n / Max(n, p) + (1 - a**2) * Min(n, p) / abs(n - p), "term by term")
        .eq(Q, "divide through by $p$")
    )
    d.result("the limit of the squared length", second)

d.text(r"From either side, the length is unbounded at $\alpha = 1$, and the error tends to a half.")
d.chain(limit(below, alpha, 1, "-")).eq(oo, "the denominator vanishes")
d.chain(limit(above, alpha, 1, "+")).eq(oo, "the denominator vanishes")
guess = d.chain(limit(arccos(a / sqrt(above)) / pi, alpha, 1, "+")).eq(frac(1, 2), "a right angle")
d.result("the error at the peak", guess)

d.text(
    """To get the error from the two means, both quantities must concentrate. That is not proved
    here. A simulation agrees with the formula, away from the peak."""
)


def simulated_error(rng, count, alpha, p):
    design = rng.standard_normal((count, round(alpha * p), p))
    labels = np.sign(design[..., :1])
    if alpha < 1:
        fit = design.mT @ np.linalg.solve(design @ design.mT, labels)
    else:
        fit = np.linalg.solve(design.mT @ design, design.mT @ labels)
    return np.arccos(fit[:, 0, 0] / np.linalg.norm(fit, axis=(1, 2))) / np.pi


ratios = {"alpha": [0.25, 0.5, 2], "p": [40]}
name = r"\text{test error}"
d.observe(
    Simulation(simulated_error, error + 0.01, ratios, relation="<=", most_draws=1000, name=name)
)
d.observe(
    Simulation(simulated_error, error - 0.01, ratios, relation=">=", most_draws=1000, name=name)
)
