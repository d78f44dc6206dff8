"""The proof of a whole step: from the lemmas' probabilities, in closed form, or as written."""

from __future__ import annotations

from collections.abc import Callable

from theorycheck import terms as T
from theorycheck.algebra.closed_forms import Closed, closed_forms
from theorycheck.algebra.probability import has_averages, needs_finite_means
from theorycheck.budget import Budget, Race
from theorycheck.claims import Claim, Proof
from theorycheck.prove import prove, worth_stating
from theorycheck.terms.domains import conditions

# Shares of a step's budget. Each attempt has its own, so that none can starve the next.
CHANCES, CLOSED, AS_WRITTEN = 0.02, 0.5, 0.2
PATIENCE = 150
"""Work on the closed form after which the claim as written gets a turn of the same length."""


def prove_whole(
    original: Claim, closed: Closed, lemmas: tuple[T.Term, ...], budget: Callable[[float], Budget]
) -> Proof | None:
    """A proof of `original`, which may be vacuous. `budget` gives a share of the step's work."""
    claim = closed.claim
    known = claim.hypotheses + lemmas
    proof = _from_chances(original, lemmas, budget(CHANCES))
    if proof is None:
        # Markov's and Jensen's inequalities are plainer before the means are worked out.
        written = Claim(original.statement, known)
        has_two_forms = claim.statement is not written.statement and has_averages(written.statement)
        brief = (PATIENCE, lambda: prove(written, Race(within=budget(AS_WRITTEN), most=PATIENCE)))
        race = Race([brief] if has_two_forms else [], within=budget(CLOSED))
        proof = prove(Claim(claim.statement, known), race)
        if proof and _covers(claim, original, budget(CLOSED)):
            return proof
        if not has_two_forms:
            return None
        proof = race.answer or prove(written, budget(AS_WRITTEN))
    # The closed forms may show that a mean is infinite, which these two proofs have not seen.
    if proof and needs_finite_means(claim.statement, claim.hypotheses, budget(AS_WRITTEN)):
        return None
    return proof


def proof_alone(claim: Claim, budget: Budget) -> Proof | None:
    """The prover's part of a check. It is no verdict, since the hypotheses may never be met."""
    original = claim.unfolded().split()[0]
    closed = closed_forms(original, budget.share(budget.left / 2))
    return prove_whole(original, closed, (), lambda _: budget)


def _from_chances(claim: Claim, lemmas: tuple[T.Term, ...], budget: Budget) -> Proof | None:
    """A proof that only does arithmetic on the lemmas' averages, and never looks inside."""
    stand_ins: dict[T.Term, T.Term] = {}

    def hidden(term: T.Term) -> T.Term:
        if term.op in (T.PROBABILITY, T.MEAN) and term.is_scalar:
            return stand_ins.setdefault(term, T.real(f"chance {len(stand_ins)}"))
        plain = term.op in T.RELATIONS or term.op in (T.ADD, T.SUB, T.NEG, T.MUL, T.DIV)
        return term.with_args(map(hidden, term.args)) if plain else term

    known = tuple(map(hidden, lemmas))
    if not stand_ins:
        return None
    fixed = tuple(h for h in claim.hypotheses if all(symbol.is_scalar for symbol in h.free))
    return prove(Claim(hidden(claim.statement), fixed + known), budget)


def _covers(closed: Claim, original: Claim, budget: Budget) -> bool:
    """Whether the closed forms are defined wherever the original is, so that no case is lost."""
    known = (*closed.hypotheses, *conditions(original.statement))
    new = [condition for condition in conditions(closed.statement) if condition not in known]
    return all(prove(Claim(c, known), budget) for c in worth_stating(new, known))
