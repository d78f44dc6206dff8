"""The rule for limits: of a formula, of sums, and of a sequence with an affine step."""

from __future__ import annotations

from functools import partial
from typing import Any

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import long_sums, sums, tables
from theorycheck.algebra.journey import Journey
from theorycheck.algebra.merging import as_one_sum, by_range
from theorycheck.algebra.normal import Algebra, rule
from theorycheck.algebra.statements import at_any_index, relation
from theorycheck.algebra.words import distributed, tidy
from theorycheck.scalars.identities import affine
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions


class NearTarget:
    """A fork of the algebra in which a new variable is near its target."""

    def __init__(self, algebra: Algebra, x: Term, target: Term, side: str) -> None:
        self.outer, self.inner = algebra, algebra.fork()
        self.x, self.side, self._target = x, side, target
        self.variable = x.op(data=x.data._replace(name=algebra.names.fresh()))
        self.symbol = self.inner.scalar(self.variable)
        if (end := algebra.scalar(target)).is_infinite:
            self.inner.note(self.symbol * sp.sign(end) > 0)
        else:
            beside = {"+": sp.Gt, "-": sp.Lt, "": sp.Ne}[side]
            self.inner.note(beside(self.symbol, end))

    def moved(self, term: Term) -> Term:
        """`term` in the new variable."""
        return T.substitute(term, {self.x: self.variable})

    def eventually(self, statement: Term) -> bool:
        return self._journey().ends_with(relation(self.inner, statement))

    def _journey(self, known: Algebra | None = None) -> Journey:
        return Journey(known or self.outer, self.variable, self._target, self.side)

    def limit(self, e: sp.Expr) -> sp.Expr | None:
        journey = self._journey()
        if not journey.varying(e):
            return journey.limit(e)
        found = self._term_by_term(e)
        return long_sums.limit(journey, e) if found is None else found

    def _term_by_term(self, e: sp.Expr) -> sp.Expr | None:
        """Of sums over ranges that stay fixed, each summand having a finite limit."""
        names = self.inner.names
        ranges = [names.ranges[index] for index, _ in by_range(self.inner, e)[0]]
        total = sp.S.Zero
        for over in ranges:
            if any(names.depends(end, self.variable) for end in over):
                return None
            index = names.fresh_index(over)
            still, e = distributed(e).as_independent(*self._moving(e), as_Add=True)
            body, e = as_one_sum(self.inner, e, index, fully=True)
            there = at_any_index(self.outer, over, index)[0]
            each = self._journey(there).limit(tidy(body))
            if each is None or each.has(sp.oo, -sp.oo):
                return None
            total += still + sums.total(self.outer, [index], scalars.simplified(each, there.signs))
        rest = self._journey().limit(e)
        return None if rest is None else total + rest

    def _moving(self, e: sp.Expr) -> list[sp.Symbol]:
        atoms = self.inner.names.atoms_in(e)
        return [self.symbol, *(atom.symbol for atom in atoms if self.variable in atom.term.free)]


def _solved(algebra: Algebra, term: Term) -> Term:
    """A formula for the terms of a scalar sequence with u ← a u + b, where a is not 1."""
    if term.op is not T.ITERATE or not term.is_scalar:
        return term
    t, current, step, start, index = term.args
    line = affine(algebra.scalar(step), algebra.scalar(current))
    if line is None or algebra.names.depends(sp.Tuple(*line), t, current):
        return term
    if not algebra.is_nonzero(1 - line[0]):
        return term
    ratio, fixed = algebra.term(line[0]), algebra.term(tidy(line[1] / (1 - line[0])))
    return fixed + ratio**index * (start - fixed)


@rule(T.LIMIT)
def _limit(algebra: Algebra, term: Term, x: Term, target: Term, body: Term) -> Any:
    near = NearTarget(algebra, x, target, term.data)
    try:
        moved = near.moved(T.rewrite(body, partial(_solved, algebra)))
    except T.TermError:  # an array whose size varies
        return None
    inner = near.inner
    # The limit is defined only if its body is, from some point on.
    inner.assumed.update(dict.fromkeys((c for c in conditions(moved) if c.op is T.INVERTIBLE), ""))
    if term.is_scalar:
        return near.limit(inner.scalar(moved))
    form, missing = inner.matrix(moved), []

    def entry(i: Term, j: Term) -> sp.Expr:
        value = near.limit(sums.entry(inner, form, i, j))
        missing.extend([value] if value is None or value.has(sp.oo, -sp.oo) else [])
        return sp.S.Zero if missing else value

    result = tables.tabulated(algebra, term.shape, entry)
    return None if missing else result
