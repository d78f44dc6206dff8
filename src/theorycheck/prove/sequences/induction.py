"""Induction on a new variable s, from a start up to an end that stays fixed.

Since s is new, the hypotheses stay as they are, even those about the end. What is carried from s to
s + 1 is that the statement is defined and true, so its domain is proved at each s, never assumed.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import Algebra, assume, holds, tidy
from theorycheck.algebra.statements import gap
from theorycheck.budget import OutOfBudget
from theorycheck.prove.functions.estimation import by_certificate, is_for_certificates, linear_form
from theorycheck.prove.goals import Account, Goal, joined, show
from theorycheck.prove.scene import unique
from theorycheck.prove.sequences.ranges import Ranges
from theorycheck.sympy_bridge import Untranslatable
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions

JOIN = {T.SUM: T.ADD, T.PRODUCT: T.MUL, T.MAX_OVER: T.MAX, T.MIN_OVER: T.MIN}
MOST_NEW_TERMS = 4
STEP_UNITS = 700
LEAF = 2
"""The depth of a goal inside an induction, at which no other induction starts."""


def attempt(algebra: Algebra, statement: Term, units: float = STEP_UNITS) -> Account | None:
    """A short try at a statement that is known to be defined."""
    fork = algebra.fork()
    fork.budget = algebra.budget.share(units)
    goal = Goal(fork, T.oriented(statement), LEAF)
    with suppress(OutOfBudget, Untranslatable):
        if goal.statement.op is T.LE and not linear_form(fork, gap(fork, statement).coefficient()):
            return ["algebra"]
        return by_certificate(goal) if is_for_certificates(goal) else show(goal)
    return None


def _is_defined(algebra: Algebra, term: Term) -> bool:
    return all(holds(algebra, c) or attempt(algebra, c, 100) is not None for c in conditions(term))


def advanced(algebra: Algebra, term: Term, s: Term) -> Term:
    """`term` at s + 1, with new summands and factors apart. Equal where both are defined."""
    later = T.substitute(term, {s: s + 1})
    if later is term:
        return term
    if term.op in JOIN and s not in term.args[1].free:
        index, low, high, body = later.args
        before = term.args[2]
        count = tidy(algebra.scalar(high - before))
        if count in range(1, MOST_NEW_TERMS + 1) and holds(algebra, low <= before + 1):
            later = term.op(*_advanced_body(algebra, term, s))
            for k in range(1, int(count) + 1):
                new = T.substitute(body, {index: algebra.canonical(before + k)})
                later = JOIN[term.op](later, new)
        return later
    if term.op in (T.POW, T.EXP) and term.is_scalar:
        *base, exponent = term.args
        growth = algebra.canonical(later.args[-1] - exponent)
        if not any(s in part.free for part in (*base, growth)):
            return term * term.op(*base, growth)
    if term.op is T.MATRIX_POWER and s not in term.args[0].free:
        exponent = term.args[1]
        if T.is_whole(exponent) and tidy(algebra.scalar(later.args[1] - exponent)) == 1:
            return term.args[0] * term
    if term.op.bound or not term.args:
        return later
    return term.with_args(advanced(algebra, arg, s) for arg in term.args)


def _advanced_body(algebra: Algebra, term: Term, s: Term) -> tuple[Term, ...]:
    """The arguments of a sum over its old range. Its index is new, so nothing is assumed of it."""
    index, low, high, body = term.args
    own = T.integer(algebra.names.fresh("j"))
    return own, low, high, advanced(algebra, T.substitute(body, {index: own}), s)


def _factors(algebra: Algebra, now: sp.Expr, later: sp.Expr, s: Term, exact: bool) -> list[sp.Expr]:
    """Guesses at a c for which `later - c now` is rid of the sums, or of the start."""
    before, after = linear_form(algebra, now), linear_form(algebra, later)

    def rank(monomial: sp.Expr) -> int:
        if any(atom.kind == "range" for atom in algebra.names.atoms_in(monomial)):
            return 0
        return 3 if algebra.names.depends(monomial, s) else 2 if monomial == 1 else 1

    shared = [m for m in before if m in after and (exact or rank(m) < 3)]
    ratios = (sp.factor(after[m] / before[m]) for m in sorted(shared, key=rank))
    return unique([*(c for c in ratios if c.is_finite is not False), sp.S.One])[:3]


@dataclass(frozen=True)
class Induction:
    algebra: Algebra
    ranges: Ranges
    s: Term
    end: Term

    def proves(self, statement: Term, start: int) -> Account | None:
        """That `statement`, which is about s, is defined and true at the end."""
        algebra, s = self.algebra, self.s
        first = T.substitute(statement, {s: T.as_term(start)})
        if not (self.ranges.all_defined and holds(algebra, self.end >= start)):
            return None
        if not _is_defined(algebra, first) or (base := attempt(algebra, first)) is None:
            return None
        inner = algebra.fork()
        assume(inner, [s >= start, *conditions(statement)])
        if not self.end.free.isdisjoint(statement.free):
            assume(inner, [s + 1 <= self.end])
        plain = T.substitute(statement, {s: s + 1})
        self.ranges.assume_in(inner, statement)
        later = advanced(inner, statement, s)
        self.ranges.assume_in(inner, later)
        supposing = inner.fork()
        assume(supposing, [statement], "the induction hypothesis")
        if not (_is_defined(supposing, plain) and _is_defined(supposing, later)):
            return None
        assume(inner, conditions(later))
        assume(supposing, conditions(later))
        steps = (attempt(inner, step) for step in self._contractions(inner, statement, later))
        step = next((account for account in steps if account is not None), None)
        return joined("induction", [base, attempt(supposing, later) if step is None else step])

    def _contractions(self, algebra: Algebra, now: Term, later: Term) -> Iterator[Term]:
        """Statements that each give the step: the new gap is at least a multiple of the old."""
        now, later = T.oriented(now), T.oriented(later)
        if now.op not in (T.LE, T.LT, T.EQ) or not now.args[0].is_scalar:
            return
        old, new = (algebra.scalar(each.args[1] - each.args[0]) for each in (now, later))
        allowed = {T.LE: algebra.is_nonnegative, T.LT: algebra.is_positive, T.EQ: lambda _: True}
        for c in _factors(algebra, old, new, self.s, now.op is T.EQ):
            if algebra.signs.defined(c) and allowed[now.op](c):
                left = linear_form(algebra, new - c * old).items()
                rest = algebra.term(sp.Add(*(k * monomial for monomial, k in left)))
                yield T.EQ(rest, 0) if now.op is T.EQ else rest >= 0
