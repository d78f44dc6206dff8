"""Positivity on a range of numbers, by branch and bound in ball arithmetic.

On each piece the function is enclosed by a Taylor form. At a simple rational point where it
touches zero, the derivatives that vanish are checked exactly and divided out. An infinite or
singular end is cut off beyond a threshold, found by differentiating until the sign is plain.
"""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import pairwise

import sympy as sp
from flint import arb, ctx

from theorycheck.budget import Budget
from theorycheck.scalars.balls import enclosure, taylor
from theorycheck.scalars.calculus.forms import (
    core,
    is_smooth,
    isolating_factors,
    logarithm_of_ratio,
)
from theorycheck.scalars.facts import Fact, at_most, fresh_symbol
from theorycheck.scalars.identities import cancels, substituted
from theorycheck.scalars.limits.approach import Path, limit_along
from theorycheck.scalars.ranges import INF, End, Range, ball
from theorycheck.scalars.signs import Signs

PRECISION = 192
MOST_PIECES = 1500
HIGHEST_CONTACT = 6
EXTRA_TERMS = 3
MOST_DERIVATIVES = 8
MOST_TERMS = 14
LIKELY_CONTACTS = (0, 1, -1, Fraction(1, 2), 2)
STRIDES = (1, 2, 4, 8, 32, 2**8, 2**12, 2**20, 2**40, 2**100)


def is_positive(f: sp.Expr, x: sp.Symbol, values: Range, strict: bool, budget: Budget) -> bool:
    """Whether f(x) is positive, or only nonnegative, for all real x in the range."""
    if values.low >= values.high:
        return False
    inner = [c for c in LIKELY_CONTACTS if values.low < c < values.high]
    middle = inner[0] if inner else None
    if middle is None:
        low, high = values.low, values.high
        middle = high - 1 if low == -INF else low + 1 if high == INF else Fraction(low + high, 2)
    with ctx.workprec(PRECISION):
        ends = [
            _safe_end(f, x, end, middle, strict, is_open, budget)
            for end, is_open in ((values.low, values.low_open), (values.high, values.high_open))
        ]
        if ends[0] is None or ends[1] is None:
            return False
        cuts = sorted({ends[0], ends[1], *(c for c in inner if ends[0] < c < ends[1])})
        contacts = {c: _contact(f, x, c) for c in cuts}
        excluded = [values.low] * values.low_open + [values.high] * values.high_open
        if strict and any(order and c not in excluded for c, order in contacts.items()):
            return False
        return len(cuts) > 1 and all(_on(f, x, a, b, contacts, budget) for a, b in pairwise(cuts))


def _safe_end(
    f: sp.Expr, x: sp.Symbol, end: End, middle: End, strict: bool, is_open: bool, budget: Budget
) -> End | None:
    """A point at which f is smooth, such that the claim holds from there to the end."""
    if abs(end) != INF and all(c.is_finite() for c in taylor(f, x, ball(end), 2)):
        return end
    y, nothing = fresh_symbol([x], positive=True), Signs()
    way = 1 if end > middle else -1
    if abs(end) == INF:
        place, start = way * y, max(way * middle + 1, 1)
    else:
        place, start = sp.Rational(end) - way / y, math.ceil(2 / abs(Fraction(end - middle)))
        if not is_open:
            value = substituted(f, {x: sp.Rational(end)}, nothing)
            if value is None or not (nothing.positive if strict else nothing.nonnegative)(value):
                return None
    signs = _beyond(y, start)
    g = substituted(f, {x: place}, signs)
    found = None if g is None else _final_sign(g, y, start, budget, MOST_DERIVATIVES)
    if found is None or found[0] < 0:
        return None
    return way * found[1] if abs(end) == INF else end - Fraction(way) / found[1]


def _beyond(y: sp.Symbol, start: End) -> Signs:
    return Signs([Fact(at_most(sp.Rational(start), y))])


