"""From a statement to an account of its proof: take it apart, then try each tactic in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from theorycheck import terms as T
from theorycheck.algebra import Algebra, Range, assume
from theorycheck.algebra.statements import at_any_index
from theorycheck.budget import OutOfBudget
from theorycheck.sympy_bridge import Untranslatable
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions

Account = list[str]
"""The names of the hypotheses, lemmas and methods in a proof."""

DEEPEST = 3


@dataclass(frozen=True)
class Goal:
    """To show `statement`, given all that `algebra` assumes. The statement is defined there."""

    algebra: Algebra
    statement: Term
    depth: int = 0
    """How many tactics lie between this goal and the claim."""

    def then(self, statement: Term, algebra: Algebra | None = None) -> Account | None:
        """Show another statement, as a step towards this one."""
        return show(Goal(algebra or self.algebra, statement, self.depth + 1))

    def assuming(self, *statements: Term, name: str = "") -> Algebra:
        """A fork of the algebra, which also assumes these statements and that they are defined."""
        fork = self.algebra.fork()
        assume(fork, [c for statement in statements for c in conditions(statement)], "")
        assume(fork, statements, name)
        return fork


Tactic = Callable[[Goal], Account | None]
TACTICS: list[tuple[int, float, Callable[[Goal], bool], Tactic]] = []


def tactic(
    turn: int, share: float = 0.5, when: Callable[[Goal], bool] = lambda _: True
) -> Callable[[Tactic], Tactic]:
    """Tactics are tried by `turn`, each with at most `share` of the work that is left.

    A tactic returns None at once for a goal that is not of its kind. With `when`, it can take an
    early turn for the goals that suit it, and a late one for the rest.
    """

    def register(method: Tactic) -> Tactic:
        TACTICS.append((turn, share, when, method))
        TACTICS.sort(key=lambda entry: entry[0])
        return method

    return register


def joined(method: str, accounts: Iterable[Account | None]) -> Account | None:
    """One account from those of several steps, which are not tried beyond the first that fails."""
    whole = [method]
    for account in accounts:
        if account is None:
            return None
        whole += account
    return [name for name in dict.fromkeys(whole) if name]


def show(goal: Goal) -> Account | None:
    algebra, statement = goal.algebra, T.oriented(goal.statement)
    if statement in algebra.assumed:
        return joined(algebra.assumed[statement], [])
    if statement.op is T.AND:
        return joined("", (show(replace(goal, statement=part)) for part in statement.args))
    if statement.op is T.FOR_ALL:
        bound, low, high, body = statement.args
        inner, index = at_any_index(algebra, Range(algebra.scalar(low), algebra.scalar(high)))
        return show(Goal(inner, T.substitute(body, {bound: index}), goal.depth))
    for _, share, suits, method in TACTICS if goal.depth <= DEEPEST else ():
        if not suits(goal):
            continue
        fork = algebra.fork()
        fork.budget = algebra.budget.share(algebra.budget.left * share)
        with suppress(OutOfBudget, Untranslatable):
            if (account := method(Goal(fork, statement, goal.depth))) is not None:
                return account
    return None
