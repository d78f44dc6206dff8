"""Rules for norms, determinants, ranks, eigenvalues and singular values.

Each is reduced to one of a few atoms, of a matrix without its scalar factor. Euclidean norms are
roots of inner products, and norms that are sums or maxima of entries are just that.
"""

from __future__ import annotations

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import products, sums, tables
from theorycheck.algebra.definite import is_semidefinite
from theorycheck.algebra.diagonalised import diagonalised
from theorycheck.algebra.inverses import (
    explicit,
    is_invertible,
    monic,
    rank_one_parts,
    square_factors,
)
from theorycheck.algebra.names import Range
from theorycheck.algebra.normal import Algebra, remembered, rule
from theorycheck.algebra.words import (
    ONE,
    Combination,
    order,
    reversed_word,
    tidy,
    with_common_factor,
)
from theorycheck.terms import Term


def _atom(algebra: Algebra, op: T.Operator, form: Combination, *index: Term) -> sp.Expr:
    signed = op in (T.DETERMINANT, T.EIGENVALUE, T.LAMBDA_MAX, T.LAMBDA_MIN)
    term = op(algebra.term(form), *map(algebra.canonical, index))
    return algebra.atom(term, "of a matrix", form, nonnegative=not signed)


def _either_way(algebra: Algebra, form: Combination) -> tuple[sp.Expr, Combination]:
    """A factor and a monic matrix, the same for a matrix and its transpose."""
    choices = [monic(algebra, form), monic(algebra, algebra.transposed(form))]
    first, second = ([order(w) for w in unit.terms] for _, unit in choices)
    if first != second:
        return choices[second < first]
    return min(choices, key=lambda choice: str(choice[1]))


def euclidean(algebra: Algebra, form: Combination) -> sp.Expr:
    scale, unit = monic(algebra, form)
    square = products.inner(algebra, unit, unit)
    if not (square.is_Atom and square.is_nonnegative):
        algebra.note(sp.Ge(square, 0, evaluate=False), "the sign of a square")
    return algebra.magnitude(scale) * sp.sqrt(square)


@rule(T.L2, T.FROBENIUS)
def _euclidean(algebra: Algebra, term: Term, x: Term) -> sp.Expr:
    return algebra.scalar(abs(x)) if x.is_scalar else euclidean(algebra, algebra.matrix(x))


_OF_BLOCKS = {T.L0: sp.Add, T.L1: sp.Add, T.L_INFINITY: sp.Max, T.MAX_ENTRY: sp.Max}


@rule(T.L0, T.L1, T.L_INFINITY, T.MAX_ENTRY, T.ROW_SUM, T.COLUMN_SUM)
def _of_entries(algebra: Algebra, term: Term, x: Term) -> sp.Expr:
    op = term.op
    if x.op is T.BLOCKS and op in _OF_BLOCKS:
        return _OF_BLOCKS[op](*(algebra.scalar(op(block)) for block in x.args))
    form = algebra.matrix(x.T if op is T.COLUMN_SUM else x)
    scale, unit = (_either_way if op is T.MAX_ENTRY else monic)(algebra, form)
    if op is T.L0 and not algebra.is_nonzero(scale):
        scale, unit = ONE, form
    size = _monic_of_entries(algebra, op, unit)
    return size if op is T.L0 else algebra.magnitude(scale) * size


@remembered
def _monic_of_entries(algebra: Algebra, op: T.Operator, unit: Combination) -> sp.Expr:
    taken = algebra.term(unit).free
    i = algebra.names.spare_index(Range.up_to(unit.shape.rows), taken)
    j = algebra.names.spare_index(Range.up_to(unit.shape.cols), taken | {i})
    value = with_common_factor(sums.entry(algebra, unit, i, j))
    if op is T.L0:
        return sums.total(algebra, [i, j], sp.sign(value) ** 2)
    size = algebra.magnitude(value)
    if op is T.L1:
        return sums.total(algebra, [i], size)
    if op is T.MAX_ENTRY:
        return tables.largest(algebra, i, tables.largest(algebra, j, size))
    return tables.largest(algebra, i, sums.total(algebra, [j], size))


