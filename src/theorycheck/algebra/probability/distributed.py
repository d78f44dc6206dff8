"""Statements that a quantity has a law.

For an affine function of Gaussians and a normal law, the statement is equivalent to two equations.
Any other statement becomes true if the law of the quantity is found and is the one claimed.
"""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums, tables
from theorycheck.algebra.probability import entries, gaussian, statistics
from theorycheck.algebra.probability.laws import Law, standardised
from theorycheck.algebra.probability.means import Averager
from theorycheck.algebra.probability.setting import (
    Stuck,
    gaussian_moments,
    randoms,
)
from theorycheck.scalars import is_zero
from theorycheck.terms import Term


def rewritten(averager: Averager, statement: Term) -> Term:
    algebra, (x, law) = averager.algebra, statement.args
    if T.is_random(law):
        raise Stuck
    if law.op is T.IID and x.is_vector and law.args[0].op is T.NORMAL:
        law = T.NORMAL(*gaussian_moments(T.random("", law)))
    if law.op is T.NORMAL:
        first = algebra.scalar(T.entry_of(x, *entries.any_position(averager, x)))
        if statistics.is_linear_gaussian(averager, first, randoms(x)):
            return _same_moments(averager, x, *law.args)
    x = gaussian.with_images(averager, x)
    if not x.is_scalar:
        raise Stuck
    claimed = standardised(averager, law)
    for own in _spellings(statistics.law_of(averager, algebra.scalar(x), randoms(x))):
        if own.family is claimed.family:
            ours, theirs = ((one.scale, one.shift, *one.parameters) for one in (own, claimed))
            if all(is_zero(a - b, algebra.signs) for a, b in zip(ours, theirs, strict=True)):
                return T.TRUE
    raise Stuck


def _spellings(law: Law) -> Iterator[Law]:
    """The law, and the same law as the mirror image of another."""
    yield law
    if law.is_symmetric:
        yield Law(law.family, law.parameters, -law.scale, law.shift)
    if law.family is T.BETA:
        yield Law(law.family, law.parameters[::-1], -law.scale, law.shift + law.scale)
    if law.family is T.BINOMIAL_LAW:
        trials, q = law.parameters
        yield Law(law.family, (trials, 1 - q), -law.scale, law.shift + trials * law.scale)


def _same_moments(averager: Averager, x: Term, mean: Term, covariance: Term) -> Term:
    algebra, over = averager.algebra, randoms(x)
    form = algebra.matrix(x)

    def first(i: Term, _: Term) -> sp.Expr:
        return averager.mean(sums.entry(algebra, form, i, i), over)

    centre = tables.tabulated(algebra, x.shape, first)

    def second(i: Term, j: Term) -> sp.Expr:
        return averager.mean(
            sp.Mul(*(sums.entry(algebra, form - centre, k, k) for k in (i, j))), over
        )

    spread = tables.tabulated(algebra, covariance.shape, second)
    averager.used("an affine function of Gaussians is Gaussian")
    return T.AND(T.EQ(algebra.term(centre), mean), T.EQ(algebra.term(spread), covariance))
