"""Coefficients and derivatives of terms in the unknown, from either interpreter.

The unknown is flattened to N numbers. Every array has a first axis over the batch, which has
length 1 for the exact interpreter.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate.exact import Exact
from theorycheck.evaluate.floats import Floats
from theorycheck.evaluate.minimisers.pieces import Range
from theorycheck.evaluate.scope import NoValue
from theorycheck.rigorous import matrices
from theorycheck.rigorous.numbers import ONE, ZERO, Unknown
from theorycheck.terms import Term
from theorycheck.terms.differentials import NoDerivative, differential


def _direction(x: Term, order: int) -> Term:
    return T.real_of_shape(rf"\text{{direction {order} of }}{T.name_of(x)}", x.shape)


@lru_cache(maxsize=1024)
def _differential(term: Term, x: Term, order: int) -> Term:
    if order == 0:
        return term
    try:
        return differential(_differential(term, x, order - 1), x, _direction(x, order))
    except NoDerivative as error:
        raise NoValue(f"there is no method to minimise this: {error}") from None


class Reading:
    zero: Any
    one: Any
    count: int
    """How many instances there are."""

    def __init__(self, scope: Any, x: Term) -> None:
        self.scope, self.x = scope, x
        self.shape: tuple[int, int] = scope.size(x.shape)
        self.size = prod(self.shape)

    def zeros(self, *shape: int) -> np.ndarray:
        return np.full((self.count, *shape), self.zero)

    def entries(
        self, term: Term, ranges: Sequence[Range] = (), order: int = 0, at: Any = None
    ) -> np.ndarray:
        """A derivative at a point, by default 0, with axes (batch, range, entry, N, ..., N)."""
        raise NotImplementedError

    def product(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return a @ b

    def holds(self, statement: Term) -> bool:
        raise NotImplementedError

    def require_convex(self, where: Any) -> None:
        """Give up on the instances at which `where` is false."""
        raise NotImplementedError

    def require_semidefinite(self, stack: np.ndarray) -> None:
        raise NotImplementedError

    def over(self, index: Term, low: Term, high: Term) -> Iterator[Reading]:
        for k in range(self.scope.whole(low), self.scope.whole(high) + 1):
            inner = copy(self)
            inner.scope = self.scope.given({index: np.full((1, 1), self.one * k)})
            yield inner


class FloatReading(Reading):
    zero, one = 0.0, 1.0

    def __init__(self, scope: Floats, x: Term) -> None:
        super().__init__(scope, x)
        self.batch = scope.batch
        self.count = prod(self.batch)
        self.usable = np.ones(self.count, dtype=bool)

    def entries(
        self, term: Term, ranges: Sequence[Range] = (), order: int = 0, at: Any = None
    ) -> np.ndarray:
        point = np.zeros(self.shape) if at is None else at.reshape(self.batch + self.shape)
        scope = self.scope.given({self.x: point})
        scope.batch = self.batch
        for k in range(order):
            units = np.eye(self.size).reshape(-1, *[1] * len(scope.batch), *self.shape)
            scope = scope.given({_direction(self.x, k + 1): units})
        for index, low, high in ranges:
            ends = (np.full((1, 1), float(scope.whole(end))) for end in (low, high))
            scope, _ = scope.over(index, *ends)
        rows, cols = scope.size(term.shape)
        value = scope.value(_differential(term, self.x, order))
        value = np.broadcast_to(value, (*scope.batch, rows, cols))
        members = prod(scope.batch[: len(ranges)])
        value = value.reshape(members, self.size**order, self.count, rows * cols)
        shape = (self.count, members, rows * cols, *[self.size] * order)
        return value.transpose(2, 0, 3, 1).reshape(shape)

    def holds(self, statement: Term) -> bool:
        truth = self.scope.value(statement)[..., 0, 0] == 1
        if truth.any():
            self.usable &= np.broadcast_to(truth, self.batch).ravel()
        return bool(truth.any())

    def require_convex(self, where: Any) -> None:
        self.usable &= where

    def require_semidefinite(self, stack: np.ndarray) -> None:
        values = np.linalg.eigvalsh(np.nan_to_num(stack, posinf=0, neginf=0))
        self.usable &= values[:, 0] >= -1e-12 * values[:, -1]


class ExactReading(Reading):
    zero, one, count = ZERO, ONE, 1

    def entries(
        self, term: Term, ranges: Sequence[Range] = (), order: int = 0, at: Any = None
    ) -> np.ndarray:
        point = matrices.filled(*self.shape, ZERO) if at is None else at.reshape(self.shape)
        scopes: list[Exact] = [self.scope.given({self.x: point})]
        for bounds in ranges:
            scopes = [inner for scope in scopes for inner in scope.over(*bounds)]
        members = len(scopes)
        units = matrices.identity(self.size).reshape(-1, *self.shape)
        for k in range(order):
            direction = _direction(self.x, k + 1)
            scopes = [scope.given({direction: unit}) for scope in scopes for unit in units]
        count = prod(self.scope.size(term.shape))
        derivative = _differential(term, self.x, order)
        values = (entry for scope in scopes for entry in scope.value(derivative).flat)
        table = matrices.from_entries(values, len(scopes), count)
        table = table.reshape(members, self.size**order, count).transpose(0, 2, 1)
        return table.reshape(1, members, count, *[self.size] * order)

    def product(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return matrices.product(a[0], b[0])[None] if a.size else self.zeros(self.size, self.size)

    def holds(self, statement: Term) -> bool:
        return self.scope.attempt(statement) is True

    def require_convex(self, where: Any) -> None:
        if not np.all(where):
            raise Unknown("the problem is not known to be convex")

    def require_semidefinite(self, stack: np.ndarray) -> None:
        self.require_convex(matrices.is_semidefinite(stack[0]))
