"""Bounds on probabilities, by the union bound and an inequality for each tail.

The goal is put as "these events, with these weights, have at most this total probability". Each
event is covered by tails of single statistics, and the allowance is shared equally among them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import relation, sums
from theorycheck.algebra.probability import events, recognition, regions, statistics
from theorycheck.algebra.probability.setting import Stuck
from theorycheck.algebra.probability.tails import Undecided, decided, unrounded
from theorycheck.algebra.words import ONE, at_least, distributed, tidy
from theorycheck.prove.goals import Account, Goal, joined, tactic
from theorycheck.prove.probability import concentration, moments, penalties
from theorycheck.prove.probability.concentration import Condition, Tail
from theorycheck.prove.probability.view import TAILS, View, is_new
from theorycheck.scalars.quotients import factored
from theorycheck.terms import Term

DEEPEST_CASES = 3
FULL_ATTEMPTS = 2
_CHANCES = (T.PROBABILITY, T.PHI, *TAILS)
Weighted = list[tuple[sp.Expr, Any]]
Met = dict[Any, Account]


@tactic(13, share=0.7)
def by_tail_bounds(goal: Goal) -> Account | None:
    statement = goal.statement
    if statement.op is not T.LE or not any(t.op in _CHANCES for t in T.subterms(statement)):
        return None
    if not is_new(goal):
        return None
    view = View.of(goal)
    gap = view.algebra.scalar(statement.args[1] - statement.args[0])
    return _in_cases(view, lambda case: _nonnegative(case, gap))


def _in_cases(
    view: View, method: Callable[[View], Account | None], depth: int = 0
) -> Account | None:
    try:
        return method(view)
    except Stuck:
        return None
    except Undecided as question:
        (test,) = question.args
    if depth == DEEPEST_CASES or view.averager.symbols(test):
        return None
    if any(atom.term.op is not T.SYMBOL for atom in view.algebra.names.atoms_in(test)):
        for case in (test, ~test):
            if (account := view.share(0.2).fully(view.algebra.term(case))) is not None:
                return joined("", [account, _in_cases(view.fork(case), method, depth + 1)])
    return joined("", (_in_cases(view.fork(case), method, depth + 1) for case in (test, ~test)))


def _chances(view: View, e: sp.Expr) -> list[sp.Expr]:
    atoms = [a.symbol for a in view.algebra.names.atoms_in(e) if a.term.op in _CHANCES]
    return [*atoms, *sp.ordered(e.atoms(sp.erf))]


def _linear(view: View, gap: sp.Expr) -> sp.Expr:
    """A lower bound that is linear in the probabilities."""
    for choice in sp.ordered(gap.atoms(sp.Piecewise)):
        if _chances(view, choice):
            value = next(v for v, test in choice.args if decided(view.algebra.signs, test))
            return _linear(view, gap.xreplace({choice: value}))
    gap = distributed(gap)
    for power in sp.ordered(gap.atoms(sp.Pow)):
        base, k = power.args
        if _chances(view, base) and view.algebra.is_nonnegative(k - 1):
            for atom in view.algebra.names.atoms_in(base):
                if atom.term.op in _CHANCES:
                    view.algebra.note(sp.And(atom.symbol >= 0, atom.symbol <= 1))
            c = gap.coeff(power)
            if view.algebra.is_nonnegative(c) and view.quickly(at_least(base)) is not None:
                gap = distributed(gap - c * power + c * (1 + k * (base - 1)))  # Bernoulli
    return gap


def _event_of(
    view: View, chance: sp.Expr, symbols: dict[Term, Term]
) -> tuple[Any, sp.Expr, sp.Expr]:
    """An event, and a and b such that `chance` is a + b times its probability."""
    algebra = view.algebra

    def variable(law: Term) -> sp.Expr:
        if law not in symbols:
            symbols[law] = view.averager.working(law)
            view.enter(symbols[law])
        return algebra.scalar(symbols[law])

    if isinstance(chance, sp.erf):
        return variable(T.NORMAL(0, 1)) <= sp.sqrt(2) * chance.args[0], -ONE, 2 * ONE
    term = algebra.names.lookup(chance).term
    if term.op is T.PROBABILITY:
        view.enter(term.args[0])
        return relation(algebra, term.args[0]), 0 * ONE, ONE
    if term.op not in TAILS or T.is_random(term):
        raise Stuck
    law, x = term.args[0], algebra.scalar(term.args[1])
    x, strict = unrounded(x) if T.FAMILIES[law.op].discrete else (x, False)
    below = variable(law) < x if strict else variable(law) <= x
    return (below if term.op is T.CDF else ~below), 0 * ONE, ONE


def _nonnegative(view: View, gap: sp.Expr) -> Account | None:
    if view.averager.symbols(gap):
        return None
    algebra, gap = view.algebra, _linear(view, gap)
    chances, symbols = _chances(view, gap), dict[Term, Term]()
    allowance = gap.xreplace(dict.fromkeys(chances, sp.S.Zero))
    weighted: Weighted = []
    for chance in chances:
        c = gap.coeff(chance)
        if _chances(view, c):
            raise Stuck
        event, a, b = _event_of(view, chance, symbols)
        if algebra.is_nonnegative(-c) or not decided(algebra.signs, at_least(c)):
            allowance, weighted = allowance + c * a, [*weighted, (-c * b, event)]
        else:
            allowance, weighted = allowance + c * (a + b), [*weighted, (c * b, ~event)]
    if not chances or tidy(gap - sp.Add(*(gap.coeff(p) * p for p in chances))).has(*chances):
        return None
    total = tidy(sp.Add(*(weight for weight, _ in weighted)))
    if not algebra.is_positive(total):
        return None
    delta = factored(tidy(allowance / total))
    if view.quickly(at_least(delta, 1)) is not None:
        return ["a probability lies between 0 and 1"]
    view = view.fork(at_least(ONE, delta, strictly=True))
    moments.admit_all(view, [algebra.term(delta)])
    account = _in_cases(view, lambda case: _unlikely(case, weighted, allowance))
    if account is None and len(weighted) == 1:
        return _by_good_event(view, weighted[0][1], delta)
    return account


def _by_good_event(view: View, event: Any, delta: sp.Expr) -> Account | None:
    for good in penalties.good_events(view, event):
        bad: Weighted = [(ONE, ~relation(view.algebra, good.event))]
        likely = _in_cases(view, partial(_unlikely, weighted=bad, allowance=delta))
        if likely is not None and (implied := good.excludes(view, event)) is not None:
            return joined("a probability grows with its event", [likely, implied])
    return None


def _statistics(view: View, event: Any) -> Iterator[tuple[sp.Expr, Any]]:
    """A norm that is compared with a mean is kept whole, since it is the norm that is Lipschitz."""
    averager = view.averager
    over = averager.symbols(event)
    if any(atom.term.op is T.MEAN for atom in view.algebra.names.atoms_in(event)):
        for root in sp.ordered(event.atoms(sp.Pow)):
            h = event.xreplace({root: recognition.STATISTIC})
            if root.exp == sp.S.Half and over and not averager.moves(h, over):
                yield root, h
    yield from recognition.statistics_of(averager, event, over)


def _tails(view: View, event: Any) -> list[Tail]:
    """Tails whose union contains the event."""
    averager = view.averager
    over = averager.symbols(event)
    if isinstance(event, sp.Eq):  # a value lies in the tail on its side of the mean
        gap = event.lhs - event.rhs
        event = gap <= 0 if decided(view.algebra.signs, view.mean(gap) >= 0) else gap >= 0
    event = events.without_extremes(averager, sp.to_nnf(event, simplify=False), over)
    for statistic, h in _statistics(view, event):
        with suppress(Stuck):
            region = regions.Solver(view.algebra.signs, recognition.STATISTIC).region(h)
            rays = {ray: c for ray, c in region.items() if ray != regions.EVERYTHING}
            # The indicator of the event is this constant, plus the indicators of the tails.
            if region.get(regions.EVERYTHING, 0) + sum(min(c, 0) for c in rays.values()) > 0:
                continue
            return [
                Tail(-statistic, -x, strict) if c > 0 else Tail(statistic, x, not strict)
                for (x, strict), c in rays.items()
                for _ in range(abs(c))
            ]
    if isinstance(event, sp.Or):
        return [tail for part in event.args for tail in _tails(view, part)]
    raise Stuck


def _unlikely(view: View, weighted: Weighted, allowance: sp.Expr) -> Account | None:
    """That the weighted probabilities add up to at most the allowance."""
    tails = [(weight, tail) for weight, event in weighted for tail in _tails(view, event)]
    if not tails:
        return view.quickly(allowance >= 0)
    total = sp.Add(*(weight for weight, _ in tails))
    if not view.algebra.is_positive(total) or not _is_nonnegative(view, allowance):
        return None
    delta = factored(tidy(allowance / total))
    if len(tails) == 2 and tails[0][0] == tails[1][0]:
        upper, lower = (tail for _, tail in tails)
        if tidy(upper.statistic + lower.statistic) == 0 and not concentration.is_exponential(
            upper, delta
        ):
            conditions = concentration.for_both_tails(view, upper, lower, 2 * delta)
            if (account := _first_met(view, conditions, 0, {})) is not None:
                return account
    method = "the union bound" if len(tails) > 1 else ""
    met: Met = {}  # the two tails of a symmetric law need the same
    return joined(method, (_small(view.fork(), tail, delta, met) for _, tail in tails))


def _is_nonnegative(view: View, e: sp.Expr) -> bool:
    if view.quickly(at_least(e)) is not None:
        return True
    return view.share(0.2).fully(view.algebra.term(e) >= 0) is not None


def _small(view: View, tail: Tail, delta: sp.Expr, met: Met) -> Account | None:
    """That one tail has probability at most δ, which is below 1."""
    averager = view.averager
    if (
        extreme := averager.attempt(statistics.opened_extreme, averager, tail.statistic)
    ) is not None:
        (indices, body), x = extreme, tail.threshold
        count = sums.total(view.algebra, indices, ONE)
        each: Weighted = [(count, at_least(body, x, tail.strict))]
        account = _in_cases(view.at_any(indices), lambda case: _unlikely(case, each, delta))
        if account is not None:
            return joined("the union bound", [account])
    with suppress(Stuck):
        moments.admit_all(view, map(view.algebra.term, (view.mean(tail.statistic), tail.threshold)))
    return _first_met(view, concentration.for_one_tail(view, tail, delta), FULL_ATTEMPTS, met)


def _first_met(
    view: View, conditions: Iterable[Condition], full_attempts: int, met: Met
) -> Account | None:
    """The first condition is the likeliest, so it gets a full attempt before others are made."""
    failed: list[Condition] = []

    def fully(wanted: Any) -> Account | None:
        return view.share(0.3).fully(view.algebra.term(wanted))

    for k, (name, wanted) in enumerate(conditions):
        account = met[wanted] if wanted in met else view.quickly(wanted)
        has_atoms = any(a.term.op is not T.SYMBOL for a in view.algebra.names.atoms_in(wanted))
        if account is None and has_atoms and full_attempts and not k:
            account, full_attempts = fully(wanted), full_attempts - 1
        elif has_atoms:
            failed.append((name, wanted))
        if account is not None:
            met[wanted] = account
            return view.credited(name, account)
    for name, wanted in failed[:full_attempts]:
        if (account := fully(wanted)) is not None:
            return view.credited(name, account)
    return None
