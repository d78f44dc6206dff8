"""Numbers in ranges and matrices with structure, each built from free parameters.

All of it is rational in the parameters. Where a root would be needed, a rational direction close
to the true one is used, so that orthogonality and unit length still hold exactly.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theorycheck.refute.bounds import Bound
from theorycheck.refute.draws import Array, Draw
from theorycheck.rigorous import matrices
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms.batches import largest_entry, total


@dataclass(frozen=True)
class End:
    """One end of a range. A bound that is undefined in some member leaves that end open there."""

    value: Array
    exists: np.ndarray | np.bool
    strict: np.ndarray | np.bool


def tightest(draw: Draw, bounds: Sequence[Bound], side: int, whole: bool = False) -> End:
    """The rational upper (`side` 1) or lower (-1) end that some bounds leave."""
    end = None
    for bound in bounds:
        if bound.side == -side:
            continue
        value, exists = draw.limit(bound.limit)
        value = side * value
        if whole:
            value = -draw.floor(-value) - 1 if bound.strict else draw.floor(value)
        else:
            value = draw.below(value)
        if end is None:
            end = End(value, exists, exists & bound.strict)
            continue
        binds = exists & (~end.exists | (value <= end.value if bound.strict else value < end.value))
        strict = np.where(binds, bound.strict, end.strict)
        end = End(np.where(binds, value, end.value), end.exists | exists, strict)
    if end is None:
        return End(draw.zero, np.False_, np.False_)
    return End(side * end.value, end.exists, end.strict)


def in_range(draw: Draw, bounds: Sequence[Bound], rows: int = 1, cols: int = 1) -> Array:
    """Real numbers within bounds. A closed end is reached by a whole interval of parameters."""
    if not bounds:
        return draw.take("real", rows, cols)
    low, high = tightest(draw, bounds, -1), tightest(draw, bounds, 1)
    free = draw.take("magnitude", rows, cols)
    strict = np.where(low.exists, low.strict, high.strict)
    gap = np.where(strict, abs(free), np.maximum(free, draw.zero))
    if rows * cols > 1:  # Patterns with zeros then lie near an open end, and are not wasted.
        gap = np.where(strict & (gap == draw.zero), draw.constant(0.1), gap)
    one_sided = np.where(low.exists, low.value + gap, np.where(high.exists, high.value - gap, free))
    if not (low.exists & high.exists).any():
        return one_sided
    share = np.where(high.strict, gap / (1 + gap), np.minimum(gap / 2, draw.one))
    return np.where(
        low.exists & high.exists, low.value + share * (high.value - low.value), one_sided
    )


def whole_number(draw: Draw, bounds: Sequence[Bound], rows: int = 1, cols: int = 1) -> Array:
    low, high = tightest(draw, bounds, -1, whole=True), tightest(draw, bounds, 1, whole=True)
    if not bounds:
        return draw.floor(draw.take("real", rows, cols))
    gap = draw.floor(abs(draw.take("count", rows, cols)))
    # A bound may turn out to be none, as that from 2ʲ > 0 does. Then count 0, 1, -1, 2, ...
    half = draw.floor(gap / 2)
    either_sign = np.where(2 * half == gap, -half, half + 1)
    from_above = np.where(high.exists, high.value - gap, either_sign)
    value = np.where(low.exists, low.value + gap, from_above)
    return np.where(high.exists, np.minimum(value, high.value), value)


def first(draw: Draw, count: Array, length: int) -> Array:
    """A row of `count` ones, then zeros."""
    return np.where(draw.constant(np.arange(length)) < count, draw.one, draw.zero)


def keeping_largest(draw: Draw, x: Array, count: Array) -> Array:
    """`x` with zeros for all but its `count` largest entries."""
    flat = abs(x).reshape(*x.shape[:-2], -1)
    ranks = np.argsort(np.argsort(-flat, axis=-1, kind="stable"), axis=-1).reshape(x.shape)
    return np.where(draw.constant(ranks) < count, x, draw.zero)


def quotient(draw: Draw, top: Array, bottom: Array) -> Array:
    """With 0 for a zero denominator."""
    zero = bottom == draw.zero
    return np.where(zero, draw.zero, top / np.where(zero, draw.one, bottom))


def reflected(v: Array, x: Array) -> Array:
    return x - v * (2 * (v.mT @ x) / total(v * v))


def orthonormal(draw: Draw, raw: Array) -> Array:
    """Householder's orthonormal basis for the columns, completed where they are dependent."""
    rows, cols = raw.shape[-2:]
    draw.scope.budget.spend(cols * (0.05 + raw.size / (100 if draw.exact else 1e5)))
    unit = draw.constant(np.eye(rows, cols))
    scale, mirrors = largest_entry(raw), []
    for j in range(min(rows, cols)):
        y = draw.cleaned(raw[..., j : j + 1], scale) * draw.constant(np.arange(rows)[:, None] >= j)
        sign = np.where(y[..., j : j + 1, :] < 0, -draw.one, draw.one)
        v = draw.near(quotient(draw, y, draw.sqrt(total(y * y)))) + sign * unit[:, j : j + 1]
        raw = reflected(v, raw)
        mirrors.append((v, sign))
    basis = unit
    for j, (v, sign) in reversed(list(enumerate(mirrors))):
        flip = np.where(np.arange(cols) == j, -sign, draw.one)
        basis = reflected(v, basis * flip)
    return draw.cleaned(basis, 1)


