"""Exercises that check a student's own working.

An exercise is named by a string: a built-in one, or the path of a teacher's file. The settings of
each function are those of `theorycheck.check`. All of them raise `ExerciseError`.
"""

from __future__ import annotations

import os
from pathlib import Path, PurePath

from theorycheck import terms as T
from theorycheck.claims import Settings
from theorycheck.teaching import answers, authoring, grading, handouts, library, marking
from theorycheck.teaching.exercise import Exercise, ExerciseError
from theorycheck.teaching.feedback import Feedback, Mark
from theorycheck.teaching.grading import Marker, Row
from theorycheck.workers import Failure, Jobs

Named = Exercise | str | os.PathLike[str]


def names() -> list[str]:
    return list(library.entries())


def load(exercise: Named) -> Exercise:
    if not isinstance(exercise, Exercise):
        name = os.fspath(exercise)
        exercise = authoring.from_file(name) if PurePath(name).suffix else library.built_in(name)
    # This reads the exercise, whose faults must not look like those of an answer.
    is_plain = all(symbol.op is T.SYMBOL for symbol in exercise.problem.goal.free)
    if exercise.kind == "counterexample" and not is_plain:
        raise ExerciseError(f"{exercise.name}: a counterexample cannot give a law or a function")
    return exercise


def start(exercise: Named, markdown: bool = False) -> str:
    """The text of a file to start from."""
    return handouts.document(load(exercise), None, markdown)


def solution(exercise: Named, markdown: bool = False) -> str:
    """The text of a file with the worked solution."""
    exercise = load(exercise)
    return handouts.document(exercise, marking.solution(exercise, Settings()), markdown)


def check(
    exercise: Named,
    answer: str | os.PathLike[str],
    *,
    hints: int = 1,
    repairs: bool = False,
    jobs: Jobs = 0,
    **settings: float,
) -> Feedback:
    """Mark an answer: a `Path`, or the text itself, which is Markdown if it has a `<!--` comment.

    An answer that is not accepted gets the first `hints`, and with `repairs` edits that would mend
    its first wrong step. With `jobs=1` it is marked in a worker process, under a limit on time.
    """
    marker = Marker(load(exercise), Settings(**settings), hints, repairs)  # type: ignore[arg-type]
    if isinstance(answer, str):
        task = answer, "answer.md" if "<!--" in answer else "answer.tex"
    else:
        task = answers.text_of(os.fspath(answer)), os.fspath(answer)
    (found,) = grading.each(marker.of_text, [task], jobs, marker.seconds)
    return marker.referred(found.cause) if isinstance(found, Failure) else found


def grade(
    exercise: Named,
    folder: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    hints: int = 1,
    repairs: bool = False,
    jobs: Jobs = None,
    **settings: float,
) -> list[Row]:
    """One row for each file. `output` is a CSV file, and the pages go in a folder beside it."""
    marker = Marker(load(exercise), Settings(**settings), hints, repairs)  # type: ignore[arg-type]
    outputs = [] if output is None else [Path(output), pages_folder(output)]
    if outputs and (outputs[0].suffix.lower() != ".csv" or not outputs[0].parent.is_dir()):
        raise ExerciseError(f"{outputs[0]} must end in .csv, and lie in a folder that exists")
    if marker.exercise.kind == "mistake":
        marking.first_wrong(marker.exercise, marker.settings)
    files = grading.files_in(Path(folder), outputs)
    rows = grading.rows(marker, Path(folder), files, jobs)
    try:
        if outputs:
            grading.write(rows, *outputs)
    except OSError as error:
        raise ExerciseError(f"cannot write {error.filename}: {error.strerror}") from None
    return rows


def pages_folder(output: str | os.PathLike[str]) -> Path:
    return Path(output).parent / f"{Path(output).stem}-feedback"


def verify(exercise: Named, **settings: float) -> tuple[Feedback, list[str]]:
    """The feedback on the exercise's own solution, and whatever is amiss with the exercise."""
    exercise = load(exercise)
    feedback = check(exercise, solution(exercise), hints=0, **settings)  # type: ignore[arg-type]
    faults = [] if feedback else [f"its solution is not accepted: {feedback.summary}"]
    return feedback, faults + marking.loopholes(exercise, Settings(**settings))  # type: ignore[arg-type]
