"""Entries, and sums over indices.

The entry A_ij is the word e_iᵀ A e_j. An index that is summed over its whole range and occurs twice
is contracted, since Σ e_i e_iᵀ = I; one that occurs once leaves a vector of ones. What cannot be
contracted becomes an atom with standard indices, so that equal sums are one atom.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra.names import Atom, Range
from theorycheck.algebra.normal import FUSIONS, OPENERS, Algebra, rule
from theorycheck.algebra.words import (
    ONE,
    Combination,
    Letter,
    Word,
    distributed,
    reversed_word,
    tidy,
)
from theorycheck.scalars import closed_sum
from theorycheck.terms import Term

WRITTEN_OUT = 8
"""A range of at most this many values is written out term by term."""


def ones(algebra: Algebra, size: T.Dim) -> Combination:
    if size == 1:
        return Combination.identity(ONE)
    return algebra.of_letter(algebra.names.letter(T.ONES(T.dim_term(size)), "ones"))


def basis(algebra: Algebra, size: T.Dim, index: Term) -> Combination:
    if size == 1:
        return Combination.identity(ONE)
    index = algebra.canonical(index)
    return algebra.of_letter(algebra.names.letter(T.BASIS(T.dim_term(size), index), "basis", index))


def entry(algebra: Algebra, form: Combination, i: Term, j: Term) -> sp.Expr:
    row = algebra.transposed(basis(algebra, form.shape.rows, i))
    return algebra.times(row, algebra.times(form, basis(algebra, form.shape.cols, j))).coefficient()


def delta(algebra: Algebra, i: sp.Expr, j: sp.Expr) -> sp.Expr:
    """1 if two integers are equal, else 0."""
    if not (i.is_Symbol and j.is_Symbol and i != j) and (i - j).is_number:
        return sp.Integer(i == j)
    i, j = sp.ordered([i, j])
    return algebra.atom(
        T.INDICATOR(T.EQ(algebra.term(i), algebra.term(j))), "delta", i, j, nonnegative=True
    )


def _fuse(algebra: Algebra, left: Letter, right: Letter) -> Combination | None:
    if not left.transposed or right.transposed or not {left.kind, right.kind} <= {"basis", "ones"}:
        return None
    if left.kind != right.kind:
        return Combination.identity(ONE)
    if left.kind == "ones":
        return Combination.identity(ONE, right.term.shape.rows)
    i, j = (algebra.scalar(letter.parts[0]) for letter in (left, right))
    return Combination.identity(ONE, delta(algebra, i, j))


def renamed(algebra: Algebra, e: sp.Expr, values: Mapping[Term, Term]) -> sp.Expr:
    """`e` with terms in place of symbols, such as other indices."""
    moved = [atom for atom in algebra.names.atoms_in(e) if not atom.term.free.isdisjoint(values)]
    return e.xreplace({a.symbol: algebra.scalar(T.substitute(a.term, values)) for a in moved})


def entry_of_letter(algebra: Algebra, letter: Letter, i: Term, j: Term) -> sp.Expr:
    """Of a table, or of a diagonal matrix on its diagonal."""
    *indices, body = letter.parts
    at = (j, i) if letter.transposed else (i, j)
    return renamed(algebra, body, dict(zip(indices, at, strict=False)))


def _open(algebra: Algebra, word: Word) -> sp.Expr | None:
    """A 1×1 word with a diagonal or tabulated letter in it, as a sum over that letter's entries."""
    k = next((k for k, letter in enumerate(word) if letter.kind in ("diagonal", "table")), None)
    if k is None:
        return None
    summed: list[Term] = []

    def side(part: Word, size: T.Dim, index: Term | None = None) -> tuple[Term, sp.Expr]:
        if not part:
            return T.as_term(1), ONE
        if index is None and len(part) == 1 and part[0].kind == "basis":
            return part[0].parts[0], ONE
        if index is None:
            index = algebra.names.fresh_index(Range.up_to(size))
            summed.append(index)
        return index, entry(algebra, Combination.of(*part), index, index)

    letter = word[k]
    i, before = side(reversed_word(word[:k]), letter.term.shape.rows)
    j, after = side(word[k + 1 :], letter.term.shape.cols, i if letter.kind == "diagonal" else None)
    return total(algebra, summed, before * entry_of_letter(algebra, letter, i, j) * after)


