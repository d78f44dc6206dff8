"""Steps that replace a goal by simpler goals: cases, substitutions and logarithms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import sympy as sp

from theorycheck.scalars.bounds import declared_range
from theorycheck.scalars.calculus.forms import core, logarithm_of_ratio
from theorycheck.scalars.facts import (
    TRUE,
    Comparison,
    Fact,
    Formula,
    all_of,
    below,
    conjuncts,
    fresh_symbol,
    mapped,
    negation,
    normal_form,
    symbols_of,
)
from theorycheck.scalars.identities import affine, solved, substituted
from theorycheck.scalars.ranges import INF, Range
from theorycheck.scalars.rewriting import branches, simplified
from theorycheck.scalars.signs import Signs


@dataclass(frozen=True)
class Goal:
    claim: Formula
    signs: Signs


@dataclass(frozen=True)
class Reduction:
    """If all of these goals hold, so does the goal that they came from."""

    method: str
    goals: Sequence[Goal]


def within(x: sp.Expr, values: Range) -> Formula:
    sides = ((x, values), (-x, values.scaled(-1)))
    return all_of(
        *(
            Comparison(e - sp.Rational(side.low), ">" if side.low_open else ">=")
            for e, side in sides
            if abs(side.low) != INF
        )
    )


def rewritten(goal: Comparison, signs: Signs, x: sp.Symbol, value: sp.Expr) -> Goal | None:
    """The goal and the facts with x replaced by a defined expression that equals it."""
    if not signs.defined(goal.gap):
        return None

    def replaced(comparison: Comparison) -> Formula:
        if not comparison.gap.has(x):
            return comparison
        usable = signs.defined(comparison.gap)
        return Comparison(comparison.gap.xreplace({x: value}), comparison.op) if usable else TRUE

    facts = [Fact(mapped(normal_form(fact.relation), replaced), fact.name) for fact in signs.facts]
    return Goal(replaced(goal), Signs([*facts, Fact(within(value, declared_range(x)))]))


def by_branches(goal: Comparison, signs: Signs) -> Iterator[Reduction]:
    """Cases of the innermost absolute value, maximum, minimum, sign or Piecewise."""
    for part in sp.postorder_traversal(goal.gap):
        cases = [(when, value) for when, value in branches(part)]
        exhaustive = not isinstance(part, sp.Piecewise) or part.args[-1].cond is sp.true
        if cases and exhaustive and not any(signs.holds(when) for when, _ in cases):
            worlds = [signs.given(when) for when, _ in cases if not signs.holds(negation(when))]
            claims = [Comparison(simplified(goal.gap, world), goal.op) for world in worlds]
            yield Reduction("cases", list(map(Goal, claims, worlds)))
            return


def by_zero_base(goal: Comparison, signs: Signs) -> Iterator[Reduction]:
    """A power whose base may be zero has no logarithm, so treat that case apart."""
    for power in sp.ordered(goal.gap.atoms(sp.Pow)):
        base = power.base
        if power.exp.is_Integer or signs.positive(base) or not signs.nonnegative(base):
            continue
        factors = [factor.as_base_exp()[0] for factor in sp.Mul.make_args(base)]
        for zero in factors:
            if not signs.nonzero(zero) and signs.nonnegative(zero):
                worlds = (signs.given(Comparison(zero, "==")), signs.given(below(0, zero)))
                yield Reduction("cases", [Goal(goal, world) for world in worlds])
                return


def by_elimination(goal: Comparison, signs: Signs) -> Iterator[Reduction]:
    """Use an equation to remove one of the goal's symbols."""
    for fact in reversed(signs.facts):
        for part in conjuncts(normal_form(fact.relation)):
            if isinstance(part, Comparison) and part.op == "==":
                for x in reversed(list(sp.ordered(symbols_of(part) & symbols_of(goal)))):
                    value = solved(part.gap, x, signs)
                    if value is not None and (found := rewritten(goal, signs, x, value)):
                        yield Reduction(fact.name, [found])
                        return


def by_logarithms(goal: Comparison, signs: Signs) -> Iterator[Reduction]:
    for form in dict.fromkeys([goal.gap, core(goal.gap, signs, strict=True)]):
        if (logarithm := logarithm_of_ratio(form, signs)) is not None:
            yield Reduction("taking logarithms", [Goal(Comparison(logarithm, goal.op), signs)])
            return


def by_collecting(goal: Comparison, signs: Signs) -> Iterator[Reduction]:
    """A new variable, such as t/σ, in which the goal has fewer symbols."""
    symbols = symbols_of(goal)
    for x, scale, shift in dict.fromkeys(_changes_of_variable(goal.gap, signs)):
        if not (signs.defined(scale) and signs.defined(shift)):
            continue
        positive = signs.structural.positive((x - shift) / scale)
        u = fresh_symbol(symbols | signs.symbols, **({"positive": True} if positive else {}))
        found = rewritten(goal, signs, x, scale * u + shift)
        if found and isinstance(found.claim, Comparison):
            world = found.signs.given(within(u, signs.bounds.of((x - shift) / scale)))
            if world.defined(found.claim.gap):
                smaller = core(found.claim.gap, world, goal.op == ">")
                if len(smaller.free_symbols) < len(symbols):
                    yield Reduction("substitution", [Goal(Comparison(smaller, goal.op), world)])
                    return


def _changes_of_variable(e: sp.Expr, signs: Signs) -> Iterable[tuple[sp.Symbol, sp.Expr, sp.Expr]]:
    inner = [f.args[-1] for f in e.atoms(sp.Function) if isinstance(f.args[-1], sp.Expr)]
    inner += [power.base for power in e.atoms(sp.Pow) if not power.exp.is_Integer]
    for argument in sp.ordered({a for a in inner if len(a.free_symbols) > 1}):
        for x in sp.ordered(s for s in argument.free_symbols if not s.is_integer):
            for term in sp.Add.make_args(argument):
                rest, own = term.as_coeff_Mul()[1].as_independent(x, as_Add=False)
                base, power = own.as_base_exp()
                if base == x and power.is_Rational and rest.free_symbols and signs.positive(rest):
                    yield x, rest ** (-1 / power), sp.S.Zero
            if (line := affine(argument, x)) and signs.nonzero(line[0]):
                yield x, 1 / line[0], -line[1] / line[0]
    symbols = list(sp.ordered(e.free_symbols))
    for x, y in permutations(symbols, 2) if len(symbols) <= 3 else ():
        if not x.is_integer:
            yield (x, y, sp.S.Zero) if signs.positive(y) else (x, sp.S.One, y)


def by_first_integer(goal: Comparison, signs: Signs) -> Iterator[Reduction]:
    """A claim about integers may fail for the reals between the first few."""
    for n in sp.ordered(x for x in symbols_of(goal) if x.is_integer):
        if abs(first := signs.bounds.of(n).low) != INF:
            value = substituted(goal.gap, {n: sp.Integer(first)}, signs)
            if value is not None and (start := rewritten(goal, signs, n, sp.Integer(first))):
                yield Reduction("cases", [start, Goal(goal, signs.given(below(first, n)))])
