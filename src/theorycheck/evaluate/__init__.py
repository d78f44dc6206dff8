"""Values of terms: batches of floats to search with, and rigorous numbers to decide with."""

from theorycheck.evaluate.exact import Exact
from theorycheck.evaluate.floats import Floats
from theorycheck.evaluate.scope import NoValue, Solver, TooLarge
