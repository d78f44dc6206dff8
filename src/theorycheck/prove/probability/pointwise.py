"""A relation between means follows from the same relation between the quantities themselves.

With indicators for events this gives the union bound, inclusion and exclusion, and Markov's
inequality in all its forms.
"""

from __future__ import annotations

from functools import reduce
from operator import mul

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import assume, holds
from theorycheck.algebra.probability import has_averages
from theorycheck.algebra.probability.growth import is_integrable
from theorycheck.algebra.probability.setting import in_order, randoms
from theorycheck.algebra.words import distributed
from theorycheck.prove.goals import Account, Goal, joined, tactic
from theorycheck.prove.probability.view import View, averages_in, is_new
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions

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


# One mean waits for the facts about averages: few bounds on it hold for the quantity itself.
@tactic(16, share=0.3, when=lambda goal: len(_outermost(goal.statement)) > 1)
@tactic(18, share=0.4, when=lambda goal: len(_outermost(goal.statement)) == 1)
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


@tactic(18, share=0.4)
def by_two_copies(goal: Goal) -> Account | None:
    """A product of two means is the mean of a product, in two independent copies of the symbols."""
    statement = goal.statement
    if statement.op is not T.LE or not statement.args[0].is_scalar or not is_new(goal):
        return None
    means = _outermost(statement)
    if not means or not all(m.op is T.MEAN and not has_averages(m.args[0]) for m in means):
        return None
    symbols = in_order(randoms(*(mean.args[0] for mean in means)))
    if not all(m.is_scalar for m in means) or any(map(T.has_named_law, symbols)):
        return None
    view = View.of(goal)
    algebra = view.algebra
    gap = algebra.scalar(statement.args[1] - statement.args[0])
    atoms = [algebra.names.atom(mean) for mean in means]
    polynomial = gap.as_poly(*atoms)
    if polynomial is None or polynomial.total_degree() != 2 or view.averager.symbols(gap):
        return None
    copies = [{x: T.real_of_shape(algebra.names.fresh(), x.shape) for x in symbols} for _ in "ab"]
    sure = [s for s in algebra.assumed if T.is_random(s) and randoms(s) <= set(symbols)]
    sure = [s for s in sure if s.op in T.RELATIONS and not has_averages(s)]
    assume(algebra, [T.substitute(s, copy) for s in sure for copy in copies], "")
    total = T.as_term(0)
    for counts, c in polynomial.terms():
        bodies = [m.args[0] for m, count in zip(means, counts, strict=True) for _ in range(count)]
        for order in (copies, copies[::-1]):
            total += reduce(mul, map(T.substitute, bodies, order), algebra.term(c))
    assume(algebra, [c for c in conditions(total) if not has_averages(c)], "")  # as the means exist
    return joined("two independent copies", [view.fully(T.LE(0, total))])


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
