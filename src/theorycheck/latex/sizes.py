"""Sizes that the author left out, and whether a misfit of shapes is certain."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product
from typing import Any

import sympy

from theorycheck import terms as T
from theorycheck.latex.source import ReadError, Token

MAX_FIXED_SIZE = 100_000
_MAX_UNKNOWNS = 60
_MAX_SIZE_NODES = 60


def _dimension(size: T.Term) -> T.Dim:
    written = list(islice(_as_tree(size), _MAX_SIZE_NODES + 1))
    if len(written) > _MAX_SIZE_NODES or sum(node.op is T.POW for node in written) > 2:
        raise ReadError("this size is too complicated")
    return T.dim(size)


def checked(size: T.Term) -> T.Term:
    """`size`, if it can be the size of an array."""
    refusal = ReadError(f"a fixed size must be a whole number from 1 to {MAX_FIXED_SIZE:,}")
    base, exponent = map(T.literal, size.args) if size.op is T.POW else (None, None)
    if base is not None and exponent is not None:
        if exponent not in range(MAX_FIXED_SIZE.bit_length()):
            raise refusal
        size = T.as_term(base ** int(exponent))
    value = _dimension(size)
    if value.is_number and not (value.is_Integer and 1 <= value <= MAX_FIXED_SIZE):
        raise refusal
    return size


def _as_tree(term: T.Term) -> Iterator[T.Term]:
    yield term
    for arg in term.args:
        yield from _as_tree(arg)


def solved(a: T.Term, b: T.Term) -> tuple[T.Term, T.Term] | None:
    """An equation between sizes, as one symbol and its value in terms of the others."""
    gap = _dimension(a) - _dimension(b)
    for symbol, value in ((a, b), (b, a)):
        if symbol.op is T.SYMBOL and symbol not in value.free and T.dim(value).is_integer:
            return symbol, checked(value)
    options = [
        (symbol, value)
        for symbol in sorted(gap.free_symbols, key=str)
        if (slope := gap.coeff(symbol, 1)) in (1, -1)
        and (value := sympy.expand(symbol - gap / slope)).is_integer
        and not value.has(symbol)
    ]
    if not options:
        return None
    symbol, value = min(options, key=lambda option: not option[1].is_positive)
    return T.dim_term(symbol), checked(T.dim_term(value))


def is_zero(term: T.Term) -> bool:
    return term is T.as_term(0)


def fit_zeros(a: T.Term, b: T.Term) -> tuple[T.Term, T.Term]:
    """A plain 0 takes the shape of the other operand."""
    if is_zero(a) and not b.is_scalar:
        return T.zeros(b.shape), b
    if is_zero(b) and not a.is_scalar:
        return a, T.zeros(a.shape)
    return a, b


class Unknowns:
    """The sizes of `I` and the like, found one by one from what does not fit."""

    def __init__(self) -> None:
        self._symbols: dict[tuple[Token, int], T.Dim] = {}
        self._values: dict[T.Dim, T.Dim] = {}

    def size(self, token: Token, axis: int = 0) -> T.Term:
        if (token, axis) not in self._symbols:
            if len(self._symbols) == _MAX_UNKNOWNS:
                raise ReadError(f"more than {_MAX_UNKNOWNS} sizes are left out", token)
            symbol = T.dim(T.natural(f"?_{{{len(self._symbols) + 1}}}"))
            self._symbols[token, axis] = self._values[symbol] = symbol
        return T.dim_term(self._values[self._symbols[token, axis]])

    def _open(self) -> list[T.Dim]:
        return [symbol for symbol, value in self._values.items() if symbol == value]

    def learn(self, error: ReadError) -> bool:
        """Whether the misfit told us a size, so that reading again will get further."""
        gaps = [sympy.expand(a - b) for a, b in error.needs or ()]
        involved = [(gap, symbol) for gap in gaps for symbol in self._open() if gap.has(symbol)]
        for gap, symbol in involved:
            rest, slope = gap.coeff(symbol, 0), gap.coeff(symbol, 1)
            if slope == 0 or sympy.expand(rest + slope * symbol) != gap:
                continue
            value = sympy.expand(sympy.cancel(-rest / slope))
            if value.is_integer and value.is_positive is not False and not value.has(symbol):
                for other, old in self._values.items():
                    self._values[other] = sympy.expand(old.subs(symbol, value))
                return True
        if involved:
            self.require_all_known()
        return False

    def require_all_known(self) -> None:
        for (token, _), symbol in self._symbols.items():
            if any(self._values[symbol].has(unknown) for unknown in self._open()):
                raise ReadError(
                    f"the size of {token.typed} does not follow from its use: give it a subscript",
                    token,
                )


_COMPARISONS: dict[T.Operator, Callable[[Any, Any], Any]] = {
    T.EQ: operator.eq,
    T.NE: operator.ne,
    T.LE: operator.le,
    T.LT: operator.lt,
    T.GE: operator.ge,
    T.GT: operator.gt,
}
_SEES_RANK = {T.RANK, T.DETERMINANT, T.SIGMA_MIN, T.LAMBDA_MIN, T.INVERSE, T.INVERTIBLE}
_TRIAL_SIZES = (1, 2, 3, 5, 12, 60, 1000, 10**6)
_MAX_TRIALS = 5000

_Constraint = tuple[Callable[[Any, Any], Any], T.Dim]


def _is_size(symbol: T.Term) -> bool:
    return symbol.op is T.SYMBOL and symbol.data.sort == "natural"


def _size_symbols(term: T.Term) -> list[T.Dim]:
    return [T.dim(symbol) for symbol in T.free_symbols(term) if _is_size(symbol)]


def _worst_constraints(hypothesis: T.Term) -> Iterator[_Constraint]:
    """The most that a hypothesis is taken to say about sizes, as comparisons with 0."""
    symbols = _size_symbols(hypothesis)
    if not symbols:
        return
    if hypothesis.op in _COMPARISONS and len(symbols) == len(hypothesis.free):
        try:
            left, right = (_dimension(side) for side in hypothesis.args)
            yield _COMPARISONS[hypothesis.op], left - right
            return
        except (T.TermError, ReadError):
            pass
    shape = hypothesis.args[0].shape if hypothesis.op in T.RELATIONS else T.SCALAR
    parts = T.subterms(hypothesis)
    if shape.rows == shape.cols != 1:
        # A k×k relation, such as V'V = I, can force k to be no more than another size.
        sides = {side for part in parts for side in part.shape if side != 1}
        yield from ((operator.le, shape.rows - side) for side in sides)
    elif (
        len(symbols) == len(hypothesis.free)
        or any(part.op in _SEES_RANK for part in parts)
        or (hypothesis.op is T.EQ and shape == T.SCALAR)
    ):
        yield from ((operator.eq, symbol - symbols[0]) for symbol in symbols[1:])


def can_differ(needs: Iterable[tuple[T.Dim, T.Dim]], hypotheses: Iterable[T.Term]) -> bool:
    """Whether some sizes that the hypotheses allow leave one of `needs` unmet."""
    gaps = [a - b for a, b in needs]
    if not gaps or any(gap.is_nonzero for gap in gaps):
        return True
    symbols = set().union(*(gap.free_symbols for gap in gaps))
    sized = (h for h in hypotheses if any(map(_is_size, h.free)))
    rest = [c for h in sized for part in T.conjuncts(h) for c in _worst_constraints(part)]
    constraints: list[_Constraint] = []
    while linked := [c for c in rest if c[1].free_symbols & symbols]:
        constraints += linked
        symbols.update(*(gap.free_symbols for _, gap in linked))
        rest = [c for c in rest if c not in linked]
    ordered = sorted(symbols, key=str)
    for values in islice(product(_TRIAL_SIZES, repeat=len(ordered)), _MAX_TRIALS):
        point = dict(zip(ordered, map(sympy.Integer, values), strict=True))
        if any(gap.xreplace(point) != 0 for gap in gaps) and all(
            (value := gap.xreplace(point)).is_Rational and compare(value, 0)
            for compare, gap in constraints
        ):
            return True
    return False
