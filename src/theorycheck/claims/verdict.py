"""Verdicts. A strong one cannot be built without its evidence."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from theorycheck.claims.evidence import Counterexample, Evidence, Proof, Search, Test


class Verdict(StrEnum):
    PROVED = "proved"
    SUPPORTED = "supported"
    REFUTED = "refuted"
    ILL_FORMED = "ill-formed"
    UNDECIDED = "undecided"
    UNREAD = "unread"

    @property
    def holds(self) -> bool:
        return self in (Verdict.PROVED, Verdict.SUPPORTED)

    @property
    def fails(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.ILL_FORMED)


_NEEDS = {
    Verdict.PROVED: (Proof,),
    Verdict.SUPPORTED: (Search, Test),
    Verdict.REFUTED: (Counterexample, Proof),
}


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    reason: str
    """One line, for a person."""
    evidence: Evidence | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.evidence, _NEEDS.get(self.verdict, object)):
            raise TypeError(f"the verdict {self.verdict} needs its evidence")
