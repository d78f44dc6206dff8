"""Probabilities, from the law of the one statistic that decides an event.

Where the answer depends on a sign that is not known, it has cases.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import tables
from theorycheck.algebra.probability import recognition, statistics
from theorycheck.algebra.probability.laws import HALF, Law
from theorycheck.algebra.probability.recognition import STATISTIC
from theorycheck.algebra.probability.regions import EVERYTHING, Solver
from theorycheck.algebra.probability.setting import Over, Setting, Stuck
from theorycheck.algebra.probability.tails import by_cases, distribution
from theorycheck.algebra.words import ONE, distributed, tidy
from theorycheck.scalars import Signs

if TYPE_CHECKING:
    from theorycheck.algebra.probability.means import Averager

Tail = Callable[[Signs, sp.Expr, bool], sp.Expr]
"""The probability of a ray."""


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
        fixed, factor, f = setting.affine(relation.lhs - relation.rhs, over)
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
