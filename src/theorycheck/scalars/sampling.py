"""Floating-point values at seeded points that meet the facts.

Nothing here is part of a proof. It only tells the provers which attempts are hopeless.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from flint import arb

from theorycheck.scalars.balls import enclosure
from theorycheck.scalars.bounds import Bounds, linear_form
from theorycheck.scalars.facts import (
    Comparison,
    Fact,
    Formula,
    conjuncts,
    negation,
    normal_form,
    satisfies,
    symbols_of,
)
from theorycheck.scalars.ranges import INF, Range

POINTS = 400
CONFIRMATIONS = 4
CLEAR_MARGIN = 1e-7
ROUNDING = 1e-12
_WITHOUT_UNDERFLOW = (sp.Add, sp.Mul, sp.log, sp.Abs, sp.Max, sp.Min)


def _pointwise(function: Callable[..., Any]) -> Callable[..., np.ndarray]:
    def guarded(*values: float) -> float:
        try:
            return float(function(*values))
        except (ValueError, OverflowError, ZeroDivisionError, TypeError):
            return math.nan

    return np.vectorize(guarded, otypes=[float])


_gamma = _pointwise(math.gamma)
_FLOAT_FUNCTIONS: dict[type, Any] = {
    sp.Add: lambda *parts: reduce(np.add, parts),
    sp.Mul: lambda *parts: reduce(np.multiply, parts),
    sp.Max: lambda *parts: reduce(np.maximum, parts),
    sp.Min: lambda *parts: reduce(np.minimum, parts),
    sp.Pow: np.power,
    sp.Abs: np.abs,
    sp.ceiling: np.ceil,
    sp.erf: _pointwise(math.erf),
    sp.erfc: _pointwise(math.erfc),
    sp.gamma: _gamma,
    sp.loggamma: _pointwise(math.lgamma),
    sp.factorial: lambda n: _gamma(n + 1),
    sp.binomial: lambda n, k: _gamma(n + 1) / _gamma(k + 1) / _gamma(n - k + 1),
    sp.polygamma: _pointwise(lambda k, x: mpmath.fp.digamma(x) if k == 0 else math.nan),
} | {
    getattr(sp, name): getattr(np, name)
    for name in (
        *("exp", "log", "sign", "floor", "sin", "cos", "tan", "asin", "acos", "atan"),
        *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
    )
}


@lru_cache(maxsize=2_000)
def _constant(number: sp.Expr) -> np.ndarray:
    return np.full(POINTS, value if math.isfinite(value := float(number)) else np.nan)


@lru_cache(maxsize=2_000)
def _draws(name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Shares of an interval, distances from an end, and signs."""
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    special = rng.random(POINTS) < 0.15
    shares = np.where(special, rng.integers(0, 5, POINTS) / 4, rng.beta(0.7, 0.7, POINTS))
    distances = np.where(special, rng.integers(0, 3, POINTS), np.exp(rng.normal(0, 1.7, POINTS)))
    return shares, distances, rng.choice([-1.0, 1.0], POINTS)


@lru_cache(maxsize=2_000)
def _column(symbol: sp.Symbol, own: Range) -> np.ndarray:
    shares, distances, signs = _draws(symbol.name)
    low, high = _as_float(own.low), _as_float(own.high)
    if low > -INF:
        column = low + (shares * (high - low) if high < INF else distances)
    else:
        column = high - distances if high < INF else signs * distances
    return _within(own, np.round(column) if symbol.is_integer else column)


def _within(own: Range, column: np.ndarray) -> np.ndarray:
    low, high = _as_float(own.low), _as_float(own.high)
    above = column > low if own.low_open else column >= low
    under = column < high if own.high_open else column <= high
    return np.where(above & under, column, np.nan)


@lru_cache(maxsize=20_000)
def _may_underflow(e: sp.Basic) -> bool:
    """Whether `e` may be zero at a point through the limits of floats alone."""
    plain = e.is_Atom or (e.is_Pow and e.exp.is_Rational) or isinstance(e, _WITHOUT_UNDERFLOW)
    return not plain or any(map(_may_underflow, e.args))


