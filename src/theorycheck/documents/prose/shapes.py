"""A guess at each shape that nobody stated.

It starts as general as it can be, and narrows only as far as the formulas force it to. So a step
that passes holds for any shapes that the author can have meant.
"""

from __future__ import annotations

import re
from itertools import count, islice

from theorycheck import terms as T
from theorycheck.claims import Place
from theorycheck.documents.prose.cast import ARRAYS, Cast
from theorycheck.documents.prose.formulas import INDICES, Name
from theorycheck.documents.prose.knowledge import Entry, Kind
from theorycheck.latex.respelling import tokens_of, written
from theorycheck.latex.source import Tokens

OPEN_SIZE = r"\mathsf{d}"
BARE_IDENTITY = re.compile(r"(?<![\w\\{])(I|\\mathbf\{I\})(?![_\w])")


class Shapes:
    def __init__(self, cast: Cast) -> None:
        self.cast, self.knowledge, self.usage = cast, cast.knowledge, cast.usage
        self.choices: dict[str, list[Kind]] = {}
        """The kinds that each symbol may have, the likelier first."""
        self.sizes: dict[str, list[str]] = {}
        self.identity_size = ""
        self._numbers = count(1)

    def space(self, entry: Entry) -> tuple[str, Place | None]:
        """The set that a symbol lies in, and where the document says so."""
        name, key = entry.name, entry.name.key
        if entry.kind == "natural":
            return r"\mathbb{N}", entry.place
        if entry.space is not None and self.cast.kinds.get(key) != "natural":
            return entry.space.text, entry.space.place
        indexes = name.text in INDICES and any(
            n.lower[:1] == name.text for n in self.cast.mentioned
        )
        whole = entry.kind in ("", "scalar") and (
            self.usage.is_size(name, entry.introduced) or indexes
        )
        if whole or self.cast.kinds.get(key) == "natural":
            return r"\mathbb{N}", None
        if entry.kind == "scalar" and not self.usage.seen(name, "array"):
            return r"\mathbb{R}", entry.place
        if key not in self.choices:
            self.choices[key] = [entry.kind] if entry.kind in ARRAYS else self._kinds_of(name)
        kind = self.cast.kinds.setdefault(key, self.choices[key][0])
        if kind == "scalar":
            return r"\mathbb{R}", None
        if kind == "vector" and (end := self._length_by_sums(name)):
            return rf"\mathbb{{R}}^{{{end}}}", None
        if kind == "matrix" and (ends := self.usage.ranges.get(name.stem)):
            return r"\mathbb{R}^{" + r" \times ".join(ends) + "}", None
        size = self.open_sizes(key, 2 if kind == "matrix" else 1) * (2 if kind == "square" else 1)
        return r"\mathbb{R}^{" + r" \times ".join(size) + "}", None

    def equate(self, size: T.Dim, other: T.Dim) -> bool:
        """Narrow a guessed size, though never to 1: that would be another kind of symbol."""
        if (
            not (size.is_Symbol and size.name.startswith(OPEN_SIZE))
            or other == 1
            or other.has(size)
        ):
            return False
        value = T.dim_term(other).latex()
        for sizes in self.sizes.values():
            sizes[:] = [value if part == size.name else part for part in sizes]
        return True

    def with_sized_identities(self, tokens: Tokens) -> Tokens:
        """For a step in which nothing but identity matrices has a size."""
        self.identity_size = self.open_sizes("I", 1)[0]
        sized = BARE_IDENTITY.sub(lambda m: f"{m[1]}_{{{self.identity_size}}}", written(tokens))
        return tokens_of(sized)

    def open_sizes(self, key: str, how_many: int) -> list[str]:
        if key not in self.sizes:
            numbers = (str(n) if n < 10 else f"{{{n}}}" for n in islice(self._numbers, how_many))
            self.sizes[key] = [f"{OPEN_SIZE}_{number}" for number in numbers]
        return self.sizes[key]

    def domain(self, entry: Entry) -> str:
        if not self.cast.among_arrays and r"\nabla" not in written(self.cast.tokens):
            return r"\mathbb{R}"
        return rf"\mathbb{{R}}^{{{self.open_sizes(entry.name.key, 1)[0]}}}"

    def _length_by_sums(self, vector: Name) -> str:
        """The end of the sums over its entries, if that is a size that this step knows."""
        entries = Name.member(vector.letter if vector.is_bold else vector.stem)
        end = self.usage.counts.get(entries.key, "")
        named = any(
            entry.name.text == end and entry.kind == "natural" for entry in self.cast.entries
        )
        return end if named and not vector.lower and not self.usage.seen(entries, "array") else ""

    def _kinds_of(self, name: Name) -> list[Kind]:
        parts = [n for n in self.cast.mentioned if n.stem == name.text and n.lower]
        parts = [n for n in parts if not self.knowledge.own(n) and not self.usage.seen(n, "array")]
        if any(re.fullmatch(r"[ijkl:],?[ijkl:]", part.lower) for part in parts):
            return ["matrix"]
        if any(part.is_member for part in parts):
            return ["vector"]
        return self.usage.kinds(name, self.cast.among_arrays)
