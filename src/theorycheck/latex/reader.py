"""The expression parser: tokens to terms, by precedence, with the declarations at hand.

Some things are known only once a whole relation is read: the size of a plain `I`, or which of two
readings has shapes that fit. `read` settles them by reading again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from typing import Literal, TypeVar
from weakref import WeakKeyDictionary

from theorycheck import terms as T
from theorycheck.latex import atoms, ellipses, products, scripts, sizes
from theorycheck.latex.groups import MAX_NESTING, TOO_DEEP, cut, spanning, split
from theorycheck.latex.names import Cursor, Meaning, Names
from theorycheck.latex.source import DirectiveError, ReadError, Token, Tokens, blame

_EXTREMES = {r"\lor": T.MAX, r"\land": T.MIN}
MAX_WRITTEN = 50_000
_LENGTHS: WeakKeyDictionary[T.Term, int] = WeakKeyDictionary()
_MAX_READINGS = 16
_MAX_OPERANDS = 10_000
_Result = TypeVar("_Result")

Role = Literal["claim", "assumption", "definition"]


@dataclass
class Reader:
    """The state of one attempt at one relation or directive."""

    names: Names
    role: Role
    choices: dict[Token, bool]
    unknowns: sizes.Unknowns
    bound: dict[str, T.Term] = field(default_factory=dict)
    free_indices: dict[str, T.Term] = field(default_factory=dict)
    labels: dict[Token, str] = field(default_factory=dict)
    """The names that minimisers are defined under."""
    paired: dict[str, Token] = field(default_factory=dict)
    """Second indices, as in `\\sum_{i \\ne j}`, that were taken to be summed over too."""
    ranges: dict[str, tuple[T.Term, T.Term]] = field(default_factory=dict)
    """The ends of the last sum over each letter."""
    conditions: list[T.Term] = field(default_factory=list)
    """What the notation takes for granted of the free indices."""
    averaged: frozenset[T.Term] = frozenset()
    """The symbols in the subscripts of the means that are open."""
    means: set[T.Term] = field(default_factory=set)
    mean_depth: int = 0
    asked: dict[Token, str] = field(default_factory=dict)
    depth: int = 0
    operands: int = 0

    def find(self, name: str) -> Meaning | None:
        if name in self.bound:
            return self.bound[name]
        meaning = self.names.find(name)
        return self.free_indices.get(name) if meaning is None else meaning

    def knows(self, name: str) -> bool:
        return name in self.bound or name in self.free_indices or self.names.age(name) >= 0

    def second_reading(self, token: Token, doubt: str) -> bool:
        """Which way to go at a fork. Both are tried, and only one may fit."""
        self.asked[token] = doubt
        return self.choices.get(token, False)

    @contextmanager
    def binding(self, variables: dict[str, T.Term]) -> Iterator[None]:
        outer = self.bound
        self.bound = outer | variables
        try:
            yield
        finally:
            self.bound = outer

    def expression(self, tokens: Tokens) -> T.Term:
        cursor = Cursor(ellipses.without_dots(tokens))
        if sign := cut(tokens, _EXTREMES)[1]:
            return self._extreme(tokens, sign)
        total = self.signed(cursor)
        while cursor.next in ("+", "-"):
            sign = cursor.take()
            operand = self.signed(cursor)
            if (
                total.op in (T.DERIVATIVE, T.HESSIAN)
                and operand.is_scalar != total.is_scalar
                and total.args[0] in operand.free
            ):
                raise ReadError("if the derivative is of the whole sum, add brackets", sign)
            if self.names.habits is not None:
                total, operand = _broadcast(total, operand), _broadcast(operand, total)
            with blame(sign):
                total = (T.ADD if sign.text == "+" else T.SUB)(*sizes.fit_zeros(total, operand))
        cursor.finish()
        return total

    def _extreme(self, tokens: Tokens, sign: Token) -> T.Term:
        r"""`a \vee b`, which has no agreed precedence beside a sum or a product."""
        values = []
        for part in split(tokens, sign.text):
            values.append(self.factor(cursor := Cursor(part)))
            if not cursor.done:
                raise ReadError(f"{sign.typed} beside another operation needs brackets", sign)
        return reduce(_EXTREMES[sign.text], values)

    def signed(self, cursor: Cursor) -> T.Term:
        """A product with its own sign, as far as the next + or -."""
        negative = cursor.next == "-"
        cursor.skip("+", "-")
        value = products.product(self, cursor)
        return -value if negative else value

    def factor(self, cursor: Cursor) -> T.Term:
        """One operand with its scripts."""
        first = cursor.peek()
        if self.depth > 2 * MAX_NESTING:
            raise ReadError(TOO_DEEP, first)
        self.operands += 1
        if self.operands > _MAX_OPERANDS:
            raise ReadError("this formula is too long to read", first)
        self.depth += 1
        with blame(first):
            value = atoms.atom(self, cursor)
            value = scripts.apply(self, value, cursor.scripts())
            if cursor.skip("!"):
                if cursor.next == "!":
                    raise ReadError("the double factorial is not supported", cursor.peek())
                value = scripts.apply(self, T.FACTORIAL(value), cursor.scripts())
        self.depth -= 1
        if _written_length(value) > MAX_WRITTEN:
            reason = f"with its definitions written out, this has more than {MAX_WRITTEN:,} symbols"
            raise ReadError(reason, first)
        return value

    def size(self, tokens: Tokens) -> T.Term:
        with blame(spanning(tokens)):
            return sizes.checked(self.expression(tokens))


def _broadcast(number: T.Term, other: T.Term) -> T.Term:
    """The 1 of `1 - h`. A letter is left alone, since its shape may have been guessed wrongly."""
    if not T.literal(number) or other.is_scalar or not other.is_vector:
        return number
    ones = T.ONES(T.dim_term(other.shape.rows))
    return ones if T.literal(number) == 1 else number * ones


def _written_length(term: T.Term) -> int:
    """Each definition that uses the last one twice doubles this, and the work of a proof."""
    if not term.args or term.op in (T.SYMBOL, T.RANDOM):
        return 1
    if term not in _LENGTHS:
        parts = term.args[:1] if term.op is T.NAMED else term.args
        _LENGTHS[term] = 1 + sum(map(_written_length, parts))
    return _LENGTHS[term]


def read(
    names: Names, role: Role, where: Token | None, job: Callable[[Reader], _Result]
) -> _Result:
    """The one reading in which the shapes fit."""
    pending: list[dict[Token, bool]] = [{}]
    results: list[_Result] = []
    errors: list[ReadError] = []
    doubts: dict[Token, str] = {}
    while pending and len(results) < 2 and len(errors) < _MAX_READINGS:
        choices = pending.pop()
        asked: dict[Token, str] = {}
        try:
            with blame(where):
                results.append(_sized(names, role, choices, asked, job))
        except ReadError as error:
            errors.append(error)
        except RecursionError:
            raise ReadError(
                "the formula and its definitions are nested too deeply", where
            ) from None
        doubts |= asked
        for token in asked:
            if token not in choices:
                pending.append(choices | {token: True})
                choices = choices | {token: False}
    if not doubts and errors:
        raise errors[0]
    unread = [error for error in errors if not error.ill_formed]
    if len(results) == 1 and not pending and not unread:
        return results[0]
    if not results and unread:
        raise unread[0]
    token, doubt = next(iter(doubts.items()))
    raise ReadError(doubt, token)


def _sized(
    names: Names,
    role: Role,
    choices: dict[Token, bool],
    asked: dict[Token, str],
    job: Callable[[Reader], _Result],
) -> _Result:
    unknowns = sizes.Unknowns()
    while True:
        reader = Reader(names, role, choices, unknowns, asked=asked)
        try:
            with blame(None):
                result = job(reader)
        except DirectiveError:
            raise
        except ReadError as error:
            if not unknowns.learn(error):
                raise
        else:
            unknowns.require_all_known()
            for name, token in reader.paired.items():
                if name in reader.free_indices:
                    raise ReadError(f"{name} may be free or summed over here: declare it", token)
            return result
