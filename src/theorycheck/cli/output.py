"""What the subcommands print besides their reports."""

from __future__ import annotations

import sys
from typing import TextIO


def encoding(file: TextIO | None = None) -> str:
    return (file or sys.stdout).encoding or "utf-8"


def say(*lines: object, file: TextIO | None = None) -> None:
    """The lines may quote a user's text, so nothing in them can act on the terminal."""
    from theorycheck.report.characters import fitted

    for line in lines:
        print(fitted(str(line), encoding(file)), file=file)


def complain(fault: object) -> None:
    say(f"theorycheck: {fault}", file=sys.stderr)
