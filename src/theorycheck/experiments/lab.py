"""What every experiment works with: simulations, and the catalogue's closed forms."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from theorycheck import catalogue
from theorycheck.fast.repetitions import Draw, Sample, repeat
from theorycheck.workers import Jobs

Progress = Callable[[int, int], object]
"""Told the repetitions done and the repetitions wanted, of the simulation under way."""

Arrays = Mapping[str, Any]


def theory(derivation: str, formula: str, /, **values: Any) -> Any:
    return catalogue.load(derivation).evaluate(formula, **values)


@dataclass
class Lab:
    seed: int
    jobs: Jobs
    progress: Progress | None
    simulations: int = 0

    def generator(self) -> np.random.Generator:
        """For what stays fixed over the repetitions."""
        return np.random.default_rng([self.seed, 0])

    def simulate(self, draw: Draw, repetitions: int, block: int) -> dict[str, Sample]:
        self.simulations += 1
        done = 0

        def advance(count: int) -> None:
            nonlocal done
            done += count
            if self.progress:
                self.progress(done, repetitions)

        advance(0)
        seed = [self.seed, self.simulations]
        return repeat(draw, repetitions, block=block, seed=seed, jobs=self.jobs, progress=advance)

    def one_by_one(
        self, once: Callable[[np.random.Generator], Arrays], repetitions: int, block: int
    ) -> dict[str, Sample]:
        """`simulate`, for a function that makes a single repetition."""
        return self.simulate(partial(_stacked, once), repetitions, block)


def _stacked(
    once: Callable[[np.random.Generator], Arrays], rng: np.random.Generator, count: int
) -> Arrays:
    rows = [once(rng) for _ in range(count)]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}
