"""What to prove by induction: the claim, or a stronger statement. No guess is trusted."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from theorycheck import terms as T
from theorycheck.algebra import Algebra, assume, holds
from theorycheck.prove.functions import classes
from theorycheck.prove.functions.instances import functions_in, outside_binders
from theorycheck.prove.goals import Account, Goal, joined, tactic
from theorycheck.prove.scene import unique
from theorycheck.prove.sequences.induction import JOIN, LEAF, Induction, attempt
from theorycheck.prove.sequences.ranges import Ranges, at, sequences_in
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions

LATEST_START = 12
_SIZED = (T.ONES, T.ZEROS, T.IDENTITY, T.BASIS, T.TABLE, T.MEMBER)


def replaced(term: Term, old: Term, new: Term) -> Term:
    """With `new` for `old`, except in the sizes of arrays and in the definitions of sequences."""
    if term is old:
        return new
    if term in term.free or term.op in _SIZED or not old.free <= term.free:
        return term
    if term.op is T.ITERATE:
        return at(term, replaced(term.args[4], old, new))
    return term.with_args(replaced(arg, old, new) for arg in term.args)


def _counts(term: Term) -> list[Term]:
    """The integers that count steps, summands or factors."""
    if term.op is T.ITERATE or term.op is T.MATRIX_POWER:
        return [term.args[-1]]
    return [term.args[2]] if term.op in JOIN else []


def _counters(statement: Term) -> list[Term]:
    counts = [count for term in T.subterms(statement) for count in _counts(term)]
    symbols = [s for s in T.free_symbols(*counts) if s in statement.free]
    return [s for s in symbols if s.op is T.SYMBOL and s.data.sort != "real"]


def _offsets(algebra: Algebra, statement: Term, t: Term, *ops: T.Operator) -> list[int]:
    """Each k for which t + k is the count of one of these operators."""
    terms = [term for term in outside_binders(statement) if term.op in ops]
    offsets = (algebra.scalar(count - t) for term in terms for count in _counts(term))
    return [int(k) for k in offsets if k.is_Integer]


def _potentials(statement: Term, start: Term) -> list[Term]:
    """Measures of the start, such as ‖x₀ - z‖² and f(x₀) - f(z)."""

    def is_measure(term: Term) -> bool:
        inner = term.args[0] if term.op in (T.POW, T.SUB) else term
        is_kind = inner.op in (T.L2, T.FROBENIUS, T.ABS, T.APPLY)
        has_start = start in outside_binders(inner) and not sequences_in(term)
        return term.is_scalar and is_kind and has_start

    found = [term for term in outside_binders(statement) if is_measure(term)]
    return [m for m in found if not any(m in other.args for other in found)]


def _factors(term: Term) -> list[Term]:
    if term.op is T.MUL and all(arg.is_scalar for arg in term.args):
        return [factor for arg in term.args for factor in _factors(arg)]
    return [term]


def _regret_bounds(algebra: Algebra, statement: Term, first: Term, s: Term) -> Iterator[Term]:
    """What a gradient method with a constant step gives, whatever form the claim has."""
    t, current, step, start, _ = first.args
    for known in functions_in(algebra, step):
        f, i = known.f, T.fresh_index(statement, s)
        move, slope = algebra.matrix(current - step), algebra.matrix(classes.gradient(f, start))
        if len(move) != 1 or len(slope) != 1 or f.shape != start.shape:
            continue
        size = algebra.term(move.leading()[1])
        taken = (a for a in T.subterms(statement) if a.op is T.APPLY and a.args[0] is f)
        rivals = unique(a.args[1] for a in taken if not sequences_in(a))
        for z in rivals[:2] if size.free.isdisjoint([t, current]) else ():
            regret = T.SUM(i, 0, s - 1, classes.value(f, at(first, i)) - classes.value(f, z))
            progress = classes.squared(start - z) - classes.squared(at(first, s) - z)
            for constant in known.constants("Lipschitz"):
                yield regret <= progress / (2 * size) + size * constant**2 * s / 2


def _stronger(algebra: Algebra, general: Term, s: Term) -> Iterator[Term]:
    """Statements about s that may carry themselves through a step where the claim does not."""
    if general.op not in (T.LE, T.LT):
        return
    small, large = general.args
    # A bound on the start, such as ‖x₀ - z‖ ≤ R, gives way to what it bounds.
    starts = [first.args[3] for first in sequences_in(general)]
    for known in map(T.oriented, algebra.assumed):
        bounds_start = known.op in (T.LE, T.EQ) and known.args[1].op is T.SYMBOL
        if bounds_start and any(_potentials(known.args[0], start) for start in starts):
            large = replaced(large, known.args[1], known.args[0])
    last = max(_offsets(algebra, general, s, *JOIN), default=-1)
    for first in sequences_in(general):
        start = first.args[3]
        for measure in _potentials(large, start):
            rates = [f for f in _factors(large) if s in f.free and f.op in (T.POW, T.EXP)]
            if rates and last < 0:
                now = replaced(measure, start, at(first, s))
                yield now <= reduce(T.MUL, rates) * measure
            for index in unique([s + (last + 1) if last >= 0 else s, s]):
                now = replaced(measure, start, at(first, index))
                yield general.op(small, replaced(large, measure, measure - now))
        yield from _regret_bounds(algebra, general, first, s)


def _starts(algebra: Algebra, end: Term) -> list[int]:
    least = 0
    while least < LATEST_START and holds(algebra, end >= least + 1):
        least += 1
    return unique([0, least])


def _by_induction(goal: Goal, ranges: Ranges, t: Term) -> Account | None:
    algebra, statement = goal.algebra, goal.statement
    s = T.integer(algebra.names.fresh("s"))
    # The normal form unfolds forwards only, so s must be the earliest index.
    back = -min([0, *_offsets(algebra, statement, t, T.ITERATE)])
    end, general = (
        (t - back, replaced(statement, t, s + back)) if back else (t, replaced(statement, t, s))
    )
    induction = Induction(algebra, ranges, s, end)
    stronger = unique(_stronger(algebra, general, s))
    has_sum = any(term.op is T.SUM for term in outside_binders(general))
    is_plain = not has_sum and s not in general.args[-1].free
    for invariant in [general, *stronger] if is_plain else [*stronger, general]:
        accounts = (induction.proves(invariant, start) for start in _starts(algebra, end))
        account = next((found for found in accounts if found is not None), None)
        if account is None:
            continue
        reached, after = T.substitute(invariant, {s: end}), algebra.fork()
        if reached is statement:
            return account
        assume(after, conditions(reached))
        assume(after, [reached], "the induction hypothesis")
        if (whole := joined("", [account, attempt(after, statement)])) is not None:
            return whole
    return None


def _on_each_counter(goal: Goal, ranges: Ranges) -> Account | None:
    for t in _counters(goal.statement)[:2]:
        try:
            if (account := _by_induction(goal, ranges, t)) is not None:
                return account
        except T.TermError:  # it sizes an array in a way that `replaced` does not keep apart
            continue
    return None


@tactic(14, share=0.7)
def along_a_sequence(goal: Goal) -> Account | None:
    algebra, statement = goal.algebra, goal.statement
    if goal.depth >= LEAF or T.is_random(statement) or not sequences_in(statement):
        return None
    ranges, bounded = Ranges(algebra, statement), algebra.fork()
    if ranges.assume_in(bounded, statement) and (account := attempt(bounded, statement, 200)):
        return account
    return _on_each_counter(goal, ranges)


def _along_a_sum(goal: Goal, explicit: bool) -> Account | None:
    statement = goal.statement
    if goal.depth >= LEAF or statement.op not in T.RELATIONS or sequences_in(statement):
        return None
    if explicit != all(symbol.is_scalar for symbol in statement.free):
        return None
    return _on_each_counter(goal, Ranges(goal.algebra, statement))


@tactic(19, share=0.4)
def along_a_sum_of_formulas(goal: Goal) -> Account | None:
    return _along_a_sum(goal, explicit=True)


@tactic(65, share=0.6)
def along_the_entries(goal: Goal) -> Account | None:
    """Last, since the lemmas know more of arrays than induction finds."""
    return _along_a_sum(goal, explicit=False)
