"""The mean of a function of statistics that converge.

The function is followed from the inside out, as a scale times something that converges in law. The
mean converges too, if what is averaged is uniformly integrable, which weights keep track of. Where
every step is smooth and the noise is small, Taylor's formula gives one more term.
"""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

import sympy as sp

from theorycheck.algebra.probability.laws import ZERO
from theorycheck.algebra.probability.limits.fluctuations import HEAVY, LIGHT, Statistics, readings
from theorycheck.algebra.probability.limits.growing import Growing
from theorycheck.algebra.probability.setting import Stuck
from theorycheck.algebra.words import ONE, distributed, tidy

_BOUNDED = sp.sin | sp.cos | sp.tanh | sp.atan | sp.erf | sp.asin | sp.acos


class Size(NamedTuple):
    """A quantity over its positive `scale` tends in law to `limit`."""

    scale: sp.Expr
    limit: sp.Expr
    weight: sp.Expr
    """The power 1/weight of that ratio is uniformly integrable."""
    ripples: tuple[sp.Expr, ...] = ()
    """The ratio is a smooth function of the noises times these. It has 1 if nothing is known."""


ROUGH = (ONE,)


def mean(growing: Growing, e: sp.Expr) -> sp.Expr | None:
    is_bounded = e in growing.bounded
    for formula, statistics in readings(growing, e):
        if (
            value := growing.averager.attempt(Sizes(growing, statistics).mean, formula, is_bounded)
        ) is not None:
            return value
    return None


