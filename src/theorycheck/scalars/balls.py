"""Rigorous enclosures of values and of Taylor coefficients, in Arb's ball arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce
from operator import add, mul
from typing import Any

import sympy as sp
from flint import arb, arb_series, fmpq

from theorycheck.scalars.bounds import CONSTANTS
from theorycheck.scalars.rewriting import DEFINITIONS

UNKNOWN = arb("nan")
_METHODS = {
    getattr(sp, name): name
    for name in ("exp", "log", "sin", "cos", "atan", "asin", "erf", "erfc", "gamma")
}
_NOT_SMOOTH: dict[type, Callable[..., arb]] = {
    sp.Abs: abs,
    sp.Max: lambda *parts: reduce(arb.max, parts),
    sp.Min: lambda *parts: reduce(arb.min, parts),
    sp.floor: arb.floor,
    sp.ceiling: arb.ceil,
}


def enclosure(e: sp.Expr, values: Mapping[sp.Symbol, arb]) -> arb:
    """A ball around every value. It is not finite if some part may be undefined."""
    try:
        return _evaluate(e, dict(values))
    except (ValueError, ZeroDivisionError):
        return UNKNOWN


def taylor(e: sp.Expr, x: sp.Symbol, around: arb, length: int) -> list[arb]:
    """Balls around the first Taylor coefficients, at every point of a ball."""
    try:
        series = _evaluate(e, {x: arb_series([around, 1], prec=length)})
    except (ValueError, ZeroDivisionError):
        return [UNKNOWN] * length
    if isinstance(series, arb):
        return [series, *[arb(0)] * (length - 1)]
    return [series[j] if j < series.prec else UNKNOWN for j in range(length)]


def _constant_term(value: Any) -> arb:
    return value if isinstance(value, arb) else value[0]


def _evaluate(e: sp.Expr, known: dict[sp.Expr, Any]) -> Any:
    if e not in known:
        known[e] = _apply(e, known)
        if not _constant_term(known[e]).is_finite():
            raise ValueError("outside the domain")
    return known[e]


def _apply(e: sp.Expr, known: dict[sp.Expr, Any]) -> Any:
    if e.is_Rational:
        return arb(fmpq(int(e.p), int(e.q)))
    if e in CONSTANTS:
        return CONSTANTS[e]()
    if e.is_Atom or not all(isinstance(argument, sp.Expr) for argument in e.args):
        return UNKNOWN
    parts = [_evaluate(argument, known) for argument in e.args]
    if e.is_Add or e.is_Mul:
        return reduce(add if e.is_Add else mul, parts)
    if e.is_Pow:
        return _power(e.exp, *parts)
    if isinstance(e, sp.gamma | sp.polygamma) and not _constant_term(parts[-1]) > 0:
        return UNKNOWN
    if e.func in _METHODS:
        return getattr(parts[0], _METHODS[e.func])()
    if e.func in DEFINITIONS:
        return _evaluate(DEFINITIONS[e.func](*e.args), known)
    if not all(isinstance(part, arb) for part in parts):
        return UNKNOWN
    if isinstance(e, sp.polygamma) and e.args[0].is_Integer and e.args[0] >= 0:
        k = int(e.args[0])
        return (
            (-1) ** (k + 1) * arb.fac_ui(k) * arb(k + 1).zeta(parts[1]) if k else parts[1].digamma()
        )
    return _NOT_SMOOTH[e.func](*parts) if e.func in _NOT_SMOOTH else UNKNOWN


def _power(written: sp.Expr, base: Any, exponent: Any) -> Any:
    if written.is_Integer and abs(written) <= 16:
        whole = reduce(mul, [base] * abs(int(written)), arb(1))
        if written >= 0:
            return whole
        return 1 / whole if _constant_term(whole) != 0 else UNKNOWN
    return (exponent * base.log()).exp() if _constant_term(base) > 0 else UNKNOWN
