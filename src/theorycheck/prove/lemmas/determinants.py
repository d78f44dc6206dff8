"""Determinants."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement, permutations

from theorycheck import terms as T
from theorycheck.algebra import Combination
from theorycheck.prove.lemma import (
    Instance,
    Provided,
    cols,
    definite,
    lemma,
    provided,
    rows,
    semidefinite,
    source,
)
from theorycheck.prove.scene import Scene, unique
from theorycheck.terms import DETERMINANT as det
from theorycheck.terms import Term


@lemma("the determinant of a product")
def multiplicative(S: Term, R: Term) -> Term:
    return T.EQ(det(S * R), det(S) * det(R))


@lemma("the determinant of a product")
def factored(S: Term, R: Term) -> Provided:
    ways = (T.EQ(det(S), det(R) * det(rest)) for rest in (R**-1 * S, S * R**-1))
    return provided(T.AND(*ways, T.NE(det(R), 0)), T.INVERTIBLE(R))


@lemma("Sylvester's determinant identity")
def sylvester(A: Term, B: Term, a: Term) -> Term:
    outer, inner = A * B.T, B.T * A
    left, right = (det(a * T.identity_like(m) + m) for m in (outer, inner))
    return T.EQ(a ** cols(A) * left, a ** rows(A) * right)


@lemma("the Schur complement")
def schur_complement(S: Term, A: Term, B: Term, P: Term) -> Term:
    return T.EQ(det(T.blocks([[S, A], [B.T, P]])), det(S) * det(P - B.T * S**-1 * A))


@lemma("the Schur complement")
def other_schur_complement(S: Term, A: Term, B: Term, P: Term) -> Term:
    return T.EQ(det(T.blocks([[S, A], [B.T, P]])), det(P) * det(S - A * P**-1 * B.T))


@lemma("the determinant of a block triangular matrix")
def triangular(S: Term, A: Term, B: Term, P: Term) -> Term:
    grids = ([[S, A], [T.zeros(B.T.shape), P]], [[S, T.zeros(A.shape)], [B.T, P]])
    return T.AND(*(T.EQ(det(T.blocks(grid)), det(S) * det(P)) for grid in grids))


@lemma("the determinant of a definite matrix")
def positive(S: Term) -> Provided:
    return provided(det(S) > 0, definite(S))


@lemma("Hadamard's determinant inequality")
def hadamard(S: Term) -> Provided:
    i = T.fresh_index(S)
    return provided(
        T.AND(det(S) >= 0, det(S) <= T.PRODUCT(i, 1, rows(S), S[i, i])), semidefinite(S)
    )


@lemma("the inequality of arithmetic and geometric means")
def below_mean_eigenvalue(S: Term) -> Provided:
    return provided(det(S) <= (T.TRACE(S) / rows(S)) ** rows(S), semidefinite(S))


@lemma("the determinant is the product of the singular values")
def between_singular_values(S: Term) -> Term:
    least, most = (extreme(S) ** rows(S) for extreme in (T.SIGMA_MIN, T.SPECTRAL))
    return T.AND(least <= abs(det(S)), abs(det(S)) <= most)


@lemma("Minkowski's determinant inequality")
def superadditive(S: Term, R: Term) -> Provided:
    return provided(det(S + R) >= det(S) + det(R), semidefinite(S), semidefinite(R))


@lemma("the concavity of log det")
def log_det_tangent(S: Term, R: Term) -> Provided:
    bound = T.LOG(det(S)) <= T.LOG(det(R)) + T.TRACE(R**-1 * S) - rows(S)
    return provided(bound, definite(S), definite(R))


@lemma("the concavity of log det")
def log_det_chord(S: Term, R: Term, a: Term) -> Provided:
    bound = T.LOG(det(a * S + (1 - a) * R)) >= a * T.LOG(det(S)) + (1 - a) * T.LOG(det(R))
    return provided(bound, definite(S), definite(R), a >= 0, a <= 1)


@source
def _determinants(scene: Scene) -> Iterator[Instance]:
    algebra, term = scene.algebra, scene.term
    written = [algebra.matrix(t.args[0]) for t in scene.written(det) if not t.args[0].is_scalar]
    forms = unique(filter(None, written + [a.parts[0] for a in scene.of_kind("of a matrix", det)]))
    for form in forms:
        s = term(form)
        yield from (positive(s), hadamard(s), below_mean_eigenvalue(s), multiplicative(s.T, s))
        yield log_det_tangent(s, T.identity_like(s))
        if scene.arguments(T.SPECTRAL, T.SIGMA_MIN, T.LAMBDA_MAX, T.LAMBDA_MIN):
            yield between_singular_values(s)
        yield from (factored(s, term(r)) for r, _ in list(algebra.inverses) if r.shape == s.shape)
        shift = form.coefficient()
        rest = form - Combination.identity(form.shape.rows, shift)
        for a, b in unique(scene.factorings(rest)) if rest else ():
            if algebra.times(a, b) == rest:
                yield sylvester(term(a), term(b).T, term(shift))
    for a, b in combinations_with_replacement(forms, 2) if not scene.depth else ():
        if a.shape == b.shape:
            yield multiplicative(term(a), term(b))
    for a, b in permutations(forms, 2):
        if a.shape == b.shape:
            yield from (log_det_tangent(term(a), term(b)), superadditive(term(a), term(b - a)))
    for mixed, a, b in permutations(forms, 3) if len(forms) <= 5 else ():
        weight = mixed.coefficient(a.leading()[0])
        if mixed.shape == a.shape == b.shape and mixed == a.scaled(weight) + b.scaled(1 - weight):
            yield log_det_chord(term(a), term(b), term(weight))


@source
def _of_blocks(scene: Scene) -> Iterator[Instance]:
    for whole in scene.written(T.BLOCKS) if scene.written(det) else ():
        if whole.data == 2 and len(whole.args) == 4:
            s, a, c, p = whole.args
            if s.shape.rows == s.shape.cols and p.shape.rows == p.shape.cols:
                yield from (
                    each(s, a, c.T, p)
                    for each in (schur_complement, other_schur_complement, triangular)
                )
