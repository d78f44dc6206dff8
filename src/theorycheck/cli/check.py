"""`theorycheck check`: read documents, and give each step a verdict."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from theorycheck.cli import options as shared
from theorycheck.cli.output import complain, say
from theorycheck.cli.status import Status

if TYPE_CHECKING:
    from theorycheck.api import Line
    from theorycheck.claims import Display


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
        help="a .tex, .md, .qmd, .Rmd or .ipynb file, a folder of them, or a .py derivation "
        "(which is run)",
    )
    parser.add_argument(
        "--root",
        metavar="FOLDER",
        help="follow includes anywhere in this folder (default: the named one, or the file's own)",
    )
    output = parser.add_argument_group("output")
    form = output.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object")
    form.add_argument(
        "--github", action="store_true", help="print annotations for GitHub Actions to show"
    )
    form.add_argument(
        "--context",
        action="store_true",
        help="check nothing: print the context that was inferred, as directives to paste",
    )
    output.add_argument("--explain", action="store_true", help="show what each verdict rests on")
    output.add_argument(
        "--reproduce",
        choices=["numpy", "sympy"],
        help="print each counterexample as a program that needs only this library",
    )
    output.add_argument("--quiet", "-q", action="store_true", help="leave out steps that pass")
    beyond = parser.add_argument_group("beyond the verdict")
    for flag, purpose in (
        ("--no-repairs", "do not look for repairs of wrong steps"),
        ("--best-constant", "report the best constant found for each inequality"),
        ("--unused-hypotheses", "report the hypotheses that each proof can do without"),
    ):
        beyond.add_argument(flag, action="store_true", help=purpose)
    shared.add_settings(parser)
    return parser


def run(options: argparse.Namespace) -> Status:
    from theorycheck import report
    from theorycheck.api import Session

    lines, displays, errors = _read(options.paths, options.root)
    for error in errors:
        complain(error)
    if options.context:
        say(*report.as_directives(displays))
        return Status.BAD_CALL if errors else Status.HOLDS
    settings = replace(
        shared.settings(options),
        repairs=not options.no_repairs,
        best_constant=options.best_constant,
        unused_hypotheses=options.unused_hypotheses,
    )
    steps = [line.step for line in lines]
    with closing(Session(settings, options.jobs).results(lines)) as results:
        checked = zip(steps, results, strict=True)
        if options.json:
            verdicts = report.print_json(checked, errors, settings, options.reproduce, displays)
        elif options.github:
            verdicts = report.print_annotations(checked, displays)
        else:
            detail = report.Detail(options.explain, options.quiet, options.reproduce)
            verdicts = report.print_text(checked, len(steps), detail, displays)
    return Status.BAD_CALL if errors else Status.of_lines(lines, verdicts)


def _read(paths: Sequence[str], root: str | None) -> tuple[list[Line], list[Display], list[str]]:
    """What is in all the files that can be read, and a message for each one that cannot."""
    from theorycheck import documents
    from theorycheck.api.lemmas import lines_of
    from theorycheck.api.loading import lines_in
    from theorycheck.workers import Failure

    roots: dict[str, str | None] = {}
    errors = []
    for path in paths:
        try:
            folder = root or (path if os.path.isdir(path) else None)
            roots = roots | {file: roots.get(file) or folder for file in documents.find([path])}
        except documents.DocumentError as error:
            errors.append(str(error))
    lines: list[Line] = []
    displays: list[Display] = []
    seen: set[str] = set()
    for file in documents.outermost(roots):
        try:
            if file.endswith(".py"):
                lines += lines_in(file)
                continue
            document = documents.load(file, root=roots[file]).without(seen)
            seen |= document.files
            lines += lines_of(document.steps)
            displays += document.displays
        except documents.DocumentError as error:
            errors.append(str(error))
        except Exception as error:
            errors.append(f"{file}: {Failure.of(error).cause}")
    return lines, displays, errors
