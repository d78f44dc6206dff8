"""Instances of a step's context, shared by all the edits that are screened on them.

Everything here is in floats. It only saves the checker from edits that are plainly false.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from theorycheck import terms as T
from theorycheck.algebra.closed_forms import closed_forms
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Counterexample
from theorycheck.claims.evidence import Shown
from theorycheck.evaluate import Floats, NoValue, TooLarge
from theorycheck.refute import forms, laws
from theorycheck.refute.draws import Sizes, batch_scope
from theorycheck.refute.margins import Jittered, excess
from theorycheck.refute.sampler import Sampler
from theorycheck.refute.scores import scored
from theorycheck.repairs.dials import HOLE
from theorycheck.repairs.sites import OPAQUE, relation_of
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import Term

CLOSED_FORM = 80
"""The most work for one mean, integral or limit."""
_STRICT = (T.LT, T.GT, T.PREC, T.SUCC)
_NEVER_IN_FLOATS = {T.RATE, T.LESSSIM, T.DISTRIBUTED}


class Formulas:
    """Terms as floats can compute them: unfolded, and with closed forms where there are any."""

    def __init__(self, hypotheses: tuple[Term, ...], budget: Budget) -> None:
        self._hypotheses, self._budget = hypotheses, budget
        self._done: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        if term not in self._done:
            if term.op is T.NAMED:
                self._done[term] = self(term.args[0])
            elif term.op in OPAQUE - {T.ARGMIN} or T.INFINITY in term.args[1:3]:
                self._done[term] = self._closed(T.unfold(term))
            else:
                self._done[term] = term.with_args(map(self, term.args))
        return self._done[term]

    def _closed(self, term: Term) -> Term:
        claim = Claim(T.EQ(term, T.zeros(term.shape)), self._hypotheses)
        closed = closed_forms(claim, self._budget.share(CLOSED_FORM)).claim
        if closed.statement.op is not T.EQ:
            return term
        value = closed.statement.args[0]
        needs = [h for h in closed.hypotheses if h not in self._hypotheses]
        return T.CASES(T.AND(*needs), value, value / 0) if needs else value


@dataclass(eq=False)
class Sample:
    """Instances of one size."""

    scope: Floats
    met: np.ndarray
    tolerance: float
    jittered: Floats | None = None
    """The same with coarser rounding. A counterexample has none: it is known to be real."""
    _stacks: dict[tuple[Term, ...], np.ndarray] = field(default_factory=dict)

    def each(self, scalars: np.ndarray, rows: int = 1) -> np.ndarray:
        """By (value of the hole, instance)."""
        return np.broadcast_to(scalars[..., 0, 0], (rows, len(self.met)))

    def values(self, term: Term) -> np.ndarray:
        """One row for each instance that meets the hypotheses."""
        value = self.scope.value(term)
        count = len(self.met)
        return np.broadcast_to(value, (count, *value.shape[-2:])).reshape(count, -1)[self.met]

    def margins(self, statement: Term, fillers: tuple[Term, ...] = ()) -> tuple[np.ndarray, ...]:
        """Where it fails, and its relative excess: NaN where it is undefined or does not apply."""
        hole, rows = {HOLE: self._stack(fillers)} if fillers else {}, len(fillers) or 1

        def measured(scope: Floats, by_parts: bool = False) -> list[np.ndarray]:
            inner = scope.given(hole) if hole else scope
            return [self.each(x, rows) for x in excess(inner, statement, by_parts)]

        gap, relative = measured(self.scope, by_parts=self.jittered is None)
        fails = self.met & (relative > self.tolerance)
        if self.jittered is None:
            fails |= (gap == 0) & (relation_of(statement).op in _STRICT)
        elif (fails.any(axis=1) & (fails.mean(axis=1) < 0.5)).any() or (relative == 1).any():
            # A rare failure, or one against a side that is 0, may be no more than rounding.
            fails &= (abs(measured(self.jittered)[0] / gap - 1) < 0.05) & (gap > 1e-9)
            if relation_of(statement).op is T.EQ:
                # A term that was lost altogether is lost again under coarser rounding.
                fails &= fails.mean(axis=1, keepdims=True) > 0.015
        return fails, np.where(self.met, relative, np.nan)

    def _stack(self, fillers: tuple[Term, ...]) -> np.ndarray:
        if fillers not in self._stacks:
            values = [self.each(self.scope.value(filler))[0] for filler in fillers]
            self._stacks[fillers] = np.stack(values)[..., None, None]
        return self._stacks[fillers]


class Bench:
    """Raises `Unknown` for a claim that floats cannot compute, or whose hypotheses are not met."""

    def __init__(self, claim: Claim, formulas: Formulas, seed: int, budget: Budget) -> None:
        """The claim is unfolded, and has only the hypotheses that bear on it."""
        if laws.is_about_any_law(claim) or forms.has_any(claim.statement, _NEVER_IN_FLOATS):
            raise NoValue("it has no values to sample")
        self.formulas, self._budget = formulas, budget
        self.sampler = Sampler(claim, seed)
        self._statement = formulas(claim.statement)
        self._costly = any(forms.has_any(t, OPAQUE) for t in (self._statement, *claim.hypotheses))
        self._waiting = self._draws()
        self._samples: list[Sample] = []
        if (typical := next(self._all(), None)) is None:
            raise NoValue("no instance meets the hypotheses")
        self.typical = typical
        """Instances of ordinary scale, with dimensions that are small, unequal and above 1."""

    def _schedule(self) -> list[tuple[Sizes, int, bool]]:
        schedule = self.sampler.sizes(4 if self._costly else 12)
        if not schedule:
            return []
        largest = max(schedule, key=lambda sizes: sum(sizes.values()))
        first, *others = sorted(
            schedule,
            key=lambda s: (min(s.values(), default=2) < 2, -len({*s.values()}), sum(s.values())),
        )
        if self._costly:
            return [(first, 8, True), (schedule[0], 8, True)]
        plan = [(first, 48, True), *((sizes, 96, True) for sizes in others[:2])]
        plan += [(sizes, 200 if sizes else 600, False) for sizes in schedule[:2]]
        return [*plan, (largest, 24 if largest else 300, True)]

    def _draws(self) -> Iterator[Sample]:
        for sizes, count, tame in self._schedule():
            with suppress(TooLarge):
                count = count if len(self.sampler.symbols) > len(sizes) else 1
                batch = self.sampler.draw(sizes, count, self._budget, tame)
                met = batch.met & batch.ordinary(300)
                defined = met & ~np.isnan(batch.each(excess(batch.scope, self._statement).gap))
                # An inverse that cannot exist at these sizes is now and then found by rounding.
                if defined.sum() > 0.15 * met.sum():
                    tolerance = 1e-4 if self._costly else 1e-7
                    yield Sample(batch.scope, met, tolerance, Jittered(batch.values, batch.scope))

    def _all(self) -> Iterator[Sample]:
        yield from list(self._samples)
        for sample in self._waiting:
            self._samples.append(sample)
            yield sample

    def drawn(self) -> list[Sample]:
        return [sample for sample in self._all() if sample.jittered is not None]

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
                self._samples.append(sample)

    def slack(self, statement: Term, fillers: Sequence[Term] = ()) -> np.ndarray:
        """For each filler of the hole: NaN if it fails, else from 0 (tight) to 2 (very loose)."""
        statement, fillers = self.formulas(statement), tuple(map(self.formulas, fillers))
        if any(t.op in OPAQUE and HOLE in t.free for t in T.subterms(statement) if fillers):
            raise NoValue("a solver takes one value of the hole at a time")
        closest = np.full(len(fillers) or 1, -1.0)
        for sample in self._all():
            fails, relative = sample.margins(statement, fillers)
            closest = np.maximum(closest, np.fmax.reduce(relative, axis=1, initial=-1))
            closest[fails.any(axis=1)] = np.nan
            if sample is self.typical:
                usual = np.nansum(relative, axis=1) / np.isfinite(relative).sum(axis=1)
                closest[np.isnan(usual)] = np.nan
            if np.isnan(closest).all():
                # What ruled out this edit is likely to rule out the next.
                self._samples.sort(key=lambda other: other is not sample)
                return closest
        return -np.minimum(closest, 0) - np.minimum(usual, 0)

    def fails_at_extremes(self, statement: Term) -> bool:
        """With the scales of a draw raised to high powers.

        A larger constant can put the failure of an unbounded ratio beyond the checker's search.
        """
        for sizes in () if self._costly else self.sampler.sizes(2):
            drawn = self.sampler.draw(sizes, 100, self._budget).parameters
            for power in (4, 12, 36):
                with suppress(Unknown), np.errstate(all="ignore"):
                    raised = {key: np.sign(x) * abs(x) ** power for key, x in drawn.items()}
                    batch = self.sampler.build(sizes, raised, self._budget)
                    scores = scored(self.formulas(statement), batch)
                    if (scores.steady & (scores.relative > 0.01) & batch.ordinary(1e60)).sum() > 1:
                        return True
        return False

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
