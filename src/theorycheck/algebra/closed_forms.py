"""A claim with its means, probabilities, limits and integrals worked out, where they can be.

The result is the same claim: it has the same value wherever the original is defined, and the
conditions for that join its hypotheses. So both a proof and a counterexample carry over.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from theorycheck import terms as T
from theorycheck.algebra.journey import side_of
from theorycheck.algebra.limits import NearTarget
from theorycheck.algebra.normal import Algebra
from theorycheck.algebra.probability import without_averages
from theorycheck.algebra.probability.binders import is_about_each_entry
from theorycheck.algebra.probability.setting import is_average
from theorycheck.algebra.statements import assume, assuming, holds
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.claims import Claim
from theorycheck.sympy_bridge import Untranslatable
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions

_METHODS = {
    T.LIMIT: "the limit in closed form",
    T.INTEGRAL: "the integral in closed form",
    T.SUM: "the series in closed form",
    T.PRODUCT: "the product in closed form",
}


@dataclass(frozen=True)
class Closed:
    claim: Claim
    account: tuple[str, ...] = ()
    given: tuple[str, ...] = ()


def _is_infinite_process(term: Term) -> bool:
    endless = term.op in (T.SUM, T.PRODUCT) and T.INFINITY in T.subterms(*term.args[1:3])
    return endless or term.op in (T.LIMIT, T.INTEGRAL)


def _restated(claim: Claim, statement: Term, budget: Budget, *needs: Term) -> Claim:
    """The claim with an equal statement, which may be defined in more places than the old one."""
    if statement is claim.statement:
        return claim
    lost = [c for c in conditions(claim.statement) if c not in conditions(statement)]
    lost = [without_averages(c, claim.hypotheses, budget).term for c in lost]
    # No instance can be checked against a condition on every term of a series.
    if endless := [c for c in lost if c.op is T.FOR_ALL and T.INFINITY in T.subterms(c)]:
        algebra = Algebra(budget)
        assume(algebra, [*claim.hypotheses, *(c for c in lost if c not in endless)])
        lost = [c for c in lost if c not in endless or not holds(algebra, c)]
    return Claim(statement, tuple(dict.fromkeys([*claim.hypotheses, *lost, *needs])))


def _without_averages(closed: Closed, budget: Budget) -> Closed:
    claim = closed.claim
    found = without_averages(claim.statement, claim.hypotheses, budget)
    return Closed(_restated(claim, found.term, budget, *found.needs), found.account, found.given)


def _without_limits(closed: Closed, budget: Budget) -> Closed:
    claim = closed.claim
    if not any(map(_is_infinite_process, T.subterms(claim.statement))):
        return closed
    algebra, account = assuming(claim, budget), list(closed.account)

    def visit(term: Term) -> Term:
        if _is_infinite_process(term):
            with suppress(Untranslatable):
                value = algebra.canonical(term)
                if not any(_is_infinite_process(t) or t is T.INFINITY for t in T.subterms(value)):
                    account.append(_METHODS[term.op])
                    return value
        # Under a binder or in a mean, what is assumed of a symbol need not hold.
        plain = not (term.op.bound or is_average(term) or term in term.free)
        return term.with_args(map(visit, term.args)) if plain else term

    statement = visit(claim.statement)
    return Closed(_restated(claim, statement, budget), tuple(dict.fromkeys(account)), closed.given)


def closed_forms(claim: Claim, budget: Budget) -> Closed:
    """Of an unfolded claim."""
    closed = Closed(claim)
    for simplify in (_without_averages, _without_limits):
        with suppress(OutOfBudget, Untranslatable):
            closed = simplify(closed, budget.share(budget.left * 0.7))
    return closed


def tied_to_a_limit(claim: Claim, budget: Budget) -> Term | None:
    """A hypothesis that makes some symbol move with the variable of a limit, in an unknown way.

    In lim_{n→∞} λ with λ ≤ 1/n assumed, λ can neither stay fixed nor follow a formula.
    """
    for term in T.subterms(claim.statement):
        if term.op not in (T.LIMIT, T.RATE):
            continue
        x, target = term.args[:2]
        for tie in (h for h in claim.hypotheses if x in h.free and len(h.free) > 1):
            if is_about_each_entry(tie, x):
                continue
            fixed = [h for h in claim.hypotheses if x not in h.free]
            with suppress(OutOfBudget, T.TermError):
                near = NearTarget(
                    assuming(Claim(T.TRUE, tuple(fixed)), budget), x, target, side_of(term)
                )
                if tie.free.isdisjoint(term.free) or near.eventually(near.moved(tie)):
                    continue
            return tie
    return None
