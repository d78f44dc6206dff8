"""Conditions under which one tail of a statistic has probability at most δ, for δ ≥ 0.

The exponential bounds are stated for the level L = log(1/δ), which keeps them free of logarithms.
A statistic is sub-gamma with (v, c) if it exceeds its mean by √(2vL) + cL with probability at most
δ; with c = 0 it is sub-Gaussian (Boucheron, Lugosi and Massart, chapter 2).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import holds, sums
from theorycheck.algebra.definite import is_semidefinite
from theorycheck.algebra.probability import statistics
from theorycheck.algebra.probability.laws import Law
from theorycheck.algebra.probability.setting import (
    Stuck,
    gaussian_moments,
    lone_gaussian_vector,
)
from theorycheck.algebra.words import ONE, Combination, Word, at_least, tidy
from theorycheck.prove.probability.spreads import ZERO, law_of, proxy, range_of, summands_of
from theorycheck.prove.probability.view import View


class Tail(NamedTuple):
    """The event that `statistic` exceeds `threshold`, or reaches it unless `strict`."""

    statistic: sp.Expr
    threshold: sp.Expr
    strict: bool


Condition = tuple[str, Any]
"""The name of an inequality, and what it needs."""


def _direction(view: View, law: Law) -> int:
    for sign in (1, -1):
        if view.algebra.is_positive(sign * law.scale):
            return sign
    raise Stuck


def _sub_gamma_by_law(view: View, e: sp.Expr) -> Iterator[tuple[str, sp.Expr, sp.Expr]]:
    law = law_of(view, e)
    is_upper, v = _direction(view, law) > 0, view.variance(e)
    size = law.scale if is_upper else -law.scale
    if law.family is T.GAMMA_LAW:
        yield "the Laurent-Massart bounds", v, size * int(is_upper)
    elif law.family is T.LAPLACE:
        yield "Bernstein's inequality", v, size
    elif law.family is T.POISSON:
        yield "Bernstein's inequality", v, size * int(is_upper) / 3
    elif law.family is T.BINOMIAL_LAW:
        n, q = law.parameters
        yield "Bernstein's inequality", v, size / 3
        yield "the multiplicative Chernoff bound", n * (1 - q if is_upper else q) * size**2, ZERO


def _sub_gamma_by_summands(view: View, e: sp.Expr) -> Iterator[tuple[str, sp.Expr, sp.Expr]]:
    """The values of v add up over independent summands that share a c."""
    found = summands_of(view, e)
    inner = view.at_any(found.indices)
    if law_of(inner, found.body).family is T.LAPLACE:
        for name, v, c in _sub_gamma_by_law(inner, found.body):
            if not view.algebra.names.depends(c, *found.indices):
                yield name, sums.total(view.algebra, found.indices, v), c


def _sub_gamma_by_range(view: View, e: sp.Expr) -> Iterator[tuple[str, sp.Expr, sp.Expr]]:
    found = summands_of(view, e)
    low, high = range_of(view.at_any(found.indices), found.written)
    mean = view.mean(found.body)
    if not view.algebra.names.depends(high - mean, *found.indices):
        view.algebra.note(high - mean >= 0, "a mean lies in the range")
        yield "Bernstein's inequality", view.variance(e), (high - mean) / 3
    yield (
        "the multiplicative Chernoff bound",
        sums.total(view.algebra, found.indices, tidy((high - low) * (high - mean))),
        ZERO,
    )


def _sub_gamma_by_spectrum(view: View, e: sp.Expr) -> Iterator[tuple[str, sp.Expr, sp.Expr]]:
    """A quadratic form in a centred Gaussian vector is a weighted sum of chi-squares."""
    algebra, x = view.algebra, lone_gaussian_vector(view.averager.symbols(e))
    if T.is_random(x.args[0]):
        return
    mean, covariance = gaussian_moments(x)
    constant, linear, square = statistics.quadratic_form(view.averager, e, x)
    if linear or algebra.matrix(mean):
        return
    name = "the Laurent-Massart bounds"
    if is_semidefinite(algebra, square.scaled(-ONE)):
        yield name, view.variance(e), ZERO
    c = 2 * algebra.scalar(T.SPECTRAL(covariance) * T.SPECTRAL(algebra.term(square)))
    yield name, view.variance(e), c
    if is_semidefinite(algebra, square):  # then no weight is negative, and each is at most c/2
        algebra.note(view.mean(e) - constant >= 0, "a mean lies in the range")
        yield name, c * (view.mean(e) - constant), c


_SUB_GAMMA = (
    _sub_gamma_by_law,
    _sub_gamma_by_summands,
    _sub_gamma_by_range,
    _sub_gamma_by_spectrum,
)


def _exceeds(tail: Tail, t: sp.Expr) -> Any:
    return at_least(t, strictly=not tail.strict)


def _by_sub_gaussian(view: View, tail: Tail, delta: sp.Expr) -> Iterator[Condition]:
    name, v = proxy(view, tail.statistic)
    t, level = tidy(tail.threshold - view.mean(tail.statistic)), level_of(view, delta)
    yield name, sp.And(_exceeds(tail, t), at_least(t**2, 2 * v * level))
    if statistics.is_linear_gaussian(
        view.averager, tail.statistic, view.averager.symbols(tail.statistic)
    ):
        yield name, sp.And(_exceeds(tail, t), at_least(t**2, 2 * v * level_of(view, 2 * delta)))


def _by_sub_gamma(view: View, tail: Tail, delta: sp.Expr) -> Iterator[Condition]:
    t, level = tidy(tail.threshold - view.mean(tail.statistic)), level_of(view, delta)
    for search in _SUB_GAMMA:
        with suppress(Stuck):
            for name, v, c in search(view, tail.statistic):
                spare = tidy(t - c * level)
                if c != 0:
                    yield name, sp.And(_exceeds(tail, t), at_least(t**2, 2 * level * (v + c * t)))
                wide = at_least(tidy(spare**2), 2 * v * level)
                yield name, sp.And(_exceeds(tail, t), at_least(spare), wide)


def _by_rate_function(view: View, tail: Tail, delta: sp.Expr) -> Iterator[Condition]:
    """Chernoff's bound at its best parameter."""
    law = law_of(view, tail.statistic)
    x, sign = tidy((tail.threshold - law.shift) / law.scale), _direction(view, law)
    mean = sp.Mul(*law.parameters)
    if not (view.algebra.is_positive(x) and view.algebra.is_positive(mean)):
        return
    ratio = sp.log(sp.factor(x / mean))
    rates = [x - mean - mean * ratio] if law.family is T.GAMMA_LAW else []
    rates += [x * ratio - x + mean] if law.is_discrete else []
    if law.family is T.BINOMIAL_LAW:
        n = law.parameters[0]
        if view.algebra.is_positive(n - x) and view.algebra.is_positive(n - mean):
            rates.append(x * ratio + (n - x) * sp.log(sp.factor((n - x) / (n - mean))))
    for rate in rates:
        yield (
            "Chernoff's bound",
            sp.And(at_least(sign * (x - mean)), at_least(rate, level_of(view, delta))),
        )


