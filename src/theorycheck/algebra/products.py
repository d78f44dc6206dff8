"""Rules for sums, products, traces, blocks, Kronecker products and `vec`."""

from __future__ import annotations

from itertools import accumulate
from typing import Any

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums
from theorycheck.algebra.names import Range
from theorycheck.algebra.normal import FUSIONS, Algebra, remembered, rule
from theorycheck.algebra.words import (
    ONE,
    Combination,
    Letter,
    Word,
    order,
    reversed_word,
    shape_of,
)
from theorycheck.terms import Term


@rule(T.NUMBER)
def _number(algebra: Algebra, term: Term) -> sp.Expr:
    return sp.Rational(term.data)


@rule(T.NAMED)
def _named(algebra: Algebra, term: Term, meaning: Term, *shown: Term) -> Combination:
    return algebra.matrix(meaning)


@rule(T.ADD, T.SUB, T.NEG, T.MUL, T.DIV)
def _arithmetic(algebra: Algebra, term: Term, *args: Term) -> Combination | None:
    if all(arg.is_scalar for arg in args):
        return None
    forms = [algebra.matrix(arg) for arg in args]
    if term.op is T.MUL:
        return algebra.times(*forms)
    if term.op in (T.NEG, T.DIV):
        return forms[0].scaled(-ONE if term.op is T.NEG else 1 / algebra.scalar(args[1]))
    return forms[0] + forms[1] if term.op is T.ADD else forms[0] - forms[1]


@rule(T.TRANSPOSE)
def _transpose(algebra: Algebra, term: Term, a: Term) -> Combination:
    return algebra.transposed(algebra.matrix(a))


@rule(T.IDENTITY)
def _identity(algebra: Algebra, term: Term, size: Term) -> Combination:
    return Combination.identity(term.shape.rows)


@rule(T.ZEROS)
def _zeros(algebra: Algebra, term: Term, *size: Term) -> Combination:
    return Combination(term.shape)


@rule(T.TRACE)
def _trace(algebra: Algebra, term: Term, a: Term) -> sp.Expr:
    return trace(algebra, algebra.matrix(a))


@rule(T.INNER)
def _inner(algebra: Algebra, term: Term, a: Term, b: Term) -> sp.Expr:
    return inner(algebra, algebra.matrix(a), algebra.matrix(b))


@remembered
def inner(algebra: Algebra, a: Combination, b: Combination) -> sp.Expr:
    if a.shape.rows == 1:
        return algebra.times(a, algebra.transposed(b)).coefficient()
    return trace(algebra, algebra.times(algebra.transposed(a), b))


def trace(algebra: Algebra, form: Combination) -> sp.Expr:
    parts = (c * (_trace_of_word(algebra, w) if w else form.shape.rows) for w, c in form)
    return Combination.identity(ONE, sp.Add(*parts)).coefficient()


def rotations(word: Word) -> list[Word]:
    return [word[k:] + word[:k] for k in range(len(word))]


@remembered
def _trace_of_word(algebra: Algebra, word: Word) -> sp.Expr:
    """A trace is unchanged by rotating or transposing its word: take the simplest result."""
    for turned in rotations(word):
        if turned[0].term.shape.rows == 1:
            return algebra.of_word(turned).coefficient()
    if len(word) == 1 and word[0].kind == "kronecker":
        a, b = word[0].parts
        if a.shape.rows == a.shape.cols:
            return trace(algebra, a) * trace(algebra, b)
    turns = rotations(word) + rotations(reversed_word(word))
    forms = [algebra.of_word(turned) for turned in turns]
    best = min(forms, key=lambda form: [order(w) for w in form.terms])
    if not best or order(best.leading()[0]) < order(word):
        return trace(algebra, best)
    for turned in turns:
        if turned[0].kind in ("diagonal", "table"):
            size = shape_of(turned).rows
            i = algebra.names.fresh_index(Range.up_to(size))
            return sums.total(algebra, [i], sums.entry(algebra, Combination.of(*turned), i, i))
    square = any(len(w) % 2 == 0 and w == reversed_word(w) for w in turns)
    return algebra.atom(T.TRACE(algebra.names.word_term(word)), "trace", word, nonnegative=square)


def selectors(algebra: Algebra, sizes: tuple[T.Dim, ...]) -> list[Combination]:
    """The matrices J₁, J₂, … that place a block of each size in a column of their total size."""
    whole = sp.Add(*sizes)
    if len(sizes) == 1:
        return [Combination.identity(whole)]
    if all(size == 1 for size in sizes):
        return [sums.basis(algebra, whole, T.as_term(k + 1)) for k in range(len(sizes))]
    letters = []
    for k, size in enumerate(sizes):
        column = [[T.zeros(T.Shape(other, size))] for other in sizes]
        column[k] = [T.IDENTITY(T.dim_term(size))]
        letters.append(algebra.names.letter(T.blocks(column), "block", sizes, k))
    if letters[0] not in algebra.related:
        algebra.related.add(letters[0])
        projectors = [((letter, letter.T), ONE) for letter in letters]
        algebra.rules.add(algebra, Combination(T.Shape(whole, whole), [*projectors, ((), -ONE)]))
        for letter, start in zip(letters, accumulate(sizes, initial=ONE), strict=False):
            if letter.term.is_vector:
                unit = sums.basis(algebra, whole, T.dim_term(start))
                algebra.rules.add(algebra, Combination.of(letter) - unit)
    return [algebra.of_letter(letter) for letter in letters]


