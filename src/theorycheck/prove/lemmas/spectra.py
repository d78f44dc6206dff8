"""Eigenvalues and singular values: Weyl, Ky Fan, Eckart-Young and von Neumann."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import permutations, product

from theorycheck import terms as T
from theorycheck.algebra import Combination
from theorycheck.prove.lemma import (
    Cited,
    Instance,
    Provided,
    cols,
    definite,
    lemma,
    provided,
    rows,
    semidefinite,
    source,
    within,
)
from theorycheck.prove.scene import Scene, unique
from theorycheck.terms import EIGENVALUE, LAMBDA_MAX, LAMBDA_MIN, SINGULAR_VALUE, SPECTRAL, Term


def _sum(low: T.TermLike, high: Term, each: Callable[[Term], Term], *avoid: Term) -> Term:
    i = T.fresh_index(T.as_term(low), high, *avoid)
    return T.SUM(i, low, high, each(i))


def _count(a: Term) -> Term:
    return rows(a) if a.shape.rows == a.shape.cols else T.MIN(rows(a), cols(a))


@lemma("the order of the eigenvalues")
def eigenvalue_order(S: Term, k: Term, j: Term) -> Provided:
    return provided(EIGENVALUE(S, k) >= EIGENVALUE(S, j), k <= j)


@lemma("the order of the singular values")
def singular_value_order(A: Term, k: Term, j: Term) -> Provided:
    return provided(SINGULAR_VALUE(A, k) >= SINGULAR_VALUE(A, j), k <= j)


@lemma("the operator norm of a symmetric matrix")
def norm_of_symmetric(S: Term) -> Term:
    return T.EQ(SPECTRAL(S), T.MAX(LAMBDA_MAX(S), -LAMBDA_MIN(S)))


@lemma("the trace is the sum of the eigenvalues")
def trace_between_extremes(S: Term) -> Term:
    return T.AND(rows(S) * LAMBDA_MIN(S) <= T.TRACE(S), T.TRACE(S) <= rows(S) * LAMBDA_MAX(S))


@lemma("the eigenvalues of a semidefinite matrix")
def nonnegative_eigenvalues(S: Term) -> Provided:
    return provided(T.AND(LAMBDA_MIN(S) >= 0, LAMBDA_MAX(S) <= T.TRACE(S)), semidefinite(S))


@lemma("the eigenvalues of a definite matrix")
def positive_eigenvalues(S: Term) -> Provided:
    return provided(LAMBDA_MIN(S) > 0, definite(S))


@lemma("Weyl's inequality")
def weyl(S: Term, R: Term, k: Term) -> Term:
    change = EIGENVALUE(S + R, k) - EIGENVALUE(S, k)
    return T.AND(LAMBDA_MIN(R) <= change, change <= LAMBDA_MAX(R), within(change, SPECTRAL(R)))


@lemma("Weyl's inequality")
def weyl_two_indices(S: Term, R: Term, k: Term, j: Term) -> Term:
    return EIGENVALUE(S + R, k + j - 1) <= EIGENVALUE(S, k) + EIGENVALUE(R, j)


@lemma("Weyl's inequality")
def weyl_singular(A: Term, B: Term, k: Term) -> Term:
    return within(SINGULAR_VALUE(A + B, k) - SINGULAR_VALUE(A, k), SPECTRAL(B))


@lemma("interlacing")
def interlacing(S: Term, R: Term, k: Term, j: Term) -> Provided:
    return provided(EIGENVALUE(S + R, j) <= EIGENVALUE(S, k), T.RANK(R) <= j - k)


@lemma("the singular values of a product")
def singular_values_of_product(A: Term, C: Term, k: Term) -> Term:
    value = SINGULAR_VALUE(A * C, k)
    return T.AND(
        value <= SPECTRAL(A) * SINGULAR_VALUE(C, k), value <= SINGULAR_VALUE(A, k) * SPECTRAL(C)
    )


@lemma("the smallest singular value of a product")
def smallest_of_product(A: Term, C: Term) -> Provided:
    bound = T.SIGMA_MIN(A) * T.SIGMA_MIN(C) <= T.SIGMA_MIN(A * C)
    return provided(bound, rows(A) >= cols(A), rows(C) >= cols(C))


@lemma(Cited("the Eckart-Young theorem"))
def eckart_young(A: Term, B: Term, k: Term) -> Provided:
    return provided(SPECTRAL(A - B) >= SINGULAR_VALUE(A, k + 1), T.RANK(B) <= k)


@lemma(Cited("the Eckart-Young theorem"))
def eckart_young_frobenius(A: Term, B: Term, k: Term) -> Provided:
    tail = _sum(k + 1, _count(A), lambda i: SINGULAR_VALUE(A, i) ** 2, A)
    return provided(T.FROBENIUS(A - B) ** 2 >= tail, T.RANK(B) <= k)


@lemma(Cited("Ky Fan's maximum principle"))
def ky_fan(S: Term, A: Term) -> Provided:
    n, r, value = rows(A), cols(A), T.TRACE(A.T * S * A)
    most, least = (
        _sum(low, high, lambda i: EIGENVALUE(S, i), S, A) for low, high in ((1, r), (n - r + 1, n))
    )
    return provided(T.AND(least <= value, value <= most), T.EQ(A.T * A, T.IDENTITY(r)), r <= n)


@lemma(Cited("Ky Fan's maximum principle"))
def ky_fan_singular(A: Term, C: Term) -> Provided:
    most = _sum(1, cols(C), lambda i: SINGULAR_VALUE(A, i) ** 2, A, C)
    return provided(T.FROBENIUS(A * C) ** 2 <= most, T.EQ(C.T * C, T.IDENTITY(cols(C))))


@lemma(Cited("von Neumann's trace inequality"))
def von_neumann(A: Term, B: Term) -> Term:
    paired = _sum(1, _count(A), lambda i: SINGULAR_VALUE(A, i) * SINGULAR_VALUE(B, i), A, B)
    return within(T.INNER(A, B), paired)


@lemma(Cited("von Neumann's trace inequality"))
def von_neumann_symmetric(S: Term, R: Term) -> Term:
    return T.TRACE(S * R) <= _sum(1, rows(S), lambda i: EIGENVALUE(S, i) * EIGENVALUE(R, i), S, R)


@lemma("the trace is the sum of the eigenvalues")
def eigenvalue_sums(S: Term) -> Term:
    first = _sum(1, rows(S), lambda i: EIGENVALUE(S, i), S)
    second = _sum(1, rows(S), lambda i: EIGENVALUE(S, i) ** 2, S)
    return T.AND(T.EQ(T.TRACE(S), first), T.EQ(T.TRACE(S * S), second))


@lemma("norms as sums of singular values")
def singular_value_sums(A: Term) -> Term:
    first = _sum(1, _count(A), lambda i: SINGULAR_VALUE(A, i), A)
    second = _sum(1, _count(A), lambda i: SINGULAR_VALUE(A, i) ** 2, A)
    return T.AND(T.EQ(T.NUCLEAR(A), first), T.EQ(T.FROBENIUS(A) ** 2, second))


def _positions(scene: Scene, op: T.Operator, form: Combination) -> list[Term]:
    """The first index, the last, and those that are written."""
    written = [scene.algebra.canonical(t.args[1]) for t in scene.written(op)]
    return unique([T.as_term(1), *written, _count(scene.term(form))])


@source
def _eigenvalues(scene: Scene) -> Iterator[Instance]:
    term = scene.term
    forms = scene.arguments(EIGENVALUE, LAMBDA_MAX, LAMBDA_MIN)
    for form in forms + [f for f in scene.arguments(SPECTRAL) if f.shape.rows == f.shape.cols]:
        s = term(form)
        yield from (norm_of_symmetric(s), nonnegative_eigenvalues(s), positive_eigenvalues(s))
        yield from (nonnegative_eigenvalues(-s), trace_between_extremes(s))
        yield from (
            eigenvalue_order(s, *pair)
            for pair in permutations(_positions(scene, EIGENVALUE, form), 2)
        )
    for known, _ in list(scene.algebra.semidefinite) if forms or scene.arguments(SPECTRAL) else ():
        yield nonnegative_eigenvalues(term(known))
        parts = [
            (f, known) for f in forms if f.shape == known.shape and scene.unit(f + known) in forms
        ]
        for first, second in parts:
            yield from (
                weyl(term(first), term(second), k) for k in _positions(scene, EIGENVALUE, first)
            )
    for pair in unique(scene.splittings(forms)):
        positions = _positions(scene, EIGENVALUE, pair[0])
        for s, r in permutations(map(term, pair)):
            yield from (weyl(s, r, k) for k in positions)
            for k, j in permutations(positions[1:-1], 2):
                yield from (weyl_two_indices(s, r, k, j), interlacing(s, r, k, j))


@source
def _singular_values(scene: Scene) -> Iterator[Instance]:
    term = scene.term
    forms = scene.arguments(SINGULAR_VALUE, T.SIGMA_MIN)
    for form in forms:
        positions = _positions(scene, SINGULAR_VALUE, form)
        yield from (singular_value_order(term(form), *pair) for pair in permutations(positions, 2))
        for a, c in (map(term, pair) for pair in scene.factorings(form)):
            yield smallest_of_product(a, c)
            yield from (singular_values_of_product(a, c, k) for k in positions)
    for pair in (
        unique(scene.splittings(unique(forms + scene.arguments(SPECTRAL)))) if forms else ()
    ):
        for a, b in permutations(map(term, pair)):
            yield from (weyl_singular(a, b, k) for k in _positions(scene, SINGULAR_VALUE, pair[0]))


@source
def _sums_over_spectra(scene: Scene) -> Iterator[Instance]:
    algebra = scene.algebra
    under = [
        t
        for t in T.subterms(*(a.term for a in scene.atoms))
        if t.op in (EIGENVALUE, SINGULAR_VALUE)
    ]
    matrices = unique(t.args[0] for t in under if scene.in_scope(t.args[0]))
    summed = unique(
        (t.op, t.args[0]) for t in under if t.args[0] in matrices and not scene.in_scope(t)
    )
    for op, a in summed:
        yield (eigenvalue_sums if op is EIGENVALUE else singular_value_sums)(a)
    frames = [letter.term for letter in scene.letters if letter.term.op is T.SYMBOL]
    for (_, a), frame in product(summed, frames):
        yield from (ky_fan(a, frame), ky_fan_singular(a, frame), ky_fan_singular(a.T, frame))
    for (op, a), (_, b) in permutations(summed, 2):
        yield from (von_neumann(a, other) for other in (b, b.T) if other.shape == a.shape)
        if op is EIGENVALUE and a.shape == b.shape:
            yield von_neumann_symmetric(a, b)
    for statement in map(T.oriented, list(algebra.assumed)):
        if statement.op in (T.LE, T.EQ) and statement.args[0].op is T.RANK:
            b, k = statement.args[0].args[0], statement.args[1]
            for a in (a for a in matrices if a.shape == b.shape):
                yield from (eckart_young(a, b, k), eckart_young_frobenius(a, b, k))
