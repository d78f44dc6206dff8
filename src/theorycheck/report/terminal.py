"""Print diagnostics as results arrive: with colour and a progress bar on a terminal, else plain."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from theorycheck.claims import Display, Place, Result, Step, Unreadable, Verdict
from theorycheck.report.characters import fitted
from theorycheck.report.coverage import repeats, summary
from theorycheck.report.diagnostics import Detail, Line, closing_count, diagnostic

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress


def print_text(
    checked: Iterable[tuple[Step | Unreadable, Result]],
    total: int,
    detail: Detail,
    displays: Sequence[Display] = (),
) -> list[Verdict]:
    verdicts = []
    encoding = sys.stdout.encoding or "utf-8"
    after_one_liner, seen = False, set[tuple[str, Place | None]]()
    with _decorated(total) if sys.stdout.isatty() else nullcontext(_plain) as show:
        for step, result in checked:
            verdicts.append(result.verdict)
            lines = diagnostic(step, result, detail, encoding)[: 1 if repeats(step, seen) else None]
            show([[], *lines] if after_one_liner and len(lines) > 1 else lines)
            after_one_liner = len(lines) == 1
        closing = [[(fitted(t, encoding), style) for t, style in x] for x in summary(displays)]
        show([[]] * (after_one_liner and bool(closing)) + [*closing, closing_count(verdicts)])
    return verdicts


def plain_text(lines: Iterable[Line]) -> str:
    return "".join("".join(text for text, _ in line) + "\n" for line in lines)


def _plain(lines: list[Line]) -> None:
    print(plain_text(lines), end="", flush=True)


def progress_bar(label: str, console: Console) -> Progress:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # No thread redraws the bar: a worker forked while that thread held a lock could deadlock.
    return Progress(
        label,
        BarColumn(),
        MofNCompleteColumn(),
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not console.is_interactive,
    )


@contextmanager
def _decorated(total: int) -> Iterator[Callable[[list[Line]], None]]:
    """A way to print above a progress bar, which each call moves on by one step."""
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True, color_system=None if os.environ.get("NO_COLOR") else "auto")
    with progress_bar("checking", console) as progress:
        task = progress.add_task("", total=total)

        def show(lines: list[Line]) -> None:
            if lines:
                console.print(Text("\n").join(Text.assemble(*line) for line in lines))
            progress.update(task, advance=1, refresh=True)

        yield show
