"""The options of every subcommand that checks steps."""

from __future__ import annotations

import argparse
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from theorycheck.claims import Settings
    from theorycheck.workers import Cluster


def cluster(address: str) -> Cluster:
    from theorycheck.workers import Cluster

    return Cluster(address)


def number(kind: type, above: float, below: float, wanted: str) -> Callable[[str], float]:
    """A type for argparse: an `int` or a `float` strictly between two bounds."""

    def read(text: str) -> float:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not above < value < below:
            raise argparse.ArgumentTypeError(f"{text!r} is not {wanted}")
        return value

    return read


def add_running(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--seed",
        type=number(int, -1, math.inf, "a whole number from 0 up"),
        metavar="N",
        help="seed of the searches and simulations (default: 0)",
    )
    where = group.add_mutually_exclusive_group()
    where.add_argument(
        "--jobs",
        "-j",
        type=number(int, 0, math.inf, "a whole number from 1 up"),
        metavar="N",
        help="worker processes; results do not depend on it (default: all cores)",
    )
    where.add_argument(
        "--scheduler",
        type=cluster,
        dest="jobs",
        metavar="ADDRESS",
        help="work on the Dask cluster at this address, such as tcp://10.0.0.5:8786",
    )


def add_settings(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("checking")
    add_running(group)
    group.add_argument(
        "--budget",
        type=number(float, 0, math.inf, "a positive number"),
        metavar="UNITS",
        help="work for each step; a unit is about a millisecond (default: 10000)",
    )
    group.add_argument(
        "--tolerance",
        type=number(float, 0, 1, "a number between 0 and 1"),
        metavar="T",
        help="the relative error that a statistical test must be able to notice (default: 0.02)",
    )
    group.add_argument("--direct", action="store_true", help="simulate with no shortcut")


def settings(options: argparse.Namespace) -> Settings:
    from theorycheck.claims import Settings

    chosen = {name: getattr(options, name) for name in ("seed", "budget", "tolerance", "direct")}
    return Settings(**{name: value for name, value in chosen.items() if value is not None})
