"""What must hold for a whole term to be defined."""

from __future__ import annotations

from functools import lru_cache

from theorycheck import terms as T
from theorycheck.terms import Term

_RANGES = {T.SUM, T.PRODUCT, T.MAX_OVER, T.MIN_OVER, T.FOR_ALL}


@lru_cache(maxsize=4096)
def conditions(term: Term) -> tuple[Term, ...]:
    """Statements that hold wherever `term` is defined, inner ones first.

    For a term made of formulas they are also enough. That a mean, a limit, an integral or a
    minimiser exists cannot be said this way, and is left out.
    """
    return tuple(dict.fromkeys([*_of_arguments(term), *term.domain()]))


def _of_all(*terms: Term) -> list[Term]:
    return [condition for term in terms for condition in conditions(term)]


def _throughout(index: Term, low: Term, high: Term, inner: list[Term]) -> list[Term]:
    nonempty = T.literal(low) in (0, 1) and high.op is T.SYMBOL and high.data.sort == "natural"
    obvious = (index >= low, index <= high)
    return [
        c if nonempty and index not in c.free else T.FOR_ALL(index, low, high, c)
        for c in inner
        if c not in obvious
    ]


def _of_arguments(term: Term) -> list[Term]:
    op, args = term.op, term.args
    if op is T.NAMED:
        return _of_all(args[0])
    if op in _RANGES:
        index, low, high, body = args
        return _of_all(low, high) + _throughout(index, low, high, _of_all(body))
    if op is T.TABLE:
        i, j, rows, cols, body = args
        one = T.as_term(1)
        return _throughout(i, one, rows, _throughout(j, one, cols, _of_all(body)))
    if op is T.CASES:
        test, then, otherwise = args
        return [
            *conditions(test),
            *(T.OR(T.NOT(test), c) for c in conditions(then)),
            *(T.OR(test, c) for c in conditions(otherwise)),
        ]
    if op in (T.DERIVATIVE, T.HESSIAN):
        x, body, point = args
        return _of_all(point, T.substitute(body, {x: point}))
    if op in T.AVERAGES or op in (T.CONDITIONAL_MEAN, T.DISTRIBUTED, T.INDEPENDENT):
        return [c for c in _of_all(*args) if not T.is_random(c)]
    if op is T.ARGMIN:  # it exists, so it is feasible, and the objective is defined there
        x, *parts = args
        inner = [*_of_all(*parts), *T.conjuncts(parts[1])]
        return [T.substitute(condition, {x: term}) for condition in inner]
    if op in (T.LIMIT, T.RATE):
        return [c for c in _of_all(*args[1:]) if args[0] not in c.free]
    return _of_all(*(arg for k, arg in enumerate(args) if k not in op.bound + op.scope))
