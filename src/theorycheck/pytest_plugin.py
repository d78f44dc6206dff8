"""One pytest item for each step of a derivation or a document.

pytest loads this in every project that has theorycheck installed. So it imports nothing of ours
until there is a step to check, and it runs no file that pytest would not have run, unless that file
lies in a folder of derivations and mentions theorycheck.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Generator, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from theorycheck.api import Line, Session

_SESSION: pytest.StashKey[Session] = pytest.StashKey()
_REQUIREMENTS = ("supported", "proved")


class _Unchanged(PathFinder):
    """Finds our modules ahead of pytest, which would spend seconds rewriting their assertions."""

    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_ours = fullname.startswith("theorycheck.")
        return super().find_spec(fullname, path, target) if is_ours else None


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    sys.meta_path.insert(0, _Unchanged)
    early_config.add_cleanup(lambda: sys.meta_path.remove(_Unchanged))


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("theorycheck")
    group.addoption("--theorycheck", action="store_true", help="also check the steps of documents")
    meaning = "the weakest verdict that passes: supported (the default) or proved"
    group.addoption("--theorycheck-require", choices=_REQUIREMENTS, help=meaning)
    parser.addini("theorycheck_require", meaning, default="supported")
    parser.addini(
        "theorycheck_folders",
        "names of folders whose Python files are derivations (default: derivations)",
        type="args",
        default=["derivations"],
    )


def _requires_proof(config: pytest.Config) -> bool:
    wanted = config.getoption("theorycheck_require") or config.getini("theorycheck_require")
    if wanted not in _REQUIREMENTS:
        raise pytest.UsageError(f"theorycheck_require is {wanted!r}: choose supported or proved")
    return bool(wanted == "proved")


def pytest_configure(config: pytest.Config) -> None:
    _requires_proof(config)


def _may_be_derivation(path: Path, config: pytest.Config) -> bool:
    inside = path.is_relative_to(config.rootpath.parent)
    folders = (path.relative_to(config.rootpath.parent) if inside else path).parts[:-1]
    if path.suffix != ".py" or set(folders).isdisjoint(config.getini("theorycheck_folders")):
        return False
    source = path.read_bytes()
    return b"theorycheck" in source and b"Derivation" in source


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    found = yield
    if parent.config.getoption("theorycheck"):
        from theorycheck.documents.scanning import SCANNERS

        if file_path.suffix.lower() in SCANNERS:
            return [*found, Document.from_parent(parent, path=file_path)]
    taken = any(type(collector) is pytest.Module for collector in found)
    if not taken and _may_be_derivation(file_path, parent.config):
        return [*found, pytest.Module.from_parent(parent, path=file_path)]
    return found


def pytest_pycollect_makeitem(collector: Any, name: str, obj: object) -> list[StepItem] | None:
    # If the API was never imported, this is no derivation.
    if "theorycheck.api" not in sys.modules or not isinstance(collector, pytest.Module):
        return None
    from theorycheck.api.derivation import MADE, Derivation
    from theorycheck.api.loading import defined_in

    if name != MADE and not isinstance(obj, Derivation):
        return None
    namespace = vars(collector.obj)
    own = defined_in(namespace, collector.path)
    return [
        item
        for label, derivation in own.items()
        if label == name or (name == MADE and label not in namespace)
        for item in _items(collector, derivation.lines, f"{label}-" * (len(own) > 1))
    ]


class Document(pytest.File):
    def collect(self) -> Iterator[StepItem]:
        from theorycheck.api.loading import lines_in
        from theorycheck.documents import DocumentError

        try:
            return _items(self, lines_in(str(self.path)))
        except DocumentError as error:
            raise self.CollectError(str(error)) from None


def _items(parent: pytest.Collector, lines: Sequence[Line], prefix: str = "") -> Iterator[StepItem]:
    """Named by their number, their line, and the first words of their reason."""
    for number, line in enumerate(lines, 1):
        words = re.findall(r"[^\W_]+", re.sub(r"\$.*?\$", " ", getattr(line.step, "why", "")))
        kind = "step" if line.expected == "holds" else "pitfall"
        place = f"line{line.step.place.line}" if line.step.place else ""
        name = "-".join([f"{prefix}{kind}{number}", place, *words[:6]])
        yield StepItem.from_parent(parent, name=name, line=line)


class StepItem(pytest.Item):
    def __init__(self, *, line: Line, **fields: Any) -> None:
        super().__init__(**fields)
        self.line = line

    def runtest(self) -> None:
        from theorycheck.api import Session
        from theorycheck.api.reports import complaint, passes
        from theorycheck.claims import Settings

        session = self.config.stash.setdefault(_SESSION, Session(Settings()))
        (result,) = session.results([self.line])
        self.user_properties.append(("verdict", result.verdict.value))
        if not passes(self.line, result, _requires_proof(self.config)):
            pytest.fail(complaint(self.line, result), pytrace=False)

    def repr_failure(self, excinfo: Any, style: Any = None) -> Any:
        if isinstance(excinfo.value, pytest.fail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        place = self.line.step.place
        return self.path, place.line - 1 if place else 0, self.name
