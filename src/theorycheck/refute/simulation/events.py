"""The probability of an event about one scalar random symbol, from its distribution function.

The event is solved for every point at which its truth could change. Those points cut the line into
cells, and one test decides each cell. A superfluous cut does no harm, so no signs are needed, and
a formula for a cut that is undefined at an instance just means that there is no such cut.
"""

from __future__ import annotations

import contextlib
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb, fmpq

from theorycheck import terms as T
from theorycheck.evaluate import Exact, Floats
from theorycheck.refute.simulation.structure import coefficients
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Number, Undefined, Unknown

MAX_CUTS = 40
ZERO = T.as_term(0)

_INVERSES = {
    T.NEG: lambda c: [-c],
    T.ABS: lambda c: [c, -c],
    T.L2: lambda c: [c, -c],
    T.SIGN: lambda c: [ZERO],
    T.EXP: lambda c: [T.LOG(c)],
    T.LOG: lambda c: [T.EXP(c), ZERO],
    T.SQRT: lambda c: [c**2, ZERO],
    T.SINH: lambda c: [T.ARSINH(c)],
    T.COSH: lambda c: [T.ARCOSH(c), -T.ARCOSH(c)],
    T.TANH: lambda c: [T.ARTANH(c)],
    T.PHI: lambda c: [T.NORMAL_QUANTILE(c)],
    T.NORMAL_QUANTILE: lambda c: [T.PHI(c), ZERO, ZERO + 1],
    T.ARCTAN: lambda c: [T.TAN(c)],
}


class _Unsolved(Exception):
    pass


def _targets(f: T.Term, level: T.Term, first: bool) -> list[T.Term]:
    """The values of f's moving argument at which f may cross `level`, jump or end."""
    if f.op in _INVERSES:
        return _INVERSES[f.op](level)
    other = f.args[-1 if first else 0]
    if f.op is T.ADD:
        return [level - other]
    if f.op is T.SUB:
        return [level + other if first else other - level]
    if f.op is T.MUL:
        return [level / other]
    if f.op is T.DIV:
        return [level * other] if first else [other / level, ZERO]
    if f.op is T.POW and first:
        root = T.ABS(level) ** (1 / other)
        return [root, -root, ZERO]
    if f.op is T.POW and (other is T.EULER or (T.literal(other) or 0) > 0):
        return [T.LOG(level) / T.LOG(other)]
    raise _Unsolved


def _crossings(f: T.Term, level: T.Term, z: T.Term) -> list[T.Term]:
    if z not in f.free:
        return []
    if f is z:
        return [level]
    moving = [arg for arg in f.args if z in arg.free]
    if not all(arg.is_scalar for arg in f.args):
        raise _Unsolved
    if f.op in (T.MAX, T.MIN):
        return [cut for arg in moving for cut in _crossings(arg, level, z)]
    if len(moving) == 1:
        targets = _targets(f, level, first=f.args[0] is moving[0])
        return [cut for target in targets for cut in _crossings(moving[0], target, z)]
    polynomial = coefficients(f, z, lambda part: z in part.free)
    if polynomial is None:
        raise _Unsolved
    c, b = polynomial[0] - level, polynomial[1]
    if len(polynomial) == 2:
        return [-c / b]
    root = T.SQRT(b**2 - 4 * polynomial[2] * c)
    return [-c / b, (-b + root) / (2 * polynomial[2]), (-b - root) / (2 * polynomial[2])]


def _changes(event: T.Term, z: T.Term) -> list[T.Term]:
    if z not in event.free:
        return []
    if event.op in (T.AND, T.OR, T.NOT):
        return [cut for part in event.args for cut in _changes(part, z)]
    if event.op not in T.RELATIONS or not event.args[0].is_scalar:
        raise _Unsolved
    left, right = event.args
    if z in left.free and z in right.free:
        return _crossings(left - right, ZERO, z)
    return _crossings(left, right, z) + _crossings(right, left, z)


