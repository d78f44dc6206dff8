import numpy as np

from theorycheck import Derivation, Simulation
from theorycheck.notation import Phi, exp, integral, oo, pi, sqrt

d = Derivation(
    "How many samples the lasso needs in practice",
    r"""The theorem's constant is huge, but its order is right. In simulations a few times
    $k \log p$ samples are enough. With far fewer, the lasso fails however small the noise.""",
)


def recovered(rng, count, p, k, ratio, sigma):
    """Whether the lasso, by accelerated proximal steps, lands within a quarter of the truth."""
    n = round(ratio * k * np.log(p))
    truth = np.r_[np.ones(k), np.zeros(p - k)][:, None]
    X = rng.standard_normal((count, n, p))
    y = X @ truth + sigma * rng.standard_normal((count, n, 1))
    step, penalty = 1 / (1.2 * (1 + np.sqrt(p / n)) ** 2), 0.03
    w = ahead = np.zeros((count, p, 1))
    for t in range(200):
        moved = ahead + step * X.mT @ (y - X @ ahead) / n
        w, before = np.sign(moved) * np.maximum(abs(moved) - step * penalty, 0), w
        ahead = w + t / (t + 3) * (w - before)
    return np.linalg.norm(w - truth, axis=(1, 2)) < np.sqrt(k) / 4


enough = {"p": [40, 80], "k": [3], "ratio": [3], "sigma": [0.05]}
d.observe(
    Simulation(recovered, 0.8, enough, relation=">=", bounds=(0, 1), most_draws=100),
    r"with $3 k \log p$ samples it mostly succeeds",
)
too_few = {"p": [40, 80], "k": [3], "ratio": [0.5], "sigma": [0, 0.05]}
d.observe(
    Simulation(recovered, 0.2, too_few, relation="<=", bounds=(0, 1), most_draws=100),
    r"with $k \log p / 2$ samples it mostly fails, even without noise",
)

d.text(
    r"""Failure gives way to success near the statistical dimension of the cone of directions in
    which the 1-norm falls. That is nearly the least, over $t$, of the mean squared distance from a
    Gaussian vector to $t$ times the subgradients: $1 + t^2$ for each weight on the support, and
    the square of what lies beyond $\pm t$ for each other one."""
)
p, k = d.sizes("p k")
t = d.positive("t")
g = d.reals("g")
bell = d.define(r"\varphi", exp(-(g**2) / 2) / sqrt(2 * pi), g)
beyond = (1 + t**2) * Phi(-t) - t * bell(t)
d.chain(k * (1 + t**2) + 2 * (p - k) * integral((g - t) ** 2 * bell(g), g, t, oo)).eq(
    d.formula("transition", k * (1 + t**2) + 2 * (p - k) * beyond), "integrate by parts"
)
