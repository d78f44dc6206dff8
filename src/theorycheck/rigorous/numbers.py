"""Real numbers as exact rationals (`fmpq`) or as balls (`arb`) that enclose them.

Comparisons are three-valued: true, false, or the exception `Unknown`. Never compare two
`Number`s with Python's operators, which answer "no" when they mean "cannot tell".
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

Number = Any  # fmpq | arb; python-flint's own annotations do not cover mixed arithmetic

ZERO, ONE = fmpq(0), fmpq(1)

# Exact powers and factorials above this many bits become balls.
MAX_EXACT_BITS = 200_000


class Undefined(Exception):
    """An argument certainly lies outside an operator's domain."""


class Unknown(Exception):
    """The balls are too wide to tell, or there is no rigorous method."""


def rational(value: int | float | Fraction) -> Number:
    return fmpq(*value.as_integer_ratio())


def is_exact(x: Number) -> bool:
    return isinstance(x, fmpq)


def point(x: Number) -> Number:
    """A ball of radius zero as a rational. FLINT crashes on one with an enormous exponent."""
    if not x.is_finite() or abs(x.man_exp()[1]) >= MAX_EXACT_BITS:
        raise Unknown("a value is too large or too small to write as a fraction")
    return x.fmpq()


def tightened(x: Number) -> Number:
    """A ball of radius zero as a rational, so that what follows stays exact."""
    if is_exact(x):
        return x
    if not x.is_finite():
        raise Unknown("a value overflowed or was too close to the edge of a domain")
    if x.is_exact() and abs(x.man_exp()[1]) < MAX_EXACT_BITS:
        return x.fmpq()
    return x


def sign(x: Number) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Unknown("a value is too close to zero to tell its sign")


def is_integer(x: Number) -> bool:
    if is_exact(x):
        return bool(x.q == 1)
    if x.contains_integer():
        raise Unknown("a value is too close to an integer")
    return False


def integer(x: Number) -> int:
    if not is_integer(x):
        raise Undefined("an integer was expected")
    return int(x.p)


def maximum(a: Number, b: Number) -> Number:
    if a >= b:
        return a
    return b if b >= a else arb(a).max(arb(b))


def minimum(a: Number, b: Number) -> Number:
    return -maximum(-a, -b)


def nonnegative_root(x: Number, degree: int = 2) -> Number:
    """The root of a number that is known not to be negative, though its ball may reach below 0."""
    if is_exact(x):
        root = fmpq(x.p.root(degree), x.q.root(degree))
        return root if root**degree == x else arb(x).root(degree)
    if x > 0:
        return x.root(degree)
    return ZERO if x == 0 else arb(0).union(x.abs_upper().root(degree))


def power(base: Number, exponent: Number) -> Number:
    """`base ** exponent` inside its domain, with 0 ** 0 = 1."""
    if is_exact(exponent) and exponent.height_bits() <= 32:
        if 1 < exponent.q <= 64:
            return power(nonnegative_root(base, int(exponent.q)), fmpq(exponent.p))
        if exponent.q == 1:
            return _integer_power(base, int(exponent.p))
    if base == 0:
        return ZERO if sign(exponent) else ONE
    return ONE if base == ONE else arb(base) ** arb(exponent)


def _integer_power(base: Number, exponent: int) -> Number:
    if is_exact(base) and base.height_bits() * abs(exponent) <= MAX_EXACT_BITS:
        return base**exponent
    base = arb(base)
    if exponent >= 0 and base.contains(0):
        # Arb gives NaN for a power of a ball around zero.
        return arb(0, (base.abs_upper() ** exponent).abs_upper()) if exponent else ONE
    return base**exponent


def by_balls(method: str, exact_at: Mapping[int, int] | None = None) -> Callable[[Number], Number]:
    """One of Arb's functions, exact at the few points where its value is an integer."""
    table = {fmpq(x): fmpq(y) for x, y in (exact_at or {}).items()}

    def function(x: Number) -> Number:
        if is_exact(x) and x in table:
            return table[x]
        return getattr(arb(x), method)()

    return function


def gamma(x: Number) -> Number:
    if is_exact(x) and x.q == 1 and 0 < x < MAX_EXACT_BITS // 20:
        return fmpq(x.p.fac_ui(int(x.p) - 1))
    return arb(x).gamma()


def binomial(n: Number, k: Number) -> Number:
    """n(n-1)...(n-k+1) / k! for an integer k, and 0 when k is negative."""
    count = integer(k)
    if count < 0:
        return ZERO
    if is_exact(n) and n.q == 1 and n >= 0 and (count > n or n < MAX_EXACT_BITS):
        return fmpq(n.p.bin_uiui(int(n.p), count)) if count <= n else ZERO
    if count.bit_length() > 32:
        raise Unknown("a binomial coefficient is too large to compute")
    return arb(n).bin(count)
