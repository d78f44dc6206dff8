"""A scalar term as a function of a complex ball, in the form that Arb's integrator needs.

The function gets a flag `analytic`. With it, a finite result proves that the term extends
analytically over the ball. A finite result always proves that the term is defined at the ball's
real points. Operators without a complex rule get real balls alone, and so converge slowly.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from flint import acb, arb

from theorycheck import terms as T
from theorycheck.evaluate.exact import Exact
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Undefined, Unknown
from theorycheck.terms import Term

Function = Callable[[Any, bool], Any]

_NAN = acb(arb.nan(), arb.nan())
_EITHER = acb(arb(0).union(1))

_SMOOTH: dict[T.Operator, Callable[..., Any]] = {
    T.ADD: operator.add,
    T.SUB: operator.sub,
    T.NEG: operator.neg,
    T.MUL: operator.mul,
    T.DIV: operator.truediv,
    T.EXP: acb.exp,
    T.SIN: acb.sin,
    T.COS: acb.cos,
    T.TAN: acb.tan,
    T.SINH: acb.sinh,
    T.COSH: acb.cosh,
    T.TANH: acb.tanh,
    T.GAMMA: acb.gamma,
    T.PHI: lambda z: (-z / arb(2).sqrt()).erfc() / 2,
    T.LOG: lambda z: z.log(analytic=True),
    T.SQRT: lambda z: z.sqrt(analytic=True),
    T.POW: lambda z, w: (w * z.log(analytic=True)).exp(),
    T.ARCTAN: lambda z: z.atan() if abs(z.imag) < 1 or abs(z.real) > 0 else _NAN,
    # Truth is 1 or 0, and between them where a ball cannot tell.
    T.INDICATOR: operator.pos,
    T.NOT: lambda truth: 1 - truth,
    T.AND: lambda first, *rest: first * _SMOOTH[T.AND](*rest) if rest else first,
    T.OR: lambda *truths: 1 - _SMOOTH[T.AND](*(1 - truth for truth in truths)),
}


def _is_positive(analytic: bool, z: Any) -> Any:
    if z.real > 0 or z.real < 0:
        return acb(int(z.real > 0))
    return _NAN if analytic else _EITHER


_KINKED: dict[T.Operator, Callable[..., Any]] = {
    T.ABS: lambda analytic, z: z.real_abs(analytic),
    T.SIGN: lambda analytic, z: 2 * _is_positive(analytic, z) - 1,
    T.FLOOR: lambda analytic, z: z.real_floor(analytic),
    T.CEILING: lambda analytic, z: z.real_ceil(analytic),
    T.MAX: lambda analytic, z, w: z.real_max(w, analytic),
    T.MIN: lambda analytic, z, w: z.real_min(w, analytic),
    **dict.fromkeys((T.LE, T.LT), lambda analytic, z, w: _is_positive(analytic, w - z)),
    **dict.fromkeys((T.GE, T.GT), lambda analytic, z, w: _is_positive(analytic, z - w)),
}


def holomorphic(scope: Exact, term: Term, x: Term) -> Function:
    op, args = term.op, term.args
    if x not in term.free:
        value = scope.value(term)
        constant = acb(int(value) if term.kind is T.Kind.STATEMENT else value[0, 0])
        return lambda z, analytic: constant
    if term is x:
        return lambda z, analytic: z
    if op is T.NAMED:
        return holomorphic(scope, args[0], x)
    if op is T.POW and args[0] is T.EULER:
        return holomorphic(scope, T.EXP(args[1]), x)
    if op is T.POW and x not in args[1].free:
        power = scope.value(args[1])[0, 0]
        if numbers.is_exact(power) and power.q == 1:
            return _composed(lambda analytic, z: z ** int(power.p), scope, args[:1], x)
    if op is T.CASES:
        return _cases(*(holomorphic(scope, arg, x) for arg in args))
    if op in _KINKED and all(arg.is_scalar for arg in args):
        return _composed(_KINKED[op], scope, args, x)
    if op in _SMOOTH and all(arg.is_scalar for arg in args):
        return _composed(lambda analytic, *values: _SMOOTH[op](*values), scope, args, x)
    if op is T.INTEGRAL:
        raise Unknown("there is no rigorous method for an integral inside an integral")
    return _on_real_balls(scope, term, x)


def _composed(rule: Callable[..., Any], scope: Exact, args: tuple[Term, ...], x: Term) -> Function:
    inner = [holomorphic(scope, arg, x) for arg in args]

    def function(z: Any, analytic: bool) -> Any:
        values = [part(z, analytic) for part in inner]
        return rule(analytic, *values) if all(v.is_finite() for v in values) else _NAN

    return function


def _cases(test: Function, then: Function, otherwise: Function) -> Function:
    def function(z: Any, analytic: bool) -> Any:
        truth = test(z, analytic)
        if truth == 1 or truth == 0:
            return (then if truth == 1 else otherwise)(z, analytic)
        return truth * then(z, analytic) + (1 - truth) * otherwise(z, analytic)

    return function


def _on_real_balls(scope: Exact, term: Term, x: Term) -> Function:
    value = T.INDICATOR(term) if term.kind is T.Kind.STATEMENT else term

    def function(z: Any, analytic: bool) -> Any:
        try:
            return (
                _NAN
                if analytic
                else acb(scope.given({x: matrices.scalar(z.real)}).value(value)[0, 0])
            )
        except (Unknown, Undefined):
            return _NAN

    return function
