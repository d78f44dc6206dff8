"""Classical bounds on one average: sub-Gaussian, Khintchine's, Gordon's and Berry-Esseen."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import Range, relation, sums
from theorycheck.algebra.probability import entries, statistics
from theorycheck.algebra.probability.setting import Stuck, entry_law, randoms
from theorycheck.algebra.probability.tails import unrounded
from theorycheck.algebra.words import ONE, tidy
from theorycheck.prove.lemma import Cited, Instance, within
from theorycheck.prove.probability import spreads
from theorycheck.prove.probability.view import TAILS, View
from theorycheck.terms import Term

GORDON = Cited("Gordon's comparison theorem")
KHINTCHINE = Cited("the Khintchine-Kahane inequality")
BERRY_ESSEEN = T.as_term(4748) / 10000
"""Shevtsova's constant for identically distributed summands."""


def of_exponential(view: View, mean: Term) -> Iterator[Instance]:
    e = view.algebra.scalar(mean.args[0]) if mean.is_scalar else None
    if isinstance(e, sp.exp) and view.averager.symbols(e):
        name, v = spreads.proxy(view, e.args[0])
        yield Instance(name, mean <= view.algebra.term(sp.exp(view.mean(e.args[0]) + v / 2)))


def of_square(view: View, mean: Term) -> Iterator[Instance]:
    """The variance of a sub-Gaussian variable is at most the v of its bound."""
    base, power = view.algebra.scalar(mean.args[0]).as_base_exp() if mean.is_scalar else (ONE, ONE)
    if power == 2 and any(map(T.has_named_law, view.averager.symbols(base))):
        name, v = spreads.proxy(view, base)
        yield Instance(name, mean <= view.algebra.term(view.mean(base) ** 2 + v))
    elif power == sp.S.Half and any(map(T.has_named_law, view.averager.symbols(base))):
        name, v = spreads.proxy(view, sp.sqrt(base))
        yield Instance(name, view.algebra.term(view.mean(base) - v) <= mean**2)


def khintchine(view: View, mean: Term) -> Iterator[Instance]:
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


def of_maximum(view: View, mean: Term) -> Iterator[Instance]:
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


def of_singular_value(view: View, mean: Term) -> Iterator[Instance]:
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


def berry_esseen(view: View, chance: Term) -> Iterator[Instance]:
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
