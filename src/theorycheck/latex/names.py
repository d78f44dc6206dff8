"""Names with their scripts, and what a name can stand for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

from theorycheck import terms as T
from theorycheck.latex.groups import levels, texts
from theorycheck.latex.source import ReadError, Token, Tokens, unexpected


class Cursor:
    """A position in a list of tokens."""

    def __init__(self, tokens: Tokens, at: int = 0) -> None:
        self.tokens, self.at = tokens, at

    @property
    def done(self) -> bool:
        return self.at >= len(self.tokens)

    @property
    def next(self) -> str:
        return self.tokens[self.at].text if self.at < len(self.tokens) else ""

    @property
    def last(self) -> Token:
        return self.tokens[self.at - 1]

    def peek(self) -> Token:
        if self.done:
            last = self.tokens[-1] if self.tokens else None
            after = f" after {last.typed}" if last else ""
            raise ReadError(f"an expression is missing{after}", last)
        return self.tokens[self.at]

    def take(self) -> Token:
        token = self.peek()
        self.at += 1
        return token

    def skip(self, *signs: str) -> bool:
        found = self.next in signs
        self.at += found
        return found

    def rest(self) -> Tokens:
        return self.tokens[self.at :]

    def finish(self) -> None:
        if not self.done:
            raise unexpected(self.peek())

    def argument(self) -> Tokens:
        """As TeX takes it: a group in braces, or else one token."""
        token = self.take()
        if token.text == "{":
            if not token.inside:
                raise ReadError("these braces are empty", token)
            return token.inside
        if token.kind == "group":
            raise ReadError(f"{token.typed} needs braces around it", token)
        return [token]

    def scripts(self) -> Scripts:
        found = _NO_SCRIPTS
        while self.next in ("_", "^", "'"):
            sign = self.take()
            value = () if sign.text == "'" else self.argument()
            if set(texts(value)) <= {r"\prime"} and sign.text != "_" and not found.upper:
                found = found._replace(primes=found.primes + max(1, len(value)))
            elif sign.text == "_" and not found.lower:
                found = found._replace(lower=value, upper_first=bool(found.upper))
            elif sign.text == "^" and not found.upper:
                found = found._replace(upper=value)
            else:
                raise ReadError("a second script needs brackets, to show what it applies to", sign)
        return found


class Scripts(NamedTuple):
    lower: Tokens = ()
    upper: Tokens = ()
    primes: int = 0
    upper_first: bool = False

    def __bool__(self) -> bool:
        return bool(self.lower or self.upper or self.primes)


_NO_SCRIPTS = Scripts()


def scripts_after(tokens: Tokens, k: int) -> tuple[Scripts, int]:
    """Those of token k, and where they end. Malformed ones count as none."""
    cursor = Cursor(tokens, k + 1)
    try:
        return cursor.scripts(), cursor.at
    except ReadError:
        return _NO_SCRIPTS, k + 1


def spelling(tokens: Tokens) -> str:
    out = ""
    for token in tokens:
        text = rf"\text{{{token.words}}}" if token.text == r"\text" else token.text
        if token.kind == "group":
            text += " " * text[-1].isalpha() + spelling(token.inside) + token.close
        out += " " * bool(re.search(r"\\[A-Za-z]+$", out) and text[:1].isalpha()) + text
    return out


def _script(sign: str, tokens: Tokens) -> str:
    if not tokens:
        return ""
    text = spelling(tokens)
    return text and (sign + text if re.fullmatch(r".|\\[A-Za-z]+", text) else f"{sign}{{{text}}}")


def full_name(base: Token, scripts: Scripts) -> str:
    primes = "'" * scripts.primes
    return base.text + primes + _script("^", scripts.upper) + _script("_", scripts.lower)


def is_label(upper: Tokens) -> bool:
    """Whether a superscript can be part of a name, as in w^* and x^{(1)}."""
    return len(upper) == 1 and (upper[0].text in ("*", "+", "-", "(") or len(upper[0].word) > 1)


def stems(base: Token, scripts: Scripts) -> Iterator[tuple[str, Scripts]]:
    """The names without a subscript that this may start with, longest first, and what is left."""
    if is_label(scripts.upper):
        yield full_name(base, scripts._replace(lower=())), Scripts(scripts.lower)
    if scripts.primes:
        yield base.text + "'" * scripts.primes, scripts._replace(primes=0)
    yield base.text, scripts


def with_subscript(stem: str, lower: Tokens) -> str:
    return stem + _script("_", lower)


def family_key(stem: str, indices: int = 1) -> str:
    """The name under which `a_1, ..., a_n`, a sequence or `a_{ij} := ...` is declared."""
    return stem + "_" + "#" * indices


def possible_names(tokens: Tokens) -> Iterator[str]:
    """Every name that these tokens might refer to, however badly formed they are."""
    for level in levels(tokens):
        for k, token in enumerate(level):
            if token.is_name:
                scripts, _ = scripts_after(level, k)
                for stem, _ in stems(token, scripts):
                    yield from (stem, with_subscript(stem, scripts.lower), family_key(stem))
                    yield from [family_key(stem, 2)] * (len(scripts.lower) > 1)


def whole_name(tokens: Tokens) -> str | None:
    """The name that these tokens spell, if they are one name and nothing else."""
    if not tokens or not tokens[0].is_name:
        return None
    cursor = Cursor(tokens, 1)
    scripts = cursor.scripts()
    plain = cursor.done and (not scripts.upper or is_label(scripts.upper))
    return full_name(tokens[0], scripts) if plain else None


@dataclass(frozen=True)
class Formula:
    """A function given by a definition, such as `L(w) := ...`."""

    name: str
    parameters: tuple[T.Term, ...]
    body: T.Term
    indices: tuple[T.Term, ...] = ()
    """What its name shows, if it is one of a family."""

    def at(self, *arguments: T.Term) -> T.Term:
        if len(arguments) != len(self.parameters):
            raise ReadError(f"{self.name} takes {len(self.parameters)} argument(s)")
        value = T.called(self.body, dict(zip(self.parameters, arguments, strict=True)))
        slots = _slots(len(arguments), after=len(self.indices))
        return T.named(f"{self.name}({slots})", value, *self.indices, *arguments)


def _slots(count: int, after: int = 0) -> str:
    return ", ".join(f"#{after + k + 1}" for k in range(count))


@dataclass(frozen=True)
class Family:
    """Something that takes a subscript: a family, a sequence, or `b_n := ...`."""

    at: Callable[[T.Term], T.Term]
    count: T.Term | None = None


@dataclass(frozen=True)
class Pattern:
    """A definition with indices, such as `y_{ij} := ...` or `g_k(x) := ...`."""

    stem: str
    indices: tuple[T.Term, ...]
    bodies: Mapping[int | None, T.Term]
    """One for all indices, under None; or without `indices`, one for each of a few numbers."""
    parameters: tuple[T.Term, ...] = ()

    def at(self, *where: T.Term) -> T.Term | Formula:
        if not self.parameters:
            return self.value(*where)
        if any(not index.free.isdisjoint(self.parameters) for index in where):
            raise ReadError(f"the index of {self.stem} is one of its arguments: rename it")
        return Formula(self._shown(where), self.parameters, self._body(where), where)

    def value(self, *where: T.Term) -> T.Term:
        return T.named(self._shown(where), self._body(where), *where)

    def _shown(self, where: tuple[T.Term, ...]) -> str:
        return f"{self.stem}_{{{_slots(len(where))}}}"

    def _body(self, where: tuple[T.Term, ...]) -> T.Term:
        if self.indices:
            pairs = zip(self.indices, where, strict=True)
            return T.substitute(self.bodies[None], {a: b for a, b in pairs if a is not b})
        for number, body in self.bodies.items():
            if T.literal(where[0]) == number:
                return body
        listed = ", ".join(map(str, self.bodies))
        raise ReadError(f"{self.stem} is defined only at the indices {listed}")


Meaning: TypeAlias = T.Term | Formula | Family | Pattern


@dataclass(frozen=True)
class Habits:
    """How the author of a document without directives writes what is otherwise ambiguous."""

    primes_transpose: bool = False
    matrix_norms: tuple[tuple[str, str], ...] = ()
    """Subscripts of a matrix norm, each with the one that it stands for."""
    loewner: bool = False
    r"""Whether `A \ge B` between square matrices means that A - B is semidefinite."""


class Names(Protocol):
    """The declarations that a formula can see."""

    @property
    def habits(self) -> Habits | None:
        """With habits, a spelling that has one usual reading gets it, rather than none."""

    def find(self, name: str) -> Meaning | None: ...

    def age(self, name: str) -> int:
        """Higher for a name declared after a later display; -1 if it is not declared."""

    def side(self, variable: T.Term, point: T.Term) -> T.Side:
        """The side of `point` to which the hypotheses confine `variable`, if they do."""
