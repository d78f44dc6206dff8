"""O, o and Θ, from the limit of a ratio in every case of the parameters."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

import sympy as sp

from theorycheck.budget import Budget, OutOfBudget
from theorycheck.scalars.facts import (
    TRUE,
    Fact,
    all_of,
    connected,
    normal_form,
    symbols_of,
)
from theorycheck.scalars.limits.approach import (
    INFINITIES,
    Approach,
    Path,
    by_cases,
    parameter_signs,
)
from theorycheck.scalars.limits.gruntz import Unsupported
from theorycheck.scalars.limits.questions import paths
from theorycheck.scalars.ranges import closed
from theorycheck.scalars.signs import Signs

ZERO, FINITE, INFINITE = "tends to 0", "has a finite limit other than 0", "diverges"
BOUNDED = "stays bounded"
_ENOUGH = {"O": {ZERO, FINITE, BOUNDED}, "o": {ZERO}, "Theta": {FINITE}}
_SIMPLE_VALUES = tuple(map(sp.Rational, ("1", "2", "1/2", "0", "-1", "3", "1/4")))
MOST_WITNESSES = 60


def compare_growth(
    kind: str,
    a: sp.Expr,
    b: sp.Expr,
    variable: sp.Symbol,
    target: sp.Expr,
    side: str,
    facts: Sequence[Fact],
    budget: Budget,
) -> tuple[bool, str] | None:
    """Whether a = O(b), o(b) or Theta(b), with the reason; None if neither is proved."""
    a, b, everything = sp.S(a), sp.S(b), Signs(facts)
    signs = parameter_signs(everything, variable)
    routes = paths(variable, target, side, everything)
    seen: set[str] = set()
    with suppress(OutOfBudget):
        for path in routes:
            try:
                cases = by_cases(
                    lambda near: _behaviour(near, a, b, kind),
                    a.free_symbols | b.free_symbols,
                    path,
                    signs,
                    budget,
                )
            except Unsupported:
                return _refutation(kind, a, b, path, everything, budget)
            for case in cases:
                if case.result not in _ENOUGH[kind]:
                    narrowed = everything.given(*case.conditions)
                    return _refutation(kind, a, b, path, narrowed, budget)
                seen.add(case.result)
        if routes:
            return True, f"the ratio of the two sides {seen.pop() if len(seen) == 1 else BOUNDED}"
    return None


def _behaviour(near: Approach, a: sp.Expr, b: sp.Expr, kind: str) -> str:
    if near.sign(b) == 0:
        if near.sign(a) != 0:
            return INFINITE
        return FINITE if kind == "Theta" else ZERO  # 0 is O, o and Θ of 0
    near.bounds(a)  # the quotient might cancel a part that is undefined
    if kind == "O":
        ends = near.limits_of_bounds(a / b)
        if len(ends) > 1 and not any(end in INFINITIES for end in ends):
            return BOUNDED
    ratio = near.limit(a / b)
    if ratio in INFINITIES:
        return INFINITE
    if kind == "O" and ratio.free_symbols:
        return BOUNDED
    return ZERO if near.sign(ratio) == 0 else FINITE


def _refutation(
    kind: str, a: sp.Expr, b: sp.Expr, path: Path, signs: Signs, budget: Budget
) -> tuple[bool, str] | None:
    """Rational parameters for which the facts eventually hold and the rate fails."""
    own = a.free_symbols | b.free_symbols | path.target.free_symbols | {path.variable}
    facts = connected(signs.facts, own)
    hypotheses = all_of(*(normal_form(fact.relation) for fact in facts))
    parameters = list(sp.ordered((own | symbols_of(hypotheses)) - {path.variable}))

    def verdict(near: Approach) -> str | None:
        return _behaviour(near, a, b, kind) if near.holds(hypotheses) else None

    for values in _witnesses(parameters, signs):
        budget.spend(2)
        with suppress(Unsupported):
            fixed = Path(path.variable, path.target.xreplace(values), path.side)
            [case] = by_cases(verdict, own, fixed, Signs(), budget, fixed=values)
            if case.result is not None and case.result not in _ENOUGH[kind]:
                where = ", ".join(f"{symbol} = {value}" for symbol, value in values.items())
                sided = "" if path.target.is_infinite else "⁺" if path.side == "+" else "⁻"
                goal = f"{fixed.target}{sided}".replace("oo", "∞")
                text = f"as {path.variable} → {goal} the ratio of the two sides {case.result}"
                return False, f"with {where}, {text}" if where else text
    return None


def _witnesses(parameters: list[sp.Symbol], signs: Signs) -> list[dict[sp.Symbol, sp.Expr]]:
    """Simple values first, then sampled ones. Each respects what its symbol declares."""
    choices = [
        [value for value in _SIMPLE_VALUES if _fits(symbol, value, signs)] for symbol in parameters
    ]
    simple = [dict(zip(parameters, row, strict=True)) for row in islice(product(*choices), 2000)]
    simple.sort(key=lambda values: sum(map(_SIMPLE_VALUES.index, values.values())))
    sampled = [
        {s: sp.Rational(Fraction(number).limit_denominator(100)) for s, number in point.items()}
        for point in signs.samples.points(connected(signs.facts, parameters), TRUE, parameters)[:5]
    ]
    found = simple[:MOST_WITNESSES] + sampled
    return [values for values in found if all(_fits(*pair, signs) for pair in values.items())]


def _fits(symbol: sp.Symbol, value: sp.Expr, signs: Signs) -> bool:
    point = closed(Fraction(value.p, value.q), Fraction(value.p, value.q))
    declared = all(getattr(value, f"is_{k}") == v for k, v in symbol.assumptions0.items())
    return declared and point.meet(signs.bounds.of(symbol)) is point
