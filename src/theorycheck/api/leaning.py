"""One step, checked with the help of facts that are already established.

A fact holds only where it, and each expression on the way to it, is defined. So it is admitted only
once those conditions are proved from the step's own. Otherwise a route through an inverse would
seem to settle the singular case too.

The prover takes a mean for a number. From a fact about an infinite one, such as m + 1 = m, it would
prove anything. So such a fact is admitted only where it is the step itself.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from theorycheck import prove
from theorycheck import terms as T
from theorycheck.algebra.probability import without_averages
from theorycheck.api.rounding import check_rounded
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.checker import check_claim
from theorycheck.claims import Claim, Proof, Result, Settings, Verdict
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions

DOMAIN_SHARE = 0.2

# No condition can say that one of these exists.
_MAY_NOT_EXIST = {T.MEAN, T.VARIANCE, T.COVARIANCE, T.LIMIT, T.INTEGRAL, T.ARGMIN}


class Known(NamedTuple):
    statement: Term
    through: tuple[Term, ...]
    name: str
    cited: bool
    """Whether it rests on a theorem that was taken on trust."""


def further_conditions(terms: Iterable[Term], known: tuple[Term, ...]) -> tuple[Term, ...]:
    """What these need to be defined, and is not plainly known."""
    wanted = (c for term in terms for c in conditions(T.unfold(term)))
    return prove.worth_stating([c for c in wanted if c not in known], known)


def taken_to_exist(terms: Iterable[Term], claim: Claim) -> list[Term]:
    """The means, limits and minimisers in these that an unfolded claim does not mention."""
    own = set(T.subterms(claim.statement, *claim.hypotheses))
    return [t for t in T.subterms(*map(T.unfold, terms)) if t.op in _MAY_NOT_EXIST and t not in own]


def _unmet(fact: Known, claim: Claim, lemmas: list[Term], settings: Settings) -> Term | None:
    """A condition of the fact's domain that could not be proved."""
    known = (*claim.hypotheses, *conditions(claim.statement), *lemmas)
    for condition in further_conditions((*fact.through, fact.statement), known):
        if not prove.prove(Claim(condition, known), Budget(DOMAIN_SHARE * settings.budget)):
            return condition
        known += (condition,)
    return None


def _is_about_infinity(fact: Known, claim: Claim, settings: Settings) -> bool:
    whole = T.unfold(T.AND(fact.statement, *fact.through))
    if any(t.op in T.AVERAGES - {T.PROBABILITY} for t in T.subterms(whole)):
        with suppress(OutOfBudget):
            budget = Budget(DOMAIN_SHARE * settings.budget)
            whole = without_averages(whole, claim.hypotheses, budget).term
    ends = {T.INFINITY, -T.INFINITY}
    valued = (t for t in T.subterms(whole) if not t.op.bound and t not in ends)
    return any(not ends.isdisjoint(t.args) for t in valued)


def check_leaning(
    claim: Claim, facts: tuple[Known, ...], settings: Settings, exact: bool
) -> Result:
    check = check_claim if exact else check_rounded
    if not facts:
        return check(claim, settings)
    claim = claim.unfolded()
    admitted: dict[Term, Known] = {}
    remarks = []
    for fact in facts:
        statement, name = T.unfold(fact.statement), fact.name or fact.statement
        if statement is not claim.statement and _is_about_infinity(fact, claim, settings):
            remarks.append(f"{name} was left out, as it is about an infinite value")
        elif (condition := _unmet(fact, claim, [*admitted], settings)) is not None:
            remarks.append(f"{name} was left out, as it needs {condition}")
        else:
            admitted[statement] = fact
    result = check(claim, settings, tuple(admitted))
    cited = tuple(s for s, fact in admitted.items() if fact.cited and s not in claim.hypotheses)
    if cited and result.verdict is Verdict.REFUTED:
        # What is cited is a hypothesis, which a counterexample has to meet.
        result = check(Claim(claim.statement, claim.hypotheses + cited), settings, tuple(admitted))
    if result.verdict is Verdict.PROVED:
        return _credited(result, claim, admitted)
    return replace(result, reason="; ".join([result.reason, *remarks]))


def _credited(result: Result, claim: Claim, admitted: dict[Term, Known]) -> Result:
    """Name the facts in the account, and say what they took to exist."""
    proof = result.evidence
    assert isinstance(proof, Proof)
    names = {
        f"the hypothesis {s}": f.name or f"the earlier step {f.statement}"
        for s, f in admitted.items()
    }
    passed = (t for fact in admitted.values() for t in (fact.statement, *fact.through))
    taken = taken_to_exist(passed, claim)
    account = (
        *(names.get(name, name) for name in proof.account),
        *(f"the existence of {t}" for t in taken),
    )
    reason = result.reason.replace("by the hypotheses", "by earlier steps")
    reason += ", wherever the means, limits and minimisers on the way exist" * bool(taken)
    return Result(result.verdict, reason, replace(proof, account=account))
