"""Linear programs in floats, by HiGHS. SciPy's wrapper takes ten times as long to import."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

MOST_PIVOTS = 5_000


class Sparse(NamedTuple):
    """A matrix by columns: where each starts, and the row and value of each entry."""

    starts: Any
    rows: Any
    values: Any

    @classmethod
    def of(cls, matrix: np.ndarray) -> Sparse:
        columns, rows = np.nonzero(matrix.T)
        starts = np.searchsorted(columns, np.arange(matrix.shape[1] + 1))
        return cls(starts, rows, matrix[rows, columns])


def minimised(
    costs: np.ndarray, largest: np.ndarray, matrix: Sparse, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """The cheapest x with 0 ≤ x ≤ largest and low ≤ matrix x ≤ high, and each row's multiplier."""
    import highspy

    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(costs), len(low)
    program.col_cost_, program.col_lower_, program.col_upper_ = costs, 0 * costs, largest
    program.row_lower_, program.row_upper_ = low, high
    program.a_matrix_.start_, program.a_matrix_.index_, program.a_matrix_.value_ = matrix
    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("solver", "simplex")
    solver.setOptionValue("simplex_iteration_limit", MOST_PIVOTS)
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    solution = solver.getSolution()
    return np.array(solution.col_value), np.array(solution.row_dual)
