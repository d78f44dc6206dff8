"""Checks the mathematics of machine learning and statistics, step by step.

The names below load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from theorycheck.api import (
        Derivation,
        Report,
        Simulation,
        Verdict,
        assert_holds,
        check,
        to_sympy,
    )
    from theorycheck.rendering import render

__version__ = "0.1.0"
__all__ = [
    "Derivation",
    "Report",
    "Simulation",
    "Verdict",
    "assert_holds",
    "check",
    "render",
    "to_sympy",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'theorycheck' has no attribute {name!r}")
    home = "rendering" if name == "render" else "api"
    return getattr(import_module(f"theorycheck.{home}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
