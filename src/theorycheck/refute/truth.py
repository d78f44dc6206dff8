"""Rigorous truth of statements, with square roots put off so that exact ties stay exact."""

from __future__ import annotations

from functools import lru_cache

from theorycheck import terms as T
from theorycheck.evaluate import Exact

_EUCLIDEAN = (T.L2, T.FROBENIUS)
_ORDER = (T.EQ, T.NE, T.LE, T.LT, T.GE, T.GT)
_NEVER_NEGATIVE = (T.ABS, T.L0, T.L1, T.L_INFINITY, T.MAX_ENTRY, T.ROW_SUM, T.COLUMN_SUM)


def truth(scope: Exact, statement: T.Term) -> bool | None:
    """True or false, or None if the statement is defined and the balls cannot tell."""
    statement = without_roots(statement)
    outcome = scope.attempt(statement)
    if outcome is None and statement.op in _ORDER:
        left, right = (_square(scope, side) for side in statement.args)
        if left is not None and right is not None:
            return scope.attempt(statement.op(left, right))
    return outcome


@lru_cache(maxsize=256)
def without_roots(term: T.Term) -> T.Term:
    """The same term, in which a squared norm is an inner product."""

    def rule(node: T.Term) -> T.Term:
        if node.op is T.POW and node.args[0].op in _EUCLIDEAN:
            exponent, x = T.literal(node.args[1]), node.args[0].args[0]
            if exponent is not None and exponent % 2 == 0:
                return T.INNER(x, x) ** (exponent / 2)
        return node

    done: dict[T.Term, T.Term] = {}

    def visit(node: T.Term) -> T.Term:
        # Solvers recognise their problems by form, and a symbol's law is part of its identity.
        if node not in done:
            formula = node.op.exact is not None and node not in node.free
            done[node] = rule(node.with_args(map(visit, node.args))) if formula else node
        return done[node]

    return visit(term)


def _square(scope: Exact, term: T.Term) -> T.Term | None:
    """The square of a defined scalar that is certainly not negative, with its roots cancelled."""
    if not term.is_scalar:
        return None
    if term.op in _EUCLIDEAN:
        return T.INNER(term.args[0], term.args[0])
    if term.op is T.SQRT:
        return term.args[0]
    if term.op in (T.MUL, T.DIV):
        first, second = (_square(scope, factor) for factor in term.args)
        if first is not None and second is not None:
            return term.op(first, second)
    if term.op is T.ABS and (inside := _square(scope, term.args[0])) is not None:
        return inside
    return term * term if term.op in _NEVER_NEGATIVE or scope.attempt(term >= 0) else None
