"""The steps in a file. A Python file is run, so this is only for one that the user has named."""

from __future__ import annotations

import runpy
import sys
import traceback
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from theorycheck import documents
from theorycheck.api.derivation import MADE, Derivation
from theorycheck.api.lemmas import lines_of
from theorycheck.api.parts import Line


def defined_in(namespace: Mapping[str, Any], path: Path) -> dict[str, Derivation]:
    """By the names of their variables, or else by number. Those of other files are left out."""
    numbered = [(f"number{k}", value) for k, value in enumerate(namespace.get(MADE, ()), 1)]
    found = {
        value: name
        for name, value in [*numbered, *namespace.items()]
        if isinstance(value, Derivation) and Path(value.file).resolve() == path.resolve()
    }
    return {name: derivation for derivation, name in found.items()}


def derivations_in(file: str) -> list[Derivation]:
    """Run a Python file, as part of its package if it is in one. Raises `DocumentError`."""
    root = Path(file).resolve().parent
    package: list[str] = []
    while (root / "__init__.py").exists():
        root, package = root.parent, [root.name, *package]
    sys.path.insert(0, str(root))
    try:
        # What the file prints must not land among the results.
        with redirect_stdout(sys.stderr):
            namespace = runpy.run_path(file, run_name=".".join([*package, Path(file).stem]))
    except (Exception, SystemExit) as error:
        raise documents.DocumentError(_described(error, file)) from None
    finally:
        sys.path.remove(str(root))
    if not (found := defined_in(namespace, Path(file))):
        raise documents.DocumentError(f"{file} has no Derivation among its global variables")
    return list(found.values())


def _described(error: BaseException, file: str) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    if isinstance(error, OSError) and not lines:
        return f"cannot open {file}: {error.strerror}"
    line = lines[-1] if lines else getattr(error, "lineno", 1)
    return f"{file}:{line}: {traceback.format_exception_only(error)[-1].strip()}"


def lines_in(file: str) -> list[Line]:
    """Of a `.py` file or a document."""
    if Path(file).suffix == ".py":
        return [line for derivation in derivations_in(file) for line in derivation.lines]
    return lines_of(documents.read(file))
