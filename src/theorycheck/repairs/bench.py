"""Instances of a step's context, shared by all the edits that are screened on them.

Everything here is in floats. It only saves the checker from edits that are plainly false.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import chain

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Counterexample
from theorycheck.claims.evidence import Shown
from theorycheck.evaluate import Floats, NoValue, TooLarge
from theorycheck.refute import forms
from theorycheck.refute.draws import Sizes, batch_scope
from theorycheck.refute.evolution import climb
from theorycheck.refute.margins import Jittered, excess
from theorycheck.refute.sampler import Batch, Sampler
from theorycheck.refute.scores import scored
from theorycheck.refute.sizes import nesting
from theorycheck.repairs.dials import HOLE
from theorycheck.repairs.formulas import Formulas, estimates
from theorycheck.repairs.sites import OPAQUE, relation_of
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import Term

LARGE, LOAD = (100_000, 250, 50, 24, 16, 8), 600
"""An inequality is also tried at the first size at which an instance has so few numbers."""
SIMULATED = 5
"""At how many instances an edited mean is estimated."""
_NEVER_IN_FLOATS = {T.RATE, T.LESSSIM}


@dataclass(eq=False)
class Sample:
    """Instances of one size."""

    scope: Floats
    met: np.ndarray
    tolerance: float
    batch: Batch | None = None
    """A counterexample comes from none, and is known to be more than rounding."""
    _rows: dict[Term, np.ndarray] = field(default_factory=dict)

    @cached_property
    def _jittered(self) -> Floats:
        assert self.batch is not None
        return Jittered(self.batch.values, self.scope)

    def each(self, scalars: np.ndarray, rows: int = 1) -> np.ndarray:
        """By (value of the hole, instance)."""
        spread = np.empty((rows, len(self.met)))
        spread[...] = scalars[..., 0, 0]
        return spread

    def values(self, term: Term) -> np.ndarray:
        """One row for each instance that meets the hypotheses."""
        value = self.scope.value(term)
        count = len(self.met)
        return np.broadcast_to(value, (count, *value.shape[-2:])).reshape(count, -1)[self.met]

    def margins(self, statement: Term, fillers: Sequence[Term] = ()) -> tuple[np.ndarray, ...]:
        """Where it fails, and its relative excess: NaN where it is undefined or does not apply."""
        hole, rows = {HOLE: self.stack(fillers)} if fillers else {}, len(fillers) or 1

        def measured(scope: Floats, by_parts: bool = False) -> list[np.ndarray]:
            inner = scope.given(hole) if hole else scope
            return [self.each(x, rows) for x in excess(inner, statement, by_parts)]

        gap, relative = measured(self.scope, by_parts=self.batch is None)
        fails, op = self.met & (relative > self.tolerance), relation_of(statement).op
        if self.batch is None:
            fails |= (gap == 0) & (op in forms.STRICT)
        elif np.count_nonzero(fails) and _may_be_rounding(fails, gap):
            fails &= abs(measured(self._jittered)[0] / gap - 1) < 0.05
            # Far out in a tail both sides are tiny, and yet they are of one sign.
            tail = fails & (relative > 0.01) & (relative < 1) & (gap > 1e-200) & (op is not T.EQ)
            fails &= (gap > 1e-9) | (tail & (tail.sum(axis=1, keepdims=True) > 1))
            if op is T.EQ:
                # A term that was lost altogether is lost again under coarser rounding.
                fails &= fails.mean(axis=1, keepdims=True) > 0.015
        return fails, np.where(self.met, relative, np.nan)

    def stack(self, fillers: Sequence[Term]) -> np.ndarray:
        for filler in fillers:
            if filler not in self._rows:
                self._rows[filler] = self.each(self.scope.value(filler))
        return np.concatenate([self._rows[filler] for filler in fillers])[..., None, None]


def _may_be_rounding(fails: np.ndarray, gap: np.ndarray) -> bool:
    """Whether some row fails only rarely, or only slightly."""
    plain = np.add.reduce(fails & (gap > 1e-4), axis=1) > 0.4 * fails.shape[1]
    return bool(np.count_nonzero(fails[~plain]))


class Bench:
    """Raises `Unknown` for a claim that floats cannot compute, or whose hypotheses are not met."""

    def __init__(self, claim: Claim, formulas: Formulas, seed: int, budget: Budget) -> None:
        """The claim is unfolded, and has only the hypotheses that bear on it."""
        if forms.is_about_any_law(claim) or forms.has_any(claim.statement, _NEVER_IN_FLOATS):
            raise NoValue("it has no values to sample")
        self.formulas, self._budget = formulas, budget
        self.sampler = Sampler(claim, seed)
        self._statement = formulas(claim.statement)
        self._costly = any(forms.has_any(t, OPAQUE) for t in (self._statement, *claim.hypotheses))
        self._waiting = filter(None, (self._draw(*plan) for plan in self._schedule()))
        self._drawn: list[Sample] = []
        self._large: dict[int, Sample | None] = {}
        self._refuted: list[tuple[Term, dict[Term, np.ndarray]]] = []
        self._samples: list[Sample] = []
        """All that are at hand, with the one that last ruled out an edit first."""
        if (typical := next(self._all(), None)) is None:
            raise NoValue("no instance meets the hypotheses")
        self.typical = typical
        """Instances of ordinary scale, with dimensions that are small, unequal and above 1."""

    def _schedule(self) -> list[tuple[Sizes, int, bool]]:
        schedule = self.sampler.sizes(4)
        if not schedule:
            return []
        first, *others = sorted(
            schedule,
            key=lambda s: (min(s.values(), default=2) < 2, -len({*s.values()}), sum(s.values())),
        )
        if self._costly:
            return [(first, 8, True), (schedule[0], 8, True)]
        plan = [(first, 48, True), *((sizes, 96, True) for sizes in others[:2])]
        plan += [(sizes, 200 if sizes else 600, False) for sizes in schedule[:2]]
        return plan if first else [*plan, (first, 300, True)]

    def _draw(self, sizes: Sizes, count: int, tame: bool) -> Sample | None:
        with suppress(TooLarge):
            count = count if len(self.sampler.symbols) > len(sizes) else 1
            batch = self.sampler.draw(sizes, count, self._budget, tame)
            met = batch.met & batch.ordinary(300)
            defined = met & ~np.isnan(batch.each(excess(batch.scope, self._statement).gap))
            # An inverse that cannot exist at these sizes is now and then found by rounding.
            if defined.sum() > 0.15 * met.sum():
                return Sample(batch.scope, met, 1e-4 if self._costly else 1e-7, batch)
        return None

    def _all(self) -> Iterator[Sample]:
        yield from list(self._samples)
        for sample in self._waiting:
            self._samples.append(sample)
            self._drawn.append(sample)
            yield sample

    def drawn(self) -> list[Sample]:
        """Those of small sizes."""
        return [sample for sample in self._all() if sample in self._drawn]

    def _at_a_large_size(self, statement: Term) -> Iterator[Sample]:
        """A bound that lacks a factor for the dimension may well hold at all the small ones."""
        is_costly = self._costly or forms.has_any(statement, OPAQUE)
        if relation_of(statement).op is T.EQ or is_costly or not self.sampler.sizing:
            return
        terms = statement, *self.sampler.hypotheses
        shapes, depth = {part.shape for part in T.subterms(*terms)}, max(map(nesting, terms))
        is_slow = self.sampler.plugged or forms.has_any(statement, {T.ITERATE})
        for size in (size for size in LARGE if size <= 16 or not is_slow):
            with suppress(TooLarge):
                sizes = self.sampler.schedule.near(size) or dict.fromkeys(self.sampler.sizing, size)
                widest = max(rows * cols for rows, cols in map(Floats(sizes).size, shapes))
                if max(widest, self.sampler.entries(sizes), max(sizes.values()) ** depth) <= LOAD:
                    if size not in self._large:
                        self._large[size] = self._draw(sizes, 64 if size > 24 else 40, tame=True)
                    if (sample := self._large[size]) is not None:
                        yield sample
                        return

    def _climbed(self, statement: Term) -> Iterator[Sample]:
        """Where the inequalities that were refuted fail most. A larger constant fails there too."""
        while self._refuted and relation_of(statement).op is not T.EQ:
            with suppress(Unknown):
                batch = self._worst(*self._refuted.pop())
                sample = Sample(batch.scope, batch.met & batch.ordinary(1e6), 1e-7, batch)
                self._samples.append(sample)
                yield sample

    def _worst(self, statement: Term, values: dict[Term, np.ndarray]) -> Batch:
        sizes = {symbol: round(values[symbol].item()) for symbol in self.sampler.sizing}
        parameters = self.sampler.draw(sizes, 32, self._budget).parameters
        # Most symbols are built from parameters that are about their values.
        for symbol, value in values.items():
            if (block := parameters.get((T.name_of(symbol), 0))) is not None:
                block[0] = value if block.shape[1:] == value.shape else block[0]
        seen = [self.sampler.build(sizes, parameters, self._budget)]

        def violation(batch: Batch) -> np.ndarray:
            seen.append(batch)
            gap, relative = map(batch.each, excess(batch.scope, statement))
            counted = batch.met & batch.ordinary(1e4) & ((gap > 1e-9) | (relative < 1))
            return np.where(counted, np.fmax(relative, -2), -3)

        starts = [0, *np.argsort(-violation(seen[0]), kind="stable")[:2]]
        climb(self.sampler, seen[0], starts, violation, 4, 48, self._budget)
        return seen[-1]

    def learn(self, found: Counterexample, refuted: Term) -> None:
        """Screen on a counterexample from now on, if floats can see that it is one."""
        with suppress(KeyError, ValueError, OverflowError, Unknown):
            shown = {s: found.values[T.name_of(s)] for s in self.sampler.symbols}
            values = {symbol: _in_floats(value) for symbol, value in shown.items()}
            scope = batch_scope({}, 1, self.sampler.tables[0], self._budget).given(values)
            statement = self.formulas(refuted)
            size = excess(scope, statement, by_parts=True).relative.item()
            rounded = self._costly or "≈" in str(shown.values())
            tolerance = 1e-4 if rounded else max(min(1e-9, size / 2), 1e-14)
            sample = Sample(scope, np.ones(1, dtype=bool), tolerance)
            if not np.isnan(size) and sample.margins(statement)[0].all():
                self._samples.insert(0, sample)
                if relation_of(statement).op is not T.EQ and not self._costly:
                    self._refuted.append((statement, values))

    def slack(self, statement: Term, fillers: Sequence[Term] = ()) -> np.ndarray:
        """For each filler of the hole: NaN if it fails, else from 0 (tight) to 2 (very loose)."""
        fillers = list(map(self.formulas, fillers))
        slack = np.full(len(fillers) or 1, np.nan)
        alive = np.flatnonzero(~self._fails_in_simulation(statement, fillers))
        if not len(alive):
            return slack
        statement = self.formulas(statement)
        if fillers and any(t.op in OPAQUE and HOLE in t.free for t in T.subterms(statement)):
            raise NoValue("a solver takes one value of the hole at a time")
        closest, usual = np.full((2, len(slack)), -1.0)
        for sample in chain(
            self._all(), self._at_a_large_size(statement), self._climbed(statement)
        ):
            fails, relative = sample.margins(statement, fillers and [fillers[k] for k in alive])
            stays = ~np.logical_or.reduce(fails, axis=1)
            if np.count_nonzero(stays):
                closest[alive] = np.fmax(closest[alive], np.fmax.reduce(relative, axis=1))
                if sample is self.typical:
                    usual[alive] = np.nansum(relative, axis=1) / np.isfinite(relative).sum(axis=1)
                    stays &= ~np.isnan(usual[alive])
            if not len(alive := alive[stays]):
                # What ruled out this edit is likely to rule out the next.
                self._samples.sort(key=lambda other: other is not sample)
                return slack
        slack[alive] = (-np.minimum(closest, 0) - np.minimum(usual, 0))[alive]
        return slack

    def _fails_in_simulation(self, statement: Term, fillers: Sequence[Term]) -> np.ndarray:
        """For each filler, whether an edited mean is clearly off at some typical instances."""
        typical, rows = self.typical, len(fillers) or 1
        if typical.batch and (found := self.formulas.but_for_one_average(statement)):
            statement, average = found
            chosen = np.flatnonzero(typical.met & typical.batch.ordinary(4))[:SIMULATED]
            values = {
                symbol: x[chosen] if isinstance(x, np.ndarray) and x.ndim == 3 else x
                for symbol, x in typical.batch.values.items()
            }
            values[HOLE] = typical.stack(fillers or [T.as_term(0)])[:, chosen]
            with suppress(Unknown):
                scope = Floats(values, typical.scope.solvers, self._budget)
                scope = Floats(values | {average: estimates(scope, average)}, scope.solvers)
                gap = excess(scope, statement).gap[..., 0, 0]
                gap, low, high = np.broadcast_to(gap, (3, rows, len(chosen)))
                off = gap > np.maximum(abs(low - gap), abs(high - gap)) + 1e-6
                # With heavy tails an estimate falls short, so one instance does not decide.
                return off.sum(axis=1) > len(chosen) * (0.5 if statement.op is T.EQ else 0.2)
        return np.zeros(rows, dtype=bool)

    def fails_at_extremes(self, statement: Term) -> bool:
        """With the scales of a draw raised to high powers.

        A larger constant can put the failure of an unbounded ratio beyond the checker's search.
        """
        for batch in self._extremes:
            with suppress(Unknown):
                scores = scored(self.formulas(statement), batch)
                if (scores.steady & (scores.relative > 0.01) & batch.ordinary(1e60)).sum() > 1:
                    return True
        return False

    @cached_property
    def _extremes(self) -> list[Batch]:
        batches = []
        for sizes in () if self._costly else self.sampler.sizes(2):
            with suppress(Unknown), np.errstate(all="ignore"):
                drawn = self.sampler.draw(sizes, 100, self._budget).parameters
                raised = {
                    key: np.concatenate([np.sign(x) * abs(x) ** power for power in (4, 12, 36)])
                    for key, x in drawn.items()
                }
                batches.append(self.sampler.build(sizes, raised, self._budget))
        return batches

    def implies(self, statements: Sequence[Term]) -> bool:
        """Whether the hypotheses of this bench seem to imply some others."""
        both = self.formulas(T.AND(*statements))
        return all((sample.values(both) == 1).all() for sample in self.drawn())

    def fails_despite(self, statement: Term, hypothesis: Term) -> bool:
        """Whether an instance at hand happens to meet a further hypothesis, and still fails."""
        statement, hypothesis = self.formulas(statement), self.formulas(hypothesis)
        for sample in self._all():
            meets = sample.each(sample.scope.value(hypothesis)) == 1
            if meets.any() and (sample.margins(statement)[0] & meets).any():
                return True
        return False


def _in_floats(value: Shown) -> np.ndarray:
    rows = value if isinstance(value, list) else [[str(value)]]
    return np.array([[float(Fraction(entry.lstrip("≈"))) for entry in row] for row in rows])
