"""Hypotheses that a proof can do without. Each is dropped in turn, and the step proved again."""

from __future__ import annotations

from theorycheck import prove
from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Proof, Result, Settings
from theorycheck.prove.whole import proof_alone
from theorycheck.terms.domains import conditions

SHARE, EACH = 0.5, 0.1
"""Of the step's budget: for all the attempts, and for one."""


def _gaps(statement: T.Term, hypotheses: tuple[T.Term, ...]) -> int:
    """How many conditions the sides need besides. A hypothesis that keeps them defined is used."""
    claim = Claim(statement, hypotheses).unfolded()
    return len(prove.worth_stating(conditions(claim.statement), claim.hypotheses))


def unused_hypotheses(claim: Claim, result: Result, settings: Settings) -> tuple[T.Term, ...]:
    """Of those on the step's symbols. They can all go at once; another choice might do as well."""
    assert isinstance(result.evidence, Proof)
    account, budget = result.evidence.account, Budget(SHARE * settings.budget)
    linked = kept = claim.split()[0].hypotheses
    # Those that the proof does not mention are the likeliest to go.
    for hypothesis in sorted(linked, key=lambda h: f"the hypothesis {T.unfold(h)}" in account):
        fewer = tuple(h for h in kept if h is not hypothesis)
        if budget.left <= 0 or _gaps(claim.statement, fewer) > _gaps(claim.statement, kept):
            continue
        if proof_alone(Claim(claim.statement, fewer), budget.share(EACH * settings.budget)):
            kept = fewer
    return tuple(h for h in linked if h not in kept)
