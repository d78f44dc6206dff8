"""Intervals with exact rational ends, each open or closed, and their arithmetic."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, fmpq

from theorycheck.scalars.facts import Names

INF = math.inf
End = Any  # an int, a Fraction or an infinite float
LARGEST_EXACT_POWER = 64


class Range(NamedTuple):
    low: End = -INF
    high: End = INF
    low_open: bool = True
    high_open: bool = True
    because: Names = frozenset()

    def implies(self, op: str) -> bool:
        """Whether every member stands in the relation `op` to zero."""
        if op == ">=":
            return self.low >= 0
        if op == "==":
            return self.low >= 0 >= self.high
        positive = self.low > 0 or (self.low == 0 and self.low_open)
        return positive or (op == "!=" and self.scaled(-1).implies(">"))

    def plus(self, other: Range) -> Range:
        return Range(
            -INF if -INF in (self.low, other.low) else self.low + other.low,
            INF if INF in (self.high, other.high) else self.high + other.high,
            self.low_open or other.low_open,
            self.high_open or other.high_open,
            self.because | other.because,
        )

    def scaled(self, factor: End) -> Range:
        """Multiplied by a rational other than zero."""
        if factor == 1:
            return self
        low, high = _product(self.low, factor), _product(self.high, factor)
        if factor > 0:
            return Range(low, high, self.low_open, self.high_open, self.because)
        return Range(high, low, self.high_open, self.low_open, self.because)

    def times(self, other: Range) -> Range:
        corners = [
            (_product(a, b), (a_open or b_open) and (a != 0 or a_open) and (b != 0 or b_open))
            for a, a_open in ((self.low, self.low_open), (self.high, self.high_open))
            for b, b_open in ((other.low, other.low_open), (other.high, other.high_open))
        ]
        low, low_open = min(corners)
        high, high_open = max(corners, key=lambda corner: (corner[0], not corner[1]))
        return Range(low, high, low_open, high_open, self.because | other.because)

    def meet(self, other: Range) -> Range:
        raises = (other.low, other.low_open) > (self.low, self.low_open)
        lowers = (other.high, self.high_open) < (self.high, other.high_open)
        if not (raises or lowers):
            return self
        left, right = other if raises else self, other if lowers else self
        because = left.because | right.because
        return Range(left.low, right.high, left.low_open, right.high_open, because)

    def hull(self, other: Range) -> Range:
        low, low_open = min((self.low, self.low_open), (other.low, other.low_open))
        high, closed = max((self.high, not self.high_open), (other.high, not other.high_open))
        return Range(low, high, low_open, not closed, self.because | other.because)

    def magnitude(self) -> Range:
        if self.low >= 0:
            return self
        if self.high <= 0:
            return self.scaled(-1)
        return self.hull(self.scaled(-1))._replace(low=0, low_open=False)

    def maximum(self, other: Range) -> Range:
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        return self.hull(other)._replace(low=low, low_open=low_open)

    def reciprocal(self) -> Range:
        """Of a range without zero."""
        if self.low < 0:
            return self.scaled(-1).reciprocal().scaled(-1) if self.high <= 0 else EVERYTHING
        if self.high <= 0:  # empty
            return EVERYTHING
        low = 0 if self.high == INF else 1 / Fraction(self.high)
        high = INF if self.low == 0 else 0 if self.low == INF else 1 / Fraction(self.low)
        return Range(low, high, self.high_open, self.low_open or self.low == 0, self.because)

    def power(self, exponent: Fraction) -> Range:
        """Every real is allowed where the power is not defined."""
        if exponent < 0:
            return self.power(-exponent).reciprocal() if self.implies("!=") else EVERYTHING
        if exponent.denominator == 1 and exponent <= LARGEST_EXACT_POWER:
            k = int(exponent)
            base = self if k % 2 else self.magnitude()
            return base._replace(low=base.low**k, high=base.high**k)
        if self.low < 0:
            return EVERYTHING
        return self.image(lambda x: x ** ball(exponent) if x != 0 else x, NONNEGATIVE)

    def image(self, increasing: Callable[[arb], arb], values: Range) -> Range:
        """Under a strictly increasing function, all of whose values lie in `values`."""
        low = -INF if abs(self.low) == INF else _rounded_down(increasing(ball(self.low)))
        high = INF if abs(self.high) == INF else -_rounded_down(-increasing(ball(self.high)))
        low_open, high_open = self.low_open or low == -INF, self.high_open or high == INF
        return Range(low, high, low_open, high_open, self.because).meet(values)

    def integers(self) -> Range:
        low, high = self.low, self.high
        if abs(low) != INF:
            low = math.floor(low) + 1 if self.low_open else math.ceil(low)
        if abs(high) != INF:
            high = math.ceil(high) - 1 if self.high_open else math.floor(high)
        return Range(low, high, low == -INF, high == INF, self.because)


EVERYTHING = Range()
POSITIVE = Range(0, INF)
NONNEGATIVE = Range(0, INF, low_open=False)


def closed(low: End, high: End) -> Range:
    return Range(low, high, low == -INF, high == INF)


def ball(value: End) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def enclosing(value: arb) -> Range:
    return closed(_rounded_down(value), -_rounded_down(-value))


def _product(a: End, b: End) -> End:
    if a == 0 or b == 0:
        return 0
    if isinstance(a, float) or isinstance(b, float):
        return INF if (a > 0) == (b > 0) else -INF
    return a * b


def _rounded_down(value: arb) -> End:
    if not value.is_finite():
        return -INF
    guess = min(float(value.lower()), 1e300)
    for candidate in (guess, math.nextafter(guess, -INF)):
        if math.isfinite(candidate) and arb(candidate) <= value:
            return Fraction(candidate)
    return -INF
