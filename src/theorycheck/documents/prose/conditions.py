"""Displays that are assumed or are to be solved, and the displays that solve them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import BOLD, INDICES, Name, names_in
from theorycheck.documents.prose.knowledge import Entry, Fact, Knowledge, Scope
from theorycheck.documents.prose.sentences import Sentence
from theorycheck.documents.prose.telling import Telling
from theorycheck.latex.chains import Relation
from theorycheck.latex.groups import texts
from theorycheck.latex.respelling import written
from theorycheck.latex.source import Tokens

_ZEROS = ("0", *(font + "{0}" for font in BOLD))
_DERIVATIVE = re.compile(
    r"\\nabla|\\partial|\\frac\{(?:\\partial|d\b|\\mathrm\{d\})"
    r"|(?![A-Z]|\\math\w+\{[XZAH])\S+'\([^']*$|[FGJLQRS]'+\([^']*$"
)
_TO_SOLVE = re.compile(r"\b(?:solves?|solving|(?:to|must) (?:satisfy|verify|obey))\b[^,]*$")
_FOR_ALL = E.words("for (?:any|every|all)")
_ASKS = E.words(
    r"requiring|(?:choose|pick|select|set|tune) .* (?:so|such) that|(?:determined|found|fixed) by"
    r"|want .* (?:for which|that)"
)
_OPTIMUM_IS = re.compile(r"\b(?:min|max)imiz(?:er|ed|ing)\b.*\b(?:is|at|by|gives|yields)\b")


def stated(relation: Relation) -> str:
    return written([*relation.left, relation.sign, *relation.right])


def is_zero(tokens: Tokens) -> bool:
    return bool(tokens) and tokens[0].text in _ZEROS and texts(tokens[1:2]) in ([], ["_"])


def _is_sought(name: Name, entry: Entry | None, announced: bool, asked: bool) -> bool:
    if entry is None:
        estimate = name.is_decorated and r"\bar" not in name.stem and not name.lower.isalnum()
        return estimate or (asked and announced)
    unused = entry.is_free and not (entry.used or entry.law or entry.random)
    return unused and announced and (asked or name.is_decorated or entry.described is not None)


@dataclass(frozen=True)
class Conditions:
    knowledge: Knowledge
    lead: Sentence
    """The sentence before the display."""

    @property
    def assumes(self) -> bool:
        words = self.lead.words
        return bool(re.search(r"\b(?:assum|suppos)", words)) and not _TO_SOLVE.search(words)

    def is_supposed(self, chain: list[Relation]) -> bool:
        cue = E.SUPPOSES.search(self.lead.words)
        if cue is None or re.search(rf"{E.DERIVES.pattern}|\b(?:is|are)\b", cue["rest"] or ""):
            return False
        return self.assumes or not self.is_determined(chain)

    def is_stationary(self, chain: list[Relation], names_a_symbol: bool) -> bool:
        """Whether its last relation is a first-order condition."""
        if any(relation.sign.text != "=" for relation in chain) or self.is_determined(chain):
            return False
        first, last = chain[0], chain[-1]
        asked = bool(E.ZEROES.search(self.lead.words)) or last.sign.words in ("!", "set")
        derivative = bool(_DERIVATIVE.match(written(first.left)))
        if is_zero(last.right) or is_zero(last.left):
            return asked or derivative
        return asked and len(chain) == 1 and not derivative and not names_a_symbol

    def is_determined(self, chain: list[Relation]) -> bool:
        """Whether it speaks of an estimate or optimum that has a definition, and of no unknown."""
        names = names_in([token for r in chain for token in (*r.left, *r.right)])
        marked = {name: self.knowledge.find(name) for name in names if name.is_decorated}
        if any(entry is None or (entry.is_free and not entry.used) for entry in marked.values()):
            return False
        return any(
            entry is not None and entry.definition is not None and r"\bar" not in name.stem
            for name, entry in marked.items()
        )

    def _unknown_in(self, relation: Relation) -> Entry | None:
        """The symbol that an equation is there to determine, if it has not been a variable."""
        for name in names_in([*relation.left, *relation.right]):
            entry = (self.knowledge.own if name.is_decorated else self.knowledge.find)(name)
            named = any(name in mention.names for mention in self.lead.mentions)
            if entry is None and (name.is_decorated or (named and name.text not in INDICES)):
                return self.knowledge.entry(name, relation.sign.place)
            if entry and entry.is_free and not entry.used and entry.kind != "natural":
                announced = any(entry.place is mention.place for mention in self.lead.mentions)
                if name.is_decorated or entry.described or announced:
                    return entry
        return None

    def determines(self, relation: Relation) -> bool:
        """Whether it is an equation with an estimate or optimum that nothing has fixed yet."""
        mentioned = {name for mention in self.lead.mentions for name in mention.names}
        asked = bool(_ASKS.search(self.lead.words))
        if _DERIVATIVE.match(written(relation.left)) or _FOR_ALL.search(self.lead.words):
            return False
        entries = {n: self.knowledge.own(n) for n in names_in([*relation.left, *relation.right])}
        return relation.sign.text == "=" and any(
            _is_sought(name, entry, name in mentioned, asked) for name, entry in entries.items()
        )

    def suppose(self, relation: Relation, solved: bool) -> Fact:
        words, knowledge = self.lead.words, self.knowledge
        lasting = self.assumes and E.mood_at(words, len(words)) is Mood.ASSUME
        owner = self._unknown_in(relation) if solved and not lasting else None
        mood = Mood.ASSUME if lasting or owner else Mood.IF
        telling = Telling.after(self.lead, knowledge, mood, relation.sign.place)
        fact = telling.state(stated(relation), owner)
        fact.solved = solved and not lasting
        if owner is not None:
            owner.introduced, owner.described, fact.scope = True, None, Scope.DOCUMENT
            knowledge.settle(owner.name)
            variable = self.variable_of(owner.name)
            owner.space = owner.space or (variable.space if variable else None)
        elif not lasting and re.search(r"\b(?:called|say|said|iff|only if|exactly when)\b", words):
            fact.sure = False
        return fact

    def on(self, entry: Entry | None) -> list[Fact]:
        """The equations now being solved that hold this symbol."""
        live = (f for f in self.knowledge.facts if f.sure and f.solved and f.owner in (None, entry))
        return [
            fact for fact in live if entry and entry in map(self.knowledge.find, fact.said.names)
        ]

    def variable_of(self, name: Name) -> Entry | None:
        r"""The w of which `\hat{w}`, `w^*` or `w_{\mathrm{MLE}}` is a particular value."""
        entries = self.knowledge.entries
        stem = re.sub(r"\\(?:hat|tilde)\{(.*)\}", r"\1", name.stem).partition("^")[0]
        if stem == name.text:
            return None
        entry = entries.get(stem)
        if name.is_decorated and not self.on(entry):
            # The objective may call its variable by another letter.
            parameters = {entries.get(p.key) for e in entries.values() for p in e.parameters}
            found = list(filter(self.on, parameters))
            entry = found[0] if len(found) == 1 else entry
        return entry if entry and entry.is_free else None

    def solves(self, name: Name, relation: Relation) -> bool:
        """Whether an equation is in force for this name. "Set the gradient to zero" puts one."""
        knowledge, words = self.knowledge, self.lead.words
        entry = knowledge.entries.get(name.key)
        if any(fact.owner is entry for fact in self.on(entry)):
            return True
        if E.DEFINES.search(words) and not (E.DERIVES.search(words) or E.ZEROES.search(words)):
            return False
        variable = entry if self.on(entry) else self.variable_of(name) or entry
        if variable is None or self.on(variable):
            return variable is not None
        functions = [e for e in knowledge.entries.values() if e.parameters == (variable.name,)]
        functions = [e for e in functions if e.section == knowledge.section] or functions
        if not functions or not (E.ZEROES.search(words) or _OPTIMUM_IS.search(words)):
            return False
        w = variable.name.text
        telling = Telling.after(self.lead, knowledge, Mood.IF, relation.sign.place)
        telling.state(rf"\nabla_{{{w}}} {functions[-1].name.text}({w}) = 0").solved = True
        if len(functions) > 1 or re.search(r"subject to|constrain|\bover\b", words):
            knowledge.doubt([variable.name], self.lead.place, Scope.ARGUMENT)
        return True
