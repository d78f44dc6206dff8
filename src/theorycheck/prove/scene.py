"""What a goal and its hypotheses speak of, for the searches that instantiate lemmas.

Nothing here is trusted: a wrong answer only loses a proof.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise, permutations
from typing import Any, TypeVar

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import Algebra, Atom, Combination, Letter, sums, tables
from theorycheck.algebra.inverses import monic
from theorycheck.algebra.normal import remembered
from theorycheck.algebra.words import reversed_word
from theorycheck.scalars import Fact
from theorycheck.terms import Term

MOST_VECTORS = 14
Item = TypeVar("Item")

# Spellings of one norm. A vector is a matrix with one column.
_SAME_NORM = {
    T.L2: T.FROBENIUS,
    T.L1: T.COLUMN_SUM,
    T.L_INFINITY: T.MAX_ENTRY,
    T.SIGMA_MAX: T.SPECTRAL,
}
_SUMS_OF_ENTRIES = {T.L0, T.L1, T.L_INFINITY, T.MAX_ENTRY, T.ROW_SUM, T.COLUMN_SUM}


def unique(items: Iterable[Item]) -> list[Item]:
    return list(dict.fromkeys(items))


def _costly_norms(term: Term) -> Iterator[Term]:
    if term.op in _SUMS_OF_ENTRIES and term.args[0].is_vector:
        yield term
    elif term.op.kind is T.Kind.STATEMENT or term.op in (T.ADD, T.SUB, T.NEG, T.MUL, T.SQRT):
        for arg in term.args if not term.op.bound else ():
            yield from _costly_norms(arg)


@remembered
def _as_vector(algebra: Algebra, atom: Atom, entry: sp.Expr) -> list[Combination]:
    index, *others = atom.parts[0]
    low, high = algebra.names.ranges[index]
    if others or low != 1 or not tables.is_size(algebra, high):
        return []
    shape = T.Shape(high, sp.S.One)
    return [tables.tabulated(algebra, shape, lambda i, _: sums.renamed(algebra, entry, {index: i}))]


class Scene:
    def __init__(self, algebra: Algebra, goal: Any, facts: Iterable[Fact], depth: int) -> None:
        self.algebra, self.goal, self.depth = algebra, goal, depth
        self.goal_atoms = algebra.names.atoms_in(goal)
        relations = [fact.relation for fact in facts]
        others = algebra.names.atoms_in(*relations)
        powers = (power for each in (goal, *relations) for power in each.atoms(sp.Pow))
        self.has_roots = any(power.exp.is_Rational and power.exp.q == 2 for power in powers)
        self.is_strict = goal.has(sp.StrictLessThan, sp.StrictGreaterThan, sp.Ne)
        self.atoms = unique([*self.goal_atoms, *others])
        """Those of the goal first."""
        self.symbols = {atom.symbol for atom in self.atoms}
        self.terms = [term for term in algebra.met if self.in_scope(term)]
        """The terms as they were written, and their parts."""
        self._arguments: dict[tuple[T.Operator, ...], list[Combination]] = {}

    def in_scope(self, term: Term) -> bool:
        """Whether a term is free of the indices that only a sum or a table gives a value."""
        bound = self.algebra.names.ranges
        return all(s not in bound or s in self.algebra.indices for s in term.free)

    def term(self, form: Any) -> Term:
        return self.algebra.term(form)

    def unit(self, form: Combination) -> Combination:
        return monic(self.algebra, form)[1]

    def mentions(self, e: sp.Expr) -> bool:
        """Whether `e` is made of atoms that are here already, and is more than its parameters."""
        return self.has_only(e) and self.touches(e)

    def has_only(self, e: sp.Expr) -> bool:
        """Whether `e` brings in no new atom."""
        atoms = self.algebra.names.atoms_in(e)
        return all(a.symbol in self.symbols or a.term.op is T.SYMBOL for a in atoms)

    def has_norms_of(self, statement: Term) -> bool:
        """Whether some part of a statement has no new norm of a vector but the Euclidean."""

        def is_here(norm: Term) -> bool:
            op = _SAME_NORM.get(norm.op, norm.op)
            form = self.unit(self.algebra.matrix(norm.args[0]))
            return not form or form in self.arguments(op) or form.is_scalar

        with suppress(T.TermError):
            return any(all(map(is_here, _costly_norms(part))) for part in T.conjuncts(statement))
        return False

    def touches(self, e: sp.Expr) -> bool:
        atoms = self.algebra.names.atoms_in(e)
        return any(a.symbol in self.symbols and a.term.op is not T.SYMBOL for a in atoms)

    def of_kind(self, kind: str, *ops: T.Operator) -> list[Atom]:
        return [a for a in self.atoms if a.kind == kind and (not ops or a.term.op in ops)]

    def written(self, *ops: T.Operator) -> list[Term]:
        return [term for term in self.terms if term.op in ops]

    def arguments(self, *ops: T.Operator) -> list[Combination]:
        """The matrices to which these operators are applied, without their scalar factors."""
        if ops not in self._arguments:
            terms = [t for t in self.terms if _SAME_NORM.get(t.op, t.op) in ops]
            forms = [self.algebra.matrix(t.args[0]) for t in terms if not t.args[0].is_scalar]
            forms += [atom.parts[0] for atom in self.of_kind("of a matrix", *ops)]
            for op, spelling in ((T.COLUMN_SUM, T.SUM), (T.MAX_ENTRY, T.MAX_OVER)):
                forms += self._spelt_out(spelling) if op in ops else []
            self._arguments[ops] = unique(self.unit(form) for form in forms if form)
        return self._arguments[ops]

    def _spelt_out(self, op: T.Operator) -> Iterator[Combination]:
        """The vectors x of which Σ|x_i| or max|x_i| occurs."""
        for atom in self.of_kind("range", op):
            if isinstance(atom.parts[1], sp.Abs):
                yield from self.as_vector(atom, atom.parts[1].args[0])

    def as_vector(self, atom: Atom, entry: sp.Expr) -> list[Combination]:
        """The vector with this entry at the index of a sum, if the sum is over a whole vector."""
        return _as_vector(self.algebra, atom, entry)

    @cached_property
    def letters(self) -> list[Letter]:
        words = [atom.parts[0] for atom in self.of_kind("word") + self.of_kind("trace")]
        found = (letter for word in words for letter in word)
        return unique(letter.T if letter.transposed else letter for letter in found)

    @cached_property
    def indices(self) -> list[Term]:
        """The integers at which an entry or an eigenvalue is taken."""
        found = [t.args[-1] for t in self.written(T.COMPONENT, T.ENTRY, T.ROW, T.COLUMN, T.BASIS)]
        found += [t.args[1] for t in self.written(T.ENTRY, T.EIGENVALUE, T.SINGULAR_VALUE)]
        return unique([*self.algebra.indices, *map(self.algebra.canonical, found)])

    @cached_property
    def halves(self) -> list[tuple[Combination, Combination]]:
        """Pairs whose inner product is one of the atoms."""
        pairs = []
        for atom in self.of_kind("word") + self.of_kind("trace"):
            word = atom.parts[0]
            turns = range(len(word)) if atom.kind == "trace" else [0]
            for turned in (word[k:] + word[:k] for k in turns):
                for cut in range(atom.kind == "word", len(turned)):
                    right = self.algebra.of_word(turned[cut:])
                    if cut:
                        pairs.append((self.algebra.of_word(reversed_word(turned[:cut])), right))
                    else:
                        pairs.append((Combination.identity(right.shape.rows), right))
        return unique((self.unit(a), self.unit(b)) for a, b in pairs if a and b)

    @cached_property
    def vectors(self) -> list[Combination]:
        """Vectors and matrices of which inner products or Euclidean norms occur, simplest first."""
        parts = sorted(
            unique(form for pair in self.halves for form in pair),
            key=lambda form: sum(map(len, form.terms)),
        )
        written = [self.algebra.matrix(side) for t in self.written(T.INNER) for side in t.args]
        normed = self.arguments(T.FROBENIUS) + [self.unit(form) for form in written if form]
        return unique(normed[: MOST_VECTORS // 2] + parts)[:MOST_VECTORS]

    def factorings(self, form: Combination) -> Iterator[tuple[Combination, Combination]]:
        """Ways to write a matrix as a product of two, up to a scalar."""
        algebra = self.algebra
        for flipped in (False, True):
            side = algebra.transposed(form) if flipped else form
            start, _ = side.common_start()
            for k in range(1, len(start) + 1):
                head = Combination.of(*start[:k])
                tail = Combination(
                    T.Shape(head.shape.cols, side.shape.cols), ((w[k:], c) for w, c in side)
                )
                if tail.leading()[0] and T.SCALAR not in (head.shape, tail.shape):
                    yield (
                        (algebra.transposed(tail), algebra.transposed(head))
                        if flipped
                        else (head, tail)
                    )
        normed = self.arguments(T.SPECTRAL, T.FROBENIUS)[:5]
        for factors in (
            [*permutations(normed, 2), *permutations(normed, 3)] if len(form) > 1 else ()
        ):
            if all(a.shape.cols == b.shape.rows != 1 for a, b in pairwise(factors)):
                whole = algebra.times(*factors)
                if whole and self.unit(whole) == form:
                    yield algebra.times(*factors[:-1]), factors[-1]
        for term in self.written(T.MUL):
            if term.shape == form.shape and not any(arg.is_scalar for arg in term.args):
                whole = algebra.matrix(term)
                if whole and self.unit(whole) == form:
                    yield algebra.matrix(term.args[0]), algebra.matrix(term.args[1])

    def splittings(self, forms: list[Combination]) -> Iterator[tuple[Combination, Combination]]:
        """Ways to write one of these matrices as a sum of two, where that promises to help."""
        for whole in forms:
            for other in forms:
                shared = [w for w in other.terms if w in whole.terms]
                if other is whole or other.shape != whole.shape or not shared:
                    continue
                if self.algebra.is_nonzero(other.coefficient(shared[0])):
                    part = other.scaled(whole.coefficient(shared[0]) / other.coefficient(shared[0]))
                    rest = whole - part
                    if rest and (len(rest) < len(whole) or self.unit(rest) in forms):
                        yield part, rest
            if 1 < len(whole) <= 4:
                first = Combination(whole.shape, [whole.leading()])
                yield first, whole - first
        for term in self.written(T.ADD, T.SUB):
            if (
                not term.is_scalar
                and (whole := self.algebra.matrix(term))
                and self.unit(whole) in forms
            ):
                first = self.algebra.matrix(term.args[0])
                yield first, whole - first
