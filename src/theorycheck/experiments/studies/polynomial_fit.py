"""A polynomial through noisy points of a sine wave: too few, just enough, and many."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import always, compare, mostly
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series
from theorycheck.experiments.parameters import noise, parameter, penalty, repetitions
from theorycheck.fast import ridge

TITLE = "Fitting a polynomial by ridge regression"


@dataclass(frozen=True)
class Parameters:
    degree: int = parameter(5, "of the polynomial", 0, 12)
    points: int = parameter(6, "in the middle panel; the others have half and five times", 2, 200)
    penalty: float = penalty(1e-9, "λ")
    sigma: float = noise(0.2)
    repetitions: int = repetitions(40_000)


def signal(x: np.ndarray) -> np.ndarray:
    return np.sin(np.pi * x)


def noisy_fits(
    design: np.ndarray, x: np.ndarray, sigma: float, penalty: float, rng: Generator, count: int
) -> Arrays:
    """Fits to the signal at fixed inputs, with new noise each time."""
    clean = signal(x)[:, None]
    y = clean + rng.normal(0, sigma, (count, len(x))).T
    fits = ridge.fit(design, np.hstack([clean, y]), penalty)
    return {
        "y": y.T,
        "weights": fits[:, 1:].T,
        "residual": np.sqrt(((y - design @ fits[:, 1:]) ** 2).mean(axis=0)),
        "variance": ((fits[:, 1:] - fits[:, :1]) ** 2).sum(axis=0),
    }


def predicted_variance(design: np.ndarray, sigma: float, penalty: float) -> float:
    values = {"s": np.linalg.svdvals(design), "sigma": sigma, "lam": penalty}
    return theory("ridge-variance", "variance of one direction", **values).sum()


def run(q: Parameters, lab: Lab) -> Outcome:
    grid, panels, findings = np.linspace(-1, 1, 201), [], []
    for n in (q.points // 2, q.points, 5 * q.points):
        x = np.linspace(-1, 1, 2 * n + 1)[1::2]
        design = np.vander(x, q.degree + 1)
        draw = partial(noisy_fits, design, x, q.sigma, q.penalty)
        found = lab.simulate(draw, q.repetitions, 5000)
        y, fitted = found["y"].first[0], found["weights"].first[0]
        form = "ridge-dual-form" if n <= q.degree else "ridge-closed-form"
        formula = theory(form, "estimator", X=design, y=y, lam=q.penalty).ravel()
        series = [
            Series("data", x, y, style="dots"),
            Series("closed form", grid, theory=np.polyval(formula, grid)),
            Series("signal", grid, theory=signal(grid), style="guide"),
        ]
        panels.append(Panel(f"degree {q.degree}, $n = {n}$", "$x$", "$y$", series, y_range=(-2, 2)))
        claim = f"with {n} points, the closed form is the fit that the SVD finds, to 5 digits"
        findings.append(always(claim, abs(formula - fitted), 1e-5 * abs(fitted).max()))
        if n == q.points:
            through = found["residual"].first < 1e-3 * q.sigma
            findings.append(
                mostly(f"at λ = {q.penalty:g} the fit passes through {n} distinct points", through)
            )
            variance = predicted_variance(design, q.sigma, q.penalty)
            claim = f"with {n} points, the variance of the weights is as predicted"
            findings.append(compare(claim, found["variance"], "=", variance, {}))
    return Outcome(findings, panels)
