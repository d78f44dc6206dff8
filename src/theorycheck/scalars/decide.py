"""The entry point: prove a relation between real scalars from named facts."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from sympy.logic.boolalg import Boolean

from theorycheck.budget import Budget, OutOfBudget
from theorycheck.scalars.algebra import by_algebra
from theorycheck.scalars.facts import (
    Comparison,
    Fact,
    Formula,
    Names,
    all_of,
    conjuncts,
    normal_form,
)
from theorycheck.scalars.identities import is_zero
from theorycheck.scalars.signs import Signs


def prove(
    goal: Boolean, facts: Sequence[Fact], budget: Budget, calculus: bool = True
) -> list[str] | None:
    """The names of the facts, lemmas and methods in a proof, or None if none was found."""
    with suppress(OutOfBudget):
        names = _show(normal_form(goal), Signs(facts), budget)
        if names is not None:
            cited = dict.fromkeys(fact.name for fact in facts if fact.name in names)
            return [name for name in (*cited, *sorted(names - cited.keys())) if name]
    return None


def _show(goal: Formula, signs: Signs, budget: Budget) -> Names | None:
    if (names := signs.structural.why(goal)) is not None:
        return names
    if len(parts := conjuncts(goal)) > 1:
        found: Names = frozenset()
        for part in parts:
            if (names := _show(part, signs, budget)) is None:
                return None
            found |= names
        return found
    if signs.seems_false(goal):
        return None
    if isinstance(goal, Comparison) and goal.op == "==":
        if is_zero(goal.gap, signs.structural):
            return frozenset()
        return _show(all_of(Comparison(goal.gap, ">="), Comparison(-goal.gap, ">=")), signs, budget)
    return by_algebra(goal, signs, budget)