FUSIONS.append(_fuse)
OPENERS.append(_open)


def opened(algebra: Algebra, atom: Atom) -> tuple[list[Term], sp.Expr]:
    """The indices and the body of a sum, product or extreme, with indices that are new."""
    indices, body = atom.parts
    fresh = [algebra.names.fresh_index(algebra.names.ranges[index]) for index in indices]
    return fresh, renamed(algebra, body, dict(zip(indices, fresh, strict=True)))


def is_sum(atom: Atom) -> bool:
    return atom.kind == "range" and atom.term.op is T.SUM


def _log_of_parts(e: sp.Expr) -> sp.Expr:
    """log e where e > 0, as a sum over the sizes of its factors."""
    e = e.args[0] if isinstance(e, sp.Abs) else e
    powers = (factor.as_base_exp() for factor in sp.Mul.make_args(sp.factor_terms(e)))
    return sp.Add(*(exponent * sp.log(sp.Abs(base)) for base, exponent in powers))


def _cases_of_parts(e: sp.Piecewise) -> sp.Expr:
    """Cases, with each atom that their conditions do not mention taken outside as a factor."""
    tested = set().union(*(condition.free_symbols for _, condition in e.args))
    branches: dict[sp.Expr, list[sp.Expr]] = {}
    for k, (value, _) in enumerate(e.args):
        for monomial in sp.Add.make_args(distributed(value)):
            powers = [(f, *f.as_base_exp()) for f in sp.Mul.make_args(monomial)]
            outside = [f for f, b, q in powers if b.is_Symbol and b not in tested and q in range(9)]
            inside = sp.Mul(*(f for f, _, _ in powers if f not in outside))
            branches.setdefault(sp.Mul(*outside), [sp.S.Zero] * len(e.args))[k] += inside
    tests = [condition for _, condition in e.args]
    return sp.Add(*(f * sp.Piecewise(*zip(v, tests, strict=True)) for f, v in branches.items()))


def separated(algebra: Algebra, e: sp.Expr, indices: Sequence[Term]) -> dict[sp.Expr, sp.Expr]:
    """`e` as Σ coefficient × monomial, where only the monomials depend on the indices."""

    def moves(part: sp.Expr) -> bool:
        return algebra.names.depends(part, *indices)

    found: dict[sp.Expr, sp.Expr] = {}
    apart = {f: _log_of_parts(f.args[0]) for f in e.atoms(sp.log) if moves(f)}
    apart |= {f: _cases_of_parts(f) for f in e.atoms(sp.Piecewise) if moves(f)}
    for monomial in sp.Add.make_args(distributed(e.xreplace(apart))):
        still, moving = [], []
        for factor in sp.Mul.make_args(monomial):
            if isinstance(factor, sp.exp) and moves(factor):
                exponents = sp.Add.make_args(distributed(factor.args[0]))
                still.append(sp.exp(sp.Add(*(x for x in exponents if not moves(x)))))
                moving.append(sp.exp(sp.Add(*filter(moves, exponents))))
            else:
                (moving if moves(factor) else still).append(factor)
        key = sp.Mul(*moving)
        found[key] = found.get(key, 0) + sp.Mul(*still)
    algebra.budget.spend(0.1 * len(found))
    return found


def factors(algebra: Algebra, monomial: sp.Expr) -> Iterator[tuple[sp.Expr, Atom | None]]:
    """With small powers repeated, and each with its atom if it is one."""
    for factor in sp.Mul.make_args(monomial) if monomial != 1 else ():
        base, count = factor.as_base_exp()
        if base.is_Symbol and count.is_Integer and 0 < count <= 8:
            yield from [(base, algebra.names.lookup(base))] * int(count)
        else:
            yield factor, None


