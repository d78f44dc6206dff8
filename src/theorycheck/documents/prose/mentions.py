"""What a formula says by itself: a shape, a law, a definition, a bound or another hypothesis."""

from __future__ import annotations

import re
from itertools import chain

from theorycheck.documents.prose.distributions import (
    Gaussian,
    give_joint_law,
    give_law,
    settled_image,
)
from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import (
    INDICES,
    ORDERS,
    SPACES,
    Mention,
    Name,
    is_number,
    listed,
    names_in,
    plain_name,
)
from theorycheck.documents.prose.knowledge import Entry, Said, Scope
from theorycheck.documents.prose.telling import Telling
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import cut, split, texts
from theorycheck.latex.laws import is_image, is_law
from theorycheck.latex.names import scripts_after, spelling
from theorycheck.latex.respelling import tokens_of, written
from theorycheck.latex.source import Token, Tokens

DEFINING = (":=", r"\equiv", r"\doteq")
_RANGE = re.compile(r".*(?:\\dots,? |\\in ?\[|1 \\le \w(?:, \w)? \\le )(.+?)(?:\\\}|\])?")
_SYMMETRIC = (r"\mathbb{S}", r"\mathcal{S}", r"\mathbf{S}")
_SIGNS = {"+": r"\ge 0", r"\ge0": r"\ge 0", "++": "> 0", ">0": "> 0"}
_CONES = {"": r"= #^\top", "+": r"\succeq 0", "++": r"\succ 0"}


def take_in(mention: Mention, telling: Telling) -> None:
    telling.place = mention.place
    names, signs = mention.names, mention.signs
    telling.sizes(*(name.count for name in names))
    if not signs:
        for name in (name for name in names if name.count):
            telling.knowledge.entry(name, mention.place).introduced = True
    elif names and all(name.text in INDICES for name in names) and _range(mention, telling):
        return
    elif names and signs[0] == r"\in":
        factors = split(mention.sides[1], r"\times")
        spaces = factors if len(factors) == len(names) else [mention.sides[1]] * len(names)
        for name, space in zip(names, spaces, strict=True):
            _membership(name, space, telling)
    elif names and signs == [":", r"\to"]:
        for name in names:
            entry = telling.declared(name, mention.place, changed=telling.mood is not Mood.SO)
            entry.kind, entry.introduced = "function", True
            entry.space = Said.of(mention.text.partition(": ")[2], mention.place)
            telling.sizes(*re.findall(r"\^\{?(\w)", entry.space.text))
    elif names and signs == ["="] and texts(mention.sides[1]) == [r"\pm", "1"]:
        for name in names:
            _membership(name, tokens_of(r"\{-1, 1\}"), telling)
    elif signs == [r"\sim"] and (pair := stacked(mention.sides[0])):
        _joint_distribution(pair, mention.sides[1], telling)
    elif signs == [r"\sim"]:
        _distribution(mention, telling)
    elif len(names) == 1 and signs[0] in ("=", *DEFINING) and _equation(mention, telling):
        return
    elif set(signs) <= ORDERS and names:
        (_ranking if mention.is_ranking else _bounds)(mention, telling)
    elif set(signs) <= V.CHECKED_RELATIONS | {r"\in"}:
        telling.state(mention.text)
    elif telling.mood in (Mood.ASSUME, Mood.IF):
        telling.doubt(names_in(mention.tokens))


def _range(mention: Mention, telling: Telling) -> bool:
    if found := _RANGE.fullmatch(mention.text):
        telling.knowledge.counts |= {name.text: found[1] for name in mention.names}
        telling.sizes(found[1])
    return bool(found) or r"\dots" in mention.text or mention.names[0].text in "ij"


def _parts_of(space: Tokens) -> tuple[str, list[str], str]:
    r"""Of `\mathbb{R}_+^n`: its first token, its size and its mark."""
    scripts, end = scripts_after(space, 0)
    if end != len(space):
        return "", [], ""
    if texts(scripts.upper) == ["+"]:
        return space[0].text, [], "++"
    size = [written(part) for part in split(scripts.upper, r"\times") if part]
    return space[0].text, size, spelling(scripts.lower)


