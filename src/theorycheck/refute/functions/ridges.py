"""Sums of ridge functions, whose class can be read from their parameters.

    f(x) = level + Σ_k g_k(u_k),   u = frame (x - centre),
    g_k(u) = tilt u + base u²/2 + bend width² h(u/width + shift),   h a profile.

The frame has orthonormal columns. So the Hessian of f lies between the least and the greatest
curvature of any g_k, and the gradient is no longer than the vector of their slopes.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from math import isfinite, prod
from typing import Any

import numpy as np
import sympy
from flint import arb

from theorycheck import terms as T
from theorycheck.evaluate import NoValue
from theorycheck.refute.functions.profiles import Array, Profile
from theorycheck.rigorous import matrices, numbers
from theorycheck.terms import batches

_ROUNDING = 1e-12


def _every(truths: Array) -> Array:
    return truths.all(axis=batches.MATRIX, keepdims=True)


def _at_most(a: Array, b: Array) -> Array:
    """Certainly so for rigorous numbers, and up to rounding for floats."""
    return _every(a <= b if a.dtype == object else a <= b + _ROUNDING * (abs(a) + abs(b)))


@dataclass(frozen=True)
class Ridges:
    """One function in rigorous numbers, or a batch in floats. Each g_k is a row of parameters."""

    shape: tuple[int, int]
    profiles: tuple[Profile, ...]
    choice: np.ndarray
    """Which of the profiles each member of the batch has."""
    frame: Array
    centre: Array
    level: Array
    tilt: Array
    base: Array
    bend: Array
    width: Array
    shift: Array

    def _used(self) -> Iterator[tuple[Profile, Array]]:
        return ((self.profiles[k], self.choice == k) for k in np.unique(self.choice))

    def profile(self, v: Array, order: int) -> Array:
        """A derivative of h in each row that uses it, and 0 in the others."""
        idle = self.bend == 0
        # Neither 0 nor ±1, where a profile may lack a derivative.
        v = np.where(idle, self.bend + 2, v)
        result = 0 * v
        for profile, chosen in self._used():
            result = np.where(chosen & ~idle, profile.derivative(v, order), result)
        return result

    def at(self, x: Array, order: int) -> Array:
        u = self.frame @ (x.reshape(*x.shape[:-2], prod(self.shape), 1) - self.centre)
        rows = (
            self.bend * self.width ** (2 - order) * self.profile(u / self.width + self.shift, order)
        )
        if order == 0:
            return self.level + batches.total(rows + u * (self.tilt + self.base * u / 2))
        if order == 1:
            gradient = self.frame.mT @ (rows + self.tilt + self.base * u)
            return gradient.reshape(*gradient.shape[:-2], *self.shape)
        if order == 2:
            return self.frame.mT @ ((rows + self.base) * self.frame)
        return batches.total(rows * self.frame**order)

    exact = at

    def floats(self, x: Array, order: int) -> Array:
        return self._in_floats().at(x, order)

    def _in_floats(self) -> Ridges:
        if self.frame.dtype != object:
            return self
        names = [field.name for field in fields(self)[3:]]
        arrays: Any = {name: matrices.to_floats(getattr(self, name)) for name in names}
        return replace(self, **arrays)

    def floats_property(self, scope: Any, term: T.Term) -> Array:
        return self._in_floats()._has(term.data, *map(scope.value, term.args[1:])).astype(float)

    def exact_property(self, scope: Any, term: T.Term) -> bool:
        if not self._has(term.data, *map(scope.value, term.args[1:])).all():
            raise NoValue(f"the parameters do not show whether {term}")
        return True

    def _has(self, name: T.Property, constant: Array = None) -> Array:
        zero = 0 * self.base
        if name in ("convex", "concave"):
            return self._curves(1 if name == "convex" else -1, zero)
        if name == "strongly convex":
            return self._curves(1, constant)
        if name == "smooth":
            return self._curves(1, -constant) & self._curves(-1, -constant)
        swing, bounded = abs(self.bend * self.width), _every(self.base == 0)
        for profile, chosen in self._used():
            bounded = bounded & (~chosen | profile.gentle | _every(self.bend == 0))
        if name == "Lipschitz":
            steepest = abs(self.tilt) + swing
            short = _at_most(batches.total(steepest * steepest), constant * constant)
            return bounded & short & _every(constant >= 0)
        # Strictly, so that the function counts on either reading of the word.
        tilt = self.tilt if name == "increasing" else -self.tilt
        return bounded & _every(self.frame.mT @ tilt > abs(self.frame.mT) @ swing)

    def _curves(self, sign: int, floor: Array) -> Array:
        """Whether `sign` times the curvature of each g_k is at least `floor`."""
        base, bend, result = sign * self.base, sign * self.bend, np.ones((1, 1), dtype=bool)
        for profile, chosen in self._used():
            for end in profile.curvature:
                if isfinite(end):
                    holds = _at_most(floor - bend * int(end), base)
                else:
                    holds = _every(bend >= 0 if end > 0 else bend <= 0) & _at_most(floor, base)
                result = result & (holds | ~chosen)
        return result

    def shown(self) -> str:
        rows, cols = self.shape
        places = [f"{i + 1}" + f"_{j + 1}" * (cols > 1) for i in range(rows) for j in range(cols)]
        x = [sympy.Symbol("x" if len(places) == 1 else f"x_{place}") for place in places]
        frame, centre, level, *parameters = (
            sympy.Matrix(matrices.entrywise(_as_sympy)(getattr(self, field.name)))
            for field in fields(self)[3:]
        )
        profile = self.profiles[self.choice.item()]
        h, plain, bent = sympy.Function(profile.name), level[0], sympy.S.Zero
        inputs = frame * (sympy.Matrix(x) - centre)
        for u, tilt, base, bend, width, shift in zip(inputs, *parameters, strict=True):
            plain += tilt * u + base * u**2 / 2
            bent += bend * width**2 * h(sympy.expand(u / width + shift))
        formula = str(sympy.expand(plain) + bent).replace("**", "^")
        return f"x ↦ {formula}" + f", where {profile.meaning}" * bool(bent != 0 and profile.meaning)


def _as_sympy(x: numbers.Number) -> Any:
    return (
        sympy.Rational(int(x.p), int(x.q)) if numbers.is_exact(x) else sympy.Float(float(arb(x)), 6)
    )
