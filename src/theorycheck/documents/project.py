"""A document with the files that it includes, as text in which the macros are expanded."""

from __future__ import annotations

import json
import os
import re
from bisect import bisect_right
from pathlib import PurePath

from theorycheck.claims import Unreadable
from theorycheck.documents.scanning import SCANNERS, in_markdown, in_tex
from theorycheck.latex.macros import Macros
from theorycheck.latex.packages import KATEX
from theorycheck.latex.source import Piece, Source, Stitched

MAX_BYTES = 5_000_000
MAX_NOTEBOOK_BYTES = 100_000_000
MAX_INCLUDE_DEPTH = 20
_QUARTO_INCLUDE = re.compile(r"\{\{< *include ([^>\n]{1,500})>\}\}")


class DocumentError(Exception):
    """A file cannot be read at all."""


def suffix(path: str) -> str:
    return PurePath(path).suffix.lower()


def text_of(path: str) -> str:
    limit = MAX_NOTEBOOK_BYTES if suffix(path) == ".ipynb" else MAX_BYTES
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise DocumentError(f"{path} is larger than the limit of {limit // 10**6} MB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise DocumentError(f"cannot open {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DocumentError(f"{path}:{line}: this is not UTF-8 text; save it as UTF-8") from None


def plain_lines(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def _source(text: str, name: str, cell: int | None = None) -> Source:
    return Source(plain_lines(text), name, cell)


def _cells(text: str, name: str) -> list[Source]:
    try:
        return [
            _source("".join(cell["source"]), name, k)
            for k, cell in enumerate(json.loads(text)["cells"])
            if cell["cell_type"] == "markdown"
        ]
    except json.JSONDecodeError as error:
        raise DocumentError(f"{name}:{error.lineno}: this is not JSON: {error.msg}") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise DocumentError(f"{name} is not a Jupyter notebook of format 4") from None


class Project:
    """Includes are followed inside the folder `root`; without one, none is."""

    def __init__(self, text: str, name: str, root: str | None) -> None:
        self.name, self._root = name, root
        self.scanner = SCANNERS.get(suffix(name), in_tex)
        self.included: set[str] = set()
        """The real paths of the files that it includes."""
        self.refused: list[Unreadable] = []
        self._open = [os.path.realpath(name)]
        self._macros = Macros(self._include)
        if self.scanner is in_markdown:
            self._macros.provide(KATEX)
        sources = _cells(text, name) if suffix(name) == ".ipynb" else [_source(text, name)]
        self.parts = [Stitched(self._expanded(source), name) for source in sources]
        """One for each Markdown cell of a notebook, and else just one."""

    def _expanded(self, source: Source) -> list[Piece]:
        hidden = [span for span in self.scanner(source.text) if span.kind == "hidden"]
        starts = [span.start for span in hidden]

        def is_hidden(offset: int) -> bool:
            k = bisect_right(starts, offset)
            return k > 0 and offset < hidden[k - 1].end

        pieces, done = [], 0
        for match in _QUARTO_INCLUDE.finditer(source.text) if self.scanner is in_markdown else ():
            if not is_hidden(match.start()):
                pieces += self._macros.expand(source, is_hidden, done, match.start())
                pieces += self._include(Piece("", source, *match.span()), match[1].strip())
                done = match.end()
        end = len(source.text)
        if self._open[1:] and (
            last := re.search(r"^[ \t]*\\end\{document\}", source.text, re.MULTILINE)
        ):
            end = last.start()
        return pieces + self._macros.expand(source, is_hidden, done, end)

    def _include(self, command: Piece, file: str) -> list[Piece]:
        package = command.text in (r"\usepackage", r"\RequirePackage")
        file = file.strip("\"'")
        names = [file + ".sty"] if package else [file + ".tex", file]
        folders = (os.path.dirname(self.name), os.path.dirname(command.source.name))
        paths = (os.path.normpath(os.path.join(top, name)) for top in folders for name in names)
        path = next(filter(os.path.isfile, paths), None) if self._root is not None else None
        if path is None and package:
            return []
        try:
            source = self._opened(path, package)
        except DocumentError as error:
            place = command.source.place(command.start, command.stop)
            self.refused.append(Unreadable(place, f"{file} is not included: {error}", place))
            return []
        if source is None:
            return []
        self._open.append(os.path.realpath(source.name))
        pieces = self._expanded(source)
        self._open.pop()
        # The line break ends any comment on the file's last line.
        return [] if package else [*pieces, command._replace(text="\n")]

    def _opened(self, path: str | None, package: bool) -> Source | None:
        """None for a file that has been read already."""
        if self._root is None:
            raise DocumentError("includes are turned off")
        if path is None:
            raise DocumentError("there is no such file")
        real = os.path.realpath(path)
        if not PurePath(real).is_relative_to(os.path.realpath(self._root)):
            raise DocumentError("it lies outside the project's folder; widen that with --root")
        if real in self._open and not package:
            raise DocumentError("it includes itself")
        if len(self._open) > MAX_INCLUDE_DEPTH:
            raise DocumentError(f"includes are nested more than {MAX_INCLUDE_DEPTH} deep")
        if real in self.included or real in self._open:
            return None
        self.included.add(real)
        return _source(text_of(path), path)
