"""Bounds that every term of a sequence keeps, and the proof that every term is defined.

Of the guessed bounds that hold at the start, those that a step may break are dropped until the
rest preserve one another.
"""

from __future__ import annotations

from contextlib import suppress

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import Algebra, assume, holds, is_defined, relation
from theorycheck.prove.functions.instances import outside_binders
from theorycheck.prove.scene import unique
from theorycheck.scalars.identities import guessed_roots
from theorycheck.sympy_bridge import Untranslatable
from theorycheck.terms import Term

MOST_LEVELS = 6
STEP_UNITS = 60


def at(sequence: Term, index: T.TermLike) -> Term:
    return sequence.with_args([*sequence.args[:4], T.as_term(index)])


def sequences_in(term: Term) -> list[Term]:
    """Each by its first term."""
    return unique(at(t, 0) for t in T.subterms(term) if t.op is T.ITERATE)


def _follows(algebra: Algebra, statement: Term) -> bool:
    if holds(algebra, statement):
        return True
    budget = algebra.budget.share(STEP_UNITS)
    return scalars.prove(relation(algebra, statement), algebra.facts, budget) is not None


def _levels(algebra: Algebra, start: Term, current: Term, step: Term) -> list[Term]:
    """Numbers that may bound a sequence: 0, its start, what that is compared with, fixed points."""
    found = [T.as_term(0), start]
    for statement in algebra.assumed:
        if statement.op in T.RELATIONS and start in statement.args:
            found += statement.args
    with suppress(Untranslatable):
        change = algebra.scalar(step - current)
        found += map(algebra.term, guessed_roots(change, algebra.scalar(current), algebra.signs))
    found += [t for t in T.subterms(step) if t.op is T.NUMBER] + [T.as_term(1)]
    return [c for c in unique(found) if c.is_scalar and is_defined(algebra, c)][:MOST_LEVELS]


class Ranges:
    """The bounds on the sequences in a statement."""

    def __init__(self, algebra: Algebra, statement: Term) -> None:
        self._bounds: dict[Term, list[tuple[T.Operator, Term]] | None] = {
            first: self._kept(algebra, first) if first.free <= statement.free else None
            for first in sequences_in(statement)
        }
        self.all_defined = None not in self._bounds.values()

    @staticmethod
    def _kept(algebra: Algebra, first: Term) -> list[tuple[T.Operator, Term]] | None:
        """None if a step may leave its domain."""
        t, current, step, start, _ = first.args
        index = T.integer(algebra.names.fresh())
        u = T.real_of_shape(algebra.names.fresh(), start.shape)
        step = T.substitute(step, {t: index, current: u})
        levels = _levels(algebra.fork(), start, u, step) if start.is_scalar else []
        guesses = [(op, c) for c in levels if c.free.isdisjoint([u, index]) for op in (T.GE, T.LE)]
        guesses += [(op, c) for c in levels[:1] for op in (T.GT, T.LT)]
        bounds = [(op, c) for op, c in guesses if holds(algebra, op(start, c))]
        while True:
            inside = algebra.fork()
            assume(inside, [index >= 0, *(op(u, c) for op, c in bounds)])
            if not is_defined(inside, step):
                return None
            kept = [(op, c) for op, c in bounds if _follows(inside, op(step, c))]
            if len(kept) == len(bounds):
                return kept
            bounds = kept

    def assume_in(self, algebra: Algebra, statement: Term) -> bool:
        """State the bounds at the terms that a statement has, and just before. False if none."""
        found = []
        for term in outside_binders(statement):
            bounds = self._bounds.get(at(term, 0)) if term.op is T.ITERATE else None
            for back in range(3) if bounds else ():
                index = algebra.canonical(term.args[4] - back)
                if is_defined(algebra, at(term, index)):
                    found += [op(at(term, index), c) for op, c in bounds or ()]
        assume(algebra, found, "bounds that each step preserves")
        return bool(found)
