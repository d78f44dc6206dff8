"""The mean of a scalar normal form, monomial by monomial.

A method answers only for a monomial that it knows to be absolutely integrable, or whose condition
for that it has put in `unproved`. So the answers may be added and multiplied.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

import sympy as sp
from sympy.simplify.fu import TR8

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import sums, tables
from theorycheck.algebra.names import Range
from theorycheck.algebra.probability import (
    entries,
    events,
    gaussian,
    recognition,
    statistics,
    unspecified,
    wishart,
)
from theorycheck.algebra.probability.growth import is_integrable
from theorycheck.algebra.probability.laws import standardised
from theorycheck.algebra.probability.setting import (
    Over,
    Setting,
    Stuck,
    entry_law,
    in_order,
    randoms,
    split_exponentials,
)
from theorycheck.algebra.probability.univariate import mean_of
from theorycheck.algebra.words import ONE, distributed, tidy
from theorycheck.terms import Term

MOST_ITERATED = 3
DEEPEST = 14


class Averager(Setting):
    _depth = 0

    def mean(self, e: sp.Expr, over: Over) -> sp.Expr:
        """Raises `Stuck` unless every part has a closed form, or exists and may be left."""
        if e.has(sp.oo, -sp.oo):
            raise Stuck
        parts = self.parts(self._with_logarithms_split(e, over), over)
        if len(parts) > 1:
            self.used("linearity")
        return sp.Add(*(c * self._first_of(_FOR_MEANS, m, over) for m, c in parts.items()))

    def finite_mean(self, e: sp.Expr) -> sp.Expr:
        """Over all its random symbols. Raises `Stuck` unless it is proved to be finite."""
        before = len(self.unproved)
        value = self.attempt(self.mean, e, self.symbols(e))
        if value is None or self.unproved[before:]:
            del self.unproved[before:]
            raise Stuck
        return tidy(value)

    def probability(self, event: Any, over: Over) -> sp.Expr:
        if not self.moves(event, over):
            return sp.Piecewise((1, event), (0, True))
        for value, statement in ((ONE, event), (sp.S.Zero, ~event)):
            if self.algebra.signs.structural.holds(statement):
                return value
        return self._first_of(_FOR_EVENTS, event, over)

    def _first_of(self, methods: tuple[Callable[..., Any], ...], e: Any, over: Over) -> sp.Expr:
        over = self.symbols(e) & over
        if not over:
            return e
        self.algebra.budget.spend(1)
        self._depth += 1
        try:
            return self.first(methods if self._depth <= DEEPEST else (), self, e, over)
        finally:
            self._depth -= 1

    def _with_logarithms_split(self, e: sp.Expr, over: Over) -> sp.Expr:
        def split(logarithm: sp.Expr) -> sp.Expr:
            factors = sp.Mul.make_args(sp.factor_terms(logarithm.args[0]))
            positive = [factor for factor in factors if self.algebra.is_positive(factor)]
            rest = sp.log(sp.Mul(*(factor for factor in factors if factor not in positive)))
            pieces = (scalars.simplified(sp.log(f), self.algebra.signs) for f in positive)
            return sp.Add(rest, *pieces)

        if not e.has(sp.log):
            return e
        return e.replace(lambda node: isinstance(node, sp.log) and self.moves(node, over), split)

    @contextmanager
    def closed_forms_only(self) -> Iterator[None]:
        before, self.may_leave = self.may_leave, False
        try:
            yield
        finally:
            self.may_leave = before


def _of_indicator(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    event = statistics.indicated(monomial)
    return None if event is None else averager.probability(event, over)


def _of_signs(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    if not monomial.is_Mul or not all(isinstance(factor, sp.sign) for factor in monomial.args):
        return None
    with averager.closed_forms_only():
        above, below = (averager.probability(sp.Eq(monomial, k), over) for k in (1, -1))
    return above - below


def _of_waves(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """A product of sines and cosines is a sum of them, and one of a sum is a sum of products."""
    waves = [factor.as_base_exp() for factor in sp.Mul.make_args(monomial)]
    if not all(isinstance(wave, sp.sin | sp.cos) and k in range(1, 5) for wave, k in waves):
        return None
    if not isinstance(monomial, sp.sin | sp.cos):
        angles = {w.args[0]: sp.Symbol(f"#angle{k}", real=True) for k, (w, _) in enumerate(waves)}
        total = TR8(monomial.xreplace(angles)).xreplace({name: a for a, name in angles.items()})
        return averager.mean(total, over) if total != monomial else None
    halves = averager.split(sp.Add.make_args(distributed(monomial.args[0])), over)
    if halves is None:
        return None
    (cos_a, sin_a), (cos_b, sin_b) = (
        [averager.mean(wave(sp.Add(*half)), over) for wave in (sp.cos, sp.sin)] for half in halves
    )
    averager.used("independence")
    is_cosine = isinstance(monomial, sp.cos)
    return cos_a * cos_b - sin_a * sin_b if is_cosine else sin_a * cos_b + cos_a * sin_b


def _of_largest_exponential(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """The gaps between the order statistics are independent exponentials (Rényi)."""
    algebra, (base, power) = averager.algebra, monomial.as_base_exp()
    indices, body, site = statistics.extreme_of_entries(averager, base, over)
    law = statistics.law_of(averager, body, frozenset([site]))
    if power not in (1, 2) or algebra.names.depends(body, *indices):
        return None
    if not statistics.is_exponential(averager, law):
        return None
    k = algebra.names.fresh_index(Range.up_to(sums.total(algebra, indices, ONE)))
    mean, variance = (
        sums.total(algebra, [k], (law.scale / algebra.scalar(k)) ** j) for j in (1, 2)
    )
    averager.used("the gaps between exponential order statistics are exponential")
    return mean if power == 1 else variance + mean**2


def _by_independence(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    halves = averager.split(split_exponentials(monomial), over)
    if halves is None:
        return None
    averager.used("independence")
    return sp.Mul(*(averager.mean(sp.Mul(*half), over) for half in halves))


def _term_by_term(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    indices, body = [], ONE
    for factor, atom in sums.factors(averager.algebra, monomial):
        if atom and entries.is_finite_sum(averager, atom):
            own, factor = sums.opened(averager.algebra, atom)
            indices += own
        body *= factor
    return sums.total(averager.algebra, indices, averager.mean(body, over)) if indices else None


def by_statistic(averager: Averager, e: sp.Expr, over: Over) -> sp.Expr | None:
    for statistic, h in recognition.statistics_of(averager, e, over):
        law = averager.attempt(statistics.law_of, averager, statistic, over)
        if law is not None:
            return mean_of(averager, h.xreplace({recognition.STATISTIC: law.value}), law)
    return None


def through_images(averager: Averager, body: Term) -> sp.Expr | None:
    simpler = gaussian.with_images(averager, body)
    if simpler is body:
        return None
    with averager.closed_forms_only():
        return averager.mean(averager.algebra.scalar(simpler), randoms(simpler))


def _of_product(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """A product over independent entries, or the exponential of a sum over them."""
    algebra = averager.algebra
    base, power = monomial.as_base_exp()
    atom = algebra.names.lookup(base) if base.is_Symbol else None
    if len(over) == 1 and isinstance(monomial, sp.exp):
        indices, body, site, _ = entries.as_summands(averager, monomial.args[0], *over)
        body = sp.exp(body)
    elif atom and atom.kind == "range" and atom.term.op is T.PRODUCT and power.is_Integer:
        indices, body = sums.opened(algebra, atom)
        if any(averager.symbols(*algebra.names.ranges[index]) for index in indices):
            return None
        body, site = statistics.over_own_entries(averager, indices, body**power, over)
    else:
        return None
    before = len(averager.unproved)
    each = averager.mean(body, frozenset([site]))
    if any(algebra.names.depends(c, *indices) for c in averager.unproved[before:]):
        return None
    averager.used("the mean of a product of independent factors")
    return reduce(lambda e, index: tables.product_over(algebra, index, e), indices, each)


def _by_symmetry(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    for x in _last_drawn(averager, over):
        law = entry_law(x)
        if law.op is T.NORMAL:
            is_symmetric = not averager.algebra.matrix(law.args[0])
        else:
            own = averager.attempt(standardised, averager, law)
            is_symmetric = law.op is T.RADEMACHER or bool(
                own and own.is_symmetric and own.shift == 0
            )
        is_odd = is_symmetric and tidy(monomial + averager.substituted(monomial, {x: -x})) == 0
        if is_odd and is_integrable(averager, monomial):
            averager.used("an odd function of a symmetric variable has mean zero")
            return sp.S.Zero
    return None


def _last_drawn(averager: Averager, over: Over) -> list[Term]:
    """The symbols whose law is as declared when all the others are held fixed, simplest first."""
    free = [
        x
        for x in in_order(over)
        if not any(x in other.args[0].free for other in over)
        and (T.has_named_law(x) or averager.independent(frozenset([x]), over - {x}))
    ]
    return sorted(free, key=lambda x: (not x.is_vector, not T.has_named_law(x)))


def _one_at_a_time(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """By Fubini's theorem, or Tonelli's for a monomial that is not negative."""
    if len(over) == 1:
        return None
    if not (averager.algebra.is_nonnegative(monomial) or is_integrable(averager, monomial)):
        return None

    def starting_with(x: Term) -> sp.Expr:
        inner = averager.mean(monomial, frozenset([x]))
        averager.used("averaging over one variable at a time")
        return averager.mean(inner, over - {x})

    is_polynomial = {
        x: averager.attempt(entries.degree, averager, monomial, frozenset([x])) is not None
        for x in _last_drawn(averager, over)
    }
    for x in sorted(is_polynomial, key=lambda x: not is_polynomial[x])[:MOST_ITERATED]:
        if (value := averager.attempt(starting_with, x)) is not None:
            return value
    return None


def _of_few_entries(averager: Averager, event: Any, over: Over) -> sp.Expr | None:
    simpler, symbols = statistics.with_scalar_entries(averager, event, over)
    if symbols != over:
        with averager.closed_forms_only():
            return averager.probability(simpler, symbols)
    x = next(iter(over))
    if len(over) > 1 or T.has_named_law(x):
        return None
    body, site = statistics.over_own_entries(averager, [], event, over)
    return averager.probability(body, frozenset([site]))


def _by_conditioning(averager: Averager, event: Any, over: Over) -> sp.Expr | None:
    """The mean over the other scalars of the probability over one."""
    if not 1 < len(over) <= MOST_ITERATED or not all(T.has_named_law(x) for x in over):
        return None

    def starting_with(x: Term) -> sp.Expr:
        with averager.closed_forms_only():
            return averager.mean(averager.probability(event, frozenset([x])), over - {x})

    for x in _last_drawn(averager, over) if all(x.is_scalar for x in over) else ():
        if (value := averager.attempt(starting_with, x)) is not None:
            averager.used("averaging over one variable at a time")
            return value
    return None


def _event_left_over(averager: Averager, event: Any, over: Over) -> sp.Expr | None:
    if not averager.may_leave or averager.symbols(event) != over:
        return None
    written = averager.spellings.get(event)
    written = averager.algebra.term(event) if written is None else written
    term = T.PROBABILITY(unspecified.with_standard_names(averager, written))
    term = averager.spellings.setdefault(("left", events.shape_of(averager, event, over)), term)
    return unspecified.value_of(averager, term).coefficient()


_FOR_MEANS = (
    unspecified.by_tower,
    _of_indicator,
    _by_independence,
    entries.by_cumulants,
    entries.by_pairings,
    _term_by_term,
    gaussian.by_tilting,
    gaussian.by_stein,
    by_statistic,
    _of_product,
    _of_signs,
    _of_waves,
    _of_largest_exponential,
    gaussian.by_completing_the_square,
    wishart.by_inverse_wishart,
    wishart.by_bartlett,
    _by_symmetry,
    gaussian.by_regression,
    gaussian.by_direction,
    gaussian.by_radial_stein,
    _one_at_a_time,
    unspecified.by_assumed_conditional,
    unspecified.left_over,
)
_FOR_EVENTS = (
    events.by_statistic,
    events.by_independence,
    events.by_angle,
    _of_few_entries,
    _by_conditioning,
    _event_left_over,
)