def total(algebra: Algebra, indices: Sequence[Term], e: sp.Expr) -> sp.Expr:
    """Σ e over indices from `fresh_index`, whose ranges are not negative and do not interlock."""
    if not indices:
        return e
    parts = separated(algebra, e, indices).items()
    return sp.Add(*(c * _total_of_monomial(algebra, list(indices), m) for m, c in parts))


def _total_of_monomial(algebra: Algebra, indices: list[Term], monomial: sp.Expr) -> sp.Expr:
    names = algebra.names
    parts = list(factors(algebra, monomial))
    for index in indices:
        others = [other for other in indices if other is not index]
        if (simpler := _without(algebra, index, monomial, parts)) is not None:
            return total(algebra, others, simpler)
    for factor, atom in parts:
        if atom and is_sum(atom):
            ends = [end for index in atom.parts[0] for end in names.ranges[index]]
            if not any(names.depends(end, *indices) for end in ends):
                inner, body = opened(algebra, atom)
                return total(algebra, indices + inner, monomial / factor * body)
    group = indices[:1]
    for _ in indices:
        linked = [f for f, _ in parts if names.depends(f, *group)]
        group = [i for i in indices if any(names.depends(f, i) for f in linked)]
    if len(group) < len(indices):
        own = sp.Mul(*(f for f, _ in parts if names.depends(f, *group)))
        rest = sp.Mul(*(f for f, _ in parts if not names.depends(f, *group)))
        return total(algebra, group, own) * total(
            algebra, [i for i in indices if i not in group], rest
        )
    return range_atom(algebra, T.SUM, indices, monomial)


def _without(
    algebra: Algebra, index: Term, monomial: sp.Expr, parts: list[tuple[sp.Expr, Atom | None]]
) -> sp.Expr | None:
    """The sum of a monomial over one index, if the index can be removed."""
    names, symbol = algebra.names, algebra.scalar(index)
    low, high = names.ranges[index]
    moving = [(f, atom) for f, atom in parts if names.depends(f, index)]
    still = sp.Mul(*(f for f, _ in parts if not names.depends(f, index)))
    count = high - low + 1
    if not moving:
        return count * monomial
    for _, atom in moving:
        if atom and atom.kind == "delta" and symbol in atom.parts:
            other = atom.parts[1] if atom.parts[0] == symbol else atom.parts[0]
            if not names.depends(other, index) and lies_in(algebra, other, Range(low, high)):
                return renamed(algebra, monomial, {index: algebra.term(other)})
    ends = legs(index, Range(low, high), moving)
    if ends is not None and (joined := _contracted(algebra, ends, index, high)) is not None:
        return still * joined
    if count.is_Integer and count <= WRITTEN_OUT:
        values = (algebra.term(low + k) for k in range(int(count)))
        return sp.Add(*(renamed(algebra, monomial, {index: value}) for value in values))
    body = sp.Mul(*(f for f, _ in moving))
    if all(atom.term is index or index not in atom.term.free for atom in names.atoms_in(body)):
        closed = closed_sum(body, symbol, low, high, algebra.facts, algebra.budget.share(500))
        return None if closed is None else still * closed
    return None


def lies_in(algebra: Algebra, value: sp.Expr, over: Range) -> bool:
    own = algebra.names.ranges.get(algebra.term(value), Range(value, value))
    return algebra.is_nonnegative(own.low - over.low) and algebra.is_nonnegative(
        over.high - own.high
    )


