"""The lasso on a wide Gaussian design, with a few weights of size 1/2 to 3/2 and the rest 0."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import always, mostly
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series
from theorycheck.experiments.parameters import ExperimentError, noise, parameter, repetitions
from theorycheck.fast import lasso

TITLE = "The lasso recovers a sparse vector"


@dataclass(frozen=True)
class Parameters:
    n: int = parameter(1024, "samples", 1, 20_000)
    p: int = parameter(4096, "features", 2)
    k: int = parameter(100, "weights that are not 0")
    sigma: float = noise(0.01)
    strength: float = parameter(2.0, "λ over the catalogue's noise level 2σ√(log p / n)", 0.01, 1e6)
    repetitions: int = repetitions(24)


def _once(q: Parameters, lam: float, rng: Generator) -> Arrays:
    x, truth = rng.standard_normal((q.p, q.n)).T, np.zeros(q.p)
    support = rng.choice(q.p, q.k, replace=False)
    truth[support] = rng.choice([-1, 1], q.k) * rng.uniform(0.5, 1.5, q.k)
    xi = rng.normal(0, q.sigma, q.n)
    fit = lasso.solve(x, x[:, support] @ truth[support] + xi, lam)
    miss, found = fit - truth, np.count_nonzero(fit[support])
    return {
        "truth": truth,
        "fit": fit,
        "found": found,
        "spurious": np.count_nonzero(fit) - found,
        "noise": abs(xi @ x).max() / q.n,
        "error": np.linalg.norm(miss),
        "spread": abs(miss).sum() / np.linalg.norm(miss),
        "curvature": ((x @ miss) ** 2).mean() / 2 / (miss @ miss),
    }


def run(q: Parameters, lab: Lab) -> Outcome:
    if q.k > q.p:
        raise ExperimentError("k cannot be more than p")
    level = theory("lasso-noise", "level", R=1, sigma=q.sigma, n=q.n, p=q.p)
    lam = q.strength * level
    found = lab.one_by_one(partial(_once, q, lam), q.repetitions, 2)
    each = {name: sample.first for name, sample in found.items()}
    quiet = lam >= 2 * each["noise"]
    bound = theory("lasso-error-bound", "sharp bound", k=q.k, lam=lam, c=each["curvature"])
    cone = theory("lasso-cone", "ratio", k=q.k)
    findings = [
        mostly(f"the lasso finds all {q.k} weights", each["found"] == q.k),
        mostly("it adds fewer than as many false ones", each["spurious"] < q.k),
        mostly("the noise ‖Xᵀξ / n‖∞ is below its level", each["noise"] <= level),
        always("if λ is twice the noise, the error is in the cone", each["spread"][quiet], cone),
        always(
            "and within its bound, at the curvature that it meets",
            each["error"][quiet],
            bound[quiet],
        ),
    ]
    truth, fit, index = each["truth"][0], each["fit"][0], np.arange(1, q.p + 1)
    true, false = truth != 0, (truth == 0) & (fit != 0)
    weights = [
        Series("truth", index[true], truth[true]),
        Series("lasso", index[true | false], fit[true | false], style="dots", colour=4),
    ]
    misses = [
        Series(name, index[which], (fit - truth)[which], style="dots")
        for name, which in [("true weights", true), ("false weights", false)]
    ]
    worst = abs(fit - truth).max()
    runs = np.arange(1, len(bound) + 1)
    errors = [
        Series("error", runs, each["error"]),
        Series(r"bound $3 \sqrt{k} \lambda / 2c$", runs, theory=bound, style="bound"),
    ]
    panels = [
        Panel(
            f"one fit: {q.n} × {q.p}, $k = {q.k}$",
            "feature $j$",
            "$w_j$, if not 0",
            weights,
            y_range=(-1.7, 2.5),
        ),
        Panel(
            "its errors",
            "feature $j$",
            r"$\hat w_j - w^*_j$",
            misses,
            y_range=(-1.1 * worst, 1.7 * worst),
        ),
        Panel(
            "each repetition",
            "repetition",
            r"$\|\hat w - w^*\|$",
            errors,
            y_range=(0, 1.4 * max(bound.max(), each["error"].max())),
        ),
    ]
    note = (
        f"with λ = {lam:.3g} it finds {found['found'].mean:.1f} true weights and "
        f"{found['spurious'].mean:.1f} false ones on average"
    )
    return Outcome(findings, panels, [note])
