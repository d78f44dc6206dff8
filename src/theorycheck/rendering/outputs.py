"""Writing a page to disk, and running TeX. An output is replaced in one step, or not at all."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path

from theorycheck.rendering import tex, web
from theorycheck.rendering.blocks import Figure, Page, RenderError, Section
from theorycheck.rendering.prose import slug
from theorycheck.workers import uninterrupted

SECONDS = 600
"""For each run of TeX."""

_QUIET = ("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error")
# Each with the number of runs that settles the contents and the references.
_ENGINES = {
    "latexmk": (("-norc", "-pdf", *_QUIET), 1),
    "pdflatex": (_QUIET, 3),
    "tectonic": (("--untrusted", "--keep-logs"), 1),
}


def is_among(path: Path, files: Collection[str]) -> bool:
    return path.exists() and any(os.path.exists(f) and path.samefile(f) for f in files)


def _replace(path: Path, data: bytes) -> None:
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".theorycheck-") as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(data)
        draft.replace(path)


def _figures(section: Section) -> Iterator[Figure]:
    yield from (block for block in section.blocks if isinstance(block, Figure))
    for inner in section.sections:
        yield from _figures(inner)


@uninterrupted()
def write_latex(page: Page, path: Path, fragment: bool = False) -> None:
    """Any figures go in a folder beside it."""
    folder = path.with_name(f"{slug(path.stem)}-figures")
    source = tex.latex(page, fragment, folder.name)
    for figure in _figures(page.body):
        folder.mkdir(exist_ok=True)
        figure.write(folder / f"{figure.outcome.name}.pdf")
    _replace(path, source.encode())


def write_html(page: Page, path: Path) -> None:
    _replace(path, web.html(page).encode())


def compile_latex(source: Path) -> Path:
    """Run the first TeX found, in the folder of `source`, which also gets the log."""
    name = next((name for name in _ENGINES if shutil.which(name)), None)
    if name is None:
        raise RenderError("a PDF needs latexmk, pdflatex or tectonic, and none is on the PATH")
    options, runs = _ENGINES[name]
    for _ in range(runs):
        try:
            done = subprocess.run(
                [name, *options, source.name],
                cwd=source.parent,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise RenderError(f"{name} did not finish in {SECONDS} seconds") from None
        if done.returncode:
            said = re.search(r"^(?:! |error: )(.*)", done.stdout, re.MULTILINE)
            raise RenderError(f"{name} failed: {said[1] if said else done.stdout.strip()[-200:]}")
    return source.with_suffix(".pdf")


def _spare_name(path: Path, inputs: Collection[str]) -> Path:
    """For the LaTeX of a PDF that could not be made: a new file, or one that we wrote."""

    def is_free(file: Path) -> bool:
        ours = file.is_file() and file.read_bytes().startswith(tex.FIRST_LINE.encode())
        return not file.exists() or (ours and not is_among(file, inputs))

    names = (f"{path.stem}{f'-{k}' * (k > 1)}.tex" for k in count(1))
    return next(filter(is_free, map(path.with_name, names)))


def write_pdf(page: Page, path: Path, inputs: Collection[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_latex(page, source := Path(folder, "page.tex"))
        try:
            _replace(path, compile_latex(source).read_bytes())
        except RenderError as error:
            write_latex(page, kept := _spare_name(path, inputs))
            raise RenderError(f"{error}; the LaTeX is kept in {kept}") from None
