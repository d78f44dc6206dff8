"""Check many steps, on several cores, with each step kept from harming the others."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from theorycheck import workers
from theorycheck.claims import Result, Settings, Unreadable, Verdict


def hang_limit(settings: Settings) -> float:
    """Seconds of processor time: so far above the budget that only a fault reaches it."""
    return 20 + 10 * settings.budget / 1000


def in_workers(
    check: Callable[..., Result],
    inputs: Sequence[Any],
    settings: Settings,
    jobs: workers.Jobs,
    retry: Settings | None = None,
) -> Generator[Result, None, None]:
    """`check(input, settings=settings)` for each input.

    A crash or a hang is undecided, unless a second attempt with the settings `retry` succeeds.
    """
    task = partial(check, settings=settings)
    with closing(workers.run(task, inputs, jobs=jobs, seconds=hang_limit(settings))) as outputs:
        for given, output in zip(inputs, outputs, strict=True):
            if isinstance(output, Result):
                yield output
            elif retry is not None and retry != settings:
                yield from in_workers(check, [given], retry, jobs)
            else:
                yield Result(Verdict.UNDECIDED, output.cause)


def unreadable(step: Unreadable) -> Result:
    return Result(Verdict.ILL_FORMED if step.ill_formed else Verdict.UNREAD, step.reason)
