"""Refutation by a nonnegative combination of facts, each multiplied by a monomial.

`multipliers` proposes the combination, and `is_contradiction` re-checks it in rationals. The method
finds no sums of squares, such as 2ab ≤ a² + b²: those are left to z3.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from theorycheck.budget import Budget
from theorycheck.scalars.facts import FALSE, Comparison, Junction, Names, conjuncts
from theorycheck.scalars.polynomial.atoms import Atom
from theorycheck.scalars.polynomial.monomials import Number, Polynomial, raised
from theorycheck.scalars.polynomial.multipliers import Orthant, Row, Step, proposals
from theorycheck.scalars.polynomial.system import Constraint, System

DEEPEST_SPLIT = 2


def is_contradiction(steps: Sequence[Step], weights: Sequence[Number], orthant: Orthant) -> bool:
    """The checker: nonnegative quantities, one of them positive, that add up to zero."""
    total, strict = Polynomial(), False
    for (row, multiplier), weight in zip(steps, weights, strict=True):
        if not orthant.allows(multiplier):
            return False
        if row.op != "==" and (weight < 0 or not orthant.is_nonnegative(multiplier)):
            return False
        strict |= row.op == ">" and weight > 0 and orthant.is_nonzero(multiplier)
        total += row.gap.times(multiplier, weight)
    return strict and not total


def refute(system: System, budget: Budget) -> Names | None:
    used = _refute(system.table, list(system.constraints), budget, DEEPEST_SPLIT)
    return None if used is None else system.names(used)


def _refute(
    table: Sequence[Atom], constraints: list[Constraint], budget: Budget, splits: int
) -> list[Constraint] | None:
    if absurd := [constraint for constraint in constraints if constraint.formula == FALSE]:
        return absurd[:1]
    orthant = Orthant(
        frozenset(v for v, atom in enumerate(table) if atom.nonnegative),
        frozenset(v for v, atom in enumerate(table) if atom.nonzero),
    )
    rows = [
        Row(constraint.formula.gap, constraint.formula.op, constraint)
        for constraint in constraints
        if isinstance(constraint.formula, Comparison) and constraint.formula.op != "!="
    ]
    goal_variables = {v for c in constraints if c.is_goal for v in c.variables()}
    if (used := _by_products(rows, orthant, goal_variables, budget, splits)) is not None:
        return used
    choices = [
        c
        for c in constraints
        if isinstance(c.formula, Junction) and (c.is_goal or c.variables() & goal_variables)
    ]
    if not splits or not choices:
        return None
    choice = min(choices, key=lambda c: (not c.is_goal, -len(c.variables() & goal_variables)))
    assert isinstance(choice.formula, Junction)
    used = []
    for option in choice.formula.parts:
        assumed = [replace(choice, formula=part) for part in conjuncts(option)]
        case = _refute(table, assumed + [c for c in constraints if c != choice], budget, splits - 1)
        if case is None:
            return None
        used += case
    return used


def _by_products(
    rows: list[Row], orthant: Orthant, doubtful: set[int], budget: Budget, splits: int
) -> list[Constraint] | None:
    """Suppose first that the goal's nonnegative variables are positive, then treat each zero."""
    doubtful = doubtful & (orthant.nonnegative - orthant.nonzero) if splits else set()
    hopeful = replace(orthant, nonzero=orthant.nonzero | doubtful)
    for steps, weights in proposals([*rows, *_squares_and_roots(rows, orthant)], hopeful, budget):
        if is_contradiction(steps, weights, hopeful):
            break
    else:
        return None
    used = [row.source for row, _ in steps if row.source]
    for variable in sorted(doubtful):
        without = replace(hopeful, nonzero=hopeful.nonzero - {variable})
        if is_contradiction(steps, weights, without):
            hopeful = without
            continue
        at_zero = [
            replace(row, gap=Polynomial(t for t in row.gap if variable not in dict(t[0])))
            for row in rows
        ]
        case = _by_products(at_zero, orthant, doubtful - {variable}, budget, splits - 1)
        if case is None:
            return None
        used += case
    return used


def _squares_and_roots(rows: Sequence[Row], orthant: Orthant) -> Iterator[Row]:
    """From a ≥ b ≥ 0 follow a² ≥ b² and √a ≥ √b."""
    present = {monomial for row in rows for monomial in row.gap.terms if monomial}
    for row in rows:
        large = Polynomial(term for term in row.gap if term[1] > 0)
        small = large - row.gap
        if not (large and small and len(row.gap) <= 4):
            continue
        if not all(map(orthant.is_nonnegative, small.terms)):
            continue
        squared = large**2 - small**2
        if row.is_goal or any(m in present for m in squared.terms):
            yield replace(row, gap=squared)
        if len(row.gap) == 2 and set(row.gap.variables()) <= orthant.nonnegative:
            [(a, c)], [(b, d)] = large, small
            ratio = Fraction(d) / c
            root = Fraction(math.isqrt(ratio.numerator), math.isqrt(ratio.denominator))
            halves = Polynomial(
                [(raised(a, Fraction(1, 2)), 1), (raised(b, Fraction(1, 2)), -root)]
            )
            if root**2 == ratio and any(k == 2 for _, k in a + b):
                yield replace(row, gap=halves)
