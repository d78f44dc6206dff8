"""Results as the workflow commands that GitHub Actions shows on the lines of a file."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from theorycheck.claims import Display, Place, Result, Step, Unreadable, Verdict
from theorycheck.report.coverage import repeats, summary
from theorycheck.report.diagnostics import Detail, closing_count, diagnostic
from theorycheck.report.terminal import plain_text


def _escaped(text: str, signs: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in "%\r\n" + signs else c for c in text)


def annotation(step: Step | Unreadable, result: Result) -> str:
    """For a step that does not pass. A notebook's lines are not the file's, so it gets none."""
    level = "warning" if result.verdict is Verdict.UNDECIDED else "notice"
    properties = {}
    if (place := step.place) is not None:
        properties["file"] = place.file
        if place.cell is None:
            properties |= {"line": str(place.line), "col": str(place.column)}
    properties["title"] = f"theorycheck: {result.verdict}"
    listed = ",".join(f"{key}={_escaped(value, ':,')}" for key, value in properties.items())
    message = plain_text(diagnostic(step, result, Detail())).rstrip()
    return f"::{'error' if result.verdict.fails else level} {listed}::{_escaped(message)}"


def print_annotations(
    checked: Iterable[tuple[Step | Unreadable, Result]], displays: Sequence[Display]
) -> list[Verdict]:
    """GitHub shows ten of each level, so a trouble that spoils several steps gets one."""
    verdicts, seen = [], set[tuple[str, Place | None]]()
    for step, result in checked:
        verdicts.append(result.verdict)
        if not result.verdict.holds and not repeats(step, seen):
            print(annotation(step, result), flush=True)
    print(plain_text([*list(summary(displays))[-1:], closing_count(verdicts)]), end="")
    return verdicts
