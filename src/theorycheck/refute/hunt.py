"""The hunt for a counterexample: sample at growing sizes, climb the violation, certify, shrink.

Floats only propose. A claim is refuted by a point that `certify` accepts, and by nothing else.
Finding none proves nothing: a failure on a thin set that no pattern, seam or slope leads to is
missed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import cycle, islice

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget, processor_limit
from theorycheck.claims import Claim, Settings
from theorycheck.evaluate import NoValue, TooLarge
from theorycheck.refute import forms, picks, shrinking
from theorycheck.refute.certify import Finding, Outcome, examine
from theorycheck.refute.draws import Point, Sizes
from theorycheck.refute.evolution import climb
from theorycheck.refute.margins import excess
from theorycheck.refute.sampler import Batch, Sampler
from theorycheck.refute.scores import Scores, fragility, scored
from theorycheck.refute.seams import seams
from theorycheck.refute.sizes import nesting
from theorycheck.refute.tally import Tally
from theorycheck.rigorous.numbers import Unknown

_SOLVED = {T.ARGMIN, T.INTEGRAL, T.INFINITY.op, *T.AVERAGES}
_LABORIOUS = "it takes too much work"


class _Refuted(Exception):
    def __init__(self, finding: Finding) -> None:
        self.finding = finding


class Hunt:
    def __init__(self, claim: Claim, settings: Settings, budget: Budget) -> None:
        self.statement, self.settings, self.budget = claim.statement, settings, budget
        self.samplers = [Sampler(claim, settings.seed)]
        self.tally = Tally()
        self._effort = settings.budget / Settings().budget
        self._costly = any(forms.has_any(t, _SOLVED) for t in (claim.statement, *claim.hypotheses))
        self._body = claim.statement
        while self._body.op is T.FOR_ALL:
            self._body = self._body.args[3]
        self._sampled: list[tuple[Sampler, Scores]] = []
        self._dismissed = self._doubts = self._overruns = 0
        self._hurried = False
        """Whether to pass over violations that are most likely rounding."""
        self._misled = False
        """Whether a violation that was steady in floats has turned out not to be one."""
        self._nesting = max(map(nesting, (claim.statement, *claim.hypotheses)))

    def run(self, plan: Callable[[Hunt], None]) -> Finding | None:
        try:
            plan(self)
        except _Refuted as refuted:
            return refuted.finding
        return None

    def glance(self) -> None:
        sampler = self.samplers[0]
        count = 6 if self._costly else 96 if sampler.sizing else 400
        first = list(islice(sampler.schedule.up_to(3), 3))
        # What fails at the second size nearly always fails at the third.
        for k, sizes in enumerate(first[::2] + first[1:2]):
            if k == 2 and self.tally.rigorous:
                return
            with self._within(25) as share:
                self._sample(sampler, sizes, count, share)
                if not self.tally.rigorous:
                    self._probe(*self._sampled[-1], 0)

    def second_look(self) -> None:
        """The most fruitful parts of the survey: unequal sizes, large sizes, and a short climb."""
        sampler, costly, self._hurried = self.samplers[0], self._costly, True
        small = list(islice(sampler.schedule.up_to(3), 5 if costly else 7))
        unseen = small[1:2] + small[3:] or small
        plan = [(sizes, 12 if costly else 128 if sizes else 1000) for sizes in unseen]
        # A false equation is false at small sizes too.
        is_order = self._body.op is not T.EQ and not costly
        large = map(sampler.schedule.near, (6, 16, 100) if is_order and sampler.sizing else ())
        plan += [(sizes, 64) for sizes in large if sizes and self._load(sizes) <= 600]
        for sizes, count in plan:
            with self._within(15) as share:
                self._sample(sampler, sizes, count, share)
        if is_order:
            self._climb_best(small, runs=1, units=6)

    def _sizes(self) -> tuple[list[Sizes], list[Sizes]]:
        """The small ones, and the large ones that can be afforded."""
        first = self.samplers[0]
        schedule = first.sizes(16 if first.plugged else 50 if self._costly else 1000)
        self.tally.possible = max((max(sizes.values(), default=0) for sizes in schedule), default=0)
        floor = max(schedule[0].values(), default=1) if schedule else 1
        small = [sizes for sizes in schedule if max(sizes.values(), default=1) <= floor + 3]
        large = [
            s
            for s in schedule
            if s not in small
            and self._load(s) <= (12_000 if max(s.values()) <= max(50, floor) else 6000)
        ]
        return small, large

    def survey(self) -> None:
        first = self.samplers[0]
        if first.plan.choices:
            other = Sampler(first.claim, self.settings.seed, variant=1)
            if [name for name, _ in other.plan.steps] != [name for name, _ in first.plan.steps]:
                self.samplers.append(other)
        small, large = self._sizes()
        rounds = 4 if len(small) == 1 and len(first.symbols) > len(first.sizing) else 1
        self._sweep(rounds * small, 400, probes=2 if first.sizing else 4)
        self._climb_best(small, runs=2, units=120)
        self._sweep(sorted(large, key=_uneven), 700, probes=0)
        # A false equation is false nearly everywhere, or else on a set that no slope leads to.
        equation = self._body.op is T.EQ
        even = [sizes for sizes in small if not _uneven(sizes)]
        if not self.tally.constant:
            self._sweep(8 * (even[1:] or even or small), 120, probes=0)
        self._climb_best(small, runs=0 if equation else 6, units=400)
        self._climb_best(large, runs=1 if equation else 3, units=150)
        self._visit_lowest()
        self._visit_by_luck(small[:4])
        self._visit_seams(small[:2])

    @contextmanager
    def _lending_no_support(self) -> Iterator[None]:
        """For instances of which only a counterexample counts."""
        tally, self.tally, self._dismissed = self.tally, Tally(), 0
        try:
            with suppress(NoValue, T.TermError):
                yield
        finally:
            self.tally = tally

    def _visit_lowest(self) -> None:
        """Sizes at which a range is empty."""
        with self._lending_no_support():
            self._sweep(self.samplers[0].schedule.lowest(), 60, probes=1)

    def _visit_by_luck(self, schedule: Sequence[Sizes]) -> None:
        """Constructions pass over degenerate ways to meet a condition, as a = 0 in |ax| ≤ |a|."""
        sampler = self.samplers[0].literal()
        with self._lending_no_support(), self._within(40) as share:
            for sizes in islice(cycle(schedule), 2 if self._costly else 8):
                self._sample(sampler, sizes, self._width(sizes), share)

    def _visit_seams(self, schedule: Sequence[Sizes]) -> None:
        """Floats are at their worst there."""
        claim = self.samplers[0].claim
        for seam in seams(self.statement):
            with self._lending_no_support(), self._within(25) as share:
                hypotheses = (*claim.hypotheses, seam)
                sampler = Sampler(Claim(self.statement, hypotheses), self.settings.seed)
                for sizes in schedule:
                    self._sample(sampler, sizes, 8 if self._costly else 32, share)
                    self._probe(*self._sampled[-1], 0)

    @contextmanager
    def _within(self, units: float, budget: Budget | None = None) -> Iterator[Budget]:
        """A share of the budget for something that may be given up."""
        budget = budget or self.budget
        allowance = min(units * self._effort * (3 if self._costly else 1), budget.left)
        share = Budget(allowance)
        try:
            yield share
        except OutOfBudget:
            if allowance >= budget.left:
                raise
        except NoValue as error:
            self.tally.obstacle = str(error)
            if not self._costly:
                raise
        except Unknown as error:
            self.tally.obstacle = str(error)
        finally:
            # Work is paid for in advance, so what overdrew the share was never done.
            with suppress(OutOfBudget):
                budget.spend(allowance - max(share.left, 0))

    def _load(self, sizes: Sizes) -> int:
        """About how many numbers one instance involves."""
        return self.samplers[0].entries(sizes) + int(max([1, *sizes.values()]) ** self._nesting)

    def _width(self, sizes: Sizes) -> int:
        """How many instances to compute at once."""
        width = int(np.clip(24_000 / self._load(sizes), 16, 320 if sizes else 1000))
        return int(np.clip(width // 6, 12, 40)) if self._costly else width

    def _sweep(self, schedule: Sequence[Sizes], units: float, probes: int) -> None:
        with self._within(units) as stage:
            for k, sizes in enumerate(schedule):
                for sampler in self.samplers if k % 3 == 1 else self.samplers[:1]:
                    with self._within(120, stage) as share:
                        count = max(self._width(sizes), 32 if self._costly else 64)
                        self._sample(sampler, sizes, count, share)
                        if probes and (k < 4 or not self.tally.rigorous):
                            self._probe(*self._sampled[-1], probes)

    def _sample(self, sampler: Sampler, sizes: Sizes, count: int, budget: Budget) -> Scores:
        count = count if len(sampler.symbols) > len(sampler.sizing) else 1
        for tame in (False, True):
            try:
                batch = sampler.draw(sizes, count, budget, tame)
                scores = scored(self.statement, batch)
                break
            except TooLarge:
                if tame:
                    raise
                count = count // 4 + 1
        self._sampled.append((sampler, scores))
        self.tally.count(scores, searched=False)
        self._pursue(sampler, scores)
        return scores

    def _pursue(self, sampler: Sampler, scores: Scores) -> None:
        """Certify the simplest and the plainest violations, and ties where they would refute."""
        batch, members = scores.batch, []
        ties = scores.ties & (self._body.op in forms.STRICT)
        suspects = scores.suspects
        if self._hurried:
            # A large point is dear to certify, and a real failure there is seldom faint.
            faint = 1e-6 if max(batch.sizes.values(), default=0) <= 3 else 1e-2
            suspects = scores.steady & (scores.relative > faint)
        if not (suspects | ties).any():
            return
        complexity = batch.complexity()
        members += picks.least(complexity + 50 * ~scores.steady, scores.suspects, 2)
        members += picks.least(-scores.relative, scores.steady, 1) + picks.least(
            complexity, ties, 2
        )
        members += picks.least(
            sampler.rng.random(len(ties)), scores.steady, 2 * bool(sampler.drawn)
        )
        for member in dict.fromkeys(members):
            if self._dismissed > 30 and not (scores.steady[member] and sampler.rng.random() < 0.2):
                continue
            self._dismissed += 1
            gap = float(max(scores.gap[member], 0))
            finding = self._examine(sampler, batch.point(member), gap)
            clear = scores.steady[member] and scores.relative[member] > 1e-6
            # An iterative solver's own error is beyond rounding, unless the data are well scaled.
            if self._costly:
                clear = clear and scores.relative[member] > 1e-4 and _well_scaled(batch, member)
            if clear and finding.outcome is Outcome.UNKNOWN:
                # Among thousands of gaps, one survives a jitter by chance. Underflow survives all.
                changes = (fragility(self.statement, batch, scores.gap, seed) for seed in (1, 2))
                if batch.ordinary(1e50)[member] and all(c[member] < 0.05 for c in changes):
                    self._doubt(finding, gap)
            elif clear:
                self._misled = True

    def _doubt(self, finding: Finding, gap: float) -> None:
        """A clear violation was not certified. A simpler point may be; if not, nothing is known."""
        if self._doubts < 3 and finding.point.parameters:
            self._doubts += 1
            with self._within(100) as share:
                width = self._width(finding.point.sizes)
                trail = list(shrinking.simpler_points(finding.sampler, finding.point, width, share))
                for point in trail[:-3:-1]:
                    self._examine(finding.sampler, point, gap)
        if not (self._misled and finding.why == _LABORIOUS):
            self.tally.doubt = finding.why

    def _examine(
        self, sampler: Sampler, point: Point, gap: float | None, budget: Budget | None = None
    ) -> Finding:
        finding = Finding(Outcome.UNKNOWN, sampler, point, why=_LABORIOUS)
        units = 600 if gap and self._overruns < 2 else 60
        with self._within(units, budget) as share, processor_limit(4):
            finding = examine(sampler, point, share, gap)
        self._overruns += bool(gap) and finding.why == _LABORIOUS
        self.tally.record(finding)
        if finding.outcome is Outcome.FAILS:
            raise _Refuted(finding)
        return finding

    def _probe(self, sampler: Sampler, scores: Scores, each: int) -> None:
        """Decide some points rigorously. That shows errors too small, or too large, for floats."""
        batch = scores.batch
        complexity, chance = batch.complexity(), sampler.rng.random(len(batch.met))
        # Small numbers, none of them zero, stand for the general case.
        zeros = sum(((block == 0).sum(axis=(1, 2)) for block in batch.parameters.values()), 0)
        candidates = scores.valid if scores.valid.any() else batch.met
        for member in picks.least(complexity + 4 * zeros, candidates, 4):
            if self._examine(sampler, batch.point(member), None).outcome is not Outcome.OUTSIDE:
                break
        each = min(each, 1) if self._costly else each
        blind = batch.met & ~scores.valid
        members = picks.least(chance, scores.ties, each)
        members += picks.least(complexity, blind, each if scores.valid.any() else 3 * each)
        for member in members if batch.parameters else members[:1]:
            self._examine(sampler, batch.point(member), None)
        if each and not self._costly and batch.parameters and sampler.entries(batch.sizes) <= 4:
            # Scalars are quick to certify, and their formulas often cancel beyond what floats hold.
            murky = batch.met & ~(fragility(self.statement, batch, scores.gap) < 0.05)
            with self._within(8 * each) as share:
                for member in picks.least(chance * (5 - 4 * batch.ordinary(1e3)), murky, 6 * each):
                    self._examine(sampler, batch.point(member), 0.0, share)

    def _climb_best(self, schedule: Sequence[Sizes], runs: int, units: float) -> None:
        """Climb at the sizes that came closest, and at those with most room to improve."""
        with self._within(units) as stage:
            for run in range(runs):
                pool = [entry for entry in self._sampled if entry[1].batch.sizes in schedule]
                if not pool:
                    return
                chosen = max(pool, key=lambda entry: picks.promise(entry[1], run))
                self._sampled = [entry for entry in self._sampled if entry is not chosen]
                with self._within(units * 1.2 / runs, stage) as share:
                    self._climb(*chosen, 15 if self._body.op is T.EQ else 50, share)

    def _climb(self, sampler: Sampler, scores: Scores, generations: int, budget: Budget) -> None:
        width = self._width(scores.batch.sizes)
        population = 24 if width >= 96 else 12
        members = picks.starts(scores, int(np.clip(width // population, 2, 9)), sampler.rng)
        by_parts = np.repeat(np.arange(len(members)) % 2 == 1, population)

        def score(batch: Batch) -> np.ndarray:
            found = scored(self.statement, batch)
            self.tally.count(found, searched=True)
            if found.suspects.any():
                self._pursue(sampler, found)
            # Against the sides alone, the gap is flat wherever they differ in sign.
            parts = batch.each(excess(batch.scope, self.statement, by_parts=True).relative)
            merit = np.where(by_parts, parts, found.relative + 1e-3 * parts)
            if self._body.op in forms.STRICT and sampler.rng.random() < 0.2:
                # A tie is a single point, which is approached by climbing and hit by rounding.
                near = picks.least(-parts, found.valid, 8) or [0]
                tidy = shrinking.rounded({key: b[near] for key, b in batch.parameters.items()})
                self._pursue(
                    sampler, scored(self.statement, sampler.build(batch.sizes, tidy, budget))
                )
            return found.fitness(np.where(found.relative >= 0, -1e-3, merit))

        climb(sampler, scores.batch, members, score, generations, population, budget)

    def shrunk(self, finding: Finding) -> Finding:
        """A counterexample is worth presenting well, even when the budget has run out."""
        self._dismissed, self._effort, self._hurried = 0, 1, False
        with self._within(150, Budget(np.inf)) as share:
            self.budget = share  # certifying draws on it too
            for smaller in self._smaller(finding, share):
                finding = smaller
        width = 2 * self._width(finding.point.sizes)
        with self._within(200, Budget(np.inf)) as share:
            for simpler in shrinking.simplified(finding, width, share):
                finding = simpler
        return finding

    def _smaller(self, finding: Finding, budget: Budget) -> Iterator[Finding]:
        """Counterexamples at ever smaller sizes, by bisection: all sizes at once, then each."""
        sampler = finding.sampler
        tried = [scores.batch.sizes for _, scores in self._sampled if not scores.suspects.any()]
        tried = [sizes for sizes in tried if max(finding.point.sizes.values(), default=0) <= 3]
        for group in dict.fromkeys([tuple(sampler.sizing), *((s,) for s in sampler.sizing)]):
            low, high = 0, max((finding.point.sizes[s] for s in group), default=0)
            while high - low > 1:
                middle = 1 if low == 0 else (low + high) // 2
                sizes = shrinking.lowered(finding.point.sizes, group, middle)
                low, failed = middle, low
                if sizes in tried or not sampler.schedule.allows(sizes):
                    continue
                tried.append(sizes)
                try:
                    with self._within(40, budget) as share:
                        self._retry(finding, sizes, share)
                except _Refuted as refuted:
                    finding, low, high = refuted.finding, failed, middle
                    yield finding

    def _retry(self, finding: Finding, sizes: Sizes, budget: Budget) -> None:
        sampler, width = finding.sampler, self._width(sizes)
        self._dismissed = 0
        copies = shrinking.cropped(finding.point, min(width, 32), sampler.rng)
        scores = scored(self.statement, sampler.build(sizes, copies, budget))
        self._pursue(sampler, scores)
        self._sample(sampler, sizes, width, budget)
        if max(finding.point.sizes.values()) > 2:
            self._climb(sampler, scores, 8, budget)


def _uneven(sizes: Sizes) -> bool:
    return len(set(sizes.values())) > 1


def _well_scaled(batch: Batch, member: int) -> bool:
    sizes = np.concatenate(
        [abs(block[member]).ravel() for block in batch.parameters.values()] or [[0]]
    )
    return bool(((sizes == 0) | ((sizes >= 1e-3) & (sizes <= 100))).all())
