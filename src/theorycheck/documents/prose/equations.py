"""Equations that give a name its value: definitions, restatements, conditions and solutions."""

from __future__ import annotations

import re
from dataclasses import replace

from theorycheck.claims import Step, Verdict
from theorycheck.documents.prose import conventions, linear
from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.cautions import Misgiving, Weight
from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import (
    INDICES,
    Name,
    Target,
    is_number,
    names_in,
)
from theorycheck.documents.prose.knowledge import Entry, Scope
from theorycheck.documents.prose.mentions import DEFINING
from theorycheck.documents.prose.occasion import Occasion, Results
from theorycheck.documents.prose.shapes import OPEN_SIZE
from theorycheck.latex import ReadError
from theorycheck.latex.chains import Relation
from theorycheck.latex.groups import has, split
from theorycheck.latex.respelling import tokens_of
from theorycheck.latex.source import Tokens

OPTIMA = (r"\mathrm{argmin}", r"\mathrm{argmax}")
_DEFINING_MARKS = re.compile(r"def|\\delta|\\triangle", re.IGNORECASE)


def about_a_name(here: Occasion, found: Target, chain: list[Relation]) -> Results:
    """A name on the left: its definition, a value for it, or a claim about it."""
    first, name = chain[0], found.name
    entry, body = here.knowledge.entries.get(name.key), names_in(first.right)
    marked = is_marked(first) or has(first.right[:1], OPTIMA)
    circular = name in body or entry in here.knowledge.reach(body)
    plain = not found.parameters and not re.fullmatch(r"[a-z]\+1", name.lower)
    if entry is not None and entry.is_solved and entry.section == here.knowledge.section:
        yield from here.claims(chain)
    elif entry is not None and entry.definition is not None and not marked:
        yield from _restatement(here, found, entry, chain)
    elif plain and not marked and here.conditions.solves(name, first):
        yield from _solution(here, found, chain)
    elif plain and circular and here.conditions.is_supposed(chain):
        pose(here, first)
    elif plain and circular:
        if not (marked or re.search(r"updat|iterat|repeat|rule|step", here.lead.words)):
            yield from here.claims(chain)
    elif plain and entry is not None and not marked and _is_settled(here, entry, body):
        of_a_size = entry.kind == "natural" and not is_number(first.right)
        yield from here.claims(
            chain, [] if of_a_size else [Misgiving("it may give the symbol a value", Weight.WORDS)]
        )
    else:
        yield from _definition(here, found, chain, marked or here.says(E.DEFINES))


def _is_settled(here: Occasion, entry: Entry, body: tuple[Name, ...]) -> bool:
    """Whether a free symbol is already a size, random, or tied to the other side."""
    random = entry.law is not None and not here.says(E.DEFINES)
    return entry.kind == "natural" or random or entry in here.knowledge.setting(body)[0]


def _definition(here: Occasion, found: Target, chain: list[Relation], announced: bool) -> Results:
    first, entry = chain[0], here.knowledge.entries.get(found.name.key)
    described = entry is not None and (entry.described or entry.opaque)
    if len(chain) > 1 and not announced and (described or here.says(E.DERIVES)):
        # The chain must not pass as a whole when its first link may be a claim.
        reason = f"nothing defines {found.name.text} before this, so this is its definition"
        yield first.unread(ReadError(reason, first.sign))
    if entry and entry.is_free and entry.used and not found.parameters and not announced:
        mood = Mood.ASSUME if here.conditions.assumes else Mood.IF
        here.telling(first.sign, mood).substitute(found, first.right, sure=True)
    else:
        here.telling(first.sign).define(found, first.right, first.sign.place)
        here.knowledge.just_defined = found.name, here.conditions.assumes
    yield from here.claims(chain[1:])


