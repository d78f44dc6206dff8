"""Deciding a claim at one point, hypotheses included, in exact or ball arithmetic."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np
from flint import arb, ctx

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Counterexample
from theorycheck.claims.evidence import Shown
from theorycheck.evaluate import Exact, NoValue, TooLarge
from theorycheck.refute import forms, supports
from theorycheck.refute.draws import Point
from theorycheck.refute.sampler import COARSE, FINE, GRAINS, Instance, Sampler
from theorycheck.refute.truth import truth, without_roots
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Number, Undefined, Unknown

PRECISIONS = (192, 4096)


class Outcome(Enum):
    FAILS = auto()
    HOLDS = auto()
    """Or its sides agree as far as narrow balls can tell."""
    OUTSIDE = auto()
    """A hypothesis is not met, a side is undefined, or the point has probability zero."""
    UNKNOWN = auto()


@dataclass(frozen=True)
class Finding:
    outcome: Outcome
    sampler: Sampler
    point: Point
    instance: Instance | None = None
    """Present only if every hypothesis certainly holds."""
    why: str = ""


def examine(sampler: Sampler, point: Point, budget: Budget, gap: float | None = None) -> Finding:
    """`gap` is the violation that floats claim to see. If there is one, no effort is spared."""
    for grain in (COARSE, FINE):
        for bits in PRECISIONS if gap is not None else PRECISIONS[:1]:
            finding, rounded, hopeless = _examine(sampler, point, budget, grain, bits, gap)
            if finding.outcome is not Outcome.UNKNOWN or hopeless:
                break
        settled = finding.outcome is Outcome.HOLDS and gap is None
        if finding.outcome is Outcome.FAILS or settled or not rounded:
            break
    return finding


def coarsest(finding: Finding, budget: Budget) -> Finding:
    """The same counterexample, with its roots rounded as coarsely as it can bear."""
    for grain in GRAINS[:-1] if finding.instance is not None and finding.instance.rounded else ():
        found = _examine(finding.sampler, finding.point, budget, grain, PRECISIONS[0], None)[0]
        if found.outcome is Outcome.FAILS:
            return found
    return finding


def _examine(
    sampler: Sampler, point: Point, budget: Budget, grain: int, bits: int, gap: float | None
) -> tuple[Finding, bool, bool]:
    """The finding, whether a finer grain could change it, and whether more bits could not."""
    statement, rounded, verified = sampler.claim.statement, False, None
    try:
        instance = sampler.exact(point, budget, grain, bits)
        rounded = instance.rounded
        if not all(map(instance.meets, sampler.hypotheses)):
            return Finding(Outcome.OUTSIDE, sampler, point), rounded, False
        around = neighbourhood(sampler, instance)
        if around is None:
            return Finding(Outcome.OUTSIDE, sampler, point), rounded, False
        verified = instance
        holds = truth(instance.scope, statement)
        if holds is None and statement.op is T.NE and T.EQ(*statement.args) in sampler.hypotheses:
            holds = False
        # The sides of a true equation overlap at any precision, so only a gap calls for more.
        pressing = gap is not None and (gap > 0 or statement.op is not T.EQ)
        if (
            holds is None
            and pressing
            and not _distance(instance.scope, statement) < (gap or 0) / 10
        ):
            raise Unknown("the balls are too wide")
        outcome = Outcome.FAILS if holds is False else Outcome.HOLDS
        if holds is False and around is not instance.scope:
            outcome = _fails_throughout(around, statement)
        return Finding(outcome, sampler, point, instance), rounded, False
    except Undefined:
        return Finding(Outcome.OUTSIDE, sampler, point), rounded, False
    except Unknown as error:
        finding = Finding(Outcome.UNKNOWN, sampler, point, verified, str(error))
        return finding, rounded, isinstance(error, NoValue | TooLarge)


def _distance(scope: Exact, relation: T.Term) -> float:
    """A bound on the amount by which a relation fails, given that the balls cannot tell."""
    smaller, larger = T.oriented(relation).args
    difference = scope.value(smaller - larger)
    if relation.op is not T.EQ and not smaller.is_scalar:
        with ctx.workprec(scope.bits):
            above = numbers.maximum(matrices.eigenvalues(difference)[0], numbers.ZERO)
            difference = np.append(difference - difference.T, above)
    return max(float(arb(x).abs_upper()) for x in difference.flat)


def _fails_throughout(around: Exact, statement: T.Term) -> Outcome:
    try:
        return Outcome.FAILS if truth(around, statement) is False else Outcome.OUTSIDE
    except Unknown as error:
        if type(error) is not Unknown or forms.has_any(statement, {T.ARGMIN}):
            raise
        return Outcome.OUTSIDE


def neighbourhood(sampler: Sampler, instance: Instance) -> Exact | None:
    """A scope in which the random symbols fill a set of positive probability around the instance.

    None if the hypotheses do not hold throughout it.
    """
    scope, moved = instance.scope, []
    implied: set[T.Term] = set()
    with ctx.workprec(scope.bits):
        for symbol in sampler.drawn:
            law = supports.scalar_law(symbol)
            if T.FAMILIES[law.op].discrete:
                continue
            centre = instance.values[symbol]
            if law.op is T.NORMAL:
                # The support is the mean plus the range of the covariance, and moves with both.
                times = np.multiply if law.is_scalar else matrices.product
                mean, covariance = map(instance.scope.value, law.args)
                weights = _widened(times(matrices.pseudo_inverse(covariance), centre - mean), scope)
                value = scope.value(law.args[0]) + times(scope.value(law.args[1]), weights)
                implied.update(supports.support_conditions(symbol))
            else:
                value = _widened(centre, scope)
            scope = scope.given({symbol: matrices.entrywise(numbers.tightened)(value)})
            moved.append(symbol)
    affected = (h for h in sampler.hypotheses if h not in implied and not h.free.isdisjoint(moved))
    try:
        return scope if all(truth(scope, hypothesis) for hypothesis in affected) else None
    except Unknown as error:
        if type(error) is not Unknown:
            raise
        return None


def _widened(x: matrices.Matrix, scope: Exact) -> matrices.Matrix:
    share = arb(2) ** (-scope.bits // 2)
    return matrices.entrywise(lambda y: y + arb(0, share * (arb(y).abs_upper() + (y == 0))))(x)


def shown_number(x: Number, digits: int = 6) -> str:
    if numbers.is_exact(x) and x.height_bits() <= 1100:
        return str(x)
    if arb(x).is_exact() and not arb(x).is_finite():
        return f"≈{float(x)}"  # Arb would print either infinity as the whole line
    return "≈" + (arb(0) if arb(x).contains(0) else arb(x).mid()).str(digits, radius=False)


def shown(value: Any, digits: int = 6) -> Shown:
    if not isinstance(value, np.ndarray):
        return value.shown()
    if value.shape == (1, 1):
        return shown_number(value[0, 0], digits)
    return [[shown_number(x, digits) for x in row] for row in value]


def shown_values(instance: Instance) -> dict[str, Shown]:
    """By name, with the integers first. An array is shown as one, even if it has a single entry."""
    values: dict[str, Shown] = {}
    for symbol in sorted(instance.values, key=lambda symbol: not forms.is_integer(symbol)):
        value = instance.values[symbol]
        text = numbers.integer(value[0, 0]) if forms.is_integer(symbol) else shown(value)
        single = isinstance(text, str) and isinstance(value, np.ndarray) and not symbol.is_scalar
        values[T.name_of(symbol)] = [[str(text)]] if single else text
    return values


def failing_part(scope: Exact, statement: T.Term) -> tuple[Exact, T.Term, list[str]]:
    """The first relation that fails, with the indices at which it does."""
    cases: Any = ()
    if statement.op is T.FOR_ALL:
        cases = ((inner, statement.args[3]) for inner in scope.over(*statement.args[:3]))
    elif statement.op is T.AND:
        cases = ((scope, part) for part in statement.args)
    for inner, part in cases:
        if inner.attempt(part) is False:
            index = statement.args[0]
            place = [] if inner is scope else [f"{index} = {inner.whole(index)}"]
            inner, relation, places = failing_part(inner, part)
            return inner, relation, place + places
    return scope, statement, []


def counterexample(finding: Finding) -> Counterexample:
    instance, statement = finding.instance, without_roots(finding.sampler.claim.statement)
    assert finding.outcome is Outcome.FAILS and instance is not None
    instance.scope.budget.left = np.inf  # showing it repeats little, and must not be cut short
    scope, relation, places = failing_part(instance.scope, statement)
    notes = [f"at {', '.join(places)}"] if places else []
    sides = list(map(scope.value, relation.args)) if relation.op in T.RELATIONS else []
    left: Shown = "false"
    right: Shown = "true"
    with ctx.workprec(scope.bits):
        for digits in (6, 12, 24, 48) if sides else ():
            left, right = (shown(side, digits) for side in sides)
            apart = abs(sides[0] - sides[1]) * 10 ** (digits - 2) > abs(sides[0]) + abs(sides[1])
            if apart.any():
                break
    if any(not T.FAMILIES[supports.scalar_law(s).op].discrete for s in finding.sampler.drawn):
        notes.append("it fails throughout a neighbourhood, which has positive probability")
    minimisers = (t for t in T.subterms(statement) if t.op is T.ARGMIN and t.free <= statement.free)
    derived = {}
    for minimiser in minimisers:
        try:
            derived[str(minimiser.data)] = shown(scope.value(minimiser))
        except (Undefined, Unknown):
            continue  # it lies in a case that was not taken
    arrays = [*sides, *(v for v in instance.values.values() if isinstance(v, np.ndarray))]
    exact = all(map(matrices.is_exact, arrays))
    return Counterexample(
        shown_values(instance),
        left,
        right,
        "exact arithmetic" if exact else "ball arithmetic",
        derived=derived,
        notes=tuple(notes),
    )
