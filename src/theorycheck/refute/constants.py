"""Claims that hold up to a constant. Samples can support one, and never refute it.

The best constant is measured at small sizes and ordinary scales. The claim is supported if one a
little larger survives the full search, at large sizes and extreme scales.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.claims import Claim, Counterexample, Result, Settings, Verdict
from theorycheck.evaluate import TooLarge
from theorycheck.refute.evolution import climb
from theorycheck.refute.sampler import Batch, Sampler
from theorycheck.refute.search import search
from theorycheck.rigorous.numbers import Unknown

ALLOWANCE = 1.2
ORDINARY = 1e3


def _ordinary_ratio(claim: Claim, settings: Settings, budget: Budget) -> float:
    sampler, best = Sampler(claim, settings.seed), [0.0]

    def ratios(batch: Batch) -> np.ndarray:
        left, right = (batch.each(batch.scope.value(side)) for side in claim.statement.args)
        counted = batch.met & batch.ordinary(ORDINARY) & (right > 1e-9 * abs(left))
        with np.errstate(all="ignore"):
            ratio = np.where(counted & np.isfinite(left / right), left / right, -np.inf)
        best.append(ratio.max())
        return ratio

    for sizes in sampler.sizes(12):
        with suppress(TooLarge):
            batch = sampler.draw(sizes, 200, budget)
            before, ratio = max(best), ratios(batch)
            if ratio.max() > 0.8 * before:
                climb(sampler, batch, np.argsort(-ratio)[:3].tolist(), ratios, 15, 18, budget)
    return max(best)


def up_to_a_constant(claim: Claim, settings: Settings, budget: Budget) -> Result:
    left, right = claim.statement.args
    try:
        ratio = _ordinary_ratio(claim.split()[0], settings, budget)
    except OutOfBudget:
        return Result(Verdict.UNDECIDED, "out of budget")
    except Unknown as error:
        return Result(Verdict.UNDECIDED, str(error))
    constant = Fraction(f"{ALLOWANCE * ratio or 1:.2g}")
    result = search(Claim(left <= T.as_term(constant) * right, claim.hypotheses), settings, budget)
    if isinstance(result.evidence, Counterexample):
        scalars = (item for item in result.evidence.values.items() if not isinstance(item[1], list))
        place = ", ".join(f"{name} = {value}" for name, value in scalars) or "an extreme scale"
        reason = f"the ratio may be unbounded: at most {ratio:.3g} at ordinary sizes and scales"
        return Result(Verdict.UNDECIDED, f"{reason}, and above {float(constant):g} at {place}")
    if result.verdict is Verdict.SUPPORTED:
        return replace(result, reason=f"with the constant {float(constant):g}, {result.reason}")
    return result
