"""Closed forms of sums and products over integers.

A finite sum is accepted only if it telescopes back to the summand. An infinite one is the limit
of that form, or one of a few standard series. The binomial theorem is built in.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import sympy as sp
from sympy.functions.combinatorial.numbers import stirling

from theorycheck.budget import Budget, OutOfBudget
from theorycheck.scalars.calculus.cases import (
    in_cases,
    powers_of,
    proposed,
    total,
    with_equation,
    zero_or_not,
)
from theorycheck.scalars.facts import Comparison, Fact, at_most, below, equal, fresh_symbol
from theorycheck.scalars.identities import affine, cancels, substituted
from theorycheck.scalars.limits.approach import INFINITIES, Path, limit_along, parameter_signs
from theorycheck.scalars.rewriting import is_integer, simplified
from theorycheck.scalars.signs import Signs

DEEPEST_SPLIT = 2
LONGEST_WRITTEN_OUT = 30


def closed_sum(
    e: sp.Expr, index: sp.Symbol, low: sp.Expr, high: sp.Expr, facts: Sequence[Fact], budget: Budget
) -> sp.Expr | None:
    """The sum from `low` to `high` inclusive: 0 if that is empty, None if it may diverge."""
    return _closed(_Range.sum, sp.Add, e, index, low, high, facts, budget)


def closed_product(
    e: sp.Expr, index: sp.Symbol, low: sp.Expr, high: sp.Expr, facts: Sequence[Fact], budget: Budget
) -> sp.Expr | None:
    """The product from `low` to `high` inclusive: 1 if that is empty."""
    return _closed(_Range.product, sp.Mul, e, index, low, high, facts, budget)


def _closed(
    method: Callable[[_Range, sp.Expr], sp.Expr | None],
    join: type,
    e: sp.Expr,
    index: sp.Symbol,
    low: sp.Expr,
    high: sp.Expr,
    facts: Sequence[Fact],
    budget: Budget,
) -> sp.Expr | None:
    e, low, high = sp.S(e), sp.S(low), sp.S(high)
    signs = parameter_signs(Signs(facts), index)
    if not is_integer(low) or not (high == sp.oo or is_integer(high)) or (high - low).has(index):
        return None
    i = fresh_symbol({index, *signs.symbols, *sp.Tuple(e, low, high).free_symbols}, integer=True)
    e = e.xreplace({index: i})

    def compute(world: Signs) -> sp.Expr | None:
        if high != sp.oo and world.holds(below(high, low)):
            return join()
        span = _Range(i, low, high, world, budget)
        if not span.inside.defined(e):
            return None
        if (high - low).is_Integer and high - low < LONGEST_WRITTEN_OUT:
            return join(*(e.xreplace({i: low + j}) for j in range(high - low + 1)))
        return method(span, e)

    with suppress(OutOfBudget):
        if high == sp.oo or signs.holds(at_most(low, high)):
            return compute(signs)
        empty = equal(high, low - 1) if signs.holds(at_most(low - 1, high)) else below(high, low)
        return in_cases([[at_most(low, high)], [empty]], compute, signs)
    return None


class _Range:
    """Integers from low to high, at least one of them."""

    def __init__(
        self, i: sp.Symbol, low: sp.Expr, high: sp.Expr, signs: Signs, budget: Budget
    ) -> None:
        self.i, self.low, self.high, self.signs, self.budget = i, low, high, signs, budget
        self.inside = signs.given(at_most(low, i), *([] if high == sp.oo else [at_most(i, high)]))

    def _under(self, signs: Signs) -> _Range:
        return _Range(self.i, self.low, self.high, signs, self.budget)

    def sum(self, e: sp.Expr, splits: int = DEEPEST_SPLIT) -> sp.Expr | None:
        self.budget.spend(2)
        if (found := self._standard(e)) is not None:
            return found
        if not e.has(sp.binomial, sp.factorial) or self.high != sp.oo:
            for partial in self._partial_sums(e):
                if self._telescopes(partial, e):
                    return self._at_the_end(partial)
                if splits and (cases := zero_or_not(partial, self.i, self.signs)):

                    def within(world: Signs) -> sp.Expr | None:
                        span = self._under(world)
                        return span.sum(with_equation(e, span.inside, [self.i]), splits - 1)

                    return in_cases(cases, within, self.signs)
        if self.high != sp.oo and splits and e.free_symbols & self.high.free_symbols:
            backwards = e.xreplace({self.i: self.low + self.high - self.i})
            if len(backwards.free_symbols) < len(e.free_symbols):
                return self.sum(backwards, splits - 1)
        terms = sp.Add.make_args(sp.expand_mul(e, deep=False))
        return total(terms, lambda term: self.sum(term, splits)) if len(terms) > 1 else None

    def _partial_sums(self, e: sp.Expr) -> Iterator[sp.Expr]:
        """Guesses at the sum from low to i."""
        i, low = self.i, self.low
        if not e.has(i):
            yield e * (i - low + 1)
            return
        if e.is_Add and not e.is_rational_function(i):
            for way in (True, False):
                part = sp.Add(*(t for t in e.args if t.could_extract_minus_sign() == way))
                yield part - part.xreplace({i: low - 1})
        constant, powers = powers_of(e, i)
        if len(powers) == 1 and powers[0][1] == 1 and isinstance(powers[0][0], sp.log):
            last = fresh_symbol({i, *e.free_symbols, *self.inside.symbols}, integer=True)
            span = _Range(i, low, last, self.signs.given(at_most(low, last)), self.budget)
            factor = powers[0][0].args[0]
            if (found := span.product(factor)) is not None:
                yield constant * sp.log(found.xreplace({last: i}))
        j = fresh_symbol({i, *e.free_symbols, *low.free_symbols}, integer=True)
        yield from proposed(lambda: sp.summation(e.xreplace({i: j}), (j, low, i)), self.budget)

    def _telescopes(self, partial: sp.Expr, e: sp.Expr) -> bool:
        i, later = self.i, self.inside.given(at_most(self.low + 1, self.i))
        self.budget.spend(5)
        if not self.inside.defined(partial):
            return False
        first = substituted(partial - e, {i: self.low}, self.signs)
        previous = substituted(partial, {i: i - 1}, later)
        if first is None or previous is None:
            return False
        return cancels(first, self.signs) and cancels(partial - previous - e, later)

    def _at_the_end(self, partial: sp.Expr) -> sp.Expr | None:
        if self.high.is_Integer and self.high > 2000 and partial.has(sp.harmonic):
            return None  # SymPy would add up all the fractions
        if self.high != sp.oo:
            return partial.xreplace({self.i: self.high})
        value = limit_along(partial, Path(self.i, sp.oo), self.signs, self.budget)
        return None if value is None or value.has(*INFINITIES) else value

    def _standard(self, e: sp.Expr) -> sp.Expr | None:
        """A polynomial times a geometric term, weighted by C(n, i), 1/i!, 1/i or a power of i."""
        i, low, high = self.i, self.low, self.high
        if not (low.is_Integer and 0 <= low <= LONGEST_WRITTEN_OUT):
            return None
        constant, powers = powers_of(e, i)
        polynomial, rising, falling, weights = sp.S.One, sp.S.One, sp.S.One, []
        for base, exponent in powers:
            line = affine(exponent, i)
            if (base**exponent).is_polynomial(i):
                polynomial *= base**exponent
            elif base.has(i) or line is None:
                weights.append(base**exponent)
            elif high != sp.oo and line == (-1, high):
                falling *= base
            elif self.signs.defined(base ** line[0]) and self.signs.defined(base ** line[1]):
                rising *= base ** line[0]
                constant *= base ** line[1]
            else:
                return None
        weight = sp.Mul(*weights)
        if high == sp.oo and weight == sp.gamma(i + 1) ** -1:
            weight = 1 / sp.factorial(i)
        if weight == 1 / sp.factorial(i) and high == sp.oo:
            whole = _with_moments(polynomial, i, lambda j: rising**j * sp.exp(rising))
        elif weight == sp.binomial(high, i, evaluate=False) and self.signs.holds(at_most(0, high)):
            whole = _with_moments(polynomial, i, lambda j: self._binomial(j, rising, falling))
        else:
            return self._by_powers(constant, polynomial * weight, rising) if high == sp.oo else None
        term = polynomial * weight * rising**i * (1 if high == sp.oo else falling ** (high - i))
        if not self.signs.defined(whole):
            return None
        return constant * (whole - sp.Add(*(term.xreplace({i: sp.Integer(j)}) for j in range(low))))

    def _binomial(self, j: int, a: sp.Expr, b: sp.Expr) -> sp.Expr:
        """The sum of i(i − 1)…(i − j + 1) C(n, i) a^i b^(n − i). It is 0 for n < j."""
        n = self.high
        steps = n - j if self.signs.nonzero(a + b) or self.signs.nonnegative(n - j) else None
        power = (a + b) ** (sp.Max(n - j, 0) if steps is None else steps)
        return sp.Mul(*(n - k for k in range(j))) * a**j * power

    def _by_powers(self, constant: sp.Expr, weight: sp.Expr, ratio: sp.Expr) -> sp.Expr | None:
        i, signs = self.i, self.signs
        base, exponent = weight.as_base_exp()
        if base != i or exponent.has(i) or self.low < 1:
            return None
        if exponent == -1 and signs.nonnegative(1 + ratio) and signs.positive(1 - ratio):
            whole = -sp.log(1 - ratio)
        elif ratio in (1, -1) and signs.positive(-exponent - 1):
            whole = sp.zeta(-exponent) * (1 if ratio == 1 else 2 ** (1 + exponent) - 1)
        else:
            return None
        head = sp.Add(*(sp.Integer(j) ** exponent * ratio**j for j in range(1, self.low)))
        return constant * (whole - head)

    def product(self, e: sp.Expr) -> sp.Expr | None:
        i = self.i
        self.budget.spend(5)
        if not self.inside.defined(e):
            return None
        if self.high == sp.oo:
            last = fresh_symbol({i, *e.free_symbols, *self.inside.symbols}, integer=True)
            span = _Range(i, self.low, last, self.signs.given(at_most(self.low, last)), self.budget)
            partial = span.product(e)
            return None if partial is None else self._at_the_end(partial.xreplace({last: i}))
        constant, powers = powers_of(sp.factor(e) if e.is_rational_function(i) else e, i)
        result = constant ** (self.high - self.low + 1)
        for base, exponent in powers:
            if not base.has(i):
                usable = self.signs.positive(base) or (
                    is_integer(exponent) and self.inside.nonnegative(exponent)
                )
                exponent = self.sum(exponent) if usable else None
            elif exponent.has(i) or not (exponent.is_Integer or self.inside.positive(base)):
                return None
            else:
                base = self._linear_product(base)
            if base is None or exponent is None:
                return None
            result *= base**exponent
        return simplified(result, self.signs)

    def _linear_product(self, e: sp.Expr) -> sp.Expr | None:
        """A progression that keeps its sign gives a ratio of gamma functions."""
        line, count = affine(e, self.i), self.high - self.low + 1
        if line is None or not self.signs.nonzero(line[0]):
            return None
        shift = sp.expand_mul(line[1] / line[0])
        for way, smallest in ((1, self.low + shift), (-1, -self.high - shift)):
            if self.signs.holds(Comparison(smallest, ">")):
                return (way * line[0]) ** count * sp.gamma(smallest + count) / sp.gamma(smallest)
        return None


def _with_moments(polynomial: sp.Expr, i: sp.Symbol, moment: Callable[[int], sp.Expr]) -> sp.Expr:
    """The weighted sum of a polynomial, from those of the falling factorials of i."""
    return sp.Add(
        *(
            c * stirling(k, j) * moment(j)
            for (k,), c in sp.Poly(polynomial, i).terms()
            for j in range(k + 1)
        )
    )
