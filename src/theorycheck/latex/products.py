"""Products and quotients, and the places where their spelling leaves the grouping open."""

from __future__ import annotations

from functools import cache, reduce
from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import spanning
from theorycheck.latex.names import Cursor
from theorycheck.latex.source import ReadError, Token, blame

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

_MAX_REGROUPED = 24
_ARRAY_PRODUCTS = {r"\odot": T.HADAMARD, r"\circ": T.HADAMARD, r"\otimes": T.KRONECKER}
_ENDS = V.OPERATIONS | V.RELATIONS | V.SEPARATORS


def starts_factor(cursor: Cursor) -> bool:
    return not cursor.done and cursor.next not in _ENDS


def product(reader: Reader, cursor: Cursor) -> T.Term:
    """Everything up to the next + or -."""
    factors, where = factors_of(reader, cursor)
    with blame(where):
        value = multiplied(factors)
    first = cursor.next
    while cursor.next in _ARRAY_PRODUCTS:
        sign = cursor.take()
        others, where = factors_of(reader, cursor)
        crowded = any(sum(not f.is_scalar for f in side) > 1 for side in (factors, others))
        if sign.text == r"\circ" and (value.is_scalar or multiplied(others).shape != value.shape):
            raise ReadError(r"\circ is read only as the entrywise product of two arrays", sign)
        if crowded and sign.text == r"\otimes" and reader.names.habits is not None:
            # By custom A B \otimes C D has its products first, but A \otimes B x may not.
            with blame(sign):
                crowded = value.is_vector or multiplied(others).is_vector
        if crowded or sign.text != first:
            raise ReadError(f"{sign.typed} beside another product needs brackets", sign)
        with blame(sign):
            value = _ARRAY_PRODUCTS[sign.text](value, multiplied(others))
    return value


def factors_of(reader: Reader, cursor: Cursor) -> tuple[list[T.Term], Token | None]:
    start = cursor.at
    factors = [reader.factor(cursor)]
    while True:
        if cursor.skip(r"\cdot", r"\times", "*"):
            sign, factor = cursor.last, _operand(reader, cursor)
            if factor.is_vector and not factor.is_scalar and factors[-1].shape == factor.shape:
                if sign.text != r"\cdot":
                    raise ReadError(f"{sign.typed} of two vectors has several meanings", sign)
                if sum(not f.is_scalar for f in factors) > 1:
                    factors = [multiplied(factors)]
                factor = T.INNER(factors.pop(), factor)
            factors.append(factor)
        elif cursor.skip("/"):
            sign, bottom = cursor.last, _operand(reader, cursor)
            # By custom t^2/2\sigma^2 has a product below, whereas 1/2 x may not.
            customary = reader.names.habits is not None and T.literal(factors[-1]) is None
            while customary and T.literal(bottom) is not None and is_letter_next(cursor):
                bottom *= reader.factor(cursor)
            if starts_factor(cursor) and not _stays_above(reader, factors[-1], cursor):
                raise ReadError(
                    r"a product after / has two readings: write \frac, or add brackets", sign
                )
            with blame(sign):
                factors = [quotient(multiplied(factors), bottom)]
        elif starts_factor(cursor):
            _refuse_run_of_numbers(cursor, factors[-1])
            factors.append(reader.factor(cursor))
        else:
            return factors, spanning(cursor.tokens[start : cursor.at])


def _stays_above(reader: Reader, top: T.Term, cursor: Cursor) -> bool:
    r"""Whether what follows `1/n` cannot belong below the line: `\sum_i x_i`, or an array."""
    if T.literal(top) is None:
        return False
    if cursor.next in (r"\sum", r"\int"):
        return True
    return not reader.factor(Cursor(cursor.tokens, cursor.at)).is_scalar


def is_letter_next(cursor: Cursor) -> bool:
    return not cursor.done and cursor.peek().kind == "name" and not cursor.peek().word


def _operand(reader: Reader, cursor: Cursor) -> T.Term:
    return -reader.factor(cursor) if cursor.skip("-") else reader.factor(cursor)


def _refuse_run_of_numbers(cursor: Cursor, before: T.Term) -> None:
    last, token = cursor.last, cursor.peek()
    if last.kind != "digit":
        return
    if token.kind == "digit" and (before.op is T.NUMBER or last.end == token.start):
        raise ReadError(r"two numbers stand side by side: add braces or \cdot", token)
    if token.text == r"\frac" and before.op is T.NUMBER:
        ahead = Cursor(cursor.tokens, cursor.at + 1)
        if all(t.kind == "digit" for t in (*ahead.argument(), *ahead.argument())):
            raise ReadError(r"this may be a mixed number or a product: add + or \cdot", token)


def quotient(top: T.Term, bottom: T.Term) -> T.Term:
    if not bottom.is_scalar:
        raise ReadError(f"division by {bottom} ({bottom.shape}) has no single meaning")
    return top / bottom


def multiplied(factors: list[T.Term]) -> T.Term:
    """From the left if that fits, else in any grouping that does: all have the same value."""
    try:
        return reduce(T.MUL, factors)
    except T.ShapeError:
        if len(factors) > _MAX_REGROUPED:
            raise ReadError("this product is too long to regroup: add brackets") from None
        regrouped = _regrouped(factors)
        if regrouped is None:
            raise
        return regrouped


def _regrouped(factors: list[T.Term]) -> T.Term | None:
    @cache
    def run(start: int, stop: int) -> T.Term | None:
        if stop - start == 1:
            return factors[start]
        for middle in range(stop - 1, start, -1):
            a, b = run(start, middle), run(middle, stop)
            if a is None or b is None:
                continue
            if a.is_scalar or b.is_scalar or a.shape.cols == b.shape.rows:
                return a * b
        return None

    return run(0, len(factors))
