"""Limits of products of sums whose number of terms grows, and that have no closed form."""

from __future__ import annotations

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra.journey import LIMIT_UNITS, Journey
from theorycheck.algebra.words import distributed, tidy
from theorycheck.terms import Term

_CONTINUOUS = (sp.Add, sp.Mul, sp.exp, sp.log, sp.sin, sp.cos, sp.Abs)


def limit(journey: Journey, e: sp.Expr) -> sp.Expr | None:
    """Each factor that is a sum gives way to a formula whose ratio to it tends to 1."""
    formulas = {}
    for atom in journey.varying(e):
        formula = _equivalent(journey, atom.term) if atom.term.op is T.SUM else None
        if formula is None:
            return None
        formulas[atom.symbol] = formula
    total = sp.S.Zero
    for part in sp.Add.make_args(distributed(e)):
        powers = [f.as_base_exp() for f in sp.Mul.make_args(part) if f.has(*formulas)]
        if not all(base in formulas and k.is_Rational for base, k in powers):
            return None
        value = journey.limit(part.xreplace(formulas))
        if value is None or value.has(sp.oo, -sp.oo):
            return None
        total += value
    return total


def _equivalent(journey: Journey, total: Term) -> sp.Expr | None:
    index, low, high, body = total.args
    algebra = journey.algebra.fork()
    count, variable = algebra.scalar(high), T.real(algebra.names.fresh())
    algebra.note(algebra.scalar(variable) > 0)
    if T.literal(low) not in (0, 1, 2) or journey.limit(count) != sp.oo:
        return None
    try:
        summand = algebra.scalar(T.substitute(body, {index: variable}))
    except T.TermError:  # the index picks an entry
        return None
    along = Journey(algebra, variable, T.INFINITY)
    if along.varying(summand) or journey.varying(summand):
        return None
    if not summand.has(journey.symbol):
        found = _by_differences(along, summand)
        return None if found is None else found.xreplace({along.symbol: count})
    if T.literal(low) == 0:  # the curve stands for the summand only at positive indices
        return None
    return _by_riemann_sum(along, summand, count, journey.symbol)


def _by_differences(along: Journey, summand: sp.Expr) -> sp.Expr | None:
    """The Stolz-Cesàro theorem, which compares the sum up to x with x times its last term."""
    x = along.symbol
    guess = x * summand
    step = guess - guess.xreplace({x: x - 1})
    end = along.limit(guess)
    if end not in (sp.oo, -sp.oo) or not along.ends_with(sp.sign(end) * step > 0):
        return None
    ratio = along.limit(summand / step)
    return ratio * guess if _is_a_scale(along, ratio) else None


def _by_riemann_sum(
    along: Journey, summand: sp.Expr, count: sp.Expr, n: sp.Symbol
) -> sp.Expr | None:
    """For a summand that is a factor times a continuous function of index / count."""
    algebra, u = along.algebra, along.symbol
    factor, curve = sp.factor(tidy(summand.xreplace({u: u * count}))).as_independent(
        u, as_Add=False
    )
    parts = (part for part in sp.preorder_traversal(curve) if part.has(u) and part != u)
    if curve.has(n) or not all(
        isinstance(part, _CONTINUOUS) or (part.is_Pow and part.exp.is_Rational) for part in parts
    ):
        return None
    t = algebra.scalar(T.real(algebra.names.fresh()))
    curve, unit = curve.xreplace({u: t}), algebra.fork()
    unit.note(t >= 0)
    unit.note(t <= 1)
    if not unit.signs.defined(curve):
        return None
    budget = algebra.budget.share(LIMIT_UNITS)
    area = scalars.closed_integral(curve, t, sp.S.Zero, sp.S.One, algebra.facts, budget)
    return factor * count * area if _is_a_scale(along, area) else None


def _is_a_scale(along: Journey, e: sp.Expr | None) -> bool:
    return e is not None and not e.has(sp.oo, -sp.oo) and along.algebra.is_nonzero(e)
