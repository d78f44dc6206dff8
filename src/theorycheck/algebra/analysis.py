"""Rules for derivatives, integrals, limits, unspecified functions and sequences."""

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
from theorycheck.algebra.statements import at_any_index, is_defined, relation
from theorycheck.algebra.words import Combination, distributed, tidy
from theorycheck.scalars.identities import affine
from theorycheck.terms import Term
from theorycheck.terms.differentials import NoDerivative, computed
from theorycheck.terms.domains import conditions


@rule(T.DERIVATIVE, T.HESSIAN)
def _derivative(algebra: Algebra, term: Term, *args: Term) -> Combination | None:
    """x|x| has a derivative at 0 though |x| has none, so the rules must be shown to apply."""
    try:
        formula = computed(term)
    except NoDerivative:
        return None
    return algebra.matrix(formula) if is_defined(algebra, formula) else None


@rule(T.APPLY)
def _application(algebra: Algebra, term: Term, f: Term, x: Term) -> Any:
    return algebra.opaque(term.with_args([f, algebra.canonical(x)]))


@rule(T.MEMBER)
def _member(algebra: Algebra, term: Term, stack: Term, count: Term, index: Term) -> Any:
    return algebra.opaque(term.with_args([stack, count, algebra.canonical(index)]))


@rule(T.ITERATE)
def _iterate(
    algebra: Algebra, term: Term, t: Term, current: Term, step: Term, start: Term, index: Term
) -> Any:
    """Term k + 1 is one step from term k."""
    at = tidy(algebra.scalar(index))
    if at == 0:
        return algebra.matrix(start)
    offset, rest = at.as_coeff_Add()
    lowest = algebra.names.ranges.get(algebra.term(rest), (rest,))[0]
    if offset in range(1, 7) and algebra.is_nonnegative(lowest + offset - 1):
        before = algebra.term(at - 1)
        previous = term.with_args([t, current, step, start, before])
        return algebra.matrix(T.substitute(step, {t: before, current: previous}))
    return algebra.opaque(term.with_args([t, current, step, start, algebra.term(at)]))


@rule(T.INTEGRAL)
def _integral(algebra: Algebra, term: Term, x: Term, low: Term, high: Term, body: Term) -> Any:
    if not term.is_scalar:
        return None
    variable = T.fresh_like(x, *algebra.assumed, term)
    inner = algebra.fork()
    e = inner.scalar(T.substitute(body, {x: variable}))
    if any(a.term is not variable and variable in a.term.free for a in inner.names.atoms_in(e)):
        return None
    start, stop = algebra.scalar(low), algebra.scalar(high)
    budget = algebra.budget.share(2000)
    return scalars.closed_integral(e, inner.scalar(variable), start, stop, algebra.facts, budget)


class Approach:
    """A fork of the algebra in which a new variable is near its target."""

    def __init__(self, algebra: Algebra, x: Term, target: Term, side: str) -> None:
        self.outer, self.inner = algebra, algebra.fork()
        self.x, self.side, self._target = x, side, target
        self.variable = x.op(data=x.data._replace(name=algebra.names.fresh()))
        self.symbol = self.inner.scalar(self.variable)
        if (end := algebra.scalar(target)).is_infinite:
            self.inner.note(self.symbol * sp.sign(end) > 0)
        else:
            near = {"+": sp.Gt, "-": sp.Lt, "": sp.Ne}[side]
            self.inner.note(near(self.symbol, end))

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
    approach = Approach(algebra, x, target, term.data)
    try:
        moved = approach.moved(T.rewrite(body, partial(_solved, algebra)))
    except T.TermError:  # an array whose size varies
        return None
    inner = approach.inner
    # The limit is defined only if its body is, from some point on.
    inner.assumed.update(dict.fromkeys((c for c in conditions(moved) if c.op is T.INVERTIBLE), ""))
    if term.is_scalar:
        return approach.limit(inner.scalar(moved))
    form, missing = inner.matrix(moved), []

    def entry(i: Term, j: Term) -> sp.Expr:
        value = approach.limit(sums.entry(inner, form, i, j))
        missing.extend([value] if value is None or value.has(sp.oo, -sp.oo) else [])
        return sp.S.Zero if missing else value

    result = tables.tabulated(algebra, term.shape, entry)
    return None if missing else result
