"""Reading a student's file. It is never executed, and it leads to no other file.

The exercise's own directives are put in front, whatever the file says. The file's directives are
blanked out, except those that give a new name a meaning.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePath

from theorycheck import documents, latex
from theorycheck.claims import Place, Step, Unreadable
from theorycheck.documents import project
from theorycheck.documents.scanning import SCANNERS
from theorycheck.latex import declarations
from theorycheck.latex.declarations import Clause
from theorycheck.latex.names import spelling
from theorycheck.teaching import handouts
from theorycheck.teaching.exercise import Exercise, ExerciseError, with_one_minimiser

MAX_CHARACTERS = 100_000
MAX_STEPS = 60

_VERB = re.compile(r"\s*([A-Za-z]*)(.*)", re.DOTALL)
_LAYOUT = re.compile(r"\s|\\(?:begin|end)\{aligned\}")
_REFUSALS = {
    "assume": "an answer may not add an assumption",
    "skip": "an answer may not skip a step",
    "reset": "an answer may not reset the exercise's context",
}


@dataclass(frozen=True)
class Answer:
    steps: tuple[Step | Unreadable, ...] = ()
    stated: tuple[str, ...] = ()
    """What its `answer:` comments say."""
    refusals: tuple[str, ...] = ()


def is_markdown(name: str) -> bool:
    if (suffix := PurePath(name).suffix.lower()) not in (".tex", ".md"):
        raise ExerciseError(f"{name} is not a .tex or .md file")
    return suffix == ".md"


def text_of(path: str) -> str:
    is_markdown(path)
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe would never end
        raise ExerciseError(f"{path} is not a file")
    try:
        return project.text_of(path)
    except project.DocumentError as error:
        raise ExerciseError(str(error)) from None


def comments(text: str, mark: str, markdown: bool) -> Iterator[re.Match[str]]:
    """The comments `mark: ...`. The first group is what follows the colon."""
    if markdown:
        return re.finditer(rf"<!--\s*{mark}\s*:((?:(?!<!--).)*?)-->", text, re.DOTALL)
    return re.finditer(rf"^[ \t]*%+[ \t]*{mark}[ \t]*:(.*)$", text, re.MULTILINE)


def _bare(text: str) -> str:
    return _LAYOUT.sub("", text)


def _clauses(body: str) -> list[Clause]:
    tokens = latex.tokenize(latex.Source(body, "<let>"))
    return declarations.clauses([token for token in tokens if token.text != "$"])


@lru_cache(maxsize=8)
def _taken(exercise: Exercise) -> set[str]:
    lets = (text.removeprefix("let") for text in exercise.setting if text.startswith("let"))
    return {clause.name for body in lets for clause in _clauses(body)}


def _refusal(directive: str, exercise: Exercise) -> str:
    verb, body = _VERB.findall(directive)[0]
    if verb != "let":
        return _REFUSALS.get(verb, "the only directive that an answer may add is `let`")
    try:
        clauses, taken = _clauses(body), _taken(exercise)
    except latex.ReadError:
        return ""  # the reader says what is wrong, at the first step that it bears on
    for clause in clauses:
        is_entry = set(spelling(clause.lower)) <= {*declarations.INDEX_LETTERS[:4], ",", ":"}
        if clause.name in taken or (is_entry and clause.stem in taken):
            name = clause.name if clause.name in taken else clause.stem
            return f"${name}$ already has a meaning in the exercise"
        if clause.slot == "law" or clause.restricts:
            return _REFUSALS["assume"]
    return ""


def _blanked(text: str, start: int, end: int) -> str:
    """Every line and column stays where it was."""
    return text[:start] + re.sub(".", " ", text[start:end]) + text[end:]


def read(exercise: Exercise, text: str, name: str) -> Answer:
    if len(text) > MAX_CHARACTERS:
        raise ExerciseError(f"{name} is longer than the limit of {MAX_CHARACTERS:,} characters")
    markdown, text = is_markdown(name), project.plain_lines(text)
    stated = tuple(found[1].strip() for found in comments(text, "answer", markdown))
    own, asked, blank = _handed_out(exercise)
    kept, refusals = text, []
    question: list[str] = []
    for span in SCANNERS[".md" if markdown else ".tex"](text):
        said = text[span.start : span.end]
        if span.kind == "directive":
            if _bare(said) in own:
                # It is a starting file, whose question comes next and is no part of the answer.
                question, asked = question or list(asked), ()
            elif refusal := _refusal(said, exercise):
                refusals.append(f"line {text.count(chr(10), 0, span.start) + 1}: {refusal}")
            else:
                continue
            kept = _blanked(kept, text.rindex(":", 0, span.start), span.end)
        elif span.kind == "display":
            is_asked = question[:1] == [_bare(said)]
            question = question[1:] if is_asked else []
            if is_asked or _bare(said) == blank:
                kept = _blanked(kept, span.start - span.fences[0], span.end + span.fences[1])
    if exercise.kind in ("mistake", "counterexample"):
        return Answer((), stated, tuple(refusals))
    context = exercise.context(markdown) + "\n"
    steps = documents.read_text(context + kept, name, infer=False)
    if len(steps) > MAX_STEPS:
        raise ExerciseError(f"{name} has {len(steps)} steps, and the limit is {MAX_STEPS}")
    shift = context.count("\n")
    return Answer(tuple(_restored(step, shift) for step in steps), stated, tuple(refusals))


@lru_cache(maxsize=8)
def _handed_out(exercise: Exercise) -> tuple[frozenset[str], tuple[str, ...], str]:
    """The directives, the displays of the question, and the blank, as a starting file has them."""
    asked = (passage.text for passage in handouts.question(exercise) if passage.kind == "display")
    blank = handouts.blank(exercise).text
    return frozenset(map(_bare, exercise.setting)), tuple(map(_bare, asked)), _bare(blank)


def _restored(step: Step | Unreadable, lines: int) -> Step | Unreadable:
    def moved(place: Place) -> Place:
        return replace(place, line=place.line - lines)

    assert step.place is not None
    if isinstance(step, Step):
        return replace(step, claim=with_one_minimiser(step.claim), place=moved(step.place))
    fault = moved(step.fault) if step.fault and step.fault.line > lines else None
    return replace(step, place=moved(step.place), fault=fault)
