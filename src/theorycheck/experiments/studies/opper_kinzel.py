"""Least squares on the labels of a random linear teacher, and two cures for its peak.

Every design is drawn in full, and the test error is counted on fresh points.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import SHARE, Finding, always, compare, mostly
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series
from theorycheck.experiments.parameters import parameter, penalty, repetitions
from theorycheck.fast import logistic, ridge
from theorycheck.refute.simulation.intervals import Known

TITLE = "The Opper-Kinzel learning curve"

TEST_POINTS = 1000
HEAVY_GAP = 8


@dataclass(frozen=True)
class Parameters:
    p: int = parameter(100, "features", 4, 5000)
    ratios: tuple[float, ...] = parameter(
        (0.1, 0.25, 0.4, 0.5, 0.65, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0),
        "values of α = n / p",
        1e-3,
        100,
    )
    least_penalty: float = penalty(1e-6, "λ of least squares; the theory assumes nearly 0")
    ridge_penalty: float = penalty(57.0, "λ of the regularised cure")
    logistic_penalty: float = parameter(0.01, "λ of the logistic cure", 1e-6, 1e12)
    repetitions: int = repetitions(400)
    logistic_repetitions: int = parameter(40, "the most for the logistic cure, which is slower", 2)


def _once(q: Parameters, sizes: list[int], with_logistic: bool, rng: Generator) -> Arrays:
    x, teacher = rng.standard_normal((sizes[-1], q.p)), rng.standard_normal(q.p)
    labels = np.sign(x @ teacher)
    fits = ridge.nested(x, labels[:, None], sizes, [q.least_penalty, q.ridge_penalty])[..., 0]
    if with_logistic:
        fits[1] = [logistic.fit(x[:n], labels[:n], q.logistic_penalty) for n in sizes]
    fresh = rng.standard_normal((q.p, TEST_POINTS))
    return {
        "error": ((fits @ fresh > 0) != (teacher @ fresh > 0)).mean(axis=-1),
        "overlap": fits[0] @ teacher,
        "squared norm": np.vecdot(fits, fits),
    }


def run(q: Parameters, lab: Lab) -> Outcome:
    sizes = sorted({max(round(ratio * q.p), 1) for ratio in q.ratios})
    plain = lab.one_by_one(partial(_once, q, sizes, False), q.repetitions, 25)
    fewer = min(q.repetitions, q.logistic_repetitions)
    cured = lab.one_by_one(partial(_once, q, sizes, True), fewer, 4)
    n = np.array(sizes)
    alpha, gap, at = n / q.p, abs(n - q.p), {"n": n}
    limit, heavy = partial(theory, "classification-limit"), gap < HEAVY_GAP
    exact = partial(theory, "classification-opper-kinzel", p=q.p)
    error, overlap, length = (
        limit("error", alpha=alpha),
        exact("overlap", n=n),
        exact("squared norm", n=n),
    )
    length = np.where(gap > 1, length, np.inf)
    ceiling = theory("classification-logistic", "ceiling", n=n, lam=q.logistic_penalty)
    test = partial(compare, at=at, where=~heavy)
    findings = [
        test(
            "the test error follows its limit",
            plain["error"][0],
            "=",
            error,
            known=SHARE,
            drift=1 / q.p,
        ),
        test("the overlap has its exact mean", plain["overlap"], "=", overlap, known=Known()),
        test("the squared length has its exact mean", plain["squared norm"][0], "=", length),
        always(
            "the logistic weights stay under their ceiling",
            cured["squared norm"].first[:, 1],
            ceiling,
        ),
        *_peak(n, q.p, plain["error"].first, cured["error"].first),
    ]

    grid = np.union1d(np.linspace(alpha[0], alpha[-1], 800), alpha)
    whole = np.arange(n[0], n[-1] + 1)
    lengths = np.where(abs(whole - q.p) > 1, exact("squared norm", n=whole), np.nan)
    names = (
        "least squares",
        f"ridge, λ = {q.ridge_penalty:g}",
        f"logistic, λ = {q.logistic_penalty:g}",
    )

    def three(quantity: str, formula: np.ndarray, curve: Any, wild: Any) -> list[Series]:
        return [
            Series(names[0], alpha, plain[quantity][0], formula, curve, heavy=wild),
            Series(names[1], alpha, plain[quantity][1], style="joined"),
            Series(names[2], alpha, cured[quantity][1], style="joined"),
        ]

    errors = three("error", error, (grid, limit("error", alpha=grid)), False)
    norms = three("squared norm", length, (whole / q.p, lengths), heavy)
    curve = whole / q.p, exact("overlap", n=whole)
    overlaps = [Series(names[0], alpha, plain["overlap"], overlap, curve, heavy=gap < 2)]
    t, label = np.linspace(-5, 5, 101), rf"$\alpha = n / p$ ($p = {q.p}$)"
    sigmoid = Series(
        "sigmoid", t, theory=theory("classification-logistic", "sigmoid", t=t), colour=2
    )
    panels = [
        Panel("test error", label, "share misclassified", errors, marks=[1]),
        Panel("squared length", label, r"$\|\hat w\|^2$", norms, "y", [1]),
        Panel("overlap with the teacher", label, r"$\hat w^\top w^*$", overlaps, marks=[1]),
        Panel("the logistic model", r"score $w^\top x$", r"$\Pr(y = 1)$", [sigmoid], marks=[0]),
    ]
    note = (
        f"means are not tested within {HEAVY_GAP - 1} of n = p. Without a penalty the squared "
        "length has no variance within 3 of it, and no mean within 1"
    )
    return Outcome(findings, panels, [note] * bool(heavy.any()))


def _peak(n: np.ndarray, p: int, plain: np.ndarray, cured: np.ndarray) -> list[Finding]:
    half, peak = (abs(n - ratio * p).argmin() for ratio in (0.5, 1))
    if half == peak:
        return []
    worse = plain[:, 0, peak] > plain[:, 0, half]
    return [
        mostly(f"least squares errs more at n = {n[peak]} than at {n[half]}", worse),
        mostly("the ridge penalty lowers the error there", plain[:, 1, peak] < plain[:, 0, peak]),
        mostly("so does the logistic loss", cured[:, 1, peak] < cured[:, 0, peak]),
    ]
