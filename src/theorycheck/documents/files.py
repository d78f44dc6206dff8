"""Finding and opening documents."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from theorycheck.claims import Step, Unreadable
from theorycheck.documents.reading import read_text
from theorycheck.documents.scanning import SCANNERS

MAX_BYTES = 5_000_000


class DocumentError(Exception):
    """A file cannot be read at all."""


def find(paths: Iterable[str]) -> list[str]:
    """Each named file, and the documents in each named folder, once and in a stable order."""
    found: dict[str, str] = {}
    for path in paths:
        for file in _in_folder(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _refuse(error: OSError) -> None:
    raise DocumentError(f"cannot open {error.filename}: {error.strerror}")


def _in_folder(top: str) -> Iterator[str]:
    for folder, folders, files in os.walk(top, onerror=_refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            path = os.path.join(folder, name)
            if name[0] != "." and Path(name).suffix.lower() in SCANNERS and os.path.isfile(path):
                yield path


def read(path: str) -> list[Step | Unreadable]:
    """The steps of a `.tex` or `.md` file, in order."""
    try:
        os.stat(path)
        if Path(path).suffix.lower() not in SCANNERS:
            raise DocumentError(f"{path} is not a .tex or .md document")
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise DocumentError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB")
        text = data.decode("utf-8")
    except OSError as error:
        raise DocumentError(f"cannot open {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DocumentError(f"{path}:{line}: this is not UTF-8 text; save it as UTF-8") from None
    return read_text(text, path)
