"""Inverses of matrices.

Each is a letter with its defining equations as rules, which are added only when the matrix is
known to be invertible.
"""

from __future__ import annotations

from itertools import pairwise

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import products, sums
from theorycheck.algebra.definite import is_semidefinite, is_symmetric
from theorycheck.algebra.diagonalised import Diagonalised, diagonalised, function_of
from theorycheck.algebra.normal import Algebra, rule
from theorycheck.algebra.words import ONE, Combination, Letter, Word, is_square, tidy
from theorycheck.sympy_bridge import Untranslatable
from theorycheck.terms import Term


def explicit(algebra: Algebra, form: Combination) -> sp.Matrix | None:
    """The entries of a small matrix that was given by its entries."""
    small = all(d.is_Integer and d <= 4 for d in form.shape)
    if not small or any(letter.kind not in ("basis", "ones") for letter in form.letters()):
        return None
    at = T.as_term
    return sp.Matrix(
        *form.shape, lambda i, j: sums.entry(algebra, form, at(int(i) + 1), at(int(j) + 1))
    )


def monic(algebra: Algebra, form: Combination) -> tuple[sp.Expr, Combination]:
    """A factor, and the matrix that it multiplies, chosen alike for all multiples of a matrix."""
    if not form:
        return ONE, form
    word, lead = form.leading()
    if len(form) == 1:
        return lead, Combination(form.shape, [(word, ONE)])
    if not algebra.is_nonzero(lead):
        lead = -ONE if lead.could_extract_minus_sign() else ONE
    return lead, form.scaled(1 / lead)


def _square_factors(word: Word) -> list[Word]:
    """A square word cut into as many square parts as possible."""
    cuts = [0, *(k for k in range(1, len(word)) if is_square(word[:k])), len(word)]
    return [word[a:b] for a, b in pairwise(cuts)]


def square_factors(algebra: Algebra, form: Combination) -> list[Combination]:
    """Square matrices whose product is `form`, up to a scalar: itself, unless it is a word."""
    if len(form) == 1 and form.leading()[0]:
        return [Combination.of(*part) for part in _square_factors(form.leading()[0])]
    return [form]


def known_inverse(algebra: Algebra, form: Combination) -> Combination | None:
    for matrix, inverse_of_it in algebra.inverses:
        if matrix.shape == form.shape and (now := algebra.reduced(matrix)):
            for candidate, turn in (
                (now, algebra.reduced),
                (algebra.transposed(now), algebra.transposed),
            ):
                scale, unit = monic(algebra, candidate)
                if unit == form:
                    return turn(inverse_of_it).scaled(scale)
    return None


def is_invertible(algebra: Algebra, form: Combination) -> bool:
    if not form:
        return False
    scale, form = monic(algebra, form)
    if not algebra.is_nonzero(scale):
        return False
    if form.leading()[0] == () or known_inverse(algebra, form) is not None:
        return True
    if len(parts := square_factors(algebra, form)) > 1:
        return all(is_invertible(algebra, part) for part in parts)
    letter = form.single()
    if letter and letter.kind == "inverse" and letter in _related_both_ways(algebra):
        return True
    if (
        letter
        and letter.kind == "root"
        and is_semidefinite(algebra, letter.parts[0], strictly=True)
    ):
        return True
    if (entries := explicit(algebra, form)) is not None:
        return algebra.is_nonzero(tidy(entries.det()))
    if algebra.times(algebra.transposed(form), form) == Combination.identity(form.shape.rows):
        return True
    return any(is_semidefinite(algebra, form.scaled(sign), strictly=True) for sign in (ONE, -ONE))


def _related_both_ways(algebra: Algebra) -> set[Letter]:
    return algebra.related | {letter.T for letter in algebra.related}


def inverse(algebra: Algebra, form: Combination, assumed: bool = False) -> Combination:
    """`assumed` says that the matrix is invertible, so that this need not be proved."""
    if not form:
        raise Untranslatable("a matrix that is inverted is zero")
    scale, form = monic(algebra, form)
    if assumed:
        algebra.note(sp.Ne(scale, 0))
        algebra.note_full_rank(form)
    return _monic_inverse(algebra, form, assumed).scaled(1 / scale)


def _monic_inverse(algebra: Algebra, form: Combination, assumed: bool) -> Combination:
    if form.leading()[0] == ():
        return form
    if (known := known_inverse(algebra, form)) is not None:
        return known
    result = _without_a_letter(algebra, form, assumed)
    if result is None:
        letter = algebra.names.letter(T.INVERSE(algebra.term(form)), "inverse", form)
        if not (assumed or is_invertible(algebra, form)):
            return Combination.of(letter)
        result = _by_rank_one_update(algebra, form) or Combination.of(letter)
        algebra.inverses.append((form, result))
        algebra.related.add(letter)
        if is_symmetric(algebra, form):
            algebra.rules.add(algebra, result - algebra.transposed(result))
        unit = Combination.identity(form.shape.rows)
        for product in ((form, result), (result, form)):
            algebra.rules.add(algebra, algebra.times(*product) - unit)
        _note_commuting(algebra, form, result)
    elif assumed:
        algebra.inverses.append((form, result))
    return algebra.reduced(result)


