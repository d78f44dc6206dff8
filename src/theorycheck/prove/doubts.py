"""A look at a subgoal on a few small numbers, so that no work goes into one that is false.

Nothing here is trusted: a wrong answer only loses a proof. Hypotheses are met by luck or not at
all, so this is no match for the falsifier, but it takes a millisecond.
"""

from __future__ import annotations

import zlib
from contextlib import suppress
from functools import lru_cache
from itertools import cycle

import numpy as np

from theorycheck import terms as T
from theorycheck.algebra import Algebra
from theorycheck.claims import Claim
from theorycheck.evaluate.floats import Floats
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import Term

POINTS = 128
ENTRIES = (-4, -2, -1, -0.5, 0, 0, 0.25, 0.5, 0.5, 1, 1, 2, 3, 5)
SIZES = ((2,), (1,), (3, 2), (2, 3))
"""For the natural numbers in turn. The first that can meet the hypotheses decides."""
MOST_ENTRIES = 100
CLEAR_MARGIN = 1e-6


def seems_false(algebra: Algebra, statement: Term) -> bool:
    statement = T.oriented(statement)
    if statement.op is T.AND:
        return any(seems_false(algebra, part) for part in statement.args)
    if statement.op not in (T.LE, T.LT, T.EQ) or not statement.args[0].is_scalar:
        return False
    known = [s for s in algebra.assumed if s.op is not T.INDEPENDENT]
    for index in algebra.indices:
        low, high = map(algebra.term, algebra.names.ranges[index])
        known += [low <= index, index <= high]
    known = sorted(Claim(statement, tuple(known)).split()[0].hypotheses, key=lambda h: h.depth)
    symbols = T.free_symbols(statement, *known)
    if any(symbol.kind is not T.Kind.VALUE for symbol in symbols):
        return False
    with suppress(Unknown), np.errstate(all="ignore"):
        for sizes in SIZES:
            scope, met = _points(symbols, sizes, algebra), np.ones((POINTS, 1, 1), dtype=bool)
            for hypothesis in known:
                if not (met := met & (scope.value(hypothesis) == 1)).any():
                    break
            else:
                small, large = map(scope.value, statement.args)
                excess = abs(small - large) if statement.op is T.EQ else small - large
                return bool((met & (excess > CLEAR_MARGIN * (1 + abs(small) + abs(large)))).any())
    return False


def _points(symbols: list[Term], sizes: tuple[int, ...], algebra: Algebra) -> Floats:
    naturals = [s for s in symbols if s.op is T.SYMBOL and s.data.sort == "natural"]
    fixed = dict(zip(naturals, cycle(sizes), strict=False))
    scope = Floats(fixed)
    drawn = {
        symbol: _drawn(
            T.name_of(symbol),
            scope.size(symbol.shape),
            symbol.op is T.SYMBOL and symbol.data.sort == "integer",
        )
        for symbol in symbols
        if symbol not in fixed
    }
    return Floats(fixed | drawn, budget=algebra.budget)


@lru_cache(maxsize=1024)
def _drawn(name: str, size: tuple[int, int], whole: bool) -> np.ndarray:
    if size[0] * size[1] > MOST_ENTRIES:
        raise Unknown("too large for a quick look")
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    values = rng.choice((0.0, 1.0, 1.0, 2.0, 3.0) if whole else ENTRIES, (POINTS, *size))
    values.flags.writeable = False
    return values