def _restatement(here: Occasion, found: Target, entry: Entry, chain: list[Relation]) -> Results:
    """A defined name on the left: a claim about it, unless the letter is being used again."""
    knowledge, first, name = here.knowledge, chain[0], found.name
    body, known = names_in(first.right), knowledge.setting([name])[0]
    for part in body:
        conventions.link(part, knowledge, here.usage)
    variables = knowledge.variables(body)
    familiar = {*found.parameters, *(n for e in known for s in e.said() for n in s.names)}
    strangers = (n for n in body if not knowledge.find(n) and n not in familiar)
    novel = not variables <= known.keys() or any(map(_is_symbol, strangers))
    elsewhere, anew = entry.section != knowledge.section, here.says(E.REDEFINES)
    derives, defines = here.says(E.DERIVES), here.says(E.DEFINES)
    anew |= elsewhere and found.parameters != entry.parameters
    quantified = re.search(r"\b(?:any|every|all)\b", here.lead.words)
    defines &= not re.search(r"\balso\b", here.lead.words)
    derives |= bool(quantified) and not defines
    redefines = (novel and anew) or (not derives and (novel or (defines and elsewhere)))
    if (novel or redefines) and here.seems_true(first):
        yield from here.claims(chain)
        return
    if redefines and name not in body:
        lost = [e.name for e in known if e.is_free and e.kind != "natural" and e not in variables]
        yield from _definition(here, found, chain, announced=not derives or anew)
        if lost:
            knowledge.doubt([name], first.sign.place, Scope.SECTION, lost)
        return
    novel &= not quantified
    weight = Weight.WORDS if derives and not novel else Weight.FIRM
    doubtful = novel or anew or (not derives and (defines or elsewhere))
    yield from here.claims(
        chain, [Misgiving("it may define the symbol anew", weight)] * bool(doubtful)
    )
    if novel:
        entry.is_suspect = True


def pose(here: Occasion, relation: Relation) -> None:
    """Take it as given. If it determines a symbol and is linear in it, solve it."""
    fact = here.conditions.suppose(relation, solved=relation.sign.text == "=")
    if (unknown := fact.owner) is None or not isinstance(step := here.step(relation), Step):
        return
    value = linear.solution(step.claim.statement, unknown.name.text)
    if value is None or OPEN_SIZE in value.latex():
        return
    if unknown not in here.knowledge.reach(names_in(tokens := tokens_of(value.latex()))):
        _adopt(here, Target(unknown.name), tokens, relation)


def _adopt(here: Occasion, found: Target, value: Tokens, source: Relation) -> None:
    """Define an unknown by its solution, in place of the equations that determine it."""
    entry = here.knowledge.entries[found.name.key]
    here.knowledge.facts = [fact for fact in here.knowledge.facts if fact.owner is not entry]
    here.telling(source.sign).define(found, value, source.sign.place).is_solved = True


def _solution(here: Occasion, found: Target, chain: list[Relation]) -> Results:
    first, conditions, knowledge = chain[0], here.conditions, here.knowledge
    variable, entry = conditions.variable_of(found.name), knowledge.entries.get(found.name.key)
    if conditions.on(entry) or variable is None:
        yield from _value_of_an_unknown(here, found, first)
    else:
        # The solution gets a name of its own: check it as the variable, and then define it.
        text = variable.name.text + "^2" * (found.form == r"\sqrt{#}")
        as_variable = replace(first, left=tokens_of(text))
        yield from here.claims([as_variable])
        wrong = here.at_a_glance(as_variable) is Verdict.REFUTED
        here.telling(first.sign).define(found, first.right, first.sign.place)
        if wrong:
            knowledge.entry(found.name, first.sign.place).is_suspect = True
    yield from here.claims(chain[1:])


def _value_of_an_unknown(here: Occasion, found: Target, relation: Relation) -> Results:
    entry = here.knowledge.entries.get(found.name.key)
    own = [fact for fact in here.conditions.on(entry) if fact.owner is entry]
    explicit = own and found.name not in names_in(relation.right)
    verdict = here.at_a_glance(relation) if explicit else Verdict.UNREAD
    if verdict in (Verdict.SUPPORTED, Verdict.UNREAD) or len(own) > 1:
        yield from here.claims([relation])
        if verdict is Verdict.SUPPORTED:
            _adopt(here, found, relation.right, relation)
        return
    # The equation may have other roots, or be beyond us. We can check that this value is one.
    _adopt(here, found, relation.right, relation)
    left, right = split(tokens_of(own[0].said.text), "=")
    equation = replace(relation, left=left, right=right)
    yield from here.claims([equation])
    here.knowledge.entries[found.name.key].is_suspect = not here.seems_true(equation)


def _is_symbol(name: Name) -> bool:
    operator = name.stem.startswith(r"\mathrm")
    return not (operator or name.may_be_built_in or name.text in INDICES)


def is_marked(relation: Relation) -> bool:
    return relation.sign.text in DEFINING or bool(_DEFINING_MARKS.search(relation.sign.words))
