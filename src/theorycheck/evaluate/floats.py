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
    return _broadcast(start, *[x.shape[:-2] for x in values.values() if isinstance(x, np.ndarray)])


def _as_arrays(values: Mapping[T.Term, Any]) -> dict[T.Term, Any]:
    return {
        term: np.array([[value]], float) if isinstance(value, (int, float)) else value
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
        start = np.fmin.reduce(first, None, initial=np.inf)
        end = np.fmax.reduce(last, None, initial=start - 1)
        count = len(self.counting(end - start + 1 if start < np.inf else 0))
        values = (start + np.arange(count)).reshape(count, *[1] * (len(self.batch) + 2))
        return self.given({index: values}), values

    def whole(self, term: T.Term) -> int:
        value = self.value(term)
        if value.size != 1 or not math.isfinite(value.item()):
            raise TooLarge(f"the size {term} must be one number throughout a batch")
        return round(value.item())

    @np.errstate(all="ignore")
    def _compute(self, term: T.Term) -> np.ndarray:
        op = term.op
        if op.lazy or op.floats is None or op in self.solvers:
            result = self._apply(term, op.floats)
        else:
            arrays = [self.value(arg) for arg in term.args]
            numbers = sum([array.size for array in arrays])
            # A few numbers cannot fill the memory, unless one of them is a size.
            made = numbers if numbers < 3000 and op is not T.BASIS else self._made(term, arrays)
            self.budget.spend(0.03 + (numbers + made) / 1e5)
            result = op.floats(*arrays)
        for condition in term.domain() if op.domain else ():
            if np.count_nonzero(fails := self.value(condition) != 1):
                result = np.where(fails, np.nan, result)
        return result

    def _where_defined(self, guard: np.ndarray, value: np.ndarray) -> np.ndarray:
        return np.where(batches.undefined(guard), np.nan, value)

    def _made(self, term: T.Term, arrays: list[np.ndarray]) -> int:
        """How many numbers a node will hold. It is refused before it can fill the memory."""
        members = math.prod(_broadcast(*[a.shape[:-2] for a in arrays]))
        rows, cols = (1, 1) if term.is_scalar else self.size(term.shape)
        if members * rows * cols > MAX_NUMBERS:
            raise TooLarge(f"{term} needs too much memory at this size")
        return members * rows * cols
