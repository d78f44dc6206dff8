"""The entry point: prove a relation between real scalars from named facts.

The search tries signs, identities and the algebraic methods on each goal, then reductions to
simpler goals. A goal that fails at a sampled point is dropped at once, so that failing is cheap.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

import sympy as sp
from sympy.logic.boolalg import Boolean

from theorycheck.budget import Budget, OutOfBudget
from theorycheck.scalars.calculus.forms import core, is_transcendental
from theorycheck.scalars.calculus.intervals import is_positive, is_positive_on_box
from theorycheck.scalars.calculus.monotonicity import by_derivatives, by_induction
from theorycheck.scalars.facts import (
    Comparison,
    Fact,
    Formula,
    Junction,
    Names,
    connected,
    fresh_symbol,
    negation,
    normal_form,
    symbols_of,
)
from theorycheck.scalars.identities import cancels
from theorycheck.scalars.polynomial.attempts import SMALL_SYSTEM, by_algebra
from theorycheck.scalars.ranges import INF
from theorycheck.scalars.reductions import (
    Goal,
    Reduction,
    by_branches,
    by_collecting,
    by_elimination,
    by_first_integer,
    by_logarithms,
    by_zero_base,
)
from theorycheck.scalars.rewriting import simplified
from theorycheck.scalars.signs import Signs

DEEPEST = 7
MOST_SYMBOLS = 6  # for the methods of calculus
FEW_FACTS = 12  # beyond this, calculus is for transcendental goals only
IDENTITY_UNITS = 200
SHARE = 0.6  # of what is left, for one reduction among alternatives
_NEEDS_SEARCH = (sp.Abs, sp.Max, sp.Min, sp.sign, sp.Piecewise, sp.atan, sp.asin, sp.acos)


def prove(
    goal: Boolean, facts: Sequence[Fact], budget: Budget, calculus: bool = True
) -> list[str] | None:
    """The names of the facts, lemmas and methods in a proof, or None if none was found."""
    with suppress(OutOfBudget):
        names = _Search(calculus).show(normal_form(goal), Signs(facts), budget, 0)
        if names is not None:
            cited = dict.fromkeys(fact.name for fact in facts if fact.name in names)
            return [name for name in (*cited, *sorted(names - cited.keys())) if name]
    return None


def is_zero(e: sp.Expr, signs: Signs) -> bool:
    """Whether `e` is proved to vanish: by normal form, then by cases or by its derivative."""
    e = sp.S(e)
    if cancels(e, signs):
        return True
    if e.has(*_NEEDS_SEARCH):
        with suppress(OutOfBudget):
            claim = Comparison(e, "==")
            return _Search(True).show(claim, signs, Budget(IDENTITY_UNITS), 1) is not None
    return False


class _Search:
    def __init__(self, calculus: bool) -> None:
        self._calculus = calculus
        self._tried: dict[tuple[Formula, tuple[Fact, ...]], Names | None] = {}

    def show(self, claim: Formula, signs: Signs, budget: Budget, depth: int) -> Names | None:
        key = (claim, signs.facts)
        if key not in self._tried:
            self._tried[key] = None
            budget.spend(1)
            names = signs.structural.why(claim)
            if names is None and not signs.seems_false(claim):
                names = self._show(claim, signs, budget, depth)
            self._tried[key] = names
        return self._tried[key]

    def _show(self, claim: Formula, signs: Signs, budget: Budget, depth: int) -> Names | None:
        if isinstance(claim, Junction):
            if claim.op == "and":
                return self._all([Goal(part, signs) for part in claim.parts], budget, depth)
            if (names := by_algebra(claim, signs, budget, patient=not depth).core) is not None:
                return names
            return self._any(_alternatives(claim.parts, signs), budget, depth)
        near = connected(signs.facts, symbols_of(claim))
        if claim.op == "==" and cancels(claim.gap, signs):
            return frozenset()
        if claim.op == "==" and (len(near) > SMALL_SYSTEM or is_transcendental(claim.gap)):
            sides = [Goal(Comparison(way * claim.gap, ">="), signs) for way in (1, -1)]
            return self._all(sides, budget, depth)
        analytic = self._calculus and is_transcendental(claim.gap) and len(near) <= SMALL_SYSTEM
        names = None
        with suppress(OutOfBudget):
            share = budget.share(budget.left * (0.8 if self._calculus else 1))
            answer = by_algebra(claim, signs, share, patient=not analytic and depth <= 1)
            if answer.in_integers and not is_transcendental(claim.gap):
                return None  # z3 saw all there is to the claim, and found that it fails
            names = answer.core
        if names is None and depth < DEEPEST:
            names = self._reduce(claim, signs, budget, depth)
            if names is not None:  # the reductions do not track which facts they needed
                names |= {fact.name for fact in near if len(near) <= SMALL_SYSTEM}
        if names is None and analytic and not depth:
            names = by_algebra(claim, signs, budget).core
        return names

    def _reduce(self, claim: Comparison, signs: Signs, budget: Budget, depth: int) -> Names | None:
        if claim.op == "!=":
            sides = [Comparison(way * claim.gap, ">") for way in (1, -1)]
            return self._any(_alternatives(sides, signs), budget, depth)
        if not self._calculus:
            return None
        plain = Comparison(simplified(claim.gap, signs), claim.op)
        for cases in by_branches(plain, signs):
            return self._all(cases.goals, budget, depth + 1)
        if (
            claim.op == "=="
            or not signs.defined(plain.gap)
            or len(symbols_of(plain)) > MOST_SYMBOLS
        ):
            return None
        crowded = len(connected(signs.facts, symbols_of(claim))) > FEW_FACTS
        if crowded and not is_transcendental(plain.gap):
            return None
        for step in chain(by_elimination(plain, signs), by_zero_base(plain, signs)):
            if (names := self._any([step], budget, depth)) is not None:
                return names
        smaller = Comparison(core(plain.gap, signs, claim.op == ">"), claim.op)
        easier = symbols_of(smaller) < symbols_of(plain) or (
            is_transcendental(claim.gap) and not is_transcendental(smaller.gap)
        )
        if easier and (names := self.show(smaller, signs, budget, depth + 1)) is not None:
            return names
        forms = list(dict.fromkeys([plain, smaller]))
        if _by_intervals(forms, signs, budget):
            return frozenset(["interval arithmetic"])
        return self._any(_analytic_steps(forms, signs, budget), budget, depth)

    def _all(self, goals: Sequence[Goal], budget: Budget, depth: int) -> Names | None:
        budget.spend(len(goals))
        if any(goal.signs.seems_false(goal.claim) for goal in goals):
            return None
        found: Names = frozenset()
        for goal in goals:
            if (names := self.show(goal.claim, goal.signs, budget, depth)) is None:
                return None
            found |= names
        return found

    def _any(self, steps: Iterable[Reduction], budget: Budget, depth: int) -> Names | None:
        for step in steps:
            budget.spend(1)
            with suppress(OutOfBudget):
                names = self._all(step.goals, budget.share(budget.left * SHARE), depth + 1)
                if names is not None:
                    return names | {step.method}
        return None


def _alternatives(parts: Sequence[Formula], signs: Signs) -> Iterator[Reduction]:
    for part in reversed(parts):
        others = [negation(other) for other in parts if other is not part]
        yield Reduction("", [Goal(part, signs.given(*others))])


def _analytic_steps(forms: list[Comparison], signs: Signs, budget: Budget) -> Iterator[Reduction]:
    yield from by_logarithms(forms[0], signs)
    yield from by_collecting(forms[0], signs)
    if forms[0].gap.has(sp.gamma, sp.polygamma):
        yield from by_induction(forms[0], signs, budget)
    for form in forms:
        yield from by_derivatives(form, signs, budget)
    yield from by_induction(forms[0], signs, budget)
    yield from by_first_integer(forms[0], signs)


def _by_intervals(forms: list[Comparison], signs: Signs, budget: Budget) -> bool:
    for form in reversed(forms):
        box = {x: signs.bounds.of(x) for x in sp.ordered(symbols_of(form))}
        with suppress(OutOfBudget):
            share = budget.share(budget.left * SHARE)
            if len(box) == 1:
                [(x, values)] = box.items()
                t = fresh_symbol(box)
                if is_positive(form.gap.xreplace({x: t}), t, values, form.op == ">", share):
                    return True
            elif 1 < len(box) <= 3 and all(-INF < v.low <= v.high < INF for v in box.values()):
                return is_positive_on_box(form.gap, box, share)
    return False
