"""The largest of more and more independent Gaussians, or of their absolute values."""

from __future__ import annotations

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums
from theorycheck.algebra.probability import statistics
from theorycheck.algebra.probability.limits.growing import Growing
from theorycheck.algebra.probability.setting import Stuck
from theorycheck.algebra.words import ONE


def _deviation_and_count(growing: Growing, e: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """An absolute value counts as two."""
    averager, algebra = growing.averager, growing.algebra
    indices, body, site = statistics.extreme_of_entries(averager, e, averager.symbols(e))
    count = sums.total(algebra, indices, ONE)
    inner = body.args[0] if isinstance(body, sp.Abs) else body
    law = statistics.law_of(averager, inner, frozenset([site]))
    if law.family is not T.NORMAL or law.shift != 0 or algebra.names.depends(body, *indices):
        raise Stuck
    if T.is_random(site.args[0]) or not growing.grows(count):
        raise Stuck
    averager.cite("the growth of a Gaussian maximum")
    return algebra.magnitude(law.scale), count * (1 if inner is body else 2)


def edge(growing: Growing, e: sp.Expr) -> sp.Expr:
    """The maximum divided by this tends to 1, with all its moments."""
    deviation, count = _deviation_and_count(growing, e)
    if not growing.ends_with(deviation > 0):
        raise Stuck
    return deviation * sp.sqrt(2) * sp.sqrt(sp.log(count))


def mean(growing: Growing, e: sp.Expr) -> sp.Expr | None:
    """Of the maximum or its square. It is b + G/a, where G tends to Gumbel's law in mean square."""
    base, power = e.as_base_exp()
    if power not in (1, 2):
        return None
    deviation, count = _deviation_and_count(growing, base)
    a = sp.sqrt(2) * sp.sqrt(sp.log(count))
    b = a - sp.log(4 * sp.pi * sp.log(count)) / (2 * a)
    first = deviation * (b + (sp.EulerGamma + growing.error(("mean", base))) / a)
    if power == 1:
        return first
    return first**2 + (deviation / a) ** 2 * (sp.pi**2 / 6 + growing.error(("variance", base)))
