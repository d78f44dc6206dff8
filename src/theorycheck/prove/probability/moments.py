"""Facts about the averages in a goal, which the other tactics then combine."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, combinations

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import relation
from theorycheck.algebra.probability import unspecified
from theorycheck.algebra.probability.setting import Stuck, in_order, is_average, randoms
from theorycheck.algebra.words import ONE, tidy
from theorycheck.prove.goals import Account, Goal, tactic
from theorycheck.prove.lemma import Instance, semidefinite, within
from theorycheck.prove.probability import classical, envelopes, spreads
from theorycheck.prove.probability.powers import between_powers
from theorycheck.prove.probability.view import View, averages_in, is_new
from theorycheck.prove.scene import unique
from theorycheck.terms import Term

MOST_FUNCTIONS = 6


@tactic(17, share=0.4)
def by_facts_about_averages(goal: Goal) -> Account | None:
    assumed = [s for s in goal.algebra.assumed if s.op is not T.DISTRIBUTED]
    in_goal = list(averages_in(goal.statement))
    if not is_new(goal) or not (in_goal or any(any(True for _ in averages_in(s)) for s in assumed)):
        return None
    view = View.of(goal)
    admit_all(view, [goal.statement, *view.algebra.assumed])
    return view.credited("", view.fully(goal.statement))


def admit_all(view: View, terms: Iterable[Term]) -> None:
    view.statements = list(terms)
    averages = view.averages()
    for average in averages:
        if is_average(average):
            view.enter(*average.args)
    for average in averages:
        for search in _SEARCHES.get(average.op, ()):
            with suppress(Stuck, T.TermError):
                for instance in search(view, average):
                    view.admit(instance)
    between = chain(_from_second_moments(view, averages), between_powers(view, averages))
    for instance in chain(
        between, _complements(view, averages), envelopes.from_bounded_lengths(view)
    ):
        view.admit(instance)


def _value(view: View, average: Term) -> Iterator[Instance]:
    if (closed := view.closed(average)) is not average:
        yield Instance("the closed form of an average", T.EQ(average, closed))


def _between_0_and_1(view: View, chance: Term) -> Iterator[Instance]:
    yield Instance("a probability lies between 0 and 1", T.AND(chance >= 0, chance <= 1))
    if chance.op is T.SURVIVAL:
        yield Instance("complementary events", T.EQ(chance + T.CDF(*chance.args), 1))
        yield Instance("a probability lies between 0 and 1", T.CDF(*chance.args) >= 0)


def _complements(view: View, averages: list[Term]) -> Iterator[Instance]:
    for a, b in combinations((term for term in averages if term.op is T.PROBABILITY), 2):
        event, other = (relation(view.algebra, chance.args[0]) for chance in (a, b))
        if event.is_Relational and other in (~event, (~event).reversed):
            yield Instance("complementary events", T.EQ(a + b, 1))


def _in_range(view: View, mean: Term) -> Iterator[Instance]:
    body, name = mean.args[0], "a mean lies in the range"
    if body.is_scalar:
        yield Instance(name, mean > 0, (body > 0,))
        yield Instance(name, mean >= 0, (body >= 0,))
        low, high = map(view.algebra.term, spreads.range_of(view, view.algebra.scalar(body)))
        yield Instance(name, T.AND(low <= mean, mean <= high))
    elif body.op is T.MUL and body.args[0].is_vector and body.args[1] is body.args[0].T:
        first = view.closed(mean.with_args([body.args[0], *mean.args[1:]]))
        yield Instance("a covariance matrix is semidefinite", T.SYMMETRIC(mean))
        yield Instance("a covariance matrix is semidefinite", semidefinite(mean - first * first.T))
        yield Instance("a covariance matrix is semidefinite", semidefinite(mean))
    elif body.shape.rows == body.shape.cols:
        yield Instance(name, T.SYMMETRIC(mean), (T.SYMMETRIC(body),))
        yield Instance(name, semidefinite(mean), (semidefinite(body),))


def _triangle(view: View, mean: Term) -> Iterator[Instance]:
    e = view.algebra.scalar(mean.args[0]) if mean.is_scalar else ONE
    if isinstance(e, sp.Abs) and e.args[0].is_Add:
        parts = (view.mean_in_sight(view.algebra.magnitude(part)) for part in e.args[0].args)
        yield Instance("the triangle inequality", mean <= view.algebra.term(sp.Add(*parts)))


def _functions(view: View, averages: list[Term]) -> list[sp.Expr]:
    """Random scalars whose products may have their means among the averages."""
    algebra, found = view.algebra, []
    for average in averages:
        if average.op is T.PROBABILITY:
            found.append(algebra.scalar(T.INDICATOR(average.args[0])))
        elif is_average(average) and average.args[0].is_scalar:
            e = algebra.scalar(average.args[0])
            for factor in (e, *sp.Mul.make_args(e)):
                base, power = factor.as_base_exp()
                found += [base ** (power / 2)] if power.is_even and power > 0 else []
                found += [sp.exp(power / 2)] if base is sp.E else []
                if isinstance(base, sp.Abs) and base.args[0].is_Mul:
                    found += map(sp.Abs, base.args[0].args)
            found += [e, *sp.Mul.make_args(e)]
    found += [algebra.scalar(x) for x in in_order(randoms(*algebra.assumed)) if x.is_scalar]
    return [e for e in unique(found) if view.averager.symbols(e)]


def _from_second_moments(view: View, averages: list[Term]) -> Iterator[Instance]:
    algebra, averager = view.algebra, view.averager
    conditions = unique(a.args[1:] for a in averages if a.op is T.CONDITIONAL_MEAN)

    for given in [(), *conditions]:

        def mean(e: sp.Expr, given: tuple[Term, ...] = given) -> sp.Expr:
            if not given:
                return view.mean(e)
            view.mean(e)  # which must exist
            return tidy(unspecified.conditional(averager, e, given))

        moments: dict[sp.Expr, tuple[sp.Expr, sp.Expr]] = {}
        for e in _functions(view, averages):
            with suppress(Stuck):
                if view.is_in_sight(second := mean(e**2)) and len(moments) < MOST_FUNCTIONS:
                    moments[e] = mean(e), second
        for e, (first, second) in moments.items():
            yield Instance("a variance is not negative", algebra.term(second - first**2) >= 0)
            yield from _from_range(view, e, first, second)
        for (a, (ma, sa)), (b, (mb, sb)) in combinations(moments.items(), 2):
            with suppress(Stuck):
                if view.is_in_sight(product := mean(a * b)):
                    spread = (sa - ma**2, sb - mb**2, product - ma * mb)
                    for x, y, cross in ((sa, sb, product), spread):
                        name = "the Cauchy-Schwarz inequality for means"
                        yield Instance(name, algebra.term(tidy(x * y - cross**2)) >= 0)
                        yield Instance(name, within(2 * algebra.term(cross), algebra.term(x + y)))


def _from_range(view: View, e: sp.Expr, first: sp.Expr, second: sp.Expr) -> Iterator[Instance]:
    with suppress(Stuck):
        low, high = spreads.range_of(view, e)
        gaps = (first - low, high - first, (high + low) * first - second - high * low)
        for gap in gaps:
            yield Instance("a mean lies in the range", view.algebra.term(tidy(gap)) >= 0)


_SEARCHES: dict[T.Operator, list[Callable[[View, Term], Iterator[Instance]]]] = {
    T.MEAN: [
        _value,
        _in_range,
        envelopes.by_convexity,
        envelopes.by_joint_convexity,
        envelopes.by_class,
        envelopes.by_bennett,
        classical.of_exponential,
        classical.of_square,
        _triangle,
        classical.khintchine,
        classical.of_maximum,
        classical.of_singular_value,
    ],
    T.CONDITIONAL_MEAN: [_value, _in_range, envelopes.by_convexity, envelopes.by_joint_convexity],
    T.VARIANCE: [_value],
    T.COVARIANCE: [_value],
    T.PROBABILITY: [_between_0_and_1, classical.berry_esseen],
    T.CDF: [_between_0_and_1, classical.berry_esseen],
    T.SURVIVAL: [_between_0_and_1, classical.berry_esseen],
}
