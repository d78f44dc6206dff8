"""A convex term as a weighted sum of pieces that the solvers know, whatever its spelling."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from theorycheck import terms as T
from theorycheck.terms import Term
from theorycheck.terms.convexity import degree, squared_array

Range = tuple[Term, Term, Term]
"""(index, low, high)"""


class Piece(NamedTuple):
    """The sum, over `ranges`, of `weight` times a function of `arguments`:

    - polynomial: the argument itself, of degree at most 2;
    - product: the inner product of two affine arrays, which may be the same;
    - entrywise peak: the sum, over the entries, of the largest of some affine arrays;
    - peak: the largest entry of some affine arrays;
    - norm: the Euclidean norm of an affine array;
    - curved: the argument itself, which is anything else.
    """

    kind: Literal["polynomial", "product", "entrywise peak", "peak", "norm", "curved"]
    weight: Term
    arguments: tuple[Term, ...]
    ranges: tuple[Range, ...]

    def summed(self, term: Term) -> Term:
        total = self.weight * term
        for bounds in reversed(self.ranges):
            total = T.SUM(*bounds, total)
        return total


@lru_cache(maxsize=256)
def pieces(term: Term, x: Term) -> tuple[Piece, ...]:
    return tuple(_split(T.unfold(term), x, T.as_term(1), ()))


def _split(term: Term, x: Term, weight: Term, ranges: tuple[Range, ...]) -> Iterator[Piece]:
    op, args = term.op, term.args
    if degree(term, x) <= 1:
        yield Piece("polynomial", weight, (term,), ranges)
    elif op in (T.ADD, T.SUB):
        yield from _split(args[0], x, weight, ranges)
        yield from _split(args[1], x, weight if op is T.ADD else -weight, ranges)
    elif op is T.NEG:
        yield from _split(args[0], x, -weight, ranges)
    elif op is T.DIV and x not in args[1].free:
        yield from _split(args[0], x, weight / args[1], ranges)
    elif op is T.MUL and args[0].is_scalar and any(x not in arg.free for arg in args):
        moving, factor = args if x in args[0].free else args[::-1]
        yield from _split(moving, x, weight * factor, ranges)
    elif op is T.SUM and _can_enter(term, x, weight, ranges):
        yield from _split(args[3], x, weight, (*ranges, (args[0], args[1], args[2])))
    else:
        yield _atom(term, x, weight, ranges)


def _can_enter(term: Term, x: Term, weight: Term, ranges: tuple[Range, ...]) -> bool:
    """Whether a range is finite and fixed, and its index captures nothing."""
    index, *ends = term.args[:3]
    outer = {x, *(bounds[0] for bounds in ranges)}
    fixed = all(outer.isdisjoint(end.free) for end in ends)
    return fixed and index not in outer | weight.free and T.INFINITY not in T.subterms(*ends)


def _atom(term: Term, x: Term, weight: Term, ranges: tuple[Range, ...]) -> Piece:
    op, args = term.op, term.args
    squared = squared_array(term)
    if squared is not None and degree(squared, x) <= 1:
        return Piece("product", weight, (squared, squared), ranges)
    if op in (T.MUL, T.INNER) and all(degree(arg, x) == 1 for arg in args):
        return Piece("product", weight, (args[0].T if op is T.MUL else args[0], args[1]), ranges)
    if degree(term, x) == 2:
        return Piece("polynomial", weight, (term,), ranges)
    if op is T.MAX_OVER and (column := _as_column(term, x)) is not None:
        return Piece("peak", weight, column, ranges)
    if all(degree(arg, x) <= 1 for arg in args):
        u = args[0]
        if op in (T.ABS, T.L1) or (op in (T.L2, T.FROBENIUS) and u.is_scalar):
            return Piece("entrywise peak", weight, (u, -u), ranges)
        if op is T.MAX:
            return Piece("entrywise peak", weight, args, ranges)
        if op is T.MIN:
            return Piece("entrywise peak", -weight, (-u, -args[1]), ranges)
        if op in (T.L_INFINITY, T.MAX_ENTRY):
            return Piece("peak", weight, (u, -u), ranges)
        if op in (T.L2, T.FROBENIUS) and not ranges:
            return Piece("norm", weight, (u,), ranges)
    return Piece("curved", weight, (term,), ranges)


def _as_column(term: Term, x: Term) -> tuple[Term, ...] | None:
    """The affine arrays whose largest entry is a maximum over an index from 1."""
    index, low, high, body = term.args
    inner = body.args[0] if body.op is T.ABS else body
    if T.literal(low) != 1 or degree(inner, x) > 1:
        return None
    try:
        column = T.TABLE(index, T.fresh_index(term), high, 1, inner)
    except T.TermError:
        return None
    return (column,) if inner is body else (column, -column)


def sole_affine_part(term: Term, x: Term) -> Term | None:
    """The affine scalar through which alone the term depends on x, as in log(1 + exp(aᵀx))."""
    if degree(term, x) <= 1:
        return term if term.is_scalar else None
    if term.op.bound:
        return None
    parts = {sole_affine_part(arg, x) for arg in term.args if x in arg.free}
    return parts.pop() if len(parts) == 1 else None
