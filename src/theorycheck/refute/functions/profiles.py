"""Functions of one number, with their derivatives and the ranges of their slope and curvature."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, perm
from typing import Any, NamedTuple

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate import NoValue
from theorycheck.rigorous.numbers import ONE, Undefined

Array = Any  # floats or rigorous numbers


class Profile(NamedTuple):
    name: str
    derivative: Callable[[Array, int], Array]
    """(points, order) -> values. An entry at which there is none is NaN, or raises `Undefined`."""
    curvature: tuple[float, float]
    gentle: bool
    """Whether its slope stays within [-1, 1]."""
    rational: bool = True
    meaning: str = ""


def _call(op: T.Operator, *arrays: Array) -> Array:
    formula: Any = op.exact if arrays[0].dtype == object else op.floats
    return formula(*arrays)


def _ones(v: Array) -> Array:
    return np.full(v.shape, ONE if v.dtype == object else 1.0)


def _side(v: Array) -> Array:
    """The sign, undefined at 0."""
    sign = _call(T.SIGN, v)
    if v.dtype != object:
        return np.where(sign == 0, np.nan, sign)
    if (sign == 0).any():
        raise Undefined("a function has no derivative at its kink")
    return sign


def _huber(v: Array, order: int) -> Array:
    if order >= 2:
        inside = (1 + _side(1 - abs(v))) / 2
        return inside if order == 2 else 0 * inside
    slope = _call(T.MIN, _call(T.MAX, v, -_ones(v)), _ones(v))
    return slope if order else slope * (v - slope / 2)


def _kink(v: Array, order: int) -> Array:
    return _side(v) * int(order == 1) if order else abs(v)


def _monomial(power: int) -> Callable[[Array, int], Array]:
    def derivative(v: Array, order: int) -> Array:
        result = _ones(v) * perm(power, order)
        for _ in range(power - order):
            result = result * v
        return result

    return derivative


def _sine(v: Array, order: int) -> Array:
    return _call(T.COS if order % 2 else T.SIN, v) * (1 if order % 4 < 2 else -1)


def _log_cosh(v: Array, order: int) -> Array:
    if order == 0:
        return _call(T.LOG, _call(T.COSH, v)) if v.dtype == object else _float_log_cosh(v)
    if order > 3:
        raise NoValue("a derivative is of too high an order")
    slope = _call(T.TANH, v)
    return [slope, 1 - slope * slope, 2 * slope * (slope * slope - 1)][order - 1]


def _float_log_cosh(v: Array) -> Array:
    small = np.log1p(2 * np.sinh(np.clip(v, -1, 1) / 2) ** 2)
    return np.where(abs(v) < 1, small, np.logaddexp(v, -v) - np.log(2))


HUBER = Profile(
    "huber", _huber, (0, 1), True, meaning="huber(v) is v^2/2 for |v| ≤ 1, and else |v| - 1/2"
)
KINK = Profile("abs", _kink, (0, inf), True)
CUBE = Profile("cube", _monomial(3), (-inf, inf), False, meaning="cube(v) is v^3")
QUARTIC = Profile("quartic", _monomial(4), (0, inf), False, meaning="quartic(v) is v^4")
SINE = Profile("sin", _sine, (-1, 1), True, rational=False)
LOG_COSH = Profile(
    "logcosh", _log_cosh, (0, 1), True, rational=False, meaning="logcosh(v) is log(cosh(v))"
)
