"""Following the directives of a document, and reading each display in its context."""

from __future__ import annotations

import re
from pathlib import PurePath

from theorycheck import latex
from theorycheck.claims import Step, Unreadable
from theorycheck.documents.scanning import SCANNERS, Span, in_tex
from theorycheck.latex.source import Token

_VERB = re.compile(r"\s*([A-Za-z]*)")


def read_text(text: str, name: str) -> list[Step | Unreadable]:
    """The steps of a document. It is Markdown if `name` ends in `.md`, and else LaTeX."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    source, context = latex.Source(text, name), latex.Context()
    results: list[Step | Unreadable] = []
    skipping = False
    for span in SCANNERS.get(PurePath(name).suffix.lower(), in_tex)(text):
        if span.kind == "directive":
            verb, tokens = _directive(source, span)
            if verb == "reset":
                context = latex.Context()
            elif verb == "skip":
                skipping = True
            else:
                context.add(verb, tokens)
        elif span.kind == "unclosed":
            place = source.place(span.start, span.end)
            results.append(Unreadable(place, "this is never closed", place))
        elif skipping:
            skipping = False
            context.settle()
        else:
            results += latex.steps(
                latex.tokenize(source, span.start, span.end, span.margin), context
            )
    return results


def _directive(source: latex.Source, span: Span) -> tuple[str, list[Token]]:
    match = _VERB.match(source.text, span.start, span.end)
    assert match
    verb = match[1]
    tokens = [t for t in latex.tokenize(source, match.end(), span.end) if t.text != "$"]
    if verb not in ("let", "assume") or not tokens:
        tokens.insert(0, Token("error", "", source, *match.span(1), f"`tc: {verb}` is empty"))
    return verb, tokens
