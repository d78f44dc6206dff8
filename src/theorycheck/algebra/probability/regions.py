"""An event about one variable, as a combination of half-lines.

Monotone functions are stripped from both sides of each comparison. A sign that matters and is not
known raises `Undecided`, for the caller to split on.
"""

from __future__ import annotations

from functools import reduce
from typing import Any

import sympy as sp

from theorycheck import scalars
from theorycheck.algebra.probability.setting import Stuck
from theorycheck.algebra.probability.tails import decided
from theorycheck.algebra.words import ONE, tidy
from theorycheck.scalars import Signs

Ray = tuple[sp.Expr, bool]
"""All values below a threshold, and whether strictly."""
Region = dict[Ray, int]
"""An indicator function, as a combination of those of rays."""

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
                return self._linear(b, c - constant, strict)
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
