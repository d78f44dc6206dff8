"""Minimisers of convex problems: batches of floats, and single ones that are certified.

A claim about an argmin is about every minimiser. Where there are many, the term's label picks one,
and it is seldom the one of least norm. There is no method for constraints on eigenvalues, nor for
kinks other than those of maxima of affine terms and of Euclidean norms.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate.exact import Exact
from theorycheck.evaluate.floats import Floats
from theorycheck.evaluate.minimisers import direct, interior
from theorycheck.evaluate.minimisers.certificates import certified
from theorycheck.evaluate.minimisers.pieces import Piece, pieces
from theorycheck.evaluate.minimisers.program import Array, Problem, Program
from theorycheck.evaluate.minimisers.reading import ExactReading, FloatReading
from theorycheck.rigorous import matrices
from theorycheck.rigorous.numbers import Undefined, Unknown

# Each Euclidean norm doubles the number of cases.
_MAX_KINKS = 3


def _preference(term: T.Term, size: int) -> Array:
    """A point of small integers, which decides between minimisers."""
    generator = np.random.default_rng(zlib.crc32(str(term.data).encode()))
    return np.resize(generator.permutation([-3.0, -2, -1, 1, 2, 3, 4]), size)


def _cases(term: T.Term) -> Iterator[tuple[Piece, ...]]:
    """Each choice of the norms that vanish at the minimiser."""
    norms = [piece for piece in pieces(term.args[1], term.args[0]) if piece.kind == "norm"]
    norms = [piece for piece in norms if norms.count(piece) == 1][:_MAX_KINKS]
    for count in range(len(norms), -1, -1):
        yield from combinations(norms, count)


def float_minimiser(scope: Floats, term: T.Term) -> np.ndarray:
    reading = FloatReading(scope, term.args[0])
    preference = _preference(term, reading.size)
    x = np.full((reading.count, reading.size), np.nan)
    for held in _cases(term):
        problem = Problem(reading, term, held)
        wanted = reading.usable & np.isnan(x[:, 0]) & np.isfinite(problem.objective.constant)
        if wanted.any():
            x[wanted] = _solved(problem, wanted, preference, scope)[wanted]
    return x.reshape(reading.batch + reading.shape)


def _solved(problem: Problem, wanted: Array, preference: Array, scope: Floats) -> Array:
    x = np.full((len(wanted), problem.size), np.nan)
    if problem.has_curves:
        solution = interior.solve(Program(problem), preference, scope.budget, wanted)
        return np.where(solution.converged[:, None], solution.z[:, : problem.size], np.nan)
    if (found := direct.solve(problem, preference)) is not None:
        scope.budget.spend(0.5 + x.size * problem.size * (problem.size + 20) / 1e6)
        x, wanted = found[0], wanted & found[1]
    chosen = np.flatnonzero(wanted)
    # Small parts fit in the cache, and do not all wait for one slow instance.
    step = max(100_000 // problem.size**2, 8)
    for part in (chosen[k : k + step] for k in range(0, len(chosen), step)):
        solution = interior.solve(Program(problem.only(part)), preference, scope.budget)
        x[part[solution.converged]] = solution.z[solution.converged, : problem.size]
    return x


def exact_minimiser(scope: Exact, term: T.Term) -> matrices.Matrix:
    reading = ExactReading(scope, term.args[0])
    nearby = FloatReading(_as_floats(scope, term), term.args[0])
    for held in _cases(term):
        program = Program(Problem(reading, term, held))
        guess = _guess(nearby, term, held)
        try:
            x = certified(program, guess, scope.budget).reshape(reading.shape)
        except Unknown:
            continue
        except Undefined:
            # Outside the domain of a curve, it is only the guess that has failed.
            if held or program.has_curves:
                continue
            raise
        scope.given({term.args[0]: x}).value(term.args[1])
        return x
    raise Unknown(f"no minimiser could be certified for {term}")


@np.errstate(all="ignore")
def _guess(reading: FloatReading, term: T.Term, held: tuple[Piece, ...]) -> interior.Solution:
    problem, preference = Problem(reading, term, held), _preference(term, reading.size)
    program = Program(problem)
    if program.offset.size == 0 and (found := direct.solve(problem, preference)) is not None:
        return interior.Solution(found[0], program.offset, program.offset > 0, ~found[1])
    return interior.solve(program, preference, reading.scope.budget)


def _as_floats(scope: Exact, term: T.Term) -> Floats:
    from theorycheck.evaluate.solvers import FLOAT_SOLVERS  # here, since that table needs us

    values = {symbol: scope.value(symbol) for symbol in T.free_symbols(term)}
    for symbol, value in values.items():
        if symbol.kind is T.Kind.VALUE:
            values[symbol] = matrices.to_floats(value)
    return Floats(values, FLOAT_SOLVERS, scope.budget)
