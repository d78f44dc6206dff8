"""A wide Gaussian design is flat in some directions, and curved along sparse ones.

Directions are sampled, so this illustrates the claim about all of them and cannot establish it.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import always, compare, mostly
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series
from theorycheck.experiments.parameters import ExperimentError, parameter, repetitions
from theorycheck.fast import ridge

TITLE = "Restricted strong convexity"


@dataclass(frozen=True)
class Parameters:
    p: int = parameter(400, "features", 2, 10_000)
    k: int = parameter(4, "the size of a support")
    sizes: tuple[int, ...] = parameter((8, 16, 25, 50, 100, 150, 200, 300), "values of n, below p")
    repetitions: int = repetitions(200)


def _once(q: Parameters, rng: Generator) -> Arrays:
    x, start = rng.standard_normal((q.sizes[-1], q.p)), rng.standard_normal(q.p)
    kernel = start - ridge.nested(x, x @ start[:, None], q.sizes, [0])[0, ..., 0]
    kernel /= np.linalg.norm(kernel, axis=1, keepdims=True)
    flat, sparse, spread = [], [], []
    for n, direction in zip(q.sizes, kernel, strict=True):
        _, values, right = np.linalg.svd(x[:n, : q.k], full_matrices=False)
        flat.append(np.linalg.norm(x[:n] @ direction) / math.sqrt(n))
        sparse.append(values[-1] / math.sqrt(n))
        spread.append(abs(right[-1]).sum())
    return {
        "flat": flat,
        "sparse": sparse,
        "spread": spread,
        "flat spread": abs(kernel).sum(axis=1),
    }


def run(q: Parameters, lab: Lab) -> Outcome:
    if not q.k <= q.sizes[0] <= q.sizes[-1] < q.p:
        raise ExperimentError("each size must be at least k, and less than p")
    found, n = lab.one_by_one(partial(_once, q), q.repetitions, 20), np.array(q.sizes)
    least = theory("gaussian-smallest-singular-value", "bound", n=q.k, p=n) / np.sqrt(n)
    floor = partial(theory, "lasso-restricted-convexity", "floor", l_2=1)
    floors, cone = (
        floor(n=n, p=q.p, l_1=found["spread"].first),
        theory("lasso-cone", "ratio", k=q.k),
    )
    outside = (found["flat spread"].first > cone).all(axis=1)
    findings = [
        always("with n < p some direction is flat, to 6 digits", found["flat"].first, 1e-6),
        mostly("a random flat direction lies outside the cone", outside),
        compare(
            "every direction on a given support is curved", found["sparse"], ">=", least, {"n": n}
        ),
        always("the least curved of them is above the cited floor", floors, found["sparse"].first),
    ]
    t = np.array([-1.5, 1.5])
    levels = [Series("flat: the loss is 0", t / 2, theory=t, colour=1)] + [
        Series("level sets", t / 2 + shift, theory=t, style="guide")
        for shift in (-1.5, -1, -0.5, 0.5, 1, 1.5)
    ]
    levels.append(Series("a sparse direction", 1.5 * t, theory=0, colour=0))
    curvatures = [
        Series("the worst on a support", n, found["sparse"], style="joined"),
        Series(r"bound $1 - \sqrt{k / n}$", n, theory=least, style="bound", colour=0),
        Series("a flat direction", n, found["flat"], style="joined", colour=1),
    ]
    spreads = [
        Series("a flat direction", n, found["flat spread"], style="joined", colour=1),
        Series(r"the cone's edge, $4 \sqrt{k}$", n, theory=cone, style="bound", colour=6),
        Series("the worst on a support", n, found["spread"], style="joined", colour=0),
    ]
    label = f"samples $n$ ($p = {q.p}$, $k = {q.k}$)"
    panels = [
        Panel(
            "one sample: the loss $(v_1 - v_2 / 2)^2$",
            "$v_1$",
            "$v_2$",
            levels,
            y_range=(-1.6, 2.8),
            square=True,
        ),
        Panel("curvature", label, r"$\|X v\| \, / \, \sqrt{n}$, for a unit $v$", curvatures, "x"),
        Panel(
            "distance from sparsity",
            label,
            r"$\|v\|_1$, for a unit $v$",
            spreads,
            "x",
            y_range=(0, 1.4 * max(cone, found["flat spread"].mean.max())),
        ),
    ]
    note = (
        f"the cited floor is at most {floors.max():.2f} here, and {floor(n=1, p=2, l_1=1):.2f} "
        "with one sample. It is negative, so it says nothing at these sizes"
    )
    return Outcome(findings, panels, [note] * bool(floors.max() < 0))
