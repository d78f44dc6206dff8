"""Exit statuses."""

from __future__ import annotations

from collections.abc import Collection
from enum import IntEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
