"""What a search that found no counterexample has seen, and what that amounts to."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from theorycheck.claims import Result, Search, Verdict
from theorycheck.refute.certify import Finding, Outcome
from theorycheck.refute.scores import Scores

ENOUGH = 20


@dataclass
class Tally:
    drawn: int = 0
    met: int = 0
    """Of those drawn, how many met the hypotheses."""
    valid: int = 0
    """Of those, how many have both sides defined."""
    searched: int = 0
    """Valid instances that were reached by climbing."""
    telling: int = 0
    """Valid instances in which no array is all zeros."""
    largest: int = 0
    possible: int = 0
    """The largest size that the hypotheses allow, among those that were to be tried."""
    rigorous: int = 0
    witnessed: bool = False
    """Whether some instance certainly meets the hypotheses."""
    beyond_rigour: bool = False
    """Whether there was no rigorous method for some instance."""
    constant: bool = False
    """Whether the sizes alone determine an instance."""
    doubt: str | None = None
    """Why a violation that floats clearly show could be neither certified nor dismissed."""
    obstacle: str | None = None
    exhausted: bool = False

    def count(self, scores: Scores, searched: bool) -> None:
        batch, valid = scores.batch, scores.valid
        if not batch.parameters:
            self.constant, valid = True, valid[:1]
        if searched:
            self.searched += int(valid.sum())
        else:
            self.drawn += len(valid)
            self.met += int(batch.met[: len(valid)].sum())
            self.valid += int(valid.sum())
        telling = valid
        for symbol, value in batch.values.items():
            if isinstance(value, np.ndarray) and not symbol.is_scalar and batch.parameters:
                telling = telling & (value != 0).any(axis=(-2, -1))
        self.telling += int(telling.sum())
        if valid.any():
            self.largest = max(self.largest, *batch.sizes.values(), 0)

    def record(self, finding: Finding) -> None:
        self.rigorous += finding.outcome is Outcome.HOLDS
        self.witnessed |= finding.instance is not None
        self.beyond_rigour |= finding.outcome is Outcome.UNKNOWN

    def result(self, brief: bool) -> Result:
        if (objection := self._objection(brief)) is not None:
            return Result(Verdict.UNDECIDED, objection)
        instances = max(self.valid + self.searched, self.rigorous)
        reason = f"no counterexample in {instances:,} instance{'s' * (instances != 1)}"
        if self.largest:
            reason += f", of sizes up to {self.largest}"
        return Result(Verdict.SUPPORTED, reason, Search(instances, self.largest, self.rigorous))

    def _objection(self, brief: bool) -> str | None:
        if self.doubt is not None:
            return f"it seems to fail in floating point, but that was not certified: {self.doubt}"
        if not (self.valid or self.searched or self.rigorous):
            if self.obstacle is not None or self.exhausted:
                return self.obstacle or "out of budget"
            if self.met:
                return "the sides were never both defined where the hypotheses were met"
            return "no instance was found that meets the hypotheses, with both sides defined"
        if not (self.witnessed or self.beyond_rigour):
            return "no instance was found that meets the hypotheses beyond rounding"
        if brief and not self.rigorous:
            return "no instance could be computed rigorously"
        if brief or (self.constant and not self.exhausted):
            return None
        # A construction that nearly always succeeds shows what the hypotheses force, even zeros.
        forced = self.valid >= max(ENOUGH, self.drawn / 3)
        if max(self.telling, self.rigorous) < ENOUGH and not forced:
            return "out of budget" if self.exhausted else "too few instances met the hypotheses"
        if self.largest == 1 < self.possible:
            return "out of budget" if self.exhausted else "it could be tested at size 1 only"
        return None
