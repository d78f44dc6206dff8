"""Writing the directives for one step."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from theorycheck.claims import Premise
from theorycheck.documents.prose.cast import ARRAYS, Cast
from theorycheck.documents.prose.formulas import INDICES, Name
from theorycheck.documents.prose.knowledge import Entry, Fact, Said
from theorycheck.documents.prose.shapes import BARE_IDENTITY, OPEN_SIZE, Shapes
from theorycheck.latex.respelling import renamed, tokens_of, written

_USUALLY_RANDOM = (*"XYZUVW", r"\epsilon", r"\varepsilon", r"\xi")


class Premises:
    def __init__(self, cast: Cast, shapes: Shapes) -> None:
        self.cast, self.shapes = cast, shapes
        self.knowledge, self.usage = cast.knowledge, cast.usage
        self.dropped: list[Fact] = []
        """Hypotheses that could not be read."""
        self.sizes_ones = False
        """Whether a vector of ones in a definition takes the one size that is named beside it."""

    def all(self) -> tuple[Premise, ...]:
        found = [
            p
            for e in [*self.cast.entries, *self.cast.invented.values()]
            for p in self._declarations(e)
        ]
        found += [
            Premise(rf"let {index} \in \mathbb{{N}}", None) for index in self._fixed_indices()
        ]
        open_sizes = {
            s for size in self.shapes.sizes.values() for s in size if s.startswith(OPEN_SIZE)
        }
        if open_sizes:
            found.append(Premise(rf"let {', '.join(sorted(open_sizes))} \in \mathbb{{N}}", None))
        found += [self.assumption(fact) for fact in self.cast.facts if fact not in self.dropped]
        return tuple(dict.fromkeys(found))

    def _fixed_indices(self) -> list[str]:
        r"""Indices that a name such as `\beta_{(i)}` depends on, or that count a sequence."""
        labels = (entry.name.lower for entry in self.cast.entries if not entry.name.is_member)
        found = [i for label in labels for i in re.findall(r"^[(-]+([ijk])\)?$", label)]
        found += [
            entry.head.lower[0] for entry in self.cast.entries if entry.head and entry.is_sequence
        ]
        declared = {entry.name.key for entry in [*self.cast.entries, *self.cast.invented.values()]}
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
        elif entry in self.cast.varied:
            yield Premise(rf"let {name.text} \in {self.shapes.space(entry)[0]}", None)
        elif value := self.knowledge.value_of(entry):
            yield Premise(f"let {name.text} := {value.text}", value.place)
        elif entry.definition is not None:
            yield from self._definition(entry, entry.definition)
        elif entry.opaque is not None and entry.space is None:
            return
        elif entry.kind == "function":
            space = (
                entry.space.text if entry.space else self.shapes.domain(entry) + r" \to \mathbb{R}"
            )
            yield Premise(f"let {name.text} : {space}", entry.space and entry.space.place)
        elif entry.law is not None and entry not in self.cast.fixed:
            yield from self._with_law(entry, entry.law)
        elif entry.is_diagonal:
            space, place = self.shapes.space(entry)
            yield Premise(rf"let {entry.diagonal} \in " + space.split(r" \times")[0] + "}", place)
            yield Premise(
                rf"let {name.text} := \operatorname{{diag}}({entry.diagonal})", entry.place
            )
        elif not self.usage.seen(name, "called") or entry.space or entry.kind:
            space, place = self.shapes.space(entry)
            random = entry.random or "random" * self._seems_random(entry)
            words = rf" \text{{ {random}}}" if random and entry not in self.cast.fixed else ""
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
        if not name.is_member or (entry is self.cast.invented.get(name.text) and not entry.count):
            return [name.text]
        if size := entry.count or self.cast.count_of(name):
            return [rf"{name.stem}_1, \dots, {name.stem}_{{{size}}}"]
        return [n.text for n in self.cast.mentioned if n.stem == name.stem and n.lower]

    def _definition(self, entry: Entry, said: Said) -> Iterator[Premise]:
        head, body, stem = (entry.head or entry.name).text, said.text, entry.name.stem
        if entry.is_sequence and f"{stem}_0" not in self.knowledge.entries:
            model = entry if entry.space else self.knowledge.entries.get(stem, entry)
            space, place = self.shapes.space(replace(model, name=entry.name))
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
                yield Premise(rf"let {text} \in {self.shapes.space(variable)[0]}", None)
            arguments.append(text)
        head += f"({', '.join(arguments)})" if arguments else ""
        yield Premise(f"let {head} := {body}", said.place)

    def _is_plain(self, entry: Entry) -> bool:
        valued = entry.definition or entry.law or entry.random or self.knowledge.value_of(entry)
        return not valued or entry in self.cast.varied

    def _with_law(self, entry: Entry, law: Said) -> Iterator[Premise]:
        name, text = entry.name, law.text
        own = [n.lower for n in law.names if n.lower in INDICES]
        if len(set(own)) == 1 and entry.kind != "matrix":
            text = written(renamed(tokens_of(text), {own[0]: "i"}))
        if own and name.is_member and not BARE_IDENTITY.search(text):
            # Each member has parameters of its own.
            space, place = self.shapes.space(entry)
            yield from (Premise(rf"let {head} \in {space}", place) for head in self._heads(entry))
            yield Premise(rf"let {name.stem}_i \sim {text}", law.place)
            return
        of_entries = bool(own) or not any(map(self._is_array, law.names))
        shaped = entry.space or (entry.kind == "matrix" and of_entries)
        space, place = self.shapes.space(entry) if shaped and not name.is_member else ("", None)
        if size := space.partition("^")[2]:
            yield Premise(rf"let {name.text} \in {space}", place)
        if BARE_IDENTITY.search(text):
            size = size or f"{{{self.shapes.open_sizes(name.key, 1)[0]}}}"
            text = BARE_IDENTITY.sub(lambda match: f"{match[1]}_{size}", text)
        elif size and name.lower and text == r"\mathcal{N}(0, 1)" and r"\times" not in size:
            text = rf"\mathcal{{N}}(0, I_{size})"
        elif size and of_entries:
            lower = "_{ij}" if r"\times" in size else "_i"
            yield Premise(rf"let {name.text}{lower} \sim {text}", law.place)
            return
        yield from (Premise(rf"let {head} \sim {text}", law.place) for head in self._heads(entry))

    def _is_array(self, name: Name) -> bool:
        entry = self.knowledge.find(name)
        stated = entry is not None and entry.kind in ARRAYS
        return stated or name.is_bold or name.letter in ("I", r"\Sigma")
