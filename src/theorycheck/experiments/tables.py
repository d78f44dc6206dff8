"""A table of labelled examples, from text as people and spreadsheets save it.

The separator and the decimal mark are worked out from the whole file. Titles above the header,
empty rows and empty margins are passed over. Any other cell that is not a number is an error.
"""

from __future__ import annotations

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from theorycheck.experiments.parameters import ExperimentError

LARGEST_FILE = 200 * 2**20
MARKS = {"point": ".", "comma": ","}

Row = tuple[int, list[str]]
"""A line's number, and its cells."""

_MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null"}
_SPACES = " \u00a0\u202f'’"
_NUMBER = {
    mark: re.compile(
        rf"[-+−]?(?:(?:[1-9][0-9]{{0,2}}(?:[{other}{_SPACES}][0-9]{{3}})+|[0-9]+)(?:[{mark}][0-9]*)?"
        rf"|[{mark}][0-9]+)(?:[eE][-+−]?[0-9]+)?"
    )
    for mark, other in (".,", ",.")
}
_PLAIN = {
    mark: str.maketrans({**dict.fromkeys(other + _SPACES), mark: ".", "−": "-"})
    for mark, other in (".,", ",.")
}


@dataclass(frozen=True)
class Examples:
    features: np.ndarray
    labels: np.ndarray
    label_column: int = 0
    """Counted from 1, if they were read from a table."""


def read(path: str, label: str = "", ignore: Sequence[str] = (), decimal: str = "") -> Examples:
    """Columns go by their header, or their number from 1."""
    try:
        if Path(path).stat().st_size > LARGEST_FILE:
            raise ExperimentError(f"{path} is larger than {LARGEST_FILE >> 20} MB")
        text = Path(path).read_text("utf-8-sig")
    except OSError as error:
        raise ExperimentError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise ExperimentError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None
    return parse(text, path, label, ignore, decimal)


def parse(
    text: str, source: str, label: str = "", ignore: Sequence[str] = (), decimal: str = ""
) -> Examples:
    try:
        separator, rows = _split(unicodedata.normalize("NFC", text))
        names, rows = _body(rows)
        target = _column(label, names) if label else _likely_label(rows, names)
        unused = {target, *(_column(name, names) for name in ignore)}
        # R and pandas write the row numbers under an empty header.
        unused |= {0} if not names[0] and any(names) else set()
        filled = (k for k, name in enumerate(names) if name or any(row[k] for _, row in rows))
        used = [k for k in filled if k not in unused]
        if not used:
            raise ExperimentError("no column is left for the features")
        features = _features(rows, used, names, MARKS.get(decimal), separator)
        return Examples(features, _labels(rows, target, names), target + 1)
    except ExperimentError as error:
        raise ExperimentError(f"{source}: {error}") from None


def _rows(text: str, separator: str) -> list[Row]:
    if separator == " ":
        found = [(k, line.split()) for k, line in enumerate(text.split("\n"), 1)]
    else:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            found = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise ExperimentError(f"line {reader.line_num}: {error}; is a quote open?") from None
    return [(line, cells) for line, cells in found if any(cells)]


def _split(text: str) -> tuple[str, list[Row]]:
    """By the first separator that splits most rows. Commas come late, as numbers may hold them."""
    for separator in "\t;|, ":
        if separator in text:
            rows = _rows(text, separator)
            if 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows):
                return separator, rows
    raise ExperimentError("found no columns separated by commas, semicolons, tabs, bars or spaces")


def _is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _NUMBER.values())


