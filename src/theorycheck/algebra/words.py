"""The normal form of a matrix: a combination of words, with SymPy scalars as coefficients.

A word is a product of letters. The empty word is the identity, or 1 for a scalar.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, TypeAlias

import sympy as sp

from theorycheck import terms as T
from theorycheck.scalars.facts import symbols_in
from theorycheck.scalars.quotients import cancelled

ONE, ZERO = sp.S.One, sp.S.Zero

LetterKind = Literal[
    "plain",
    "ones",
    "basis",  # parts: the index
    "block",  # parts: the sizes of all blocks, and which one this selects
    "inverse",  # parts: the combination that it inverts
    "pseudo-inverse",
    "root",
    "diagonal",  # parts: an index, and the entry there
    "table",  # parts: two indices, and the entry there
    "kronecker",  # parts: two combinations
    "vec",
]


@dataclass(eq=False)
class Letter:
    """A matrix that the normal form does not look inside. `T` is the letter for its transpose."""

    term: T.Term
    kind: LetterKind
    parts: tuple[Any, ...]
    weight: int
    number: int
    transposed: bool = False
    T: Letter = field(init=False)

    def __repr__(self) -> str:
        return str(self.term)


Word: TypeAlias = tuple[Letter, ...]


def order(word: Word) -> tuple[int, list[int]]:
    """A well-order that multiplication respects: by weight, then alphabetically."""
    return sum([letter.weight for letter in word]), [letter.number for letter in word]


def reversed_word(word: Word) -> Word:
    return tuple([letter.T for letter in reversed(word)])


def shape_of(word: Word) -> T.Shape:
    return T.Shape(word[0].term.shape.rows, word[-1].term.shape.cols)


def is_square(word: Word) -> bool:
    return not word or word[0].term.shape.rows == word[-1].term.shape.cols


def product(a: sp.Expr, b: sp.Expr) -> sp.Expr:
    """Most coefficients are 1, which SymPy is slow to see."""
    return b if a is ONE else a if b is ONE else a * b


def related(kind: Any, left: sp.Expr, right: sp.Expr | int = 0) -> Any:
    """A relation that is decided only if its sides differ by a number. SymPy is slow at others."""
    left, right = sp.S(left), sp.S(right)
    if symbols_in(left) == symbols_in(right) and (left - right).is_number:
        with suppress(ValueError):  # SymPy's first, rough look at a number can land on a pole
            return kind(left, right)
    return kind(left, right, evaluate=False)


def at_least(large: sp.Expr, small: sp.Expr | int = 0, strictly: bool = False) -> Any:
    return related(sp.Gt if strictly else sp.Ge, large, small)


def distributed(e: sp.Expr) -> sp.Expr:
    """Multiply out sums, but leave the arguments of functions and the denominators alone."""
    if e.is_Add:
        parts = tuple(map(distributed, e.args))
        return e if parts == e.args else sp.Add(*parts)
    if e.is_Pow and e.base.is_Add and e.exp.is_Integer and 1 < e.exp <= 8:
        factors = [distributed(e.base)] * int(e.exp)
    elif e.is_Mul:
        factors = [distributed(factor) for factor in e.args]
    else:
        return e
    if not any(factor.is_Add for factor in factors):
        return e
    result = factors[0]
    for factor in factors[1:]:
        pairs = [a * b for a in sp.Add.make_args(result) for b in sp.Add.make_args(factor)]
        if len(pairs) > 5000:
            return e
        # A product of square roots may have become a sum again.
        result = sp.Add(*(distributed(p) if p.is_Mul and _has_sum(p) else p for p in pairs))
    return result


def _has_sum(product: sp.Expr) -> bool:
    return any(factor.is_Add for factor in product.args)


def _divides_by_a_sum(monomial: sp.Expr) -> bool:
    return any(
        f.is_Pow and f.base.is_Add and f.exp.is_Integer and f.exp < 0
        for f in sp.Mul.make_args(monomial)
    )


def with_common_factor(e: sp.Expr) -> sp.Expr:
    """`factor_terms`, which is slow to find that x, |x - y| or x + y has none."""
    inside = e.args[0] if isinstance(e, sp.Abs) else e
    terms = [part.as_coeff_Mul() for part in sp.Add.make_args(inside)]
    plain = all(x.is_Symbol and c in (1, -1) for c, x in terms) and any(c == 1 for c, _ in terms)
    return e if plain else sp.factor_terms(e)


@lru_cache(maxsize=20_000)
def tidy(e: sp.Expr) -> sp.Expr:
    """A form in which a rational function that is zero shows it."""
    if e.is_Atom:
        return e
    e = distributed(e)
    return cancelled(e) if e.is_Add and any(map(_divides_by_a_sum, e.args)) else e


class Combination:
    """Σ coefficient × word, with no zero coefficient. Products need the rules: see `Algebra`."""

    __slots__ = ("shape", "terms")

    def __init__(self, shape: T.Shape, terms: Iterable[tuple[Word, sp.Expr]] = ()) -> None:
        gathered: dict[Word, list[sp.Expr]] = {}
        for word, coefficient in terms:
            gathered.setdefault(word, []).append(coefficient)
        self.shape = shape
        self.terms: dict[Word, sp.Expr] = {}
        """The greatest word first."""
        for word in sorted(gathered, key=order, reverse=True) if len(gathered) > 1 else gathered:
            parts = gathered[word]
            total = ONE if parts[0] is ONE and len(parts) == 1 else tidy(sp.Add(*parts))
            if total is not ZERO:
                self.terms[word] = total

    @classmethod
    def of(cls, *word: Letter) -> Combination:
        return cls(shape_of(word), [(word, ONE)])

    @classmethod
    def identity(cls, size: T.Dim, times: sp.Expr = ONE) -> Combination:
        return cls(T.Shape(size, size), [((), times)])

    @property
    def is_scalar(self) -> bool:
        return self.shape.rows is self.shape.cols is ONE

    def __iter__(self) -> Iterator[tuple[Word, sp.Expr]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Combination)
            and self.shape == other.shape
            and self.terms == other.terms
        )

    def __hash__(self) -> int:
        return hash(tuple(self.terms))

    def __repr__(self) -> str:
        return " + ".join(f"({c}) {' '.join(map(str, w))}" for w, c in self) or "0"

    def __add__(self, other: Combination) -> Combination:
        assert self.shape == other.shape
        return Combination(self.shape, [*self, *other])

    def __sub__(self, other: Combination) -> Combination:
        return self + other.scaled(-ONE)

    def scaled(self, factor: sp.Expr) -> Combination:
        return self if factor == 1 else self.mapped(lambda c: product(factor, c))

    def mapped(self, change: Callable[[sp.Expr], sp.Expr]) -> Combination:
        return Combination(self.shape, ((w, change(c)) for w, c in self))

    def coefficient(self, word: Word = ()) -> sp.Expr:
        return self.terms.get(word, ZERO)

    def leading(self) -> tuple[Word, sp.Expr]:
        return next(iter(self))

    def letters(self) -> Iterator[Letter]:
        return (letter for word in self.terms for letter in word)

    def single(self) -> Letter | None:
        """The letter, if this is a multiple of one."""
        words = list(self.terms)
        return words[0][0] if len(words) == 1 and len(words[0]) == 1 else None

    def common_start(self) -> tuple[Word, Combination]:
        """The longest word that every word starts with, and what it multiplies."""
        words = list(self.terms)
        k = 0
        while words and all(len(w) > k and w[k] is words[0][k] for w in words):
            k += 1
        if k == 0:
            return (), self
        shape = T.Shape(shape_of(words[0][:k]).cols, self.shape.cols)
        return words[0][:k], Combination(shape, ((w[k:], c) for w, c in self))
