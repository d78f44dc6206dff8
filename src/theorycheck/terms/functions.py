"""Functions of real numbers. Those of one argument act on each entry of an array."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from flint import arb, fmpq

from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Number, by_balls
from theorycheck.terms import shapes
from theorycheck.terms.indexed import for_every_entry
from theorycheck.terms.logic import IS_INTEGER, NE, NOT, OR
from theorycheck.terms.node import Binds, Operator, Shape, Term, TermError

ENTRYWISE: list[Operator] = []


FEW = 50_000
"""Up to this many values go through `math`, which saves most runs the import of SciPy."""


def special(name: str, single: Callable[[float], float] | None = None) -> Callable[..., Any]:
    """One of SciPy's special functions. `single` gives the same value for one number."""

    def function(*arrays: np.ndarray) -> Any:
        if single is not None and (x := arrays[0]).size <= FEW:
            return np.fromiter(map(single, x.ravel().tolist()), float, x.size).reshape(x.shape)
        import scipy.special

        return getattr(scipy.special, name)(*arrays)

    return function


def _gamma(x: float) -> float:
    try:
        return math.gamma(x)
    except OverflowError:
        return math.copysign(math.inf, x)
    except ValueError:
        return math.nan


_gammas = special("gamma", _gamma)
normal_cdfs = special("ndtr", lambda x: math.erfc(-x * 0.5**0.5) / 2)


def _not_square(x: Term) -> Shape:
    if x.shape.rows == x.shape.cols != 1:
        raise TermError(
            f"a function of the square matrix {x} has two readings: "
            "entry by entry, or as a function of a matrix"
        )
    return x.shape


def _function(
    name: str,
    latex: str,
    floats: Callable[[np.ndarray], np.ndarray],
    exact: Callable[[Number], Number],
    domain: Callable[[Term], Iterable[Term]] | None = None,
    shape: Callable[[Term], Shape] = _not_square,
) -> Operator:
    record = Operator(
        name,
        shape,
        latex if "#" in latex else f"{latex}(#0)",
        domain=domain and (lambda x: for_every_entry(x, domain)),
        floats=floats,
        exact=matrices.entrywise(exact),
    )
    ENTRYWISE.append(record)
    return record


def _in_unit_interval(x: Term) -> list[Term]:
    return [x >= -1, x <= 1]


def _off_the_poles(x: Term) -> list[Term]:
    return [OR(x > 0, NOT(IS_INTEGER(x)))]


def _normal_cdf(x: Number) -> Number:
    return fmpq(1, 2) if x == 0 else (-arb(x) / arb(2).sqrt()).erfc() / 2


def _floor(x: Number) -> Number:
    return fmpq(x.floor()) if numbers.is_exact(x) else x.floor()


ABS = _function("absolute value", "|#0|", np.abs, abs)
SIGN = _function(
    "sign", r"\operatorname{sign}", np.sign, lambda x: fmpq(numbers.sign(x)), shape=shapes.of_first
)
SQRT = _function("square root", r"\sqrt{#0}", np.sqrt, numbers.nonnegative_root, lambda x: [x >= 0])
EXP = _function("exp", r"\exp", np.exp, by_balls("exp", {0: 1}))
LOG = _function("log", r"\log", np.log, by_balls("log", {1: 0}), lambda x: [x > 0])
SIN = _function("sin", r"\sin", np.sin, by_balls("sin", {0: 0}))
COS = _function("cos", r"\cos", np.cos, by_balls("cos", {0: 1}))
TAN = _function("tan", r"\tan", np.tan, by_balls("tan", {0: 0}), lambda x: [NE(COS(x), 0)])
ARCSIN = _function("arcsin", r"\arcsin", np.arcsin, by_balls("asin", {0: 0}), _in_unit_interval)
ARCCOS = _function("arccos", r"\arccos", np.arccos, by_balls("acos", {1: 0}), _in_unit_interval)
ARCTAN = _function("arctan", r"\arctan", np.arctan, by_balls("atan", {0: 0}))
SINH = _function("sinh", r"\sinh", np.sinh, by_balls("sinh", {0: 0}))
COSH = _function("cosh", r"\cosh", np.cosh, by_balls("cosh", {0: 1}))
TANH = _function("tanh", r"\tanh", np.tanh, by_balls("tanh", {0: 0}))
ARSINH = _function("arsinh", r"\operatorname{arsinh}", np.arcsinh, by_balls("asinh", {0: 0}))
ARCOSH = _function(
    "arcosh", r"\operatorname{arcosh}", np.arccosh, by_balls("acosh", {1: 0}), lambda x: [x >= 1]
)
ARTANH = _function(
    "artanh",
    r"\operatorname{artanh}",
    np.arctanh,
    by_balls("atanh", {0: 0}),
    lambda x: [x > -1, x < 1],
)
FLOOR = _function("floor", r"\lfloor #0 \rfloor", np.floor, _floor)
CEILING = _function("ceiling", r"\lceil #0 \rceil", np.ceil, lambda x: -_floor(-x))
GAMMA = _function("gamma", r"\Gamma", _gammas, numbers.gamma, _off_the_poles)
DIGAMMA = _function(
    "digamma", r"\operatorname{digamma}", special("digamma"), by_balls("digamma"), _off_the_poles
)
PHI = _function("normal cdf", r"\Phi", normal_cdfs, _normal_cdf)

FACTORIAL = Operator(
    "factorial",
    shapes.scalars,
    "#0!",
    Binds.POWER,
    [Binds.ATOM],
    domain=lambda n: [IS_INTEGER(n), n >= 0],
    floats=lambda n: _gammas(n + 1),
    exact=matrices.entrywise(lambda n: numbers.gamma(n + 1)),
)
BINOMIAL = Operator(
    "binomial coefficient",
    shapes.scalars,
    r"\binom{#0}{#1}",
    domain=lambda n, k: [IS_INTEGER(k), n >= 0],
    floats=lambda n, k: np.where(k < 0, 0, special("binom")(n, k)),
    exact=matrices.entrywise(numbers.binomial),
)


def _extreme_shape(a: Term, b: Term) -> Shape:
    """An array and a scalar are compared entry by entry, as in max(x, 0)."""
    if a.is_scalar or b.is_scalar:
        return b.shape if a.is_scalar else a.shape
    return shapes.alike(a, b)


MAX = Operator(
    "maximum",
    _extreme_shape,
    r"\max(#0, #1)",
    floats=np.maximum,
    exact=matrices.entrywise(numbers.maximum),
)
MIN = Operator(
    "minimum",
    _extreme_shape,
    r"\min(#0, #1)",
    floats=np.minimum,
    exact=matrices.entrywise(numbers.minimum),
)
