"""Pr(Z ≤ x) and Pr(Z > x) for the named scalar laws.

Each tail is computed directly, never as one minus the other, so both keep their relative accuracy
far out.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from flint import arb, ctx, fmpq

from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import ONE, ZERO, Number
from theorycheck.terms import laws, shapes
from theorycheck.terms.functions import PHI, normal_cdfs, special
from theorycheck.terms.node import Kind, Operator, Shape, Term, TermError

# With large shapes Arb integrates numerically, which takes minutes at a thousand bits.
MAX_BITS = 256
# Above this many trials, a binomial tail is a ball and no longer a rational.
MAX_EXACT_TRIALS = 400

# A float this close below an integer is taken for that integer.
NEAR_INTEGER = 1e-10


class _Tails(NamedTuple):
    floats: Callable[..., np.ndarray]
    """(upper, x, *parameters)"""
    exact: Callable[..., Number]
    """(upper, x, *parameters)"""


def _certain(upper: bool, below: bool) -> Number:
    """The tail at a point that has all of the law `below` it, or none."""
    return ONE if upper != below else ZERO


def _float_floor(x: np.ndarray) -> np.ndarray:
    return np.floor(x + NEAR_INTEGER)


def _by_floor(tail: Callable[..., Number]) -> Callable[..., Number]:
    """For a law on the integers. A ball across a jump gets both values, and all between."""

    def exact(upper: bool, x: Number, *parameters: Number) -> Number:
        if numbers.is_exact(x):
            return tail(upper, int(x.floor()), *parameters)
        if not abs(x) < 2**200:
            raise numbers.Unknown("a point is too far out to round")
        low, high = (int(end.floor().unique_fmpz()) for end in (x.lower(), x.upper()))
        first = tail(upper, low, *parameters)
        return first if low == high else arb(first).union(arb(tail(upper, high, *parameters)))

    return exact


def _normal_floats(upper: bool, x: Any, mean: Any, variance: Any) -> np.ndarray:
    score = np.where((variance == 0) & (x == mean), np.inf, (x - mean) / np.sqrt(variance))
    return normal_cdfs(-score if upper else score)


def _normal(upper: bool, x: Number, mean: Number, variance: Number) -> Number:
    if numbers.sign(variance) == 0:
        return _certain(upper, numbers.sign(x - mean) >= 0)
    score = (x - mean) / numbers.nonnegative_root(variance)
    assert PHI.exact is not None
    return PHI.exact(matrices.scalar(-score if upper else score))[0, 0]


def _uniform(upper: bool, x: Number, a: Number, b: Number) -> Number:
    return numbers.minimum(numbers.maximum((b - x if upper else x - a) / (b - a), ZERO), ONE)


def _gamma_floats(upper: bool, x: Any, k: Any, rate: Any) -> np.ndarray:
    return special("gammaincc" if upper else "gammainc")(k, np.maximum(x, 0) * rate)


def _gamma(upper: bool, x: Number, k: Number, rate: Number) -> Number:
    if numbers.sign(x) <= 0:
        return _certain(upper, below=False)
    with ctx.workprec(min(ctx.prec, MAX_BITS)):
        point = arb(x * rate)
        return (point.gamma_upper if upper else point.gamma_lower)(arb(k), regularized=1)


def _beta_floats(upper: bool, x: Any, a: Any, b: Any) -> np.ndarray:
    x = np.clip(x, 0, 1)
    return special("betainc")(b, a, 1 - x) if upper else special("betainc")(a, b, x)


def _beta(upper: bool, x: Number, a: Number, b: Number) -> Number:
    if numbers.sign(x) <= 0 or numbers.sign(x - 1) >= 0:
        return _certain(upper, below=numbers.sign(x) > 0)
    with ctx.workprec(min(ctx.prec, MAX_BITS)):
        if x * (a + b) > a:
            # Its series loses its accuracy beyond the mean, where the other tail is the small one.
            small = arb(1 - x).beta_lower(arb(b), arb(a), regularized=1)
            return small if upper else 1 - small
        small = arb(x).beta_lower(arb(a), arb(b), regularized=1)
        return 1 - small if upper else small


def _binomial_floats(upper: bool, x: Any, n: Any, q: Any) -> np.ndarray:
    k = _float_floor(x)
    inside = (
        special("betainc")(k + 1, n - k, q) if upper else special("betainc")(n - k, k + 1, 1 - q)
    )
    return np.where(k < 0, float(upper), np.where(k >= n, float(not upper), inside))


def _binomial(upper: bool, k: int, trials: Number, q: Number) -> Number:
    n = numbers.integer(trials)
    if k < 0 or k >= n:
        return _certain(upper, below=k >= 0)
    if n > MAX_EXACT_TRIALS:
        return _beta(not upper, q, fmpq(k + 1), fmpq(n - k))
    counts = range(k + 1, n + 1) if upper else range(k + 1)
    return sum((binomial_mass(j, n, q) for j in counts), ZERO)


def binomial_mass(k: int, n: int, q: Number) -> Number:
    ways = numbers.binomial(fmpq(n), fmpq(k))
    return ways * numbers.power(q, fmpq(k)) * numbers.power(1 - q, fmpq(n - k))


def _poisson_floats(upper: bool, x: Any, rate: Any) -> np.ndarray:
    k = _float_floor(x)
    return np.where(k < 0, float(upper), _gamma_floats(not upper, rate, k + 1, 1))


def _poisson(upper: bool, k: int, rate: Number) -> Number:
    return _certain(upper, below=False) if k < 0 else _gamma(not upper, rate, fmpq(k + 1), ONE)


def _failures_floats(upper: bool, x: Any, q: Any) -> np.ndarray:
    k = _float_floor(x)
    log_tail = np.where(k < 0, 0, np.maximum(k + 1, 1) * laws.log_of_failure(q))
    return np.exp(log_tail) if upper else -np.expm1(log_tail)


def _failures(upper: bool, k: int, q: Number) -> Number:
    tail = ONE if k < 0 else numbers.power(1 - q, fmpq(k + 1))
    return tail if upper else 1 - tail


def _laplace_floats(upper: bool, x: Any, mean: Any, scale: Any) -> np.ndarray:
    score = (mean - x if upper else x - mean) / scale
    return np.where(score < 0, np.exp(score) / 2, 1 - np.exp(-score) / 2)


def _laplace(upper: bool, x: Number, mean: Number, scale: Number) -> Number:
    score = (mean - x if upper else x - mean) / scale
    return arb(score).exp() / 2 if numbers.sign(score) < 0 else 1 - arb(-score).exp() / 2


def _student(upper: bool, x: Number, nu: Number) -> Number:
    far = _beta(False, nu / (nu + x * x), nu / 2, fmpq(1, 2)) / 2
    return far if (numbers.sign(x) > 0) == upper else 1 - far


_HALF = fmpq(1, 2)
_binomial_at = _by_floor(_binomial)

_TAILS: dict[Operator, _Tails] = {
    laws.NORMAL: _Tails(_normal_floats, _normal),
    laws.UNIFORM: _Tails(
        lambda upper, x, a, b: np.clip((b - x if upper else x - a) / (b - a), 0, 1), _uniform
    ),
    laws.BERNOULLI: _Tails(
        lambda upper, x, q: _binomial_floats(upper, x, 1, q),
        lambda upper, x, q: _binomial_at(upper, x, ONE, q),
    ),
    laws.BINOMIAL_LAW: _Tails(_binomial_floats, _binomial_at),
    laws.RADEMACHER: _Tails(
        lambda upper, x: _binomial_floats(upper, (x + 1) / 2, 1, 0.5),
        lambda upper, x: _binomial_at(upper, (x + 1) / 2, ONE, _HALF),
    ),
    laws.EXPONENTIAL: _Tails(
        lambda upper, x, rate: _gamma_floats(upper, x, 1, rate),
        lambda upper, x, rate: _gamma(upper, x, ONE, rate),
    ),
    laws.POISSON: _Tails(_poisson_floats, _by_floor(_poisson)),
    laws.FAILURES: _Tails(_failures_floats, _by_floor(_failures)),
    laws.LAPLACE: _Tails(_laplace_floats, _laplace),
    laws.CHI_SQUARED: _Tails(
        lambda upper, x, k: _gamma_floats(upper, x, k / 2, 0.5),
        lambda upper, x, k: _gamma(upper, x, k / 2, _HALF),
    ),
    laws.GAMMA_LAW: _Tails(_gamma_floats, _gamma),
    laws.BETA: _Tails(_beta_floats, _beta),
    laws.STUDENT: _Tails(lambda upper, x, nu: special("stdtr")(nu, -x if upper else x), _student),
}


def _tail_shape(law: Term, x: Term) -> Shape:
    if law.op not in _TAILS:
        raise TermError(f"{law} has no distribution function")
    return shapes.scalars(law, x)


def _tail(name: str, latex: str, upper: bool) -> Operator:
    def floats(scope: Any, term: Term) -> np.ndarray:
        law, x = term.args
        values = [scope.value(part) for part in (x, *law.args)]
        result = _TAILS[law.op].floats(upper, *values)
        scope.budget.spend(0.05 + result.size / 5000)
        return np.where(np.isnan(sum(values)), np.nan, result)

    def exact(scope: Any, term: Term) -> matrices.Matrix:
        law, x = term.args
        point, *parameters = (scope.value(part)[0, 0] for part in (x, *law.args))
        scope.budget.spend(0.5)
        return matrices.scalar(_TAILS[law.op].exact(upper, point, *parameters))

    return Operator(
        name,
        _tail_shape,
        latex,
        domain=lambda law, x: law.domain(),
        floats=floats,
        exact=exact,
        lazy=True,
        takes=(Kind.LAW, Kind.VALUE),
    )


CDF = _tail("distribution function", r"\Pr(#0 \le #1)", upper=False)
"""(scalar law, x): the probability of a value of at most x."""

SURVIVAL = _tail("survival function", r"\Pr(#0 > #1)", upper=True)
"""(scalar law, x): the probability of a value above x."""


NORMAL_QUANTILE = Operator(
    "normal quantile",
    shapes.scalars,
    r"\Phi^{-1}(#0)",
    domain=lambda level: [level > 0, level < 1],
    floats=special("ndtri"),
    exact=matrices.entrywise(lambda level: -arb(2).sqrt() * arb(2 * level).erfcinv()),
)
