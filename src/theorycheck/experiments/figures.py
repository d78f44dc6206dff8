"""Panels as a Matplotlib figure. Theory is a line, and simulation is points."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from theorycheck.experiments.outcome import Panel, Series

# Okabe and Ito's colours. With the markers, they stay apart for colour-blind readers and in grey.
COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"
MARKERS = "os^Dv<>"
GREY = "#777777"

STYLE: Any = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 11,
    "axes.titlesize": 11.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.fontsize": 9.5,
    "legend.framealpha": 0.85,
    "legend.labelspacing": 0.3,
    "legend.edgecolor": "none",
    "lines.linewidth": 1.3,
    "pdf.fonttype": 42,
}


def draw(title: str, panels: Sequence[Panel]) -> Figure:
    across = 2 if len(panels) == 4 else min(len(panels), 3)
    down = -(-len(panels) // across)
    with rc_context(STYLE):
        width = {1: 5.6, 2: 8.4, 3: 11.4}[across]
        figure = Figure(figsize=(width, 3.2 * down + 0.6), layout="constrained")
        figure.suptitle(title, fontsize=13)
        explained: list[str] = []
        for k, panel in enumerate(panels, 1):
            axes = figure.add_subplot(down, across, k)
            entries = _panel(axes, panel)
            # A legend is not repeated.
            if len(entries) > 1 and list(entries) != explained:
                axes.legend(entries.values(), entries.keys())
                explained = list(entries)
        if key := _key([series for panel in panels for series in panel.series]):
            figure.supxlabel(key, fontsize=9.5, color="#444444")
    return figure


def write(figure: Figure, paths: Sequence[Path]) -> None:
    with rc_context(STYLE):
        for path in paths:
            undated = {"CreationDate": None} if path.suffix == ".pdf" else None
            figure.savefig(path, dpi=200, metadata=undated)


def _key(all_series: Sequence[Series]) -> str:
    shown = {
        "Error bars: ± 2 standard errors of a mean.": any(
            np.isfinite(series.columns()[2]).any() for series in all_series
        ),
        "Solid lines through points: theory.": any(
            series.theory is not None and series.simulated is not None for series in all_series
        ),
        "Open points: tails too heavy to trust a mean.": any(
            np.any(series.heavy) for series in all_series
        ),
    }
    return "  ".join(sentence for sentence, applies in shown.items() if applies)


def _panel(axes: Any, panel: Panel) -> dict[str, Any]:
    """Draw it, and return the entries of its legend."""
    axes.set(title=panel.title, xlabel=panel.x, ylabel=panel.y)
    for name in panel.log:
        axes.set(**{f"{name}scale": "log"})
    for mark in panel.marks:
        axes.axvline(mark, color=GREY, linewidth=0.7, linestyle=":", zorder=0)
    handles = [
        _series(axes, series, k if series.colour is None else series.colour)
        for k, series in enumerate(panel.series)
    ]
    if panel.y_range:
        axes.set_ylim(*panel.y_range)
    if panel.square:
        axes.set_xlim(np.ptp(axes.get_ylim()) * np.array([-0.55, 0.55]))
        axes.set_aspect("equal")
    for axis in (axes.xaxis, axes.yaxis):
        if axis.get_scale() == "log" and 0.6 < np.ptp(np.log10(axis.get_view_interval())) < 2.4:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(NullFormatter())
    if "x" not in panel.log and np.asarray(panel.series[0].x).dtype.kind == "i":
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return {s.label: handle for s, handle in zip(panel.series, handles, strict=True)}


def _series(axes: Axes, series: Series, slot: int) -> Any:
    """Draw it, and return what stands for it in the legend."""
    x, simulated, error, theory = series.columns()
    colour, drawn = COLOURS[slot % len(COLOURS)], list[Any]()
    if series.theory is not None:
        line = {"bound": "--", "guide": ":"}.get(series.style, "-")
        ink = {"guide": GREY, "bars": COLOURS[1]}.get(series.style, colour)
        drawn += axes.plot(*(series.curve or (x, theory)), line, color=ink)
    if series.simulated is None:
        return tuple(drawn)
    if series.style == "line":
        drawn += axes.plot(x, simulated, color=colour)
    elif series.style == "dots":
        drawn += axes.plot(x, simulated, ".", color=colour, markersize=6)
    else:
        if series.style == "bars":
            axes.bar(x, simulated, x[1] - x[0], color=(colour, 0.2), edgecolor="white")
        if series.style == "joined":
            drawn += axes.plot(x, simulated, color=colour, linewidth=0.8, linestyle=(0, (1, 1)))
        heavy = np.broadcast_to(series.heavy, x.shape)
        look: Any = {"color": colour, "marker": MARKERS[slot % len(MARKERS)], "linestyle": "none"}
        drawn += axes.plot(x[~heavy], simulated[~heavy], markersize=5 if slot == 0 else 3.4, **look)
        axes.plot(x[heavy], simulated[heavy], markersize=5.5, markerfacecolor="white", **look)
        if np.isfinite(error).any():
            axes.errorbar(x, simulated, 2 * error, fmt="none", ecolor=colour, elinewidth=0.9)
    return tuple(drawn)