def _membership(name: Name, space: Tokens, telling: Telling) -> None:
    (first, size, mark), place = _parts_of(space), telling.place
    entry, whole = telling.knowledge.find(name), rf"{name.text} \in {written(space)}"
    anew = telling.mood is Mood.ANY or re.search(
        r"\b(?:let|now|arbitrary)\b", telling.sentence.words
    )
    if entry and entry.definition and not anew:
        if first not in SPACES:
            telling.state(whole)
    elif first == r"\mathbb{N}" or (first == r"\mathbb{Z}" and mark):
        telling.sizes(name.text)
    elif first in _SYMMETRIC and len(size) == 1 and mark in _CONES and name.is_capital:
        telling.shape(name, size * 2, place)
        telling.state(f"# {_CONES[mark]}".replace("#", name.text))
    elif first in SPACES and len(size) <= 2:
        telling.shape(name, size, place).unconstrained |= telling.mood is Mood.ANY
        if mark in _SIGNS:
            telling.state(f"{name.text} {_SIGNS[mark]}")
    elif first in ("(", "[", r"\{") and len(size) <= 2:
        if entry is None or not (entry.law or entry.random or entry.kind == "natural"):
            _rebound(name, "<>", telling)
            telling.shape(name, size, place)
        telling.state(whole)
    elif first == r"\mathbb{C}":
        telling.knowledge.entry(name, place).opaque = place
    else:
        telling.knowledge.entry(name, place)
        telling.doubt([name])


def _blocks(tokens: Tokens) -> list[list[Token]]:
    """The cells of a written-out matrix or tuple, row by row."""
    written_out = tokens and ("matrix" in tokens[0].text or tokens[0].text in ("(", "["))
    if not written_out or len(tokens) not in (1, 3):
        return []
    return [cell for cell in split(tokens[0].inside, "&", r"\\", ",") if cell]


def stacked(tokens: Tokens) -> list[Name]:
    """The two names of a column such as `(x, y)`."""
    names = [plain_name(cell) for cell in _blocks(tokens)]
    plain = [name for name in names if name and not name.is_member]
    return plain if len(plain) == len(names) == 2 else []


def take_in_covariance(tokens: Tokens, telling: Telling) -> None:
    """A matrix in four blocks, for two symbols that were called jointly Gaussian."""
    knowledge, blocks = telling.knowledge, [written(cell) for cell in _blocks(tokens)]
    if len(knowledge.gaussians) == 2 and len(blocks) == 4 and "covariance" in telling.before:
        first, second = map(Gaussian, *zip(*knowledge.gaussians, strict=True), blocks[::3])
        give_joint_law(telling, first, second, blocks[1])
        knowledge.gaussians = []


def _joint_distribution(names: list[Name], law: Tokens, telling: Telling) -> None:
    parameters = split(law[-1].inside, ",") if law and law[0].text in (r"\mathcal{N}", "N") else []
    if len(parameters) == 2:
        mean, spread = parameters
        means = [written(cell) for cell in _blocks(mean) or [mean] * 2 * is_number(mean)]
        means = means or [written(mean)] * 2 * ("{0}" in written(mean))
        if len(means) == 2 and len(blocks := [written(cell) for cell in _blocks(spread)]) == 4:
            first, second = map(Gaussian, names, means, blocks[::3])
            give_joint_law(telling, first, second, blocks[1])
            return
    for name in names:
        telling.knowledge.entry(name, telling.place).opaque = telling.place


def _distribution(mention: Mention, telling: Telling) -> None:
    subject, given, _ = cut(mention.sides[0], (r"\mid",))
    names = [found.name for found in listed(subject) if found.form == "#"]
    law = [t for t in mention.sides[1] if t.kind != "text" or is_law([t], 0) or is_image([t])]
    image = settled_image(law, telling.sentence) if is_image(law) else None
    telling.sizes(*(name.count for name in names))
    for name in names:
        if is_law(law, 0) or image:
            give_law(telling, name, image or written(law), settled=bool(image))
        elif (entry := telling.knowledge.entry(name, mention.place)).is_free:
            entry.random = "random, i.i.d." if name.is_member else "random"
            telling.doubt([name])
    if given is not None and names:
        telling.knowledge.doubt(names, mention.place, Scope.SECTION)
    if not names and telling.mood is not Mood.SO:
        telling.doubt(names_in(mention.sides[0]))


def _equation(mention: Mention, telling: Telling) -> bool:
    """Whether it is a definition, or gives a symbol a value."""
    knowledge, mood, (found,), body = (
        telling.knowledge,
        telling.mood,
        mention.targets,
        mention.sides[1],
    )
    name, entry = found.name, knowledge.entries.get(found.name.key)
    if telling.negated or not body or name.count or name.text == "I":
        return False
    if name.text == "E" and (mood is not Mood.LET or found.parameters):
        return False
    if entry is None and knowledge.find(name) and is_number(body):
        return False
    if name in names_in(body) or (
        entry in knowledge.reach(names_in(body)) and not found.parameters
    ):
        return False
    explicit = mention.signs[0] != "=" or mood in (Mood.LET, Mood.ASSUME)
    if entry is not None and entry.definition is not None:
        stale = entry.section != knowledge.section and mood is Mood.PLAIN
        novel = not knowledge.variables(names_in(body)) <= knowledge.variables([name])
        evaluates = is_number(body) and bool(entry.definition.names)
        if not (explicit or (stale and novel)) or mood is Mood.ASSUME or evaluates:
            return False
    elif entry is not None and (entry.directives or entry.kind == "natural" or mood is Mood.SO):
        return False
    elif not found.parameters and (
        (mood is Mood.IF and entry is not None) or is_number(body) or _is_variable(entry, telling)
    ):
        telling.substitute(found, body, sure=explicit or mood is Mood.IF)
        return True
    entry = telling.define(found, body, mention.place)
    if mention.signs[1:2] == [r"\in"] and entry.definition is None:
        _membership(name, mention.sides[2], telling)
    elif mention.signs[1:] and mention.signs[1] in ORDERS:
        telling.state(f"{name.text} {mention.signs[1]} {written(mention.sides[2])}")
    return True


