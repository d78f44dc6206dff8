"""Names for what the normal form does not look inside: letters, and scalar atoms.

A name stands for a term and asserts nothing, so all branches of a proof share one table.
"""

from __future__ import annotations

import operator
from collections.abc import Container
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any, Literal, NamedTuple

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra.words import Combination, Letter, LetterKind, Word
from theorycheck.scalars.facts import symbols_in
from theorycheck.sympy_bridge import balanced_sum, from_sympy, scalar_symbol

AtomKind = Literal[
    "plain",
    "word",  # parts: a word of shape 1×1
    "trace",  # parts: a word
    "delta",  # parts: two integers, which it says are equal
    "range",  # a sum, product, maximum or minimum; parts: its indices and its body
    "of a matrix",  # a norm, determinant, rank or eigenvalue; parts: the combination
]

# A light letter survives rewriting: XᵀX = V D Vᵀ should replace XᵀX, and A⁻¹ give way to Aᵀ.
LIGHT, USUAL = 1, 4


@dataclass(frozen=True, eq=False)
class Atom:
    symbol: sp.Symbol
    term: T.Term
    kind: AtomKind
    parts: tuple[Any, ...]


class Range(NamedTuple):
    low: sp.Expr
    high: sp.Expr

    @classmethod
    def up_to(cls, size: T.Dim) -> Range:
        return cls(sp.S.One, size)


@cache
def _numbered(number: int, nonnegative: bool) -> sp.Symbol:
    """Always the same object, since SymPy is slow to see that two copies are equal."""
    return sp.Symbol(f"#{number}", **{"nonnegative" if nonnegative else "real": True})


class Names:
    def __init__(self) -> None:
        self.atoms: dict[sp.Symbol, Atom] = {}
        self.ranges: dict[T.Term, Range] = {}
        """For each index made here. An expression that has it is meant for that range only."""
        self.light: set[T.Term] = set()
        self._atom_of: dict[T.Term, Atom] = {}
        self._letter_of: dict[T.Term, Letter] = {}
        self._standard: dict[tuple[Range, int], T.Term] = {}
        self._spares: dict[Range, list[T.Term]] = {}
        self._level: dict[T.Term, int] = {}
        self._terms: dict[Any, T.Term] = {}
        self._made = 0

    def atom(
        self, term: T.Term, kind: AtomKind = "plain", *parts: Any, nonnegative: bool = False
    ) -> sp.Symbol:
        if term not in self._atom_of:
            if term.op is T.SYMBOL:
                symbol = scalar_symbol(term)
            else:
                symbol = _numbered(len(self.atoms), bool(nonnegative))
            self._atom_of[term] = self.atoms[symbol] = Atom(symbol, term, kind, parts)
        return self._atom_of[term].symbol

    def lookup(self, symbol: sp.Symbol) -> Atom:
        # A dimension may have been met only in a shape so far.
        return self.atoms.get(symbol) or self.atoms[self.atom(from_sympy(symbol))]

    def atoms_in(self, *expressions: Any) -> list[Atom]:
        symbols = frozenset().union(*map(symbols_in, expressions))
        return [
            self.lookup(symbol) for symbol in sorted(symbols, key=lambda s: (len(s.name), s.name))
        ]

    def depends(self, e: sp.Expr, *symbols: T.Term) -> bool:
        return any(not self.lookup(s).term.free.isdisjoint(symbols) for s in symbols_in(e))

    def letter(self, term: T.Term, kind: LetterKind = "plain", *parts: Any) -> Letter:
        if term not in self._letter_of:
            weight = LIGHT if kind == "diagonal" or term in self.light else USUAL
            letter = Letter(term, kind, parts, weight, 2 * len(self._letter_of))
            letter.T = letter
            if kind != "diagonal":
                letter.T = Letter(term.T, kind, parts, weight, letter.number + 1, transposed=True)
                letter.T.T = letter
            self._letter_of[term] = letter
        return self._letter_of[term]

    def fresh(self, letter: str = r"\zeta") -> str:
        """A name that no author's symbol has."""
        self._made += 1
        return f"{letter}_{{({self._made})}}"

    def fresh_index(self, over: Range) -> T.Term:
        index = T.integer(self.fresh("i"))
        self.ranges[index] = over
        return index

    def spare_index(self, over: Range, taken: Container[T.Term]) -> T.Term:
        """For a caller that binds it at once. Entries at an index used before cost nothing."""
        spares = self._spares.setdefault(over, [])
        if all(index in taken for index in spares):
            spares.append(self.fresh_index(over))
        return next(index for index in spares if index not in taken)

    def standard_indices(self, ranges: list[Range], body: sp.Expr) -> list[T.Term]:
        """Bound indices that depend on their ranges and depth alone, so that equal sums match."""
        inner = T.subterms(*(atom.term for atom in self.atoms_in(body)))
        level = max((self._level.get(term, 0) for term in inner), default=0)
        indices = []
        for over in ranges:
            level += 1
            if (over, level) not in self._standard:
                self._standard[over, level] = self.fresh_index(over)
                self._level[self._standard[over, level]] = level
            indices.append(self._standard[over, level])
        return indices

    def term(self, form: Any) -> T.Term:
        """The term for a SymPy expression or relation, or for a combination."""
        key = (form.shape, *form) if isinstance(form, Combination) else form
        if key not in self._terms:
            if isinstance(form, Combination):
                self._terms[key] = self._combination_term(form)
            else:
                self._terms[key] = from_sympy(form, lambda symbol: self.lookup(symbol).term)
        return self._terms[key]

    def word_term(self, word: Word) -> T.Term:
        return reduce(operator.mul, (letter.term for letter in word))

    def _combination_term(self, form: Combination) -> T.Term:
        if form.shape == T.SCALAR:
            return self.term(form.coefficient())
        parts = []
        for word, c in form:
            matrix = self.word_term(word) if word else T.IDENTITY(T.dim_term(form.shape.rows))
            negative = c.could_extract_minus_sign()
            size = -c if negative else c
            scaled = matrix if size == 1 else self.term(size) * matrix
            parts.append(-scaled if negative else scaled)
        return balanced_sum(parts) if parts else T.zeros(form.shape)
