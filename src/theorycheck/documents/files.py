"""Finding and opening documents."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from theorycheck.claims import Step, Unreadable
from theorycheck.documents.project import DocumentError, Project, suffix, text_of
from theorycheck.documents.reading import Document, read_project
from theorycheck.documents.scanning import SCANNERS


def find(paths: Iterable[str]) -> list[str]:
    """Each named file, and the documents in each named folder, once and in a stable order."""
    found: dict[str, str] = {}
    for path in paths:
        for file in _in_folder(path) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def outermost(roots: Mapping[str, str | None]) -> list[str]:
    """Of these files, each given with its project's folder, those that no other one includes."""
    found = {os.path.realpath(file): file for file in find(roots)}
    for real, file in list(found.items()) if len(found) > 1 else ():
        if real in found and suffix(file) in (".tex", ".qmd"):
            with suppress(DocumentError):
                for included in _project(file, roots[file], includes=True).included:
                    found.pop(included, None)
    return list(found.values())


def _refuse(error: OSError) -> None:
    raise DocumentError(f"cannot open {error.filename}: {error.strerror}")


def _in_folder(top: str) -> Iterator[str]:
    for folder, folders, files in os.walk(top, onerror=_refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            path = os.path.join(folder, name)
            if name[0] != "." and suffix(name) in SCANNERS and os.path.isfile(path):
                yield path


def _project(path: str, root: str | None, includes: bool) -> Project:
    if suffix(path) not in SCANNERS and os.path.exists(path):
        raise DocumentError(f"{path} is not a .tex, .md, .qmd, .Rmd or .ipynb document")
    folder = root or os.path.dirname(path) or os.curdir
    return Project(text_of(path), path, folder if includes else None)


def files_of(path: str) -> list[str]:
    """A document, and the files that it includes."""
    return [path, *sorted(_project(path, None, includes=True).included)]


def load(
    path: str, *, root: str | None = None, includes: bool = True, infer: bool = True
) -> Document:
    """Includes stay inside `root`, by default the file's folder. `infer` reads the prose too."""
    return read_project(_project(path, root, includes), infer)


def read(path: str, *, includes: bool = True, infer: bool = True) -> list[Step | Unreadable]:
    """The steps of a file, in order."""
    return load(path, includes=includes, infer=infer).steps


def read_text(text: str, name: str, *, infer: bool = True) -> list[Step | Unreadable]:
    """The steps of a text, whose format is that of `name`, or else LaTeX. It opens no file."""
    return read_project(Project(text, name, None), infer).steps
