"""Derivations and checked documents as LaTeX, PDF and HTML."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from theorycheck import catalogue
from theorycheck.api import Derivation, Line, Report, Session, loading
from theorycheck.claims import Settings
from theorycheck.documents import DocumentError, files_of
from theorycheck.rendering import outputs, pages
from theorycheck.rendering.blocks import Page, RenderError
from theorycheck.workers import Jobs

if TYPE_CHECKING:
    from theorycheck.experiments import Outcome

Source = Derivation | Report | str | os.PathLike[str]

SUFFIXES = (".tex", ".pdf", ".html")
_NEEDS_A_DOWNLOAD = ("real-data",)


@dataclass(frozen=True)
class _Subject:
    lines: Sequence[Line]
    files: Sequence[str]
    page: Callable[[pages.Results], Page]
    derivation: Derivation | None = None


def _of_derivations(title: str, derivations: Sequence[Derivation]) -> _Subject:
    lines = [line for derivation in derivations for line in derivation.lines]
    files = [derivation.file for derivation in derivations]
    alone = derivations[0] if len(derivations) == 1 else None
    return _Subject(lines, files, partial(pages.of_derivations, title, derivations), alone)


def _of_lines(name: str, lines: Sequence[Line], *files: str) -> _Subject:
    places = (line.step.place for line in lines)
    files += tuple({place.file for place in places if place})
    return _Subject(lines, files, partial(pages.of_paper, name, lines))


def _subject(source: Source, outcomes: Callable[[], Sequence[Outcome]]) -> _Subject:
    if isinstance(source, Report):
        if source.derivation is None:
            return _of_lines("a claim", list(source.results))
        source = source.derivation
    if isinstance(source, Derivation):
        return _of_derivations(source.title, [source])
    name = os.fspath(source)
    if Path(name).suffix == ".py":
        return _of_derivations(Path(name).stem, loading.derivations_in(name))
    if Path(name).suffix or os.sep in name:
        return _of_lines(Path(name).name, loading.lines_in(name), *files_of(name))
    chosen = [catalogue.load(each) for each in catalogue.names(name)]
    subject = _of_derivations(catalogue.subjects().get(name, name), chosen)
    if name != "all":
        return subject
    return _Subject(subject.lines, subject.files, lambda results: pages.book(results, outcomes()))


def _outcomes(seed: int, jobs: Jobs) -> list[Outcome]:
    from theorycheck import experiments

    names = [name for name in experiments.NAMES if name not in _NEEDS_A_DOWNLOAD]
    try:
        return [experiments.run(name, seed=seed, jobs=jobs) for name in names]
    except (experiments.ExperimentError, experiments.SimulationFailed) as error:
        raise RenderError(f"an experiment failed: {error}") from None


def _require_writable(path: Path, fragment: bool) -> None:
    """Before the checking, which may take minutes."""
    if path.suffix.lower() not in SUFFIXES:
        raise RenderError(f"{path} must end in one of {', '.join(SUFFIXES)}")
    if fragment and path.suffix.lower() != ".tex":
        raise RenderError("a fragment is LaTeX, so its name must end in .tex")
    if not path.parent.is_dir():
        raise RenderError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and not path.is_file():
        raise RenderError(f"cannot write {path}: it is not a file")


def render(
    source: Source,
    output: str | os.PathLike[str],
    *,
    verdicts: bool = True,
    fragment: bool = False,
    figures: bool = True,
    jobs: Jobs = 0,
    **settings: float,
) -> Report:
    """Write `.tex`, `.pdf` or `.html`, and return the verdicts shown. Raises `RenderError`.

    The source is a `Derivation`, a `Report` (which is not checked again), a file, or a name in the
    catalogue. Without `verdicts` nothing is checked. A `fragment` is for `\\input`. `figures` runs
    the experiments for `"all"`. `jobs` and the settings are those of `check`.
    """
    path, chosen = Path(output), Settings(**settings)  # type: ignore[arg-type]
    try:
        _require_writable(path, fragment)
        subject = _subject(source, partial(_outcomes, chosen.seed, jobs) if figures else list)
        if outputs.is_among(path, subject.files):
            raise RenderError(f"{path} is an input, and will not be overwritten")
        if (
            not subject.lines
            and isinstance(source, str | os.PathLike)
            and Path(source).suffix != ".py"
        ):
            raise RenderError(f"{os.fspath(source)} has no steps")
        results = source.results if verdicts and isinstance(source, Report) else {}
        if verdicts and not results:
            found = Session(chosen, jobs).results(subject.lines)
            results = dict(zip(subject.lines, found, strict=True))
        _write(subject.page(results), path, fragment, subject.files)
    except (DocumentError, catalogue.UnknownDerivation) as error:
        raise RenderError(str(error)) from None
    except OSError as error:
        raise RenderError(f"cannot write {path}: {error.strerror}") from None
    return Report(results, subject.derivation)


def _write(page: Page, path: Path, fragment: bool, inputs: Sequence[str]) -> None:
    match path.suffix.lower():
        case ".tex":
            outputs.write_latex(page, path, fragment)
        case ".html":
            outputs.write_html(page, path)
        case _:
            outputs.write_pdf(page, path, inputs)
