"""Exit statuses."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theorycheck.api import Line
    from theorycheck.claims import Verdict


class Status(IntEnum):
    HOLDS = 0
    FAILS = 1
    BAD_CALL = 2
    OPEN = 3
    INTERRUPTED = 130
    BROKEN_PIPE = 141

    @classmethod
    def of(cls, verdicts: Collection[Verdict]) -> Status:
        if any(verdict.fails for verdict in verdicts):
            return cls.FAILS
        return cls.HOLDS if verdicts and all(verdict.holds for verdict in verdicts) else cls.OPEN

    @classmethod
    def of_lines(cls, lines: Sequence[Line], verdicts: Sequence[Verdict]) -> Status:
        """The same, but a pitfall counts as holding if it is rejected, and as failing if not."""
        from theorycheck.claims import Verdict

        def counted(line: Line, verdict: Verdict) -> Verdict:
            if line.expected == "holds" or not (verdict.holds or verdict.fails):
                return verdict
            return Verdict.PROVED if verdict.fails else Verdict.REFUTED

        return cls.of(list(map(counted, lines, verdicts)))
