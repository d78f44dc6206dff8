"""Means as finite weighted sums, in either interpreter.

A law with finite support is its own rule. Gaussians have a sparse rule on integer nodes, with
signed rational weights, that is exact for polynomials up to a given degree: Stirling's
interpolation formula in central differences, averaged term by term.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate import Exact, Floats, TooLarge
from theorycheck.refute.simulation import draws
from theorycheck.refute.simulation.structure import plain_law
from theorycheck.rigorous import matrices, numbers
from theorycheck.terms.cdfs import binomial_mass

MAX_ATOMS = 4096
MAX_FLOATS = 3_000_000

FINITE = (T.BERNOULLI, T.RADEMACHER, T.BINOMIAL_LAW)


class Atoms(NamedTuple):
    """Floats have one more leading axis than their scope, and rigorous values are sequences."""

    weights: Any
    values: dict[T.Term, Any]


def weighted(scope: Any, atoms: Atoms, function: Callable[[Any], Any]) -> Any:
    """The weighted sum of `function(inner scope)`. An atom without weight is not looked at."""
    if isinstance(scope, Floats):
        terms = atoms.weights * function(scope.given(atoms.values))
        return np.where(atoms.weights == 0, 0, terms).sum(axis=0)
    return sum(
        matrices.scalar(weight) * function(scope.given({x: v[k] for x, v in atoms.values.items()}))
        for k, weight in enumerate(atoms.weights)
        if not weight == 0  # noqa: SIM201 (a ball may be neither equal nor unequal)
    )


def in_front(scope: Floats, array: np.ndarray) -> np.ndarray:
    """An array (count, rows, cols) with its first axis before all those of the batch."""
    return array.reshape(len(array), *[1] * len(scope.batch), *array.shape[1:])


def _afford(scope: Any, count: float, entries: int) -> None:
    members = math.prod(scope.batch) if isinstance(scope, Floats) else 1
    if count > MAX_ATOMS or count * members * entries > MAX_FLOATS:
        raise TooLarge("there are too many outcomes to list")


def finite_atoms(scope: Any, symbol: T.Term) -> Atoms:
    """Every outcome of a symbol whose entries are independent Bernoulli, sign or binomial draws."""
    law, (rows, cols) = plain_law(symbol), scope.size(symbol.shape)
    trials = law.args[0] if law.op is T.BINOMIAL_LAW else T.as_term(1)
    chance = law.args[-1] if law.args else T.as_term(Fraction(1, 2))
    n, q = scope.value(trials), scope.value(chance)
    exact = isinstance(scope, Exact)
    most = numbers.integer(n[0, 0]) if exact else round(min(np.nanmax(n, initial=0), MAX_ATOMS))
    _afford(scope, (most + 1) ** min(rows * cols, 20), rows * cols)
    counts = np.array(list(itertools.product(range(most + 1), repeat=rows * cols)))
    outcomes = (2 * counts - 1 if law.op is T.RADEMACHER else counts).reshape(-1, rows, cols)
    if exact:
        masses = [binomial_mass(k, most, q[0, 0]) for k in range(most + 1)]
        weights = [math.prod(masses[k] for k in row) for row in counts]
        return Atoms(weights, {symbol: [matrices.from_numbers(x.tolist()) for x in outcomes]})
    table = _binomial_masses(in_front(scope, np.arange(most + 1.0)[:, None, None]), n, q)
    product = math.prod(table[column] for column in counts.T)
    return Atoms(product, {symbol: in_front(scope, outcomes.astype(float))})


def _binomial_masses(k: np.ndarray, n: np.ndarray, q: np.ndarray) -> np.ndarray:
    from scipy.special import gammaln, xlog1py, xlogy

    ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return np.where(k > n, 0, np.exp(ways + xlogy(k, q) + xlog1py(n - k, -q)))


def _difference_weight(order: int) -> Fraction:
    """E[U²(U² - 1)...(U² - (order - 1)²)] / (2·order)! for a standard normal U."""
    polynomial = [1]
    for j in range(order):
        polynomial = [
            a - j * j * b for a, b in zip([0, *polynomial], [*polynomial, 0], strict=True)
        ]
    mean = sum(c * math.prod(range(1, 2 * k, 2)) for k, c in enumerate(polynomial))
    return Fraction(mean, math.factorial(2 * order))


@lru_cache(maxsize=64)
def gaussian_rule(dimension: int, half_degree: int) -> tuple[np.ndarray, list[Fraction]]:
    """Nodes and weights that give the mean of any polynomial of degree 2·half_degree + 1."""
    stencils = [
        [
            (j, _difference_weight(k) * (-1) ** (k + j) * math.comb(2 * k, k + j))
            for j in range(-k, k + 1)
        ]
        for k in range(half_degree + 1)
    ]
    weights: dict[tuple[tuple[int, int], ...], Fraction] = {}
    for total in range(half_degree + 1):
        for axes in itertools.combinations_with_replacement(range(dimension), total):
            orders = Counter(axes)
            for steps in itertools.product(*(stencils[k] for k in orders.values())):
                node = tuple((axis, j) for axis, (j, _) in zip(orders, steps, strict=True) if j)
                weights[node] = weights.get(node, 0) + math.prod(
                    (w for _, w in steps), start=Fraction(1)
                )
    nodes = np.zeros((len(weights), dimension), dtype=int)
    for row, node in zip(nodes, weights, strict=True):
        for axis, j in node:
            row[axis] = j
    return nodes, list(weights.values())


def gaussian_atoms(scope: Any, symbols: Sequence[T.Term], degree: int) -> Atoms:
    """A rule for polynomials of that degree in independent Gaussian symbols."""
    sizes = [scope.size(symbol.shape) for symbol in symbols]
    ends = np.cumsum([rows * cols for rows, cols in sizes])
    dimension, half = int(ends[-1]), degree // 2
    if half > 8:
        raise TooLarge("the polynomial has too high a degree")
    count = sum(2**k * math.comb(dimension, k) * math.comb(half, k) for k in range(half + 1))
    _afford(scope, count, dimension)
    nodes, weights = gaussian_rule(dimension, half)
    scope.budget.spend(count / 1000)
    values: dict[T.Term, Any] = {}
    for symbol, size, block in zip(symbols, sizes, np.split(nodes, ends[:-1], axis=1), strict=True):
        standard = block.reshape(-1, *size)
        if isinstance(scope, Floats):
            values[symbol] = draws.from_standard(scope, symbol, in_front(scope, 1.0 * standard))
        else:
            mean, covariance = map(scope.value, plain_law(symbol).args)
            root = _triangular_root(covariance)
            units = (matrices.from_numbers(u.tolist()) for u in standard)
            values[symbol] = [mean + (root * u if root.size == 1 else root @ u) for u in units]
    if isinstance(scope, Floats):
        return Atoms(in_front(scope, np.array(weights, dtype=float)[:, None, None]), values)
    return Atoms([numbers.rational(weight) for weight in weights], values)


def semidefinite_factors(covariance: matrices.Matrix) -> tuple[matrices.Matrix, list[Any]]:
    """L and d with covariance = L diag(d) Lᵀ, for a semidefinite matrix that may be singular."""
    rest, lower, pivots = covariance, matrices.identity(len(covariance)), []
    for k in range(len(covariance)):
        pivots.append(rest[k, k])
        if numbers.sign(rest[k, k]):
            lower[k:, [k]] = rest[k:, [k]] / matrices.scalar(rest[k, k])
            rest = rest - lower[:, [k]] * rest[[k]]
    return lower, pivots


def _triangular_root(covariance: matrices.Matrix) -> matrices.Matrix:
    lower, pivots = semidefinite_factors(covariance)
    return lower * matrices.from_entries(map(numbers.nonnegative_root, pivots), 1, len(pivots))
