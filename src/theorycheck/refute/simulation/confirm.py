"""Refute a relation at one instance, by tests that are valid at finite sample sizes.

Each average without an exact value gets a confidence interval from fresh draws, at its own share of
the error rate. The intervals then go through the rest of the relation in ball arithmetic. A ball
cannot hold a half-line, so monotone steps carry the two ends separately.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from flint import arb, ctx

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.evaluate import Exact, Floats, Solver, TooLarge
from theorycheck.refute.margins import Jittered
from theorycheck.refute.sampler import Tables
from theorycheck.refute.simulation import intervals, rare
from theorycheck.refute.simulation.bounds import Analysis
from theorycheck.refute.simulation.draws import Source
from theorycheck.refute.simulation.estimates import in_chunks
from theorycheck.refute.simulation.structure import (
    averages,
    degree,
    integrand,
    is_discrete,
    is_gaussian,
    plain_law,
    random_symbols,
)
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.matrices import Matrix
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import batches

MAX_ENTRIES = 64
MOST_FIXED = 4
AUDITED_DRAWS = 3
LARGEST_AUDITED = 150
NUDGE = 1e-14

# A comparison this close, relative to the numbers that went into it, is beyond floats.
TIE = 1e-9

_JUMPS = {*T.RELATIONS, T.SIGN, T.FLOOR, T.CEILING, T.L0}
_INCREASING = {T.ADD, T.TRACE, T.TRANSPOSE, T.DIAGONAL}


def in_floats(values: Mapping[T.Term, Any]) -> dict[T.Term, Any]:
    return {
        symbol: matrices.to_floats(value) if isinstance(value, np.ndarray) else value
        for symbol, value in values.items()
    }


def _wary_solvers(body: T.Term) -> dict[T.Operator, Solver]:
    """Solvers that give NaN for a draw so near a jump that rounding could put it on either side."""
    watched = set(filter(T.is_random, T.subterms(body)))

    def solver(scope: Floats, term: T.Term) -> np.ndarray:
        assert term.op.floats is not None
        arguments = [scope.value(arg) for arg in term.args]
        result = term.op.floats(*arguments)
        if term not in watched:
            return result
        parts = _operands(*term.args)
        magnitudes = (batches.largest_entry(scope.value(t)) for t in parts if T.is_random(t))
        margin = 3 * TIE * reduce(np.fmax, magnitudes, abs(arguments[-1]))
        if term.op is T.L0:
            faint = (arguments[0] != 0) & (abs(arguments[0]) <= margin)
            return np.where(batches.total(faint) > 0, np.nan, result)
        if term.op not in T.RELATIONS:
            jump = 0 if term.op is T.SIGN else np.round(arguments[0])
            return np.where(abs(arguments[0] - jump) <= margin, np.nan, result)
        gap = arguments[0] - arguments[1]
        if term.op not in (T.EQ, T.NE):
            gap = (
                abs(batches.eigenvalues(gap)).min(axis=-2, keepdims=True)
                if gap.shape[-1] > 1
                else gap
            )
        near = batches.largest_entry(gap) <= batches.largest_entry(margin)
        return np.where(near & ~_whole_numbers(scope, parts), np.nan, result)

    return dict.fromkeys(_JUMPS, solver)


def _operands(*terms: T.Term) -> list[T.Term]:
    """The values that these are computed from, short of laws and of what a binder hides."""
    found: dict[T.Term, None] = {}

    def visit(term: T.Term) -> None:
        if term not in found and term.kind is T.Kind.VALUE:
            found[term] = None
            for arg in () if term.op.lazy or term.op.bound or term in term.free else term.args:
                visit(arg)

    for term in terms:
        visit(term)
    return list(found)


def _whole_numbers(scope: Floats, parts: list[T.Term]) -> np.ndarray:
    """Where every part is a small integer that came from integer operations, and so is exact."""
    exact_operators = {T.NUMBER, T.ADD, T.SUB, T.NEG, T.MUL, T.ABS, T.TRANSPOSE, T.INNER}
    exact_operators |= {T.ONES, T.MAX, T.MIN, T.L1, T.L_INFINITY, T.COMPONENT, T.ENTRY}
    if not all(t.op in exact_operators or T.is_whole(t) or is_discrete(t) for t in parts):
        return np.zeros((1, 1), dtype=bool)
    values = map(scope.value, parts)
    whole = ((v == np.round(v)) & (abs(v) < 1e6) for v in values)
    return reduce(np.logical_and, (w.all(axis=batches.MATRIX, keepdims=True) for w in whole))


def _independent_copy(term: T.Term, symbols: Sequence[T.Term]) -> T.Term:
    copies: dict[T.Term, T.Term] = {}
    for x in symbols:
        copies[x] = T.random(rf"\text{{copy of }} {T.name_of(x)}", T.substitute(x.args[0], copies))
    return T.substitute(term, copies)


def _with_constants_fixed(scope: Exact, average: T.Term) -> T.Term:
    """A probability as an indicator, if what it compares has no variance at this instance.

    Such an event is often a tie at every draw, which floats cannot decide.
    """

    def fixed(term: T.Term) -> T.Term:
        if not T.is_random(term):
            return term
        if term.op in (T.L2, T.FROBENIUS):
            return T.SQRT(fixed(T.INNER(term.args[0], term.args[0])))
        if term.kind is T.Kind.VALUE and term.is_scalar and degree(term, symbols) <= 4:
            if not scope.value(T.EQ(T.VARIANCE(term), 0)):
                raise Unknown("it varies")
            return T.MEAN(term)
        if term.op.bound or term in term.free or term.op is T.CONDITIONAL_MEAN:
            raise Unknown("it may vary")
        return term.with_args(map(fixed, term.args))

    symbols = random_symbols(*average.args)
    if average.op is T.PROBABILITY and all(map(is_gaussian, symbols)):
        with suppress(Unknown):
            if sum(math.prod(scope.size(x.shape)) for x in symbols) <= MOST_FIXED:
                return T.INDICATOR(fixed(average.args[0]))
    return average


def floats_suffice(scope: Exact, floats: Floats, body: T.Term, seed: Sequence[int]) -> bool:
    """Whether floats keep the digits of `body`, or of the sides of its event, on a few draws."""
    symbols = random_symbols(body)
    for law in (plain_law(x) for x in symbols if is_gaussian(x) and not plain_law(x).is_scalar):
        variances = batches.eigenvalues(floats.value(law.args[1]))
        if np.sum(variances > 1e-8 * variances[0]) != matrices.rank(scope.value(law.args[1])):
            return False
    inner = Source(seed).draw(floats, symbols, AUDITED_DRAWS)
    rng = np.random.default_rng(seed)
    event = body.args[0] if body.op is T.INDICATOR else body
    sides = event.args if event.op in T.RELATIONS else [body]
    for k in range(AUDITED_DRAWS):
        drawn = {x: inner.value(x)[k] for x in symbols}
        if not all(np.isfinite(value).all() for value in drawn.values()):
            return False
        rigorous = scope.given({x: matrices.from_numbers(value) for x, value in drawn.items()})
        large = sum(value.size for value in drawn.values()) > LARGEST_AUDITED
        # A draw has been rounded too, which can erase a spread that is tiny beside the mean.
        rounded = {x: value for x, value in drawn.items() if not is_discrete(x)}
        if not all(value.any() for value in rounded.values()):
            return False
        nearby = {x: v * (1 + rng.uniform(-NUDGE, NUDGE, v.shape)) for x, v in rounded.items()}
        for side in sides:
            got = floats.given(drawn).value(side)
            if (
                not abs(floats.given(drawn | nearby).value(side) - got).max()
                <= 1e-6 * abs(got).max()
            ):
                return False
            try:
                if large and T.is_random(side):
                    raise TooLarge("rigorous spectra of large matrices cost more than the test")
                wanted = matrices.to_floats(rigorous.value(side))
            except Unknown:
                values = {symbol: inner.value(symbol) for symbol in T.free_symbols(body)} | drawn
                batch = {s: v[None] if isinstance(v, np.ndarray) else v for s, v in values.items()}
                wanted = Jittered(batch, floats.given(batch)).value(side)
            if not abs(wanted - got).max() <= 1e-7 * abs(wanted).max():
                return False
    return True


class Trial:
    """One attempt to reject a relation at the instance `values`, with `count` draws an average."""

    def __init__(
        self,
        values: Mapping[T.Term, Any],
        tables: Tables,
        errors: intervals.ErrorBudget,
        seed: int,
        count: int,
        budget: Budget,
    ) -> None:
        self.methods: list[str] = []
        """The tests that were used. There are none if every average had an exact value."""
        self.count, self.draws = count, 0
        self._tables, self._errors, self._seed = tables, errors, seed
        self._ends: dict[tuple[Exact, T.Term], tuple[Matrix, Matrix]] = {}
        solvers = {**tables[1], **dict.fromkeys(T.AVERAGES, self._ball)}
        self.scope = Exact(values, solvers, budget)

    def rejects(self, statement: T.Term) -> bool:
        """Raises `Unknown` or `Undefined` if no number of draws could reject it here."""
        relation = T.oriented(statement)
        (a, b), (c, d) = map(self.enclosure, relation.args)
        if relation.op in (T.PRECEQ, T.PREC):
            if all(arb(x).is_finite() for end in (a, b, c, d) for x in end.flat):
                return self.scope.attempt(statement) is False
            a, d = a.diagonal(), d.diagonal()
        pairs = [*zip(a.flat, d.flat, strict=True)]
        if relation.op is T.EQ:
            pairs += zip(c.flat, b.flat, strict=True)
        if not any(arb(x).is_finite() and arb(y).is_finite() for x, y in pairs):
            raise Unknown("no valid test applies")
        return any(x > y or (relation.op is T.LT and x >= y) for x, y in pairs)

    def enclosure(self, term: T.Term) -> tuple[Matrix, Matrix]:
        """A lower and an upper bound for each entry. They may be infinite, or NaN for none."""
        with ctx.workprec(self.scope.bits):
            return self._enclosure(self.scope, term)

    def _enclosure(self, scope: Exact, term: T.Term) -> tuple[Matrix, Matrix]:
        op, uncertain = term.op, [bool(averages(arg)) for arg in term.args]
        if op in T.AVERAGES:
            return self._average(scope, term)
        if any(uncertain) and op in (*_INCREASING, T.SUB, T.NEG):
            assert op.exact is not None
            ends = [self._enclosure(scope, arg) for arg in term.args]
            if op not in _INCREASING:
                ends[-1] = ends[-1][::-1]
            low, high = (op.exact(*side) for side in zip(*ends, strict=True))
            return low, high
        if op in (T.MUL, T.DIV) and sum(uncertain) == 1:
            moving, factor = term.args if uncertain[0] else term.args[::-1]
            if factor.is_scalar and (op is T.MUL or uncertain[0]):
                scale = scope.value(factor if op is T.MUL else 1 / factor)
                low, high = (end * scale for end in self._enclosure(scope, moving))
                return (low, high) if numbers.sign(scale[0, 0]) >= 0 else (high, low)
        if op is T.SUM and uncertain == [False, False, False, True]:
            ends = [self._enclosure(inner, term.args[3]) for inner in scope.over(*term.args[:3])]
            if ends:
                low, high = (reduce(add, side) for side in zip(*ends, strict=True))
                return low, high
        if op in (T.SQRT, T.LOG) and term.is_scalar and any(uncertain):
            low, high = self._enclosure(scope, term.args[0])
            if low[0, 0] > 0:
                assert op.exact is not None
                return op.exact(low), op.exact(high)
        return scope.value(term), scope.value(term)

    def _ball(self, scope: Exact, term: T.Term) -> Matrix:
        low, high = self._average(scope, term)
        return (
            low if low is high else matrices.entrywise(lambda a, b: arb(a).union(arb(b)))(low, high)
        )

    def _average(self, scope: Exact, term: T.Term) -> tuple[Matrix, Matrix]:
        if (scope, term) not in self._ends:
            values = {symbol: scope.value(symbol) for symbol in T.free_symbols(term)}
            plain = Exact(values, self._tables[1], scope.budget)
            try:
                value = plain.value(_with_constants_fixed(plain, term))
                self._ends[scope, term] = value, value
            except Unknown:
                floats = Floats(in_floats(values), self._tables[0], scope.budget)
                self._ends[scope, term] = self._sampled(plain, floats, term)
        return self._ends[scope, term]

    def _sampled(self, scope: Exact, floats: Floats, term: T.Term) -> tuple[Matrix, Matrix]:
        body, analysis = self._body(scope, term), Analysis(scope)
        rows, cols = scope.size(term.shape)
        if rows * cols > MAX_ENTRIES:
            raise Unknown("the average has too many entries to test")
        known = [analysis.known(body, diagonal) for diagonal in (False, True)]
        if known[1] == intervals.Known():
            raise Unknown("nothing is known of the tails")
        error_rate = self._errors.share() / (rows * cols)
        seed = (self._seed, 1, self._errors.looks)
        if not floats_suffice(scope, floats, body, (*seed, 0)):
            raise Unknown("floats are too inexact at this instance")
        total = self.count + intervals.pilot_size(self.count)
        draws = self._draws(floats, body, Source((*seed, 1)), total)
        if known[0].indicator and (far := self._far_tail(floats, body, draws, seed, error_rate)):
            return far
        low, high = (matrices.filled(rows, cols, numbers.ZERO) for _ in range(2))
        for i, j in np.ndindex(rows, cols):
            found = intervals.from_draws(draws[:, i, j], self.count, known[i == j], error_rate)
            scope.budget.spend(total / 20_000)
            low[i, j], high[i, j] = arb(found.low), arb(found.high)
            self.methods += found.methods
        return low, high

    def _body(self, scope: Exact, term: T.Term) -> T.Term:
        """A covariance is the mean of a product of differences between independent copies."""
        if term.op in (T.MEAN, T.PROBABILITY):
            return integrand(term)
        for x in term.args:
            if not math.isfinite(Analysis(scope).known(x).deviation):
                raise Unknown("the variance may not exist")
        symbols = random_symbols(*term.args)
        x, y = (x - _independent_copy(x, symbols) for x in (term.args[0], term.args[-1]))
        return x * (y if y.is_scalar else y.T) / 2

    def _draws(self, floats: Floats, body: T.Term, source: Source, count: int) -> np.ndarray:
        jumps = any(t.op in _JUMPS and T.is_random(t) for t in T.subterms(body))
        wary = _wary_solvers(body)

        def read(inner: Floats) -> np.ndarray:
            values = inner.value(body)
            if np.isnan(values).any():
                raise Unknown("the quantity is undefined for some draws")
            if jumps:
                drawn = {symbol: inner.value(symbol) for symbol in T.free_symbols(body)}
                drawn |= source.statistics
                values = Floats(drawn, {**inner.solvers, **wary}, inner.budget).value(body)
            return values * source.likelihood_ratio()

        self.draws += count
        return in_chunks(floats, body, source, count, read)

    def _far_tail(
        self,
        floats: Floats,
        body: T.Term,
        plain: np.ndarray,
        seed: Sequence[int],
        error_rate: float,
    ) -> tuple[Matrix, Matrix] | None:
        """If the pilot draws all fell on one side, aim new ones at the other and weight them."""
        pilot = plain[: intervals.pilot_size(self.count)]
        if not (pilot == pilot[0]).all():
            return None
        happens = not pilot[0].item()
        shifts = rare.shifts_towards(floats, body.args[0], happens, (*seed, 2))
        if shifts is None:
            return None
        sought = body if happens else 1 - body
        weighted = self._draws(floats, sought, Source((*seed, 3), shifts), len(plain)).reshape(-1)
        least = intervals.from_draws(weighted, self.count, intervals.Known(0), error_rate).low
        # Each interval is used at one end only, which risks half of its error rate.
        counted = plain.reshape(-1) if happens else 1 - plain.reshape(-1)
        most = intervals.from_draws(counted, self.count, intervals.INDICATOR, error_rate).high
        self.methods += ["importance sampling with betting"]
        low, high = (matrices.from_numbers(end) for end in (least, most))
        return (low, high) if happens else (1 - high, 1 - low)
