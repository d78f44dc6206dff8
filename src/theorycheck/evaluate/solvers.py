"""Methods for the operators that have no formula, to hand to `Floats` and `Exact`."""

from __future__ import annotations

from theorycheck import terms as T
from theorycheck.evaluate.scope import Solver

FLOAT_SOLVERS: dict[T.Operator, Solver] = {}
EXACT_SOLVERS: dict[T.Operator, Solver] = {}
