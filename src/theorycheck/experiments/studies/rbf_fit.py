"""Gaussian bumps fitted to noisy points of a sine wave, at many penalties."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import compare, mostly
from theorycheck.experiments.lab import Arrays, Lab
from theorycheck.experiments.outcome import Outcome, Panel, Series, penalty_label
from theorycheck.experiments.parameters import noise, parameter, penalty, repetitions
from theorycheck.experiments.studies.polynomial_fit import noisy_fits, predicted_variance

TITLE = "Fitting radial basis functions by ridge regression"


@dataclass(frozen=True)
class Parameters:
    n: int = parameter(30, "points, evenly spaced in [-2, 2]", 2, 2000)
    p: int = parameter(24, "bumps, evenly spaced", 1, 2000)
    width: float = parameter(0.3, "of a bump", 1e-3, 100)
    penalties: tuple[float, ...] = penalty(tuple(10.0**k for k in range(-8, 2)), "values of λ")
    sigma: float = noise(0.2)
    repetitions: int = repetitions(20_000)


def _bumps(q: Parameters, x: np.ndarray) -> np.ndarray:
    return np.exp(-(((x[:, None] - np.linspace(-2, 2, q.p)) / q.width) ** 2) / 2)


def _draw(q: Parameters, x: np.ndarray, rng: Generator, count: int) -> Arrays:
    design, seed = _bumps(q, x), rng.integers(2**63)
    # Every penalty sees the same noise.
    fits = [
        noisy_fits(design, x, q.sigma, lam, np.random.default_rng(seed), count)
        for lam in q.penalties
    ]
    stacked = {name: np.stack([fit[name] for fit in fits], axis=1) for name in fits[0]}
    return {**stacked, "length": np.linalg.norm(stacked["weights"], axis=2)}


def _rising(rows: np.ndarray) -> np.ndarray:
    """Up to rounding at each step, and strictly from end to end."""
    return (np.diff(rows) > -1e-9 * abs(rows[:, 1:])).all(axis=1) & (rows[:, -1] > rows[:, 0])


def run(q: Parameters, lab: Lab) -> Outcome:
    x, grid, lam = np.linspace(-2, 2, q.n), np.linspace(-2, 2, 301), np.array(q.penalties)
    found = lab.simulate(partial(_draw, q, x), q.repetitions, 500)
    variance = [predicted_variance(_bumps(q, x), q.sigma, each) for each in lam]
    residual, length = found["residual"], found["length"]
    findings = [
        compare("the variance is as predicted", found["variance"], "=", variance, {"λ": lam})
    ]
    if len(lam) > 1:
        findings += [
            mostly("each rise in λ raises the residual", _rising(residual.first)),
            mostly("each rise in λ shortens the weights", _rising(-length.first)),
        ]
    fits = [Series("data", x, found["y"].first[0, 0], style="dots", colour=6)]
    for colour, k in enumerate(sorted({0, 3 * len(lam) // 4, len(lam) - 1})):
        curve = _bumps(q, grid) @ found["weights"].first[0, k]
        fits.append(Series(penalty_label(lam[k]), grid, curve, style="line", colour=colour))
    curves = {
        "residual": ("root mean square", Series("residual", lam, residual, style="joined")),
        "length of the weights": (r"$\|\hat w\|$", Series("length", lam, length, style="joined")),
        "variance": (
            r"$\|\hat w - \bar w\|^2$",
            Series("variance", lam, found["variance"], variance),
        ),
    }
    panels = [Panel("three fits", "$x$", "$y$", fits, y_range=(-1.6, 3.2))]
    for title, (y, series) in curves.items():
        panels.append(Panel(title, "penalty λ", y, [series], "x" if title == "residual" else "xy"))
    return Outcome(findings, panels)
