"""Distributions, and the random symbols that carry them.

A random symbol holds its law as its argument, so whatever the law depends on is free in the
symbol, and substitution reaches it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np

from theorycheck.terms import shapes
from theorycheck.terms.binding import subterms
from theorycheck.terms.functions import ABS, BINOMIAL, EXP, FACTORIAL, GAMMA, SQRT
from theorycheck.terms.leaves import INFINITY, PI, sizes_are_natural, with_itself
from theorycheck.terms.linear import identity_factor, zeros
from theorycheck.terms.logic import EQ, INDICATOR, IS_INTEGER, NE, SUCCEQ
from theorycheck.terms.node import (
    Kind,
    Operator,
    Shape,
    ShapeError,
    Term,
    TermLike,
    as_term,
    literal,
)

HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Family:
    """What is known about a named scalar law. Each function takes the law's parameters last."""

    sample: Callable[..., np.ndarray]
    """(generator, size, *parameters)"""
    density: Callable[..., Term]
    """(x, *parameters), for x in the support: a probability if the law is `discrete`."""
    support: Callable[..., tuple[TermLike, TermLike]]
    """The least and the greatest value, which may be infinite."""
    discrete: bool = False
    """Whether the values are integers."""


FAMILIES: dict[Operator, Family] = {}


def _law(
    name: str,
    latex: str,
    domain: Callable[..., Iterable[Term]],
    family: Family,
    shape: Callable[..., Shape] = shapes.scalars,
) -> Operator:
    record = Operator(f"{name} law", shape, latex, domain=domain, kind=Kind.LAW)
    FAMILIES[record] = family
    return record


def _positive(*parameters: Term) -> list[Term]:
    return [parameter > 0 for parameter in parameters]


def _whole_line(*parameters: Term) -> tuple[TermLike, TermLike]:
    return -INFINITY, INFINITY


def _half_line(*parameters: Term) -> tuple[TermLike, TermLike]:
    return 0, INFINITY


def _normal_domain(mean: Term, covariance: Term) -> list[Term]:
    """For c I it is said of c, which spares the search an eigenvalue problem at every size."""
    variance = covariance if covariance.is_scalar else identity_factor(covariance)
    if variance is None:
        return [SUCCEQ(covariance, zeros(covariance.shape))]
    return [] if (literal(variance) or 0) > 0 else [variance >= 0]


def _normal_shape(mean: Term, covariance: Term) -> Shape:
    needs = [(shapes.vector(mean).rows, shapes.square(covariance).rows)]
    if mean.shape.rows != covariance.shape.rows:
        raise ShapeError(
            f"the mean {shapes.describe(mean)} does not fit the covariance "
            f"{shapes.describe(covariance)}",
            needs,
        )
    return mean.shape


def log_of_failure(chance: Any) -> Any:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log1p(-chance)


def _gamma_density(x: Term, k: Term, rate: Term) -> Term:
    return rate**k * x ** (k - 1) * EXP(-rate * x) / GAMMA(k)


NORMAL = _law(
    "normal",
    r"\mathcal{N}(#0, #1)",
    _normal_domain,
    Family(
        lambda rng, size, mean, var: mean + np.sqrt(var) * rng.standard_normal(size),
        lambda x, mean, var: EXP(-((x - mean) ** 2) / (2 * var)) / SQRT(2 * PI * var),
        _whole_line,
    ),
    _normal_shape,
)
"""The only law that may be a vector's. Its variance may be 0, where it has no density."""

UNIFORM = _law(
    "uniform",
    r"\mathrm{Uniform}(#0, #1)",
    lambda a, b: [a < b],
    Family(
        lambda rng, size, a, b: a + (b - a) * rng.random(size),
        lambda x, a, b: 1 / (b - a),
        lambda a, b: (a, b),
    ),
)
BERNOULLI = _law(
    "Bernoulli",
    r"\mathrm{Bernoulli}(#0)",
    lambda q: [q >= 0, q <= 1],
    Family(
        lambda rng, size, q: rng.random(size) < q,
        lambda x, q: q * INDICATOR(EQ(x, 1)) + (1 - q) * INDICATOR(EQ(x, 0)),
        lambda q: (0, 1),
        discrete=True,
    ),
)
BINOMIAL_LAW = _law(
    "binomial",
    r"\mathrm{Binomial}(#0, #1)",
    lambda n, q: [IS_INTEGER(n), n >= 0, q >= 0, q <= 1],
    Family(
        lambda rng, size, n, q: rng.binomial(np.round(n).astype(np.int64), q, size),
        lambda x, n, q: BINOMIAL(n, x) * q**x * (1 - q) ** (n - x),
        lambda n, q: (0, n),
        discrete=True,
    ),
)
RADEMACHER = _law(
    "Rademacher",
    r"\mathrm{Rademacher}",
    list,
    Family(
        lambda rng, size: 2 * rng.integers(2, size=size) - 1,
        lambda x: INDICATOR(NE(x, 0)) / 2,
        lambda: (-1, 1),
        discrete=True,
    ),
)
EXPONENTIAL = _law(
    "exponential",
    r"\mathrm{Exp}(#0)",
    _positive,
    Family(
        lambda rng, size, rate: rng.standard_exponential(size) / rate,
        lambda x, rate: rate * EXP(-rate * x),
        _half_line,
    ),
)
POISSON = _law(
    "Poisson",
    r"\mathrm{Poisson}(#0)",
    _positive,
    Family(
        lambda rng, size, rate: rng.poisson(rate, size),
        lambda x, rate: rate**x * EXP(-rate) / FACTORIAL(x),
        _half_line,
        discrete=True,
    ),
)
FAILURES = _law(
    "geometric",
    r"\mathrm{Geometric}_0(#0)",
    lambda q: [q > 0, q <= 1],
    Family(
        lambda rng, size, q: np.floor(rng.standard_exponential(size) / -log_of_failure(q)),
        lambda x, q: q * (1 - q) ** x,
        _half_line,
        discrete=True,
    ),
)
"""The number of failures before the first success."""

