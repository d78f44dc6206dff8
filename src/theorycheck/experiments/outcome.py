"""What an experiment gives. The figure and the table are made from the same series."""

from __future__ import annotations

import csv
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from theorycheck.claims import Verdict
from theorycheck.experiments.findings import Finding
from theorycheck.fast.repetitions import Sample
from theorycheck.workers import uninterrupted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMNS = "panel", "series", "variable", "x", "simulated", "standard_error", "theory", "note"
HEAVY = "heavy tails: a sample mean is unreliable"


def penalty_label(value: float) -> str:
    digits, _, exponent = f"{value:g}".partition("e")
    if exponent:
        digits = rf"{digits} \times " * (digits != "1") + f"10^{{{int(exponent)}}}"
    return rf"$\lambda = {digits}$"


@dataclass(frozen=True)
class Series:
    """Simulated values, a formula's values, or both, at the same x. Labels may hold TeX."""

    label: str
    x: Any
    simulated: Any = None
    """An array, or a `Sample`, whose means get error bars."""
    theory: Any = None
    curve: tuple[Any, Any] | None = None
    """The formula on a finer grid, for the figure."""
    style: Literal["points", "joined", "line", "dots", "bars", "bound", "guide"] = "points"
    heavy: Any = False
    """Where the standard error means nothing."""
    colour: int | None = None
    """To share a colour with another series. By default each has its own."""

    def columns(self) -> list[np.ndarray]:
        """x, simulated, standard error and theory. What is absent is NaN."""
        simulated, error = self.simulated, None
        if isinstance(simulated, Sample):
            error = np.where(self.heavy, np.nan, simulated.error)
            simulated = simulated.mean
        arrays = (np.asarray(a, dtype=float) for a in (self.x, simulated, error, self.theory))
        return list(np.broadcast_arrays(*arrays))


@dataclass(frozen=True)
class Panel:
    title: str
    x: str
    y: str
    series: Sequence[Series]
    log: Literal["", "x", "y", "xy"] = ""
    marks: Sequence[float] = ()
    """Where to draw vertical lines."""
    y_range: tuple[float, float] | None = None
    square: bool = False


@dataclass(frozen=True)
class Outcome:
    findings: Sequence[Finding]
    panels: Sequence[Panel] = field(repr=False)
    notes: Sequence[str] = ()
    name: str = ""
    title: str = ""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0

    @property
    def verdict(self) -> Verdict:
        """That of the worst finding."""
        order = [Verdict.REFUTED, Verdict.UNDECIDED, Verdict.SUPPORTED]
        return min((finding.verdict for finding in self.findings), key=order.index)

    @property
    def table(self) -> list[dict[str, Any]]:
        """One row for each point of the figure. An absent number is `None`."""
        return [dict(zip(COLUMNS, row, strict=True)) for row in self._rows()]

    def _rows(self) -> Iterator[list[Any]]:
        for panel in self.panels:
            for series in panel.series:
                columns = series.columns()
                flags = np.broadcast_to(series.heavy, columns[0].shape)
                for *numbers, heavy in zip(*columns, flags, strict=True):
                    names = (text.replace("$", "") for text in (panel.title, series.label, panel.x))
                    values = (float(number) if np.isfinite(number) else None for number in numbers)
                    yield [*names, *values, HEAVY if heavy else ""]

    def figure(self) -> Figure:
        from theorycheck.experiments.figures import draw

        return draw(self.title, self.panels)

    @uninterrupted()
    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the figure as PNG and PDF, and the table as CSV."""
        from theorycheck.experiments.figures import write

        Path(folder).mkdir(parents=True, exist_ok=True)
        paths = [Path(folder, f"{self.name}.{suffix}") for suffix in ("png", "pdf", "csv")]
        write(self.figure(), paths[:2])
        with paths[2].open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([COLUMNS, *self._rows()])
        return paths

    def record(self) -> dict[str, Any]:
        """For JSON, which has no infinity."""
        values = {
            name: [x if np.isfinite(x) else str(x) for x in v] if isinstance(v, tuple) else v
            for name, v in self.parameters.items()
        }
        return {
            "experiment": self.name,
            "verdict": self.verdict,
            "parameters": values,
            "seed": self.seed,
            "results": [asdict(finding) for finding in self.findings],
            "notes": list(self.notes),
            "table": self.table,
        }
