"""Matrices of rigorous numbers, held as two-dimensional NumPy arrays of objects."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from theorycheck.rigorous import numbers
from theorycheck.rigorous.numbers import ONE, ZERO, Number, Unknown

Matrix = Any  # np.ndarray of dtype object, always two-dimensional


def filled(rows: int, cols: int, value: Number) -> Matrix:
    array = np.empty((rows, cols), dtype=object)
    array.fill(value)
    return array


def scalar(value: Number) -> Matrix:
    return filled(1, 1, value)


def from_entries(entries: Iterable[Number], rows: int, cols: int) -> Matrix:
    return np.fromiter(entries, dtype=object, count=rows * cols).reshape(rows, cols)


def entrywise(function: Callable[..., Number]) -> Callable[..., Matrix]:
    return lambda *arrays: np.frompyfunc(function, len(arrays), 1)(*arrays)


def from_numbers(values: Any) -> Matrix:
    """Integers, fractions or floats, read exactly. A flat list is a column."""
    array = np.array(values, dtype=object)
    array = array.reshape(array.shape[0] if array.ndim else 1, -1)
    return entrywise(lambda x: x if isinstance(x, fmpq | arb) else numbers.rational(x))(array)


def to_floats(a: Matrix) -> np.ndarray:
    return np.array([float(arb(x)) for x in a.flat]).reshape(a.shape)


def identity(size: int) -> Matrix:
    array = filled(size, size, ZERO)
    np.fill_diagonal(array, ONE)
    return array


def is_exact(a: Matrix) -> bool:
    return all(isinstance(x, fmpq) for x in a.flat)


def to_flint(a: Matrix) -> Any:
    return (fmpq_mat if is_exact(a) else arb_mat)(*a.shape, list(a.flat))


def from_flint(a: Any) -> Matrix:
    return from_entries(a.entries(), a.nrows(), a.ncols())


def product(a: Matrix, b: Matrix) -> Matrix:
    if a.size * b.shape[1] > 64 and is_exact(a) and is_exact(b):
        return from_flint(to_flint(a) * to_flint(b))
    return a @ b


def total(a: Matrix) -> Number:
    return sum(a.flat, ZERO)


def largest(values: Iterable[Number]) -> Number:
    return reduce(numbers.maximum, values)


def determinant(a: Matrix) -> Number:
    return to_flint(a).det()


def inverse(a: Matrix) -> Matrix:
    try:
        return from_flint(to_flint(a).inv())
    except ZeroDivisionError:
        raise Unknown("a matrix is too close to singular") from None


def is_zero(a: Matrix) -> bool:
    if any(x > 0 or x < 0 for x in a.flat):
        return False
    return all(numbers.sign(x) == 0 for x in a.flat)


def is_symmetric(a: Matrix) -> bool:
    return is_zero((a - a.T)[np.triu_indices(len(a), 1)])


def rank(a: Matrix) -> int:
    if is_exact(a):
        return int(to_flint(a).rank())
    return sum(numbers.sign(s) for s in singular_values(a))


def pseudo_inverse(a: Matrix) -> Matrix:
    """By a factorisation into full-rank parts: (CR)⁺ = Rᵀ(RRᵀ)⁻¹(CᵀC)⁻¹Cᵀ."""
    if not is_exact(a):
        if a.shape[0] < a.shape[1]:
            return pseudo_inverse(a.T).T
        return product(inverse(product(a.T, a)), a.T)
    echelon, count = to_flint(a).rref()
    if count == 0:
        return filled(a.shape[1], a.shape[0], ZERO)
    rows = from_flint(echelon)[:count]
    columns = a[:, [next(j for j, x in enumerate(row) if x != 0) for row in rows]]
    core = inverse(product(product(columns.T, a), rows.T))
    return product(product(rows.T, core), columns.T)


def _distinct_eigenvalues(a: Matrix) -> list[tuple[Number, int]]:
    """The roots of the characteristic polynomial of an exact symmetric matrix, and how often."""
    found: list[tuple[Number, int]] = []
    for factor, count in to_flint(a).charpoly().factor()[1]:
        if factor.degree() == 1:
            found.append((-factor[0] / factor[1], count))
        else:
            found.extend((root.real, count) for root, _ in factor.complex_roots())
    return found


def eigenvalues(a: Matrix) -> list[Number]:
    """Those of the symmetric part of `a`, largest first."""
    a = (a + a.T) / 2
    if not is_exact(a):
        # Weyl: each eigenvalue moves by at most the norm of the perturbation.
        # The centre lies on a grid, since roots that are far closer than that take ages to isolate.
        digits, exponent = arb(total(abs(a))).abs_upper().man_exp()
        step = arb(2) ** (exponent + digits.bit_length() - min(ctx.prec, 1024))
        centre = entrywise(lambda x: numbers.point((x / step).mid().floor().mid()))(a)
        centre = (centre + centre.T) / 2
        error = arb(0, arb(total(abs(a - centre * scalar(step)))).abs_upper())
        return [value * step + error for value in eigenvalues(centre)]
    roots = sorted(_distinct_eigenvalues(a), key=lambda root: arb(root[0]).mid(), reverse=True)
    for (higher, _), (lower, _) in pairwise(roots):
        numbers.sign(higher - lower)  # Unknown if two balls overlap, and so may be out of order
    return [value for value, count in roots for _ in range(count)]


def singular_values(a: Matrix) -> list[Number]:
    gram = product(a.T, a) if a.shape[0] >= a.shape[1] else product(a, a.T)
    return [numbers.nonnegative_root(value) for value in eigenvalues(gram)]


def is_semidefinite(a: Matrix, strictly: bool = False) -> bool:
    """Symmetric, with no negative eigenvalue (nor a zero one, if `strictly`)."""
    if is_exact(a):
        # Descartes: the roots are real, so they are nonnegative iff these signs never change.
        coefficients = to_flint(-a).charpoly().coeffs()
        nonnegative = is_symmetric(a) and all(c >= 0 for c in coefficients)
        return nonnegative and not (strictly and coefficients[0] == 0)
    if any(x > 0 or x < 0 for x in (a - a.T).flat):
        return False
    return numbers.sign(eigenvalues(a)[-1]) >= int(strictly) and is_symmetric(a)


def spectral_function(a: Matrix, function: Callable[[Number], Number]) -> Matrix:
    """f(A) for a symmetric A, as the polynomial that interpolates f on the eigenvalues."""
    if len(a) == 1:
        return scalar(function(a[0, 0]))
    if not is_exact(a):
        raise Unknown("a function of a matrix needs exact entries")
    unit = identity(len(a))
    nodes = [value for value, _ in _distinct_eigenvalues(a)]
    weights = [function(value) for value in nodes]
    for order in range(1, len(nodes)):
        for k in range(len(nodes) - 1, order - 1, -1):
            weights[k] = (weights[k] - weights[k - 1]) / (nodes[k] - nodes[k - order])
    result = unit * scalar(weights[-1])
    for node, weight in zip(nodes[-2::-1], weights[-2::-1], strict=True):
        result = product(result, a - unit * scalar(node)) + unit * scalar(weight)
    return result


def power(a: Matrix, exponent: Number) -> Matrix:
    if not numbers.is_integer(exponent):
        return spectral_function(a, lambda value: numbers.power(value, exponent))
    count = numbers.integer(exponent)
    if abs(count) > 10_000:
        raise Unknown("a matrix power is too high to compute")
    return from_flint(to_flint(a if count >= 0 else inverse(a)) ** abs(count))
