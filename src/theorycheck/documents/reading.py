"""Following a document from start to end, and reading each display in its context.

A display whose symbols all have directives is read by them alone. Any other gets its context
from the prose as well.
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field, replace
from itertools import takewhile

from theorycheck import latex
from theorycheck.claims import Display, Step, Unreadable
from theorycheck.documents import prose
from theorycheck.documents.project import Project
from theorycheck.documents.prose import Boundary, Sentence, english, habits, surroundings
from theorycheck.documents.prose.cautions import Misgiving
from theorycheck.documents.prose.directives import defines_a_name, follow
from theorycheck.documents.prose.knowledge import Scope
from theorycheck.documents.scanning import Span
from theorycheck.latex.chains import Relation, as_one_statement, implications
from theorycheck.latex.respelling import respelled
from theorycheck.latex.source import Token, Tokens

_VERB = re.compile(r"\s*([A-Za-z]*)")
NEARBY = 3
"""How many sentences on either side of a display may be about it."""

Event = tuple[latex.Source, Sentence | Boundary | Span]


@dataclass
class Document:
    displays: list[Display] = field(default_factory=list)
    refused: list[Unreadable] = field(default_factory=list)
    """Includes that were not followed."""

    @property
    def files(self) -> set[str]:
        """The real paths of the files that hold its displays."""
        return set(map(os.path.realpath, {display.place.file for display in self.displays}))

    def without(self, files: set[str]) -> Document:
        kept = [
            d for d in self.displays if not files or os.path.realpath(d.place.file) not in files
        ]
        return replace(self, displays=kept)

    @property
    def steps(self) -> list[Step | Unreadable]:
        return [*self.refused, *(step for display in self.displays for step in display.steps)]


def read_project(project: Project, infer: bool) -> Document:
    scanned = [(source, list(project.scanner(source.text))) for source in project.parts]
    kinds = {span.kind for _, spans in scanned for span in spans}
    # Directives, and prose that names no symbol: the author has said all in the directives.
    if not infer or ("directive" in kinds and "inline" not in kinds):
        events: list[Event] = [(source, span) for source, spans in scanned for span in spans]
        return Document(_Reading(events, None).displays, project.refused)
    formulas = " ".join(
        source.text[span.start : span.end]
        for source, spans in scanned
        for span in spans
        if span.kind in ("inline", "display")
    )
    indices = habits.unusual_indices(formulas)
    events = [(s, event) for s, spans in scanned for event in prose.events(s, spans, indices)]
    stated = surroundings.conventions(event for _, event in events if isinstance(event, Sentence))
    text = _Prose(habits.DocumentHabits(habits.primes_transpose(formulas), indices, stated))
    return Document(_Reading(events, text).displays, project.refused)


class _Prose:
    """Keeps the knowledge in step with the text."""

    def __init__(self, own: habits.DocumentHabits) -> None:
        self._habits = own
        self.reset()

    def reset(self) -> None:
        self.knowledge = prose.Knowledge(self._habits.primes_transpose)
        self.displays = prose.Displays(self.knowledge, self._habits)
        self.lead: Sentence | None = None
        self._theorems = 0
        self._stated = False

    def boundary(self, kind: str) -> None:
        """A theorem's hypotheses hold in a proof that follows it at once."""
        knowledge = self.knowledge
        self.lead, self._stated = None, kind == "end"
        if kind in ("section", "theorem", "proved"):
            knowledge.end(Scope.SECTION if kind == "section" else Scope.THEOREM)
            self._theorems += 1
            knowledge.theorem = self._theorems if kind == "theorem" else 0
        if kind == "section":
            self.displays.usage.forget()

    def sentence(self, sentence: Sentence, trailing: bool = False) -> None:
        if self._stated and not sentence.words.startswith("proof"):
            self.boundary("proved")
        self._stated = False
        if not (trailing or sentence.runs_on or english.CONTINUES.match(sentence.words)):
            self.knowledge.end(Scope.ARGUMENT)
        for mention in sentence.mentions:
            self.displays.usage.note(mention.tokens)
        prose.absorb(sentence, self.knowledge)
        self.lead = self.lead if trailing else sentence

    def display(
        self, tokens: Tokens, before: Tokens, misgivings: list[Misgiving]
    ) -> list[Step | Unreadable]:
        lead = self.lead or Sentence("", (), tokens[0].place)
        self.lead = None
        return self.displays.read(respelled(tokens), lead, respelled(before), misgivings)


