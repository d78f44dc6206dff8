"""Distribution functions of the named laws, with cases where a sign is not known."""

from __future__ import annotations

from collections.abc import Callable
from itertools import permutations
from typing import Any

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra.probability.laws import HALF, ZERO, Law
from theorycheck.algebra.probability.setting import Setting, Stuck
from theorycheck.algebra.sums import WRITTEN_OUT
from theorycheck.algebra.words import ONE, tidy
from theorycheck.scalars import Fact, Signs
from theorycheck.scalars.quotients import factored
from theorycheck.terms import Term

DEEPEST_CASES = 4


class Undecided(Exception):
    """Its argument is a relation to split on."""


def decided(signs: Signs, relation: Any) -> bool:
    """The truth of a relation. For use under `by_cases`, which tries both if it is not known."""
    if signs.holds(relation):
        return True
    if signs.holds(sp.Not(relation)):
        return False
    raise Undecided(relation)


def by_cases(
    setting: Setting, compute: Callable[[Signs], sp.Expr], chosen: tuple[Any, ...] = ()
) -> sp.Expr:
    algebra = setting.algebra
    algebra.budget.spend(3)
    try:
        return compute(Signs([*algebra.facts, *map(Fact, chosen)]) if chosen else algebra.signs)
    except Undecided as question:
        (relation,) = question.args
    if len(chosen) == DEEPEST_CASES:
        raise Stuck
    then, otherwise = (by_cases(setting, compute, (*chosen, r)) for r in (relation, ~relation))
    return sp.Piecewise((then, relation), (otherwise, True))


def unrounded(x: sp.Expr) -> tuple[sp.Expr, bool]:
    """A threshold c, and whether strictly, such that an integer is ≤ x just when it is below c."""
    for rounded in x.atoms(sp.floor, sp.ceiling):
        if (x - rounded).is_integer and not (x - rounded).has(rounded):
            is_ceiling = isinstance(rounded, sp.ceiling)
            return x - rounded + rounded.args[0] + int(is_ceiling), is_ceiling
    return x, False


def distribution(setting: Setting, signs: Signs, law: Law, x: sp.Expr, strict: bool) -> sp.Expr:
    """Pr(W < x) if `strict`, and otherwise Pr(W ≤ x)."""
    family, parameters, (low, high) = law.family, law.parameters, law.support
    x = tidy(x)
    if low == 0 and signs.holds(x <= 0 if strict or not law.is_discrete else x < 0):
        return ZERO
    if high != sp.oo and signs.holds(x > high if strict and law.is_discrete else x >= high):
        return ONE
    if family is T.NORMAL:
        return (1 + sp.erf(factored(tidy(x / sp.sqrt(2))))) / 2
    if family is T.LAPLACE:
        return 1 - sp.exp(-x) / 2 if decided(signs, x >= 0) else sp.exp(x) / 2
    if family is T.STUDENT and parameters == (1,):
        return HALF + sp.atan(x) / sp.pi
    if family is T.STUDENT and (x == 0 or x.could_extract_minus_sign()):
        return HALF if x == 0 else 1 - distribution(setting, signs, law, -x, strict)
    if family is T.GAMMA_LAW and parameters[0] in range(1, WRITTEN_OUT):
        series = sp.Add(*(x**j / sp.factorial(j) for j in range(parameters[0])))
        return 1 - sp.exp(-x) * series if decided(signs, x >= 0) else ZERO
    if family is T.BETA and 1 in parameters:
        inside = x ** parameters[0] if parameters[1] == 1 else 1 - (1 - x) ** parameters[1]
        return (inside if decided(signs, x <= 1) else ONE) if decided(signs, x >= 0) else ZERO
    if law.is_discrete:
        if high == 1:
            below = [k for k in (ZERO, ONE) if decided(signs, k < x if strict else k <= x)]
            return sp.Add(*map(law.density, below))
        x = sp.ceiling(x) - 1 if strict else sp.floor(x)
        if family is T.FAILURES:
            return 1 - (1 - parameters[0]) ** (x + 1) if decided(signs, x >= -1) else ZERO
        if x in range(WRITTEN_OUT) and (high == sp.oo or signs.nonnegative(high - x)):
            return sp.Add(*(sp.expand_func(law.density(sp.Integer(k))) for k in range(x + 1)))
    term = T.CDF(law.standard_term(setting), setting.algebra.term(x))
    return setting.algebra.atom(term, nonnegative=True)


def _with_point_masses(setting: Setting, e: sp.Expr) -> sp.Expr:
    """With the step between a Poisson distribution function's values at k - 1 and k."""
    algebra = setting.algebra
    atoms = [atom for atom in algebra.names.atoms_in(e) if atom.term.op is T.CDF]
    for upper, lower in permutations(atoms, 2):
        law, k = upper.term.args[0], algebra.scalar(upper.term.args[1])
        if law.op is T.POISSON and law is lower.term.args[0] and k.is_integer and k.is_nonnegative:
            rate = algebra.scalar(law.args[0])
            if tidy(k - algebra.scalar(lower.term.args[1])) == 1 and algebra.is_positive(rate):
                e = e.xreplace({upper.symbol: lower.symbol + Law(law.op, (rate,)).density(k)})
    return e


def written(setting: Setting, e: sp.Expr) -> Term:
    """The term for a result, with each tail from its small side, where floats are accurate."""
    algebra = setting.algebra
    if e.has(sp.nan, sp.zoo, sp.I):
        raise Stuck

    def upper_tails(value: sp.Expr) -> sp.Expr:
        if isinstance(value, sp.Piecewise):
            return sp.Piecewise(*((upper_tails(piece), when) for piece, when in value.args))
        value = _with_point_masses(setting, value)
        small = {
            erf: 1 - 2 * algebra.atom(T.PHI(algebra.term(tidy(-sp.sqrt(2) * erf.args[0]))))
            for erf in sp.ordered(value.atoms(sp.erf))
        }
        value = tidy(value)
        for atom in algebra.names.atoms_in(value):
            if atom.term.op is T.CDF and value.coeff(atom.symbol).is_negative:
                small[atom.symbol] = 1 - algebra.atom(T.SURVIVAL(*atom.term.args))
        return tidy(value.xreplace(small)) if small else value

    return algebra.term(upper_tails(e))