class Sizes:
    def __init__(self, growing: Growing, statistics: Statistics) -> None:
        self.growing, self.averager, self.statistics = growing, growing.averager, statistics
        self._signed: dict[sp.Expr, sp.Expr] = {}
        """Absolute values whose argument settles on one side of zero."""

    def mean(self, e: sp.Expr, is_bounded: bool) -> sp.Expr:
        growing, size = self.growing, self.of(e)
        if size.weight > 1 and not is_bounded:
            raise Stuck
        is_regular = all(s.is_gaussian and s.weight == LIGHT for s in self.statistics.values())
        if is_regular and size.ripples:
            ripple = growing.largest(size.ripples)
            if growing.limit(ripple) == 0:
                self.averager.used("the delta method")
                error = size.scale * ripple ** sp.Rational(5, 2) * growing.error()
                return self._to_second_order(e) + error
        self.averager.used("uniform integrability")
        with self.averager.closed_forms_only():
            return size.scale * (self.averager.finite_mean(size.limit) + growing.error())

    def _to_second_order(self, e: sp.Expr) -> sp.Expr:
        while e.has(*self._signed):
            e = e.xreplace(self._signed)
        bends = (
            e.diff(x, y) * a.spread * b.spread * self.averager.finite_mean(a.noise * b.noise)
            for (x, a), (y, b) in product(self.statistics.items(), repeat=2)
        )
        centres = {x: statistic.centre for x, statistic in self.statistics.items()}
        return (e + sp.Add(*bends) / 2).xreplace(centres)

    def of(self, e: sp.Expr) -> Size:
        if e.is_polynomial(*self.statistics):
            return self._of_polynomial(e)
        if e.is_Add:
            plain = [part for part in e.args if part.is_polynomial(*self.statistics)]
            parts = [part for part in e.args if part not in plain] + [sp.Add(*plain)] * bool(plain)
            return self._combined(sp.Add, list(map(self.of, parts)))
        if e.is_Mul:
            scales, limits, weights, ripples = zip(*map(self.of, e.args), strict=True)
            return Size(sp.Mul(*scales), sp.Mul(*limits), sp.Add(*weights), sum(ripples, ()))
        if isinstance(e, sp.Max | sp.Min):
            return self._combined(e.func, list(map(self.of, e.args)))._replace(ripples=ROUGH)
        if isinstance(e, sp.Abs):
            return self._of_absolute_value(e)
        if e.is_Pow and e.exp.is_Rational:
            return self._of_power(*e.args)
        if isinstance(e, sp.log):
            return self._of_logarithm(e.args[0])
        if isinstance(e, sp.exp | _BOUNDED):
            return self._of_function(e)
        raise Stuck

    def _combined(self, join: type, parts: list[Size]) -> Size:
        """By a function that is continuous and homogeneous."""
        scale = self.growing.largest(part.scale for part in parts)
        limit = join(*(part.limit * self.growing.limit(part.scale / scale) for part in parts))
        ripples = tuple(ripple for part in parts for ripple in part.ripples)
        return Size(scale, limit, max(part.weight for part in parts), ripples)

    def _scaled(self, e: sp.Expr) -> list[Size]:
        """The summands of a formula that is not random."""
        growing, found = self.growing, dict[sp.Expr, sp.Expr]()
        for part in sp.Add.make_args(distributed(tidy(e))):
            constant, scale = part.as_independent(growing.n, as_Add=False)
            if not (scale.is_positive or scale == 0 or growing.ends_with(scale > 0)):
                if not growing.ends_with(scale < 0):
                    raise Stuck
                constant, scale = -constant, -scale
            found[scale] = found.get(scale, ZERO) + constant
        return [Size(scale, c, ZERO) for scale, c in found.items() if tidy(c) != 0]

    def _of_polynomial(self, e: sp.Expr, least: tuple[Size, ...] = ()) -> Size:
        own = {x: s for x, s in self.statistics.items() if e.has(x)}
        standard = e.xreplace({x: s.centre + s.spread * x for x, s in own.items()})
        terms = sp.Poly(standard, *own, domain=sp.EX).terms() if own else [((), e)]
        parts, degrees = list(least), [0] * len(least)
        for powers, c in terms:
            pairs = [(s, k) for s, k in zip(own.values(), powers, strict=True) if k]
            noise = sp.Mul(*(s.noise**k for s, k in pairs))
            weight = sp.Add(*(s.weight * k for s, k in pairs))
            for part in self._scaled(c):
                parts.append(Size(part.scale, part.limit * noise, weight))
                degrees.append(sum(powers))
        size = self._combined(sp.Add, parts or [Size(ONE, ZERO, ZERO)])
        ripples = (
            (part.scale / size.scale) ** sp.Rational(1, k)
            for part, k in zip(parts, degrees, strict=True)
            if k
        )
        return size._replace(ripples=tuple(ripples))

    def _is_positive(self, limit: sp.Expr) -> bool:
        return not self.averager.symbols(limit) and self.growing.is_positive(tidy(limit))

    def _of_absolute_value(self, e: sp.Expr) -> Size:
        size = self.of(e.args[0])
        for sign in (1, -1):
            if self._is_positive(sign * size.limit):
                self._signed[e] = sign * e.args[0]
                return size._replace(limit=sign * size.limit)
        return size._replace(limit=sp.Abs(size.limit), ripples=ROUGH)

    def _of_power(self, base: sp.Expr, k: sp.Expr) -> Size:
        size = self.of(base)
        is_smooth = (k.is_Integer and k > 0) or self._is_positive(size.limit)
        if k < 0 and not is_smooth:
            raise Stuck
        weight = k * size.weight if k > 0 else -k * self._weight_of_reciprocal(base, size)
        return Size(size.scale**k, size.limit**k, weight, size.ripples if is_smooth else ROUGH)

    def _of_logarithm(self, base: sp.Expr) -> Size:
        size = self.of(base)
        if not self._is_positive(size.limit):
            raise Stuck
        weight = max(size.weight, self.of(1 / base).weight)
        rest = Size(ONE, sp.log(size.limit), weight, size.ripples)
        return self._combined(sp.Add, [rest, *self._scaled(sp.log(size.scale))])

    def _weight_of_reciprocal(self, base: sp.Expr, size: Size) -> sp.Expr:
        """Of a quantity that has a positive limit: it must be small only very seldom."""
        base = base.args[0] if isinstance(base, sp.Abs) else base
        x, *others = [x for x in self.statistics if base.has(x)]
        if others or not base.is_polynomial(x) or (slope := base.diff(x)).has(x):
            return HEAVY
        growing, statistic = self.growing, self.statistics[x]
        is_rising = growing.ends_with(slope > 0)
        worst = statistic.support[0 if is_rising else 1]
        if worst.has(sp.oo, -sp.oo) or not (is_rising or growing.ends_with(slope < 0)):
            return HEAVY
        least = tidy(base.xreplace({x: worst}))
        if statistic.is_seldom_small and is_rising and growing.ends_with(least >= 0):
            return LIGHT
        # Its least value is only a power of the ripple, and any power of that bounds the risk.
        if statistic.weight != LIGHT or not growing.ends_with(least > 0):
            return HEAVY
        ripple = growing.largest(size.ripples or ROUGH)
        if growing.limit(ripple) != 0:
            return HEAVY
        is_power = growing.is_bounded(sp.log(least / size.scale) / sp.log(ripple))
        return LIGHT if is_power else HEAVY

    def _of_function(self, e: sp.Expr) -> Size:
        inner, unit = e.args[0], Size(ONE, ZERO, ZERO)
        is_polynomial = inner.is_polynomial(*self.statistics)
        size = self._of_polynomial(inner, (unit,)) if is_polynomial else self.of(inner)
        if not self.growing.is_bounded(size.scale):
            raise Stuck
        value = size.limit * self.growing.limit(size.scale)
        is_smooth = not isinstance(e, sp.asin | sp.acos) or self._is_positive(1 - value**2)
        weight = ZERO
        if isinstance(e, sp.exp) and not inner.is_nonpositive:
            own = [x for x in self.statistics if inner.has(x)]
            is_linear = is_polynomial and not any(inner.diff(x).has(*own) for x in own)
            weight = LIGHT if is_linear and all(self.statistics[x].has_mgf for x in own) else HEAVY
        return Size(ONE, e.func(value), weight, size.ripples if is_smooth else ROUGH)
