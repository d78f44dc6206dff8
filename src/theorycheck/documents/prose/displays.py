"""Telling a display's definitions, models and conditions from its claims.

The form of a relation says what it can be, and the sentence before it says which of those it is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from theorycheck.claims import Step, Unreadable
from theorycheck.documents.prose import cautions
from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.assembly import Assembly
from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import (
    ORDERS,
    Mention,
    Name,
    Target,
    clauses,
    is_number,
    names_in,
    plain_name,
    target,
)
from theorycheck.documents.prose.knowledge import Entry, Fact, Knowledge, Said, Scope
from theorycheck.documents.prose.sentences import Sentence
from theorycheck.documents.prose.telling import DEFINING, Telling
from theorycheck.documents.prose.usage import Usage
from theorycheck.latex import ReadError
from theorycheck.latex import vocabulary as V
from theorycheck.latex.chains import Relation, chains, flattened
from theorycheck.latex.groups import has, pieces, split, texts
from theorycheck.latex.names import Habits
from theorycheck.latex.respelling import tokens_of, written
from theorycheck.latex.source import Token, Tokens
from theorycheck.latex.statements import without_punctuation

Results = Iterator[Step | Unreadable]
_DEFINING_MARKS = re.compile(r"def|\\delta|\\triangle", re.IGNORECASE)
_ZEROS = ("0", r"\mathbf{0}", r"\boldsymbol{0}", r"\vec{0}")


class Displays:
    """Reads the displays of one document, in order."""

    def __init__(self, knowledge: Knowledge, primes_transpose: bool) -> None:
        self.knowledge, self._primes = knowledge, primes_transpose
        self.usage = Usage(primes_transpose)
        self._lead: Sentence

    def read(self, tokens: Tokens, lead: Sentence, before: Tokens) -> list[Step | Unreadable]:
        """`lead` is the sentence before the display, and `before` the end of the last one."""
        self._lead = lead
        self.usage.note(tokens)
        tokens = self._without_asides(list(flattened(tokens)))
        results: list[Step | Unreadable] = []
        parts = list(pieces(tokens, (r"\implies",)))
        for k, (part, arrow) in enumerate(parts):
            found = chains(part, () if k else before)
            if k:
                self._lead = replace(
                    lead, words="so " + "stationary" * self._says(E.ZEROES) * (not parts[0][0])
                )
            for chain in found:
                steps = list(self._chain(chain))
                if arrow is not None:
                    steps = [
                        _doubted(step, "it may be the premise of what follows") for step in steps
                    ]
                    if steps and len(chain) == 1:
                        self._suppose(chain[0], solved=True)
                results += steps
        return results

    def _says(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self._lead.words))

    def _telling(self, token: Token, mood: Mood) -> Telling:
        telling = Telling(self.knowledge, self._lead, len(self._lead.words), mood)
        telling.place, telling.negated = token.place, False
        return telling

    def _without_asides(self, tokens: list[Token]) -> list[Token]:
        r"""Take in a closing `\text{where} ...` or range, and leave the rest."""
        for k, token in enumerate(tokens):
            said = token.words.lower().strip(", ") if token.kind == "text" else ""
            aside = [t for t in tokens[k + 1 :] if t.text not in ("&", r"\\")]
            mentions = (
                [Mention(part, token.place) for part in clauses(aside)]
                if said or token.text in (r"\quad", r"\forall")
                else []
            )
            if (
                not mentions
                or not has(tokens[:k], V.RELATIONS)
                or not all(m.code == "r" for m in mentions)
            ):
                continue
            ranges = all(
                m.names[0].text in "ijkt"
                and has(m.tokens, (r"\dots", r"\in"))
                and not any(t.text == "(" for t in m.tokens)
                for m in mentions
            )
            declares = token.text == r"\quad" and all(
                m.signs == [r"\in"] or (set(m.signs) <= ORDERS and self._is_variable(m))
                for m in mentions
            )
            if said in ("where", "with") or ranges or declares:
                for mention in mentions:
                    self._telling(token, Mood.ANY if declares else Mood.LET).formula(mention)
                return (
                    without_punctuation(tokens[:k])
                    if not has(tokens[:k], (r"\quad",))
                    else tokens[:k]
                )
        return tokens

    def _is_variable(self, mention: Mention) -> bool:
        entries = [self.knowledge.find(name) for name in mention.names]
        simple = all(is_number(side) or plain_name(side) for side in mention.sides)
        return simple and all(entry is None or entry.is_free for entry in entries)

    def _chain(self, chain: list[Relation]) -> Results:
        first, last = chain[0], chain[-1]
        mention = Mention([*first.left, first.sign, *first.right], first.sign.place)
        if not first.left or not first.right:
            yield from self._claims(chain)
        elif first.sign.text in (r"\leftarrow", r"\mapsto"):
            return
        elif first.sign.text in (r"\sim", r"\in") and self._is_model(mention):
            self._telling(first.sign, Mood.LET).formula(mention)
        elif self._is_stationary(chain):
            yield from self._claims(chain[:-1])
            self._suppose(last if _is_zero(last.right) else first, solved=True)
        elif (found := self._defined_by(first)) is not None:
            yield from self._equation(found, chain)
        elif self._is_supposed() and not self._is_determined(chain):
            for relation in chain:
                self._suppose(relation, solved=relation.sign.text == "=")
        elif (found := self._named_at_the_end(chain)) is not None:
            yield from self._claims(chain[:-1])
            self._telling(last.sign, Mood.LET).define(found, last.left, last.sign.place)
        elif _is_marked(first):
            self.knowledge.doubt(names_in(first.left)[:1], first.sign.place, Scope.ARGUMENT)
            yield from self._claims(chain[1:])
        else:
            yield from self._claims(chain)

    def _is_model(self, mention: Mention) -> bool:
        subject = split(mention.sides[0], r"\mid")[0]
        names = Mention(subject, mention.place).names if subject else []
        entries = [self.knowledge.entries.get(name.key) for name in names]
        if any(entry and entry.directives for entry in entries) or not names:
            return False
        if has(mention.sides[0], (r"\mid",)) and any(entry and entry.law for entry in entries):
            return False
        if any(entry and (entry.definition or entry.law or entry.described) for entry in entries):
            supposed = E.mood_at(self._lead.words, len(self._lead.words)) in (Mood.ASSUME, Mood.LET)
            return supposed and not self._says(E.DERIVES)
        return not (mention.signs == [r"\in"] and has(mention.sides[1], (r"\mathrm{argmin}",)))

    def _is_supposed(self) -> bool:
        cue = E.SUPPOSES.search(self._lead.words)
        return cue is not None and not re.search(
            rf"{E.DERIVES.pattern}|\b(?:is|are)\b", cue["rest"] or ""
        )

    def _is_determined(self, chain: list[Relation]) -> bool:
        """Whether it speaks of an optimum or an estimate that has been defined, and of no unknown."""
        names = [name for r in chain for name in names_in([*r.left, *r.right])]
        entries = [(name, self.knowledge.find(name)) for name in names]
        if any(
            name.is_decorated and (entry is None or (entry.is_free and not entry.used))
            for name, entry in entries
        ):
            return False
        assumed = re.search(r"\b(?:assum|suppos)", self._lead.words)
        return not assumed and any(
            entry
            and entry.definition
            and (
                r"\mathrm{arg" in entry.definition.text or r"\hat" in name.stem or "*" in name.text
            )
            for name, entry in entries
        )

    def _is_stationary(self, chain: list[Relation]) -> bool:
        """Whether it is a first-order condition."""
        first, last = chain[0], chain[-1]
        if any(relation.sign.text != "=" for relation in chain) or self._is_determined(chain):
            return False
        if _is_zero(last.right) or (_is_zero(first.left) and len(chain) == 1):
            asked = self._says(E.ZEROES) or last.sign.words == "!" or last.sign.words == "set"
            return asked or _is_derivative(first.left)
        simple = len(chain) == 1 and not _is_derivative(first.left)
        return simple and self._says(E.ZEROES) and self._defined_by(first) is None

    def _unknown_in(self, relation: Relation) -> Entry | None:
        """The symbol that an equation is there to determine."""
        knowledge = self.knowledge
        recent = [n for m in self._lead.mentions for n in m.names]
        for name in names_in([*relation.left, *relation.right]):
            entry = knowledge.find(name)
            if entry is None and name.is_decorated:
                return knowledge.entry(name, relation.sign.place)
            if entry and entry.is_free and not entry.used and entry.kind != "natural":
                if (
                    name.is_decorated
                    or entry.described
                    or (name in recent and any(entry.place is m.place for m in self._lead.mentions))
                ):
                    return entry
        return None

    def _suppose(self, relation: Relation, solved: bool) -> None:
        text = written([*relation.left, replace(relation.sign, words=""), *relation.right])
        mood = E.mood_at(self._lead.words, len(self._lead.words))
        lasting = re.search(r"\b(?:assum|suppos)", self._lead.words) and mood is Mood.ASSUME
        owner = self._unknown_in(relation) if solved and not lasting else None
        telling = self._telling(relation.sign, Mood.ASSUME if lasting or owner else Mood.IF)
        fact = telling.state(text, owner)
        fact.solved = solved and not lasting
        if owner is not None:
            owner.introduced, owner.described, fact.scope = True, None, Scope.DOCUMENT
            self.knowledge.doubts = [d for d in self.knowledge.doubts if d.names != (owner.name,)]
            base = self._variable_of(owner.name)
            owner.space = owner.space or (base.space if base else None)
        elif (
            not lasting
            and not fact.solved
            and re.search(r"\b(?:called|say|said)\b", self._lead.words)
        ):
            fact.sure = False

    def _defined_by(self, relation: Relation) -> Target | None:
        if relation.sign.text == r"\in" and has(
            relation.right[:1], (r"\mathrm{argmin}", r"\mathrm{argmax}")
        ):
            return target(relation.left)
        found = target(relation.left) if relation.sign.text in ("=", *DEFINING) else None
        entry = found and self.knowledge.find(found.name)
        if found is None or found.name.letter == "I" or (entry and entry.directives):
            return None
        if "'" in found.name.stem and found.parameters:
            return None
        if found.name.stem == "E" and not self._are_variables(found.parameters, relation.right):
            return None
        if entry is not None and entry.name.key != found.name.key and entry.definition is not None:
            return None if "+" not in found.name.lower or not self._says(E.DEFINES) else found
        if (
            entry
            and entry.parameters
            and any(
                (e := self.knowledge.find(p)) is None or not e.is_free or p.is_decorated
                for p in found.parameters
                if p not in entry.parameters
            )
        ):
            return None
        return found

    def _are_variables(self, names: tuple[Name, ...], body: Tokens) -> bool:
        """Whether `E(w)` is a function of w, and not its mean."""
        reached = self.knowledge.reach(names)
        random = any(entry.law or entry.random or entry.definition for entry in reached)
        return not random and all(n in names_in(body) and not n.is_capital for n in names)

    def _named_at_the_end(self, chain: list[Relation]) -> Target | None:
        last = chain[-1]
        found = target(last.right)
        if found is None or last.sign.text not in ("=", "=:", *DEFINING):
            return None
        new = self.knowledge.find(found.name) is None and found.name.letter != "I"
        return (
            found
            if last.sign.text == "=:" or (new and (len(chain) == 1 or _is_marked(last)))
            else None
        )

    def _equation(self, found: Target, chain: list[Relation]) -> Results:
        """A name on the left: its definition, a value for it, or a claim about it."""
        knowledge, first, name = self.knowledge, chain[0], found.name
        entry, body = knowledge.entries.get(name.key), names_in(first.right)
        marked = _is_marked(first) or first.right[0].word in ("argmin", "argmax")
        derives, defines = self._says(E.DERIVES), self._says(E.DEFINES)
        telling = self._telling(first.sign, Mood.LET)
        if entry is not None and entry.definition is not None and not marked:
            known = knowledge.setting([name])[0]
            novel = any(e not in known for e in knowledge.variables(body)) or any(
                n.letter.strip("\\").isalpha()
                and "\\math" not in n.stem
                and n.letter not in "IeEijkT"
                and n.letter != r"\pi"
                and not knowledge.find(n)
                and n not in found.parameters
                for n in body
            )
            elsewhere = entry.section != knowledge.section
            if name in body or derives or not (novel or (defines and elsewhere)):
                doubt = (
                    "it may define the symbol anew"
                    if novel or (not derives and (defines or elsewhere))
                    else ""
                )
                if novel:
                    knowledge.doubt([name], first.sign.place, Scope.SECTION)
                yield from self._claims(chain, doubt)
                return
            knowledge.doubt(
                [name],
                first.sign.place,
                Scope.SECTION,
                [
                    e.name
                    for e in known
                    if e.is_free and e.kind != "natural" and e not in knowledge.variables(body)
                ]
                or [Name("?")],
            )
        elif not marked and not found.parameters and self._solves(found, chain):
            yield from self._solution(found, chain)
            return
        elif (
            (name in body or (entry and entry in knowledge.reach(body)))
            and not found.parameters
            and not re.fullmatch(r"[a-z]\+1", name.lower)
        ):
            if not (marked or re.search(r"updat|iterat|repeat|rule|step", self._lead.words)):
                yield from self._claims(chain)
            return
        elif (
            entry is not None
            and not marked
            and not found.parameters
            and (
                entry.kind == "natural"
                or (entry.law and not defines)
                or entry in knowledge.setting(body)[0]
            )
        ):
            yield from self._claims(
                chain,
                "it may give the symbol a value"
                * (entry.kind != "natural" or is_number(first.right)),
            )
            return
        described = entry is not None and (entry.described or entry.opaque)
        if len(chain) > 1 and not marked and not defines and (derives or described):
            reason = f"nothing defines {name.text} before this, so it is taken as the definition"
            yield first.unread(ReadError(reason, first.sign))
        if (
            entry is not None
            and entry.is_free
            and entry.used
            and not found.parameters
            and not (marked or defines)
        ):
            self._telling(first.sign, Mood.IF).substitute(
                found, first.right, first.sign.place, True
            )
        else:
            telling.define(found, first.right, first.sign.place)
        yield from self._claims(chain[1:])

    def _variable_of(self, name: Name) -> Entry | None:
        r"""The w of which `\hat{w}`, `w^*` or `w_{\mathrm{MLE}}` is a particular value."""
        stem = re.sub(r"\\(?:hat|tilde)\{(.*)\}", r"\1", name.stem).partition("^")[0]
        entry = self.knowledge.entries.get(stem)
        if stem == name.text:
            return None
        if not self._conditions_on(entry):
            # The objective may call its variable by another letter.
            parameters = (p for e in self.knowledge.entries.values() for p in e.parameters)
            found = {e for e in map(self.knowledge.find, parameters) if self._conditions_on(e)}
            entry = found.pop() if len(found) == 1 and name.is_decorated else entry
        return entry if entry and entry.is_free else None

    def _conditions_on(self, entry: Entry | None) -> list[Fact]:
        live = (fact for fact in self.knowledge.facts if fact.sure and fact.solved)
        return [
            fact
            for fact in live
            if entry in self.knowledge.reach(fact.said.names) and fact.owner in (None, entry)
        ]

    def _solves(self, found: Target, chain: list[Relation]) -> bool:
        """Whether an equation is in force for this name. "Setting the gradient to zero" puts one."""
        entry = self.knowledge.entries.get(found.name.key)
        variable = entry if self._conditions_on(entry) else self._variable_of(found.name) or entry
        if variable is None or self._conditions_on(variable):
            return variable is not None
        sought = self._says(E.ZEROES) or re.search(
            r"\b(?:min|max)imiz(?:er|ed|ing)\b.*\b(?:is|at|by|gives|yields)\b", self._lead.words
        )
        functions = [e for e in self.knowledge.entries.values() if e.parameters == (variable.name,)]
        if not sought or not functions or variable.law:
            return False
        function = max(
            functions, key=lambda e: (e.section, e.definition.place.line if e.definition else 0)
        )
        w = variable.name.text
        fact = self._telling(chain[0].sign, Mood.IF).state(
            rf"\nabla_{{{w}}} {function.name.text}({w}) = 0"
        )
        fact.solved = True
        if len([e for e in functions if e.section == function.section]) > 1 or not self._says(
            E.ZEROES
        ):
            self.knowledge.doubt([variable.name], self._lead.place, Scope.ARGUMENT)
        return True

    def _solution(self, found: Target, chain: list[Relation]) -> Results:
        first, entry = chain[0], self.knowledge.entries.get(found.name.key)
        variable = self._variable_of(found.name)
        if self._conditions_on(entry) or variable is None:
            yield from self._claims(chain)
            return
        # The solution gets a name of its own here: check it as the variable, and then define it.
        text = {"#": "#", r"\sqrt{#}": "#^2"}.get(found.form, "#").replace("#", variable.name.text)
        yield from self._claims([replace(first, left=tokens_of(text))])
        self._telling(first.sign, Mood.LET).define(found, first.right, first.sign.place)
        yield from self._claims(chain[1:])

    def _claims(self, chain: list[Relation], doubt: str = "") -> Results:
        habits = Habits(self._primes, tuple(self.knowledge.norms.items()))
        doubts = [doubt] if doubt else []
        if hedge := E.HEDGES.search(self._lead.words):
            doubts.append(
                f'the words "{hedge[0].strip("⟦ ")}" at {self._lead.place} may qualify it'
            )
        if len(chain) == 1 and self._is_bare_bound(chain[0]):
            doubts.append("it may be a condition, and not a claim")
        for relation in chain:
            step = Assembly(relation, self.knowledge, self.usage, habits).result([*doubts])
            suspect = doubts or (isinstance(step, Step) and cautions.may_be_a_condition(step.claim))
            if len(chain) == 1 and suspect:
                said = Said.of(
                    written([*relation.left, relation.sign, *relation.right]), relation.sign.place
                )
                self.knowledge.add(Fact(said, False, Scope.SECTION, supposed=False))
            yield step

    def _is_bare_bound(self, relation: Relation) -> bool:
        """As `\\|w\\| = 1` is: free symbols against a number, and nothing that derives it."""
        if not (
            is_number(relation.right)
            or _is_zero(relation.right)
            or written(relation.right) in ("I", r"\mathbf{I}")
        ):
            return False
        entries = [self.knowledge.find(name) for name in names_in(relation.left)]
        if any(entry and (entry.definition or entry.law) for entry in entries):
            return (
                _is_zero(relation.right) and relation.sign.text == "=" and not self._says(E.DERIVES)
            )
        return relation.sign.text == "=" or not self._says(E.DERIVES)


def _doubted(step: Step | Unreadable, doubt: str) -> Step | Unreadable:
    if isinstance(step, Unreadable) or step.inferred is None:
        return step
    return replace(step, inferred=replace(step.inferred, doubts=(*step.inferred.doubts, doubt)))


def _is_marked(relation: Relation) -> bool:
    return relation.sign.text in DEFINING or bool(_DEFINING_MARKS.search(relation.sign.words))


def _is_zero(tokens: Tokens) -> bool:
    return bool(tokens) and tokens[0].text in _ZEROS and texts(tokens[1:2]) in ([], ["_"])


def _is_derivative(tokens: Tokens) -> bool:
    return bool(
        re.match(
            r"\\nabla|\\partial|\\frac ?\{?(?:\\partial|d\b|\\mathrm\{d\})|\S+'\(", written(tokens)
        )
    )
