"""Source text, the tokens that point into it, and the error that points at a token."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from theorycheck import terms as T
from theorycheck.claims import Place


class Source:
    """A text under the name by which messages call it."""

    def __init__(self, text: str, name: str, cell: int | None = None) -> None:
        self.text, self.name, self.cell = text, name, cell

    @cached_property
    def _line_starts(self) -> Sequence[int]:
        """Packed, since a file may have millions of lines."""
        return array("q", (match.end() for match in re.finditer("(?m)^", self.text)))

    def place(self, start: int, end: int) -> Place:
        starts = self._line_starts
        row = bisect_right(starts, start) - 1
        stop = starts[row + 1] - 1 if row + 1 < len(starts) else len(self.text)
        line, column = self.text[starts[row] : stop], start - starts[row]
        width = max(1, min(end - start, len(line) - column))
        return Place(self.name, row + 1, column + 1, width, line, self.cell)


class Piece(NamedTuple):
    """Text that was copied from `source` at `start`, or that a macro call up to `end` produced."""

    text: str
    source: Source
    start: int
    end: int | None = None

    def part(self, first: int, last: int) -> Piece:
        start = self.start + first if self.end is None else self.start
        return Piece(self.text[first:last], self.source, start, self.end)

    @property
    def stop(self) -> int:
        return self.start + len(self.text) if self.end is None else self.end


class Stitched(Source):
    """A text made of pieces of others, whose places are those of the author's own files."""

    def __init__(self, pieces: Sequence[Piece], name: str) -> None:
        self.text, self.name = "".join(piece.text for piece in pieces), name
        self._pieces = pieces
        self._starts = [0, *accumulate(len(piece.text) for piece in pieces[:-1])]

    def _at(self, offset: int) -> Piece:
        k = bisect_right(self._starts, offset) - 1
        return self._pieces[k].part(offset - self._starts[k], offset - self._starts[k] + 1)

    def place(self, start: int, end: int) -> Place:
        first, last = self._at(start), self._at(max(start, end - 1))
        stop = max(first.stop, last.stop) if last.source is first.source else first.stop
        return first.source.place(first.start, stop)


TokenKind = Literal["name", "digit", "sign", "text", "group", "error"]


class Token:
    """A piece of a formula, in its one standard spelling. A group's text is its opening bracket.

    It is never changed. A document has very many, so this is no dataclass: those copy slowly.
    """

    __slots__ = ("close", "end", "inside", "kind", "source", "start", "text", "words")

    def __init__(
        self,
        kind: TokenKind,
        text: str,
        source: Source,
        start: int,
        end: int,
        words: str = "",
        inside: tuple[Token, ...] = (),
        close: str = "",
    ) -> None:
        self.kind, self.text, self.inside, self.close = kind, text, inside, close
        self.source, self.start, self.end = source, start, end
        self.words = words
        """What a text token says, or what is wrong with an error token."""

    def __repr__(self) -> str:
        return f"<{self.kind} {self.typed}>"

    def but(self, **changes: Any) -> Token:
        """A copy, with these fields changed."""
        where = self.source, self.start, self.end
        copy = Token(self.kind, self.text, *where, self.words, self.inside, self.close)
        for name in changes:
            setattr(copy, name, changes[name])
        return copy

    @property
    def place(self) -> Place:
        return self.source.place(self.start, self.end)

    @property
    def typed(self) -> str:
        return " ".join(self.source.text[self.start : self.end].split())

    @property
    def word(self) -> str:
        """`log` for `\\log`, `\\mathrm{log}` and `\\text{log}`; empty for anything but a word."""
        return self.text[8:-1] if self.text.startswith(r"\mathrm{") else ""

    @property
    def is_name(self) -> bool:
        return self.kind == "name" or bool(self.word)

    def through(self, last: Token) -> Token:
        """The same token, stretched over the source as far as `last`."""
        return self.but(end=max(self.end, last.end))

    def as_error(self, reason: str) -> Token:
        return Token("error", "", self.source, self.start, self.end, reason)


Tokens = Sequence[Token]


class ReadError(ValueError):
    """A formula was not understood. With `needs`, it was, and its shapes do not fit."""

    def __init__(
        self,
        reason: str,
        token: Token | None = None,
        needs: list[tuple[T.Dim, T.Dim]] | None = None,
        missing: str = "",
        remedy: str = "",
    ) -> None:
        super().__init__(reason)
        self.reason, self.token, self.needs = reason, token, needs
        self.missing = missing
        """The name that has no declaration, if that is the fault."""
        self.remedy = remedy or (missing and rf"tc: let {missing} \in ...")
        """A line that would mend it, once it is completed."""

    def copied(self, kind: type[ReadError]) -> ReadError:
        return kind(self.reason, self.token, self.needs, self.missing, self.remedy)

    @property
    def ill_formed(self) -> bool:
        return self.needs is not None

    @property
    def place(self) -> Place | None:
        return None if self.token is None else self.token.place


class DirectiveError(ReadError):
    """The fault lies in a directive, and nothing in the formula that uses it can mend it."""


def unexpected(token: Token) -> ReadError:
    if token.kind == "error":
        return ReadError(token.words, token)
    if token.text == r"\mid":
        return ReadError("a condition is read only inside a mean or a probability", token)
    return ReadError(f"{token.typed[:60]} is not understood here", token)


class blame:
    """A context that gives this place to any fault inside that has no closer one."""

    def __init__(self, token: Token | None) -> None:
        self._token = token

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None:
            return
        if isinstance(error, T.TermError):
            needs = error.needs if isinstance(error, T.ShapeError) else None
            raise ReadError(str(error), self._token, needs) from None
        if isinstance(error, ReadError):
            error.token = error.token or self._token
