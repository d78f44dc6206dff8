"""One step of an answer: whether it is true, covers the goal's domain, and is small enough.

These functions depend on their arguments alone, so a class shares their results.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

from theorycheck import prove
from theorycheck import terms as T
from theorycheck.checker import check_claim
from theorycheck.claims import Claim, Counterexample, Proof, Result, Settings, Verdict
from theorycheck.teaching.both_sides import multiplies_both_sides
from theorycheck.teaching.exercise import ORDERS, Problem, Size
from theorycheck.teaching.moves import Measure, lemmas_in, measure
from theorycheck.teaching.sealing import is_rearrangement
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions

# Shares of a step's budget. On its own a step gets little, as it may need the ones before it.
ALONE, LEANING, MEASURING = 0.1, 0.4, 0.15
RESTATED = "show more working: it only restates the goal"
BOTH_SIDES = "multiplying both sides of an earlier equation"


class Standing(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    LARGE = "too large"
    NARROW = "too narrow"
    OPEN = "open"


@dataclass(frozen=True)
class Judgement:
    standing: Standing
    result: Result
    """On the step itself; if it is too narrow, on the condition that it needs."""
    remark: str = ""
    moves: tuple[str, ...] = ()
    is_final: bool = True
    """Whether earlier steps can make no difference."""
    is_carried: bool = False
    """Whether it follows from earlier steps that are themselves at fault."""


def share(settings: Settings, part: float) -> Settings:
    return replace(settings, budget=part * settings.budget)


def for_every_index(claim: Claim, problem: Problem) -> tuple[Term, tuple[Term, ...]]:
    """The statement with its free indices bound, and what must hold for it to say anything."""
    known = set(T.free_symbols(problem.goal, *problem.hypotheses, *problem.given))
    statement = claim.statement
    added = [h for h in claim.hypotheses if h not in problem.hypotheses]
    for index in (s for s in T.free_symbols(statement) if s not in known and T.is_whole(s)):
        own = [T.oriented(c) for c in (*added, *conditions(statement)) if index in c.free]
        lows = [c.args[0] for c in own if c.op is T.LE and c.args[1] is index]
        highs = [c.args[1] for c in own if c.op is T.LE and c.args[0] is index]
        if index.data.sort == "natural":
            lows = [low for low in lows if (T.literal(low) or 0) >= 1]
        if lows and highs:
            bound = T.fresh_index(statement, lows[0], highs[0])
            body = T.substitute(statement, {index: bound})
            statement = T.FOR_ALL(bound, lows[0], highs[0], body)
            ranged = (T.IS_INTEGER(index), lows[0] <= index, index <= highs[0])
            added = [h for h in added if T.oriented(h) not in ranged]
    return statement, (*added, *conditions(statement))


@lru_cache(maxsize=4096)
def _condition(
    needed: Term, problem: Problem, facts: tuple[Term, ...], settings: Settings
) -> Result:
    return check_claim(Claim(needed, problem.hypotheses), share(settings, ALONE), facts)


@lru_cache(maxsize=4096)
def _needs(claim: Claim, problem: Problem) -> tuple[Term, ...]:
    """The conditions that a step puts on the exercise's symbols, unless they are plainly met."""
    needs = [c for c in for_every_index(claim, problem)[1] if c not in problem.hypotheses]
    return prove.worth_stating(needs, problem.hypotheses)


def _uncovered(
    claim: Claim, problem: Problem, facts: tuple[Term, ...], settings: Settings
) -> Judgement | None:
    for needed in _needs(claim, problem):
        result = _condition(needed, problem, problem.given + facts, settings)
        shown = problem.shown(needed)
        if result.verdict is Verdict.REFUTED:
            remark = f"it needs {shown}, so it says nothing about cases that the goal includes"
            return Judgement(Standing.NARROW, result, remark)
        if result.verdict is not Verdict.PROVED:
            remark = f"it needs {shown}, which could not be proved"
            return Judgement(Standing.OPEN, result, remark, is_final=False)
    return None


def restates(statement: Term, goal: Term) -> bool:
    sides = (statement.args, statement.args[::-1]) if statement.op in T.RELATIONS else ()
    return any(all(map(is_rearrangement, pair, goal.args)) for pair in sides)


def _too_large(found: Measure | None, result: Result, size: Size) -> str:
    assert isinstance(result.evidence, Proof)
    lemmas = found.forbidden if found else lemmas_in(result.evidence)
    if forbidden := [name for name in lemmas if not size.allows(name)]:
        return f"show more working: this exercise asks you to do without {forbidden[0]}"
    if found is None:
        return "show more working"
    moves = "; ".join(found.moves)
    return (
        f"show more working: it takes {len(found.moves)} moves ({moves}), and may take {size.moves}"
    )


