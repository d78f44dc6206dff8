"""An experiment's parameters are the fields of a dataclass. Each takes the type of its default."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import Field, field, fields
from difflib import get_close_matches
from typing import Any

import numpy as np

LONGEST_LIST = 500
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class ExperimentError(ValueError):
    """A wrong name, parameter or data file. The message is for a person."""


def parameter(
    default: Any,
    meaning: str,
    least: float = 1,
    most: float = 100_000,
    choices: Sequence[str] = (),
) -> Any:
    """`least` and `most` bound a number, or each number of a list."""
    return field(
        default=default, metadata={"meaning": meaning, "range": (least, most), "choices": choices}
    )


def repetitions(default: int) -> Any:
    return parameter(default, "independent repetitions", 2, 10**12)


def penalty(default: float | tuple[float, ...], meaning: str) -> Any:
    return parameter(default, meaning, 1e-12, 1e12)


def noise(default: float) -> Any:
    return parameter(default, "the noise's standard deviation", 1e-6, 1e6)


def direct() -> Any:
    return parameter(False, "draw every entry, with no shortcut")


def suggestion(word: str, known: Sequence[str]) -> str:
    close = get_close_matches(word, known, 1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"


def chosen(parameters: Any, values: Mapping[str, Any]) -> Any:
    """An instance of the dataclass, with these values in place of its defaults."""
    known, read = {each.name: each for each in fields(parameters)}, {}
    for name, value in values.items():
        if name not in known:
            raise ExperimentError(f"there is no parameter {name!r}; {suggestion(name, [*known])}")
        read[name] = _value(known[name], value)
    return parameters(**read)


def shown(value: Any) -> str:
    """As it would be typed."""
    if isinstance(value, tuple):
        steps = set(np.diff(value))
        if len(value) > 5 and len(steps) == 1:
            return ":".join(map(shown, (value[0], value[-1], steps.pop().item())))
        return ",".join(map(shown, value))
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)


def _value(spec: Field[Any], given: Any) -> Any:
    default = spec.default
    if isinstance(default, bool):
        if str(given).lower() not in _TRUTH:
            raise ExperimentError(f"{spec.name} must be true or false, not {given!r}")
        return _TRUTH[str(given).lower()]
    if isinstance(default, str):
        text = os.fspath(given) if isinstance(given, os.PathLike) else str(given)
        if (choices := spec.metadata["choices"]) and text not in choices:
            raise ExperimentError(f"{spec.name} cannot be {text!r}; {suggestion(text, choices)}")
        return text
    if not isinstance(default, tuple):
        return _number(spec, type(default), given)
    if isinstance(given, str):
        given = [item for part in given.split(",") for item in _range(spec, part)]
    items = list(given) if isinstance(given, Iterable) else [given]
    if not 0 < len(items) <= LONGEST_LIST:
        raise ExperimentError(f"{spec.name} takes from 1 to {LONGEST_LIST} values")
    return tuple(sorted({_number(spec, type(default[0]), item) for item in items}))


def _range(spec: Field[Any], text: str) -> list[Any]:
    """`10:250:10` runs from 10 to 250 inclusive."""
    if ":" not in text:
        return [text]
    try:
        start, stop, step = map(float, text.split(":"))
        count = math.floor((stop - start) / step + 1e-9) + 1
    except (ValueError, ArithmeticError):
        raise ExperimentError(f"{spec.name}: write {text!r} as FIRST:LAST:STEP") from None
    return [float(f"{start + k * step:.12g}") for k in range(min(count, LONGEST_LIST + 1))]


def _number(spec: Field[Any], kind: type, given: Any) -> Any:
    least, most = spec.metadata["range"]
    try:
        number = float(given)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not least <= number <= most or (kind is int and not number.is_integer()):
        wanted = "a whole number" if kind is int else "a number"
        raise ExperimentError(f"{spec.name}: {given!r} is not {wanted} from {least:g} to {most:g}")
    return kind(number)
