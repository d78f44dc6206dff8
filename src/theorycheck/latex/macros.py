r"""Expanding an author's macros, as text, while keeping the place that each piece came from.

It knows the usual ways to define a macro, and no TeX programming: a macro whose body tests,
loops or builds names is left as it stands, and the formula that uses it is not read.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from theorycheck.latex import packages
from theorycheck.latex.source import Piece, Source
from theorycheck.latex.vocabulary import UNBOUNDED

MAX_EXPANSIONS = 2000
"""For one call in the author's text, with all the calls that it leads to."""
MAX_GROWTH = 20_000_000
"""Characters that the macros of a document may add."""
UNKNOWN = r"\macroNotExpanded"

_NAME = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_ENDS_IN_A_COMMAND = re.compile(r"\\[A-Za-z]+\Z")
_DEFINED_NAME = re.compile(r"\\(?:[A-Za-z@]+|.)")
_BLANK = re.compile(r"(?:[ \t]|%[^\n]*\n|\n(?![ \t]*\n))+")
_ONE = re.compile(r"\\[A-Za-z]+|\\.|[^}$]", re.DOTALL)
_IN_GROUP = re.compile(r"[^\\%{}\[\]()|]+|%[^\n]*|\\[A-Za-z]+|\\.|.", re.DOTALL)
_PROGRAMMING = re.compile(r"\\(?:if(?!f\b)|csname|expandafter|futurelet|[a-z]*@|[egx]?def\b)")
_STRUCTURE = re.compile(r"\\(?:begin|end|(?:sub)*section|chapter|paragraph|item|label|\W)$")
_INCLUDES = {"input", "include", "subfile", "import", "subimport", "usepackage", "RequirePackage"}
_ENVIRONMENT_DEFINERS = ("newenvironment", "renewenvironment")
_CLOSERS = {"{": "}", "[": "]", "(": ")", "|": "|"}

Argument = list[Piece]


@dataclass(frozen=True)
class Macro:
    body: str
    count: int = 0
    default: str | None = None
    """Of the first argument, if that is optional."""
    sized: bool = False
    r"""Whether a star or a size may follow its name, as in `\abs*` and `\abs[\big]`."""
    final: bool = False
    r"""Whether the body is a built-in command, which `\let` has saved from redefinition."""


class Input:
    """Text yet to be read. What a macro produces is put back in front."""

    def __init__(self, piece: Piece) -> None:
        self._stack, self._at = [piece], [0]
        self.last = piece

    def push(self, pieces: Iterable[Piece]) -> None:
        for piece in reversed(list(pieces)):
            self._stack.append(piece)
            self._at.append(0)

    def drop_expansions(self, reached: int) -> None:
        """Keep only the author's own text past this offset, which may be in an argument."""
        pending = zip(self._stack[1:], self._at[1:], strict=True)
        kept = {p: at for p, at in pending if p.end is None and p.start + at > reached}
        self._stack[1:], self._at[1:] = kept, kept.values()

    @property
    def done(self) -> bool:
        while len(self._stack) > 1 and self._at[-1] == len(self._stack[-1].text):
            del self._stack[-1], self._at[-1]
        return self._at[-1] == len(self._stack[-1].text)

    def take(self, pattern: re.Pattern[str] | str) -> Piece | None:
        if self.done or not (
            match := re.compile(pattern).match(self._stack[-1].text, self._at[-1])
        ):
            return None
        self._at[-1] = match.end()
        self.last = self._stack[-1].part(*match.span())
        return self.last

    def plain(self, is_active: Callable[[str], bool]) -> Piece:
        """The command that comes next if it is active, or else the text up to one that is."""
        piece, start = self._stack[-1], self._at[-1]
        commands = (m for m in _NAME.finditer(piece.text, start) if is_active(m[0][1:]))
        first, last = found.span() if (found := next(commands, None)) else (len(piece.text),) * 2
        self._at[-1] = last if first == start else first
        self.last = piece.part(start, self._at[-1])
        return self.last

    def sign(self, pattern: re.Pattern[str] | str) -> str:
        """What matches next, after any blanks; these stay if nothing does."""
        blank = self.take(_BLANK)
        found = self.take(pattern)
        if found is None and blank is not None:
            self.push([blank])
        return found.text if found else ""

    def group(self, opener: str = "{") -> Argument | None:
        if not self.sign(re.escape(opener)):
            return None
        inside, closer, braces, depth = [], _CLOSERS[opener], 0, 0
        while piece := self.take(_IN_GROUP):
            if piece.text == closer and not braces and not depth:
                break
            braces += (piece.text == "{") - (piece.text == "}")
            if opener == "(":
                depth += (piece.text == "(") - (piece.text == ")")
            inside.append(piece)
        return inside

    def argument(self) -> Argument:
        if (inside := self.group()) is not None:
            return inside
        return [self.last] if self.sign(_ONE) else []

    def words(self, opener: str = "{") -> str | None:
        inside = self.group(opener)
        if inside is None:
            return None
        return re.sub(r"\s+", " ", "".join(p.text for p in inside if p.text[0] != "%"))


