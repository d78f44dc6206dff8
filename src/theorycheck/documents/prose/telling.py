"""Recording what the text says at one point, in the mood and for the scope that it has there."""

from __future__ import annotations

import re
from collections.abc import Sequence

from theorycheck.claims import Place
from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import (
    Name,
    Target,
    listed,
    names_of,
    unknowns_in,
)
from theorycheck.documents.prose.knowledge import Entry, Fact, Knowledge, Said, Scope
from theorycheck.documents.prose.sentences import Sentence
from theorycheck.latex.groups import mentions, texts
from theorycheck.latex.respelling import tokens_of, written
from theorycheck.latex.source import Tokens


class Telling:
    def __init__(
        self, knowledge: Knowledge, sentence: Sentence, position: int, mood: Mood | None = None
    ) -> None:
        self.knowledge, self.sentence = knowledge, sentence
        text = sentence.words
        self.mood = mood or E.mood_at(text, position)
        self.place = next((m.place for m in sentence.mentioned(text[position:])), sentence.place)
        self.before = text[:position]
        clause = re.split(r"[,;:]|\b(?:and|let|where|with)\b", self.before)[-1]
        alternative = re.match(r"⟦\w+⟧,? or\b", text[position:])
        by_chance = E.BY_CHANCE.search(text) and " where " not in self.before
        withheld = alternative or by_chance or E.DISOWNS.search(text)
        self.negated = bool(E.NEGATION.search(clause) or withheld)

    @classmethod
    def after(cls, lead: Sentence, knowledge: Knowledge, mood: Mood, place: Place) -> Telling:
        """For what a display says, after the sentence that leads to it."""
        telling = cls(knowledge, lead, len(lead.words), mood)
        telling.place, telling.negated = place, False
        return telling

    @property
    def scope(self) -> Scope:
        if self.mood in (Mood.IF, Mood.ANY):
            return Scope.THEOREM if self.knowledge.theorem else Scope.ARGUMENT
        if E.FOR_GOOD.search(self.sentence.words):
            return Scope.SECTION if E.FOR_NOW.search(self.sentence.words) else Scope.DOCUMENT
        if self.knowledge.theorem:
            return Scope.THEOREM
        local = self.mood is Mood.SO or E.FOR_NOW.search(self.sentence.words)
        return Scope.SECTION if local else Scope.DOCUMENT

    def scope_for(self, entries: Sequence[Entry]) -> Scope:
        """What is said of a symbol as it is introduced stays with it."""
        theorem = self.knowledge.theorem
        fresh = (
            self.is_new(entry) or (theorem and entry.theorem == theorem and self.mood is Mood.LET)
            for entry in entries
            if entry.kind != "natural"
        )
        return Scope.DOCUMENT if any(fresh) else self.scope

    def is_new(self, entry: Entry) -> bool:
        return any(entry.place is mention.place for mention in self.sentence.mentions)

    def state(self, text: str, owner: Entry | None = None) -> Fact:
        """A hypothesis, if the text means it as one; and else something that may be one."""
        said = Said.of(text, self.place)
        entries = [entry for name in said.names if (entry := self.knowledge.find(name))]
        # Of a defined symbol the text may as well be making a claim, and a wrong one.
        derived = any(entry.definition is not None and not entry.is_alias for entry in entries)
        introduces = any(e.is_free and e.kind != "natural" and self.is_new(e) for e in entries)
        derived &= not (introduces and self.mood is Mood.LET)
        # The first thing said of a symbol is no conclusion.
        mood = Mood.LET if introduces and self.mood is Mood.SO and not derived else self.mood
        if mood in (Mood.ASSUME, Mood.IF, Mood.ANY):
            sure = True
        else:
            sure = mood is not Mood.SO and (not derived or self.before.endswith("with "))
        overruled = bool(entries) and all(entry.directives for entry in entries)
        supposed = sure or mood is Mood.LET
        sure = sure and not self.negated and not overruled
        scope = self.scope_for(entries) if sure else Scope.SECTION
        if sure:
            self._note_randomness(text)
            for use in unknowns_in(text):
                name, called = use.name, texts(use.after[:1]) == ["("]
                plain = not (name.is_decorated or name.lower or called)
                if plain and not self.knowledge.find(name):
                    self.knowledge.entry(name, self.place).introduced = True
        fact = Fact(said, sure, scope, owner, supposed=supposed)
        if sure and fact.is_numeric:
            fact.scope = self._special_scope
        return self.knowledge.add(fact)

    def _note_randomness(self, text: str) -> None:
        """A symbol whose mean or variance is assumed is random, if nothing else in it is."""
        for inside in re.findall(r"(?:\bE|Var|Cov)\}? ?[\[(](.+?)(?: \\mid .*?)?[\])] =", text):
            names = names_of(inside)
            reached = self.knowledge.reach(names)
            if names and not any(entry.law or entry.random for entry in reached):
                entry = self.knowledge.find(names[0]) or self.knowledge.entry(names[0], self.place)
                entry.random = "random" if entry.is_free else ""
                entry.introduced = True

    def doubt(
        self, names: Sequence[Name], partners: Sequence[Name] = (), soft: bool = False
    ) -> None:
        entries = [entry for name in names if (entry := self.knowledge.find(name))]
        self.knowledge.doubt(names, self.place, self.scope_for(entries), partners, soft)

    def declared(self, name: Name, place: Place, changed: bool = False) -> Entry:
        """The entry for a name that the text declares here, which is a new one if it was in use."""
        knowledge, words = self.knowledge, self.sentence.words
        old = knowledge.entries.get(name.key)
        if old is None or old.directives or self.is_new(old) or self.mood is Mood.SO:
            return knowledge.entry(name, place)
        own = self.before[-25:] + re.split(r"[,;]| and ", words[len(self.before) :])[0]
        plainly = bool(E.UNCONSTRAINED.search(own) or re.search(r"\bany\b", own))
        if self.mood is Mood.ANY:
            knowledge.generalise(old)
        if re.search(r"\b(?:recall|before|above|same|again|still)\b", own) and not changed:
            return old
        opening = re.search(r"\b(?:let|fix|consider|given|take|write)\b", self.before)
        elsewhere = old.section != knowledge.section or old.theorem != knowledge.theorem
        again = (opening or self.mood is Mood.ANY) and (elsewhere or old.used or not old.is_free)
        if changed or plainly or again or (elsewhere and E.AFRESH.search(words)):
            entry = knowledge.renew(name, place, cleanly=changed or plainly)
            entry.count = entry.count or old.count
            if not changed and old.definition is None:
                entry.space, entry.kind = old.space, old.kind if old.kind != "natural" else ""
            return entry
        return old

    def shape(self, name: Name, size: Sequence[str], place: Place) -> Entry:
        size = [part for k, part in enumerate(size) if part != "1" or (k == 0 and len(size) > 1)]
        text = r"\mathbb{R}" + (" \\times ".join(size).join(("^{", "}")) if size else "")
        old = self.knowledge.entries.get(name.key)
        changed = old is not None and old.space is not None and old.space.text != text
        entry = self.declared(name, place, changed or bool(old and size and old.kind == "natural"))
        if entry.kind != "natural":
            entry.space, entry.introduced = Said.of(text, place), True
            entry.kind = ("scalar", "vector", "matrix")[len(size)]
        self.sizes(*size)
        return entry

    def sizes(self, *sizes: str) -> None:
        for name in (name for size in sizes for name in names_of(size)):
            entry = self.knowledge.entries.get(name.key)
            if entry and entry.kind != "natural" and entry.section != self.knowledge.section:
                self.knowledge.renew(name, self.place, cleanly=True)
            entry = self.knowledge.entry(name, self.place)
            entry.kind, entry.space, entry.introduced = "natural", None, True
            entry.opaque = entry.described = None

    def define(self, found: Target, body: Tokens, place: Place) -> Entry:
        knowledge, name = self.knowledge, found.name
        step = re.fullmatch(r"([a-z])\+1", name.lower)
        key = Name(name.stem, "t") if step else name
        old = knowledge.entries.get(key.key)
        if old is not None and old.directives:
            return old
        if old is not None and old.definition is not None:
            knowledge.renew(key, place, cleanly=True)
        entry = knowledge.entry(key, place)
        if mentions(body, r"\dots") and self._stack(entry, body, place):
            return entry
        entry.definition = Said.of(found.form.replace("#", written(body)), place)
        entry.head, entry.parameters, entry.section = name, found.parameters, knowledge.section
        entry.law, entry.random, entry.opaque, entry.described = None, "", None, None
        entry.is_alias = entry.is_solved = False
        knowledge.settle(key)
        for parameter in found.parameters:
            variable = knowledge.entry(parameter, place)
            variable.introduced = variable.used = True
            if entry.kind == "function" and entry.space and variable.space is None:
                variable.space = Said.of(entry.space.text.partition(r" \to")[0], entry.space.place)
        return entry

    def name_parts(self, member: Name, whole: Name, part: str) -> None:
        """Let a family name the rows, columns or entries of an array. In `part`, # is the index."""
        old, array = self.knowledge.entries.get(member.key), self.knowledge.entries.get(whole.key)
        if old and (old.law or old.random or (old.definition and not old.is_alias)):
            self.doubt([whole], [member])
            return
        text = f"({whole.text}){part.replace('#', 'i')}"
        if array is not None and array.is_diagonal and part == "_{##}":
            text = f"({array.diagonal})_i"
        entry = self.define(Target(Name.member(member.stem)), tokens_of(text), self.place)
        if entry.definition is not None:
            entry.definition, entry.is_alias = entry.definition._replace(names=(whole,)), True

    def name_entries(self, entry: Name, matrix: Name) -> None:
        """Let `a_{ij}` be an entry of A."""
        if entry.stem != matrix.text:
            alias = self.define(Target(Name(entry.stem)), tokens_of(matrix.text), self.place)
            alias.kind, alias.is_alias = "matrix", True

    def _stack(self, entry: Entry, body: Tokens, place: Place) -> bool:
        r"""`x = (x_1, \dots, x_n)`, `X = [x_1, \dots, x_n]^\top` or `D = diag(d_1, \dots, d_n)`."""
        diagonal = body[0].word.lower() == "diag"
        group, *rest = body[diagonal:] or body
        commas = [t.but(text=",") if t.text in ("&", r"\\") else t for t in group.inside]
        members = listed(commas)
        if len(members) != 1 or not members[0].name.count or len(rest) not in (0, 2):
            return False
        member, whole = members[0].name, entry.name
        family = self.knowledge.entry(member, place)
        self.sizes(member.count)
        family.introduced = entry.introduced = True
        size = family.size
        if diagonal:
            shape, part = [member.count] * 2, "_{##}"
        elif not whole.is_capital or not (size or member.is_bold or not member.is_capital):
            shape, part = [member.count], "_#"
        else:
            shape, part = (
                ([member.count, *size], "_{#:}") if rest else ([*size, member.count], "_{:#}")
            )
        if len(shape) == 2 or part == "_#":
            entry.space = Said.of(r"\mathbb{R}^{" + r" \times ".join(shape) + "}", place)
        entry.kind, entry.described = "vector" if part == "_#" else "matrix", None
        if (family.law or family.random or family.definition) and part in ("_#", "_{##}"):
            table = rf"[{member.text}]_{{i \le {member.count}}}"
            text = rf"\operatorname{{diag}}({table})" if diagonal else table
            entry.definition, entry.is_alias = Said.of(text, place), True
        else:
            entry.is_diagonal = diagonal
            self.name_parts(member, whole, part)
        return True

    def substitute(self, found: Target, body: Tokens, sure: bool) -> None:
        """Give a variable a value, for a while."""
        entry = self.knowledge.entry(found.name, self.place)
        value = Said.of(found.form.replace("#", written(body)), self.place)
        said = Said.of(f"{found.name.text} = {value.text}", self.place)
        scope = self._special_scope if sure else Scope.SECTION
        self.knowledge.add(Fact(said, sure, scope, entry, value))

    @property
    def _special_scope(self) -> Scope:
        """How long a special value lasts: "with t = 1" is less than "take t = 1"."""
        chosen = re.search(r"\b(?:let|take|set|choose|pick|fix|assume|suppose|put)\b", self.before)
        return min(self.scope, Scope.SECTION if chosen else Scope.ARGUMENT)
