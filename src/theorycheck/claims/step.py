"""A claim is mathematics alone. A step is a claim at its place in a derivation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from theorycheck import terms as T


@dataclass(frozen=True)
class Claim:
    """`statement` holds wherever the hypotheses hold and both its sides are defined.

    Symbols carry their own shapes, laws and definitions, so this is the whole context. A
    hypothesis that is undefined at a point is not met there.
    """

    statement: T.Term
    hypotheses: tuple[T.Term, ...] = ()

    def unfolded(self) -> Claim:
        """Without names, and with each hypothesis that is a conjunction taken apart."""
        parts = (part for h in self.hypotheses for part in T.conjuncts(T.unfold(h)))
        return Claim(T.unfold(self.statement), tuple(dict.fromkeys(parts)))

    def symbols(self) -> list[T.Term]:
        return T.free_symbols(self.statement, *self.hypotheses)

    def split(self) -> tuple[Claim, tuple[T.Term, ...]]:
        """The claim with the hypotheses that bear on it, and the hypotheses that do not."""
        reached, rest = set(self.statement.free), list(self.hypotheses)
        # A hypothesis on the variable of a limit or a rate tells from which side it comes.
        reached.update(t.args[0] for t in T.subterms(self.statement) if t.op in (T.LIMIT, T.RATE))
        while linked := [h.free for h in rest if not reached.isdisjoint(h.free)]:
            rest = [h for h in rest if reached.isdisjoint(h.free)]
            reached.update(*linked)
        kept = tuple(h for h in self.hypotheses if not reached.isdisjoint(h.free))
        return Claim(self.statement, kept), tuple(rest)


def linked_groups(statements: Sequence[T.Term]) -> Iterator[tuple[T.Term, ...]]:
    """The smallest groups that share no symbol, each in the order given."""
    users: dict[T.Term, list[int]] = {}
    for k, statement in enumerate(statements):
        for symbol in statement.free:
            users.setdefault(symbol, []).append(k)
    seen: set[int] = set()
    for first in range(len(statements)):
        group, waiting = [], [first]
        while waiting:
            if (k := waiting.pop()) not in seen:
                seen.add(k)
                group.append(k)
                for symbol in statements[k].free:
                    waiting += users.pop(symbol, ())
        if group:
            yield tuple(statements[k] for k in sorted(group))


@dataclass(frozen=True)
class Place:
    """Lines and columns count from 1. `width` is how many characters to underline."""

    file: str
    line: int
    column: int = 1
    width: int = 1
    source: str = ""
    """The text of that line."""
    cell: int | None = None
    """In a notebook, the cell, from 0. Lines then count from the top of the cell."""

    def __str__(self) -> str:
        return f"line {self.line}" + ("" if self.cell is None else f" of cell {self.cell}")


@dataclass(frozen=True)
class Premise:
    """One piece of a step's context, as the directive that would state it."""

    directive: str
    place: Place | None
    """Where the document says so. None if it was guessed from the way a symbol is used."""


@dataclass(frozen=True)
class Proviso:
    """Hypotheses that the author may have meant, and that the claim does not include."""

    words: str
    hypotheses: tuple[T.Term, ...]
    place: Place | None = None
    """Where the document mentions them. None if they are merely usual."""


@dataclass(frozen=True)
class Inferred:
    """A context that was taken from the prose, and so may lack something."""

    premises: tuple[Premise, ...] = ()
    provisos: tuple[Proviso, ...] = ()
    doubts: tuple[str, ...] = ()
    """Why a counterexample would not show a mistake."""
    unsure: str = ""
    """A lesser doubt, which gives way to this evidence of a mistake:"""
    evidence: Literal["a wrong number", "a slip", "no special case"] = "a slip"


@dataclass(frozen=True)
class Step:
    claim: Claim
    place: Place | None = None
    """Of the relation sign."""
    why: str = ""
    """The author's own reason, which is shown and never trusted."""
    inferred: Inferred | None = None
    lemmas: tuple[tuple[T.Term, bool], ...] = ()
    """What a document says the step leans on, each with whether it is to be taken on trust."""


@dataclass(frozen=True)
class Variant:
    """An ill-formed step after a small edit that makes its shapes fit. It may well be false."""

    claim: Claim
    changes: tuple[str, ...]
    """One phrase for each edit, such as "$X^\\top$ in place of $X$"."""


@dataclass(frozen=True)
class Unreadable:
    """A step that did not become a claim."""

    place: Place
    reason: str
    fault: Place | None = None
    """Where the trouble lies, which may be in an earlier directive."""
    ill_formed: bool = False
    """It was read in full, and its shapes do not fit."""
    remedy: str = ""
    """A line that would mend it, once it is completed and put in the document."""
    inferred: Inferred | None = None
    variants: tuple[Variant, ...] = ()
    undeclared: bool = False
    """Whether the fault is a name that has no declaration."""


@dataclass(frozen=True)
class Display:
    """A displayed formula. One that has a relation and no steps only adds to the context."""

    place: Place
    steps: tuple[Step | Unreadable, ...]
    has_relation: bool = True