def _final_sign(
    f: sp.Expr, y: sp.Symbol, start: End, budget: Budget, derivatives: int
) -> tuple[int, End] | None:
    """A sign, and a threshold beyond which f strictly has it. f is defined from `start` on."""
    budget.spend(6)
    signs = _beyond(y, start)
    f = core(f, signs, strict=True)
    if len(sp.Add.make_args(f)) == 2 and (logarithm := logarithm_of_ratio(f, signs)) is not None:
        f = logarithm
    terms = sp.Add.make_args(f)
    budget.spend(len(terms))
    largest = max(terms, key=lambda term: abs(enclosure(term, {y: arb(2) ** 100})).mid())
    size = largest.as_coeff_Mul()[1]
    relative = sp.Add(*(term / size for term in terms)) if signs.structural.positive(size) else f
    for stride in STRIDES[:6]:
        values = _beyond(y, start * stride).bounds.of(relative, 1)
        if values.implies("!="):
            return (1 if values.implies(">") else -1), start * stride
    if not derivatives or len(terms) > MOST_TERMS or f.has(sp.gamma) or not is_smooth(f, y, signs):
        return None
    way = 1
    for factor in isolating_factors(f, y, signs)[:1]:
        found = _final_sign(factor, y, start, budget, derivatives - 1)
        if found is None:
            return None
        way, start = found
        f = sp.Add(*(term / factor for term in terms))
    if not f.has(y):
        return None
    found = _final_sign(f.diff(y), y, start, budget, derivatives - 1)
    if found is None:
        return None
    slope, start = found
    for stride in STRIDES:
        if slope * enclosure(f, {y: ball(start * stride)}) > 0:
            return way * slope, start * stride
    end = limit_along(f, Path(y, sp.oo), Signs(), budget)
    if end is not None and not end.is_infinite and signs.nonnegative(-slope * end):
        return -way * slope, start
    return None


def _contact(f: sp.Expr, x: sp.Symbol, point: End) -> int:
    """How many Taylor coefficients are exactly zero at the point."""
    nothing = Signs()
    for order, coefficient in enumerate(taylor(f, x, ball(point), HIGHEST_CONTACT)):
        if not (coefficient.is_finite() and coefficient.contains(0)):
            return order
        if not coefficient.is_zero():
            value = substituted(f.diff(x, order), {x: sp.Rational(point)}, nothing)
            if value is None or not cancels(value, nothing):
                return order
    return HIGHEST_CONTACT


def _on(
    f: sp.Expr, x: sp.Symbol, low: End, high: End, contacts: dict[End, int], budget: Budget
) -> bool:
    """Whether f is positive on the closed interval, except at ends that are contacts."""
    pieces, cost = [(low, high)], sp.count_ops(f) / 200 + 0.03
    for _ in range(MOST_PIECES):
        if not pieces:
            return True
        budget.spend(cost)
        a, b = pieces.pop()
        middle = _split_point(a, b)
        whole = ball(a).union(ball(b))
        centre = a if contacts.get(a) else b if contacts.get(b) else middle
        order = contacts.get(centre, 0)
        known = taylor(f, x, ball(centre), order + EXTRA_TERMS)[order:]
        if order == 0 and known[0] < 0:
            return False
        total = taylor(f, x, whole, order + EXTRA_TERMS + 1)[-1]
        for coefficient in reversed(known):
            total = total * (whole - ball(centre)) + coefficient
        if (-total if centre == b and order % 2 else total) > 0 or enclosure(f, {x: whole}) > 0:
            continue
        if b - a < Fraction(1, 2**60) * max(abs(a), abs(b), Fraction(1, 2**60)):
            return False
        pieces += [(a, middle), (middle, b)]
    return False


def _split_point(a: End, b: End) -> End:
    """The middle; on a log scale if the ends are of very different size."""
    if b < 0:
        return -_split_point(-b, -a)
    if a > 0 and b > 16 * a:
        return a * math.isqrt(int(b / a))
    return Fraction(a + b, 2)


def is_positive_on_box(f: sp.Expr, box: dict[sp.Symbol, Range], budget: Budget) -> bool:
    """For a few variables with finite ranges, and a function that keeps clear of zero."""
    pieces = [[(values.low, values.high) for values in box.values()]]
    cost = sp.count_ops(f) / 400 + 0.03
    for _ in range(MOST_PIECES):
        if not pieces:
            return True
        budget.spend(cost)
        sides = pieces.pop()
        balls: list[arb] = [ball(a).union(ball(b)) for a, b in sides]
        if not enclosure(f, dict(zip(box, balls, strict=True))) > 0:
            i, (a, b) = max(enumerate(sides), key=lambda side: side[1][1] - side[1][0])
            if b - a < Fraction(1, 2000):
                return False
            halves = ((a, Fraction(a + b, 2)), (Fraction(a + b, 2), b))
            pieces += [[*sides[:i], half, *sides[i + 1 :]] for half in halves]
    return False
