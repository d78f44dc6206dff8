"""Solving an equation that is linear in its unknown, so that the unknown gets a formula.

A formula is easier to reason with than a hypothesis, and is random if its parts are.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from theorycheck import terms as T


class _NotLinear(Exception):
    pass


def solution(equation: T.Term, name: str) -> T.Term | None:
    """For a number or a vector. It is defined where the solution is unique."""
    unknown = next((s for s in equation.free if T.name_of(s) == name), None)
    if equation.op is not T.EQ or unknown is None or not unknown.is_vector:
        return None
    difference = equation.args[0] - equation.args[1]
    try:
        slope, offset = _parts(difference, unknown)
        if slope is None or offset is None or difference.shape != unknown.shape:
            return None
        if slope.op is T.NEG:
            slope, offset = _negated(slope), _negated(offset)
        offset = _negated(offset)
        if _is_one(slope):
            return offset
        return offset / slope if slope.is_scalar else T.INVERSE(slope) * offset
    except (_NotLinear, T.TermError):
        return None


Parts = tuple[T.Term | None, T.Term | None]


def _parts(term: T.Term, x: T.Term) -> Parts:
    """A and b of `A x + b`, each None if it is zero."""
    if x not in term.free:
        return None, None if term.op is T.ZEROS or T.literal(term) == 0 else term
    if term is x:
        return T.as_term(1) if x.is_scalar else T.identity_like(x), None
    op, args = term.op, term.args
    if op is T.NAMED:
        return _parts(args[0], x)
    if op is T.NEG:
        return _each(_negated, _parts(args[0], x))
    if op in (T.ADD, T.SUB):
        (a, b), second = _parts(args[0], x), _parts(args[1], x)
        c, d = second if op is T.ADD else _each(_negated, second)
        return _sum(a, c), _sum(b, d)
    if op is T.MUL and x not in args[0].free:
        return _each(partial(_times, args[0]), _parts(args[1], x))
    if op in (T.MUL, T.DIV) and x not in args[1].free and args[1].is_scalar:
        factor = args[1] if op is T.MUL else 1 / args[1]
        return _each(partial(_times, factor), _parts(args[0], x))
    raise _NotLinear


def _each(change: Callable[[T.Term], T.Term], parts: Parts) -> Parts:
    a, b = (None if part is None else change(part) for part in parts)
    return a, b


# The solution is shown to the author, so these leave out factors of one and double signs.


def _is_one(term: T.Term) -> bool:
    return term.op is T.IDENTITY or T.literal(term) == 1


def _negated(term: T.Term) -> T.Term:
    return term.args[0] if term.op is T.NEG else T.NEG(term)


def _times(factor: T.Term, term: T.Term) -> T.Term:
    if term.op is T.NEG:
        return _negated(_times(factor, term.args[0]))
    return factor if _is_one(term) and factor.shape.cols == term.shape.cols else factor * term


def _sum(a: T.Term | None, b: T.Term | None) -> T.Term | None:
    if a is None or b is None:
        return b if a is None else a
    return a - b.args[0] if b.op is T.NEG else a + b
