"""Ridge regression along a whole learning curve, for the price of a few fits.

`nested` takes any data. `gaussian_errors` needs a design of independent standard normal entries.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from numpy.random import Generator
from scipy.linalg import blas, lapack

from theorycheck.fast.gaussian import chi_squared

Design = Callable[[Generator, tuple[int, int]], np.ndarray]
"""Draws a matrix of the given shape, with independent rows."""

# A Cholesky pivot this far below its diagonal entry has lost most of its digits.
_SMALLEST_PIVOT = 1e-11
_LARGEST_LEVERAGE = 1e9
_SHORTEST_RUN = 4


def fit(x: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    """One fit by the SVD, for each column of y. A penalty of 0 gives the solution of least norm."""
    left, values, right = np.linalg.svd(x, full_matrices=False)
    kept = values > np.finfo(float).eps * max(x.shape) * values[0]
    gains = values[kept] / (values[kept] ** 2 + penalty)
    return right[kept].T @ (gains[:, None] * (left[:, kept].T @ y))


def nested(
    x: np.ndarray, y: np.ndarray, sizes: Sequence[int], penalties: Sequence[float]
) -> np.ndarray:
    """Fits to the first n rows, for each n of the increasing `sizes` and each column of y.

    The result is an array (penalties, sizes, p, columns). Up to n = p, one Cholesky factor of
    XXᵀ + λI serves every n, since its leading blocks are the factors for fewer rows. Beyond p, XᵀX
    is updated, and one factor of it serves a run of close sizes. A system that is too near to
    singular is left to the SVD.
    """
    p = x.shape[1]
    fits = np.empty((len(penalties), len(sizes), p, y.shape[1]))
    gram, pull, seen, start = np.zeros((p, p), order="F"), np.zeros((p, y.shape[1])), 0, 0
    for run in _runs(sizes, p):
        if run[0] <= p:
            rows = x[: run[-1]]
            kernel = blas.dsyrk(1, rows.T, trans=1, lower=1)
            found = [_dual_fits(kernel, lam, rows, y[: run[-1]], run) for lam in penalties]
        else:
            gram = blas.dsyrk(1, x[seen : run[0]].T, 1, gram, lower=1, overwrite_c=1)
            pull += x[seen : run[0]].T @ y[seen : run[0]]
            seen = run[0]
            found = [_primal_fits(gram, lam, pull, x, y, run) for lam in penalties]
        for row, penalty, quick in zip(fits, penalties, found, strict=True):
            by_svd = (fit(x[:n], y[:n], penalty) for n in run)
            row[start : start + len(run)] = list(by_svd) if quick is None else quick
        start += len(run)
    return fits


def _runs(sizes: Sequence[int], p: int) -> Iterator[Sequence[int]]:
    """The sizes, in groups that are cheaper to fit together than apart."""
    start = 0
    while start < len(sizes):
        end = bisect_right(sizes, p if sizes[start] <= p else sizes[start] + 0.7 * p)
        if sizes[start] > p and end - start < _SHORTEST_RUN:
            end = start + 1
        yield sizes[start:end]
        start = end


def _factor(gram: np.ndarray, penalty: float) -> np.ndarray | None:
    """The lower Cholesky factor of gram + penalty I, unless it is unreliable."""
    shifted = gram.copy(order="F")
    diagonal = shifted.ravel(order="F")[:: len(gram) + 1]
    diagonal += penalty
    floor = _SMALLEST_PIVOT * diagonal
    factor, failed = lapack.dpotrf(shifted, lower=1, clean=0, overwrite_a=1)
    return None if failed or np.count_nonzero(diagonal * diagonal < floor) else factor


def _dual_fits(
    kernel: np.ndarray, penalty: float, x: np.ndarray, y: np.ndarray, sizes: Sequence[int]
) -> np.ndarray | None:
    if (factor := _factor(kernel, penalty)) is None:
        return None
    whitened = blas.dtrsm(1, factor, y, lower=1)
    used = np.arange(len(x))[:, None] < sizes
    sides = (used[:, :, None] * whitened[:, None, :]).reshape(len(x), -1)
    weights = blas.dtrsm(1, factor, sides, lower=1, trans_a=1)
    return (x.T @ weights).reshape(x.shape[1], len(sizes), -1).swapaxes(0, 1)


def _primal_fits(
    gram: np.ndarray,
    penalty: float,
    pull: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    sizes: Sequence[int],
) -> np.ndarray | None:
    """With LLᵀ the first size's system, later rows XL⁻ᵀ are a ridge problem with a penalty of 1."""
    if (factor := _factor(gram, penalty)) is None:
        return None
    first = lapack.dpotrs(factor, pull, lower=1)[0]
    if len(sizes) == 1:
        return first
    later = slice(sizes[0], sizes[-1])
    rows = blas.dtrsm(1, factor, x[later], side=1, lower=1, trans_a=1)
    kernel, added = blas.dsyrk(1, rows, lower=1), [n - sizes[0] for n in sizes]
    # A later row far outside the spread of the first ones would swamp that penalty.
    if kernel.trace() > _LARGEST_LEVERAGE:
        return None
    if (moves := _dual_fits(kernel, 1, rows, y[later] - x[later] @ first, added)) is None:
        return None
    flat = blas.dtrsm(1, factor, moves.swapaxes(0, 1).reshape(len(first), -1), lower=1, trans_a=1)
    return first + flat.reshape(len(first), len(sizes), -1).swapaxes(0, 1)