class _Reading:
    def __init__(self, events: list[Event], text: _Prose | None) -> None:
        self.displays: list[Display] = []
        self._events, self._prose = events, text
        self._context, self._directed, self._skipping = latex.Context(), False, False
        self._before: Tokens = ()
        for k, (source, event) in enumerate(events):
            if isinstance(event, Span):
                self._span(source, event, k)
            elif text is not None and isinstance(event, Boundary):
                text.boundary(event.kind)
            elif text is not None and isinstance(event, Sentence) and event.words:
                text.sentence(event)

    def _span(self, source: latex.Source, span: Span, k: int) -> None:
        if span.kind == "directive":
            self._directive(source, span)
        elif span.kind == "unclosed":
            place = source.place(span.start, span.end)
            self.displays.append(
                Display(place, (Unreadable(place, "this is never closed", place),))
            )
        elif span.kind == "display":
            self._context.settle()
            tokens = latex.tokenize(source, span.start, span.end, span.margin)
            whole = self._context.takes_whole()
            if tokens and not self._skipping:
                self._display(tokens, k, whole)
            self._skipping = False

    def _directive(self, source: latex.Source, span: Span) -> None:
        match = _VERB.match(source.text, span.start, span.end)
        assert match
        verb = match[1]
        tokens = [t for t in latex.tokenize(source, match.end(), span.end) if t.text != "$"]
        if verb == "reset":
            self._context, self._directed = latex.Context(), False
            if self._prose is not None:
                self._prose.reset()
        elif verb == "skip":
            self._skipping = True
        elif verb == "whole" or (verb in ("using", "given") and tokens):
            self._context.add(verb, tokens)
        else:
            if verb not in ("let", "assume") or not tokens:
                tokens.insert(
                    0, Token("error", "", source, *match.span(1), f"`tc: {verb}` is empty")
                )
            self._context.add(verb, tokens)
            self._directed = True
            if self._prose is not None:
                follow(verb, tokens, self._prose.knowledge, len(self.displays))

    def _display(self, tokens: Tokens, k: int, whole: bool) -> None:
        found = [as_one_statement(tokens)] if whole else implications(tokens, self._before)
        relations = [relation for chain in found for relation in chain]
        text = self._prose
        strict = text is None or self._directed or not text.knowledge.entries
        steps = [relation.step(self._context) for relation in relations] if strict else []
        if text is not None and (not strict or self._lacks_directives(found, steps, text)):
            misgivings = list(surroundings.misgivings(*self._sentences_around(k)))
            self._take_trailing_words(k)
            read = {step.place: step for step in steps if isinstance(step, Step)}
            steps = [
                read.get(step.place, step)
                for step in text.display(tokens, self._before, misgivings)
            ]
        self._before = relations[-1].right if relations else ()
        self.displays.append(Display(tokens[0].place, tuple(steps), bool(relations)))

    def _lacks_directives(
        self, found: list[list[Relation]], steps: list[Step | Unreadable], text: _Prose
    ) -> bool:
        unread = [step for step in steps if isinstance(step, Unreadable) and not step.ill_formed]
        if not self._directed:
            return bool(unread)
        undeclared = any(step.remedy.startswith("tc:") for step in unread)
        return undeclared or defines_a_name(found, text.knowledge)

    def _sentences_around(self, k: int) -> tuple[list[Sentence], list[Sentence]]:
        """A few on each side, but for one that leads to the next display."""

        def run(events: list[Event]) -> list[Sentence]:
            unbroken = takewhile(lambda pair: isinstance(pair[1], Sentence), events)
            return [event for _, event in unbroken if isinstance(event, Sentence)]

        before = run(self._events[max(0, k - NEARBY) : k][::-1])
        after = run(following := self._events[k + 1 : k + 1 + NEARBY])
        leads_on = any(isinstance(event, Span) for _, event in following[len(after) :][:1])
        return before, after[: len(after) - leads_on]

    def _take_trailing_words(self, k: int) -> None:
        """A clause such as "where λ > 0" belongs to the display before it."""
        assert self._prose is not None
        source, after = self._events[min(k + 1, len(self._events) - 1)]
        if not (
            isinstance(after, Sentence) and after.runs_on and english.TRAILS.match(after.words)
        ):
            return
        cut = english.NEW_CLAUSE.search(after.words)
        end = cut.start() if cut else len(after.words)
        self._prose.sentence(replace(after, words=after.words[:end]), trailing=True)
        self._events[k + 1] = source, replace(after, words=after.words[end:])
