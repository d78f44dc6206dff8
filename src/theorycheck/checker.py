"""The only place that proves or refutes a claim.

A glance at a few small instances comes first, since it settles most false steps and shows that the
hypotheses can be met. Then comes the prover, and last the full search. A false claim can keep the
prover busy for long, so the search also gets its turns while a proof drags on.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache, lru_cache
from math import inf

import numpy as np

from theorycheck import prove, refute
from theorycheck import terms as T
from theorycheck.algebra.closed_forms import Closed, closed_forms, tied_to_a_limit
from theorycheck.budget import Budget, Race
from theorycheck.claims import Claim, Counterexample, Proof, Result, Settings, Verdict
from theorycheck.claims.step import linked_groups
from theorycheck.evaluate import constants
from theorycheck.prove.whole import prove_whole
from theorycheck.terms.domains import conditions
from theorycheck.workers import collecting_rarely

# Shares of a step's budget. Each method has its own, so that none can starve the next.
CLOSED_FORMS, GLANCE, SECOND_LOOK, DISPROOF, WITNESS, SEARCH = 0.25, 0.02, 0.02, 0.2, 0.15, 0.6
# The shares that the prover may spend before a second look, and before the full search.
LOOK_AFTER, SEARCH_AFTER = 0.005, 0.08

_COMPUTING = "exact and ball arithmetic"


@collecting_rarely()
@np.errstate(all="ignore")
def check_claim(
    claim: Claim,
    settings: Settings,
    lemmas: tuple[T.Term, ...] = (),
    *,
    proving: float = inf,
    searching: bool = True,
) -> Result:
    """`lemmas` are known to hold wherever the claim is defined. Only the prover sees them.

    For a quicker answer, `proving` stops the prover after that much work, and without
    `searching` a claim that is neither proved nor refuted at a glance is undecided, and a
    counterexample is left as it was found.
    """
    claim, lemmas = claim.unfolded(), tuple(map(T.unfold, lemmas))
    linked, unrelated = Claim(T.AND(claim.statement, *lemmas), claim.hypotheses).split()
    result = _judge(Claim(claim.statement, linked.hypotheses), settings, lemmas, proving, searching)
    if result.verdict is not Verdict.UNDECIDED and (unmet := _unmet(unrelated, settings)):
        names = ", ".join(map(str, T.free_symbols(*unmet))) or "constants"
        return Result(Verdict.UNDECIDED, f"found no values that meet the hypotheses on {names}")
    return result


def _unmet(hypotheses: tuple[T.Term, ...], settings: Settings) -> tuple[T.Term, ...]:
    """Hypotheses on other symbols that may contradict each other, and so make any claim vacuous."""
    return next(
        (group for group in linked_groups(hypotheses) if not _can_be_met(group, settings)), ()
    )


@lru_cache(maxsize=2**16)
def _can_be_met(hypotheses: tuple[T.Term, ...], settings: Settings) -> bool:
    return refute.witness([], hypotheses, settings, Budget(WITNESS * settings.budget))


def _judge(
    original: Claim, settings: Settings, lemmas: tuple[T.Term, ...], proving: float, searching: bool
) -> Result:
    def budget(share: float, most: float = inf) -> Budget:
        return Budget(min(share * settings.budget, most))

    if (number := constants.enormous(original.statement, *original.hypotheses)) is not None:
        return _by_numbers_alone(original, number, settings)
    if (tie := tied_to_a_limit(original, budget(GLANCE))) is not None:
        reason = f"the hypothesis {tie} ties other symbols to the variable of the limit"
        return Result(Verdict.UNDECIDED, reason + ": define them with :=")
    closed = closed_forms(original, budget(CLOSED_FORMS, inf if searching else proving))
    claim = closed.claim
    glanced = _by_way_of(closed, refute.glance(claim, settings, budget(GLANCE), searching))
    if glanced.verdict is Verdict.REFUTED:
        return glanced

    def look() -> Result:
        return _by_way_of(
            closed, refute.second_look(claim, settings, budget(SECOND_LOOK), searching)
        )

    @cache
    def search() -> Result:
        if not searching:
            return Result(Verdict.UNDECIDED, "not proved, and not searched")
        if (denial := prove.disprove(claim, budget(DISPROOF, proving))) is not None:
            return Result(Verdict.REFUTED, denial.account[0], denial)
        return _searched(original, closed, settings)

    # A quick answer is wanted for guesses, which are false far more often than steps are.
    look_after = LOOK_AFTER if searching else LOOK_AFTER / 3
    race = Race(
        [
            (look_after * settings.budget, lambda: _if_refuted(look())),
            (SEARCH_AFTER * settings.budget, lambda: _if_refuted(search())),
        ],
        most=proving,
    )
    proof = prove_whole(original, closed, lemmas, lambda s: race.share(s * settings.budget))
    if race.answer is not None or proof is None:
        return race.answer or _computed(original, settings) or search()
    if glanced.verdict is Verdict.SUPPORTED or refute.witness(
        [claim.statement], claim.hypotheses, settings, budget(WITNESS)
    ):
        return _proved(original, closed, proof)
    reason = "found no values that meet the hypotheses and make both sides defined"
    return Result(Verdict.UNDECIDED, reason)


def _computed(claim: Claim, settings: Settings) -> Result | None:
    if not constants.is_true(claim.statement, Budget(WITNESS * settings.budget)):
        return None
    return Result(Verdict.PROVED, f"by {_COMPUTING}", Proof((_COMPUTING,)))


def _by_numbers_alone(claim: Claim, number: T.Term, settings: Settings) -> Result:
    """For a claim with a number in it that is too large for symbolic work."""
    result = _computed(claim, settings) or refute.test(
        claim, settings, Budget(SEARCH * settings.budget)
    )
    if result.verdict is Verdict.UNDECIDED:
        return Result(Verdict.UNDECIDED, f"{number} is too large to compute with")
    return result


def _if_refuted(result: Result) -> Result | None:
    return result if result.verdict is Verdict.REFUTED else None


def _searched(original: Claim, closed: Closed, settings: Settings) -> Result:
    claim, units = closed.claim, SEARCH * settings.budget
    has_two_forms = _is_half_worked(claim, original)
    if has_two_forms:
        settings = replace(settings, error_rate=settings.error_rate / 2)
    searched = refute.test(claim, settings, Budget(units))
    if searched.verdict is Verdict.UNDECIDED and has_two_forms:
        # One mean is easier to simulate than the many that it was split into.
        plain = refute.test(Claim(original.statement, claim.hypotheses), settings, Budget(units))
        if plain.verdict is not Verdict.UNDECIDED:
            return plain
    return _by_way_of(closed, searched)


def _is_half_worked(claim: Claim, original: Claim) -> bool:
    """Whether the closed forms left averages of named laws that the original does not have."""
    new = set(T.subterms(claim.statement)) - set(T.subterms(original.statement))
    return any(t.op in T.AVERAGES and any(map(T.has_named_law, T.subterms(t))) for t in new)


def _proved(original: Claim, closed: Closed, proof: Proof) -> Result:
    account = tuple(dict.fromkeys([*closed.account, *proof.account]))
    given = tuple(dict.fromkeys([*closed.given, *proof.given]))
    added = [h for h in closed.claim.hypotheses if h not in original.hypotheses]
    where = prove.worth_stating([*conditions(original.statement), *added], original.hypotheses)
    methods = [name for name in (*given, *account) if not name.startswith("the hypothesis")]
    reason = "by " + ", ".join(methods[:3] or ["the hypotheses"]) + (", …" if methods[3:] else "")
    return Result(Verdict.PROVED, reason, Proof(account, where, given))


def _by_way_of(closed: Closed, result: Result) -> Result:
    """Say which closed forms stood in for parts of the claim."""
    if not isinstance(result.evidence, Counterexample) or not (closed.account or closed.given):
        return result
    note = "computed by " + ", ".join(dict.fromkeys([*closed.given, *closed.account]))
    evidence = replace(
        result.evidence, claim=closed.claim.statement, notes=(*result.evidence.notes, note)
    )
    return replace(result, evidence=evidence)
