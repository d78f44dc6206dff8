"""Facts about the averages in a goal, which the other tactics then combine."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, combinations

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import Range, relation, sums
from theorycheck.algebra.probability import entries, statistics, unspecified
from theorycheck.algebra.probability.setting import Stuck, entry_law, in_order, is_average, randoms
from theorycheck.algebra.probability.tails import unrounded
from theorycheck.algebra.words import ONE, tidy
from theorycheck.prove.goals import Account, Goal, tactic
from theorycheck.prove.lemma import Cited, Instance, semidefinite, within
from theorycheck.prove.probability import envelopes, spreads
from theorycheck.prove.probability.powers import between_powers
from theorycheck.prove.probability.view import TAILS, View, averages_in, is_new
from theorycheck.prove.scene import unique
from theorycheck.terms import Term

MOST_FUNCTIONS = 6
GORDON = Cited("Gordon's comparison theorem")
KHINTCHINE = Cited("the Khintchine-Kahane inequality")
BERRY_ESSEEN = T.as_term(4748) / 10000
"""Shevtsova's constant for identically distributed summands."""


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
    for instance in chain(between, envelopes.from_bounded_lengths(view)):
        view.admit(instance)


def _value(view: View, average: Term) -> Iterator[Instance]:
    if (closed := view.closed(average)) is not average:
        yield Instance("the closed form of an average", T.EQ(average, closed))


def _between_0_and_1(view: View, chance: Term) -> Iterator[Instance]:
    yield Instance("a probability lies between 0 and 1", T.AND(chance >= 0, chance <= 1))
    if chance.op is T.SURVIVAL:
        yield Instance("complementary events", T.EQ(chance + T.CDF(*chance.args), 1))
        yield Instance("a probability lies between 0 and 1", T.CDF(*chance.args) >= 0)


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


def _of_exponential(view: View, mean: Term) -> Iterator[Instance]:
    e = view.algebra.scalar(mean.args[0]) if mean.is_scalar else None
    if isinstance(e, sp.exp) and view.averager.symbols(e):
        name, v = spreads.proxy(view, e.args[0])
        yield Instance(name, mean <= view.algebra.term(sp.exp(view.mean(e.args[0]) + v / 2)))


def _of_square(view: View, mean: Term) -> Iterator[Instance]:
    """The variance of a sub-Gaussian variable is at most the v of its bound."""
    base, power = view.algebra.scalar(mean.args[0]).as_base_exp() if mean.is_scalar else (ONE, ONE)
    if power == 2 and any(map(T.has_named_law, view.averager.symbols(base))):
        name, v = spreads.proxy(view, base)
        yield Instance(name, mean <= view.algebra.term(view.mean(base) ** 2 + v))


def _triangle(view: View, mean: Term) -> Iterator[Instance]:
    e = view.algebra.scalar(mean.args[0]) if mean.is_scalar else ONE
    if isinstance(e, sp.Abs) and e.args[0].is_Add:
        parts = (view.mean_in_sight(view.algebra.magnitude(part)) for part in e.args[0].args)
        yield Instance("the triangle inequality", mean <= view.algebra.term(sp.Add(*parts)))


def _khintchine(view: View, mean: Term) -> Iterator[Instance]:
    """With the best constant, for the length of a linear function of random signs."""
    body, over = mean.args[0], randoms(mean.args[0])
    if body.op not in (T.ABS, T.L2, T.FROBENIUS) or not mean.is_scalar or len(over) != 1:
        return
    (x,), inner = over, body.args[0]
    if entry_law(x).op is not T.RADEMACHER:
        return
    at = (view.algebra.names.fresh_index(Range.up_to(size)) for size in inner.shape)
    e = view.algebra.scalar(T.entry_of(inner, *at))
    if entries.degree(view.averager, e, over) == 1:
        square = view.closed(T.MEAN(body**2))
        yield Instance(KHINTCHINE, T.AND(mean >= 0, square <= 2 * mean**2))


