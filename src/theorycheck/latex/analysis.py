"""Integrals and limits: their variable, and how far they reach."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import binders, draws, products
from theorycheck.latex.groups import cut, group, has, levels, mentions, pieces, split, texts
from theorycheck.latex.names import Cursor, Scripts, whole_name
from theorycheck.latex.ranges import is_subscript
from theorycheck.latex.source import ReadError, Tokens

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader


def integral(reader: Reader, cursor: Cursor) -> T.Term:
    found = cursor.scripts()
    if texts(found.lower) == [r"\mathbb{R}"] and not found.upper:
        low, high = -T.INFINITY, T.INFINITY
    elif found.lower and found.upper:
        low, high = reader.expression(found.lower), reader.expression(found.upper)
    else:
        raise ReadError("an integral needs both its limits")
    body, name = _after_differential(reader, cursor) or _integrand(reader, cursor)
    (variable,), (value,) = binders.within(
        reader, {name: T.real(name)}, lambda _: [reader.expression(body) if body else T.as_term(1)]
    )
    refuse_hidden_use(variable, name, value)
    return T.INTEGRAL(variable, low, high, value)


def refuse_hidden_use(variable: T.Term, name: str, value: T.Term) -> None:
    if any(s is not variable and T.name_of(s) == name for s in value.free):
        raise ReadError(
            f"a definition or a law here depends on the declared {name}, which may or may not vary "
            f"with d{name}: write it as a function of {name}, or integrate over another letter"
        )


def _after_differential(reader: Reader, cursor: Cursor) -> tuple[Tokens, str] | None:
    r"""`\int dx \, f(x)` and `\int \frac{dx}{g(x)} f(x)`, which reach to the next + or -."""
    term = split(cursor.rest(), "+", "-")[0]
    in_fraction = texts(term[:2]) == [r"\frac", "{"]
    head = term[1].inside[-2:] if in_fraction else term[:2]
    if len(head) < 2 or head[0].text not in ("d", r"\mathrm{d}") or not head[1].is_name:
        return None
    others = term[2:] if not in_fraction else term[3:]
    if has(others[:1], ("_", "^", "'")):
        return None
    if head[0].text == "d" and (reader.knows("d") and has(cursor.rest()[2:], ("d", r"\mathrm{d}"))):
        return None
    cursor.at += len(term)
    if not in_fraction:
        return others, head[1].text
    top = term[1].inside[:-2] or [head[0].but(kind="digit", text="1")]
    return [term[0], group(term[1], "{", top), *term[2:]], head[1].text


def _integrand(reader: Reader, cursor: Cursor) -> tuple[Tokens, str]:
    start, inner = cursor.at, 0
    while not cursor.done:
        token = cursor.take()
        inner += token.text == r"\int"
        if token.text not in ("d", r"\mathrm{d}") or cursor.done or not cursor.peek().is_name:
            continue
        after = Cursor(cursor.tokens, cursor.at + 1)
        after.scripts()
        name = whole_name(cursor.tokens[cursor.at : after.at])
        more = products.starts_factor(after) and after.next not in ("d", r"\int")
        later = "d" in texts(after.rest()) and not inner and r"\int" not in texts(after.rest())
        if name is None or (token.text == "d" and reader.knows("d") and (more or later)):
            continue
        if not inner:
            body, cursor.at = cursor.tokens[start : cursor.at - 1], after.at
            return body, name
        inner -= 1
    raise ReadError("this integral does not end in a differential, such as dx")


def approach(reader: Reader, tokens: Tokens, body: Tokens) -> tuple[str, T.Term, T.Term, T.Side]:
    """`x \\to a`, as the name, the variable, the target and the side."""
    before, arrow, target = cut(tokens, (r"\to", r"\downarrow", r"\uparrow"))
    name = whole_name(before)
    if arrow is None or name is None:
        raise ReadError(r"write what varies as n \to \infty, or x \to 0")
    side: T.Side = "+" if arrow.text == r"\downarrow" else "-" if arrow.text == r"\uparrow" else ""
    if len(target) > 1:
        mark = texts(target[-1].inside if target[-1].text == "{" else target[-1:])
        if mark in (["+"], ["-"]):
            side = "+" if mark == ["+"] else "-"
            target = target[: -2 if target[-2].text in ("^", "_") else -1]
    point = reader.expression(target)
    known = reader.find(name)
    if known is None:
        counts = is_subscript(name, body) or _bounds_a_sum(name, body)
        variable = T.natural(name) if counts else T.real(name)
    elif isinstance(known, T.Term) and T.unfold(known).op is T.SYMBOL and known.is_scalar:
        variable = T.unfold(known)
    else:
        raise ReadError(f"{name} cannot vary here: it is not a plain scalar symbol")
    if T.INFINITY in (point, *point.args):
        return name, variable, point, ""
    if T.is_whole(variable):
        raise ReadError(rf"{name} is an integer, and can only tend to \infty")
    return name, variable, point, side or reader.names.side(variable, point)


def _bounds_a_sum(name: str, tokens: Tokens) -> bool:
    for level in levels(tokens):
        for k, token in enumerate(level):
            if token.text in binders.OVER and mentions(Cursor(level, k + 1).scripts().upper, name):
                return True
            if token.text == "!" and mentions(level[k - 1 : k], name):
                return True
    return False


def limit(reader: Reader, found: Scripts, cursor: Cursor) -> T.Term:
    if found.upper or found.primes:
        raise ReadError(r"this script on \lim is not understood")
    name, variable, target, side = approach(reader, found.lower, cursor.rest())
    with reader.binding({} if reader.knows(name) else {name: variable}):
        body = reader.signed(cursor)
        for term, _ in pieces(cursor.rest(), ("+", "-")):
            if (
                term
                and not has(term, (r"\mathrm{lim}",))
                and variable in reader.expression(term).free
            ):
                raise ReadError("it is not clear how far the limit reaches: add brackets", term[0])
    draws.hold_fixed(body, variable)
    return T.LIMIT(variable, target, body, data=side)
