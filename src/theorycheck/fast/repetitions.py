"""Repeat a random draw many times, in flat memory, with one result for any number of workers.

Repetitions come in blocks. A block's random numbers depend only on the seed and its position, and
the blocks' summaries are merged in order (Chan, Golub and LeVeque).
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np

from theorycheck import workers

Draw = Callable[[np.random.Generator, int], Mapping[str, np.ndarray]]
"""(rng, count) -> named arrays, with one independent repetition in each row"""

KEPT_NUMBERS = 1_000_000
"""Of each array, the first repetitions are kept, up to about this many numbers."""

BLOCK_SECONDS = 3600


class SimulationFailed(RuntimeError):
    """A block raised, crashed or hung."""


@dataclass(frozen=True)
class Sample:
    """A summary of all the repetitions of one array. Indexing it picks entries of that array."""

    count: int
    mean: np.ndarray
    squares: np.ndarray
    """The sum of squared distances from the mean."""
    first: np.ndarray
    """The first repetitions, for quantiles and for tests that need the draws themselves."""

    @classmethod
    def of(cls, draws: np.ndarray, keep: bool = True) -> Sample:
        draws = np.asarray(draws, dtype=float)
        mean = draws.mean(axis=0)
        squares = ((draws - mean) ** 2).sum(axis=0)
        return cls(len(draws), mean, squares, draws if keep else draws[:0].copy())

    def __add__(self, later: Sample) -> Sample:
        count, shift = self.count + later.count, later.mean - self.mean
        squares = self.squares + later.squares + shift**2 * (self.count * later.count / count)
        first = np.concatenate([self.first, later.first]) if len(later.first) else self.first
        return Sample(count, self.mean + shift * (later.count / count), squares, first)

    def __getitem__(self, index: object) -> Sample:
        at: tuple = index if isinstance(index, tuple) else (index,)
        return Sample(self.count, self.mean[at], self.squares[at], self.first[:, *at])

    @property
    def error(self) -> np.ndarray:
        """The standard error of the mean. It means nothing if the variance is infinite."""
        return np.sqrt(self.squares / (self.count * max(self.count - 1, 1)))

    @property
    def median(self) -> np.ndarray:
        return np.median(self.first, axis=0)


def repeat(
    draw: Draw,
    repetitions: int,
    *,
    block: int = 100,
    seed: int | Sequence[int] = 0,
    jobs: workers.Jobs = 0,
    progress: Callable[[int], object] = int,
) -> dict[str, Sample]:
    """A `Sample` of each array that `draw` returns, when asked for `block` repetitions at a time.

    `jobs=0` works in this process, and `None` on every core. `progress` gets each block's size.
    """
    if repetitions < 1 or block < 1:
        raise ValueError("the repetitions and the block must be at least 1")
    summarise = partial(_summarise, draw, repetitions, block, seed)
    starts = range(0, repetitions, block)
    if jobs == 0:
        outputs = _here(summarise, starts)
    else:
        outputs = workers.run(summarise, starts, jobs=jobs, seconds=BLOCK_SECONDS)
    total: dict[str, Sample] = {}
    with closing(outputs):
        for start, output in zip(starts, outputs, strict=True):
            if isinstance(output, workers.Failure):
                raise SimulationFailed(f"the simulation failed: {output.cause}")
            total = {name: total[name] + output[name] for name in total} if total else output
            progress(min(block, repetitions - start))
    return total


def _here(
    summarise: Callable[[int], dict[str, Sample]], starts: range
) -> Generator[dict[str, Sample] | workers.Failure, None, None]:
    from threadpoolctl import threadpool_limits

    # As in a worker: more threads would change the rounding.
    with threadpool_limits(1):
        yield from map(summarise, starts)


def _summarise(
    draw: Draw, repetitions: int, block: int, seed: int | Sequence[int], start: int
) -> dict[str, Sample]:
    stream = np.random.SeedSequence(seed, spawn_key=(start // block,))
    count = min(block, repetitions - start)
    drawn = draw(np.random.Generator(np.random.SFC64(stream)), count)
    for name, draws in drawn.items():
        if np.shape(draws)[:1] != (count,):
            raise ValueError(f"asked for {count} rows, {name!r} has the shape {np.shape(draws)}")
    return {
        name: Sample.of(draws, keep=start * np.size(draws[0]) < KEPT_NUMBERS)
        for name, draws in drawn.items()
    }
