"""The only place that picks a verdict.

A glance at a few small instances comes first, since it settles most false steps and shows that the
hypotheses can be met. Then the prover, and then, if it fails, the full search.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from math import inf

from theorycheck import prove, refute
from theorycheck import terms as T
from theorycheck.algebra.closed_forms import Closed, closed_forms, tied_to_a_limit
from theorycheck.algebra.probability import has_averages, needs_finite_means
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Counterexample, Proof, Result, Settings, Verdict
from theorycheck.terms.domains import conditions

# Shares of a step's budget. Each method has its own, so that none can starve the next.
CLOSED_FORMS, GLANCE, PROOF, DISPROOF, WITNESS, SEARCH = 0.25, 0.02, 0.5, 0.2, 0.15, 0.6
AS_WRITTEN = 0.2


def check_claim(
    claim: Claim,
    settings: Settings,
    lemmas: tuple[T.Term, ...] = (),
    *,
    proving: float = inf,
    searching: bool = True,
) -> Result:
    """`lemmas` are known to hold wherever the claim is defined. Only the prover sees them.

    For a quicker answer, `proving` caps the work of each attempt at a proof, and without
    `searching` a claim that is neither proved nor refuted at a glance is undecided.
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
    while hypotheses:
        group, hypotheses = Claim(hypotheses[0], hypotheses[1:]).split()
        if not _can_be_met(linked := (group.statement, *group.hypotheses), settings):
            return linked
    return ()


@lru_cache(maxsize=4096)
def _can_be_met(hypotheses: tuple[T.Term, ...], settings: Settings) -> bool:
    return refute.witness([], hypotheses, settings, Budget(WITNESS * settings.budget))


def _judge(
    original: Claim, settings: Settings, lemmas: tuple[T.Term, ...], proving: float, searching: bool
) -> Result:
    def budget(share: float) -> Budget:
        return Budget(share * settings.budget)

    def for_proof(share: float) -> Budget:
        return Budget(min(share * settings.budget, proving))

    if (tie := tied_to_a_limit(original, budget(GLANCE))) is not None:
        reason = f"the hypothesis {tie} ties other symbols to the variable of the limit"
        return Result(Verdict.UNDECIDED, reason + ": define them with :=")
    closed = closed_forms(original, (budget if searching else for_proof)(CLOSED_FORMS))
    claim = closed.claim
    first = refute.glance(claim, settings, budget(GLANCE))
    if first.verdict is Verdict.REFUTED:
        return _by_way_of(closed, first)
    proof = _proof(original, claim, lemmas, for_proof)
    if proof is not None:
        if first.verdict is Verdict.SUPPORTED or refute.witness(
            [claim.statement], claim.hypotheses, settings, budget(WITNESS)
        ):
            return _proved(original, closed, proof)
        reason = "found no values that meet the hypotheses and make both sides defined"
        return Result(Verdict.UNDECIDED, reason)
    if not searching:
        return Result(Verdict.UNDECIDED, "not proved, and not searched")
    denial = prove.disprove(claim, for_proof(DISPROOF))
    if denial is not None:
        return Result(Verdict.REFUTED, denial.account[0], denial)
    has_two_forms = _is_half_worked(claim, original)
    if has_two_forms:
        settings = replace(settings, error_rate=settings.error_rate / 2)
    searched = refute.test(claim, settings, budget(SEARCH))
    if searched.verdict is Verdict.UNDECIDED and has_two_forms:
        # One mean is easier to simulate than the many that it was split into.
        plain = refute.test(Claim(original.statement, claim.hypotheses), settings, budget(SEARCH))
        if plain.verdict is not Verdict.UNDECIDED:
            return plain
    return _by_way_of(closed, searched)


def _is_half_worked(claim: Claim, original: Claim) -> bool:
    """Whether the closed forms left averages of named laws that the original does not have."""
    new = set(T.subterms(claim.statement)) - set(T.subterms(original.statement))
    return any(t.op in T.AVERAGES and any(map(T.has_named_law, T.subterms(t))) for t in new)


def _proof(
    original: Claim, claim: Claim, lemmas: tuple[T.Term, ...], budget: Callable[[float], Budget]
) -> Proof | None:
    """Of the original, for which `claim` has the closed forms."""
    proof = _from_chances(original, lemmas, budget(GLANCE))
    if proof is None:
        proof = prove.prove(Claim(claim.statement, claim.hypotheses + lemmas), budget(PROOF))
        proof = proof if proof and _covers(claim, original, budget(PROOF)) else None
    if (
        proof is None
        and claim.statement is not original.statement
        and has_averages(original.statement)
    ):
        # Markov's and Jensen's inequalities are plainer before the means are worked out.
        proof = prove.prove(
            Claim(original.statement, claim.hypotheses + lemmas), budget(AS_WRITTEN)
        )
    if proof and needs_finite_means(claim.statement, claim.hypotheses, budget(CLOSED_FORMS)):
        return None
    return proof


def proof_alone(claim: Claim, budget: Budget) -> Proof | None:
    """The prover's part of a check. It is no verdict, since the hypotheses may never be met."""
    original = claim.unfolded().split()[0]
    closed = closed_forms(original, budget.share(budget.left / 2))
    return _proof(original, closed.claim, (), lambda _: budget)


def _from_chances(claim: Claim, lemmas: tuple[T.Term, ...], budget: Budget) -> Proof | None:
    """A proof that only does arithmetic on the lemmas' probabilities, and never looks inside."""
    stand_ins: dict[T.Term, T.Term] = {}

    def hidden(term: T.Term) -> T.Term:
        if term.op is T.PROBABILITY:
            return stand_ins.setdefault(term, T.real(f"chance {len(stand_ins)}"))
        plain = term.op in T.RELATIONS or term.op in (T.ADD, T.SUB, T.NEG, T.MUL, T.DIV)
        return term.with_args(map(hidden, term.args)) if plain else term

    known = tuple(map(hidden, lemmas))
    if not stand_ins:
        return None
    fixed = tuple(h for h in claim.hypotheses if all(symbol.is_scalar for symbol in h.free))
    return prove.prove(Claim(hidden(claim.statement), fixed + known), budget)


def _covers(closed: Claim, original: Claim, budget: Budget) -> bool:
    """Whether the closed forms are defined wherever the original is, so that no case is lost."""
    known = (*closed.hypotheses, *conditions(original.statement))
    new = [condition for condition in conditions(closed.statement) if condition not in known]
    return all(prove.prove(Claim(c, known), budget) for c in prove.worth_stating(new, known))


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