def sampled_errors(
    rng: Generator,
    count: int,
    p: int,
    sizes: Sequence[int],
    penalties: Sequence[float],
    sigma: float = 1.0,
    design: Design = Generator.standard_normal,
) -> np.ndarray:
    """Draws of ‖ŵ - w*‖², ‖w̄ - w*‖² and ‖ŵ - w̄‖²: an array (count, 3, penalties, sizes).

    w* is a random unit vector, the noise is Gaussian, and w̄ is the fit to the noiseless targets.
    All sizes of one draw share their first rows.
    """
    errors = np.empty((count, 3, len(penalties), len(sizes)))
    for draw in errors:
        x, truth = design(rng, (sizes[-1], p)), rng.standard_normal(p)
        truth /= np.linalg.norm(truth)
        targets = np.column_stack([x @ truth, sigma * rng.standard_normal(len(x))])
        fits = nested(x, targets, sizes, penalties)
        parts = fits[..., 0] - truth, fits[..., 1]
        draw[:] = [np.vecdot(part, part) for part in (parts[0] + parts[1], *parts)]
    return errors


def gaussian_errors(
    rng: Generator,
    count: int,
    p: int,
    sizes: Sequence[int],
    penalties: Sequence[float],
    sigma: float = 1.0,
) -> np.ndarray:
    """What `sampled_errors` gives for a Gaussian design, with independent draws for each size.

    Bidiagonalising X from the direction of w* gives an equivalent regression, with w* = e₁, the
    same law of noise, and independent chi variables on two diagonals. It is solved in O(p).
    The penalties must be positive.
    """
    n = np.asarray(sizes)
    rows = (
        (
            chi_squared(rng, n - i, count),
            chi_squared(rng, np.where(i < n, p - 1 - i, 0), count),
            rng.normal(0, sigma, (len(n), count)),
        )
        for i in range(min(p, max(sizes) + 1))
    )
    return np.moveaxis(bidiagonal_errors(rows, np.reshape(penalties, (-1, 1, 1))), -1, 0)


def bidiagonal_errors(rows: Iterable[tuple[np.ndarray, ...]], penalty: np.ndarray) -> np.ndarray:
    """The three errors for w* = e₁ and an upper bidiagonal design, in one pass.

    Each row is its two entries, squared, and its noise. BᵀB + λI = LDLᵀ comes from the differential
    qd recurrence, which subtracts nothing, so a tiny λ costs no accuracy. Back substitution would
    give x_i = multiplier · x_{i+1} + part. So the sum of squares so far is a quadratic in x_{i+1},
    and only its coefficients are carried along.
    """
    spare, bias_side = penalty, -penalty
    zero = np.zeros(())
    noise_side = curvature = bias_slope = noise_slope = bias = variance = cross = zero
    for a2, b2, noise in rows:
        a, b, inverse = np.sqrt(a2), np.sqrt(b2), 1 / (a2 + spare)
        multiplier, share = -(a * b) * inverse, spare * inverse
        bias_part, noise_part = bias_side * inverse, (a * noise + noise_side) * inverse
        curvature = curvature + 1
        bias_pull = curvature * bias_part + bias_slope
        noise_pull = curvature * noise_part + noise_slope
        bias = bias + bias_part * (bias_pull + bias_slope)
        variance = variance + noise_part * (noise_pull + noise_slope)
        cross = cross + bias_part * noise_pull + noise_part * bias_slope
        bias_slope, noise_slope = multiplier * bias_pull, multiplier * noise_pull
        curvature = curvature * multiplier * multiplier
        bias_side = multiplier * bias_side
        noise_side = multiplier * noise_side + (b * noise) * share
        spare = penalty + b2 * share
    return np.stack([bias + variance + 2 * cross, bias, variance])
