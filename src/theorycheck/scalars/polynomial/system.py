"""Relations as a system of polynomial constraints, with definitions and lemma instances."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import sympy as sp

from theorycheck.budget import OutOfBudget
from theorycheck.scalars.facts import (
    Comparison,
    Fact,
    Formula,
    Names,
    comparisons,
    conjuncts,
    normal_form,
)
from theorycheck.scalars.polynomial.atoms import Atom, Atoms
from theorycheck.scalars.polynomial.lemmas import instances
from theorycheck.scalars.polynomial.monomials import Polynomial
from theorycheck.scalars.ranges import INF

if TYPE_CHECKING:
    from theorycheck.scalars.signs import Signs

GRID = 10**6  # bounds on atoms are rounded outward to this, to keep coefficients short


@dataclass(frozen=True)
class Constraint:
    formula: Formula
    names: Names = frozenset()
    is_goal: bool = False

    def variables(self) -> set[int]:
        return {v for part in comparisons(self.formula) for v in part.gap.variables()}


@dataclass(frozen=True)
class System:
    table: Sequence[Atom]
    constraints: Sequence[Constraint]

    def names(self, used: Iterable[Constraint]) -> Names:
        """What these constraints cite, and what gave their variables a sign."""
        found: set[str] = set()
        for constraint in used:
            found.update(constraint.names, *(self.table[v].because for v in constraint.variables()))
        return frozenset(found)


def abstract(
    facts: Sequence[Fact], signs: Signs, denial: Formula | None = None, lemmas: bool = True
) -> System:
    """The facts, and the denial of a goal if there is one, in the atoms that they mention."""
    systems = without_and_with_lemmas(facts, signs, denial)
    return list(systems)[-1] if lemmas else next(systems)


def without_and_with_lemmas(
    facts: Sequence[Fact], signs: Signs, denial: Formula | None
) -> Iterator[System]:
    """The second system is left out if no lemma applies. It outdates the first."""
    atoms = Atoms(signs)
    constraints: list[Constraint] = []

    def add(formula: Formula, name: str, is_goal: bool = False) -> None:
        with suppress(OutOfBudget):  # a fact that is too large to expand is left out
            for part in conjuncts(atoms.formula(formula)):
                constraints.append(Constraint(part, frozenset([name]), is_goal))

    def system() -> System:
        whole = list(constraints)
        for index, atom in enumerate(atoms.table):
            whole += [*map(Constraint, atom.definition), *_bounds(index, atom, signs)]
        return System(atoms.table, list(dict.fromkeys(whole)))

    if denial is not None:
        add(denial, "", is_goal=True)
    for fact in facts:
        add(normal_form(fact.relation), fact.name)
    yield system()
    found = list(instances(list(atoms.applications), signs))
    for name, instance in found:
        add(instance, name)
    if found:
        yield system()


def _bounds(index: int, atom: Atom, signs: Signs) -> Iterable[Constraint]:
    if atom.rule is not None and atom.rule[0] == 1:
        return
    # What the facts say about a symbol is already in the system.
    own = signs.bounds.of(atom.meaning, 0 if isinstance(atom.meaning, sp.Symbol) else 2)
    for way, side in ((1, own), (-1, own.scaled(-1))):
        if side.low != -INF and not (way == 1 and side.low == 0):
            gap = Polynomial([(((index, 1),), way * GRID), ((), -(side.low * GRID // 1))])
            yield Constraint(Comparison(gap, ">" if side.low_open else ">="), own.because)
