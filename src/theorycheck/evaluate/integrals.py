"""Integrals over an interval, whose ends may be infinite.

Floats use double-exponential rules, between the kinks and peaks that the integrand's form shows.
They give NaN where the rule does not settle, as for an integral that diverges or oscillates for
ever. Balls use Arb's integrator, and a proved bound near each end that is infinite or singular.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
from flint import acb, arb

from theorycheck import terms as T
from theorycheck.evaluate.exact import Exact
from theorycheck.evaluate.floats import MAX_NUMBERS, Floats
from theorycheck.evaluate.holomorphic import Function, holomorphic
from theorycheck.evaluate.scope import NoValue, TooLarge
from theorycheck.evaluate.tails import direction, first_small_tail
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Number
from theorycheck.terms import Term, batches
from theorycheck.terms.convexity import degree
from theorycheck.terms.differentials import NoDerivative, differential

_TOLERANCE = 1e-7
_MAX_LANDMARKS = 8
_STARTS = [2**k for k in (4, 6, 9, 14, 24, 40, 72)]


def _landmarks(body: Term, x: Term) -> Iterator[Term]:
    """Terms that vanish where the integrand has a kink, a pole or a peak."""
    for term in T.subterms(body):
        op, args = term.op, term.args
        if x not in term.free or not term.free <= body.free or not all(a.is_scalar for a in args):
            continue
        if op in T.RELATIONS or op in (T.MAX, T.MIN):
            yield args[0] - args[1]
        elif op is T.EXP or (op is T.POW and args[0] is T.EULER):
            with suppress(NoDerivative):
                if degree(args[-1], x) == 2:
                    yield differential(args[-1], x, T.as_term(1))
        elif op in (T.ABS, T.SIGN) or (op in (T.SQRT, T.LOG, T.POW) and degree(args[0], x) == 1):
            yield args[0]


def _roots(scope: Floats, term: Term, x: Term, low: Any, high: Any) -> list[np.ndarray]:
    """Up to three points at which the term changes sign. NaN stands for none."""

    def at(points: Any) -> np.ndarray:
        return scope.given({x: points}).value(term)

    if degree(term, x) <= 1:
        origin = scope.given({x: 0})
        return [-origin.value(term) / origin.value(differential(term, x, T.as_term(1)))]
    first, last = (np.arcsinh(np.clip(end, -1e9, 1e9)) for end in (low, high))
    grid = first + (last - first) * _along_new_axis(np.linspace(1e-9, 1 - 1e-9, 200), scope)
    above = at(np.sinh(grid)) > 0
    grid, above = np.broadcast_arrays(grid, above)
    changes = np.cumsum(above[1:] != above[:-1], axis=0)
    count = min(changes[-1].max(), 3)
    if count == 0:
        return []
    wanted = _along_new_axis(np.arange(1, count + 1), scope)
    place = np.stack([(changes >= k).argmax(axis=0) for k in range(1, count + 1)])
    left, right = (np.take_along_axis(grid, place + k, 0) for k in (0, 1))
    side = np.take_along_axis(above, place, 0)
    for _ in range(44):
        middle = (left + right) / 2
        same = (at(np.sinh(middle)) > 0) == side
        left, right = np.where(same, middle, left), np.where(same, right, middle)
    return list(np.where(changes[-1] >= wanted, np.sinh(left), np.nan))


def _along_new_axis(values: np.ndarray, scope: Floats) -> np.ndarray:
    return values.reshape(-1, *[1] * (len(scope.batch) + 2))


def float_integral(scope: Floats, term: Term) -> np.ndarray:
    x, start, end, body = term.args
    a, b = scope.value(start), scope.value(end)
    low, high = np.minimum(a, b), np.maximum(a, b)
    anchor = np.where(np.isfinite(low), low, np.where(np.isfinite(high), high, 0))
    cuts = [anchor]
    for landmark in list(dict.fromkeys(_landmarks(body, x)))[:_MAX_LANDMARKS]:
        roots = _roots(scope, landmark, x, low, high)
        cuts += [np.where(np.isfinite(r), np.clip(r, low, high), anchor) for r in roots]
    points = np.sort(np.stack(np.broadcast_arrays(low, high, *cuts)), axis=0)
    pieces = [(left, right) for left, right in pairwise(points) if (left < right).any()]
    reaches = [_reach(scope, x, body, left, right) for left, right in pieces]
    result = np.where(low == high, np.zeros(scope.size(body.shape)), np.nan)
    for steps in (16, 32, 64, 128) if pieces else ():
        if steps > 16 and result.size * steps * 8 > MAX_NUMBERS / 16:
            break
        sums = [
            _rule(scope, x, body, *piece, reach, steps)
            for piece, reach in zip(pieces, reaches, strict=True)
        ]
        total, error, size = (reduce(np.add, part) for part in zip(*sums, strict=True))
        settled = batches.largest_entry(error) <= _TOLERANCE * batches.largest_entry(size)
        result = np.where(settled, total, result)
        if (settled | batches.undefined(total)).all():
            break
    return np.where(a <= b, result, -result)


def _reach(scope: Floats, x: Term, body: Term, left: np.ndarray, right: np.ndarray) -> Any:
    """About how far from its finite end an infinite piece has its mass."""
    if np.isfinite(right - left).all():
        return 1
    distances = 100.0 ** np.array(sorted(range(-20, 21), key=abs))
    far = _along_new_axis(distances, scope)
    values = scope.given({x: np.where(np.isinf(left), right - far, left + far)}).value(body)
    return distances[(far * batches.largest_entry(batches.finite(values))).argmax(axis=0)]


def _rule(
    scope: Floats, x: Term, body: Term, left: np.ndarray, right: np.ndarray, reach: Any, steps: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The integral over one piece, an estimate of its error, and the integral of its magnitude."""
    t = _along_new_axis(np.arange(-4 * steps, 4 * steps + 1) / steps, scope)
    if t.size * np.prod(scope.batch, dtype=float) > MAX_NUMBERS:
        raise TooLarge("an integral needs too much memory at this size")
    far, speed = np.exp(np.pi / 2 * np.sinh(t)), np.pi / 2 * np.cosh(t) / steps
    width, near = right - left, 1 / (1 + np.maximum(far, 1 / far) ** 2)
    far = far * reach
    inside = np.where(t < 0, left + width * near, right - width * near)
    nodes = np.where(np.isfinite(width), inside, np.where(np.isinf(left), right - far, left + far))
    weights = speed * np.where(np.isfinite(width), 2 * width * near * (1 - near), far)
    shares = np.where(left < right, weights * scope.given({x: nodes}).value(body), 0)

    # Overflow or rounding may spoil the outermost nodes. That is harmless if little is left there.
    good = np.isfinite(shares)
    shares = np.where(good, shares, 0)
    first, last = good.argmax(axis=0), len(good) - 1 - good[::-1].argmax(axis=0)
    edge = sum(abs(np.take_along_axis(shares, k[None], 0)[0]) for k in (first, last))
    total = np.where(good.sum(axis=0) == last - first + 1, shares.sum(axis=0), np.nan)
    return total, abs(total - 2 * shares[::2].sum(axis=0)) + edge, abs(shares).sum(axis=0)


