"""Operators that bind a variable: sums, products, extremes and minimisers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import scripts, sets, statements
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import cut, has, pieces, split, texts
from theorycheck.latex.names import Cursor, Scripts, possible_names, whole_name
from theorycheck.latex.ranges import Range, index_range, is_subscript, unstacked, variable_names
from theorycheck.latex.source import ReadError, Token, Tokens

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

OVER = {
    r"\sum": T.SUM,
    r"\prod": T.PRODUCT,
    r"\mathrm{max}": T.MAX_OVER,
    r"\mathrm{sup}": T.MAX_OVER,
    r"\mathrm{min}": T.MIN_OVER,
    r"\mathrm{inf}": T.MIN_OVER,
}


def within(
    reader: Reader, variables: dict[str, T.Term], parse: Callable[[list[T.Term]], list[T.Term]]
) -> tuple[list[T.Term], list[T.Term]]:
    """Parse with new variables, which capture nothing that a definition brings in."""
    stand_ins = {
        name: new.op(
            *new.args, data=new.data._replace(name=rf"\grave{{{name}}}" + "'" * reader.depth)
        )
        if reader.knows(name)
        else new
        for name, new in variables.items()
    }
    with reader.binding(stand_ins):
        parts = parse(list(stand_ins.values()))
    final = []
    for name, wanted in variables.items():
        if stand_ins[name] is not wanted:
            used = {T.name_of(symbol) for part in parts for symbol in part.free}
            wanted = T.fresh_like(wanted, *parts) if name in used else wanted
            parts = [T.substitute(part, {stand_ins[name]: wanted}) for part in parts]
        final.append(wanted)
    return final, parts


def has_ranges(cursor: Cursor) -> bool:
    ranges = split(Cursor(cursor.tokens, cursor.at).scripts().lower, ",")
    return len(ranges) in (1, 2) and all(has(part, (r"\le",)) for part in ranges)


def table(reader: Reader, entry: Tokens, cursor: Cursor) -> T.Term:
    r"""`[x_i^j]_{i \le n,\ j \le p}`: a matrix by its entries; or with one range, a vector."""
    found = cursor.scripts()
    heads, _, ends = zip(*(cut(part, (r"\le",)) for part in split(found.lower, ",")), strict=True)
    variables = {name: T.integer(name) for head in heads for name in variable_names(head)}
    if len(variables) != len(ends):
        raise ReadError("each range needs one index of its own", found.lower[0])
    indices, (body,) = within(reader, variables, lambda _: [reader.expression(entry)])
    size = [reader.size(end) for end in ends]
    if len(indices) == 1:
        indices, size = [*indices, T.fresh_index(body, *indices)], [*size, T.as_term(1)]
    value = T.TABLE(*indices, *size, body)
    return scripts.apply(reader, value, found._replace(lower=()))


def tabulated(reader: Reader, name: str, tokens: Tokens, size: T.Term | None = None) -> T.Term:
    """The vector of an expression's values. Without a size, the shapes give its index a range."""
    (index,), (body,) = within(
        reader, {name: T.integer(name)}, lambda _: [reader.expression(tokens)]
    )
    if not body.is_scalar:
        raise ReadError("a list of arrays is not read: write the blocks in a pmatrix")
    size = scripts.range_from_shapes(index, body)[1] if size is None else size
    whole = body.args[0] if body.op is T.COMPONENT and body.args[1] is index else None
    if whole is not None and index not in whole.free and whole.shape.rows == T.dim(size):
        return whole
    return T.TABLE(index, T.fresh_index(body, index), size, 1, body)


def over_indices(reader: Reader, token: Token, found: Scripts, cursor: Cursor) -> T.Term:
    if found.primes:
        raise ReadError(f"a prime on {token.typed} is not understood")
    operator, span = OVER[token.text], index_range(reader, found, cursor.rest())
    if span.conditions and operator not in (T.SUM, T.PRODUCT):
        raise ReadError(f"a condition under {token.typed} is not supported")
    if span.low is not None and span.high is not None:
        reader.ranges.update(dict.fromkeys(span.names, (span.low, span.high)))

    def parse(_: list[T.Term]) -> list[T.Term]:
        body = reader.signed(cursor)
        for part in (part for tokens in span.conditions for part in split(tokens, r"\ne")[1:]):
            scripts.index(reader, part)
        return [body, *(statements.statement(reader, tokens) for tokens in span.conditions)]

    variables = {name: T.integer(name) for name in span.names}
    indices, (body, *tests) = within(reader, variables, parse)
    if operator is T.PRODUCT and not body.is_scalar:
        raise ReadError(r"\prod is read for numbers only")
    if operator is T.PRODUCT and body.op in (T.MUL, T.DIV):
        last = body.args[1]
        if last.op is T.PRODUCT and last.free.isdisjoint(indices):
            raise ReadError("it is not clear how far the first product reaches: add brackets")
    for test in tests:
        # Not a product with an indicator: the term that is left out may be undefined.
        neutral = T.as_term(1 if operator is T.PRODUCT else 0)
        body = T.CASES(test, body, neutral if body.is_scalar else T.zeros(body.shape))
    for name, index in reversed(list(zip(span.names, indices, strict=True))):
        low, high = reader.ranges[name] = ends(reader, span, name, index, body, tests)
        for test in tests:
            # The index that `j \ne i` leaves out is one of those that j runs over.
            if test.op is T.NE and test.args[1] in reader.free_indices.values():
                reader.conditions.append(test.args[1] <= high)
        body = operator(index, low, high, body)
    return body


