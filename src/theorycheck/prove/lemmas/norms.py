"""Norms: duality, the triangle inequality, comparisons, products, sparsity and rank."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import permutations, product

from theorycheck import terms as T
from theorycheck.algebra import Combination, products
from theorycheck.prove.lemma import (
    Instance,
    Lemma,
    Provided,
    cols,
    lemma,
    opening,
    provided,
    rows,
    source,
    within,
)
from theorycheck.prove.scene import Scene, unique
from theorycheck.terms import (
    COLUMN_SUM,
    FROBENIUS,
    L0,
    MAX_ENTRY,
    NUCLEAR,
    RANK,
    ROW_SUM,
    SPECTRAL,
    SQRT,
    Term,
)

NORMS = (FROBENIUS, SPECTRAL, NUCLEAR, MAX_ENTRY, COLUMN_SUM, ROW_SUM)


@lemma("Hölder's inequality")
def holder(x: Term, y: Term) -> Term:
    return within(T.INNER(x, y), T.L1(x) * T.L_INFINITY(y))


@lemma("Hölder's inequality")
def holder_conjugate(x: Term, y: Term, q: Term, r: Term) -> Provided:
    bound = T.norm(x, q) * T.norm(y, r)
    return provided(within(T.INNER(x, y), bound), q > 1, r > 1, T.EQ(q + r, q * r))


@lemma("Minkowski's inequality")
def minkowski(x: Term, y: Term, q: Term) -> Provided:
    return provided(T.LQ(x + y, q) <= T.LQ(x, q) + T.LQ(y, q), q >= 1)


@lemma("comparison of q-norms")
def q_norms(x: Term, q: Term, r: Term) -> Provided:
    small, large = T.norm(x, r), T.norm(x, q)
    return provided(
        T.AND(small <= large, large <= rows(x) ** (1 / q - 1 / r) * small), q > 0, q <= r
    )


@lemma("comparison of q-norms")
def q_norm_and_largest(x: Term, q: Term) -> Term:
    return T.AND(T.L_INFINITY(x) <= T.LQ(x, q), T.LQ(x, q) <= rows(x) ** (1 / q) * T.L_INFINITY(x))


@lemma("duality of the operator and nuclear norms")
def trace_duality(A: Term, B: Term) -> Term:
    return within(T.INNER(A, B), SPECTRAL(A) * NUCLEAR(B))


@lemma("Hölder's inequality")
def bilinear_by_largest_entry(x: Term, A: Term, w: Term) -> Term:
    return within(x.T * A * w, MAX_ENTRY(A) * T.L1(x) * T.L1(w))


@lemma("the triangle inequality, entry by entry")
def bilinear_by_entries(x: Term, A: Term, w: Term) -> Term:
    i = T.fresh_index(x, A, w)
    j = T.fresh_index(x, A, w, i)
    total = T.SUM(i, 1, rows(A), T.SUM(j, 1, cols(A), abs(x[i] * A[i, j] * w[j])))
    return T.AND(within(x.T * A * w, total), total <= MAX_ENTRY(A) * T.L1(x) * T.L1(w))


@lemma("the definition of the operator norm")
def bilinear_by_operator_norm(x: Term, A: Term, w: Term) -> Term:
    return within(x.T * A * w, SPECTRAL(A) * T.L2(x) * T.L2(w))


def _triangle(norm: T.Operator) -> Lemma:
    def state(A: Term, B: Term) -> Term:
        return T.AND(norm(A + B) <= norm(A) + norm(B), within(norm(A) - norm(B), norm(A + B)))

    return lemma("the triangle inequality" if norm in NORMS else f"the {norm.name} of a sum")(state)


TRIANGLES = {norm: _triangle(norm) for norm in (*NORMS, L0, RANK)}


def _comparison(
    small: T.Operator, large: T.Operator, factor: Callable[[Term], T.TermLike]
) -> Lemma:
    return lemma("a comparison of norms")(lambda A: small(A) <= factor(A) * large(A))


_FOR_ANY_SHAPE: list[tuple[T.Operator, T.Operator, Callable[[Term], T.TermLike]]] = [
    (MAX_ENTRY, FROBENIUS, lambda a: 1),
    (MAX_ENTRY, COLUMN_SUM, lambda a: 1),
    (FROBENIUS, MAX_ENTRY, lambda a: SQRT(rows(a) * cols(a))),
    (FROBENIUS, COLUMN_SUM, lambda a: SQRT(cols(a))),
    (COLUMN_SUM, FROBENIUS, lambda a: SQRT(rows(a))),
    (COLUMN_SUM, MAX_ENTRY, rows),
]
_FOR_MATRICES: list[tuple[T.Operator, T.Operator, Callable[[Term], T.TermLike]]] = [
    (MAX_ENTRY, SPECTRAL, lambda a: 1),
    (MAX_ENTRY, ROW_SUM, lambda a: 1),
    (SPECTRAL, FROBENIUS, lambda a: 1),
    (SPECTRAL, NUCLEAR, lambda a: 1),
    (FROBENIUS, NUCLEAR, lambda a: 1),
    (FROBENIUS, SPECTRAL, lambda a: SQRT(RANK(a))),
    (NUCLEAR, FROBENIUS, lambda a: SQRT(RANK(a))),
    (NUCLEAR, SPECTRAL, RANK),
    (SPECTRAL, MAX_ENTRY, lambda a: SQRT(rows(a) * cols(a))),
    (SPECTRAL, ROW_SUM, lambda a: SQRT(rows(a))),
    (SPECTRAL, COLUMN_SUM, lambda a: SQRT(cols(a))),
    (ROW_SUM, SPECTRAL, lambda a: SQRT(cols(a))),
    (COLUMN_SUM, SPECTRAL, lambda a: SQRT(rows(a))),
    (ROW_SUM, MAX_ENTRY, cols),
]
COMPARISONS = [
    (*row[:2], _comparison(*row), row in _FOR_ANY_SHAPE) for row in _FOR_ANY_SHAPE + _FOR_MATRICES
]


@lemma("Schur's test")
def schur_test(A: Term) -> Term:
    return SPECTRAL(A) ** 2 <= COLUMN_SUM(A) * ROW_SUM(A)


@lemma("the norm of a Hadamard product")
def hadamard_norms(A: Term, B: Term) -> Term:
    both = T.HADAMARD(A, B)
    return T.AND(
        SPECTRAL(both) <= SPECTRAL(A) * SPECTRAL(B), FROBENIUS(both) <= MAX_ENTRY(A) * FROBENIUS(B)
    )


def _of_product(whole: T.Operator, first: T.Operator, second: T.Operator) -> Lemma:
    return lemma("the norm of a product")(lambda A, C: whole(A * C) <= first(A) * second(C))


PRODUCTS = {
    norms: _of_product(*norms)
    for norms in [
        (FROBENIUS, SPECTRAL, FROBENIUS),
        (FROBENIUS, FROBENIUS, SPECTRAL),
        (SPECTRAL, SPECTRAL, SPECTRAL),
        (NUCLEAR, FROBENIUS, FROBENIUS),
        (NUCLEAR, SPECTRAL, NUCLEAR),
        (NUCLEAR, NUCLEAR, SPECTRAL),
        (MAX_ENTRY, ROW_SUM, MAX_ENTRY),
        (MAX_ENTRY, MAX_ENTRY, COLUMN_SUM),
        (ROW_SUM, ROW_SUM, ROW_SUM),
        (COLUMN_SUM, COLUMN_SUM, COLUMN_SUM),
    ]
}


@lemma("changing one factor at a time")
def difference_of_products(A: Term, B: Term, C: Term, D: Term) -> Term:
    """AC - BD = (A - B) C + B (C - D)."""
    whole = A * C - B * D
    first, second = FROBENIUS(A - B) * SPECTRAL(C), SPECTRAL(B) * FROBENIUS(C - D)
    return T.AND(
        FROBENIUS(whole) <= first + second,
        FROBENIUS(whole) ** 2 <= 2 * (first**2 + second**2),
        SPECTRAL(whole) <= SPECTRAL(A - B) * SPECTRAL(C) + SPECTRAL(B) * SPECTRAL(C - D),
    )


@lemma("the rank of a product")
def rank_of_product(A: Term, C: Term) -> Term:
    both = RANK(A * C)
    return T.AND(both <= RANK(A), both <= RANK(C), RANK(A) + RANK(C) - cols(A) <= both)


@lemma("a rank is at most either size")
def rank_and_size(A: Term) -> Term:
    return T.AND(RANK(A) <= rows(A), RANK(A) <= cols(A), RANK(A) <= T.MIN(rows(A), cols(A)))


@lemma("Cauchy-Schwarz on the support")
def on_support(x: Term) -> Term:
    return T.AND(
        T.L1(x) <= SQRT(L0(x)) * T.L2(x),
        T.L1(x) <= L0(x) * T.L_INFINITY(x),
        L0(x) <= rows(x),
        T.L2(x) <= SQRT(L0(x)) * T.L_INFINITY(x),
    )


@lemma("decomposability of the 1-norm on a support")
def decomposable(x: Term, y: Term, k: Term) -> Provided:
    """For a k-sparse x, with the part of y - x that lies on its support."""
    inside = T.L1(T.HADAMARD(T.SIGN(x), y - x))
    outside = T.L1(y - x) - inside
    parts = (T.L1(x) - T.L1(y) <= inside - outside, outside >= 0, inside <= SQRT(k) * T.L2(y - x))
    return provided(T.AND(*parts), L0(x) <= k)


@lemma("decomposability of the 1-norm on a support")
def off_support(x: Term, y: Term, z: Term) -> Provided:
    """For a part z of y - x that is zero wherever x is not."""
    i, rest = T.fresh_index(x, y, z), T.L1(y - x - z)
    parts = (T.L1(x) - T.L1(y) <= rest - T.L1(z), T.L1(y - x) <= rest + T.L1(z))
    return provided(T.AND(*parts), T.FOR_ALL(i, 1, rows(x), T.EQ(x[i] * z[i], 0)))


def _is_vector(form: Combination) -> bool:
    return bool(form.shape.cols == 1)


@source
def _dualities(scene: Scene) -> Iterator[Instance]:
    algebra, term = scene.algebra, scene.term

    def paired(first: list[Combination], second: list[Combination]) -> Iterator[tuple[Term, Term]]:
        """Pairs whose inner product matters, of which at least one has its norm here."""
        candidates = [*product(first, second)]
        candidates += [
            (a, b)
            for u, v in scene.halves
            for a, b in ((u, v), (v, u))
            if a in first or b in second
        ]
        for a, b in unique(candidates):
            if a.shape == b.shape and scene.touches(products.inner(algebra, a, b)):
                yield term(a), term(b)

    by_sum, by_largest = (
        list(filter(_is_vector, scene.arguments(op))) for op in (COLUMN_SUM, MAX_ENTRY)
    )
    yield from (holder(*pair) for pair in paired(by_sum, by_largest))
    if nuclear := scene.arguments(NUCLEAR):
        yield from (trace_duality(*pair) for pair in paired(scene.arguments(SPECTRAL), nuclear))
    vectors = unique([*by_sum, *filter(_is_vector, scene.vectors)])
    for norm, bound in (
        (MAX_ENTRY, bilinear_by_largest_entry),
        (SPECTRAL, bilinear_by_operator_norm),
    ):
        for a in scene.arguments(norm, ROW_SUM, COLUMN_SUM):
            for u, v in product(vectors, vectors) if 1 not in a.shape else ():
                fits = (u.shape.rows, v.shape.rows) == a.shape
                if fits and scene.mentions(products.inner(algebra, u, algebra.times(a, v))):
                    yield bound(term(u), term(a), term(v))


@source
def _double_sums(scene: Scene) -> Iterator[Instance]:
    for atom in scene.of_kind("range", T.SUM):
        if len(atom.parts[0]) == 2:
            letters = [t for t in T.free_symbols(atom.term) if t.kind is T.Kind.VALUE]
            vectors = [t for t in letters if t.is_vector and not t.is_scalar]
            written = [t.args[0] for t in scene.written(MAX_ENTRY)]
            for a in unique([*written, *(t for t in letters if not t.is_vector)]):
                yield from (bilinear_by_entries(x, a, w) for x, w in product(vectors, vectors))


@source
def _other_exponents(scene: Scene) -> Iterator[Instance]:
    written = [t.args for t in scene.written(T.LQ)]
    usual = [(t.args[0], T.as_term(1 if t.op is T.L1 else 2)) for t in scene.written(T.L1, T.L2)]
    for x, q in written:
        yield q_norm_and_largest(x, q)
        for first, second in scene.splittings([scene.unit(scene.algebra.matrix(x))]):
            yield minkowski(scene.term(first), scene.term(second), q)
    for (x, q), (y, r) in permutations(written + usual, 2) if written else ():
        if x.shape == y.shape:
            yield q_norms(x, q, r) if x is y else holder_conjugate(x, y, q, r)


@source
def _triangles(scene: Scene) -> Iterator[Instance]:
    for norm, triangle in TRIANGLES.items():
        forms = scene.arguments(norm)
        if norm is FROBENIUS and not scene.has_roots:
            continue  # squares are better multiplied out
        if norm in (L0, RANK) and forms:
            sized = scene.arguments(COLUMN_SUM if norm is L0 else NUCLEAR, FROBENIUS)
            forms = unique(forms + sized)
        for first, second in unique(scene.splittings(forms)):
            yield triangle(scene.term(first), scene.term(second))


@source
def _comparisons(scene: Scene) -> Iterator[Instance]:
    for small, large, compare, any_shape in COMPARISONS:
        if not (scene.arguments(small) and (scene.arguments(large) or large is FROBENIUS)):
            continue
        for form in unique(scene.arguments(small) + scene.arguments(large)):
            if any_shape or 1 not in form.shape:
                yield compare(scene.term(form))
    for form in scene.arguments(SPECTRAL):
        if form in scene.arguments(COLUMN_SUM, ROW_SUM):
            yield schur_test(scene.term(form))
    yield from (rank_and_size(scene.term(form)) for form in scene.arguments(RANK))
    for both in scene.written(T.HADAMARD):
        if scene.arguments(SPECTRAL, MAX_ENTRY):
            yield from (hadamard_norms(*pair) for pair in (both.args, both.args[::-1]))


@source
def _products(scene: Scene) -> Iterator[Instance]:
    present = {norm for norm in NORMS if any(1 not in f.shape for f in scene.arguments(norm))}
    present |= {SPECTRAL} if FROBENIUS in present or scene.arguments(T.LAMBDA_MAX) else set()
    for (whole, first, second), bound in PRODUCTS.items():
        for form in scene.arguments(whole) if present & {first, second} else ():
            for a, c in unique(scene.factorings(form)):
                if first in present and (second in present or 1 in c.shape):
                    yield bound(scene.term(a), scene.term(c))
    for form in scene.arguments(RANK):
        yield from (rank_of_product(*map(scene.term, pair)) for pair in scene.factorings(form))


@opening
def _differences(scene: Scene) -> Iterator[Instance]:
    for norm in scene.written(FROBENIUS, T.L2, SPECTRAL):
        sides = norm.args[0].args if norm.args[0].op is T.SUB else ()
        if sides and all(s.op is T.MUL and not any(f.is_scalar for f in s.args) for s in sides):
            for (a, c), (b, d) in permutations(side.args for side in sides):
                if a is not b and c is not d:
                    yield difference_of_products(a, b, c, d)


@source
def _sparsity(scene: Scene) -> Iterator[Instance]:
    yield from (on_support(scene.term(x)) for x in scene.arguments(L0) if _is_vector(x))


@opening
def _supports(scene: Scene) -> Iterator[Instance]:
    by_sum = scene.arguments(COLUMN_SUM)
    for statement in map(T.oriented, list(scene.algebra.assumed)):
        if statement.op in (T.LE, T.LT, T.EQ) and statement.args[0].op is L0:
            x, k = statement.args[0].args[0], statement.args[1]
            sparse = scene.algebra.matrix(x)
            for other in by_sum if sparse and scene.unit(sparse) in by_sum else ():
                if other.shape == x.shape and other != scene.unit(sparse):
                    yield decomposable(x, scene.term(other), k)


@opening
def _masks(scene: Scene) -> Iterator[Instance]:
    norms = [term.args[0] for term in scene.written(T.L1)]
    entrywise = (T.HADAMARD, T.FOR_ALL)
    has_mask = any(t.op in entrywise for t in T.subterms(*scene.terms, *scene.algebra.assumed))
    for minimiser in scene.written(T.ARGMIN) if has_mask else ():
        truths = [t.args[1] for t in scene.written(T.SUB) if t.args[0] is minimiser]
        for x, z in product(truths, norms):
            if z not in (x, minimiser):
                yield off_support(x, minimiser, z)
    for statement in list(scene.algebra.assumed):
        if statement.op is T.EQ and statement.args[0].op is T.HADAMARD:
            for x, z in permutations(statement.args[0].args):
                if x in norms and z in norms:
                    yield from (off_support(x, y, z) for y in norms if x.free | z.free <= y.free)
