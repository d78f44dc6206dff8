"""From entries back to matrices, and the rules for everything that acts entry by entry."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums
from theorycheck.algebra.names import Range
from theorycheck.algebra.normal import Algebra, rule
from theorycheck.algebra.words import ONE, Combination, reversed_word, with_common_factor
from theorycheck.scalars import closed_product, closed_sum
from theorycheck.terms import Term


def tabulated(
    algebra: Algebra, shape: T.Shape, entry: Callable[[Term, Term], sp.Expr]
) -> Combination:
    """The matrix with these entries, as words where that is possible."""
    i, j = (algebra.names.fresh_index(Range.up_to(d)) if d != 1 else T.as_term(1) for d in shape)
    indices = [index for index in (i, j) if index.op is T.SYMBOL]
    result = Combination(shape)
    for monomial, c in sums.separated(algebra, entry(i, j), indices).items():
        result += _of_monomial(algebra, shape, i, j, monomial).scaled(c)
    return result


def _of_monomial(algebra: Algebra, shape: T.Shape, i: Term, j: Term, e: sp.Expr) -> Combination:
    names = algebra.names
    parts = list(sums.factors(algebra, e))
    joint = [(f, atom) for f, atom in parts if names.depends(f, i) and names.depends(f, j)]
    of_row, of_column = (
        sp.Mul(*(f for f, _ in parts if names.depends(f, own) and not names.depends(f, other)))
        for own, other in ((i, j), (j, i))
    )
    if not joint:
        row = algebra.transposed(_vector(algebra, shape.cols, j, of_column))
        return algebra.times(_vector(algebra, shape.rows, i, of_row), row)
    same = sums.delta(algebra, algebra.scalar(i), algebra.scalar(j))
    if shape.rows == shape.cols and any(f == same for f, _ in joint):
        return diagonal(algebra, i, sums.renamed(algebra, e, {j: i}))
    core = _between(algebra, shape, i, j, joint)
    return algebra.times(diagonal(algebra, i, of_row), core, diagonal(algebra, j, of_column))


def _between(algebra: Algebra, shape: T.Shape, i: Term, j: Term, joint: Any) -> Combination:
    """The matrix for factors that each have both indices."""
    words = sums.legs(i, Range.up_to(shape.rows), joint)
    mirrored = sums.legs(j, Range.up_to(shape.cols), joint)
    if words and mirrored and len(words) == 1 and words[0] == reversed_word(mirrored[0]):
        return algebra.of_word(words[0][1:-1])
    atom = joint[0][1]
    if len(joint) == 1 and atom and sums.is_sum(atom) and len(atom.parts[0]) == 1:
        # Σ_k f(i, k) g(k, j) is a product of two matrices.
        (k,), body = sums.opened(algebra, atom)
        over, pieces = algebra.names.ranges[k], sp.Mul.make_args(body)
        left = sp.Mul(*(f for f in pieces if not algebra.names.depends(f, j)))
        right = sp.Mul(*(f for f in pieces if algebra.names.depends(f, j)))
        if over.low == 1 and is_size(algebra, over.high) and not algebra.names.depends(right, i):
            first = _of_monomial(algebra, T.Shape(shape.rows, over.high), i, k, left)
            return algebra.times(
                first, _of_monomial(algebra, T.Shape(over.high, shape.cols), k, j, right)
            )
    return _table(algebra, shape, [i, j], sp.Mul(*(f for f, _ in joint)))


def is_size(algebra: Algebra, e: sp.Expr) -> bool:
    atoms = algebra.names.atoms_in(e)
    return bool(e.is_positive) and all(
        a.term.op is T.SYMBOL and a.symbol.is_positive for a in atoms
    )


def _vector(algebra: Algebra, size: T.Dim, i: Term, e: sp.Expr) -> Combination:
    if e == 1:
        return sums.ones(algebra, size)
    parts = list(sums.factors(algebra, e))
    words = sums.legs(i, Range.up_to(size), parts)
    if words and len(words) == 1 and i not in words[0][-1].term.free:
        return algebra.of_word(words[0][1:])
    for _, atom in parts:
        symbol = algebra.scalar(i)
        if atom and atom.kind == "delta" and symbol in atom.parts:
            other = atom.parts[1] if atom.parts[0] == symbol else atom.parts[0]
            if not algebra.names.depends(other, i) and sums.lies_in(
                algebra, other, Range.up_to(size)
            ):
                at = algebra.term(other)
                return sums.basis(algebra, size, at).scaled(sums.renamed(algebra, e, {i: at}))
    return _table(algebra, T.Shape(size, ONE), [i], e)


def _standardised(algebra: Algebra, indices: list[Term], e: sp.Expr) -> tuple[list[Term], sp.Expr]:
    standard = algebra.names.standard_indices([algebra.names.ranges[i] for i in indices], e)
    return standard, sums.renamed(algebra, e, dict(zip(indices, standard, strict=True)))


def _table(algebra: Algebra, shape: T.Shape, indices: list[Term], e: sp.Expr) -> Combination:
    standard, body = _standardised(algebra, indices, e)
    i, j = standard if len(standard) == 2 else (standard[0], T.integer("j_{(0)}"))
    term = T.TABLE(i, j, *map(T.dim_term, shape), algebra.term(body))
    return algebra.of_letter(algebra.names.letter(term, "table", *standard, body))


def diagonal(algebra: Algebra, i: Term, e: sp.Expr) -> Combination:
    """The diagonal matrix with `e` at position `i`."""
    size = algebra.names.ranges[i].high
    if not algebra.names.depends(e, i):
        return Combination.identity(size, e)
    (index,), body = _standardised(algebra, [i], e)
    column = T.TABLE(index, T.integer("j_{(0)}"), T.dim_term(size), 1, algebra.term(body))
    return algebra.of_letter(algebra.names.letter(T.DIAG(column), "diagonal", index, body))


@rule(T.TABLE)
def _table_rule(algebra: Algebra, term: Term, i: Term, j: Term, *rest: Term) -> Combination:
    return tabulated(
        algebra, term.shape, lambda a, b: algebra.scalar(T.substitute(rest[-1], {i: a, j: b}))
    )


@rule(T.DIAG)
def _diag(algebra: Algebra, term: Term, x: Term) -> Combination:
    if term.is_scalar:
        return algebra.matrix(x)
    i = algebra.names.fresh_index(Range.up_to(x.shape.rows))
    result = Combination(term.shape)
    for monomial, c in sums.separated(algebra, algebra.scalar(x[i]), [i]).items():
        result += diagonal(algebra, i, monomial).scaled(c)
    return result


@rule(T.DIAGONAL)
def _diagonal_of(algebra: Algebra, term: Term, a: Term) -> Combination:
    return tabulated(algebra, term.shape, lambda i, _: algebra.scalar(T.entry_of(a, i, i)))


@rule(T.HADAMARD, T.MAX, T.MIN, *T.ENTRYWISE)
def _entrywise(algebra: Algebra, term: Term, *args: Term) -> Any:
    op = T.MUL if term.op is T.HADAMARD else term.op
    if not term.is_scalar:
        return tabulated(
            algebra,
            term.shape,
            lambda i, j: algebra.scalar(op(*(T.entry_of(a, i, j) for a in args))),
        )
    values = [algebra.scalar(arg) for arg in args]
    if op is T.MUL:
        return sp.Mul(*values)
    if op is T.ABS:
        return algebra.magnitude(with_common_factor(values[0]))
    if op in (T.MAX, T.MIN):
        for small, large in (values, values[::-1]):
            if algebra.signs.structural.nonnegative(large - small):
                return large if op is T.MAX else small
    if op is T.LOG and values[0].is_Symbol:
        atom = algebra.names.lookup(values[0])
        if atom.kind == "range" and atom.term.op is T.PRODUCT:
            indices, body = sums.opened(algebra, atom)
            return sums.total(algebra, indices, sp.log(sp.Abs(body)))
    return None


@rule(T.SUM)
def _sum(algebra: Algebra, term: Term, *args: Term) -> Any:
    index, body = sums.entered(algebra, *args)
    over = algebra.names.ranges[index]
    if not sums.counts_forwards(algebra, over):
        return _closed_series(algebra, closed_sum, index, body)
    if body.is_scalar:
        return sums.total(algebra, [index], algebra.scalar(body))
    form = algebra.matrix(body)
    return tabulated(
        algebra,
        term.shape,
        lambda i, j: sums.total(algebra, [index], sums.entry(algebra, form, i, j)),
    )


def _closed_series(algebra: Algebra, method: Any, index: Term, body: Term) -> sp.Expr | None:
    if not body.is_scalar:
        return None
    e = algebra.scalar(body)
    if any(index in a.term.free and a.term is not index for a in algebra.names.atoms_in(e)):
        return None
    low, high = algebra.names.ranges[index]
    return method(e, algebra.scalar(index), low, high, algebra.facts, algebra.budget.share(1000))


@rule(T.PRODUCT)
def _product(algebra: Algebra, term: Term, *args: Term) -> sp.Expr | None:
    index, body = sums.entered(algebra, *args)
    closed = _closed_series(algebra, closed_product, index, body)
    if closed is None and sums.counts_forwards(algebra, algebra.names.ranges[index]):
        return product_over(algebra, index, algebra.scalar(body))
    return closed


def product_over(algebra: Algebra, index: Term, e: sp.Expr) -> sp.Expr:
    low, high = algebra.names.ranges[index]
    count, result = high - low + 1, ONE
    if count.is_Integer and count <= sums.WRITTEN_OUT:
        values = (algebra.term(low + k) for k in range(int(count)))
        return sp.Mul(*(sums.renamed(algebra, e, {index: value}) for value in values))
    for factor in sp.Mul.make_args(e):
        base, exponent = factor.as_base_exp()
        if not algebra.names.depends(factor, index):
            result *= factor**count
        elif not algebra.names.depends(base, index) and algebra.is_positive(base):
            result *= base ** sums.total(algebra, [index], exponent)
        elif exponent.is_Integer:
            result *= sums.range_atom(algebra, T.PRODUCT, [index], base) ** exponent
        else:
            result *= sums.range_atom(algebra, T.PRODUCT, [index], factor)
    return result


@rule(T.MAX_OVER, T.MIN_OVER)
def _extreme(algebra: Algebra, term: Term, *args: Term) -> sp.Expr | None:
    index, body = sums.entered(algebra, *args)
    if algebra.names.ranges[index].high.has(sp.oo):
        return None
    flip = ONE if term.op is T.MAX_OVER else -ONE
    return flip * largest(algebra, index, flip * algebra.scalar(body))


def largest(algebra: Algebra, index: Term, e: sp.Expr) -> sp.Expr:
    """The maximum over a range that is not empty."""
    names = algebra.names
    if not names.depends(e, index):
        return e
    shift = sp.Add(*(part for part in sp.Add.make_args(e) if not names.depends(part, index)))
    parts = sp.Mul.make_args(with_common_factor(e - shift))
    scale = sp.Mul(*(f for f in parts if not names.depends(f, index) and algebra.is_nonnegative(f)))
    body = sp.Mul(*(f for f in parts if names.depends(f, index) or not algebra.is_nonnegative(f)))
    return shift + scale * sums.range_atom(algebra, T.MAX_OVER, [index], body)
