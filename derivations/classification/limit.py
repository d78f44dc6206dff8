import numpy as np

from theorycheck import Derivation, Simulation, to_sympy
from theorycheck.notation import Min, arccos, cases, frac, gamma, limit, oo, pi, sqrt

from . import opper_kinzel

d = Derivation(
    "The Opper-Kinzel learning curve",
    r"""Let $n = \alpha p$ and let $p$ grow. The exact means of the overlap and of the length then
    have limits, and so does the test error. It falls, climbs back to pure guessing at
    $\alpha = 1$, where the length blows up, and then falls again.""",
)
p = d.sizes("p")
alpha = d.positive(r"\alpha")
n = d.define("n", alpha * p)
a = d.define("a", sqrt(2 / pi))
mu = d.define(r"\mu", sqrt(2) * gamma((p + 1) / 2) / gamma(p / 2))
d.chain(limit(mu / sqrt(p), p, oo)).eq(1, r"the teacher's length is about $\sqrt{p}$")


def with_ratio(name):
    """An exact mean from the derivation at finite sizes, with alpha times p samples."""
    return opper_kinzel.d.formulas[name].subs(to_sympy(opper_kinzel.n), to_sympy(n))


overlap, length = with_ratio("overlap") / sqrt(p), with_ratio("squared norm")
below = alpha * (1 - a**2 * alpha) / (1 - alpha)
above = (a**2 * (alpha - 1) + 1 - a**2) / (alpha - 1)
R = d.define("R", d.formula("overlap", a * Min(alpha, 1)))
Q = d.define("Q", d.formula("squared norm", cases(alpha < 1, below, above)))
error = d.define(r"\varepsilon", d.formula("error", arccos(R / sqrt(Q)) / pi))

with d.assuming(alpha < 1):
    few = d.chain(limit(overlap, p, oo)).eq(a * alpha, "divide through by $p$").eq(R)
    d.result("the overlap below the peak", few)
    few = d.chain(limit(length, p, oo))
    few.eq(a**2 * alpha + (1 - a**2) * alpha / (1 - alpha), "term by term").eq(Q, "one fraction")
    d.result("the length below the peak", few)
with d.assuming(alpha > 1):
    many = d.chain(limit(overlap, p, oo)).eq(a, "divide through by $p$").eq(R)
    d.result("the overlap above the peak", many)
    many = d.chain(limit(length, p, oo))
    many.eq(a**2 + (1 - a**2) / (alpha - 1), "term by term").eq(Q, "one fraction")
    d.result("the length above the peak", many)

d.text(r"From either side, the length is unbounded at $\alpha = 1$, and the error tends to a half.")
d.chain(limit(below, alpha, 1, "-")).eq(oo, "the denominator vanishes")
d.chain(limit(above, alpha, 1, "+")).eq(oo, "the denominator vanishes")
guess = d.chain(limit(arccos(a / sqrt(above)) / pi, alpha, 1, "+")).eq(frac(1, 2), "a right angle")
d.result("the error at the peak", guess)

d.text(
    """To get the error from the two means, both quantities must concentrate. That is not proved
    here. A simulation agrees with the formula, away from the peak."""
)


def simulated_error(rng, count, alpha, p=40):
    design = rng.standard_normal((count, round(alpha * p), p))
    labels = np.sign(design[..., :1])
    if alpha < 1:
        fit = design.mT @ np.linalg.solve(design @ design.mT, labels)
    else:
        fit = np.linalg.solve(design.mT @ design, design.mT @ labels)
    return np.arccos(fit[:, 0, 0] / np.linalg.norm(fit, axis=(1, 2))) / np.pi


ratios = {"alpha": [0.25, 0.5, 2]}
d.observe(
    Simulation(simulated_error, error + 0.01, ratios, relation="<=", most_draws=1000),
    "at most 0.01 above",
)
d.observe(
    Simulation(simulated_error, error - 0.01, ratios, relation=">=", most_draws=1000),
    "at most 0.01 below",
)
