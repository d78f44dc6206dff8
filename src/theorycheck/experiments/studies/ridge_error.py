"""The error of ridge regression as rows are added, for a unit vector w*.

For a Gaussian design and a negligible penalty the theory is exact. Elsewhere it is the
Marchenko-Pastur limit, which drifts from the finite truth by about one part in the gap |n - p|.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import Finding, compare, mostly
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series, penalty_label
from theorycheck.experiments.parameters import direct, noise, parameter, penalty, repetitions
from theorycheck.fast import ridge

TITLE = "The error of ridge regression peaks at n = p"

# Without a penalty the error has the tail index (|n - p| + 1) / 2. Standard errors need it above 4.
HEAVY_GAP = 8


def _rademacher(rng: Generator, shape: tuple[int, int]) -> np.ndarray:
    return 2.0 * rng.integers(2, size=shape, dtype=np.int8) - 1


def _uniform(rng: Generator, shape: tuple[int, int]) -> np.ndarray:
    return rng.uniform(-math.sqrt(3), math.sqrt(3), shape)


def _gaussian(rng: Generator, shape: tuple[int, int]) -> np.ndarray:
    return rng.standard_normal(shape)


DESIGNS = {"gaussian": _gaussian, "rademacher": _rademacher, "uniform": _uniform}


@dataclass(frozen=True)
class Parameters:
    p: int = parameter(100, "features", 2, 10_000)
    sizes: tuple[int, ...] = parameter(tuple(range(10, 251, 10)), "values of n")
    penalties: tuple[float, ...] = penalty((1e-6, 1e-3, 1.0), "values of λ")
    sigma: float = noise(1.0)
    design: str = parameter("gaussian", "the law of the entries", choices=list(DESIGNS))
    repetitions: int = repetitions(4000)
    direct: bool = direct()


def _draw(q: Parameters, rng: Generator, count: int) -> Arrays:
    arguments = rng, count, q.p, q.sizes, q.penalties, q.sigma
    if q.design == "gaussian" and not q.direct:
        return {"errors": ridge.gaussian_errors(*arguments)}
    return {"errors": ridge.sampled_errors(*arguments, DESIGNS[q.design])}


def predicted(q: Parameters, n: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The error, squared bias and variance, and how far each may drift: arrays (3, λ, n)."""
    p, lam, is_gaussian = q.p, np.array(q.penalties)[:, None], q.design == "gaussian"
    limit = partial(theory, "ridge-marchenko-pastur")
    exact = partial(theory, "ridge-many-samples", n=n, p=p, sigma=1)
    # With the larger size as n, the formulas do not cancel at a tiny penalty.
    tall = {"n": np.maximum(n, p), "p": np.minimum(n, p), "lam": lam}
    unseen = np.maximum(exact("bias factor"), 0)
    shrunk, variance = limit("bias", **tall) * tall["p"] / p, limit("variance", **tall)
    gap = np.sqrt((abs(n - p) + lam) ** 2 + 4 * tall["p"] * lam)
    drift = 1.3 / gap + (0 if is_gaussian else 2.5 / tall["n"])
    bias_drift = 5 * drift * shrunk

    weight = lam / np.maximum(limit("lower edge", n=n, p=p) ** 2, lam)
    is_exact = is_gaussian & (weight <= 0.005) & (abs(n - p) > 1)
    ridgeless = np.where(n > p, exact("tall variance"), exact("wide variance"))
    variance = q.sigma**2 * np.where(is_exact, ridgeless, variance)
    variance_drift = np.where(is_exact, 2 * weight, drift) * variance
    parts = (unseen + shrunk, variance), (bias_drift, variance_drift)
    values, drifts = (np.stack([a + b, a, b]) for a, b in parts)
    return values, drifts


def run(q: Parameters, lab: Lab) -> Outcome:
    n, lam = np.array(q.sizes), np.array(q.penalties)[:, None]
    errors = lab.simulate(partial(_draw, q), q.repetitions, 100)["errors"]
    values, drifts = predicted(q, n)
    heavy = (abs(n - q.p) < HEAVY_GAP) & (lam * q.p < 10)
    at, names = {"λ": lam, "n": n}, ["error", "squared bias", "variance"]
    findings = [
        compare(
            f"the {name} is as predicted",
            errors[k],
            "=",
            values[k],
            at,
            drift=drifts[k],
            where=~heavy,
        )
        for k, name in enumerate(names)
    ]
    ceiling = theory("ridge-variance", "ceiling", n=n, p=q.p, lam=lam, sigma=q.sigma)
    claim = "the penalty puts a ceiling on the variance"
    findings.append(compare(claim, errors[2], "<=", ceiling, at, where=~heavy))
    findings += _peak(q, errors.first[:, 0])

    grid = np.union1d(np.linspace(n[0], n[-1], 400).round(), n)
    curves, panels = predicted(q, grid)[0], []
    for k, y in enumerate([r"\hat w - w^*", r"\bar w - w^*", r"\hat w - \bar w"]):
        series = [
            Series(
                penalty_label(each),
                n,
                errors[k, i],
                values[k, i],
                (grid, curves[k, i]),
                heavy=heavy[i],
            )
            for i, each in enumerate(q.penalties)
        ]
        label = f"samples $n$ ($p = {q.p}$)"
        panels.append(Panel(names[k], label, rf"$\|{y}\|^2$", series, "" if k == 1 else "y", [q.p]))
    notes = [
        f"not tested at n = {n[j]}, λ = {q.penalties[i]:g}, where rare designs carry the mean: the "
        f"variance has sample mean {errors.mean[2, i, j]:.4g} and median "
        f"{errors[2, i, j].median:.4g}; the formula, {values[2, i, j]:.4g}, is only a guide"
        for i, j in np.argwhere(heavy)
    ]
    return Outcome(findings, panels, notes)


def _peak(q: Parameters, errors: np.ndarray) -> list[Finding]:
    """These compare single draws, and so need no mean."""
    below, peak, above = (abs(np.array(q.sizes) - r * q.p).argmin() for r in (0.5, 1, 2))
    if not below < peak < above:
        return []
    n, least = q.sizes, errors[:, 0]
    claim = (
        f"at λ = {q.penalties[0]:g} the error is larger at n = {n[peak]} "
        f"than at {n[below]} or {n[above]}"
    )
    findings = [mostly(claim, least[:, peak] > least[:, [below, above]].max(axis=1))]
    if len(q.penalties) > 1:
        claim = f"λ = {q.penalties[-1]:g} lowers the error at n = {n[peak]}"
        findings.append(mostly(claim, errors[:, -1, peak] < least[:, peak]))
    return findings
