"""Hiding what an operation means, to find out whether a step needs it.

A sealed inverse, norm, mean, trace or sum becomes a plain symbol, and two of them get the same
symbol if their arguments are equal. What can still be proved then did not depend on that operation.
An operation inside a sum or a derivative stays open if it involves the bound variable.
"""

from __future__ import annotations

import operator
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache, reduce

from theorycheck import terms as T
from theorycheck.algebra import Algebra, assume, holds
from theorycheck.algebra.probability import has_averages, without_averages
from theorycheck.api.reuse import with_names
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.sympy_bridge import Untranslatable
from theorycheck.terms import Term

MEANS = "the rules for means"
SQUARE = "expanding a square"
INVERSE_OF = "the inverse of "
COMPARISON = 100
"""The work for telling whether two expressions are rearrangements of each other."""

_ARITHMETIC = {*T.RELATIONS, T.ADD, T.SUB, T.NEG, T.MUL, T.DIV, T.POW, T.SQRT, T.ABS}
_NORMS = {T.L0, T.L1, T.L2, T.L_INFINITY, T.FROBENIUS, T.MAX_ENTRY, T.SPECTRAL, T.NUCLEAR}
_MOVES = {
    **dict.fromkeys(T.AVERAGES, MEANS),
    **dict.fromkeys([T.L2, T.FROBENIUS], SQUARE),
    **dict.fromkeys([T.DERIVATIVE, T.HESSIAN], "differentiating"),
    **dict.fromkeys([T.LOG, T.EXP], "the rules for logarithms and exponentials"),
    T.TRACE: "the rules for traces",
    T.SUM: "writing out a sum",
    T.DETERMINANT: "the rules for determinants",
    T.LIMIT: "taking a limit",
    T.INTEGRAL: "integrating",
}


@lru_cache(maxsize=4096)
def respelt(term: Term) -> Term:
    """With one spelling for a negative power of a matrix, and one for a squared length."""

    def rule(node: Term) -> Term:
        if node.op is T.MATRIX_POWER and (power := T.literal(node.args[1]) or 0) in range(-8, 0):
            return reduce(operator.mul, [T.INVERSE(node.args[0])] * -int(power))
        if node.op in (T.MUL, T.INNER) and node.is_scalar and not node.args[1].is_scalar:
            first, second = node.args
            if second.is_vector and first is (second.T if node.op is T.MUL else second):
                return T.L2(second) ** 2
        return node

    return T.rewrite(term, rule)


def _has_a_sum(array: Term) -> bool:
    """Without one, a squared length is just a way to write a product."""
    if array.is_scalar or array.op in _MOVES or array.op is T.INVERSE:
        return False
    return array.op in (T.ADD, T.SUB) or any(map(_has_a_sum, array.args))


def openings(terms: Iterable[Term], definitions: Iterable[Term] = ()) -> dict[Term, str]:
    """The move that opens each operation in these terms. Each inverted matrix has its own."""
    found: dict[Term, str] = {}
    inverses: list[Term] = []
    for term in T.subterms(*map(respelt, terms)):
        if term.op is T.INVERSE:
            inverses.append(matrix := term.args[0])
            first = next(m for m in inverses if _are_equal(m, matrix))
            found[term] = f"{INVERSE_OF}${with_names(first, definitions)}$"
        elif term.op in _MOVES and (_MOVES[term.op] != SQUARE or _has_a_sum(term.args[0])):
            found[term] = _MOVES[term.op]
    return found


@lru_cache(maxsize=4096)
def _are_equal(a: Term, b: Term) -> bool:
    with suppress(OutOfBudget, Untranslatable):
        return Sealer((), Budget(COMPARISON)).same(a, b)
    return False


@lru_cache(maxsize=16384)
def is_rearrangement(a: Term, b: Term) -> bool:
    """Whether two unfolded expressions are equal by ring algebra alone, which takes no move."""
    if a is b or a.shape != b.shape:
        return a is b
    with suppress(OutOfBudget, Untranslatable, T.TermError):
        sealer = Sealer(openings([a, b]), Budget(COMPARISON))
        return sealer.same(sealer.sealed(a), sealer.sealed(b))
    return False


