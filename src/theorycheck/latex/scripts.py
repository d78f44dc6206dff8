"""Subscripts and superscripts on a value, and the range of an index."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import spanning, split, texts
from theorycheck.latex.names import Scripts, spelling
from theorycheck.latex.source import ReadError, Tokens, blame

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

_WHOLE_AXIS = ([":"], [r"\cdot"], ["*"], [r"\bullet"])


def apply(reader: Reader, value: T.Term, scripts: Scripts) -> T.Term:
    habits = reader.names.habits
    if scripts.primes == 1 and habits is not None and habits.primes_transpose:
        return apply(reader, value, scripts._replace(primes=0)).T
    if scripts.primes:
        raise ReadError(rf"the prime on {value} is not understood: a transpose is ^\top")
    if scripts.lower:
        with blame(spanning(scripts.lower)):
            entry = _subscripted(reader, value, scripts.lower)
        if entry.op is T.ENTRY and scripts.upper:
            upper, square = texts(scripts.upper), value.shape.rows == value.shape.cols
            of_matrix = upper[-1] in V.TRANSPOSES | {"+", r"\dagger"}
            if of_matrix or (square and (scripts.upper_first or upper[0] == "-")):
                raise ReadError(
                    "the superscript may apply to the matrix or its entry: add brackets"
                )
        value = entry
    if scripts.upper:
        with blame(spanning(scripts.upper)):
            value = _raised(reader, value, scripts.upper)
    return value


def is_transpose(reader: Reader, value: T.Term, upper: Tokens) -> bool:
    if len(upper) != 1 or upper[0].text not in V.TRANSPOSES:
        return False
    if not reader.knows(upper[0].text):
        is_number = all(part.is_scalar for part in T.subterms(value))
        if upper[0].text == "T" and is_number and value.op in (T.ADD, T.SUB, T.DIV, T.NUMBER):
            raise ReadError("T has no declaration", upper[0], missing="T")
        return True
    if value.shape.rows == value.shape.cols != 1:
        raise ReadError(r"T is declared, so ^T may be a power: write ^\top, or ^{(T)}")
    return not value.is_scalar


def _raised(reader: Reader, value: T.Term, upper: Tokens) -> T.Term:
    if is_transpose(reader, value, upper):
        return value.T
    if upper[0].text == "-" and is_transpose(reader, value, upper[1:]):
        return (value**-1).T
    if texts(upper) == ["+"] and value.is_scalar and value.op is T.SUB:
        return T.MAX(value, 0)
    if texts(upper) == ["+"] and value.is_vector:
        raise ReadError(r"^+ may be a positive part here: write \max(x, 0), or ^\dagger")
    if texts(upper) in (["+"], [r"\dagger"]):
        return T.PSEUDO_INVERSE(value)
    if texts(upper) == ["*"]:
        raise ReadError(f"{value}^* has no declaration")
    if texts(upper) == ["("] and value.op in (T.SYMBOL, T.RANDOM, T.NAMED):
        label = spelling(upper[0].inside)
        if label != "T" and re.fullmatch(r"\w+([+-]\d)?", label):
            raise ReadError(f"{value}^{{({label})}} has no declaration")
    exponent = reader.expression(upper)
    if value is T.EULER and not exponent.is_scalar:
        return T.EXP(exponent)
    if (value.is_vector and not value.is_scalar) or not exponent.is_scalar:
        raise ReadError(r"a power of a vector is not defined: write x \odot x, or \|x\|_2^2")
    power = T.literal(exponent)
    is_root = value.op is T.NAMED and value.args[0].op is T.SQRT and value.is_scalar
    if reader.names.habits is not None and is_root and power and power > 0 and power % 2 == 0:
        # The prose defined the square, as in S^2 = ..., and the root is only our way to name it.
        square = value.args[0].args[0]
        return T.named(f"{{{value}}}^{{{power}}}", square if power == 2 else square ** (power / 2))
    return value**exponent


def index(reader: Reader, tokens: Tokens) -> T.Term:
    """An expression in which an undeclared letter stands for every index."""
    for token in tokens:
        if re.fullmatch(r"[a-z]|\\ell", token.text) and not reader.knows(token.text):
            if reader.role == "definition":
                reason = f"the index {token.text} has no declaration"
                raise ReadError(reason, token, missing=token.text)
            sort = T.natural if reader.role == "claim" else T.integer
            reader.free_indices[token.text] = sort(token.text)
    value = reader.expression(tokens)
    if not value.is_scalar:
        raise ReadError(f"{value} ({value.shape}) cannot be an index", spanning(tokens))
    return value


def _position(reader: Reader, tokens: Tokens, size: T.Dim) -> T.Term:
    value = index(reader, tokens)
    fixed = T.literal(value)
    if fixed is not None and (fixed.denominator > 1 or fixed < 1 or (size - fixed).is_negative):
        raise ReadError(f"there is no entry {value}: entries count from 1 to {size}")
    return value


def _subscripted(reader: Reader, value: T.Term, lower: Tokens) -> T.Term:
    if texts(lower) == ["+"]:
        return T.MAX(value, 0)
    if value.is_scalar:
        raise ReadError(
            f"{value} is a scalar, and {value}_{{{spelling(lower)}}} has no declaration"
        )
    if value.is_vector:
        letters = [token for token in lower if token.kind == "name"]
        if "," in texts(lower) or (len(lower) > 1 and len(letters) == len(lower)):
            raise ReadError(f"{value} is a vector, and takes one index")
        return value[_position(reader, lower, value.shape.rows)]
    parts = split(lower, ",")
    if len(parts) == 1 and len(lower) == 2:
        parts = [[token] for token in lower]
    elif len(parts) == 1 and ":" in (lower[0].text, lower[-1].text):
        k = 1 if lower[0].text == ":" else -1
        parts = [list(lower[:k]), list(lower[k:])]
    if len(parts) == 1 and value.shape.rows == 1:
        return value.T[_position(reader, lower, value.shape.cols)]
    if len(parts) != 2:
        raise ReadError(
            f"{value} is a matrix: write _{{ij}} for an entry, _{{i:}} for a row "
            "or _{:j} for a column"
        )
    (row, column), (rows, cols) = parts, value.shape
    if texts(column) in _WHOLE_AXIS:
        return T.ROW(value, _position(reader, row, rows))
    if texts(row) in _WHOLE_AXIS:
        return T.COLUMN(value, _position(reader, column, cols))
    return value[_position(reader, row, rows), _position(reader, column, cols)]


_INDEXING = {T.COMPONENT, T.ENTRY, T.ROW, T.COLUMN, T.MEMBER, T.EIGENVALUE, T.SINGULAR_VALUE}


def _shift(position: T.Term, variable: T.Term) -> int | None:
    """The c for which `position` is `variable + c`."""
    if position is variable:
        return 0
    if position.op in (T.ADD, T.SUB) and position.args[0] is variable:
        step = T.literal(position.args[1])
        if step is not None and step.denominator == 1:
            return int(step) if position.op is T.ADD else -int(step)
    return None


def range_from_shapes(
    variable: T.Term, body: T.Term, shifts: bool = False
) -> tuple[T.Term, T.Term]:
    """The first and last value of an index. With `shifts`, it may be used as in `x_{i+1}`."""
    uses = {
        (_shift(bound.args[0], variable), bound.args[1]): None
        for term in T.subterms(body)
        if term.op in _INDEXING and variable in term.free
        for bound in term.domain()
        if bound.op is T.LE and variable in bound.args[0].free
    }
    offsets = [offset for offset, _ in uses if offset is not None]
    ends = list(dict.fromkeys(size for _, size in uses))
    if len(ends) != 1 or len(offsets) < len(uses) or (any(offsets) and not shifts):
        raise ReadError(f"the range of {variable} does not follow from the shapes: write it out")
    last = ends[0] - max(offsets) if max(offsets) > 0 else ends[0]
    return T.as_term(1 - min(0, *offsets)), last
