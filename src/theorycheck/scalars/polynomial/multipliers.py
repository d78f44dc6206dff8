"""The untrusted half of a certificate: which products of facts to use, and with what weights.

Starting from the denied goal, a best-first search adds each product of a fact and a monomial
that could cancel a term still standing. HiGHS then looks for weights. For speed a monomial is
packed into one integer, with a field for each exponent, so that multiplying is adding.
"""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat

from theorycheck.budget import Budget
from theorycheck.scalars.facts import Comparison
from theorycheck.scalars.polynomial.monomials import ONE, Monomial, Number
from theorycheck.scalars.polynomial.programs import Sparse, minimised
from theorycheck.scalars.polynomial.system import Constraint

STAGES = (120, 800, 4000)  # how many products each attempt may use
PRODUCTS_PER_ROW = 60
MOST_FACTORS = 4  # distinct variables in a multiplier
FIELD = 12  # bits for an exponent
MIDDLE = 1 << (FIELD - 1)
STRICTNESS = 0.5  # no monomial's code; it keys the equation that asks for a strict step


@dataclass(frozen=True)
class Row(Comparison):
    """A comparison other than !=, and the constraint from which it follows."""

    source: Constraint | None = None

    @property
    def is_goal(self) -> bool:
        return self.source is not None and self.source.is_goal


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


