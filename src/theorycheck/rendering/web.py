"""A page as one HTML file, with no script and nothing to fetch."""

from __future__ import annotations

import base64
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path

from theorycheck.api import Line
from theorycheck.api.reports import passes
from theorycheck.claims import Place, Step, Verdict
from theorycheck.rendering import accounts, blocks, formulas
from theorycheck.rendering.blocks import Block, Maths, Page, Prose, Reference, Section, Statement
from theorycheck.rendering.mathml import mathml
from theorycheck.rendering.pages import where
from theorycheck.rendering.prose import harmless, plain
from theorycheck.report import printable

PIECE = 15
"""A formula may wrap after this many ems, which is about the width of a phone."""
EXCERPT = 160

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_MARKS = {
    Verdict.PROVED: "✓",
    Verdict.SUPPORTED: "○",
    Verdict.REFUTED: "✗",
    Verdict.ILL_FORMED: "✗",
    Verdict.UNDECIDED: "?",
    Verdict.UNREAD: "?",
}
_GROUPS = {
    "Mistakes": lambda verdict: verdict.fails,
    "Not settled": lambda verdict: not (verdict.fails or verdict.holds),
    "Steps that hold": lambda verdict: verdict.holds,
}


def _text(words: str) -> str:
    return escape(printable(words))


def _maths(latex: str, display: bool = False) -> str:
    """In pieces, since a browser never breaks a formula by itself."""
    if not latex:
        return ""
    if (formula := harmless(latex)) is None:
        return f"<code>{_text(latex)}</code>"
    pieces = formulas.broken(formula, PIECE)
    each = (mathml("{}" * (k > 0) + piece, display) for k, piece in enumerate(pieces))
    return "<wbr>".join(each)


def _badge(verdict: Verdict) -> str:
    mark = f'<b aria-hidden="true">{_MARKS[verdict]}</b>'
    return f'<span class="verdict {verdict}">{mark} {verdict}</span>'


def _source(place: Place) -> str:
    start, end = place.column - 1, place.column - 1 + place.width
    before, after = place.source[:start].lstrip(), place.source[end:].rstrip()
    before = "…" * (len(before) > EXCERPT) + before[-EXCERPT:]
    after = after[:EXCERPT] + "…" * (len(after) > EXCERPT)
    marked = f"<mark>{_text(place.source[start:end][:EXCERPT])}</mark>"
    return f"<pre>{_text(before)}{marked}{_text(after)}</pre>" if place.source else ""


def _trouble(place: Place, fault: Place) -> str:
    if where(fault) == where(place):
        return _source(fault)
    return f"{_source(place)}<p>The trouble is at {_text(where(fault))}:</p>{_source(fault)}"


