"""Proofs of rates, by comparison of growth, and of ≲, by trying constants."""

from __future__ import annotations

from collections.abc import Iterable

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import Algebra, relation
from theorycheck.algebra.journey import Journey
from theorycheck.algebra.probability.binders import is_about_each_entry
from theorycheck.prove.goals import Account, Goal, joined, tactic
from theorycheck.prove.rates.sandwich import corners
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions

CONSTANTS = {1: 0.1, 2: 0.15, 10**6: 0.6, 4: 0.4, 16: 0.6}
"""Each with its share of the work left. Where the scale is not negative the largest is easiest."""


class Trend(Journey):
    """What lasts along a journey, and how two quantities compare on it."""

    def keeps(self, statements: Iterable[Term]) -> bool:
        """Whether those that mention the variable hold from some point on."""
        own = (s for s in statements if self.variable in s.free)
        return all(self._keeps(statement) for statement in own)

    def _keeps(self, statement: Term) -> bool:
        if statement.op is T.FOR_ALL and self.variable not in statement.args[3].free:
            index, low, _, body = statement.args
            beyond = T.integer(self.algebra.names.fresh())
            facts = [f for f in self.algebra.facts if not f.relation.has(self.symbol)]
            wanted = relation(self.algebra, T.substitute(body, {index: beyond}))
            from_low = relation(self.algebra, beyond >= low)
            if scalars.Signs(facts).given(from_low).holds(wanted):
                return True
        return self.ends_with(relation(self.algebra, statement))

    def is_positive(self, e: sp.Expr) -> bool:
        """From some point on."""
        pairs = corners(self.algebra, e, sp.S.One, self.symbol, self.target)
        return pairs is not None and all(self.ends_with(value > 0) for value, _ in pairs)

    def _one_sign(self, values: Iterable[sp.Expr]) -> bool:
        distinct = list(dict.fromkeys(values))
        return len(distinct) == 1 or any(
            all(self.ends_with(way * value > 0) for value in distinct) for way in (1, -1)
        )

    def compare(self, order: str, quantity: Term, scale: Term) -> tuple[bool, str] | None:
        """Whether a rate holds, and why. A failure is only for some value of the other symbols."""
        algebra = self.algebra
        a, b = algebra.scalar(quantity), algebra.scalar(scale)
        pairs = corners(algebra, a, b, self.symbol, self.target)
        if pairs is None:
            return None
        where = (self.symbol, self.target, self.side, algebra.facts, algebra.budget)
        found = [scalars.compare_growth(order, top, bottom, *where) for top, bottom in pairs]
        if len(pairs) == 1 or found[0] is None:
            return found[0]
        holds, reason = found[0]
        # Failures agree only if they fail in the same way: both too small, or both too large.
        agree = all(f is not None and (f[0] if holds else f == found[0]) for f in found)
        tops, bottoms = zip(*pairs, strict=True)
        needs_sign = order == "Theta" or not holds
        if agree and self._one_sign(bottoms) and (not needs_sign or self._one_sign(tops)):
            return holds, f"{reason}, by comparing sums with integrals"
        return None


def _with_a_constant(goal: Goal, small: Term, large: Term, algebra: Algebra) -> Account | None:
    for constant, share in CONSTANTS.items():
        fork = algebra.fork()
        fork.budget = algebra.budget.share(algebra.budget.left * share)
        if (account := goal.then(small <= constant * large, fork)) is not None:
            return joined(f"the constant {constant}", [account])
    return None


@tactic(1, share=0.95)
def by_growth(goal: Goal) -> Account | None:
    algebra, statement = goal.algebra, goal.statement
    if statement.op is T.LESSSIM:
        return _with_a_constant(goal, statement.args[0], statement.args[1], algebra)
    if statement.op is not T.RATE:
        return None
    variable, target, quantity, scale = statement.args
    order, side = statement.data
    journey = Trend(algebra, variable, target, side)
    # A hypothesis such as p ≥ n makes p move with n. One about each of n i.i.d. entries does not.
    if journey.keeps([s for s in algebra.assumed if not is_about_each_entry(s, variable)]):
        found = journey.compare(order, quantity, scale)
        if found is not None:
            return [found[1]] if found[0] else None
    if order != "O":
        return None
    defined = goal.assuming(*conditions(quantity), *conditions(scale))
    return _with_a_constant(goal, abs(quantity), abs(scale), defined)
