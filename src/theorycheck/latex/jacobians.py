"""The derivative of a vector by a vector, where its two layouts make the same claim."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import draws
from theorycheck.latex.groups import cut, texts
from theorycheck.latex.names import whole_name
from theorycheck.latex.source import Tokens

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader


def equation(reader: Reader, left: Tokens, right: Tokens) -> T.Term | None:
    r"""`\partial y / \partial u = S` for an S that is symmetric by its form; or None."""
    top, _, bottom = cut(left, ("/",))
    if texts(left) == [r"\frac", "{", "{"]:
        top, bottom = list(left[1].inside), list(left[2].inside)
    parts = [part[1:] for part in (top, bottom) if texts(part[:1]) == [r"\partial"]]
    if reader.names.habits is None or len(parts) < 2 or not all(map(whole_name, parts)):
        return None
    y, u = map(reader.expression, parts)
    if y.is_scalar or not y.is_vector or y.shape != u.shape:
        return None
    value = reader.expression(right)
    if value.is_scalar or not _is_symmetric(T.unfold(value)):
        return None
    draws.hold_fixed(y, u)
    shape = T.Shape(y.shape.rows, y.shape.rows)
    entries = T.table(shape, lambda i, j: T.derivative(y[i], u)[j], y, u)
    return T.EQ(T.named(r"\frac{\partial #1}{\partial #2}", entries, y, u), value)


def _is_symmetric(term: T.Term) -> bool:
    if term.is_scalar or term.op in (T.IDENTITY, T.DIAG):
        return True
    if term.op in (T.ADD, T.SUB, T.NEG, T.DIV, T.INVERSE):
        return all(map(_is_symmetric, term.args))
    if term.op is not T.MUL:
        return False
    arrays = _arrays_in(term)
    pairs = zip(arrays, reversed(arrays), strict=True)
    return all(a.T is b or a is b.T or (a is b and _is_symmetric(a)) for a, b in pairs)


def _arrays_in(product: T.Term) -> list[T.Term]:
    if product.is_scalar:
        return []
    if product.op is not T.MUL:
        return [product]
    return [array for factor in product.args for array in _arrays_in(factor)]
