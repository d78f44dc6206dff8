"""Reductions by monotonicity, concavity and induction in one variable, the others held fixed.

The variable is freed from every fact but one lower and one upper bound, so that it can move along
an interval. The function must be smooth inside that interval; at an end, a limit will do.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import sympy as sp

from theorycheck.budget import Budget
from theorycheck.scalars.bounds import Bounds, declared_range
from theorycheck.scalars.calculus.forms import has_no_jump, is_smooth, isolating_factors
from theorycheck.scalars.facts import (
    Comparison,
    Fact,
    Formula,
    at_most,
    below,
    conjuncts,
    fresh_symbol,
    normal_form,
    symbols_of,
)
from theorycheck.scalars.identities import affine, guessed_roots, substituted
from theorycheck.scalars.limits.approach import INFINITIES, Path, limit_along
from theorycheck.scalars.ranges import INF
from theorycheck.scalars.reductions import Goal, Reduction, within
from theorycheck.scalars.rewriting import is_integer, simplified
from theorycheck.scalars.signs import Signs


@dataclass(frozen=True)
class Line:
    """Bounds on a variable, and what is known about the other symbols."""

    low: sp.Expr
    high: sp.Expr
    others: Signs


def between(low: sp.Expr, t: sp.Symbol, high: sp.Expr, signs: Signs) -> Signs:
    """With t strictly between two ends, which may be infinite."""
    return signs.given(*(below(a, b) for a, b in ((low, t), (t, high)) if _finite(a, b)))


def _finite(*ends: sp.Expr) -> bool:
    return not any(end in INFINITIES for end in ends)


def lines(x: sp.Symbol, signs: Signs) -> Iterator[Line]:
    numeric = signs.bounds.of(x)
    ends: dict[int, list[sp.Expr]] = {1: [], -1: []}
    kept = []
    for fact in signs.facts:
        for part in conjuncts(normal_form(fact.relation)):
            if x not in symbols_of(part):
                kept.append(Fact(part, fact.name))
            elif isinstance(part, Comparison) and part.op in (">", ">="):
                line = affine(part.gap, x) if signs.defined(part.gap) else None
                if line and not (end := -line[1] / line[0]).is_Rational:
                    for way in ends:
                        ends[way] += [end] * signs.positive(way * line[0])
    remaining = Bounds(kept)
    for other in sp.ordered(signs.symbols - {x}):
        values, weaker = signs.bounds.of(other), remaining.of(other)
        if weaker.meet(values) is not weaker:
            kept.append(Fact(within(other, values)))
    lows = [*ends[1][-2:], -sp.oo if numeric.low == -INF else sp.Rational(numeric.low)]
    highs = [*ends[-1][-2:], sp.oo if numeric.high == INF else sp.Rational(numeric.high)]
    for low, high in product(lows, highs):
        # What the old facts implied about the two ends must outlive them.
        implied: list[Formula] = [
            within(end, signs.bounds.of(end)) for end in (low, high) if end.free_symbols
        ]
        if _finite(low, high):
            implied.append(Comparison(high - low, ">" if signs.positive(high - low) else ">="))
        yield Line(low, high, Signs([*kept, *map(Fact, implied)]))


def by_derivatives(goal: Comparison, signs: Signs, budget: Budget) -> Iterator[Reduction]:
    symbols = sorted(sp.ordered(symbols_of(goal)), key=goal.gap.count)
    t = fresh_symbol({*symbols, *signs.symbols})
    for isolate, x in product((False, True), symbols):
        forms = [goal.gap]
        if isolate:
            forms = [
                sp.Add(*(term / (way * factor) for term in sp.Add.make_args(goal.gap)))
                for factor in isolating_factors(goal.gap, x, signs)
                for way in (1, -1)
                if signs.positive(way * factor)
            ]
        for f in forms:
            for line in lines(x, signs) if has_no_jump(f, x, signs) else ():
                budget.spend(4)
                curve = _Curve(f.xreplace({x: t}), t, line, budget)
                if is_smooth(curve.f, t, curve.interior):
                    yield from curve.reductions(goal.op, x, signs)


class _Curve:
    def __init__(self, f: sp.Expr, t: sp.Symbol, line: Line, budget: Budget) -> None:
        self.f, self._t, self._line, self._budget = f, t, line, budget
        self.interior = between(line.low, t, line.high, line.others)

    def reductions(self, op: str, x: sp.Symbol, signs: Signs) -> Iterator[Reduction]:
        t, line = self._t, self._line
        slope = self.f.diff(t)
        guesses = [*guessed_roots(slope, t, self.interior), sp.S.Zero, sp.S.One]
        for lowest in dict.fromkeys([line.low, line.high, *guesses]):
            self._budget.spend(3)
            sides = self._sides(lowest)
            if sides is None or any(
                world.seems_false(at_most(0, way * slope)) for way, world in sides
            ):
                continue
            if (value := self._value(lowest)) is None:
                continue
            # A strict claim follows from a strict value, or from strict slopes away from the point.
            away = op == ">" and (not _finite(lowest) or signs.nonzero(x - lowest))
            for at_point, of_slope in [(op, ">="), *[(">=", ">")] * bool(away)]:
                goals = [Goal(Comparison(way * slope, of_slope), world) for way, world in sides]
                yield Reduction(
                    "monotonicity", [Goal(Comparison(value, at_point), line.others), *goals]
                )
        if _finite(line.low, line.high):
            concave = Goal(at_most(slope.diff(t), 0), self.interior)
            if not self.interior.seems_false(concave.claim):
                values = [self._value(line.low), self._value(line.high)]
                if all(value is not None for value in values):
                    goals = [Goal(Comparison(value, op), line.others) for value in values]
                    yield Reduction("concavity", [*goals, concave])

    def _sides(self, point: sp.Expr) -> list[tuple[int, Signs]] | None:
        """The sign that the slope needs on each side of a lowest point, and the facts there."""
        t, line = self._t, self._line
        if point in (line.low, line.high):
            return [(1 if point == line.low else -1, self.interior)]
        if not line.others.defined(point):
            return None
        sides = []
        for way, low, high in ((-1, line.low, point), (1, point, line.high)):
            if not _finite(low, high) or not line.others.nonnegative(low - high):
                sides.append((way, between(low, t, high, line.others)))
        return sides if all(is_smooth(self.f, t, world) for _, world in sides) else None

    def _value(self, point: sp.Expr) -> sp.Expr | None:
        t, line = self._t, self._line
        if point not in INFINITIES and line.others.defined(point):
            value = substituted(self.f, {t: point}, line.others)
            if value is not None and has_no_jump(
                self.f, t, line.others.given(Comparison(t - point, "=="))
            ):
                return value
        if point not in (line.low, line.high):
            return None
        path = Path(t, point, "+" if point == line.low else "-")
        value = limit_along(self.f, path, line.others, self._budget)
        return None if value is None or value.has(*INFINITIES) else value


def by_induction(goal: Comparison, signs: Signs, budget: Budget) -> Iterator[Reduction]:
    f, op = goal.gap, goal.op
    special = [e for e in f.atoms(sp.Pow) if not e.exp.is_Rational]
    growing = [*(e.exp for e in special), *f.atoms(sp.exp, sp.gamma, sp.polygamma)]
    for n in sp.ordered(x for x in f.free_symbols if x.is_integer):
        unbroken = n.is_even is None and (n.is_positive or not n.is_nonzero)
        if not (unbroken and declared_range(n).high == INF and any(e.has(n) for e in growing)):
            continue
        for line in lines(n, signs):
            budget.spend(4)
            # Each integer on the way must be one that the symbol can stand for.
            if not (
                is_integer(line.low) and line.others.holds(within(line.low, declared_range(n)))
            ):
                continue
            last = [at_most(n + 1, line.high)] if _finite(line.high) else []
            world = line.others.given(at_most(line.low, n), *last)
            following = substituted(f, {n: n + 1}, world)
            if following is None or not world.defined(f):
                continue
            change = simplified(following, world) - simplified(f, world)
            if (first := substituted(f, {n: line.low}, line.others)) is not None:
                start = Goal(Comparison(first, op), line.others)
                yield Reduction("induction", [start, Goal(at_most(0, change), world)])
                step = Goal(Comparison(following, op), world.given(goal))
                yield Reduction("induction", [start, step])
            if not last and not world.seems_false(at_most(change, 0)):
                end = limit_along(f, Path(n, sp.oo), line.others, budget)
                if end is not None and not end.has(*INFINITIES):
                    goals = [
                        Goal(at_most(0, end), line.others),
                        Goal(Comparison(-change, op), world),
                    ]
                    yield Reduction("decrease to a limit", goals)
