"""Pseudo-inverses, roots and powers: each is a letter, with its defining equations as rules."""

from __future__ import annotations

from typing import Any

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra.definite import is_semidefinite, is_symmetric
from theorycheck.algebra.diagonalised import diagonalised, function_of
from theorycheck.algebra.inverses import inverse, is_invertible, monic
from theorycheck.algebra.normal import Algebra, rule
from theorycheck.algebra.words import Combination, tidy
from theorycheck.terms import Term


def _pseudo_inverse(algebra: Algebra, form: Combination) -> Combination:
    if not form:
        return algebra.transposed(form)
    scale, unit = monic(algebra, form)
    if scale != 1 and algebra.is_nonzero(scale):
        return _pseudo_inverse(algebra, unit).scaled(1 / scale)
    parts = diagonalised(algebra, form)
    if parts and parts.shift == 0:
        return function_of(algebra, parts, _reciprocal_or_zero)
    mirror = algebra.transposed(form)
    if form.shape.rows == form.shape.cols and is_invertible(algebra, form):
        return inverse(algebra, form)
    if is_invertible(algebra, gram := algebra.times(mirror, form)):
        return algebra.times(inverse(algebra, gram), mirror)
    if is_invertible(algebra, gram := algebra.times(form, mirror)):
        return algebra.times(mirror, inverse(algebra, gram))
    if form.shape.cols != 1 and _is_mirror_first(form, mirror):
        return algebra.transposed(_pseudo_inverse(algebra, mirror))
    letter = algebra.names.letter(T.PSEUDO_INVERSE(algebra.term(form)), "pseudo-inverse", form)
    if letter not in algebra.related:
        algebra.related.add(letter)
        plus = Combination.of(letter)
        onto_range, onto_rows = algebra.times(form, plus), algebra.times(plus, form)
        penrose = [algebra.times(onto_range, form) - form, algebra.times(onto_rows, plus) - plus]
        penrose += [p - algebra.transposed(p) for p in (onto_range, onto_rows)]
        if mirror == form:
            penrose.insert(0, plus - algebra.transposed(plus))
        for equation in penrose:
            algebra.rules.add(algebra, equation)
    return algebra.of_letter(letter)


def _is_mirror_first(form: Combination, mirror: Combination) -> bool:
    letter = form.single()
    return bool(letter and letter.transposed and mirror.single() is letter.T)


def _reciprocal_or_zero(x: sp.Expr) -> sp.Expr:
    return sp.Piecewise((1 / x, sp.Ne(x, 0)), (0, True))


def _root(algebra: Algebra, form: Combination) -> Combination | None:
    if not is_semidefinite(algebra, form):
        return None
    if not form or form.leading()[0] == ():
        return form.mapped(sp.sqrt)
    if (parts := diagonalised(algebra, form)) and parts.left == parts.right:
        return function_of(algebra, parts, sp.sqrt)
    letter = form.single()
    if letter and letter.kind == "inverse" and form.leading()[1] == 1:
        root = _root(algebra, algebra.reduced(letter.parts[0]))
        return None if root is None else inverse(algebra, root)
    letter = algebra.names.letter(
        T.MATRIX_POWER(algebra.term(form), T.as_term(1) / 2), "root", form
    )
    if letter not in algebra.related:
        algebra.related.add(letter)
        algebra.rules.add(algebra, Combination.of(letter.T) - Combination.of(letter))
        algebra.rules.add(algebra, Combination.of(letter, letter) - form)
    return algebra.of_letter(letter)


@rule(T.PSEUDO_INVERSE)
def _pseudo_inverse_rule(algebra: Algebra, term: Term, a: Term) -> Any:
    if a.is_scalar:
        return _reciprocal_or_zero(algebra.scalar(a))
    return _pseudo_inverse(algebra, algebra.matrix(a))


@rule(T.MATRIX_POWER)
def _power_rule(algebra: Algebra, term: Term, a: Term, exponent: Term) -> Combination | None:
    form, power = algebra.matrix(a), tidy(algebra.scalar(exponent))
    whole, rest = power.as_coeff_Add()
    if rest != 0:
        return _symbolic_power(algebra, form, whole, rest)
    if power.q > 2 or abs(power) > 16:
        return None
    factor = form if power.q == 1 else _root(algebra, form)
    if factor is None:
        return None
    if power < 0:
        factor = inverse(algebra, factor, assumed=T.INVERTIBLE(a) in algebra.assumed)
    return algebra.times(Combination.identity(a.shape.rows), *[factor] * abs(power.p))


def _symbolic_power(algebra: Algebra, form: Combination, whole: sp.Expr, rest: sp.Expr) -> Any:
    """A^(t + k) as A^k A^t, for integers t, k ≥ 0."""
    if not (rest.is_integer and algebra.is_nonnegative(rest) and whole in range(9)):
        return None
    parts = diagonalised(algebra, form)
    if (
        parts
        and parts.left == parts.right
        and (parts.shift != 0 or parts.left.shape.rows == parts.left.shape.cols)
    ):
        return function_of(algebra, parts, lambda x: x ** (rest + whole))
    letter = algebra.names.letter(T.MATRIX_POWER(algebra.term(form), algebra.term(rest)))
    power = Combination.of(letter)
    if letter not in algebra.related:
        algebra.related.add(letter)
        if is_symmetric(algebra, form):
            algebra.rules.add(algebra, algebra.transposed(power) - power)
        algebra.rules.add(algebra, algebra.times(power, form) - algebra.times(form, power))
    return algebra.times(*[form] * int(whole), algebra.reduced(power))
