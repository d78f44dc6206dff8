"""Symbolic algebra at symbolic sizes. Start with `normal.py`."""

# These fill the table of rules as they are imported.
from theorycheck.algebra import (
    analysis,
    invariants,
    inverses,
    limits,
    powers,
    products,
    sums,
    tables,
)
from theorycheck.algebra.names import Atom, Range
from theorycheck.algebra.normal import Algebra
from theorycheck.algebra.statements import assume, holds, is_defined, relation
from theorycheck.algebra.words import Combination, Letter, Word, tidy
