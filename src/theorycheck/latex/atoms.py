"""The smallest operands: numbers, names, brackets and fractions."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import (
    analysis,
    arrays,
    binders,
    derivatives,
    ellipses,
    functions,
    norms,
    products,
    scripts,
    statements,
)
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import cut, has, mentions, split, texts
from theorycheck.latex.names import (
    Cursor,
    Family,
    Formula,
    Meaning,
    Pattern,
    Scripts,
    family_key,
    full_name,
    is_label,
    stems,
    whole_name,
    with_subscript,
)
from theorycheck.latex.source import ReadError, Token, Tokens, unexpected

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

MAX_DIGITS = 100
_PLAIN_BRACKETS = {"(": ")", "[": "]", r"\{": r"\}"}
_MATRICES = {rf"\begin{{{name}}}" for name in ("pmatrix", "bmatrix", "matrix", "smallmatrix")}
_LOOKALIKES = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}


def atom(reader: Reader, cursor: Cursor) -> T.Term:
    token = cursor.peek()
    if token.kind == "digit" or token.text == ".":
        number = _number(cursor)
        return _indicator(reader, number, cursor) if number is T.as_term(1) else number
    cursor.take()
    if token.is_name:
        return _named(reader, token, cursor)
    if token.kind == "group":
        return _group(reader, token, cursor)
    match token.text:
        case r"\frac":
            top, bottom = cursor.argument(), cursor.argument()
            if derivatives.is_leibniz(reader, top, bottom):
                return derivatives.leibniz(reader, top, bottom, cursor)
            return products.quotient(reader.expression(top), reader.expression(bottom))
        case r"\binom":
            top, bottom = cursor.argument(), cursor.argument()
            return T.BINOMIAL(reader.expression(top), reader.expression(bottom))
        case r"\sqrt":
            degree = reader.expression(cursor.take().inside) if cursor.next == "[" else None
            value = reader.expression(cursor.argument())
            return T.SQRT(value) if degree is None else value ** (1 / degree)
        case r"\infty":
            return T.INFINITY
        case r"\sum" | r"\prod":
            return binders.over_indices(reader, token, cursor.scripts(), cursor)
        case r"\int":
            return analysis.integral(reader, cursor)
        case r"\iint" | r"\iiint" | r"\oint":
            raise ReadError(r"write each integral as \int, with its own limits", token)
        case r"\nabla":
            return derivatives.nabla(reader, cursor)
        case r"\partial":
            return derivatives.partial(reader, token, cursor)
        case r"\dots":
            raise ReadError(ellipses.NO_PATTERN, token)
    if token.text == V.UNBOUNDED:
        raise ReadError("this macro expands without end, or to too much text", token)
    if token.kind == "sign" and token.text[1:].isalpha() and token.text not in V.RELATIONS:
        remedy = rf"\newcommand{{{token.typed}}}{{...}}"
        raise ReadError(f"{token.typed} is not a known command", token, remedy=remedy)
    raise unexpected(token)


def _number(cursor: Cursor) -> T.Term:
    first = cursor.take()
    text = first.text
    while not cursor.done and (token := cursor.peek()).start in (cursor.last.end, first.start):
        if token.kind != "digit" and (token.text != "." or "." in text):
            break
        text += cursor.take().text
        if len(text) > MAX_DIGITS:
            raise ReadError(f"a number may have at most {MAX_DIGITS} digits", first)
    if text.endswith("."):
        raise unexpected(cursor.last)
    if cursor.next == "e" and cursor.peek().start == cursor.last.end:
        after = cursor.tokens[cursor.at + 1 : cursor.at + 3]
        tight = [t for k, t in enumerate(after) if t.start == cursor.peek().end + k]
        if any(t.kind == "digit" for t in tight) and tight[0].text not in ("^", "/"):
            raise ReadError(r"e may mark an exponent here: write \cdot 10^{k}", cursor.peek())
    return T.as_term(Fraction(text) if "." in text else int(text))


def _indicator(reader: Reader, one: T.Term, cursor: Cursor) -> T.Term:
    r"""`1\{Y > 0\}` and `1_{Y > 0}`; or else just the number."""
    ahead = Cursor(cursor.tokens, cursor.at)
    found = Scripts(ahead.argument()) if ahead.skip("_") else Scripts()
    if not (event := functions.event_after(found, ahead)):
        return one
    cursor.at = ahead.at
    return T.INDICATOR(statements.statement(reader, event))


def declared(reader: Reader, base: Token, found: Scripts) -> tuple[Meaning, Scripts] | None:
    """The longest declared name that starts here, and the scripts that are not part of it."""
    if texts(found.upper) == ["("] and not reader.knows(full_name(base, found._replace(lower=()))):
        family = reader.find(family_key(base.text))
        if isinstance(family, Family) and not found.primes:
            return family.at(scripts.index(reader, found.upper[0].inside)), Scripts(found.lower)
    for stem, rest in stems(base, found):
        if found.lower:
            member = _member(reader, stem, found.lower)
            if member is not None:
                return member, rest._replace(lower=())
        meaning = reader.find(stem)
        if meaning is not None:
            return meaning, rest
    return None


def _member(reader: Reader, stem: str, lower: Tokens) -> Meaning | None:
    name, key, age = with_subscript(stem, lower), family_key(stem), reader.names.age
    if name in reader.bound:
        return reader.bound[name]
    varies = any(mentions(lower, variable) for variable in reader.bound)
    exact = reader.find(name)
    if isinstance(exact, Family):
        return exact.at(scripts.index(reader, lower))
    if isinstance(exact, Pattern):
        parts = [lower] if len(exact.indices) < 2 else _two_indices(lower)
        return exact.at(*(scripts.index(reader, part) for part in parts))
    if (exact is None or varies or age(name) < age(family_key(stem, 2))) and (
        member := _by_two_indices(reader, stem, lower)
    ) is not None:
        return member
    if exact is not None and not varies and (age(name) >= age(key) or texts(lower) == ["0"]):
        return exact
    family = reader.find(key)
    if not isinstance(family, Family | Pattern):
        if exact is not None and varies:
            reason = f"{name} is declared as one symbol, but its subscript varies here"
            raise ReadError(reason, remedy=_as_an_array(stem, lower))
        return exact
    array = reader.find(stem) if age(stem) > age(key) else None
    if isinstance(array, T.Term) and not array.is_scalar:
        raise ReadError(f"{name} may be an entry of {stem}, or one of the earlier {stem}_i")
    indices = [token for token in lower if token.text != ","]
    if len(indices) != 2 or not all(token.kind == "name" for token in indices):
        return family.at(scripts.index(reader, lower))
    # x_{ij} is an entry of x_i for some authors and of x_j for others, so a sum must tell which.
    if isinstance(family, Family) and family.count is not None:
        member = family.at(scripts.index(reader, indices[:1]))
        extents = family.count, T.dim_term(member.shape.rows)
        ends = [reader.ranges.get(token.text, (None, None))[1] for token in indices]
        known = [end is size for end, size in zip(ends, extents, strict=True) if end is not None]
        fits = known and all(known) and extents[0] is not extents[1]
        if fits and member.is_vector and not member.is_scalar:
            return member[scripts.index(reader, indices[1:])]
    reason = f"{name} has no declaration, and may be an entry of a vector {stem}_i or {stem}_j"
    raise ReadError(reason, missing=name, remedy=_as_an_array(stem, lower))


def _two_indices(lower: Tokens) -> list[list[Token]]:
    """Those of `_{ij}`, `_{12}` or `_{i, j + 1}`; or none."""
    parts = split(lower, ",")
    if len(parts) == 1 and all(token.kind in ("name", "digit") for token in lower):
        parts = [[token] for token in lower]
    return parts if len(parts) == 2 else []


def _by_two_indices(reader: Reader, stem: str, lower: Tokens) -> Meaning | None:
    parts, key, age = _two_indices(lower), family_key(stem, 2), reader.names.age
    pattern = reader.find(key) if parts and age(key) >= 0 else None
    if not isinstance(pattern, Pattern):
        return None
    name, array = with_subscript(stem, lower), reader.find(stem) if age(stem) > age(key) else None
    if isinstance(array, T.Term) and not array.is_scalar:
        raise ReadError(f"{name} may be an entry of {stem}, or one of the earlier {stem}_{{ij}}")
    if len(lower) == 2 and lower[0].kind == "digit" and reader.knows(family_key(stem)):
        raise ReadError(f"{name} may have one index or two: put a comma between two")
    return pattern.at(*(scripts.index(reader, part) for part in parts))


def _as_an_array(stem: str, lower: Tokens) -> str:
    if sum(token.is_name for token in lower) == 2 and not has(lower, ("+", "-")):
        return rf"tc: let {stem} \in \mathbb{{R}}^{{... \times ...}}"
    return rf"tc: let {stem}_1, \dots, {stem}_n \in ..."


def _not_a_function(name: Token) -> ReadError:
    reason = f"{name.text} is not known as a function here"
    return ReadError(reason, name, remedy=f"tc: let {name.text}(...) := ...")


def _named(reader: Reader, token: Token, cursor: Cursor) -> T.Term:
    if (
        token.words == V.BARE
        and all(map(reader.knows, token.word))
        and not reader.knows(token.text)
    ):
        raise ReadError(
            rf"{token.word} may be a product of letters: write \operatorname{{{token.word}}}"
        )
    found = cursor.scripts()
    if token.text in _LOOKALIKES and has(found.lower, ("=",)) and found.upper:
        return binders.over_indices(reader, token.but(text=_LOOKALIKES[token.text]), found, cursor)
    if functions.is_spectrum(reader, token, found, cursor):
        return functions.spectrum(reader, token, found, cursor)
    known = declared(reader, token, found)
    if known is None:
        value = functions.built_in(reader, token, found, cursor)
        if value is None:
            raise _undeclared(reader, token.through(cursor.last), found)
        return value
    meaning, rest = known
    if isinstance(meaning, T.Term) and reader.names.habits is not None:
        indexed = meaning.is_scalar and rest.lower and texts(rest.lower) != ["+"]
        primed = rest.primes and meaning.kind is T.Kind.VALUE and not _primes_transpose(reader)
        if indexed or primed or texts(rest.upper) == ["*"]:
            raise _undeclared(reader, token.through(cursor.last), found)
        if meaning.kind is T.Kind.VALUE and not rest.upper and _looks_like_a_call(cursor):
            raise _not_a_function(token)
    if isinstance(meaning, Formula) or (
        isinstance(meaning, T.Term) and meaning.kind is T.Kind.FUNCTION
    ):
        if isinstance(meaning, T.Term) and cursor.next not in ("(", "["):
            reason = f"{token.text} is a function, and has no argument here"
            raise ReadError(reason, remedy=rf"tc: let {token.text} \in ...")
        if rest.primes and _primes_transpose(reader) and cursor.next != "(":
            raise ReadError(f"the prime on {token.text} may be a derivative or a transpose")
        order = rest.primes
        if texts(rest.upper) == ["("] and not order:
            order, rest = derivatives.order_of(rest.upper[0].inside), rest._replace(upper=())
        value = derivatives.call(reader, meaning, order, cursor)
        if rest.upper and not all(t.kind == "digit" for t in rest.upper):
            raise ReadError("this superscript on a function is not understood")
        return scripts.apply(reader, value, rest._replace(primes=0))
    assert isinstance(meaning, T.Term)
    return scripts.apply(reader, meaning, rest)


def _primes_transpose(reader: Reader) -> bool:
    return reader.names.habits is not None and reader.names.habits.primes_transpose


def _undeclared(reader: Reader, token: Token, found: Scripts) -> ReadError:
    upper = found.upper if is_label(found.upper) else ()
    primes = 0 if _primes_transpose(reader) else found.primes
    name = full_name(token, found._replace(upper=upper, primes=primes))
    remedy = _as_an_array(token.text, found.lower) if has(found.lower, tuple("ijk")) else ""
    return ReadError(f"{name} has no declaration", token, missing=name, remedy=remedy)


def _looks_like_a_call(cursor: Cursor) -> bool:
    r"""Nobody brackets a lone name in order to multiply by it, except as in `a \, (h^*)^4`."""
    if cursor.next not in ("(", "[") or whole_name(cursor.peek().inside) is None:
        return False
    bracket = cursor.peek()
    raised_twice = has(bracket.inside, ("^",)) and texts(cursor.rest()[1:2]) == ["^"]
    return not (raised_twice and cursor.last.end < bracket.start)


def is_bracket(token: Token) -> bool:
    return token.kind == "group" and _PLAIN_BRACKETS.get(token.text) == token.close


def _group(reader: Reader, token: Token, cursor: Cursor) -> T.Term:
    inside = token.inside
    if token.text == "[" and is_bracket(token) and binders.has_ranges(cursor):
        return binders.table(reader, inside, cursor)
    if (
        token.text in ("[", "(", r"\left.")
        and (value := derivatives.evaluated(reader, token, cursor)) is not None
    ):
        return value
    if token.text in "([" and is_bracket(token) and has(inside, ","):
        return _tuple(reader, token, cursor)
    if is_bracket(token):
        return reader.expression(inside)
    if token.text in _MATRICES:
        return arrays.matrix(reader, inside)
    match token.text:
        case "{":
            return _braces(reader, token, cursor)
        case "|":
            return norms.single_bars(reader, token)
        case r"\|":
            found = cursor.scripts()
            value = norms.norm(reader, reader.expression(inside), found.lower)
            return scripts.apply(reader, value, found._replace(lower=()))
        case r"\langle" if len(parts := split(inside, ",", r"\mid")) == 2:
            return norms.inner_product(reader, parts, cursor)
        case r"\lfloor":
            return T.FLOOR(reader.expression(inside))
        case r"\lceil":
            return T.CEILING(reader.expression(inside))
        case r"\begin{array}" if inside:
            return arrays.matrix(reader, inside[1:])
        case r"\begin{vmatrix}":
            return T.DETERMINANT(arrays.matrix(reader, inside))
        case r"\begin{cases}" | r"\begin{dcases}":
            return arrays.cases(reader, inside)
    raise unexpected(token)


def _tuple(reader: Reader, token: Token, cursor: Cursor) -> T.Term:
    r"""`(a, b)^\top` is a column. Without the transpose, authors differ."""
    before, found = cursor.tokens[: cursor.at - 1][-1:], cursor.scripts()
    if before and before[0].is_name and not found:
        raise _not_a_function(before[0])
    entries = arrays.column(reader, split(token.inside, ","))
    if found.upper and scripts.is_transpose(reader, entries, found.upper):
        return scripts.apply(reader, entries, found._replace(upper=()))
    if found:
        return scripts.apply(reader, entries.T, found)
    doubt = r"this list may be a row or a column: write (...)^\top, or use pmatrix"
    return entries.T if reader.second_reading(token, doubt) else entries


def _braces(reader: Reader, token: Token, cursor: Cursor) -> T.Term:
    """Braces do not show on the page, so they may not change the meaning."""
    top, sign, bottom = cut(token.inside, (r"\over", r"\choose"))
    if sign is not None:
        join = products.quotient if sign.text == r"\over" else T.BINOMIAL
        return join(reader.expression(top), reader.expression(bottom))
    value = reader.expression(token.inside)
    before = cursor.tokens[cursor.at - 2].text if cursor.at > 1 else "+"
    if len(split(token.inside, "+", "-")) > 1:
        harmless = before == "+" and (cursor.done or cursor.next in ("+", "-"))
    else:
        several = value.op is T.MUL or has(token.inside, ("/", r"\odot", r"\otimes"))
        harmless = not several or (before != "/" and cursor.next not in ("^", "_", "!"))
    if not harmless and len(token.inside) > 1:
        raise ReadError("braces do not show on the page: use round brackets here", token)
    return value
