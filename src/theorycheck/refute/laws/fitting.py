"""Probabilities for given atoms, such that assumptions about moments hold exactly.

Once the means inside a variance or covariance are pinned to chosen values, an equation between
averages is linear in the probabilities: each atom contributes its own residual. Nonnegative least
squares, in floats, picks a few atoms out of many, and their probabilities are then solved for in
rationals. An equation that is not linear in its averages gets a law that misses it; the search
checks every assumption anyway.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate import Exact, Floats
from theorycheck.refute.simulation.structure import integrand
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.matrices import Matrix
from theorycheck.rigorous.numbers import Number


class Equation:
    """That `residual` has mean zero, on each set where the quantities `given` are constant."""

    def __init__(self, residual: T.Term, given: Sequence[T.Term] = ()) -> None:
        self.residual, self.given = residual, given


def equations(relation: T.Term, pinned: Callable[[T.Term], T.Term]) -> Iterator[Equation]:
    """For a relation taken as an equation. `pinned(x)` is what the mean of x is to be."""
    pins: list[T.Term] = []
    given: list[T.Term] = []

    def pointwise(term: T.Term, inside: bool) -> T.Term:
        if term.op is T.MEAN and inside:
            x = pointwise(term.args[0], inside)
            pins.append(x - pinned(x))
            return pinned(x)
        if term.op in T.AVERAGES:
            return pointwise(integrand(term), inside=True)
        if term.op is T.CONDITIONAL_MEAN:
            given.extend(term.args[1:])
            return pointwise(term.args[0], inside=True)
        return (
            term if term in term.free else term.with_args(pointwise(x, inside) for x in term.args)
        )

    residual = pointwise(relation.args[0] - relation.args[1], inside=False)
    yield Equation(residual, given)
    yield from map(Equation, dict.fromkeys(pins))


def _rows(residuals: np.ndarray, labels: np.ndarray, diagonal: bool) -> np.ndarray:
    """(equations, atoms), from residuals (atoms, rows, cols)."""
    if diagonal and residuals.shape[1] == residuals.shape[2]:
        residuals = np.diagonal(residuals, axis1=1, axis2=2)
    flat = residuals.reshape(len(residuals), -1).T
    return np.concatenate([np.where(labels == label, flat, 0) for label in np.unique(labels)])


def probabilities(
    system: Sequence[Equation],
    atoms: Mapping[T.Term, np.ndarray],
    scopes: tuple[Floats, Exact],
    reserved: Sequence[Number],
    repeated: bool,
    rng: np.random.Generator,
) -> dict[int, Number] | None:
    """By the index of the atom. The first few atoms get at least the `reserved` probabilities.

    If entries are `repeated` independent copies, each atom holds one value in all of them. That is
    right for the diagonal of a covariance, and independence sees to the rest.
    """
    from scipy.optimize import nnls

    count = len(next(iter(atoms.values())))
    floats = scopes[0].given({x: values.astype(float) for x, values in atoms.items()})

    def each(term: T.Term) -> np.ndarray:
        value = floats.value(term)
        return np.broadcast_to(value, (count, *value.shape[-2:]))

    def labels_of(given: Sequence[T.Term]) -> np.ndarray:
        keys = [np.zeros((count, 1)), *(each(x).reshape(count, -1).round(10) for x in given)]
        return np.unique(np.hstack(keys), axis=0, return_inverse=True)[1].reshape(-1)

    labels = [labels_of(e.given) if e.given else np.zeros(count) for e in system]
    blocks = [_rows(each(e.residual), k, repeated) for e, k in zip(system, labels, strict=True)]
    rows = np.vstack([np.ones(count), *blocks])
    if not np.isfinite(rows).all():
        return None
    rows /= np.maximum(abs(rows).max(axis=1, keepdims=True), 1e-9)
    target = np.eye(len(rows))[0] - rows[:, : len(reserved)] @ np.array(reserved, dtype=float)
    try:
        # The scale of a column decides how early it is tried, and so which solution is found.
        solution, misfit = nnls(rows * rng.uniform(0.1, 1, count), target)
    except RuntimeError:
        return None
    scopes[1].budget.spend(0.2 + rows.size / 5000)
    if misfit > 1e-10:
        return None

    support = np.flatnonzero(solution > 1e-12).tolist()
    used = support + list(range(len(reserved)))
    inner = [scopes[1].given({x: values[k] for x, values in atoms.items()}) for k in used]
    blocks = [
        _rows(np.stack([scope.value(e.residual) for scope in inner]), k[used], repeated)
        for e, k in zip(system, labels, strict=True)
    ]
    solved = _solved(np.vstack([np.ones(len(used), dtype=object), *blocks]), len(support), reserved)
    if solved is None:
        return None
    weights: dict[int, Number] = {}
    for k, weight in zip(used, [*solved, *reserved], strict=True):
        weights[k] = weights.get(k, numbers.ZERO) + weight
    return {k: weight for k, weight in weights.items() if weight != 0}


def _solved(rows: Matrix, unknowns: int, reserved: Sequence[Number]) -> list[Any] | None:
    """Nonnegative weights for the first columns, so that row 0 sums to 1 and the others to 0."""
    rows = matrices.from_numbers(rows)
    if not matrices.is_exact(rows):
        return None
    target = matrices.identity(len(rows))[:, :1]
    if reserved:
        target = target - rows[:, unknowns:] @ matrices.from_numbers(list(reserved))
    echelon, rank = matrices.to_flint(np.hstack([rows[:, :unknowns], target])).rref()
    if rank != unknowns or not unknowns or echelon[rank - 1, rank - 1] != 1:
        return None
    weights = [echelon[k, unknowns] for k in range(unknowns)]
    return weights if all(weight >= 0 for weight in weights) else None
