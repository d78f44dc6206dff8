"""Verdicts on a simulation, in the words that `check` uses.

Agreement is judged in standard errors. Only an interval that is valid at a finite sample size can
refute. A disagreement that no such interval confirms is `undecided`, and says that it disagrees.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.special import bdtr, stdtrit

from theorycheck.claims import Settings, Verdict
from theorycheck.fast.repetitions import Sample
from theorycheck.refute.simulation import intervals
from theorycheck.refute.simulation.intervals import Known

TOLERANCE = 0.05
"""A formula is supported only if it is pinned down this closely at one point or more."""

DOUBT = 1e-4
"""How often chance alone may make a true formula seem to disagree, or a coin seem biased."""

NONNEGATIVE = Known(low=0)
SHARE = Known(0, 1)
LIPSCHITZ = Known(sub_gaussian=1)
"""A 1-Lipschitz function of independent standard normal variables."""

_ERROR_RATE = Settings().error_rate


@dataclass(frozen=True)
class Finding:
    claim: str
    verdict: Verdict
    reason: str
    tolerance: float | None = None
    """The relative error that was allowed, for a claim about values."""
    disagrees: bool = False


def compare(
    claim: str,
    sample: Sample,
    relation: Literal["=", "<=", ">="],
    formula: Any,
    at: Mapping[str, Any],
    *,
    known: Known = NONNEGATIVE,
    drift: Any = 0.0,
    where: Any = True,
) -> Finding:
    """The mean against a formula, at each entry `where` it can be tested.

    `at` names the entries. `drift` is how far a formula that is only a limit may be off.
    """
    shape = np.shape(sample.mean)
    tested = np.broadcast_to(where, shape).ravel()
    mean, error, value, allowed = (
        np.broadcast_to(array, shape).ravel()[tested]
        for array in (sample.mean, sample.error, formula, drift)
    )
    if not len(mean):
        return Finding(claim, Verdict.UNDECIDED, "no point can be tested with these parameters")
    if not np.isfinite(mean + value).all():
        return Finding(claim, Verdict.UNDECIDED, "the formula or a draw is not finite")
    if known.indicator:
        # An event that was seldom seen understates its own standard error.
        chance = np.clip(value, 0, 1)
        error = np.maximum(error, np.sqrt(chance * (1 - chance) / sample.count)) + 1 / sample.count
    error = np.maximum(error, intervals.ROUNDING * abs(value) + np.finfo(float).tiny)
    width = stdtrit(sample.count - 1, 1 - DOUBT / (2 * len(mean)))
    gap = {"=": abs(mean - value), "<=": mean - value, ">=": value - mean}[relation]
    scores = (gap - allowed) / error
    if scores.max() > width:
        k = int(scores.argmax())
        entry = np.flatnonzero(tested)[k]
        place = ", ".join(f"{a} = {np.broadcast_to(b, shape).flat[entry]:g}" for a, b in at.items())
        reason = f"the mean is {mean[k]:.4g} ± {error[k]:.2g} and the formula is {value[k]:.4g}"
        reason += f" at {place}" * bool(place)
        draws = sample.first.reshape(len(sample.first), -1)[:, entry]
        if allowed[k]:
            reason = f"disagrees: {reason}; the formula is a limit, which one size cannot refute"
            return Finding(claim, Verdict.UNDECIDED, reason, disagrees=True)
        if _excludes(draws, known, value[k], _ERROR_RATE / len(mean)):
            return _refuted(claim, reason)
        reason = f"disagrees: {reason}; only a test that is asymptotic shows it"
        return Finding(claim, Verdict.UNDECIDED, reason, disagrees=True)
    sharp = width * error + allowed <= TOLERANCE * abs(value)
    if relation != "=":
        sharp |= gap < -width * error
    if not sharp.any():
        reason = f"too weak a test: {sample.count:,} repetitions, at these sizes, leave more than"
        return Finding(claim, Verdict.UNDECIDED, f"{reason} {TOLERANCE:.0%} open at every point")
    points = f"{len(mean)} point{'s' * (len(mean) > 1)}"
    reason = (
        f"within {width:.1f} standard errors{' and the drift' * bool(allowed.any())} at {points}"
    )
    if relation == "=":
        reason += f"; that is within {TOLERANCE:.0%} at {sharp.sum()}"
    else:
        reason = f"holds, to {reason}; with room to spare at {(gap < -width * error).sum()}"
    return Finding(claim, Verdict.SUPPORTED, reason, TOLERANCE)


def _excludes(draws: np.ndarray, known: Known, value: float, risk: float) -> bool:
    count = len(draws) - intervals.pilot_size(len(draws))
    if count < 1:
        return False
    low, high, _ = intervals.from_draws(draws, count, known, risk)
    return not low <= value <= high


def _refuted(claim: str, reason: str) -> Finding:
    reason += f"; a finite-sample test rejects it, at an error rate of {_ERROR_RATE:g}"
    return Finding(claim, Verdict.REFUTED, reason, disagrees=True)


def mostly(claim: str, happened: Any) -> Finding:
    """That an event has a probability above a half, by an exact binomial test."""
    count, times = len(happened), int(happened.sum())
    reason = f"in {times:,} of {count:,} repetitions"
    if bdtr(count - times, count, 0.5) <= DOUBT:
        return Finding(claim, Verdict.SUPPORTED, f"{reason}, so more often than not")
    if bdtr(times, count, 0.5) <= _ERROR_RATE:
        return _refuted(claim, f"only {reason}")
    return Finding(claim, Verdict.UNDECIDED, f"too weak a test: {reason}, which a coin might do")


def always(claim: str, left: Any, right: Any, tolerance: float = 1e-9) -> Finding:
    """That left ≤ right in every case, up to a relative tolerance for rounding."""
    left, right = (array.ravel() for array in np.broadcast_arrays(left, right))
    if not len(left):
        return Finding(claim, Verdict.UNDECIDED, "its hypotheses were never met")
    broken = np.flatnonzero(~(left <= right + tolerance * abs(right)))
    if not len(broken):
        return Finding(claim, Verdict.SUPPORTED, f"in all {len(left):,} cases", tolerance)
    example = f"{left[broken[0]]:.4g} against {right[broken[0]]:.4g}"
    reason = f"disagrees in {len(broken):,} of {len(left):,} cases, in floating point: {example}"
    return Finding(claim, Verdict.UNDECIDED, reason, tolerance, disagrees=True)
