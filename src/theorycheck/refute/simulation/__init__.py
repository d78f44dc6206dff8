"""Means, variances and probabilities under named laws: exact methods, and simulation."""

from theorycheck.refute.simulation.choice import is_about_averages, simulate, test_averages
from theorycheck.refute.simulation.exact import SOLVERS

# One solver serves both interpreters.
FLOAT_SOLVERS = EXACT_SOLVERS = SOLVERS