class Samples:
    def __init__(self, facts: Sequence[Fact], bounds: Bounds) -> None:
        self._bounds = bounds
        self._values: dict[sp.Expr, np.ndarray] = {}
        self._met: dict[Formula, np.ndarray] = {}
        for fact in facts:
            for part in conjuncts(normal_form(fact.relation)):
                if isinstance(part, Comparison) and part.op == "==":
                    self._solve(part.gap)

    def _solve(self, zero: sp.Expr) -> None:
        """Random points never meet an equation, so let it decide one of its symbols."""
        for term, coefficient in linear_form(zero).items():
            if term.is_Symbol and term not in self._values and not term.is_integer:
                rest = zero - sp.Rational(coefficient) * term
                if not rest.has(term):
                    solved = -self.values(rest) / float(coefficient)
                    self._values[term] = _within(self._bounds.of(term, 1), solved)
                    return

    def _column(self, symbol: sp.Symbol) -> np.ndarray:
        return _column(symbol, self._bounds.of(symbol, 1)._replace(because=frozenset()))

    def values(self, e: sp.Expr) -> np.ndarray:
        """The value at each point; not a number where it is undefined or unknown."""
        if (found := self._values.get(e)) is None:
            found = self._values[e] = self._evaluate(e)
        return found

    def _evaluate(self, e: sp.Expr) -> np.ndarray:
        if e.is_Symbol:
            return self._column(e)
        if e.is_Rational or e.is_Float or e.is_NumberSymbol:
            return _constant(e)
        if isinstance(e, sp.Piecewise):
            chosen = [self._meets(normal_form(piece.cond)) for piece in e.args]
            return np.select(chosen, [self.values(piece.expr) for piece in e.args], np.nan)
        if e.func not in _FLOAT_FUNCTIONS:
            return _constant(sp.nan)
        arguments = [self.values(argument) for argument in e.args]
        with np.errstate(all="ignore"):
            found = _FLOAT_FUNCTIONS[e.func](*arguments)
            return found + 0 * found  # which makes an infinity unknown

    def _size(self, gap: sp.Expr) -> np.ndarray:
        return reduce(np.add, (np.abs(self.values(term)) for term in sp.Add.make_args(gap)))

    def _meets(self, formula: Formula) -> np.ndarray:
        """Where the formula holds beyond doubt about rounding."""
        if formula not in self._met:
            if isinstance(formula, Comparison):
                with np.errstate(all="ignore"):
                    self._met[formula] = self._compares(formula)
            else:
                join = np.logical_and if formula.op == "and" else np.logical_or
                start = np.full(POINTS, formula.op == "and")
                self._met[formula] = reduce(join, map(self._meets, formula.parts), start)
        return self._met[formula]

    def _compares(self, comparison: Comparison) -> np.ndarray:
        gap, size = self.values(comparison.gap), self._size(comparison.gap)
        clear = np.abs(gap) > CLEAR_MARGIN * size + ROUNDING
        if comparison.op == "==":
            return np.abs(gap) <= ROUNDING * size
        if comparison.op == "!=":
            return clear
        tie = comparison.op == ">=" and not _may_underflow(comparison.gap)
        return (clear & (gap > 0)) | (tie & (gap == 0))

    def where(self, facts: Sequence[Fact], also: Formula) -> np.ndarray:
        """The points that meet the facts and one more formula."""
        chosen = self._meets(also)
        for fact in facts:
            if not chosen.any():
                break
            chosen = chosen & self._meets(normal_form(fact.relation))
        return chosen

    def breaks(self, facts: Sequence[Fact], claim: Formula) -> bool:
        """Whether the claim fails at a point. Balls overrule a failure that rounding caused."""
        denial = negation(claim)
        if not self.where(facts, denial).any():
            return False
        if not (isinstance(denial, Comparison) and denial.gap.has(sp.Function)):
            return True
        for point in self.points(facts, denial, symbols_of(claim), CONFIRMATIONS):
            gap = enclosure(denial.gap, {symbol: arb(value) for symbol, value in point.items()})
            if not gap.is_finite() or satisfies(gap, denial.op):
                return True
        return False

    def points(
        self, facts: Sequence[Fact], also: Formula, symbols: Iterable[sp.Symbol], most: int = POINTS
    ) -> list[dict[sp.Symbol, float]]:
        """The values of these symbols at the points that meet the facts."""
        columns = {symbol: self.values(symbol) for symbol in sp.ordered(symbols)}
        chosen = reduce(np.logical_and, map(np.isfinite, columns.values()), self.where(facts, also))
        return [
            {symbol: float(column[index]) for symbol, column in columns.items()}
            for index in np.flatnonzero(chosen)[:most]
        ]


def _as_float(end: Any) -> float:
    return float(end) if abs(end) < 1e300 else INF if end > 0 else -INF
