"""A joint law with finite support, and everything that can be computed from it by enumeration."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from theorycheck import terms as T
from theorycheck.claims.evidence import Shown
from theorycheck.evaluate import Exact, Floats, NoValue, Solver, TooLarge
from theorycheck.refute.simulation import exact
from theorycheck.refute.simulation.atoms import Atoms, in_front, weighted
from theorycheck.refute.simulation.structure import integrand, plain_law, random_symbols
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.matrices import Matrix
from theorycheck.rigorous.numbers import Number, Unknown
from theorycheck.terms import batches

MAX_CONDITIONED = 128


@dataclass(frozen=True, eq=False)
class Block:
    """The law of some symbols, or of one entry or row of each if `copies` is more than 1."""

    weights: list[Number]
    units: dict[T.Term, np.ndarray]
    """For each symbol, rationals (atoms, rows, cols)."""
    copies: int = 1
    staggered: T.Term | None = None
    """The last symbol, if its entries or rows go with the next ones of the others, cyclically."""


def as_text(value: Matrix) -> str:
    rows = [", ".join(map(str, row)) for row in (value.T if value.shape[1] == 1 else value)]
    return rows[0] if value.size == 1 else "(" + "; ".join(rows) + ")"


@dataclass(frozen=True, eq=False)
class JointLaw:
    """The value of every unspecified law of a claim. Its blocks are independent of each other."""

    blocks: Sequence[Block]
    sizes: dict[T.Term, tuple[int, int]]

    @cached_property
    def _choices(self) -> list[np.ndarray]:
        """For each block, the atom that each copy takes in each outcome."""
        counts = [len(block.weights) for block in self.blocks for _ in range(block.copies)]
        remaining, columns = np.arange(np.prod(counts)), []
        for count in counts:
            remaining, digit = np.divmod(remaining, count)
            columns.append(digit)
        ends = np.cumsum([block.copies for block in self.blocks])[:-1]
        return np.split(np.stack(columns, axis=1), ends, axis=1)

    def _outcomes(self, kind: type) -> Atoms:
        weights, values = 1, {}
        for block, choices in zip(self.blocks, self._choices, strict=True):
            weights = weights * np.array(block.weights, dtype=kind)[choices].prod(axis=1)
            for symbol, units in block.units.items():
                own = np.roll(choices, -1, axis=1) if symbol is block.staggered else choices
                values[symbol] = units.astype(kind)[own].reshape(-1, *self.sizes[symbol])
        return Atoms(weights, values)

    @cached_property
    def _floats(self) -> Atoms:
        return self._outcomes(float)

    @cached_property
    def rationals(self) -> Atoms:
        return self._outcomes(object)

    def atoms(self, scope: Any) -> Atoms:
        if not isinstance(scope, Floats):
            return self.rationals
        values = {x: in_front(scope, v) for x, v in self._floats.values.items()}
        return Atoms(in_front(scope, self._floats.weights[:, None, None]), values)

    def as_one_block(self) -> Block:
        return Block(list(self.rationals.weights), self.rationals.values)

    def tables(self) -> dict[str, Shown]:
        """For each block, its outcomes and their probabilities, under a heading."""
        tables: dict[str, Shown] = {}
        for block in self.blocks:
            names = list(map(T.name_of, block.units))
            parts = {"entries": "each entry of ", "rows": "each row of ", "": ""}
            part = parts[next(iter(block.units)).args[0].data.iid if block.copies > 1 else ""]
            rows = [
                [*(as_text(units[k]) for units in block.units.values()), str(weight)]
                for k, weight in enumerate(block.weights)
            ]
            heading = rf"\text{{law of {part}}}{', '.join(names)}"
            if block.staggered is not None:
                heading += rf"\text{{, cyclically one place earlier for }}{names[-1]}"
            tables[heading] = [[*names, "probability"], *rows]
        return tables


def _law(scope: Any, *terms: T.Term) -> JointLaw:
    law: JointLaw = scope.value(T.unspecified(*terms)[0].args[0])
    return law


def _average(scope: Any, term: T.Term) -> Any:
    body = integrand(term)
    if all(map(T.has_named_law, random_symbols(*term.args))):
        return exact.mean(scope, body)
    return weighted(scope, _law(scope, term).atoms(scope), lambda inner: exact.mean(inner, body))


def _conditional_mean(scope: Any, term: T.Term) -> Any:
    body, *given = term.args
    if any(map(T.has_named_law, random_symbols(*given))) or not T.unspecified(term):
        return exact.SOLVERS[T.CONDITIONAL_MEAN](scope, term)
    atoms, here = _law(scope, term).atoms(scope), list(map(scope.value, given))
    if len(atoms.weights) > MAX_CONDITIONED:
        raise TooLarge("there are too many outcomes to condition on")

    def same(inner: Any) -> Any:
        pairs = [(inner.value(x), value) for x, value in zip(given, here, strict=True)]
        if isinstance(scope, Floats):
            return 1.0 * (sum(batches.largest_entry(a - b) for a, b in pairs) < 1e-11)
        return matrices.scalar(fmpq(int(all(matrices.is_zero(a - b) for a, b in pairs))))

    total = weighted(scope, atoms, lambda inner: same(inner) * exact.mean(inner, body))
    return total / weighted(scope, atoms, same)


def _masses(scope: Exact, *terms: T.Term) -> dict[tuple[Any, ...], Number]:
    """The joint law of some quantities, by their entries."""
    if any(map(T.has_named_law, random_symbols(*terms))):
        raise NoValue("a named and an unspecified law cannot be enumerated together")
    atoms = _law(scope, *terms).rationals
    masses: dict[tuple[Any, ...], Number] = defaultdict(fmpq)
    for k, weight in enumerate(atoms.weights):
        inner = scope.given({x: values[k] for x, values in atoms.values.items()})
        values = list(map(inner.value, terms))
        if not all(map(matrices.is_exact, values)):
            raise Unknown("balls cannot tell which outcomes are equal")
        masses[tuple(tuple(value.flat) for value in values)] += weight
    return masses


def _independent(scope: Exact, term: T.Term) -> bool:
    with suppress(NoValue):
        return bool(exact.SOLVERS[T.INDEPENDENT](scope, term))
    both = _masses(scope, *term.args)
    first, second = (_masses(scope, side) for side in term.args)
    return all(p == first[x,] * second[y,] for (x, y), p in both.items())


def _distributed(scope: Exact, term: T.Term) -> bool:
    x, whole = term.args
    if T.is_random(whole) or not T.unspecified(x):
        raise NoValue("only a finite law can be compared with a named one by enumeration")
    masses, law = _masses(scope, x), plain_law(T.random("", whole))
    if not all(map(scope.value, law.domain())):
        raise numbers.Undefined(f"{law} is not a law")
    if law.op is T.NORMAL and matrices.is_zero(scope.value(law.args[1])):
        mean = scope.value(law.args[0])
        return all(matrices.is_zero(matrices.from_numbers(list(key)) - mean) for (key,) in masses)
    family = T.FAMILIES[law.op]
    if not family.discrete or law.op in (T.POISSON, T.FAILURES):
        return False
    point = T.real(r"\text{atom}")
    low, high = family.support(*law.args)

    def mass(value: Number) -> Number:
        inner = scope.given({point: matrices.scalar(value)})
        possible = inner.value(T.AND(T.IS_INTEGER(point), point >= low, point <= high))
        return inner.value(family.density(point, *law.args))[0, 0] if possible else numbers.ZERO

    wanted = {key: np.prod([mass(value) for value in key[0]]) for key in masses}
    return all(numbers.sign(masses[key] - wanted[key]) == 0 for key in masses)


ABOUT_LAWS = (T.INDEPENDENT, T.DISTRIBUTED)

FLOAT_SOLVERS: dict[T.Operator, Solver] = {
    **dict.fromkeys(T.AVERAGES, _average),
    T.CONDITIONAL_MEAN: _conditional_mean,
}
EXACT_SOLVERS = {**FLOAT_SOLVERS, T.INDEPENDENT: _independent, T.DISTRIBUTED: _distributed}
