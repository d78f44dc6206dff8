"""Maximising a score over the parameters of a construction, without derivatives.

Several independent runs of the matrix-adaptation evolution strategy (Beyer and Sendhoff, 2017)
share each batch. With many parameters, a run moves in a few structured directions only. It is a
local method: it finds nothing that has no slope leading to it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from theorycheck.budget import Budget
from theorycheck.refute.draws import Parameters
from theorycheck.refute.sampler import Batch, Sampler

MAX_DIRECTIONS = 80


class Islands:
    """Runs that start at the rows of `starts`, and step along the columns of their `directions`."""

    def __init__(
        self, starts: np.ndarray, directions: np.ndarray, population: int, rng: np.random.Generator
    ) -> None:
        self._means, self._directions, self._rng = starts, directions, rng
        count, _, self._rank = directions.shape
        self._population = population
        weights = np.log(population / 3 + 0.5) - np.log(np.arange(1, population // 3 + 1))
        self._weights = weights / weights.sum()
        self._effective = 1 / (self._weights**2).sum()
        self._path = np.zeros((count, self._rank))

    def ask(self) -> np.ndarray:
        """Points by (run, member, parameter)."""
        self._steps = self._rng.standard_normal((len(self._means), self._population, self._rank))
        return self._means[:, None] + self._steps @ self._directions.mT

    def tell(self, scores: np.ndarray) -> None:
        rank, effective = self._rank, self._effective
        best = np.argsort(-scores, axis=1, kind="stable")[:, : len(self._weights)]
        steps = np.take_along_axis(self._steps, best[..., None], axis=1)
        step = self._weights @ steps
        self._means = self._means + (self._directions @ step[..., None])[..., 0]
        fading = (effective + 2) / (rank + effective + 5)
        self._path = (1 - fading) * self._path + np.sqrt(effective * fading * (2 - fading)) * step
        # The rates are above the textbook's, since a run lasts tens of generations only.
        along_path = min(0.1, 4 / ((rank + 1.3) ** 2 + effective))
        along_steps = min(0.8, 6 * (effective - 1.5) / ((rank + 2) ** 2 + effective))
        spread = along_steps * (steps.mT * self._weights) @ steps
        spread += along_path * self._path[:, :, None] * self._path[:, None, :]
        change = spread / 2 + (1 - (along_path + along_steps) / 2) * np.eye(rank)
        pace = np.exp(np.minimum(fading / 2 * ((self._path**2).mean(axis=1) - 1), 0.7))
        self._directions = self._directions @ change * pace[:, None, None]


class Layout:
    """Blocks of parameters, laid end to end."""

    def __init__(self, parameters: Parameters) -> None:
        self.shapes = {key: block.shape[-2:] for key, block in parameters.items()}
        ends = np.cumsum([0, *(rows * cols for rows, cols in self.shapes.values())])
        self.slices = dict(zip(self.shapes, map(slice, ends, ends[1:]), strict=True))
        self.length = int(ends[-1])

    def flat(self, parameters: Parameters) -> np.ndarray:
        blocks = (parameters[key] for key in self.shapes)
        return np.concatenate([b.reshape(*b.shape[:-2], -1) for b in blocks], axis=-1)

    def blocks(self, flat: np.ndarray) -> Parameters:
        return {
            key: flat[..., place].reshape(*flat.shape[:-1], *self.shapes[key])
            for key, place in self.slices.items()
        }


def _directions(
    layout: Layout, start: np.ndarray, keep_zeros: bool, rng: np.random.Generator
) -> np.ndarray:
    """Columns as long as a first step should be."""
    columns = []
    for key, place in layout.slices.items():
        block, (rows, cols) = start[place], layout.shapes[key]
        scale = abs(block).max() or 1.0
        if layout.length <= MAX_DIRECTIONS or len(block) <= 4:
            own = np.diag(abs(block) if keep_zeros else np.full(len(block), scale))
        else:
            i, j = np.divmod(np.arange(len(block)), cols)
            shapes = [i + j == 0, i >= 0, i == j if cols > 1 else 2 * i < rows, block == 0]
            shapes.append(rng.standard_normal(len(block)) / 2)
            own = np.stack(
                [block, *(shape * (block if keep_zeros else scale / 2) for shape in shapes)], 1
            )
        padded = np.zeros((layout.length, own.shape[1]))
        padded[place] = own
        columns.append(padded)
    return 0.35 * np.concatenate(columns, axis=1)


def climb(
    sampler: Sampler,
    batch: Batch,
    members: Sequence[int],
    score: Callable[[Batch], np.ndarray],
    generations: int,
    population: int,
    budget: Budget,
) -> None:
    """One run from each of some members. `score` sees every batch, and raises to end the search."""
    if not batch.parameters:
        return
    layout = Layout(batch.parameters)
    starts = layout.flat(batch.parameters)[list(members)]
    # Every third run keeps the zeros of its start, on which a rank or a support may depend.
    directions = [_directions(layout, x, k % 3 == 2, sampler.rng) for k, x in enumerate(starts)]
    islands = Islands(starts, np.stack(directions), population, sampler.rng)
    cost = 0.15 + len(starts) * directions[0].size * (directions[0].shape[1] + population) / 4e6
    with np.errstate(all="ignore"):
        for _ in range(generations):
            budget.spend(cost)
            points = np.fmin(np.fmax(islands.ask(), -1e300), 1e300).reshape(-1, layout.length)
            scores = score(sampler.build(batch.sizes, layout.blocks(points), budget))
            islands.tell(scores.reshape(len(starts), population))
