"""Instances of a step's context, shared by all the edits that are screened on them.

Everything here is in floats. It only saves the checker from edits that are plainly false.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Counterexample
from theorycheck.claims.evidence import Shown
from theorycheck.evaluate import NoValue, TooLarge
from theorycheck.refute import forms
from theorycheck.refute.draws import Sizes, batch_scope
from theorycheck.refute.margins import excess
from theorycheck.refute.sampler import Batch, Sampler
from theorycheck.refute.scores import scored
from theorycheck.repairs import hard_instances
from theorycheck.repairs.dials import HOLE
from theorycheck.repairs.estimates import clearly_fails
from theorycheck.repairs.formulas import Formulas
from theorycheck.repairs.samples import Sample
from theorycheck.repairs.sites import OPAQUE, relation_of
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import Term

_NEVER_IN_FLOATS = {T.RATE, T.LESSSIM}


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
        self._large: dict[tuple[int, ...], Sample | None] = {}
        self._refuted: list[tuple[Term, dict[Term, np.ndarray]]] = []
        """Inequalities with their counterexamples, from which no climb has started yet."""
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

    def _hard(self, statement: Term) -> Iterator[Sample]:
        """For an inequality that has come through the rest."""
        if relation_of(statement).op is T.EQ or self._costly or forms.has_any(statement, OPAQUE):
            return
        for sizes in hard_instances.large_sizes(self.sampler, statement):
            if (key := tuple(sizes.values())) not in self._large:
                self._large[key] = self._draw(sizes, 64 if max(key) > 24 else 40, tame=True)
            if (sample := self._large[key]) is not None:
                yield sample
                break
        while self._refuted:
            with suppress(Unknown):
                batch = hard_instances.worst(self.sampler, *self._refuted.pop(), self._budget)
                sample = Sample(batch.scope, batch.met & batch.ordinary(1e6), 1e-7, batch)
                self._samples.append(sample)
                yield sample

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
                if relation_of(statement).op is not T.EQ:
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
        for sample in chain(self._all(), self._hard(statement)):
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
        if not self.sampler.plugged and (found := self.formulas.but_for_one_average(statement)):
            with suppress(Unknown):
                return clearly_fails(*found, fillers, self.typical, self._budget)
        return np.zeros(len(fillers) or 1, dtype=bool)

    def fails_at_extremes(self, statement: Term) -> bool:
        """Floats are at their worst there, so this is for a statement that was hard to prove."""
        for batch in self._extremes:
            with suppress(Unknown):
                scores = scored(self.formulas(statement), batch)
                if (scores.steady & (scores.relative > 0.01) & batch.ordinary(1e60)).sum() > 1:
                    return True
        return False

    @cached_property
    def _extremes(self) -> list[Batch]:
        return [] if self._costly else hard_instances.extremes(self.sampler, self._budget)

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
