"""What a student is given: the question, a file to start from, and the worked solution."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from theorycheck import terms as T
from theorycheck.rendering import formulas
from theorycheck.report.diagnostics import counted
from theorycheck.teaching.exercise import Exercise, Passage, Size
from theorycheck.terms import Term

_TASKS = {
    "derive": "Show that",
    "formula": "Fill in the right side, in closed form.",
    "mistake": "Which is the first wrong step?",
    "counterexample": "This is false. Give values for which it fails.",
}


def chain(statements: Sequence[Term], remarks: Iterable[str] = ()) -> Passage:
    """A display with one relation to a row. A remark is a tag, which the reader passes over."""
    rows: list[str] = []
    tags = iter(remarks)
    for k, statement in enumerate(statements):
        left, rest = formulas.sides(statement)
        goes_on = k > 0 and statements[k - 1].args[-1] is statement.args[0]
        tag = next(tags, "")
        rows.append(f"{'' if goes_on else left + ' '}&{rest}" + rf" \tag{{{tag}}}" * bool(tag))
    return Passage("display", " \\\\\n".join(f"  {row}" for row in rows))


def _unfinished(goal: Term) -> str:
    left, rest = formulas.sides(goal)
    return f"{left} {rest.split()[0]} {{?}}"


def _setting(exercise: Exercise) -> Iterator[Passage]:
    for verb in ("let", "assume"):
        said = [text[len(verb) :].strip() for text in exercise.setting if text.startswith(verb)]
        if said:
            yield Passage("prose", f"{verb.title()} " + ",\n".join(f"${x}$" for x in said) + ".")
    if exercise.given:
        yield Passage("prose", "You may use " + ",\n".join(f"${x}$" for x in exercise.given) + ".")


def limits(size: Size) -> str:
    said = [f"A step may take {counted(size.moves, 'move')}, besides rearranging."]
    if size.lemmas is not None:
        said.append(f"Named results allowed: {'; '.join(size.lemmas) or 'none'}.")
    if size.without:
        said.append(f"Not allowed: {'; '.join(size.without)}.")
    return "\n".join(said)


def question(exercise: Exercise) -> list[Passage]:
    statements = [step.claim.statement for step in exercise.steps]
    passages = [*exercise.statement, *_setting(exercise), Passage("prose", _TASKS[exercise.kind])]
    if exercise.kind == "mistake":
        return [*passages, chain(statements, (str(k + 1) for k in range(len(statements))))]
    if exercise.kind == "formula":
        return [*passages, Passage("display", _unfinished(statements[0]))]
    passages.append(Passage("display", formulas.written(statements[0])))
    return passages + [Passage("prose", limits(exercise.size))] * (exercise.kind == "derive")


def unknowns(exercise: Exercise) -> list[Term]:
    """The symbols that a counterexample gives values to, each after its sizes."""
    return exercise.steps[0].claim.unfolded().split()[0].symbols()


def blank(exercise: Exercise) -> Passage:
    """Where the working goes."""
    left, _ = formulas.sides(exercise.steps[0].claim.statement)
    return Passage("display", f"  {left}\n  &= {{?}}")


def _blanks(exercise: Exercise) -> list[Passage]:
    if exercise.kind == "mistake":
        return [Passage("answer", "step ?")]
    if exercise.kind == "counterexample":
        return [Passage("answer", f"{T.name_of(symbol)} = ?") for symbol in unknowns(exercise)]
    return [blank(exercise)]


def document(exercise: Exercise, working: Sequence[Passage] | None, markdown: bool) -> str:
    """The question and some working, as a whole file. Without any, it is the starting file."""
    heading = "## {}" if markdown else r"\subsection*{{{}}}"
    passages = [
        *question(exercise),
        Passage("prose", heading.format("Answer")),
        *(_blanks(exercise) if working is None else working),
    ]
    body = ""
    for passage, following in zip(passages, [*passages[1:], None], strict=True):
        together = passage.kind in ("tc", "answer") or (following and following.kind == "display")
        body += passage.written(markdown) + ("\n" if together and not markdown else "\n\n")
    body = f"{exercise.context(markdown)}\n{heading.format(exercise.title)}\n\n{body.rstrip()}\n"
    if markdown:
        return body
    packages = "\\documentclass{article}\n\\usepackage{amsmath, amssymb}\n"
    return f"{packages}\\begin{{document}}\n\n{body}\n\\end{{document}}\n"
