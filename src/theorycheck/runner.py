"""Check many steps, on several cores, with each step kept from harming the others."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial

from theorycheck import workers
from theorycheck.checker import check_claim
from theorycheck.claims import Result, Settings, Step, Unreadable, Verdict


def hang_limit(settings: Settings) -> float:
    """Seconds of processor time: so far above the budget that only a fault reaches it."""
    return 20 + 10 * settings.budget / 1000


def check_steps(
    steps: Sequence[Step | Unreadable], settings: Settings, jobs: int | None = None
) -> Generator[Result, None, None]:
    """One result for each step, in order. Closing the generator stops the work."""
    claims = [step.claim for step in steps if isinstance(step, Step)]
    check = partial(check_claim, settings=settings)
    with closing(workers.run(check, claims, jobs=jobs, seconds=hang_limit(settings))) as outputs:
        for step in steps:
            if isinstance(step, Unreadable):
                yield Result(Verdict.ILL_FORMED if step.ill_formed else Verdict.UNREAD, step.reason)
            elif isinstance(output := next(outputs), workers.Failure):
                yield Result(Verdict.UNDECIDED, output.cause)
            else:
                yield output