class Macros:
    """The definitions in force. `include` gets a command that names a file, and expands it."""

    def __init__(self, include: Callable[[Piece, str], list[Piece]]) -> None:
        self._include = include
        self._table: dict[str, Macro] = {}
        self._physics = False
        self._room = MAX_GROWTH

    def provide(self, definitions: str) -> None:
        self.expand(Source(definitions, ""), lambda offset: False, 0, len(definitions))

    def expand(
        self, source: Source, is_hidden: Callable[[int], bool], start: int, end: int
    ) -> list[Piece]:
        text, out = Input(Piece(source.text[start:end], source, start)), list[Piece]()
        mark, reached, calls = 0, -1, list[str]()
        while not text.done:
            call = text.plain(self._is_active)
            if call.end is None and call.start > reached:
                # The author's text has moved on, if only inside a long argument.
                mark, reached, calls = len(out), call.start, []
            hidden = call.end is None and is_hidden(call.start)
            produced = None if hidden or call.text[0] != "\\" else self._call(call, text, out)
            if produced is None:
                _append(out, call)
                continue
            calls.append(call.text[1:])
            self._room -= sum(len(piece.text) + 10 for piece in produced)
            if produced and (len(calls) > MAX_EXPANSIONS or self._room < 0):
                text.drop_expansions(reached)
                self._disarm(calls)
                out[mark:] = [Piece(UNBOUNDED + " ", source, call.start, call.stop)]
            else:
                text.push(produced)
        return out

    def _is_active(self, name: str) -> bool:
        known = name in self._table or name in _INCLUDES or name in _DEFINERS
        return known or self._physics or name in ("begin", "end", *_ENVIRONMENT_DEFINERS)

    def _disarm(self, names: list[str]) -> None:
        """So that each later use of a macro that calls itself costs nothing."""
        for name in dict.fromkeys(names):
            found, queue = set[str](), [name]
            while queue:
                macro = self._table.get(queue.pop())
                called = _NAME.findall(macro.body) if macro and not macro.final else []
                queue += (new := {command[1:] for command in called} - found)
                found |= new
            if name in found:
                self._table[name] = replace(self._table[name], body=UNBOUNDED + " ")

    def _call(self, call: Piece, text: Input, out: list[Piece]) -> list[Piece] | None:
        """What a command produces; None if it is not a macro."""
        name = call.text[1:]
        if (macro := self._table.get(name) or self._environment(name, text)) is not None:
            produced = _filled(macro.body, _arguments(macro, call, text), call, text.last)
            if macro.final:
                _append(out, produced.pop())
            return produced
        if self._physics and (found := packages.physics(name, text)) is not None:
            return _filled(*found, call, text.last)
        if name in _INCLUDES:
            text.group("[")
            folder = text.words() if name.endswith("import") else ""
            files = os.path.join(folder or "", text.words() or text.sign(r"[\w./-]+"))
            whole = Piece(call.text, call.source, call.start, max(call.stop, text.last.stop))
            for file in map(str.strip, files.split(",")):
                self._physics |= file == "physics"
                self.provide(packages.DEFINITIONS.get(file, ""))
                out += self._include(whole, file)
            return []
        if not self._define(name, text):
            return None
        out.append(call._replace(text=" "))  # so that the dollars round it stay apart
        return []

    def _environment(self, name: str, text: Input) -> Macro | None:
        if name not in ("begin", "end") or not (which := text.take(r"\{[A-Za-z*]+\}")):
            return None
        if name + which.text not in self._table:
            text.push([which])
        return self._table.get(name + which.text)

    def _define(self, how: str, text: Input) -> bool:
        if how in _ENVIRONMENT_DEFINERS:
            name, count, default = text.words(), _count(text), text.words("[")
            opening, closing = text.words() or "", text.words() or ""
            if re.search(r"\\\[|\$\$|\\begin\{(?:equation|align|gather|eqnarray|.matrix)", opening):
                self._table[f"begin{{{name}}}"] = Macro(opening, count, default)
                self._table[f"end{{{name}}}"] = Macro(closing)
            return True
        if how not in _DEFINERS:
            return False
        star = text.sign(r"\*")
        name = (text.words() or text.sign(_DEFINED_NAME)).strip()
        if how == "let":
            text.sign("=")
            other = text.sign(_DEFINED_NAME)
            macro = self._table.get(other[1:], Macro(other or UNKNOWN, final=True))
        else:
            macro = _DEFINERS[how](text, star)
        if _STRUCTURE.match(name) or (how == "providecommand" and name[1:] in self._table):
            return True
        if _PROGRAMMING.search(macro.body) or macro.body in (UNKNOWN, r"\relax", r"\undefined"):
            self._table.pop(name[1:], None)
        else:
            self._table[name[1:]] = macro
        return True