@rule(T.BLOCKS)
def _blocks(algebra: Algebra, term: Term, *blocks: Term) -> Combination:
    width = term.data
    rows = selectors(algebra, tuple(block.shape.rows for block in blocks[::width]))
    cols = selectors(algebra, tuple(block.shape.cols for block in blocks[:width]))
    result = Combination(term.shape)
    for k, block in enumerate(blocks):
        right = algebra.transposed(cols[k % width])
        result += algebra.times(algebra.times(rows[k // width], algebra.matrix(block)), right)
    return result


@rule(T.KRONECKER)
def _kronecker(algebra: Algebra, term: Term, a: Term, b: Term) -> Combination:
    return kronecker(algebra, algebra.matrix(a), algebra.matrix(b))


def _word_of(form: Combination, word: Word) -> Combination:
    return Combination(form.shape, [(word, ONE)])


def kronecker(algebra: Algebra, a: Combination, b: Combination) -> Combination:
    if T.SCALAR in (a.shape, b.shape):
        return algebra.times(a, b)
    result = Combination(T.KRONECKER(algebra.term(a), algebra.term(b)).shape)
    for u, c in a:
        for v, d in b:
            if not u and not v:
                result += Combination.identity(result.shape.rows, c * d)
            else:
                result += algebra.of_letter(
                    _paired(algebra, _word_of(a, u), _word_of(b, v))
                ).scaled(c * d)
    return result


def _paired(algebra: Algebra, a: Combination, b: Combination) -> Letter:
    letter = algebra.names.letter(T.KRONECKER(algebra.term(a), algebra.term(b)), "kronecker", a, b)
    if letter not in algebra.related:
        algebra.related.add(letter)
        mirror = kronecker(algebra, algebra.transposed(a), algebra.transposed(b))
        algebra.rules.add(algebra, Combination.of(letter.T) - mirror)
    return letter


def factors_of(algebra: Algebra, letter: Letter) -> list[Combination]:
    """The two factors of a Kronecker letter."""
    return [algebra.transposed(part) if letter.transposed else part for part in letter.parts]


@rule(T.VEC)
def _vec(algebra: Algebra, term: Term, a: Term) -> Combination:
    return vec(algebra, algebra.matrix(a))


def vec(algebra: Algebra, a: Combination) -> Combination:
    if 1 in a.shape:
        return a if a.shape.cols == 1 else algebra.transposed(a)
    result = Combination(T.Shape(sp.expand(a.shape.rows * a.shape.cols), ONE))
    for word, c in a:
        cuts = [k for k, letter in enumerate(word) if letter.term.shape.rows == 1]
        if cuts:  # vec(u vᵀ) = v ⊗ u
            u, v = Combination.of(*word[: cuts[0]]), Combination.of(*word[cuts[0] :])
            result += kronecker(algebra, algebra.transposed(v), u).scaled(c)
        else:
            one = _word_of(a, word)
            letter = algebra.names.letter(T.VEC(algebra.term(one)), "vec", one)
            result += algebra.of_letter(letter).scaled(c)
    return result


def _fuse(algebra: Algebra, left: Letter, right: Letter) -> Any:
    kinds = (left.kind, right.kind)
    if kinds == ("block", "block") and left.transposed and not right.transposed:
        if left.parts[0] == right.parts[0]:
            same = left.parts[1] == right.parts[1]
            shape = shape_of((left, right))
            return Combination.identity(shape.rows) if same else Combination(shape)
    elif kinds == ("kronecker", "kronecker"):
        (a, b), (c, d) = factors_of(algebra, left), factors_of(algebra, right)
        if a.shape.cols == c.shape.rows and b.shape.cols == d.shape.rows:
            return kronecker(algebra, algebra.times(a, c), algebra.times(b, d))
    elif kinds == ("kronecker", "vec") and not right.transposed:
        (a, b), x = factors_of(algebra, left), right.parts[0]
        if (b.shape.cols, a.shape.cols) == x.shape:
            return vec(algebra, algebra.times(b, x, algebra.transposed(a)))
    elif kinds == ("vec", "kronecker") and left.transposed:
        mirror = _fuse(algebra, right.T, left.T)
        return None if mirror is None else algebra.transposed(mirror)
    elif kinds == ("vec", "vec") and left.transposed and not right.transposed:
        a, b = left.parts[0], right.parts[0]
        if a.shape == b.shape:
            return Combination.identity(ONE, inner(algebra, a, b))
    return None


FUSIONS.append(_fuse)