class _Writer:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.numbers: dict[Statement, str] = {}
        self.counts: Counter[str] = Counter()
        self.chapter = ""
        self.ids = {line: f"step-{k}" for k, line in enumerate(page.results, 1)}

    def prose(self, pieces: Prose) -> str:
        def one(piece: str | Maths | Reference) -> str:
            if isinstance(piece, Reference):
                return f'<a href="#{piece.target.anchor}">{self.numbers[piece.target]}</a>'
            return _maths(piece.latex) if isinstance(piece, Maths) else _text(piece)

        return "".join(map(one, pieces))

    def whole(self) -> Iterator[str]:
        body = self.page.body
        yield '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
        yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
        yield f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        yield f"<title>{_text(plain(body.title))}</title>"
        yield f"<style>\n{files(__package__).joinpath('page.css').read_text('utf-8')}</style>"
        yield f"</head>\n<body>\n<main>\n<h1>{self.prose(body.title)}</h1>"
        yield from self.summary()
        if self.page.paper is not None and self.page.results:
            yield from self.report(self.page.paper)
        else:
            yield from self.surprises()
            yield from ["<nav><h2>Contents</h2>", *self.contents(body), "</nav>"] * bool(
                body.sections
            )
            yield from self.section(body, 1)
        yield "</main>\n</body>\n</html>"

    def summary(self) -> Iterator[str]:
        results = self.page.results
        if not results:
            return
        pitfalls = sum(line.expected == "fails" for line in results)
        more = f" There {'is one pitfall' if pitfalls == 1 else f'are {pitfalls} pitfalls'} too."
        yield f'<header id="summary"><p><strong>{accounts.count(results)}.</strong>'
        yield f"{more * bool(pitfalls)} Checked by theorycheck. Open a step to see why.</p><dl>"
        for verdict, meaning in accounts.meanings(results).items():
            yield f"<dt>{_badge(verdict)}</dt><dd>{meaning}</dd>"
        yield "</dl></header>"

    def surprises(self) -> Iterator[str]:
        found = [(line, r) for line, r in self.page.results.items() if not passes(line, r)]
        if found:
            yield "<h2>Steps that need attention</h2><ul>"
            for line, result in found:
                link = f'<a href="#{self.ids[line]}">{_text(where(line.step.place))}</a>'
                reason = self.prose(accounts.reason(result))
                yield f"<li>{_badge(result.verdict)} {link}: {reason}</li>"
            yield "</ul>"

    def report(self, lines: Sequence[Line]) -> Iterator[str]:
        for title, belongs in _GROUPS.items():
            chosen = [line for line in lines if belongs(self.page.results[line].verdict)]
            yield from [f"<h2>{title} ({len(chosen)})</h2>"] * bool(chosen)
            for line in chosen:
                step, verdict = line.step, self.page.results[line].verdict
                source = _source(step.place) if step.place else ""
                place = f'<span class="why">{_text(where(step.place))}</span>'
                if isinstance(step, Step):
                    formula = _maths(formulas.written(step.claim.statement), display=True)
                else:
                    formula = "The shapes do not fit" if step.ill_formed else "This was not read"
                    source = _trouble(step.place, step.fault or step.place)
                yield '<div class="card">'
                yield self.step(line, formula, place, source, is_open=not verdict.holds)
                yield "</div>"

    def contents(self, section: Section) -> Iterator[str]:
        yield "<ol>"
        for inner in section.sections:
            yield f'<li><a href="#{inner.anchor}">{self.prose(inner.title)}</a>'
            yield from self.contents(inner) if inner.sections else ()
        yield "</ol>"

    def section(self, section: Section, level: int) -> Iterator[str]:
        yield from self.several(section.blocks)
        for k, inner in enumerate(section.sections, 1):
            if level == 1 and self.page.is_book:
                self.chapter, self.counts = f"{k}.", Counter()
            number = f"{self.chapter}{k}" if level > 1 else k
            title = f"{number}&ensp;{self.prose(inner.title)}"
            yield f'<h{level + 1} id="{inner.anchor}">{title}</h{level + 1}>'
            yield from self.section(inner, level + 1)

    def several(self, run: Iterable[Block]) -> Iterator[str]:
        for block in run:
            match block:
                case blocks.Paragraph(prose):
                    yield f"<p>{self.prose(prose)}</p>"
                case blocks.Formula(latex):
                    yield f'<div class="display formula">{_maths(latex, display=True)}</div>'
                case blocks.Steps():
                    yield from ('<div class="chain">', *self.chain(block), "</div>")
                case blocks.Source(place):
                    yield _source(place)
                case Statement(kind, name, anchor, inside):
                    self.counts[kind] += 1
                    self.numbers[block] = f"{kind.title()} {self.chapter}{self.counts[kind]}"
                    note = f" ({self.prose(name)})" if name else ""
                    yield f'<section class="statement {kind}" id="{anchor}">'
                    yield f'<p class="head"><strong>{self.numbers[block]}</strong>{note}</p>'
                    yield from (*self.several(inside), "</section>")
                case blocks.Group(kind, inside):
                    head = "<p><em>Proof.</em></p>" * (kind == "proof")
                    yield from (f'<div class="{kind}">{head}', *self.several(inside), "</div>")
                case blocks.Figure():
                    yield _image(block)

    def chain(self, block: blocks.Steps) -> Iterator[str]:
        """The first left side stands above a chain, so that its relations line up at any width."""
        for k, (line, reason) in enumerate(zip(block.lines, block.reasons, strict=True)):
            left, rest = "", block.latex
            if isinstance(line.step, Step):
                left, rest = formulas.sides(line.step.claim.statement)
            if len(block.lines) == 1:
                rest = f"{left} {rest}".strip()
            elif k == 0:
                yield f'<div class="start formula">{_maths(left, display=True)}</div>'
            why = f'<span class="why">{self.prose(reason)}</span>' if reason else ""
            result = self.page.results.get(line)
            is_open = result is not None and not passes(line, result)
            yield self.step(line, _maths(rest, display=True), why, "", is_open)

    def step(self, line: Line, formula: str, why: str, source: str, is_open: bool) -> str:
        formula = f'<span class="formula">{formula}</span>'
        if (result := self.page.results.get(line)) is None:
            return f'<div class="row">{formula}<span class="side">{why}</span></div>'
        fields = [*accounts.evidence(result), *accounts.context(line)]
        account = "".join(f"<dt>{label}</dt><dd>{self.prose(said)}</dd>" for label, said in fields)
        side = f'<span class="side">{why}{_badge(result.verdict)}</span>'
        return (
            f'<details id="{self.ids[line]}" data-verdict="{result.verdict}"{" open" * is_open}>'
            f'<summary class="row">{formula}{side}</summary>'
            f'<div class="account">{source}<dl>{account}</dl></div></details>'
        )


def _image(figure: blocks.Figure) -> str:
    with tempfile.TemporaryDirectory() as folder:
        figure.write(path := Path(folder, "figure.png"))
        data = base64.b64encode(path.read_bytes()).decode()
    return f'<img alt="{_text(figure.outcome.title)}" src="data:image/png;base64,{data}">'


def html(page: Page) -> str:
    return "\n".join(_Writer(page).whole()) + "\n"
