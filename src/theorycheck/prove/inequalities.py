"""Relations between scalars, from lemmas.

Lemmas are instantiated on the atoms in sight, in two rounds. `scalars.prove` then combines the
instances, first only those that bring in no new atom. It knows nothing of matrices, so whatever
it needs about an atom must come from a lemma.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import Algebra, relation
from theorycheck.algebra.statements import instantiate
from theorycheck.algebra.words import related
from theorycheck.prove.goals import Account, Goal, joined, tactic
from theorycheck.prove.lemma import OPENINGS, SOURCES, Instance, Source, admit
from theorycheck.prove.scene import Scene, unique
from theorycheck.scalars import Fact

MOST_INSTANCES = 300
OVERLAPS = 30
_EIGENVALUES = (T.EIGENVALUE, T.LAMBDA_MAX, T.LAMBDA_MIN)


def is_about_scalars(statement: T.Term) -> bool:
    if statement.op in (T.AND, T.OR, T.NOT):
        return all(map(is_about_scalars, statement.args))
    return statement.op in T.RELATIONS and statement.args[0].is_scalar


def _distinct(facts: list[Fact]) -> list[Fact]:
    first: dict[Any, Fact] = {}
    for fact in facts:
        first.setdefault(fact.relation, fact)
    return [fact for fact in first.values() if fact.relation is not sp.true]


def _restated(algebra: Algebra, statement: T.Term) -> tuple[Any, list[Fact]]:
    """The goal and the hypotheses under today's rules, with `algebra.met` holding their terms."""
    relation(algebra, statement)
    algebra.rules.complete(algebra, OVERLAPS)
    stale = algebra.names.atoms_in(*(fact.relation for fact in algebra.facts))
    algebra.forget_forms()
    algebra.met.clear()
    wanted = relation(algebra, statement)
    instantiate(algebra, Scene(algebra, wanted, [], 0).indices)
    facts = []
    for assumed, name in list(algebra.assumed.items()):
        if is_about_scalars(assumed):
            facts.append(Fact(relation(algebra, assumed), name))
    written = dict(algebra.met)
    facts += [Fact(related(sp.Eq, atom.symbol, algebra.scalar(atom.term))) for atom in stale]
    algebra.met = written
    return wanted, _distinct([*facts, *algebra.facts])


def _combine(algebra: Algebra, wanted: Any, facts: list[Fact], share: float) -> Account | None:
    names = scalars.prove(wanted, facts, algebra.budget.share(algebra.budget.left * share))
    return names if names is None else names or ["algebra"]


def _proposed(scene: Scene, searches: list[Source], tried: set[Instance]) -> list[Instance]:
    proposed: list[Instance] = []
    for search in searches:
        with suppress(T.TermError):  # it met a term that is nowhere defined; the others go on
            proposed.extend(search(scene))
    return [instance for instance in unique(proposed) if instance not in tried][:MOST_INSTANCES]


def _new_facts(
    algebra: Algebra, instances: list[Instance], facts: list[Fact], tried: set[Instance]
) -> list[Fact]:
    tried.update(instances)
    found = [fact for instance in instances for fact in admit(algebra, instance)]
    return _distinct([*facts, *found, *algebra.facts])[len(facts) :]


def by_hypotheses(goal: Goal) -> Account | None:
    """With no lemma about matrices: a quick first try, where there are many to make."""
    return _combine(goal.algebra, *_restated(goal.algebra, goal.statement), 1)


@tactic(20, share=0.6)
def by_lemmas(goal: Goal) -> Account | None:
    algebra = goal.algebra
    if not is_about_scalars(goal.statement):
        return None
    wanted, facts = _restated(algebra, goal.statement)
    if all(atom.term.op is T.SYMBOL for atom in Scene(algebra, wanted, facts, 0).atoms):
        return _combine(algebra, wanted, facts, 1)
    tried: set[Instance] = set()
    for search in OPENINGS:
        instances = _proposed(Scene(algebra, wanted, facts, 0), [search], tried)
        facts += _new_facts(algebra, instances, facts, tried)
    if (account := _combine(algebra, wanted, facts, 0.15)) is not None:
        return account
    for more in _rounds(algebra, wanted, facts, tried):
        facts += more
        if more and (account := _combine(algebra, wanted, facts, 0.3)) is not None:
            return account
    return None


def _rounds(
    algebra: Algebra, wanted: Any, facts: list[Fact], tried: set[Instance]
) -> Iterator[list[Fact]]:
    """Facts about the atoms in sight, then about new atoms, then more about all of those.

    The caller adds each round to `facts`, and the next round builds on them.
    """
    for depth in range(2):
        scene = Scene(algebra, wanted, facts, depth)
        instances = _proposed(scene, SOURCES, tried)
        # A new norm is slow to put in normal form, so such instances wait until they are needed.
        plain = [instance for instance in instances if scene.has_norms_of(instance.conclusion)]
        found = _new_facts(algebra, plain, facts, tried)
        yield [fact for fact in found if scene.has_only(fact.relation)]
        if not depth:
            far = [fact for fact in found if not scene.has_only(fact.relation)]
            waiting = [instance for instance in instances if instance not in tried]
            yield far + _new_facts(algebra, waiting, facts + far, tried)


@tactic(19, share=0.4)
def by_both_signs(goal: Goal) -> Account | None:
    """|a| ≤ b, for eigenvalues: they bring so many facts that both signs at once cost too much."""
    if goal.statement.op not in (T.LE, T.LT):
        return None
    small, large = goal.statement.args
    if small.op is not T.ABS or not small.is_scalar:
        return None
    if not any(part.op in _EIGENVALUES for part in small.args[0].args):
        return None
    sides = (goal.statement.op(a, large) for a in (small.args[0], -small.args[0]))
    return joined("", map(goal.then, sides))
