"""The statistics that an expression is a function of, each as centre + spread × noise.

The noises converge jointly in law: by the central limit theorem, or to zero by a law of large
numbers. One that is not zero is a linear form in independent variables that have densities.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums
from theorycheck.algebra.probability import entries, recognition, statistics
from theorycheck.algebra.probability.growth import has_all_moments
from theorycheck.algebra.probability.laws import HALF, ZERO, Law
from theorycheck.algebra.probability.limits import extremes, spectra
from theorycheck.algebra.probability.limits.growing import Growing
from theorycheck.algebra.probability.setting import Over, Stuck, in_order
from theorycheck.algebra.probability.univariate import moments
from theorycheck.algebra.words import ONE, tidy
from theorycheck.scalars.quotients import factored

SUMS = (T.BINOMIAL_LAW, T.POISSON, T.GAMMA_LAW)
"""Laws of sums of independent parts, whose higher moments are bounded by their variances."""
MOST_COLUMNS = 3
LIGHT, HEAVY = sp.Rational(1, 10**6), sp.oo


class Statistic(NamedTuple):
    centre: sp.Expr
    spread: sp.Expr
    noise: sp.Expr
    weight: sp.Expr
    """The power 1/weight of the noise is uniformly integrable."""
    is_gaussian: bool = False
    """Whether the noise tends to a Gaussian, whose first two moments it has all along."""
    has_mgf: bool = False
    """Whether the mean of exp(s × noise) stays bounded, for each s."""
    is_seldom_small: bool = False
    """Whether the statistic is positive, and centre/statistic has bounded moments of all orders."""
    support: tuple[sp.Expr, sp.Expr] = (-sp.oo, sp.oo)


Statistics = dict[sp.Symbol, Statistic]


def readings(growing: Growing, e: Any) -> Iterator[tuple[Any, Statistics]]:
    """Ways to see an expression or an event as a formula in statistics."""
    averager = growing.averager
    settled: Statistics = {}
    for labels in growing.labels:
        if (read := averager.attempt(labels.settled, averager, e, growing.is_moderate)) is None:
            return
        e, centres = read
        settled |= {s: Statistic(c, c, ZERO, HEAVY) for s, c in centres.items()}
    for form in dict.fromkeys([e] if settled else [e, _by_columns(growing, e)]):
        atoms = averager.algebra.names.atoms_in(sp.Tuple(*form.free_symbols - set(settled)))
        own = {atom.symbol: atom.symbol for atom in atoms if T.is_random(atom.term)}
        if growing.varying(sp.Tuple(*(atom.symbol for atom in atoms if atom.symbol not in own))):
            return
        if (found := averager.attempt(_jointly, growing, own)) is not None:
            yield form, settled | found
    if not settled:
        for statistic, h in recognition.statistics_of(averager, e, averager.symbols(e)):
            whole = {recognition.STATISTIC: statistic}
            if not statistic.is_Symbol and (found := averager.attempt(_jointly, growing, whole)):
                yield h, found


def _by_columns(growing: Growing, e: Any) -> Any:
    """With a vector for each of the few columns of a matrix that has independent entries."""
    averager, columns = growing.averager, {}
    for x in in_order(averager.symbols(e)):
        if x.args[0].op is T.IID and x.shape.cols in range(2, MOST_COLUMNS + 1):
            law = x.args[0].with_args([*x.args[0].args[:2], T.as_term(1)])
            columns[x] = T.blocks([[averager.working(law) for _ in range(x.shape.cols)]])
    found = averager.attempt(averager.substituted, e, columns) if columns else None
    return e if found is None else found


def _jointly(growing: Growing, wanted: dict[sp.Symbol, sp.Expr]) -> Statistics:
    averager = growing.averager
    arrays = {name: averager.symbols(e) for name, e in wanted.items()}
    everything = frozenset().union(*arrays.values())
    if any(T.is_random(x.args[0]) for x in everything):
        raise Stuck
    if sum(not T.has_named_law(x) for x in everything) > 1:
        raise Stuck
    found: Statistics = {}
    totals: dict[sp.Symbol, Copies] = {}
    alone: set[sp.Symbol] = set()
    for name, e in wanted.items():
        if (copies := averager.attempt(_copies, growing, e)) is not None:
            totals[name] = copies
            alone |= set() if copies.reads_all else {name}
        elif (statistic := averager.attempt(_of_entry, growing, e)) is not None:
            found[name] = statistic
        elif statistic := averager.attempt(averager.first, (_of_law, _of_weighted), growing, e):
            found[name] = statistic
            alone.add(name)
        else:
            found[name] = _of_extreme(growing, e)
    for a, b in combinations(wanted, 2):
        if {a, b} & alone and not arrays[a].isdisjoint(arrays[b]):
            raise Stuck  # their joint law is not known
    squares = {
        name: averager.attempt(averager.finite_mean, c.body**2) for name, c in totals.items()
    }
    regular = {name: copies for name, copies in totals.items() if squares[name] is not None}
    found |= averager.attempt(_by_central_limit, growing, regular) or {}
    return found | {n: _by_large_numbers(growing, c) for n, c in totals.items() if n not in found}


# Sums of independent copies


class Copies(NamedTuple):
    """The sum of `count` independent copies of `body`, which is a function of the `sites`."""

    count: sp.Expr
    body: sp.Expr
    sites: Over
    reads_all: bool
    """Whether it has every entry of its arrays, and not just one row or column."""


def _copies(growing: Growing, e: sp.Expr) -> Copies:
    averager, algebra = growing.averager, growing.algebra
    x, *others = in_order(averager.symbols(e))
    if any(not y.is_vector or y.shape != x.shape for y in others):
        raise Stuck
    indices, body, _, _ = entries.as_summands(averager, e, x)
    for y in others:
        body, _ = statistics.over_own_entries(averager, indices, body, frozenset([y]))
    count = sums.total(algebra, indices, ONE)
    if algebra.names.depends(body, *indices) or growing.moves(body) or not growing.grows(count):
        raise Stuck
    everywhere = [at for at in entries.any_position(averager, x) if at is not entries.FIRST]
    return Copies(count, body, averager.symbols(body), len(indices) == len(everywhere))


def _by_large_numbers(growing: Growing, copies: Copies) -> Statistic:
    mean = growing.averager.finite_mean(copies.body)
    growing.averager.cite("the law of large numbers")
    return Statistic(copies.count * mean, copies.count, ZERO, ONE)


def _by_central_limit(growing: Growing, totals: dict[sp.Symbol, Copies]) -> Statistics:
    """The bodies are made orthogonal, so that each brings at most one independent Gaussian."""
    averager, algebra = growing.averager, growing.algebra
    basis: list[tuple[sp.Expr, sp.Expr, sp.Expr]] = []
    found: Statistics = {}
    for name, (count, body, sites, _) in totals.items():
        mean = averager.finite_mean(body)
        rest, noise = body - mean, ZERO
        for other, variance, gaussian in basis:
            share = tidy(averager.finite_mean((body - mean) * other) / variance)
            rest, noise = rest - share * other, noise + share * gaussian
        variance = averager.finite_mean(rest**2)
        if variance != 0:
            if not growing.is_positive(variance):
                raise Stuck
            gaussian = algebra.scalar(averager.working(T.NORMAL(0, algebra.term(variance))))
            basis.append((rest, variance, gaussian))
            noise += gaussian
        is_light = has_all_moments(averager, algebra.term(body))
        is_linear = averager.attempt(entries.degree, averager, body, sites) == 1
        is_nonnegative, is_seldom_small = _signs(growing, body)
        found[name] = Statistic(
            centre=count * mean,
            spread=sp.sqrt(count),
            noise=noise,
            weight=LIGHT if is_light else HALF,
            is_gaussian=True,
            has_mgf=is_light and is_linear,
            is_seldom_small=is_seldom_small,
            support=(ZERO if is_nonnegative else -sp.oo, sp.oo),
        )
        averager.cite("the central limit theorem")
    return found


def _signs(growing: Growing, body: sp.Expr) -> tuple[bool, bool]:
    """Whether a summand is never negative; and whether it is below ε with probability O(εᵃ) too."""
    averager, algebra = growing.averager, growing.algebra
    base, power = body.as_base_exp()
    inner = base.args[0] if isinstance(base, sp.Abs) else base
    law = averager.attempt(statistics.law_of, averager, inner, averager.symbols(inner))
    if law is None or not (power.is_Rational and power > 0):
        return algebra.is_nonnegative(body), False
    is_above = law.support[0] == 0 and algebra.is_nonnegative(law.shift)
    is_nonnegative = algebra.is_nonnegative(body) or (is_above and algebra.is_positive(law.scale))
    return is_nonnegative, is_nonnegative and not law.is_discrete and algebra.is_nonzero(law.scale)


# Single statistics


def is_nearly_normal(growing: Growing, law: Law) -> bool:
    if law.family in SUMS:
        return growing.grows(moments(growing.averager, Law(law.family, law.parameters))[1])
    return law.family in (T.NORMAL, T.BETA, T.STUDENT) and all(map(growing.grows, law.parameters))


def _of_law(growing: Growing, e: sp.Expr) -> Statistic:
    averager, algebra = growing.averager, growing.algebra
    law = statistics.law_of(averager, e, averager.symbols(e))
    if not is_nearly_normal(growing, law):
        raise Stuck
    mean, variance = moments(averager, law)
    constant, scale = factored(variance).as_independent(growing.n, as_Add=False)
    if not (growing.is_positive(constant) and growing.ends_with(scale > 0)):
        constant, scale = ONE, variance
        if not growing.ends_with(scale > 0):
            raise Stuck
    if law.family is not T.NORMAL:
        averager.cite("the central limit theorem")
    noise = algebra.scalar(averager.working(T.NORMAL(0, algebra.term(constant))))
    is_above = not law.is_symmetric and law.shift == 0 and algebra.is_positive(law.scale)
    return Statistic(
        centre=mean,
        spread=sp.sqrt(scale),
        noise=noise,
        weight=LIGHT,
        is_gaussian=True,
        has_mgf=law.family is not T.STUDENT,
        is_seldom_small=is_above and law.family is T.GAMMA_LAW,
        support=(ZERO, law.scale * law.support[1]) if is_above else (-sp.oo, sp.oo),
    )


def _of_weighted(growing: Growing, e: sp.Expr) -> Statistic | None:
    """Σ cᵢ g(xᵢ), where no weight is large beside the others (Lyapunov)."""
    averager, algebra = growing.averager, growing.algebra
    x, *others = averager.symbols(e)
    if others:
        return None
    indices, body, site, _ = entries.as_summands(averager, e, x)
    weight, body = averager.factor_and_rest(body, frozenset([site]))
    if algebra.names.depends(body, growing.variable, *indices):
        return None
    first, second, fourth = (sums.total(algebra, indices, weight**k) for k in (1, 2, 4))
    if not has_all_moments(averager, algebra.term(body)) or not growing.ends_with(second > 0):
        return None
    mean = averager.finite_mean(body)
    variance = averager.finite_mean((body - mean) ** 2)
    if growing.limit(fourth / second**2) != 0 or not growing.is_positive(variance):
        return None
    averager.cite("the central limit theorem")
    noise = algebra.scalar(averager.working(T.NORMAL(0, algebra.term(variance))))
    return Statistic(first * mean, sp.sqrt(second), noise, LIGHT, is_gaussian=True)


def _of_entry(growing: Growing, e: sp.Expr) -> Statistic:
    """A scalar whose law keeps its shape, or one entry, which no long sum depends on for long."""
    averager, algebra = growing.averager, growing.algebra
    x, *others = averager.symbols(e)
    if others:
        raise Stuck
    own = x
    if not x.is_scalar:
        entries.site_of(averager, x)  # the entries must be independent
        at, *more = entries.positions(averager, e, x)
        if more or len(at) != 2 or not all(map(T.literal, at)):
            raise Stuck
        own = T.entry_of(x, *at)
    if e != algebra.scalar(own):
        raise Stuck
    law = statistics.law_of(averager, e, frozenset([x]))
    if law.is_discrete or growing.moves(sp.Tuple(*law.parameters)):
        raise Stuck
    if not growing.ends_with(law.scale > 0):
        raise Stuck
    noise = algebra.scalar(averager.working(law.standard_term(averager)))
    weight = HEAVY if law.family is T.STUDENT else LIGHT
    return Statistic(law.shift, law.scale, noise, weight)


def _of_extreme(growing: Growing, e: sp.Expr) -> Statistic:
    edge = growing.averager.attempt(extremes.edge, growing, e)
    if edge is not None:
        return Statistic(edge, edge, ZERO, LIGHT)
    edges = spectra.Spectra(growing)
    main, scale = edges.edge(e)
    if growing.averager.attempt(edges.edge, 1 / e) is None:
        return Statistic(main, scale, ZERO, LIGHT)
    return Statistic(main, scale, ZERO, LIGHT, is_seldom_small=True, support=(ZERO, sp.oo))
