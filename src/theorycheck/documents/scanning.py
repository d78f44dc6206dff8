"""Finding the directives and formulas of a document, past comments and code."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple


class Span(NamedTuple):
    kind: Literal["directive", "display", "inline", "hidden", "unclosed"]
    start: int
    end: int
    margin: int = 0
    """How many levels of Markdown quotation it stands in."""
    fences: tuple[int, int] = (0, 0)
    """How many characters before and after it open and close it."""


_DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath"
_VERBATIM = "verbatim|Verbatim|lstlisting|minted|comment|alltt|filecontents"
_ENVIRONMENT = rf"\\begin\s*\{{(?P<environment>(?:{_DISPLAYS})\*?)\}}"
_ROUND = r"\\\((?P<round>(?:[^\\]|\\[^()]){1,1000})\\\)"
_OPENERS = ("environment", "bracket", "dollars")
_MARK = re.compile(r"[%\s]*tc\s*:", re.IGNORECASE)

_TEX = re.compile(
    r"(?P<comment>%[^\n]*)"
    rf"|\\begin\s*\{{(?P<verbatim>(?:{_VERBATIM})\*?)\}}"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s])[^\n]*?(?P=fence)"
    r"|\\(?:url|href)\{[^}\n]{0,1000}\}"
    r"|(?P<off>\\iffalse\b)"
    r"|(?P<last>\\end\s*\{document\})"
    r"|(?P<macro>\\(?:(?:re)?new(?:command|environment)|providecommand|def)\b)"
    rf"|{_ENVIRONMENT}|(?P<bracket>\\\[)|{_ROUND}|\\.|(?P<dollars>\$\$)"
    r"|\$(?P<inline>(?:[^$\\%\n]|\\.|\n(?![ \t]*\n))+)\$",
    re.DOTALL,
)
_MARKDOWN = re.compile(
    r"^[ \t>]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?P<language>[^\n]*)$"
    r"|(?P<ticks>`+)|(?P<comment><!--)|<(?P<tag>pre|code|script|style)\b"
    rf"|{_ENVIRONMENT}|(?P<bracket>^[ \t]*\\{{1,2}}\[)|{_ROUND}|\\.|(?P<dollars>\$\$)"
    r"|\$(?P<inline>(?:[^$\\`<\n]|<(?!!--)|\\.|\n(?![ \t]*\n)){1,1000})\$(?![\d$])",
    re.MULTILINE,
)
_PROSE_BLOCK = re.compile(
    r"\{(?:prf:|div|dropdown|note|tip|admonition|proof|exercise|solution|theorem|lemma|example)"
)
_RELATION = re.compile(r"[=<>]|\\(?:[lg]eq?|sim|in|prec|succ|lesssim|ne)")
_MACRO_HEAD = re.compile(r"\*?\s*(?:\{[^{}]*\}|\\[A-Za-z@]+|\\.)[^{}\n]*")


def _closer(match: re.Match[str]) -> str:
    if match["environment"]:
        return rf"\\end\s*\{{{re.escape(match['environment'])}\}}"
    return re.escape(match["bracket"].strip()[:-1] + "]") if match["bracket"] else r"\$\$"


def _display(text: str, opener: re.Match[str], comments: bool) -> tuple[list[Span], int]:
    """The display that opens here, after any directives inside it, and where it ends."""
    spans: list[Span] = []
    # As in TeX, a display ends with its paragraph; without this, one stray $$ inverts the rest.
    stop = r"\n[ \t]*\n" if opener["dollars"] and comments else r"\\begin\s*\{document\}"
    pattern = rf"(?P<closer>{_closer(opener)})|(?P<stop>{stop})|\\."
    pattern += r"|(?P<comment>%[^\n]*)" if comments else ""
    if not opener["dollars"]:
        pattern = rf"(?P<again>{re.escape(opener[0].strip())})|{pattern}"
    for match in re.compile(pattern).finditer(text, opener.end()):
        if match.lastgroup == "closer":
            start, end = opener.end(), match.start()
            if (opener["environment"] or "").startswith("alignat"):
                start, end = opener.start(), match.end()
            fences = start - opener.start(), match.end() - end
            return [*spans, Span("display", start, end, 0, fences)], match.end()
        if match.lastgroup in ("stop", "again"):
            break
        if match.lastgroup == "comment":
            spans += _directive(text, *match.span())
    return [Span("unclosed", *opener.span())], opener.end()


def _directive(text: str, start: int, end: int) -> list[Span]:
    mark = _MARK.match(text, start, end)
    # A second % in front comments the directive out.
    if mark is None or re.search(r"%\s+%", mark[0]):
        return [Span("hidden", start, end)]
    return [Span("directive", mark.end(), end, 0, (mark.end() - start, 0))]


def _inline(match: re.Match[str]) -> Span:
    start, end = match.span(match.lastgroup or 0)
    return Span("inline", start, end, 0, (start - match.start(), match.end() - end))


def _after(pattern: str, text: str, start: int) -> int:
    match = re.compile(pattern, re.MULTILINE).search(text, start)
    return match.end() if match else len(text)


def _after_macro(text: str, start: int) -> int:
    """Past a macro's definition, whose body may open or close a display."""
    head = _MACRO_HEAD.match(text, start)
    position, depth = head.end() if head else start, 0
    if not text.startswith("{", position):
        return position
    for match in re.compile(r"\\.|%[^\n]*|[{}]").finditer(text, position):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0 and not text.startswith("{", match.end()):
            return match.end()
    return len(text)


