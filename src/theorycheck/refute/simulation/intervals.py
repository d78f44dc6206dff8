"""Confidence intervals for a mean, from plain arrays of independent draws.

`from_draws` misses the true mean with probability at most `error_rate`, at any sample size,
provided that what is `Known` is true. It uses whichever of these apply:

- Clopper-Pearson, for an indicator.
- Betting, for each end of the range that is finite. If Y ≥ 0 and λ > 0, the product of
  (1 + λ Y_i) / (1 + λ E[Y]) has mean 1, and Markov's inequality bounds E[Y] from below.
- Catoni's estimator, given a bound on the variance.
- The Chernoff bound, given a sub-Gaussian constant.

With nothing known no test has both validity and power (Bahadur and Savage), and the interval is the
whole line. `approximate` is the usual standard error, which guarantees nothing.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

# The tails count as heavy if one draw in 10,000 carries this share of the sum of squares. Among
# fewer draws it takes a larger share, since light tails can then reach this one by chance.
HEAVY_SHARE = 0.2

# Covers the rounding in sums and logarithms of the draws.
ROUNDING = 1e-10


@dataclass(frozen=True)
class Known:
    """What has been proved about one draw."""

    low: float = -math.inf
    high: float = math.inf
    deviation: float = math.inf
    """A bound on the standard deviation."""
    sub_gaussian: float = math.inf
    """An s for which E exp(t (Y - E Y)) ≤ exp(s² t² / 2) at every t."""
    indicator: bool = False

    def negated(self) -> Known:
        return replace(self, low=-self.high, high=-self.low)


INDICATOR = Known(0, 1, indicator=True)


class Interval(NamedTuple):
    low: float
    high: float
    methods: tuple[str, ...]


class Estimate(NamedTuple):
    mean: np.ndarray
    error: np.ndarray
    """The standard error."""
    heavy: np.ndarray
    """Whether a few draws carry so much of the variance that `error` means little."""


def approximate(draws: np.ndarray) -> Estimate:
    """Along the first axis."""
    mean = draws.mean(axis=0)
    squares = (draws - mean) ** 2
    total = squares.sum(axis=0)
    error = np.sqrt(total / (len(draws) * (len(draws) - 1)))
    share = HEAVY_SHARE * max(10_000 / len(draws), 1) ** 0.25
    return Estimate(mean, error, squares.max(axis=0) > share * total)


def pilot_size(count: int) -> int:
    return min(max(count // 10, 20), 5000)


def from_draws(draws: np.ndarray, count: int, known: Known, error_rate: float) -> Interval:
    """The last `count` draws make the interval, and those before them choose the method.

    Each end risks half the rate. A NaN is a draw that floats could not decide: the worst case.
    """
    pilot, draws = draws[:-count], draws[-count:]
    pilot = pilot[np.isfinite(pilot)]
    low, from_below = _lower_bound(draws, pilot, known, error_rate / 2)
    high, from_above = _lower_bound(-draws, -pilot, known.negated(), error_rate / 2)
    return Interval(low, -high, tuple(dict.fromkeys(filter(None, (from_below, from_above)))))


def _lower_bound(
    draws: np.ndarray, pilot: np.ndarray, known: Known, error_rate: float
) -> tuple[float, str]:
    """The method is chosen on the pilot draws, and so costs none of the error rate."""
    draws = np.clip(np.where(np.isnan(draws), known.low, draws), known.low, known.high)
    count, evidence = len(draws), -math.log(error_rate)
    if not np.isfinite(draws).all():
        return known.low, ""
    if known.indicator:
        successes = int((draws > known.low).sum())
        return known.low + _clopper_pearson(successes, count, error_rate), "Clopper-Pearson"

    rate = math.sqrt(2 * evidence / count)
    losses = {"sub-Gaussian concentration": known.sub_gaussian * rate, "Catoni": math.inf}
    if rate < 0.5:
        losses["Catoni"] = 1.15 * known.deviation * rate
    stake = 0.0
    if math.isfinite(known.low) and len(pilot):
        stake, losses["betting"] = _best_stake(np.maximum(pilot - known.low, 0), evidence / count)
    method = min(losses, key=lambda name: losses[name])
    if not math.isfinite(losses[method]):
        return known.low, ""
    if method == "betting":
        growth = np.log1p(stake * (draws - known.low)).mean() - evidence / count
        gain = math.expm1(growth) / stake
        bound = known.low + gain - ROUNDING * (abs(known.low) + abs(gain))
    elif method == "Catoni" and known.deviation > 0:
        bound = _catoni(draws, known.deviation, evidence)
    else:
        bound = draws.mean() - losses[method]
    return max(float(bound - ROUNDING * abs(draws).mean()), known.low), method


def _clopper_pearson(successes: int, count: int, error_rate: float) -> float:
    from scipy.special import betaincinv

    bound = betaincinv(successes, count - successes + 1, error_rate) if successes else 0
    return float(bound) * (1 - ROUNDING)


def _best_stake(pilot: np.ndarray, penalty: float) -> tuple[float, float]:
    """The λ that suits nonnegative draws like these, and how far below their mean it would land."""
    mean = pilot.mean()
    if not 0 < mean < math.inf:
        return 1.0, math.inf
    stakes = 2.0 ** np.arange(-12, 11) / mean
    bounds = np.expm1(np.log1p(stakes[:, None] * pilot).mean(axis=1) - penalty) / stakes
    return float(stakes[bounds.argmax()]), float(mean - bounds.max())


def _catoni(draws: np.ndarray, deviation: float, evidence: float) -> float:
    """A point at which the score, which falls as its argument grows, is too high for the mean."""
    rate = math.sqrt(2 * evidence / len(draws))
    bound, step = draws.mean() - rate * deviation, rate * deviation / 16
    for _ in range(30):
        bound, step = bound - step, 2 * step
        x = rate / deviation * (draws - bound)
        if (np.sign(x) * np.log1p(abs(x) + x * x / 2)).sum() > 2 * evidence:
            return float(bound)
    return -math.inf


def cdf_band(count: int, error_rate: float) -> float:
    """How far an empirical distribution function may stray (Dvoretzky, Kiefer and Wolfowitz)."""
    return math.sqrt(math.log(2 / error_rate) / (2 * count))


class ErrorBudget:
    """Shares of an error rate for any number of looks, which never add up to more than it."""

    def __init__(self, error_rate: float) -> None:
        self.error_rate, self.looks = error_rate, 0

    def share(self) -> float:
        self.looks += 1
        return self.error_rate / (self.looks * (self.looks + 1))
