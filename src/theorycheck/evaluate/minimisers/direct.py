"""Fast float methods for the commonest problems: quadratics, the lasso and the l1 ball."""

from __future__ import annotations

import numpy as np

from theorycheck.evaluate.minimisers.program import Affine, Array, Problem, times
from theorycheck.fast import small_lasso
from theorycheck.terms import batches


def solve(problem: Problem, preference: Array) -> tuple[Array, Array] | None:
    """Minimisers, NaN where there are none, and which of them a general method should redo."""
    objective, inequalities = problem.objective, problem.inequalities
    if problem.equations or problem.has_curves or objective.quadratic is None:
        return None
    quadratic, pull = objective.quadratic, -objective.linear
    if not inequalities and not objective.peaks:
        return _quadratic(quadratic, pull, preference), np.zeros(len(pull), dtype=bool)
    if not inequalities and len(objective.peaks) == 1:
        weights, radius = _l1_weights(objective.peaks[0]), None
    elif len(inequalities) == 1 and not objective.peaks:
        ball = inequalities[0]
        if not ball.is_flat or ball.strict or len(ball.peaks) != 1 or ball.linear.any():
            return None
        weights, radius = _l1_weights(ball.peaks[0]), -ball.constant
    else:
        return None
    if weights is None:
        return None
    scaled = quadratic / (weights[:, :, None] * weights[:, None, :])
    x, redo = _lasso(scaled, pull / weights, radius)
    return x / weights, redo


def _l1_weights(peak: Affine) -> Array | None:
    """w, if the peak is the sum of w_j |x_j|."""
    _, groups, members, size = peak.slope.shape
    if (groups, members) != (size, 2) or peak.offset.any():
        return None
    slope = np.nan_to_num(peak.slope)
    weights = np.diagonal(slope[:, :, 0], axis1=1, axis2=2)
    opposite = (np.diagonal(slope[:, :, 1], axis1=1, axis2=2) == -weights).all()
    diagonal = np.count_nonzero(slope) == 2 * np.count_nonzero(weights)
    return abs(weights) if opposite and diagonal else None


def _quadratic(quadratic: Array, pull: Array, preference: Array) -> Array:
    inverse = batches.inverse(quadratic)
    x = times(inverse, pull)
    condition = (batches.largest_entry(inverse) * batches.largest_entry(quadratic))[:, 0, 0]
    singular = ~(condition < 1e12) & np.isfinite(quadratic).all(axis=(1, 2))
    if singular.any():
        matrix, wanted = quadratic[singular], pull[singular]
        inverse = np.linalg.pinv(matrix, rtol=1e-14, hermitian=True)
        least = times(inverse, wanted)
        bounded = _largest(times(matrix, least) - wanted) <= 1e-9 * _largest(wanted)
        free = preference - times(inverse @ matrix, preference)
        x[singular] = np.where(bounded, least + free * (_largest(free) > 1e-3), np.nan)
    return x


def _largest(vectors: Array) -> Array:
    return abs(vectors).max(axis=-1, keepdims=True)


def _lasso(quadratic: Array, pull: Array, radius: Array | None) -> tuple[Array, Array]:
    """The end of each lasso path, if it is optimal, and which ones are in doubt or not unique."""
    x, ends, dependent = small_lasso.follow(quadratic, pull, radius)
    level = ends[:, None]
    gradient = pull - times(quadratic, x)
    slack = 1e-12 * (abs(pull) + times(abs(quadratic), abs(x)))
    error = np.where(x == 0, abs(gradient) - level, abs(gradient - level * np.sign(x)))
    solved = (error <= slack).all(axis=1)
    if radius is not None:
        spare = radius - abs(x).sum(axis=1)
        solved &= np.where(level[:, 0] > 0, abs(spare), -spare) <= 1e-11 * radius
    tied = (dependent & (abs(gradient) >= level - slack)).any(axis=1)
    return np.where(solved[:, None], x, np.nan), ~solved | tied
