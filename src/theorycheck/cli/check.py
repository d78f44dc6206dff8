"""`theorycheck check`: read documents, and give each step a verdict."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from theorycheck.cli import options as shared
from theorycheck.cli.status import Status

if TYPE_CHECKING:
    from theorycheck.api import Line


def add_parser(commands: Any) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        "check",
        help="check every step of LaTeX or Markdown documents",
        description="Check every step of LaTeX or Markdown documents.",
        epilog="Exit status: 0 if every step is proved or supported; 1 if one is refuted or "
        "ill-formed; else 3 if one is undecided or unread, or there are none; 2 for a wrong call "
        "or a file that cannot be opened.",
    )
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a .tex or .md file, a folder of them, or a .py derivation (which is run)",
    )
    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print one JSON object")
    output.add_argument("--explain", action="store_true", help="show what each verdict rests on")
    output.add_argument(
        "--reproduce",
        choices=["numpy", "sympy"],
        help="print each counterexample as a program that needs only this library",
    )
    output.add_argument("--quiet", "-q", action="store_true", help="leave out steps that pass")
    shared.add_settings(parser)
    return parser


def run(options: argparse.Namespace) -> Status:
    from theorycheck import report
    from theorycheck.api import Session

    lines, errors = _read(options.paths)
    for error in errors:
        print(f"theorycheck: {report.printable(error)}", file=sys.stderr)
    settings = shared.settings(options)
    steps = [line.step for line in lines]
    with closing(Session(settings, options.jobs).results(lines)) as results:
        checked = zip(steps, results, strict=True)
        if options.json:
            verdicts = report.print_json(checked, errors, settings, options.reproduce)
        else:
            detail = report.Detail(options.explain, options.quiet, options.reproduce)
            verdicts = report.print_text(checked, len(steps), detail)
    return Status.BAD_CALL if errors else Status.of_lines(lines, verdicts)


def _read(paths: Sequence[str]) -> tuple[list[Line], list[str]]:
    """The steps of all the files that can be read, and a message for each one that cannot."""
    from theorycheck import documents
    from theorycheck.api.loading import lines_in
    from theorycheck.workers import Failure

    files, errors = [], []
    for path in paths:
        try:
            files += documents.find([path])
        except documents.DocumentError as error:
            errors.append(str(error))
    lines: list[Line] = []
    for file in documents.find(files):  # each once, though two paths lead to it
        try:
            lines += lines_in(file)
        except documents.DocumentError as error:
            errors.append(str(error))
        except Exception as error:
            errors.append(f"{file}: {Failure.of(error).cause}")
    return lines, errors
