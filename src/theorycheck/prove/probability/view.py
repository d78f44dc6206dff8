"""A goal as it looks from inside an average, where only what holds almost surely may be used."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import Algebra, Range, assume, holds
from theorycheck.algebra.probability import Context, Shared
from theorycheck.algebra.probability.domains import enter, is_event
from theorycheck.algebra.probability.means import Averager
from theorycheck.algebra.probability.setting import Stuck, is_average
from theorycheck.algebra.statements import at_any_index
from theorycheck.algebra.words import at_least, tidy
from theorycheck.prove.doubts import seems_false
from theorycheck.prove.goals import Account, Goal, joined, show
from theorycheck.prove.lemma import Cited, Instance, applies
from theorycheck.prove.scene import unique
from theorycheck.terms import Term

TAILS = (T.CDF, T.SURVIVAL)
QUICK_UNITS = 250


def averages_in(term: Term) -> Iterator[Term]:
    """Those that are defined whenever the term is: not under a binder, nor in one case."""
    if is_average(term) or term.op in TAILS:
        yield term
    if not (term.op.bound or term.op in (T.CASES, T.RANDOM)):
        for arg in term.args:
            yield from averages_in(arg)


class View:
    def __init__(self, averager: Averager, context: Context, depth: int) -> None:
        self.averager, self.context, self.depth = averager, context, depth
        self.algebra: Algebra = averager.algebra
        self.statements: list[Term] = []
        """Those whose averages are known to exist."""

    @classmethod
    def of(cls, goal: Goal) -> View:
        # A case split, or the domain of the claim, may have assumed something of a random symbol
        # that is not almost sure.
        outer = goal.algebra
        usable = [
            statement
            for statement, name in outer.assumed.items()
            if not T.is_random(statement)
            or (name.startswith("the hypothesis") and not is_event(statement))
        ]
        context = Context(usable, Shared(outer.budget, outer.names), outer.indices)
        averager = context.averager
        algebra = averager.algebra
        algebra.indices = outer.indices.copy()
        for statement in usable:
            if statement in algebra.assumed:
                algebra.assumed[statement] = outer.assumed[statement]
        algebra.facts = [
            *(fact for fact in outer.facts if not averager.symbols(fact.relation)),
            *(fact for fact in algebra.facts if averager.symbols(fact.relation)),
            *(f for f in algebra.facts if all(f.relation != own.relation for own in outer.facts)),
        ]
        algebra.facts = list(dict.fromkeys(algebra.facts))
        algebra.proved |= outer.proved & {VISITED}
        return cls(averager.fork(), context, goal.depth)

    def fork(self, *relations: Any) -> View:
        twin = View(self.averager.fork(), self.context, self.depth)
        assume(twin.algebra, map(self.algebra.term, relations))
        return twin

    def share(self, fraction: float) -> View:
        twin = self.fork()
        twin.algebra.budget = self.algebra.budget.share(self.algebra.budget.left * fraction)
        return twin

    def at_any(self, indices: list[Term]) -> View:
        twin = self.fork()
        for index in indices:
            over: Range = self.algebra.names.ranges[index]
            twin.algebra = twin.averager.algebra = at_any_index(twin.algebra, over, index)[0]
        return twin

    def enter(self, *bodies: Term) -> None:
        """Assume what must hold for averages of these, which are in the goal, to be defined."""
        self.averager.attempt(enter, self.averager, *bodies)

    def mean(self, e: sp.Expr) -> sp.Expr:
        """Raises `Stuck` unless it is finite."""
        return self.averager.finite_mean(e)

    def averages(self) -> list[Term]:
        return unique(average for term in self.statements for average in averages_in(term))

    def is_in_sight(self, e: sp.Expr) -> bool:
        """Whether all its averages are among those of the statements, and so exist."""
        known = [self.context.replaced(average)[0] for average in self.averages()]
        seen = set(T.subterms(*self.averages(), *known))
        own = T.subterms(*(atom.term for atom in self.algebra.names.atoms_in(e)))
        return all(term in seen for term in own if is_average(term))

    def mean_in_sight(self, e: sp.Expr) -> sp.Expr:
        if not self.is_in_sight(value := self.mean(e)):
            raise Stuck
        return value

    def closed(self, term: Term) -> Term:
        """With canonical averages, each of which exists."""
        closed, needs = self.context.replaced(term)
        if not all(holds(self.algebra, n) for n in needs) or T.INFINITY in T.subterms(closed):
            raise Stuck
        return closed

    def variance(self, e: sp.Expr) -> sp.Expr:
        value = tidy(self.mean(e**2) - self.mean(e) ** 2)
        self.algebra.note(at_least(value), "a variance is not negative")
        return value

    def admit(self, instance: Instance) -> None:
        if applies(self.algebra, instance):
            assume(self.algebra, [instance.conclusion], instance.name)

    def quickly(self, wanted: Any) -> Account | None:
        """By scalar reasoning from the facts at hand."""
        if wanted in (sp.true, sp.false):
            return [] if wanted == sp.true else None
        return scalars.prove(wanted, self.algebra.facts, self.algebra.budget.share(QUICK_UNITS))

    def fully(self, statement: Term) -> Account | None:
        """By every tactic but those of this package."""
        if seems_false(self.algebra, statement):
            return None
        algebra = self.algebra.fork()
        algebra.proved.add(VISITED)
        return show(Goal(algebra, statement, self.depth))

    def credited(self, method: str, account: Account | None) -> Account | None:
        cited: Account = [Cited(name) for name in self.averager.given]
        return joined(method, [account, cited])


VISITED = T.EQ(T.real("averages have been looked into"), T.real("averages have been looked into"))
"""A true statement, by which an algebra remembers not to look into them again."""


def is_new(goal: Goal) -> bool:
    return VISITED not in goal.algebra.proved
