"""What stands behind a verdict. All of it is plain data, which can cross between processes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from theorycheck import terms as T

Shown = int | str | list[list[str]]
"""A dimension; a number as "1/2", or as "≈1.41421" for a ball; or a matrix of those, by rows."""


@dataclass(frozen=True)
class Proof:
    """Of the claim, or of its negation."""

    account: tuple[str, ...]
    """The methods and lemmas used, by name."""
    where: tuple[T.Term, ...] = ()
    """The conditions under which the sides are defined."""
    given: tuple[str, ...] = ()
    """The cited theorems that it takes on trust."""


@dataclass(frozen=True)
class Counterexample:
    values: dict[str, Shown]
    """By the LaTeX name of each symbol, dimensions first."""
    left: Shown
    right: Shown
    certified_by: Literal["exact arithmetic", "ball arithmetic", "a finite-sample test"]
    claim: T.Term | None = None
    """The statement that was evaluated, if closed forms stood in for parts of the claim."""
    derived: dict[str, Shown] = field(default_factory=dict)
    """Values that follow from the others, such as a minimiser."""
    notes: tuple[str, ...] = ()
    test: Test | None = None


@dataclass(frozen=True)
class Search:
    """A search for counterexamples that found none."""

    instances: int
    """How many met the hypotheses, with both sides defined."""
    largest_dimension: int = 0
    rigorous: int = 0
    """How many of them were also computed in exact or ball arithmetic."""


@dataclass(frozen=True)
class Test:
    """A statistical test, or a study of growing sizes."""

    __test__ = False  # not for pytest to collect

    method: str
    instances: int
    draws: int
    tolerance: float
    """The relative error that the test would have noticed."""
    error_rate: float | None
    """A bound on the chance of rejecting a true claim. None if the test is only asymptotic."""
    detail: str = ""


Evidence = Proof | Counterexample | Search | Test
