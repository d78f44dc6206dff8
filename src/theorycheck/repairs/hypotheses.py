"""Small hypotheses that an author may have left out. None of them fixes the value of a symbol."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, permutations

from theorycheck import terms as T
from theorycheck.claims import Claim
from theorycheck.terms import Term

Option = tuple[float, tuple[Term, ...]]
"""A cost, and what is assumed."""

_STRUCTURES: list[tuple[float, Callable[[Term], Term]]] = [
    (1.3, lambda a: T.EQ(a, a.T)),
    (1.5, lambda a: T.SUCCEQ(a, T.zeros(a.shape))),
    (1.6, lambda a: T.SUCC(a, T.zeros(a.shape))),
]


def missing(claim: Claim) -> list[Option]:
    symbols = [s for s in T.free_symbols(claim.statement) if s.op is T.SYMBOL]
    symbols = [s for s in symbols if r"\text{old" not in s.latex()]
    arrays = [s for s in symbols if not s.is_scalar][:6]
    options = [
        *_of_matrices([s for s in arrays if not s.is_vector]),
        *_of_vectors([s for s in arrays if s.is_vector]),
        *_of_scalars([s for s in symbols if s.is_scalar][:6]),
        *_of_laws(claim.statement),
        *_by_analogy(claim, symbols),
    ]
    return [(cost, new) for cost, new in options if not set(new) <= set(claim.hypotheses)]


def _of_matrices(matrices: Sequence[Term]) -> Iterator[Option]:
    squares = [a for a in matrices if a.shape.rows == a.shape.cols]
    for cost, structure in _STRUCTURES:
        yield from ((cost, (structure(a),)) for a in squares)
        if len(squares) > 1:
            yield cost + 0.5, tuple(map(structure, squares))
    for a in matrices:
        rows, cols = map(T.dim_term, a.shape)
        for size in dict.fromkeys((cols, rows)):
            yield 1.7, (T.EQ(T.RANK(a), size),)
        yield 2.5, (T.EQ(a.T * a, T.IDENTITY(cols)),)
        if a not in squares:
            yield 2.2, (T.EQ(a.T * T.ONES(rows), T.zeros(T.ONES(cols).shape)),)
    for a, b in combinations(squares, 2):
        if a.shape == b.shape:
            yield 2.1, (T.EQ(a * b, b * a),)


def _of_vectors(vectors: Sequence[Term]) -> Iterator[Option]:
    for x in vectors:
        i, size = T.fresh_index(x), T.dim_term(x.shape.rows)
        total = T.SUM(i, 1, size, x[i])
        yield 1.8, (T.EQ(total, 0),)
        yield 1.9, (T.EQ(total, 1),)
        yield 1.8, (T.FOR_ALL(i, 1, size, x[i] >= 0),)
        yield 2.0, (T.EQ(T.L2(x), 1),)
    for x, y in combinations(vectors, 2):
        if x.shape == y.shape:
            yield 2.1, (T.EQ(x.T * y, 0),)


def _of_scalars(scalars: Sequence[Term]) -> Iterator[Option]:
    sizes = [s for s in scalars if T.is_whole(s)]
    reals = [s for s in scalars if s not in sizes]
    for x in reals:
        yield from ((1.5, (x >= 0,)), (1.6, (x > 0,)), (2.2, (x <= 0,)))
        yield from ((2.6, (x <= 1,)), (2.6, (x >= 1,)), (2.7, (T.ABS(x) <= 1,)))
    if len(reals) > 1:
        yield 2.0, tuple(x >= 0 for x in reals)
    yield from ((1.9, (n >= 2,)) for n in sizes)
    yield from ((1.7, (m >= n,)) for m, n in permutations(sizes, 2))
    yield from ((2.6, (x >= y,)) for x, y in permutations(reals[:4], 2))


def _of_laws(statement: Term) -> Iterator[Option]:
    random = T.unspecified(statement)[:4]
    centred = [T.EQ(T.MEAN(x), T.zeros(x.shape)) for x in random]
    yield from ((1.0, (T.INDEPENDENT(x, y),)) for x, y in combinations(random, 2))
    yield from ((1.0, (hypothesis,)) for hypothesis in centred)
    yield from ((1.1, (x >= 0,)) for x in random if x.is_scalar)
    if len(random) > 1:
        yield 1.5, tuple(centred)
    for f in (t for t in T.subterms(statement) if t.op is T.FUNCTION):
        for cost, name in ((1.2, "convex"), (1.7, "concave")):
            yield cost, (T.HAS_PROPERTY(f, data=name),)


def _by_analogy(claim: Claim, symbols: Sequence[Term]) -> Iterator[Option]:
    """What is assumed of one symbol, or required of a minimiser, said of another."""
    stated = [(s, h) for h in claim.hypotheses for s in symbols if s in h.free and not s.is_scalar]
    problems = [t for t in T.subterms(claim.statement) if t.op is T.ARGMIN]
    stated += [(t.args[0], h) for t in problems for h in T.conjuncts(t.args[2])]
    for subject, hypothesis in stated:
        for other in symbols:
            if other.shape == subject.shape and other not in hypothesis.free:
                with suppress(T.TermError):
                    yield 1.2, (T.substitute(hypothesis, {subject: other}),)