class _Packing:
    def __init__(self, rows: Sequence[Row], orthant: Orthant) -> None:
        self._scale: dict[int, int] = {}
        for variable, k in (pair for row in rows for m in row.gap.terms for pair in m):
            self._scale[variable] = math.lcm(self._scale.get(variable, 1), k.denominator)
        self._unit = {v: 1 << (FIELD * i) for i, v in enumerate(sorted(self._scale))}
        units = self._unit.items()
        self._tops = MIDDLE * sum(self._unit.values())
        self._rests = self._tops - sum(self._unit.values())
        self._may_vanish = MIDDLE * sum(u for v, u in units if v not in orthant.nonzero)
        self._unsigned = sum(u for v, u in units if v not in orthant.nonnegative)

    def pack(self, monomial: Monomial) -> int:
        return sum(int(k * self._scale[v]) * self._unit[v] for v, k in monomial)

    def unpack(self, code: int) -> Monomial:
        code += self._tops
        fields = ((v, code // unit % (2 * MIDDLE) - MIDDLE) for v, unit in self._unit.items())
        return tuple((v, Fraction(k, self._scale[v])) for v, k in fields if k)

    def support(self, code: int) -> int:
        """The top bit of each field whose exponent is not zero."""
        changed = (code + self._tops) ^ self._tops
        return (((changed & self._rests) + self._rests) | changed) & self._tops

    def fields(self, code: int) -> Iterator[int]:
        support = self.support(code)
        while support:
            yield (lowest := support & -support)
            support ^= lowest

    def weight(self, code: int) -> float | None:
        """The price of a multiplier, or None if it is not allowed."""
        if (code + self._tops) & self._may_vanish != self._may_vanish:
            return None
        support = self.support(code)
        if support.bit_count() > MOST_FACTORS:
            return None
        return 0.3 * support.bit_count() + 0.7 * (support & self._may_vanish).bit_count()

    def is_nonnegative(self, code: int) -> bool:
        return not (code + self._tops) & self._unsigned

    def is_nonzero(self, code: int) -> bool:
        return not self.support(code) & self._may_vanish


class _Search:
    """A product is cheap if it brings few new monomials, or keeps the multiplier of its parent."""

    def __init__(self, rows: Sequence[Row], orthant: Orthant) -> None:
        self.packing = packing = _Packing(rows, orthant)
        self.terms = [{packing.pack(m): c for m, c in row.gap} for row in rows]
        self.chosen = [(i, 0) for i in range(len(rows))]
        self.work = 0
        self._equations = [row.op == "==" for row in rows]
        self._present = dict.fromkeys(code for terms in self.terms for code in terms)
        self._offers: dict[tuple[int, bool], dict[int, list[int]]] = {}
        self._queue: list[tuple[float, int, int]] = []
        self._queued: set[tuple[int, int]] = set()
        self._wanted: set[tuple[int, bool]] = set()
        for i, terms in enumerate(self.terms):
            # A constant can cancel anything, so only short rows such as n ≥ 1 offer theirs.
            nearby = [f for code in terms for f in packing.fields(code)] if len(terms) <= 3 else []
            for code, positive in self._signed(i):
                for field in packing.fields(code) if code else nearby:
                    self._offers.setdefault((field, positive), {}).setdefault(code, []).append(i)
        goals = [i for i, row in enumerate(rows) if row.is_goal]
        for i in goals or range(len(rows)):
            self._push([i], 0, 0, 0)
        for i in goals:
            for own in self.terms[i]:
                for target in self._present:
                    if packing.support(own) & packing.support(target):
                        self._push([i], target - own, 0, 0)

    def _signed(self, index: int) -> Iterator[tuple[int, bool]]:
        for code, c in self.terms[index].items():
            yield code, c > 0
            if self._equations[index]:
                yield code, c < 0

    def _push(self, indices: list[int], multiplier: int, cost: float, parent: int) -> None:
        self.work += 1
        if (weight := self.packing.weight(multiplier)) is None:
            return
        nonnegative = self.packing.is_nonnegative(multiplier)
        for i in indices:
            if (nonnegative or self._equations[i]) and (i, multiplier) not in self._queued:
                self._queued.add((i, multiplier))
                self.work += 2
                new = sum(code + multiplier not in self._present for code in self.terms[i])
                price = 0.1 + (0 if multiplier == parent else weight + 0.5 * new) + 0.1 * new
                heapq.heappush(self._queue, (cost + price, i, multiplier))

    def grow(self, products: int) -> bool:
        """Add products until there are this many. False if none could be added."""
        before = len(self.chosen)
        while self._queue and len(self.chosen) < len(self.terms) + products:
            cost, index, multiplier = heapq.heappop(self._queue)
            if multiplier:
                self.chosen.append((index, multiplier))
            for code, positive in self._signed(index):
                target = code + multiplier
                if (target, positive) in self._wanted:
                    continue
                self._wanted.add((target, positive))
                if positive or not self.packing.is_nonnegative(target):
                    for field in self.packing.fields(target):
                        for own, indices in self._offers.get((field, not positive), {}).items():
                            self._push(indices, target - own, cost, multiplier)
        return len(self.chosen) > before

    def viable(self) -> list[tuple[int, int, int]]:
        """Row, multiplier and direction of the products all of whose terms could be cancelled."""
        columns = {
            (i, multiplier, way): [(m + multiplier, c * way > 0) for m, c in self.terms[i].items()]
            for i, multiplier in self.chosen
            for way in ((1, -1) if self._equations[i] else (1,))
        }
        supply = Counter(term for column in columns.values() for term in column)
        while dead := [
            key
            for key, column in columns.items()
            if any(
                supply[code, not positive]
                <= self._equations[key[0]] * ((*key[:2], -key[2]) in columns)
                and (positive or not self.packing.is_nonnegative(code))
                for code, positive in column
            )
        ]:
            for key in dead:
                supply.subtract(columns.pop(key))
        return list(columns)


def proposals(
    rows: Sequence[Row], orthant: Orthant, budget: Budget
) -> Iterator[tuple[list[Step], list[Number]]]:
    """Steps and weights that may add up to a contradiction."""
    for row in rows:  # a row whose terms all have the wrong sign needs no linear program
        if all(c < 0 for _, c in row.gap):
            slack: list[Step] = [(UNIT, monomial) for monomial in row.gap.terms]
            yield [(row, ()), *slack], [1, *(-c for _, c in row.gap)]
    search = _Search(rows, orthant)
    for stage, products in enumerate(STAGES):
        if not search.grow(min(products, PRODUCTS_PER_ROW * len(rows))) and stage:
            return
        budget.spend(2 + search.work / 700 + len(search.chosen) / 25)
        search.work = 0
        if (found := _weighed(search, rows)) is not None:
            yield found


def _weighed(search: _Search, rows: Sequence[Row]) -> tuple[list[Step], list[Number]] | None:
    packing = search.packing
    steps = [
        (rows[i], multiplier, way, {m + multiplier: way * c for m, c in search.terms[i].items()})
        for i, multiplier, way in search.viable()
    ]
    if not steps:
        return None
    codes = dict.fromkeys([0, *(code for *_, terms in steps for code in terms)])
    steps += [(UNIT, code, 1, {code: 1}) for code in codes if packing.is_nonnegative(code)]
    columns: list[dict[float, Number]] = [
        dict([(STRICTNESS, int(row.op == ">" and packing.is_nonzero(multiplier))), *terms.items()])
        for row, multiplier, _, terms in steps
    ]
    support = _support(columns, [1.0 if row.source else 0.01 for row, *_ in steps])
    if support is None:
        return None
    weights = _exact_weights([columns[j] for j in support])
    return (
        [(steps[j][0], packing.unpack(steps[j][1])) for j in support],
        [steps[j][2] * weight for j, weight in zip(support, weights, strict=True)],
    )


def _support(columns: Sequence[dict[float, Number]], costs: list[float]) -> list[int] | None:
    place: dict[float, int] = {STRICTNESS: 0}
    values, places, starts = [], [], [0]
    for column in columns:
        size = max(map(abs, column.values())) or 1
        values += [float(c if key == STRICTNESS else c / size) for key, c in column.items()]
        places += [place.setdefault(key, len(place)) for key in column]
        starts.append(len(values))
    target, unbounded = np.eye(1, len(place))[0], np.full(len(costs), np.inf)
    answer = minimised(np.array(costs), unbounded, Sparse(starts, places, values), target, target)
    return None if answer is None else [j for j, x in enumerate(answer[0]) if x > 1e-12]


def _exact_weights(columns: Sequence[dict[float, Number]]) -> list[Number]:
    """Solve the equations in rationals, on the columns that the linear program chose."""
    keys = dict.fromkeys(key for column in columns for key in column)
    augmented = [[*(c.get(key, 0) for c in columns), int(key == STRICTNESS)] for key in keys]
    exact = fmpq_mat([[fmpq(c.numerator, c.denominator) for c in line] for line in augmented])
    echelon, rank = exact.rref()
    weights: list[Number] = [0] * len(columns)
    for line in echelon.tolist()[:rank]:
        pivot = next(j for j, entry in enumerate(line) if entry != 0)
        if pivot < len(columns):
            weights[pivot] = Fraction(int(line[-1].p), int(line[-1].q))
    return weights