def ends(
    reader: Reader, span: Range, name: str, index: T.Term, body: T.Term, tests: list[T.Term]
) -> tuple[T.Term, T.Term]:
    """What is not written comes from the shapes, or from an earlier sum of the same relation."""
    if span.low is not None and span.high is not None:
        return span.low, span.high
    try:
        low, high = scripts.range_from_shapes(index, body)
    except ReadError:
        partners = [T.name_of(s) for test in tests if test.op is T.NE for s in T.free_symbols(test)]
        earlier = [reader.ranges[x] for x in (name, *partners) if x in reader.ranges]
        if not earlier or T.literal(earlier[0][0]) != 1 or _has_an_index(earlier[0][1]):
            raise
        low, high = earlier[0]
    return low if span.low is None else span.low, high if span.high is None else span.high


def _has_an_index(end: T.Term) -> bool:
    return any(symbol.op is T.SYMBOL and symbol.data.sort == "integer" for symbol in end.free)


def _variable_of(lower: Tokens) -> str:
    """The variable in `w`, `w \\in S`, `t > 0`, `0 \\le t \\le 1` or `\\|x\\|_2 = 1`."""
    sides = [side for side, _ in pieces(split(lower, ",", ":")[0], V.RELATIONS)]
    side = sides[1 if len(sides) == 3 else 0]
    name = whole_name(side[0].inside if texts(side[:1]) in ([r"\|"], ["|"]) else side)
    if name is None:
        raise ReadError(r"the variable here is not understood: write it as w \in \mathbb{R}^p")
    return name


def _runs_over_indices(reader: Reader, name: str, found: Scripts, body: Tokens) -> bool:
    """For a variable that is not said to lie in a set."""
    known = reader.find(name)
    if found.upper or is_subscript(name, body):
        return True
    if isinstance(known, T.Term):
        return T.is_whole(known)
    if name in tuple("ijk"):
        return True
    ends = [reader.find(token.text) for token in found.lower[-1:]]
    if isinstance(ends[0], T.Term) and T.is_whole(ends[0]):
        raise ReadError(rf"{name} may be whole or real: write {name} \in [n], or {name} \in [a, b]")
    return False


def _real_variable(reader: Reader, name: str, first: Tokens, constraint: Tokens) -> T.Term:
    """A variable that takes its shape from the declared symbol that it shadows."""
    known = reader.find(name)
    if isinstance(known, T.Term) and (not constraint or has(constraint, V.RELATIONS)):
        return T.real_of_shape(name, known.shape)
    if has(first, V.RELATIONS) and first[0].text != r"\|":
        return T.real(name)
    raise ReadError(rf"say where {name} ranges, as in {name} \in \mathbb{{R}}^p")


def extreme(reader: Reader, token: Token, found: Scripts, cursor: Cursor) -> T.Term:
    """max, min, sup, inf, argmax or argmin, over indices or over a real set."""
    first, _, constraint = cut(unstacked(found.lower), (",", ":", r"\\"))
    name = _variable_of(first)
    _, member, where = cut(first, (r"\in",))
    space = sets.space(reader, where) if member else None
    if space.sort != "real" if space else _runs_over_indices(reader, name, found, cursor.rest()):
        if token.text not in OVER:
            raise ReadError(f"{token.typed} over an index is not supported")
        return over_indices(reader, token, found, cursor)
    if found.upper or found.primes:
        raise ReadError(f"this script on {token.typed} is not understood")
    variable = space.symbol(name) if space else _real_variable(reader, name, first, constraint)
    conditions = [constraint] if constraint else []
    if space is None and has(first, V.RELATIONS):
        conditions.insert(0, first)
    objective = _objective(token, name, cursor)

    def parse(variables: list[T.Term]) -> list[T.Term]:
        tests = space.conditions(variables[0]) if space else []
        tests += [statements.statement(reader, tokens) for tokens in conditions]
        return [reader.expression(objective), statements.all_of(tests)]

    (variable,), (value, allowed) = within(reader, {name: variable}, parse)
    if variable not in value.free:
        raise ReadError(f"the objective does not mention {name}")
    return _optimum(reader, token, variable, value, allowed)


def _objective(token: Token, name: str, cursor: Cursor) -> Tokens:
    """An argmin takes all that is left. A min takes the terms as far as they hold its variable."""
    start, tokens = cursor.at, cursor.rest()
    length = len(tokens)
    if not token.word.startswith("arg"):
        length = seen = 0
        for term, _ in pieces(tokens, ("+", "-")):
            if length and has(term, OVER.keys() - {r"\sum", r"\prod"}):
                break
            seen += len(term)
            length = seen if not length or name in possible_names(term) else length
            seen += 1
    cursor.at = start + length
    return tokens[:length]


def _optimum(reader: Reader, token: Token, x: T.Term, value: T.Term, allowed: T.Term) -> T.Term:
    word = token.word
    place = token.place
    label = reader.labels.get(token, f"{place.line}:{place.column}") if "arg" in word else "value"
    point = T.ARGMIN(x, -value if word in ("argmax", "max", "sup") else value, allowed, data=label)
    if word == "argmin":
        return point
    shown = T.ARGMIN(x, value, allowed, data=label).latex()
    if word == "argmax":
        return T.named("(" + shown.replace("argmin", word, 1) + ")", point)
    shown = shown.replace(r"\operatorname*{argmin}", "\\" + word, 1)
    return T.named(f"({shown})", T.substitute(value, {x: point}))
