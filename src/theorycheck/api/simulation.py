"""A closed form against the mean of a user's own draws, over a grid of parameters.

The intervals are those of `refute.simulation`. Only a stated range or variance makes one valid at a
finite sample size, and so only those can refute. They are taken on trust, unless the draws
contradict them. So is the independence of the draws, but a refutation must also show in the means
of separate calls, which are independent even if the draws of one call share something.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import product
from typing import Any, Literal

import numpy as np

from theorycheck import terms as T
from theorycheck.api.conversion import Value, read, require_choice
from theorycheck.api.exporting import evaluated, to_sympy
from theorycheck.claims import Counterexample, Result, Settings, Test, Verdict

FIRST_DRAWS = 2000
GROWTH = 4
SEPARATE_CALLS = 400

Point = Mapping[str, Any]
_RELATIONS = {"=": T.EQ, "<=": T.LE, ">=": T.GE}


@dataclass(frozen=True, eq=False)
class Simulation:
    """The claim that the mean of what `draw` returns equals `formula`, at each point of `grid`."""

    draw: Callable[..., Any]
    """`draw(rng, count, **point)` returns `count` independent numbers."""
    formula: Value
    grid: Mapping[str, Sequence[Any]] | Sequence[Point] = ({},)
    """Values for each parameter, taken in every combination; or a list of points."""
    _: KW_ONLY
    relation: Literal["=", "<=", ">="] = "="
    """Between the mean, on the left, and the formula."""
    bounds: tuple[Value, Value] = (-math.inf, math.inf)
    """The least and the greatest possible draw. Like `variance`, these may be formulas."""
    variance: Value = math.inf
    """A bound on the variance of a draw."""
    most_draws: int = 2_000_000
    """At each point."""
    name: str = ""
    """What is drawn, in LaTeX. By default it is the name of the function."""

    def __post_init__(self) -> None:
        require_choice("the relation", self.relation, _RELATIONS)
        if not self.points:
            raise ValueError("the grid has no points")
        if self.most_draws < 100:
            raise ValueError("a test needs at least 100 draws")
        for point in self.points:
            _at(self.formula, point)
            if _at(self.variance, point) < 0:
                raise ValueError("a variance cannot be negative")

    @property
    def points(self) -> list[Point]:
        if not isinstance(self.grid, Mapping):
            return list(self.grid)
        return [dict(zip(self.grid, at, strict=True)) for at in product(*self.grid.values())]

    @property
    def statement(self) -> T.Term:
        words = re.findall(r"[^\W_]+", getattr(self.draw, "__name__", "").removeprefix("<lambda>"))
        mean = T.MEAN(T.any_random(self.name or rf"\text{{{' '.join(words) or 'draw'}}}"))
        return _RELATIONS[self.relation](mean, read(self.formula)[0])

    def run(self, settings: Settings) -> Result:
        risk = settings.error_rate / len(self.points)
        outcomes = []
        for k, point in enumerate(self.points):
            rng = np.random.default_rng([settings.seed, k])
            outcomes.append(_Trial(self, point, rng, settings).run(risk))
            if outcomes[-1].verdict is Verdict.REFUTED:
                return outcomes[-1]
        if doubts := [result for result in outcomes if not result.verdict.holds]:
            return min(doubts, key=lambda result: result.reason.startswith("too weak"))
        tests = [result.evidence for result in outcomes if isinstance(result.evidence, Test)]
        draws = sum(test.draws for test in tests)
        test = Test("your simulation", len(tests), draws, settings.tolerance, tests[0].error_rate)
        reason = f"agrees with {draws:,} draws at {len(tests)} points"
        return Result(Verdict.SUPPORTED, f"{reason}, to within {settings.tolerance:.0%}", test)


def _at(formula: Value, point: Point) -> float:
    return float(evaluated(to_sympy(formula), point))


def _precision(draws: np.ndarray) -> float:
    """The relative error that rounding may have left in a draw."""
    if draws.dtype.kind != "f":
        return 0.0
    with np.errstate(over="ignore"):
        # Single precision may have been widened on the way here.
        single = draws.itemsize > 4 and (draws.astype(np.float32) == draws).all()
    return 4 * float(max(np.finfo(np.float32 if single else draws.dtype).eps, np.finfo(float).eps))


class _Trial:
    """Ever larger samples at one point, until one of them settles the matter."""

    def __init__(
        self, claim: Simulation, point: Point, rng: np.random.Generator, settings: Settings
    ) -> None:
        self.claim, self.point, self.rng, self.settings = claim, point, rng, settings
        self.value = _at(claim.formula, point)
        self.low, self.high = (_at(end, point) for end in claim.bounds)
        self.deviation = math.sqrt(_at(claim.variance, point))
        self.shown = {name: str(value).replace("\n", "") for name, value in point.items()}
        self.place = "".join(f", {name} = {value}" for name, value in self.shown.items())

    def _undecided(self, reason: str, test: Test | None = None) -> Result:
        return Result(Verdict.UNDECIDED, reason + self.place.replace(",", " at", 1), test)

    def _excess(self, mean: float) -> float:
        """Positive if this mean would break the relation."""
        gap = mean - self.value
        return {"=": abs(gap), "<=": gap, ">=": -gap}[self.claim.relation]

    def _draw(self, count: int) -> np.ndarray:
        return np.asarray(self.claim.draw(self.rng, count, **self.point))

    def _malformed(self, raw: np.ndarray, count: int) -> str:
        if raw.shape != (count,):
            return f"asked for {count} numbers, the function gave an array of shape {raw.shape}"
        if np.iscomplexobj(raw):
            return "the draws are complex: simulate their real and imaginary parts separately"
        if not np.isfinite(raw.astype(float)).all() or not math.isfinite(self.value):
            return "the formula or a draw is not finite"
        return ""

    def _contradiction(self, draws: np.ndarray, precision: float) -> str:
        noise = precision * abs(draws)
        if (draws + noise).min() < self.low or (draws - noise).max() > self.high:
            return f"a draw is outside the stated bounds, {self.low:g} to {self.high:g}"
        squares = (draws - draws.mean()) ** 2
        least = squares.mean() - 5 * squares.std() / math.sqrt(len(draws))
        if least > (self.deviation + noise.max()) ** 2:
            return f"the draws have variance {squares.mean():.3g}, above the stated bound"
        return ""

    def _unconfirmed(self, count: int, mean: float, needed: float) -> str:
        """Why separate calls do not show the same gap, by `needed` standard errors of their own."""
        size, means = max(count // 100, 2), np.empty(SEPARATE_CALLS)
        for k in range(SEPARATE_CALLS):
            if fault := self._malformed(raw := self._draw(size), size):
                return fault
            means[k] = raw.astype(float).mean()
        gap = (means.mean() - self.value) * np.sign(mean - self.value)
        if gap > needed * means.std(ddof=1) / math.sqrt(SEPARATE_CALLS):
            return ""
        return (
            f"the draws of one call do not seem independent: their mean is {mean:.6g}, that of "
            f"{SEPARATE_CALLS} calls is {means.mean():.6g} and the formula is {self.value:.6g}"
        )

    def run(self, risk: float) -> Result:
        from theorycheck.refute.simulation import intervals, looks

        known = intervals.Known(self.low, self.high, self.deviation)
        errors, count = intervals.ErrorBudget(risk), min(FIRST_DRAWS, self.claim.most_draws)
        while True:
            if fault := self._malformed(raw := self._draw(count), count):
                return self._undecided(fault)
            draws, precision = raw.astype(float), _precision(raw)
            if fault := self._contradiction(draws, precision):
                return self._undecided(fault)
            rounding = precision * abs(draws).mean()
            mean, error, heavy = (x.item() for x in intervals.approximate(draws))
            if math.isfinite(span := self.high - self.low):
                # Bounded draws have no tail, but a value that was never seen may still occur.
                error, heavy = max(error, span / count), False
            scale = max(abs(self.value), abs(mean)) if self.value else draws.std() or 1.0
            error = max(error, looks.ROUNDING * scale, rounding)
            score, resolution = self._excess(mean) / error, looks.NOTICED * error / scale
            gap = (
                f"the mean of {count:,} draws is {mean:.6g} and the formula is {self.value:.6g}, "
                f"{abs(score):.1f} standard errors apart"
            )
            rate = None if known == intervals.Known() else self.settings.error_rate
            test = Test("your simulation", 1, count, resolution, rate, gap)
            kept = count - intervals.pilot_size(count)
            low, high, _ = intervals.from_draws(draws, kept, known, errors.share())
            low, high = low - rounding, high + rounding
            # With no variance the interval is a point, and only the score allows for rounding.
            if score > 1 and self._excess(min(max(self.value, low), high)) > 0:
                if doubt := self._unconfirmed(count, mean, looks.CLEAR):
                    return self._undecided(doubt)
                return self._refuted(mean, gap, test)
            slack = self.claim.relation != "=" and score < -looks.SUSPICIOUS
            fine = resolution <= self.settings.tolerance or slack
            certain = max(self._excess(low), self._excess(high)) <= 0
            if certain or (score <= looks.SUSPICIOUS and fine and not heavy):
                return Result(Verdict.SUPPORTED, gap, test)
            hopeless = rate is None and score > 2 * looks.CLEAR and not heavy
            if hopeless or count == self.claim.most_draws:
                break
            count = min(GROWTH * count, self.claim.most_draws)
        if score > looks.CLEAR:
            advice = "a tighter range or variance bound would allow a refutation"
            return Result(Verdict.UNDECIDED, f"{self._undecided(gap).reason}; {advice}", test)
        cause = "the tails are too heavy to sample" if heavy else "too weak a test"
        return self._undecided(f"{cause}: {gap}", test)

    def _refuted(self, mean: float, gap: str, test: Test) -> Result:
        found = Counterexample(
            dict(self.shown),
            f"≈{mean:.6g}",
            f"≈{self.value:.6g}",
            "a finite-sample test",
            notes=("the stated range and variance, and independence, are taken on trust",),
            test=test,
        )
        return Result(Verdict.REFUTED, gap, found)