@rule(T.LQ)
def _q_norm(algebra: Algebra, term: Term, x: Term, q: Term) -> sp.Expr:
    scale, unit = monic(algebra, algebra.matrix(x))
    i, power = algebra.names.fresh_index(Range.up_to(x.shape.rows)), algebra.scalar(q)
    total = sums.total(algebra, [i], sp.Abs(sums.entry(algebra, unit, i, i)) ** power)
    return algebra.magnitude(scale) * total ** (1 / power)


def _gram_root(algebra: Algebra, form: Combination) -> Combination | None:
    """B, if `form` is the word BᵀB."""
    if len(form) != 1 or not (word := form.leading()[0]) or len(word) % 2 or form.leading()[1] != 1:
        return None
    half = word[len(word) // 2 :]
    mirrors = algebra.unclosed(reversed_word(half)) == Combination.of(*word[: len(half)])
    return Combination.of(*half) if mirrors else None


@rule(T.SPECTRAL, T.SIGMA_MAX, T.SIGMA_MIN, T.NUCLEAR, T.SINGULAR_VALUE)
def _singular(algebra: Algebra, term: Term, a: Term, *index: Term) -> sp.Expr:
    op = T.SPECTRAL if term.op is T.SIGMA_MAX else term.op
    if index:
        k = algebra.scalar(index[0])
        if k == 1 or k == sp.Min(*a.shape):
            return singular(algebra, T.SPECTRAL if k == 1 else T.SIGMA_MIN, algebra.matrix(a))
    return singular(algebra, op, algebra.matrix(a), *index)


def singular(algebra: Algebra, op: T.Operator, form: Combination, *index: Term) -> sp.Expr:
    if not form or 1 in form.shape:
        return euclidean(algebra, form)
    scale, unit = _either_way(algebra, form)
    return algebra.magnitude(scale) * _monic_singular(algebra, op, unit, *index)


def _from_spectrum(
    algebra: Algebra, op: T.Operator, form: Combination, *index: Term
) -> sp.Expr | None:
    """A singular value or an eigenvalue of a matrix that has been decomposed."""
    for matrix, symmetric, values in algebra.spectra:
        if symmetric == (op in (T.EIGENVALUE, T.LAMBDA_MAX, T.LAMBDA_MIN)):
            scale, unit = monic(algebra, algebra.matrix(matrix))
            if unit == form and algebra.is_positive(scale):
                end = 1 if op in (T.SPECTRAL, T.LAMBDA_MAX) else T.dim_term(values.shape.rows)
                return algebra.scalar(values[index[0] if index else end]) / scale
    return None


def _monic_singular(algebra: Algebra, op: T.Operator, unit: Combination, *index: Term) -> sp.Expr:
    mirror = algebra.transposed(unit)
    for side in (unit, mirror) if op is not T.NUCLEAR else ():
        if (value := _from_spectrum(algebra, op, side, *index)) is not None:
            return value
    if op is T.NUCLEAR and (parts := diagonalised(algebra, unit)) and parts.shift == 0:
        return sums.total(algebra, [parts.index], algebra.magnitude(parts.value))
    for a, b in ((mirror, unit), (unit, mirror)):
        gram = algebra.times(a, b)
        if len(gram) == 1 and gram.leading()[0] == ():  # orthogonal lines of one length
            return sp.sqrt(gram.coefficient()) * (gram.shape.rows if op is T.NUCLEAR else 1)
    if op in (T.SPECTRAL, T.NUCLEAR) and (outer := rank_one_parts(unit)):
        return euclidean(algebra, outer[0]) * euclidean(algebra, outer[1])
    if op is T.SPECTRAL and (root := _gram_root(algebra, unit)) is not None:
        return singular(algebra, op, root) ** 2
    if op is T.NUCLEAR and is_semidefinite(algebra, unit):
        return products.trace(algebra, unit)
    letter = unit.single()
    if letter and letter.kind == "kronecker" and op in (T.SPECTRAL, T.NUCLEAR):
        return sp.Mul(*(singular(algebra, op, part) for part in letter.parts))
    if letter and letter.kind == "inverse" and op in (T.SPECTRAL, T.SIGMA_MIN):
        other = T.SIGMA_MIN if op is T.SPECTRAL else T.SPECTRAL
        return 1 / singular(algebra, other, algebra.reduced(letter.parts[0]))
    if op is T.SPECTRAL and (parts := diagonalised(algebra, unit)) and parts.shift == 0:
        return tables.largest(algebra, parts.index, algebra.magnitude(parts.value))
    if is_semidefinite(algebra, unit):
        same = {T.SPECTRAL: T.LAMBDA_MAX, T.SIGMA_MIN: T.LAMBDA_MIN, T.SINGULAR_VALUE: T.EIGENVALUE}
        value = eigenvalue(algebra, same[op], unit, *index)
        if not index:
            algebra.note(value >= 0)
        return value
    return _atom(algebra, op, unit, *index)


@rule(T.LAMBDA_MAX, T.LAMBDA_MIN, T.EIGENVALUE)
def _eigenvalue(algebra: Algebra, term: Term, a: Term, *index: Term) -> sp.Expr:
    if index and (k := algebra.scalar(index[0])) in (1, a.shape.rows):
        return eigenvalue(algebra, T.LAMBDA_MAX if k == 1 else T.LAMBDA_MIN, algebra.matrix(a))
    return eigenvalue(algebra, term.op, algebra.matrix(a), *index)


def eigenvalue(algebra: Algebra, op: T.Operator, form: Combination, *index: Term) -> sp.Expr:
    size, shift = form.shape.rows, form.coefficient()
    form -= Combination.identity(size, shift)
    if not form:
        return shift
    flipped = {T.LAMBDA_MAX: T.LAMBDA_MIN, T.LAMBDA_MIN: T.LAMBDA_MAX}
    scale, unit = monic(algebra, form)
    if algebra.is_nonnegative(-scale) and op in flipped:
        op = flipped[op]
    elif not algebra.is_nonnegative(scale):
        scale, unit = ONE, form
    return shift + scale * _monic_eigenvalue(algebra, op, unit, *index)


def _monic_eigenvalue(algebra: Algebra, op: T.Operator, unit: Combination, *index: Term) -> sp.Expr:
    if (value := _from_spectrum(algebra, op, unit, *index)) is not None:
        return value
    parts = None if index else diagonalised(algebra, unit)
    if parts and parts.left == parts.right and parts.left.shape.rows == parts.left.shape.cols:
        flip = ONE if op is T.LAMBDA_MAX else -ONE
        return flip * tables.largest(algebra, parts.index, flip * parts.value)
    if not index and unit.shape.rows == 2 and (m := explicit(algebra, unit)) is not None:
        radius = sp.sqrt(sp.factor(((m[0, 0] - m[1, 1]) / 2) ** 2 + m[0, 1] ** 2))
        return m.trace() / 2 + (radius if op is T.LAMBDA_MAX else -radius)
    root = _gram_root(algebra, unit)
    if root is not None:
        spare = root.shape.rows - root.shape.cols
        if op is T.LAMBDA_MAX:
            return singular(algebra, T.SPECTRAL, root) ** 2
        if algebra.is_nonnegative(spare):
            return singular(algebra, T.SINGULAR_VALUE if index else T.SIGMA_MIN, root, *index) ** 2
        if op is T.LAMBDA_MIN and algebra.is_positive(-spare):
            return sp.S.Zero
    letter = unit.single()
    if letter and letter.kind == "inverse" and not index and is_semidefinite(algebra, unit):
        other = T.LAMBDA_MIN if op is T.LAMBDA_MAX else T.LAMBDA_MAX
        return 1 / eigenvalue(algebra, other, algebra.reduced(letter.parts[0]))
    return _atom(algebra, op, unit, *index)


@rule(T.DETERMINANT)
def _determinant(algebra: Algebra, term: Term, a: Term) -> sp.Expr:
    return determinant(algebra, algebra.matrix(a))


def determinant(algebra: Algebra, form: Combination) -> sp.Expr:
    size = form.shape.rows
    if not form or size == 1:
        return form.coefficient()
    if (entries := explicit(algebra, form)) is not None:
        return tidy(entries.det())
    shift = form.coefficient()
    rest = form - Combination.identity(size, shift)
    if shift != 0 and algebra.is_nonzero(shift) and (outer := rank_one_parts(rest)):
        return shift**size * (1 + algebra.times(outer[1], outer[0]).coefficient() / shift)
    parts = diagonalised(algebra, form)
    if parts and parts.left == parts.right and (parts.shift != 0 or parts.left.shape.cols == size):
        product = tables.product_over(algebra, parts.index, parts.value + parts.shift)
        return product * parts.shift ** (size - parts.left.shape.cols)
    scale, unit = _either_way(algebra, form)
    return scale**size * _monic_determinant(algebra, unit)


def _monic_determinant(algebra: Algebra, unit: Combination) -> sp.Expr:
    if unit.leading()[0] == ():
        return ONE
    narrowing = (unit.shape.rows - x.term.shape.cols for x in unit.letters() if len(unit) == 1)
    if any(map(algebra.is_positive, narrowing)):
        return sp.S.Zero
    if len(factors := square_factors(algebra, unit)) > 1:
        return sp.Mul(*(determinant(algebra, algebra.reduced(factor)) for factor in factors))
    letter = unit.single()
    if letter and letter.kind in ("inverse", "root"):
        inner = determinant(algebra, algebra.reduced(letter.parts[0]))
        return 1 / inner if letter.kind == "inverse" else sp.sqrt(inner)
    if letter and letter.kind == "kronecker":
        a, b = letter.parts
        if a.shape.rows == a.shape.cols:
            return determinant(algebra, a) ** b.shape.rows * determinant(algebra, b) ** a.shape.rows
    return _atom(algebra, T.DETERMINANT, unit)


@rule(T.RANK)
def _rank(algebra: Algebra, term: Term, a: Term) -> sp.Expr:
    return rank(algebra, algebra.matrix(a))


def rank(algebra: Algebra, form: Combination) -> sp.Expr:
    if not form:
        return sp.S.Zero
    scale, unit = _either_way(algebra, form)
    if not algebra.is_nonzero(scale):
        return _atom(algebra, T.RANK, form)
    if (parts := diagonalised(algebra, unit)) and parts.shift == 0:
        return sums.total(algebra, [parts.index], sp.sign(parts.value) ** 2)
    mirror = algebra.transposed(unit)
    for gram in (algebra.times(mirror, unit), algebra.times(unit, mirror)):
        if is_invertible(algebra, gram):
            return gram.shape.rows
    if unit.shape.rows == unit.shape.cols:
        if is_invertible(algebra, unit):
            return unit.shape.rows
        for idempotent in (form, unit):
            if algebra.times(idempotent, idempotent) == idempotent:
                return products.trace(algebra, idempotent)
    if (root := _gram_root(algebra, unit)) is not None:
        return rank(algebra, root)
    letter = unit.single()
    if letter and letter.kind in ("kronecker", "pseudo-inverse", "root"):
        return sp.Mul(*(rank(algebra, part) for part in letter.parts))
    for side in (unit, mirror):
        start, _ = side.common_start()
        for k in range(1, len(start) + 1):
            head = Combination.of(*start[:k])
            if is_invertible(algebra, algebra.times(algebra.transposed(head), head)):
                shape = T.Shape(head.shape.cols, side.shape.cols)
                return rank(algebra, Combination(shape, ((w[k:], c) for w, c in side)))
    atom = _atom(algebra, T.RANK, unit)
    narrowest = [sp.Min(*(d for x in w for d in x.term.shape)) for w in unit.terms if w]
    if len(narrowest) == len(unit):
        algebra.note(atom <= sp.Add(*narrowest))
    return atom
