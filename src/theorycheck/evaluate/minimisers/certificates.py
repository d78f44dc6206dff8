"""From a float solution to a true minimiser, by the optimality conditions of a convex program.

If they are linear on the active rows, they are solved in rationals. Otherwise Krawczyk's test
encloses a solution in balls, which needs the conditions to be nondegenerate.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from flint import arb

from theorycheck.budget import Budget
from theorycheck.evaluate.minimisers.interior import Solution
from theorycheck.evaluate.minimisers.pivoting import echelon, pivoted
from theorycheck.evaluate.minimisers.program import Array, Program
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.matrices import Matrix
from theorycheck.rigorous.numbers import ZERO, Undefined, Unknown

_midpoints = matrices.entrywise(lambda x: arb(x).mid())


class _Conditions:
    """Stationarity and the active rows, as equations in a column of variables and multipliers."""

    def __init__(self, program: Program, active: Array) -> None:
        self.program, self.active = program, active

    def apart(self, column: Matrix) -> tuple[Array, Array]:
        multipliers = matrices.filled(1, len(self.active), ZERO)
        multipliers[0, self.active] = column[self.program.width :, 0]
        return column[: self.program.width].T, multipliers

    def residual(self, column: Matrix) -> Matrix:
        z, multipliers = self.apart(column)
        dual = self.program.gradient(z)
        if self.active.any():
            dual = dual + matrices.product(multipliers, self.program.jacobian(z)[0])
        return np.hstack([dual, self.program.rows(z)[:, self.active]]).T

    def jacobian(self, column: Matrix) -> Matrix:
        z, multipliers = self.apart(column)
        rows = self.program.jacobian(z)[0, self.active]
        corner = matrices.filled(len(rows), len(rows), ZERO)
        return np.block([[self.program.hessian(z, multipliers)[0], rows.T], [rows, corner]])

    def faults(self, column: Matrix) -> list[int]:
        """The inequalities that are not certainly met, or whose multipliers may be negative."""
        z, multipliers = self.apart(column)
        margins = np.where(self.active, multipliers, -self.program.rows(z))[0]
        return [k for k in range(self.program.equations, len(margins)) if not margins[k] >= 0]

    def complete(self, column: Matrix) -> bool:
        """Whether a solution of the equations meets all the other conditions."""
        z, multipliers = self.apart(column)
        strict = self.program.rows(z)[0, self.program.strict]
        inside = not self.active[self.program.strict].any() and (strict < 0).all()
        return bool(
            inside and self.program.kinks_hold(multipliers).all() and not self.faults(column)
        )


def certified(program: Program, guess: Solution, budget: Budget) -> Array:
    """The variables of a minimiser, in rationals or in balls."""
    data = [program.cost, program.slope, program.offset, program.objective.quadratic]
    rational = not program.has_curves and all(matrices.is_exact(a) for a in data if a is not None)
    active, pivots = guess.active[0].copy(), rational and not program.bent
    for _ in range(1 if pivots else 3):
        start = np.nan_to_num(np.append(guess.z[0], guess.multipliers[0, active]))
        budget.spend(1 + len(start) ** 2 / 50)
        conditions = _Conditions(program, active)
        linear = rational and not active[list(program.bent)].any()
        column = (_in_rationals if linear else _in_balls)(conditions, start)
        if column is None:
            break
        if conditions.complete(column):
            return column[: program.size]
        active[conditions.faults(column)[:1]] ^= True
    if pivots:
        z, multipliers = pivoted(program, guess.active[0], budget)
        active = (multipliers[:, 0] != 0) | (np.arange(len(active)) < program.equations)
        conditions, column = _Conditions(program, active), np.vstack([z, multipliers[active]])
        if matrices.is_zero(conditions.residual(column)) and conditions.complete(column):
            return z[: program.size]
    raise Unknown("no minimiser could be certified")


def _in_rationals(conditions: _Conditions, start: Array) -> Matrix | None:
    """Whatever the equations leave free is set near `start`, as simply as the inequalities let."""
    size = len(start)
    origin = matrices.filled(size, 1, ZERO)
    system = np.hstack([conditions.jacobian(origin), -conditions.residual(origin)])
    if not matrices.is_exact(system):
        return _in_balls(conditions, start)
    rows, pivots = echelon(system)
    if size in pivots:
        if len(conditions.active) == 0:
            raise Undefined("the objective is not bounded below")
        return None
    free = [j for j in range(size) if j not in pivots]
    column = origin.copy()
    for largest_denominator in (8, 1000, 10**12):
        for j in free:
            near = Fraction(start[j]).limit_denominator(largest_denominator)
            column[j, 0] = numbers.rational(near)
        column[pivots] = rows[:, -1:] - (rows[:, free] @ column[free] if free else ZERO)
        if not free or not conditions.faults(column):
            break
    return column


def _in_balls(conditions: _Conditions, start: Array) -> Matrix:
    centre = _midpoints(start[:, None].astype(object))
    inverse = _midpoints(matrices.inverse(_midpoints(conditions.jacobian(centre))))
    for _ in range(4):
        centre = _midpoints(centre - inverse @ conditions.residual(centre))
    return _krawczyk(conditions.residual, conditions.jacobian, centre, inverse)


def _krawczyk(
    residual: Callable[[Matrix], Matrix],
    jacobian: Callable[[Matrix], Matrix],
    centre: Matrix,
    inverse: Matrix,
) -> Matrix:
    """Balls that hold a root: the map u - inverse · residual(u) sends a box into itself."""
    step = inverse @ residual(centre)
    size = arb(matrices.total(abs(step)) * 1000 + matrices.total(abs(centre)) / 10**45)
    if size == 0:
        return centre
    spread = matrices.filled(len(centre), 1, arb(0, size.abs_upper()))
    contraction = matrices.identity(len(centre)) - inverse @ jacobian(centre + spread)
    shift = contraction @ spread - step
    if not all(abs(entry) < size.abs_lower() for entry in shift.flat):
        raise Unknown("no minimiser could be enclosed")
    return centre + shift
