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


def _tridiagonal(rng: Generator, count: int, n: int, p: int) -> tuple[np.ndarray, np.ndarray]:
    """The diagonals of BᵀB, one draw in each row. B has the singular values of an n × p matrix."""
    steps = np.arange(min(n, p))
    main = chi_squared(rng, max(n, p) - steps, count).T
    upper = chi_squared(rng, min(n, p) - steps[1:], count).T
    beside = np.sqrt(main[:, :-1] * upper, order="C")
    main[:, 1:] += upper
    return np.ascontiguousarray(main), beside


def singular_values(
    rng: Generator, count: int, n: int, p: int, *, direct: bool = False
) -> np.ndarray:
    """Of an n × p matrix, largest first: an array (count, min(n, p))."""
    if direct:
        return _directly(rng, count, (n, p), np.linalg.svdvals)
    squares, beside = _tridiagonal(rng, count, n, p)
    if min(n, p) > 1:
        squares = np.array([lapack.dsterf(*pair)[0] for pair in zip(squares, beside, strict=True)])
    return np.sqrt(np.maximum(squares[:, ::-1], 0))


def extreme_singular_values(
    rng: Generator, count: int, n: int, p: int, *, direct: bool = False
) -> np.ndarray:
    """The largest and the smallest of the same matrix: an array (count, 2)."""
    size = min(n, p)
    # Bisection takes time in proportion to the size, and all eigenvalues to its square.
    if direct or size < 40:
        return singular_values(rng, count, n, p, direct=direct)[:, [0, -1]]
    by_index = 2
    squares = [
        [lapack.dstebz(main, beside, by_index, 0, 0, k, k, 0, "E")[1][0] for k in (size, 1)]
        for main, beside in zip(*_tridiagonal(rng, count, n, p), strict=True)
    ]
    return np.sqrt(np.maximum(squares, 0))
