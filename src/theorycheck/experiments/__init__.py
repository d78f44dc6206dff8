"""Theory against simulation: `run("ridge-error", p=50)` gives findings, a figure and a table."""

from __future__ import annotations

from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Any

from theorycheck.experiments.findings import Finding
from theorycheck.experiments.lab import Lab, Progress
from theorycheck.experiments.outcome import Outcome
from theorycheck.experiments.parameters import ExperimentError, chosen, suggestion
from theorycheck.fast.repetitions import Sample, SimulationFailed, repeat
from theorycheck.workers import Cluster, Jobs

NAMES = (
    "polynomial-fit",
    "rbf-fit",
    "ridge-error",
    "real-data",
    "marchenko-pastur",
    "extreme-singular-values",
    "opper-kinzel",
    "lasso-recovery",
    "lasso-scaling",
    "gaussian-maximum",
    "norm-concentration",
    "norm-balls",
    "restricted-convexity",
    "persistence",
    "pca",
)


def study(name: str) -> ModuleType:
    """The experiment's module. It has a `TITLE`, a dataclass `Parameters`, and `run`."""
    if name not in NAMES:
        raise ExperimentError(f"there is no experiment {name!r}; {suggestion(name, NAMES)}")
    return import_module(f"{__name__}.studies.{name.replace('-', '_')}")


def run(
    name: str, /, *, seed: int = 0, jobs: Jobs = 0, progress: Progress | None = None, **values: Any
) -> Outcome:
    """Run an experiment. Any of its parameters may be given, as a value or as text.

    `jobs` is 0 for this process, a number of workers, `None` for every core, or a `Cluster`.
    """
    module = study(name)
    parameters = chosen(module.Parameters, values)
    outcome = module.run(parameters, Lab(seed, jobs, progress))
    return replace(outcome, name=name, title=module.TITLE, parameters=vars(parameters), seed=seed)
