"""A variable on its way to a target, while all other symbols stay fixed."""

from __future__ import annotations

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra.names import Atom
from theorycheck.algebra.normal import Algebra
from theorycheck.terms import Term

COMPARISON_UNITS, LIMIT_UNITS = 500, 3000


def side_of(binder: Term) -> str:
    """The side from which the variable of a limit or a rate comes, or "" for both."""
    return str(binder.data if binder.op is T.LIMIT else binder.data.side)


class Journey:
    def __init__(self, algebra: Algebra, variable: Term, target: Term, side: str = "") -> None:
        self.algebra, self.variable, self.side = algebra, variable, side
        self.symbol, self.target = algebra.scalar(variable), algebra.scalar(target)

    def varying(self, e: sp.Basic) -> list[Atom]:
        """The atoms that hide the variable. An expression without any is a formula in it."""
        atoms = self.algebra.names.atoms_in(e)
        return [a for a in atoms if a.term is not self.variable and self.variable in a.term.free]

    def ends_with(self, comparison: sp.Basic) -> bool:
        """Whether it is proved to hold from some point on."""
        facts, budget = self.algebra.facts, self.algebra.budget.share(COMPARISON_UNITS)
        return not self.varying(comparison) and scalars.eventually(
            comparison, self.symbol, self.target, self.side, facts, budget
        )

    def limit(self, e: sp.Expr) -> sp.Expr | None:
        """It may be infinite, and may have cases."""
        if self.varying(e):
            return None
        facts, budget = self.algebra.facts, self.algebra.budget.share(LIMIT_UNITS)
        found = scalars.limit(e, self.symbol, self.target, self.side, facts, budget)
        return None if found is scalars.DoesNotExist else found
