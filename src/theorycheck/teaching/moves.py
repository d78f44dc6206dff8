"""The size of a true step: which moves a proof of it cannot do without.

A move is a named lemma, a hypothesis, an earlier result, or the meaning of one operation (see
`sealing`). Ring algebra is free, and so padding never makes a step smaller. The step is proved with
everything at hand, and then moves are taken away one at a time for as long as a proof remains. That
finds a set from which none can be dropped, which need not be the smallest one.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from theorycheck import prove
from theorycheck import terms as T
from theorycheck.algebra.closed_forms import closed_forms
from theorycheck.algebra.probability import has_averages
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.claims import Claim, Proof
from theorycheck.prove.identities import by_normal_form
from theorycheck.prove.inequalities import by_lemmas
from theorycheck.sympy_bridge import Untranslatable
from theorycheck.teaching.exercise import ORDERS, Problem, Size
from theorycheck.teaching.sealing import INVERSE_OF, MEANS, Sealer, as_arithmetic, openings
from theorycheck.terms import Term

NORMAL_FORM, ARITHMETIC = 300, 100
"""The work for one attempt at an identity, and at combining known results."""

_ROUTINE = {
    "algebra",
    "matrix algebra",
    "differentials",
    "rotation under the trace",
    "the form of the matrix",
    "the quadratic form",
    "the sign of a square",
    "a sum of terms that are not negative",
    "a sum of positive terms",
    "the sign of a semidefinite form",
    "the sign of a definite form",
}
_RULES = (T.EQ, T.PRECEQ, T.PREC, T.SUCCEQ, T.SUCC)
"""Hypotheses of these kinds can shape a normal form, and then no proof quotes them."""
_HYPOTHESIS = "the hypothesis "


@dataclass(frozen=True)
class Measure:
    moves: tuple[str, ...]
    forbidden: tuple[str, ...] = ()
    """The lemmas among them that the exercise does not allow."""

    def fits(self, size: Size) -> bool:
        return not self.forbidden and len(self.moves) <= size.moves


def _is_free(hypothesis: Term, problem: Problem) -> bool:
    """Signs, ranges, symmetry and definiteness are part of what a symbol is."""
    if hypothesis in problem.domain:
        return True
    op, args = T.oriented(hypothesis).op, hypothesis.args
    if op is T.EQ:
        return args[0] is args[1].T or args[1] is args[0].T
    if op in (T.PRECEQ, T.PREC):
        return any(side.op is T.ZEROS for side in args)
    plain = all(symbol.op is T.SYMBOL and symbol.is_scalar for symbol in hypothesis.free)
    return plain or op in (T.SYMMETRIC, T.INVERTIBLE)


@lru_cache(maxsize=64)
def _assumptions(problem: Problem) -> dict[Term, str]:
    """The move that each statement costs. What is assumed of means and covariances is one move."""
    found = {
        h: "the assumed moments" if has_averages(h) else f"the hypothesis {problem.shown(h)}"
        for h in problem.hypotheses
        if not _is_free(h, problem)
    }
    return found | {fact: f"the given result {problem.shown(fact)}" for fact in problem.given}


@dataclass(frozen=True)
class _AllBut:
    """The lemmas that are barred, as the prover asks for them."""

    is_allowed: Callable[[str], bool]

    def __contains__(self, name: object) -> bool:
        return not (name in _ROUTINE or self.is_allowed(str(name)))


def lemmas_in(proof: Proof) -> tuple[str, ...]:
    names = map(str, (*proof.account, *proof.given))
    return tuple(
        name for name in names if name not in _ROUTINE and not name.startswith(_HYPOTHESIS)
    )


@dataclass(frozen=True)
class _Found:
    at_hand: tuple[str, ...]
    """The hypotheses, results and open operations."""
    lemmas: tuple[str, ...]
    quoted: frozenset[str]
    """Those at hand that the proof says it used."""
    work: float

    @property
    def moves(self) -> tuple[str, ...]:
        return self.at_hand + self.lemmas


@dataclass(frozen=True)
class _Search:
    statement: Term
    free: tuple[Term, ...]
    assumptions: dict[Term, str]
    operations: dict[Term, str]
    is_identity: bool

    def attempt(
        self, at_hand: Iterable[str], is_allowed: Callable[[str], bool], work: float
    ) -> _Found | None:
        at_hand, budget = tuple(at_hand), Budget(work)
        shut = {term for term, move in self.operations.items() if move not in at_hand}
        with suppress(OutOfBudget, Untranslatable, T.TermError):
            sealer = Sealer(shut, budget)
            free = [sealer.assumed(h) for h in self.free]
            known = {sealer.assumed(h): m for h, m in self.assumptions.items() if m in at_hand}
            claim = Claim(sealer.sealed(self.statement), (*free, *known, *sealer.symmetries))
            if proof := self._proof(claim, budget, _AllBut(is_allowed)):
                lemmas = () if self.is_identity else lemmas_in(proof)
                quoted = (m for h, m in known.items() if f"{_HYPOTHESIS}{h}" in proof.account)
                return _Found(at_hand, lemmas, frozenset(quoted), work - budget.left)
        return None

    def _proof(self, claim: Claim, budget: Budget, barred: _AllBut) -> Proof | None:
        closed = closed_forms(claim, budget.share(budget.left / 2))
        if self.is_identity:
            return prove.prove(closed.claim, budget, by_normal_form)
        if closed.claim.statement is not claim.statement:
            proof = prove.prove(closed.claim, budget.share(budget.left * 0.7), barred=barred)
            if proof is not None:
                return replace(proof, given=proof.given + closed.given)
        return prove.prove(claim, budget, barred=barred)

    def first(self, size: Size, work: float) -> _Found | None:
        everything = dict.fromkeys([*self.assumptions.values(), *self.operations.values()])
        if self.is_identity:
            return self.attempt((), _none, NORMAL_FORM) or (
                self.attempt(everything, _none, NORMAL_FORM) if everything else None
            )
        return self.attempt(everything, size.allows, work)

    def _without(self, found: _Found, dropped: set[str]) -> _Found:
        if dropped.isdisjoint(found.moves):
            return found
        work = NORMAL_FORM if self.is_identity else 3 * found.work + 100
        kept = [move for move in found.moves if move not in dropped]
        other = self.attempt((m for m in found.at_hand if m in kept), kept.__contains__, work)
        return other if other and len(other.moves) < len(found.moves) else found

    def _trimmed(self, found: _Found) -> _Found:
        """A proof quotes the inequalities that it uses, so the others can go all at once."""
        silent = {move for h, move in self.assumptions.items() if h.op in _RULES or has_averages(h)}
        idle = {*self.assumptions.values()} - silent - found.quoted
        return replace(found, at_hand=tuple(move for move in found.at_hand if move not in idle))

    def smallest(self, found: _Found, size: Size, results: Iterable[str]) -> _Found:
        """`results` are kept longest, since one of them may stand for many other moves."""
        if not self.is_identity:
            # With everything else still at hand, a later result may replace several earlier ones.
            for move in self.assumptions.values():
                if move in found.quoted and len(self._trimmed(found).moves) > size.moves:
                    found = self._without(found, {move})
            found = self._trimmed(found)
        # Two inverses may be equal for no other reason than that their matrices are.
        if len(inverses := {m for m in found.moves if m.startswith(INVERSE_OF)}) > 1:
            found = self._without(found, inverses)
        last = {*results, *found.quoted, *found.lemmas}
        for move in sorted(found.moves, key=lambda move: move in last):
            # A search by lemmas is dear, so it goes no further than the mark needs.
            if self.is_identity or len(found.moves) > size.moves:
                found = self._without(found, {move})
        return found


def _none(lemma: str) -> bool:
    return False


def _is_between_scalars(statement: Term) -> bool:
    return statement.op in T.RELATIONS and statement.args[0].is_scalar


def _by_arithmetic(
    statement: Term, free: Iterable[Term], assumptions: Mapping[Term, str]
) -> tuple[str, ...] | None:
    """For a step that only combines what is known. It is far quicker not to look inside terms."""
    usable = [h for h in (*free, *assumptions) if _is_between_scalars(h)]
    if not _is_between_scalars(statement) or not any(h in assumptions for h in usable):
        return None
    (goal, *known), signs = as_arithmetic([statement, *usable])
    costs = {plain: assumptions.get(h) for h, plain in zip(usable, known, strict=True)}

    def needed(moves: Collection[str]) -> list[str] | None:
        at_hand = [h for h, move in costs.items() if move is None or move in moves]
        proof = prove.prove(Claim(goal, (*signs, *at_hand)), Budget(ARITHMETIC), by_lemmas)
        if proof is None or lemmas_in(proof):
            return None
        # An equation may be used to eliminate a symbol, and then goes unquoted.
        used = (h for h in at_hand if h.op is T.EQ or f"{_HYPOTHESIS}{h}" in proof.account)
        return [*dict.fromkeys(filter(None, map(costs.get, used)))]

    moves = list(dict.fromkeys(assumptions.values()))
    if (best := needed(moves)) is None:
        return None
    # The oldest go first, since a later result may stand for several of them.
    last = best
    for move in moves.copy():
        others = [other for other in moves if other != move]
        if (fewer := needed(others) if move in last else last) is not None:
            moves, last = others, fewer
            best = min(best, last, key=len)
    return tuple(best)


def measure(
    statement: Term, problem: Problem, size: Size, facts: Mapping[Term, str], work: float
) -> Measure | None:
    """None if the allowed lemmas give no proof.

    `facts` are earlier results, each with the name of the move that uses it.
    """
    assumptions = _assumptions(problem) | dict(facts)
    free = tuple(h for h in problem.hypotheses if _is_free(h, problem))
    linked = Claim(statement, tuple(assumptions)).split()[0].hypotheses
    combined = _by_arithmetic(statement, free, {h: assumptions[h] for h in linked})
    if combined is not None and (len(combined) <= size.moves or statement.op is not T.EQ):
        return Measure(combined)
    operations = openings([statement, *linked], problem.definitions)
    in_sight = {operations[term] for term in openings([statement])}
    results = [assumptions[fact] for fact in (*problem.given, *facts)]
    # An inequality whose sides are equal is as large as the equation.
    for is_identity in (True, False) if statement.op in ORDERS else (False,):
        usable = {h: assumptions[h] for h in linked if h.op is T.EQ or not is_identity}
        # Lemmas recognise norms, traces and sums by their form, so those stay open for them.
        counted = {m for m in in_sight if is_identity or m == MEANS or m.startswith(INVERSE_OF)}
        sealable = {term: move for term, move in operations.items() if move in counted}
        goal = T.EQ(*statement.args) if is_identity else statement
        search = _Search(goal, free, usable, sealable, is_identity)
        if found := search.first(size, work):
            found = search.smallest(found, size, results)
            return Measure(found.moves, tuple(n for n in found.lemmas if not size.allows(n)))
    return None
