"""A convex problem in numbers: a smooth objective, under smooth inequalities and linear equations.

Each maximum of affine terms, such as |u|, becomes one more variable that lies above them all.
The same code serves batches of floats and single instances in rigorous numbers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate.minimisers.pieces import Piece, pieces, sole_affine_part
from theorycheck.evaluate.minimisers.reading import Reading
from theorycheck.evaluate.scope import NoValue
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import Term
from theorycheck.terms.convexity import degree, is_convex

Array = Any
Curve = Callable[[Array, int], Array]
"""(point, order) -> the value, the gradient or the Hessian."""


def times(matrix: Array, vector: Array) -> Array:
    return (matrix @ vector[..., None])[..., 0]


class Affine(NamedTuple):
    slope: Array
    offset: Array

    def scaled(self, weight: Array) -> Affine:
        return Affine(weight[..., None] * self.slope, weight * self.offset)

    def only(self, chosen: Array) -> Affine:
        return Affine(self.slope[chosen], self.offset[chosen])


@dataclass
class Norm:
    """The Euclidean norm of an affine vector, as a curve."""

    inside: Affine
    softness: float = 0
    """How much its kink is rounded off, while floats are still far from the minimiser."""

    def __call__(self, x: Array, order: int) -> Array:
        slope, offset = self.inside
        u = times(slope, x) + offset
        square = (u * u).sum(axis=-1, keepdims=True)
        if self.softness:
            square += self.softness**2 * (slope**2).sum(axis=(1, 2))[:, None]
        length = np.sqrt(square) if u.dtype != object else _positive_root(square)
        if order == 0:
            return length[:, 0]
        gradient = times(slope.mT, u) / length
        if order == 1:
            return gradient
        return (slope.mT @ slope - gradient[:, :, None] * gradient[:, None]) / length[..., None]


def _positive_root(square: Array) -> Array:
    if not (square > 0).all():
        raise Unknown("a norm may vanish, where it has no derivative")
    return matrices.entrywise(numbers.nonnegative_root)(square)


@dataclass
class Convex:
    """½ xᵀ quadratic x + linearᵀ x + constant, plus peaks and curves."""

    quadratic: Array | None
    linear: Array
    constant: Array
    peaks: list[Affine] = field(default_factory=list)
    """With axes (batch, group, member): the sum over the groups of their largest members."""
    curves: list[Curve] = field(default_factory=list)
    strict: bool = False
    """As a constraint: whether it is < 0 rather than ≤ 0."""

    @property
    def is_flat(self) -> bool:
        return self.quadratic is None and not self.curves

    def only(self, chosen: Array) -> Convex:
        quadratic = None if self.quadratic is None else self.quadratic[chosen]
        peaks = [peak.only(chosen) for peak in self.peaks]
        return Convex(quadratic, self.linear[chosen], self.constant[chosen], peaks, [], self.strict)

    def bend(self, x: Array, order: int) -> Array:
        """A derivative of the part that is neither affine nor a peak."""
        parts = [curve(x, order) for curve in self.curves]
        if self.quadratic is not None and order == 2:
            parts.append(self.quadratic)
        elif self.quadratic is not None:
            slope = times(self.quadratic, x)
            parts.append(slope if order else (x * slope).sum(axis=-1) / 2)
        return sum(parts[1:], parts[0])


class Problem:
    """An `ARGMIN` term, read in one scope.

    The norms in `held` are left out of the objective, and their arguments are held at 0.
    """

    def __init__(self, reading: Reading, term: Term, held: tuple[Piece, ...] = ()) -> None:
        x, objective, constraint = term.args
        self.size, self.zero, self.one = reading.size, reading.zero, reading.one
        self.inequalities: list[Convex] = []
        self.equations = [_in_rows(_weighted(reading, p, p.arguments[0])) for p in held]
        self.kinks = [equation.offset.shape[1] for equation in self.equations]
        """How many of the first equations each held norm has."""
        self.objective = _read(
            reading, [p for p in pieces(objective, x) if p not in held], T.unfold(constraint)
        )
        self._constrain(reading, T.unfold(constraint))

    @property
    def has_curves(self) -> bool:
        return any(f.curves for f in (self.objective, *self.inequalities))

    def only(self, chosen: Array) -> Problem:
        """Part of the batch. Curves cannot be divided."""
        part = copy(self)
        part.objective = self.objective.only(chosen)
        part.inequalities = [f.only(chosen) for f in self.inequalities]
        part.equations = [equation.only(chosen) for equation in self.equations]
        return part

    def _constrain(self, reading: Reading, constraint: Term) -> None:
        constraint, x = T.oriented(constraint), reading.x
        op, args = constraint.op, constraint.args
        if op is T.AND:
            for part in args:
                self._constrain(reading, part)
        elif op is T.FOR_ALL:
            for inner in reading.over(*args[:3]):
                self._constrain(inner, args[3])
        elif op in (T.EQ, T.SYMMETRIC) and all(degree(arg, x) <= 1 for arg in args):
            gap = args[0] - (args[1] if op is T.EQ else args[0].T)
            self.equations.append(
                _in_rows(Affine(reading.entries(gap, (), 1), reading.entries(gap)))
            )
        elif op in (T.LE, T.LT):
            left, right = args
            if left.op in (T.L2, T.FROBENIUS) and x not in right.free:
                left, right = left**2, right * abs(right)
            self.inequalities.append(_read(reading, pieces(left - right, x)))
            self.inequalities[-1].strict = op is T.LT
        else:
            raise NoValue(f"there is no method to minimise subject to {constraint}")


def _in_rows(affine: Affine) -> Affine:
    count, groups, members, size = affine.slope.shape
    shape = (count, groups * members)
    return Affine(affine.slope.reshape(*shape, size), affine.offset.reshape(shape))


def _weighted(reading: Reading, piece: Piece, argument: Term) -> Affine:
    """An affine argument, times a weight that must not be negative."""
    weight = reading.entries(piece.weight, piece.ranges)
    reading.require_convex((weight >= 0).all(axis=(1, 2)))
    return _affine(reading, piece, argument).scaled(weight)


def _affine(reading: Reading, piece: Piece, argument: Term) -> Affine:
    return Affine(*(reading.entries(argument, piece.ranges, order) for order in (1, 0)))


def _read(reading: Reading, parts: Iterable[Piece], constraint: Term = T.TRUE) -> Convex:
    result = Convex(None, reading.zeros(reading.size), reading.zeros())
    quadratics, plainly_convex = [], True
    for piece in parts:
        argument = piece.arguments[0]
        if piece.kind == "polynomial":
            whole = piece.summed(argument)
            result.constant += reading.entries(whole)[:, 0, 0]
            if reading.x in whole.free:
                result.linear += reading.entries(whole, (), 1)[:, 0, 0]
            if degree(argument, reading.x) == 2:
                quadratics.append(reading.entries(whole, (), 2)[:, 0, 0])
                plainly_convex = False
        elif piece.kind == "product":
            weight, other = reading.entries(piece.weight, piece.ranges), piece.arguments[1]
            first = _affine(reading, piece, argument)
            second = _in_rows(first if other is argument else _affine(reading, piece, other))
            first = _in_rows(first.scaled(weight))
            half = reading.product(first.slope.mT, second.slope)
            quadratics.append(half + half.mT)
            result.linear += times(first.slope.mT, second.offset)
            result.linear += times(second.slope.mT, first.offset)
            result.constant += (first.offset * second.offset).sum(axis=-1)
            plainly_convex &= other is argument and bool((weight >= 0).all())
        elif piece.kind in ("peak", "entrywise peak"):
            result.peaks.append(_peak(reading, piece))
        elif piece.kind == "norm":
            result.curves.append(Norm(_in_rows(_weighted(reading, piece, argument))))
        else:
            result.curves.append(_curve(reading, piece, constraint))
    if quadratics:
        result.quadratic = sum(quadratics[1:], quadratics[0])
        if not plainly_convex:
            reading.require_semidefinite(result.quadratic)
    return result


def _peak(reading: Reading, piece: Piece) -> Affine:
    members = [_weighted(reading, piece, argument) for argument in piece.arguments]
    slope = np.stack([member.slope for member in members], axis=3)
    offset = np.stack([member.offset for member in members], axis=3)
    count, ranges, entries, options = offset.shape
    shape = (ranges, entries * options) if piece.kind == "peak" else (ranges * entries, options)
    return Affine(slope.reshape(count, *shape, reading.size), offset.reshape(count, *shape))


def _curve(reading: Reading, piece: Piece, constraint: Term) -> Curve:
    body = piece.arguments[0]
    whole, x = piece.summed(body), reading.x
    if not is_convex(whole, x, reading.holds, constraint):
        raise NoValue(f"a part of the problem is not known to be convex: {body}")
    inner = sole_affine_part(body, x)
    if inner is None:
        return lambda point, order: reading.entries(whole, (), order, point)[:, 0, 0]

    # A function of one number needs no derivatives in N² directions.
    u = T.fresh_like(T.real("u"), whole)
    outer = piece.weight * _with(body, inner, u)
    along = [T.DERIVATIVE(u, outer, inner), T.HESSIAN(u, outer, inner)]
    slope = reading.entries(inner, piece.ranges, 1)[:, :, 0]

    def curve(point: Array, order: int) -> Array:
        if order == 0:
            return reading.entries(whole, (), 0, point)[:, 0, 0]
        factors = reading.entries(along[order - 1], piece.ranges, 0, point)
        return times(slope.mT, factors[..., 0]) if order == 1 else slope.mT @ (factors * slope)

    return curve


def _with(term: Term, old: Term, new: Term) -> Term:
    return T.rewrite(term, lambda node: new if node is old else node)


class Program:
    """Minimise costᵀz + a bend, where each row of `slope` z + `offset` + a bend is at most 0.

    The first `equations` rows must be 0. Bends depend on the first `size` variables alone.
    """

    def __init__(self, problem: Problem) -> None:
        self.size, self.kinks = problem.size, problem.kinks
        self._zero, self._one = problem.zero, problem.one
        self.count = len(problem.objective.linear)
        functions = [problem.objective, *problem.inequalities]
        self.width = self.size + sum(p.offset.shape[1] for f in functions for p in f.peaks)
        self._next = self.size
        self._ceilings: list[Affine] = []
        objective, *inequalities = map(self._lifted, functions)
        self.cost = objective.slope[:, 0]
        self.objective = problem.objective
        equations = [Affine(self._padded(slope), offset) for slope, offset in problem.equations]
        self.equations = sum(offset.shape[1] for _, offset in equations)
        rows = [Affine(self._zeros(0, self.width), self._zeros(0))]
        rows += equations + inequalities + self._ceilings
        self.slope = np.concatenate([row.slope for row in rows], axis=1)
        self.offset = np.concatenate([row.offset for row in rows], axis=1)
        numbered = list(enumerate(problem.inequalities, self.equations))
        self.bent = {row: f for row, f in numbered if not f.is_flat}
        self.strict = [row for row, f in numbered if f.strict]
        self.has_curves = problem.has_curves
        self.norms = [c for f in functions for c in f.curves if isinstance(c, Norm)]

    def _zeros(self, *shape: int) -> Array:
        return np.full((self.count, *shape), self._zero)

    def _padded(self, slope: Array) -> Array:
        padded = self._zeros(slope.shape[1], self.width)
        padded[..., : self.size] = slope
        return padded

    def _lifted(self, function: Convex) -> Affine:
        row = self._padded(function.linear[:, None])
        for peak in function.peaks:
            _, groups, members = peak.offset.shape
            variables = self._next + np.arange(groups)
            self._next += groups
            row[..., variables] = self._one
            slope, offset = _in_rows(peak)
            slope = self._padded(slope)
            slope[:, np.arange(groups * members), variables.repeat(members)] = -self._one
            self._ceilings.append(Affine(slope, offset))
        return Affine(row, function.constant[:, None])

    def _bends(self, z: Array, order: int) -> Iterator[tuple[int, Array]]:
        return ((row, f.bend(z[:, : self.size], order)) for row, f in self.bent.items())

    def value(self, z: Array) -> Array:
        flat = (self.cost * z).sum(axis=-1)
        return flat if self.objective.is_flat else flat + self.objective.bend(z[:, : self.size], 0)

    def gradient(self, z: Array) -> Array:
        gradient = self.cost.copy()
        if not self.objective.is_flat:
            gradient[:, : self.size] += self.objective.bend(z[:, : self.size], 1)
        return gradient

    def rows(self, z: Array) -> Array:
        rows = times(self.slope, z) + self.offset
        for row, value in self._bends(z, 0):
            rows[:, row] += value
        return rows

    def jacobian(self, z: Array) -> Array:
        jacobian = self.slope.copy() if self.bent else self.slope
        for row, gradient in self._bends(z, 1):
            jacobian[:, row, : self.size] += gradient
        return jacobian

    def hessian(self, z: Array, multipliers: Array) -> Array:
        """Of the Lagrangian."""
        hessian, size = self._zeros(self.width, self.width), self.size
        if not self.objective.is_flat:
            hessian[:, :size, :size] += self.objective.bend(z[:, :size], 2)
        for row, bend in self._bends(z, 2):
            hessian[:, :size, :size] += multipliers[:, row, None, None] * bend
        return hessian

    def kinks_hold(self, multipliers: Array) -> Array:
        """Whether the multipliers of each held norm are a subgradient of it."""
        holds, start = np.ones(len(multipliers), dtype=bool), 0
        for count in self.kinks:
            part = multipliers[:, start : start + count]
            holds &= (part * part).sum(axis=-1) <= 1
            start += count
        return holds
