"""Where functions are defined, and rewriting that is sound under known signs.

SymPy cancels x/x and exp(log x) whenever it builds an expression. So an expression is rebuilt
only after every function in it was proved to be inside its domain.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

import sympy as sp

from theorycheck.scalars.facts import (
    FALSE,
    NOT_REAL,
    TRUE,
    Comparison,
    Formula,
    all_of,
    any_of,
    at_most,
    below,
    negation,
    normal_form,
)

if TYPE_CHECKING:
    from theorycheck.scalars.signs import Signs

LONGEST_SHIFT = 12
_DOMAINS: dict[type, Callable[..., Formula]] = {
    sp.log: lambda x: below(0, x),
    sp.gamma: lambda x: below(0, x),
    sp.loggamma: lambda x: below(0, x),
    sp.polygamma: lambda k, x: below(0, x) if k.is_Integer and k >= 0 else FALSE,
    sp.factorial: lambda n: below(-1, n),
    sp.harmonic: lambda n, k=1: below(-1, n) if sp.S(k).is_Integer and k > 0 else FALSE,
    sp.binomial: lambda n, k: all_of(below(-1, n), below(-1, k), below(-1, n - k)),
    sp.beta: lambda a, b: all_of(below(0, a), below(0, b)),
    sp.asin: lambda x: all_of(at_most(-1, x), at_most(x, 1)),
    sp.acos: lambda x: all_of(at_most(-1, x), at_most(x, 1)),
    sp.atanh: lambda x: all_of(below(-1, x), below(x, 1)),
    sp.acosh: lambda x: at_most(1, x),
    sp.tan: lambda x: Comparison(sp.cos(x), "!="),
    sp.sec: lambda x: Comparison(sp.cos(x), "!="),
    sp.cot: lambda x: Comparison(sp.sin(x), "!="),
    sp.csc: lambda x: Comparison(sp.sin(x), "!="),
    sp.coth: lambda x: Comparison(x, "!="),
    sp.csch: lambda x: Comparison(x, "!="),
}
_TOTAL = (
    *(sp.Add, sp.Mul, sp.exp, sp.Abs, sp.Max, sp.Min, sp.sign, sp.floor, sp.ceiling, sp.erf),
    *(sp.erfc, sp.sin, sp.cos, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.sech, sp.asinh),
    sp.core.function.AppliedUndef,
)
DEFINITIONS: dict[type, Callable[..., sp.Expr]] = {
    sp.sinh: lambda x: (sp.exp(x) - sp.exp(-x)) / 2,
    sp.cosh: lambda x: (sp.exp(x) + sp.exp(-x)) / 2,
    sp.tanh: lambda x: (sp.exp(2 * x) - 1) / (sp.exp(2 * x) + 1),
    sp.coth: lambda x: (sp.exp(2 * x) + 1) / (sp.exp(2 * x) - 1),
    sp.sech: lambda x: 2 / (sp.exp(x) + sp.exp(-x)),
    sp.csch: lambda x: 2 / (sp.exp(x) - sp.exp(-x)),
    sp.asinh: lambda x: sp.log(x + sp.sqrt(x**2 + 1)),
    sp.acosh: lambda x: sp.log(x + sp.sqrt(x**2 - 1)),
    sp.atanh: lambda x: (sp.log(1 + x) - sp.log(1 - x)) / 2,
    sp.tan: lambda x: sp.sin(x) / sp.cos(x),
    sp.cot: lambda x: sp.cos(x) / sp.sin(x),
    sp.sec: lambda x: 1 / sp.cos(x),
    sp.csc: lambda x: 1 / sp.sin(x),
    sp.acos: lambda x: sp.pi / 2 - sp.asin(x),
    sp.erfc: lambda x: 1 - sp.erf(x),
    sp.factorial: lambda n: sp.gamma(n + 1),
    sp.loggamma: lambda x: sp.log(sp.gamma(x)),
    sp.binomial: lambda n, k: sp.gamma(n + 1) / (sp.gamma(k + 1) * sp.gamma(n - k + 1)),
    sp.beta: lambda a, b: sp.gamma(a) * sp.gamma(b) / sp.gamma(a + b),
    sp.harmonic: lambda n, k=1: (
        (sp.polygamma(k - 1, n + 1) - sp.polygamma(k - 1, 1)) * (-1) ** (k - 1) / sp.gamma(k)
    ),
}


@lru_cache(maxsize=20_000)
def is_integer(e: sp.Expr) -> bool:
    """By structure alone, so that an undefined value is never taken for an integer."""
    if e.is_Add or e.is_Mul:
        return all(map(is_integer, e.args))
    if e.is_Pow:
        return is_integer(e.base) and is_integer(e.exp) and bool(e.exp.is_nonnegative)
    return isinstance(e, sp.floor | sp.ceiling) or bool(e.is_Atom and e.is_integer)


def domain(e: sp.Expr) -> Formula:
    """A condition under which the outermost operation of `e` has its usual real value."""
    if e.is_Pow:
        base, exponent = e.args
        if exponent.is_Rational:
            if exponent.is_Integer:
                return TRUE if exponent >= 0 else Comparison(base, "!=")
            return Comparison(base, ">=" if exponent > 0 else ">")
        if is_integer(exponent):
            return any_of(at_most(0, exponent), Comparison(base, "!="))
        return any_of(below(0, base), all_of(at_most(0, base), at_most(0, exponent)))
    if e.func in _DOMAINS:
        return _DOMAINS[e.func](*e.args)
    if isinstance(e, sp.zeta):
        return below(1, e.args[0]) if len(e.args) == 1 else FALSE
    return TRUE if isinstance(e, _TOTAL) or (e.is_Atom and e not in NOT_REAL) else FALSE


def with_same_sign(e: sp.Expr) -> sp.Expr:
    """x − 1 for a defined log x, and x for exp(x) − 1 or 1 − exp(−x)."""
    if isinstance(e, sp.log):
        return e.args[0] - 1
    constant, rest = e.as_coeff_Add()
    multiple, power = rest.as_coeff_Mul()
    return multiple * power.args[0] if isinstance(power, sp.exp) and multiple == -constant else e


def branches(e: sp.Expr) -> list[tuple[Formula, sp.Expr]]:
    """Conditions and the value under each, if `e` is defined by cases."""
    if isinstance(e, sp.Abs):
        return [(at_most(0, e.args[0]), e.args[0]), (at_most(e.args[0], 0), -e.args[0])]
    if isinstance(e, sp.sign):
        x = e.args[0]
        return [(below(0, x), sp.S.One), (below(x, 0), -sp.S.One), (Comparison(x, "=="), sp.S.Zero)]
    if isinstance(e, sp.Max | sp.Min):
        way = 1 if isinstance(e, sp.Max) else -1
        return [
            (all_of(*(at_most(0, way * (best - x)) for x in e.args if x != best)), best)
            for best in e.args
        ]
    if isinstance(e, sp.Piecewise):
        found = []
        passed: Formula = FALSE
        for value, condition in e.args:
            found.append((all_of(negation(passed), normal_form(condition)), value))
            passed = any_of(passed, normal_form(condition))
        return found
    return []


def elementary(e: sp.Expr, signs: Signs) -> sp.Expr:
    """One rewriting step at the top of a defined expression, or the expression itself."""
    for condition, value in branches(e):
        if signs.holds(condition):
            return value
    if e.func in DEFINITIONS:
        return DEFINITIONS[e.func](*e.args)
    if isinstance(e, sp.gamma | sp.polygamma):
        return _shifted(e, signs)
    if e.is_Pow and e.base == 0 and signs.positive(e.exp):
        return sp.S.Zero
    return e


def _shifted(e: sp.Expr, signs: Signs) -> sp.Expr:
    """By recurrence, give one argument to all that differ from it by an integer."""
    x = e.args[-1]
    constant = x.as_coeff_Add(rational=True)[0]
    if abs(constant) > LONGEST_SHIFT:
        return e
    start = x - sp.floor(constant)
    while start != x and not signs.positive(start):
        start += 1
        if start - x > LONGEST_SHIFT:
            return e
    steps = int(x - start)
    if steps == 0:
        return e
    between = [(start if steps > 0 else x) + i for i in range(abs(steps))]
    way = 1 if steps > 0 else -1
    if isinstance(e, sp.gamma):
        return sp.gamma(start) * sp.Mul(*(y**way for y in between))
    k = e.args[0]
    jumps = sp.Add(*(y ** (-k - 1) for y in between))
    return sp.polygamma(k, start) + way * (-1) ** k * sp.factorial(k) * jumps


def simplified(e: sp.Expr, signs: Signs) -> sp.Expr:
    """An equal expression in a cheap canonical form. What may be undefined stays as it is."""
    e = sp.S(e)
    if signs.defined(e):
        return _simplified(e, signs)
    if e.is_Add:
        return sp.Add(*(simplified(term, signs) for term in e.args))
    return e


def _simplified(e: sp.Expr, signs: Signs) -> sp.Expr:
    if e.is_Atom:
        return e
    if not isinstance(e, sp.Piecewise):
        arguments = tuple(_simplified(argument, signs) for argument in e.args)
        if arguments != e.args:
            e = e.func(*arguments)
    if (step := elementary(e, signs)) != e:
        return _simplified(step, signs)
    if isinstance(e, sp.log):
        return _split_logarithm(e.args[0], signs)
    if e.is_Pow and not e.exp.is_Integer:
        return _split_power(e.base, e.exp, signs)
    if e.is_Mul:
        exponentials = [factor for factor in e.args if isinstance(factor, sp.exp)]
        if len(exponentials) > 1:
            rest = sp.Mul(*(factor for factor in e.args if factor not in exponentials))
            return rest * sp.exp(sp.Add(*(factor.args[0] for factor in exponentials)))
    return e


def _positive_factors(e: sp.Expr, signs: Signs) -> tuple[list[tuple[sp.Expr, sp.Expr]], sp.Expr]:
    """The bases and exponents of the factors with a positive base, and the rest."""
    powers, rest = [], []
    for factor in sp.Mul.make_args(e):
        base, exponent = factor.as_base_exp()
        if signs.positive(base):
            powers.append((base, exponent))
        else:
            rest.append(factor)
    return powers, sp.Mul(*rest)


def _split_logarithm(x: sp.Expr, signs: Signs) -> sp.Expr:
    powers, rest = _positive_factors(x, signs)
    if powers == [(x, 1)]:
        return sp.log(x)
    return sp.log(rest) + sp.Add(*(k * _split_logarithm(base, signs) for base, k in powers))


def _split_power(x: sp.Expr, exponent: sp.Expr, signs: Signs) -> sp.Expr:
    powers, rest = _positive_factors(x, signs)
    return rest**exponent * sp.Mul(*(base ** (k * exponent) for base, k in powers))
