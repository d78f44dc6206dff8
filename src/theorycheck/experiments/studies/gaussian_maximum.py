"""The largest absolute value of p independent standard normal variables.

The shortcut inverts the exact distribution, so it cannot test the formula for that distribution.
That formula is tested on entries that are drawn one by one.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import LIPSCHITZ, compare
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series
from theorycheck.experiments.parameters import direct, parameter, repetitions
from theorycheck.fast import gaussian
from theorycheck.refute.simulation.intervals import INDICATOR

TITLE = "The maximum of Gaussian variables"

LEVELS = np.arange(1, 5.6, 0.25)
MOST_DRAWN = 100


@dataclass(frozen=True)
class Parameters:
    sizes: tuple[int, ...] = parameter((10, 100, 1000, 10_000), "values of p", 2, 10**8)
    repetitions: int = repetitions(100_000)
    direct: bool = direct()


def _draw(
    q: Parameters, drawn: np.ndarray, thresholds: np.ndarray, rng: Generator, count: int
) -> Arrays:
    maxima = np.transpose(
        [
            gaussian.maximum(rng, count, p, absolute=True, direct=in_full)
            for p, in_full in zip(q.sizes, drawn, strict=True)
        ]
    )
    return {"maximum": maxima, "over": maxima > thresholds, "tail": maxima[..., None] > LEVELS}


def run(q: Parameters, lab: Lab) -> Outcome:
    p, law = np.array(q.sizes), partial(theory, "lasso-gaussian-maximum", s=1)
    drawn, thresholds = q.direct | (p <= MOST_DRAWN), law("threshold", p=p)
    found = lab.simulate(partial(_draw, q, drawn, thresholds), q.repetitions, 5000)
    tails, at = law("exact tail", p=p[:, None], t=LEVELS), {"p": p[:, None], "t": LEVELS}
    chance, mean = law("failure probability", p=p), law("mean bound", p=p)
    union = law("tail bound", p=p[:, None], t=LEVELS)
    test = partial(compare, known=INDICATOR)
    findings = [
        test(
            "it passes 2√(log p) with a chance of at most 2 / p",
            found["over"],
            "<=",
            chance,
            {"p": p},
        ),
        test("its tail is under the union bound", found["tail"], "<=", union, at),
        compare(
            "its mean is at most √(2 log 2p)",
            found["maximum"],
            "<=",
            mean,
            {"p": p},
            known=LIPSCHITZ,
        ),
    ]
    if drawn.any():
        claim = "its tail is the exact formula's, where every entry was drawn"
        findings.append(test(claim, found["tail"], "=", tails, at, where=drawn[:, None]))

    t, grid = np.linspace(LEVELS[0], LEVELS[-1], 200), np.geomspace(p[0], p[-1], 100)
    by_level = [
        Series(
            f"$p = {each}$", LEVELS, found["tail"][k], tails[k], (t, law("exact tail", p=each, t=t))
        )
        for k, each in enumerate(q.sizes)
    ]
    exact, curve = (law("exact tail", p=x, t=law("threshold", p=x)) for x in (p, grid))
    over = [
        Series("simulated, and exact", p, found["over"], exact, (grid, curve)),
        Series("bound $2 / p$", p, theory=chance, style="bound"),
    ]
    bound = grid, law("mean bound", p=grid)
    means = [
        Series("simulated", p, found["maximum"], style="joined"),
        Series(r"bound $\sqrt{2 \log 2p}$", p, theory=mean, curve=bound, style="bound"),
    ]
    largest, rarest = r"\|g\|_\infty", 0.5 / q.repetitions
    panels = [
        Panel(
            "the tail", "level $t$", rf"$\Pr({largest} > t)$", by_level, "y", y_range=(rarest, 2)
        ),
        Panel(r"the tail at $t = 2 \sqrt{\log p}$", "$p$", "probability", over, "xy"),
        Panel("the mean", "$p$", f"${largest}$", means, "x"),
    ]
    return Outcome(findings, panels)
