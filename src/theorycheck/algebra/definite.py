"""Semidefiniteness that can be read off a normal form. Harder cases are the prover's."""

from __future__ import annotations

from theorycheck import terms as T
from theorycheck.algebra import products
from theorycheck.algebra.normal import Algebra
from theorycheck.algebra.words import Combination, Letter, Word, reversed_word


def is_symmetric(algebra: Algebra, form: Combination) -> bool:
    return form.shape.rows == form.shape.cols and algebra.transposed(form) == algebra.reduced(form)


def is_semidefinite(algebra: Algebra, form: Combination, strictly: bool = False) -> bool:
    if not is_symmetric(algebra, form):
        return False
    if _is_sum_of_known(algebra, form, strictly, depth=2):
        return True
    # A symmetric projector is its own Gram matrix.
    return not strictly and len(form) <= 4 and algebra.times(form, form) == form


def _is_sum_of_known(algebra: Algebra, form: Combination, strictly: bool, depth: int) -> bool:
    if all(algebra.is_nonnegative(c) and _is_square_like(algebra, w) for w, c in form) and (
        not strictly or any(algebra.is_positive(c) and _is_definite(algebra, w) for w, c in form)
    ):
        return True
    for known, definite in algebra.semidefinite if depth else ():
        if known.shape != form.shape or not (known := algebra.reduced(known)):
            continue
        for word, c in known:
            ratio = form.coefficient(word) / c
            if ratio != 0 and algebra.is_nonzero(c) and algebra.is_nonnegative(ratio):
                still_strict = strictly and not (definite and algebra.is_positive(ratio))
                if _is_sum_of_known(algebra, form - known.scaled(ratio), still_strict, depth - 1):
                    return True
    return False


def _mirrors(algebra: Algebra, first: Word, second: Word) -> bool:
    return not first or algebra.unclosed(reversed_word(first)) == Combination.of(*second)


def _is_square_like(algebra: Algebra, word: Word) -> bool:
    """Whether a word is Bᵀ B, or Bᵀ M B with M semidefinite."""
    half = len(word) // 2
    if not _mirrors(algebra, word[:half], word[len(word) - half :]):
        return False
    return len(word) % 2 == 0 or _letter_is(algebra, word[half], strictly=False)


def _is_definite(algebra: Algebra, word: Word) -> bool:
    """The same, with the word invertible."""
    if not word or (len(word) == 1 and _letter_is(algebra, word[0], strictly=True)):
        return True
    form = Combination.of(*word)
    if any(algebra.reduced(known) == form for known, _ in algebra.inverses):
        return True
    return len(word) > 1 and all(_letter_is(algebra, letter, strictly=True) for letter in word)


def _letter_is(algebra: Algebra, letter: Letter, strictly: bool) -> bool:
    form = Combination.of(letter)
    for known, definite in algebra.semidefinite:
        if known == form and (
            definite or not strictly or any(m == form for m, _ in algebra.inverses)
        ):
            return True
    if letter.kind == "inverse":
        related = letter in algebra.related or letter.T in algebra.related
        return related and is_semidefinite(algebra, algebra.reduced(letter.parts[0]))
    if letter.kind in ("root", "pseudo-inverse"):
        inside = algebra.reduced(letter.parts[0])
        # A matrix may reduce to the square of its own root, which says nothing new.
        is_circular = any(letter in word for word, _ in inside)
        return is_semidefinite(algebra, letter.parts[0] if is_circular else inside, strictly)
    if letter.kind == "kronecker":
        parts = products.factors_of(algebra, letter)
        return all(is_semidefinite(algebra, part, strictly) for part in parts)
    if letter.kind == "diagonal":
        from theorycheck.algebra.statements import holds  # it needs this module in its turn

        index, body = letter.parts
        sign = (T.GT if strictly else T.GE)(algebra.term(body), 0)
        return holds(algebra, T.FOR_ALL(index, 1, T.dim_term(letter.term.shape.rows), sign))
    return False
