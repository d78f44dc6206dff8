"""Inner products and semidefinite matrices.

The search collects matrices known to be semidefinite, from the hypotheses and from the extreme
eigenvalues and singular values in sight, and evaluates each on the vectors in sight.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, permutations

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import Combination, products, tidy
from theorycheck.algebra.definite import is_semidefinite
from theorycheck.algebra.words import distributed
from theorycheck.prove.lemma import (
    Instance,
    Provided,
    applies,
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
from theorycheck.terms import Term

MOST_FORMS = 12


@lemma("the sign of a square")
def square(A: Term) -> Term:
    return T.INNER(A, A) >= 0


@lemma("the Cauchy-Schwarz inequality")
def cauchy_schwarz(A: Term, B: Term) -> Term:
    return within(T.INNER(A, B), T.FROBENIUS(A) * T.FROBENIUS(B))


@lemma("the sign of a semidefinite form")
def form_is_nonnegative(S: Term, A: Term) -> Provided:
    return provided(T.INNER(A, S * A) >= 0, semidefinite(S))


@lemma("the sign of a definite form")
def form_is_positive(S: Term, A: Term) -> Provided:
    return provided(T.OR(T.INNER(A, S * A) > 0, T.EQ(T.INNER(A, A), 0)), definite(S))


@lemma("the Cauchy-Schwarz inequality")
def cauchy_schwarz_in_form(S: Term, A: Term, B: Term) -> Provided:
    across, first, second = (T.INNER(u, S * v) for u, v in ((A, B), (A, A), (B, B)))
    parts = (
        across**2 <= first * second,
        within(2 * across, first + second),
        first >= 0,
        second >= 0,
    )
    return provided(T.AND(*parts), semidefinite(S))


@lemma("the trace of a product of semidefinite matrices")
def trace_of_product(S: Term, R: Term) -> Provided:
    both = T.TRACE(S * R)
    return provided(
        T.AND(both >= 0, both <= T.TRACE(S) * T.TRACE(R)), semidefinite(S), semidefinite(R)
    )


@lemma("a trace is unchanged by rotation")
def cyclic(A: Term, B: Term) -> Term:
    return T.EQ(T.TRACE(A * B.T), T.TRACE(B.T * A))


@lemma("Rayleigh's principle")
def below_largest_eigenvalue(S: Term) -> Provided:
    return provided(semidefinite(T.LAMBDA_MAX(S) * T.identity_like(S) - S), T.SYMMETRIC(S))


@lemma("Rayleigh's principle")
def above_smallest_eigenvalue(S: Term) -> Provided:
    return provided(semidefinite(S - T.LAMBDA_MIN(S) * T.identity_like(S)), T.SYMMETRIC(S))


@lemma("the definition of the operator norm")
def below_operator_norm(A: Term) -> Term:
    return semidefinite(T.SPECTRAL(A) ** 2 * T.identity_like(A.T) - A.T * A)


@lemma("Rayleigh's principle")
def within_operator_norm(S: Term) -> Provided:
    return provided(semidefinite(T.SPECTRAL(S) * T.identity_like(S) - S), T.SYMMETRIC(S))


@lemma("the definition of the smallest singular value")
def above_smallest_singular_value(A: Term) -> Provided:
    gram = A.T * A
    return provided(
        semidefinite(gram - T.SIGMA_MIN(A) ** 2 * T.identity_like(gram)), rows(A) >= cols(A)
    )


@lemma("commuting semidefinite matrices have a semidefinite product")
def commuting_product(S: Term, R: Term) -> Provided:
    return provided(semidefinite(S * R), semidefinite(S), semidefinite(R), T.EQ(S * R, R * S))


@lemma("inversion reverses the Loewner order")
def inverse_reverses(S: Term, R: Term) -> Provided:
    return provided(T.PRECEQ(R**-1, S**-1), definite(S), T.PRECEQ(S, R))


@lemma("the square root preserves the Loewner order")
def root_preserves(S: Term, R: Term) -> Provided:
    half = T.as_term(1) / 2
    return provided(T.PRECEQ(S**half, R**half), semidefinite(S), T.PRECEQ(S, R))


@lemma("a projector lies between 0 and the identity")
def projector_complement(S: Term) -> Provided:
    return provided(semidefinite(T.identity_like(S) - S), T.SYMMETRIC(S), T.EQ(S * S, S))


@lemma("the Schur complement")
def complement_is_semidefinite(S: Term, A: Term, P: Term) -> Provided:
    return provided(semidefinite(P - A.T * S**-1 * A), semidefinite(T.blocks([[S, A], [A.T, P]])))


@lemma("the Schur complement")
def blocks_are_semidefinite(S: Term, A: Term, P: Term) -> Provided:
    whole = T.blocks([[S, A], [A.T, P]])
    return provided(semidefinite(whole), definite(S), semidefinite(P - A.T * S**-1 * A))


def _order_instances(scene: Scene) -> Iterator[Instance]:
    """Instances that conclude that some matrix is semidefinite."""
    term = scene.term
    for form in scene.arguments(T.LAMBDA_MAX):
        yield below_largest_eigenvalue(term(form))
    for form in scene.arguments(T.LAMBDA_MIN):
        yield above_smallest_eigenvalue(term(form))
    for a in (term(form) for form in scene.arguments(T.SPECTRAL) if 1 not in form.shape):
        yield from (below_operator_norm(a), below_operator_norm(a.T))
        if a.shape.rows == a.shape.cols:
            yield from (within_operator_norm(a), within_operator_norm(-a))
    for a in map(term, scene.arguments(T.SIGMA_MIN)):
        yield from (above_smallest_singular_value(a), above_smallest_singular_value(a.T))
    for kind, ordered in (("inverse", inverse_reverses), ("root", root_preserves)):
        inside = [term(letter.parts[0]) for letter in scene.letters if letter.kind == kind]
        yield from (ordered(a, b) for a, b in permutations(unique(inside), 2) if a.shape == b.shape)
    for whole in T.subterms(*scene.terms, *scene.algebra.assumed):
        if (
            whole.op is T.BLOCKS
            and whole.data == 2
            and len(whole.args) == 4
            and scene.in_scope(whole)
        ):
            s, a, _, p = whole.args
            yield from (complement_is_semidefinite(s, a, p), blocks_are_semidefinite(s, a, p))
    for middle in _middles(scene):
        if scene.algebra.times(middle, middle) == middle:
            yield projector_complement(term(middle))


def _middles(scene: Scene) -> list[Combination]:
    """Square matrices that stand in the middle of a quadratic form, or under a trace."""
    found = [Combination.of(letter) for letter in scene.letters]
    for atom in scene.of_kind("word") + scene.of_kind("trace"):
        word = atom.parts[0]
        found += [Combination.of(*word[k : len(word) - k]) for k in range(len(word) // 2)]
        found += [
            Combination.of(*word[k:], *word[:k])
            for k in range(1, len(word))
            if atom.kind == "trace"
        ]
    return unique(form for form in found if form.shape.rows == form.shape.cols != 1)


def semidefinite_forms(scene: Scene) -> dict[Term, str]:
    """Semidefinite matrices, each with the reason, which is recorded as proved."""
    algebra = scene.algebra
    found: dict[Term, str] = {}

    def keep(instance: Instance) -> None:
        if len(found) < MOST_FORMS and applies(algebra, instance):
            if instance.conclusion is T.TRUE:
                return
            small, large = T.oriented(instance.conclusion).args
            if form := algebra.matrix(large - small):
                algebra.proved.add(semidefinite(scene.term(form)))
                found.setdefault(scene.term(form), instance.name)

    for statement, name in list(algebra.assumed.items()):
        if T.oriented(statement).op in (T.PRECEQ, T.PREC) and not statement.args[0].is_scalar:
            keep(Instance(name, statement))
    for instance in _order_instances(scene):
        keep(instance)
    for middle in _middles(scene):
        if len(middle.leading()[0]) <= 3 and is_semidefinite(algebra, middle):
            keep(Instance("", semidefinite(scene.term(middle))))
    for s, r in combinations(list(found), 2):
        if s.shape == r.shape and max(len(algebra.matrix(s)), len(algebra.matrix(r))) > 1:
            keep(commuting_product(s, r))
    return found


def _between_known(
    scene: Scene, form: Combination, u: Combination, v: Combination, across: sp.Expr
) -> bool:
    """Whether both squares are in sight, though what lies across is a plain number, as tr(I) is."""
    squares = (products.inner(scene.algebra, w, scene.algebra.times(form, w)) for w in (u, v))
    return across != 0 and scene.has_only(across) and all(map(scene.mentions, squares))


@source
def _forms(scene: Scene) -> Iterator[Instance]:
    algebra, term = scene.algebra, scene.term
    if not scene.vectors:
        return
    forms = semidefinite_forms(scene)
    for s, reason in forms.items():
        form = algebra.matrix(s)
        vectors = [v for v in scene.vectors if v.shape.rows == form.shape.rows]
        for u, v in combinations_with_replacement(vectors, 2):
            if u.shape != v.shape:
                continue
            value = products.inner(algebra, u, algebra.times(form, v))
            if u is v and scene.touches(value):
                plain = form_is_nonnegative(s, term(u))
                yield plain._replace(name=reason or plain.name)
                if scene.is_strict:
                    yield form_is_positive(s, term(u))
            elif u is not v and (scene.mentions(value) or _between_known(scene, form, u, v, value)):
                yield cauchy_schwarz_in_form(s, term(u), term(v))
        if len(form) == 1:
            yield from (form_is_nonnegative(s, term(v)) for v in _completed_squares(scene, form))
    for s, r in combinations_with_replacement(forms, 2) if scene.of_kind("trace") else ():
        if s.shape == r.shape and scene.touches(algebra.scalar(T.TRACE(s * r))):
            yield trace_of_product(s, r)


@source
def _inner_products(scene: Scene) -> Iterator[Instance]:
    algebra, term = scene.algebra, scene.term
    normed = scene.arguments(T.FROBENIUS)
    yield from (square(term(v)) for v in scene.vectors + _completed_squares(scene, None))
    for u, v in combinations(scene.vectors, 2):
        value = products.inner(algebra, u, v) if u.shape == v.shape else None
        paired = (u, v) in scene.halves or (v, u) in scene.halves or (u in normed and v in normed)
        if value is not None and (paired or scene.mentions(value)):
            if scene.has_roots or len(u) == len(v) == 1:
                yield cauchy_schwarz(term(u), term(v))
            yield from (square(term(u + v)), square(term(u - v)))


@source
def _rotations(scene: Scene) -> Iterator[Instance]:
    """Rotating a word that has a rule can relate traces that no rule rewrites."""
    for head in list(scene.algebra.rules.replacements) if scene.of_kind("trace") else ():
        for k in range(1, len(head)):
            first, second = (scene.algebra.names.word_term(part) for part in (head[:k], head[k:]))
            if first.shape == second.T.shape and len(head) <= 4:
                yield cyclic(first, second.T)


def _completed_squares(scene: Scene, middle: Combination | None) -> list[Combination]:
    """Vectors whose squares make up the quadratic part of the goal, by Gaussian elimination."""
    algebra = scene.algebra
    if not scene.goal.is_Relational or scene.goal.rel_op in ("==", "!="):
        return []
    gap = distributed(scene.goal.gts - scene.goal.lts)

    def atom_of(u: Combination, v: Combination) -> sp.Expr | None:
        if u.shape != v.shape or (middle is not None and middle.shape.cols != v.shape.rows):
            return None
        value = products.inner(algebra, u, v if middle is None else algebra.times(middle, v))
        return value if value.is_Symbol and gap.has(value) else None

    basis = [v for v in scene.vectors if len(v) == 1 and atom_of(v, v) is not None][:5]
    matrix = sp.zeros(len(basis))
    for (i, u), (j, v) in combinations_with_replacement(enumerate(basis), 2):
        if (symbol := atom_of(u, v)) is not None:
            matrix[i, j] = matrix[j, i] = gap.coeff(symbol) / (1 if i == j else 2)
    found = []
    for k, u in enumerate(basis):
        pivot = tidy(matrix[k, k])
        if algebra.is_nonzero(pivot):
            column = (matrix[:, k] / pivot).applyfunc(tidy)
            parts = (v.scaled(c) for v, c in zip(basis, column, strict=True) if c != 0)
            found.append(sum(parts, Combination(u.shape)))
            matrix = (matrix - pivot * column * column.T).applyfunc(tidy)
    return [v for v in found if len(v) > 1]
