"""Relations between scalars, from lemmas.

Lemmas are instantiated on the atoms in sight, in two rounds. `scalars.prove` then combines the
instances, first only those that bring in no new atom. It knows nothing of matrices, so whatever
it needs about an atom must come from a lemma.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import Algebra, relation
from theorycheck.algebra.statements import instantiate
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
    facts += [Fact(sp.Eq(atom.symbol, algebra.scalar(atom.term))) for atom in stale]
    algebra.met = written
    return wanted, _distinct([*facts, *algebra.facts])


def _combine(algebra: Algebra, wanted: Any, facts: list[Fact], share: float) -> Account | None:
    names = scalars.prove(wanted, facts, algebra.budget.share(algebra.budget.left * share))
    return names if names is None else names or ["algebra"]


def _new_facts(
    scene: Scene, searches: list[Source], facts: list[Fact], tried: set[Instance]
) -> list[Fact]:
    algebra, noted = scene.algebra, len(scene.algebra.facts)
    proposed: list[Instance] = []
    for search in searches:
        with suppress(T.TermError):  # it met a term that is nowhere defined; the others go on
            proposed.extend(search(scene))
    new = [instance for instance in unique(proposed) if instance not in tried][:MOST_INSTANCES]
    tried.update(new)
    found = [fact for instance in new for fact in admit(algebra, instance)]
    return _distinct([*facts, *found, *algebra.facts[noted:]])[len(facts) :]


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
        facts += _new_facts(Scene(algebra, wanted, facts, 0), [search], facts, tried)
    if (account := _combine(algebra, wanted, facts, 0.15)) is not None:
        return account
    for depth in range(2):
        scene = Scene(algebra, wanted, facts, depth)
        found = _new_facts(scene, SOURCES, facts, tried)
        near = [fact for fact in found if scene.has_only(fact.relation)]
        far = [] if depth else [fact for fact in found if not scene.has_only(fact.relation)]
        for more in filter(None, (near, far)):
            facts += more
            if (account := _combine(algebra, wanted, facts, 0.3)) is not None:
                return account
    return None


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
