"""Following the prose from start to end, and keeping the knowledge in step with it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from theorycheck.claims import Step, Unreadable
from theorycheck.documents.prose import displays, english, habits, surroundings
from theorycheck.documents.prose.directives import defines_a_name, follow
from theorycheck.documents.prose.knowledge import Knowledge, Scope
from theorycheck.documents.prose.occasion import Occasion
from theorycheck.documents.prose.sentences import Boundary, Sentence, events
from theorycheck.documents.prose.statements import absorb
from theorycheck.documents.prose.usage import Usage
from theorycheck.documents.scanning import Span
from theorycheck.latex import Source
from theorycheck.latex.chains import Relation
from theorycheck.latex.respelling import respelled
from theorycheck.latex.source import Tokens

NEARBY = 3
"""How many sentences on either side of a display may be about it."""

Event = tuple[Source, Sentence | Boundary | Span]


class Narration:
    def __init__(self, scanned: Sequence[tuple[Source, Sequence[Span]]]) -> None:
        formulas = " ".join(
            source.text[span.start : span.end]
            for source, spans in scanned
            for span in spans
            if span.kind in ("inline", "display")
        )
        indices = habits.unusual_indices(formulas)
        self._events: list[Event] = [
            (source, event) for source, spans in scanned for event in events(source, spans, indices)
        ]
        stated = surroundings.conventions(e for _, e in self._events if isinstance(e, Sentence))
        self._habits = habits.DocumentHabits(habits.primes_transpose(formulas), indices, stated)
        self._at = 0
        self.reset()

    def reset(self) -> None:
        self._knowledge = Knowledge(self._habits.primes_transpose)
        self._usage = Usage(self._knowledge)
        self._lead: Sentence | None = None
        self._theorems = 0
        self._stated = False

    def spans(self) -> Iterator[tuple[Source, Span]]:
        """The displays and directives, each after the text before it has been taken in."""
        for at, (source, event) in enumerate(self._events):
            self._at = at
            if isinstance(event, Span):
                yield source, event
            elif isinstance(event, Boundary):
                self._boundary(event.kind)
            elif event.words:
                self._sentence(event)

    @property
    def primes_transpose(self) -> bool:
        return self._habits.primes_transpose

    @property
    def has_begun(self) -> bool:
        """Whether there has been any prose, or a definition."""
        return bool(self._knowledge.entries or self._knowledge.unfamiliar)

    def directive(self, verb: str, tokens: Tokens, block: int) -> None:
        follow(verb, tokens, self._knowledge, block)

    def defines_a_name(self, chains: list[list[Relation]]) -> bool:
        return defines_a_name(chains, self._knowledge)

    def display(self, tokens: Tokens, before: Tokens) -> list[Step | Unreadable]:
        misgivings = list(surroundings.misgivings(*self._sentences_around()))
        self._take_trailing_words()
        lead, self._lead = self._lead or Sentence("", (), tokens[0].place), None
        here = Occasion(self._knowledge, self._usage, self._habits, lead, misgivings)
        return displays.read(here, respelled(tokens), respelled(before))

    def _boundary(self, kind: str) -> None:
        """A theorem's hypotheses hold in a proof that follows it at once."""
        knowledge = self._knowledge
        self._lead, self._stated = None, kind == "end"
        if kind in ("section", "theorem", "proved"):
            knowledge.end(Scope.SECTION if kind == "section" else Scope.THEOREM)
            self._theorems += 1
            knowledge.theorem = self._theorems if kind == "theorem" else 0
        if kind == "section":
            self._usage.forget()

    def _sentence(self, sentence: Sentence, trailing: bool = False) -> None:
        if self._stated and not sentence.words.startswith("proof"):
            self._boundary("proved")
        self._stated = False
        if not (trailing or sentence.runs_on or english.CONTINUES.match(sentence.words)):
            self._knowledge.end(Scope.ARGUMENT)
        for mention in sentence.mentions:
            self._usage.note(mention.tokens)
        absorb(sentence, self._knowledge)
        self._lead = self._lead if trailing else sentence

    def _sentences_around(self) -> tuple[list[Sentence], list[Sentence]]:
        """A few on each side of the display, but for one that leads to the next."""

        def run(nearest_first: list[Event]) -> list[Sentence]:
            unbroken = takewhile(lambda pair: isinstance(pair[1], Sentence), nearest_first)
            return [event for _, event in unbroken if isinstance(event, Sentence)]

        at = self._at
        before = run(self._events[max(0, at - NEARBY) : at][::-1])
        after = run(self._events[at + 1 : at + 1 + NEARBY])
        following = self._events[at + 1 + len(after) : at + 2 + len(after)]
        leads_on = any(isinstance(event, Span) for _, event in following)
        return before, after[: len(after) - leads_on]

    def _take_trailing_words(self) -> None:
        """A clause such as "where λ > 0" belongs to the display before it."""
        source, after = self._events[min(self._at + 1, len(self._events) - 1)]
        if isinstance(after, Sentence) and after.runs_on and english.TRAILS.match(after.words):
            cut = english.NEW_CLAUSE.search(after.words)
            end = cut.start() if cut else len(after.words)
            self._sentence(replace(after, words=after.words[:end]), trailing=True)
            self._events[self._at + 1] = source, replace(after, words=after.words[end:])
