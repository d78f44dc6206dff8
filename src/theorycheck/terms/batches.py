"""Linear algebra on batches of float matrices. An undefined member gives NaN, not an error."""

from __future__ import annotations

from functools import reduce

import numpy as np

MATRIX = (-2, -1)


def _is_scalar(a: np.ndarray) -> bool:
    """Most values are, and a reduction costs several times what an entrywise function does."""
    return a.shape[-2:] == (1, 1)


def undefined(*arrays: np.ndarray) -> np.ndarray:
    masks = [
        np.isnan(a) if _is_scalar(a) else np.logical_or.reduce(np.isnan(a), MATRIX, keepdims=True)
        for a in arrays
    ]
    return reduce(np.logical_or, masks)


def all_or_nothing(a: np.ndarray) -> np.ndarray:
    """A matrix with one undefined entry is undefined as a whole."""
    return np.where(undefined(a), np.nan, a)


def finite(a: np.ndarray) -> np.ndarray:
    """`a` with zeros for what LAPACK would choke on. Pass the result through `unless_infinite`."""
    return np.where(np.isfinite(a), a, 0)


def unless_infinite(a: np.ndarray, result: np.ndarray) -> np.ndarray:
    return np.where(np.isfinite(a).all(axis=MATRIX, keepdims=True), result, np.nan)


def total(a: np.ndarray) -> np.ndarray:
    if a.size < 1000 or a.dtype != float:
        return np.add.reduce(a, MATRIX, keepdims=True)
    return np.einsum("...ij->...", a)[..., None, None]  # which is quicker along short axes


def largest_entry(a: np.ndarray) -> np.ndarray:
    entries = a.shape[-2] * a.shape[-1]
    if entries == 1:
        return abs(a)
    if not 0 < entries <= 16:
        return np.maximum.reduce(abs(a), MATRIX, keepdims=True, initial=0)
    # NumPy is slow along short axes, so the members are laid along the last one.
    across = np.abs(a.reshape(-1, entries).T, order="C")
    return np.maximum.reduce(across).reshape(*a.shape[:-2], 1, 1)


def inverse(a: np.ndarray) -> np.ndarray:
    singular = np.linalg.slogdet(finite(a)).sign[..., None, None] == 0
    result = np.linalg.inv(np.where(singular, np.eye(a.shape[-1]), finite(a)))
    return unless_infinite(a, np.where(singular, np.nan, result))


def eigenvalues(a: np.ndarray) -> np.ndarray:
    """Those of the symmetric part, as a column, largest first."""
    return unless_infinite(a, np.linalg.eigvalsh(finite(a / 2 + a.mT / 2))[..., ::-1, None])


def singular_values(a: np.ndarray) -> np.ndarray:
    return unless_infinite(a, np.linalg.svd(finite(a), compute_uv=False)[..., None])


# Singular values below this share of the largest are rounding, and count as zero.
NEGLIGIBLE = 1e-12


def rank(a: np.ndarray) -> np.ndarray:
    values = singular_values(a)
    return unless_infinite(a, total(values > NEGLIGIBLE * values[..., :1, :]))


def pseudo_inverse(a: np.ndarray) -> np.ndarray:
    return unless_infinite(a, np.linalg.pinv(finite(a), rtol=NEGLIGIBLE))


def power(a: np.ndarray, exponent: np.ndarray) -> np.ndarray:
    """Integer powers of any square matrix, and real powers of a semidefinite one."""
    result = np.full(np.broadcast_shapes(a.shape, exponent.shape), np.nan)
    whole = exponent == np.round(exponent)
    for count in sorted(set(exponent[whole & (abs(exponent) < 1e6)].tolist())):
        repeated = np.linalg.matrix_power(a if count >= 0 else inverse(a), int(abs(count)))
        result = np.where(exponent == count, repeated, result)
    if not whole.all():
        values, vectors = np.linalg.eigh(finite(a))
        values = values[..., None, :]
        values = np.where(values > NEGLIGIBLE * largest_entry(values), values, 0)
        spectral = unless_infinite(a, (vectors * values**exponent) @ vectors.mT)
        result = np.where(whole, result, spectral)
    return np.where(undefined(a), np.nan, result)


def pick(a: np.ndarray, index: np.ndarray, axis: int) -> np.ndarray:
    """Row (`axis` -2) or column (-1) number `index`, from 1, in each member of a batch."""
    valid = (index >= 1) & (index <= a.shape[axis])
    position = np.where(valid, index - 1, 0).round().astype(np.intp)
    depth = max(a.ndim, position.ndim)
    a, position = (x.reshape((1,) * (depth - x.ndim) + x.shape) for x in (a, position))
    return np.where(valid, np.take_along_axis(a, position, axis), np.nan)
