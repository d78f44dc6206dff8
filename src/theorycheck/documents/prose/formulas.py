"""What can be told of a formula from its tokens alone: its names, and its form."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from theorycheck.claims import Place
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import has, levels, pieces, split, texts
from theorycheck.latex.laws import is_law
from theorycheck.latex.names import (
    Scripts,
    family_key,
    full_name,
    is_label,
    scripts_after,
    spelling,
    with_subscript,
)
from theorycheck.latex.respelling import tokens_of, written
from theorycheck.latex.source import Token, Tokens
from theorycheck.latex.statements import without_punctuation

INDICES = ("i", "j", "k", "t")
SPACES = {r"\mathbb{R}", r"\mathbf{R}", r"\mathrm{R}", r"\Re"}
_OPERATORS = (
    "tr Tr trace det rank Var var Cov cov Pr E P log ln exp max min diag Diag vec sin cos tanh "
    "sign sgn argmin argmax sup inf lim T d e erf Corr"
)
BUILT_IN = {
    *(rf"\mathrm{{{word}}}" for word in _OPERATORS.split()),
    *(rf"\mathbb{{{letter}}}" for letter in "EPVRNZ1"),
    *(rf"\{font}{{{digit}}}" for font in ("mathbf", "boldsymbol") for digit in "01"),
    r"\mathsf{T}",
    r"\mathcal{N}",
}
ORDERS = {"<", ">", r"\le", r"\ge"}
BOLD = (r"\mathbf", r"\boldsymbol", r"\vec")


@dataclass(frozen=True)
class Name:
    stem: str
    lower: str = ""
    count: str = ""
    r"""The n of `a_1, \dots, a_n`."""
    marked: str = ""
    """The name as it is declared, with its subscript."""

    @classmethod
    def member(cls, stem: str) -> Name:
        return cls(stem, "i", marked=f"{stem}_i")

    @property
    def is_member(self) -> bool:
        return bool(self.count) or self.lower in INDICES

    @property
    def key(self) -> str:
        return family_key(self.stem) if self.is_member else self.text

    @property
    def text(self) -> str:
        """For a family, its typical member."""
        return f"{self.stem}_i" if self.count else self.marked or self.stem

    @property
    def unprimed(self) -> Name:
        return replace(self, stem=self.stem.replace("'", ""), marked=self.marked.replace("'", ""))

    @property
    def listing(self) -> str:
        """For a family, all of it."""
        return rf"{self.stem}_1, \dots, {self.stem}_{{{self.count}}}" if self.count else self.text

    @property
    def is_matrix_entry(self) -> bool:
        return bool(re.fullmatch("[ijkl],?[ijkl]", self.lower))

    @property
    def letter(self) -> str:
        """Without font, accent or scripts."""
        return self.stem.split("^")[0].rstrip("}'").rpartition("{")[2]

    @property
    def is_bold(self) -> bool:
        return any(font in self.stem for font in BOLD)

    @property
    def is_capital(self) -> bool:
        return self.letter.lstrip("\\")[:1].isupper()

    @property
    def may_be_built_in(self) -> bool:
        return self.letter == "I" or self.text in ("e", r"\pi", "E", "P", r"\Phi", r"\Gamma")

    @property
    def is_decorated(self) -> bool:
        return any(mark in self.text for mark in (r"\hat", r"\bar", r"\tilde", "*"))


def _name(token: Token, scripts: Scripts) -> Name:
    upper = scripts.upper if is_label(scripts.upper) else ()
    stem = full_name(token, Scripts(upper=upper, primes=scripts.primes))
    marked = with_subscript(stem, scripts.lower) if scripts.lower else ""
    return Name(stem, spelling(scripts.lower), marked=marked)


class Use(NamedTuple):
    """A name at one place in a formula."""

    name: Name
    scripts: Scripts
    before: Tokens
    after: Tokens


def uses(tokens: Tokens) -> Iterator[Use]:
    for level in levels(tokens):
        for k, token in enumerate(level):
            if not token.is_name or token.text in BUILT_IN:
                continue
            before = level[max(0, k - 2) : k]
            signs = [*texts(before), token.text]
            if signs[-2:] == ["^", "T"] or signs == [r"\|", "_", "F"]:
                continue
            is_a_script = k > 0 and level[k - 1].text in "^_"
            scripts, end = (Scripts(), k + 1) if is_a_script else scripts_after(level, k)
            yield Use(_name(token, scripts), scripts, before, level[end : end + 2])


def unknowns_in(text: str) -> Iterator[Use]:
    """The uses of names that a formula may introduce: no index, label or built-in constant."""
    found = list(uses(tokens_of(text)))
    labels = {use.name.lower for use in found if use.name.letter not in ("I", "1")}
    for use in found:
        if not use.name.may_be_built_in and use.name.text not in {*INDICES, *labels}:
            yield use


def names_in(tokens: Tokens) -> tuple[Name, ...]:
    return tuple(dict.fromkeys(use.name for use in uses(tokens)))


@lru_cache(maxsize=1024)
def names_of(text: str) -> tuple[Name, ...]:
    return names_in(tokens_of(text))


@dataclass(frozen=True)
class Target:
    """What the left side of a definition can be: `a`, `f(x)`, `s^2`, `P^{-1}` or `1/s^2`."""

    name: Name
    parameters: tuple[Name, ...] = ()
    form: str = "#"
    """The name's value, in terms of the right side."""


