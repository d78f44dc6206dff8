"""Writing the directives for one step, and reading the step with them.

A shape that nobody stated starts as general as it can be, and narrows only as far as the
formulas force it to. So a step that passes holds for any shapes that the author can have meant.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from theorycheck import terms as T
from theorycheck.claims import Claim, Inferred, Place, Premise, Proviso, Step, Unreadable
from theorycheck.documents.prose import cautions
from theorycheck.documents.prose.formulas import INDICES, Name, names_in, plain_name, uses
from theorycheck.documents.prose.knowledge import Entry, Fact, Kind, Knowledge, Said
from theorycheck.documents.prose.usage import Usage
from theorycheck.latex import Context, ReadError, Source, sizes, tokenize
from theorycheck.latex.chains import Relation
from theorycheck.latex.names import Habits
from theorycheck.latex.respelling import renamed, tokens_of, written

MAX_READINGS = 80
MAX_ENTRIES = 80
_OPEN_SIZE = r"\mathsf{d}"
_NOISE = (r"\epsilon", r"\varepsilon", r"\xi")


class _Quoted(Source):
    """A directive of our own making, whose faults are shown where the document says it."""

    def __init__(self, premise: Premise, fallback: Place) -> None:
        super().__init__(premise.directive, fallback.file)
        self.premise, self._place = premise, premise.place or fallback

    def place(self, start: int, end: int) -> Place:
        return self._place


class Assembly:
    def __init__(self, relation: Relation, knowledge: Knowledge, usage: Usage, habits: Habits):
        self.relation, self.knowledge, self.usage, self.habits = relation, knowledge, usage, habits
        self.tokens = [
            *relation.left,
            *relation.right,
            *(t for c in relation.conditions for t in c),
        ]
        self.names = list(names_in(self.tokens))
        self.extra: dict[str, Entry] = {}
        """Names that the document never introduced."""
        self.kinds: dict[str, Kind] = {}
        self.choices: dict[str, list[Kind]] = {}
        self.sizes: dict[str, list[str]] = {}
        self.dropped: list[Fact] = []
        self._numbers = count(1)
        self._gather()

    def _gather(self) -> None:
        more = [n for entry in self.extra.values() for said in entry.said() for n in said.names]
        for entry in self.knowledge.setting([*self.names, *more])[0]:
            plain = entry.is_free and not (entry.law or entry.random)
            if plain and (whole := self._whole_of(entry.name)) is not None:
                entry.head = Name(entry.name.stem, "i", marked=f"{entry.name.stem}_i")
                entry.definition = Said.of(f"({whole.name.text})_i", whole.place)
        found, self.facts = self.knowledge.setting([*self.names, *more])
        self.entries = list(found)
        said = [s for entry in self.entries for s in entry.said()] + [f.said for f in self.facts]
        self.mentioned = list(dict.fromkeys([*self.names, *(n for s in said for n in s.names)]))
        self._among_arrays = any(
            self.usage.seen(name, "array") or name.is_bold for name in self.mentioned
        ) or any(entry.kind in ("vector", "matrix", "square") for entry in self.entries)
        capitals = [
            u for u in uses(self.tokens) if u.name.is_capital and not self.knowledge.find(u.name)
        ]
        self._among_arrays |= any(
            use.after
            and use.after[0].is_name
            and use.after[0].text.isupper()
            and not self.usage.seen(use.name, "averaged")
            for use in capitals
        )

    def result(self, doubts: list[str]) -> Step | Unreadable:
        try:
            claim, context = self._read()
        except ReadError as error:
            return self._unread(error, doubts)
        if fault := cautions.misreading(claim):
            return self.relation.unread(ReadError(fault, self.relation.sign))
        for entry in self.entries:
            entry.used = True
        provisos = [*self._provisos(context, doubts), *cautions.usual(claim, self._unconstrained())]
        doubts = [*self._doubts(), *doubts, *cautions.doubts(claim)]
        inferred = Inferred(self._shown(), tuple(provisos), tuple(dict.fromkeys(doubts)))
        return Step(claim, self.relation.sign.place, self.relation.why, inferred)

    def _unconstrained(self) -> set[str]:
        return {entry.name.text for entry in self.entries if entry.unconstrained}

    def _shown(self) -> tuple[Premise, ...]:
        return tuple(dict.fromkeys(self._premises()))

    def _unread(self, error: ReadError, doubts: list[str]) -> Unreadable:
        """A misfit is the author's only if each shape is, and no row can be meant as a column."""
        if error.needs is not None:
            own = error.token is not None and not isinstance(error.token.source, _Quoted)
            stated = not any(self.sizes.values()) and not self.extra.keys() & self.kinds.keys()
            plain = all(a != 1 and b != 1 for a, b in error.needs)
            certain = own and stated and plain and not doubts and not any(self._doubts())
            if not (certain and sizes.can_differ(error.needs, self._context().hypotheses)):
                error = ReadError(
                    f"with the shapes that were inferred, {error.reason}", error.token
                )
        result = self.relation.unread(error)
        return (
            replace(result, inferred=Inferred(self._shown()))
            if "shape" in error.reason or result.ill_formed
            else result
        )

    def _read(self) -> tuple[Claim, Context]:
        """Mend one fault at a time. If the shapes cannot fit, try each symbol's other kind."""
        if len(self.entries) > MAX_ENTRIES:
            raise ReadError(f"this step depends on more than {MAX_ENTRIES} symbols")
        first: ReadError | None = None
        tried: set[str] = set()
        for _ in range(MAX_READINGS):
            context = self._context()
            try:
                statement, *conditions = context.read(self.relation.sign, self.relation.terms)
            except ReadError as error:
                if self._mend(error):
                    continue
                first = first or error
                untried = [
                    key for key, kinds in self.choices.items() if kinds[1:] and key not in tried
                ]
                if not untried or not (
                    error.ill_formed or re.search("vector|scalar|×|matri", error.reason)
                ):
                    raise first from None
                key = next((k for k in untried if k.removesuffix("_#") in error.reason), untried[0])
                tried.add(key)
                self.kinds = {k: kinds[k == key] for k, kinds in self.choices.items()}
                self.sizes.clear()
                continue
            faults = context.faults()
            if not faults:
                self._refuse_opaque(statement)
                hypotheses = (*context.hypotheses, *T.conjuncts(T.AND(*conditions)))
                return Claim(statement, hypotheses), context
            tokens, fault = faults[0]
            if not self._mend(fault):
                source = tokens[0].source
                assert isinstance(source, _Quoted)
                lost = [f for f in self.facts if self._assumption(f) == source.premise]
                if not lost:
                    raise fault
                self.dropped += lost
        raise first or ReadError("the shapes of its symbols could not be inferred")

    def _refuse_opaque(self, statement: T.Term) -> None:
        for entry in self.knowledge.reach(self.names):
            if entry.opaque is not None and not entry.directives:
                reason = (
                    f"{entry.name.text} is described at {entry.opaque} in words that are not read"
                )
                raise ReadError(reason, self.relation.sign, missing=entry.name.text)

    def _context(self) -> Context:
        context = Context(self.habits)
        for premise in self._shown():
            verb = premise.directive.partition(" ")[0]
            context.add(verb, tokenize(_Quoted(premise, self.relation.sign.place), len(verb)))
        return context

    def _mend(self, error: ReadError) -> bool:
        if error.missing:
            name = plain_name(tokens_of(error.missing))
            return name is not None and self._invent(name)
        if found := re.match(r"(.+) cannot be a size", error.reason):
            known = self.kinds.get(found[1]) == "natural"
            self.kinds[found[1]], self.choices[found[1]] = "natural", ["natural"]
            return not known
        for pair in error.needs or ():
            for a, b in (pair, pair[::-1]):
                if a.is_Symbol and a.name.startswith(_OPEN_SIZE) and b != 1 and not b.has(a):
                    value = T.dim_term(b).latex()
                    for size in self.sizes.values():
                        size[:] = [value if part == a.name else part for part in size]
                    return True
        return False

    def _invent(self, name: Name) -> bool:
        """Declare a name that the document only uses."""
        member = (
            Name(name.stem, "i")
            if name.lower.isalpha() and len(name.lower) == 1 and name.lower in self._counts()
            else name
        )
        key = member.key if self._count_of(member) else name.text
        worded = len(re.findall(r"\\mathrm\{(\w*)\}", name.stem + r"\mathrm{}")[0]) > 1
        if (
            key in self.extra
            or worded
            or self.usage.seen(name, "called")
            or r"\math" in name.stem
            and not name.is_bold
        ):
            return False
        entry = Entry(name if key == name.text else member, 0, 0, self.relation.sign.place)
        if key != name.text:
            entry.count = self._count_of(member) or self._counts()[name.lower]
        if (whole := self._whole_of(name)) is not None:
            key, entry = name.key, replace(entry, name=name, head=name, introduced=True)
            entry.definition = Said.of(f"({whole.name.text})_{name.lower}", whole.place)
        elif (
            model := self.knowledge.find(Name(name.letter)) or self.knowledge.find(name)
        ) and model.space:
            entry.space = model.space if name.is_decorated or model.name.is_member else None
        if key in self.extra:
            return False
        self.extra[key] = entry
        self._gather()
        return True

    def _whole_of(self, name: Name) -> Entry | None:
        """The bold vector whose entries a plain `y_i` names."""
        if name.is_member and not name.is_bold and not self.usage.seen(name, "array"):
            for font in (r"\mathbf", r"\boldsymbol", r"\vec"):
                stem = (
                    name.stem.replace(name.letter, f"{font}{{{name.letter}}}")
                    if "{" not in name.stem
                    else ""
                )
                whole = self.knowledge.entries.get(stem)
                if whole is not None and not name.is_capital:
                    return whole
        return None

    def _counts(self) -> dict[str, str]:
        return self.usage.counts | self.knowledge.counts

    def _count_of(self, name: Name) -> str:
        counts = self._counts()
        return name.is_member and (counts.get(name.key) or counts.get(name.lower)) or ""

    def _premises(self) -> Iterator[Premise]:
        for entry in [*self.entries, *self.extra.values()]:
            if entry.directives:
                yield from (Premise(f"let {said.text}", said.place) for said in entry.directives)
            elif entry.opaque is None or entry.space is not None:
                yield from self._declarations(entry)
        yield from (self._assumption(fact) for fact in self.facts if fact not in self.dropped)
        yield from (
            Premise(rf"let {index} \in \mathbb{{N}}", None) for index in self._fixed_indices()
        )
        open_sizes = sorted(
            {s for size in self.sizes.values() for s in size if s.startswith(_OPEN_SIZE)}
        )
        if open_sizes:
            yield Premise(rf"let {', '.join(open_sizes)} \in \mathbb{{N}}", None)

    def _fixed_indices(self) -> list[str]:
        r"""Indices that a name such as `\beta_{(i)}` depends on, or that count a sequence."""
        labels = (entry.name.lower for entry in self.entries if not entry.name.is_member)
        found = [i for label in labels for i in re.findall(r"^[(-]+([ijk])\)?$", label)]
        found += [e.head.lower[0] for e in self.entries if e.head and e.head.lower[1:] == "+1"]
        declared = {entry.name.key for entry in [*self.entries, *self.extra.values()]}
        return [index for index in dict.fromkeys(found) if index not in declared]

    def _assumption(self, fact: Fact) -> Premise:
        text = fact.said.text
        if fact.owner is None and (fixed := set(self._fixed_indices()) & {"i", "j"}):
            text = written(renamed(tokens_of(text), dict(zip(sorted(fixed), "lq", strict=False))))
        return Premise(f"assume {text}", fact.said.place)

    def _declarations(self, entry: Entry) -> Iterator[Premise]:
        name = entry.name
        if value := self.knowledge.value_of(entry):
            yield Premise(f"let {name.text} := {value.text}", value.place)
        elif entry.definition is not None:
            yield from self._definition(entry, entry.definition)
        elif entry.kind == "function":
            space = entry.space.text if entry.space else self._domain(entry) + r" \to \mathbb{R}"
            yield Premise(f"let {name.text} : {space}", entry.space and entry.space.place)
        elif entry.law is not None:
            yield from self._with_law(entry, entry.law)
        elif not self.usage.seen(name, "called") or entry.space or entry.kind:
            space, place = self._space(entry)
            random = entry.random or "random" * self._seems_random(entry)
            words = rf" \text{{ {random}}}" if random else ""
            for head in self._heads(entry):
                yield Premise(
                    rf"let {head} \in {space}{words}",
                    place or (entry.place if entry.random else None),
                )

    def _seems_random(self, entry: Entry) -> bool:
        name = entry.name
        unstated = entry.space is None and not entry.kind and self.usage.seen(name, "averaged")
        return unstated and (name.letter in (*"XYZUVW", *_NOISE)) and entry.described is None

    def _heads(self, entry: Entry) -> list[str]:
        """A family with its count, or else each of its members that is mentioned."""
        name = entry.name
        if not name.is_member or entry is self.extra.get(name.text):
            return [name.text]
        if size := entry.count or self._count_of(name):
            return [rf"{name.stem}_1, \dots, {name.stem}_{{{size}}}"]
        return [n.text for n in self.mentioned if n.stem == name.stem and n.lower]

    def _definition(self, entry: Entry, said: Said) -> Iterator[Premise]:
        head, body = (entry.head or entry.name).text, said.text
        if entry.head and entry.head.lower[1:] == "+1":
            start = Name(entry.name.stem, "0", marked=f"{entry.name.stem}_0")
            if self.knowledge.entries.get(start.key) is None:
                model = entry if entry.space else self.knowledge.entries.get(start.stem, entry)
                space, place = self._space(replace(model, name=entry.name))
                yield Premise(rf"let {start.text} \in {space}", place)
        arguments = []
        for parameter in entry.parameters:
            variable, text = self.knowledge.find(parameter), parameter.text
            if (
                variable
                and (
                    variable.definition
                    or variable.law
                    or variable.random
                    or self.knowledge.value_of(variable)
                    or variable.name.is_member
                )
                and not parameter.lower
            ):
                # The letter has another meaning by now, so the function needs one of its own.
                text = rf"\breve{{{parameter.text}}}"
                body = written(renamed(tokens_of(body), {parameter.text: text}))
                yield Premise(rf"let {text} \in {self._space(variable)[0]}", None)
            arguments.append(text)
        head += f"({', '.join(arguments)})" if arguments else ""
        yield Premise(f"let {head} := {body}", said.place)

    def _with_law(self, entry: Entry, law: Said) -> Iterator[Premise]:
        name, space = entry.name, entry.space
        array = space is not None and "^" in space.text
        of_vectors = any(
            n.letter == "I"
            or n.is_bold
            or ((e := self.knowledge.find(n)) and e.kind in ("vector", "matrix", "square"))
            or n.letter == r"\Sigma"
            for n in law.names
        )
        text = law.text
        if space is not None and array and not name.is_member:
            yield Premise(rf"let {name.text} \in {space.text}", space.place)
            size = space.text.partition("^")[2]
            text = re.sub(
                r"(?<![\w\\{])(I|\\mathbf\{I\})(?![_\w])", lambda m: f"{m[1]}_{size}", text
            )
            if not of_vectors:
                lower = "_{ij}" if r"\times" in space.text else "_i"
                yield Premise(rf"let {name.text}{lower} \sim {text}", law.place)
                return
        elif of_vectors and re.search(r"(?:^|[^\w\\{])(?:I|\\mathbf\{I\})(?![_\w])", text):
            size = self._sizes(name.key, 1)[0]
            text = re.sub(
                r"(?<![\w\\{])(I|\\mathbf\{I\})(?![_\w])", lambda m: f"{m[1]}_{{{size}}}", text
            )
        whole = self.knowledge.entries.get(name.stem) if name.is_member else None
        if (
            whole is not None
            and whole.kind == "vector"
            and whole.is_free
            and not whole.law
            and whole in self.entries
        ):
            yield Premise(rf"let {name.stem}_i \sim {text}", law.place)
            return
        for head in self._heads(entry):
            yield Premise(rf"let {head} \sim {text}", law.place)

    def _domain(self, entry: Entry) -> str:
        if not self._among_arrays and r"\nabla" not in written(self.tokens):
            return r"\mathbb{R}"
        return rf"\mathbb{{R}}^{{{self._sizes(entry.name.key, 1)[0]}}}"

    def _sizes(self, key: str, how_many: int) -> list[str]:
        if key not in self.sizes:
            self.sizes[key] = [
                f"{_OPEN_SIZE}_{{{n}}}" if n > 9 else f"{_OPEN_SIZE}_{n}"
                for n, _ in zip(self._numbers, range(how_many), strict=False)
            ]
        return self.sizes[key]

    def _space(self, entry: Entry) -> tuple[str, Place | None]:
        name, key = entry.name, entry.name.key
        if self.kinds.get(key) == "natural" or entry.kind == "natural":
            return r"\mathbb{N}", entry.place if entry.kind == "natural" else None
        if entry.space is not None:
            return entry.space.text, entry.space.place
        if not entry.kind or entry.kind == "scalar":
            indexes = name.text in INDICES and any(n.lower[:1] == name.text for n in self.mentioned)
            if self.usage.is_size(name) or indexes:
                return r"\mathbb{N}", None
        if entry.kind == "scalar" and not self.usage.seen(name, "array"):
            return r"\mathbb{R}", entry.place
        if key not in self.choices:
            stated = entry.kind if entry.kind not in ("scalar", "function") else ""
            self.choices[key] = [stated] if stated else self._kinds_of(name)
        kind = self.kinds.setdefault(key, self.choices[key][0])
        if kind == "scalar":
            return r"\mathbb{R}", None
        size = self._sizes(key, 2 if kind == "matrix" else 1) * (2 if kind == "square" else 1)
        return r"\mathbb{R}^{" + r" \times ".join(size) + "}", None

    def _kinds_of(self, name: Name) -> list[Kind]:
        indexed = [
            n
            for n in self.mentioned
            if n.stem == name.text and n.lower and not self.knowledge.own(n)
        ]
        if any(n.lower in ("ij", "i,j", "ii", "jk") for n in indexed):
            return ["matrix"]
        if (
            any(n.is_member and not self.usage.seen(n, "array") for n in indexed)
            and name in self.mentioned
        ):
            return ["vector"]
        return self.usage.kinds(
            name, self._among_arrays and not self.usage.seen(name, "averaged") or self._among_arrays
        )

    def _doubts(self) -> Iterator[str]:
        find, direct = self.knowledge.find, self.knowledge.reach(self.names)
        for doubt in self.knowledge.doubts:
            named = not doubt.names or any(find(name) in self.entries for name in doubt.names)
            if named and (not doubt.partners or any(self._has(name) for name in doubt.partners)):
                yield f"{doubt.place} may state a hypothesis that was not understood"
        for fact in self.dropped:
            yield f"the hypothesis at {fact.said.place} was not understood"
        for entry in [*direct, *self.extra.values()]:
            name = entry.name
            if not entry.is_free or self.knowledge.value_of(entry) or self._space_is_whole(entry):
                continue
            if any(fact.owner is entry for fact in self.facts):
                continue
            if entry.described is not None:
                yield f"{name.text} is defined only in words, at {entry.described}"
            elif not entry.introduced or (name.is_decorated and not (entry.space or entry.law)):
                yield f"the document does not say what {name.text} is"
            elif len(set(self.sizes.get(name.key, ()))) > 1:
                yield f"the document does not give the shape of {name.text}"
            for other in direct:
                alike = other.name.letter.lower() == name.letter.lower() and other is not entry
                if (
                    alike
                    and name.is_member
                    and not other.name.is_member
                    and other.is_free
                    and other.kind in ("vector", "matrix")
                    and not self.usage.seen(name, "array") == (other.kind == "vector")
                ):
                    yield f"{name.text} may be a part of {other.name.text}"

    def _space_is_whole(self, entry: Entry) -> bool:
        return (
            entry.law is None
            and entry.kind != "function"
            and self._space(entry)[0] == r"\mathbb{N}"
        )

    def _has(self, name: Name) -> bool:
        return self.knowledge.find(name) in self.entries or name.key in self.extra

    def _provisos(self, context: Context, doubts: list[str]) -> Iterator[Proviso]:
        """What the text mentions about these symbols, and does not plainly assume here."""
        present, knowledge = set(self.entries), self.knowledge
        for fact in reversed([fact for fact in knowledge.facts if not fact.sure]):
            reached = knowledge.reach(fact.said.names)
            variables = [entry for entry in reached if entry.definition is None]
            if not variables or not present.issuperset(variables):
                continue
            try:
                hypotheses = self._with(
                    context, [e for e in reached if e not in present]
                ).supposing(tokens_of(fact.said.text))
            except ReadError:
                if fact.supposed and all(map(knowledge.find, fact.said.names)):
                    doubts.append(f"the hypothesis at {fact.said.place} was not understood")
                continue
            if new := tuple(h for h in hypotheses if h not in context.hypotheses):
                yield Proviso(fact.said.text, new, fact.said.place)

    def _with(self, context: Context, definitions: list[Entry]) -> Context:
        if not definitions:
            return context
        self.entries += definitions
        wider = self._context()
        del self.entries[-len(definitions) :]
        return wider
