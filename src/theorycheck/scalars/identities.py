"""A sound test for zero: the normal form in atoms, with case splits where that is not enough."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import sympy as sp

from theorycheck.budget import OutOfBudget
from theorycheck.scalars.atoms import Atoms
from theorycheck.scalars.facts import Comparison
from theorycheck.scalars.signs import Signs


def is_zero(e: sp.Expr, signs: Signs) -> bool:
    e = sp.S(e)
    if e.is_Number:
        return bool(e.is_zero)
    with suppress(OutOfBudget):
        atoms = Atoms(signs)
        return not atoms.cleared(atoms.polynomial(e))[0] or signs.holds(Comparison(e, "=="))
    return False
