r"""The range under `\sum`, `\prod`, `\max` or `\min`: its indices, their ends, and conditions."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from theorycheck import terms as T
from theorycheck.latex import scripts, sets
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import cut, has, levels, mentions, pieces, sign, split, texts
from theorycheck.latex.names import Scripts, whole_name
from theorycheck.latex.source import ReadError, Token, Tokens

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

_RISING = {"<", r"\le"}


class Range(NamedTuple):
    """An end that is None is left to the shapes."""

    names: list[str]
    low: T.Term | None = None
    high: T.Term | None = None
    conditions: tuple[Tokens, ...] = ()


def variable_names(tokens: Tokens) -> list[str]:
    found = [whole_name(part) for part in split(tokens, ",")]
    if None in found or len(set(found)) < len(found):
        raise ReadError("the variable here is not understood", tokens[0] if tokens else None)
    return [name for name in found if name]


def is_subscript(name: str, tokens: Tokens) -> bool:
    return any(
        token.text == "_" and mentions(level[k + 1 : k + 2], name)
        for level in levels(tokens)
        for k, token in enumerate(level)
    )


def unstacked(lower: Tokens) -> Tokens:
    return lower[1].inside if texts(lower) == [r"\substack", "{"] else lower


def index_range(reader: Reader, found: Scripts, body: Tokens) -> Range:
    high = reader.expression(found.upper) if found.upper else None
    lower = unstacked(found.lower)
    if all(token.kind == "digit" for token in lower):
        low = reader.expression(lower) if lower else None
        return Range([_unnamed_index(reader, body)], low, high)
    first, *others = _clauses(lower)
    result = _clause(reader, first, high, body)
    for clause in others:
        name, equals, start = cut(clause, ("=",))
        letter = whole_name(name)
        new = equals and letter and letter not in result.names and not reader.knows(letter)
        if new and letter and reader.expression(start) is result.low:
            result = result._replace(names=[*result.names, letter])
        else:
            result = result._replace(conditions=(*result.conditions, clause))
    return result


def _unnamed_index(reader: Reader, body: Tokens) -> str:
    """The one letter that a sum without an index can run over."""
    term = next(term for term, after in pieces(body, ("+", "-")) if term or after is None)
    letters = [x for x in "ijkt" if x not in reader.bound and is_subscript(x, term)]
    if len(letters) != 1:
        raise ReadError("this needs its index as a subscript")
    return letters[0]


def _clauses(lower: Tokens) -> list[list[Token]]:
    r"""`i, j = 1` is one, and so is `1 \le i, j \le n`; `i = 1, i \ne j` are two."""
    found: list[list[Token]] = []
    for row in split(lower, ":", r"\\", r"\mid", ";"):
        found.append([])
        for part, comma in pieces(row, (",",)):
            last = found[-1]
            opens = has(last, _RISING) and whole_name(cut(last, _RISING)[0]) is None
            shares = opens and sum(token.text in V.RELATIONS for token in last) == 1
            if has(last, V.RELATIONS) and has(part, V.RELATIONS) and not shares:
                last.pop()
                found.append([])
            found[-1] += [*part, comma] if comma else part
    return [clause[:-1] if clause[-1].text == "," else clause for clause in found if clause] or [[]]


def _clause(reader: Reader, tokens: Tokens, high: T.Term | None, body: Tokens) -> Range:
    parts = list(pieces(tokens, V.RELATIONS))
    sides, signs = [side for side, _ in parts], [after.text for _, after in parts if after]
    if not signs:
        return Range(variable_names(tokens), None if high is None else T.as_term(1), high)
    if signs == ["="]:
        names = variable_names(sides[0])
        if high is None and has(sides[1], (r"\dots",)):
            return Range(names, *sets.dotted_range(reader, split(sides[1], ",")))
        if high is not None or (texts(sides[1]) == ["1"] and is_subscript(names[0], body)):
            return Range(names, reader.expression(sides[1]), high)
    if signs == [r"\in"] and high is None:
        return _in_a_set(reader, sides[0], sides[1])
    if len(signs) == 1 and signs[0] in (r"\ne", r"\le", r"\ge", "<", ">"):
        return _beside_another(reader, tokens, high, body)
    if high is None and len(signs) > 1 and {signs[0], signs[-1]} <= _RISING:
        low, high = reader.expression(sides[0]), reader.expression(sides[-1])
        names = [name for side in sides[1:-1] for name in variable_names(side)]
        inner = tokens[len(sides[0]) + 1 : -len(sides[-1]) - 1]
        if len(signs) > 2:
            names = [name for name in names if name not in reader.bound]
        if len(set(names)) == len(names) > 0 and set(signs) <= _RISING | {r"\ne"}:
            low, high = low + 1 if signs[0] == "<" else low, high - 1 if signs[-1] == "<" else high
            return Range(names, low, high, (inner,) * (len(signs) > 2))
    raise ReadError("this range is not understood: write it as _{i=1}^{n}", tokens[0])


def _in_a_set(reader: Reader, indices: Tokens, members: Tokens) -> Range:
    whole, minus, removed = cut(members, (r"\setminus",))
    names, space = variable_names(indices), sets.space(reader, whole)
    if space.sort == "real" or not space.ends or (minus and texts(removed) != [r"\{"]):
        raise ReadError("this range is not understood: write it as _{i=1}^{n}", indices[0])
    gaps = split(removed[0].inside, ",") if minus else []
    for gap in gaps:
        scripts.index(reader, gap)
    conditions = tuple([*indices, sign(indices[0], r"\ne"), *gap] for gap in gaps)
    return Range(names, *space.ends, conditions)


def _beside_another(reader: Reader, tokens: Tokens, high: T.Term | None, body: Tokens) -> Range:
    r"""`i \ne j`, `i < j`, `i \le n` or `k \ge 0`."""
    left, relation, right = cut(tokens, V.RELATIONS)
    assert relation is not None
    names, other = variable_names(left), whole_name(right)
    if other and not reader.knows(other):
        # By custom `i \ne j` runs over both indices, while `j \ne i` holds i fixed.
        is_index = other in tuple("ijkl")
        if is_subscript(other, body):
            both = is_index or relation.text not in (r"\le", r"\ge")
        else:
            both = is_index and not is_subscript(names[-1], body)
        if both and other > names[-1]:
            reader.paired[other] = relation
            return Range([*names, other], None, high, (tokens,))
        if is_index or is_subscript(other, body):
            scripts.index(reader, right)
    if relation.text == r"\ne":
        return Range(names, None, high, (tokens,))
    end = reader.expression(right)
    if relation.text in _RISING:
        if high is not None:
            return Range(names, None, high, (tokens,))
        return Range(names, None, end - 1 if relation.text == "<" else end)
    if high is None and T.literal(end) is not None and not is_subscript(names[0], body):
        high = T.INFINITY
    return Range(names, end + 1 if relation.text == ">" else end, high)
