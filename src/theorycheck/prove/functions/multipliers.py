"""The search for the multipliers of a certificate. Nothing here is trusted.

A small semidefinite program at sampled parameters picks a few inequalities. Their multipliers must
cancel the values of the function. Those that are still free are pinned by making an entry of the
quadratic form vanish, or a 2×2 minor largest. Both conditions are linear, so the pins that work at
every sample can be replayed with rational functions of the parameters.

It misses a proof whose multipliers are irrational, or have different formulas in different ranges.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np
import sympy as sp

from theorycheck.budget import Budget
from theorycheck.prove.functions.forms import Fractions, Problem
from theorycheck.prove.scene import unique
from theorycheck.scalars.facts import TRUE, connected

SAMPLES, SOLVED_SAMPLES = 40, 8
ITERATIONS = 24
NEGLIGIBLE, FEASIBLE = 1e-9, 2e-6
MOST_FREE = 3
MOST_CANDIDATES = 2


def _sampled(problem: Problem, table: np.ndarray) -> np.ndarray:
    """The table at allowed parameters, along a new last axis, with the best scaled first."""
    samples = problem.signs.samples
    symbols = list(sp.ordered(set().union(*(e.free_symbols for e in table.flat))))
    allowed = samples.where(connected(problem.signs.facts, symbols), TRUE)
    values = np.array([samples.values(e) + np.zeros(len(allowed)) for e in table.flat])
    spread = np.zeros(len(allowed))
    for symbol in symbols:
        spread += np.log(np.abs(samples.values(symbol)) + 0.02) ** 2
    usable = np.flatnonzero(allowed & np.isfinite(values).all(axis=0))
    distinct = usable[np.unique(spread[usable], return_index=True)[1]]
    return values[:, distinct[:SAMPLES]].reshape(*table.shape, -1)


def _as_matrices(values: np.ndarray, n: int) -> np.ndarray:
    """For each sample and form, one matrix: the Gram part, the constant, and ± what must cancel."""
    rows = np.moveaxis(values, -1, 0)
    rows = rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + NEGLIGIBLE)
    diagonal = np.concatenate([rows[..., n * n :], -rows[..., n * n + 1 :], 0 * rows[..., :1]], -1)
    size = n + diagonal.shape[-1]
    matrices = np.zeros((*rows.shape[:2], size, size))
    matrices[..., :n, :n] = rows[..., : n * n].reshape(*rows.shape[:2], n, n)
    matrices[..., range(n, size), range(n, size)] = diagonal
    return matrices


def _step_length(matrix: np.ndarray, change: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """Most of the way to the edge of the cone, or a whole step."""
    root = np.linalg.inv(np.linalg.cholesky(matrix))
    least = np.linalg.eigvalsh(root @ change @ root.mT)[:, 0]
    return 0.9 / np.maximum(0.9, -np.minimum(least, ratios.min(axis=-1, initial=0)))[:, None]


def _solved(matrices: np.ndarray, price: float, budget: Budget) -> tuple[float, np.ndarray]:
    """Minimise t + price · Σλ with goal - Σ λ row + tI ⪰ 0 and λ ≥ 0, at each sample.

    This is the primal-dual interior-point method. It returns the worst t, and each largest λ.
    """
    count, m, size, _ = matrices.shape
    identity = np.broadcast_to(np.eye(size), (count, size, size))
    rows = np.concatenate([-identity[:, None], matrices[:, 1:]], axis=1)
    flat, cost = rows.reshape(count, m, -1), np.array([1] + [price] * (m - 1))
    y, dual, slack = np.ones((count, m)), identity.copy(), np.ones((count, m - 1))
    y[:, 0] = m + 1
    with suppress(np.linalg.LinAlgError):
        for _ in range(ITERATIONS):
            budget.spend(0.4 + m / 40)
            left = matrices[:, 0] - (y[:, None] @ flat).reshape(dual.shape)
            inverse, weights = np.linalg.inv(left), y[:, 1:]
            gap = (dual * left).sum(axis=(1, 2)) + (slack * weights).sum(axis=1)
            aim = np.maximum(0.2 * gap / (size + m), 1e-11)[:, None]
            system = flat @ (dual[:, None] @ rows @ inverse[:, None]).reshape(flat.shape).mT
            system[:, range(1, m), range(1, m)] += slack / weights
            pull = -cost - aim * (flat @ inverse.reshape(count, -1, 1))[..., 0]
            pull[:, 1:] += aim / weights
            dy = np.linalg.solve(system, pull[..., None])[..., 0]
            d_left = -(dy[:, None] @ flat).reshape(dual.shape)
            d_dual = aim[..., None] * inverse - dual - dual @ d_left @ inverse
            d_dual = (d_dual + d_dual.mT) / 2
            d_slack = (aim - slack * dy[:, 1:]) / weights - slack
            y = y + _step_length(left, d_left, dy[:, 1:] / weights) * dy
            length = _step_length(dual, d_dual, d_slack / slack)
            dual, slack = dual + length[..., None] * d_dual, slack + length * d_slack
    return float(y[:, 0].max()), y[:, 1:].max(axis=0)


def support(problem: Problem, budget: Budget) -> list[int] | None:
    """The numbers of a few forms that seem to be enough, or None if all of them are not."""
    values = _sampled(problem, np.array([*map(problem.laid_out, problem.forms)]))
    if not values.size:
        return None
    matrices = _as_matrices(values[..., :: 1 + values.shape[-1] // SOLVED_SAMPLES], problem.size)

    def suffice(rows: Sequence[int]) -> bool:
        return _solved(matrices[:, [0, *rows]], NEGLIGIBLE, budget)[0] < FEASIBLE

    shortfall, weights = _solved(matrices, 1e-5, budget)
    if not shortfall < 1e-3:
        return None
    ranked = [int(k) + 1 for k in np.argsort(weights, kind="stable")]
    choices = ([k for k in ranked if weights[k - 1] > least] for least in (1e-2, 1e-5))
    rows = next(filter(suffice, unique(map(tuple, choices))), None)
    if rows is None:
        return None
    for k in tuple(rows):
        fewer = tuple(other for other in rows if other != k)
        if fewer and suffice(fewer):
            rows = fewer
    return list(rows)


class Pin(NamedTuple):
    """A linear equation that removes the multiplier in `column`.

    One entry is to vanish. Three entries make a 2×2 minor, which is to be stationary.
    """

    entries: tuple[int, ...]
    column: int

    def equation(self, table: np.ndarray) -> np.ndarray:
        if len(self.entries) == 1:
            return table[:, self.entries[0]]
        a, b, c = (table[:, k] for k in self.entries)
        own = slice(self.column, self.column + 1)
        return a * c[own] + c * a[own] - 2 * b * b[own]

    def applied(self, table: np.ndarray) -> np.ndarray:
        equation, own = self.equation(table), slice(self.column, self.column + 1)
        return table - (equation / equation[own])[:, None] * table[own]


class _Pinning:
    """A table has a row for the goal and one for each multiplier, and shows how each adds to the
    entries of what is left of the goal, and then to the multipliers themselves."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.n, self.count, self.budget = problem.size, len(problem.forms) - 1, budget
        goal, *rows = map(problem.laid_out, problem.forms)
        own = np.array(sp.eye(self.count + 1))[:, 1:]
        self.table = np.concatenate([np.array([goal, *(-row for row in rows)]), own], axis=1)
        self.must_cancel = range(self.n**2 + 1, len(goal))

    def _pin(self, table: np.ndarray, *entries: int) -> Pin | None:
        for column in range(1, len(table)):
            pin = Pin(entries, column)
            if np.mean(np.abs(pin.equation(table)[column]) > NEGLIGIBLE) > 0.5:
                return pin
        return None

    def _works(self, table: np.ndarray) -> bool:
        """At nearly all samples: a pin may divide by zero on the edge of the allowed range."""
        n, finite = self.n, np.abs(table[0]).max(axis=0) < 1e9
        left = table[0][:, finite] / (1 + np.abs(table[0][:, finite]).max(axis=0))
        least = np.linalg.eigvalsh(left[: n * n].T.reshape(left.shape[1], n, n))
        signed = np.concatenate([least.T, left[n * n :], -left[self.must_cancel]])
        return bool(finite.mean() > 0.5 and (signed > -1e-7).all())

    def _completions(self, table: np.ndarray, free: int, first: int) -> Iterator[list[Pin]]:
        self.budget.spend(0.3)
        if not free:
            yield from [[]] * self._works(table)
            return
        n = self.n
        options: list[tuple[int, ...]] = [(i * n + j,) for i in range(n) for j in range(i, n)]
        options.append((n * n,))
        if free == 1:
            options += [(i * n + i, i * n + j, j * n + j) for i, j in combinations(range(n), 2)]
        for k in range(first, len(options)):
            if (pin := self._pin(table, *options[k])) is not None:
                for rest in self._completions(pin.applied(table), free - 1, k + 1):
                    yield [pin, *rest]

    def routes(self, table: np.ndarray) -> Iterator[list[Pin]]:
        forced = []
        for entry in self.must_cancel:
            if (pin := self._pin(table, entry)) is not None:
                forced.append(pin)
                table = pin.applied(table)
        if (free := self.count - len(forced)) <= MOST_FREE:
            yield from (forced + rest for rest in self._completions(table, free, 0))

    def replayed(self, route: list[Pin]) -> list[sp.Expr]:
        fractions = Fractions(self.table)
        table = fractions.of(self.table)
        for pin in route:
            self.budget.spend(table.size / 10)
            table = pin.applied(table)
        return [fractions.factored(e) for e in table[0, table.shape[1] - self.count :]]


def candidates(problem: Problem, budget: Budget) -> Iterator[list[sp.Expr]]:
    """Multipliers for all the forms, as formulas that work at the sampled parameters."""
    pinning = _Pinning(problem, budget)
    with np.errstate(all="ignore"):
        routes = list(islice(pinning.routes(_sampled(problem, pinning.table)), MOST_CANDIDATES))
    for route in routes:
        with suppress(ZeroDivisionError):
            yield pinning.replayed(route)
