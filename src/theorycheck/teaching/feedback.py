"""What a student is told: as text, as JSON, in a notebook and as a web page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from theorycheck import report
from theorycheck.api import Line, display
from theorycheck.claims import Step, Suggestion
from theorycheck.rendering import accounts, blocks, web
from theorycheck.rendering.prose import prose
from theorycheck.report.characters import fitted
from theorycheck.report.diagnostics import diagnostic
from theorycheck.report.terminal import plain_text
from theorycheck.teaching.judging import Standing
from theorycheck.teaching.working import Marked


class Mark(StrEnum):
    ACCEPTED = "accepted"
    WRONG = "wrong"
    INCOMPLETE = "incomplete"
    REFUSED = "refused"
    REFERRED = "referred"
    """To the teacher."""


def _remark(each: Marked) -> str:
    judgement = each.judgement
    if each.standing is Standing.RIGHT:
        return "right" + f" ({'; '.join(judgement.moves)})" * bool(judgement.moves)
    return f"{each.standing}: {judgement.remark or judgement.result.reason}"


@dataclass(frozen=True, repr=False)
class Feedback:
    """It is true if the answer is accepted."""

    title: str
    mark: Mark
    summary: str
    steps: tuple[Marked, ...] = ()
    refusals: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    repairs: tuple[Suggestion, ...] = ()
    """For the first wrong step."""

    def __bool__(self) -> bool:
        return self.mark is Mark.ACCEPTED

    @property
    def first_wrong(self) -> Marked | None:
        return next((each for each in self.steps if each.standing is Standing.WRONG), None)

    def _is_detailed(self, each: Marked) -> bool:
        """Only the first wrong step gets a counterexample, since mending it may mend the rest."""
        is_unread = each.standing is Standing.OPEN and not isinstance(each.step, Step)
        return each is self.first_wrong or each.standing is Standing.NARROW or is_unread

    def _advice(self) -> Iterator[str]:
        yield from (f"refused: {refusal}" for refusal in self.refusals[1:])
        yield from (f"hint {k}: {hint}" for k, hint in enumerate(self.hints, 1))
        yield from (f"repair: it holds {r.edit} ({r.verdict})" for r in self.repairs)

    def text(self, encoding: str = "utf-8") -> str:
        lines = []
        for each in self.steps:
            lines.append(fitted(f"line {each.line}: {_remark(each)}", encoding) + "\n")
            if self._is_detailed(each):
                shown = diagnostic(each.step, each.judgement.result, report.Detail(), encoding)
                lines.append(plain_text(shown[1:]))
        closing = (f"{self.mark}: {self.summary}", *self._advice())
        return "".join(lines) + "\n".join(fitted(line, encoding) for line in closing)

    __repr__ = text

    def record(self) -> dict[str, Any]:
        steps = [
            report.record(each.step, each.judgement.result)
            | {"standing": each.standing, "remark": _remark(each), "moves": each.judgement.moves}
            for each in self.steps
        ]
        return {
            "mark": self.mark,
            "summary": self.summary,
            "steps": steps,
            "refusals": self.refusals,
            "hints": self.hints,
            "repairs": [{"edit": each.edit, "verdict": each.verdict} for each in self.repairs],
        }

    def _repr_markdown_(self) -> str:
        paragraphs = [f"**{self.mark}**: {display.escaped(self.summary)}"]
        for each in self.steps:
            line = Line(each.step)
            paragraphs.append(f"Line {each.line}: {display.escaped(_remark(each))}")
            paragraphs += display.steps([line], None)
            if self._is_detailed(each):
                paragraphs += [*display.steps([line], {line: each.judgement.result})][-1:]
        return "\n\n".join([*paragraphs, *map(display.escaped, self._advice())])

    def html(self, name: str) -> str:
        """One file, with no script and nothing to fetch."""
        body: list[blocks.Block] = [blocks.Paragraph(prose(f"{self.mark}: {self.summary}"))]
        body += (blocks.Paragraph(prose(said)) for said in self._advice())
        for each in self.steps:
            remark = prose(f"line {each.line}: {_remark(each)}")
            if isinstance(each.step, Step):
                body.append(blocks.Steps([Line(each.step)], [remark]))
            else:
                body += [
                    blocks.Paragraph(remark),
                    blocks.Source(each.step.fault or each.step.place),
                ]
            if self._is_detailed(each) and isinstance(each.step, Step):
                fields = accounts.evidence(each.judgement.result)
                body += (blocks.Paragraph([f"{label}: ", *said]) for label, said in fields)
        return web.html(
            blocks.Page(blocks.Section([*prose(self.title), f": {name}"], "", body), {})
        )