def in_tex(text: str) -> Iterator[Span]:
    position = 0
    while match := _TEX.search(text, position):
        position = match.end()
        if match["comment"]:
            yield from _directive(text, *match.span())
        elif match["macro"]:
            position = _after_macro(text, position)
        elif match.lastgroup in _OPENERS:
            spans, position = _display(text, match, comments=True)
            yield from spans
        elif match.lastgroup in ("inline", "round"):
            yield _inline(match)
        elif match.lastgroup:
            if match["verbatim"]:
                position = _after(re.escape(rf"\end{{{match['verbatim']}}}"), text, position)
            elif match["off"]:
                position = _after(r"\\(?:fi|else)\b", text, position)
            elif match["last"]:
                position = len(text)
            yield Span("hidden", match.start(), position)


def in_markdown(text: str) -> Iterator[Span]:
    spans = list(_in_markdown(text))
    crowded = [span for span in spans if span.kind == "display" and _shares_a_line(text, span)]
    # Where no formula stands between single dollars, double ones in a line of text are inline.
    doubled = not any(span.kind == "inline" for span in spans) and any(
        not _RELATION.search(text, span.start, span.end) or _shares_a_line(text, span) == 2
        for span in crowded
    )
    inline = set(crowded) if doubled else set()
    return (span._replace(kind="inline") if span in inline else span for span in spans)


def _shares_a_line(text: str, span: Span) -> int:
    """On how many sides of a formula between double dollars there is more text."""
    if not text.startswith("$$", span.end) or text.startswith("\n", span.start):
        return 0
    before = text[max(0, span.start - 200) : span.start - 2].rpartition("\n")[2]
    after = text[span.end + 2 : span.end + 200].partition("\n")[0]
    sides = (re.sub(r"<!--.*?-->|\{#.*?\}|\(.*?\)", "", side) for side in (before, after))
    return sum(bool(re.search(r"[^\W\d]|^\s*[-*] ", side)) for side in sides)


def _in_markdown(text: str) -> Iterator[Span]:
    position, blocks = 0, list[str]()
    while match := _MARKDOWN.search(text, position):
        position = start = match.end()
        fence = match["fence"]
        if fence and _PROSE_BLOCK.match(match["language"]):
            blocks.append(fence)
        elif fence and blocks[-1:] == [fence] and not match["language"].strip():
            blocks.pop()
        elif fence:
            position = _after(rf"^[ \t>]*{fence}+[ \t]*$", text, position)
            if match["language"].strip() in ("math", "{math}"):
                end = max(start, text.rfind("\n", start, position))
                yield Span("display", start, end, 0, (len(match[0]), position - end))
            else:
                yield Span("hidden", match.start(), position)
        elif ticks := match["ticks"]:
            last = re.compile(rf"(?<!`)({ticks})(?!`)|\n[ \t]*\n").search(text, position)
            position = last.end() if last and last[1] else position
            yield Span("hidden", match.start(), position)
        elif match["tag"]:
            position = _after(rf"</{match['tag']}>|\Z", text, position)
            yield Span("hidden", match.start(), position)
        elif match["comment"]:
            position = _after("-->", text, position)
            if not text.endswith("-->", start, position):
                yield Span("unclosed", *match.span())
                return
            yield from _comment(text, start, position - 3)
        elif match.lastgroup in ("inline", "round"):
            yield _inline(match)
        elif match.lastgroup in _OPENERS and not _is_indented_code(text, match.start()):
            spans, position = _display(text, match, comments=False)
            line = text[text.rfind("\n", 0, match.start()) + 1 : match.start()][:100]
            margin = line.removesuffix(line.lstrip("> \t")).count(">")
            yield from (span._replace(margin=margin) for span in spans)


def _comment(text: str, start: int, end: int) -> Iterator[Span]:
    """One comment may hold several directives, each on a line that starts with `tc:`."""
    if _MARK.match(text, start, end):
        later = re.compile(r"\n(?=[ \t]*tc\s*:)").finditer(text, start, end)
        cuts = [start, *(match.start() for match in later), end]
        for first, last in pairwise(cuts):
            yield from _directive(text, first, last)
    else:
        yield Span("hidden", start - 4, end + 3)


def _is_indented_code(text: str, position: int) -> bool:
    """Four spaces make code, except under an item of a list."""
    start = text.rfind("\n", 0, position) + 1
    if not text.startswith(("    ", "\t"), start):
        return False
    blank_seen = False
    for line in reversed(text[max(0, start - 4000) : start].splitlines()):
        if line.strip() and not line.startswith(("    ", "\t")):
            return blank_seen and not re.match(r"\s*([-*+:]|\d+[.)]|!!!)\s|\s+\S", line)
        blank_seen = blank_seen or not line.strip()
    return True


Scanner = Callable[[str], Iterator[Span]]
SCANNERS: dict[str, Scanner] = {
    ".tex": in_tex,
    **dict.fromkeys((".md", ".qmd", ".rmd", ".ipynb"), in_markdown),
}
