"""What a projection loses of Gaussian data whose variances fall off as a power."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import always, compare, mostly
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series
from theorycheck.experiments.parameters import parameter, repetitions

TITLE = "Principal components lose the least"

FRESH_POINTS = 200
FRAMES = "true components", "components of a sample", "random directions"


@dataclass(frozen=True)
class Parameters:
    p: int = parameter(12, "dimensions", 2, 500)
    n: int = parameter(30, "points from which components are estimated", 2)
    decay: float = parameter(1.0, "the j-th variance is j to minus this power", 0, 4)
    shift: float = parameter(0.0, "the mean, along the last component; the theory assumes 0", 0)
    repetitions: int = repetitions(1000)


def _once(q: Parameters, root: np.ndarray, mean: np.ndarray, rng: Generator) -> Arrays:
    sample, fresh = np.split(rng.standard_normal((q.n + FRESH_POINTS, q.p)) @ root + mean, [q.n])
    moments = root.T @ root, np.cov(sample.T)
    frames = [np.linalg.eigh(matrix).eigenvectors[:, ::-1] for matrix in moments]
    frames.append(np.linalg.qr(rng.standard_normal((q.p, q.p))).Q)
    kept = np.array([((fresh @ frame) ** 2).mean(axis=0).cumsum()[:-1] for frame in frames])
    return {
        "loss": (fresh**2).sum(axis=1).mean() - kept,
        "spectrum": np.linalg.eigvalsh(moments[1])[::-1],
    }


def run(q: Parameters, lab: Lab) -> Outcome:
    index = np.arange(1, q.p + 1)
    variances, ranks = index**-q.decay, index[:-1]
    axes = np.linalg.qr(lab.generator().standard_normal((q.p, q.p))).Q
    root = np.sqrt(variances)[:, None] * axes
    found = lab.one_by_one(partial(_once, q, root, q.shift * axes[-1]), q.repetitions, 100)
    loss, at = found["loss"], {"r": ranks}
    least = [theory("pca-projection", "loss", s=variances, r=r) for r in ranks]
    residual = np.array([theory("pca-approximation", "residual", s=variances, r=r) for r in ranks])
    covariance = root.T @ root
    left, values, right = np.linalg.svd(covariance)
    distance = np.array(
        [((covariance - left[:, :r] * values[:r] @ right[:r]) ** 2).sum() for r in ranks]
    )
    findings = [
        compare(
            "the top r components lose the sum of the other eigenvalues", loss[0], "=", least, at
        ),
        compare("no other directions lose less", loss[1:], ">=", least, at),
        mostly(
            "a sample's components lose less than random ones",
            (loss.first[:, 1] < loss.first[:, 2]).all(axis=1),
        ),
        always(
            "the truncated covariance is as far off as predicted, to 5 digits",
            abs(distance / residual - 1),
            1e-5,
        ),
    ]
    losses = [Series(FRAMES[0], ranks, loss[0], least)]
    losses += [Series(FRAMES[k], ranks, loss[k], style="joined") for k in (1, 2)]
    spectra = [
        Series("covariance", index, theory=variances),
        Series(f"sample of {q.n}", index, found["spectrum"], style="joined"),
    ]
    truncation = [Series("truncation", ranks, distance, residual)]
    panels = [
        Panel("eigenvalues", "component $j$", r"$\lambda_j$", spectra),
        Panel("loss on fresh points", "directions kept, $r$", r"$\|x - V V^\top x\|^2$", losses),
        Panel(
            "the nearest matrix of rank $r$",
            "rank $r$",
            r"$\|\Sigma - \Sigma_r\|_F^2$",
            truncation,
            "y",
        ),
    ]
    return Outcome(findings, panels)