def _by_root(view: View, tail: Tail, delta: sp.Expr) -> Iterator[Condition]:
    """The rate function of a gamma law of mean m is at least (√x - √m)², as log u ≤ u - 1."""
    law = law_of(view, tail.statistic)
    if law.family is T.GAMMA_LAW:
        x, sign = tidy((tail.threshold - law.shift) / law.scale), _direction(view, law)
        level = level_of(view, delta)
        root = scalars.simplified(sp.sqrt(sp.Abs(level)), view.algebra.signs)
        edge = sp.sqrt(law.parameters[0]) + sign * root
        yield "Chernoff's bound", sp.And(at_least(edge), at_least(sign * tidy(x - edge**2)))


def _by_variance(view: View, tail: Tail, delta: sp.Expr) -> Iterator[Condition]:
    t, v = tidy(tail.threshold - view.mean(tail.statistic)), view.variance(tail.statistic)
    yield "Cantelli's inequality", sp.And(_exceeds(tail, t), at_least(tidy(delta * (v + t**2) - v)))


def _by_symmetry(view: View, tail: Tail, delta: sp.Expr) -> Iterator[Condition]:
    law = law_of(view, tail.statistic)
    if law.is_symmetric:
        mirror = Tail(-tail.statistic, tail.threshold - 2 * law.shift, tail.strict)
        yield from for_both_tails(view, tail, mirror, 2 * delta)


