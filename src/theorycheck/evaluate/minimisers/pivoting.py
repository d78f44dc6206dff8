"""Convex quadratic programs in rationals, by Lemke's pivoting from a guess at the active rows.

It needs no accuracy from floats, so it serves where the data span many orders of magnitude.
"""

from __future__ import annotations

import numpy as np

from theorycheck.budget import Budget
from theorycheck.evaluate.minimisers.program import Array, Program
from theorycheck.rigorous import matrices
from theorycheck.rigorous.matrices import Matrix
from theorycheck.rigorous.numbers import ONE, ZERO, Unknown


def echelon(a: Matrix) -> tuple[Matrix, list[int]]:
    """The nonzero rows of the reduced echelon form, and their pivot columns."""
    reduced, rank = matrices.to_flint(a).rref()
    rows = matrices.from_flint(reduced)[:rank]
    return rows, [next(j for j, entry in enumerate(row) if entry != 0) for row in rows]


def _basis(hessian: Matrix, rows: Matrix, guessed: Array) -> list[int]:
    """Rows, the guessed ones first, whose equations determine a stationary point."""
    chosen = [int(k) for k in np.flatnonzero(guessed)[echelon(rows[guessed].T)[1]]]
    known = len(hessian) + len(chosen)
    spanning = echelon(np.vstack([hessian, rows[chosen], rows]).T)[1]
    return chosen + [k - known for k in spanning if k >= known]


def pivoted(program: Program, guessed: Array, budget: Budget) -> tuple[Matrix, Matrix]:
    """Variables and multipliers, as columns. The caller must check them."""
    width, count = program.width, len(guessed)
    origin = matrices.filled(1, width, ZERO)
    hessian = program.hessian(origin, matrices.filled(1, count, ZERO))[0]
    # The last rows hold at 0 the variables on which nothing depends.
    rows = np.vstack([program.slope[0], matrices.identity(width)])
    offsets = np.append(program.offset[0], origin)
    basis = _basis(hessian, rows, np.append(guessed, np.zeros(width, dtype=bool)))
    place = {row: width + k for k, row in enumerate(basis)}
    corner = matrices.filled(len(basis), len(basis), ZERO)
    system = np.block([[hessian, rows[basis].T], [rows[basis], corner]])

    # Each inequality has one input: its slack if it is in the basis, and else its multiplier.
    loose = range(program.equations, count)
    sides = matrices.filled(len(system), 1 + len(loose), ZERO)
    sides[:, 0] = -np.append(program.gradient(origin)[0], offsets[basis])
    for column, row in enumerate(loose, 1):
        if row in place:
            sides[place[row], column] = -ONE
        else:
            sides[:width, column] = -rows[row]
    budget.spend(len(system) ** 3 / 3000)
    solved = matrices.from_flint(matrices.to_flint(system).solve(matrices.to_flint(sides)))
    slacks = -matrices.product(rows[:count], solved[:width])
    slacks[:, 0] -= offsets[:count]
    outputs = [solved[place[row]] if row in place else slacks[row] for row in loose]
    inputs = _lemke(np.array(outputs).reshape(len(loose), 1 + len(loose)), budget)

    unknowns = solved @ np.append(ONE, inputs)
    multipliers = matrices.filled(count, 1, ZERO)
    multipliers[program.equations :, 0] = inputs
    for row in (row for row in basis if row < count):
        multipliers[row, 0] = unknowns[place[row]]
    return unknowns[:width, None], multipliers


def _lemke(tableau: Matrix, budget: Budget) -> Array:
    """Inputs u ≥ 0 whose outputs w = tableau (1, u) are at least 0, with each u_k w_k = 0."""
    size = len(tableau)
    inputs = matrices.filled(1, size, ZERO)[0]
    if (tableau[:, 0] >= 0).all():
        return inputs
    tableau = np.hstack([tableau, matrices.filled(size, 1, ONE)])
    # Output k is labelled ~k, so that ~ gives the complement. The artificial input is `size`.
    across, down = [size + 1, *range(size + 1)], [~k for k in range(size)]
    row, column = int(tableau[:, 0].argmin()), size + 1
    for _ in range(10 * size):
        pivot = tableau[row, column]
        budget.spend(tableau.size * (1 + pivot.height_bits() / 200) / 2000)
        line, scaled = tableau[row].copy(), tableau[:, column] / pivot
        moved = scaled != 0
        tableau[moved] -= scaled[moved, None] * line
        tableau[row], tableau[:, column] = -line / pivot, scaled
        tableau[row, column] = 1 / pivot
        leaving = down[row]
        down[row], across[column] = across[column], leaving
        if leaving == size:
            for label, value in zip(down, tableau[:, 0], strict=True):
                if label >= 0:
                    inputs[label] = value
            return inputs
        column = across.index(~leaving)
        falling = np.flatnonzero(tableau[:, column] < 0).tolist()
        if not falling:
            break
        row = min(falling, key=lambda k: (-tableau[k, 0] / tableau[k, column], down[k] != size))
    raise Unknown("there seems to be no minimiser")
