"""A relation between means follows from the same relation between the quantities themselves.

With indicators for events this gives the union bound, inclusion and exclusion, and Markov's
inequality in all its forms.
"""

from __future__ import annotations

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import assume, holds
from theorycheck.algebra.probability.growth import is_integrable
from theorycheck.algebra.words import distributed
from theorycheck.prove.goals import Account, Goal, joined, tactic
from theorycheck.prove.probability.view import View, averages_in, is_new
from theorycheck.terms import Term

_MEANS = (T.MEAN, T.PROBABILITY, T.CONDITIONAL_MEAN)


def _inside(term: Term, chosen: list[Term]) -> Term:
    """The term with the quantity in place of each chosen mean."""
    if term in chosen:
        return T.INDICATOR(term.args[0]) if term.op is T.PROBABILITY else term.args[0]
    if term.op in _MEANS or not any(average in chosen for average in averages_in(term)):
        return term
    return term.with_args(_inside(arg, chosen) for arg in term.args)


def _outermost(term: Term) -> list[Term]:
    if term.op in _MEANS:
        return [term]
    if term.op.bound or term.op in (T.CASES, T.RANDOM, T.VARIANCE, T.COVARIANCE):
        return []
    return list(dict.fromkeys(mean for arg in term.args for mean in _outermost(arg)))


@tactic(16, share=0.3)
def by_monotonicity(goal: Goal) -> Account | None:
    statement = goal.statement
    if statement.op not in (T.LE, T.LT, T.EQ) or not statement.args[0].is_scalar:
        return None
    chosen = [mean for mean in _outermost(statement) if mean.is_scalar]
    if not chosen or not is_new(goal):
        return None
    view = View.of(goal)
    algebra = view.algebra
    chosen = [mean for mean in chosen if T.is_random(mean)] or chosen
    gap = distributed(algebra.scalar(statement.args[1] - statement.args[0]))
    atoms = [algebra.names.atom(mean) for mean in chosen]
    slopes = [gap.coeff(atom) for atom in atoms]
    rest = distributed(
        gap - sp.Add(*(slope * atom for slope, atom in zip(slopes, atoms, strict=True)))
    )
    if len({mean.args[1:] for mean in chosen}) > 1 or any(a in algebra.values for a in atoms):
        return None
    if sp.Tuple(rest, *slopes).has(*atoms) or view.averager.symbols(rest, *slopes):
        return None
    if [mean.op for mean in chosen] == [T.PROBABILITY] and not rest.is_number:
        return None  # this could only show that the event is certain
    view.enter(*(mean.args[0] for mean in chosen))
    bodies = [_inside(mean, chosen) for mean in chosen]
    # Two infinite means are not strictly ordered, and their difference is not defined.
    if statement.op is T.LT and not all(
        is_integrable(view.averager, algebra.scalar(b)) for b in bodies
    ):
        return None
    if statement.op is T.LE and [mean.op for mean in chosen] == [T.PROBABILITY] * 2:
        small, large = (0, 1) if algebra.is_nonnegative(slopes[1]) else (1, 0)
        needed = (slopes[large], slopes[large] + slopes[small], rest)
        if all(holds(algebra, algebra.term(e) >= 0) for e in needed):
            inner = view.fork()
            assume(inner.algebra, chosen[small].args, f"the event {chosen[small].args[0]}")
            if (account := inner.fully(chosen[large].args[0])) is not None:
                return joined("a probability grows with its event", [account])
    total = algebra.term(rest)
    for slope, body in zip(slopes, bodies, strict=True):
        total = total + algebra.term(slope) * body
    return joined("the monotonicity of means", [view.fully(statement.op(0, total))])


@tactic(14)
def by_distribution_functions(goal: Goal) -> Account | None:
    if goal.statement.op is not T.DISTRIBUTED or not goal.statement.args[0].is_scalar:
        return None
    view, (x, law) = View.of(goal), goal.statement.args
    if law.op not in T.FAMILIES or T.is_random(law):
        return None
    t, copy = T.real(view.algebra.names.fresh()), view.averager.working(law)
    same, needs = view.context.replaced(T.EQ(T.PROBABILITY(x <= t), T.PROBABILITY(copy <= t)))
    if any(t in need.free for need in needs):
        return None
    assume(view.algebra, needs)
    return joined("a law is determined by its distribution function", [view.fully(same)])
