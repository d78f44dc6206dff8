"""Least squares in a 1-norm ball whose radius grows with n, among more features than samples.

Features and noise are standard Gaussian. The true weights lie in every ball, so they are its best
rule, and the excess risk is the squared distance from them.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import always, mostly
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series
from theorycheck.experiments.parameters import parameter, repetitions
from theorycheck.fast import lasso

TITLE = "Persistence: how fast the ball may grow"

TRUE_WEIGHTS = np.array([0.5, -0.5])


@dataclass(frozen=True)
class Parameters:
    sizes: tuple[int, ...] = parameter((25, 50, 100, 200, 400), "values of n", 3, 3000)
    alpha: float = parameter(1.1, "there are n to this power features", 1, 1.3)
    slow: float = parameter(0.1, "a radius of n to this power, below the threshold", 0, 2)
    fast: float = parameter(0.6, "and one above it", 0, 2)
    repetitions: int = repetitions(40)


def _once(q: Parameters, radii: np.ndarray, rng: Generator) -> Arrays:
    excess, deviation = np.empty(radii.shape), np.empty(len(q.sizes))
    for j, n in enumerate(q.sizes):
        x = rng.standard_normal((round(n**q.alpha), n)).T
        truth = np.pad(TRUE_WEIGHTS, (0, x.shape[1] - len(TRUE_WEIGHTS)))
        y = x @ truth + rng.standard_normal(n)
        excess[:, j] = [
            ((lasso.in_ball(x, y, radius) - truth) ** 2).sum() for radius in radii[:, j]
        ]
        moments = np.eye(1 + len(truth))
        moments[0] = moments[:, 0] = np.append(1 + truth @ truth, truth)
        z = np.column_stack([y, x])
        deviation[j] = abs(z.T @ z / n - moments).max()
    return {"excess": excess, "deviation": deviation}


def run(q: Parameters, lab: Lab) -> Outcome:
    n, powers = np.array(q.sizes), np.array([[q.slow], [q.fast]])
    radii = n**powers
    found = lab.one_by_one(partial(_once, q, radii), q.repetitions, 2)
    excess = found["excess"]
    bounds = theory(
        "persistence-excess-risk", "bound", Delta=found["deviation"].first[:, None], B=radii
    )
    findings = [always("the excess risk is at most 2Δ(b + 1)²", excess.first, bounds)]
    if len(n) > 1:
        risk_falls, bound_falls = (a[..., -1] < a[..., 0] for a in (excess.first, bounds))
        span = f"from n = {n[0]} to {n[-1]}"
        findings += [
            mostly(f"with the slow radius, the bound falls {span}", bound_falls[:, 0]),
            mostly("and so does the excess risk", risk_falls[:, 0]),
            mostly("with the fast radius, the bound grows", ~bound_falls[:, 1]),
        ]
    names = [f"$b_n = n^{{{power:g}}}$" for power in powers[:, 0]]
    growth = [Series(name, n, theory=row) for name, row in zip(names, radii, strict=True)]
    threshold = theory("persistence-rate", "threshold", n=n)
    growth.append(Series(r"threshold $(n / \log n)^{1/4}$", n, theory=threshold, style="guide"))
    panels = [Panel("the radius", "samples $n$", "$b_n$", growth, "xy")]
    for k, name in enumerate(names):
        series = [
            Series(
                r"bound $2 \Delta (b_n + 1)^2$",
                n,
                theory=bounds[:, k].mean(axis=0),
                style="bound",
                colour=k,
            ),
            Series("simulated", n, excess[k], style="joined", colour=k),
        ]
        panels.append(Panel(name, "samples $n$", "excess risk", series, "xy"))
    note = "the threshold is where the bound stops vanishing; the risk itself may fall beyond it"
    return Outcome(findings, panels, [note])
