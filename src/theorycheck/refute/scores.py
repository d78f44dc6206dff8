"""What floats say about a claim at each member of a batch."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theorycheck import terms as T
from theorycheck.refute.margins import Jittered, excess
from theorycheck.refute.sampler import Batch

NOTICEABLE = 1e-11
"""A relative gap below this is a tie."""


@dataclass(frozen=True)
class Scores:
    batch: Batch
    gap: np.ndarray
    relative: np.ndarray
    """Positive where the claim fails. A gap that is only rounding counts as 0."""
    steady: np.ndarray
    """Where a gap is known to be more than rounding."""

    @cached_property
    def valid(self) -> np.ndarray:
        """The hypotheses are met, and both sides are defined."""
        return self.batch.met & ~np.isnan(self.relative)

    @cached_property
    def suspects(self) -> np.ndarray:
        return self.batch.met & (self.relative > NOTICEABLE)

    @property
    def ties(self) -> np.ndarray:
        return self.batch.met & (abs(self.relative) <= NOTICEABLE)

    def fitness(self, merit: np.ndarray | None = None) -> np.ndarray:
        """Valid members rank by merit, above all others, which rank by how near they come."""
        merit = np.fmax(self.relative if merit is None else merit, -2)
        return np.where(self.valid, merit, -3 - self.batch.shortfall - np.isnan(self.relative))


def fragility(statement: T.Term, batch: Batch, gap: np.ndarray, seed: int = 0) -> np.ndarray:
    """By what share of itself each gap changes under coarser rounding."""
    again = batch.each(excess(Jittered(batch.values, batch.scope, seed), statement).gap)
    with np.errstate(all="ignore"):
        return abs(again / gap - 1)


def scored(statement: T.Term, batch: Batch) -> Scores:
    gap, relative = map(batch.each, excess(batch.scope, statement))
    suspects = batch.met & (relative > NOTICEABLE)
    if not suspects.any():
        return Scores(batch, gap, relative, suspects)
    change = fragility(statement, batch, gap)
    noise = suspects & (change > 0.05)
    return Scores(batch, gap, np.where(noise, 0, relative), suspects & (change <= 0.05))
