"""A chain of relations, and what its links establish together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from theorycheck import terms as T
from theorycheck.api import display
from theorycheck.api.conversion import Value, shaped
from theorycheck.api.parts import Fact, Line
from theorycheck.claims import Step
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.api.derivation import Derivation

Known: TypeAlias = "Fact | Chain"
Using: TypeAlias = "Known | Iterable[Known]"

_ORDERS = [(T.LE, T.LT), (T.GE, T.GT), (T.PRECEQ, T.PREC), (T.SUCCEQ, T.SUCC)]


def fact_of(known: Known) -> Fact:
    if not isinstance(known, Fact | Chain):
        raise TypeError(f"{known!r} has not been shown: pass a chain, a result or a citation")
    return known if isinstance(known, Fact) else known.fact


def facts_of(using: Using) -> tuple[Fact, ...]:
    return tuple(map(fact_of, using if isinstance(using, Iterable) else [using]))


def joined(lines: Sequence[Line]) -> Fact:
    """What the links of a chain establish together."""
    links = [line.step.claim for line in lines if isinstance(line.step, Step)]
    statements = tuple(link.statement for link in links)
    hypotheses = tuple(dict.fromkeys(h for link in links for h in link.hypotheses))
    whole = statements[0] if len(statements) == 1 else between_the_ends(statements)
    return Fact(whole, hypotheses, tuple(lines), statements)


def between_the_ends(links: Sequence[Term]) -> Term:
    if not links:
        raise ValueError("a chain without a step does not relate its ends")
    signs, start, end = {link.op for link in links}, links[0].args[0], links[-1].args[-1]
    if signs == {T.EQ}:
        return T.EQ(start, end)
    for weak, strict in _ORDERS:
        if signs <= {T.EQ, weak, strict}:
            return (strict if strict in signs else weak)(start, end)
    raise ValueError(f"the chain from {start} to {end} does not relate its ends")


class Chain:
    """Relations, each from the expression before it. Every method adds a step, and returns self.

    `why` is shown and never trusted. `using` lists the earlier facts that the step leans on.
    """

    def __init__(self, derivation: Derivation, start: Term) -> None:
        self.start = self.end = start
        self.lines: list[Line] = []
        self._derivation = derivation

    def eq(self, value: Value, why: str = "", using: Using = ()) -> Chain:
        return self._then(T.EQ, value, why, using)

    def le(self, value: Value, why: str = "", using: Using = ()) -> Chain:
        """For matrices, this and the other inequalities are in the Loewner order."""
        return self._then(T.LE if self.end.is_scalar else T.PRECEQ, value, why, using)

    def lt(self, value: Value, why: str = "", using: Using = ()) -> Chain:
        return self._then(T.LT if self.end.is_scalar else T.PREC, value, why, using)

    def ge(self, value: Value, why: str = "", using: Using = ()) -> Chain:
        return self._then(T.GE if self.end.is_scalar else T.SUCCEQ, value, why, using)

    def gt(self, value: Value, why: str = "", using: Using = ()) -> Chain:
        return self._then(T.GT if self.end.is_scalar else T.SUCC, value, why, using)

    def _then(self, relation: T.Operator, value: Value, why: str, using: Using) -> Chain:
        term = shaped(self._derivation._read(value), self.end.shape)
        return self._add(self._derivation._line(relation(self.end, term), why, using))

    def _add(self, line: Line) -> Chain:
        self.lines.append(line)
        self.end = (self.end, *line.statement.args)[-1]
        return self

    @property
    def fact(self) -> Fact:
        """The relation between the two ends."""
        return joined(self.lines)

    def _repr_latex_(self) -> str:
        return f"${display.aligned(self.lines)}$"
