"""Which simulation suits a claim."""

from __future__ import annotations

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Result, Search, Settings, Verdict
from theorycheck.refute.sampler import Sampler
from theorycheck.refute.search import search
from theorycheck.refute.simulation.distributed import simulate_law
from theorycheck.refute.simulation.exact import method_for
from theorycheck.refute.simulation.limits import limits_of_averages, simulate_limit
from theorycheck.refute.simulation.looks import COMPARABLE, VACUOUS, vacuous
from theorycheck.refute.simulation.relations import NO_INSTANCE, simulate_relation
from theorycheck.refute.simulation.shortcuts import sampling
from theorycheck.refute.simulation.structure import averages, integrand
from theorycheck.refute.simulation.study import Study, attempt

# An exact search that got no further than this size is followed by a simulation of larger ones.
SMALL = 24


def test_averages(claim: Claim, settings: Settings, budget: Budget) -> Result:
    """By the ordinary search where exact methods reach, and by simulation beyond them."""
    if _needs_simulation(claim):
        return simulate(claim, settings, budget)
    searched = search(claim, settings, budget.share(0.6 * budget.left))
    evidence = searched.evidence
    if isinstance(evidence, Search) and _always_vacuous(
        claim, settings, evidence.largest_dimension
    ):
        return Result(Verdict.UNDECIDED, VACUOUS)
    cut_short = isinstance(evidence, Search) and 0 < evidence.largest_dimension < SMALL
    if budget.left <= 0 or not (cut_short or searched.verdict is Verdict.UNDECIDED):
        return searched
    allowance = budget.share(0.15 * settings.budget) if cut_short else budget
    simulated = simulate(claim, settings, allowance)
    if simulated.verdict is Verdict.REFUTED:
        return simulated
    # Sampling is too coarse to dismiss a violation that the search saw and could not certify.
    final = cut_short or simulated.reason == NO_INSTANCE or "seems to fail" in searched.reason
    return searched if final else simulated


def _always_vacuous(claim: Claim, settings: Settings, largest: int) -> bool:
    if not any(side.op is T.PROBABILITY for side in claim.statement.args):
        return False
    sampler, budget, met = Sampler(claim, settings.seed), Budget(100), False
    with attempt():
        for sizes in sampler.sizes(max(largest, 1)):
            batch = sampler.draw(sizes, 64, budget)
            if (batch.met & ~batch.each(vacuous(claim.statement, batch.scope.value))).any():
                return False
            met |= bool(batch.met.any())
        return met
    return False


def _needs_simulation(claim: Claim) -> bool:
    """Whether part of the statement is beyond the exact methods at every size."""
    statement = claim.statement
    if statement.op is T.DISTRIBUTED or limits_of_averages(statement):
        return True
    return any(method_for(integrand(average)) is None for average in averages(statement))


def _with_free_indices(claim: Claim) -> Claim:
    """A statement about every index, with the index as one more symbol of the instance."""
    statement, hypotheses = claim.statement, claim.hypotheses
    while statement.op is T.FOR_ALL:
        index, low, high, body = statement.args
        taken = index in Claim(statement, hypotheses).symbols()
        free = T.fresh_like(index, statement, *hypotheses) if taken else index
        statement = T.substitute(body, {index: free})
        hypotheses += (low <= free, free <= high)
    return Claim(statement, hypotheses)


def simulate(claim: Claim, settings: Settings, budget: Budget) -> Result:
    """Test an unfolded claim whose random symbols all have named laws."""
    claim = _with_free_indices(claim)
    statement = claim.statement
    if statement.op is T.DISTRIBUTED:
        method = simulate_law
    elif T.oriented(statement).op in COMPARABLE:
        method = simulate_limit if limits_of_averages(statement) else simulate_relation
    else:
        return Result(Verdict.UNDECIDED, "a statement of this form cannot be simulated")
    with sampling(settings.direct):
        return method(Study(claim, settings, budget))
