"""Estimates of any term with averages in it, with standard errors, for a batch of instances.

Each sampled average comes in replicates: the mean of all draws, then the means with one group of
draws left out. The rest of the term is computed for every replicate, and the spread is the
jackknife's standard error. All averages share their draws, so close quantities compare precisely.
These errors are asymptotic: they guide the search and may support a claim, and never refute one.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.evaluate import Floats, Solver, TooLarge
from theorycheck.refute.simulation import intervals
from theorycheck.refute.simulation.draws import Source
from theorycheck.refute.simulation.shortcuts import for_sampling, seen_by_extremes
from theorycheck.refute.simulation.structure import integrand, random_symbols
from theorycheck.rigorous.numbers import Unknown

GROUPS = 32
CHUNK_NUMBERS = 400_000
MAX_KEPT_NUMBERS = 6_000_000

_AXES = T.real(r"\text{axes of the batch}")

# The interpreter charges by the entry, which is far too little for a factorisation.
_SPECTRA = [T.SIGMA_MAX, T.SIGMA_MIN, T.SINGULAR_VALUE, T.SPECTRAL, T.NUCLEAR, T.RANK]
_SPECTRA += [T.LAMBDA_MAX, T.LAMBDA_MIN, T.EIGENVALUE, T.PSEUDO_INVERSE, T.MATRIX_POWER]
_WORK_AN_ENTRY = {**dict.fromkeys(_SPECTRA, 5e-5), T.INVERSE: 3e-5, T.DETERMINANT: 5e-6}


def in_chunks(
    scope: Floats, body: T.Term, source: Source, count: int, read: Callable[[Floats], np.ndarray]
) -> np.ndarray:
    """`read(scope with draws)` for `count` draws of the symbols of `body`, a few at a time."""
    symbols = random_symbols(body)
    skipped = [x for x in seen_by_extremes(scope, body) if x not in source.shifts]
    parts = [t for t in T.subterms(body) if T.is_random(t) and t.kind is T.Kind.VALUE]
    parts = [t for t in parts if not any(x is t or x in t.args for x in skipped)]
    members = math.prod(scope.batch)
    if count * members * math.prod(scope.size(body.shape)) > MAX_KEPT_NUMBERS:
        raise TooLarge("there are too many draws to keep")
    widest = max((math.prod(scope.size(t.shape)) for t in parts), default=1)
    widest = max([widest, *(2 * min(scope.size(x.shape)) for x in skipped)])
    step = max(CHUNK_NUMBERS // (widest * members), 1)
    factored = [(t.args[0], _WORK_AN_ENTRY[t.op]) for t in parts if t.op in _WORK_AN_ENTRY]
    chunks = []
    for start in range(0, count, step):
        size = min(step, count - start)
        inner = source.draw(scope, symbols, size, skipped)
        values = read(inner)
        for matrix, work in factored:
            copies = size * (members if _varies(scope, matrix) else 1)
            scope.budget.spend(copies * (5e-4 + work * math.prod(scope.size(matrix.shape))))
        shape = np.broadcast_shapes(values.shape, (size, *[1] * (len(scope.batch) + 2)))
        chunks.append(np.broadcast_to(values, shape))
        scope.budget.spend(chunks[-1].size / 50_000)
    return np.concatenate(chunks)


def _varies(scope: Floats, term: T.Term) -> bool:
    """Whether the term may differ between the members of the batch."""
    sizes = {t for s in term.free for d in s.shape for t in T.dim_term(d).free}
    return any(s.op is not T.RANDOM and s not in sizes for s in term.free)


def standard_error(replicates: np.ndarray) -> np.ndarray:
    return math.sqrt(GROUPS - 1) * replicates[1:].std(axis=0)


class Simulation:
    """One look, with `count` draws, at instances whose values have one leading axis."""

    def __init__(
        self,
        values: Mapping[T.Term, Any],
        solvers: Mapping[T.Operator, Solver],
        seed: Sequence[int],
        count: int,
        budget: Budget,
        members: int = 1,
    ) -> None:
        self.count = max(count // GROUPS, 1) * GROUPS
        self.sampled = False
        """Whether any average lacked an exact method."""
        self.heavy = np.zeros(1, dtype=bool)
        """For each instance, whether some average had tails too heavy for its standard error."""
        self._seed, self._exact = seed, solvers
        self._inner = {**solvers, **dict.fromkeys(T.AVERAGES, self._inner_average)}
        outer = {**solvers, **dict.fromkeys(T.AVERAGES, self._replicated_average)}
        self._scope = Floats(
            {**values, _AXES: np.zeros((GROUPS + 1, members, 1, 1))}, outer, budget
        )

    def replicates(self, term: T.Term) -> np.ndarray:
        """An array (1 + GROUPS, instances, rows, cols)."""
        value = self._scope.value(term)
        return np.broadcast_to(value, (*self._scope.batch, *value.shape[-2:]))

    def _exactly(self, scope: Floats, term: T.Term) -> np.ndarray | None:
        try:
            value = self._exact[term.op](scope, term)
        except Unknown:
            return None
        return None if np.isnan(value).all() else value

    def _draws(self, scope: Floats, term: T.Term) -> np.ndarray:
        self.sampled = True
        body = for_sampling(integrand(term))
        return in_chunks(scope, body, Source(self._seed), self.count, lambda s: s.value(body))

    def _inner_average(self, scope: Floats, term: T.Term) -> np.ndarray:
        scope = self._apart(scope, term)
        exact = self._exactly(scope, term)
        return self._draws(scope, term).mean(axis=0) if exact is None else exact

    def _apart(self, scope: Floats, term: T.Term) -> Floats:
        """A scope with only the axes that the term depends on."""
        values = {symbol: scope.value(symbol) for symbol in T.free_symbols(term)}
        if any(symbol.op is T.FUNCTION for symbol in values):
            values[_AXES] = np.zeros((self._scope.batch[-1], 1, 1))
        return Floats(values, self._inner, scope.budget)

    def _replicated_average(self, scope: Floats, term: T.Term) -> np.ndarray:
        scope = self._apart(scope, term)
        if (exact := self._exactly(scope, term)) is not None:
            return exact
        draws = self._draws(scope, term)
        draws = draws.reshape(len(draws), *[1] * (5 - draws.ndim), *draws.shape[1:])
        groups = draws.reshape(GROUPS, -1, *draws.shape[1:]).mean(axis=1)
        mean = groups.mean(axis=0, keepdims=True)
        left_out = (GROUPS * mean - groups) / (GROUPS - 1)
        if integrand(term).op is T.INDICATOR:
            # An event that was never seen may still have a probability of about 1/count.
            signs = np.resize([1, -1], GROUPS).reshape(-1, *[1] * (draws.ndim - 1))
            left_out = left_out + signs / (self.count * math.sqrt(GROUPS - 1))
        else:
            estimate = intervals.approximate(draws)
            others = tuple(axis for axis in range(draws.ndim - 1) if axis != draws.ndim - 4)
            # Draws that are all zero may have missed whatever the mean is made of.
            empty = ((estimate.error == 0) & (estimate.mean == 0)).all(axis=others)
            self.heavy = self.heavy | estimate.heavy.any(axis=others) | empty
        return np.swapaxes(np.concatenate([mean, left_out]), 0, -4)[0]
