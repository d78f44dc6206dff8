"""Random draws of symbols with named laws, for every member of a batch of instances at once."""

from __future__ import annotations

import math
import zlib
from collections.abc import Sequence

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate import Floats, NoValue
from theorycheck.refute.simulation.shortcuts import EXTREMES
from theorycheck.refute.simulation.structure import plain_law
from theorycheck.terms import batches

# NumPy's generators of counts refuse parameters beyond this.
LARGEST_COUNT = 1e15


def law_conditions(symbol: T.Term) -> list[T.Term]:
    return list(plain_law(symbol).domain())


def has_law(scope: Floats, symbol: T.Term) -> np.ndarray:
    """For each member, whether the parameters of the symbol's law are allowed."""
    return math.prod(map(scope.value, law_conditions(symbol)), start=np.ones((1, 1))) == 1


def from_standard(scope: Floats, symbol: T.Term, standard: np.ndarray) -> np.ndarray:
    """A Gaussian symbol as an affine function of standard normal entries."""
    mean, covariance = map(scope.value, plain_law(symbol).args)
    if covariance.shape[-1] == 1:
        return mean + np.sqrt(covariance) * standard
    variances, axes = np.linalg.eigh(batches.finite(covariance))
    # Rounding must not give a singular law some spread across its subspace.
    variances = np.where(variances > 1e-14 * variances[..., -1:], variances, 0)
    root = batches.unless_infinite(covariance, axes * np.sqrt(variances)[..., None, :])
    return mean + root @ standard


class Source:
    """A stream of draws for each symbol. Equal seeds give equal draws to equal symbols."""

    def __init__(self, seed: Sequence[int], shifts: dict[T.Term, np.ndarray] | None = None) -> None:
        self._seed = list(seed)
        self._streams: dict[T.Term, np.random.Generator] = {}
        self.shifts = shifts or {}
        self.standard: dict[T.Term, np.ndarray] = {}
        """The standard coordinates behind the latest draws of each Gaussian symbol."""
        self.statistics: dict[T.Term, np.ndarray] = {}
        """The terms that the latest draws gave values to, in place of their symbols."""

    def draw(
        self, scope: Floats, symbols: Sequence[T.Term], count: int, skipped: Sequence[T.Term] = ()
    ) -> Floats:
        """A scope in which the symbols take `count` values along a new first axis.

        Of a `skipped` Gaussian matrix, only the extreme singular values are drawn.
        """
        self.statistics = {}
        leading = (count, *[1] * len(scope.batch))
        with np.errstate(all="ignore"):
            for symbol in symbols:
                if symbol in skipped:
                    self.statistics |= (extremes := self._extremes(scope, symbol, leading))
                    # Any other use of the matrix is undefined.
                    scope = scope.given({symbol: np.full((1, 1), np.nan), **extremes})
                    continue
                values = self._values(scope, symbol, (*leading, *scope.size(symbol.shape)))
                scope.budget.spend(0.05 + values.size / 60_000)
                valid = has_law(scope, symbol)
                scope = scope.given(
                    {symbol: values if valid.all() else np.where(valid, values, np.nan)}
                )
        return scope

    def likelihood_ratio(self) -> np.ndarray:
        """Of the true law to the shifted one, at the latest draws."""
        logs = (batches.total(s * (s / 2 - self.standard[x])) for x, s in self.shifts.items())
        return np.exp(sum(logs))

    def _stream(self, symbol: T.Term) -> np.random.Generator:
        if symbol not in self._streams:
            label = zlib.crc32(T.name_of(symbol).encode())
            self._streams[symbol] = np.random.default_rng([*self._seed, label])
        return self._streams[symbol]

    def _extremes(
        self, scope: Floats, symbol: T.Term, leading: tuple[int, ...]
    ) -> dict[T.Term, np.ndarray]:
        from theorycheck.fast.gaussian import extreme_singular_values

        size, count = scope.size(symbol.shape), leading[0]
        scope.budget.spend(0.1 + count * (0.002 + 0.0006 * min(size)))
        pairs = extreme_singular_values(self._stream(symbol), count, *size)
        deviation = np.sqrt(scope.value(plain_law(symbol).args[1]))
        scale = np.where(has_law(scope, symbol), deviation, np.nan)
        return {
            op(symbol): scale * pairs[:, k].reshape(*leading, 1, 1) for op, k in EXTREMES.items()
        }

    def _values(self, scope: Floats, symbol: T.Term, size: tuple[int, ...]) -> np.ndarray:
        law = plain_law(symbol)
        if law.op not in T.FAMILIES:
            raise NoValue(f"{symbol} has no named law to draw from")
        rng = self._stream(symbol)
        if law.op is T.NORMAL:
            self.standard[symbol] = rng.standard_normal(size) + self.shifts.get(symbol, 0)
            return from_standard(scope, symbol, self.standard[symbol])
        parameters = [scope.value(arg) for arg in law.args]
        usable = has_law(scope, symbol) & (sum(map(abs, parameters)) < LARGEST_COUNT)
        safe = [np.where(usable, parameter, 1.0) for parameter in parameters]
        shape = np.broadcast_shapes(size, *(parameter.shape for parameter in safe))
        values = T.FAMILIES[law.op].sample(rng, shape, *safe)
        if law.op in (T.GAMMA_LAW, T.CHI_SQUARED, T.BETA):
            # With a tiny shape, much of the mass is closer to an end than floats can tell.
            usable = usable & (values > 0) & ((values < 1) | (law.op is not T.BETA))
        return np.where(usable, values, np.nan)
