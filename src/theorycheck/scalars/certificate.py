"""Refutation by a nonnegative combination of facts, each multiplied by a monomial.

Starting from the denied goal, a search adds the products of facts that could cancel a term still
standing. A linear program proposes weights, and `is_contradiction` re-checks them in rationals.
It finds no sums of squares, such as 2ab ≤ a² + b²: those are left to z3.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count

from flint import fmpq, fmpq_mat

from theorycheck.budget import Budget
from theorycheck.scalars.atoms import Atom
from theorycheck.scalars.facts import FALSE, Comparison, Junction, Names, conjuncts
from theorycheck.scalars.monomials import ONE, Monomial, Number, Polynomial, product, raised
from theorycheck.scalars.polynomials import Constraint, System

STAGES = (150, 900)  # how many products each attempt may add
HIGHEST_MULTIPLIER = 4
DEEPEST_SPLIT = 2


@dataclass(frozen=True)
class Row:
    """`gap op 0`, which follows from `source`. The operator is > or >=, or == for an equation."""

    gap: Polynomial
    op: str
    source: Constraint | None = None


@dataclass(frozen=True)
class Orthant:
    """The variables that are nonnegative, and those that are not zero."""

    nonnegative: frozenset[int]
    nonzero: frozenset[int]

    def allows(self, monomial: Monomial) -> bool:
        return all(
            (k > 0 or v in self.nonzero) and (k.denominator == 1 or v in self.nonnegative)
            for v, k in monomial
        )

    def is_nonnegative(self, monomial: Monomial) -> bool:
        return all(v in self.nonnegative or k % 2 == 0 for v, k in monomial)

    def is_nonzero(self, monomial: Monomial) -> bool:
        return all(v in self.nonzero for v, _ in monomial)


Step = tuple[Row, Monomial]  # a row and its multiplier
UNIT = Row(ONE, ">")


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
    found = _certificate(rows + list(_squares_and_roots(rows, orthant)), hopeful, budget)
    if found is None:
        return None
    steps, weights = found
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


def _is_goal(row: Row) -> bool:
    return row.source is not None and row.source.is_goal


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
        if _is_goal(row) or any(m in present for m in squared.terms):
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


class _Search:
    """Products in order of how few new monomials they bring, and how near the goal they are."""

    def __init__(self, rows: Sequence[Row], orthant: Orthant) -> None:
        self.steps: list[Step] = [(row, ()) for row in rows]
        self._rows, self._orthant = rows, orthant
        self._present = dict.fromkeys(m for row in rows for m in row.gap.terms)
        self._offers: dict[int, dict[Monomial, list[int]]] = {}
        self._queue: list[tuple[float, int, int, Monomial]] = []
        self._order = count()
        self._queued: set[tuple[int, Monomial]] = set()
        self._wanted: set[tuple[Monomial, bool]] = set()
        self.work = 0
        for i, row in enumerate(rows):
            for monomial in row.gap.terms:
                # A constant can cancel anything, so it is offered only by bounds such as n ≥ 1.
                keys = [v for v, _ in monomial] or (
                    row.gap.variables() if len(row.gap) <= 3 else []
                )
                for variable in keys:
                    self._offers.setdefault(variable, {}).setdefault(monomial, []).append(i)
        for i in [i for i, row in enumerate(rows) if _is_goal(row)] or range(len(rows)):
            self._push(i, (), 0)
            for own in rows[i].gap.terms if _is_goal(rows[i]) else ():
                for target in self._present:
                    if dict(own).keys() & dict(target).keys():
                        self._push(i, product(target, raised(own, -1)), 0)

    def _push(self, index: int, multiplier: Monomial, cost: float) -> None:
        row = self._rows[index]
        if (index, multiplier) in self._queued or not self._orthant.allows(multiplier):
            return
        if row.op != "==" and not self._orthant.is_nonnegative(multiplier):
            return
        self._queued.add((index, multiplier))
        self.work += 1
        if multiplier:
            new = sum(product(m, multiplier) not in self._present for m in row.gap.terms)
            cost += 0.25 * len(multiplier) + min(new, 3)
        heapq.heappush(self._queue, (cost + 0.1, next(self._order), index, multiplier))

    def grow(self, products: int) -> bool:
        """Add products until there are this many. False if none could be added."""
        before = len(self.steps)
        while self._queue and len(self.steps) < len(self._rows) + products:
            cost, _, index, multiplier = heapq.heappop(self._queue)
            row = self._rows[index]
            if multiplier:
                self.steps.append((row, multiplier))
            for own, c in row.gap:
                monomial = product(own, multiplier)
                for positive in (True, False) if row.op == "==" else (c > 0,):
                    if positive or not self._orthant.is_nonnegative(monomial):
                        self._want(monomial, positive, cost)
        return len(self.steps) > before

    def _want(self, target: Monomial, positive: bool, cost: float) -> None:
        if (target, positive) in self._wanted:
            return
        self._wanted.add((target, positive))
        for variable, _ in target:
            for own, indices in self._offers.get(variable, {}).items():
                multiplier = product(target, raised(own, -1))
                self.work += 1
                if len(multiplier) > HIGHEST_MULTIPLIER or not self._orthant.allows(multiplier):
                    continue
                for i in indices:
                    row = self._rows[i]
                    if row.op == "==" or (row.gap.terms[own] > 0) != positive:
                        self._push(i, multiplier, cost)


def _certificate(
    rows: Sequence[Row], orthant: Orthant, budget: Budget
) -> tuple[list[Step], list[Number]] | None:
    for row in rows:  # one row whose terms are all of the wrong sign needs no linear program
        steps: list[Step] = [(row, ()), *((UNIT, monomial) for monomial in row.gap.terms)]
        weights = [1, *(-c for _, c in row.gap)]
        if all(w > 0 for w in weights) and is_contradiction(steps, weights, orthant):
            return steps, weights
    search = _Search(rows, orthant)
    for stage, products in enumerate(STAGES):
        work = search.work
        if not search.grow(products) and stage:
            break
        budget.spend(3 + (search.work - work) / 150 + len(search.steps) / 40)
        if (found := _solve(search.steps, orthant)) is not None:
            return found
    return None


def _solve(steps: Sequence[Step], orthant: Orthant) -> tuple[list[Step], list[Number]] | None:
    from scipy.optimize import linprog
    from scipy.sparse import csc_array

    columns = [{product(m, multiplier): c for m, c in row.gap} for row, multiplier in steps]
    monomials = dict.fromkeys([(), *(m for column in columns for m in column)])
    slack = [m for m in monomials if orthant.is_nonnegative(m)]
    steps = [*steps, *((UNIT, m) for m in slack)]
    columns += [{m: 1} for m in slack]
    place = {m: i for i, m in enumerate(monomials, start=1)}

    # The first equation asks for a total weight of 1 on the strict steps.
    table: list[dict[int, Number]] = []
    for (row, multiplier), column in zip(steps, columns, strict=True):
        size = max(map(abs, column.values()), default=1)
        strict = row.op == ">" and orthant.is_nonzero(multiplier)
        table.append({0: size * strict} | {place[m]: c for m, c in column.items()})
    signed = [(j, 1) for j in range(len(steps))]
    signed += [(j, -1) for j, (row, _) in enumerate(steps) if row.op == "=="]
    values, places, starts = [], [], [0]
    for j, way in signed:
        size = max(map(abs, table[j].values())) or 1
        values += [float(way * c / size) for c in table[j].values()]
        places += table[j]
        starts.append(len(values))
    matrix = csc_array((values, places, starts), shape=(len(place) + 1, len(signed)))
    costs = [1.0 if steps[j][0].source else 0.01 for j, _ in signed]
    target = [1.0] + [0.0] * len(place)
    answer = linprog(costs, A_eq=matrix, b_eq=target, method="highs-ds", options={"maxiter": 5000})
    if answer.status != 0:
        return None
    support = sorted({j for (j, _), x in zip(signed, answer.x, strict=True) if x > 1e-12})
    chosen, weights = [steps[j] for j in support], _exact_weights([table[j] for j in support])
    return (chosen, weights) if is_contradiction(chosen, weights, orthant) else None


def _exact_weights(columns: Sequence[dict[int, Number]]) -> list[Number]:
    """Solve the equations in rationals, on the columns that the linear program chose."""
    equations = sorted({0}.union(*columns))
    augmented = [[*(column.get(i, 0) for column in columns), int(i == 0)] for i in equations]
    exact = fmpq_mat([[fmpq(c.numerator, c.denominator) for c in line] for line in augmented])
    echelon, rank = exact.rref()
    weights: list[Number] = [0] * len(columns)
    for line in echelon.tolist()[:rank]:
        pivot = next(j for j, entry in enumerate(line) if entry != 0)
        if pivot < len(columns):
            weights[pivot] = Fraction(int(line[-1].p), int(line[-1].q))
    return weights
