"""Probabilities, from the law of the one statistic that decides an event.

Monotone functions are stripped from both sides of each comparison, until the event is a union of
intervals of the statistic. Where that depends on a sign that is not known, the answer has cases.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import tables
from theorycheck.algebra.probability import recognition, statistics
from theorycheck.algebra.probability.recognition import STATISTIC
from theorycheck.algebra.probability.setting import Over, Setting, Stuck
from theorycheck.algebra.probability.univariate import HALF, Law, by_cases, decided, distribution
from theorycheck.algebra.words import ONE, distributed, tidy
from theorycheck.scalars import Signs

if TYPE_CHECKING:
    from theorycheck.algebra.probability.means import Averager

Ray = tuple[sp.Expr, bool]
"""All values below a threshold, and whether strictly."""
Region = dict[Ray, int]
"""An indicator function, as a combination of those of rays."""
Tail = Callable[[Signs, sp.Expr, bool], sp.Expr]
"""The probability of a ray."""

EVERYTHING: Ray = (sp.oo, False)
_INVERSES = {sp.log: sp.exp, sp.sinh: sp.asinh, sp.asinh: sp.sinh}


def _combined(*scaled: tuple[int, Region]) -> Region:
    total: Region = {}
    for factor, region in scaled:
        for ray, c in region.items():
            total[ray] = total.get(ray, 0) + factor * c
    return {ray: c for ray, c in total.items() if c}


def _outside(region: Region) -> Region:
    return _combined((1, {EVERYTHING: 1}), (-1, region))


class Solver:
    """Finds the values of `w` at which a statement holds, among those at which it is defined."""

    def __init__(self, signs: Signs, w: sp.Symbol, has_atoms: bool = True) -> None:
        self.signs, self.w, self.has_atoms = signs, w, has_atoms

    def region(self, event: Any) -> Region:
        if not event.has(self.w):
            return {EVERYTHING: 1} if decided(self.signs, event) else {}
        if isinstance(event, sp.And):
            return reduce(self._both, map(self.region, event.args))
        if isinstance(event, sp.Or):
            return _outside(reduce(self._both, (_outside(self.region(e)) for e in event.args)))
        if isinstance(event, sp.Not):
            return _outside(self.region(event.args[0]))
        if not event.is_Relational:
            raise Stuck
        gap, op = event.lhs - event.rhs, event.rel_op
        if op in ("==", "!="):
            equal = _combined((1, self._below(gap, 0, False)), (-1, self._below(gap, 0, True)))
            return equal if op == "==" else _outside(equal)
        below = self._below(gap, 0, op in ("<", ">="))
        return below if op[0] == "<" else _outside(below)

    def _both(self, first: Region, second: Region) -> Region:
        pairs = (
            (c * d, {self._shorter(a, b): 1}) for a, c in first.items() for b, d in second.items()
        )
        return _combined(*pairs)

    def _shorter(self, a: Ray, b: Ray) -> Ray:
        if EVERYTHING in (a, b):
            return b if a == EVERYTHING else a
        if b[1] and not a[1]:
            a, b = b, a
        gap = tidy(b[0] - a[0])
        if a[1] == b[1] and self.signs.nonnegative(-gap):
            return b
        return a if decided(self.signs, gap >= 0) else b

    def _above(self, f: sp.Expr, c: sp.Expr, strict: bool) -> Region:
        return _outside(self._below(f, c, not strict))

    def _below(self, f: sp.Expr, c: Any, strict: bool) -> Region:
        """Where f < c, or f ≤ c."""
        w, signs = self.w, self.signs
        if not f.has(w):
            return self.region(f < c if strict else f <= c)
        fixed, f = f.as_independent(w, as_Add=True)
        factor, f = (sp.factor_terms(f) if f.is_Add else f).as_independent(w, as_Add=False)
        c = tidy(c - fixed)
        if factor != 1:
            if signs.positive(-factor) or not decided(signs, factor > 0):
                if not decided(signs, factor < 0):
                    return self._below(sp.S.Zero, c, strict)
                return self._above(f, c / factor, strict)
            return self._below(f, c / factor, strict)
        if f == w:
            return {(tidy(scalars.simplified(c, signs)), strict and self.has_atoms): 1}
        return self._stripped(f, c, strict)

    def _stripped(self, f: sp.Expr, c: sp.Expr, strict: bool) -> Region:
        w, signs, u = self.w, self.signs, f.args[0]
        if type(f) in _INVERSES:
            return self._below(u, _INVERSES[type(f)](c), strict)
        if isinstance(f, sp.exp):
            return self._below(u, sp.log(c), strict) if decided(signs, c > 0) else {}
        if isinstance(f, sp.Abs):
            if not decided(signs, c > 0 if strict else c >= 0):
                return {}
            return _combined((1, self._below(u, c, strict)), (-1, self._below(u, -c, not strict)))
        if isinstance(f, sp.Max | sp.Min):
            join = sp.And if isinstance(f, sp.Max) else sp.Or
            return self.region(join(*(arg < c if strict else arg <= c for arg in f.args)))
        if isinstance(f, sp.sign):
            return self._stripped(sp.Piecewise((1, u > 0), (-1, u < 0), (0, True)), c, strict)
        if isinstance(f, sp.Piecewise):
            total: Region = {}
            left = {EVERYTHING: 1}
            for value, condition in f.args:
                here = self._both(left, self.region(condition))
                total = _combined((1, total), (1, self._both(here, self._below(value, c, strict))))
                left = _combined((1, left), (-1, here))
            return total
        if f.is_Pow and not f.exp.has(w):
            return self._power(u, f.exp, c, strict)
        if f.is_Pow and not u.has(w) and signs.positive(u):
            return self._stripped(sp.exp(f.exp * sp.log(u), evaluate=False), c, strict)
        if f.is_polynomial(w) and (polynomial := f.as_poly(w)).degree() in (1, 2):
            constant, b, a = (polynomial.coeff_monomial(w**k) for k in range(3))
            if a == 0:
                return (
                    self._below(w, 0, strict) if b == 0 else self._linear(b, c - constant, strict)
                )
            if signs.nonzero(a):
                bound = tidy((c - constant) / a + (b / (2 * a)) ** 2)
                is_up = decided(signs, a > 0)
                inside = self._power(w + b / (2 * a), 2 * ONE, bound, strict == is_up)
                return inside if is_up else _outside(inside)
        raise Stuck

    def _linear(self, slope: sp.Expr, c: sp.Expr, strict: bool) -> Region:
        return self._below(sp.Mul(slope, self.w, evaluate=False), c, strict)

    def _power(self, u: sp.Expr, k: sp.Expr, c: sp.Expr, strict: bool) -> Region:
        signs = self.signs
        if k.is_even:
            u = sp.Abs(u)
        elif not (k.is_Rational and not k.is_Integer) and not signs.nonnegative(u):
            raise Stuck
        if decided(signs, k > 0):
            reached = decided(signs, c > 0 if strict else c >= 0)
            return self._below(u, c ** (1 / k), strict) if reached else {}
        if not signs.positive(-k):
            raise Stuck
        return self._above(u, c ** (1 / k), strict) if decided(signs, c > 0) else {}


def measured(setting: Setting, event: Any, w: sp.Symbol, tail: Tail, has_atoms: bool) -> sp.Expr:
    """The probability of an event about `w`, from the probabilities of rays."""

    def compute(signs: Signs) -> sp.Expr:
        region = Solver(signs, w, has_atoms).region(event)
        return sp.Add(*(c if r == EVERYTHING else c * tail(signs, *r) for r, c in region.items()))

    return by_cases(setting, compute)


def _under_law(setting: Setting, event: Any, law: Law) -> sp.Expr:
    algebra, w = setting.algebra, law.variable
    event = event.xreplace({STATISTIC: law.value})
    if law.is_discrete and isinstance(event, sp.Eq):
        gap = distributed(event.lhs - event.rhs)
        slope = gap.coeff(w)
        if algebra.is_nonzero(slope) and not (at := tidy(w - gap / slope)).has(w) and at.is_integer:
            high = law.support[1]
            if algebra.is_nonnegative(at) and (high == sp.oo or algebra.is_nonnegative(high - at)):
                return law.density(at)

    def tail(signs: Signs, x: sp.Expr, strict: bool) -> sp.Expr:
        return distribution(setting, signs, law, x, strict)

    return measured(setting, event, w, tail, law.is_discrete)


def by_statistic(averager: Averager, event: Any, over: Over) -> sp.Expr | None:
    for statistic, h in recognition.statistics_of(averager, event, over):
        law = averager.attempt(statistics.law_of, averager, statistic, over)
        if law is not None:
            value = averager.attempt(_under_law, averager, h, law)
        else:
            value = averager.attempt(_of_largest, averager, h, statistic, over)
        if value is not None:
            averager.used("the distribution function of a named law")
            return value
    return None


def _of_largest(averager: Averager, event: Any, statistic: sp.Expr, over: Over) -> sp.Expr:
    indices, body, site = statistics.extreme_of_entries(averager, statistic, over)

    def tail(signs: Signs, x: sp.Expr, strict: bool) -> sp.Expr:
        each = averager.probability(body < x if strict else body <= x, frozenset([site]))
        return reduce(
            lambda e, index: tables.product_over(averager.algebra, index, e), indices, each
        )

    averager.used("the law of the largest of independent variables")
    return measured(averager, event, STATISTIC, tail, has_atoms=True)


def without_extremes(setting: Setting, event: Any, over: Over) -> Any:
    """With max(a, b) < c as a < c and b < c, and so on."""

    def split(relation: Any) -> Any:
        fixed, moving = setting.fixed_and_moving(relation.lhs - relation.rhs, over)
        factor, f = setting.factor_and_rest(moving, over)
        if relation.rel_op in ("==", "!=") or not (
            isinstance(f, sp.Max | sp.Min) and factor.is_number
        ):
            return relation
        every = (isinstance(f, sp.Max) == bool(factor > 0)) == (relation.rel_op[0] == "<")
        return (sp.And if every else sp.Or)(*(relation.func(factor * a, -fixed) for a in f.args))

    return event.xreplace({r: split(r) for r in event.atoms(sp.core.relational.Relational)})


def by_independence(averager: Averager, event: Any, over: Over) -> sp.Expr | None:
    event = without_extremes(averager, event, over)
    if not isinstance(event, sp.And | sp.Or) or not (halves := averager.split(event.args, over)):
        return None
    a, b = (averager.probability(event.func(*half), over) for half in halves)
    averager.used("independence")
    return a * b if isinstance(event, sp.And) else a + b - a * b


def by_angle(averager: Averager, event: Any, over: Over) -> sp.Expr | None:
    """An event about the signs of two centred Gaussians (Sheppard)."""
    algebra, forms = averager.algebra, []

    def signs_only(e: Any) -> Any:
        """`e` with ±1 for each of the forms, where that leaves its sign as it is."""
        if not e.is_Relational:
            return e.func(*map(signs_only, e.args)) if isinstance(e, sp.And | sp.Or | sp.Not) else e
        gap = e.lhs - e.rhs
        if gap.has(sp.sign):
            return e.xreplace({s: product(s.args[0]) for s in sp.ordered(e.atoms(sp.sign))})
        return e.func(product(gap), 0)

    def product(gap: sp.Expr) -> sp.Expr:
        result = ONE
        for factor in sp.Mul.make_args(sp.factor(gap) if gap.is_polynomial() else gap):
            if factor.is_number:
                result *= sp.sign(factor)
                continue
            if not statistics.is_linear_gaussian(averager, factor, over):
                raise Stuck
            if factor not in forms:
                forms.append(factor)
            result *= sp.Symbol(f"#sign{forms.index(factor)}", real=True)
        return result

    if not all(map(T.has_named_law, over)):
        return None
    shown, names = signs_only(event), sp.symbols("#sign0 #sign1", real=True)
    if len(forms) != 2 or not shown.free_symbols <= set(names):
        return None
    if any(tidy(averager.mean(form, over)) != 0 for form in forms):
        return None
    first, second = (tidy(averager.mean(form**2, over)) for form in forms)
    if not (algebra.is_positive(first) and algebra.is_positive(second)):
        return None
    correlation = tidy(averager.mean(sp.Mul(*forms), over)) / (sp.sqrt(first) * sp.sqrt(second))
    unlike = sp.acos(correlation) / (2 * sp.pi)
    averager.cite("Sheppard's formula")
    corners = [(a * ONE, b * ONE) for a in (1, -1) for b in (1, -1)]
    inside = [(a, b) for a, b in corners if shown.xreplace(dict(zip(names, (a, b), strict=True)))]
    return sp.Add(*(HALF - unlike if a == b else unlike for a, b in inside))


def shape_of(setting: Setting, event: Any, over: Over) -> Any:
    """A key that is the same for many spellings of one event, and never for two events."""
    ray = sp.Function("#ray")
    for statistic, h in recognition.statistics_of(setting, event, over):

        def tail(signs: Signs, x: sp.Expr, strict: bool, statistic: sp.Expr = statistic) -> sp.Expr:
            return ray(statistic, x, int(strict))

        if (key := setting.attempt(measured, setting, h, STATISTIC, tail, True)) is not None:
            return key
    return event
