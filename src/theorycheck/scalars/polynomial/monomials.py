"""Polynomials with rational coefficients and rational exponents, in numbered variables.

Whoever builds one sees to it that a fractional exponent stands only on a nonnegative variable,
and a negative exponent only on a variable that is never zero. The laws of exponents then hold.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from theorycheck.budget import OutOfBudget

Number = Any  # an int or a Fraction
Monomial = tuple[tuple[int, Number], ...]  # sorted pairs of a variable and its exponent
LARGEST_PRODUCT = 40_000
LARGEST_FACTORED_DEGREE = 40


def _plain(number: Number) -> Number:
    """Integers hash and add much faster than fractions."""
    return number.numerator if number.denominator == 1 else number


@lru_cache(maxsize=100_000)
def product(a: Monomial, b: Monomial) -> Monomial:
    if not a or not b:
        return a or b
    exponents = dict(a)
    for variable, exponent in b:
        exponents[variable] = _plain(exponents.get(variable, 0) + exponent)
    return tuple(sorted(pair for pair in exponents.items() if pair[1]))


def raised(monomial: Monomial, power: Number) -> Monomial:
    return tuple((v, _plain(exponent * power)) for v, exponent in monomial) if power else ()


class Polynomial:
    __slots__ = ("terms",)

    def __init__(self, terms: Iterable[tuple[Monomial, Number]] = ()) -> None:
        total: dict[Monomial, Number] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        self.terms = {monomial: _plain(c) for monomial, c in total.items() if c}

    @staticmethod
    def constant(value: Number) -> Polynomial:
        return Polynomial([((), value)])

    @staticmethod
    def variable(index: int, exponent: Number = 1) -> Polynomial:
        return Polynomial([(raised(((index, 1),), exponent), 1)])

    def __iter__(self) -> Iterator[tuple[Monomial, Number]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __repr__(self) -> str:
        return f"Polynomial({list(self)})"

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial([*self, *other])

    def __neg__(self) -> Polynomial:
        return self.times((), -1)

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial) -> Polynomial:
        if len(self) * len(other) > LARGEST_PRODUCT:
            raise OutOfBudget
        return Polynomial((product(a, b), c * d) for a, c in self for b, d in other)

    def __pow__(self, power: int) -> Polynomial:
        if power <= 1:
            return self if power else ONE
        half = self ** (power // 2)
        return half * half * self if power % 2 else half * half

    def times(self, monomial: Monomial, factor: Number = 1) -> Polynomial:
        return Polynomial((product(own, monomial), c * factor) for own, c in self)

    def variables(self) -> list[int]:
        return sorted({variable for monomial in self.terms for variable, _ in monomial})

    def exponents(self, variable: int) -> list[Number]:
        return [dict(monomial).get(variable, 0) for monomial in self.terms]

    def common_monomial(self) -> Monomial:
        lowest = ((variable, min(self.exponents(variable))) for variable in self.variables())
        return tuple(pair for pair in lowest if pair[1])

    def leading_coefficient(self) -> Number:
        return self.terms[max(self.terms)]

    def factors(self) -> tuple[Number, list[tuple[Polynomial, int]]]:
        """A constant and irreducible factors, for a polynomial without negative exponents."""
        variables = self.variables()
        steps = [math.lcm(*(k.denominator for k in self.exponents(v))) for v in variables]
        table = {
            tuple(
                int(dict(m).get(v, 0) * step) for v, step in zip(variables, steps, strict=True)
            ): (fmpq(c.numerator, c.denominator))
            for m, c in self
        }
        if not variables or max(map(sum, table)) > LARGEST_FACTORED_DEGREE:
            return 1, [(self, 1)]

        def monomial(powers: tuple[int, ...]) -> Monomial:
            triples = zip(variables, powers, steps, strict=True)
            return tuple((v, _plain(Fraction(int(k), step))) for v, k, step in triples if k)

        def number(value: fmpq) -> Fraction:
            return Fraction(int(value.p), int(value.q))

        constant, found = fmpq_mpoly_ctx.get(("x", len(variables))).from_dict(table).factor()
        return number(constant), [
            (Polynomial((monomial(powers), number(c)) for powers, c in factor.terms()), int(power))
            for factor, power in found
        ]


ONE = Polynomial.constant(1)
ZERO = Polynomial()
