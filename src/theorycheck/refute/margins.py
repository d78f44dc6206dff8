"""By how much a statement fails, in floats. These numbers steer a search and decide nothing."""

from __future__ import annotations

from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate import Floats
from theorycheck.refute import forms
from theorycheck.terms import batches
from theorycheck.terms.batches import largest_entry

_JITTER = 3e-14
_JUMPS = (T.RANK, T.L0, T.SIGN, T.FLOOR, T.CEILING, T.INDICATOR)


class Excess(NamedTuple):
    """Positive where the statement fails, and NaN where it is undefined."""

    gap: np.ndarray
    relative: np.ndarray
    """The gap as a share of a scale."""


def excess(scope: Floats, statement: T.Term, by_parts: bool = False) -> Excess:
    """The scale is that of the two sides or, `by_parts`, that of the terms that make them up."""
    statement = T.oriented(statement)
    op = statement.op
    if op is T.FOR_ALL:
        inner, inside = _under(scope, statement)
        gap, relative = np.broadcast_arrays(inside, *excess(inner, statement.args[3], by_parts))[1:]
        return _extreme(gap, np.where(inside, relative, -1), np.argmax)
    if op in (T.AND, T.OR) and statement.args:
        parts = [array for part in statement.args for array in excess(scope, part, by_parts)]
        stack = np.stack(np.broadcast_arrays(*parts))
        return _extreme(stack[::2], stack[1::2], np.argmax if op is T.AND else np.argmin)
    if op in (T.EQ, T.LE, T.LT, T.PRECEQ, T.PREC):
        left, right = map(scope.value, statement.args)
        with np.errstate(all="ignore"):
            gap, scale = _compared(op, left, right)
            if by_parts:
                scale = scale + magnitude(scope, statement.args[0] - statement.args[1])
            return Excess(gap, np.where(gap == 0, 0, gap / scale))
    if op is T.NE:
        gap, relative = excess(scope, T.EQ(*statement.args), by_parts)
        return Excess(-gap, -relative)
    failure = 1 - 2 * scope.value(statement)
    return Excess(failure, failure)


def _under(scope: Floats, ranged: T.Term) -> tuple[Floats, np.ndarray]:
    """The scope of the body, and which places along its new axis are in the range."""
    first, last = scope.value(ranged.args[1]), scope.value(ranged.args[2])
    inner, values = scope.over(ranged.args[0], first, last)
    return inner, (first <= values) & (values <= last)


def _extreme(gap: np.ndarray, relative: np.ndarray, choose: Any) -> Excess:
    if not len(gap):
        return Excess(-np.ones((1, 1)), -np.ones((1, 1)))
    chosen = choose(relative, axis=0, keepdims=True)
    return Excess(*(np.take_along_axis(array, chosen, 0)[0] for array in (gap, relative)))


def _compared(op: T.Operator, left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    difference = left - right
    if difference.shape[-2:] == (1, 1):
        return abs(difference) if op is T.EQ else difference, abs(left) + abs(right)
    scale = largest_entry(left) + largest_entry(right)
    if op is T.EQ:
        return largest_entry(difference), scale
    values, vectors = np.linalg.eigh(batches.finite(difference / 2 + difference.mT / 2))
    worst, gap = vectors[..., -1:], batches.unless_infinite(difference, values[..., -1:, None])
    along = abs(worst.mT @ left @ worst) + abs(worst.mT @ right @ worst) + 1e-3 * scale
    skew = largest_entry(difference - difference.mT)
    lopsided = skew > 1e-9 * scale
    return np.where(lopsided, skew, gap), np.where(lopsided, scale, along)


def magnitude(scope: Floats, term: T.Term) -> np.ndarray:
    """Roughly how large a value would be if nothing in it cancelled."""
    done: dict[T.Term, np.ndarray] = {}

    def visit(node: T.Term) -> np.ndarray:
        if node not in done:
            scope.budget.spend(0.01)
            done[node] = measure(node, node.op)
        return done[node]

    def measure(node: T.Term, op: T.Operator) -> np.ndarray:
        if op in (T.ADD, T.SUB) or op in forms.PRODUCTS:
            return reduce(np.multiply if op in forms.PRODUCTS else np.add, map(visit, node.args))
        if op in (T.COMPONENT, T.ENTRY) and node.args[0].op is T.SYMBOL:
            return abs(scope.value(node))
        if op in forms.LINEAR or op in forms.NORMS or op in forms.SPECTRA:
            return visit(node.args[0])
        if op is T.DIV:
            return visit(node.args[0]) / abs(scope.value(node.args[1]))
        if op in (T.POW, T.MATRIX_POWER) and (T.literal(node.args[1]) or 0) > 0:
            return visit(node.args[0]) ** scope.value(node.args[1])
        if op is T.DETERMINANT:
            return visit(node.args[0]) ** scope.size(node.args[0].shape)[0]
        if op is T.SUM and not forms.has_any(node.args[2], {T.INFINITY.op}):
            inner, inside = _under(scope, node)
            return np.where(inside, magnitude(inner, node.args[3]), 0).sum(axis=0)
        return largest_entry(scope.value(node))

    return visit(term)


def shortfall(scope: Floats, hypothesis: T.Term) -> np.ndarray:
    """0 where a hypothesis holds up to rounding, and otherwise how far off it is, up to 2."""
    fails = scope.value(hypothesis) != 1
    if not np.count_nonzero(fails):
        return np.zeros((1, 1))
    body = hypothesis
    while body.op is T.FOR_ALL:
        body = body.args[3]
    relative = np.fmin(excess(scope, hypothesis, by_parts=True).relative, 2)
    if body.op in (T.EQ, T.LE, T.GE, T.PRECEQ, T.SUCCEQ):
        fails = fails & (relative > 1e-12)
    elif body.op in (T.LT, T.GT):
        fails = fails & (relative > -1e-15)
    return np.where(fails, np.maximum(relative, 1e-6), 0)


@lru_cache(maxsize=4096)
def _is_steady(term: T.Term) -> bool:
    return term.kind is not T.Kind.VALUE or term.op in (*_JUMPS, T.RANDOM) or T.is_whole(term)


class Jittered(Floats):
    """An interpreter that rounds a hundred times worse than floats do.

    A gap that survives it is not an artefact of cancellation or absorption.
    """

    def __init__(self, values: dict[T.Term, Any], like: Floats, seed: int = 0) -> None:
        self._rng = np.random.default_rng(seed)
        shaken = {term: self._shaken(term, value) for term, value in values.items()}
        super().__init__(shaken, like.solvers, like.budget)
        self.batch = like.batch

    def _shaken(self, term: T.Term, value: Any) -> Any:
        if not isinstance(value, np.ndarray) or value.ndim == 2 or _is_steady(term):
            return value
        return value * self._rng.uniform(1 - _JITTER, 1 + _JITTER, value.shape)

    @np.errstate(all="ignore")
    def _compute(self, term: T.Term) -> np.ndarray:
        return self._shaken(term, super()._compute(term))
