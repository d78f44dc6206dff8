"""Sums and maxima, by reasoning about one term at a time."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import (
    Algebra,
    Range,
    assume,
    relation,
    sums,
    tidy,
)
from theorycheck.algebra.merging import as_one_sum
from theorycheck.algebra.statements import at_any_index, instantiate
from theorycheck.budget import OutOfBudget
from theorycheck.prove.doubts import seems_false
from theorycheck.prove.goals import Account, Goal, Tactic, joined, tactic
from theorycheck.prove.inequalities import by_hypotheses, by_lemmas, is_about_scalars
from theorycheck.terms import Term

MOST_WITNESSES = 4
_OF_TERMS = (T.SUM, T.MIN_OVER, T.HADAMARD, T.ONES, T.DIAG, T.TABLE)


def _ranges_in(algebra: Algebra, e: sp.Expr) -> list[Range]:
    found = [
        algebra.names.ranges[a.parts[0][-1]] for a in algebra.names.atoms_in(e) if sums.is_sum(a)
    ]
    for statement in algebra.assumed:
        if statement.op is T.FOR_ALL and algebra.assumed[statement]:
            found.append(Range(*map(algebra.scalar, statement.args[1:3])))
    for atom in algebra.names.atoms_in(e):
        if atom.kind == "range" and atom.term.op is T.MAX_OVER:
            found.append(algebra.names.ranges[atom.parts[0][0]])
    return [over for over in dict.fromkeys(found) if sums.counts_forwards(algebra, over)][:2]


def _rearrangements(
    algebra: Algebra, gap: sp.Expr, index: Term
) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """Pairs of a body and a remainder, with gap = Σ body + remainder under the hypotheses."""
    low, high = algebra.names.ranges[index]
    yield as_one_sum(algebra, gap, index, fully=False)
    body, rest = as_one_sum(algebra, gap, index, fully=True)
    yield body, rest
    if algebra.is_positive(high - low + 1):
        yield body + rest / (high - low + 1), sp.S.Zero
    # Weights with a known total, such as probabilities, can carry the remainder instead.
    weights = []
    for statement in algebra.assumed:
        if statement.op is T.EQ and statement.args[0].is_scalar and algebra.assumed[statement]:
            plain = algebra.fork()
            plain.values.clear()
            plain.forget_forms()
            part, constant = as_one_sum(
                plain, plain.scalar(statement.args[0] - statement.args[1]), index, True
            )
            if part != 0 and algebra.is_nonzero(constant):
                weights.append(tidy(-part / constant))
    yield from ((body + rest * weight, sp.S.Zero) for weight in weights)
    for first, second in product(weights, weights):
        if first != second:
            yield body + rest * first + first - second, sp.S.Zero


def _speaks_of_terms(goal: Goal) -> bool:
    """Norms are sums as well, but the lemmas about them are the better first try."""
    written = any(term.op in _OF_TERMS for term in T.subterms(goal.statement))
    return written or any(statement.op is T.FOR_ALL for statement in goal.algebra.assumed)


@tactic(18, share=0.15, when=_speaks_of_terms)
@tactic(21, share=0.15, when=lambda goal: not _speaks_of_terms(goal))
def plainly_term_by_term(goal: Goal) -> Account | None:
    return _term_by_term(goal, by_hypotheses)


@tactic(22, share=0.4)
def term_by_term(goal: Goal) -> Account | None:
    return _term_by_term(goal, by_lemmas) if goal.depth <= 1 else None


def _term_by_term(goal: Goal, method: Tactic) -> Account | None:
    algebra, statement = goal.algebra, goal.statement
    if statement.op not in (T.LE, T.EQ) or not is_about_scalars(statement):
        return None
    small, large = map(algebra.scalar, statement.args)
    has_root = any(f.is_Pow and f.exp == sp.S.Half for f in sp.Mul.make_args(small))
    if (
        has_root
        and algebra.is_nonnegative(large)
        and (statement.op is T.LE or algebra.is_nonnegative(small))
    ):
        small, large = small**2, large**2
    for over in _ranges_in(algebra, large - small):
        inner, index = at_any_index(algebra, over)
        for body, rest in dict.fromkeys(_rearrangements(algebra, large - small, index)):
            if not algebra.names.depends(body, index):
                continue
            parts = ((inner, tidy(body)), (algebra, tidy(rest)))
            steps = (
                _briefly(method, Goal(a.fork(), statement.op(0, a.term(e)), goal.depth + 1))
                for a, e in parts
            )
            if (account := joined("comparison term by term", steps)) is not None:
                return account
    return None


def _briefly(method: Tactic, goal: Goal) -> Account | None:
    budget = goal.algebra.budget
    goal.algebra.budget = budget.share(budget.left / 2)
    with suppress(OutOfBudget):
        hopeless = method is by_lemmas and seems_false(goal.algebra, goal.statement)
        return None if hopeless else method(goal)
    return None


@tactic(25, share=0.4)
def at_extreme_terms(goal: Goal) -> Account | None:
    """A maximum is attained, and a mean of terms lies between the least and the greatest."""
    algebra = goal.algebra
    if not is_about_scalars(goal.statement) or goal.depth > 1:
        return None
    waiting = algebra.names.atoms_in(relation(algebra, goal.statement))
    witnesses: list[Term] = []
    while waiting and len(witnesses) < MOST_WITNESSES:
        atom = waiting.pop(0)
        if atom.kind != "range" or atom.term.op is T.PRODUCT:
            continue
        bound, low, high, body = atom.term.args
        over = algebra.names.ranges[bound]
        if not algebra.is_nonnegative(over.high - over.low):
            continue
        for compare in (T.EQ,) if atom.term.op is T.MAX_OVER else (T.LE, T.GE):
            algebra, index = at_any_index(algebra, over)
            witnesses.append(index)
            term = T.substitute(body, {bound: index})
            assume(
                algebra,
                [compare(atom.term, term if compare is T.EQ else (high - low + 1) * term)],
                "",
            )
            if compare is T.EQ:
                waiting += [
                    a for a in algebra.names.atoms_in(algebra.scalar(term)) if index in a.term.free
                ]
    if not witnesses:
        return None
    instantiate(algebra, witnesses)
    extreme = Goal(algebra, goal.statement, goal.depth)
    account = by_lemmas(extreme)
    return joined("the extreme term", [term_by_term(extreme) if account is None else account])
