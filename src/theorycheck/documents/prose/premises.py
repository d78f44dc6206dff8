"""Writing the directives for one step, with a guess at each shape that nobody stated.

A guessed shape starts as general as it can be, and narrows only as far as the formulas force it
to. So a step that passes holds for any shapes that the author can have meant.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

from theorycheck import terms as T
from theorycheck.claims import Place, Premise
from theorycheck.documents.prose import conventions
from theorycheck.documents.prose.formulas import INDICES, Name, names_in, uses
from theorycheck.documents.prose.knowledge import Entry, Fact, Kind, Knowledge, Said
from theorycheck.documents.prose.usage import Usage
from theorycheck.latex.groups import texts
from theorycheck.latex.respelling import renamed, tokens_of, written
from theorycheck.latex.source import Tokens

OPEN_SIZE = r"\mathsf{d}"
_USUALLY_RANDOM = (*"XYZUVW", r"\epsilon", r"\varepsilon", r"\xi")
_USUALLY_FUNCTIONS = (*"fghFJL", r"\ell", r"\phi")
_AVERAGE = re.compile(
    r"\\sim|\\perp|\{(?:E|P|V|Pr|[Vv]ar|[Cc]o(?:v|rr?)|sd|SD|std)\}|\b[PV] ?[\[(]|\bE\b"
)
_DERIVATIVE = re.compile(r"\\nabla|\\frac\{(?:\\partial|d\b|\\mathrm\{d\})|\\?\w+'+\(")
_ARRAYS = ("vector", "matrix", "square")
_BARE_IDENTITY = re.compile(r"(?<![\w\\{])(I|\\mathbf\{I\})(?![_\w])")


class Premises:
    def __init__(self, tokens: Tokens, knowledge: Knowledge, usage: Usage) -> None:
        self.tokens, self.knowledge, self.usage = tokens, knowledge, usage
        self.names = names_in(tokens)
        self.invented: dict[str, Entry] = {}
        """Names that the document never introduced."""
        self.kinds: dict[str, Kind] = {}
        self.choices: dict[str, list[Kind]] = {}
        self.sizes: dict[str, list[str]] = {}
        self.dropped: list[Fact] = []
        self.fixed: list[Entry] = []
        self.sizes_ones = False
        """Whether a vector of ones in a definition takes the one size that is named beside it."""
        self.identity_size = ""
        self._numbers = count(1)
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
            sizes = [name for end in ends for name in names_in(tokens_of(end))]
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
        self._among_arrays = (
            any(self.usage.seen(name, "array") or name.is_bold for name in self.mentioned)
            or any(entry.kind in _ARRAYS for entry in self.entries)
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
        size = self._count_of(name)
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
        self.identity_size = self._open_sizes("I", 1)[0]
        sized = _BARE_IDENTITY.sub(lambda m: f"{m[1]}_{{{self.identity_size}}}", written(tokens))
        return tokens_of(sized)

    def _count_of(self, name: Name) -> str:
        counts = self.usage.counts | self.knowledge.counts
        count = counts.get(Name.member(name.stem).key, counts.get(name.lower, ""))
        if name.is_member and not count:  # as long as the one vector whose entries stand beside it
            wholes = (self.knowledge.entries.get(n.stem) for n in self.mentioned if n.is_member)
            sizes = {entry.size[0] for entry in wholes if entry and len(entry.size) == 1}
            count = sizes.pop() if len(sizes) == 1 else ""
        return count * (name.is_member or name.lower in counts)

    def all(self) -> tuple[Premise, ...]:
        found = [p for e in [*self.entries, *self.invented.values()] for p in self._declarations(e)]
        found += [
            Premise(rf"let {index} \in \mathbb{{N}}", None) for index in self._fixed_indices()
        ]
        open_sizes = {s for size in self.sizes.values() for s in size if s.startswith(OPEN_SIZE)}
        if open_sizes:
            found.append(Premise(rf"let {', '.join(sorted(open_sizes))} \in \mathbb{{N}}", None))
        found += [self.assumption(fact) for fact in self.facts if fact not in self.dropped]
        return tuple(dict.fromkeys(found))

    def _fixed_indices(self) -> list[str]:
        r"""Indices that a name such as `\beta_{(i)}` depends on, or that count a sequence."""
        labels = (entry.name.lower for entry in self.entries if not entry.name.is_member)
        found = [i for label in labels for i in re.findall(r"^[(-]+([ijk])\)?$", label)]
        found += [entry.head.lower[0] for entry in self.entries if entry.head and entry.is_sequence]
        declared = {entry.name.key for entry in [*self.entries, *self.invented.values()]}
        return [index for index in dict.fromkeys(found) if index not in declared]

    def assumption(self, fact: Fact) -> Premise:
        text = fact.said.text
        if fact.owner is None and (fixed := set(self._fixed_indices()) & {"i", "j"}):
            # It holds for every index, and not just for the one that is now fixed.
            text = written(renamed(tokens_of(text), dict(zip(sorted(fixed), "lq", strict=False))))
        return Premise(f"assume {text}", fact.said.place)

    def _declarations(self, entry: Entry) -> Iterator[Premise]:
        name = entry.name
        if entry.directives:
            yield from (Premise(f"let {said.text}", said.place) for said in entry.directives)
        elif entry in self.varied:
            yield Premise(rf"let {name.text} \in {self.space(entry)[0]}", None)
        elif value := self.knowledge.value_of(entry):
            yield Premise(f"let {name.text} := {value.text}", value.place)
        elif entry.definition is not None:
            yield from self._definition(entry, entry.definition)
        elif entry.opaque is not None and entry.space is None:
            return
        elif entry.kind == "function":
            space = entry.space.text if entry.space else self._domain(entry) + r" \to \mathbb{R}"
            yield Premise(f"let {name.text} : {space}", entry.space and entry.space.place)
        elif entry.law is not None and entry not in self.fixed:
            yield from self._with_law(entry, entry.law)
        elif entry.is_diagonal:
            space, place = self.space(entry)
            yield Premise(rf"let {entry.diagonal} \in " + space.split(r" \times")[0] + "}", place)
            yield Premise(
                rf"let {name.text} := \operatorname{{diag}}({entry.diagonal})", entry.place
            )
        elif not self.usage.seen(name, "called") or entry.space or entry.kind:
            space, place = self.space(entry)
            random = entry.random or "random" * self._seems_random(entry)
            words = rf" \text{{ {random}}}" if random and entry not in self.fixed else ""
            for head in self._heads(entry):
                yield Premise(rf"let {head} \in {space}{words}", place)

    def _seems_random(self, entry: Entry) -> bool:
        unstated = entry.space is None and not entry.kind and entry.described is None
        averaged = self.usage.seen(entry.name, "averaged")
        usual = averaged and entry.name.letter in _USUALLY_RANDOM
        return unstated and (usual or self.usage.seen(entry.name, "averaged alone"))

    def _heads(self, entry: Entry) -> list[str]:
        """A family with its count, or else each of its members that is mentioned."""
        name = entry.name
        if not name.is_member or (entry is self.invented.get(name.text) and not entry.count):
            return [name.text]
        if size := entry.count or self._count_of(name):
            return [rf"{name.stem}_1, \dots, {name.stem}_{{{size}}}"]
        return [n.text for n in self.mentioned if n.stem == name.stem and n.lower]

    def _definition(self, entry: Entry, said: Said) -> Iterator[Premise]:
        head, body, stem = (entry.head or entry.name).text, said.text, entry.name.stem
        if entry.is_sequence and f"{stem}_0" not in self.knowledge.entries:
            model = entry if entry.space else self.knowledge.entries.get(stem, entry)
            space, place = self.space(replace(model, name=entry.name))
            yield Premise(rf"let {stem}_0 \in {space}", place)
        sizes = [n.text for n in said.names if self.knowledge.is_size(n) or n.text in ("n", "N")]
        if self.sizes_ones and len(sizes) == 1:
            body = re.sub(
                r"\\\w+\{1\}(?<!frac\{1\})(?!_)", lambda m: f"{m[0]}_{{{sizes[0]}}}", body
            )
        arguments = []
        for parameter in entry.parameters:
            variable, text = self.knowledge.find(parameter), parameter.text
            if variable and not parameter.lower and not self._is_plain(variable):
                # The letter has another meaning by now, so the function needs one of its own.
                text = rf"\breve{{{parameter.letter}}}"
                body = written(renamed(tokens_of(body), {parameter.text: text}))
                yield Premise(rf"let {text} \in {self.space(variable)[0]}", None)
            arguments.append(text)
        head += f"({', '.join(arguments)})" if arguments else ""
        yield Premise(f"let {head} := {body}", said.place)

    def _is_plain(self, entry: Entry) -> bool:
        valued = entry.definition or entry.law or entry.random or self.knowledge.value_of(entry)
        return not valued or entry in self.varied

    def _with_law(self, entry: Entry, law: Said) -> Iterator[Premise]:
        name, text = entry.name, law.text
        own = [n.lower for n in law.names if n.lower in INDICES]
        if len(set(own)) == 1 and entry.kind != "matrix":
            text = written(renamed(tokens_of(text), {own[0]: "i"}))
        if own and name.is_member and not _BARE_IDENTITY.search(text):
            # Each member has parameters of its own.
            space, place = self.space(entry)
            yield from (Premise(rf"let {head} \in {space}", place) for head in self._heads(entry))
            yield Premise(rf"let {name.stem}_i \sim {text}", law.place)
            return
        of_entries = bool(own) or not any(map(self._is_array, law.names))
        shaped = entry.space or (entry.kind == "matrix" and of_entries)
        space, place = self.space(entry) if shaped and not name.is_member else ("", None)
        if size := space.partition("^")[2]:
            yield Premise(rf"let {name.text} \in {space}", place)
        if _BARE_IDENTITY.search(text):
            size = size or f"{{{self._open_sizes(name.key, 1)[0]}}}"
            text = _BARE_IDENTITY.sub(lambda match: f"{match[1]}_{size}", text)
        elif size and name.lower and text == r"\mathcal{N}(0, 1)" and r"\times" not in size:
            text = rf"\mathcal{{N}}(0, I_{size})"
        elif size and of_entries:
            lower = "_{ij}" if r"\times" in size else "_i"
            yield Premise(rf"let {name.text}{lower} \sim {text}", law.place)
            return
        yield from (Premise(rf"let {head} \sim {text}", law.place) for head in self._heads(entry))

    def _is_array(self, name: Name) -> bool:
        entry = self.knowledge.find(name)
        stated = entry is not None and entry.kind in _ARRAYS
        return stated or name.is_bold or name.letter in ("I", r"\Sigma")

    def _domain(self, entry: Entry) -> str:
        if not self._among_arrays and r"\nabla" not in written(self.tokens):
            return r"\mathbb{R}"
        return rf"\mathbb{{R}}^{{{self._open_sizes(entry.name.key, 1)[0]}}}"

    def _open_sizes(self, key: str, how_many: int) -> list[str]:
        if key not in self.sizes:
            numbers = (str(n) if n < 10 else f"{{{n}}}" for n in islice(self._numbers, how_many))
            self.sizes[key] = [f"{OPEN_SIZE}_{number}" for number in numbers]
        return self.sizes[key]

    def space(self, entry: Entry) -> tuple[str, Place | None]:
        """The set that a symbol lies in, and where the document says so."""
        name, key = entry.name, entry.name.key
        if entry.kind == "natural":
            return r"\mathbb{N}", entry.place
        if entry.space is not None and self.kinds.get(key) != "natural":
            return entry.space.text, entry.space.place
        indexes = name.text in INDICES and any(n.lower[:1] == name.text for n in self.mentioned)
        whole = entry.kind in ("", "scalar") and (
            self.usage.is_size(name, entry.introduced) or indexes
        )
        if whole or self.kinds.get(key) == "natural":
            return r"\mathbb{N}", None
        if entry.kind == "scalar" and not self.usage.seen(name, "array"):
            return r"\mathbb{R}", entry.place
        if key not in self.choices:
            self.choices[key] = [entry.kind] if entry.kind in _ARRAYS else self._kinds_of(name)
        kind = self.kinds.setdefault(key, self.choices[key][0])
        if kind == "scalar":
            return r"\mathbb{R}", None
        if kind == "vector" and (end := self._length_by_sums(name)):
            return rf"\mathbb{{R}}^{{{end}}}", None
        if kind == "matrix" and (ends := self.usage.ranges.get(name.stem)):
            return r"\mathbb{R}^{" + r" \times ".join(ends) + "}", None
        size = self._open_sizes(key, 2 if kind == "matrix" else 1) * (2 if kind == "square" else 1)
        return r"\mathbb{R}^{" + r" \times ".join(size) + "}", None

    def _length_by_sums(self, vector: Name) -> str:
        """The end of the sums over its entries, if that is a size that this step knows."""
        entries = Name.member(vector.letter if vector.is_bold else vector.stem)
        end = self.usage.counts.get(entries.key, "")
        named = any(entry.name.text == end and entry.kind == "natural" for entry in self.entries)
        return end if named and not vector.lower and not self.usage.seen(entries, "array") else ""

    def _kinds_of(self, name: Name) -> list[Kind]:
        parts = [n for n in self.mentioned if n.stem == name.text and n.lower]
        parts = [n for n in parts if not self.knowledge.own(n) and not self.usage.seen(n, "array")]
        if any(re.fullmatch(r"[ijkl:],?[ijkl:]", part.lower) for part in parts):
            return ["matrix"]
        if any(part.is_member for part in parts):
            return ["vector"]
        return self.usage.kinds(name, self._among_arrays)


def _is_variable_of_derivative(name: Name, tokens: Tokens) -> bool:
    letter = re.escape(name.text)
    pattern = (
        rf"\\nabla(?:\^2)?_\{{?{letter}|\}}\{{(?:\\partial|d|\\mathrm\{{d\}}) {letter}(?:\^2)?\}}"
    )
    return bool(re.search(pattern, written(tokens)))
