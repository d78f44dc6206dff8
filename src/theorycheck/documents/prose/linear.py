"""Solving an equation that is linear in its unknown, so that the unknown gets a formula.

A formula is easier to reason with than a hypothesis, and is random if its parts are.
"""

from __future__ import annotations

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
        return -offset / slope if slope.is_scalar else -(T.INVERSE(slope) * offset)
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
        return _scaled(T.as_term(-1), _parts(args[0], x))
    if op in (T.ADD, T.SUB):
        (a, b), second = _parts(args[0], x), _parts(args[1], x)
        c, d = second if op is T.ADD else _scaled(T.as_term(-1), second)
        return _sum(a, c), _sum(b, d)
    if op is T.MUL and x not in args[0].free:
        return _scaled(args[0], _parts(args[1], x))
    if op in (T.MUL, T.DIV) and x not in args[1].free and args[1].is_scalar:
        return _scaled(args[1] if op is T.MUL else 1 / args[1], _parts(args[0], x))
    raise _NotLinear


def _scaled(factor: T.Term, parts: Parts) -> Parts:
    a, b = (None if part is None else factor * part for part in parts)
    return a, b


def _sum(a: T.Term | None, b: T.Term | None) -> T.Term | None:
    return a if b is None else b if a is None else a + b
