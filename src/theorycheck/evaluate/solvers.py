"""Methods for the operators that have no formula, to hand to `Floats` and `Exact`."""

from __future__ import annotations

from theorycheck import terms as T
from theorycheck.evaluate.integrals import exact_integral, float_integral
from theorycheck.evaluate.limits import exact_limit, float_limit
from theorycheck.evaluate.minimisers import exact_minimiser, float_minimiser
from theorycheck.evaluate.scope import Solver
from theorycheck.evaluate.series import exact_sum, float_sum

FLOAT_SOLVERS: dict[T.Operator, Solver] = {
    T.ARGMIN: float_minimiser,
    T.INTEGRAL: float_integral,
    T.SUM: float_sum,
    T.LIMIT: float_limit,
}
EXACT_SOLVERS: dict[T.Operator, Solver] = {
    T.ARGMIN: exact_minimiser,
    T.INTEGRAL: exact_integral,
    T.SUM: exact_sum,
    T.LIMIT: exact_limit,
}
