"""Marking files in worker processes, so that an endless or broken answer costs only itself.

A class is marked in three rounds. Every file is read. Each step that two answers have in common is
judged once. Then each answer is marked, with the steps that are its own, within its own limit.
"""

from __future__ import annotations

import csv
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from theorycheck import runner, workers
from theorycheck.claims import Claim, Result, Settings, Step, Verdict
from theorycheck.report import printable
from theorycheck.teaching import answers, judging, marking
from theorycheck.teaching.answers import Answer
from theorycheck.teaching.exercise import Exercise, ExerciseError
from theorycheck.teaching.feedback import Feedback, Mark
from theorycheck.teaching.judging import Judgement, Standing
from theorycheck.teaching.working import Shared
from theorycheck.workers import Failure, Jobs

READING_SECONDS = 10
COLUMNS = ("file", "mark", "steps", "right", "first wrong line", "summary", "feedback")


@dataclass(frozen=True)
class Marker:
    """An exercise, and how much help to give."""

    exercise: Exercise
    settings: Settings
    hints: int = 1
    repairs: bool = False

    @property
    def seconds(self) -> float:
        """Of processor time, for one answer."""
        return 2 * runner.hang_limit(self.settings)

    def referred(self, why: str) -> Feedback:
        return Feedback(self.exercise.title, Mark.REFERRED, why)

    def feedback(self, answer: Answer | Failure, shared: Shared) -> Feedback:
        if isinstance(answer, Failure):
            return self.referred(answer.cause)
        found = marking.mark(self.exercise, answer, self.settings, shared)
        if found.mark in (Mark.WRONG, Mark.INCOMPLETE):
            found = replace(found, hints=self.exercise.hints[: self.hints])
        if self.repairs and (wrong := found.first_wrong):
            from theorycheck.repairs import suggest

            offered = suggest(wrong.step, wrong.judgement.result, self.settings)
            # An answer cannot add a hypothesis.
            found = replace(found, repairs=tuple(each for each in offered if not each.assume))
        return found

    def of_text(self, text_and_name: tuple[str, str]) -> Feedback:
        try:
            answer = answers.read(self.exercise, *text_and_name)
        except ExerciseError as error:
            return self.referred(str(error))
        return self.feedback(answer, {})


def each(
    function: Callable[[Any], Any], inputs: Sequence[Any], jobs: Jobs, seconds: float
) -> Iterator[Any]:
    """With `jobs=0` it works in this process, and sets no limit on time."""
    if jobs == 0:
        return map(function, inputs)
    return workers.run(function, inputs, jobs=jobs, seconds=seconds, in_stretches=True)


class Row(NamedTuple):
    file: str
    mark: Mark
    steps: int
    right: int
    first_wrong_line: int | None
    summary: str
    page: str
    """The feedback, as HTML."""


def _row(file: str, feedback: Feedback) -> Row:
    right = sum(step.standing is Standing.RIGHT for step in feedback.steps)
    line = feedback.first_wrong.line if feedback.first_wrong else None
    page = feedback.html(file)
    return Row(file, feedback.mark, len(feedback.steps), right, line, feedback.summary, page)


def _read(exercise: Exercise, folder: Path, file: str) -> Answer | Failure:
    path = folder / file
    try:
        if path.is_symlink():
            raise ExerciseError("it is a link to another file, which is not followed")
        return answers.read(exercise, answers.text_of(str(path)), file)
    except ExerciseError as error:
        return Failure(str(error).replace(str(path), file))


def _marked(marker: Marker, shared: Shared, task: tuple[str, Answer | Failure]) -> Row:
    return _row(task[0], marker.feedback(task[1], shared))


def _wording(answer: Answer | Failure) -> list[str]:
    """In this order, answers that are alike meet in one worker, which does their work once."""
    steps = answer.steps if isinstance(answer, Answer) else ()
    return [step.place.source for step in steps if step.place]


def _in_common(read: Sequence[Answer | Failure]) -> list[Claim]:
    counts: Counter[Claim] = Counter()
    for answer in (answer for answer in read if isinstance(answer, Answer)):
        claims = (step.claim.unfolded() for step in answer.steps if isinstance(step, Step))
        counts.update(dict.fromkeys(claims, 1))
    return [claim for claim, count in counts.items() if count > 1]


def files_in(folder: Path, outputs: Sequence[Path] = ()) -> list[str]:
    """All that are not hidden, at any depth, as paths from the folder."""
    if not folder.is_dir():
        raise ExerciseError(f"{folder} is not a folder")
    ours = {str(path.resolve()) for path in outputs}

    def within(inner: str, prefix: str) -> Iterator[str]:
        with suppress(PermissionError), os.scandir(inner) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                if entry.name.startswith(".") or entry.path in ours:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    yield from within(entry.path, f"{prefix}{entry.name}/")
                else:
                    yield prefix + entry.name

    return list(within(str(folder.resolve()), ""))


def rows(marker: Marker, folder: Path, files: Sequence[str], jobs: Jobs) -> list[Row]:
    exercise, settings = marker.exercise, marker.settings
    judge = partial(judging.alone, problem=exercise.problem, settings=settings)
    # The files are on this machine, wherever the checking is done.
    readers = None if isinstance(jobs, workers.Cluster) else jobs
    read = each(partial(_read, exercise, folder), files, readers, READING_SECONDS)
    tasks = sorted(zip(files, read, strict=True), key=lambda task: _wording(task[1]))
    common = _in_common([answer for _, answer in tasks])
    judged = each(judge, common, jobs, runner.hang_limit(settings))
    shared = {
        claim: Judgement(Standing.OPEN, Result(Verdict.UNDECIDED, found.cause))
        if isinstance(found, Failure)
        else found
        for claim, found in zip(common, judged, strict=True)
    }
    marked = each(partial(_marked, marker, shared), tasks, jobs, marker.seconds)
    by_file = {
        file: _row(file, marker.referred(row.cause)) if isinstance(row, Failure) else row
        for (file, _), row in zip(tasks, marked, strict=True)
    }
    return [by_file[file] for file in files]


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    cell = printable(cell)
    return "'" * cell.lstrip().startswith(tuple("=+-@＝＋－＠")) + cell


@workers.uninterrupted()
def write(marked: Sequence[Row], table: Path, pages: Path) -> None:
    for folder in {os.path.dirname(row.file) for row in marked}:
        (pages / folder).mkdir(parents=True, exist_ok=True)
    for row in marked:
        (pages / f"{row.file}.html").write_text(row.page, "utf-8")
    link = Path(os.path.relpath(pages, table.parent)).as_posix()
    # The byte-order mark tells a spreadsheet that this is UTF-8.
    with open(table, "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(COLUMNS)
        for row in marked:
            cells = (*row[:-1], f"{link}/{row.file}.html")
            writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)
