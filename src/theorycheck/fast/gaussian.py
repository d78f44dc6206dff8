"""Statistics of independent standard normal entries, drawn without drawing the entries.

Householder reflections take a Gaussian matrix to a bidiagonal one. Each reflection depends only on
entries that the later ones never see, so the two diagonals are independent chi variables
(Silverstein 1985). None of this holds for entries that are dependent, shifted or not Gaussian.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.linalg import lapack
from scipy.special import ndtri

_DIRECT_ENTRIES = 2**18


def _directly(
    rng: Generator, count: int, shape: tuple[int, ...], read: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """`read` of `count` whole arrays, made a few at a time."""
    step = max(_DIRECT_ENTRIES // int(np.prod(shape)), 1)
    blocks = (min(step, count - start) for start in range(0, count, step))
    return np.concatenate([read(rng.standard_normal((size, *shape))) for size in blocks])


def chi_squared(rng: Generator, degrees: np.ndarray, count: int) -> np.ndarray:
    """`count` draws along a new last axis. They are 0 where the degrees are not positive."""
    shapes = np.maximum(degrees, 0)[..., None] / 2
    return 2 * rng.standard_gamma(shapes, (*np.shape(degrees), count))


def norm(rng: Generator, count: int, n: int, *, direct: bool = False) -> np.ndarray:
    """The Euclidean norm of n entries."""
    if direct:
        return _directly(rng, count, (n,), lambda g: np.sqrt(np.vecdot(g, g)))
    return np.sqrt(chi_squared(rng, np.array(n), count))


def maximum(
    rng: Generator, count: int, p: int, *, absolute: bool = False, direct: bool = False
) -> np.ndarray:
    """The largest of p entries, or of their absolute values, by inverting its distribution."""
    if direct:
        return _directly(rng, count, (p,), lambda g: (abs(g) if absolute else g).max(axis=1))
    least_tail = -np.expm1(rng.standard_exponential(count) / -p)
    return -ndtri(least_tail / 2 if absolute else least_tail)


def _bidiagonal(rng: Generator, count: int, n: int, p: int) -> tuple[np.ndarray, np.ndarray]:
    """The squared diagonals of a matrix with the same singular values, one draw in each row."""
    steps = np.arange(min(n, p))
    degrees = max(n, p) - steps, min(n, p) - steps[1:]
    main, upper = (chi_squared(rng, each, count).T.copy() for each in degrees)
    return main, upper


def _kth(diagonal: np.ndarray, beside: np.ndarray, k: int, tolerance: float = 0) -> float:
    """The k-th least eigenvalue of a tridiagonal matrix, by bisection."""
    by_index = 2
    return lapack.dstebz(diagonal, beside, by_index, 0, 0, k, k, tolerance, "E")[1][0]


def bidiagonal_spectra(main: np.ndarray, upper: np.ndarray, ends_only: bool = False) -> np.ndarray:
    """Singular values, largest first, from squared diagonals."""
    size, diagonal = main.shape[1], main + np.pad(upper, ((0, 0), (1, 0)))
    pairs = zip(diagonal, np.sqrt(main[:, :-1] * upper), strict=True)
    # Bisection takes time in proportion to the size, and all eigenvalues to its square.
    if ends_only and size >= 40:
        squares = np.array([[_kth(*pair, size), _kth(*pair, 1)] for pair in pairs])
    else:
        squares = np.array([lapack.dsterf(*pair)[0][::-1] for pair in pairs]) if size > 1 else main
    values = np.sqrt(np.maximum(squares, 0))
    # BᵀB loses the digits of a tiny singular value. Golub and Kahan's form keeps them.
    for k in np.flatnonzero(squares[:, -1] < 1e-8 * squares[:, 0]):
        entries = np.sqrt(np.insert(main[k], np.arange(1, size), upper[k]))
        values[k, -1] = _kth(np.zeros(2 * size), entries, size + 1, np.finfo(float).tiny)
    return values[:, [0, -1]] if ends_only else values


def singular_values(
    rng: Generator, count: int, n: int, p: int, *, direct: bool = False
) -> np.ndarray:
    """Of an n × p matrix, largest first: an array (count, min(n, p))."""
    if direct:
        return _directly(rng, count, (n, p), np.linalg.svdvals)
    return bidiagonal_spectra(*_bidiagonal(rng, count, n, p))


def extreme_singular_values(
    rng: Generator, count: int, n: int, p: int, *, direct: bool = False
) -> np.ndarray:
    """The largest and the smallest of the same matrix: an array (count, 2)."""
    if direct:
        return _directly(rng, count, (n, p), lambda g: np.linalg.svdvals(g)[:, [0, -1]])
    return bidiagonal_spectra(*_bidiagonal(rng, count, n, p), ends_only=True)
