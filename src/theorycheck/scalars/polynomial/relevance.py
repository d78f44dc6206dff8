"""A guess at the few constraints of a large system that a proof will need.

Sequential linear programming pushes a point toward breaking the goal while it keeps to the
facts. The facts that hold it back, those with a multiplier, are the likely ones. Nothing here is
trusted: the exact methods then work on that subset.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from theorycheck.budget import Budget
from theorycheck.scalars.facts import Comparison
from theorycheck.scalars.polynomial.programs import Sparse, minimised
from theorycheck.scalars.polynomial.system import Constraint, System

# How far a variable may move in each round, as a share of its size.
RADII = (0.8, 0.8, 0.7, 0.6, 0.6, 0.5, 0.5, 0.4, 0.4, 0.3, 0.3, 0.2, 0.2, 0.1, 0.1, 0.05)
PENALTY = 30.0
MOVEMENT_COST = 1e-4  # keeps the variables that do not matter where they are
TOLERANCE = 1e-6
ROUNDS_PER_GUESS = 4


class _Model:
    def __init__(self, system: System, rows: Sequence[Constraint]) -> None:
        variables = sorted(set().union(*(row.variables() for row in rows)))
        place = {variable: j for j, variable in enumerate(variables)}
        formulas = [row.formula for row in rows if isinstance(row.formula, Comparison)]
        terms = [(i, m, c) for i, formula in enumerate(formulas) for m, c in formula.gap]
        self.exponents = np.zeros((len(terms), len(variables)))
        for t, (_, monomial, _) in enumerate(terms):
            for variable, k in monomial:
                self.exponents[t, place[variable]] = k
        self.coefficients = np.array([float(c) for *_, c in terms])
        self.owners = np.array([i for i, *_ in terms])
        self.signed = np.array([not system.table[v].nonnegative for v in variables])
        self.equations = np.array([formula.op == "==" for formula in formulas])
        self.goals = np.array([row.is_goal for row in rows])

    def linearised(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each gap relative to the size of its terms, and its slopes for relative moves."""
        terms = self.coefficients * np.prod(point**self.exponents, axis=1)
        sizes = np.bincount(self.owners, np.abs(terms))
        values = np.bincount(self.owners, terms) / sizes
        shares = terms / sizes[self.owners]
        # The goal is a ratio, so that shrinking everything does not count as progress.
        shares -= (values * self.goals)[self.owners] * np.abs(shares)
        slopes = np.zeros((len(values), len(point)))
        np.add.at(slopes, self.owners, shares[:, None] * self.exponents)
        return values, slopes

    def step(self, point: np.ndarray, radius: float) -> tuple[np.ndarray, np.ndarray, bool] | None:
        """The next point, which rows held it back, and whether this point meets every row."""
        values, slopes = self.linearised(point)
        if not (np.isfinite(values).all() and np.isfinite(slopes).all()):
            return None
        rows = np.concatenate([np.arange(len(values)), np.flatnonzero(self.equations)])
        way = np.where(np.arange(len(rows)) < len(values), 1.0, -1.0)
        gaps, matrix = way * values[rows], way[:, None] * slopes[rows]
        is_goal = self.goals[rows] & ~self.equations[rows]
        reach = np.where(self.signed, 3.0, radius)
        answer = minimised(
            np.concatenate([np.full(2 * len(point), MOVEMENT_COST), np.where(is_goal, 1, PENALTY)]),
            np.concatenate([reach, reach, np.full(len(rows), np.inf)]),
            Sparse.of(np.hstack([-matrix, matrix, -np.eye(len(rows))])),
            np.full(len(rows), -np.inf),
            gaps - 0.1 * is_goal,
        )
        if answer is None:
            return None
        moves, multipliers = answer
        moved = point * (1 + moves[: len(point)] - moves[len(point) : 2 * len(point)])
        binding = rows[np.abs(multipliers) > 20 * MOVEMENT_COST]
        met = bool(np.all(gaps > np.where(is_goal, 100 * TOLERANCE, -TOLERANCE)))
        return np.where(np.abs(moved) < 1e-9, 1e-9, moved), binding, met


def likely_subsets(system: System, budget: Budget) -> Iterator[System | None]:
    """Guesses that get better. None means that the comparisons all hold at some point."""
    rows = [
        c for c in system.constraints if isinstance(c.formula, Comparison) and c.formula.op != "!="
    ]
    if not any(row.is_goal for row in rows):
        return
    model = _Model(system, rows)
    others = [c for c in system.constraints if not isinstance(c.formula, Comparison)]
    point = np.random.default_rng(0).uniform(0.8, 1.25, len(model.signed))
    recent: set[int] = set()
    guessed = []
    for done, radius in enumerate(RADII, start=1):
        budget.spend(2 + len(rows) / 100)
        with np.errstate(all="ignore"):
            found = model.step(point, radius)
        if found is None:
            return
        point, binding, met = found
        if met:
            yield None
            return
        recent.update(binding.tolist())
        if done % ROUNDS_PER_GUESS == 0:
            for chosen in (set(binding.tolist()), recent):
                if chosen not in guessed:
                    guessed.append(chosen)
                    subset = [row for i, row in enumerate(rows) if i in chosen or row.is_goal]
                    reached = set().union(*(row.variables() for row in subset))
                    subset += [c for c in others if c.variables() <= reached]
                    yield System(system.table, subset)
            recent = set()