def _body(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The columns' names, which are empty without a header, and the rows of data."""

    def length(cells: list[str]) -> int:
        return next(k for k in range(len(cells), 0, -1) if cells[k - 1])

    width = Counter(length(cells) for _, cells in rows).most_common(1)[0][0]
    rows = [row for row in rows if not row[1][0].startswith("#") or length(row[1]) == width]
    margin = min(next(k for k, cell in enumerate(cells) if cell) for _, cells in rows)
    rows, width = [(line, cells[margin:]) for line, cells in rows], width - margin
    names, start = [""] * width, 0
    for k, (_, cells) in enumerate(rows):
        numbers = [cell for cell in cells if _is_number(cell)]
        counts_up = len(numbers) > 2 and numbers == list(map(str, range(len(numbers))))
        gaps = sum(cell.lower() in _MISSING for cell in cells[:width]) * (length(cells) == width)
        if 2 * (len(numbers) + gaps) >= width and not counts_up:
            break
        if length(cells) >= width and all(cells[1:width]):
            width = length(cells)
            names, start = cells[:width], k + 1
            break
        start += start == k and not numbers
    if len(rows) <= start:
        raise ExperimentError("there are no rows of numbers")
    for line, cells in rows[start:]:
        if len(cells) < width or length(cells) > width:
            count = length(cells)
            problem = f"line {line} has {count} cell{'s' * (count > 1)}, and the table has {width}"
            advice = "quote numbers with commas" if count > width else "fill it in or remove it"
            raise ExperimentError(f"{problem} columns; {advice}")
    return names, rows[start:]


def _column(name: str, names: list[str]) -> int:
    wanted = unicodedata.normalize("NFC", name).strip().casefold()
    matches = [k for k, other in enumerate(names) if other.casefold() == wanted]
    if len(matches) > 1:
        raise ExperimentError(f"{len(matches)} columns are called {name!r}; give its number")
    if matches:
        return matches[0]
    if name.isdecimal() and 1 <= int(name) <= len(names):
        return int(name) - 1
    listed = f", or one of {', '.join(map(repr, names[:12]))}" * any(names)
    raise ExperimentError(f"there is no column {name!r}; give 1 to {len(names)}{listed}")


def _likely_label(rows: list[Row], names: list[str]) -> int:
    """The column with a telling header, or the only one of repeated words, or the last."""
    named = [k for k, name in enumerate(names) if name.casefold() in ("class", "label", "target")]
    columns = ({cells[k] for _, cells in rows} - {""} for k in range(len(names)))
    wordy = [
        k
        for k, cells in enumerate(columns)
        if 1 < len(cells) < len(rows) and not any(map(_is_number, cells))
    ]
    return next(found[0] for found in (named, wordy, [len(names) - 1]) if len(found) == 1)


def _place(line: int, column: int, names: list[str]) -> str:
    return f"line {line}, column {column + 1}" + f" ({names[column]!r})" * bool(names[column])


def _features(
    rows: list[Row], used: list[int], names: list[str], mark: str | None, separator: str
) -> np.ndarray:
    spellings = {cells[k] for _, cells in rows for k in used}

    def first(among: set[str]) -> str:
        places = ((line, k, cells[k]) for line, cells in rows for k in used)
        line, column, cell = next(place for place in places if place[2] in among)
        return f"{_place(line, column, names)} " + (f"holds {cell[:40]!r}" if cell else "is empty")

    if missing := {cell for cell in spellings if cell.lower() in _MISSING}:
        raise ExperimentError(f"{first(missing)}; fill it in, remove the row, or ignore the column")
    readings = {m: {cell: _value(cell, m) for cell in spellings} for m in mark or ".,"}
    unread = {
        m: {c for c, x in read.items() if not math.isfinite(x)} for m, read in readings.items()
    }
    best = min(unread, key=lambda m: len(unread[m]))
    if unread[best]:
        kind = f"a number with {best!r} as its decimal mark"
        advice = "if the column is not a feature, name it in label= or ignore="
        raise ExperimentError(f"{first(unread[best])}, which is not {kind}; {advice}")
    if not mark and not any(unread.values()):
        doubtful = {cell for cell in spellings if readings["."][cell] != readings[","][cell]}
        if doubtful and (separator == ";" or any("," in cell for cell in doubtful)):
            advice = "say decimal=point or decimal=comma"
            raise ExperimentError(f"{first(doubtful)}, which can be read in two ways; {advice}")
    return np.array([[readings[best][cells[k]] for k in used] for _, cells in rows])


def _value(cell: str, mark: str) -> float:
    return float(cell.translate(_PLAIN[mark])) if _NUMBER[mark].fullmatch(cell) else math.nan


def _labels(rows: list[Row], column: int, names: list[str]) -> np.ndarray:
    """Classes as text. Neither case nor the spelling of a whole number tells two apart."""
    labels = [
        re.sub(r"^\+?(-?\d+)([.,]0*)?$", r"\1", cells[column]).casefold() for _, cells in rows
    ]
    counts = Counter(labels)
    pairs = sorted(zip(rows, labels, strict=True), key=lambda pair: pair[1] not in _MISSING)
    for (line, cells), label in pairs:
        place = _place(line, column, names)
        if label in _MISSING:
            raise ExperimentError(f"{place} has no label; fill it in or remove the row")
        if counts[label] == 1:
            advice = "remove the row, or name the column of classes in label="
            raise ExperimentError(
                f"{place}: no other row has the class {cells[column]!r}; {advice}"
            )
    if len(counts) < 2:
        raise ExperimentError("every row has the same class; name the column of classes in label=")
    return np.array(labels)
