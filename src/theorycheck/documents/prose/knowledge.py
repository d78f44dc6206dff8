"""What the document has said so far about each name, and for how long that holds.

A hypothesis is `sure` only while the text plainly puts it in force. After that it is still kept
for a time, since a counterexample that breaks it shows no mistake.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

from theorycheck.claims import Place
from theorycheck.documents.prose.formulas import Name, names_of
from theorycheck.latex.names import family_key

MAX_FACTS = 100
"""The most recent ones are kept, and likewise of doubts."""

Kind = Literal["", "scalar", "natural", "vector", "matrix", "square", "function"]


class Scope(IntEnum):
    """What is said lasts until this ends."""

    ARGUMENT = 0
    """A sentence, with those after it that draw its consequences."""
    THEOREM = 1
    SECTION = 2
    DOCUMENT = 3


class Said(NamedTuple):
    text: str
    place: Place
    names: tuple[Name, ...]

    @classmethod
    def of(cls, text: str, place: Place) -> Said:
        return cls(text, place, names_of(text))


@dataclass(eq=False)
class Entry:
    name: Name
    section: int
    theorem: int
    place: Place
    kind: Kind = ""
    count: str = ""
    space: Said | None = None
    law: Said | None = None
    random: str = ""
    """The words of the directive, for a law that is not named."""
    definition: Said | None = None
    """The right side."""
    head: Name | None = None
    parameters: tuple[Name, ...] = ()
    directives: list[Said] = field(default_factory=list)
    opaque: Place | None = None
    """Where it was given a meaning that we cannot state."""
    described: Place | None = None
    """Where words determine it, as "the residual" does."""
    introduced: bool = False
    unconstrained: bool = False
    has_either_sign: bool = False
    used: bool = False
    is_alias: bool = False
    """Whether its definition only names a part of another symbol, or gathers such parts."""
    is_diagonal: bool = False
    is_coded: bool = False
    """Whether it is called a label or the like, and so may have just two values."""
    is_suspect: bool = False
    """Whether its definition or its law may not be the one that the author means."""
    is_solved: bool = False
    """Whether its definition is the solution of an equation in the text."""
    is_independent: bool = False
    """Whether its members are said to be, though not to share a law."""
    mean: str = ""
    spread: str = ""
    role: str = ""
    """What the text calls it, such as "step size"."""
    block: int = 0

    @property
    def is_free(self) -> bool:
        return self.definition is None and not self.directives

    @property
    def size(self) -> list[str]:
        """The dimensions that its space states: none for a scalar."""
        upper = re.search(r"\^\{(.*)\}$", self.space.text) if self.space else None
        return upper[1].split(r" \times ") if upper else []

    @property
    def is_sequence(self) -> bool:
        return self.head is not None and self.head.lower[1:] == "+1"

    @property
    def diagonal(self) -> str:
        """Our name for the vector on its diagonal."""
        return rf"\check{{{self.name.letter}}}"

    def said(self) -> Iterator[Said]:
        yield from self.directives or filter(None, (self.space, self.law, self.definition))


@dataclass(eq=False)
class Fact:
    said: Said
    sure: bool
    scope: Scope
    owner: Entry | None = None
    """The unknown that it determines, or the symbol whose value it gives."""
    value: Said | None = None
    """That value."""
    solved: bool = False
    """Whether it is an equation that the text goes on to solve."""
    supposed: bool = True
    """Whether the text put it forward as a hypothesis at all."""
    by_directive: bool = False
    block: int = 0
    used: bool = False

    @property
    def is_numeric(self) -> bool:
        """Whether it only gives one symbol a number."""
        return not self.by_directive and bool(
            re.fullmatch(r"[^\s\[(]+ = -?[\d./ ]+", self.said.text)
        )


@dataclass(eq=False)
class Doubt:
    """Text that may restrict these names; without names, any."""

    names: tuple[Name, ...]
    place: Place
    scope: Scope
    partners: tuple[Name, ...] = ()
    """If there are any, the text only relates the names to these."""
    soft: bool = False
    """Whether it can only confine them to a range."""


class Knowledge:
    def __init__(self, primes_transpose: bool) -> None:
        self.primes_transpose = primes_transpose
        self.entries: dict[str, Entry] = {}
        self.facts: list[Fact] = []
        self.doubts: list[Doubt] = []
        self.counts: dict[str, str] = {}
        """For an index letter, the end of its range."""
        self.norms: dict[str, str] = {}
        self.loewner = False
        """Whether the text has said that ≥ orders matrices by their quadratic forms."""
        self.section = 0
        self.theorem = 0
        """The number of the theorem that we are in, or in whose proof; else 0."""
        self.gaussians: list[tuple[Name, str]] = []
        """Jointly Gaussian symbols, with their means, whose covariance is still to come."""
        self.just_defined: tuple[Name, bool] | None = None
        """The name that the last display defined, and whether it did so within an assumption."""
        self.is_prepared: Place | None = None
        """Where the text says that its data are centred or the like, before any has a symbol."""
        self.may_be_centred = False
        self.topic: list[Name] = []
        """What the last sentence was about."""
        self.unfamiliar: Place | None = None
        """The last sentence with a word that no rule knows."""

    def find(self, name: Name) -> Entry | None:
        """The entry of a name, or of the family, sequence or array that it is a member of."""
        if (entry := self.own(name)) is not None:
            return entry
        if "'" in name.stem:
            return self.find(name.unprimed)
        return self.entries.get(name.stem) if name.lower else None

    def key_of(self, name: Name) -> str:
        return (entry.name if (entry := self.find(name)) else name).key

    def own(self, name: Name) -> Entry | None:
        keys = [name.key]
        if name.lower and "\\math" not in name.lower and "\\text" not in name.lower:
            family = self.entries.get(family_key(name.stem))
            outside = name.lower[0] in "(-*" or (name.lower == "0" and family and family.count)
            keys += [family_key(name.stem)] * (not outside)
        if re.fullmatch(r"[ijkl\d],?[ijkl\d]", name.lower):
            keys.insert(1, name.stem + "_{ij}")
        if name.lower[:2] in ("n+", "n-"):
            keys.append(f"{name.stem}_n")
        return next((self.entries[key] for key in keys if key in self.entries), None)

    def entry(self, name: Name, place: Place) -> Entry:
        if name.key not in self.entries:
            self.entries[name.key] = Entry(name, self.section, self.theorem, place)
        entry = self.entries[name.key]
        entry.count = name.count or entry.count
        return entry

    def renew(self, name: Name, place: Place, cleanly: bool = False) -> Entry:
        """Start afresh with a name. Unless `cleanly`, what was known of it may still be meant."""
        old = self.entries.get(name.key)
        if old is not None:
            self.release(old, cleanly)
            del self.entries[name.key]
        return self.entry(name, place)

    def release(self, entry: Entry, cleanly: bool) -> None:
        def is_about(names: Iterable[Name]) -> bool:
            return any(self.find(name) is entry for name in names)

        about = [f for f in self.facts if is_about(f.said.names) and not f.by_directive]
        for fact in about:
            fact.sure, fact.scope = False, min(fact.scope, Scope.SECTION)
        if cleanly:
            self.facts = [fact for fact in self.facts if fact not in about]
        if cleanly or entry.section != self.section:
            for doubt in [doubt for doubt in self.doubts if is_about(doubt.names)]:
                doubt.names = tuple(name for name in doubt.names if self.find(name) is not entry)
                self.doubts = [d for d in self.doubts if d is not doubt or d.names]

    def generalise(self, entry: Entry | None) -> None:
        """The text is back to all values of a symbol, or of any: special ones no longer count."""

        def is_special(fact: Fact) -> bool:
            if entry is None:
                return fact.is_numeric or (not fact.sure and " = " in fact.said.text)
            passing = not fact.sure or fact.value is not None or (fact.solved and not fact.owner)
            return passing and any(self.find(name) is entry for name in fact.said.names)

        self.facts = [fact for fact in self.facts if not is_special(fact)]

    def is_size(self, name: Name) -> bool:
        return (entry := self.find(name)) is not None and entry.kind == "natural"

    def latest_function(self) -> Entry | None:
        functions = (e for e in reversed(self.entries.values()) if e.section == self.section)
        return next((e for e in functions if e.parameters or e.kind == "function"), None)

    def add(self, fact: Fact) -> Fact:
        same = (f for f in self.facts if f.said.text == fact.said.text and f.sure >= fact.sure)
        if any(f.scope >= fact.scope for f in same):
            return fact
        self.facts = [f for f in self.facts if f.sure or f.said.text != fact.said.text]
        if len(self.facts) >= MAX_FACTS:
            self.facts.remove(oldest := min(self.facts, key=lambda f: (f.by_directive, f.sure)))
            for entry in filter(None, map(self.find, oldest.said.names if oldest.sure else ())):
                entry.is_suspect = True
        self.facts.append(fact)
        return fact

    def doubt(
        self,
        names: Iterable[Name],
        place: Place,
        scope: Scope,
        partners: Iterable[Name] = (),
        soft: bool = False,
    ) -> None:
        self.doubts.append(Doubt(tuple(names), place, scope, tuple(partners), soft))
        del self.doubts[:-MAX_FACTS]

    def settle(self, name: Name) -> None:
        """A formula now says what the words about this name said."""
        self.doubts = [doubt for doubt in self.doubts if doubt.names != (name,)]

    def is_determined(self, entry: Entry) -> bool:
        return not entry.is_free or any(fact.owner is entry and fact.sure for fact in self.facts)

    def end(self, scope: Scope) -> None:
        if scope is Scope.SECTION:
            self.facts = [f for f in self.facts if f.sure or f.scope is Scope.DOCUMENT]
            self.section += 1
        # A special case that is mentioned in passing, as "λ = 0" often is, excuses nothing later.
        passing = [f for f in self.facts if f.is_numeric and not f.used]
        self.facts = [f for f in self.facts if f not in passing or (f.sure and f.scope > scope)]
        for fact in self.facts:
            if fact.sure and fact.scope <= scope:
                fact.sure, fact.scope = False, Scope.SECTION
        self.doubts = [doubt for doubt in self.doubts if doubt.scope > scope]

    def reach(self, names: Iterable[Name]) -> dict[Entry, None]:
        """The entries of these names, and of all that they are declared or defined with."""
        return self._reach(names, {fact.owner: fact.value for fact in self.facts if fact.sure})

    def _reach(
        self, names: Iterable[Name], values: dict[Entry | None, Said | None]
    ) -> dict[Entry, None]:
        found: dict[Entry, None] = {}
        queue = list(names)
        for name in queue:
            entry = self.find(name)
            if entry is None or entry in found:
                continue
            found[entry] = None
            value = values.get(entry)
            queue += (name for said in entry.said() for name in said.names)
            queue += [*entry.parameters, *(value.names if value else ())]
            queue += names_of(entry.count) if entry.count else ()
            if entry.is_sequence:
                stem = entry.name.stem
                queue += [Name(stem), Name(stem, "0", marked=f"{stem}_0")]
        return found

    def value_of(self, entry: Entry) -> Said | None:
        """The value that a free symbol has for now, as in "taking t = 1"."""
        return next((f.value for f in reversed(self.facts) if f.sure and f.owner is entry), None)

    def variables(self, names: Iterable[Name]) -> set[Entry]:
        """What these names depend on, apart from sizes and indices."""
        return {
            entry
            for entry in self.reach(names)
            if entry.definition is None and entry.kind != "natural"
        }

    def setting(self, names: Iterable[Name]) -> tuple[dict[Entry, None], list[Fact]]:
        """The entries and the sure hypotheses that bear on a formula."""
        values = {fact.owner: fact.value for fact in self.facts if fact.sure}
        entries, facts = self._reach(names, values), list[Fact]()
        waiting = {
            f: self._reach(f.said.names, values) for f in self.facts if f.sure and f.value is None
        }
        while linked := [f for f, reached in waiting.items() if _bears(f, reached, entries)]:
            for fact in linked:
                entries |= waiting.pop(fact)
            facts += linked
        return entries, facts


def _bears(fact: Fact, reached: dict[Entry, None], entries: dict[Entry, None]) -> bool:
    if fact.owner is not None:
        return fact.owner in entries
    variables = [entry for entry in reached if entry.kind != "natural"]
    return any(entry in entries for entry in variables or reached)
