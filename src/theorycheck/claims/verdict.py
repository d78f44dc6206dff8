"""Verdicts. A strong one cannot be built without its evidence."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from theorycheck import terms as T
from theorycheck.claims.evidence import Counterexample, Evidence, Proof, Search, Test


class Verdict(StrEnum):
    """Each equals its word, such as "proved"."""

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
class Suggestion:
    """A relation near a wrong step, which holds in its context once `assume` is added."""

    statement: T.Term
    assume: tuple[T.Term, ...]
    edit: str
    """Words that follow "holds", with LaTeX between dollar signs: "with $p$ in place of $n$"."""
    verdict: Verdict
    """Its own: proved or supported."""


@dataclass(frozen=True)
class BestConstant:
    """The extreme ratio of an inequality's sides that a search in floats met. It is no proof."""

    statement: T.Term
    """The inequality, with the symbol `name` for its constant."""
    name: str
    value: float
    at_least: bool
    """Whether the constant must be at least `value`, or else at most."""
    sizes: dict[str, int]
    """The dimensions at which it was met."""
    drifting: bool
    """Whether it was still moving at the largest dimensions or scales, so that none may do."""


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    reason: str
    """One line, for a person."""
    evidence: Evidence | None = None
    suggestions: tuple[Suggestion, ...] = ()
    best_constant: BestConstant | None = None
    unused: tuple[T.Term, ...] | None = None
    """Hypotheses without all of which it was proved again. None if nobody looked."""

    def __post_init__(self) -> None:
        if not isinstance(self.evidence, _NEEDS.get(self.verdict, object)):
            raise TypeError(f"the verdict {self.verdict} needs its evidence")
