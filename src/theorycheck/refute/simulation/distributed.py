"""Claims that a quantity has a named law.

Such a claim gives the probability of every half-line, and for a vector of every half-space. Pilot
draws find the one that looks most wrong. That single probability is then an ordinary claim, which
is refuted exactly where it has an exact method, and by Clopper-Pearson on fresh draws elsewhere.
Agreement is measured by the band of Dvoretzky, Kiefer and Wolfowitz.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from operator import methodcaller

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Result, Test, Verdict
from theorycheck.evaluate import Floats, NoValue
from theorycheck.refute.sampler import Instance
from theorycheck.refute.simulation.confirm import in_floats
from theorycheck.refute.simulation.draws import Source
from theorycheck.refute.simulation.estimates import in_chunks
from theorycheck.refute.simulation.intervals import cdf_band
from theorycheck.refute.simulation.looks import CLEAR
from theorycheck.refute.simulation.shortcuts import for_sampling
from theorycheck.refute.simulation.structure import entry_law
from theorycheck.refute.simulation.study import Study, attempt, place

SCREEN_DRAWS = 4000
LEVELS = np.concatenate([[0, 1e-4, 1e-3, 0.004], np.linspace(0.01, 0.5, 25)])

# The chance that the band fails to hold, which would only make agreement look closer than it is.
BAND_RISK = 0.01


def _projections(statement: T.Term, scope: Floats, rng: np.random.Generator) -> Iterator[T.Term]:
    """Claims about scalars that the claim implies."""
    x, law = statement.args
    rows = scope.size(x.shape)[0]
    each = entry_law(law)
    if x.is_scalar and each is not None:
        yield T.DISTRIBUTED(x, each)
    elif each is not None and (each.op is not T.NORMAL or not x.is_vector):
        raise NoValue("of laws of arrays, only that of a Gaussian vector can be tested")
    elif law.op in (T.NORMAL, T.IID):
        axes = [np.eye(rows, dtype=int)[k] for k in {0, rows - 1}]
        mixed = [np.ones(rows, dtype=int), *rng.integers(-2, 3, (2, rows))] if rows > 1 else []
        n = T.dim_term(x.shape.rows)
        if law.op is T.IID and each is not None:
            law = T.NORMAL(each.args[0] * T.ONES(n), each.args[1] * T.IDENTITY(n))
        for weights in filter(np.any, axes + mixed):
            parts = [int(w) * T.BASIS(n, k + 1) for k, w in enumerate(weights) if w]
            v = sum(parts[1:], parts[0])
            yield T.DISTRIBUTED(v.T * x, T.NORMAL(v.T * law.args[0], v.T * law.args[1] * v))


def _worst_threshold(
    draws: np.ndarray, law: T.Term, scope: Floats
) -> tuple[Fraction, float, float]:
    """Where the distribution functions differ most surely, how surely, and their largest gap."""
    ordered = np.sort(draws)
    quantiles = ordered[
        np.round(np.concatenate([LEVELS, 1 - LEVELS]) * (len(draws) - 1)).astype(int)
    ]
    step = 10.0 ** math.floor(
        math.log10(np.ptp(quantiles[4:-4]) / 300 or abs(ordered[0]) / 10 or 0.1)
    )
    # Thresholds between round numbers avoid ties with the atoms of a discrete law.
    cells = np.unique(np.round(quantiles / step) + np.array([[-1], [0]])) + 0.5
    point = T.real(r"\text{threshold}")
    claimed = scope.given({point: (cells * step)[:, None, None]}).value(T.CDF(law, point))[:, 0, 0]
    if np.isnan(claimed).any():
        raise NoValue("the claimed law is undefined here")
    seen = np.searchsorted(ordered, cells * step, side="right") / len(draws)
    spread = np.sqrt(
        (np.maximum(claimed * (1 - claimed), seen * (1 - seen)) + 1 / len(draws)) / len(draws)
    )
    scores = abs(seen - claimed) / spread
    threshold = Fraction(cells[scores.argmax()]) * Fraction(10) ** round(math.log10(step))
    return threshold, float(scores.max()), float(abs(seen - claimed).max())


def _examined(study: Study, instance: Instance, count: int, budget: Budget) -> Result | None:
    """A refutation or a disagreement, or None if the laws agree within the band."""
    scope = Floats(in_floats(instance.values), study.sampler.tables[0], budget)
    for projection in _projections(study.claim.statement, scope, study.sampler.rng):
        x, law = projection.args
        body = for_sampling(x)
        draws = in_chunks(scope, body, Source(study.seed()), count, methodcaller("value", body))
        if not np.isfinite(draws).all():
            raise NoValue("the quantity is undefined for some draws")
        threshold, score, distance = _worst_threshold(draws.reshape(-1), law, scope)
        if score < CLEAR - 1:
            continue
        consequence = T.EQ(T.PROBABILITY(x <= threshold), T.CDF(law, threshold))
        testing = study.budget.share(study.effort / 4)
        if result := study.refutation(consequence, instance, count * (10 / score) ** 2, testing):
            return result
        if score > CLEAR:
            reason = (
                f"the distribution functions differ by {distance:.2g}{place(instance.values)}, "
                f"{score:.1f} standard errors, but no finite-sample test could confirm it"
            )
            return Result(Verdict.UNDECIDED, reason)
    return None


def simulate_law(study: Study) -> Result:
    if T.is_random(study.claim.statement.args[1]):
        return Result(Verdict.UNDECIDED, "a law with random parameters cannot be tested")
    tolerance = study.settings.tolerance
    thorough = math.ceil((cdf_band(1, BAND_RISK) / (tolerance / 4)) ** 2)
    screened: list[Instance] = []
    budget, disagreement = study.budget.share(0.4 * study.effort), None
    with attempt():
        for instance in islice(study.sampler.instances(budget, largest=12, each=4), 60):
            with attempt():
                result = _examined(study, instance, SCREEN_DRAWS, budget)
                if result is not None and result.verdict is Verdict.REFUTED:
                    return result
                disagreement = disagreement or result
                screened.append(instance)
    agreeing, budget = 0, study.budget.share(0.5 * study.effort)
    for instance in [] if disagreement else screened[:: max(len(screened) // 6, 1)]:
        with attempt():
            if result := _examined(study, instance, thorough, budget):
                return result
            agreeing += 1
    if not agreeing:
        return disagreement or Result(Verdict.UNDECIDED, "the law could not be sampled well enough")
    detail = f"the distribution functions are within {tolerance:g} of each other"
    draws = agreeing * thorough + len(screened) * SCREEN_DRAWS
    test = Test("Dvoretzky-Kiefer-Wolfowitz band", agreeing, draws, tolerance, None, detail)
    return Result(Verdict.SUPPORTED, f"{detail} at {agreeing} instances", test)
