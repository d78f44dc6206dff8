"""Matrices of the form U D Vᵀ + cI, with D diagonal and orthonormal columns in U and V.

An inverse, a root or a power of one needs no letter: the function acts on its diagonal.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp

from theorycheck.algebra import sums, tables
from theorycheck.algebra.names import Range
from theorycheck.algebra.normal import Algebra
from theorycheck.algebra.words import Combination, Word, tidy
from theorycheck.terms import Term


@dataclass(frozen=True)
class Diagonalised:
    """left · diag(value) · rightᵀ + shift · I, where left is right unless the shift is 0."""

    left: Combination
    index: Term
    value: sp.Expr
    right: Combination
    shift: sp.Expr


def _is_orthonormal(algebra: Algebra, word: Word) -> bool:
    if not word:
        return True
    form = Combination.of(*word)
    return algebra.times(algebra.transposed(form), form) == Combination.identity(form.shape.cols)


def diagonalised(algebra: Algebra, form: Combination) -> Diagonalised | None:
    frames: set[tuple[Word, Word]] = set()
    middles = []
    for word, c in form:
        inside = [k for k, letter in enumerate(word) if letter.kind == "diagonal"]
        start, stop = (inside[0], inside[-1] + 1) if inside else (len(word) // 2,) * 2
        if len(inside) != stop - start:
            return None
        if word:
            frames.add((word[:start], word[stop:]))
            middles.append((word[start:stop], c))
    if len(frames) != 1 or not any(middle for middle, _ in middles):
        return None
    before, after = frames.pop()
    size = next(middle for middle, _ in middles if middle)[0].term.shape.rows
    left = Combination.of(*before) if before else Combination.identity(size)
    right = algebra.transposed(Combination.of(*after)) if after else Combination.identity(size)
    shift = form.coefficient()
    if len(right) != 1 or right.leading()[1] != 1 or (shift != 0 and left != right):
        return None
    if not (_is_orthonormal(algebra, before) and _is_orthonormal(algebra, right.leading()[0])):
        return None
    i = algebra.names.fresh_index(Range.up_to(size))
    value = sp.Add(
        *(
            c * sp.Mul(*(sums.entry_of_letter(algebra, d, i, i) for d in middle))
            for middle, c in middles
        )
    )
    if left.shape.rows == size:
        value, shift = value + shift, sp.S.Zero
    return Diagonalised(left, i, tidy(value), right, shift)


def function_of(
    algebra: Algebra, parts: Diagonalised, f: Callable[[sp.Expr], sp.Expr]
) -> Combination:
    """right · diag(f) · leftᵀ, where f(0) counts as 0 if there is no shift."""
    outside = f(parts.shift) if parts.shift != 0 else sp.S.Zero
    middle = tables.diagonal(algebra, parts.index, f(parts.value + parts.shift) - outside)
    result = algebra.times(parts.right, middle, algebra.transposed(parts.left))
    return result + Combination.identity(result.shape.rows, outside) if outside != 0 else result