def _of_maximum(view: View, mean: Term) -> Iterator[Instance]:
    """Of variables that are sub-Gaussian, however they depend on each other."""
    algebra, averager = view.algebra, view.averager
    if not mean.is_scalar:
        return
    e = algebra.scalar(mean.args[0])
    factor, e = averager.factor_and_rest(e, averager.symbols(e))
    indices, body = statistics.opened_extreme(averager, e)
    both = isinstance(body, sp.Abs)
    body = body.args[0] if both else body
    if not averager.symbols(body) or not algebra.is_positive(factor):
        return
    inner = view.at_any(indices)
    centre, (_, v) = inner.mean(body), spreads.proxy(inner, body)

    def largest(value: sp.Expr) -> Term:
        term = algebra.term(value)
        for index in (i for i in indices if i in term.free):
            term = T.MAX_OVER(index, *map(algebra.term, algebra.names.ranges[index]), term)
        return term

    count = algebra.term(sums.total(algebra, indices, ONE) * (1 + both))
    spread, name = largest(v), "the maximum of sub-Gaussian variables"
    with suppress(Stuck):
        spread = algebra.term(spreads.uniform_bound(inner, v, indices))
    yield Instance(name, spread >= 0)
    offset, width = largest(sp.Abs(centre) if both else centre), T.SQRT(2 * T.LOG(count))
    excesses = [T.SQRT(2 * spread * T.LOG(count))]
    if algebra.names.depends(v, *indices):
        excesses.append(largest(scalars.simplified(sp.sqrt(v), inner.algebra.signs)) * width)
    for excess in excesses:
        yield Instance(name, mean <= algebra.term(factor) * (offset + excess))


def _of_singular_value(view: View, mean: Term) -> Iterator[Instance]:
    algebra = view.algebra
    e = algebra.scalar(mean.args[0]) if mean.is_scalar else ONE
    if not e.is_Symbol:
        return
    atom = algebra.names.lookup(e)
    x = spreads.gaussian_matrix(atom)
    deviation = algebra.term(sp.sqrt(spreads.isotropic_variance(view, x)))
    if view.mean(algebra.scalar(x[1, 1])) != 0:
        return
    sizes = [T.dim_term(size) for size in x.shape]
    lengths = [T.SQRT(2) * T.GAMMA((n + 1) / 2) / T.GAMMA(n / 2) for n in sizes]
    for a, b in ([T.SQRT(n) for n in sizes], lengths):
        if atom.term.op is T.SPECTRAL:
            yield Instance(GORDON, mean <= deviation * (a + b))
        yield Instance(GORDON, within(deviation * (a - b), mean))


def _berry_esseen(view: View, chance: Term) -> Iterator[Instance]:
    algebra, averager, name = view.algebra, view.averager, Cited("the Berry-Esseen theorem")
    if chance.op in TAILS and chance.args[0].op is T.BINOMIAL_LAW:
        n, q = map(algebra.scalar, chance.args[0].args)
        centre, variance = n * q, n * q * (1 - q)
        third, is_below = variance * (q**2 + (1 - q) ** 2), chance.op is T.CDF
        x = unrounded(algebra.scalar(chance.args[1]))[0]
    elif chance.op is T.PROBABILITY:
        event = relation(algebra, T.oriented(chance.args[0]))
        if not isinstance(event, sp.Le | sp.Lt) or not averager.symbols(event):
            return
        fixed, statistic = averager.fixed_and_moving(event.lhs - event.rhs, averager.symbols(event))
        found = spreads.summands_of(view, statistic)
        factor, body = averager.factor_and_rest(found.body, frozenset([found.site]))
        if algebra.names.depends(found.body, *found.indices):
            return
        count = sums.total(algebra, found.indices, ONE)
        third = (
            count * algebra.magnitude(factor) ** 3 * view.mean(sp.Abs(body - view.mean(body)) ** 3)
        )
        centre, variance, x, is_below = view.mean(statistic), view.variance(statistic), -fixed, True
    else:
        return
    deviation = T.SQRT(algebra.term(variance))
    normal = T.PHI(algebra.term(sp.factor(tidy(x - centre) / sp.sqrt(variance))))
    error = (chance if is_below else 1 - chance) - normal
    yield Instance(name, within(error, BERRY_ESSEEN * algebra.term(third) / deviation**3))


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
        _of_exponential,
        _of_square,
        _triangle,
        _khintchine,
        _of_maximum,
        _of_singular_value,
    ],
    T.CONDITIONAL_MEAN: [_value, _in_range, envelopes.by_convexity, envelopes.by_joint_convexity],
    T.VARIANCE: [_value],
    T.COVARIANCE: [_value],
    T.PROBABILITY: [_between_0_and_1, _berry_esseen],
    T.CDF: [_between_0_and_1, _berry_esseen],
    T.SURVIVAL: [_between_0_and_1, _berry_esseen],
}
