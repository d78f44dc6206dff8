"""The union bound over a range, and sums of many terms that share one bound.

Both read the goal as it is written. Tails that can be computed belong to `probability`.
"""

from __future__ import annotations

from theorycheck import terms as T
from theorycheck.algebra import Range, holds
from theorycheck.algebra.statements import at_any_index
from theorycheck.prove.goals import Account, Goal, joined, tactic
from theorycheck.prove.inequalities import by_lemmas
from theorycheck.prove.lemma import cols, rows
from theorycheck.terms import Term


def _term_by_term(chance: Term) -> Term | None:
    """The sum of the chances that each term is large, given the chance that their maximum is."""
    event = T.oriented(chance.args[0])
    if event.op not in (T.LT, T.LE):
        return None
    level, largest = event.args
    i = T.fresh_index(chance)
    j = T.fresh_index(chance, i)
    if largest.op is T.MAX_OVER and not any(map(T.is_random, largest.args[1:3])):
        index, low, high, body = largest.args
        ranges, each = [(i, low, high)], T.substitute(body, {index: i})
    elif largest.op in (T.L_INFINITY, T.MAX_ENTRY):
        a, one = largest.args[0], T.as_term(1)
        ranges = [(i, one, rows(a))] + [(j, one, cols(a))] * (not a.is_vector)
        each = abs(T.entry_of(a, i, j))
    else:
        return None
    sides = (level, each) if event is chance.args[0] else (each, level)
    total = T.PROBABILITY(chance.args[0].op(*sides))
    for over in reversed(ranges):
        total = T.SUM(*over, total)
    return total


def _is_about_each_chance(term: Term) -> bool:
    ranges = (t for t in T.subterms(term) if t.op in (T.SUM, T.FOR_ALL))
    return any(inner.op is T.PROBABILITY for t in ranges for inner in T.subterms(t))


@tactic(5, share=0.3)
def by_union_bound(goal: Goal) -> Account | None:
    if goal.statement.op is not T.LE or goal.statement.args[0].op is not T.PROBABILITY:
        return None
    chance, bound = goal.statement.args
    if not any(map(_is_about_each_chance, (bound, *goal.algebra.assumed))):
        return None
    if (total := _term_by_term(chance)) is None:
        return None
    if goal.algebra.scalar(total - bound) == 0:
        return ["the union bound"]
    return joined("the union bound", [goal.then(total <= bound)])


@tactic(6, share=0.4)
def by_equal_shares(goal: Goal) -> Account | None:
    """A sum is within a bound if each term is within its share of it."""
    if goal.statement.op is not T.LE or goal.statement.args[0].op is not T.SUM:
        return None
    total, bound = goal.statement.args
    index, low, high, body = total.args
    if body.op not in (T.SUM, T.PROBABILITY) or T.INFINITY in T.subterms(low, high):
        return None
    if not any(s.op is T.FOR_ALL for s in goal.algebra.assumed) or not holds(
        goal.algebra, low <= high
    ):
        return None
    inner, i = at_any_index(goal.algebra, Range(*map(goal.algebra.scalar, (low, high))))
    each = Goal(inner, T.substitute(body, {index: i}) <= bound / (high - low + 1), goal.depth)
    method = by_equal_shares if body.op is T.SUM else by_lemmas
    return joined("comparison term by term", [method(each)])
