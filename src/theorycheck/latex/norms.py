"""Absolute values, norms and inner products, by their brackets and subscripts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import sizes
from theorycheck.latex.groups import texts
from theorycheck.latex.names import Cursor
from theorycheck.latex.source import ReadError, Token, Tokens

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

_NORM_NAMES = {
    **dict.fromkeys(("F", "Fro", "fro", "Frob", "HS"), "F"),
    **dict.fromkeys(("op", "spec", r"2\to2"), "op"),
    **dict.fromkeys(("*", "nuc", "tr"), "*"),
    "max": "max",
}


def single_bars(reader: Reader, token: Token) -> T.Term:
    value = reader.expression(token.inside)
    if value.is_scalar:
        return T.ABS(value)
    if reader.names.habits is not None and value.shape.rows == value.shape.cols:
        return T.DETERMINANT(value)
    if not value.is_vector:
        raise ReadError(rf"|{value}| may be a determinant or a norm: write \det, or \|...\|")
    doubt = rf"|{value}| may be a norm, or taken entry by entry: write \|...\|_2, or an index"
    return T.L2(value) if reader.second_reading(token, doubt) else T.ABS(value)


def norm(reader: Reader, value: T.Term, lower: Tokens) -> T.Term:
    label = "".join(token.word or token.text for token in lower)
    if reader.names.habits is not None and 1 not in value.shape:
        label = dict(reader.names.habits.matrix_norms).get(label, label)
    if not label:
        if 1 not in value.shape:
            raise ReadError(f"the norm of the matrix {value} needs a subscript, such as F or 2")
        return T.norm(value, 2)
    if label in _NORM_NAMES:
        if label == "F" and value.is_vector and reader.knows("F"):
            raise ReadError("F is declared, so this norm has two readings")
        if label == "*" and value.is_vector:
            raise ReadError(r"\|x\|_* of a vector may be a dual norm: give its order")
        return T.norm(value, _NORM_NAMES[label])
    if texts(lower[:2]) == [r"\ell", "_"] and not reader.knows(r"\ell") and value.is_vector:
        return norm(reader, value, Cursor(lower, 2).argument() if len(lower) == 3 else lower[:1])
    order = reader.expression(lower)
    if order.is_scalar:
        return T.norm(value, order)
    if not value.is_vector:
        raise ReadError("a weighted norm of a matrix has more than one usual meaning")
    return T.named(r"\|#1\|_{#2}", T.SQRT(value.T * order * value), value, order)


def inner_product(reader: Reader, parts: list[list[Token]], cursor: Cursor) -> T.Term:
    x, y = sizes.fit_zeros(*map(reader.expression, parts))
    if not cursor.skip("_"):
        return T.INNER(x, y)
    lower = cursor.argument()
    if _NORM_NAMES.get("".join(token.word or token.text for token in lower)) == "F":
        return T.INNER(x, y)
    weights = reader.expression(lower)
    if weights.is_scalar or not x.is_vector:
        raise ReadError("this subscript on an inner product is not understood")
    return T.named(r"\langle #1, #2 \rangle_{#3}", x.T * weights * y, x, y, weights)
