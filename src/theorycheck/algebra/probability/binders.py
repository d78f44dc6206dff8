"""What is known about the variable of an integral, a limit or a rate, inside its body."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.algebra.journey import Journey, side_of
from theorycheck.algebra.probability.setting import Setting
from theorycheck.algebra.statements import holds, relation
from theorycheck.budget import OutOfBudget
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.algebra.probability.replace import Context


def between(setting: Setting, x: Term, low: Term, high: Term) -> list[Term]:
    """What is known about a variable of integration."""
    if high is T.INFINITY or low is -T.INFINITY or holds(setting.algebra, low <= high):
        return [x > low, x < high]
    return []


def eventually(context: Context, term: Term, statements: Sequence[Term]) -> bool:
    """Whether the statements hold near the target of a limit or a rate."""
    variable, target = term.args[:2]
    try:
        algebra = context._inside(variable).averager.algebra
        journey = Journey(algebra, variable, target, side_of(term))
        return all(journey.ends_with(relation(algebra, statement)) for statement in statements)
    except (T.TermError, OutOfBudget):
        return False


def is_about_each_entry(hypothesis: Term, size: Term) -> bool:
    """Whether it says the same of the entries of a random array, however many there are."""

    def is_array(term: Term) -> bool:
        law = term.args[0] if term.op is T.RANDOM else term
        return law.op is T.ANY_LAW and law.args[0] is size and size not in law.args[1].free

    def is_constant(term: Term) -> bool:
        if term.op is T.MUL and term.args[0].is_scalar and size not in term.args[0].free:
            term = term.args[1]
        return term.op in (T.ZEROS, T.ONES, T.IDENTITY)

    def is_sizeless(term: Term) -> bool:
        if term.op in (T.COMPONENT, T.ENTRY, T.ROW) and is_array(term.args[0]):
            return all(size not in index.free for index in term.args[1:])
        return term is not size and all(map(is_sizeless, term.args))

    if not any(s.op is T.ANY_LAW and size in s.free for s in hypothesis.free):
        return False
    if hypothesis.op is T.FOR_ALL and hypothesis.args[1:3] == (T.as_term(1), size):
        return is_sizeless(hypothesis.args[3])
    if hypothesis.op is T.EQ and hypothesis.args[0].op in (T.MEAN, T.COVARIANCE):
        moment, value = hypothesis.args
        if all(map(is_array, moment.args)) and is_constant(value):
            return True
    return is_sizeless(hypothesis)


def lasting(context: Context, term: Term) -> list[Term]:
    """Facts that involve the variable of a limit or a rate, and may be used inside it."""
    variable, target = term.args[:2]
    kept = []
    for hypothesis in (h for h in context.hypotheses if variable in h.free):
        if is_about_each_entry(hypothesis, variable) or eventually(context, term, [hypothesis]):
            kept.append(hypothesis)
    if target is T.INFINITY:
        return [*kept, variable >= 10]
    near = {"+": T.GT, "-": T.LT, "": T.NE}[side_of(term)]
    return [*kept, near(variable, target)] if variable not in target.free else kept
