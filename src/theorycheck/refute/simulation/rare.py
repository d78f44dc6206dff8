"""Where to aim the draws for a rare event about Gaussian symbols.

The search is for the most likely point of the event (Hasofer and Lind's iteration). It may fail or
aim badly: that costs power, and never validity, since any shift is undone by its likelihood ratio.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate import Floats
from theorycheck.refute.simulation.draws import from_standard
from theorycheck.refute.simulation.structure import is_gaussian, random_symbols

MAX_COORDINATES = 900
STEP = 1e-5


def shifts_towards(
    scope: Floats, event: T.Term, happens: bool, seed: Sequence[int]
) -> dict[T.Term, np.ndarray] | None:
    """Means for the standard coordinates, under which the event is as likely as not."""
    event, symbols = T.oriented(event), random_symbols(event)
    if event.op not in (T.LE, T.LT) or not all(map(is_gaussian, symbols)):
        return None
    sizes = [scope.size(symbol.shape) for symbol in symbols]
    ends = np.cumsum([math.prod(size) for size in sizes])
    if ends[-1] > MAX_COORDINATES:
        return None

    def split(points: np.ndarray) -> dict[T.Term, np.ndarray]:
        blocks = np.split(points, ends[:-1], axis=-1)
        shaped = (b.reshape(*b.shape[:-1], *size) for b, size in zip(blocks, sizes, strict=True))
        return dict(zip(symbols, shaped, strict=True))

    def depth(points: np.ndarray) -> np.ndarray:
        values = {x: from_standard(scope, x, u) for x, u in split(points).items()}
        inside = scope.given(values).value(event.args[1] - event.args[0]).reshape(-1)
        return inside if happens else -inside

    rng = np.random.default_rng(seed)
    point = rng.standard_normal(ends[-1])
    for _ in range(8):
        levels = depth(np.vstack([point, point + STEP * np.eye(len(point))]))
        slope = (levels[1:] - levels[0]) / STEP
        if not 0 < slope @ slope < np.inf:
            return None
        point = (slope @ point - levels[0]) / (slope @ slope) * slope
    # In many dimensions the noise around that point goes part of the way by itself.
    noise = rng.standard_normal((64, len(point)))
    for share in np.linspace(0.5, 1.3, 9):
        if np.mean(depth(share * point + noise) >= 0) >= 0.3:
            return split(share * point)
    return None
