"""Recording what the text says at one point, in the mood and for the scope that it has there."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from theorycheck.claims import Place
from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import (
    INDICES,
    ORDERS,
    SPACES,
    Mention,
    Name,
    Target,
    is_number,
    listed,
    names_in,
    plain_name,
)
from theorycheck.documents.prose.knowledge import Entry, Fact, Knowledge, Said, Scope
from theorycheck.documents.prose.sentences import Sentence
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import cut, has, split, texts
from theorycheck.latex.laws import is_law
from theorycheck.latex.respelling import tokens_of, written
from theorycheck.latex.source import Tokens

DEFINING = (":=", r"\equiv", r"\doteq")
_CONES = re.compile(r"\\math(?:bb|cal|bf)\{S\}(?=.*\^)(?:_\{?(\+ ?\+?)\}?|\^(\w|\{.*?\}))+")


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
        self.negated = bool(E.NEGATION.search(clause) or alternative)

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
        return Scope.DOCUMENT if any(fresh) and self.mood is not Mood.SO else self.scope

    def is_new(self, entry: Entry) -> bool:
        return any(entry.place is mention.place for mention in self.sentence.mentions)

    def state(self, text: str, owner: Entry | None = None) -> Fact:
        """A hypothesis, if the text means it as one; and else something that may be one."""
        said = Said.of(text, self.place)
        entries = [entry for name in said.names if (entry := self.knowledge.find(name))]
        # Of a defined symbol the text may as well be making a claim, and a wrong one.
        derived = any(entry.definition is not None and not entry.is_alias for entry in entries)
        if self.mood in (Mood.ASSUME, Mood.IF, Mood.ANY):
            sure = True
        else:
            sure = self.mood is not Mood.SO and (not derived or self.before.endswith("with "))
        overruled = bool(entries) and all(entry.directives for entry in entries)
        supposed = sure or self.mood is Mood.LET
        sure = sure and not self.negated and not overruled
        scope = self.scope_for(entries) if sure else Scope.SECTION
        if sure:
            self._note_randomness(text)
        return self.knowledge.add(Fact(said, sure, scope, owner, supposed=supposed))

    def _note_randomness(self, text: str) -> None:
        """A symbol whose mean or variance is assumed is random, if nothing else in it is."""
        for inside in re.findall(r"(?:\bE|Var|Cov)\}? ?[\[(](.+?)(?: \\mid .*?)?[\])] =", text):
            names = names_in(tokens_of(inside))
            reached = self.knowledge.reach(names)
            if names and not any(entry.law or entry.random for entry in reached):
                entry = self.knowledge.find(names[0]) or self.knowledge.entry(names[0], self.place)
                entry.random = "random" if entry.is_free else ""
                entry.introduced = True

    def doubt(self, names: Sequence[Name], partners: Sequence[Name] = ()) -> None:
        entries = [entry for name in names if (entry := self.knowledge.find(name))]
        self.knowledge.doubt(names, self.place, self.scope_for(entries), partners)

    def declared(self, name: Name, place: Place, changed: bool = False) -> Entry:
        """The entry for a name that the text declares here, which is a new one if it was in use."""
        knowledge, words = self.knowledge, self.sentence.words
        old = knowledge.entries.get(name.key)
        if old is None or old.directives or self.is_new(old) or self.mood is Mood.SO:
            return knowledge.entry(name, place)
        own = self.before[-25:] + re.split(r"[,;]| and ", words[len(self.before) :])[0]
        plainly = bool(E.UNCONSTRAINED.search(own) or re.search(r"\bany\b", own))
        if re.search(r"\b(?:recall|before|above|same|again|still)\b", own) and not changed:
            return old
        opening = re.search(r"\b(?:let|fix|consider|given|take)\b", self.before)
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
        for name in (name for size in sizes for name in names_in(tokens_of(size))):
            entry = self.knowledge.entries.get(name.key)
            if entry and entry.kind != "natural" and entry.section != self.knowledge.section:
                self.knowledge.renew(name, self.place, cleanly=True)
            entry = self.knowledge.entry(name, self.place)
            entry.kind, entry.space, entry.introduced = "natural", None, True
            entry.opaque = entry.described = None

    def law(self, name: Name, law: str, place: Place) -> None:
        knowledge = self.knowledge
        array = knowledge.entries.get(name.stem) if name.lower in ("ij", "i,j") else None
        old = array or knowledge.entries.get(name.key)
        if (
            (old is not None and old.directives)
            or self.negated
            or name in names_in(tokens_of(law)[1:])
        ):
            return
        if old is not None and not self.is_new(old) and (old.definition or old.law):
            supposed = self.mood in (Mood.LET, Mood.ASSUME, Mood.IF)
            if not supposed and (old.section == knowledge.section or self.mood is Mood.SO):
                return
        whole = knowledge.entries.get(name.stem) if name.is_member and old is None else None
        vector = whole is not None and whole.kind == "vector" and whole.is_free and not whole.law
        entry = old or (whole if whole and vector else knowledge.entry(name, place))
        if old is not None and not self.is_new(old):
            knowledge.release(old, cleanly=not old.random)
        entry.law, entry.definition, entry.random = Said.of(law, place), None, ""
        entry.introduced, entry.opaque, entry.described = True, None, None
        entry.section = knowledge.section
        for parameter in names_in(tokens_of(law)[1:]):
            if not parameter.may_be_built_in and not knowledge.find(parameter):
                knowledge.entry(parameter, place).introduced = True
        if counted := re.match(r"\\mathrm\{Bin\w*\}\(([^,]+),|\\chi\S*_(\S+)", law):
            self.sizes(counted[1] or counted[2])
        words = self.sentence.words
        if re.search(r"\b(?:jointly|correlat\w+|dependent|scale)\b", words):
            entry.opaque = place
        elif re.match(r"\\mathrm\{(?:Gamma|Exp)", law) and "rate" not in words:
            self.doubt([name])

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
        if has(body, (r"\dots",)) or any(has(token.inside, (r"\dots",)) for token in body):
            if self._stack(entry, body, place):
                return entry
        entry.definition = Said.of(found.form.replace("#", written(body)), place)
        entry.head, entry.parameters, entry.section = name, found.parameters, knowledge.section
        entry.law, entry.random, entry.opaque, entry.described = None, "", None, None
        entry.is_alias = False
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

    def _stack(self, entry: Entry, body: Tokens, place: Place) -> bool:
        r"""`x = (x_1, \dots, x_n)`, `X = [x_1, \dots, x_n]^\top` or `D = diag(d_1, \dots, d_n)`."""
        diagonal = body[0].word.lower() == "diag"
        group, *rest = body[diagonal:] or body
        commas = [replace(t, text=",") if t.text in ("&", r"\\") else t for t in group.inside]
        members = listed(commas)
        if len(members) != 1 or not members[0].name.count or len(rest) not in (0, 2):
            return False
        member, whole = members[0].name, entry.name
        family = self.knowledge.entry(member, place)
        self.sizes(member.count)
        family.introduced = entry.introduced = True
        size = re.findall(r"\^\{(.*)\}", family.space.text) if family.space else []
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

    def formula(self, mention: Mention) -> None:
        """What an inline formula says by itself."""
        self.place = mention.place
        names, signs, sides = mention.names, mention.signs, mention.sides
        self.sizes(*(name.count for name in names))
        if not signs:
            for name in (name for name in names if name.count):
                self.knowledge.entry(name, mention.place).introduced = True
        elif names and all(name.text in INDICES for name in names) and self._range(mention):
            return
        elif names and signs[0] == r"\in":
            self._membership(names, sides[1], mention)
        elif names and signs == [":", r"\to"]:
            for name in names:
                self._function(name, mention)
        elif signs == [r"\sim"]:
            self._distribution(mention)
        elif len(names) == 1 and signs[0] in ("=", *DEFINING) and self._equation(mention):
            return
        elif set(signs) <= ORDERS and names:
            self._bounds(mention)
        elif set(signs) <= V.CHECKED_RELATIONS | {r"\in"}:
            self.state(mention.text)
        elif self.mood in (Mood.ASSUME, Mood.IF):
            self.doubt(names_in(mention.tokens))

    def _range(self, mention: Mention) -> bool:
        text = mention.text
        found = re.fullmatch(
            r".*(?:\\dots,? |\\in ?\[|1 \\le \w(?:, \w)? \\le )(.+?)(?:\\\}|\])?", text
        )
        if found:
            self.knowledge.counts |= {name.text: found[1] for name in mention.names}
            self.sizes(found[1])
        return bool(found) or r"\dots" in text or mention.names[0].text in "ij"

    def _membership(self, names: list[Name], space: Tokens, mention: Mention) -> None:
        factors = split(space, r"\times")
        if len(factors) == len(names) > 1:
            for name, factor in zip(names, factors, strict=True):
                self._membership([name], factor, mention)
            return
        text, place = written(space), mention.place
        first, scripts = (space[0], written(space[1:])) if space else (mention.tokens[0], "")
        upper = next((space[k + 1] for k, t in enumerate(space[:-1]) if t.text == "^"), None)
        size = (
            [written(part) for part in split(upper.inside or [upper], r"\times")] if upper else []
        )
        cone, signed = (
            _CONES.fullmatch(text),
            re.search(
                r"\+ \+|> 0|\\ge 0|\+",
                scripts.replace(written([upper]) if upper and upper.text != "+" else "#", ""),
            ),
        )
        for name in names:
            entry = self.knowledge.find(name)
            if (
                entry
                and entry.definition
                and self.mood is not Mood.ANY
                and not re.search(r"\b(?:let|now|arbitrary)\b", self.sentence.words)
            ):
                if first.text not in SPACES:
                    self.state(rf"{name.text} \in {text}")
            elif first.text in (r"\mathbb{N}", r"\mathbb{Z}") and (signed or "N" in first.text):
                self.sizes(name.text)
            elif cone and len(size) == 1:
                self.shape(name, size * 2, place)
                sign = {"": None, "+": r"\succeq"}.get((cone[1] or "").strip(), r"\succ")
                self.state(f"{name.text} {sign} 0" if sign else rf"{name.text} = {name.text}^\top")
            elif first.text in SPACES and len(size) <= 2:
                entry = self.shape(name, [] if size == ["+"] else size, place)
                entry.unconstrained |= self.mood is Mood.ANY
                if signed:
                    self.state(name.text + (" > 0" if signed[0] in ("+ +", "> 0") else r" \ge 0"))
            elif first.kind == "group" and len(size) <= 2:
                if entry is None or not (entry.law or entry.random or entry.kind == "natural"):
                    self._rebound(name, "<>")
                    self.shape(name, size, place)
                self.state(rf"{name.text} \in {text}")
            else:
                self.knowledge.entry(name, place)
                self.doubt([name])

    def _function(self, name: Name, mention: Mention) -> None:
        entry = self.declared(name, mention.place, changed=self.mood is not Mood.SO)
        entry.kind, entry.introduced = "function", True
        entry.space = Said.of(written(mention.tokens).partition(": ")[2], mention.place)
        self.sizes(*re.findall(r"\^\{?(\w)", entry.space.text))

    def _distribution(self, mention: Mention) -> None:
        subject, given, _ = cut(mention.sides[0], (r"\mid",))
        names = [found.name for found in listed(subject) if found.form == "#"]
        law = [token for token in mention.sides[1] if token.kind != "text" or is_law([token], 0)]
        self.sizes(*(name.count for name in names))
        for name in names:
            if is_law(law, 0):
                self.law(name, written(law), mention.place)
            elif (entry := self.knowledge.entry(name, mention.place)).is_free:
                entry.random = "random, i.i.d." if name.is_member else "random"
                self.doubt([name])
        if given is not None and names:
            self.knowledge.doubt(names, mention.place, Scope.ARGUMENT)
        if not names and self.mood is not Mood.SO:
            self.doubt(names_in(mention.sides[0]))

    def _equation(self, mention: Mention) -> bool:
        """Whether it is a definition, or gives a symbol a value."""
        knowledge, (found,), body = self.knowledge, mention.targets, mention.sides[1]
        entry = knowledge.entries.get(found.name.key)
        if self.negated or not body or found.name.count or found.name.text in ("I", "E"):
            return False
        if entry is None and knowledge.find(found.name) and is_number(body):
            return False
        inner = knowledge.reach(names_in(body))
        own = found.name in names_in(body) or (entry in inner and not found.parameters)
        if own and entry is not None and entry.definition is None:
            return False
        if own and (entry is None or self.mood is not Mood.LET):
            return False
        explicit = mention.signs[0] != "=" or self.mood in (Mood.LET, Mood.ASSUME)
        if entry is not None and entry.definition is not None:
            stale = entry.section != knowledge.section and self.mood is Mood.PLAIN
            novel = not knowledge.variables(names_in(body)) <= knowledge.variables([found.name])
            if not explicit and not (stale and novel):
                return False
            if self.mood is Mood.ASSUME or (
                is_number(body) and not is_number(tokens_of(entry.definition.text))
            ):
                return False
        elif entry is not None and (
            entry.directives or entry.kind == "natural" or self.mood is Mood.SO
        ):
            return False
        elif not found.parameters and (
            self.mood is Mood.IF or is_number(body) or (entry and self.is_variable(entry))
        ):
            self.substitute(found, body, mention.place, explicit or self.mood is Mood.IF)
            return True
        entry = self.define(found, body, mention.place)
        if mention.signs[1:2] == [r"\in"] and entry.definition is None:
            self._membership([found.name], mention.sides[2], mention)
        elif mention.signs[1:] and mention.signs[1] in ORDERS:
            self.state(f"{found.name.text} {mention.signs[1]} {written(mention.sides[2])}")
        return True

    def is_variable(self, entry: Entry) -> bool:
        """Whether a symbol has been in use as a free one, so that a value is a special case."""
        scalar = entry.kind == "scalar" and entry.introduced and not entry.described
        return entry.used or (scalar and not self.is_new(entry))

    def substitute(self, found: Target, body: Tokens, place: Place, sure: bool) -> None:
        """Give a variable a value, for a while."""
        entry = self.knowledge.entry(found.name, place)
        value = Said.of(found.form.replace("#", written(body)), place)
        said = Said.of(f"{found.name.text} = {value.text}", place)
        scope = min(self.scope, Scope.SECTION)
        self.knowledge.add(Fact(said, sure, scope if sure else Scope.SECTION, entry, value))

    def _rebound(self, name: Name, directions: str) -> None:
        """A new range for a variable replaces the old one, where it is introduced anew."""
        entry = self.knowledge.entries.get(name.key)
        if (
            entry is None
            or self.is_new(entry)
            or not re.search(r"\b(?:for|let|fix)\b", self.before)
        ):
            return
        for fact in self.knowledge.facts:
            text = fact.said.text
            if fact.said.names == (name,) and not fact.by_directive:
                below = bool(re.match(rf"{re.escape(name.text)} (<|\\le)|.*(>|\\ge) \D", text))
                if r"\in" in text or ("<" if below else ">") in directions:
                    fact.sure, fact.scope = False, Scope.SECTION

    def _bounds(self, mention: Mention) -> None:
        knowledge, sides, signs = self.knowledge, mention.sides, mention.signs
        if mention.is_ranking:
            name = mention.names[0]
            knowledge.entry(name, mention.place).introduced = True
            order = signs[is_number(sides[0])]
            self.state(f"{name.stem}_i {order} {name.stem}_{{i+1}}")
            if is_number(sides[-1]):
                self.state(f"{name.text} {signs[-1]} {written(sides[-1])}")
            if is_number(sides[0]):
                self.state(f"{written(sides[0])} {signs[0]} {name.text}")
            return
        at = next(k for k, side in enumerate(sides) if not is_number(side))
        for found in mention.targets:
            name, entry = found.name, knowledge.find(found.name)
            if found.parameters:
                self.state(mention.text)
                continue
            stale = (
                entry is not None
                and entry.section != knowledge.section
                and self.mood is not Mood.SO
            )
            fraction = (
                entry is not None
                and entry.kind == "natural"
                and texts(sides[-1]) == ["1"]
                and signs[-1] == "<"
            )
            anew = (
                entry and entry.definition and re.search(r"\b(?:for|let|fix)\b[^,]*$", self.before)
            )
            if entry and stale and (fraction or entry.opaque or entry.parameters or anew):
                knowledge.renew(name, mention.place, cleanly=True)
            elif all(is_number(side) for k, side in enumerate(sides) if k != at):
                self._rebound(
                    name,
                    "<>"
                    if len(signs) > 1
                    else ">"
                    if (signs[0] in (">", r"\ge")) == (at == 0)
                    else "<",
                )
            entry = knowledge.find(name) or knowledge.entry(name, mention.place)
            entry.count = entry.count or name.count
            entry.introduced = True
            entry.kind = entry.kind or ("" if name.is_bold else "scalar")
            own = name.text if found.form == "#" else f"{name.text}^2"
            parts = [own if k == at else written(side) for k, side in enumerate(sides)]
            if parts == [f"{name.text}^2", "0"] and entry.is_free:
                parts[0] = name.text  # a standard deviation is the positive root
            self.state(
                " ".join(f"{a} {b}" for a, b in zip(parts, [*signs, ""], strict=True)).strip()
            )
        for side in sides[at + 1 :]:
            if (other := plain_name(side)) and not knowledge.find(other):
                knowledge.entry(other, mention.place).introduced = True
