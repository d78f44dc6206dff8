"""Bound propagation: the range of an expression from its structure and from single facts.

Every fact is read as a linear form in its terms. To bound a sum, subtract a multiple of a fact
that shares a term with it, and bound the rest with one level less of depth. A partial function
whose argument may leave its domain gets no bound at all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, reduce

import sympy as sp
from flint import arb

from theorycheck.scalars.facts import Comparison, Fact, conjuncts, normal_form
from theorycheck.scalars.ranges import (
    EVERYTHING,
    INF,
    NONNEGATIVE,
    POSITIVE,
    Range,
    closed,
    enclosing,
)
from theorycheck.scalars.rewriting import branches, is_integer

LinearForm = dict[sp.Expr, Fraction | int]
DEEPEST = 2
_UNIT = closed(-1, 1)
_HALF_PI = Fraction(15708, 10000)  # rounded up
_RANGE_OF_GAP = {">": POSITIVE, ">=": NONNEGATIVE, "==": closed(0, 0)}

# Strictly increasing functions: the enclosure, the domain and the values.
_INCREASING: dict[type, tuple[Callable[[arb], arb], Range, Range]] = {
    sp.exp: (arb.exp, EVERYTHING, POSITIVE),
    sp.log: (arb.log, POSITIVE, EVERYTHING),
    sp.sinh: (arb.sinh, EVERYTHING, EVERYTHING),
    sp.tanh: (arb.tanh, EVERYTHING, Range(-1, 1)),
    sp.erf: (arb.erf, EVERYTHING, Range(-1, 1)),
    sp.atan: (arb.atan, EVERYTHING, Range(-_HALF_PI, _HALF_PI)),
    sp.asin: (arb.asin, _UNIT, Range(-_HALF_PI, _HALF_PI)),
    sp.asinh: (arb.asinh, EVERYTHING, EVERYTHING),
    sp.acosh: (arb.acosh, closed(1, INF), NONNEGATIVE),
    sp.atanh: (arb.atanh, Range(-1, 1), EVERYTHING),
}
CONSTANTS = {sp.pi: arb.pi, sp.E: arb.const_e, sp.EulerGamma: arb.const_euler}


def is_increasing(function: type) -> bool:
    """Strictly, on its whole domain."""
    return function in _INCREASING


def fraction(number: sp.Expr) -> Fraction:
    exact = number if number.is_Rational else sp.Rational(number)
    return Fraction(int(exact.p), int(exact.q))


def _plain(number: sp.Expr) -> Fraction | int:
    """Integers are much faster than fractions, but must never be divided."""
    return int(number.p) if number.is_Integer else fraction(number)


@lru_cache(maxsize=20_000)
def linear_form(e: sp.Expr) -> LinearForm:
    form: LinearForm = {}
    for summand in sp.Add.make_args(e):
        coefficient, term = summand.as_coeff_Mul(rational=True)
        form[term] = form.get(term, 0) + _plain(coefficient)
    return {term: coefficient for term, coefficient in form.items() if coefficient}


@lru_cache(maxsize=5_000)
def declared_range(symbol: sp.Symbol) -> Range:
    if symbol.is_nonnegative:
        return POSITIVE if symbol.is_positive else NONNEGATIVE
    if symbol.is_nonpositive:
        return (POSITIVE if symbol.is_negative else NONNEGATIVE).scaled(-1)
    return EVERYTHING


@lru_cache(maxsize=20_000)
def _linear_facts(fact: Fact) -> list[tuple[LinearForm, Range]]:
    found = []
    for part in conjuncts(normal_form(fact.relation)):
        if not isinstance(part, Comparison) or part.op == "!=":
            continue
        form = linear_form(part.gap)
        values = _RANGE_OF_GAP[part.op]._replace(because=frozenset([fact.name]))
        found.append(
            (form, values.integers() if part.op == ">" and is_integer(part.gap) else values)
        )
        # An upper bound on |x| or on a maximum bounds each of its branches.
        for term, c in form.items() if part.op != "==" else ():
            if isinstance(term, sp.Min if c > 0 else sp.Abs | sp.Max):
                for _, branch in branches(term):
                    gap = part.gap + sp.Rational(c) * (branch - term)
                    found += _linear_facts(Fact(Comparison(gap, part.op), fact.name))
                break
    return found


class Bounds:
    def __init__(self, facts: Iterable[Fact]) -> None:
        self._facts_with: dict[sp.Expr, list[tuple[LinearForm, Range]]] = {}
        self._known: dict[tuple[sp.Expr, int], Range] = {}
        for fact in facts:
            for form, values in _linear_facts(fact):
                for term in form:
                    if term is not sp.S.One:
                        self._facts_with.setdefault(term, []).append((form, values))

    def of(self, e: sp.Expr, depth: int = DEEPEST) -> Range:
        if (found := self._known.get((e, depth))) is None:
            found = self._by_structure(e, depth)
            if depth and not e.is_Number:
                found = self._by_facts(linear_form(e), found, depth)
            found = self._known[e, depth] = found.integers() if is_integer(e) else found
        return found

    def _by_facts(self, form: LinearForm, found: Range, depth: int) -> Range:
        for term, coefficient in form.items():
            for fact, values in self._facts_with.get(term, ()):
                own = fact[term]
                multiple = coefficient * own if own in (1, -1) else Fraction(coefficient, own)
                total = values.scaled(multiple)
                for other in form | fact:
                    if rest := form.get(other, 0) - multiple * fact.get(other, 0):
                        total = total.plus(self.of(other, depth - 1).scaled(rest))
                        if total.low == -INF and total.high == INF:
                            break
                found = found.meet(total)
        return found

    def _by_structure(self, e: sp.Expr, depth: int) -> Range:
        if e.is_Rational or e.is_Float:
            return closed(_plain(e), _plain(e))
        if e.is_Symbol:
            return declared_range(e)
        if e in CONSTANTS:
            return enclosing(CONSTANTS[e]())
        if isinstance(e, sp.Piecewise):
            if e.args[-1].cond is not sp.true:
                return EVERYTHING
            return reduce(Range.hull, (self.of(piece.expr, depth) for piece in e.args))
        if not e.args or not all(isinstance(argument, sp.Expr) for argument in e.args):
            return EVERYTHING
        parts = [self.of(argument, depth) for argument in e.args]
        if e.is_Add:
            return reduce(Range.plus, parts)
        if e.is_Mul:
            return reduce(Range.times, parts)
        if e.is_Pow:
            return _power(e.exp, *parts)
        if isinstance(e, sp.Max):
            return reduce(Range.maximum, parts)
        if isinstance(e, sp.Min):
            return reduce(Range.maximum, (part.scaled(-1) for part in parts)).scaled(-1)
        return _function(e.func, parts[0]) if len(parts) == 1 else EVERYTHING


def _power(exponent: sp.Expr, base: Range, exponents: Range) -> Range:
    if exponent.is_Rational and exponent != 0:
        return base.power(fraction(exponent))
    if base.implies(">"):
        return _function(sp.exp, _function(sp.log, base).times(exponents))
    if base.implies(">=") and exponents.implies(">="):
        values = closed(0, 1) if base.high <= 1 else NONNEGATIVE
        return values._replace(because=base.because | exponents.because)
    return EVERYTHING


def _function(function: type, x: Range) -> Range:
    if function in _INCREASING:
        enclosure, domain, values = _INCREASING[function]
        return x.image(enclosure, values) if x.meet(domain) is x else EVERYTHING
    if function is sp.Abs:
        return x.magnitude()
    if function is sp.cosh:
        return x.magnitude().image(arb.cosh, closed(1, INF))
    if function is sp.erfc:
        return x.scaled(-1).image(lambda y: (-y).erfc(), Range(0, 2))
    if function is sp.acos and x.meet(_UNIT) is x:
        return x.scaled(-1).image(lambda y: (-y).acos(), closed(0, 2 * _HALF_PI))
    if function is sp.floor:
        return x.plus(Range(-1, 0, high_open=False))
    if function is sp.ceiling:
        return x.plus(Range(0, 1, low_open=False))
    if function is sp.factorial:
        return _function(sp.gamma, x.plus(closed(1, 1)))
    if function is sp.gamma and x.implies(">"):
        if x.low == x.high or x.low >= 2:
            return x.image(arb.gamma, POSITIVE)
        return POSITIVE._replace(because=x.because)
    if function in (sp.sin, sp.cos) and x.low >= -1.5 and x.high <= 1.5:
        if function is sp.sin:
            return x.image(arb.sin, _UNIT)
        return x.magnitude().scaled(-1).image(arb.cos, _UNIT)
    return _UNIT if function in (sp.sin, sp.cos, sp.sign) else EVERYTHING
