"""Whether a false step is one slip of the pen away from a true one.

That tells a mistake from a hypothesis that we missed. A step that needs a hypothesis is seldom
mended by another sign, constant or power, and a mistaken one nearly always is.
"""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import OutOfBudget, processor_limit
from theorycheck.claims import Claim, Settings, Suggestion, Variant
from theorycheck.repairs.edits import is_editable
from theorycheck.repairs.search import Candidate, Search
from theorycheck.repairs.sites import relation_of

SECONDS = 10
"""Of processor time: far above what the counted work takes."""


def slip(claim: Claim, settings: Settings) -> Suggestion | None:
    if is_editable(claim.statement):
        with suppress(OutOfBudget), processor_limit(SECONDS), np.errstate(all="ignore"):
            return next(iter(Search([Variant(claim, ())], settings, _is_slip).run(most=1)), None)
    return None


def _is_slip(candidate: Candidate) -> bool:
    """An inequality in place of an equation is no evidence, as a missed hypothesis gives that."""
    old, new = (relation_of(s).op is T.EQ for s in (candidate.written, candidate.statement))
    return old == new and not candidate.assume
