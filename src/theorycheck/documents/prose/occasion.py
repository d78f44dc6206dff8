"""One display at its place in the text, and how its relations become steps there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from theorycheck.claims import Step, Unreadable, Verdict
from theorycheck.documents.prose import cautions
from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.assembly import Assembly
from theorycheck.documents.prose.cautions import Misgiving, Weight
from theorycheck.documents.prose.conditions import Conditions, is_zero, stated
from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import (
    is_number,
    names_in,
    target,
)
from theorycheck.documents.prose.habits import DocumentHabits
from theorycheck.documents.prose.knowledge import Fact, Knowledge, Said, Scope
from theorycheck.documents.prose.sentences import Sentence
from theorycheck.documents.prose.telling import Telling
from theorycheck.documents.prose.usage import Usage
from theorycheck.latex.chains import Relation
from theorycheck.latex.names import Habits
from theorycheck.latex.respelling import written
from theorycheck.latex.source import Token

Results = Iterator[Step | Unreadable]


@dataclass(frozen=True)
class Occasion:
    knowledge: Knowledge
    usage: Usage
    habits: DocumentHabits
    lead: Sentence
    """The sentence before the display."""
    misgivings: Sequence[Misgiving]
    """From the sentences around it."""

    @property
    def conditions(self) -> Conditions:
        return Conditions(self.knowledge, self.lead)

    def says(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.lead.words))

    def telling(self, token: Token, mood: Mood = Mood.LET) -> Telling:
        return Telling.after(self.lead, self.knowledge, mood, token.place)

    def step(self, relation: Relation, doubts: Sequence[Misgiving] = ()) -> Step | Unreadable:
        knowledge = self.knowledge
        habits = Habits(
            knowledge.primes_transpose, tuple(knowledge.norms.items()), knowledge.loewner
        )
        assembly = Assembly(relation, knowledge, self.usage, habits)
        return assembly.result([*doubts, *self.misgivings], self.habits.conventions)

    def seems_true(self, relation: Relation) -> bool:
        return self.at_a_glance(relation) is Verdict.SUPPORTED

    def at_a_glance(self, relation: Relation) -> Verdict:
        unused = [entry for entry in self.knowledge.entries.values() if not entry.used]
        step = self.step(relation)
        for entry in unused:
            entry.used = False
        return cautions.at_a_glance(step.claim) if isinstance(step, Step) else Verdict.UNREAD

    def claims(self, chain: list[Relation], raised: Sequence[Misgiving] = ()) -> Results:
        doubts = list(raised)
        words, solving = self.lead.words, any(f.sure and f.solved for f in self.knowledge.facts)
        of_a_name = solving and target(chain[0].left) is not None if chain else False
        of_a_name |= bool(chain) and self.conditions.is_determined(chain)
        if hedge := E.HEDGES.search(words) or (not of_a_name and E.SPECIALISES.search(words)):
            reason = f'"{hedge[0].strip("⟦ ")}" at {self.lead.place} may qualify it'
            doubts.append(Misgiving(reason, Weight.FIRM if hedge.re is E.HEDGES else Weight.WORDS))
        if len(chain) == 1 and self._is_bare_bound(chain[0]):
            doubts.append(cautions.CONDITION)
        for relation in chain:
            step = self.step(relation, doubts)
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
            return is_zero(right) and equation and not self.says(E.DERIVES)
        return equation or not self.says(E.DERIVES)
