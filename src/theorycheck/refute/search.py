"""From a hunt for a counterexample to a result."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.claims import Claim, Result, Settings, Verdict
from theorycheck.evaluate import NoValue
from theorycheck.refute.certify import counterexample, shown_values
from theorycheck.refute.hunt import Hunt
from theorycheck.refute.witnesses import satisfying


def search(
    claim: Claim,
    settings: Settings,
    budget: Budget,
    plan: Callable[[Hunt], None] = Hunt.survey,
    shrink: bool = True,
) -> Result:
    """Any plan but the survey is brief, and is content with one instance that is valid."""
    relevant, others = claim.split()
    finding = None
    try:
        hunt = Hunt(relevant, settings, budget)
        finding = hunt.run(plan)
        finding = hunt.shrunk(finding) if finding and shrink else finding
    except OutOfBudget:
        hunt.tally.exhausted = True
    except (NoValue, T.TermError) as error:
        return Result(Verdict.UNDECIDED, str(error))
    result = hunt.tally.result(brief=plan is not Hunt.survey)
    if finding is None and result.verdict is Verdict.UNDECIDED:
        return result
    # Hypotheses on other symbols have no bearing, provided that they can be met at all.
    spare = Budget(300)
    rest = satisfying(Claim(T.TRUE, others), settings.seed, spare) if others else None
    if others and rest is None:
        return Result(Verdict.UNDECIDED, "no instance that meets the hypotheses was found")
    if finding is None:
        return result
    evidence = counterexample(finding)
    if rest is not None:
        values = sorted((evidence.values | shown_values(rest)).items(), key=_integers_first)
        evidence = replace(evidence, values=dict(values))
    return Result(
        Verdict.REFUTED, f"a counterexample, checked in {evidence.certified_by}", evidence
    )


def _integers_first(item: tuple[str, object]) -> bool:
    return not isinstance(item[1], int)
