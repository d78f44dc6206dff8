"""A document as a run of sentences, boundaries, directives and displays.

In a sentence's words, `⟦n3⟧` stands for its mention 3, and n is the mention's code.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal

from theorycheck.claims import Place
from theorycheck.documents.prose.formulas import Mention, clauses, names_in
from theorycheck.documents.prose.habits import with_usual_index
from theorycheck.documents.scanning import Span
from theorycheck.latex import Source, tokenize
from theorycheck.latex.respelling import respelled
from theorycheck.latex.source import Tokens

MAX_WORDS = 1500
"""Characters of one sentence; a longer one is cut."""
PLACEHOLDER = re.compile(r"⟦[a-z](\d+)⟧")


@dataclass(frozen=True)
class Sentence:
    words: str
    """In lower case, without markup."""
    mentions: Sequence[Mention] = field(repr=False)
    place: Place = field(repr=False)
    runs_on: bool = False
    """Whether it may finish the sentence of the display before it."""

    def mentioned(self, words: str) -> list[Mention]:
        return [self.mentions[int(k)] for k in PLACEHOLDER.findall(words)]


@dataclass(frozen=True)
class Boundary:
    kind: Literal["section", "theorem", "end", "proof", "proved"]


_FORMULA, _FILLER = "\ue000", "\ue001"
_THEOREMS = (
    "theorem|thm|lemma|lem|proposition|prop|prp|corollary|cor|claim|fact|example|exm|remark|rem"
    "|definition|defn|def"
)
_TASKS = "problem|exercise|question|exr"
_BOUNDARY = re.compile(
    r"(?P<section>\\(?:(?:sub)*section|chapter)\*?\s*(?:\{(?:[^{}]|\{[^{}]*\})*\})?"
    rf"|^\#+[ \t][^\n]*|\\begin\{{(?:{_TASKS})\*?\}}|\\question\b"
    rf"|(?:^|\\text(?:bf|it|sc)\{{|\\bf\s+|\*\*)(?:{_TASKS})[ ~]*\d+[.:]?)"
    rf"|(?P<theorem>^\*\*(?:{_THEOREMS})\b[^*\n]*\*\*|\\begin\{{(?:{_THEOREMS})\*?\}}(?:\[[^\]]*\])?"
    rf"|^:::+[ \t]*\{{\#(?:{_THEOREMS})-[^\n]*(?:\s*^\#[^\n]*)?)"
    rf"|(?P<end>\\end\{{(?:{_THEOREMS})\*?\}}|^:::+[ \t]*$)"
    r"|(?P<proof>\\begin\{proof\}(?:\[[^\]]*\])?|^:::+[ \t]*\{?\.?proof[^\n]*)"
    r"|(?P<proved>\\end\{proof\})"
    r"|\n[ \t]*\n|\\item\b|\\\\|^[ \t]*(?:[-*+|]|\d+[.)])[ \t]|^:::[^\n]*"
    r"|\\(?:begin|end|paragraph)\{[^{}]*\}"
    r"|(?<!\.[a-z])(?<!\bcf)(?<!\beq)(?<!\bresp)(?<!\bvs)(?<!\bal)[.?!]+[)}*_]*(?=\s|\Z)",
    re.IGNORECASE | re.MULTILINE,
)
_REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\\-|[\u00ad\u200b-\u200d\u2060]", ""),
        (r"[\u2010\u2212]|(?<=[a-z⟧])–(?=[a-z⟦])", "-"),
        ("’", "'"),
        (r"\\(?:label|cite[a-z]*|index|[vh]space\*?)(?:\[[^\]]*\])*\{[^{}]*\}|\{#[^}]*\}", " "),
        (r"\\(?:eq|c|auto)?ref\{[^{}]*\}|@[a-z]+-[\w-]+", " ref "),
        (r"\]\([^()]*\)|<!--|-->|</?[a-z][^<>]*>", " "),
        (r"\s[-–—]+\s|—|---|[|&]", " : "),
        (r"\\[a-z]+|\\.|[{}*_~`\[\]>\"“”]", " "),
        (r"\bi\.? ?i\.? ?d\b\.?|independent(?:ly)?,? (?:and )?identically distributed", "iid"),
        (r"\bs\.t\.", "such that"),
        (r"\br\.v\.?(?:'?s)?", "random variable"),
        (r"\b(e\.g|i\.e|w\.r\.t|a\.s|w\.p|p\.s\.d|p\.d|w\.l\.o\.g)\b\.?", ""),
        (r"\b(semi|non|sub|un)[-\s]+(?=[a-z])", r"\1"),
        (r"(?<=[a-z])-+(?=[a-z])|\s+", " "),
        (r"(?<=[a-z]{3})is(?=(?:e[sdr]?|ers|ing|ation)\b)(?<!otherwis)(?<!exercis)", "iz"),
        (r" (?=[,;)])|(?<=\() ", ""),
    )
]


def events(
    source: Source, spans: Sequence[Span], indices: frozenset[str]
) -> Iterator[Sentence | Boundary | Span]:
    """The spans that are not part of the prose are handed on, each in its turn."""
    start, masked, inline = 0, "", dict[int, list[Mention]]()
    for span in spans:
        first, last = span.start - span.fences[0], span.end + span.fences[1]
        done = start + len(masked)
        if first >= done:
            masked += source.text[done:first]
        if span.kind in ("inline", "hidden"):
            if first >= done:
                inline[first] = _mentions(source, span, indices) if span.kind == "inline" else []
                masked += (_FORMULA if span.kind == "inline" else "").ljust(last - first, _FILLER)
            continue
        yield from _passage(source, masked, start, inline)
        yield span
        start, masked = max(last, start + len(masked)), ""
    yield from _passage(source, masked + source.text[start + len(masked) :], start, inline)


def _mentions(source: Source, span: Span, indices: frozenset[str]) -> list[Mention]:
    tokens: Tokens = respelled(tokenize(source, span.start, span.end))
    for letter in sorted(indices & {name.lower or name.text for name in names_in(tokens)}):
        subscript = any(name.lower == letter for name in names_in(tokens))
        tokens = with_usual_index(tokens, letter) if subscript or len(tokens) == 1 else tokens
    stop = bool(tokens) and tokens[-1].text == "."
    return [Mention(part, source.place(span.start, span.end), stop) for part in clauses(tokens)]


def _passage(
    source: Source, text: str, offset: int, inline: dict[int, list[Mention]]
) -> Iterator[Sentence | Boundary]:
    start, first = 0, True
    for match in chain(_BOUNDARY.finditer(text), [None]):
        end = match.start() if match else len(text)
        for cut in range(start, end, MAX_WORDS):
            raw = text[cut : min(end, cut + MAX_WORDS)]
            if sentence := _sentence(source, raw, offset + cut, inline, first):
                first = False
                yield sentence
        if match and match.lastgroup:
            first = False
            yield Boundary(match.lastgroup)  # type: ignore[arg-type]
        start = match.end() if match else end


def _sentence(
    source: Source, raw: str, offset: int, inline: dict[int, list[Mention]], first: bool
) -> Sentence | None:
    mentions: list[Mention] = []

    def placeholders(match: re.Match[str]) -> str:
        found = inline.get(offset + match.start(), [])
        marks = [f"⟦{mention.code}{k}⟧" for k, mention in enumerate(found, len(mentions))]
        mentions.extend(found)
        ends_a_sentence = found and found[-1].ends_a_sentence
        return " and ".join(marks) + (";" if ends_a_sentence else "")

    words = re.sub(_FORMULA, placeholders, re.sub("[⟦⟧]", " ", raw)).replace(_FILLER, "")
    opening = re.search(r"(?<![\\A-Za-z#-])[A-Za-z]+|⟦", words)
    words = unicodedata.normalize("NFKC", words).lower()
    for pattern, plain in _REWRITES:
        words = pattern.sub(
            plain or (lambda m: (m[1] if m.groups() else "").replace(".", "")), words
        )
    words = re.sub(r"^(?:[ ,:.]|\(?[a-z0-9]{1,3}\))+", "", words).strip()
    if opening is None or not words:
        return None
    runs_on = first and (opening[0].islower() or opening[0] in ("Here", "Where"))
    at = offset + len(raw) - len(raw.lstrip(" \t\n" + _FILLER))
    return Sentence(words, mentions, source.place(at, at + 1), runs_on)
