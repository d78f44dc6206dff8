"""What a `let` says: its form, read without any context, and the meaning that it gives a name."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from theorycheck import terms as T
from theorycheck.latex import sets, statements
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import cut, has, pieces, spanning, split, texts
from theorycheck.latex.names import (
    Cursor,
    Family,
    Meaning,
    family_key,
    full_name,
    possible_names,
    spelling,
    whole_name,
)
from theorycheck.latex.reader import Reader
from theorycheck.latex.respelling import with_subscripts
from theorycheck.latex.source import ReadError, Token, Tokens

Slot = Literal["space", "bound", "law", "definition", "broken"]
_BOUNDS = V.commands("le ge ne succ succeq prec preceq") | {"<", ">"}
_REVERSED = {"<": ">", r"\le": r"\ge"}
_SLOTS: dict[str, Slot] = {
    r"\in": "space",
    ":": "space",
    r"\sim": "law",
    ":=": "definition",
    "=": "definition",
    **dict.fromkeys(_BOUNDS, "bound"),
}
INDEX_LETTERS = tuple("ijklmnst")


@dataclass(frozen=True)
class Clause:
    """What one `let` says about one name."""

    name: str
    slot: Slot
    head: Tokens
    sign: Token
    body: Tokens
    stem: str
    """The name without its subscript."""
    lower: Tokens = ()
    count: Tokens = ()
    """The n of `a_1, \\dots, a_n`."""
    parameters: Tokens = ()
    shift: int | None = None
    """For a recurrence: 1 if it gives term t + 1, and 0 if it gives term t."""

    @property
    def restricts(self) -> bool:
        """Whether it may carry a hypothesis, as an interval or a bound does."""
        if self.sign.text == r"\in" and self.body:
            return self.body[0].kind == "group" or has(self.body, ("_",))
        return self.slot == "bound"


def clauses(tokens: Tokens) -> list[Clause]:
    tokens = statements.without_punctuation(tokens)
    chain = list(pieces(tokens, V.RELATIONS))
    if len(chain) == 3 and (sign := chain[0][1]) and sign.text in _REVERSED:
        low, above = chain[0][0], sign.but(text=_REVERSED[sign.text])
        if not has(low, ","):
            return clauses([*chain[1][0], above, *low]) + clauses(tokens[len(low) + 1 :])
    head, sign, body = cut(tokens, _SLOTS)
    if sign is None:
        raise ReadError(r"a `let` needs \in, \sim, := or a bound such as > 0", spanning(tokens))
    parts = split(head, ",")
    if has(head, (r"\dots",)):
        return [_family([with_subscripts(part) for part in parts], sign, body)]
    return [_clause(part, sign, body) for part in parts]


def _clause(head: Tokens, sign: Token, body: Tokens) -> Clause:
    slot = _SLOTS[sign.text]
    parameters: Tokens = ()
    if slot == "definition" and len(head) > 1 and head[-1].text == "(":
        head, parameters = head[:-1], head[-1].inside
    name = whole_name(head)
    if name is None:
        raise ReadError(
            "a `let` declares names; state anything else with `assume`", spanning(head) or sign
        )
    found = Cursor(head, 1).scripts()
    stem = full_name(head[0], found._replace(lower=()))
    if sign.text == "=" and name in possible_names(body):
        slot = "broken"
    clause = Clause(name, slot, head, sign, body, stem, found.lower, parameters=parameters)
    if slot == "definition" and found.lower and found.lower[0].is_name:
        previous = f"{stem}_{{{found.lower[0].text}-1}}"
        if texts(found.lower[1:]) == ["+", "1"]:
            return replace(clause, name=family_key(stem), shift=1)
        if len(found.lower) == 1 and previous in possible_names(body):
            return replace(clause, name=family_key(stem), shift=0)
    return clause


def _family(parts: list[list[Token]], sign: Token, body: Tokens) -> Clause:
    if len(parts) > 2 and texts(parts[-2]) == [r"\dots"]:
        *firsts, last = (_clause(part, sign, body) for part in (*parts[:-2], parts[-1]))
        counted = all(spelling(c.lower) == str(k) for k, c in enumerate(firsts, 1))
        alike = all(c.stem == last.stem for c in firsts)
        if counted and alike and last.lower and last.slot != "definition":
            return replace(last, name=family_key(last.stem), count=last.lower, lower=())
    raise ReadError(r"write a family as a_1, \dots, a_n", sign)


def _space_and_words(body: Tokens) -> tuple[Tokens, str]:
    k = next((k for k, token in enumerate(body) if token.kind == "text"), len(body))
    said = " ".join(token.words or token.text for token in body[k:])
    return statements.without_punctuation(body[:k]), " ".join(re.findall(r"[^\s,]+", said))


_RANDOMNESS = re.compile(r"random( (with )?(?P<iid>i\.?i\.?d\.?)( (?P<what>entries|rows))?)?")


def in_space(reader: Reader, clause: Clause, label: str) -> Meaning:
    if clause.sign.text == ":":
        source, arrow, target = cut(clause.body, (r"\to",))
        if arrow is None or texts(target) != [r"\mathbb{R}"] or clause.count:
            raise ReadError(r"write a function as f : \mathbb{R}^p \to \mathbb{R}")
        space = sets.space(reader, source)
        if space.sort != "real" or space.conditions(space.symbol("x")):
            raise ReadError("a function must be defined on all of its space")
        return T.function(label, *space.size)
    tokens, words = _space_and_words(clause.body)
    space = sets.space(reader, tokens)
    if not words:
        return _members(reader, clause, label, space.size) if clause.count else space.symbol(label)
    said = _RANDOMNESS.fullmatch(words)
    if not said or space.sort != "real":
        raise ReadError(f'"{words}" is not understood here: state it with `assume`')
    iid: Any = said["what"] or ""
    if clause.count:
        if iid or len(space.size) > 1:
            raise ReadError("a random family is of scalars or vectors, and may be just i.i.d.")
        iid = ("rows" if space.size else "entries") if said["iid"] else ""
        count = reader.size(clause.count)
        return family_of(label, T.any_random(stack_name(label, count), count, space.rows, iid))
    if said["iid"] and not iid:
        raise ReadError("say what is i.i.d.: entries or rows")
    return T.any_random(label, space.rows, space.cols, iid)


def stack_name(stem: str, count: T.Term) -> str:
    return f"{stem}_{{1:{count}}}"


def family_of(stem: str, rows: T.Term) -> Family:
    """The family whose members are the entries of a vector, or the rows of a matrix."""
    member = T.COMPONENT if rows.is_vector else T.ROW
    count = T.dim_term(rows.shape.rows)
    return Family(lambda i: T.named(stem + "_{#1}", member(rows, i), i), count)


def _members(reader: Reader, clause: Clause, stem: str, size: tuple[T.Term, ...]) -> Family:
    count = reader.size(clause.count)
    name = stack_name(stem, count)
    if not size:
        return family_of(stem, T.real(name, count))
    if len(size) == 1:
        columns = T.real(name, size[0], count)
        return Family(lambda i: T.named(stem + "_{#1}", T.COLUMN(columns, i), i), count)
    stack = T.real(name, size[0], size[1] * count)
    return Family(lambda i: T.named(stem + "_{#1}", T.MEMBER(stack, count, i), i), count)


def scalar(reader: Reader, clause: Clause, label: str) -> Meaning:
    """What a bound alone declares."""
    if clause.sign.text not in V.commands("le ge ne") | {"<", ">"}:
        raise ReadError(rf"declare the shape of {clause.name} too, with \in")
    return _members(reader, clause, label, ()) if clause.count else T.real(label)


def conditions(reader: Reader, clause: Clause, meaning: Meaning) -> list[T.Term]:
    """The hypotheses that come with a declaration."""

    def about(value: T.Term) -> list[T.Term]:
        if clause.slot == "bound":
            bound = reader.expression(clause.body)
            return [statements.compare(reader, value, clause.sign.text, bound)]
        return sets.space(reader, _space_and_words(clause.body)[0]).conditions(value)

    if isinstance(meaning, T.Term):
        return about(meaning)
    if not isinstance(meaning, Family) or meaning.count is None:
        raise ReadError(f"state conditions on {clause.name} with `assume`")
    index = T.integer("i'" if reader.knows("i") else "i")
    return [T.FOR_ALL(index, 1, meaning.count, test) for test in about(meaning.at(index))]
