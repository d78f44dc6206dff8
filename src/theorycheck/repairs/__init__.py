"""What is said of a step beyond its verdict: repairs, a best constant, unneeded hypotheses."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from theorycheck.budget import OutOfBudget, processor_limit
from theorycheck.claims import (
    Counterexample,
    Result,
    Settings,
    Step,
    Suggestion,
    Unreadable,
    Variant,
    Verdict,
)
from theorycheck.repairs.constants import best_constant
from theorycheck.repairs.edits import is_editable
from theorycheck.repairs.search import Search
from theorycheck.repairs.unused import unused_hypotheses
from theorycheck.workers import Failure, collecting_rarely

SECONDS = 30
"""Of processor time: far above what the counted work takes."""


@collecting_rarely()
def suggest(step: Step | Unreadable, result: Result, settings: Settings) -> tuple[Suggestion, ...]:
    """Up to three repairs of a refuted or ill-formed step, simplest first."""
    starts = step.variants if isinstance(step, Unreadable) else (Variant(step.claim, ()),)
    starts = tuple(start for start in starts if is_editable(start.claim.statement))
    if not result.verdict.fails or not starts:
        return ()
    with np.errstate(all="ignore"):
        search = Search(starts, settings)
        if isinstance(result.evidence, Counterexample):
            search.start_from(result.evidence, starts[0].claim.statement)
    return search.run()


def annotated(step: Step | Unreadable, result: Result, settings: Settings) -> Result:
    """The result with all that the settings ask for. A fault here costs only the additions."""
    try:
        with processor_limit(SECONDS):
            if settings.repairs and result.verdict.fails:
                result = replace(result, suggestions=suggest(step, result, settings))
            if isinstance(step, Step) and settings.best_constant:
                result = replace(result, best_constant=best_constant(step.claim, settings))
        proved = result.verdict is Verdict.PROVED
        if isinstance(step, Step) and settings.unused_hypotheses and proved:
            result = replace(result, unused=unused_hypotheses(step.claim, result, settings))
    except Exception as error:
        Failure.of(error)  # for the traceback, if it is asked for
    return result
