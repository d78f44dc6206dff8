"""`theorycheck catalogue`: check the built-in derivations."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, Any

from theorycheck.cli import options as shared
from theorycheck.cli.output import complain, encoding
from theorycheck.cli.status import Status

if TYPE_CHECKING:
    from theorycheck.api import Derivation, Report


def add_parser(commands: Any) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        "catalogue",
        help="check the built-in derivations",
        description="Check the built-in derivations. Their pitfalls are meant to fail.",
        epilog="Exit status: 0 if every step is as expected; 1 if one goes the other way; else 3 "
        "if one is undecided; 2 for a wrong call.",
    )
    parser.add_argument(
        "name", nargs="?", default="all", metavar="NAME", help="a derivation or a subject"
    )
    output = parser.add_argument_group("output")
    output.add_argument("--list", action="store_true", help="list them, and check nothing")
    output.add_argument("--json", action="store_true", help="print one JSON object")
    output.add_argument("--explain", action="store_true", help="show every step and its evidence")
    shared.add_settings(parser)
    return parser


def run(options: argparse.Namespace) -> Status:
    from theorycheck import catalogue
    from theorycheck.api import Report, Session

    try:
        chosen = {name: catalogue.load(name) for name in catalogue.names(options.name)}
    except catalogue.UnknownDerivation as error:
        complain(error)
        return Status.BAD_CALL
    if options.list:
        _list(chosen, options.json)
        return Status.HOLDS
    lines = [line for derivation in chosen.values() for line in derivation.lines]
    verdicts = []
    records: list[dict[str, Any]] = []
    with closing(Session(shared.settings(options), options.jobs).results(lines)) as results:
        for name, derivation in chosen.items():
            own = derivation.lines
            checked = Report(dict(zip(own, islice(results, len(own)), strict=True)), derivation)
            verdicts += [result.verdict for result in checked]
            if options.json:
                records += _records(name, checked)
            else:
                _print(name, checked, options.explain, alone=len(chosen) == 1)
    status = Status.of_lines(lines, verdicts)
    if options.json:
        print(json.dumps({"results": records}, default=lambda number: number.item()))
    else:
        outcome = "all" if status is Status.HOLDS else "NOT all"
        print(f"{len(lines)} steps, {outcome} as expected")
    return status


def _list(chosen: dict[str, Derivation], as_json: bool) -> None:
    if as_json:
        print(
            json.dumps({"derivations": [{"name": n, "title": d.title} for n, d in chosen.items()]})
        )
        return
    for name, derivation in chosen.items():
        print(f"{name:{max(map(len, chosen))}}  {derivation.title}")


def _records(name: str, checked: Report) -> Iterator[dict[str, Any]]:
    from theorycheck import report

    for line, result in checked.results.items():
        yield {"derivation": name, "expected": line.expected, **report.record(line.step, result)}


def _print(name: str, checked: Report, explain: bool, alone: bool) -> None:
    """One line for the derivation. Its steps follow if it is the only one, and any surprise."""
    from theorycheck.api.reports import complaint, passes
    from theorycheck.report.diagnostics import Detail, closing_count, diagnostic
    from theorycheck.report.terminal import plain_text

    claimed = [r.verdict for line, r in checked.results.items() if line.expected == "holds"]
    caught = sum(r.verdict.fails for line, r in checked.results.items() if line.expected == "fails")
    summary = [f"{name}: {plain_text([closing_count(claimed)]).strip()}"]
    summary += [f"{caught} pitfall{'s' * (caught > 1)} rejected"] * bool(caught)
    summary += [f"given {', '.join(checked.given)}"] * bool(checked.given)
    print("; ".join(summary), flush=True)
    for line, result in checked.results.items():
        if not passes(line, result):
            print(complaint(line, result), end="\n\n")
        elif explain or alone:
            shown = diagnostic(line.step, result, Detail(explain), encoding())
            print("A pitfall:\n" * (line.expected == "fails") + plain_text(shown), end="")
