"""What every method knows while it takes an average, and the record that it keeps.

An average is taken `over` some random symbols. Any others are held fixed, and the caller sees to it
that holding them leaves the law of the former as it was declared.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, Self, TypeAlias, TypeVar

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums
from theorycheck.algebra.names import Atom
from theorycheck.algebra.normal import Algebra
from theorycheck.algebra.words import Letter, distributed
from theorycheck.terms import Term

Over: TypeAlias = frozenset[Term]
Found = TypeVar("Found")


class Stuck(Exception):
    """A method does not apply, or cannot show that an average exists."""


def randoms(*terms: Term) -> Over:
    """The random symbols in these terms, and those that their laws depend on."""
    return frozenset(s for term in terms for s in term.free if s.op is T.RANDOM)


def in_order(symbols: Iterable[Term]) -> list[Term]:
    return sorted(symbols, key=T.name_of)


def entry_law(symbol: Term) -> Term:
    """The law of a symbol, or of each of its entries if they are declared independent."""
    law = symbol.args[0]
    return law.args[0] if law.op is T.IID else law


def is_gaussian(symbol: Term) -> bool:
    return entry_law(symbol).op is T.NORMAL


def are_jointly_gaussian(symbols: Over, over: Over) -> bool:
    """Whether each is Gaussian, with parameters that are held fixed."""
    return all(is_gaussian(x) and over.isdisjoint(x.args[0].free) for x in symbols)


def lone_gaussian_vector(over: Over) -> Term:
    x, *others = over
    if others or x.is_scalar or not x.is_vector or not is_gaussian(x):
        raise Stuck
    return x


def gaussian_moments(x: Term) -> tuple[Term, Term]:
    """The mean and the covariance of a Gaussian vector."""
    law, size = x.args[0], T.dim_term(x.shape.rows)
    if law.op is T.NORMAL:
        return law.args[0], law.args[1]
    mean, variance = law.args[0].args
    return mean * T.ONES(size), variance * T.IDENTITY(size)


def untransposed(letter: Letter) -> Term:
    return letter.T.term if letter.transposed else letter.term


def is_average(term: Term) -> bool:
    return term.op in T.AVERAGES or term.op is T.CONDITIONAL_MEAN


def split_exponentials(monomial: sp.Expr) -> list[sp.Expr]:
    """The factors, with exp(a + b) as two."""
    return [
        piece
        for factor in sp.Mul.make_args(monomial)
        for piece in (
            map(sp.exp, sp.Add.make_args(distributed(factor.args[0])))
            if isinstance(factor, sp.exp)
            else [factor]
        )
    ]


class Setting:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.pairs: list[tuple[Over, Over]] = []
        """Sets of symbols of unspecified law that are assumed to be independent."""
        self.known: dict[Term, Term] = {}
        """The assumed values of canonical averages."""
        self.sites: dict[Term, Term] = {}
        """For an array with independent entries or rows, a symbol with the law of one."""
        self.spellings: dict[Any, Term] = {}
        """For each simplified event, how it was first written."""
        self.account: list[str] = []
        self.given: list[str] = []
        self.unproved: list[Any] = []
        """Conditions for integrability that were relied on, but not proved."""
        self.may_leave = True
        """Whether an average without a closed form may stay in the answer."""
        self.stated: set[Term] = set()
        """The canonical averages that the claim's own moments are made of."""
        self.is_auxiliary = False
        """Whether these averages are a proof's own, which the claim does not vouch for."""

    def fork(self) -> Self:
        """A copy that can assume more, with an empty record."""
        twin = copy(self)
        twin.algebra = self.algebra.fork()
        twin.account, twin.given, twin.unproved = [], [], []
        return twin

    # The record

    def used(self, method: str) -> None:
        self.account.append(method)

    def cite(self, theorem: str) -> None:
        self.given.append(theorem)

    def require(self, condition: Any) -> None:
        if not self.algebra.signs.holds(condition):
            if self.symbols(condition):
                raise Stuck
            self.unproved.append(condition)

    def attempt(self, method: Callable[..., Found | None], *args: Any) -> Found | None:
        """The result of a method, or None with the record as it was."""
        records = (self.account, self.given, self.unproved)
        lengths = [len(record) for record in records]
        try:
            result = method(*args)
        except Stuck:
            result = None
        if result is None:
            for record, length in zip(records, lengths, strict=True):
                del record[length:]
        return result

    def first(self, methods: Iterable[Callable[..., Found | None]], *args: Any) -> Found:
        """The result of the first method that has one."""
        for method in methods:
            if (result := self.attempt(method, *args)) is not None:
                return result
        raise Stuck

    # Dependence

    def symbols(self, *expressions: Any) -> Over:
        return randoms(*(atom.term for atom in self.algebra.names.atoms_in(*expressions)))

    def moves(self, e: Any, over: Over) -> bool:
        return self.algebra.names.depends(e, *over)

    def moving_atoms(self, e: Any, over: Over) -> list[Atom]:
        return [a for a in self.algebra.names.atoms_in(e) if not a.term.free.isdisjoint(over)]

    def parts(self, e: sp.Expr, over: Over) -> dict[sp.Expr, sp.Expr]:
        """Monomials that move, or 1, with their coefficients."""
        found = sums.separated(self.algebra, e, tuple(over))
        return {monomial: c for monomial, c in found.items() if c != 0}

    def fixed_and_moving(self, e: sp.Expr, over: Over) -> tuple[sp.Expr, sp.Expr]:
        """Two summands of `e`. Powers are not multiplied out, so that they stay recognisable."""
        if not self.moves(e, over):
            return e, sp.S.Zero
        if e.is_Add:
            fixed, moving = zip(*(self.fixed_and_moving(a, over) for a in e.args), strict=True)
            return sp.Add(*fixed), sp.Add(*moving)
        factor, rest = self.factor_and_rest(e, over)
        if not rest.is_Add:
            return sp.S.Zero, e
        fixed, moving = self.fixed_and_moving(rest, over)
        return factor * fixed, sp.Add(*(factor * part for part in sp.Add.make_args(moving)))

    def factor_and_rest(self, e: sp.Expr, over: Over) -> tuple[sp.Expr, sp.Expr]:
        factors = sp.Mul.make_args(e)
        rest = [factor for factor in factors if self.moves(factor, over)]
        return sp.Mul(*(factor for factor in factors if factor not in rest)), sp.Mul(*rest)

    def affine(self, e: sp.Expr, over: Over) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        """a, b and r with e = a + b r, where only r moves."""
        fixed, moving = self.fixed_and_moving(e, over)
        return fixed, *self.factor_and_rest(moving, over)

    def independent(self, first: Over, second: Over) -> bool:
        if not first.isdisjoint(second):
            return False
        a, b = ({s for s in side if not T.has_named_law(s)} for side in (first, second))
        return not a or not b or any(a <= left and b <= right for left, right in self.pairs)

    def split(self, items: Sequence[Any], over: Over) -> tuple[list[Any], list[Any]] | None:
        """Some of the items, and the others, of which they are jointly independent."""
        symbols = [self.symbols(item) & over for item in items]
        for seed in symbols:
            group = seed
            for _ in items:
                group = group.union(*(s for s in symbols if not self.independent(s, group)))
            rest = frozenset().union(*(s for s in symbols if not s <= group))
            if group and rest and self.independent(group, rest):
                inside = [item for item, s in zip(items, symbols, strict=True) if s <= group]
                return inside, [item for item in items if item not in inside]
        return None

    def working(self, law: Term) -> Term:
        """A new symbol, which is independent of all that its law does not mention."""
        return T.random(self.algebra.names.fresh(), law)

    def substituted(self, e: Any, values: dict[Term, Term]) -> Any:
        """`e` with terms in place of random symbols."""
        atoms = self.moving_atoms(e, frozenset(values))
        # Neither is a formula in its symbols, so neither follows them to another value.
        if any(
            t.op in (T.CONDITIONAL_MEAN, T.ARGMIN) for t in T.subterms(*(a.term for a in atoms))
        ):
            raise Stuck
        return sums.renamed(self.algebra, e, values)