def as_arithmetic(statements: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """Relations between scalars, with a symbol for all but arithmetic; and those symbols' signs."""
    stand_ins: dict[Term, Term] = {}

    def hidden(term: Term) -> Term:
        if term.op in _ARITHMETIC and all(arg.is_scalar for arg in term.args):
            return term.with_args(map(hidden, term.args))
        if not term.args:
            return term
        return stand_ins.setdefault(term, T.real(rf"\square_{{{len(stand_ins)}}}"))

    plain = list(map(hidden, statements))
    return plain, [symbol >= 0 for term, symbol in stand_ins.items() if term.op in _NORMS]


class Sealer:
    def __init__(self, shut: Collection[Term], budget: Budget) -> None:
        self.symmetries: list[Term] = []
        """What is still known of the stand-ins: the inverse of a symmetric matrix is symmetric."""
        self._shut = shut
        self._algebra = Algebra(budget)
        self._stand_ins: dict[Term, Term] = {}

    def sealed(self, term: Term) -> Term:
        return self._visit(respelt(term), frozenset())

    def assumed(self, statement: Term) -> Term:
        """Sealed. From now on it counts in deciding which arguments are equal."""
        statement = self.sealed(statement)
        assume(self._algebra, [statement])
        return statement

    def same(self, a: Term, b: Term) -> bool:
        if a is b or a.shape != b.shape or a.kind is not b.kind:
            return a is b
        if a.kind is T.Kind.VALUE and T.INFINITY not in (a, b):
            return not self._algebra.matrix(a - b)
        return self._alike(a, b)

    def _alike(self, a: Term, b: Term) -> bool:
        """The same operation, of equal arguments."""
        if (a.op, a.data, a.shape, len(a.args)) != (b.op, b.data, b.shape, len(b.args)):
            return False
        theirs = list(b.args)
        for k in a.op.bound:
            own, other = a.args[k], b.args[k]
            if own is not other:
                if own in b.free or own.shape != other.shape:
                    return False
                for j in (k, *a.op.scope):
                    theirs[j] = T.substitute(theirs[j], {other: own})
        return all(map(self.same, a.args, theirs))

    def _visit(self, term: Term, bound: frozenset[Term]) -> Term:
        self._algebra.budget.spend(0.01)
        if term in term.free or not term.args:
            return term
        inside = bound | {term.args[k] for k in term.op.bound}
        node = term.with_args(
            self._visit(arg, inside if k in term.op.scope else bound)
            for k, arg in enumerate(term.args)
        )
        if not bound.isdisjoint(term.free):
            return node
        if term not in self._shut:
            if term.op is T.INVERSE:
                assume(self._algebra, node.domain())
            return node
        node = node if term.op in T.AVERAGES else node.with_args(map(self._averaged, node.args))
        return self._trace(node) if term.op is T.TRACE else self._stand_in(node)

    def _averaged(self, term: Term) -> Term:
        """With its open means worked out, since nothing will look inside the stand-in later."""
        if not has_averages(term):
            return term
        return without_averages(term, tuple(self._algebra.assumed), self._algebra.budget).term

    def _trace(self, node: Term) -> Term:
        """It stays linear. Only rotation is hidden."""
        names, total = self._algebra.names, T.as_term(0)
        for word, factor in self._algebra.matrix(node.args[0]):
            size = T.dim_term(node.args[0].shape.rows)
            part = self._stand_in(T.TRACE(names.word_term(word))) if word else size
            total += names.term(factor) * part
        return total

    def _stand_in(self, node: Term) -> Term:
        for earlier, symbol in self._stand_ins.items():
            if self._alike(earlier, node):
                return symbol
        make = T.any_random if T.is_random(node) else T.real
        name = rf"\square_{{{len(self._stand_ins)}}}"
        self._stand_ins[node] = symbol = make(name, *map(T.dim_term, node.shape))
        if node.op is T.INVERSE and holds(self._algebra, T.SYMMETRIC(node.args[0])):
            self.symmetries.append(T.SYMMETRIC(symbol))
            assume(self._algebra, self.symmetries)
        return symbol
