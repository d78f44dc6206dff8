"""`theorycheck experiment`: run a simulation beside its theory."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from theorycheck.cli import options as shared
from theorycheck.cli.output import complain, say
from theorycheck.cli.status import Status

if TYPE_CHECKING:
    from theorycheck.experiments import Outcome


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not PARAMETER=VALUE")
    return name.strip().replace("-", "_"), value


def add_parser(commands: Any) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        "experiment",
        help="run a simulation beside its theory",
        description="Run a simulation beside its theory. Without a name, list the experiments.",
        epilog="Exit status: 0 if every finding is supported; 1 if one is refuted; else 3 if one "
        "is undecided; 2 for a wrong call, or data that cannot be had.",
    )
    parser.add_argument("name", nargs="?", metavar="NAME")
    group = parser.add_argument_group("parameters")
    group.add_argument("--parameters", action="store_true", help="list them, and run nothing")
    group.add_argument(
        "--set",
        "-s",
        type=_assignment,
        action="append",
        default=[],
        metavar="PARAMETER=VALUE",
        help="may be repeated; a list is 1,2,5 or FIRST:LAST:STEP",
    )
    group.add_argument("--repetitions", metavar="N", help="independent repetitions")
    group.add_argument("--direct", action="store_true", help="draw every entry, with no shortcut")
    output = parser.add_argument_group("output")
    output.add_argument("--out", metavar="DIR", help="write the figure and its CSV table here")
    output.add_argument("--json", action="store_true", help="print one JSON object")
    shared.add_running(parser.add_argument_group("running"))
    return parser


def run(options: argparse.Namespace) -> Status:
    from theorycheck import experiments

    try:
        if options.name is None:
            _list(options.json)
        elif options.parameters:
            _list_parameters(options.name, options.json)
        else:
            return _experiment(options)
    except (experiments.ExperimentError, experiments.SimulationFailed) as error:
        complain(error)
        return Status.BAD_CALL if isinstance(error, experiments.ExperimentError) else Status.OPEN
    return Status.HOLDS


def _list(as_json: bool) -> None:
    from theorycheck.experiments import NAMES, study

    rows = [{"name": name, "title": study(name).TITLE} for name in NAMES]
    print(json.dumps({"experiments": rows}) if as_json else _aligned(rows))


def _list_parameters(name: str, as_json: bool) -> None:
    from theorycheck.experiments import study
    from theorycheck.experiments.parameters import shown

    rows = []
    for each in fields(study(name).Parameters):
        meaning, choices = each.metadata["meaning"], ", ".join(each.metadata["choices"])
        meaning += f": {choices}" * bool(choices)
        rows.append({"name": each.name, "default": shown(each.default), "meaning": meaning})
    print(json.dumps({"parameters": rows}) if as_json else _aligned(rows))


def _aligned(rows: list[dict[str, str]]) -> str:
    widths = {key: max(len(row[key]) for row in rows) for key in rows[0]}
    return "\n".join("  ".join(row[k].ljust(widths[k]) for k in row).rstrip() for row in rows)


def _experiment(options: argparse.Namespace) -> Status:
    from theorycheck import experiments
    from theorycheck.experiments.parameters import chosen

    values = dict(options.set)
    if options.repetitions is not None:
        values["repetitions"] = options.repetitions
    module = experiments.study(options.name)
    if options.direct and hasattr(module.Parameters, "direct"):
        values["direct"] = True
    chosen(module.Parameters, values)  # before a folder is made, or a name meets one of `run`'s own
    if options.out:
        with _writing(options.out):
            Path(options.out).mkdir(parents=True, exist_ok=True)
    with _progress_bar(options.name) as progress:
        outcome = experiments.run(
            options.name, seed=options.seed or 0, jobs=options.jobs, progress=progress, **values
        )
    with _writing(options.out):
        files = [str(path) for path in outcome.save(options.out)] if options.out else []
    if options.json:
        print(json.dumps({**outcome.record(), "files": files}))
    else:
        _print(outcome, files)
    return Status.of([finding.verdict for finding in outcome.findings])


@contextmanager
def _writing(folder: str) -> Iterator[None]:
    from theorycheck.experiments import ExperimentError

    try:
        yield
    except OSError as error:
        raise ExperimentError(f"cannot write in {folder}: {error.strerror}") from error


@contextmanager
def _progress_bar(name: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console

    from theorycheck.report.terminal import progress_bar

    with progress_bar(name, Console(stderr=True)) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def _print(outcome: Outcome, files: list[str]) -> None:

    lines = [outcome.title]
    for finding in outcome.findings:
        lines += [f"{finding.verdict}: {finding.claim}", f"    {finding.reason}"]
    lines += [f"note: {note}" for note in outcome.notes]
    lines += [f"wrote {', '.join(files)}"] * bool(files)
    say(*lines, f"{outcome.name}: {outcome.verdict}")
