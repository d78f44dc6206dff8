"""The built-in derivations, by name: `load("ridge-bias")`. A name is a file's subject and stem."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from theorycheck.api import Derivation

_PACKAGE = "theorycheck.derivations"


class UnknownDerivation(LookupError):
    """No derivation or subject has that name."""


def _package() -> ModuleType:
    """In a wheel it lies beside this file, and in a checkout at the top of the project."""
    in_checkout = Path(__file__).parents[2] / "derivations" / "__init__.py"
    if _PACKAGE not in sys.modules and not Path(__file__).with_name("derivations").is_dir():
        spec: Any = spec_from_file_location(_PACKAGE, in_checkout)
        sys.modules[_PACKAGE] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[_PACKAGE])
    return import_module(_PACKAGE)


def _modules() -> dict[str, str]:
    contents = _package().CONTENTS
    paths = (
        f"{subject}.{stem}" for subject, (_, stems) in contents.items() for stem in stems.split()
    )
    return {path.replace(".", "-").replace("_", "-"): path for path in paths}


def subjects() -> dict[str, str]:
    """The title of each subject, by its name."""
    return {subject: title for subject, (title, _) in _package().CONTENTS.items()}


def names(selection: str = "all") -> list[str]:
    """In reading order: of all derivations, of one subject's, or just the one with this name."""
    found = [name for name in _modules() if selection in ("all", name, name.split("-")[0])]
    if not found:
        raise UnknownDerivation(
            f"the catalogue has no {selection!r}; `theorycheck catalogue --list` shows what it has"
        )
    return found


def load(name: str) -> Derivation:
    if names(name) != [name]:
        raise UnknownDerivation(f"{name!r} is not one derivation: try {names(name)[0]!r}")
    derivation: Derivation = import_module(f"{_PACKAGE}.{_modules()[name]}").d
    return derivation
