"""The screen for a claim about every law: the laws that broke it, or one of its edits."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Settings, Verdict
from theorycheck.refute.laws.search import Trial, search_laws
from theorycheck.refute.margins import excess
from theorycheck.repairs.dials import HOLE
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import Term

KEPT = 6
BRIEF, SEARCH = 20, 80
"""Work for finding one law that meets the hypotheses, and for trying more."""


class Trials:
    def __init__(self, settings: Settings, budget: Budget) -> None:
        self._settings, self._budget = settings, budget
        self._kept: list[Trial] = []

    def passes(self, claim: Claim) -> bool:
        """Whether a short search finds laws that meet the hypotheses, and none that breaks it."""
        for brief in (True, False):
            tried: list[Trial] = []
            share = self._budget.share(BRIEF if brief else SEARCH)
            verdict = search_laws(claim, self._settings, share, brief, tried).verdict
            if verdict is Verdict.REFUTED and tried:
                tried[-1].scope.budget = self._budget
                self._kept = [tried[-1], *self._kept][:KEPT]
            if verdict is Verdict.REFUTED or (brief and not verdict.holds):
                return False
        return True

    def fails(self, statement: Term, fillers: Sequence[Term] = ()) -> np.ndarray:
        """For each filler of the hole, whether a law that was kept breaks the statement."""
        fails = np.zeros(len(fillers) or 1, dtype=bool)
        for trial in self._kept:
            with suppress(Unknown):
                scope, shape = trial.scope, (*trial.scope.batch, 1, 1)
                if fillers:
                    values = [np.broadcast_to(scope.value(T.unfold(f)), shape) for f in fillers]
                    scope = scope.given({HOLE: np.stack(values)})
                violation = trial._replace(scope=scope).violation(T.unfold(statement))
                fails |= (trial.valid & (violation > 1e-6)).any(axis=-1)
            if fails.all():
                break
        return fails

    def is_weaker(self, statement: Term, offered: Term) -> bool:
        """Whether one inequality is nowhere tighter than another."""
        if statement.op is offered.op is not T.EQ and statement is not offered:
            with suppress(Unknown):
                pairs = [
                    [excess(trial.scope, T.unfold(s)).relative for s in (statement, offered)]
                    for trial in self._kept
                ]
                return bool(pairs) and not any((new > old + 1e-9).any() for new, old in pairs)
        return False
