"""A claim is mathematics alone. A step is a claim at its place in a derivation."""

from __future__ import annotations

from dataclasses import dataclass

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
        while linked := [h for h in rest if not reached.isdisjoint(h.free)]:
            reached.update(*(h.free for h in linked))
            rest = [h for h in rest if h not in linked]
        kept = tuple(h for h in self.hypotheses if h not in rest)
        return Claim(self.statement, kept), tuple(rest)


@dataclass(frozen=True)
class Place:
    """Lines and columns count from 1. `width` is how many characters to underline."""

    file: str
    line: int
    column: int = 1
    width: int = 1
    source: str = ""
    """The text of that line."""


@dataclass(frozen=True)
class Step:
    claim: Claim
    place: Place | None = None
    """Of the relation sign."""
    why: str = ""
    """The author's own reason, which is shown and never trusted."""


@dataclass(frozen=True)
class Unreadable:
    """A step that did not become a claim."""

    place: Place
    reason: str
    fault: Place | None = None
    """Where the trouble lies, which may be in an earlier directive."""
    ill_formed: bool = False
    """It was read in full, and its shapes do not fit."""
