"""The singular values of Gaussian matrices of several shapes, against their limiting density."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import SHARE, compare
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series
from theorycheck.experiments.parameters import ExperimentError, direct, parameter, repetitions
from theorycheck.fast import gaussian

TITLE = "The Marchenko-Pastur law"


@dataclass(frozen=True)
class Parameters:
    p: int = parameter(200, "columns", 2, 20_000)
    sizes: tuple[int, ...] = parameter((200, 400, 4000), "rows, one panel for each", 2, 10**7)
    bins: int = parameter(30, "of each histogram", 2, 1000)
    repetitions: int = repetitions(400)
    direct: bool = direct()


def _draw(
    q: Parameters,
    n: int,
    edges: np.ndarray,
    law: tuple[np.ndarray, ...],
    rng: Generator,
    count: int,
) -> Arrays:
    values = gaussian.singular_values(rng, count, n, q.p, direct=q.direct)[:, ::-1]
    size = values.shape[1]
    below = np.array([row.searchsorted(edges) for row in values]) / size
    steps = np.interp(values, law[0], law[1]) - (np.arange(size) + 0.5) / size
    return {
        "below": below[:, 1:],
        "density": np.diff(below) / np.diff(edges),
        "distance": abs(steps).max(axis=1) + 0.5 / size,
    }


def run(q: Parameters, lab: Lab) -> Outcome:
    if len(q.sizes) > 9:
        raise ExperimentError("sizes: a figure has room for 9 panels")
    findings, panels, notes = [], [], []
    for n in q.sizes:
        law = partial(theory, "ridge-marchenko-pastur", n=n, p=q.p)
        low, high = law("lower edge"), law("upper edge")
        # Points that crowd towards the ends, where the density has square roots.
        s = low + (high - low) * np.sin(np.linspace(0, np.pi / 2, 2001)) ** 2
        middles = (s[1:] + s[:-1]) / 2
        density = np.nan_to_num(law("density", s=middles))
        cdf = np.append(0, np.cumsum(density * np.diff(s)))
        edges = np.linspace(low, high, q.bins + 1)
        found = lab.simulate(partial(_draw, q, n, edges, (s, cdf)), q.repetitions, 50)
        below, shape = np.interp(edges, s, cdf), f"{n} × {q.p}"
        claim = f"at {shape}, the share of singular values below s follows the law"
        one_value = 1 / min(n, q.p)
        at = {"s": edges[1:]}
        findings.append(
            compare(claim, found["below"], "=", below[1:], at, known=SHARE, drift=one_value)
        )
        distance = found["distance"].mean
        notes.append(f"one {shape} matrix is at a Kolmogorov distance of {distance:.3f} on average")
        centres, heights = (edges[1:] + edges[:-1]) / 2, np.diff(below) / np.diff(edges)
        series = Series("density", centres, found["density"], heights, (middles, density), "bars")
        panels.append(Panel(shape, "singular value $s$", "density", [series]))
    return Outcome(findings, panels, notes)