def target(tokens: Tokens) -> Target | None:
    if texts(tokens[:1]) == [r"\frac"] and len(tokens) == 3:
        top, bottom = (token.inside or [token] for token in tokens[1:])
        inner = target(bottom) if texts(top) == ["1"] else None
        return inner and replace(inner, form=inner.form.replace("#", r"\frac{1}{#}"))
    if not tokens or not tokens[0].is_name or tokens[0].text in BUILT_IN:
        return None
    scripts, end = scripts_after(tokens, 0)
    name, rest = _name(tokens[0], scripts), tokens[end:]
    forms = {"": "#", "2": r"\sqrt{#}", "-1": "(#)^{-1}"}
    form = "#" if is_label(scripts.upper) else forms.get(spelling(scripts.upper))
    if form is None or not rest:
        return Target(name, form=form) if form else None
    if len(rest) > 1 or rest[0].text != "(" or form != "#" or tokens[0].text == "P":
        return None
    parameters = [plain_name(part) for part in split(rest[0].inside, ",", ";")]
    if None in parameters:
        return None
    return Target(name, tuple(p for p in parameters if p))


def plain_name(tokens: Tokens) -> Name | None:
    found = target(tokens)
    return found.name if found and not found.parameters and found.form == "#" else None


def listed(tokens: Tokens) -> list[Target]:
    r"""The names of `a, b` or of `a_1, \dots, a_n`; none if anything else stands there."""
    dotted = has(tokens, (r"\dots",))
    parts = [part for part in split(tokens, ",", r"\dots") if part]
    if len(tokens) == 5 and tokens[0].kind == "group" and texts(tokens[1::2]) == ["_", "^"]:
        count = written(tokens[4].inside or tokens[4:])
        members = listed(tokens[0].inside)
        return [Target(Name(t.name.stem, count=count)) for t in members if t.name.is_member]
    if len(tokens) == 1 and tokens[0].text in (r"\{", "(") and not dotted:
        inner = listed(tokens[0].inside)
        return inner if all(t.name.is_member for t in inner) else []
    if dotted and len(parts) > 1 and all(texts(part) == ["("] for part in parts):
        columns = zip(*(split(part[0].inside, ",") for part in parts), strict=False)
        return [found for column in columns for found in _family(list(column))]
    if dotted:
        return _family(parts)
    found = [target(part) for part in parts]
    means = any(t and t.name.stem == "E" and t.parameters for t in found)
    return [] if None in found or means else [t for t in found if t]


def _family(parts: list[list[Token]]) -> list[Target]:
    names = [plain_name(part) for part in parts]
    first, last = (names[0], names[-1]) if len(names) > 1 else (None, None)
    if first and last and first.stem == last.stem and first.lower == "1" and last.lower:
        return [Target(Name(first.stem, count=last.lower))]
    return []


@dataclass(frozen=True, eq=False)
class Mention:
    """An inline formula, or one clause of one."""

    tokens: Tokens
    place: Place
    ends_a_sentence: bool = False

    @cached_property
    def sides(self) -> list[list[Token]]:
        return [side for side, _ in pieces(self.tokens, V.RELATIONS | {":"})]

    @cached_property
    def signs(self) -> list[str]:
        return [sign.text for _, sign in pieces(self.tokens, V.RELATIONS | {":"}) if sign]

    @cached_property
    def targets(self) -> list[Target]:
        """What it is about: its first side, or the middle of `0 < p < 1`."""
        sides = [side for side in self.sides if not is_number(side)]
        if self.signs and set(self.signs) <= ORDERS and sides:
            if self.is_ranking:
                return _family([side for side in sides if texts(side) != [r"\dots"]])
            return listed(sides[0])
        return [] if is_law(self.sides[0]) else listed(self.sides[0])

    @property
    def is_ranking(self) -> bool:
        r"""As `a_1 \ge \dots \ge a_n` is."""
        return any(texts(side) == [r"\dots"] for side in self.sides)

    @property
    def names(self) -> list[Name]:
        return [found.name for found in self.targets]

    @cached_property
    def text(self) -> str:
        return written(self.tokens)

    @cached_property
    def code(self) -> str:
        """Names, names in a relation, a size, a law, a set, a tuple, an expression or a test."""
        first = self.tokens[0]
        if self.signs:
            return "r" if self.targets else "t"
        if len(parts := split(self.tokens, r"\times")) == 2 and first.text not in SPACES:
            return "s" if all(parts) else "e"
        if is_law(self.tokens):
            return "l"
        if first.text == r"\mathbb{R}":
            return "v"
        if self.targets:
            return "n"
        return "p" if len(self.tokens) == 1 and first.text in ("(", "[") else "e"


def is_number(tokens: Tokens) -> bool:
    return bool(tokens) and not any(t.is_name for level in levels(tokens) for t in level)


def clauses(tokens: Tokens) -> list[list[Token]]:
    r"""`a, b > 0, c \in S` has two, and `i = 1, \dots, n` has one."""
    found: list[list[Token]] = []
    related = False
    parts = list(pieces(without_punctuation(tokens), (",", ";", r"\mathrm{and}", r"\forall")))
    for k, (part, comma) in enumerate(parts):
        relation = has(part, V.RELATIONS | {":"})
        more = any(has(later, V.RELATIONS) for later, _ in parts[k:])
        near_dots = any(has(near, (r"\dots",)) for near, _ in parts[max(0, k - 1) : k + 1])
        ranging = not relation and (near_dots or is_number(part))
        if not found or (related and more and not ranging):
            found.append([])
            related = False
        found[-1] += [*part, comma] if comma and comma.text != r"\forall" else part
        related |= relation
    return [kept for clause in found if (kept := without_punctuation(clause))]
