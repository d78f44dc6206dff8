"""Moving a value onto its constraints: by projection for linear ones, by scaling for norms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate import TooLarge
from theorycheck.refute.bounds import Bound
from theorycheck.refute.draws import Array, Draw, nearby
from theorycheck.refute.margins import magnitude
from theorycheck.refute.structures import quotient, reflected, tightest
from theorycheck.refute.truth import truth
from theorycheck.rigorous import matrices, numbers
from theorycheck.terms.batches import largest_entry

MAX_UNKNOWNS = 260


@dataclass(frozen=True)
class Linear:
    """An array, affine in the symbol, whose entries are zero, at most zero, or below zero."""

    residual: T.Term
    relation: T.Operator
    source: T.Term


@dataclass(frozen=True)
class Scaling:
    """Bounds on one quantity that is homogeneous in the symbol minus a centre."""

    bounds: tuple[Bound, ...]
    degree: Fraction
    centre: T.Term | None = None
    axis: int | None = None
    """If each row (-1) or column (-2) has its own bound, the axis along which one lies."""


def _affine_map(draw: Draw, symbol: T.Term, residual: T.Term) -> tuple[Array, Array]:
    """The matrix and the constant that give the residual's entries from the symbol's."""
    rows, cols = draw.size(symbol.shape)
    if rows * cols > MAX_UNKNOWNS:
        raise TooLarge(f"{symbol} has too many entries to solve for")
    corners = draw.constant(np.eye(rows * cols + 1, rows * cols, -1)).reshape(-1, rows, cols)
    if draw.exact:
        values = np.stack([draw.scope.given({symbol: x}).value(residual) for x in corners])
    else:
        scope = draw.scope.given({symbol: corners[:, None]})
        values = draw.cleaned(scope.value(residual), magnitude(scope, residual))
    values = np.moveaxis(values.reshape(*values.shape[:-2], -1), 0, -1)
    return values[..., 1:] - values[..., :1], values[..., :1]


def projected(draw: Draw, symbol: T.Term, x: Array, constraints: Sequence[Linear]) -> Array:
    """The nearest point that meets the equations, and the inequalities that `x` breaks."""
    flat = x.reshape(*x.shape[:-2], -1, 1)
    slopes, misses = [], []
    for constraint in constraints:
        slope, offset = _affine_map(draw, symbol, constraint.residual)
        miss = draw.product(slope, flat) + offset
        active = np.ones(miss.shape, dtype=bool) if constraint.relation is T.EQ else miss > 0
        slopes.append(np.where(active, slope, draw.zero))
        # The boundary of a strict inequality will not do, so the point is mirrored in it.
        overshoot = 2 if constraint.relation is T.LT else 1
        misses.append(np.where(active, overshoot * miss, draw.zero))
    slope, miss = np.concatenate(slopes, axis=-2), np.concatenate(misses, axis=-2)
    if slope.shape[-2] == 1:
        step = quotient(draw, slope.mT * miss, slope @ slope.mT)
    else:
        step = draw.product(draw.pinv(slope), miss)
    if any(constraint.relation is not T.EQ for constraint in constraints):
        step = -draw.below(-step)
    moved = (flat - step).reshape(*step.shape[:-2], *x.shape[-2:])
    one_equation = slope.shape[-2] == 1 and constraints[0].relation is T.EQ
    if draw.exact and one_equation and not matrices.is_exact(moved) and (slope @ slope.T > 0).all():
        draw.ensure(constraints[0].source)
    return moved if draw.exact else draw.cleaned(moved, largest_entry(x))


def scaled(
    draw: Draw, symbol: T.Term, x: Array, scaling: Scaling, invariant: Sequence[T.Term]
) -> Array:
    """`x` scaled just enough to meet the bounds. No positive factor affects what is `invariant`."""
    before = draw.scope.given({symbol: x})
    size = before.value(scaling.bounds[0].atom)
    equal = next((bound for bound in scaling.bounds if not bound.side), None)
    wanted = draw.value(equal.limit) if equal else _clipped(draw, size, scaling.bounds)
    ratio = quotient(draw, wanted, size)
    usable = ratio > 0
    factor = draw.root(np.where(usable, ratio, draw.one), scaling.degree)
    if not equal:
        shrinks = np.where(factor > 1, -draw.one, draw.one)
        factor = shrinks * draw.below(shrinks * factor)
        factor = np.where(wanted == draw.zero, draw.zero, factor)
    if scaling.axis is None:
        factor = factor.min(axis=(-2, -1), keepdims=True)
    centre = draw.zero if scaling.centre is None else draw.value(scaling.centre)
    offset = (x - centre) * factor
    if not (draw.exact and equal) or matrices.is_exact(offset):
        return centre + offset
    assert equal.source is not None
    rational = _on_rational_spheres(draw, offset, scaling.axis)
    if rational is not None:
        after = draw.scope.given({symbol: centre + rational})
        if all(truth(after, statement) for statement in (equal.source, *invariant)):
            return centre + rational
    if usable.all() and (scaling.axis is not None or size.size == 1):
        draw.ensure(equal.source, equal.needs)
        if scaling.centre is None and scaling.axis is None:
            draw.ensured.update(statement for statement in invariant if truth(before, statement))
    return centre + offset


def _clipped(draw: Draw, size: Array, bounds: Sequence[Bound]) -> Array:
    low, high = tightest(draw, bounds, -1), tightest(draw, bounds, 1)
    under, over = low.exists & (size <= low.value), high.exists & (size >= high.value)
    if not any(bound.strict for bound in bounds):
        return np.where(over, high.value, np.where(under, low.value, size))
    # A strict bound is met by going about as far inside as the value was outside.
    inside = low.value + (high.value - low.value) * quotient(draw, high.value, high.value + size)
    lifted = np.where(high.exists, (low.value + high.value) / 2, 2 * low.value - size)
    size = np.where(under, np.where(low.strict, lifted, low.value), size)
    return np.where(over, np.where(high.strict, inside, high.value), size)


def _on_rational_spheres(draw: Draw, x: Array, axis: int | None) -> Array | None:
    """A rational array near `x` with the same Euclidean length, as a whole or along an axis."""
    slices = x.reshape(1, -1) if axis is None else x if axis == -1 else x.T
    points = [_on_rational_sphere(draw, row[:, None]) for row in slices]
    if any(point is None for point in points):
        return None
    stacked = np.stack([point[:, 0] for point in points if point is not None])
    return stacked.reshape(x.shape) if axis is None else stacked if axis == -1 else stacked.T


def _on_rational_sphere(draw: Draw, x: Array) -> Array | None:
    """Mirror a known rational point of the sphere, with equal nonzero entries, towards `x`."""
    square = nearby(matrices.total(x * x), 10**24)
    largest_first = np.argsort(-abs(matrices.to_floats(x))[:, 0], kind="stable")
    for count in range(1, len(x) + 1):
        entry = numbers.nonnegative_root(square / count)
        if numbers.is_exact(entry) and entry != 0:
            start = draw.constant(np.zeros(x.shape))
            for k in largest_first[:count]:
                start[k, 0] = entry if x[k, 0] < 0 else -entry
            return reflected(draw.near((x - start) / matrices.scalar(entry)), start)
    return None