def legs(
    index: Term, over: Range, moving: Sequence[tuple[sp.Expr, Atom | None]]
) -> list[Word] | None:
    """Each factor as a word that starts with e_iᵀ, if the index is only at the words' ends."""

    def is_unit(letter: Letter) -> bool:
        size = sp.Mul(*letter.term.shape)
        return letter.kind == "basis" and letter.parts[0] is index and size == over.high

    words = []
    for _, atom in moving:
        if atom is None or atom.kind != "word" or over.low != 1:
            return None
        word = atom.parts[0] if is_unit(atom.parts[0][0]) else reversed_word(atom.parts[0])
        inside = word[1:-1] if is_unit(word[-1]) else word[1:]
        if not is_unit(word[0]) or any(index in letter.term.free for letter in inside):
            return None
        words.append(word)
    return words


def _contracted(algebra: Algebra, words: list[Word], index: Term, size: T.Dim) -> sp.Expr | None:
    loops = [word for word in words if index in word[-1].term.free]
    if len(words) == len(loops) == 1:
        return algebra.scalar(T.TRACE(algebra.names.word_term(words[0][1:-1])))
    if loops or len(words) > 2:
        return None
    first = Combination.of(*words[0][1:])
    second = Combination.of(*words[1][1:]) if len(words) == 2 else ones(algebra, size)
    return algebra.times(algebra.transposed(first), second).coefficient()


def range_atom(algebra: Algebra, op: T.Operator, indices: Sequence[Term], body: sp.Expr) -> sp.Expr:
    """The atom for a sum, product or extreme, in whichever order of its indices comes first."""
    names = algebra.names
    choices = []
    for ordering in permutations(indices) if len(indices) <= 3 else [tuple(indices)]:
        standard = names.standard_indices([names.ranges[i] for i in ordering], body)
        new_body = renamed(algebra, body, dict(zip(ordering, standard, strict=True)))
        term = algebra.term(new_body)
        for index in standard:
            term = op(index, *map(algebra.term, names.ranges[index]), term)
        choices.append((term, standard, new_body))
    term, standard, new_body = min(choices, key=lambda choice: choice[0].latex())
    nonnegative = isinstance(new_body, sp.Abs) or bool(new_body.is_nonnegative)
    return algebra.atom(term, "range", standard, new_body, nonnegative=nonnegative)


def entered(algebra: Algebra, index: Term, low: Term, high: Term, body: Term) -> tuple[Term, Term]:
    """A new index for a binder, and its body in that index."""
    over = Range(tidy(algebra.scalar(low)), tidy(algebra.scalar(high)))
    fresh = algebra.names.fresh_index(over)
    return fresh, T.substitute(body, {index: fresh})


def counts_forwards(algebra: Algebra, over: Range) -> bool:
    """Whether the range is finite, and has `high - low + 1` members."""
    count = over.high - over.low + 1
    if count.has(sp.oo, -sp.oo):
        return False
    # An end may be an outer index, of which only the range is known.
    outer = [a for a in algebra.names.atoms_in(count) if a.term in algebra.names.ranges]
    bounds = [algebra.names.ranges[atom.term] for atom in outer]
    known = [
        sp.And(r.low <= a.symbol, a.symbol <= r.high) for a, r in zip(outer, bounds, strict=True)
    ]
    return (
        algebra.signs.given(*known).nonnegative(count) if known else algebra.is_nonnegative(count)
    )


@rule(T.ONES)
def _ones(algebra: Algebra, term: Term, size: Term) -> Combination:
    return ones(algebra, term.shape.rows)


@rule(T.BASIS)
def _basis(algebra: Algebra, term: Term, size: Term, index: Term) -> Combination:
    return basis(algebra, term.shape.rows, index)


@rule(T.COMPONENT, T.ENTRY)
def _entry(algebra: Algebra, term: Term, a: Term, *at: Term) -> sp.Expr:
    return entry(algebra, algebra.matrix(a), at[0], at[-1])


@rule(T.ROW, T.COLUMN)
def _line(algebra: Algebra, term: Term, a: Term, index: Term) -> Combination:
    form = algebra.matrix(a.T if term.op is T.ROW else a)
    return algebra.times(form, basis(algebra, form.shape.cols, index))