@lru_cache(maxsize=256)
def cuts(event: T.Term, z: T.Term) -> tuple[T.Term, ...] | None:
    """Points between which the event, as a statement about z, keeps its truth."""
    law = z.args[0]
    if law.op not in T.FAMILIES or not z.is_scalar:
        return None
    try:
        found = _changes(event, z)
    except _Unsolved:
        return None
    ends = map(T.as_term, T.FAMILIES[law.op].support(*law.args))
    found += [end for end in ends if T.INFINITY not in T.subterms(end)]
    return tuple(dict.fromkeys(found or [ZERO])) if len(found) <= MAX_CUTS else None


def probability(scope: Any, event: T.Term, z: T.Term) -> Any:
    """For an event that has `cuts`, and in which no other symbol is still random."""
    return (_in_floats if isinstance(scope, Floats) else _exactly)(scope, event, z)


def _tails(scope: Any, z: T.Term, point: Any) -> tuple[Any, Any]:
    x = T.real(r"\text{cut}")
    inner = scope.given({x: point})
    return inner.value(T.CDF(z.args[0], x)), inner.value(T.SURVIVAL(z.args[0], x))


def _in_floats(scope: Floats, event: T.Term, z: T.Term) -> np.ndarray:
    law = z.args[0]
    values = [
        np.broadcast_to(scope.value(cut), (*scope.batch, 1, 1)) for cut in cuts(event, z) or ()
    ]
    points = np.nan_to_num(np.stack(values), nan=0, posinf=0, neginf=0)
    if T.FAMILIES[law.op].discrete:
        points = np.sort(np.concatenate([np.round(points) - 1, np.round(points)]), axis=0)
        tests = np.concatenate([points, points[-1:] + 1])
    else:
        points = np.sort(points, axis=0)
        beyond = 1 + abs(points)
        inside = (points[:-1] + points[1:]) / 2
        tests = np.concatenate([(points - beyond)[:1], inside, (points + beyond)[-1:]])
    below, above = _tails(scope, z, points)
    between = np.where(below[:-1] < 0.5, below[1:] - below[:-1], above[:-1] - above[1:])
    masses = np.concatenate([below[:1], between, above[-1:]])
    total = np.where(masses == 0, 0, masses * scope.given({z: tests}).value(event)).sum(axis=0)
    if law.op is T.NORMAL:
        mean, variance = map(scope.value, law.args)
        total = np.where(variance == 0, scope.given({z: mean}).value(event), total)
    return total


def _enclosure(point: Number, discrete: bool) -> list[tuple[Number, Number]]:
    """Rational intervals that cover a cut. On the integers, they are the points beside it."""
    if numbers.is_exact(point):
        low = high = point
    elif abs(point) < 1e300 and point.rad() < 0.25 and not abs(point) < 1e-300:
        low, high = numbers.point(point.lower()), numbers.point(point.upper())
    else:
        raise Unknown("the edge of an event could not be located")
    if not discrete:
        return [(low, high)]
    return [(fmpq(k), fmpq(k)) for k in range(int(low.ceil()) - 1, int(high.floor()) + 1)]


def _exactly(scope: Exact, event: T.Term, z: T.Term) -> matrices.Matrix:
    law = z.args[0]
    if law.op is T.NORMAL and numbers.sign(scope.value(law.args[1])[0, 0]) == 0:
        return scope.given({z: scope.value(law.args[0])}).value(T.INDICATOR(event))
    discrete = T.FAMILIES[law.op].discrete
    covers: list[tuple[Number, Number]] = []
    for cut in cuts(event, z) or ():
        with contextlib.suppress(Undefined):
            covers += _enclosure(scope.value(cut)[0, 0], discrete)
    points = sorted({end for cover in covers for end in cover}) or [numbers.ZERO]
    tails = {x: [tail[0, 0] for tail in _tails(scope, z, matrices.scalar(x))] for x in points}

    def share(mass: Number, test: Number) -> Number:
        return mass if mass == 0 or scope.given({z: matrices.scalar(test)}).value(event) else 0

    total = share(tails[points[0]][0], points[0] - (not discrete))
    total += share(tails[points[-1]][1], points[-1] + 1)
    for a, b in pairwise(points):
        mass = tails[b][0] - tails[a][0] if 2 * tails[a][0] < 1 else tails[a][1] - tails[b][1]
        if any(low <= a and b <= high for low, high in covers):
            total += arb(mass).union(arb(0))
        else:
            total += share(mass, b if discrete else (a + b) / 2)
    return matrices.scalar(total + numbers.ZERO)
