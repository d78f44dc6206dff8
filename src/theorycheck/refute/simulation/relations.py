"""Monte Carlo for a relation between averages.

1. Screen many instances with a few draws each, and nudge the tightest ones towards failing.
2. Look again at the suspects with more draws, and put those that persist to a finite-sample test.
3. Aim weighted draws at events too rare to have been seen.
4. Look hard enough at some instances to notice an error of the stated tolerance.

Every look has fresh draws, and only those of step 2's and 3's tests can refute.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Result, Test, Verdict
from theorycheck.evaluate import Floats
from theorycheck.refute.draws import Point
from theorycheck.refute.sampler import Batch, Instance
from theorycheck.refute.simulation.confirm import in_floats
from theorycheck.refute.simulation.looks import CLEAR, SUSPICIOUS, VACUOUS, Look, look
from theorycheck.refute.simulation.shortcuts import for_sampling, numbers_drawn
from theorycheck.refute.simulation.structure import averages, integrand
from theorycheck.refute.simulation.study import Study, attempt, place

MEMBERS = 24
SCREEN_NUMBERS = 150_000
MOST_DRAWS = 2_000_000
ENOUGH_INSTANCES = 3
WIDEST_RATIO = 1e6
NO_INSTANCE = "no instance was found that meets the hypotheses and can be simulated"


class Candidate(NamedTuple):
    point: Point
    look: Look
    digits: float
    """How unwieldy its numbers are."""

    @property
    def size(self) -> int:
        return sum(self.point.sizes.values())

    @property
    def promise(self) -> float:
        """A cautious estimate of the relative violation."""
        return (self.look.excess - 2 * self.look.error) / self.look.scale


def _one_for_each_size(candidates: Iterable[Candidate], key: Callable) -> list[Candidate]:
    best: dict[tuple[int, ...], Candidate] = {}
    for candidate in sorted(candidates, key=key):
        best.setdefault(tuple(candidate.point.sizes.values()), candidate)
    return list(best.values())


def _spread(candidates: list[Candidate], key: Callable, count: int) -> list[Candidate]:
    """The best few, of different sizes as far as there are any."""
    chosen = _one_for_each_size(candidates, key)[:count]
    rest = [c for c in sorted(candidates, key=key) if not any(c is other for other in chosen)]
    return chosen + rest[: count - len(chosen)]


def _within_floats(batch: Batch) -> np.ndarray:
    """The members whose numbers are close enough in size for sums of them to keep their digits."""
    arrays = [*batch.values.values(), *batch.parameters.values()]
    sizes = [abs(array).max(axis=(-2, -1)) for array in arrays if isinstance(array, np.ndarray)]
    nonzero = np.array([np.where(s == 0, 1, s) + 0 * batch.shortfall for s in (*sizes, 1)])
    return nonzero.max(axis=0) <= WIDEST_RATIO * nonzero.min(axis=0)


class _Search:
    def __init__(self, study: Study) -> None:
        self.study, self.sampler, self.statement = study, study.sampler, study.claim.statement
        self.equality = self.statement.op is T.EQ
        self.tolerance = study.settings.tolerance
        self.screened: list[Candidate] = []
        self.studied: list[Candidate] = []
        self.disagreement: tuple[Instance, Look] | None = None
        self._testing = study.budget.share(1.5 * study.effort)

    def run(self) -> Result:
        effort, share = self.study.effort, self.study.budget.share
        self._screen(share(0.3 * effort))
        if not self._suspects(CLEAR + 3):
            self._steer(share(0.1 * effort))
        following = share(0.4 * effort)
        for suspect in self._suspects(SUSPICIOUS):
            if result := self._follow(suspect, 8 * suspect.look.draws, following):
                return result
        if result := self._far_tails(share(0.15 * effort)):
            return result
        if self.disagreement is None and (result := self._resolve(share(0.5 * effort))):
            return result
        if self.equality and self.disagreement is None and self._lacks_instances():
            return self._resolve(share(effort), to_the_end=False) or self._verdict()
        return self._verdict()

    def _settled(self) -> list[Candidate]:
        return [c for c in self.studied if c.look.agrees(self.tolerance, self.equality)]

    def _lacks_instances(self) -> bool:
        return 0 < len(self._settled()) < ENOUGH_INSTANCES

    def _screen(self, budget: Budget) -> None:
        schedule = self.sampler.sizes()
        share = budget.left / max(len(schedule), 1)
        for turn in range(max(3, 12 // max(len(schedule), 1))):
            for sizes in schedule:
                with attempt():
                    batch = self.sampler.draw(sizes, 2 * MEMBERS, budget, tame=turn % 3 < 2)
                    if batch.parameters or turn == 0:
                        self._look_at(batch, budget.share(4 * share))
                if budget.left <= 0:
                    return

    def _look_at(self, batch: Batch, budget: Budget) -> None:
        bodies = [for_sampling(integrand(average)) for average in averages(self.statement)]
        scope = Floats(batch.sizes)
        widths = dict(pair for body in bodies for pair in numbers_drawn(scope, body).items())
        width = max(sum(widths.values()), 4)
        most = int(np.clip(SCREEN_NUMBERS // (128 * width), 2, MEMBERS)) if batch.parameters else 1
        usable = batch.met & _within_floats(batch)
        members = np.flatnonzero(usable)[:most]
        values = dict(batch.values)
        if not all(isinstance(value, np.ndarray | int) for value in values.values()):
            members = np.arange(len(batch.met))  # A function's values cannot be cut down.
        for symbol, value in values.items():
            if isinstance(value, np.ndarray) and value.ndim == 3 and len(value) > 1:
                values[symbol] = value[members]
        if not len(members):
            return
        count = int(np.clip(SCREEN_NUMBERS // (len(members) * width), 64, 2048))
        solvers, seed = self.sampler.tables[0], self.study.seed()
        looks = look(self.statement, values, len(members), solvers, seed, count, budget)
        digits = batch.complexity()
        for member, seen in zip(members, looks, strict=True):
            if seen is not None and usable[member]:
                self.screened.append(Candidate(batch.point(member), seen, digits[member]))

    def _usable(self) -> list[Candidate]:
        return [c for c in self.screened if not c.look.vacuous and not c.look.heavy]

    def _steer(self, budget: Budget) -> None:
        rng = self.sampler.rng
        factors = np.array([0.25, 0.5, 0.7, 0.85, 1, 1, 1, 1.2, 1.5, 2, 4])
        for _ in range(3):
            for point, *_ in _one_for_each_size(self._usable(), lambda c: -c.promise)[:3]:
                moved = {
                    key: block * rng.choice(factors, (MEMBERS, 1, 1))
                    for key, block in point.parameters.items()
                }
                with attempt():
                    if moved:
                        self._look_at(self.sampler.build(point.sizes, moved, budget), budget)

    def _suspects(self, score: float) -> list[Candidate]:
        """Clear failures at small sizes first. Then those that heavy tails leave in doubt."""
        light = [c for c in self._usable() if c.look.score > score]
        strongest = _spread(light, lambda c: -c.look.score / math.sqrt(c.look.cost), 4)
        clear = [c for c in light if c.look.score > CLEAR + 3 and c.promise > 0.02]
        smallest = _spread(clear, lambda c: (c.size, c.digits), 2)
        heavy = [c for c in self.screened if c.look.doubtful and score <= SUSPICIOUS]
        chosen = smallest + strongest + _spread(heavy, lambda c: -c.look.score, 2)
        return list({id(c): c for c in chosen}.values())

    def _follow(self, candidate: Candidate, count: float, budget: Budget) -> Result | None:
        """Look at one instance until it is cleared or clearly fails, and then test it."""
        instance, seen = None, None
        with attempt():
            instance = self.sampler.verified(candidate.point, budget)
            while instance is not None:
                values, solvers = in_floats(instance.values), self.sampler.tables[0]
                count, seed = min(max(count, 1024), MOST_DRAWS), self.study.seed()
                [seen] = look(self.statement, values, 1, solvers, seed, int(count), budget)
                if seen is None or seen.heavy or not SUSPICIOUS < seen.score < CLEAR + 2:
                    break
                if not seen.draws or 4 * seen.cost > budget.left or count == MOST_DRAWS:
                    break
                count *= 4
        if instance is None or seen is None:
            return None
        self.studied.append(candidate._replace(look=seen))
        if seen.score <= SUSPICIOUS and not seen.doubtful:
            return None
        needed = 0 if seen.heavy else seen.draws * (10 / seen.score) ** 2
        least = 0.3 * self.study.effort
        allowance = self._testing.share(
            least / 3 if seen.heavy else max(self._testing.left / 2, least)
        )
        result = self.study.refutation(self.statement, instance, needed, allowance)
        if seen.score > CLEAR - 1 and not seen.heavy and self.disagreement is None:
            self.disagreement = instance, seen
        return result

    def _far_tails(self, budget: Budget) -> Result | None:
        """Where a probability is claimed to be nearer to 0 or to 1 than plain draws can tell."""
        sides = self.statement.args
        if sum(side.op is T.PROBABILITY for side in sides) != 1:
            return None

        def rarity(candidate: Candidate) -> float:
            seen = candidate.look
            estimate, bound = (seen.left, seen.right)[:: 1 if sides[0].op is T.PROBABILITY else -1]
            distance = abs(bound - estimate)
            unseen = seen.draws and estimate in (0, 1) and 1e-200 < distance < 1 / seen.draws
            return -math.log(distance) if unseen and abs(seen.score) < SUSPICIOUS else 0

        rare = [c for c in self.screened if rarity(c) and not c.look.vacuous]
        for candidate in _spread(rare, lambda c: -rarity(c) / (1 + c.size), 4):
            with attempt():
                instance = self.sampler.verified(candidate.point, budget)
                once = budget.share(0.04 * self.study.effort)
                if instance and (
                    result := self.study.refutation(self.statement, instance, 0, once)
                ):
                    return result
        return None

    def _resolve(self, budget: Budget, to_the_end: bool = True) -> Result | None:
        wanted = 0.75 * self.tolerance

        def price(candidate: Candidate) -> float:
            return candidate.look.cost * (candidate.look.resolution / wanted) ** 2

        # A probability that was never seen has no relative error to speak of.
        sampled = [c for c in self._usable() if c.look.draws and c.look.resolution < 3]
        if self.equality:
            done = {id(c.point) for c in self.studied}
            sampled = [c for c in sampled if to_the_end or id(c.point) not in done]
            chosen = _spread(sampled, price, 12)
        else:
            # Of those that could be tight, the cheapest get the most draws for the work.
            close = [c for c in sampled if c.look.score > -SUSPICIOUS]
            tightest = _spread(sampled, lambda c: -c.look.excess / c.look.scale, 3)
            chosen = _spread(close, price, 3) + tightest
        for candidate in chosen:
            if budget.left <= 0 or (self.equality and price(candidate) > budget.left):
                break
            if not to_the_end and not self._lacks_instances():
                break
            affordable = candidate.look.draws * budget.left / 4 / candidate.look.cost
            count = candidate.look.draws_for(wanted)
            count = count if self.equality else min(count, affordable)
            if result := self._follow(candidate, count, budget):
                return result
        return None

    def _verdict(self) -> Result:
        everything = self.screened + self.studied
        draws = sum(c.look.draws for c in everything)

        def test(instances: int, tolerance: float, detail: str = "") -> Test:
            return Test(
                "Monte Carlo with standard errors", instances, draws, tolerance, None, detail
            )

        if self.disagreement is not None:
            instance, seen = self.disagreement
            gap = f"{seen.score:.1f} standard errors apart" if seen.draws else "apart in floats"
            reason = (
                f"the sides disagree{place(instance.values)}: {seen.left:.5g} against "
                f"{seen.right:.5g}, {gap}, but no finite-sample test could confirm it"
            )
            return Result(Verdict.UNDECIDED, reason, test(1, seen.resolution))
        # A screening look has too few draws to trust its standard error, unless there is none.
        screened = [c for c in self.screened if not (c.look.draws and self.equality)]
        trusted = {id(c.point): c for c in screened + self.studied}.values()
        agreeing = [c.look for c in trusted if c.look.agrees(self.tolerance, self.equality)]
        heavy = sum(c.look.heavy for c in self.screened)
        if len(agreeing) < max(min(ENOUGH_INSTANCES, len(self.screened)), 1):
            return Result(Verdict.UNDECIDED, self._weakness(heavy))
        largest = max(max(c.point.sizes.values(), default=0) for c in self.screened)
        detail = f"{len(self.screened)} instances were screened"
        detail += f", up to size {largest}" if largest else ""
        detail += f"; at {heavy} the tails were too heavy to judge" if heavy else ""
        blurred = sum(not (c.look.heavy or c.look.vacuous) for c in trusted) - len(agreeing)
        detail += f"; at {blurred} the draws were too few to judge" if blurred else ""
        precise = [seen for seen in agreeing if seen.resolution <= self.tolerance]
        how = f"to within {self.tolerance:.2%}" if self.equality else "with room to spare"
        if not self.equality and len(precise) == len(agreeing):
            how = f"at a resolution of {self.tolerance:.2%}"
        reason = f"simulation agrees {how.replace('.00%', '%')} at {len(agreeing)} instances"
        return Result(Verdict.SUPPORTED, reason, test(len(agreeing), self.tolerance, detail))

    def _weakness(self, heavy: int) -> str:
        if not self.screened:
            return NO_INSTANCE
        if all(c.look.vacuous for c in self.screened):
            return VACUOUS
        heavier = sum(c.look.heavy for c in self.studied)
        if 2 * heavy > len(self.screened) or 2 * heavier > len(self.studied):
            return "the tails are too heavy to sample"
        return f"the simulation had no power to notice an error of {100 * self.tolerance:g}%"


def simulate_relation(study: Study) -> Result:
    return _Search(study).run()
