"""Starting values for parameters: generic ones, and the special ones at which claims tend to fail.

The members of a batch differ in style. In some, every array follows the same pattern; in some,
arrays are copies or near copies of each other; and their scales run from ordinary to extreme.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from theorycheck.refute.draws import Key, Kind

LARGE = 8

_PLAIN = np.array([1, 1, 1, 2, 2, 3, 0.5, 0.5, 1.5, 0.25, 4, 0.75, 5, 0.1, 10, 0])
_FRACTIONS = np.array([0, 1, 1, 0.5, 0.5, 0.25, 0.75])


def _tame_patterns(rng: np.random.Generator, shape: tuple[int, int, int]) -> list[np.ndarray]:
    copies, rows, cols = shape
    i, j = np.arange(rows)[:, None], np.arange(cols)
    place = i * cols + j

    def gaussian(*size: int) -> np.ndarray:
        return rng.standard_normal(size or shape).round(3)

    def small(*size: int) -> np.ndarray:
        return rng.integers(-2, 3, size or shape)

    def each(low: int, high: int) -> np.ndarray:
        return rng.integers(low, high + 1, (copies, 1, 1))

    side = min(max(rows, cols), 64)  # a tall array must not cost its height squared
    square = small(copies, side, side)
    signs = 2 * rng.integers(2, size=shape) - 1
    sparse = rng.random(shape) < rng.uniform(0.15, 0.7, (copies, 1, 1))
    return [
        *(gaussian() for _ in range(5)),
        *(small() for _ in range(3)),
        signs,
        2 * rng.integers(2, size=shape) - 1,
        rng.integers(-1, 2, shape),
        np.ones(shape),
        np.ones(shape),
        i == j,
        i == j,
        place == 0,
        place == each(0, rows * cols - 1),
        gaussian() * sparse,
        signs * sparse,
        sparse,
        abs(gaussian()),
        small(copies, rows, 1) * small(copies, 1, cols),
        1 - 2 * (np.bitwise_count(i & (j + each(0, 1) * (cols == 1))).astype(int) % 2),  # Hadamard
        i < each(1, rows),
        i >= each(0, rows - 1),
        j < each(1, 2) if cols > 1 else 1 - 2 * (i % 2),
        (i == j) * rng.integers(0, 4, shape) if cols > 1 else np.where(i, 1, each(-3, 9)),
        small() * (j < each(1, max(min(rows, cols) - 1, 1))),
        (square + square.mT)[:, i % side, j % side],
        np.where(i >= j, 1, each(-1, 0)),
        i == (j + each(0, 1) + 1) % rows,
        np.where(i == j, each(-3, 3), each(-1, 1)),
    ]


@lru_cache(maxsize=128)
def _stock(rows: int, cols: int) -> tuple[np.ndarray, int]:
    """Arrays by (pattern, copy), and how many of the patterns are tame."""
    rng = np.random.default_rng([rows, cols])
    shape = (int(np.clip(600 // (rows * cols), 2, 40)), rows, cols)
    i, j = np.arange(rows)[:, None], np.arange(cols)
    tame = _tame_patterns(rng, shape)
    noise = rng.standard_normal(shape).round(2)
    tiny = 10.0 ** rng.integers(-7, 0, (shape[0], 1, 1))
    wild = [
        np.zeros(shape),
        noise * 10.0 ** rng.integers(-4, 4, shape),
        noise * 10.0 ** rng.integers(-3, 3, (shape[0], 1, cols)),
        (i == j) + tiny * noise,
        1 + tiny * noise,
        np.where(i + j, tiny, 1),
        np.where(i + j, 1, tiny),
        np.where(i + j, 1, np.sqrt(rows * cols).round() * rng.uniform(0, 2, tiny.shape).round(1)),
        *(((i + j + 1.0) ** power).round(3) for power in (-0.5, -1, 1)),
        (i == j) * 10.0 ** rng.integers(-3, 3, shape),
        np.cos(np.pi * (i + 0.5) * j / rows).round(4),
    ]
    stock = np.empty((len(tame) + len(wild), *shape))
    for k, pattern in enumerate(tame + wild):
        stock[k] = pattern
    return stock, len(tame)


class Fresh:
    """A source of new parameters for one batch. Tame ones have ordinary scales."""

    def __init__(self, rng: np.random.Generator, count: int, largest: int, tame: bool) -> None:
        self._rng, self._count, self._largest, self._tame = rng, count, largest, tame
        self._pattern, self._alike, self._aligned, spread = rng.random((4, count))
        self._wildness = np.searchsorted([0.4, 0.55, 0.78, 0.92], spread * (0.55 if tame else 1))
        self._earlier: list[np.ndarray] = []
        self._in_turn = rng.permutation(len(_stock(2, 1)[0]))[: 3 * count // 4]
        if largest >= LARGE:
            self._aligned[: len(self._in_turn)] = 1
            self._wildness[: len(self._in_turn)] %= 3

    def __call__(self, key: Key, kind: Kind, rows: int, cols: int) -> np.ndarray:
        if kind == "count":
            return self._counts((self._count, rows, cols))
        if kind == "fraction":
            return self._fractions((self._count, rows, cols))
        scalar = rows == cols == 1
        block = self._scalars() if scalar else self._arrays(rows, cols)
        block = self._align(block * self._scales(scalar)[:, None, None])
        self._earlier.append(block)
        return abs(block) if kind == "magnitude" else block

    def _among(self, options: np.ndarray, chance: np.ndarray) -> np.ndarray:
        return options[(chance * len(options)).astype(int)]

    def _scalars(self) -> np.ndarray:
        plain, which, sign = self._rng.random((3, self._count))
        generic = (1.5 * self._rng.standard_normal(self._count)).round(3)
        values = np.where(plain < 0.5, self._among(_PLAIN, which), generic)
        return np.where(sign < 0.35, -values, values)[:, None, None]

    def _arrays(self, rows: int, cols: int) -> np.ndarray:
        stock, tame = _stock(rows, cols)
        own, copy, sign = self._rng.random((3, self._count))
        pattern = np.where(self._alike < 0.4, self._pattern, own)
        count = tame if self._tame else len(stock)
        pattern = (pattern * count).astype(int)
        # Large arrays come in short batches, which must not leave it to chance to try each pattern.
        if self._largest >= LARGE:
            pattern[: len(self._in_turn)] = self._in_turn % count
        block = stock[pattern, (copy * stock.shape[1]).astype(int)]
        return block * np.where(sign < 0.2, -1, 1)[:, None, None]

    def _scales(self, scalar: bool) -> np.ndarray:
        which, keep = self._rng.random((2, self._count))
        signed = 2 * which - 1
        powers = np.choose(
            self._wildness, [0, 0, 2.5 * signed, 12 * signed, (300 if scalar else 20) * signed**3]
        )
        plain = np.where(self._wildness == 1, self._among(_PLAIN[:-1], which), 1)
        return np.where(keep < 0.25, 1, plain * 10.0 ** powers.round())

    def _align(self, block: np.ndarray) -> np.ndarray:
        """In some members, an earlier array or its transpose: as it is, scaled, or nudged."""
        shape = block.shape
        models = [a for b in self._earlier for a in (b, b.mT) if a.shape == shape]
        if not models:
            return block
        model, chosen, factor, nudged = self._rng.random((4, self._count))
        copy = np.stack(models)[(model * len(models)).astype(int), np.arange(self._count)]
        factor = self._among(np.array([1, 1, 1, 1, 1, -1, -1, 2, 0.5, 3]), factor)
        nudge = np.where((nudged < 0.4) & (not self._tame), 10.0 ** -np.ceil(nudged**2 * 50), 0)
        noise = self._rng.standard_normal(shape).round(1) * abs(copy).max((1, 2), keepdims=True)
        copy = copy * factor[:, None, None] + nudge[:, None, None] * noise
        return np.where(((self._aligned < 0.3) & (chosen < 0.75))[:, None, None], copy, block)

    def _fractions(self, shape: tuple[int, int, int]) -> np.ndarray:
        style, which = self._rng.random((2, *shape))
        values = np.where(style < 0.4, self._among(_FRACTIONS, which), which.round(3))
        edge = 10.0 ** -np.ceil(8 * which)
        wild = (self._wildness > 2)[:, None, None]
        return np.where(wild & (style > 0.5), np.where(style > 0.75, edge, 1 - edge), values)

    def _counts(self, shape: tuple[int, int, int]) -> np.ndarray:
        style, which = self._rng.random((2, *shape))
        reach = np.array([4, 12, 70, 2e4, 1e30])[self._wildness][:, None, None]
        counts = np.where(style < 0.5, which * (self._largest + 1), (reach + 1) ** which - 1)
        return np.where(style < 0.25, 0, np.floor(counts))
