"""Limits and eventual signs as x tends to infinity, by Gruntz's method.

An expression is expanded in powers of its fastest-varying part w, with coefficients that vary
more slowly than any power of w. Each expansion carries the order of its error. Nothing is
assumed about parameters: a sign that matters and is not known raises `Undecided`, and the caller
splits into cases.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cmp_to_key, reduce

import sympy as sp

from theorycheck.budget import Budget
from theorycheck.scalars.identities import cancels
from theorycheck.scalars.signs import Signs

LENGTHS = (1, 2, 4, 7)  # Taylor terms in successive attempts
DEEPEST_RECURSION = 30
Term = tuple[sp.Expr, sp.Expr]  # an exponent of w and its coefficient


class Undecided(Exception):
    """The answer depends on the sign of an expression in the parameters."""

    def __init__(self, quantity: sp.Expr) -> None:
        self.quantity = quantity


class Unsupported(Exception):
    """The expression is outside the method, or is not eventually defined."""


class _TooShort(Exception):
    """Every known term cancelled."""


class Tail(sp.Function):
    """The part of a special function, at 1/u, that has an asymptotic series as u tends to 0."""

    is_real = True

    @staticmethod
    def coefficient(j: int, *parameters: sp.Expr) -> sp.Expr:
        raise NotImplementedError


class StirlingTail(Tail):
    @staticmethod
    def coefficient(j: int, *parameters: sp.Expr) -> sp.Expr:
        return sp.bernoulli(j + 1) / (j * (j + 1)) if j else sp.S.Zero


class PolygammaTail(Tail):
    @staticmethod
    def coefficient(j: int, *parameters: sp.Expr) -> sp.Expr:
        (order,) = parameters
        if j < max(order, 1):
            return sp.S.Zero
        size = sp.factorial(j - 1) / sp.factorial(j - order)
        return (-1) ** (order + 1) * sp.bernoulli(j - order, 1) * size


class GaussianTail(Tail):
    @staticmethod
    def coefficient(j: int, *parameters: sp.Expr) -> sp.Expr:
        return sp.factorial2(j - 2) / sp.Integer(-2) ** (j // 2) if j % 2 else sp.S.Zero


@dataclass(frozen=True)
class _Series:
    terms: tuple[Term, ...]  # by increasing exponent, all below the order
    order: sp.Expr | None = None  # the error is smaller than every lower power; None if exact

    @property
    def start(self) -> sp.Expr | None:
        return self.terms[0][0] if self.terms else self.order


class Asymptotics:
    """For expressions that are eventually defined, in the form that `approach` gives them."""

    def __init__(self, x: sp.Symbol, signs: Signs, budget: Budget) -> None:
        self.x, self.signs, self.budget = x, signs, budget
        self._leading: dict[tuple[sp.Expr, bool], Term] = {}
        self._signs: dict[sp.Expr, int] = {}
        self._depth = 0

    def limit(self, e: sp.Expr) -> sp.Expr:
        if not e.has(self.x):
            return e
        exponent, coefficient = self._lead(e, exactly=False)
        decay = self.sign(exponent)
        if decay == 0:
            if coefficient == e:
                raise Unsupported
            return self.limit(coefficient)
        return sp.S.Zero if decay > 0 else self.sign(coefficient) * sp.oo

    def sign(self, e: sp.Expr) -> int:
        if e.is_Rational:
            return (e.p > 0) - (e.p < 0)
        if e not in self._signs:
            if not e.has(self.x):
                self._signs[e] = self._constant_sign(e)
            elif self.signs.structural.positive(e):
                self._signs[e] = 1
            else:
                self._signs[e] = self.sign(self._lead(e, exactly=True)[1])
        return self._signs[e]

    def is_zero(self, e: sp.Expr) -> bool:
        """Whether it is eventually zero. If not, it is eventually never zero."""
        return not (not e.has(self.x) and self.signs.nonzero(e)) and self.sign(e) == 0

    def _constant_sign(self, e: sp.Expr) -> int:
        self.budget.spend(0.5)
        if self.signs.positive(e):
            return 1
        if self.signs.positive(-e):
            return -1
        if cancels(e, self.signs):
            return 0
        if not e.free_symbols:
            raise Unsupported
        raise Undecided(e)

    def _lead(self, e: sp.Expr, exactly: bool) -> Term:
        """The first term. Unless asked `exactly`, a bounded term may have the coefficient zero."""
        if (e, exactly) not in self._leading:
            if self._depth > DEEPEST_RECURSION:
                raise Unsupported
            self._depth += 1
            try:
                self._leading[e, exactly] = self._expand_until_known(e, exactly)
            finally:
                self._depth -= 1
        return self._leading[e, exactly]

    def _expand_until_known(self, e: sp.Expr, exactly: bool) -> Term:
        if not e.xreplace({sp.log(self.x): sp.Dummy()}).has(self.x):
            return sp.S.Zero, e.xreplace({sp.log(self.x): self.x})
        logarithm = self._fastest(e)
        for length in LENGTHS:
            try:
                series = _Expansion(self, logarithm, length).of(e)
            except _TooShort:
                continue
            for exponent, coefficient in series.terms:
                if (not exactly and self.sign(exponent) >= 0) or not self.is_zero(coefficient):
                    return exponent, coefficient
            vanishes = series.order is None or (not exactly and self.sign(series.order) > 0)
            if vanishes or (length == 2 and cancels(e, self.signs)):
                return sp.S.One, sp.S.Zero
        raise Unsupported

    def _fastest(self, e: sp.Expr) -> sp.Expr:
        """log w, where w tends to 0 and no part of `e` varies faster than its powers."""
        best = -sp.log(self.x)
        for part in dict.fromkeys(sp.postorder_traversal(e)):
            if isinstance(part, sp.exp) and part.has(self.x):
                ratio = self.limit(part.args[0] / best)
                if ratio in (sp.oo, -sp.oo):
                    best = part.args[0] if ratio > 0 else -part.args[0]
        return best


class _Expansion:
    def __init__(self, engine: Asymptotics, logarithm: sp.Expr, length: int) -> None:
        self._engine, self._logarithm, self._length = engine, logarithm, length
        self._x_is_fastest = logarithm == -sp.log(engine.x)
        self._known: dict[sp.Expr, _Series] = {}

    def of(self, e: sp.Expr) -> _Series:
        if e not in self._known:
            self._engine.budget.spend(0.2)
            self._known[e] = self._expand(e)
        return self._known[e]

    def _expand(self, e: sp.Expr) -> _Series:
        x = self._engine.x
        if e == x and self._x_is_fastest:
            return _Series(((-sp.S.One, sp.S.One),))
        if not e.has(x) or not (self._x_is_fastest or e.has(sp.exp)):
            return self._constant(e)
        if e.is_Add:
            return self._sum(map(self.of, e.args))
        if e.is_Mul:
            return reduce(self._product, map(self.of, e.args))
        if e.is_Pow and e.exp.is_Rational:
            return self._power(self.of(e.base), e.exp)
        if isinstance(e, sp.exp):
            return self._exponential(self.of(e.args[0]))
        if isinstance(e, sp.log):
            (exponent, c), small = self._normalised(self.of(e.args[0]))
            first = sp.expand_log(sp.log(c)) + exponent * self._logarithm
            return self._taylor(lambda j: sp.Rational((-1) ** (j + 1), j) if j else first, small)
        if not e.is_Function:
            raise Unsupported
        *parameters, argument = e.args
        centre, small = self._centred(self.of(argument))
        if small.start is None:
            return self._constant(e.func(*parameters, centre))
        if isinstance(e, Tail):
            if centre != 0:
                raise Unsupported
            return self._taylor(lambda j: e.coefficient(j, *parameters), small)
        curve = e.func(*parameters, x)
        return self._taylor(
            lambda j: curve.diff(x, j).xreplace({x: centre}) / sp.factorial(j), small
        )

    def _constant(self, e: sp.Expr) -> _Series:
        return _Series(((sp.S.Zero, e),) if e != 0 else ())

    def _compare(self, a: sp.Expr, b: sp.Expr) -> int:
        return self._engine.sign(a - b)

    def _collected(self, terms: Iterable[Term], orders: Iterable[sp.Expr | None]) -> _Series:
        sign = self._engine.sign
        by_size = cmp_to_key(self._compare)
        order = min((o for o in orders if o is not None), key=by_size, default=None)
        groups: list[tuple[sp.Expr, list[sp.Expr]]] = []
        for exponent, c in sorted(terms, key=lambda term: by_size(term[0])):
            if order is not None and sign(exponent - order) >= 0:
                break
            if not groups or sign(exponent - groups[-1][0]):
                groups.append((exponent, []))
            groups[-1][1].append(c)
        self._engine.budget.spend(0.1 * sum(len(parts) for _, parts in groups))
        totals = (
            (exponent, sp.expand_mul(sp.Add(*parts), deep=False)) for exponent, parts in groups
        )
        return _Series(tuple(term for term in totals if term[1] != 0), order)

    def _sum(self, parts: Iterable[_Series]) -> _Series:
        parts = list(parts)
        return self._collected((t for part in parts for t in part.terms), (p.order for p in parts))

    def _product(self, a: _Series, b: _Series) -> _Series:
        if a.start is None or b.start is None:
            return _Series(())
        orders = [p.order + q.start for p, q in ((a, b), (b, a)) if p.order is not None]
        return self._collected(((i + j, c * d) for i, c in a.terms for j, d in b.terms), orders)

    def _taylor(self, coefficient: Callable[[int], sp.Expr], small: _Series) -> _Series:
        total, power = [self._constant(coefficient(0))], small
        if small.start is not None:
            for j in range(1, self._length):
                total.append(self._product(self._constant(coefficient(j)), power))
                power = self._product(power, small)
            total.append(_Series((), self._length * small.start))
        return self._sum(total)

    def _normalised(self, series: _Series) -> tuple[Term, _Series]:
        """The first term that is not zero, and the rest divided by it."""
        if len(series.terms) == 1 and series.order is None:  # not zero, as the whole is defined
            return series.terms[0], _Series(())
        for i, (exponent, c) in enumerate(series.terms):
            if not self._engine.is_zero(c):
                rest = tuple((k - exponent, d / c) for k, d in series.terms[i + 1 :])
                order = None if series.order is None else series.order - exponent
                return (exponent, c), _Series(rest, order)
        raise _TooShort

    def _centred(self, series: _Series) -> tuple[sp.Expr, _Series]:
        """The term without w, and the part that tends to zero."""
        sign = self._engine.sign
        if series.order is not None and sign(series.order) <= 0:
            raise _TooShort
        if any(sign(k) < 0 and not self._engine.is_zero(c) for k, c in series.terms):
            raise Unsupported
        centre = sp.Add(*(c for k, c in series.terms if sign(k) == 0))
        return centre, _Series(tuple(t for t in series.terms if sign(t[0]) > 0), series.order)

    def _power(self, base: _Series, p: sp.Expr) -> _Series:
        if p.is_Integer and 0 < p <= 8:
            return reduce(self._product, [base] * int(p))
        (exponent, c), small = self._normalised(base)
        first = _Series(((exponent * p, c**p),))
        return self._product(first, self._taylor(lambda j: sp.binomial(p, j), small))

    def _exponential(self, argument: _Series) -> _Series:
        centre, small = self._centred(argument)
        exponent = sp.S.Zero
        if centre.has(self._engine.x):
            exponent = self._engine.limit(sp.expand_mul(centre / self._logarithm, deep=False))
            if exponent in (sp.oo, -sp.oo):
                raise Unsupported
        # Squares are multiplied out so that the logarithm cancels; else exp would take x out again.
        slow = sp.exp(sp.expand_mul(sp.expand_multinomial(centre) - exponent * self._logarithm))
        return self._product(
            _Series(((exponent, slow),)), self._taylor(lambda j: 1 / sp.factorial(j), small)
        )
