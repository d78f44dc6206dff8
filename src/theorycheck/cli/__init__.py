"""The command. Each subcommand is a module here, with `add_parser` and `run`.

These modules import the rest of the package inside `run`, which keeps `--help` instant.
"""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from theorycheck import __version__
from theorycheck.cli import catalogue, check, exercise, experiment, render
from theorycheck.cli.status import Status

SUBCOMMANDS = [check, catalogue, experiment, render, exercise]
_OBJECTS_AT_START = 400_000
"""More than the imports make, none of which is worth collecting."""


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="theorycheck",
        description="Checks the mathematics of machine learning and statistics, step by step.",
    )
    top.add_argument("--version", action="version", version=f"theorycheck {__version__}")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for subcommand in SUBCOMMANDS:
        subcommand.add_parser(commands).set_defaults(run=subcommand.run)
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = parser().parse_args(arguments)
    from theorycheck.workers import ClusterError, collecting_rarely, use_one_thread  # not for -h

    try:
        use_one_thread()
        with collecting_rarely():
            status = options.run(options)
        sys.stdout.flush()
    except ClusterError as error:
        print(f"theorycheck: {error}", file=sys.stderr)
        return Status.BAD_CALL
    except KeyboardInterrupt:
        print("theorycheck: interrupted", file=sys.stderr)
        return Status.INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.BROKEN_PIPE
    return int(status)


def command() -> NoReturn:
    """`main` as a whole process, which ends without taking SymPy apart object by object."""
    gc.set_threshold(_OBJECTS_AT_START)
    status: int | None = None

    @atexit.register  # first, so that it runs after what any library registers
    def leave() -> None:
        if status is not None:
            with suppress(OSError):
                sys.stderr.flush()
                sys.stdout.flush()
            os._exit(status)

    sys.exit(status := main())
