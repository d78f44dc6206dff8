"""Methods for the operators that have no formula, to hand to `Floats` and `Exact`."""

from __future__ import annotations

from theorycheck import terms as T
from theorycheck.evaluate.minimisers import exact_minimiser, float_minimiser
from theorycheck.evaluate.scope import Solver

FLOAT_SOLVERS: dict[T.Operator, Solver] = {T.ARGMIN: float_minimiser}
EXACT_SOLVERS: dict[T.Operator, Solver] = {T.ARGMIN: exact_minimiser}
