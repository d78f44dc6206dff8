"""Limits of terms that, at a fixed instance, are rational functions of their variable.

These are computed exactly, in the field of rational functions, so they can refute. Absolute
values and maxima may occur, and continuous functions may be applied last. Floats extrapolate.
Any other limit has no value here: see `refute.asymptotics`.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq

from theorycheck import terms as T
from theorycheck.evaluate.exact import Exact
from theorycheck.evaluate.extrapolation import accelerated
from theorycheck.evaluate.floats import Floats
from theorycheck.evaluate.scope import NoValue
from theorycheck.evaluate.tails import direction
from theorycheck.rigorous import germs, matrices
from theorycheck.rigorous.matrices import Matrix
from theorycheck.rigorous.numbers import Undefined, Unknown
from theorycheck.terms import Term, batches
from theorycheck.terms.convexity import squared_array
from theorycheck.terms.differentials import BILINEAR, LINEAR, LINEAR_IN

# Their exact formulas use only the operations of an ordered field.
_FIELD = LINEAR | BILINEAR | {T.DIV, T.ABS, T.SIGN, T.MAX, T.MIN, T.L0, T.L1, T.L_INFINITY}
_FIELD |= {T.MAX_ENTRY, T.COLUMN_SUM, T.ROW_SUM, T.INDICATOR, T.CASES, T.AND, T.OR, T.NOT}
_FIELD |= {T.EQ, T.NE, T.LE, T.LT, T.GE, T.GT}
_ONE_ARGUMENT = {**LINEAR_IN, T.PRODUCT: 3, T.MAX_OVER: 3, T.MIN_OVER: 3}
_ELIMINATION = {
    T.INVERSE: germs.inverse,
    T.PSEUDO_INVERSE: germs.pseudo_inverse,
    T.DETERMINANT: lambda a: matrices.scalar(germs.determinant(a)),
    T.RANK: lambda a: matrices.scalar(fmpq(len(germs.eliminated(a)[1]))),
}
# Defined and continuous everywhere, or on an open set.
_CONTINUOUS = LINEAR | BILINEAR | {T.DIV, T.ABS, T.MAX, T.MIN, T.EXP, T.LOG, T.SIN, T.COS, T.PHI}
_CONTINUOUS |= {
    T.TANH,
    T.ARCTAN,
    T.L2,
    T.FROBENIUS,
    T.SPECTRAL,
    T.NUCLEAR,
    T.SIGMA_MAX,
    T.SIGMA_MIN,
}


@lru_cache(maxsize=1024)
def _is_rational(term: Term, x: Term) -> bool:
    op, args = term.op, term.args
    if x not in term.free or term is x:
        return True
    if op in (T.POW, T.MATRIX_POWER):
        squared = squared_array(term)
        whole = T.is_whole(args[1]) and x not in args[1].free
        return whole and _is_rational(args[0] if squared is None else squared, x)
    if (k := _ONE_ARGUMENT.get(op)) is not None:
        others = args[:k] + args[k + 1 :]
        still = all(x not in arg.free and not direction(arg) for arg in others)
        return still and _is_rational(args[k], x)
    return (op in _FIELD or op in _ELIMINATION) and all(_is_rational(arg, x) for arg in args)


def _is_within_reach(term: Term, x: Term) -> bool:
    outer = term.op in _CONTINUOUS or term.op is T.SQRT
    # Such a quotient is nearly always 0/0 or ∞/∞.
    outer &= term.op is not T.DIV or not all(x in arg.free for arg in term.args)
    return _is_rational(term, x) or (outer and all(_is_within_reach(a, x) for a in term.args))


def has_exact_limit(limit: Term) -> bool:
    """Whether the solvers here take on a `LIMIT` term."""
    x, target, body = limit.args
    return (x.data.sort == "real" or direction(target) > 0) and _is_within_reach(T.unfold(body), x)


def approaches(term: Term) -> list[int]:
    """For a limit or a rate: 1 to come from above, and -1 from below."""
    side = term.data.side if term.op is T.RATE else term.data
    infinite = direction(term.args[1])
    return [-infinite] if infinite else {"": [1, -1], "+": [1], "-": [-1]}[side]


class _Germs(Exact):
    """The exact interpreter, with one variable an infinitesimal step from its target."""

    def __init__(self, scope: Exact, variable: Term, point: germs.Germ) -> None:
        vars(self).update(vars(scope.given({variable: matrices.scalar(point)})))
        self.variable = variable

    def _compute(self, term: Term) -> Any:
        op, args = term.op, term.args
        if self.variable not in term.free:
            return super()._compute(term)
        if op in _ELIMINATION:
            a = self.value(args[0])
            self.budget.spend(a.size**2 / 50)
            return _ELIMINATION[op](a)
        if op in (T.POW, T.MATRIX_POWER):
            return self._power(term)
        for condition in term.domain():
            if not self.value(condition):
                raise Undefined(f"{term} needs {condition}")
        result = self._apply(term, op.exact)
        self.budget.spend(0.05 + np.size(result) ** 1.5 / 20)
        return result

    def _power(self, term: Term) -> Matrix:
        if (squared := squared_array(term)) is not None:
            return batches.total(self.value(squared) * self.value(squared))
        base, count = self.value(term.args[0]), self.whole(term.args[1])
        factor = base if count >= 0 else germs.inverse(base)
        result = matrices.identity(len(base))
        for _ in self.counting(abs(count)):
            self.budget.spend(base.size**1.5 / 20)
            result = result @ factor
        return result

    def limit(self, term: Term) -> Matrix:
        if self.variable not in term.free:
            return self.value(term)
        if _is_rational(term, self.variable):
            return matrices.entrywise(lambda entry: germs.as_germ(entry).limit())(self.value(term))
        holes = [
            T.fresh_like(T.real_of_shape(f"u{k}", a.shape), term) for k, a in enumerate(term.args)
        ]
        try:
            values = dict(zip(holes, map(self.limit, term.args), strict=True))
            inner = self.given(values)
            if term.op is T.SQRT and not all(entry > 0 for entry in values[holes[0]].flat):
                # At the edge of the domain, the approach must stay inside.
                a = term.args[0]
                if not (_is_rational(a, self.variable) and (self.value(a) >= 0).all()):
                    raise Unknown("a limit lies at the edge of a domain")
            return inner.value(term.with_args(holes))
        except Undefined:
            raise Unknown("a limit has an indeterminate form") from None


def exact_limit(scope: Exact, term: Term) -> Matrix:
    x, target, body = term.args
    if not has_exact_limit(term):
        raise NoValue(f"there is no method to compute the limit {term}")
    sides = []
    for side in approaches(term):
        step = side * germs.EPSILON
        point = -1 / step if direction(target) else scope.value(target)[0, 0] + step
        sides.append(_Germs(scope, x, point).limit(T.unfold(body)))
    if len(sides) == 2 and not matrices.is_zero(sides[0] - sides[1]):
        raise Undefined("the limits from the two sides differ")
    return sides[0]


def float_limit(scope: Floats, term: Term) -> np.ndarray:
    if not has_exact_limit(term):
        raise NoValue(f"there is no method to compute the limit {term}")
    first, *others = (_extrapolated(scope, term, side) for side in approaches(term))
    for other in others:
        first = np.where(abs(first - other) <= 1e-7 * batches.largest_entry(first), first, np.nan)
    return first


def _extrapolated(scope: Floats, term: Term, side: int) -> np.ndarray:
    """From the last stretch of steps over which the values settle, before rounding spoils them."""
    x, target, body = term.args
    steps = side * (3.0 ** -np.arange(-4, 28)).reshape(-1, *[1] * (len(scope.batch) + 2))
    points = -1 / steps if direction(target) else scope.value(target) + steps
    values = scope.given({x: points}).value(body) + 0 * points
    windows = np.moveaxis(np.lib.stride_tricks.sliding_window_view(values, 7, axis=0), -1, 0)
    limits, errors = accelerated(windows)
    moves = batches.largest_entry(np.diff(windows, axis=0))
    scale = batches.largest_entry(windows).max(axis=0)
    closing = (moves[1:] <= 0.7 * moves[:-1] + 1e-15 * scale).all(axis=0)
    # A run of exact zeros after other values is cancellation.
    closing &= (scale > 0) | (scale == 0).all(axis=0)
    errors = batches.largest_entry(errors) + 1e-15 * scale
    good = closing & (errors <= 1e-7 * scale)
    latest = len(good) - 1 - good[::-1].argmax(axis=0)[None]
    last, margin = (np.take_along_axis(a, latest, 0) for a in (limits, scale))
    agrees = good & (batches.largest_entry(limits - last) <= 1e-5 * margin)
    best = np.where(agrees, errors, np.inf).argmin(axis=0)[None]
    limit, error = (np.take_along_axis(a, best, 0)[0] for a in (limits, errors))
    return np.where(good.any(axis=0), np.where(abs(limit) <= 30 * error, 0, limit), np.nan)
