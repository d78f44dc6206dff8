"""The algebraic methods in order of cost: signs, identities, then z3 or a linear certificate."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from theorycheck.budget import Budget, OutOfBudget
from theorycheck.scalars.facts import (
    FALSE,
    Comparison,
    Formula,
    Names,
    negation,
)
from theorycheck.scalars.polynomial import certificate, smt
from theorycheck.scalars.polynomial.relevance import likely_subsets
from theorycheck.scalars.polynomial.system import System, without_and_with_lemmas
from theorycheck.scalars.signs import Signs

SMALL_SYSTEM = 30  # constraints that z3 usually decides faster than a linear program starts
GLANCE_UNITS = 5
QUICK_UNITS = 12
PATIENT_UNITS = 120


def by_algebra(goal: Formula, signs: Signs, budget: Budget, patient: bool = True) -> smt.Answer:
    """Without `patient`, only z3 is tried, and briefly."""
    facts = signs.bearing_on(goal)
    budget.spend(1 + len(facts) / 10)
    oracle = signs if len(facts) <= SMALL_SYSTEM else signs.structural
    answer, tried = smt.Answer(None), None
    for system in map(_pruned, without_and_with_lemmas(facts, oracle, negation(goal))):
        if list(system.constraints) == tried:
            break
        tried = list(system.constraints)
        budget.spend(len(tried) / 5)
        if absurd := [c for c in tried if c.formula == FALSE]:
            return smt.Answer(system.names(absurd[:1]))
        units = GLANCE_UNITS if patient or not _is_small(system) else QUICK_UNITS
        answer = smt.decide(system, budget, units)
        if answer.core is not None:
            break
        for names in _patiently(system, budget) if patient and not answer.satisfiable else ():
            if names is not None:
                return smt.Answer(names)
    return answer


def _is_small(system: System) -> bool:
    return len(system.constraints) <= SMALL_SYSTEM


def _patiently(system: System, budget: Budget) -> Iterator[Names | None]:
    small = _is_small(system)
    for subset in () if small else likely_subsets(system, budget):
        if subset is None:
            if all(isinstance(c.formula, Comparison) for c in system.constraints):
                return
            break
        answer = smt.decide(subset, budget, GLANCE_UNITS)
        yield answer.core
        if not answer.satisfiable:
            yield _by_certificate(subset, budget)
    yield _by_certificate(system, budget)
    if not small:
        system = _nearest(system, SMALL_SYSTEM)
    yield smt.decide(system, budget, PATIENT_UNITS if small else QUICK_UNITS).core


def _by_certificate(system: System, budget: Budget) -> Names | None:
    with suppress(OutOfBudget):
        return certificate.refute(system, budget.share(budget.left * 0.6))
    return None


def _pruned(system: System) -> System:
    """Without the inequalities that some variable of theirs can always satisfy.

    If making a variable larger (or smaller) helps every constraint that it is in, those
    constraints can take no part in a contradiction.
    """
    kept = list(system.constraints)
    while True:
        ways: dict[int, set[int]] = {}
        for constraint in kept:
            formula = constraint.formula
            if isinstance(formula, Comparison) and formula.op in (">", ">="):
                for monomial, c in formula.gap:
                    alone = len(monomial) == 1 and monomial[0][1] == 1
                    for variable, _ in monomial:
                        free = alone and (c > 0 or not system.table[variable].nonnegative)
                        ways.setdefault(variable, set()).add((1 if c > 0 else -1) if free else 0)
            else:
                for variable in constraint.variables():
                    ways.setdefault(variable, set()).add(0)
        idle = {variable for variable, own in ways.items() if own in ({1}, {-1})}
        if not idle:
            return System(system.table, kept)
        kept = [constraint for constraint in kept if not constraint.variables() & idle]


def _nearest(system: System, size: int) -> System:
    """The goal, and the constraints that bring the fewest new variables."""
    chosen = [c for c in system.constraints if c.is_goal]
    reached: set[int] = set().union(*(c.variables() for c in chosen))
    waiting = [(c, c.variables()) for c in system.constraints if not c.is_goal]
    while waiting and len(chosen) < size:
        best = min(waiting, key=lambda pair: (not pair[1] & reached, len(pair[1] - reached)))
        waiting.remove(best)
        chosen.append(best[0])
        reached |= best[1]
    return System(system.table, chosen)
