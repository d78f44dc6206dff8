"""Limits of probabilities, and the size of tails that vanish."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra.journey import LIMIT_UNITS
from theorycheck.algebra.probability import events, recognition
from theorycheck.algebra.probability.laws import ZERO, Law, standardised
from theorycheck.algebra.probability.limits import sizes
from theorycheck.algebra.probability.limits.fluctuations import (
    SUMS,
    Statistics,
    is_nearly_normal,
    readings,
)
from theorycheck.algebra.probability.limits.growing import Growing
from theorycheck.algebra.probability.setting import Stuck, in_order
from theorycheck.algebra.probability.tails import unrounded
from theorycheck.algebra.probability.univariate import moments
from theorycheck.algebra.statements import relation
from theorycheck.algebra.words import ONE, tidy
from theorycheck.terms import Term

# Tails of named laws


def _law_and_point(growing: Growing, tail: Term) -> tuple[Law, sp.Expr]:
    law, x = standardised(growing.averager, tail.args[0]), growing.algebra.scalar(tail.args[1])
    return law, unrounded(x)[0] if law.is_discrete else x  # which moves it by less than 1


def of_tail(growing: Growing, tail: Term) -> sp.Expr:
    """A distribution function or its complement, with its error."""
    averager, (law, x) = growing.averager, _law_and_point(growing, tail)
    if (far := averager.attempt(_far_tail, growing, law, x)) is not None:
        above = far * (1 + growing.error())
    else:
        below = averager.attempt(_by_poisson, growing, law, tail.args[1])
        above = 1 - (_by_moments(growing, law, x) if below is None else below) + growing.error()
    return above if tail.op is T.SURVIVAL else 1 - above


def _far_tail(growing: Growing, law: Law, x: sp.Expr) -> sp.Expr | None:
    """The leading term of the upper tail of a fixed law."""
    if law.family not in (T.STUDENT, T.GAMMA_LAW) or (law.scale, law.shift) != (1, 0):
        return None
    if growing.moves(sp.Tuple(*law.parameters)) or not growing.grows(x):
        return None
    growing.averager.used("l'Hôpital's rule")
    return law.density(x) * (x / law.parameters[0] if law.family is T.STUDENT else 1)


def _by_poisson(growing: Growing, law: Law, point: Term) -> sp.Expr | None:
    if law.family is not T.BINOMIAL_LAW or growing.variable in point.free:
        return None
    trials, q = law.parameters
    if growing.limit(q) != 0 or not growing.is_moderate(trials * q):
        return None
    growing.averager.cite("the Poisson limit theorem")
    rate = growing.algebra.term(growing.limit(trials * q))
    return growing.algebra.atom(T.CDF(T.POISSON(rate), point))


def _by_moments(growing: Growing, law: Law, x: sp.Expr) -> sp.Expr:
    mean, variance = moments(growing.averager, law)
    if (value := growing.averager.attempt(_by_chebyshev, growing, x - mean, variance)) is not None:
        return value
    if not is_nearly_normal(growing, law):
        raise Stuck

    def normal(score: sp.Expr) -> sp.Expr:
        if isinstance(score, sp.Piecewise):
            return sp.Piecewise(*((normal(value), when) for value, when in score.args))
        return (1 + sp.erf(score / sp.sqrt(2))) / 2

    growing.averager.cite("the central limit theorem")
    return normal(growing.limit(tidy(x - mean) / sp.sqrt(variance)))


def _by_chebyshev(growing: Growing, gap: sp.Expr, variance: sp.Expr) -> sp.Expr | None:
    """The limit of the probability of lying below the mean plus `gap`."""
    gap = tidy(gap)
    for sign, value in ((1, ONE), (-1, ZERO)):
        if growing.ends_with(sign * gap > 0) and growing.limit(variance / gap**2) == 0:
            growing.averager.used("Chebyshev's inequality")
            return value
    return None


def of_log_tail(growing: Growing, tail: Term) -> sp.Expr | None:
    """The logarithm of a tail whose edge and whose mean grow in proportion to the variable."""
    n, (law, x) = growing.n, _law_and_point(growing, tail)
    if law.family not in SUMS or law.shift != 0:
        return None
    edge, mean = growing.limit(x / law.scale / n), growing.limit(sp.Mul(*law.parameters) / n)
    positive = [law.scale, edge, mean, (edge - mean) * (1 if tail.op is T.SURVIVAL else -1)]
    if law.family is T.BINOMIAL_LAW:
        trials = growing.limit(law.parameters[0] / n)
        positive += [trials - edge, trials - mean]
    if not all(not e.has(sp.oo, -sp.oo, sp.nan) and growing.is_positive(e) for e in positive):
        return None
    rate = edge * sp.log(edge / mean)
    if law.family is T.BINOMIAL_LAW:
        rate += (trials - edge) * sp.log((trials - edge) / (trials - mean))
    elif law.family is T.POISSON:
        rate += mean - edge
    else:
        rate = edge - mean - mean * sp.log(edge / mean)
    growing.averager.cite("Cramér's theorem")
    return n * (growing.error() - rate)


# Events


def of_event(growing: Growing, statement: Term) -> sp.Expr:
    """Its probability, with its error."""
    averager, event = growing.averager, relation(growing.algebra, statement)
    for formula, statistics in readings(growing, event):
        with suppress(Stuck):
            limit = averager.first((_by_noises, _by_scales), growing, formula, statistics)
            return limit + growing.error()
    return averager.first((_at_a_new_point, _by_any_statistic), growing, event)


def _by_scales(growing: Growing, event: Any, statistics: Statistics) -> sp.Expr:
    """Where each comparison tends to one whose sides are almost never equal (Slutsky)."""
    averager = growing.averager

    def settled(part: Any) -> Any:
        if not part.is_Relational:
            return part.func(*map(settled, part.args))
        gap = tidy(sizes.Sizes(growing, statistics).of(part.lhs - part.rhs).limit)
        over = averager.symbols(gap)
        if over and tidy(averager.probability(sp.Eq(gap, 0), over)) == 0:
            return part.func(gap, 0)
        for sign in () if over else (1, -1):
            if growing.is_positive(sign * gap):
                return part.func(sign, 0)
        raise Stuck

    averager.used("Slutsky's theorem")
    with averager.closed_forms_only():
        event = settled(event)
        return averager.probability(event, averager.symbols(event))


def _at_a_new_point(growing: Growing, event: Any) -> sp.Expr | None:
    """An event about the signs of two random linear forms in one more Gaussian vector."""
    averager = growing.averager
    over = averager.symbols(event)
    if not growing.labels or any(T.is_random(x.args[0]) for x in over):
        return None
    for x in in_order(over - {part for labels in growing.labels for part in labels}):
        chance = averager.attempt(events.by_angle, averager, event, frozenset([x]))
        if chance is not None:
            return sizes.mean(growing, chance)
    return None


def _by_noises(growing: Growing, event: Any, statistics: Statistics) -> sp.Expr | None:
    """With each noise at its limit, the event is eventually true or eventually false.

    For the formulas that `scalars` can expand, that answer holds uniformly around almost every
    value of the noises (the formulas are definable in an o-minimal structure). So it carries over
    to noises that only converge in law.
    """
    averager, algebra = growing.averager, growing.algebra
    if any(s.noise == 0 and not s.is_gaussian for s in statistics.values()):
        return None
    event = event.xreplace({x: s.centre + s.spread * s.noise for x, s in statistics.items()})
    over = averager.symbols(event)
    noises = frozenset(map(algebra.scalar, over))
    budget = algebra.budget.share(LIMIT_UNITS)
    cases = scalars.when_eventually(event, growing.n, noises, algebra.facts, budget)
    if cases is None:
        return None
    averager.used("the delta method")
    with averager.closed_forms_only():
        return sp.Add(*(averager.probability(case, over) for case in cases))


def _by_any_statistic(growing: Growing, event: Any) -> sp.Expr:
    """From the mean and the variance alone."""
    averager = growing.averager
    if growing.labels:
        raise Stuck  # their stand-in does not look random
    for statistic, h in recognition.statistics_of(averager, event, averager.symbols(event)):

        def tail(signs: Any, x: sp.Expr, strict: bool, statistic: sp.Expr = statistic) -> sp.Expr:
            mean = averager.finite_mean(statistic)
            variance = tidy(averager.finite_mean(statistic**2) - mean**2)
            if (value := _by_chebyshev(growing, x - mean, variance)) is None:
                raise Stuck
            return value

        value = averager.attempt(events.measured, averager, h, recognition.STATISTIC, tail, True)
        if value is not None:
            return growing.error() + (growing.last_case(value) if value.has(growing.n) else value)
    raise Stuck
