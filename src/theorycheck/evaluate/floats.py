"""The float interpreter: many instances of one size at once. It proposes, and never decides.

A value is an array `(..., rows, cols)` whose leading axes broadcast; NaN means undefined.
An index that runs over a range becomes one more leading axis. Dimensions are the same
throughout a batch.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Self

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.evaluate.scope import Scope, Solver, TooLarge
from theorycheck.terms import batches

MAX_NUMBERS = 12_000_000

_broadcast = lru_cache(maxsize=4096)(np.broadcast_shapes)


def _leading(values: Mapping[T.Term, Any], start: tuple[int, ...] = ()) -> tuple[int, ...]:
    arrays = (value for value in values.values() if isinstance(value, np.ndarray))
    return _broadcast(start, *(array.shape[:-2] for array in arrays))


def _as_arrays(values: Mapping[T.Term, Any]) -> dict[T.Term, Any]:
    return {
        term: np.full((1, 1), float(value)) if isinstance(value, int | float) else value
        for term, value in values.items()
    }


class Floats(Scope):
    def __init__(
        self,
        values: Mapping[T.Term, Any],
        solvers: Mapping[T.Operator, Solver] | None = None,
        budget: Budget | None = None,
    ) -> None:
        super().__init__(_as_arrays(values), solvers, budget)
        self.batch = _leading(self._values)
        """The leading axes that a value here may have."""

    def given(self, values: Mapping[T.Term, Any]) -> Self:
        inner = super().given(_as_arrays(values))
        inner.batch = _leading(values, self.batch)
        return inner

    def over(self, index: T.Term, first: np.ndarray, last: np.ndarray) -> tuple[Self, np.ndarray]:
        """A scope in which `index` runs along a new first axis, and its values there."""
        start = np.nanmin(first, initial=np.inf)
        count = len(
            self.counting(np.nanmax(last, initial=start - 1) - start + 1 if start < np.inf else 0)
        )
        values = (start + np.arange(count)).reshape(count, *[1] * (len(self.batch) + 2))
        return self.given({index: values}), values

    def whole(self, term: T.Term) -> int:
        value = self.value(term)
        if value.size != 1 or not math.isfinite(value.item()):
            raise TooLarge(f"the size {term} must be one number throughout a batch")
        return round(value.item())

    @np.errstate(all="ignore")
    def _compute(self, term: T.Term) -> np.ndarray:
        if not term.op.lazy and term.op.floats is not None:
            self._afford(term)
        result = self._apply(term, term.op.floats)
        for condition in term.domain():
            holds = self.value(condition) == 1
            if not holds.all():
                result = np.where(holds, result, np.nan)
        return result

    def _where_defined(self, guard: np.ndarray, value: np.ndarray) -> np.ndarray:
        return np.where(batches.undefined(guard), np.nan, value)

    def _afford(self, term: T.Term) -> None:
        """Charge for a node, and refuse it before it can fill the memory."""
        arrays = [self.value(arg) for arg in term.args]
        members = math.prod(_broadcast(*[a.shape[:-2] for a in arrays]))
        rows, cols = (1, 1) if term.is_scalar else self.size(term.shape)
        if members * rows * cols > MAX_NUMBERS:
            raise TooLarge(f"{term} needs too much memory at this size")
        self.budget.spend(0.03 + (members * rows * cols + sum(a.size for a in arrays)) / 1e5)
