"""Where a sequence seems to be going, from its values at geometrically growing sizes.

These are guesses with the drift allowed for. They may support a claim, and never refute one.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from theorycheck.evaluate.extrapolation import accelerated

# Steps that shrink faster than this add up to something finite.
_SHRINKS = 0.85


class Trend(NamedTuple):
    limit: float
    error: float
    """Infinite if the sequence is not settling."""


def trend(values: ArrayLike, noise: ArrayLike = 0) -> Trend:
    """Of at least four values, each of which may be off by its `noise`."""
    sequence = np.asarray(values, dtype=float)
    off = np.broadcast_to(noise, sequence.shape) + 1e-14 * abs(sequence)
    steps, blur = np.diff(sequence), off[1:] + off[:-1]
    if (abs(steps) <= blur)[-2:].all():
        # Noise may hide a drift as large as these steps.
        return Trend(sequence[-1], off[-1] + abs(steps[-2:]).sum())
    if not (abs(steps[-2:]) <= _SHRINKS * abs(steps[-3:-1]) + blur[-2:]).all():
        return Trend(sequence[-1], np.inf)
    with np.errstate(all="ignore"):
        ratio = np.clip(np.nan_to_num(steps[-1] / steps[-2]), 0, _SHRINKS)
        drift = steps[-1] * ratio / (1 - ratio)
        rough = Trend(sequence[-1] + drift, max(abs(drift), abs(steps[-1])) + off[-1] + blur[-1])
        if off[-1] > 1e-6 * abs(steps[-1]):
            return rough
        limit, error = accelerated(sequence)
    fine = Trend(float(limit), 4 * float(error) + off[-1])
    return fine if fine.error < rough.error and abs(limit - rough.limit) <= rough.error else rough


def growth(logarithms: ArrayLike) -> Literal["grows", "fades", "steady", "unclear"]:
    """Of a positive sequence, given the logarithms of at least six values. 0 is allowed."""
    values = np.asarray(logarithms, dtype=float)
    if (values[-3:] == -np.inf).all():
        return "fades"
    if not np.isfinite(values[-6:]).all():
        return "unclear"
    steps = np.diff(values[-4:])
    lasting = (abs(steps[1:]) > 0.8 * abs(steps[:-1])).all() and (abs(steps) > 0.01).all()
    if lasting and abs(np.sign(steps).sum()) == 3:
        return "grows" if steps[0] > 0 else "fades"
    if np.isfinite(trend(values[-6:]).error) or np.ptp(values[-6:]) < 0.01:
        return "steady"
    return "unclear"
