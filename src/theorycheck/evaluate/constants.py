"""Terms without symbols, which rigorous arithmetic can settle by itself."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from flint import arb

from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.evaluate.exact import Exact
from theorycheck.rigorous.numbers import Undefined, Unknown

LARGEST_BITS, LARGEST_COUNT = 4096, 10_000
LARGEST_DRAW = 10**6
_COUNTING = {T.POISSON, T.FAILURES, T.BINOMIAL_LAW}
_GROWING = {T.POW, T.EXP, T.SINH, T.COSH, T.GAMMA, T.FACTORIAL, T.BINOMIAL}


def is_true(statement: T.Term, budget: Budget) -> bool:
    """Whether a statement has no symbols, and certainly holds."""
    with suppress(Undefined, Unknown, OutOfBudget):
        return not statement.free and Exact({}, budget=budget).attempt(statement) is True
    return False


@lru_cache(maxsize=1024)
def _exceeds(term: T.Term, bound: int) -> bool:
    if term.free or T.INFINITY in T.subterms(term) or not term.is_scalar:
        return False
    with suppress(Undefined, Unknown, OutOfBudget):
        return bool(abs(arb(Exact({}, budget=Budget(50)).value(term)[0, 0])) > bound)
    return False


def _is_long(count: T.Term) -> bool:
    """Whether an exponent or the end of a range is a large number, or is shifted by one."""
    if count.free and count.op in (T.ADD, T.SUB, T.NEG):
        return any(map(_is_long, count.args))
    return _exceeds(count, LARGEST_COUNT)


def enormous(*terms: T.Term) -> T.Term | None:
    """A number, a power, or a long sum or product, that SymPy would try to write out in full."""
    parts = T.subterms(*terms)
    sizes = {size for part in parts for size in part.shape}
    for part in parts:
        if part.op in (T.POW, T.MATRIX_POWER) and _is_long(part.args[1]):
            return part
        # The power e^(e^100) is beyond even the balls, but its exponent is not.
        is_constant = part.op in _GROWING and not part.free
        if is_constant and (_is_long(part.args[-1]) or _exceeds(part, 2**LARGEST_BITS)):
            return part
        ends = part.args[1:3] if part.op in (T.SUM, T.PRODUCT) else ()
        if any(_is_long(end) for end in ends if T.literal(end) not in sizes):
            return part
        inside = T.subterms(part) if part.op is T.PROBABILITY else ()
        if any(t.op in _COUNTING for t in inside):  # its count becomes a power or a factorial
            numbers = (t for t in inside if t.op in (T.NUMBER, T.POW) and not t.free)
            if any(_exceeds(number, LARGEST_DRAW) for number in numbers):
                return part
    return None
