"""The largest of more and more independent Gaussian or gamma variables.

It is b + a G, where G tends to Gumbel's law with all its moments (Pickands).
"""

from __future__ import annotations

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums
from theorycheck.algebra.probability import statistics
from theorycheck.algebra.probability.limits.growing import Growing
from theorycheck.algebra.probability.setting import Stuck
from theorycheck.algebra.words import ONE


def _place_and_width(growing: Growing, e: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    averager, algebra = growing.averager, growing.algebra
    indices, body, site = statistics.extreme_of_entries(averager, e, averager.symbols(e))
    inner = body.args[0] if isinstance(body, sp.Abs) else body
    law = statistics.law_of(averager, inner, frozenset([site]))
    count = sums.total(algebra, indices, ONE)
    if algebra.names.depends(body, *indices) or T.is_random(site.args[0]):
        raise Stuck
    if not growing.grows(count) or growing.moves(sp.Tuple(*law.parameters)):
        raise Stuck
    averager.cite("the Gumbel limit of a maximum")
    if law.family is T.NORMAL and (inner is body or law.shift == 0):
        level = sp.log(count if inner is body else 2 * count)
        root, scale = sp.sqrt(2) * sp.sqrt(level), algebra.magnitude(law.scale)
        return law.shift + scale * (root - sp.log(4 * sp.pi * level) / (2 * root)), scale / root
    if law.family is T.GAMMA_LAW and inner is body and algebra.is_positive(law.scale):
        (shape,), level = law.parameters, sp.log(count)
        place = level + (shape - 1) * sp.log(level) - sp.log(sp.gamma(shape))
        return law.shift + law.scale * place, law.scale
    raise Stuck


def edge(growing: Growing, e: sp.Expr) -> sp.Expr | None:
    """The maximum divided by this tends to 1, with all its moments."""
    place, width = _place_and_width(growing, e)
    return place if growing.ends_with(place > 0) and growing.limit(width / place) == 0 else None


def mean(growing: Growing, e: sp.Expr) -> sp.Expr | None:
    """Of the maximum, or of its square."""
    base, power = e.as_base_exp()
    if power not in (1, 2):
        return None
    place, width = _place_and_width(growing, base)
    first = place + width * (sp.EulerGamma + growing.error(("mean", base)))
    if power == 1:
        return first
    return first**2 + width**2 * (sp.pi**2 / 6 + growing.error(("variance", base)))
