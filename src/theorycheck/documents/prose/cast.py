"""The symbols and hypotheses that bear on one step, with the names that nobody introduced."""

from __future__ import annotations

import re

from theorycheck.claims import Place
from theorycheck.documents.prose import conventions
from theorycheck.documents.prose.formulas import Name, names_in, names_of, uses
from theorycheck.documents.prose.knowledge import Entry, Kind, Knowledge
from theorycheck.documents.prose.usage import Usage
from theorycheck.latex.groups import texts
from theorycheck.latex.respelling import written
from theorycheck.latex.source import Tokens

_USUALLY_FUNCTIONS = (*"fghFJL", r"\ell", r"\phi")
_AVERAGE = re.compile(
    r"\\sim|\\perp|\{(?:E|P|V|Pr|[Vv]ar|[Cc]o(?:v|rr?)|sd|SD|std)\}|\b[PV] ?[\[(]|\bE\b"
)
_DERIVATIVE = re.compile(r"\\nabla|\\frac\{(?:\\partial|d\b|\\mathrm\{d\})|\\?\w+'+\(")
ARRAYS = ("vector", "matrix", "square")


class Cast:
    def __init__(self, tokens: Tokens, knowledge: Knowledge, usage: Usage) -> None:
        self.tokens, self.knowledge, self.usage = tokens, knowledge, usage
        self.names = names_in(tokens)
        self.invented: dict[str, Entry] = {}
        """Names that the document never introduced."""
        self.kinds: dict[str, Kind] = {}
        """What each symbol without a stated shape is taken to be, for now."""
        self.fixed: list[Entry] = []
        self.varied = [
            entry
            for use in uses(tokens)
            if texts(use.before[-1:]) == [r"\partial"] or texts(use.before) == [r"\nabla", "_"]
            if (entry := knowledge.entries.get(use.name.key)) and not entry.parameters
            if not entry.is_alias
            if (entry.definition or entry.law) and _is_variable_of_derivative(use.name, tokens)
        ]
        """Defined or random symbols that the step differentiates by, and so takes as free."""
        self._gather()

    def _gather(self) -> None:
        knowledge = self.knowledge
        while True:
            ends = [
                end
                for n in knowledge.reach(self.names)
                for end in self.usage.ranges.get(n.name.stem, ())
            ]
            sizes = [name for end in ends for name in names_of(end)]
            found, self.facts = knowledge.setting([*self.names, *sizes])
            said = [s for entry in found for s in entry.said()] + [f.said for f in self.facts]
            self.mentioned = list(dict.fromkeys([*self.names, *(n for s in said for n in s.names)]))
            known = (e.name for e in found if e.name in self.mentioned or e.name.is_member)
            if not any(conventions.link(name, knowledge, self.usage) for name in known):
                break
        self.entries = list(found)
        spoken = [written(self.tokens), *(e.definition.text for e in found if e.definition)]
        if not _AVERAGE.search(" ".join(spoken)):
            # Without an average, a step is about each value that its random symbols can take.
            solved = any(fact.solved for fact in self.facts)
            gaussian = (e for e in found if solved and e.law and re.match(r"\S*N", e.law.text))
            # A likelihood is differentiated in the parameter, with the data held fixed.
            data = (e for e in found if e.law and _DERIVATIVE.match(written(self.tokens)))
            self.fixed = [*gaussian, *data, *(entry for entry in found if entry.random)]
            self.facts = [fact for fact in self.facts if not _AVERAGE.search(fact.said.text)]
        for name in self.mentioned:
            if self._is_no_part(name):
                self.invent(name, self.tokens[0].place)
        self.among_arrays = (
            any(self.usage.seen(name, "array") or name.is_bold for name in self.mentioned)
            or any(entry.kind in ARRAYS for entry in self.entries)
            or any(
                use.name.is_capital and use.after[0].text.isupper()
                for use in uses(self.tokens)
                if use.after and not self.usage.seen(use.name, "averaged")
            )
        )

    def _is_no_part(self, name: Name) -> bool:
        """Whether `w_t` is another vector, and not an entry of w."""
        whole = self.knowledge.entries.get(name.stem)
        if not name.lower or whole is None or self.knowledge.own(name) or whole.is_alias:
            return False
        if whole.kind in ("matrix", "square"):
            return bool(re.fullmatch(r"\w(?:[+-]1)?|\\mathrm.*", name.lower))
        labelled = re.match(r"[0t]|k[+-]1|\\mathrm|[A-Z]", name.lower)
        return bool(labelled) or name.is_bold or self.usage.seen(name, "array")

    def invent(self, name: Name, place: Place) -> bool:
        """Declare a name that the document only uses."""
        if conventions.link(name, self.knowledge, self.usage):
            self._gather()
            return True
        if name.is_matrix_entry:
            return self._invent_array(name, place)
        size = self.count_of(name)
        entry = Entry(Name.member(name.stem) if size else name, 0, 0, place, count=size)
        key = entry.name.key if size else name.text
        worded = re.search(r"\\math(?:rm\{\w\w|cal|bb)", name.stem)
        called = self.usage.seen(name, "called")
        if key in self.invented or worded or (called and name.text not in _USUALLY_FUNCTIONS):
            return False
        entry.kind = "function" if called else ""
        entry.introduced = _is_variable_of_derivative(name, self.tokens)
        model = self.knowledge.find(Name(name.letter)) or self.knowledge.find(name)
        if model is not None and (
            name.is_decorated or model.name.is_member or self._is_no_part(name)
        ):
            entry.space = model.space
        self.invented[key] = entry
        return True

    def _invent_array(self, name: Name, place: Place) -> bool:
        """For `x_{ij}`: x_i is a vector if there is such a family, and otherwise x is a matrix."""
        family = Name.member(name.stem).key
        if family in self.knowledge.entries or family in self.invented:
            known, self.kinds[family] = self.kinds.get(family), "vector"
            return known != "vector"
        if name.stem in self.invented or name.stem in self.knowledge.entries:
            return False
        self.invented[name.stem] = Entry(Name(name.stem), 0, 0, place, "matrix")
        return True

    def count_of(self, name: Name) -> str:
        counts = self.usage.counts | self.knowledge.counts
        count = counts.get(Name.member(name.stem).key, counts.get(name.lower, ""))
        if name.is_member and not count:  # as long as the one vector whose entries stand beside it
            wholes = (self.knowledge.entries.get(n.stem) for n in self.mentioned if n.is_member)
            sizes = {entry.size[0] for entry in wholes if entry and len(entry.size) == 1}
            count = sizes.pop() if len(sizes) == 1 else ""
        return count * (name.is_member or name.lower in counts)


def _is_variable_of_derivative(name: Name, tokens: Tokens) -> bool:
    letter = re.escape(name.text)
    pattern = (
        rf"\\nabla(?:\^2)?_\{{?{letter}|\}}\{{(?:\\partial|d|\\mathrm\{{d\}}) {letter}(?:\^2)?\}}"
    )
    return bool(re.search(pattern, written(tokens)))
