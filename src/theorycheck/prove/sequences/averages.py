"""The best iterate and the averaged iterate, bounded by the average of the values."""

from __future__ import annotations

from collections.abc import Iterator

from theorycheck import terms as T
from theorycheck.algebra import Algebra, assume, is_defined
from theorycheck.prove.functions import classes
from theorycheck.prove.functions.instances import Known, outside_binders
from theorycheck.prove.goals import Account, Goal, joined, tactic
from theorycheck.prove.lemma import Instance, applies, lemma
from theorycheck.prove.sequences.induction import attempt
from theorycheck.prove.sequences.ranges import sequences_in
from theorycheck.prove.sequences.strategies import replaced
from theorycheck.terms import Term


@lemma("the least term is at most the mean")
def least_term(i: Term, k: Term, j: Term, f: Term) -> Term:
    return T.MIN_OVER(i, k, j, f) <= T.SUM(i, k, j, f) / (j - k + 1)


def _weighted(point: Term) -> Iterator[tuple[Term, ...]]:
    """Ways to read a point as Σ weight × x: the index, the ends, the weight and x."""
    if point.op is T.SUM:
        i, low, high, body = point.args
        yield i, low, high, T.as_term(1), body
        if body.op is T.MUL and body.args[0].is_scalar:
            yield i, low, high, *body.args
        if body.op is T.DIV:
            yield i, low, high, 1 / body.args[1], body.args[0]
    elif point.op in (T.MUL, T.DIV):
        scale, rest = point.args if point.op is T.MUL else (1 / point.args[1], point.args[0])
        for i, low, high, weight, x in _weighted(rest) if scale.is_scalar else ():
            yield i, low, high, scale * weight, x


def _bounds(algebra: Algebra, term: Term) -> Iterator[Instance]:
    if term.op is T.MIN_OVER and sequences_in(term):
        yield least_term(*term.args)
    if term.op is T.APPLY and term.data == 0:
        f, point = term.args
        for curvature in Known(algebra, f).stated("convex", "strongly convex", "concave"):
            yield from (classes.jensen(curvature, *parts) for parts in _weighted(point))


@tactic(11, share=0.7)
def by_averaging(goal: Goal) -> Account | None:
    algebra, statement = goal.algebra, goal.statement
    if goal.depth or statement.op not in (T.LE, T.LT):
        return None
    for term in outside_binders(statement):
        for instance in _bounds(algebra, term):
            if instance.conclusion is T.TRUE or not applies(algebra, instance):
                continue
            stronger = replaced(statement, term, instance.conclusion.args[1])
            if is_defined(algebra, stronger) and (account := goal.then(stronger)) is not None:
                after = algebra.fork()
                assume(after, [instance.conclusion, stronger], instance.name)
                return joined(instance.name, [account, attempt(after, statement)])
    return None