def gram_factor(draw: Draw, gram: Array) -> Array:
    """An R with RᵀR = `gram`, by Cholesky's method. In rationals, that is checked."""
    if draw.exact and not (matrices.is_exact(gram) and matrices.is_semidefinite(gram)):
        raise Unknown("a Gram matrix is not certainly semidefinite")
    scale, rows = largest_entry(gram), []
    for j in range(gram.shape[-1]):
        row = draw.cleaned(gram[..., j : j + 1, :], scale)
        pivot = row[..., j : j + 1]
        scaled = quotient(draw, row, pivot)
        gram = gram - scaled.mT * row
        rows.append(scaled * draw.sqrt(pivot))
    return np.concatenate(rows, axis=-2)


def with_gram(draw: Draw, gram: Array, rows: int, beside: Sequence[Array] = ()) -> Array:
    """An X with XᵀX = `gram`, if it has no more columns than rows.

    Where there is room, it is perpendicular to the columns of what it is to stand `beside`.
    """
    cols = gram.shape[-1]
    raw = draw.take("real", rows, cols)
    if cols + sum(other.shape[-1] for other in beside) <= rows:
        others = (np.broadcast_to(x, (*raw.shape[:-1], x.shape[-1])) for x in beside)
        raw = np.concatenate([*others, raw], axis=-1)
    return draw.product(orthonormal(draw, raw)[..., -cols:], gram_factor(draw, gram))


def symmetric(raw: Array) -> Array:
    return np.where(np.tri(raw.shape[-1], dtype=bool), raw, raw.mT)


def semidefinite(draw: Draw, size: int, rank: Array | None = None) -> Array:
    factor = draw.take("real", size, size)
    if rank is not None:
        factor = factor * first(draw, rank, size)
    return draw.product(factor, factor.mT)


def with_diagonal(draw: Draw, diagonal: Array) -> Array:
    """A semidefinite matrix with a given column as its diagonal, such as a correlation matrix."""
    size = diagonal.shape[-2]
    directions = orthonormal(draw, draw.take("real", size, size)[..., None])[..., 0]
    roots = draw.sqrt(diagonal)
    cosines = draw.product(directions, directions.mT)
    return np.where(np.eye(size, dtype=bool), diagonal, cosines * roots * roots.mT)


def with_spectrum(draw: Draw, values: Array, rows: int, cols: int, alike: bool) -> Array:
    """U diag(values) Vᵀ for a row of values, where V is U if `alike`."""
    count = values.shape[-1]
    left = orthonormal(draw, draw.take("real", rows, count))
    right = left if alike else orthonormal(draw, draw.take("real", cols, count))
    return draw.product(left * values, right.mT)


def low_rank(draw: Draw, rank: Array, rows: int, cols: int, alike: bool) -> Array:
    count = min(rows, cols)
    left = draw.take("real", rows, count)
    right = left * draw.take("real", count, 1).mT if alike else draw.take("real", cols, count)
    return draw.product(left * first(draw, rank, count), right.mT)


def projector(draw: Draw, rank: Array, size: int, orthogonal: bool) -> Array:
    """U (WᵀU)⁺ Wᵀ is idempotent for any U and W, and symmetric if they are the same."""
    kept = first(draw, rank, size)
    onto = draw.take("real", size, size) * kept
    across = onto if orthogonal else draw.take("real", size, size) * kept
    core = draw.pinv(draw.product(across.mT, onto))
    return draw.product(draw.product(onto, core), across.mT)


def below_matrix(draw: Draw, top: Array) -> Array:
    """A matrix between 0 and a semidefinite D: D C (CᵀDC + EEᵀ)⁺ CᵀD, which reaches both."""
    size = top.shape[-1]
    factor = draw.take("real", size, size)
    image = draw.product(top, factor)
    core = draw.pinv(draw.product(factor.mT, image) + semidefinite(draw, size))
    return symmetric(draw.product(draw.product(image, core), image.mT))
