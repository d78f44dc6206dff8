"""Hypotheses read as bounds on one symbol.

Invertible operations are peeled off the side that holds the symbol, until what is left (the atom)
is the symbol itself, one of its entries, a norm of it or the like. The result only steers the
sampling: every hypothesis is still checked as it was written.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from theorycheck import terms as T
from theorycheck.refute import forms

Signs = Mapping[T.Term, int]
Ranges = tuple[tuple[T.Term, T.Term, T.Term], ...]

_SIDES = {T.LE: 1, T.LT: 1, T.PRECEQ: 1, T.PREC: 1, T.EQ: 0}
_INVERSES = {T.EXP: T.LOG, T.LOG: T.EXP, T.SINH: T.ARSINH, T.TANH: T.ARTANH, T.ARCTAN: T.TAN}


@dataclass(frozen=True)
class Bound:
    """`atom` is at most (`side` 1), at least (-1) or equal to (0) `limit`.

    Matrices are compared in the semidefinite order.
    """

    atom: T.Term
    side: int
    limit: T.Term
    strict: bool = False
    ranges: Ranges = ()
    """It holds for each (index, low, high), the outermost first."""
    needs: tuple[T.Term, ...] = ()
    """What the other symbols must satisfy for the peeling to be right."""
    source: T.Term | None = None

    def moved(self, atom: T.Term, limit: T.Term, sign: int = 1, *needs: T.Term) -> Bound:
        return replace(
            self, atom=atom, limit=limit, side=self.side * sign, needs=self.needs + needs
        )


def unquantified(statement: T.Term) -> tuple[Ranges, T.Term]:
    ranges = []
    while statement.op is T.FOR_ALL:
        index, low, high, statement = statement.args
        ranges.append((index, low, high))
    return tuple(ranges), statement


def quantified(ranges: Ranges, statement: T.Term) -> T.Term:
    for index, low, high in reversed(ranges):
        if index in statement.free:
            statement = T.FOR_ALL(index, low, high, statement)
    return statement


def normalised(hypothesis: T.Term) -> Iterator[T.Term]:
    """The same condition in standard pieces, each relation with its smaller side on the left."""
    ranges, body = unquantified(hypothesis)
    for part in T.conjuncts(body):
        for piece in normalised(part) if part.op is T.FOR_ALL else _standard(T.oriented(part)):
            yield quantified(ranges, piece)


def _standard(relation: T.Term) -> Iterator[T.Term]:
    if relation.op is T.EQ:
        a, b = relation.args
        if not a.is_scalar and (b is a.T or a is b.T):
            yield T.SYMMETRIC(min(a, b, key=lambda side: side.depth))
        elif forms.is_zero(b) and a.op in forms.NORMS and not a.args[0].is_scalar:
            yield T.EQ(a.args[0], T.zeros(a.args[0].shape))
        else:
            yield relation
    elif relation.op in (T.PRECEQ, T.PREC):
        a, b = relation.args
        order = T.LE if relation.op is T.PRECEQ else T.LT
        if a.is_scalar:
            yield order(a, b)
        elif (low := T.identity_factor(a)) is not None:
            yield from (order(low, T.LAMBDA_MIN(b)), T.SYMMETRIC(b))
            if forms.is_zero(low):
                yield from _schur_complement(relation.op, b)
        elif (high := T.identity_factor(b)) is not None:
            yield from (order(T.LAMBDA_MAX(a), high), T.SYMMETRIC(a))
        else:
            yield relation
    elif relation.op in (T.LE, T.LT):
        yield _spread(relation)
    else:
        yield relation


def _spread(relation: T.Term) -> T.Term:
    """A maximum is below a number, or a minimum above it, if every one of its terms is."""
    a, b = relation.args
    if a.op is T.MAX_OVER and a.args[0] not in b.free and T.literal(a.args[1]) == 1:
        return T.FOR_ALL(*a.args[:3], _spread(relation.op(a.args[3], b)))
    if b.op is T.MIN_OVER and b.args[0] not in a.free and T.literal(b.args[1]) == 1:
        return T.FOR_ALL(*b.args[:3], _spread(relation.op(a, b.args[3])))
    return relation


def _schur_complement(order: T.Operator, matrix: T.Term) -> Iterator[T.Term]:
    """What follows for its blocks, if a matrix of four is definite or semidefinite."""
    if matrix.op is T.BLOCKS and matrix.data == 2 and len(matrix.args) == 4:
        corner, beside, below, last = matrix.args
        if corner.shape.rows == corner.shape.cols:
            yield from _standard(order(T.zeros(corner.shape), corner))
            yield from _standard(order(below * T.PSEUDO_INVERSE(corner) * beside, last))


def known_signs(hypotheses: list[T.Term]) -> dict[T.Term, int]:
    """The signs of terms that normalised hypotheses compare with something of known sign."""
    signs: dict[T.Term, int] = {}
    for hypothesis in 2 * hypotheses:
        body = unquantified(hypothesis)[1]
        if body.op in (T.LE, T.LT):
            low, high = body.args
            if forms.sign(low, signs) == 1:
                signs[high] = 1
            elif forms.is_zero(high) or forms.sign(high, signs) == -1:
                signs[low] = -1
    return signs


def isolated(hypothesis: T.Term, symbol: T.Term, signs: Signs) -> list[Bound]:
    """The bounds that a normalised hypothesis sets, if the symbol is on one side only."""
    ranges, body = unquantified(hypothesis)
    if body.op not in _SIDES or any(symbol in end.free for ends in ranges for end in ends):
        return []
    a, b = body.args
    if (symbol in a.free) == (symbol in b.free):
        return []
    atom, limit, side = (a, b, 1) if symbol in a.free else (b, a, -1)
    strict = body.op in (T.LT, T.PREC)
    bound = Bound(atom, side * _SIDES[body.op], limit, strict, ranges, source=hypothesis)
    return peeled(bound, symbol, signs)


def peeled(bound: Bound, symbol: T.Term, signs: Signs) -> list[Bound]:
    uses = [k for k, arg in enumerate(bound.atom.args) if symbol in arg.free]
    inner = None
    if bound.atom is not symbol and len(uses) == 1:
        inner = _peel_arithmetic(bound, uses[0], signs) or _peel_function(bound, symbol, signs)
    if inner is None:
        return [_collapsed(bound)]
    return [found for part in inner for found in peeled(part, symbol, signs)]


def _collapsed(bound: Bound) -> Bound:
    """Where only the limit depends on an index, the tightest of its values."""
    while bound.side and bound.ranges and bound.ranges[-1][0] not in bound.atom.free:
        extreme = (T.MIN_OVER if bound.side > 0 else T.MAX_OVER)(*bound.ranges[-1], bound.limit)
        needs = tuple(quantified(bound.ranges[-1:], need) for need in bound.needs)
        bound = replace(bound, limit=extreme, ranges=bound.ranges[:-1], needs=needs)
    return bound


def _peel_arithmetic(bound: Bound, k: int, signs: Signs) -> list[Bound] | None:
    op, limit, args = bound.atom.op, bound.limit, bound.atom.args
    inside, other = args[k], args[-1 - k]
    if op in (T.NEG, T.TRANSPOSE):
        return [bound.moved(inside, op(limit), -1 if op is T.NEG else 1)]
    if op is T.ADD:
        return [bound.moved(inside, limit - other)]
    if op is T.SUB:
        return [bound.moved(inside, other - limit, -1) if k else bound.moved(inside, limit + other)]
    if op not in (T.MUL, T.DIV, T.POW) or not other.is_scalar:
        return None
    sign = forms.sign(other, signs) if bound.side else 1
    if op is T.POW:
        return _peel_power(bound, k, signs)
    if op is T.DIV and k:
        positive = not bound.side or sign == forms.sign(inside, signs) == 1
        positive = positive and not forms.is_zero(limit)
        needs = [limit > 0] if bound.side == 1 else []
        return [bound.moved(inside, other / limit, -1, *needs)] if positive else None
    if not sign:
        return None
    undone = limit if forms.is_zero(limit) else limit / other if op is T.MUL else other * limit
    return [bound.moved(inside, undone, sign)]


def _peel_power(bound: Bound, k: int, signs: Signs) -> list[Bound] | None:
    base, exponent = bound.atom.args
    limit, value = bound.limit, T.literal(exponent)
    if k:
        grows = base is T.EULER or (T.literal(base) or 0) > 1
        return [bound.moved(exponent, T.LOG(limit) / T.LOG(base))] if grows else None
    direction = forms.sign(exponent, signs)
    if value == 0 or not direction:
        return None
    root = limit ** (1 / value if value is not None else 1 / exponent)
    if forms.sign(base, signs) == 1 or (value is not None and value.denominator > 1):
        needs = [limit >= 0] if bound.side >= 0 else []
        return [bound.moved(base, root, direction, *needs)]
    if value is not None and value % 2 == 0:
        needs = [limit >= 0] if bound.side >= 0 else []
        return [bound.moved(abs(base), root, direction, *needs)]
    if value is not None and value > 0:
        return [bound.moved(base, T.SIGN(limit) * abs(limit) ** (1 / value))]
    return None


def _is_gram_minus_identity(term: T.Term, symbol: T.Term) -> bool:
    if term.op is not T.SUB or T.identity_factor(term.args[1]) is None:
        return False
    return forms.degree(term.args[0], symbol) == 2


def _peel_function(bound: Bound, symbol: T.Term, signs: Signs) -> list[Bound] | None:
    op, limit, side = bound.atom.op, bound.limit, bound.side
    inside = bound.atom.args[0]
    if op in (T.LAMBDA_MIN, T.LAMBDA_MAX) and side == (1 if op is T.LAMBDA_MAX else -1):
        if inside.op is T.DIAG:
            i = T.fresh_index(inside, limit)
            every = (i, T.as_term(1), T.dim_term(inside.shape.rows))
            return [replace(bound, atom=inside.args[0][i], ranges=(*bound.ranges, every))]
        if inside.op in (T.MUL, T.ADD, T.SUB, T.NEG, T.DIV):
            return [bound.moved(inside, limit * T.identity_like(inside))]
    if op is T.SPECTRAL and side == 1 and _is_gram_minus_identity(inside, symbol):
        edge = limit * T.identity_like(inside)
        return [bound.moved(inside, edge), bound.moved(inside, -edge, -1)]
    if not (bound.atom.is_scalar and inside.is_scalar):
        return None
    if op in _INVERSES:
        return [bound.moved(inside, _INVERSES[op](limit))]
    if op is T.SQRT:
        if side < 0:
            return [bound.moved(inside, T.MAX(limit, 0) ** 2)]
        return [bound.moved(inside, limit**2, 1, limit >= 0)]
    if op is T.ABS and side == 1:
        return [bound.moved(inside, limit), bound.moved(inside, -limit, -1)]
    if op is T.ABS and (
        forms.sign(inside, signs) == 1 or (inside.op in (T.ADD, T.SUB) and not side)
    ):
        return [bound.moved(inside, limit, 1, *([] if side else [limit >= 0]))]
    if (op, side) in ((T.MAX, 1), (T.MIN, -1)):
        mine, other = bound.atom.args[:: 1 if symbol in inside.free else -1]
        return [bound.moved(mine, limit, 1, other <= limit if side > 0 else other >= limit)]
    return None