def _note_commuting(algebra: Algebra, form: Combination, its_inverse: Combination) -> None:
    """Matrices that commute have inverses that do; completion would divide by λ - μ to see it."""
    for other, other_inverse in [pair for pair in algebra.inverses if pair[0] is not form]:
        if other.shape == form.shape and algebra.times(form, other) == algebra.times(other, form):
            both = (its_inverse, other_inverse)
            algebra.rules.add(algebra, algebra.times(*both) - algebra.times(*both[::-1]))


def _without_a_letter(algebra: Algebra, form: Combination, assumed: bool) -> Combination | None:
    parts = diagonalised(algebra, form)
    if parts and (parts.shift == 0 or algebra.is_nonzero(parts.shift)):
        if assumed:
            _note_invertible_diagonal(algebra, parts)
        return function_of(algebra, parts, lambda x: 1 / x)
    if len(factors := square_factors(algebra, form)) > 1:
        return algebra.times(*(inverse(algebra, part, assumed) for part in reversed(factors)))
    letter = form.single()
    if letter and letter.kind == "inverse" and letter in _related_both_ways(algebra):
        return (algebra.transposed if letter.transposed else algebra.reduced)(letter.parts[0])
    if letter and letter.kind == "kronecker":
        a, b = products.factors_of(algebra, letter)
        if a.shape.rows == a.shape.cols:
            return products.kronecker(
                algebra, inverse(algebra, a, assumed), inverse(algebra, b, assumed)
            )
    if (entries := explicit(algebra, form)) is not None:
        determinant = tidy(entries.det())
        if assumed:
            algebra.note(sp.Ne(determinant, 0))
        rows = [[algebra.term(tidy(x)) for x in row] for row in entries.adjugate().tolist()]
        return algebra.matrix(T.blocks(rows)).scaled(1 / determinant)
    return None


def _note_invertible_diagonal(algebra: Algebra, parts: Diagonalised) -> None:
    size = algebra.names.ranges[parts.index].high
    nonzero = T.NE(algebra.term(parts.value + parts.shift), 0)
    algebra.assumed[T.FOR_ALL(parts.index, 1, T.dim_term(size), nonzero)] = ""
    if parts.shift == 0:  # then the columns span the whole space
        algebra.note(sp.Eq(size, parts.left.shape.rows))
        for frame in (parts.left, parts.right):
            projector = algebra.times(frame, algebra.transposed(frame))
            algebra.rules.add(algebra, projector - Combination.identity(frame.shape.rows))


def rank_one_parts(form: Combination) -> tuple[Combination, Combination] | None:
    """A column and a row whose product is `form`."""
    halves = {}
    for word, c in form:
        cut = next((k for k, letter in enumerate(word) if letter.term.shape.rows == 1), 0)
        if not cut:
            return None
        halves[word[:cut], word[cut:]] = c
    if not halves:
        return None
    (u, v), pivot = next(iter(halves.items()))
    column = Combination(
        T.Shape(form.shape.rows, ONE), ((a, c) for (a, b), c in halves.items() if b == v)
    )
    if len(halves) == len(column):
        return column, Combination.of(*v)
    row = Combination(
        T.Shape(ONE, form.shape.cols), ((b, c / pivot) for (a, b), c in halves.items() if a == u)
    )
    outer = Combination(form.shape, ((a + b, c * d) for a, c in column for b, d in row))
    return (column, row) if pivot.is_number and outer == form else None


def _by_rank_one_update(algebra: Algebra, form: Combination) -> Combination | None:
    """Sherman and Morrison. The denominator is det(form) / det(base), and so is not zero."""
    outer_free = [(w, c) for w, c in form if all(letter.term.shape.rows != 1 for letter in w)]
    plain = Combination(form.shape, outer_free)
    bases = list(algebra.inverses)
    if rank_one_parts(form - plain) and is_invertible(algebra, plain):
        bases.append((plain, inverse(algebra, plain)))
    for base, base_inverse in bases:
        if base.shape != form.shape:
            continue
        word, lead = base.leading()
        ratio = form.coefficient(word) / lead
        for scale in dict.fromkeys([ratio, form.leading()[1] / lead]):
            if algebra.is_nonzero(scale) and (outer := rank_one_parts(form - base.scaled(scale))):
                near = algebra.reduced(base_inverse).scaled(1 / scale)
                column, row = algebra.times(near, outer[0]), algebra.times(outer[1], near)
                denominator = tidy(1 + algebra.times(row, outer[0]).coefficient())
                algebra.note(sp.Ne(denominator, 0))
                return near - algebra.times(column, row).scaled(1 / denominator)
    return None


@rule(T.INVERSE)
def _inverse_rule(algebra: Algebra, term: Term, a: Term) -> Combination:
    return inverse(algebra, algebra.matrix(a), assumed=T.INVERTIBLE(a) in algebra.assumed)
