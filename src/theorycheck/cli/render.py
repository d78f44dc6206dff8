"""`theorycheck render`: write derivations or a checked document as LaTeX, PDF or HTML."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from typing import Any

from theorycheck.cli import options as shared
from theorycheck.cli.output import complain
from theorycheck.cli.status import Status


def add_parser(commands: Any) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        "render",
        help="write a derivation or a checked document as LaTeX, PDF or HTML",
        description="Check a derivation or a document, and write it as LaTeX, PDF or HTML.",
        epilog="Exit status: 0 if the output was written, whatever the verdicts; 2 if not.",
    )
    parser.add_argument(
        "source",
        metavar="PATH_OR_NAME",
        help="a document, a .py derivation (which is run), a name in the catalogue, or `all`",
    )
    output = parser.add_argument_group("output")
    output.add_argument(
        "--output", "-o", required=True, metavar="OUT", help="a .tex, .pdf or .html file"
    )
    output.add_argument(
        "--fragment", action="store_true", help=r"LaTeX for \input, with no preamble"
    )
    output.add_argument(
        "--no-verdicts", action="store_true", help="check nothing, and mark nothing"
    )
    output.add_argument(
        "--no-figures", action="store_true", help="leave the experiments out of `all`"
    )
    shared.add_settings(parser)
    return parser


def run(options: argparse.Namespace) -> Status:
    from theorycheck.rendering import RenderError, accounts, render
    from theorycheck.report import printable

    try:
        report = render(
            options.source,
            options.output,
            verdicts=not options.no_verdicts,
            fragment=options.fragment,
            figures=not options.no_figures,
            jobs=options.jobs,
            **asdict(shared.settings(options)),
        )
    except RenderError as error:
        complain(error)
        return Status.BAD_CALL
    count = f" ({accounts.count(report.results)})" if report.results else ""
    print(printable(f"wrote {options.output}") + count)
    return Status.HOLDS
