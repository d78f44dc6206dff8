"""The error of the lasso as rows are added, for several numbers of features.

The weights are Gaussian. Recovery sets in near the statistical dimension of the descent cone.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import compare, mostly
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series
from theorycheck.experiments.parameters import ExperimentError, noise, parameter, repetitions
from theorycheck.fast import lasso
from theorycheck.fast.repetitions import Sample

TITLE = "The lasso needs about k log p samples"

RECOVERED = 10
"""An error below this many times σ counts as recovery."""


@dataclass(frozen=True)
class Parameters:
    features: tuple[int, ...] = parameter((1000, 1100, 1300, 1700), "values of p", 3)
    multiples: tuple[float, ...] = parameter(
        (10.0, 15.0, 20.0, 22.5, 25.0, 27.5, 30.0, 35.0, 40.0, 45.0), "values of n / log p", 1, 1000
    )
    k: int = parameter(40, "weights that are not 0")
    sigma: float = noise(0.01)
    strength: float = parameter(0.5, "λ over the catalogue's noise level 2σ√(log p / n)", 0.01, 1e6)
    repetitions: int = repetitions(40)


def _once(q: Parameters, sizes: np.ndarray, penalties: np.ndarray, rng: Generator) -> Arrays:
    errors = np.empty(sizes.shape)
    for i, p in enumerate(q.features):
        x, truth = rng.standard_normal((p, sizes[i, -1])).T, np.zeros(p)
        truth[: q.k] = rng.standard_normal(q.k)
        y = x @ truth + rng.normal(0, q.sigma, len(x))
        for j, n in enumerate(sizes[i]):
            errors[i, j] = np.linalg.norm(lasso.solve(x[:n], y[:n], penalties[i, j]) - truth)
    recovered = errors < RECOVERED * q.sigma
    # The mean size at which recovery sets in is the area under the chance of failure.
    onset = sizes[:, 0] + np.trapezoid(1.0 - recovered, sizes)
    return {"error": errors, "recovered": recovered, "onset": onset}


def run(q: Parameters, lab: Lab) -> Outcome:
    if q.k >= q.features[0]:
        raise ExperimentError("k must be less than each number of features")
    p = np.array(q.features)[:, None]
    n = np.rint(np.log(p) * q.multiples).astype(int)
    lam = q.strength * theory("lasso-noise", "level", R=1, sigma=q.sigma, n=n, p=p)
    found = lab.one_by_one(partial(_once, q, n, lam), q.repetitions, 2)
    t = np.linspace(0, 6, 1201)
    dimension = theory("lasso-sample-size", "transition", k=q.k, p=p, t=t).min(axis=1)
    recovered, onset = found["recovered"], found["onset"]
    # The onset can be read off only if the sizes reach well to both sides of it.
    spanned = (recovered.mean[:, 0] < 0.05).all() & (recovered.mean[:, -1] > 0.95).all()
    ratio = Sample.of((onset.first / dimension).mean(axis=1))
    claim = "the size at which recovery sets in, over the statistical dimension, averages 1"
    findings = [
        compare(claim, ratio, "=", 1, {}, drift=0.02, where=spanned),
        mostly(
            f"with {q.multiples[0]:g} log p samples it fails at every p",
            ~recovered.first[..., 0].any(axis=1),
        ),
        mostly(
            f"with {q.multiples[-1]:g} log p it succeeds at every p",
            recovered.first[..., -1].all(axis=1),
        ),
    ]

    def curves(x: np.ndarray, y: Any) -> list[Series]:
        return [
            Series(f"$p = {each}$", x[i], y[i], style="joined") for i, each in enumerate(q.features)
        ]

    median, rescaled, y = found["error"].median, n / np.log(p), r"median $\|\hat w - w^*\|$"
    marks = dimension / np.log(q.features)
    chances = curves(n / dimension[:, None], recovered)
    panels = [
        Panel(f"error, $k = {q.k}$", "samples $n$", y, curves(n, median), "y"),
        Panel("rescaled", r"$n / \log p$", y, curves(rescaled, median), "y", [20, 25, 30]),
        Panel(
            "the phase transition",
            "$n$ over the statistical dimension",
            "chance of recovery",
            chances,
            marks=[1],
        ),
    ]
    notes = [
        f"the statistical dimension over log p is {', '.join(f'{mark:.1f}' for mark in marks)}",
        f"recovery is an error below {RECOVERED} σ. The catalogue's theorem needs far more samples",
    ]
    return Outcome(findings, panels, notes)
