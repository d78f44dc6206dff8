"""A teacher's exercise, from one `.tex` or `.md` file.

It is an ordinary document with `exercise:` comments. The last display before `exercise: solution`
is what the exercise is about.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, get_args

from theorycheck.documents.project import plain_lines
from theorycheck.documents.scanning import SCANNERS
from theorycheck.teaching.answers import comments, is_markdown, text_of
from theorycheck.teaching.exercise import Exercise, ExerciseError, Kind, Passage, Size

_KEYS = ("title", "kind", "given", "hint", "moves", "lemmas", "without", "solution")
_MACRO = re.compile(r"^[ \t$]*(\\(?:(?:re)?newcommand|DeclareMathOperator|def)\b.*[^\s$]).*", re.M)
_PREAMBLE = re.compile(r"\\documentclass.*?\\begin\{document\}|\\end\{document\}.*", re.DOTALL)


def _prose(gap: str, markdown: bool) -> Iterator[Passage]:
    """The words and the `answer:` comments between two displays."""
    comment = r"(?s)<!--.*?-->\n?" if markdown else r"(?<!\\)%.*\n?"
    words = _MACRO.sub("", re.sub(comment, "", _PREAMBLE.sub("", gap)))
    for paragraph in re.split(r"\n\s*\n", words):
        if paragraph.strip():
            yield Passage("prose", paragraph.strip())
    yield from (Passage("answer", found[1].strip()) for found in comments(gap, "answer", markdown))


def _passages(text: str, markdown: bool) -> Iterator[Passage]:
    position = 0
    for span in SCANNERS[".md" if markdown else ".tex"](text):
        if span.kind == "directive":
            yield Passage("tc", " ".join(text[span.start : span.end].split()))
        elif span.kind == "display":
            yield from _prose(text[position : span.start - span.fences[0]], markdown)
            yield Passage("display", text[span.start : span.end].strip("\n"))
            position = span.end + span.fences[1]
    yield from _prose(text[position:], markdown)


def _names(values: list[str]) -> tuple[str, ...]:
    names = (name.strip() for value in values for name in value.split(";"))
    return tuple(name for name in names if name not in ("", "none"))


def from_text(text: str, path: str) -> Exercise:
    markdown, text = is_markdown(path), plain_lines(text)
    said: dict[str, list[str]] = {key: [] for key in _KEYS}
    cut = len(text)
    for found in comments(text, "exercise", markdown):
        key, _, value = " ".join(found[1].split()).partition(" ")
        where = f"{path}:{text.count(chr(10), 0, found.start(1)) + 1}"
        if key not in _KEYS:
            raise ExerciseError(f"{where}: `exercise: {key}` is not one of {', '.join(_KEYS)}")
        if key == "kind" and value not in get_args(Kind):
            raise ExerciseError(f"{where}: the kind is one of {', '.join(get_args(Kind))}")
        if key == "moves" and not re.fullmatch(r"[0-9]{1,3}", value):
            raise ExerciseError(f"{where}: `moves` takes a whole number")
        said[key].append(value)
        cut = min(cut, found.start()) if key == "solution" else cut
    asked = list(_passages(text[:cut], markdown))
    displays = [k for k, passage in enumerate(asked) if passage.kind == "display"]
    if not displays or not any(said.values()):
        raise ExerciseError(f"{path} is no exercise: it needs `exercise:` comments and a display")
    display = asked.pop(displays[-1]).text
    setting = tuple(passage.text for passage in asked if passage.kind == "tc")
    if odd := [text for text in setting if not re.match(r"(let|assume)\b", text)]:
        raise ExerciseError(f"{path}: an exercise is set by `let` and `assume`, not `{odd[0]}`")
    name = PurePath(path).stem
    kind: Any = (said["kind"] or ["derive"])[-1]
    return Exercise(
        name=name,
        title=(said["title"] or [name])[-1],
        kind=kind,
        statement=tuple(passage for passage in asked if passage.kind in ("prose", "display")),
        setting=setting,
        display=display,
        given=tuple(said["given"]),
        hints=tuple(said["hint"]),
        size=Size(
            int((said["moves"] or ["1"])[-1]),
            _names(said["lemmas"]) if said["lemmas"] else None,
            _names(said["without"]),
        ),
        solution=tuple(_passages(text[cut:], markdown)),
        macros="\n".join(_MACRO.findall(text)),
    )


def from_file(path: str) -> Exercise:
    return from_text(text_of(path), path)
