"""Five public data sets, from a folder that the user names or from their publishers.

Downloads are kept in a cache. The publishers give no checksums, so a file is accepted by its shape.
"""

from __future__ import annotations

import gzip
import logging
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from theorycheck.experiments import tables
from theorycheck.experiments.parameters import ExperimentError
from theorycheck.experiments.tables import Examples

_UCI = "https://archive.ics.uci.edu/static/public/"
_ELEMENTS = "https://hastie.su.domains/ElemStatLearn/datasets/"


@dataclass(frozen=True)
class File:
    url: str
    name: str
    """As it is called once unpacked."""
    rows: int


@dataclass(frozen=True)
class Source:
    title: str
    credit: str
    files: tuple[File, ...]
    features: int
    label: str = ""
    ignore: tuple[str, ...] = ()
    published_split: bool = False
    """Whether the second file is the test set. Otherwise the files are pooled."""


SOURCES = {
    "usps": Source(
        "USPS digits",
        "Le Cun et al. (1990), by way of Hastie, Tibshirani and Friedman; no licence is stated",
        (
            File(_ELEMENTS + "zip.train.gz", "zip.train", 7291),
            File(_ELEMENTS + "zip.test.gz", "zip.test", 2007),
        ),
        256,
        label="1",
        published_split=True,
    ),
    "wdbc": Source(
        "Breast Cancer Wisconsin",
        "Wolberg, Mangasarian, Street and Street (1993), UCI, doi:10.24432/C5DW2B",
        (File(_UCI + "17/breast+cancer+wisconsin+diagnostic.zip", "wdbc.data", 569),),
        30,
        label="2",
        ignore=("1",),
    ),
    "spect": Source(
        "SPECT Heart",
        "Cios, Kurgan and Goodenday (2001), UCI, doi:10.24432/C5P304",
        (
            File(_UCI + "95/spect+heart.zip", "SPECT.train", 80),
            File(_UCI + "95/spect+heart.zip", "SPECT.test", 187),
        ),
        22,
        label="1",
    ),
    "spambase": Source(
        "Spambase",
        "Hopkins, Reeber, Forman and Suermondt (1999), UCI, doi:10.24432/C53G6X",
        (File(_UCI + "94/spambase.zip", "spambase.data", 4601),),
        57,
    ),
    "musk": Source(
        "Musk, version 1",
        "Chapman and Jain (1994), UCI, doi:10.24432/C5ZK5B",
        (File(_UCI + "74/musk+version+1.zip", "clean1.data", 476),),
        166,
        ignore=("1", "2"),
    ),
    "musk2": Source(
        "Musk, version 2",
        "UCI, doi:10.24432/C51608",
        (File(_UCI + "75/musk+version+2.zip", "clean2.data", 6598),),
        166,
        ignore=("1", "2"),
    ),
}


def load(source: Source, folder: str = "") -> tuple[Examples, Examples | None]:
    """The examples, and any published test set. Given a folder, it downloads nothing."""
    parts = [_examples(source, file, folder) for file in source.files]
    if source.published_split:
        return parts[0], parts[1]
    features, labels = zip(*((part.features, part.labels) for part in parts), strict=True)
    return Examples(np.concatenate(features), np.concatenate(labels)), None


def _examples(source: Source, file: File, folder: str) -> Examples:
    path = _in_folder(file, Path(folder)) if folder else _downloaded(file)
    try:
        text = _unpacked(path, file.name)
        examples = tables.parse(text, str(path), source.label, source.ignore, "point")
        if (shape := examples.features.shape) != (file.rows, source.features):
            raise ExperimentError(
                f"{path} has {shape[0]} rows of {shape[1]} features, "
                f"and {file.name} should have {file.rows} of {source.features}"
            )
    except ExperimentError:
        # Or a login page that came in place of the data would stay in the cache for ever.
        if not folder:
            path.unlink()
        raise
    return examples


def _packings(name: str) -> list[str]:
    return [name, f"{name}.gz", f"{name}.Z"]


def _archive(file: File) -> str:
    return file.url.rpartition("/")[2]


def _in_folder(file: File, folder: Path) -> Path:
    for name in [*_packings(file.name), _archive(file)]:
        if (folder / name).is_file():
            return folder / name
    raise ExperimentError(f"{folder} has no {file.name}. Download {file.url} and put it there")


def _downloaded(file: File) -> Path:
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    name = _archive(file)
    cache = pooch.create(
        pooch.os_cache("theorycheck"),
        "",
        env="THEORYCHECK_DATA",
        registry={name: None},
        urls={name: file.url},
    )
    try:
        return Path(cache.fetch(name, downloader=pooch.HTTPDownloader(timeout=30)))
    except OSError as error:
        raise ExperimentError(
            f"cannot download {file.url} ({type(error).__name__}). Fetch it another way and save "
            f"it as {cache.abspath / name}, or name a folder that holds it with folder="
        ) from error


def _unpacked(path: Path, member: str) -> str:
    from unlzw3 import unlzw

    try:
        name, data = path.name, path.read_bytes()
        if name.endswith(".zip"):
            with zipfile.ZipFile(path) as archive:
                names = [n for n in archive.namelist() if Path(n).name in _packings(member)]
                if not names:
                    raise ValueError("the archive does not hold it")
                name, data = names[0], archive.read(names[0])
        if name.endswith(".gz"):
            data = gzip.decompress(data)
        return (unlzw(data) if name.endswith(".Z") else data).decode()
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ExperimentError(f"cannot unpack {member} from {path}: {error}") from error
