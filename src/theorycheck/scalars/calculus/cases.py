"""What sums and integrals share: cases of the parameters, and candidates from SymPy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

import sympy as sp

from theorycheck.budget import Budget, OutOfBudget, processor_limit
from theorycheck.scalars.facts import NOT_REAL, Comparison, negation
from theorycheck.scalars.identities import cancels, solved, substituted
from theorycheck.scalars.limits.approach import piecewise
from theorycheck.scalars.rewriting import with_same_sign
from theorycheck.scalars.signs import Signs

LIBRARY_SECONDS = 3
LIBRARY_UNITS = 20
Part = TypeVar("Part")


def in_cases(
    options: Sequence[Sequence[Comparison]],
    compute: Callable[[Signs], sp.Expr | None],
    signs: Signs,
) -> sp.Expr | None:
    """A value under each of some conditions that cover everything, joined into one expression."""
    possible = [case for case in options if not any(signs.holds(negation(c)) for c in case)]
    worlds = [signs.given(*case) for case in possible]
    values = []
    for world in worlds:
        if (value := compute(world)) is None:
            return None
        values.append(value)
    for value in values:
        if all(_same(value, own, world) for own, world in zip(values, worlds, strict=True)):
            return value
    return piecewise(possible, values) if values else None


def _same(a: sp.Expr, b: sp.Expr, signs: Signs) -> bool:
    if a == b:
        return True
    return signs.defined(a) and signs.defined(b) and cancels(with_equation(a - b, signs), signs)


def with_equation(e: sp.Expr, signs: Signs, keep: Sequence[sp.Symbol] = ()) -> sp.Expr:
    """A defined expression with one symbol removed by the newest equation among the facts."""
    for fact in reversed(signs.facts):
        equation = fact.relation
        if isinstance(equation, Comparison) and equation.op == "==":
            for x in sp.ordered(equation.gap.free_symbols & e.free_symbols - set(keep)):
                if (value := solved(equation.gap, x, signs)) is not None:
                    found = substituted(e, {x: value}, signs)
                    return e if found is None else found
    return e


def zero_or_not(candidate: sp.Expr, x: sp.Symbol, signs: Signs) -> list[list[Comparison]]:
    """Cases for a denominator without x that may vanish, such as 1 − r in a geometric sum."""
    for power in sp.ordered(candidate.atoms(sp.Pow)):
        if power.exp.is_Integer and power.exp < 0:
            for factor in sp.Mul.make_args(sp.factor(power.base)):
                base = factor.base if factor.is_Pow and factor.exp.is_Integer else factor
                zero = Comparison(with_same_sign(base), "==")
                if not (base.has(x) or signs.holds(zero) or signs.holds(negation(zero))):
                    return [[zero], [Comparison(zero.gap, "!=")]]
    return []


def proposed(call: Callable[[], sp.Expr], budget: Budget) -> list[sp.Expr]:
    """The real branches of SymPy's answer, the generic one first. They are yet to be verified."""
    budget.spend(LIBRARY_UNITS)
    try:
        with processor_limit(LIBRARY_SECONDS):
            answer = sp.piecewise_fold(call())
    except OutOfBudget:
        budget.spend(1000 * LIBRARY_SECONDS)
        return []
    except Exception:  # SymPy signals that it cannot do something with errors of many kinds
        return []
    pieces = [piece.expr for piece in answer.args] if isinstance(answer, sp.Piecewise) else [answer]
    usable = [p for p in pieces if not p.has(sp.Sum, sp.Integral, sp.Piecewise, *NOT_REAL)]
    return sorted(usable, key=lambda piece: -len(piece.free_symbols))


def powers_of(term: sp.Expr, x: sp.Symbol) -> tuple[sp.Expr, list[tuple[sp.Expr, sp.Expr]]]:
    """The factor of a product without x, and the base and exponent of each other factor."""
    constant, rest = term.as_independent(x, as_Add=False)
    return constant, [factor.as_base_exp() for factor in sp.Mul.make_args(rest) if factor != 1]


def total(parts: Sequence[Part], compute: Callable[[Part], sp.Expr | None]) -> sp.Expr | None:
    """The sum of a value for each part, if every part has one."""
    values = []
    for part in parts:
        if (value := compute(part)) is None:
            return None
        values.append(value)
    return sp.Add(*values)
