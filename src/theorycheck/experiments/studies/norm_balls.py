"""The unit balls of the q-norms, and what the 1-norm makes of sparse vectors."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import always, compare
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series
from theorycheck.experiments.parameters import parameter, repetitions
from theorycheck.fast.repetitions import Sample
from theorycheck.refute.simulation.intervals import INDICATOR

TITLE = "Norms, their unit balls, and sparsity"


@dataclass(frozen=True)
class Parameters:
    convex: tuple[float, ...] = parameter(
        (1.0, 2.0, math.inf), "values of q from 1 up", 0.05, math.inf
    )
    concave: tuple[float, ...] = parameter((0.5,), "values of q below 1", 0.05, math.inf)
    sparsities: tuple[int, ...] = parameter((1, 2, 4, 8, 16, 32, 64), "values of k", 1, 5000)
    repetitions: int = repetitions(5000)


def _norm(x: np.ndarray, power: float, axis: int) -> np.ndarray:
    """Scaled, so that a large power does not overflow."""
    largest = abs(x).max(axis=axis, keepdims=True)
    return largest.squeeze(axis) * np.linalg.norm(x / largest, power, axis=axis)


def _draw(q: Parameters, rng: Generator, count: int) -> Arrays:
    x, y = rng.standard_normal((2, count, 2))
    lengths = [_norm(np.array([x + y, x, y]), power, -1) for power in q.convex + q.concave]
    sparse = (rng.standard_normal((count, k)) for k in q.sparsities)
    return {
        "triangle": np.transpose([both / (a + b) for both, a, b in lengths]),
        "1-norm": np.transpose([abs(v).sum(axis=1) / np.linalg.norm(v, axis=1) for v in sparse]),
    }


def _name(power: float) -> str:
    return r"$q = \infty$" if power == math.inf else f"$q = {power:g}$"


def run(q: Parameters, lab: Lab) -> Outcome:
    found = lab.simulate(partial(_draw, q), q.repetitions, 1000)
    convex, concave = np.split(found["triangle"].first, [len(q.convex)], axis=1)
    k, grid = np.array(q.sparsities), np.linspace(q.sparsities[0], q.sparsities[-1], 200)
    bound, curve = (theory("lasso-norms", "sparse bound", k=each, x=[1]) for each in (k, grid))
    # Below q = 1, two vectors in one quadrant break the inequality: a quarter of all pairs.
    breaks = Sample.of(concave > 1 + 1e-9)
    findings = [
        always("the convex balls' norms obey the triangle inequality", convex, 1),
        compare(
            "the others break it for a fifth of all pairs, or more",
            breaks,
            ">=",
            0.2,
            {"q": q.concave},
            known=INDICATOR,
        ),
        always("a k-sparse unit vector has a 1-norm of at most √k", found["1-norm"].first, bound),
    ]
    angles, t = np.linspace(0, 2 * np.pi, 721), np.linspace(-1.5, 1.5, 601)
    circle, powers = np.array([np.cos(angles), np.sin(angles)]), sorted({*q.convex, *q.concave})
    outlines = [circle / _norm(circle, power, 0) for power in powers]
    balls = [Series(_name(a), x, theory=y) for a, (x, y) in zip(powers, outlines, strict=True)]
    costs = [Series(_name(a), t, theory=abs(t) ** a) for a in powers if a <= 4]
    costs.append(Series(r"$q \to 0$", t, theory=t != 0, style="guide"))
    sparse = [
        Series("Gaussian entries", k, found["1-norm"], style="joined"),
        Series(r"bound $\sqrt{k}$", k, theory=bound, curve=(grid, curve), style="bound"),
    ]
    panels = [
        Panel("unit balls", "$w_1$", "$w_2$", balls, y_range=(-1.15, 2.15), square=True),
        Panel("the cost of one weight", "$w$", "$|w|^q$", costs),
        Panel("sparse unit vectors", "entries that are not 0, $k$", r"$\|w\|_1$", sparse),
    ]
    return Outcome(findings, panels)
