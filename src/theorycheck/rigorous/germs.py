"""Rational functions of ε, compared as they are for all small enough ε > 0.

They form an ordered field that contains the rationals, so formulas written for those work on them.
"""

from __future__ import annotations

from functools import total_ordering
from typing import Any

import numpy as np
from flint import fmpq, fmpq_poly

from theorycheck.rigorous import matrices
from theorycheck.rigorous.matrices import Matrix
from theorycheck.rigorous.numbers import ZERO, Number, Undefined, Unknown

_MAX_DEGREE = 400


def _lowest(polynomial: Any) -> tuple[int, Number]:
    return next((k, c) for k, c in enumerate(polynomial.coeffs()) if c != 0)


@total_ordering
class Germ:
    __slots__ = ("bottom", "top")

    def __init__(self, top: Any, bottom: Any = 1) -> None:
        top, bottom = fmpq_poly(top), fmpq_poly(bottom)
        if max(top.degree(), bottom.degree()) > _MAX_DEGREE:
            raise Unknown("a rational function has too high a degree")
        common = top.gcd(bottom) * bottom.leading_coefficient()
        self.top, self.bottom = top // common, bottom // common

    def __add__(self, other: Any) -> Germ:
        other = as_germ(other)
        if self.bottom == other.bottom:
            return Germ(self.top + other.top, self.bottom)
        return Germ(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: Any) -> Germ:
        other = as_germ(other)
        return Germ(self.top * other.top, self.bottom * other.bottom)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Germ:
        return Germ(-self.top, self.bottom)

    def __sub__(self, other: Any) -> Germ:
        return self + -other

    def __rsub__(self, other: Any) -> Germ:
        return -self + other

    def __truediv__(self, other: Any) -> Germ:
        return self * as_germ(other) ** -1

    def __rtruediv__(self, other: Any) -> Germ:
        return self**-1 * other

    def __pow__(self, count: int) -> Germ:
        if abs(count) > _MAX_DEGREE:
            raise Unknown("a rational function has too high a degree")
        if count < 0 and self == 0:
            raise Undefined("division by zero")
        top, bottom = (self.top, self.bottom) if count >= 0 else (self.bottom, self.top)
        return Germ(top ** abs(count), bottom ** abs(count))

    def __abs__(self) -> Germ:
        return -self if self < 0 else self

    def __eq__(self, other: object) -> bool:
        other = as_germ(other)
        return bool(self.top == other.top and self.bottom == other.bottom)

    def __lt__(self, other: Any) -> bool:
        gap = self - other
        return gap != 0 and bool(_lowest(gap.top)[1] * _lowest(gap.bottom)[1] < 0)

    def limit(self) -> Number:
        if self.bottom[0] == 0:
            raise Undefined("a limit is infinite")
        return self.top[0] / self.bottom[0]


EPSILON = Germ([0, 1])


def as_germ(value: Any) -> Germ:
    if isinstance(value, Germ):
        return value
    if not isinstance(value, int | fmpq):
        raise Unknown("an exact limit needs rational coefficients")
    return Germ([value])


def eliminated(a: Matrix) -> tuple[Matrix, list[int], Any]:
    """The reduced echelon form, its pivot columns, and the signed product of its pivots."""
    a, volume = matrices.entrywise(as_germ)(a), as_germ(1)
    pivots: list[int] = []
    for column in range(a.shape[1]):
        row = len(pivots)
        found = next((i for i in range(row, len(a)) if a[i, column] != 0), None)
        if found is None:
            continue
        a[[row, found]] = a[[found, row]]
        volume *= a[row, column] if found == row else -a[row, column]
        a[row] = a[row] / a[row, column]
        for i in range(len(a)):
            if i != row and a[i, column] != 0:
                a[i] = a[i] - a[row] * a[i, column]
        pivots.append(column)
    return a, pivots, volume


def determinant(a: Matrix) -> Any:
    _, pivots, volume = eliminated(a)
    return volume if len(pivots) == len(a) else ZERO


def inverse(a: Matrix) -> Matrix:
    echelon, pivots, _ = eliminated(np.hstack([a, matrices.identity(len(a))]))
    if pivots[-1] >= len(a):
        raise Undefined("a matrix is singular")
    return echelon[:, len(a) :]


def pseudo_inverse(a: Matrix) -> Matrix:
    echelon, pivots, _ = eliminated(a)
    if not pivots:
        return a.T
    rows, columns = echelon[: len(pivots)], a[:, pivots]
    return rows.T @ inverse(columns.T @ a @ rows.T) @ columns.T
