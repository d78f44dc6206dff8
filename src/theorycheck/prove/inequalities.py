"""Relations between scalars, from lemmas.

Lemmas are instantiated on the atoms in sight, in two rounds. `scalars.prove` then combines the
instances, first only those that bring in no new atom. It knows nothing of matrices, so whatever
it needs about an atom must come from a lemma.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import Algebra, relation
from theorycheck.algebra.statements import instantiate
from theorycheck.prove.goals import Account, Goal, joined, tactic
from theorycheck.prove.lemma import SOURCES, Instance, admit
from theorycheck.prove.scene import Scene, unique
from theorycheck.scalars import Fact

MOST_INSTANCES = 300
OVERLAPS = 30


def is_about_scalars(statement: T.Term) -> bool:
    if statement.op in (T.AND, T.OR, T.NOT):
        return all(map(is_about_scalars, statement.args))
    return statement.op in T.RELATIONS and statement.args[0].is_scalar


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
    facts += [Fact(sp.Eq(atom.symbol, algebra.scalar(atom.term))) for atom in stale]
    algebra.met = written
    known = {fact.relation: fact for fact in reversed([*facts, *algebra.facts])}
    return wanted, [fact for fact in reversed(known.values()) if fact.relation is not sp.true]


def _combine(algebra: Algebra, wanted: Any, facts: list[Fact], share: float) -> Account | None:
    return scalars.prove(wanted, facts, algebra.budget.share(algebra.budget.left * share))


def _instances(scene: Scene) -> Iterator[Instance]:
    for search in SOURCES:
        yield from search(scene)


@tactic(20, share=0.6)
def by_lemmas(goal: Goal) -> Account | None:
    algebra = goal.algebra
    if not is_about_scalars(goal.statement):
        return None
    wanted, facts = _restated(algebra, goal.statement)
    scene = Scene(algebra, wanted, facts, 0)
    plain = all(atom.term.op is T.SYMBOL for atom in scene.atoms)
    account = _combine(algebra, wanted, facts, 1 if plain else 0.15)
    tried: set[Instance] = set()
    for depth in range(2) if account is None and not plain else ():
        noted = len(algebra.facts)
        new = [i for i in unique(_instances(scene)) if i not in tried][:MOST_INSTANCES]
        tried.update(new)
        found = [fact for instance in new for fact in admit(algebra, instance)]
        known = {fact.relation for fact in facts}
        found = {
            f.relation: f
            for f in reversed(found + algebra.facts[noted:])
            if f.relation not in known
        }
        near, far = [], []
        for fact in reversed(found.values()):
            (near if scene.has_only(fact.relation) else far).append(fact)
        for more in (near, far if not depth else []):
            facts = facts + more
            if more and (account := _combine(algebra, wanted, facts, 0.3)) is not None:
                return joined("", [account]) or ["algebra"]
        scene = Scene(algebra, wanted, facts, depth + 1)
    return None if account is None else account or ["algebra"]
