r"""A page as LaTeX, on standard packages only.

A step's reason is its `\tag*`. amsmath puts that beside the line where there is room and below it
where there is none, and the reader passes over it.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial

from theorycheck.api import Line
from theorycheck.claims import Step, Verdict
from theorycheck.latex.vocabulary import LOWERED, RAISED, STANDARD
from theorycheck.rendering import accounts, blocks, formulas
from theorycheck.rendering.blocks import Block, Maths, Page, Prose, Reference, Section
from theorycheck.rendering.directives import SKIP, Directed, Director
from theorycheck.rendering.prose import harmless, plain
from theorycheck.terms import Term

FIRST_LINE = "% Written by theorycheck."

# In ems, less a margin for the error of the estimate. A fragment must fit a plain article.
ROOM = {"document": 38.0, "fragment": 32.0}
SCOPE_INDENT = 1.5
LONGEST_TAG = 75

PREAMBLE = r"""\documentclass[11pt,a4paper,fleqn]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[margin=25mm]{geometry}
\usepackage{amsmath,amssymb,amsthm,graphicx}
\usepackage[hidelinks]{hyperref}
\setlength{\mathindent}{1.5em}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em plus 0.1em}
\setlength{\emergencystretch}{4em}
\allowdisplaybreaks
\raggedbottom
\newtheoremstyle{spaced}{1.1em}{0.3em}{}{}{\bfseries}{.}{0.5em}{}
\theoremstyle{spaced}"""

MACROS = r"""\providecommand{\mathscr}{\mathcal}
\providecommand{\texorpdfstring}[2]{#1}
\providecommand{\tcreason}[1]{{\normalfont\footnotesize #1}}
\providecommand{\tcscope}{\setlength{\leftmargin}{1.5em}\setlength{\itemindent}{-1.5em}%
  \setlength{\topsep}{0pt}}"""
VERDICT_MACRO = r"""\providecommand{\tcverdict}[2]{%
  \makebox[7em][l]{\makebox[1.3em]{$#1$}\textsf{#2}}}"""

_KINDS = ("proposition", "theorem", "claim", "pitfall")
_MARKS = {
    Verdict.PROVED: r"\checkmark",
    Verdict.SUPPORTED: r"\circ",
    Verdict.REFUTED: r"\times",
    Verdict.ILL_FORMED: r"\times",
    Verdict.UNDECIDED: "?",
    Verdict.UNREAD: "?",
}
_ESCAPES = {
    **{c: "\\" + c for c in "#$%&_{}"},
    **{c: f"{{{c}}}" for c in "[]"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\`{}",
    "“": "``",
    "”": "''",
    "‘": "`",
    "’": "'",
    "–": "--",
    "—": "---",
    "±": r"\(\pm\)",
    "√": r"\(\surd\)",
    "↦": r"\(\mapsto\)",
}
_LATIN = set("ßæÆœŒøØłŁ")
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030a\u030b\u030c\u0327")
LONGEST_WORD = 30


def _character(c: str) -> str:
    if c in _ESCAPES or (c.isascii() and c.isprintable()):
        return _ESCAPES.get(c, c)
    if c.isspace():
        return " "
    if c in RAISED or c in LOWERED:
        return rf"\(^{{{RAISED[c]}}}\)" if c in RAISED else rf"\(_{LOWERED[c]}\)"
    letter, *accents = list(unicodedata.normalize("NFD", c))
    if c in _LATIN or (c < "ſ" and letter.isascii() and accents and set(accents) <= _ACCENTS):
        return c
    if formula := harmless(STANDARD.get(c, c)):
        return rf"\({formula}\)"
    return f"{{[}}U+{ord(c):04X}{{]}}"


def text(words: str) -> str:
    """A character that pdfLaTeX lacks shows as its code point. A very long word may break."""
    return " ".join(
        (r"\allowbreak{}" if len(word) > LONGEST_WORD else "").join(map(_character, word))
        for word in words.split(" ")
    )


def _maths(latex: str) -> str:
    return harmless(latex) or rf"\text{{{text(latex)}}}"


def _prose(pieces: Prose) -> str:
    def one(piece: str | Maths | Reference) -> str:
        if isinstance(piece, Reference):
            return rf"{piece.target.kind.title()}~\ref{{tc:{piece.target.anchor}}}"
        if isinstance(piece, Maths):
            return f"${latex}$" if (latex := harmless(piece.latex)) else text(piece.latex)
        return text(piece)

    return "".join(map(one, pieces)).strip()


def _heading(title: Prose) -> str:
    if all(isinstance(piece, str) for piece in title) and plain(title).isascii():
        return _prose(title)
    return rf"\texorpdfstring{{{_prose(title)}}}{{{_bookmark(plain(title))}}}"


def _bookmark(words: str) -> str:
    return "".join(c for c in words if c in " ,.-'" or (c.isalnum() and c < "ÿ"))


def _mark(verdict: Verdict) -> str:
    return rf"\tcverdict{{{_MARKS[verdict]}}}{{{verdict}}}"


def _continued(lines: Sequence[str]) -> str:
    return " \\\\\n    &\\qquad ".join(map(_maths, lines))


def _rows(statements: Sequence[Term], room: float) -> list[str]:
    """A left side that would crowd the others gets a line of its own."""
    left = formulas.sides(statements[0])[0]
    rights = [formulas.sides(statement)[1] for statement in statements]
    used, widest = formulas.width(left), max(map(formulas.width, rights))
    if used + widest <= room or used < room / 5:
        rows = [f"&{_continued(formulas.broken(right, room - used))}" for right in rights]
        return [f"{_maths(left)} {rows[0]}" if left else rows[0], *rows[1:]]
    rows = [rf"&\quad {_continued(formulas.broken(right, room - 1))}" for right in rights]
    return [f"&{_continued(formulas.broken(left, room))} \\\\\n  {rows[0]}", *rows[1:]]


class _Writer:
    def __init__(self, page: Page, fragment: bool, figures: str) -> None:
        self.page, self.fragment, self.figures = page, fragment, figures
        self.room = ROOM["fragment" if fragment else "document"]
        self.director = Director(page.results)

    def whole(self) -> Iterator[str]:
        page, body = self.page, self.page.body
        if self.fragment:
            needs = "amsmath, amssymb, amsthm" + " and graphicx" * page.is_book
            yield f"{FIRST_LINE} It needs the packages {needs}."
        else:
            yield from (FIRST_LINE, PREAMBLE)
        for kind in _KINDS:
            new = rf"\newtheorem{{{kind}}}{{{kind.title()}}}" + "[section]" * page.is_book
            yield rf"\ifdefined\{kind}\else{new}\fi" if self.fragment else new
        yield MACROS
        yield from [VERDICT_MACRO] * bool(page.results)
        if self.fragment:
            yield ""
            yield from self.section(body, None)
            yield "% tc: reset"
            return
        yield from (rf"\title{{{_heading(body.title)}}}", r"\author{}", r"\date{}", "")
        yield r"\begin{document}"
        yield from (r"\maketitle", r"\vspace{-4em}")
        yield from self.key()
        if page.is_book:
            yield from ("", r"{\setlength{\parskip}{0pt}\tableofcontents}")
        yield from self.section(body, None)
        yield from ("", r"\end{document}")

    def key(self) -> Iterator[str]:
        results = self.page.results
        if not results:
            return
        yield ""
        yield rf"{{\small Checked by theorycheck. {text(accounts.count(results))}."
        for verdict, meaning in accounts.meanings(results).items():
            yield rf"\\ {_mark(verdict)} {meaning}"
        yield r"\par}\medskip"

    def section(self, section: Section, depth: int | None) -> Iterator[str]:
        if depth is not None:
            if depth == 0 and self.page.is_book:
                yield from ("", r"\clearpage")
            yield ""
            yield rf"\{'sub' * depth}section{{{_heading(section.title)}}}"
            yield rf"\label{{tc:{section.anchor}}}"
        self.director.declared, self.director.is_stale = section.declared, True
        yield from self.several(section.blocks, apart=True)
        for inner in section.sections:
            yield from self.section(inner, 0 if depth is None else depth + 1)

    def several(
        self, run: Sequence[Block], apart: bool = False, ends_proof: bool = False
    ) -> Iterator[str]:
        """No blank line goes before a display, nor after one within a sentence."""
        for k, block in enumerate(run):
            shown = isinstance(block, blocks.Formula | blocks.Steps)
            goes_on = k > 0 and isinstance(run[k - 1], blocks.Formula | blocks.Steps)
            if (
                (k > 0 or apart)
                and not shown
                and not (goes_on and isinstance(block, blocks.Paragraph))
            ):
                yield ""
            if shown and k > 0 and isinstance(run[k - 1], blocks.Statement | blocks.Group):
                yield from ("", "Next,")
            yield from self.block(block, ends_proof and k == len(run) - 1)

    def block(self, block: Block, ends_proof: bool) -> Iterator[str]:
        match block:
            case blocks.Paragraph(prose):
                yield _prose(prose)
            case blocks.Formula(latex):
                rows = _continued(formulas.broken(latex, self.room))
                rows += r" \qedhere" * ends_proof
                one_line = "\n" not in rows
                yield SKIP
                yield (
                    rf"\[ {rows} \]"
                    if one_line
                    else f"\\begin{{align*}}\n  &{rows}\n\\end{{align*}}"
                )
            case blocks.Steps():
                yield from self.steps(block, ends_proof)
            case blocks.Source(place):
                line = text(place.source.strip()[:400])
                yield rf"\begin{{flushleft}}\small\ttfamily {line}\end{{flushleft}}"
            case blocks.Statement(kind, name, anchor, inside):
                note = f"[{{{_prose(name)}}}]" if name else ""
                yield rf"\begin{{{kind}}}{note}\label{{tc:{anchor}}}"
                yield from self.several(inside)
                yield rf"\end{{{kind}}}"
            case blocks.Group("proof", inside):
                yield r"\begin{proof}" + " We have" * isinstance(inside[0], blocks.Steps)
                yield from self.several(inside, ends_proof=True)
                yield r"\end{proof}"
            case blocks.Group(_, inside):
                yield r"\begin{list}{}{\tcscope}\item"
                self.room -= SCOPE_INDENT
                yield from self.several(inside)
                self.room += SCOPE_INDENT
                yield r"\end{list}"
            case blocks.Figure(outcome):
                scale = {1: 0.6, 2: 0.9, 4: 0.9}.get(len(outcome.panels), 1)
                file = f"{self.figures}/{outcome.name}.pdf"
                yield rf"\centerline{{\includegraphics[width={scale}\linewidth]{{{file}}}}}"

    def steps(self, block: blocks.Steps, ends_proof: bool) -> Iterator[str]:
        if isinstance(block.lines[0].step, Step):
            directed = self.director.direct(block.lines, partial(_rows, room=self.room))
        else:
            row = f"&{_continued(formulas.broken(block.latex, self.room))}"
            directed = Directed(self.director.misfit(row), [row], [[]])
        yield from directed.before
        yield r"\begin{align*}"
        each = zip(block.lines, block.reasons, directed.rows, directed.lemmas, strict=True)
        for line, reason, row, lemmas in each:
            last = line is block.lines[-1]
            yield from (f"  {comment}" for comment in lemmas)
            tag = self.tag(line, reason, ends_proof and last)
            yield f"  {row}{'.' * last}{tag}" + r" \\" * (not last)
        yield r"\end{align*}"
        for line in block.lines:
            yield from self.account(line)

    def tag(self, line: Line, reason: Prose, ends_proof: bool) -> str:
        words = _prose(reason)
        if len(plain(reason)) + 16 * sum(isinstance(x, Reference) for x in reason) > LONGEST_TAG:
            words = rf"\parbox[t]{{0.7\linewidth}}{{\raggedleft {words}}}"
        if result := self.page.results.get(line):
            words += rf"\enspace{_mark(result.verdict)}"
        end = (r"\llap{\mbox{\qedhere}}" if result else r"\mbox{\qedhere}") * ends_proof
        return f"\n    \\tag*{{\\tcreason{{{words}}}{end}}}" if words or end else ""

    def account(self, line: Line) -> Iterator[str]:
        if (result := self.page.results.get(line)) and not result.verdict.holds:
            fields = (
                rf"\emph{{{label.capitalize()}:}} {_prose(said)}."
                for label, said in accounts.evidence(result)
            )
            yield rf"{{\small\raggedright {' '.join(fields)}\par}}"


def latex(page: Page, fragment: bool = False, figures: str = "figures") -> str:
    """`figures` is the folder of the figures, as the document is to name it."""
    return "\n".join(_Writer(page, fragment, figures).whole()) + "\n"
