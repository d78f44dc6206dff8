"""What a derivation is made of. All prose is plain text, with mathematics between dollar signs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from theorycheck.claims import Step, Unreadable
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.api.derivation import Derivation
    from theorycheck.api.simulation import Simulation


@dataclass(frozen=True, eq=False)
class Line:
    """A step, with what it leans on and what is expected of it."""

    step: Step | Unreadable
    """Its claim has the assumptions in force as hypotheses, and none of `using`."""
    using: tuple[Fact, ...] = ()
    expected: Literal["holds", "fails"] = "holds"
    empirical: bool = False
    """Whether the author expects evidence for it, and no proof."""
    simulation: Simulation | None = None
    exact: bool = False
    """Whether long decimals mean all their digits, as in a document, or may be rounded floats."""

    @property
    def statement(self) -> Term:
        assert isinstance(self.step, Step)
        return self.step.claim.statement


@dataclass(frozen=True, eq=False)
class Fact:
    """A statement that holds under `hypotheses`, if all of `lines` are proved."""

    statement: Term
    hypotheses: tuple[Term, ...]
    lines: tuple[Line, ...] = ()
    through: tuple[Term, ...] = ()
    """It is established only where these are defined as well."""
    given: tuple[str, ...] = ()
    """The cited theorems that it takes on trust directly. Those behind `lines` come on top."""
    constants: tuple[Term, ...] = ()
    """Symbols whose values a cited theorem fixes without telling them."""
    name: str = ""
    source: Derivation | None = None
    """The derivation in which it is a named result."""

    def with_supports(self) -> list[Fact]:
        """Itself, and every fact that it leans on, however remotely."""
        found, seen = [self], {self}
        for fact in found:
            for used in (used for line in fact.lines for used in line.using if used not in seen):
                found.append(used)
                seen.add(used)
        return found


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Declaration:
    symbols: tuple[Term, ...]
    conditions: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Definition:
    name: Term
    """It prints as the name."""
    meaning: Term


@dataclass(frozen=True)
class Assumption:
    statements: tuple[Term, ...]
    given: str = ""
    """A cited theorem by which symbols like these exist."""
    scope: Literal["onwards", "opens", "closes"] = "onwards"
    """A `with` block gives one that opens and, later, one that closes."""


@dataclass(frozen=True)
class Citation:
    name: str
    statement: Term
    source: str
    lines: tuple[Line, ...]
    """Its numerical test, if it has one."""


@dataclass(frozen=True)
class Use:
    """A result, restated for other symbols."""

    result: Fact
    values: dict[Term, Term]
    statement: Term
    lines: tuple[Line, ...]
    """One for each of its hypotheses that is not assumed here."""


@dataclass(frozen=True)
class Theorem:
    """A named result, which stands after its proof."""

    fact: Fact
    lines: tuple[Line, ...] = ()
    """The result itself as a step, where the derivation's own steps do not show all of it."""


@dataclass(frozen=True)
class Pitfall:
    """A tempting mistake, which the checker must reject."""

    latex: str
    lesson: str
    lines: tuple[Line]
    without: tuple[Term, ...] = ()
    """The assumptions that it forgets."""
