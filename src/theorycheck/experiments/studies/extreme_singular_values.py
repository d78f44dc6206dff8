"""The largest and smallest singular values of a Gaussian matrix, as rows are added."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import LIPSCHITZ, compare, mostly
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series
from theorycheck.experiments.parameters import direct, parameter, repetitions
from theorycheck.fast import gaussian
from theorycheck.fast.repetitions import Sample

TITLE = "The extreme singular values of a Gaussian matrix"


@dataclass(frozen=True)
class Parameters:
    p: int = parameter(200, "columns")
    sizes: tuple[int, ...] = parameter(tuple(range(25, 501, 25)), "rows")
    repetitions: int = repetitions(400)
    direct: bool = direct()


def _draw(q: Parameters, rng: Generator, count: int) -> Arrays:
    pairs = [gaussian.extreme_singular_values(rng, count, n, q.p, direct=q.direct) for n in q.sizes]
    return dict(zip(["largest", "smallest"], np.transpose(pairs), strict=True))


def _bounds(n: np.ndarray, p: int) -> tuple[np.ndarray, np.ndarray]:
    wide = {"n": np.minimum(n, p), "p": np.maximum(n, p)}
    upper = theory("gaussian-largest-singular-value", "bound", **wide)
    return upper, theory("gaussian-smallest-singular-value", "bound", **wide)


def run(q: Parameters, lab: Lab) -> Outcome:
    found = lab.simulate(partial(_draw, q), q.repetitions, 50)
    largest, smallest, n = found["largest"], found["smallest"], np.array(q.sizes)
    (upper, lower), grid = _bounds(n, q.p), np.linspace(n[0], n[-1], 951)
    edge = partial(theory, "ridge-marchenko-pastur", n=n, p=q.p)
    test = partial(compare, at={"n": n}, known=LIPSCHITZ)
    # The extremes lie inside the edges by about min(n, p) to the power -1/6.
    drift = 1.3 * np.minimum(n, q.p) ** (-1 / 6)
    findings = [
        test("the mean of the largest is at most √n + √p", largest, "<=", upper),
        test("the mean of the smallest is at least |√n - √p|", smallest, ">=", lower),
        test("the largest is near the upper edge", largest, "=", edge("upper edge"), drift=drift),
    ]
    if len(n) > 1:
        nearest = abs(edge("lower edge")).argmin()
        lowest = smallest.first.argmin(axis=1) == nearest
        findings.append(mostly(f"the smallest comes nearest to 0 at n = {n[nearest]}", lowest))
    curves, label = _bounds(grid, q.p), f"rows $n$ ($p = {q.p}$)"
    values = [
        Series(r"largest, and $\sqrt{n} + \sqrt{p}$", n, largest, upper, (grid, curves[0])),
        Series(r"smallest, and $|\sqrt{n} - \sqrt{p}|$", n, smallest, lower, (grid, curves[1])),
    ]
    margins = [
        Series(name, n, Sample.of(sample.first - bound), style="joined")
        for name, sample, bound in [("largest", largest, upper), ("smallest", smallest, lower)]
    ]
    margins.append(Series("the bounds", n, theory=0, style="guide"))
    room = 1.2 * max(abs(largest.mean - upper).max(), abs(smallest.mean - lower).max())
    panels = [
        Panel("against the bounds", label, "singular value", values, marks=[q.p]),
        Panel(
            "the room that the bounds leave",
            label,
            "singular value less its bound",
            margins,
            y_range=(-room, 1.5 * room),
        ),
    ]
    return Outcome(findings, panels)