def _discreet(result: Result, problem: Problem) -> Result:
    """Where the goal is the secret, neither a proof nor a closed form may give it away."""
    if problem.size is not None:
        return result
    if result.verdict is Verdict.PROVED:
        return Result(Verdict.PROVED, "it holds", Proof(()))
    if isinstance(result.evidence, Counterexample):
        return replace(result, evidence=replace(result.evidence, claim=None, notes=()))
    if result.verdict is Verdict.REFUTED:
        return Result(Verdict.REFUTED, "its negation was proved", Proof(()))
    return result


@lru_cache(maxsize=4096)
def _truth(claim: Claim, problem: Problem, facts: tuple[Term, ...], settings: Settings) -> Result:
    whole = Claim(claim.statement, tuple(dict.fromkeys(problem.hypotheses + claim.hypotheses)))
    return _discreet(check_claim(whole, settings, problem.given + facts), problem)


def _unproved(result: Result, claim: Claim, problem: Problem) -> Judgement:
    if result.verdict.fails:
        return Judgement(Standing.WRONG, result)
    if problem.size is not None and restates(claim.statement, problem.goal):
        return Judgement(Standing.LARGE, result, RESTATED, is_final=False)
    doubt = "it could not be decided" if not result.verdict.holds else "it could not be proved"
    return Judgement(Standing.OPEN, result, doubt, is_final=False)


def earlier(number: int) -> str:
    """The move that uses one of a step's facts. It names no line, so that answers can share it."""
    return f"the earlier result #{number}."


def _measures(
    claim: Claim, problem: Problem, size: Size, facts: tuple[Term, ...], settings: Settings
) -> Iterator[Measure | None]:
    statement = T.oriented(claim.statement)
    if any(multiplies_both_sides(statement, fact) for fact in facts):
        yield Measure((BOTH_SIDES,))
    added = (h for h in claim.hypotheses if h not in problem.hypotheses)
    if ranges := tuple(h for h in added if all(map(T.is_whole, h.free))):
        problem = replace(problem, hypotheses=problem.hypotheses + ranges)
    named = {fact: earlier(k) for k, fact in enumerate(facts)}
    yield measure(statement, problem, size, named, MEASURING * settings.budget)


def _sized(
    result: Result, claim: Claim, problem: Problem, facts: tuple[Term, ...], settings: Settings
) -> Judgement:
    if (size := problem.size) is None:
        return Judgement(Standing.RIGHT, result)
    # A proof takes its own domain for granted, and a square root could hide the goal in there.
    for needed in (c for c in _needs(claim, problem) if T.oriented(c).op in ORDERS):
        each = _measures(Claim(needed), problem, size, facts, settings)
        if not any(found is not None and found.fits(size) for found in each):
            remark = f"first show that {problem.shown(needed)}, which it needs"
            return Judgement(Standing.LARGE, result, remark, is_final=False)
    own = {BOTH_SIDES, *map(earlier, range(len(facts)))}
    for found in _measures(claim, problem, size, facts, settings):
        if found is not None and found.fits(size):
            if own.isdisjoint(found.moves) and restates(claim.statement, problem.goal):
                return Judgement(Standing.LARGE, result, RESTATED)
            return Judgement(Standing.RIGHT, result, moves=found.moves)
    moves = found.moves if found else ()
    return Judgement(Standing.LARGE, result, _too_large(found, result, size), moves, is_final=False)


@lru_cache(maxsize=4096)
def alone(claim: Claim, problem: Problem, settings: Settings) -> Judgement:
    """Of an unfolded claim, from the exercise's own hypotheses and given results."""
    result = _truth(claim, problem, (), share(settings, ALONE))
    is_restated = problem.size is not None and restates(claim.statement, problem.goal)
    if result.verdict is not Verdict.PROVED or is_restated:
        return _unproved(result, claim, problem)
    uncovered = _uncovered(claim, problem, (), settings)
    return uncovered or _sized(result, claim, problem, (), settings)


@lru_cache(maxsize=4096)
def leaning(
    claim: Claim, is_proved: bool, problem: Problem, facts: tuple[Term, ...], settings: Settings
) -> Judgement:
    """A second look, with earlier results that hold on the goal's domain, and with more work."""
    if is_proved:
        result = _truth(claim, problem, (), share(settings, ALONE))
    else:
        result = _truth(claim, problem, facts, share(settings, LEANING))
    if result.verdict is not Verdict.PROVED:
        return _unproved(result, claim, problem)
    uncovered = _uncovered(claim, problem, facts, settings)
    return uncovered or _sized(result, claim, problem, facts, settings)


@lru_cache(maxsize=4096)
def follows(claim: Claim, problem: Problem, facts: tuple[Term, ...], settings: Settings) -> bool:
    """Whether the step would be small enough, if these statements were taken for granted."""
    size = problem.size or Size(2)
    found = _measures(claim, problem, size, facts, share(settings, 0.3))
    return any(each is not None and each.moves and each.fits(size) for each in found)
