"""Which random symbols need not be drawn entry by entry. With `Settings.direct`, all must be."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from theorycheck import terms as T
from theorycheck.evaluate import Floats
from theorycheck.refute.simulation.structure import entry_law, random_symbols, reduced

# A matrix with fewer entries is quicker to factorise in a batch.
FEWEST_ENTRIES = 100

EXTREMES = {T.SIGMA_MAX: 0, T.SPECTRAL: 0, T.SIGMA_MIN: 1}
"""Which of the two extreme singular values each operator reads."""

_DIRECT = ContextVar("direct", default=False)


@contextmanager
def sampling(direct: bool) -> Iterator[None]:
    token = _DIRECT.set(direct)
    try:
        yield
    finally:
        _DIRECT.reset(token)


def for_sampling(body: T.Term) -> T.Term:
    return body if _DIRECT.get() else reduced(body)


def seen_by_extremes(scope: Floats, body: T.Term) -> list[T.Term]:
    """The centred Gaussian matrices of which `body` uses only the extreme singular values."""
    parts = T.subterms(body)
    if _DIRECT.get() or any(part.op is T.CONDITIONAL_MEAN for part in parts):
        return []
    return [
        x
        for x in random_symbols(body)
        if (law := entry_law(x.args[0])) is not None
        and law.op is T.NORMAL
        and T.literal(law.args[0]) == 0
        and x is not body
        and not T.is_random(law)
        and all(part.op in EXTREMES for part in parts if any(arg is x for arg in part.args))
        and math.prod(scope.size(x.shape)) >= FEWEST_ENTRIES
    ]


def numbers_drawn(scope: Floats, body: T.Term) -> dict[T.Term, int]:
    """For one draw of each random symbol of `body`."""
    bidiagonal = seen_by_extremes(scope, body)
    sizes = {x: scope.size(x.shape) for x in random_symbols(body)}
    return {x: 2 * min(size) if x in bidiagonal else math.prod(size) for x, size in sizes.items()}