def _is_variable(entry: Entry | None, telling: Telling) -> bool:
    """Whether a symbol has been in use as a free one, so that a value is a special case."""
    if entry is None:
        return False
    scalar = entry.kind == "scalar" and entry.introduced and not entry.described
    return entry.used or (scalar and not telling.is_new(entry))


def _rebound(name: Name, directions: str, telling: Telling) -> None:
    """A new range for a variable replaces the old one, where it is introduced anew."""
    knowledge = telling.knowledge
    entry = knowledge.entries.get(name.key)
    if not entry or telling.is_new(entry) or not re.search(r"\b(?:for|let|fix)\b", telling.before):
        return
    for fact in knowledge.facts:
        text = fact.said.text
        if fact.said.names == (name,) and not fact.by_directive:
            ranged = r"\in" in text or len(re.findall(r"[<>]|\\[lg]e", text)) > 1
            above = re.match(rf"{re.escape(name.text)} (<|\\le)|.*(>|\\ge) \D", text)
            if ranged or ("<" if above else ">") in directions:
                fact.sure, fact.scope = False, Scope.SECTION
    if telling.mood is Mood.ANY:
        knowledge.generalise(entry)


def _ranking(mention: Mention, telling: Telling) -> None:
    name, sides, signs = mention.names[0], mention.sides, mention.signs
    telling.knowledge.entry(name, mention.place).introduced = True
    telling.state(f"{name.stem}_i {signs[is_number(sides[0])]} {name.stem}_{{i+1}}")
    if is_number(sides[-1]):
        telling.state(f"{name.text} {signs[-1]} {written(sides[-1])}")
    if is_number(sides[0]):
        telling.state(f"{written(sides[0])} {signs[0]} {name.text}")


def _is_reused(entry: Entry, mention: Mention, telling: Telling) -> bool:
    """Whether a bound shows that a letter from an earlier section is now a plain number."""
    if entry.section == telling.knowledge.section or telling.mood is Mood.SO or entry.directives:
        return False
    fraction = mention.signs[-1] == "<" and texts(mention.sides[-1]) == ["1"]
    opening = re.search(r"\b(?:for|let|fix)\b[^,]*$", telling.before)
    other = entry.definition or (entry.kind in ("vector", "matrix") and not entry.name.is_bold)
    unfit = entry.opaque or entry.parameters or (fraction and entry.kind == "natural")
    return bool(unfit or (opening and other))


def _bounds(mention: Mention, telling: Telling) -> None:
    knowledge, sides, signs = telling.knowledge, mention.sides, mention.signs
    at = next(k for k, side in enumerate(sides) if not is_number(side))
    from_below = (signs[0] in (">", r"\ge")) == (at == 0)
    for found in mention.targets:
        name = found.name
        if found.parameters or found.form not in ("#", r"\sqrt{#}"):
            telling.state(mention.text)
            continue
        old = knowledge.entries.get(name.key)
        if old is not None and _is_reused(old, mention, telling):
            knowledge.renew(name, mention.place, cleanly=True)
        elif sum(map(is_number, sides)) == len(sides) - 1:
            _rebound(name, "<>" if len(signs) > 1 else ">" if from_below else "<", telling)
        entry = knowledge.find(name) or knowledge.entry(name, mention.place)
        entry.count, entry.introduced = entry.count or name.count, True
        if entry.opaque and name.is_member and not entry.name.is_member:
            entry.opaque, entry.kind = None, "vector"  # a distribution with entries is a vector
        entry.kind = entry.kind or ("" if name.is_bold else "scalar")
        own = name.text if found.form == "#" else f"{name.text}^2"
        parts = [own if k == at else written(side) for k, side in enumerate(sides)]
        if parts[1:] == ["0"] and entry.is_free:
            parts[0] = name.text  # a standard deviation is the positive root
        telling.state(" ".join(chain.from_iterable(zip(parts, [*signs, ""], strict=True))).strip())
