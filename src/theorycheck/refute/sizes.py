"""Which integers fix the size of a batch, and which values to try for them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations, product

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate import Floats
from theorycheck.refute import forms
from theorycheck.refute.draws import Sizes
from theorycheck.rigorous.numbers import Unknown

_LADDER = (4, 5, 6, 8, 12, 16, 24, 32, 50, 100, 250, 1000)
_CANDIDATES = np.concatenate([np.arange(1, 1024), np.geomspace(1024, 1e5, 60).round()])
_RANGED = (T.SUM, T.PRODUCT, T.MAX_OVER, T.MIN_OVER, T.FOR_ALL)
_LENGTHS: dict[T.Operator, tuple[int, ...]] = dict.fromkeys(_RANGED, (1, 2))
_LENGTHS |= {T.ITERATE: (4,), T.MATRIX_POWER: (1,), T.BINOMIAL_LAW: (0,)}
"""The arguments that set how many steps a computation takes."""


def sizing_symbols(terms: Sequence[T.Term], hypotheses: Sequence[T.Term]) -> list[T.Term]:
    """The integers that size an array, or that set a number of steps and have no other limit."""
    parts = T.subterms(*terms)
    names = {
        str(d) for shape in {part.shape for part in parts} for s in shape for d in s.free_symbols
    }
    integers = [s for s in T.free_symbols(*terms) if forms.is_integer(s)]
    shaping = {s for s in integers if forms.is_natural(s) and T.name_of(s) in names}
    counting = {s for part in parts for k in _LENGTHS.get(part.op, ()) for s in part.args[k].free}
    orders = [h.args for h in map(T.oriented, hypotheses) if h.op in (T.LE, T.LT)]
    capped = {low for low, high in orders if high.free and high.free <= shaping}
    return [s for s in integers if s in shaping or (s in counting and s not in capped)]


def below_one(terms: Sequence[T.Term]) -> dict[T.Term, tuple[int, ...]]:
    """More values for the integers that end a range: 0, and less if a range starts from there."""
    ranges = [part for part in T.subterms(*terms) if part.op in _RANGED]
    starts, ends = ({s for part in ranges for s in part.args[k].free} for k in (1, 2))
    return {
        s: (0, -1, -2, -8) if s in starts else (0,)
        for s in T.free_symbols(*terms)
        if (s in starts or s in ends) and not forms.is_natural(s)
    }


def nesting(term: T.Term) -> int:
    """How many indices run at once, at most, while a term is computed."""
    depths: dict[T.Term, int] = {}
    for part in T.subterms(term):
        own = {T.TABLE: 2, T.HESSIAN: 2, T.DERIVATIVE: 1}.get(part.op, part.op in _RANGED)
        depths[part] = min(own + max((depths.get(arg, 0) for arg in part.args), default=0), 2)
    return depths[term]


def _targets(count: int, largest: int) -> Iterator[tuple[int, ...]]:
    """Small sizes in every combination, then each way for some to be large and the rest not."""
    yield from ((size,) * count for size in (1, 2, 3))
    if count <= 3:
        yield from sorted(product((1, 2, 3) if count < 3 else (1, 2), repeat=count), key=sum)
    groups = [set(group) for k in (1, max(count - 1, 1)) for group in combinations(range(count), k)]
    for large, small in ((2, 1), (3, 2), (4, 2)):
        yield from (tuple(large if k in g else small for k in range(count)) for g in groups)
    for size in (size for size in _LADDER if size <= largest):
        yield (size,) * count
        for small in {6: (3,), 12: (1,), 16: (4,), 32: (2,), 50: (1, 25), 1000: (1,)}.get(size, ()):
            yield from (tuple(size if k in g else small for k in range(count)) for g in groups)


def _at_the_ends(condition: T.Term) -> T.Term:
    """What a condition on every index says of the first and the last, which is quick to check."""
    if condition.op is not T.FOR_ALL:
        return condition
    index, low, high, body = condition.args
    ends = (T.substitute(_at_the_ends(body), {index: end}) for end in (low, high))
    return T.OR(low > high, T.AND(*ends))


def _is_arithmetic(condition: T.Term) -> bool:
    """Whether it is as quick to check at large sizes as at small ones."""
    return all(part.is_scalar and part.op not in _LENGTHS for part in T.subterms(condition))


class Schedule:
    """Values for the sizing symbols that meet the conditions on them."""

    def __init__(
        self,
        symbols: Sequence[T.Term],
        conditions: Sequence[T.Term],
        low_values: Mapping[T.Term, Sequence[int]],
    ) -> None:
        self._symbols = tuple(symbols)
        self._low_targets = [
            tuple(value if other is symbol else rest for other in symbols)
            for symbol in symbols
            for value in low_values.get(symbol, ())
            for rest in (1, 2)
        ]
        if sum(symbol in low_values for symbol in symbols) > 1:
            self._low_targets.append(tuple(int(symbol not in low_values) for symbol in symbols))
        self._conditions = tuple(filter(_is_arithmetic, map(_at_the_ends, conditions)))

    def up_to(self, largest: int) -> Iterator[Sizes]:
        """Small ones first. A size is above `largest` only if the conditions call for it."""
        seen = set()
        for target in dict.fromkeys(_targets(len(self._symbols), largest)):
            sizes = self._repaired(target) if max(target, default=1) <= largest else None
            if sizes is not None and tuple(sizes.values()) not in seen:
                seen.add(tuple(sizes.values()))
                yield sizes

    def near(self, size: int) -> Sizes | None:
        """All at one size, as far as the conditions allow."""
        return self._repaired((size,) * len(self._symbols))

    def lowest(self) -> list[Sizes]:
        """Those in which the end of some range is below 1."""
        repaired = filter(None, map(self._repaired, self._low_targets))
        found = {tuple(sizes.values()): sizes for sizes in repaired}
        return [sizes for values, sizes in found.items() if min(values) < 1]

    def allows(self, sizes: Sizes) -> bool:
        return bool(_met(self._conditions, sizes).all())

    def _repaired(self, target: tuple[int, ...]) -> Sizes | None:
        values = _nearest(self._conditions, self._symbols, target) if self._conditions else target
        return None if values is None else dict(zip(self._symbols, values, strict=True))


def _met(conditions: Sequence[T.Term], values: dict) -> np.ndarray:
    """By (condition, member of the batch)."""
    scope = Floats(values)
    met = np.ones((len(conditions), *(scope.batch or (1,))), dtype=bool)
    for k, condition in enumerate(conditions):
        # Failing that, it is checked with the other hypotheses, for one size at a time.
        with suppress(Unknown):
            met[k] = (scope.value(condition) != 0)[..., 0, 0]
    return met


@lru_cache(maxsize=4096)
def _nearest(
    conditions: tuple[T.Term, ...], symbols: tuple[T.Term, ...], target: tuple[int, ...]
) -> tuple[int, ...] | None:
    """Nearby sizes that meet the conditions, found by changing one symbol at a time."""
    sizes = dict(zip(symbols, target, strict=True))
    moved: list[T.Term] = []
    for _ in range(3 * len(sizes) + 1):
        met = _met(conditions, sizes)[:, 0]
        if met.all():
            return tuple(sizes.values())
        broken = int(np.argmin(met))
        moves = []
        for k, symbol in enumerate(symbols):
            if symbol in conditions[broken].free:
                outcomes = _met(conditions, {**sizes, symbol: _CANDIDATES[:, None, None]})
                change = np.log(_CANDIDATES / max(sizes[symbol], 1))
                # Growing is preferred: shrinking would repeat a case that was tried.
                cost = 100 * (~outcomes).sum(axis=0) + np.where(change < 0, 9 - change, change)
                cost = np.where(outcomes[broken], cost + 150 * moved.count(symbol), np.inf)
                moves.append((cost.min(), k, int(_CANDIDATES[cost.argmin()])))
        cost, k, size = min(moves)
        if cost == np.inf:
            # No one symbol can mend it: they must grow together.
            sizes = {s: 2 * n if s in conditions[broken].free else n for s, n in sizes.items()}
        else:
            sizes[symbols[k]] = size
            moved.append(symbols[k])
    return None