def _count(text: Input) -> int:
    count = (text.words("[") or "").strip()
    return int(count) if re.fullmatch("[0-9]", count) else 0


def _body(text: Input) -> str:
    body = text.words()
    return text.sign(_ONE) if body is None else body


def _command(text: Input, star: str) -> Macro:
    count, default = _count(text), text.words("[")
    return Macro(_body(text), count, default)


def _plain(text: Input, star: str) -> Macro:
    parameters = text.sign(r"[^{}\n]+").replace(" ", "")
    body = _body(text)
    return Macro(body if re.fullmatch(r"(#\d)*", parameters) else UNKNOWN, parameters.count("#"))


def _document_command(text: Input, star: str) -> Macro:
    spec = re.fullmatch(r"(?:O\{([^{}]*)\})?(m*)", (text.words() or "").replace(" ", ""))
    body = _body(text)
    return Macro(body, len(spec[2]) + (spec[1] is not None), spec[1]) if spec else Macro(UNKNOWN)


def _delimiter(text: Input, star: str) -> Macro:
    return Macro(rf"\left{_body(text)} #1 \right{_body(text)}", 1, sized=True)


def _delimiter_with_body(text: Input, star: str) -> Macro:
    count, left, right = _count(text), _body(text), _body(text)
    body = _body(text).replace(r"\delimsize", "")
    return Macro(rf"\left{left} {body} \right{right}", count, sized=True)


_DEFINERS: dict[str, Callable[[Input, str], Macro]] = {
    **dict.fromkeys(
        ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"), _command
    ),
    **dict.fromkeys(("def", "gdef", "edef", "let"), _plain),
    **dict.fromkeys(("NewDocumentCommand", "DeclareDocumentCommand"), _document_command),
    "DeclareMathOperator": lambda text, star: Macro(rf"\operatorname{star}{{{_body(text)}}}"),
    "DeclarePairedDelimiter": _delimiter,
    "DeclarePairedDelimiterX": _delimiter_with_body,
}


def _arguments(macro: Macro, call: Piece, text: Input) -> list[Argument]:
    text.last = call
    if macro.sized and not text.sign(r"\*"):
        text.group("[")
    arguments = []
    if macro.default is not None:
        given = text.group("[")
        default = [Piece(macro.default, call.source, call.start, call.stop)]
        arguments.append(default if given is None else given)
    return arguments + [text.argument() for _ in range(macro.count - len(arguments))]


def _filled(body: str, arguments: list[Argument], call: Piece, last: Piece) -> list[Piece]:
    stop = max(call.stop, last.stop)
    pieces = []
    for k, part in enumerate(re.split(r"(?<![\\#])#([1-9])", body)):
        if k % 2:
            pieces += arguments[int(part) - 1] if int(part) <= len(arguments) else []
        elif part:
            pieces.append(Piece(part, call.source, call.start, stop))
    return pieces


def _append(out: list[Piece], piece: Piece) -> None:
    """A command's name must not run on into the letters of the next piece."""
    if out and piece.text[:1].isalpha() and _ENDS_IN_A_COMMAND.search(out[-1].text):
        out.append(Piece(" ", piece.source, piece.start, piece.start + 1))
    out.append(piece)
