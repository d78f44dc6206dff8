"""Instances as functions of free parameters.

A construction is written once against `Draw`, and runs on a batch of floats or on one point in
rationals. Any parameters at all give a value with the promised structure, so a search may move,
round and shrink them, and equalities among the values stay exact.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from flint import arb, fmpq

from theorycheck import terms as T
from theorycheck.evaluate import Exact, Floats
from theorycheck.refute.truth import truth
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Number, Undefined, Unknown
from theorycheck.terms import batches

Kind = Literal["real", "magnitude", "fraction", "count"]
"""How parameters start out: anywhere, from 0 up, in [0, 1], or as 0, 1, 2... They may then move."""

Key = tuple[str, int]
"""The name of a construction, and which of its blocks of parameters this is."""

Sizes = dict[T.Term, int]
Parameters = dict[Key, np.ndarray]
Source = Callable[[Key, Kind, int, int], np.ndarray]
Array = Any  # floats of shape (..., rows, cols), or one matrix of rigorous numbers


@dataclass(frozen=True)
class Point:
    """All that determines one instance. Its floats stand for the `simplest` rationals."""

    sizes: Sizes
    parameters: Parameters


@dataclass(frozen=True)
class Maker:
    """A construction of one or more symbols, which ends by calling `Draw.set` on each."""

    make: Callable[[Draw], None]
    hints: Sequence[T.Term] = ()
    """Statements about other symbols, without which it cannot succeed."""
    ensures: Sequence[T.Term] = ()
    """Hypotheses that hold by construction, where balls could only fail to contradict them."""


def simplest(x: float) -> Number:
    """A small fraction that the float stands for, or else its first 15 decimal digits."""
    if x.is_integer() and abs(x) < 1e15:
        return fmpq(int(x))
    if not np.isfinite(x):
        raise Unknown("a parameter overflowed")
    fraction = Fraction(x).limit_denominator(1000)
    close = abs(float(fraction) - x) <= 1e-15 * abs(x) < 1e-6
    return numbers.rational(fraction if close else Fraction(f"{x:.14e}"))


def stored(parameters: Parameters, batch: tuple[int, ...] = ()) -> Source:
    """Known parameters, cropped or padded with zeros if the sizes have changed."""

    def source(key: Key, kind: Kind, rows: int, cols: int) -> np.ndarray:
        block = parameters[key][..., :rows, :cols] if key in parameters else np.zeros((0, 0))
        if block.shape == (*batch, rows, cols):
            return block
        padded = np.zeros((*batch, rows, cols))
        padded[..., : block.shape[-2], : block.shape[-1]] = block
        return padded

    return source


class Draw:
    """A batch of floats under construction."""

    exact = False
    zero: Array = np.zeros((1, 1))
    one: Array = np.ones((1, 1))

    def __init__(self, scope: Any, source: Source) -> None:
        self.scope = scope
        self.values: dict[T.Term, Any] = {}
        self.parameters: Parameters = {}
        self.ensured: set[T.Term] = set()
        self._source = source
        self._name, self._taken = "", 0

    def run(self, name: str, maker: Maker) -> None:
        self._name, self._taken = name, 0
        maker.make(self)
        self.ensured.update(maker.ensures)

    def take(self, kind: Kind, rows: int = 1, cols: int = 1) -> Array:
        key = (self._name, self._taken)
        self._taken += 1
        self.parameters[key] = self._source(key, kind, rows, cols)
        return self.parameters[key]

    def unit(self, rows: int = 1, cols: int = 1) -> Array:
        """Parameters in [0, 1], which reach both ends."""
        return np.minimum(np.maximum(self.take("fraction", rows, cols), self.zero), self.one)

    def set(self, symbol: T.Term, value: Any) -> None:
        self.values[symbol] = value
        self.scope = self.scope.given({symbol: value})

    def value(self, term: T.Term) -> Array:
        return self.scope.value(term)

    def size(self, shape: T.Shape) -> tuple[int, int]:
        return self.scope.size(shape)

    def limit(self, term: T.Term) -> tuple[Array, np.ndarray]:
        """The value of a bound, with 0 where it has none, and where it has one."""
        exists = np.isfinite(value := self.value(term))
        return np.where(exists, value, 0), exists

    def constant(self, values: Any) -> Array:
        return np.array(values, dtype=float, ndmin=2)

    def sqrt(self, x: Array) -> Array:
        return np.sqrt(np.maximum(x, 0))

    def root(self, x: Array, degree: Fraction) -> Array:
        return x ** float(1 / degree)

    def floor(self, x: Array) -> Array:
        return np.floor(x + 1e-12 * np.minimum(abs(x), 1e6))

    def product(self, a: Array, b: Array) -> Array:
        return a @ b

    def pinv(self, a: Array) -> Array:
        self.scope.budget.spend(a.size * min(a.shape[-2:]) / 2e4)
        return batches.pseudo_inverse(a)

    def near(self, x: Array) -> Array:
        """Rationals close to `x`, which should be of moderate size."""
        return x

    def below(self, x: Array) -> Array:
        """Rationals close to `x`, and not above it."""
        return x

    def cleaned(self, x: Array, scale: Array) -> Array:
        """`x`, with zeros for what is only rounding in numbers as large as `scale`."""
        return np.where(abs(x) <= 1e-13 * scale, 0, x)

    def ensure(self, hypothesis: T.Term, needs: Iterable[T.Term] = ()) -> None:
        """Record that a hypothesis holds by construction, provided that `needs` do."""


class ExactDraw(Draw):
    """One instance under construction. Roots that must be rational are off by about 1/`grain`."""

    exact = True
    zero, one = matrices.scalar(numbers.ZERO), matrices.scalar(numbers.ONE)

    def __init__(self, scope: Exact, source: Source, grain: int) -> None:
        super().__init__(scope, source)
        self.grain = grain
        self.rounded = False
        """Whether the grain made a difference."""

    def take(self, kind: Kind, rows: int = 1, cols: int = 1) -> Array:
        self.scope.budget.spend(rows * cols / 100)
        return matrices.entrywise(simplest)(super().take(kind, rows, cols))

    def limit(self, term: T.Term) -> tuple[Array, np.ndarray]:
        try:
            return self.value(term), np.array(True)
        except Undefined:
            return self.constant(np.zeros(self.size(term.shape))), np.array(False)

    def constant(self, values: Any) -> Array:
        return matrices.entrywise(simplest)(super().constant(values))

    def sqrt(self, x: Array) -> Array:
        return matrices.entrywise(numbers.nonnegative_root)(x)

    def root(self, x: Array, degree: Fraction) -> Array:
        return matrices.entrywise(lambda y: numbers.power(y, numbers.rational(1 / degree)))(x)

    def floor(self, x: Array) -> Array:
        return matrices.entrywise(lambda y: fmpq(_middle(y).floor()))(x)

    def product(self, a: Array, b: Array) -> Array:
        self.scope.budget.spend(a.size * b.shape[-1] / 1e4)
        return matrices.product(a, b)

    def pinv(self, a: Array) -> Array:
        self.scope.budget.spend(a.size * min(a.shape) / 500)
        return matrices.pseudo_inverse(a)

    def near(self, x: Array) -> Array:
        return self._rounding(x, lambda y: nearby(y, self.grain))

    def below(self, x: Array) -> Array:
        def down(y: Number) -> Number:
            low = numbers.point(y.lower())
            places = int(np.floor(float(abs(arb(low)).log() / arb(10).log()))) if low != 0 else 0
            step = fmpq(10) ** places / self.grain
            return (low / step).floor() * step

        return self._rounding(x, down)

    def _rounding(self, x: Array, rule: Callable[[Number], Number]) -> Array:
        def rounded(y: Number) -> Number:
            y = numbers.tightened(y)
            self.rounded |= not numbers.is_exact(y)
            return y if numbers.is_exact(y) else rule(y)

        return matrices.entrywise(rounded)(x)

    def cleaned(self, x: Array, scale: Array) -> Array:
        return x

    def ensure(self, hypothesis: T.Term, needs: Iterable[T.Term] = ()) -> None:
        if all(truth(self.scope, need) for need in needs):
            self.ensured.add(hypothesis)


def _middle(x: Number) -> Number:
    x = numbers.tightened(x)
    return x if numbers.is_exact(x) else numbers.point(x.mid())


def nearby(x: Number, denominator: int) -> Number:
    """The closest fraction with no larger a denominator."""
    middle = _middle(x)
    return numbers.rational(Fraction(int(middle.p), int(middle.q)).limit_denominator(denominator))


def batch_scope(sizes: Sizes, count: int, *arguments: Any) -> Floats:
    """A scope that knows the length of its batch, even if only a function varies in it."""
    return Floats({**sizes, _MEMBER: np.zeros((count, 1, 1))}, *arguments)


_MEMBER = T.real(r"\text{member of the batch}")