def _by_markov(view: View, tail: Tail, delta: sp.Expr) -> Iterator[Condition]:
    algebra, statistic, x = view.algebra, tail.statistic, tail.threshold
    if holds(algebra, algebra.term(statistic) >= 0):
        yield "Markov's inequality", sp.And(x > 0, delta * x >= view.mean(statistic))
    for low in _lower_ends(view, statistic):
        excess = tidy(view.mean(statistic) - low)
        yield "Markov's inequality", sp.And(x > low, tidy(delta * (x - low) - excess) >= 0)


def _lower_ends(view: View, e: sp.Expr) -> Iterator[sp.Expr]:
    atom = view.algebra.names.lookup(e) if e.is_Symbol else None
    word: Word = atom.parts[0] if atom and atom.kind == "word" else ()
    is_quadratic = len(word) > 2 and word[0].T is word[-1]
    if is_quadratic and is_semidefinite(view.algebra, Combination.of(*word[1:-1])):
        yield ZERO
    for known in [fact.relation for fact in view.algebra.facts]:
        if isinstance(known, sp.Ge) and view.averager.symbols(known):
            low = tidy(e - known.lhs + known.rhs)
            yield from [] if view.averager.symbols(low) else [low]
    yield range_of(view, e)[0]


def _by_given_exponent(view: View, tail: Tail, delta: sp.Expr) -> Iterator[Condition]:
    """Chernoff's bound, at a parameter that occurs in the bound or in an assumed mean."""
    algebra = view.algebra
    own = algebra.names.atoms_in(tail.statistic, tail.threshold)
    exponents = [a.symbol for a in algebra.names.atoms_in(delta) if a not in own]
    for atom in algebra.names.atoms_in(*(fact.relation for fact in algebra.facts)):
        if atom.term.op is T.MEAN and atom.term.args[0].op is T.EXP:
            exponents.append(tidy(algebra.scalar(atom.term.args[0].args[0]) / tail.statistic))
    for s in exponents:
        if not view.averager.symbols(s) and algebra.is_nonnegative(s):
            with suppress(Stuck):
                generating = view.mean(sp.exp(s * tail.statistic))
                yield "Chernoff's bound", at_least(delta * sp.exp(s * tail.threshold), generating)


def level_of(view: View, delta: sp.Expr) -> sp.Expr:
    if view.quickly(at_least(delta, strictly=True)) is None:
        raise Stuck
    return tidy(scalars.simplified(-sp.log(delta), view.algebra.signs))


_EXPONENTIAL: list[Callable[[View, Tail, sp.Expr], Iterator[Condition]]] = [
    _by_sub_gaussian,
    _by_sub_gamma,
    _by_rate_function,
    _by_root,
    _by_given_exponent,
]
_POLYNOMIAL = [_by_markov, _by_variance, _by_symmetry]


def is_exponential(tail: Tail, delta: sp.Expr) -> bool:
    return bool(sp.Tuple(delta, tail.threshold).has(sp.exp, sp.log))


def for_one_tail(view: View, tail: Tail, delta: sp.Expr) -> Iterator[Condition]:
    first, then = (_EXPONENTIAL, _POLYNOMIAL)[:: 1 if is_exponential(tail, delta) else -1]
    for search in first + then:
        with suppress(Stuck):
            yield from search(view, tail, delta)


def for_both_tails(view: View, upper: Tail, lower: Tail, delta: sp.Expr) -> Iterator[Condition]:
    """For their total, by Markov's inequality for a power of the distance from the midpoint."""
    radius = tidy((upper.threshold + lower.threshold) / 2)
    distance = upper.statistic - upper.threshold + radius
    for power, name in ((2, "Chebyshev's inequality"), (1, ""), (4, "")):
        with suppress(Stuck):
            moment = view.mean(sp.Abs(distance) if power == 1 else distance**power)
            wide = at_least(radius, strictly=not (upper.strict and lower.strict))
            yield (
                name or "Markov's inequality",
                sp.And(wide, at_least(delta * radius**power, moment)),
            )