def exact_integral(scope: Exact, term: Term) -> matrices.Matrix:
    x, low, high, body = term.args
    if not body.is_scalar:
        raise NoValue("there is no rigorous method for the integral of an array")
    finite = [end for end in (low, high) if not direction(end)]
    if len(finite) == 2:
        middle = (low + high) / 2
    else:
        middle = finite[0] + direction(low) + direction(high) if finite else T.as_term(0)
    halves = [_outwards(scope, x, body, middle, end) for end in (low, high)]
    return matrices.scalar(halves[1] - halves[0])


def _outwards(scope: Exact, x: Term, body: Term, middle: Term, end: Term) -> Number:
    """The integral from `middle` to `end`."""
    u = T.fresh_like(x, body, middle, end)
    if sign := direction(end):
        return sign * _from_one(scope, u, T.substitute(body, {x: middle + sign * (u - 1)}))
    start, stop = (arb(scope.value(term)[0, 0]) for term in (middle, end))
    around = acb(stop + arb(0, 1e-12) * (stop - start))
    if holomorphic(scope, body, x)(around, False).is_finite():
        return _enclosed(scope, x, body, start, stop)
    reach = end - middle
    return _from_one(scope, u, T.substitute(body, {x: end - reach / u}) * reach / u**2)


def _from_one(scope: Exact, u: Term, body: Term) -> Number:
    stretched = T.substitute(body, {u: T.EXP(u)}) * T.EXP(u)
    size = _size(holomorphic(scope, stretched, u), arb(0), arb(4))
    start, rest = first_small_tail(scope, body, u, _STARTS, size)
    return _enclosed(scope, u, stretched, arb(0), arb(start).log()) + rest


def _size(function: Function, start: Number, stop: Number) -> Number:
    """A rough scale, against which errors count as small."""
    values = (function(acb(start + (stop - start) * k / 8), False) for k in range(9))
    heights = [abs(value.real).mid() for value in values if value.is_finite()]
    return (max(heights, default=0) * abs(stop - start)).mid()


def _enclosed(scope: Exact, x: Term, body: Term, start: Number, stop: Number) -> Number:
    function, cost = holomorphic(scope, body, x), len(T.subterms(body)) / 400
    raised: list[BaseException] = []

    def guarded(z: Any, analytic: bool) -> Any:
        # An exception cannot pass through Arb. Zeros let it finish at once.
        try:
            scope.budget.spend(0 if raised else cost)
            return acb(0) if raised else function(z, analytic)
        except BaseException as error:
            raised.append(error)
            return acb(0)

    floor = _size(function, start, stop) / 2**70
    options = {"rel_tol": 2.0**-64, "abs_tol": floor, "eval_limit": 3000, "use_heap": True}
    value = acb.integral(guarded, start, stop, **options).real
    if raised:
        raise raised[0]
    return numbers.tightened(value)
