"""The built-in exercises. Their mathematics is the catalogue's; `exercises.toml` adds the rest."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Any

from theorycheck import catalogue
from theorycheck import terms as T
from theorycheck.api import Derivation, Fact, Line
from theorycheck.api.chains import Chain
from theorycheck.api.parts import Pitfall
from theorycheck.api.reuse import not_in_force, with_names
from theorycheck.claims import Claim, Step
from theorycheck.rendering import declarations
from theorycheck.rendering.formulas import written
from theorycheck.teaching import handouts
from theorycheck.teaching.exercise import Exercise, ExerciseError, Passage, Size
from theorycheck.terms import Term


@cache
def entries() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("exercises.toml").read_text("utf-8"))


def _introductions(
    d: Derivation, terms: Sequence[Term], hypotheses: Sequence[Term], known: Sequence[Term] = ()
) -> tuple[list[Term], list[str]]:
    """The symbols and names that `terms` need, besides those known, and their `let` directives."""
    functions = [name for name in d.definitions.values() if declarations.is_call(name)]
    new = [entity for entity in declarations.needed(terms, functions) if entity not in known]
    # Symbols in the author's order, and then names, each after those that it needs.
    order = {symbol: k for k, symbol in enumerate(d.symbols.values())}
    new.sort(key=lambda entity: order.get(entity, len(order)))
    said = declarations.introduced(new, hypotheses, T.subterms(*terms))
    return new, [f"let {text}" for text in said]


def _setting(
    d: Derivation, terms: Sequence[Term], hypotheses: Sequence[Term]
) -> tuple[list[Term], tuple[str, ...]]:
    hypotheses = Claim(T.AND(*terms), tuple(hypotheses)).split()[0].hypotheses
    known, lets = _introductions(d, [*terms, *hypotheses], hypotheses)
    signs = set(map(declarations.positivity, known))
    return known, (*lets, *(f"assume {written(h)}" for h in hypotheses if h not in signs))


def _working(d: Derivation, result: Fact, entry: dict[str, Any]) -> tuple[list[Chain], list[Term]]:
    """The chains that lead to a result, and what they take from elsewhere."""
    chains = [part for part in d.body if isinstance(part, Chain)]
    owner = {line: chain for chain in chains for line in chain.lines}
    granted = {d[name].statement for name in entry.get("given", ())}
    last = owner[result.lines[-1]]
    needed, given = {last}, dict.fromkeys(d[name].statement for name in entry.get("given", ()))
    for chain in reversed(chains[: chains.index(last) + 1]):
        fact = chain.fact
        relevant = fact.statement.free <= result.statement.free and fact.statement not in granted
        if (
            entry.get("earlier")
            and relevant
            and not not_in_force(fact.hypotheses, result.hypotheses)
        ):
            needed.add(chain)
        for used in (f for line in chain.lines for f in line.using) if chain in needed else ():
            behind = owner.get(used.lines[-1]) if used.lines else None
            if behind and behind.fact.statement is used.statement and used.statement not in granted:
                needed.add(behind)
            elif used.statement not in result.hypotheses:
                given[used.statement] = None
    return [chain for chain in chains if chain in needed], list(given)


def _displays(chains: Sequence[Chain]) -> Iterator[Passage]:
    for chain in chains:
        reasons = [line.step.why for line in chain.lines if isinstance(line.step, Step)]
        if any(reasons):
            yield Passage("prose", f"Reasons: {'; '.join(filter(None, reasons))}.")
        yield handouts.chain([line.statement for line in chain.lines])


def _with_a_slip(lines: Sequence[Line], step: int, right: str, wrong: str) -> str:
    """From this step on, `wrong` stands for `right`, so that the later steps follow."""
    rows = handouts.chain([line.statement for line in lines]).text.split("\n")
    slipped = [row.partition("&") for row in rows[step - 1 :]]
    if right not in slipped[0][2]:
        raise ExerciseError(f"step {step} has no {right}: {rows[step - 1]}")
    changed = (left + sign + rest.replace(right, wrong) for left, sign, rest in slipped)
    return "\n".join([*rows[: step - 1], *changed])


def _from_a_result(d: Derivation, entry: dict[str, Any]) -> dict[str, Any]:
    result = d[entry["result"]]
    if entry["kind"] == "mistake":
        _, setting = _setting(d, [line.statement for line in result.lines], result.hypotheses)
        return {"setting": setting, "display": _with_a_slip(result.lines, **entry["slip"])}
    chains, given = _working(d, result, entry)
    goal = result.statement
    if entry["kind"] == "formula":  # a name on the right side would give the answer away
        left, right = goal.args
        names = [t for t in T.subterms(left) if t.op is T.NAMED and len(t.args) == 1]
        goal, given = goal.op(left, with_names(T.unfold(right), names)), []
    known, setting = _setting(d, [goal, *given], result.hypotheses)
    steps = [line.statement for chain in chains for line in chain.lines]
    own = (Passage("tc", text) for text in _introductions(d, steps, (), known)[1])
    return {
        "setting": setting,
        "display": written(goal),
        "given": tuple(map(written, given)),
        "solution": (*own, *_displays(chains)),
    }


def _from_a_pitfall(d: Derivation, entry: dict[str, Any]) -> dict[str, Any]:
    pitfalls = (part for part in d.body if isinstance(part, Pitfall))
    (pitfall,) = (each for each in pitfalls if entry["pitfall"] in each.lesson)
    step = pitfall.lines[0].step
    assert isinstance(step, Step)
    return {
        "setting": _setting(d, [step.claim.statement], step.claim.hypotheses)[1],
        "display": written(step.claim.statement),
        "solution": (Passage("prose", pitfall.lesson),),
    }


@cache
def built_in(name: str) -> Exercise:
    if name not in entries():
        near = get_close_matches(name, entries(), 1)
        advice = (
            f"did you mean {near[0]}?" if near else "`theorycheck exercise list` shows them all"
        )
        raise ExerciseError(f"there is no exercise {name!r}; {advice}")
    entry = entries()[name]
    draw = _from_a_pitfall if entry["kind"] == "counterexample" else _from_a_result
    lemmas = tuple(entry["lemmas"]) if "lemmas" in entry else None
    return Exercise(
        name=name,
        title=entry["title"],
        kind=entry["kind"],
        statement=(Passage("prose", entry["statement"].strip()),),
        hints=tuple(entry["hints"]),
        size=Size(entry.get("moves", 1), lemmas, tuple(entry.get("without", ()))),
        **draw(catalogue.load(entry["derivation"]), entry),
    )
