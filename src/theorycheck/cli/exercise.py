"""`theorycheck exercise`: set, answer and grade exercises."""

from __future__ import annotations

import argparse
import json
import math
from collections import Counter
from collections.abc import Callable
from typing import Any

from theorycheck.cli import options as shared
from theorycheck.cli.output import complain, encoding, say
from theorycheck.cli.status import Status

Action = Callable[[argparse.Namespace], Status]
_COUNT = shared.number(int, -1, math.inf, "a whole number from 0 up")


def add_parser(commands: Any) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        "exercise",
        help="work on an exercise, or grade a class",
        description="Work on an exercise, or grade a class.",
    )
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(name: str, action: Action, summary: str, epilog: str = "") -> argparse.ArgumentParser:
        each: argparse.ArgumentParser = actions.add_parser(
            name, help=summary, description=f"{summary.capitalize()}.", epilog=epilog
        )
        each.set_defaults(action=action)
        if action is not _list:
            each.add_argument("name", metavar="NAME", help="from the list, or a teacher's file")
        return each

    listing = add("list", _list, "list the built-in exercises")
    show = add("show", _show, "print an exercise")
    show.add_argument("--hints", type=_COUNT, default=0, metavar="N", help="add the first N hints")
    for writing in (
        add("start", _start, "write a file to start from"),
        add("solution", _solution, "write the worked solution"),
    ):
        writing.add_argument(
            "--output", "-o", metavar="FILE", help="a new .tex or .md file (default: print LaTeX)"
        )
        writing.add_argument("--force", action="store_true", help="replace the file if it exists")
    statuses = (
        "Exit status: 0 if it is accepted; 1 if it is wrong, incomplete or refused; 3 if it is "
        "referred to the teacher; 2 for a wrong call or a file that cannot be opened."
    )
    check = add("check", _check, "mark an answer", statuses)
    check.add_argument("file", metavar="FILE", help="a .tex or .md file")
    grade = add("grade", _grade, "mark a folder of answers")
    grade.add_argument("folder", metavar="FOLDER")
    grade.add_argument(
        "--output",
        "-o",
        required=True,
        metavar="FILE",
        help="the CSV file; for grades.csv, the feedback pages go in grades-feedback/",
    )
    for printing in (listing, check):
        printing.add_argument("--json", action="store_true", help="print one JSON object")
    for marking in (check, grade):
        marking.add_argument(
            "--hints", type=_COUNT, default=1, metavar="N", help="hints to give (default: 1)"
        )
        marking.add_argument(
            "--repairs", action="store_true", help="suggest edits that mend the first wrong step"
        )
        shared.add_settings(marking)
    add("verify", _verify, "test an exercise: its solution must pass, and the bare goal must not")
    return parser


def run(options: argparse.Namespace) -> Status:
    from theorycheck import documents, teaching

    try:
        status: Status = options.action(options)
    except (teaching.ExerciseError, documents.DocumentError) as error:
        complain(error)
        return Status.BAD_CALL
    return status


def _list(options: argparse.Namespace) -> Status:
    from theorycheck.teaching.library import entries

    keys = ("kind", "title", "derivation")
    found = [
        {"name": name} | {key: entry[key] for key in keys} for name, entry in entries().items()
    ]
    if options.json:
        print(json.dumps({"exercises": found}))
    else:
        width = max(len(each["name"]) for each in found)
        say(*(f"{e['name']:{width}}  {e['kind']:14}  {e['title']}" for e in found))
    return Status.HOLDS


def _show(options: argparse.Namespace) -> Status:
    from theorycheck import teaching

    exercise = teaching.load(options.name)
    passages = teaching.handouts.question(exercise)
    said = [p.text if p.kind == "prose" else f"  {p.text.strip()}" for p in passages]
    said += (f"hint {k}: {hint}" for k, hint in enumerate(exercise.hints[: options.hints], 1))
    say(*"\n\n".join([exercise.title, *said]).split("\n"))
    return Status.HOLDS


def _write(options: argparse.Namespace, make: Callable[[str, bool], str]) -> Status:
    from theorycheck.teaching import ExerciseError, answers

    if options.output is None:
        say(*make(options.name, False).rstrip().split("\n"))
        return Status.HOLDS
    text = make(options.name, answers.is_markdown(options.output))
    try:
        with open(options.output, "w" if options.force else "x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise ExerciseError(f"{options.output} exists already; --force replaces it") from None
    except OSError as error:
        raise ExerciseError(f"cannot write {options.output}: {error.strerror}") from None
    say(f"wrote {options.output}")
    return Status.HOLDS


def _start(options: argparse.Namespace) -> Status:
    from theorycheck import teaching

    return _write(options, teaching.start)


def _solution(options: argparse.Namespace) -> Status:
    from theorycheck import teaching

    return _write(options, teaching.solution)


def _marking(options: argparse.Namespace) -> dict[str, Any]:
    names = ("seed", "budget", "tolerance", "direct", "hints", "repairs")
    chosen = {name: getattr(options, name) for name in names}
    return {name: value for name, value in chosen.items() if value is not None}


def _check(options: argparse.Namespace) -> Status:
    from pathlib import Path

    from theorycheck import teaching

    answer = Path(options.file)
    feedback = teaching.check(options.name, answer, jobs=options.jobs, **_marking(options))
    if options.json:
        print(json.dumps(feedback.record(), default=lambda number: number.item()))
    else:
        print(feedback.text(encoding()))
    if feedback.mark is teaching.Mark.REFERRED:
        return Status.OPEN
    return Status.HOLDS if feedback else Status.FAILS


def _grade(options: argparse.Namespace) -> Status:
    from theorycheck import teaching

    table = options.output
    rows = teaching.grade(
        options.name, options.folder, table, jobs=options.jobs, **_marking(options)
    )
    if not rows:
        complain(f"{options.folder} has no answers")
        return Status.OPEN
    counts = Counter(row.mark for row in rows)
    tally = ", ".join(f"{counts[mark]} {mark}" for mark in teaching.Mark if mark in counts)
    say(f"{len(rows)} answer{'s' * (len(rows) != 1)}: {tally}")
    say(f"wrote {table}, and a page for each answer in {teaching.pages_folder(table)}")
    return Status.HOLDS


def _verify(options: argparse.Namespace) -> Status:
    from theorycheck import teaching

    feedback, faults = teaching.verify(options.name)
    print(feedback.text(encoding()))
    say(*([f"fault: {fault}" for fault in faults] or ["the exercise is ready"]))
    return Status.FAILS if faults else Status.HOLDS
