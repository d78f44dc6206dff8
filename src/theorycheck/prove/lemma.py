"""Lemmas, and the one place where an instance of one becomes a fact.

A lemma is a function from terms to a statement. Searches propose instances, and may propose
anything: `admit` proves the premises, and that the statement is defined, before it is used. The
tests run the falsifier on every lemma, taking the shapes of its arguments from their names.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from theorycheck import terms as T
from theorycheck.algebra import Algebra, holds, is_defined, relation
from theorycheck.scalars import Fact
from theorycheck.scalars.facts import normal_form, symbols_of
from theorycheck.sympy_bridge import Untranslatable
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.prove.scene import Scene


class Cited(str):
    """The name of a deep theorem that is taken on trust. A proof lists these under `given`."""


class Provided(NamedTuple):
    """A conclusion that holds provided the premises do."""

    conclusion: Term
    premises: tuple[Term, ...] = ()


def provided(conclusion: Term, *premises: Term) -> Provided:
    return Provided(conclusion, premises)


class Instance(NamedTuple):
    name: str
    conclusion: Term
    premises: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Lemma:
    name: str
    state: Callable[..., Term | Provided]

    def __call__(self, *args: T.TermLike) -> Instance:
        try:
            stated = self.state(*map(T.as_term, args))
        except T.TermError:  # the shapes that were proposed do not fit
            stated = T.TRUE
        return Instance(self.name, *(stated if isinstance(stated, Provided) else (stated,)))


LEMMAS: list[Lemma] = []

Source = Callable[["Scene"], Iterable[Instance]]
SOURCES: list[Source] = []
"""The searches for instances that may bear on a goal."""
OPENINGS: list[Source] = []
"""Searches that run first, in turn. What they find counts as part of the problem."""


def lemma(name: str) -> Callable[[Callable[..., Term | Provided]], Lemma]:
    def register(state: Callable[..., Term | Provided]) -> Lemma:
        LEMMAS.append(Lemma(name, state))
        return LEMMAS[-1]

    return register


def source(search: Source) -> Source:
    SOURCES.append(search)
    return search


def opening(search: Source) -> Source:
    OPENINGS.append(search)
    return search


def applies(algebra: Algebra, instance: Instance) -> bool:
    if instance.name in algebra.barred:
        return False
    premises_hold = all(is_defined(algebra, p) and holds(algebra, p) for p in instance.premises)
    return premises_hold and is_defined(algebra, instance.conclusion)


def admit(algebra: Algebra, instance: Instance) -> list[Fact]:
    """What an instance says, in normal form; nothing if it does not apply."""
    algebra.budget.spend(0.5)
    try:
        if not applies(algebra, instance):
            return []
        parts = T.conjuncts(instance.conclusion)
        relations = [relation(algebra, part, evaluate=False) for part in parts]
    except Untranslatable:
        return []
    return [Fact(found, instance.name) for found in relations if _says_something(found)]


def _says_something(fact: Any) -> bool:
    return bool(symbols_of(normal_form(fact)))


def within(x: Term, bound: Term) -> Term:
    """|x| ≤ bound, in a form that needs no case split."""
    return T.AND(x <= bound, -x <= bound)


def semidefinite(a: Term) -> Term:
    return T.SUCCEQ(a, T.zeros(a.shape))


def definite(a: Term) -> Term:
    return T.SUCC(a, T.zeros(a.shape))


def rows(a: Term) -> Term:
    return T.dim_term(a.shape.rows)


def cols(a: Term) -> Term:
    return T.dim_term(a.shape.cols)
