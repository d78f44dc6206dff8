"""Imports go one way. This reads the source, so it sees imports inside functions too."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent.parent / "src" / "theorycheck"

# Lowest first. A part imports only from the rows above it, never from its own row.
# A new module or package of theorycheck needs a place here.
LAYERS = [
    ["budget", "workers"],
    ["rigorous", "fast"],
    ["scalars", "terms"],
    ["claims", "evaluate", "sympy_bridge"],
    ["latex", "algebra"],
    ["prove", "refute"],
    ["checker"],
    ["repairs"],
    ["caution"],
    ["documents", "report", "runner"],
    ["api"],
    ["catalogue", "notation"],
    ["experiments"],
    ["rendering"],
    ["teaching"],
    ["__init__"],
    ["cli", "pytest_plugin"],
    ["__main__"],
]
ROW = {part: row for row, parts in enumerate(LAYERS) for part in parts}


def imported_parts(source, package):
    """The parts of theorycheck that a module in `package` imports."""
    modules = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            modules += [f"{base}.{alias.name}" for alias in node.names]
    paths = [[*module.split("."), "__init__"] for module in modules]
    names = {path[1] for path in paths if path[0] == "theorycheck"} - {"__version__"}
    return {name if name in ROW else "__init__" for name in names}


def part_of(path):
    return path.relative_to(SOURCE).parts[0].removesuffix(".py")


def forbidden(part, imported):
    return {other for other in imported - {part} if ROW[other] >= ROW[part]}


def test_every_part_has_a_layer():
    assert {part_of(path) for path in SOURCE.rglob("*.py")} <= set(ROW)


@pytest.mark.parametrize("part", ROW)
def test_a_part_imports_only_from_lower_layers(part):
    faults = {}
    for path in SOURCE.rglob("*.py"):
        if part_of(path) == part:
            package = ".".join(path.parent.relative_to(SOURCE.parent).parts)
            if found := forbidden(part, imported_parts(path.read_text("utf-8"), package)):
                faults[path.name] = found
    assert faults == {}


@pytest.mark.parametrize(
    "source",
    [
        "import theorycheck.{0}.search",
        "from theorycheck import terms, {0}",
        "from ..{0} import search",
        "def late():\n    from theorycheck.{0}.search import search",
    ],
)
@pytest.mark.parametrize(("part", "other"), [("prove", "refute"), ("refute", "prove")])
def test_the_prover_and_the_falsifier_may_not_import_each_other(source, part, other):
    assert forbidden(part, imported_parts(source.format(other), f"theorycheck.{part}")) == {other}
