"""One batch of instances, on which many edits are evaluated. Their common parts are kept."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate import Floats
from theorycheck.refute import forms
from theorycheck.refute.margins import Jittered, excess
from theorycheck.refute.sampler import Batch
from theorycheck.repairs.dials import HOLE
from theorycheck.repairs.sites import relation_of
from theorycheck.terms import Term


@dataclass(eq=False)
class Sample:
    """Instances of one size."""

    scope: Floats
    met: np.ndarray
    tolerance: float
    batch: Batch | None = None
    """A counterexample comes from none, and is known to be more than rounding."""
    _rows: dict[Term, np.ndarray] = field(default_factory=dict)

    @cached_property
    def _jittered(self) -> Floats:
        assert self.batch is not None
        return Jittered(self.batch.values, self.scope)

    def each(self, scalars: np.ndarray, rows: int = 1) -> np.ndarray:
        """By (value of the hole, instance)."""
        spread = np.empty((rows, len(self.met)))
        spread[...] = scalars[..., 0, 0]
        return spread

    def values(self, term: Term) -> np.ndarray:
        """One row for each instance that meets the hypotheses."""
        value = self.scope.value(term)
        count = len(self.met)
        return np.broadcast_to(value, (count, *value.shape[-2:])).reshape(count, -1)[self.met]

    def margins(self, statement: Term, fillers: Sequence[Term] = ()) -> tuple[np.ndarray, ...]:
        """Where it fails, and its relative excess: NaN where it is undefined or does not apply."""
        hole, rows = {HOLE: self.stack(fillers)} if fillers else {}, len(fillers) or 1

        def measured(scope: Floats, by_parts: bool = False) -> list[np.ndarray]:
            inner = scope.given(hole) if hole else scope
            return [self.each(x, rows) for x in excess(inner, statement, by_parts)]

        gap, relative = measured(self.scope, by_parts=self.batch is None)
        fails, op = self.met & (relative > self.tolerance), relation_of(statement).op
        if self.batch is None:
            fails |= (gap == 0) & (op in forms.STRICT)
        elif np.count_nonzero(fails) and _may_be_rounding(fails, gap):
            fails &= abs(measured(self._jittered)[0] / gap - 1) < 0.05
            # Far out in a tail both sides are tiny, and yet they are of one sign.
            tail = fails & (relative > 0.01) & (relative < 1) & (gap > 1e-200) & (op is not T.EQ)
            fails &= (gap > 1e-9) | (tail & (tail.sum(axis=1, keepdims=True) > 1))
            if op is T.EQ:
                # A term that was lost altogether is lost again under coarser rounding.
                fails &= fails.mean(axis=1, keepdims=True) > 0.015
        return fails, np.where(self.met, relative, np.nan)

    def stack(self, fillers: Sequence[Term]) -> np.ndarray:
        for filler in fillers:
            if filler not in self._rows:
                self._rows[filler] = self.each(self.scope.value(filler))
        return np.concatenate([self._rows[filler] for filler in fillers])[..., None, None]


def _may_be_rounding(fails: np.ndarray, gap: np.ndarray) -> bool:
    """Whether some row fails only rarely, or only slightly."""
    plain = np.add.reduce(fails & (gap > 1e-4), axis=1) > 0.4 * fails.shape[1]
    return bool(np.count_nonzero(fails[~plain]))
