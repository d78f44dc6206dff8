"""The sets that a symbol can be declared in, or said to lie in."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from theorycheck import terms as T
from theorycheck.latex.groups import spanning, split, texts
from theorycheck.latex.names import Cursor, spelling
from theorycheck.latex.source import ReadError, Token, Tokens

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

_Test = Callable[[T.Term], list[T.Term]]
_REALS = (r"\mathbb{R}", r"\mathbf{R}", r"\mathrm{R}")
_SIGNS: dict[str, _Test] = {
    "": lambda x: [],
    ">0": lambda x: [x > 0],
    "++": lambda x: [x > 0],
    r"\ge0": lambda x: [x >= 0],
}


class Space(NamedTuple):
    """Arrays of one size, each of whose entries is of one sort and passes `test`."""

    sort: T.Sort
    size: tuple[T.Term, ...]
    test: _Test
    ends: tuple[T.Term, T.Term] | None = None
    """Of a range of integers."""

    @property
    def rows(self) -> T.TermLike:
        return self.size[0] if self.size else 1

    @property
    def cols(self) -> T.TermLike:
        return self.size[1] if len(self.size) > 1 else 1

    def conditions(self, value: T.Term) -> list[T.Term]:
        return list(T.for_every_entry(value, self.test))

    def symbol(self, name: str) -> T.Term:
        if self.sort == "real":
            return T.real(name, *self.size)
        return T.natural(name) if self.sort == "natural" else T.integer(name)


def space(reader: Reader, tokens: Tokens) -> Space:
    cursor = Cursor(tokens)
    token, found = cursor.take(), cursor.scripts()
    cursor.finish()
    mark, upper = spelling(found.lower), found.upper
    if mark == "+" or texts(upper) == ["+"]:
        if token.text in _REALS or token.text == r"\mathbb{Z}":
            raise ReadError(r"this set may or may not hold 0: write _{>0} or _{\ge 0}", token)
        mark, upper = "", ()
    size = tuple(reader.size(part) for part in split(upper, r"\times")) if upper else ()
    result = None
    if token.text in _REALS and mark in _SIGNS:
        result = Space("real", size, _SIGNS[mark])
    elif token.text == r"\mathbb{N}" and mark in ("", ">0", "0"):
        result = Space("integer", size, _SIGNS[r"\ge0"]) if mark == "0" else _naturals(size)
    elif token.text == r"\mathbb{Z}" and mark in _SIGNS:
        result = _naturals(size) if mark in (">0", "++") else Space("integer", size, _SIGNS[mark])
    elif token.kind == "group" and not mark:
        result = _bracketed(reader, token, size)
    if result is None or found.primes or len(size) > 2 or (size and result.sort != "real"):
        raise ReadError("this set is not understood", spanning(tokens))
    return result


def _naturals(size: tuple[T.Term, ...]) -> Space:
    return Space("natural", size, _SIGNS[""])


def _bracketed(reader: Reader, token: Token, size: tuple[T.Term, ...]) -> Space | None:
    parts = split(token.inside, ",")
    if token.text == "[" and len(parts) == 1:
        return _integers(T.as_term(1), reader.expression(parts[0]), size)
    if token.text in ("(", "[") and len(parts) == 2:
        low, high = map(reader.expression, parts)
        above = T.GT if token.text == "(" else T.GE
        below = T.LT if token.close == ")" else T.LE
        ends = [(above, low)] * (low is not -T.INFINITY) + [(below, high)] * (
            high is not T.INFINITY
        )
        return Space("real", size, lambda x: [compare(x, end) for compare, end in ends])
    if token.text != r"\{":
        return None
    if r"\dots" in texts(token.inside):
        return _integers(*dotted_range(reader, parts), size)
    if texts(token.inside[:1]) == [r"\pm"] and len(parts) == 1:
        value = reader.expression(token.inside[1:])
        members = [-value, value]
    else:
        members = [reader.expression(part) for part in parts]
    return Space("real", size, lambda x: [T.OR(*(T.EQ(x, member) for member in members))])


def dotted_range(reader: Reader, parts: list[list[Token]]) -> tuple[T.Term, T.Term]:
    """The ends of `1, \\dots, n` or `1, 2, \\dots, n`."""
    if len(parts) < 3 or texts(parts[-2]) != [r"\dots"]:
        raise ReadError(r"write a range as 1, \dots, n")
    first, *others = map(reader.expression, parts[:-2])
    start = T.literal(first)
    if any(start is None or T.literal(other) != start + k for k, other in enumerate(others, 1)):
        raise ReadError("a range must go up in steps of 1")
    return first, reader.expression(parts[-1])


def _integers(low: T.Term, high: T.Term, size: tuple[T.Term, ...]) -> Space:
    sort: T.Sort = "natural" if (T.literal(low) or 0) >= 1 else "integer"
    return Space(sort, size, lambda x: [x >= low, x <= high], (low, high))
