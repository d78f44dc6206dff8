"""Telling a display's definitions, models and conditions from its claims.

The form of a relation says what it can be, and the sentence before it says which of those it is.
"""

from __future__ import annotations

import re
from dataclasses import replace

from theorycheck.claims import Step, Unreadable
from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.asides import without_asides
from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.equations import OPTIMA, about_a_name, is_marked, pose
from theorycheck.documents.prose.formulas import (
    Mention,
    Name,
    Target,
    names_in,
    target,
)
from theorycheck.documents.prose.habits import with_usual_index
from theorycheck.documents.prose.knowledge import Entry
from theorycheck.documents.prose.mentions import DEFINING, stacked, take_in, take_in_covariance
from theorycheck.documents.prose.occasion import Occasion, Results
from theorycheck.latex.chains import Relation, chains, flattened
from theorycheck.latex.groups import has, pieces, split
from theorycheck.latex.source import Tokens
from theorycheck.latex.statements import without_punctuation


def read(here: Occasion, tokens: Tokens, before: Tokens) -> list[Step | Unreadable]:
    """`before` is the end of the last display."""
    here.knowledge.topic, here.knowledge.just_defined = [], None
    here.usage.note(tokens)
    row = list(flattened(tokens))
    take_in_covariance(without_punctuation(split(row, "=", ":=")[-1]), here.telling(tokens[0]))
    results: list[Step | Unreadable] = []
    for part, arrow in pieces(without_asides(here, row), (r"\implies",)):
        for chain in chains(part, before):
            steps = list(_chain(here, chain))
            if arrow is not None and steps and len(chain) == 1:
                steps = [_doubted(steps[0], "it may be the premise of what follows")]
                here.conditions.suppose(chain[0], solved=True)
            results += steps
        if part:
            here, before = replace(here, lead=replace(here.lead, words="so")), ()
    return results


def _chain(here: Occasion, chain: list[Relation]) -> Results:
    chain = [_with_usual_index(here, chain[0]), *chain[1:]]
    first, last, conditions = chain[0], chain[-1], here.conditions
    mention = Mention([*first.left, first.sign, *first.right], first.sign.place)
    if not first.left or not first.right:
        yield from here.claims(chain)
    elif first.sign.text in (r"\leftarrow", r"\mapsto"):
        return
    elif first.sign.text in (r"\sim", r"\in") and _is_model(here, mention):
        take_in(mention, here.telling(first.sign))
    elif _is_to_be_solved(here, chain):
        yield from here.claims(chain[:-1])
        pose(here, last)
    elif (found := _defined_by(here, first)) is not None:
        yield from about_a_name(here, found, chain)
    elif conditions.is_supposed(chain):
        for relation in chain:
            pose(here, relation)
    elif len(chain) == 1 and conditions.determines(first) and not here.seems_true(first):
        pose(here, first)
    elif (found := _named_at_the_end(here, chain)) is not None:
        yield from here.claims(chain[:-1])
        here.telling(last.sign).define(found, last.left, last.sign.place)
    else:
        yield from here.claims(chain[is_marked(first) :])


def _is_to_be_solved(here: Occasion, chain: list[Relation]) -> bool:
    """A first-order condition; but "this law is stationary" may lead to a plain fact."""
    names_a_symbol = _defined_by(here, chain[0]) is not None
    return here.conditions.is_stationary(chain, names_a_symbol) and not here.seems_true(chain[-1])


def _with_usual_index(here: Occasion, relation: Relation) -> Relation:
    """For the definition of a family."""
    found = target(relation.left)
    if found is None or found.name.lower not in here.habits.indices:
        return relation
    both = with_usual_index([*relation.left, *relation.right], found.name.lower)
    return replace(relation, left=both[: len(relation.left)], right=both[len(relation.left) :])


def _is_model(here: Occasion, mention: Mention) -> bool:
    subject, *given = split(mention.sides[0], r"\mid")
    names = stacked(subject) or (Mention(subject, mention.place).names if subject else [])
    entries = [entry for name in names if (entry := here.knowledge.entries.get(name.key))]
    if not names or any(entry.directives or (given and entry.law) for entry in entries):
        return False
    if any(entry.definition or entry.law or entry.described for entry in entries):
        mood = E.mood_at(here.lead.words, len(here.lead.words))
        return mood in (Mood.ASSUME, Mood.LET) and not here.says(E.DERIVES)
    return not has(mention.sides[1], OPTIMA)


def _defined_by(here: Occasion, relation: Relation) -> Target | None:
    """The left side, if it has the form of something that a relation can define."""
    optimum = relation.sign.text == r"\in" and has(relation.right[:1], OPTIMA)
    found = target(relation.left) if optimum or relation.sign.text in ("=", *DEFINING) else None
    if (
        found is None
        or (found.name.letter == "I" and not has(relation.right[:2], (r"\int",)))
        or (found.parameters and "'" in found.name.stem)
        or (found.form != "#" and found.name.text in ("e", r"\pi"))
    ):
        return None
    name, entry = found.name, here.knowledge.find(found.name)
    if name.stem == "E" and not _are_variables(here, found.parameters, relation.right):
        return None
    if entry is None or (entry.name.key != name.key and not _is_part(name, entry)):
        return found
    if entry.name.key != name.key and entry.definition is not None:
        return found if "+" in name.lower and here.says(E.DEFINES) else None
    points = (p for p in found.parameters if entry.parameters and p not in entry.parameters)
    is_local = entry.section == here.knowledge.section
    at_a_point = any(p.is_decorated or _is_a_point(here, p, is_local) for p in points)
    return None if entry.directives or at_a_point else found


def _is_a_point(here: Occasion, name: Name, if_unknown: bool) -> bool:
    entry = here.knowledge.find(name)
    return if_unknown if entry is None else not entry.is_free


def _are_variables(here: Occasion, names: tuple[Name, ...], body: Tokens) -> bool:
    """Whether `E(w)` is a function of w, and not its mean."""
    valued = any(e.law or e.random or e.definition for e in here.knowledge.reach(names))
    return not valued and all(name in names_in(body) and not name.is_capital for name in names)


def _named_at_the_end(here: Occasion, chain: list[Relation]) -> Target | None:
    last = chain[-1]
    found = target(last.right) if last.sign.text in ("=", "=:", *DEFINING) else None
    if found is None or last.sign.text == "=:":
        return found
    said = [said for entry in here.knowledge.entries.values() for said in entry.said()]
    said += [fact.value for fact in here.knowledge.facts if fact.value and fact.sure]
    new = here.knowledge.find(found.name) is None and not found.name.may_be_built_in
    new &= not any(found.name in part.names for part in said)
    new &= found.name not in names_in(last.left)
    return found if new and (len(chain) == 1 or is_marked(last)) else None


def _is_part(name: Name, whole: Entry) -> bool:
    """Whether its subscript picks an entry or a member, and is no label as in `b_s`."""
    return whole.name.is_member or bool(re.fullmatch(r"[ijklnt\d,:]+(?:[+-]1)?|", name.lower))


def _doubted(step: Step | Unreadable, doubt: str) -> Step | Unreadable:
    if isinstance(step, Unreadable) or step.inferred is None:
        return step
    return replace(step, inferred=replace(step.inferred, doubts=(*step.inferred.doubts, doubt)))
