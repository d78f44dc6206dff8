"""Means that are finite only under a condition. That of a nonnegative quantity is else infinite."""

from __future__ import annotations

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra.names import Atom
from theorycheck.algebra.probability.growth import has_finite_mean
from theorycheck.algebra.probability.setting import Setting, Stuck, is_average, randoms
from theorycheck.algebra.probability.univariate import written
from theorycheck.algebra.statements import holds
from theorycheck.terms import Term


def with_condition(
    work: Setting, body: Term, value: sp.Expr, needs: list[Term]
) -> tuple[Term, list[Term]]:
    """A mean that is finite under a condition, where the condition is also necessary."""
    algebra, over = work.algebra, randoms(body)
    conditions = list(dict.fromkeys(work.unproved))
    work.unproved.clear()
    parts = {m: c for m, c in work.parts(algebra.scalar(body), over).items() if m != 1}
    (atom, *others) = work.moving_atoms(sp.Tuple(*parts), over)
    is_polynomial = atom.term in over and all(m.is_polynomial(atom.symbol) for m in parts)
    if others or len(over) > 1 or (len(parts) > 1 and not is_polynomial):
        raise Stuck
    leading = (
        max(parts, key=lambda m: sp.degree(m, atom.symbol)) if is_polynomial else next(iter(parts))
    )
    is_trace = atom.kind == "trace" and all(letter.kind == "inverse" for letter in atom.parts[0])
    is_simple = leading.is_Symbol or leading.is_Pow or isinstance(leading, sp.exp | sp.Abs)
    if not (is_simple and (is_trace or atom.term in over or _is_sum_of_all(atom))):
        raise Stuck
    if not algebra.is_nonzero(parts[leading]):
        raise Stuck
    finite = algebra.term(sp.And(*conditions))
    if is_polynomial and sp.degree(leading, atom.symbol) % 2 and atom.term.args[0].op is T.STUDENT:
        if holds(algebra, T.NOT(finite)):
            raise Stuck
        return written(work, value), [*needs, finite]
    if not (holds(algebra, body >= 0) or (is_trace and body.op is T.TRACE and parts[leading] == 1)):
        raise Stuck
    if holds(algebra, T.NOT(finite)):
        return T.INFINITY, needs
    return T.CASES(finite, written(work, value), T.INFINITY), needs


def _is_sum_of_all(atom: Atom) -> bool:
    """Whether an atom is 1ᵀx or xᵀx, which no fixed factor can make vanish."""
    letters = atom.parts[0] if atom.kind == "word" else ()
    return len(letters) == 2 and all(a.kind == "ones" or T.is_random(a.term) for a in letters)


def between_numbers(term: Term) -> Term:
    """A relation between a number and a mean that may be infinite, as one between numbers."""
    if term.op not in (T.EQ, T.LE, T.LT, T.GE, T.GT):
        return term
    relation = T.oriented(term)
    for k, side in enumerate(relation.args):
        other = relation.args[1 - k]
        if side.op is T.CASES and side.args[2] is T.INFINITY and not _may_be_infinite(other):
            finite, value = side.args[:2]
            sides = [T.CASES(finite, value, 0), other]
            plain = relation.op(*(sides[::-1] if k else sides))
            if k and relation.op is not T.EQ:
                return T.OR(T.NOT(finite), plain)
            return T.AND(finite, plain)
    return term


def is_blunted_by_infinity(setting: Setting, statement: Term) -> bool:
    """Whether an infinite mean could break a statement that holds for every finite value of it."""

    def is_doubtful(term: Term) -> bool:
        if T.INFINITY in term.args:
            return not term.op.bound and term.op is not T.NEG
        if not is_average(term) or term.op is T.PROBABILITY:
            return False
        size = T.FROBENIUS(term.args[0])
        if term.op in (T.VARIANCE, T.COVARIANCE):
            size = size**2 + T.FROBENIUS(term.args[-1]) ** 2
        return not has_finite_mean(setting, size)

    if statement.op in (T.AND, T.OR, T.FOR_ALL):
        parts = (arg for arg in statement.args if arg.kind is not T.Kind.VALUE)
        return any(is_blunted_by_infinity(setting, part) for part in parts)
    if statement.op in (T.EQ, T.LE, T.GE, T.PRECEQ, T.SUCCEQ, T.DISTRIBUTED):
        parts = (term.args[2] for term in T.subterms(statement) if term.op is T.LIMIT)
        return any(is_doubtful(t) for part in parts for t in T.subterms(part) if t.op is T.CASES)
    sides = statement.args
    if statement.op in (T.LT, T.GT):
        small, large = T.oriented(statement).args
        if small is T.INFINITY:
            return True
        sides = (small,) if large.op in (T.MEAN, T.VARIANCE, T.CASES) else sides
    return any(map(is_doubtful, T.subterms(*sides)))


def _may_be_infinite(term: Term) -> bool:
    return any(is_average(part) or part is T.INFINITY for part in T.subterms(term))
