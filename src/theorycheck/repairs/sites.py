"""The places in a statement where an edit may go, and putting a new part there tidily."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from theorycheck import terms as T
from theorycheck.terms import Term

Path = tuple[int, ...]

OPAQUE = frozenset({*T.AVERAGES, T.CONDITIONAL_MEAN, T.INTEGRAL, T.LIMIT, T.ARGMIN})
"""Operators whose value takes more than a formula."""
RANGES = frozenset({T.SUM, T.PRODUCT, T.MAX_OVER, T.MIN_OVER})
_INDEXED = frozenset(
    {T.COMPONENT, T.ENTRY, T.ROW, T.COLUMN, T.EIGENVALUE, T.SINGULAR_VALUE, T.MATRIX_POWER}
)
# What stands inside these belongs to the context, or is never shown.
_ATOMS = frozenset({T.NAMED, T.SYMBOL, T.RANDOM, T.FUNCTION, T.IDENTITY, T.ZEROS, T.ONES, T.BASIS})
_ATOMS |= {T.MEMBER, T.ITERATE, T.ARGMIN, T.TABLE}


@dataclass(frozen=True)
class Site:
    term: Term
    path: Path
    parent: Site | None = None
    surcharge: float = 0
    """The left side is the line before, and is less likely to be wrong. So is what is averaged."""
    counts: bool = False
    """Whether it is part of an index, or of the end of a range."""

    @property
    def within(self) -> T.Operator | None:
        return None if self.parent is None else self.parent.term.op

    @property
    def is_averaged(self) -> bool:
        """Whether an edit here calls for a new closed form."""
        return any(site.term.op in OPAQUE for site in self.ancestors())

    def ancestors(self) -> Iterator[Site]:
        site = self.parent
        while site is not None:
            yield site
            site = site.parent


def is_number(term: Term) -> bool:
    return term.op is not T.NAMED and not term.free and T.literal(term) is not None


def is_name(term: Term) -> bool:
    """A symbol, or the plain name of a definition."""
    plain = term.op in (T.SYMBOL, T.RANDOM) or (term.op is T.NAMED and len(term.args) == 1)
    return plain and term.kind is T.Kind.VALUE


def sites(statement: Term) -> list[Site]:
    """Outer ones first. A fraction such as 1/2 is one site."""
    found = [Site(statement, ())]
    for site in found:
        term, op = site.term, site.term.op
        if op in _ATOMS or is_number(term):
            continue
        for k, arg in enumerate(term.args):
            fixed = k in op.bound or (op in (T.DERIVATIVE, T.HESSIAN, T.FOR_ALL) and k in (1, 2))
            fixed &= k not in op.scope
            if fixed or (op in (T.LIMIT, T.RATE) and k == 1):
                continue
            is_left = term.kind is T.Kind.STATEMENT and arg.kind is T.Kind.VALUE and k == 0
            surcharge = site.surcharge + 0.5 * is_left + (op in OPAQUE or op is T.DERIVATIVE)
            counts = site.counts or (op in _INDEXED and k > 0) or (op in RANGES and k < 3)
            found.append(Site(arg, (*site.path, k), site, surcharge, counts))
    return found


def relation_of(statement: Term) -> Term:
    """Without the ranges of its free indices."""
    while statement.op is T.FOR_ALL:
        statement = statement.args[3]
    return statement


def replaced(term: Term, parts: dict[Path, Term]) -> Term:
    """Raises `TermError` if the shapes no longer fit. No path may lead through another."""
    if () in parts:
        return parts[()]
    args = list(term.args)
    for k in {path[0] for path in parts}:
        args[k] = replaced(args[k], {path[1:]: new for path, new in parts.items() if path[0] == k})
    return tidied(term.with_args(args))


def tidied(term: Term) -> Term:
    """Without a factor or an exponent of 1, an added 0, or two signs in a row, at the top."""
    op = term.op
    if op is T.NEG and term.args[0].op is T.NEG:
        return term.args[0].args[0]
    if op not in (T.ADD, T.SUB, T.MUL, T.DIV, T.POW, T.MATRIX_POWER):
        return term
    first, second = term.args
    if is_number(second) and T.literal(second) == int(op not in (T.ADD, T.SUB)):
        return first
    if op is T.MUL and is_number(first) and T.literal(first) == 1:
        return second
    if op is T.MUL and first.op is T.NEG:
        return -tidied(first.args[0] * second)
    if op in (T.ADD, T.SUB) and second.op is T.NEG:
        return (T.SUB if op is T.ADD else T.ADD)(first, second.args[0])
    return term


def number(value: Fraction | int) -> Term:
    """As an author would type it: a decimal only where the fraction would be long."""
    value = Fraction(value)
    if value < 0:
        return -number(-value)
    if value.denominator == 1 or (value.denominator >= 10 and 10**12 % value.denominator == 0):
        return T.as_term(value)
    return T.DIV(value.numerator, value.denominator)


def factors(term: Term) -> list[Term]:
    """Of a product as it is written, so that a bracketed product stays one factor."""
    return [*factors(term.args[0]), term.args[1]] if term.op is T.MUL else [term]


def product(parts: Sequence[Term]) -> Term:
    return reduce(T.MUL, parts) if parts else T.as_term(1)


def scaled(factor: Term, term: Term) -> Term:
    """`factor` times `term`, with the factor where an author would put it."""
    if term.op is T.NEG:
        return -scaled(factor, term.args[0])
    if is_number(term) and T.literal(term) == 1:
        return factor
    if term.op is T.DIV and not is_number(term):
        top, bottom = term.args
        if factor.op is T.DIV and T.literal(factor.args[0]) == 1:
            return top / scaled(factor.args[1], bottom)
        return scaled(factor, top) / bottom
    parts = factors(term)
    at = int(is_number(parts[0]) and not is_number(factor))
    return product([*parts[:at], *factors(factor), *parts[at:]])


def names(*terms: Term) -> list[Term]:
    """The symbols and definitions that may be written anywhere in a step with these terms."""
    free = frozenset().union(*(term.free for term in terms))
    written = (site.term for term in terms for site in sites(term))
    found = dict.fromkeys([*written, *T.free_symbols(*terms)])
    # A symbol that a later declaration has displaced is printed with words, and cannot be typed.
    return [t for t in found if is_name(t) and t.free <= free and r"\text{old" not in t.latex()]
