"""Candidate values for an unspecified random symbol: small rationals, where its law must lie."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np
from flint import arb, fmpq

from theorycheck import terms as T
from theorycheck.evaluate import Exact
from theorycheck.refute.simulation.atoms import semidefinite_factors
from theorycheck.refute.simulation.structure import averages, integrand
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.matrices import Matrix
from theorycheck.rigorous.numbers import Number, Undefined, Unknown

# From plain to lopsided. The search starts with the first, so that counterexamples are small.
_STEPS = [
    [fmpq(k) for k in (0, 1, -1)],
    [fmpq(k) for k in (0, 1, -1, 2, -2, 3)],
    [fmpq(k) for k in (0, 1, 2, 3, 4)],
    [fmpq(k, 2) for k in (0, 1, -1, 2, -2, 3, -3, 4, -4, 6, -6, 10)],
    [fmpq(k, 10) for k in (0, 1, -1, 3, -3, 10, -10, 9, 11, 30, -30, 100, -100)],
    [fmpq(k, 100) for k in (0, 1, -1, 10, -10, 100, -100, 3000, -3000, 10_000, -10_000)],
    [fmpq(k, 10) for k in (1, 2, 5, 10, 20, 50, 300)],
    # For a rare atom that is far out, which a second moment allows, or only a first.
    [fmpq(k) for k in (0, 1000, -1000)],
    [fmpq(k) for k in (10**6, -(10**6))],
]
STYLES = len(_STEPS)
_SHARES = [fmpq(k, 20) for k in (0, 0, 0, 20, 20, 20, 10, 10, 5, 15, 1, 19)]


def unit_size(symbol: T.Term, size: tuple[int, int]) -> tuple[int, int]:
    """Of the part that is repeated independently: an entry, a row as a column, or the whole."""
    return {"entries": (1, 1), "rows": (size[1], 1), "": size}[symbol.args[0].data.iid]


def _stands_for(term: T.Term, symbol: T.Term) -> bool:
    selected = term.op in (T.COMPONENT, T.ENTRY, T.ROW) and term.args[0] is symbol
    return term is symbol or selected


def _rough_root(x: Number) -> Number:
    """A short rational near the square root."""
    root = numbers.nonnegative_root(abs(x))
    if numbers.is_exact(root):
        return root
    return numbers.rational(Fraction(f"{float(arb(root)):.0e}"))


def _sides(hypotheses: Sequence[T.Term], scope: Exact) -> Iterator[tuple[T.Term, Matrix]]:
    """Each side of a hypothesis that is compared with a known rational, and that rational."""
    for relation in hypotheses:
        inner = scope
        while relation.op is T.FOR_ALL:
            inner = inner.given({relation.args[0]: inner.value(relation.args[1])})
            relation = relation.args[3]
        for side, other in (
            (relation.args, relation.args[::-1]) if relation.op in T.RELATIONS else ()
        ):
            if not any(s.op in (T.RANDOM, T.ANY_LAW) for s in other.free):
                with suppress(Undefined, Unknown):
                    if matrices.is_exact(value := inner.value(other)):
                        yield side, value


class Pool:
    """Values are `centre + frame · steps`, or lie between the `edges` of an almost-sure range."""

    def __init__(self, symbol: T.Term, hypotheses: Sequence[T.Term], scope: Exact) -> None:
        self.size = unit_size(symbol, scope.size(symbol.shape))
        self.centre: Matrix | None = None
        self.frame: Matrix = matrices.scalar(numbers.ONE)
        self.edges: list[Number] = []
        self._confined = any(symbol in hypothesis.free for hypothesis in hypotheses)
        for side, value in _sides(hypotheses, scope):
            if symbol in side.free and not averages(side) and value.size == 1:
                self._add_edge(side, symbol, value[0, 0])
            elif side.op is T.MEAN and _stands_for(side.args[0], symbol):
                by_rows = symbol.args[0].data.iid == "rows" and side.args[0] is symbol
                part = (value.T if by_rows else value)[: self.size[0], : self.size[1]]
                self.centre = np.broadcast_to(part, self.size)
            elif side.op in T.AVERAGES - {T.PROBABILITY} and symbol in integrand(side).free:
                self._set_frame(value)

    def _add_edge(self, side: T.Term, symbol: T.Term, value: Number) -> None:
        if _stands_for(side, symbol):
            self.edges.append(value)
        else:
            reach = _rough_root(value) if side.op is T.POW else value
            self.edges += [reach, -reach]

    def _set_frame(self, moment: Matrix) -> None:
        if moment.shape == (self.size[0],) * 2 and matrices.is_semidefinite(moment):
            if not matrices.is_zero(moment):
                lower, pivots = semidefinite_factors(moment)
                self.frame = lower * matrices.from_entries(map(_rough_root, pivots), 1, len(pivots))
        elif moment[0, 0] > 0:
            self.frame = matrices.scalar(_rough_root(moment[0, 0]))

    def values(self, rng: np.random.Generator, count: int, style: int) -> tuple[Matrix, np.ndarray]:
        """A point in their midst, and `count` values."""

        def among(options: Sequence[Number], *shape: int) -> np.ndarray:
            return np.array(options, dtype=object)[rng.integers(len(options), size=shape)]

        if len(set(self.edges)) > 1:
            low, high = min(self.edges), max(self.edges)
            values = among([low + (high - low) * s for s in _SHARES], count, *self.size)
            if low == -high and values[0].size > 1:
                # In a ball or on a sphere, only a sparse vector can have an entry at the edge.
                place = rng.integers(values[0].size, size=(count, 1, 1))
                kept = place == np.arange(values[0].size).reshape(self.size)
                values = np.where(kept | (rng.random((count, 1, 1)) < 0.3), values, numbers.ZERO)
            middle = (values[0] + values[-1]) / 2
            return middle if self.centre is None else self.centre, values
        steps = among(_STEPS[style], count, *self.size)
        offsets = self.frame * steps if self.frame.size == 1 else self.frame @ steps
        if self.centre is not None:
            values = self.centre + offsets
            if self.edges:
                values[: count // 3] = self.edges[0]
            if self._confined:
                values[-(count // 3) :] = steps[-(count // 3) :]
            return self.centre, values
        if self.edges:
            values = offsets + matrices.scalar(self.edges[0])
            return values[0], values
        centre = among(_STEPS[0], *self.size) * int(rng.random() < 0.3 and style > 0)
        return centre, centre + offsets
