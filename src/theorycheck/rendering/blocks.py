"""What a page is made of, before it is LaTeX or HTML."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from theorycheck.api import Line
from theorycheck.claims import Place, Result
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.experiments import Outcome


class RenderError(Exception):
    """The output cannot be made. Whatever was at its path is still there."""


@dataclass(frozen=True)
class Maths:
    latex: str


@dataclass(frozen=True)
class Reference:
    target: Statement


Prose: TypeAlias = "Sequence[str | Maths | Reference]"
"""A plain string is text, whatever characters it has."""


@dataclass(frozen=True)
class Paragraph:
    prose: Prose


@dataclass(frozen=True)
class Formula:
    """A display that is not a step."""

    latex: str


@dataclass(frozen=True)
class Steps:
    """The links of one chain, under the same hypotheses."""

    lines: Sequence[Line]
    reasons: Sequence[Prose]
    latex: str = ""
    """The formula, if it is a single one whose shapes do not fit."""


@dataclass(frozen=True)
class Source:
    place: Place


@dataclass(eq=False)
class Statement:
    """A numbered environment."""

    kind: Literal["proposition", "theorem", "claim", "pitfall"]
    name: Prose
    anchor: str
    blocks: list[Block] = field(default_factory=list)


@dataclass(frozen=True)
class Group:
    """A proof, or the text to which a passing assumption applies."""

    kind: Literal["proof", "scope"]
    blocks: list[Block]


@dataclass(frozen=True)
class Figure:
    outcome: Outcome

    def write(self, path: Path) -> None:
        """Without its title, which the heading above it has."""
        from theorycheck.experiments import figures

        figures.write(figures.draw("", self.outcome.panels), [path])


Block: TypeAlias = Paragraph | Formula | Steps | Source | Statement | Group | Figure


@dataclass(frozen=True)
class Section:
    title: Prose
    anchor: str
    blocks: Sequence[Block] = ()
    sections: Sequence[Section] = ()
    declared: Sequence[Term] = ()
    """The symbols and the definitions of its derivation."""


@dataclass(frozen=True)
class Page:
    body: Section
    results: Mapping[Line, Result]
    """Empty if verdicts are off."""
    is_book: bool = False
    paper: Sequence[Line] | None = None
    """The steps, if this is the report on a document."""
