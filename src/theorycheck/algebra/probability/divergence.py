"""Means that are finite only under a condition. That of a nonnegative quantity is else infinite."""

from __future__ import annotations

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra.names import Atom
from theorycheck.algebra.probability import statistics
from theorycheck.algebra.probability.growth import has_finite_mean
from theorycheck.algebra.probability.means import Averager
from theorycheck.algebra.probability.setting import (
    Setting,
    Stuck,
    is_average,
    randoms,
    split_exponentials,
)
from theorycheck.algebra.probability.tails import written
from theorycheck.algebra.statements import holds
from theorycheck.algebra.words import tidy
from theorycheck.terms import Term


def with_condition(work: Setting, body: Term, value: sp.Expr) -> tuple[Term, list[Term]]:
    """A mean that is finite under the unproved conditions, if they are necessary; and its needs."""
    algebra, over = work.algebra, randoms(body)
    conditions = list(dict.fromkeys(work.unproved))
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
        return written(work, value), [finite]
    if not (holds(algebra, body >= 0) or (is_trace and body.op is T.TRACE and parts[leading] == 1)):
        raise Stuck
    if holds(algebra, T.NOT(finite)):
        return T.INFINITY, []
    return T.CASES(finite, written(work, value), T.INFINITY), []


def is_infinite(work: Averager, e: sp.Expr) -> bool:
    """Whether `e` is never negative, and has an infinite mean because a part of it has."""
    algebra, over = work.algebra, work.symbols(e)
    if not all(T.has_named_law(x) and not T.is_random(x.args[0]) for x in over):
        return False
    if not over or not algebra.is_nonnegative(e):
        return False
    if e.is_Add:
        return all(map(algebra.is_nonnegative, e.args)) and any(
            is_infinite(work, a) for a in e.args
        )
    factor, e = work.factor_and_rest(e, over)
    if not algebra.is_positive(factor):
        return False
    if halves := work.split(split_exponentials(e), over):
        a, b = (sp.Mul(*half) for half in halves)
        return any(is_infinite(work, x) and _has_mass(work, y) for x, y in ((a, b), (b, a)))
    base, k = e.as_base_exp()
    inner = base.args[0] if isinstance(base, sp.Abs) else base
    # Adding an independent variable to one whose moment is infinite leaves that moment infinite.
    if inner.is_Add and k.is_Rational and k > 0 and (halves := work.split(inner.args, over)):
        return any(is_infinite(work, sp.Abs(sp.Add(*half)) ** k) for half in halves)
    return _has_heavy_law(work, e)


def _has_mass(work: Averager, e: sp.Expr) -> bool:
    """Whether it is never negative, and not always zero."""
    if not work.algebra.is_nonnegative(e):
        return False
    with work.closed_forms_only():
        chance = work.attempt(work.probability, e > 0, work.symbols(e))
    return chance is not None and work.algebra.is_positive(tidy(chance))


def _has_heavy_law(work: Averager, e: sp.Expr) -> bool:
    """For a power or an exponential of an affine function of one standard variable."""
    algebra, (base, k) = work.algebra, e.as_base_exp()
    inner = k if base is sp.E else base.args[0] if isinstance(base, sp.Abs) else base
    law = work.attempt(statistics.law_of, work, inner, work.symbols(inner))
    if law is None or law.is_discrete or not algebra.is_nonzero(law.scale):
        return False
    if base is sp.E:
        return law.family is T.STUDENT
    if work.symbols(k):
        return False
    if law.family is T.STUDENT and algebra.is_nonnegative(k - law.parameters[0]):
        return True
    return law.is_symmetric and algebra.is_nonnegative(-k - 1)  # its density is positive at zero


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
