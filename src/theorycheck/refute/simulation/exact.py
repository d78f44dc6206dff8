"""Means, variances and probabilities without sampling, as solvers for both interpreters.

Symbols with finite support are enumerated. What is left must be Gaussians in a polynomial, or one
scalar, for which a distribution function, an integral or a series serves. Anything else
raises `NoValue`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate import Floats, NoValue, Solver
from theorycheck.refute.simulation import atoms, draws, events
from theorycheck.refute.simulation.structure import (
    degree,
    integrand,
    is_gaussian,
    plain_law,
    random_symbols,
    reduced,
)
from theorycheck.rigorous import numbers
from theorycheck.rigorous.numbers import Undefined

Method = Callable[[Any], Any]
"""scope -> value"""

# Each law as an affine image of one without location or scale, whose mass an integrator finds.
_STANDARD: dict[T.Operator, Callable[..., tuple[T.Term, T.Term]]] = {
    T.NORMAL: lambda u, mean, variance: (mean + T.SQRT(variance) * u, T.NORMAL(0, 1)),
    T.UNIFORM: lambda u, a, b: (a + (b - a) * u, T.UNIFORM(0, 1)),
    T.EXPONENTIAL: lambda u, rate: (u / rate, T.EXPONENTIAL(1)),
    T.LAPLACE: lambda u, mean, scale: (mean + scale * u, T.LAPLACE(0, 1)),
    T.GAMMA_LAW: lambda u, k, rate: (u / rate, T.GAMMA_LAW(k, 1)),
}


def _checked(symbols: Sequence[T.Term], method: Method, scope: Any) -> Any:
    """`method`, where the laws of the symbols are laws at all."""
    if isinstance(scope, Floats):
        result = method(scope)
        for symbol in symbols:
            result = np.where(draws.has_law(scope, symbol), result, np.nan)
        return result
    for symbol in symbols:
        if not all(map(scope.value, draws.law_conditions(symbol))):
            raise Undefined(f"{symbol.args[0]} is not a law")
    return method(scope)


def _integrated(body: T.Term, z: T.Term) -> T.Term:
    """The mean over a scalar symbol, as an integral or a series."""
    law = z.args[0]
    discrete = T.FAMILIES[law.op].discrete
    u = T.fresh_index(body, z) if discrete else T.fresh_like(T.real("u"), body, z)
    value, law = _STANDARD[law.op](u, *law.args) if law.op in _STANDARD else (u, law)
    family = T.FAMILIES[law.op]
    low, high = family.support(*law.args)
    weighted = family.density(u, *law.args) * T.substitute(body, {z: value})
    return (T.SUM if discrete else T.INTEGRAL)(u, low, high, weighted)


def _by_quadrature(body: T.Term, z: T.Term) -> Method:
    integral, mass = _integrated(body, z), _integrated(T.as_term(1), z)

    def method(scope: Any) -> Any:
        law = z.args[0]
        if isinstance(scope, Floats):
            # A density may overflow, or peak where the integrator never looks.
            return np.where(abs(scope.value(mass) - 1) < 1e-9, scope.value(integral), np.nan)
        if law.op is T.NORMAL and numbers.sign(scope.value(law.args[1])[0, 0]) == 0:
            return scope.given({z: scope.value(law.args[0])}).value(body)
        return scope.value(integral)

    return method


def _is_finite(symbol: T.Term) -> bool:
    return plain_law(symbol).op in atoms.FINITE


def _is_scalar(symbol: T.Term) -> bool:
    return symbol.is_scalar and symbol.args[0].op in T.FAMILIES


@lru_cache(maxsize=512)
def _plan(body: T.Term, symbols: tuple[T.Term, ...]) -> Method | None:
    """How to average `body` over `symbols`, all other symbols having values by then."""
    if not symbols:
        return lambda scope: scope.value(body)
    ready = [x for x in symbols if x.args[0].free.isdisjoint(symbols)]
    z = next((x for x in ready if _is_finite(x)), ready[0])
    rest = tuple(x for x in symbols if x is not z)
    if not rest and body.op is T.INDICATOR and events.cuts(body.args[0], z) is not None:
        return lambda scope: events.probability(scope, body.args[0], z)
    if _is_finite(z):
        inner = _plan(body, rest)
        return inner and partial(
            _checked, [z], lambda scope: atoms.weighted(scope, atoms.finite_atoms(scope, z), inner)
        )
    order = degree(body, symbols)
    if order < np.inf and all(x in ready and plain_law(x).op is T.NORMAL for x in symbols):

        def by_cubature(scope: Any) -> Any:
            rule = atoms.gaussian_atoms(scope, symbols, int(order))
            return atoms.weighted(scope, rule, lambda inner: inner.value(body))

        return partial(_checked, symbols, by_cubature)
    # The tail of the normal quantile has no rigorous bound, so it could only mislead the search.
    if not rest and _is_scalar(z) and all(t.op is not T.NORMAL_QUANTILE for t in T.subterms(body)):
        return partial(_checked, [z], _by_quadrature(body, z))
    return None


def method_for(body: T.Term) -> Method | None:
    """For the mean over the symbols with named laws. Those without must have values by then."""
    for term in (body, reduced(body)):
        symbols = tuple(filter(T.has_named_law, random_symbols(term)))
        polynomial = all(map(is_gaussian, symbols)) and degree(term, symbols) < np.inf
        if (polynomial or term is reduced(body)) and (method := _plan(term, symbols)):
            return method
    return None


def mean(scope: Any, body: T.Term) -> Any:
    method = method_for(body)
    if method is None:
        raise NoValue(f"the mean of {body} has no exact method")
    return method(scope)


def _average(scope: Any, term: T.Term) -> Any:
    if not all(map(T.has_named_law, random_symbols(*term.args))):
        raise NoValue(f"{term} depends on a law that is not specified")
    return mean(scope, integrand(term))


def _conditional_mean(scope: Any, term: T.Term) -> Any:
    """Given whole symbols, and all that their laws depend on: the mean over the other symbols."""
    body, *given = term.args
    others = tuple(x for x in random_symbols(body) if x not in given)
    plain = set(given) == set(random_symbols(*given)) and all(map(T.has_named_law, others))
    method = _plan(body, others) if plain else None
    if method is None:
        raise NoValue(f"{term} has no exact method")
    return method(scope)


def _independent(scope: Any, term: T.Term) -> Any:
    """Named laws are independent of every symbol that was declared apart from them."""
    a, b = map(random_symbols, term.args)
    if set(a) & set(b) or not (all(map(T.has_named_law, a)) or all(map(T.has_named_law, b))):
        raise NoValue(f"there is no method to tell whether {term}")
    return np.ones((1, 1)) if isinstance(scope, Floats) else True


SOLVERS: dict[T.Operator, Solver] = {
    **dict.fromkeys((T.MEAN, T.VARIANCE, T.COVARIANCE, T.PROBABILITY), _average),
    T.CONDITIONAL_MEAN: _conditional_mean,
    T.INDEPENDENT: _independent,
}
