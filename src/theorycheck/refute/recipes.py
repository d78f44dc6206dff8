"""Building one symbol so that it meets the hypotheses in which it is the last to be built.

The most specific requirement picks the structure. Linear and homogeneous ones adjust the result,
and what is left over is up to rejection.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from theorycheck import terms as T
from theorycheck.refute import forms, structures
from theorycheck.refute.adjustments import projected, scaled
from theorycheck.refute.bounds import Bound, quantified
from theorycheck.refute.draws import Array, Draw
from theorycheck.refute.requirements import Requirements
from theorycheck.refute.roots import solved
from theorycheck.rigorous.numbers import Unknown


class Recipe(Requirements):
    @cached_property
    def _invariant(self) -> list[T.Term]:
        """The statements that no positive factor affects."""
        return [h for h in self.statements if forms.degree(h, self.symbol) is not None]

    def make(self, draw: Draw) -> None:
        s = self.symbol
        value = self._structured(draw, *draw.size(s.shape))
        for other in self.avoided:
            value = np.where(draw.value(other) == draw.zero, value, draw.zero)
        if self.bounds["support"]:
            value = structures.keeping_largest(draw, value, self._most(draw, "support"))
        invariant = self._invariant
        through_zero = all(linear.source in invariant for linear in self.linear)
        if self.linear and through_zero:
            value = projected(draw, s, value, self.linear)
        for scaling in self.scalings:
            if draw.exact and not draw.ensured.isdisjoint(self.statements):
                raise Unknown(f"{s} is irrational, and would have to be scaled again")
            value = scaled(draw, s, value, scaling, invariant)
        if not through_zero:
            draw.ensured.difference_update(self.statements)
            value = projected(draw, s, value, self.linear)
        if self.equation is not None:
            draw.ensured.difference_update(self.statements)
            value = solved(draw, s, value, self.equation)
        draw.set(s, value)

    def _most(self, draw: Draw, kind: str) -> Array:
        return structures.tightest(draw, self.bounds[kind], 1, whole=True).value

    def _structured(self, draw: Draw, rows: int, cols: int) -> Array:
        bounds = self.bounds
        rank = self._most(draw, "rank") if bounds["rank"] else None
        if bounds["equal"]:
            self._ensure(draw, bounds["equal"][0])
            value, exists = draw.limit(bounds["equal"][0].limit)
            return np.where(exists, value, draw.take("real", rows, cols))
        if bounds["gram"]:
            gram, tall = bounds["gram"][0], bounds["gram"][0].atom is self.grams()[0]
            if rows >= cols if tall else cols >= rows:
                self._ensure(draw, gram)
            beside = [draw.value(other) for other in self.perpendicular]
            value = structures.with_gram(
                draw, draw.value(gram.limit), rows if tall else cols, beside
            )
            return value if tall else value.mT
        if bounds["projector"]:
            if rank is None:
                rank = draw.floor(abs(draw.take("count"))) + 1
            return structures.projector(draw, rank, rows, self.symmetric)
        if bounds["order"]:
            return self._in_order(draw, rows)
        if bounds["eigenvalue"]:
            return self._with_eigenvalues(draw, rows, rank)
        if bounds["singular value"]:
            values = structures.in_range(draw, bounds["singular value"], min(rows, cols)).mT
            return structures.with_spectrum(draw, values, rows, cols, self.symmetric)
        if rank is not None:
            return structures.low_rank(draw, rank, rows, cols, self.symmetric)
        value = self._entries(draw, rows, cols)
        return structures.symmetric(value) if self.symmetric else value

    def _ensure(self, draw: Draw, bound: Bound) -> None:
        """An equation that was solved holds, unless the solution is then moved."""
        mirrored = self.symmetric and bound in self.bounds["magnitude"]
        moved = any([self.linear, self.scalings, self.avoided, self.bounds["support"], mirrored])
        if draw.exact and not moved and bound.source is not None and draw.limit(bound.limit)[1]:
            draw.ensure(bound.source, (quantified(bound.ranges, need) for need in bound.needs))

    def _entries(self, draw: Draw, rows: int, cols: int) -> Array:
        bounds, magnitude = self.bounds["entry"], self.bounds["magnitude"]
        if self.whole:
            return structures.whole_number(draw, bounds, rows, cols)
        value = structures.in_range(draw, bounds, rows, cols)
        if not magnitude:
            return value
        bound = magnitude[0]
        size = draw.limit(bound.limit)[0]
        if bound.side:
            size = np.maximum(-draw.below(-size), draw.zero)
            inside = abs(value) <= size
            size = np.where(inside, size + abs(value) * bound.strict, abs(value))
        elif (size >= 0).all():
            self._ensure(draw, bound)
        return np.where(value < 0, -size, size)

    def _in_order(self, draw: Draw, size: int) -> Array:
        ends = {side: draw.value(limit) for side, limit in self.ordered().items()}
        if len(ends) == 2:
            return ends[-1] + structures.below_matrix(draw, ends[1] - ends[-1])
        [(side, end)] = ends.items()
        return end - side * structures.semidefinite(draw, size)

    def _with_eigenvalues(self, draw: Draw, size: int, rank: Array | None) -> Array:
        bounds = self.bounds["eigenvalue"]
        sides = {bound.side for bound in bounds}
        if self.bounds["diagonal"] and sides == {-1}:
            diagonal = draw.value(self.bounds["diagonal"][0].limit)
            return structures.with_diagonal(draw, diagonal * draw.constant(np.ones((size, 1))))
        if len(sides) == 2:
            values = structures.in_range(draw, bounds, size).mT
            values = values if rank is None else values * structures.first(draw, rank, size)
            return structures.with_spectrum(draw, values, size, size, alike=True)
        side = sides.pop()
        end = structures.tightest(draw, bounds, side).value
        return end * draw.constant(np.eye(size)) - side * structures.semidefinite(draw, size, rank)
