"""Limits, and relations that hold eventually, for every allowed value of the parameters."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import sympy as sp
from flint import arb, ctx
from sympy.logic.boolalg import Boolean

from theorycheck.budget import Budget, OutOfBudget
from theorycheck.scalars.balls import enclosure
from theorycheck.scalars.facts import TRUE, Fact, connected, normal_form, symbols_of
from theorycheck.scalars.identities import cancels
from theorycheck.scalars.limits.approach import (
    INFINITIES,
    Path,
    by_cases,
    joint_condition,
    limit_along,
    parameter_signs,
)
from theorycheck.scalars.limits.gruntz import Unsupported
from theorycheck.scalars.signs import Signs

DoesNotExist = sp.Symbol("a limit that does not exist")


def paths(variable: sp.Symbol, target: sp.Expr, side: str, signs: Signs) -> list[Path]:
    """The sides from which the variable can come. An integer comes only to infinity."""
    target = sp.S(target)
    if target in INFINITIES:
        return [Path(variable, target)]
    if variable.is_integer or target.has(variable) or not signs.defined(target):
        return []
    barred = {"+": signs.nonnegative(target - variable), "-": signs.nonnegative(variable - target)}
    return [Path(variable, target, own) for own in side or "+-" if side or not barred[own]]


def limit(
    e: sp.Expr,
    variable: sp.Symbol,
    target: sp.Expr,
    side: str,
    facts: Sequence[Fact],
    budget: Budget,
) -> sp.Expr | None:
    """The limit, which may be infinite or a Piecewise; `DoesNotExist` if the two sides differ."""
    e, everything = sp.S(e), Signs(facts)
    signs = parameter_signs(everything, variable)
    values = []
    with suppress(OutOfBudget):
        for path in paths(variable, target, side, everything):
            value = limit_along(e, path, signs, budget)
            if value is None or not _plausible(e, path, value, signs):
                return None
            values.append(value)
        if len(set(values)) <= 1:
            return values[0] if values else None
        right, left = values
        # A fact about the variable might bar one side in a way that `paths` did not see.
        both_sides = all(
            _allowed(everything, Path(variable, sp.S(target), s), budget) for s in "+-"
        )
        if right.has(*INFINITIES) or left.has(*INFINITIES):
            return DoesNotExist if both_sides and not (right + left).has(sp.Piecewise) else None
        if cancels(right - left, signs):
            return right
        if both_sides and signs.nonzero(right - left):
            return DoesNotExist
    return None


def _allowed(signs: Signs, path: Path, budget: Budget) -> bool:
    """Whether the facts about the variable hold all along the end of the path."""
    own = [f.relation for f in signs.facts if path.variable in symbols_of(normal_form(f.relation))]
    return all(holds_along(relation, path, signs, budget) for relation in own)


def holds_along(relation: Boolean, path: Path, signs: Signs, budget: Budget) -> bool:
    formula = normal_form(relation)
    with suppress(Unsupported):
        cases = by_cases(
            lambda near: near.holds(formula),
            set(symbols_of(formula)),
            path,
            parameter_signs(signs, path.variable),
            budget,
        )
        return all(case.result for case in cases)
    return False


def eventually(
    relation: Boolean,
    variable: sp.Symbol,
    target: sp.Expr,
    side: str,
    facts: Sequence[Fact],
    budget: Budget,
) -> bool:
    """Whether it is proved to hold near the target. How near may depend on the parameters."""
    signs = Signs(facts)
    routes = paths(variable, target, side, signs)
    with suppress(OutOfBudget):
        return bool(routes) and all(holds_along(relation, path, signs, budget) for path in routes)
    return False


def when_eventually(
    relation: Boolean,
    variable: sp.Symbol,
    generic: frozenset[sp.Symbol],
    facts: Sequence[Fact],
    budget: Budget,
) -> list[Boolean] | None:
    """The disjoint cases in which it holds for all large values. In the others it then fails.

    A null set of values of the `generic` parameters is left out.
    """
    formula, signs = normal_form(relation), parameter_signs(Signs(facts), variable)
    with suppress(OutOfBudget, Unsupported):
        cases = by_cases(
            lambda near: near.holds(formula),
            set(symbols_of(formula)),
            Path(variable, sp.oo),
            signs,
            budget,
            generic=generic,
        )
        return [joint_condition(case.conditions) for case in cases if case.result]
    return None


def _plausible(e: sp.Expr, path: Path, value: sp.Expr, signs: Signs) -> bool:
    """A cross-check: at sampled parameters, a visible error must shrink far along the path."""
    parameters = (e.free_symbols | path.target.free_symbols) - {path.variable}
    for point in signs.samples.points(connected(signs.facts, parameters), TRUE, parameters)[:2]:
        values = {symbol: arb(number) for symbol, number in point.items()}
        errors = []
        with ctx.workprec(3000):
            expected = enclosure(value, values)
            for distance in (10**20, 10**300):
                values[path.variable] = enclosure(path.at(sp.Integer(distance)), values)
                errors.append(abs(enclosure(e, values) - expected))
        if errors[1] > 1e-6 and errors[1] >= errors[0] * 0.999 and errors[1] < 2 * errors[0]:
            return False
    return True
