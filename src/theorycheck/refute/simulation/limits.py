"""Limits of averages, from values along a sequence. They may support a claim, and never refute one.

The values are fitted by a constant plus a drift, like a power of 1/n or, failing that, 1/log n.
The constant is the estimate. Its allowance is three standard errors plus a third of the distance
that it was extrapolated, and it must be within the tolerance for the instance to count.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Result, Test, Verdict
from theorycheck.evaluate import Floats, NoValue
from theorycheck.refute.sampler import Instance
from theorycheck.refute.simulation.confirm import in_floats
from theorycheck.refute.simulation.estimates import GROUPS, Simulation, standard_error
from theorycheck.refute.simulation.structure import averages
from theorycheck.refute.simulation.study import Study, attempt, place
from theorycheck.refute.trends import trend

STEPS = [2**k for k in (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 25, 31, 39, 48)]
DRIFTS = (lambda n: 1 / n, lambda n: n ** (-2 / 3), lambda n: n**-0.5, lambda n: 1 / np.log(n))
WINDOW = 4
INSTANCES = 4
MOST_DRAWS = 400_000


class Sample(NamedTuple):
    step: float
    value: float
    error: float
    draws: int


class Extrapolation(NamedTuple):
    value: float
    allowance: float
    samples: list[Sample]


def extrapolated(samples: list[Sample], noise: float) -> Extrapolation:
    """`noise` is the misfit, relative to the largest value, that a drift may leave unexplained."""
    steps, values, errors, _ = np.array(samples[-WINDOW:]).T
    floor = noise * max(abs(sample.value) for sample in samples) + 1e-300
    spreads = np.hypot(errors, floor)
    fits: dict[int, tuple[float, float]] = {}
    for k, drift in enumerate(DRIFTS if len(steps) == WINDOW else ()):
        design = np.stack([np.ones(WINDOW), drift(steps) / drift(steps[0])], axis=1)
        fit = np.linalg.pinv(design * (floor / spreads)[:, None]) * (floor / spreads)
        constant, slope = fit @ values
        if np.sum(((values - constant - slope * design[:, 1]) / spreads) ** 2) < 9:
            reach = abs(slope * design[-1, 1])
            fits[k] = constant, 3 * np.linalg.norm(fit[0] * spreads) + reach / 3
    if not fits:
        quick = trend(values, 3 * spreads) if len(steps) == WINDOW else (values[-1], math.inf)
        return Extrapolation(float(quick[0]), float(quick[1]), samples)
    first = min(fits)
    constant, allowance = fits[first]
    if first + 1 in fits and first + 1 < len(DRIFTS) - 1:
        # The true drift may be any power in between.
        other = fits[first + 1][0]
        constant, allowance = (constant + other) / 2, allowance + abs(constant - other) / 2
    return Extrapolation(float(constant), float(allowance), samples)


def limits_of_averages(statement: T.Term) -> list[T.Term]:
    return [t for t in T.subterms(statement) if t.op is T.LIMIT and averages(t.args[2])]


def _points(limit: T.Term, scope: Floats, side: int) -> Iterator[tuple[int, float]]:
    target = scope.value(limit.args[1]).item()
    for step in STEPS if math.isinf(target) else STEPS[:12]:
        yield step, math.copysign(step, target) if math.isinf(target) else target + side / step


def _along(
    study: Study, limit: T.Term, values: Mapping[T.Term, Any], side: int, budget: Budget
) -> Extrapolation:
    variable, _, body = limit.args
    # Quadrature misses the narrow peaks of large sizes, and may not notice.
    solvers = {op: s for op, s in study.sampler.tables[0].items() if op is not T.INTEGRAL}
    noise, allowance = study.settings.tolerance / 30, budget.left / 14
    samples: list[Sample] = []
    count, found = 4 * GROUPS, None
    with attempt():
        for step, point in _points(limit, Floats(values), side):
            before = budget.left
            simulation = Simulation(
                {**values, variable: point}, solvers, study.seed(), count, budget
            )
            replicates = simulation.replicates(body)
            cost = before - budget.left
            if not np.isfinite(replicates).all() or simulation.heavy.all() & (count > 1000):
                continue
            draws = simulation.count if simulation.sampled else 0
            error = standard_error(replicates).item()
            samples.append(Sample(step, replicates[0].item(), error, draws))
            found = extrapolated(samples, noise)
            if step >= 4096 and found.allowance < 4 * noise * max(abs(s.value) for s in samples):
                break
            # Only the last few steps are fitted, so the first ones need little.
            work = allowance * min(step / 16, 1)
            count = int(np.clip(count * work / max(cost, 1), GROUPS, min(8 * count, MOST_DRAWS)))
            if cost > 5 * allowance and count == GROUPS:
                break
    if found is None:
        raise NoValue("the terms of the sequence could not be computed")
    return found


def _is_moderate(instance: Instance) -> bool:
    """Whether convergence can be expected to have begun at the sizes within reach."""
    arrays = (v for v in in_floats(instance.values).values() if isinstance(v, np.ndarray))
    return all(((v == 0) | ((abs(v) >= 0.2) & (abs(v) <= 3))).all() for v in arrays)


def _instances(study: Study) -> list[Instance]:
    found: list[Instance] = []
    with attempt():
        found += islice(study.sampler.instances(study.budget, largest=3, each=16), 48)
    distinct = {repr(instance.values): instance for instance in found}
    moderate = list(filter(_is_moderate, distinct.values())) or found
    return moderate[:: max(len(moderate) // INSTANCES, 1)][:INSTANCES]


def _compared(study: Study, instance: Instance, side: int, budget: Budget) -> tuple[Any, ...]:
    """Both sides, the allowance, the scale, and the samples."""
    statement, values = study.claim.statement, in_floats(instance.values)
    limits = limits_of_averages(statement)
    found = [
        _along(study, t, values, side, budget.share(budget.left / len(limits))) for t in limits
    ]
    # Member 0 has every estimate, and member k has estimate k moved by its allowance.
    moved = np.eye(len(limits) + 1)[1:, :, None, None]
    told = {
        t: np.where(row, e.value + e.allowance, e.value)
        for t, e, row in zip(limits, found, moved, strict=True)
    }
    scope = Floats({**values, **told}, study.sampler.tables[0], budget=study.budget)
    left, right = (x.reshape(-1) for x in np.broadcast_arrays(*map(scope.value, statement.args)))
    with np.errstate(all="ignore"):
        allowance = abs((left - right)[1:] - (left - right)[0]).sum()
    samples = [sample for e in found for sample in e.samples]
    scale = max(abs(left[0]), abs(right[0]))
    if min(abs(left[0]), abs(right[0])) == 0:
        probability = all(t.args[2].op is T.PROBABILITY for t in limits)
        scale = 1 if probability else max(abs(sample.value) for sample in samples)
    return left[0], right[0], allowance, scale, samples


def simulate_limit(study: Study) -> Result:
    statement, tolerance = study.claim.statement, study.settings.tolerance
    limits = limits_of_averages(statement)
    if not all(t.is_scalar for t in (*limits, *statement.args)):
        return Result(Verdict.UNDECIDED, "only limits of scalar averages can be simulated")
    if any(t.args[0] in s.free for t in limits for s in t.free):
        return Result(Verdict.UNDECIDED, "an array that is not random grows with the limit")
    finite = [t.data for t in limits if T.INFINITY not in T.subterms(t.args[1])]
    sides = {"+": [1], "-": [-1], "": [1, -1]}[finite[0]] if finite else [1]
    cases = [(instance, side) for instance in _instances(study) for side in sides]
    agreeing, draws, furthest = 0, 0, 0.0
    for instance, side in cases:
        with attempt():
            budget = study.budget.share(study.effort * (1.5 if len(cases) == 1 else 1 / len(cases)))
            left, right, allowance, scale, samples = _compared(study, instance, side, budget)
            gap = left - right if statement.op in (T.EQ, T.LE, T.LT) else right - left
            gap = abs(gap) if statement.op is T.EQ else gap
            if gap > 1.5 * allowance:
                reason = (
                    f"the sequence points elsewhere{place(instance.values)}: {left:.5g} against "
                    f"{right:.5g}, give or take {allowance:.2g}; finite sizes refute no limit"
                )
                return Result(Verdict.UNDECIDED, reason)
            if gap < -allowance or (gap <= allowance <= tolerance * scale):
                agreeing += 1
                draws += sum(sample.draws for sample in samples)
                furthest = max(furthest, *(sample.step for sample in samples))
    if not agreeing or 2 * agreeing < len(cases):
        return Result(Verdict.UNDECIDED, "the sequence had not settled at the sizes within reach")
    detail = f"the furthest step was {furthest:.3g}, with drift allowed for"
    test = Test("extrapolation along a sequence", agreeing, draws, tolerance, None, detail)
    return Result(Verdict.SUPPORTED, f"the sequence agrees to within {100 * tolerance:g}%", test)
