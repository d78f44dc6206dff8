"""The steps of a document as lines, leaning on what its `using` and `given` directives state."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from theorycheck import terms as T
from theorycheck.api import reuse
from theorycheck.api.chains import joined
from theorycheck.api.parts import Fact, Line
from theorycheck.claims import Claim, Step, Unreadable
from theorycheck.terms import Term


def continues(before: Line, line: Line) -> bool:
    """Whether the two are neighbouring links of one chain."""
    if not (isinstance(before.step, Step) and isinstance(line.step, Step)):
        return False
    first, second = before.statement, line.statement
    return {first.op, second.op} <= T.RELATIONS and first.args[1] is second.args[0]


def shown_earlier(statement: Term, claim: Claim, lines: Sequence[Line]) -> Fact | None:
    """The latest step or chain that ends in `statement`, and assumes no more than `claim`."""
    for end in reversed(range(len(lines))):
        if not isinstance(lines[end].step, Step):
            continue
        if lines[end].statement.args[-1:] != statement.args[-1:]:
            continue
        for start in range(end, -1, -1):
            with suppress(ValueError):
                if (fact := joined(lines[start : end + 1])).statement is statement:
                    reuse.require_in_force(fact, claim.hypotheses)
                    return fact
            if start == 0 or not continues(lines[start - 1], lines[start]):
                break
    return None


def _fact(statement: Term, trusted: bool, step: Step, earlier: Sequence[Line]) -> Fact:
    hypotheses = step.claim.hypotheses
    if trusted:
        return Fact(statement, hypotheses, given=(f"the statement {statement}",))
    on_its_own = Line(Step(Claim(statement, hypotheses), step.place), exact=True)
    return shown_earlier(statement, step.claim, earlier) or joined([on_its_own])


def lines_of(steps: Iterable[Step | Unreadable]) -> list[Line]:
    lines: list[Line] = []
    for step in steps:
        facts = [_fact(*x, step, lines) for x in step.lemmas] if isinstance(step, Step) else []
        lines.append(Line(step, tuple(facts), exact=True))
    return lines
