"""The length of a standard Gaussian vector: its mean grows, and its spread does not."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from theorycheck.experiments.findings import LIPSCHITZ, compare
from theorycheck.experiments.lab import Arrays, Lab, theory
from theorycheck.experiments.outcome import Outcome, Panel, Series
from theorycheck.experiments.parameters import direct, parameter, repetitions
from theorycheck.fast import gaussian

TITLE = "The length of a Gaussian vector concentrates"

EDGES = np.linspace(-2.5, 2.5, 26)


@dataclass(frozen=True)
class Parameters:
    sizes: tuple[int, ...] = parameter((1, 2, 4, 10, 30, 100, 300, 1000), "dimensions", 1, 10**5)
    repetitions: int = repetitions(100_000)
    direct: bool = direct()


def _draw(q: Parameters, rng: Generator, count: int) -> Arrays:
    drawn = [gaussian.norm(rng, 2 * count, n, direct=q.direct) for n in q.sizes]
    one, other = np.transpose(drawn).reshape(2, count, -1)
    below = (one[:, -1:] - math.sqrt(q.sizes[-1])) < EDGES
    return {
        "length": one,
        "share": one / np.sqrt(q.sizes),
        # Two draws give the variance without any formula for the mean.
        "variance": (one - other) ** 2 / 2,
        "density": np.diff(below) / np.diff(EDGES),
    }


def run(q: Parameters, lab: Lab) -> Outcome:
    found = lab.simulate(partial(_draw, q), q.repetitions, 5000)
    n, law = np.array(q.sizes), partial(theory, "gaussian-norm")
    mean, variance, at = law("mean", n=n), law("variance", n=n), {"n": n}
    findings = [
        compare(
            "the mean is a ratio of gamma functions",
            found["length"],
            "=",
            mean,
            at,
            known=LIPSCHITZ,
        ),
        compare("the variance is as predicted", found["variance"], "=", variance, at),
    ]
    grid, centres = np.geomspace(n[0], n[-1], 200), (EDGES[1:] + EDGES[:-1]) / 2
    curve = grid, law("mean", n=grid) / np.sqrt(grid)
    shares = Series("mean", n, found["share"], mean / np.sqrt(n), curve)
    spread = Series("variance", n, found["variance"], variance, (grid, law("variance", n=grid)))

    def bell(x: np.ndarray) -> np.ndarray:
        scores = (x - mean[-1]) ** 2 / variance[-1]
        return np.exp(-scores / 2) / np.sqrt(2 * np.pi * variance[-1])

    x, fine = (math.sqrt(n[-1]) + offsets for offsets in (centres, np.linspace(-2.5, 2.5, 201)))
    lengths = Series("density", x, found["density"], bell(x), (fine, bell(fine)), "bars")
    panels = [
        Panel(f"$n = {n[-1]}$, and the normal approximation", r"$\|g\|$", "density", [lengths]),
        Panel("the mean", "dimension $n$", r"$\|g\| \, / \, \sqrt{n}$", [shares], "x"),
        Panel("the variance", "dimension $n$", r"Var $\|g\|$", [spread], "x"),
    ]
    note = (
        f"at n = {n[-1]} the length has mean {found['length'].mean[-1]:.2f} "
        f"and variance {found['variance'].mean[-1]:.2f}"
    )
    return Outcome(findings, panels, [note])
