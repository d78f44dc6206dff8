"""Edits that differ only in one scalar: a constant that is wrong, or a factor that is missing.

The statement is written once with a hole, and all values for the hole are screened together.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from theorycheck import terms as T
from theorycheck.refute import forms
from theorycheck.repairs.edits import Edit
from theorycheck.repairs.sites import Site, factors, is_number, number, scaled
from theorycheck.terms import Term

HOLE = T.real(r"\square")

_FRACTIONS = [Fraction(a, b) for a, b in ((1, 2), (1, 4), (1, 3), (3, 2), (2, 3), (3, 4), (1, 8))]
_COMMON = [*map(Fraction, (2, 1, 4, 3, 8, 6, 5, 9, 12, 16)), *_FRACTIONS, Fraction(1, 6)]
_NUMERIC = [(1.2 + 0.04 * k, number(value)) for k, value in enumerate(_COMMON) if value != 1]
_IRRATIONAL = [T.SQRT(2), T.PI, 2 * T.PI, T.SQRT(T.PI), T.SQRT(2 * T.PI), T.LOG(2), T.EULER]
_SCALED_WITHIN = {T.ADD, T.SUB, T.EXP, T.LOG, T.SQRT, T.PHI, T.NORMAL, *T.RELATIONS}


@dataclass(frozen=True)
class Dial:
    site: Site
    multiplies: bool
    """Whether the hole is a factor of what stands at the site, or takes its place."""
    settings: tuple[tuple[float, Term], ...]
    """Values with their costs, cheapest first."""

    @property
    def cost(self) -> float:
        return self.site.surcharge + self.settings[0][0]

    def holed(self) -> Term:
        return HOLE * self.site.term if self.multiplies else HOLE

    def edit(self, k: int) -> Edit:
        cost, value = self.settings[k]
        new = scaled(value, self.site.term) if self.multiplies else value
        return Edit(self.site.surcharge + cost, ((self.site, new),))


def dials(places: Sequence[Site], known: Sequence[Term]) -> Iterator[Dial]:
    symbolic = _symbolic_factors(known)
    any_factor = _ranked([*_NUMERIC, *symbolic])
    # In a power, only a size is ever left out as a factor.
    in_a_power = _ranked([*_NUMERIC, *((1.4, n) for _, n in symbolic if forms.is_natural(n))])
    for site in places:
        term = site.term
        if site.counts or term.kind is not T.Kind.VALUE or forms.is_zero(term):
            continue
        is_exponent = site.within is T.POW and site.path[-1] == 1
        if is_number(term):
            options = list(_constants(T.literal(term) or Fraction(0)))
            if is_exponent:
                options = [(cost + _is_rare_power(value), value) for cost, value in options]
            else:
                options += [(cost + 0.1, value) for cost, value in symbolic]
            # A numerator of 1 is seldom the slip: its denominator is.
            if site.within is T.DIV and site.path[-1] == 0 and T.literal(term) == 1:
                options = [(cost + 0.3, value) for cost, value in options]
            if site.within is T.DIV:  # no fraction within a fraction
                options = [(cost + 0.8 * (value.op is T.DIV), value) for cost, value in options]
            yield Dial(site, False, _ranked(options))
        is_part = site.within in _SCALED_WITHIN or is_exponent
        is_partial_sum = term.op in (T.ADD, T.SUB) and site.within in (T.ADD, T.SUB)
        if is_part and not (is_partial_sum and site.path[-1] == 0) and term is not T.INFINITY:
            is_power = is_exponent and site.parent and site.parent.term.args[0] is not T.EULER
            settings = in_a_power if is_power and is_number(term) else any_factor
            if is_number(factors(term.args[0] if term.op is T.NEG else term)[0]):
                settings = tuple(setting for setting in settings if not is_number(setting[1]))
            if settings:
                yield Dial(site, True, settings)


def _is_rare_power(exponent: Term) -> bool:
    return abs(T.literal(exponent) or 0) not in (Fraction(1, 2), 1, 2, 3, 4)


def _ranked(options: Sequence[tuple[float, Term]]) -> tuple[tuple[float, Term], ...]:
    cheapest: dict[Term, float] = {}
    for cost, value in sorted(options, key=lambda option: option[0]):
        cheapest.setdefault(value, cost)
    return tuple((cost, value) for value, cost in cheapest.items())


@lru_cache(maxsize=64)
def _constants(old: Fraction) -> Sequence[tuple[float, Term]]:
    """What a constant may have been: a neighbour, a multiple, a rounder or a common one."""
    size = abs(old)
    options = [(1.0, value) for value in (2 * size, size / 2)]
    options += [(1.05, size + 1), (1.05, size - 1), (1.2, 4 * size), (1.2, size / 4)]
    options += [(1.25, size**2), (1.25, 1 / size), (1.6, 3 * size / 2), (1.6, 2 * size / 3)]
    options += [(1.15 + 0.02 * k, value) for k, value in enumerate(_COMMON)]
    unit = Fraction(10) ** (len(str(size.numerator)) - len(str(size.denominator)))
    decimal = size.denominator >= 10 or size >= 10
    for digits, step in enumerate((unit, unit / 10, unit / 100) if decimal else ()):
        below, above = math.ceil(size / step) - 1, math.floor(size / step) + 1
        options += [(0.9 + 0.1 * digits, step * whole) for whole in (below, above)]
    if size.denominator != 1 and not decimal:
        options = [(cost + 0.3 * (value > 1), value) for cost, value in options]
    sign = 1 if old > 0 else -1
    return [(cost, number(sign * value)) for cost, value in options if 0 < value != size]


def _symbolic_factors(known: Sequence[Term]) -> list[tuple[float, Term]]:
    scalars = [name for name in known if name.is_scalar and not T.is_random(name)][:8]
    sizes = [name for name in scalars if T.is_whole(name)]
    options = [(2.3, value) for value in _IRRATIONAL]
    for n in sizes:
        options += [(1.4, n), (1.4, T.SQRT(n)), (1.8, n**2), (1.9, T.LOG(n)), (2.0, n + 1)]
        options += [(1.9, n - 1)]
    options += [(2.1, T.SQRT(m * n)) for k, m in enumerate(sizes[:3]) for n in sizes[:k]]
    for x in (name for name in scalars if name not in sizes):
        options += [(1.7, x), (1.9, x**2), (2.2, T.SQRT(x)), (2.3, 1 - x)]
    options += [(cost + 0.05, 1 / value) for cost, value in options]
    for n in sizes:
        options += [(1.9, (n - 1) / n), (1.9, n / (n - 1)), (2.2, n / (n + 1))]
    return options
