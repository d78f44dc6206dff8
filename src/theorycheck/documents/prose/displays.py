"""Telling a display's definitions, models and conditions from its claims.

The form of a relation says what it can be, and the sentence before it says which of those it is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from theorycheck.claims import Step, Unreadable, Verdict
from theorycheck.documents.prose import cautions, conventions, linear
from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.assembly import Assembly
from theorycheck.documents.prose.cautions import Misgiving, Weight
from theorycheck.documents.prose.conditions import Conditions, is_zero, stated
from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import (
    INDICES,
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
from theorycheck.documents.prose.habits import DocumentHabits, with_usual_index
from theorycheck.documents.prose.knowledge import Entry, Fact, Knowledge, Said, Scope
from theorycheck.documents.prose.mentions import DEFINING, stacked, take_in, take_in_covariance
from theorycheck.documents.prose.premises import OPEN_SIZE
from theorycheck.documents.prose.sentences import Sentence
from theorycheck.documents.prose.telling import Telling
from theorycheck.documents.prose.usage import Usage
from theorycheck.latex import ReadError
from theorycheck.latex import vocabulary as V
from theorycheck.latex.chains import Relation, chains, flattened
from theorycheck.latex.groups import has, pieces, split
from theorycheck.latex.names import Habits
from theorycheck.latex.respelling import tokens_of, written
from theorycheck.latex.source import Token, Tokens
from theorycheck.latex.statements import without_punctuation

Results = Iterator[Step | Unreadable]
_DEFINING_MARKS = re.compile(r"def|\\delta|\\triangle", re.IGNORECASE)
_OPTIMA = (r"\mathrm{argmin}", r"\mathrm{argmax}")


class Displays:
    """Reads the displays of one document, in order."""

    def __init__(self, knowledge: Knowledge, habits: DocumentHabits) -> None:
        self._habits = habits
        self._misgivings: list[Misgiving] = []
        self.knowledge, self.usage = knowledge, Usage(knowledge)
        self._lead: Sentence

    def read(
        self, tokens: Tokens, lead: Sentence, before: Tokens, misgivings: list[Misgiving]
    ) -> list[Step | Unreadable]:
        """`lead` is the sentence before the display, and `before` the end of the last one."""
        self._misgivings = misgivings
        self._lead, self.knowledge.topic, self.knowledge.just_defined = lead, [], None
        self.usage.note(tokens)
        last_side = without_punctuation(split(list(flattened(tokens)), "=", ":=")[-1])
        take_in_covariance(last_side, self._telling(tokens[0]))
        results: list[Step | Unreadable] = []
        for part, arrow in pieces(self._without_asides(list(flattened(tokens))), (r"\implies",)):
            for chain in chains(part, before):
                steps = list(self._chain(chain))
                if arrow is not None and steps and len(chain) == 1:
                    steps = [_doubted(steps[0], "it may be the premise of what follows")]
                    self._conditions.suppose(chain[0], solved=True)
                results += steps
            if part:
                self._lead, before = replace(lead, words="so"), ()
        return results

    @property
    def _conditions(self) -> Conditions:
        return Conditions(self.knowledge, self._lead)

    def _says(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self._lead.words))

    def _telling(self, token: Token, mood: Mood = Mood.LET) -> Telling:
        return Telling.after(self._lead, self.knowledge, mood, token.place)

    def _without_asides(self, tokens: list[Token]) -> list[Token]:
        r"""Take in a closing `\text{where} ...`, range or declaration, and leave the rest."""
        for k, token in enumerate(tokens):
            glosses = token.kind == "text" and token.words.lower().strip(", ") in ("where", "with")
            if not (glosses or token.text in (r"\quad", r"\forall")):
                continue
            aside = [t for t in tokens[k + 1 :] if t.text not in ("&", r"\\")]
            mentions = [Mention(part, token.place) for part in clauses(aside)]
            if not has(tokens[:k], V.RELATIONS):
                continue
            if token.text == r"\quad" and any(map(self._is_a_result, mentions[:1])):
                return [
                    *tokens[:k],
                    *tokens_of(r"\text{ and }"),
                    *self._without_asides(tokens[k + 1 :]),
                ]
            if {mention.code for mention in mentions} != {"r"}:
                continue
            declares = token.text == r"\quad" and all(map(self._declares, mentions))
            if glosses or declares or all(map(_is_range, mentions)):
                for mention in mentions:
                    take_in(mention, self._telling(token, Mood.IF if declares else Mood.LET))
                return tokens[:k]
        return tokens

    def _is_a_result(self, mention: Mention) -> bool:
        """Whether an inequality beside another is about something defined, and so no condition."""
        entries = map(self.knowledge.find, names_in(mention.sides[0]))
        defined = any(entry and entry.definition and not entry.is_alias for entry in entries)
        ordered = bool(mention.signs) and set(mention.signs) <= ORDERS
        return defined and ordered and mention.tokens[0].kind != "text"

    def _declares(self, mention: Mention) -> bool:
        free = all(e is None or e.is_free for e in map(self.knowledge.find, mention.names))
        simple = all(is_number(side) or plain_name(side) for side in mention.sides)
        return free and (mention.signs == [r"\in"] or (set(mention.signs) <= ORDERS and simple))

    def _with_usual_index(self, relation: Relation) -> Relation:
        """For the definition of a family."""
        found = target(relation.left)
        if found is None or found.name.lower not in self._habits.indices:
            return relation
        both = with_usual_index([*relation.left, *relation.right], found.name.lower)
        return replace(relation, left=both[: len(relation.left)], right=both[len(relation.left) :])

    def _chain(self, chain: list[Relation]) -> Results:
        chain = [self._with_usual_index(chain[0]), *chain[1:]]
        first, last, conditions = chain[0], chain[-1], self._conditions
        mention = Mention([*first.left, first.sign, *first.right], first.sign.place)
        if not first.left or not first.right:
            yield from self._claims(chain)
        elif first.sign.text in (r"\leftarrow", r"\mapsto"):
            return
        elif first.sign.text in (r"\sim", r"\in") and self._is_model(mention):
            take_in(mention, self._telling(first.sign))
        elif conditions.is_stationary(chain, names_a_symbol=self._defined_by(first) is not None):
            yield from self._claims(chain[:-1])
            self._pose(last)
        elif (found := self._defined_by(first)) is not None:
            yield from self._equation(found, chain)
        elif conditions.is_supposed(chain):
            for relation in chain:
                self._pose(relation)
        elif len(chain) == 1 and conditions.determines(first) and not self._seems_true(first):
            self._pose(first)
        elif (found := self._named_at_the_end(chain)) is not None:
            yield from self._claims(chain[:-1])
            self._telling(last.sign).define(found, last.left, last.sign.place)
        else:
            yield from self._claims(chain[_is_marked(first) :])

    def _pose(self, relation: Relation) -> None:
        """Take it as given. If it determines a symbol and is linear in it, solve it."""
        fact = self._conditions.suppose(relation, solved=relation.sign.text == "=")
        if (unknown := fact.owner) is None or not isinstance(step := self._step(relation), Step):
            return
        value = linear.solution(step.claim.statement, unknown.name.text)
        if value is None or OPEN_SIZE in value.latex():
            return
        if unknown not in self.knowledge.reach(names_in(tokens := tokens_of(value.latex()))):
            self._adopt(Target(unknown.name), tokens, relation)

    def _adopt(self, found: Target, value: Tokens, source: Relation) -> None:
        """Define an unknown by its solution, in place of the equations that determine it."""
        entry = self.knowledge.entries[found.name.key]
        self.knowledge.facts = [fact for fact in self.knowledge.facts if fact.owner is not entry]
        self._telling(source.sign).define(found, value, source.sign.place).is_solved = True

    def _is_model(self, mention: Mention) -> bool:
        subject, *given = split(mention.sides[0], r"\mid")
        names = stacked(subject) or (Mention(subject, mention.place).names if subject else [])
        entries = [entry for name in names if (entry := self.knowledge.entries.get(name.key))]
        if not names or any(entry.directives or (given and entry.law) for entry in entries):
            return False
        if any(entry.definition or entry.law or entry.described for entry in entries):
            mood = E.mood_at(self._lead.words, len(self._lead.words))
            return mood in (Mood.ASSUME, Mood.LET) and not self._says(E.DERIVES)
        return not has(mention.sides[1], _OPTIMA)

    def _defined_by(self, relation: Relation) -> Target | None:
        """The left side, if it has the form of something that a relation can define."""
        optimum = relation.sign.text == r"\in" and has(relation.right[:1], _OPTIMA)
        found = target(relation.left) if optimum or relation.sign.text in ("=", *DEFINING) else None
        if (
            found is None
            or found.name.letter == "I"
            or (found.parameters and "'" in found.name.stem)
        ):
            return None
        name, entry = found.name, self.knowledge.find(found.name)
        if name.stem == "E" and not self._are_variables(found.parameters, relation.right):
            return None
        if entry is None or (entry.name.key != name.key and not _is_part(name, entry)):
            return found
        if entry.name.key != name.key and entry.definition is not None:
            return found if "+" in name.lower and self._says(E.DEFINES) else None
        points = (p for p in found.parameters if entry.parameters and p not in entry.parameters)
        here = entry.section == self.knowledge.section
        at_a_point = any(p.is_decorated or self._is_a_point(p, here) for p in points)
        return None if entry.directives or at_a_point else found

    def _is_a_point(self, name: Name, if_unknown: bool) -> bool:
        entry = self.knowledge.find(name)
        return if_unknown if entry is None else not entry.is_free

    def _are_variables(self, names: tuple[Name, ...], body: Tokens) -> bool:
        """Whether `E(w)` is a function of w, and not its mean."""
        valued = any(e.law or e.random or e.definition for e in self.knowledge.reach(names))
        return not valued and all(name in names_in(body) and not name.is_capital for name in names)

    def _named_at_the_end(self, chain: list[Relation]) -> Target | None:
        last = chain[-1]
        found = target(last.right) if last.sign.text in ("=", "=:", *DEFINING) else None
        if found is None or last.sign.text == "=:":
            return found
        new = self.knowledge.find(found.name) is None and not found.name.may_be_built_in
        return found if new and (len(chain) == 1 or _is_marked(last)) else None

    def _equation(self, found: Target, chain: list[Relation]) -> Results:
        """A name on the left: its definition, a value for it, or a claim about it."""
        first, name = chain[0], found.name
        entry, body = self.knowledge.entries.get(name.key), names_in(first.right)
        marked = _is_marked(first) or has(first.right[:1], _OPTIMA)
        circular = name in body or entry in self.knowledge.reach(body)
        plain = not found.parameters and not re.fullmatch(r"[a-z]\+1", name.lower)
        if entry is not None and entry.is_solved and entry.section == self.knowledge.section:
            yield from self._claims(chain)
        elif entry is not None and entry.definition is not None and not marked:
            yield from self._restatement(found, entry, chain)
        elif plain and not marked and self._conditions.solves(name, first):
            yield from self._solution(found, chain)
        elif plain and circular and self._conditions.is_supposed(chain):
            self._pose(first)
        elif plain and circular:
            if not (marked or re.search(r"updat|iterat|repeat|rule|step", self._lead.words)):
                yield from self._claims(chain)
        elif plain and entry is not None and not marked and self._is_settled(entry, body):
            of_a_size = entry.kind == "natural" and not is_number(first.right)
            yield from self._claims(chain, "" if of_a_size else "it may give the symbol a value")
        else:
            yield from self._definition(found, chain, marked or self._says(E.DEFINES))

    def _is_settled(self, entry: Entry, body: tuple[Name, ...]) -> bool:
        """Whether a free symbol is already a size, random, or tied to the other side."""
        random = entry.law is not None and not self._says(E.DEFINES)
        return entry.kind == "natural" or random or entry in self.knowledge.setting(body)[0]

    def _definition(self, found: Target, chain: list[Relation], announced: bool) -> Results:
        first, entry = chain[0], self.knowledge.entries.get(found.name.key)
        described = entry is not None and (entry.described or entry.opaque)
        if len(chain) > 1 and not announced and (described or self._says(E.DERIVES)):
            # The chain must not pass as a whole when its first link may be a claim.
            reason = f"nothing defines {found.name.text} before this, so this is its definition"
            yield first.unread(ReadError(reason, first.sign))
        if entry and entry.is_free and entry.used and not found.parameters and not announced:
            self._telling(first.sign, Mood.IF).substitute(found, first.right, sure=True)
        else:
            self._telling(first.sign).define(found, first.right, first.sign.place)
            self.knowledge.just_defined = found.name, self._conditions.assumes
        yield from self._claims(chain[1:])

    def _restatement(self, found: Target, entry: Entry, chain: list[Relation]) -> Results:
        """A defined name on the left: a claim about it, unless the letter is being used again."""
        knowledge, first, name = self.knowledge, chain[0], found.name
        body, known = names_in(first.right), knowledge.setting([name])[0]
        for part in body:
            conventions.link(part, knowledge, self.usage)
        variables = knowledge.variables(body)
        familiar = {*found.parameters, *(n for e in known for s in e.said() for n in s.names)}
        strangers = (n for n in body if not knowledge.find(n) and n not in familiar)
        novel = not variables <= known.keys() or any(map(_is_symbol, strangers))
        elsewhere, anew = entry.section != knowledge.section, self._says(E.REDEFINES)
        derives, defines = self._says(E.DERIVES), self._says(E.DEFINES)
        anew |= elsewhere and found.parameters != entry.parameters
        quantified = re.search(r"\b(?:any|every|all)\b", self._lead.words)
        defines &= not re.search(r"\balso\b", self._lead.words)
        derives |= bool(quantified) and not defines
        redefines = (novel and anew) or (not derives and (novel or (defines and elsewhere)))
        if (novel or redefines) and self._seems_true(first):
            yield from self._claims(chain)
            return
        if redefines and name not in body:
            lost = [
                e.name for e in known if e.is_free and e.kind != "natural" and e not in variables
            ]
            yield from self._definition(found, chain, announced=not derives or anew)
            if lost:
                knowledge.doubt([name], first.sign.place, Scope.SECTION, lost)
            return
        novel &= not quantified
        doubtful = novel or anew or (not derives and (defines or elsewhere))
        yield from self._claims(chain, "it may define the symbol anew" * doubtful)
        if novel:
            entry.is_suspect = True

    def _solution(self, found: Target, chain: list[Relation]) -> Results:
        first, conditions, knowledge = chain[0], self._conditions, self.knowledge
        variable, entry = conditions.variable_of(found.name), knowledge.entries.get(found.name.key)
        if conditions.on(entry) or variable is None:
            yield from self._value_of_an_unknown(found, first)
        else:
            # The solution gets a name of its own: check it as the variable, and then define it.
            text = variable.name.text + "^2" * (found.form == r"\sqrt{#}")
            as_variable = replace(first, left=tokens_of(text))
            yield from self._claims([as_variable])
            wrong = self._at_a_glance(as_variable) is Verdict.REFUTED
            self._telling(first.sign).define(found, first.right, first.sign.place)
            if wrong:
                knowledge.entry(found.name, first.sign.place).is_suspect = True
        yield from self._claims(chain[1:])

    def _value_of_an_unknown(self, found: Target, relation: Relation) -> Results:
        entry = self.knowledge.entries.get(found.name.key)
        own = [fact for fact in self._conditions.on(entry) if fact.owner is entry]
        explicit = own and found.name not in names_in(relation.right)
        verdict = self._at_a_glance(relation) if explicit else Verdict.UNREAD
        if verdict in (Verdict.SUPPORTED, Verdict.UNREAD) or len(own) > 1:
            yield from self._claims([relation])
            if verdict is Verdict.SUPPORTED:
                self._adopt(found, relation.right, relation)
            return
        # The equation may have other roots, or be beyond us. We can check that this value is one.
        self._adopt(found, relation.right, relation)
        left, right = split(tokens_of(own[0].said.text), "=")
        equation = replace(relation, left=left, right=right)
        yield from self._claims([equation])
        self.knowledge.entries[found.name.key].is_suspect = not self._seems_true(equation)

    def _step(self, relation: Relation, doubts: Sequence[Misgiving] = ()) -> Step | Unreadable:
        knowledge = self.knowledge
        habits = Habits(
            knowledge.primes_transpose, tuple(knowledge.norms.items()), knowledge.loewner
        )
        assembly = Assembly(relation, knowledge, self.usage, habits)
        return assembly.result([*doubts, *self._misgivings], self._habits.conventions)

    def _seems_true(self, relation: Relation) -> bool:
        return self._at_a_glance(relation) is Verdict.SUPPORTED

    def _at_a_glance(self, relation: Relation) -> Verdict:
        unused = [entry for entry in self.knowledge.entries.values() if not entry.used]
        step = self._step(relation)
        for entry in unused:
            entry.used = False
        return cautions.at_a_glance(step.claim) if isinstance(step, Step) else Verdict.UNREAD

    def _claims(self, chain: list[Relation], doubt: str = "") -> Results:
        doubts = [Misgiving(doubt, Weight.FIRM)] if doubt else []
        words, solving = self._lead.words, any(f.sure and f.solved for f in self.knowledge.facts)
        of_a_name = solving and target(chain[0].left) is not None if chain else False
        of_a_name |= bool(chain) and self._conditions.is_determined(chain)
        if hedge := E.HEDGES.search(words) or (not of_a_name and E.SPECIALISES.search(words)):
            reason = f'"{hedge[0].strip("⟦ ")}" at {self._lead.place} may qualify it'
            doubts.append(Misgiving(reason, Weight.FIRM if hedge.re is E.HEDGES else Weight.WORDS))
        if len(chain) == 1 and self._is_bare_bound(chain[0]):
            doubts.append(cautions.CONDITION)
        for relation in chain:
            step = self._step(relation, doubts)
            suspect = doubts or (isinstance(step, Step) and cautions.may_be_a_condition(step.claim))
            if len(chain) == 1 and suspect:
                # If it was a condition after all, later steps rest on it.
                said = Said.of(stated(relation), relation.sign.place)
                self.knowledge.add(Fact(said, False, Scope.SECTION, supposed=False))
            yield step

    def _is_bare_bound(self, relation: Relation) -> bool:
        r"""As `\|w\| = 1` is: free symbols against a constant, and nothing that derives it."""
        right, equation = relation.right, relation.sign.text == "="
        if not (is_number(right) or is_zero(right) or written(right) in ("I", r"\mathbf{I}")):
            return False
        entries = map(self.knowledge.find, names_in(relation.left))
        if any(entry and (entry.definition or entry.law) for entry in entries):
            return is_zero(right) and equation and not self._says(E.DERIVES)
        return equation or not self._says(E.DERIVES)


def _is_part(name: Name, whole: Entry) -> bool:
    """Whether its subscript picks an entry or a member, and is no label as in `b_s`."""
    return whole.name.is_member or bool(re.fullmatch(r"[ijklnt\d,:]+(?:[+-]1)?|", name.lower))


def _is_symbol(name: Name) -> bool:
    operator = name.stem.startswith(r"\mathrm")
    return not (operator or name.may_be_built_in or name.text in INDICES)


def _is_range(mention: Mention) -> bool:
    listed = has(mention.tokens, (r"\dots", r"\in")) and not has(mention.tokens, ("(",))
    return listed and mention.names[0].text in INDICES


def _doubted(step: Step | Unreadable, doubt: str) -> Step | Unreadable:
    if isinstance(step, Unreadable) or step.inferred is None:
        return step
    return replace(step, inferred=replace(step.inferred, doubts=(*step.inferred.doubts, doubt)))


def _is_marked(relation: Relation) -> bool:
    return relation.sign.text in DEFINING or bool(_DEFINING_MARKS.search(relation.sign.words))
