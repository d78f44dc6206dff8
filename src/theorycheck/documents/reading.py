"""Following a document from start to end, and reading each display in its context.

A display whose symbols all have directives is read by them alone. Any other gets its context
from the prose as well.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from theorycheck import latex
from theorycheck.claims import Display, Place, Step, Unreadable
from theorycheck.documents.project import Project
from theorycheck.documents.scanning import Span
from theorycheck.latex.chains import Relation, as_one_statement, implications
from theorycheck.latex.names import Habits
from theorycheck.latex.source import Token, Tokens
from theorycheck.latex.tokens import TOO_LONG

if TYPE_CHECKING:
    from theorycheck.documents.prose import Narration

_VERB = re.compile(r"\s*([A-Za-z]*)")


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
        spans = ((source, span) for source, found in scanned for span in found)
        return Document(_Reading(spans, None).displays, project.refused)
    # Its rules take a tenth of a second to compile.
    from theorycheck.documents.prose import Narration

    text = Narration(scanned)
    return Document(_Reading(text.spans(), text).displays, project.refused)


class _Reading:
    def __init__(self, spans: Iterable[tuple[latex.Source, Span]], text: Narration | None) -> None:
        self.displays: list[Display] = []
        self._prose = text
        self._skipping = False
        self._forget_directives()
        self._before: Tokens = ()
        for source, span in spans:
            self._span(source, span)

    def _forget_directives(self) -> None:
        self._context, self._directed = latex.Context(), False
        self._customary = (
            latex.Context(Habits(self._prose.primes_transpose)) if self._prose is not None else None
        )

    def _span(self, source: latex.Source, span: Span) -> None:
        if span.kind == "directive":
            self._directive(source, span)
        elif span.kind == "unclosed":
            self._refuse(source.place(span.start, span.end), "this is never closed")
        elif span.kind == "display":
            self._context.settle()
            if self._customary is not None:
                self._customary.settle()
            tokens = latex.tokenize(source, span.start, span.end, span.margin)
            whole = self._context.takes_whole()
            skipping, self._skipping = self._skipping or not tokens, False
            if not skipping and tokens[0].words == TOO_LONG:
                self._refuse(tokens[0].place, TOO_LONG)
            elif not skipping:
                self._display(tokens, whole)

    def _refuse(self, place: Place, reason: str) -> None:
        self.displays.append(Display(place, (Unreadable(place, reason, place),)))

    def _directive(self, source: latex.Source, span: Span) -> None:
        match = _VERB.match(source.text, span.start, span.end)
        assert match
        verb = match[1]
        tokens = [t for t in latex.tokenize(source, match.end(), span.end) if t.text != "$"]
        if verb == "reset":
            self._forget_directives()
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
            if self._customary is not None:
                self._customary.add(verb, tokens)
            if self._prose is not None:
                self._prose.directive(verb, tokens, len(self.displays))

    def _display(self, tokens: Tokens, whole: bool) -> None:
        found = [as_one_statement(tokens)] if whole else implications(tokens, self._before)
        relations = [relation for chain in found for relation in chain]
        text = self._prose
        strict = text is None or self._directed or not text.has_begun
        steps = [self._by_directives(relation) for relation in relations] if strict else []
        if text is not None and (not strict or self._lacks_directives(found, steps, text)):
            read = {step.place: step for step in steps if isinstance(step, Step)}
            steps = [read.get(step.place, step) for step in text.display(tokens, self._before)]
        self._before = relations[-1].right if relations else ()
        self.displays.append(Display(tokens[0].place, tuple(steps), bool(relations)))

    def _by_directives(self, relation: Relation) -> Step | Unreadable:
        """So that stating a context never makes a step harder to read than inferring it."""
        step = relation.step(self._context)
        if isinstance(step, Unreadable) and not step.ill_formed and self._directed:
            again = self._customary and relation.step(self._customary)
            return again if isinstance(again, Step) else step
        return step

    def _lacks_directives(
        self, found: list[list[Relation]], steps: list[Step | Unreadable], text: Narration
    ) -> bool:
        unread = [step for step in steps if isinstance(step, Unreadable) and not step.ill_formed]
        if not self._directed:
            return bool(unread)
        undeclared = any(step.undeclared for step in unread)
        return undeclared or text.defines_a_name(found)