LAPLACE = _law(
    "Laplace",
    r"\mathrm{Laplace}(#0, #1)",
    lambda mean, scale: [scale > 0],
    Family(
        lambda rng, size, mean, scale: rng.laplace(mean, scale, size),
        lambda x, mean, scale: EXP(-ABS(x - mean) / scale) / (2 * scale),
        _whole_line,
    ),
)
CHI_SQUARED = _law(
    "chi-squared",
    r"\chi^2_{#0}",
    _positive,
    Family(
        lambda rng, size, k: rng.chisquare(k, size),
        lambda x, k: _gamma_density(x, k / 2, as_term(HALF)),
        _half_line,
    ),
)
GAMMA_LAW = _law(
    "gamma",
    r"\mathrm{Gamma}(#0, #1)",
    _positive,
    Family(
        lambda rng, size, k, rate: rng.standard_gamma(k, size) / rate, _gamma_density, _half_line
    ),
)
BETA = _law(
    "beta",
    r"\mathrm{Beta}(#0, #1)",
    _positive,
    Family(
        lambda rng, size, a, b: rng.beta(a, b, size),
        lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) * GAMMA(a + b) / (GAMMA(a) * GAMMA(b)),
        lambda a, b: (0, 1),
    ),
)
STUDENT = _law(
    "Student",
    "t_{#0}",
    _positive,
    Family(
        lambda rng, size, nu: rng.standard_t(nu, size),
        lambda x, nu: (
            GAMMA((nu + 1) / 2)
            / (SQRT(nu * PI) * GAMMA(nu / 2))
            * (1 + x**2 / nu) ** (-(nu + 1) / 2)
        ),
        _whole_line,
    ),
)


def _entries_shape(law: Term, rows: Term, cols: Term) -> Shape:
    shapes.scalars(law)
    return shapes.sized(rows, cols)


IID = Operator(
    "independent entries",
    _entries_shape,
    r"\text{i.i.d. } #0",
    domain=lambda law, rows, cols: sizes_are_natural(rows, cols),
    kind=Kind.LAW,
    takes=(Kind.LAW, Kind.VALUE, Kind.VALUE),
)
"""(scalar law, rows, cols)"""


class Unspecified(NamedTuple):
    name: str
    """That of the symbol whose law this is."""
    iid: Literal["", "entries", "rows"] = ""


def _unspecified_shape(rows: Term, cols: Term, data: Unspecified) -> Shape:
    return shapes.sized(rows, cols)


ANY_LAW = Operator(
    "unspecified law",
    _unspecified_shape,
    lambda *size, data: rf"\text{{the law of }} {data.name}",
    domain=sizes_are_natural,
    kind=Kind.LAW,
    free=with_itself,
)
"""(rows, cols). It is a free symbol in its own right, since a claim is about every law."""


class Random(NamedTuple):
    name: str


RANDOM = Operator(
    "random symbol",
    shapes.of_first,
    lambda law, data: data.name,
    takes=Kind.LAW,
    free=with_itself,
)


def random(name: str, law: Term) -> Term:
    return RANDOM(law, data=Random(name))


def any_random(name: str, rows: TermLike = 1, cols: TermLike = 1, iid: Any = "") -> Term:
    return random(name, ANY_LAW(rows, cols, data=Unspecified(name, iid)))


def is_random(term: Term) -> bool:
    return any(symbol.op is RANDOM for symbol in term.free)


def has_named_law(symbol: Term) -> bool:
    return symbol.op is RANDOM and symbol.args[0].op is not ANY_LAW


def unspecified(*terms: Term) -> list[Term]:
    """The random symbols without a named law, inside averages or not."""
    return [t for t in subterms(*terms) if t.op is RANDOM and not has_named_law(t)]
