"""Statements: relations, rates, events, and properties said in words."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from theorycheck import terms as T
from theorycheck.latex import (
    analysis,
    atoms,
    binders,
    ellipses,
    jacobians,
    laws,
    ranges,
    scripts,
    sets,
    sizes,
)
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import cut, group, has, pieces, spanning, split, texts
from theorycheck.latex.names import Cursor, whole_name
from theorycheck.latex.source import ReadError, Token, Tokens, blame

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

_ORDERS = {r"\le": T.LE, "<": T.LT, r"\ge": T.GE, ">": T.GT}
_MATRIX_ORDERS = {r"\preceq": T.PRECEQ, r"\prec": T.PREC, r"\succeq": T.SUCCEQ, r"\succ": T.SUCC}
_ENTRYWISE = dict(zip(_MATRIX_ORDERS, _ORDERS.values(), strict=True))
_OTHERS: dict[str, Callable[[T.Term, T.Term], T.Term]] = {
    "=": T.EQ,
    r"\ne": T.NE,
    r"\lesssim": T.LESSSIM,
    r"\gtrsim": lambda a, b: T.LESSSIM(b, a),
}
_RATES: dict[str, Any] = {"O": "O", r"\mathcal{O}": "O", "o": "o", r"\Theta": "Theta"}
_FOR_ALL = ("for", "for all", "for every", "for each")
_OR = (r"\mathrm{or}", r"\lor", r"\cup")
_AND = (",", r"\mathrm{and}", r"\land", r"\cap")
_MATRIX_PROPERTIES: dict[str, Callable[[T.Term], T.Term]] = {
    "symmetric": lambda a: T.EQ(a, a.T),
    "invertible": T.INVERTIBLE,
    "nonsingular": T.INVERTIBLE,
    "positive definite": lambda a: T.SUCC(a, T.zeros(a.shape)),
    "positive semidefinite": lambda a: T.SUCCEQ(a, T.zeros(a.shape)),
    "symmetric positive definite": lambda a: T.SUCC(a, T.zeros(a.shape)),
    "symmetric positive semidefinite": lambda a: T.SUCCEQ(a, T.zeros(a.shape)),
}
_PLAIN_PROPERTIES = ("convex", "concave", "increasing", "decreasing")
_MEASURED_PROPERTIES = ("smooth", "strongly convex", "Lipschitz")


def without_punctuation(tokens: Tokens) -> list[Token]:
    kept = [token for token in tokens if token.text != r"\quad"]
    while kept and (kept[-1].text in (".", ",", ";") or kept[-1].words in (".", ",", ";")):
        kept.pop()
    return kept


def all_of(statements: list[T.Term]) -> T.Term:
    return statements[0] if len(statements) == 1 else T.AND(*statements)


def compare(reader: Reader, a: T.Term, sign: str, b: T.Term) -> T.Term:
    if sign == r"\perp":
        if not (T.is_random(a) and T.is_random(b)):
            raise ReadError(r"\perp means independence, and needs two random quantities")
        return T.INDEPENDENT(a, b)
    habits, shape = reader.names.habits, (b if a.is_scalar else a).shape
    if sign in _ORDERS and habits is not None and habits.loewner and shape.rows == shape.cols != 1:
        sign = dict(zip(_ORDERS, _MATRIX_ORDERS, strict=True))[sign]
    if sign in _ORDERS and not (a.is_scalar and b.is_scalar):
        return _entrywise(reader, a, _ORDERS[sign], b)
    if sign in _ENTRYWISE and a.is_vector and b.is_vector and not (a.is_scalar and b.is_scalar):
        return _entrywise(reader, a, _ENTRYWISE[sign], b)
    if sign in (r"\lesssim", r"\gtrsim") and not (a.is_scalar and b.is_scalar):
        raise ReadError(f"{sign} is read between scalars only")
    return (_ORDERS | _MATRIX_ORDERS | _OTHERS)[sign](*sizes.fit_zeros(a, b))


def _entrywise(reader: Reader, a: T.Term, order: T.Operator, b: T.Term) -> T.Term:
    array, other = (b, a) if a.is_scalar else (a, b)
    if not other.is_scalar:
        T.EQ(a, b)
    elif reader.role == "claim" and T.literal(other) is None:
        if not array.is_vector:
            return order(a, b)
        raise ReadError(f"{array} is a vector and {other} a scalar: use an index, or a norm")
    if array.shape.rows == array.shape.cols and (not other.is_scalar or sizes.is_zero(other)):
        raise ReadError(
            r"this may compare entries or quadratic forms: write A_{ij}, or \preceq and \succeq"
        )
    i = T.fresh_index(a, b)
    j = T.fresh_index(a, b, i)
    result = order(T.entry_of(a, i, j), T.entry_of(b, i, j))
    for index, size in ((j, array.shape.cols), (i, array.shape.rows)):
        if index in result.free:
            result = T.FOR_ALL(index, 1, T.dim_term(size), result)
    return result


def relation(reader: Reader, left: Tokens, sign: Token, right: Tokens) -> T.Term:
    """One relation between two expressions."""
    with blame(sign):
        note = sign.words.lower().replace(".", "").replace(" ", "")
        if note in ("def", "d", r"\mathcal{d}", "!", "?", r"\delta", r"\triangle", "law", "approx"):
            raise ReadError(f"the mark {sign.words} changes what {sign.text} means")
        if sign.text in (":=", "=:"):
            raise ReadError("a definition is not checked: put it in a `tc: let` directive")
        if sign.text not in V.CHECKED_RELATIONS | {r"\in"}:
            raise ReadError(f"{sign.typed} is not a relation that can be checked")
        if not left or not right:
            raise ReadError(f"nothing stands {'after' if left else 'before'} {sign.typed}")
        if sign.text == "=" and (jacobian := jacobians.equation(reader, left, right)) is not None:
            return jacobian
        a = reader.expression(left)
        if sign.text == r"\in":
            return _member(a, sets.space(reader, right))
        if sign.text == r"\sim":
            if not T.is_random(a):
                raise ReadError(rf"\sim means 'is distributed as', and {a} is not random")
            if right[0].words == "i.i.d.":
                entries = laws.law(reader, right[1:])
                return T.DISTRIBUTED(a, T.IID(entries, *map(T.dim_term, a.shape)))
            law = laws.law(reader, right)
            if law.is_scalar and not a.is_scalar:
                raise ReadError(f"{a} ({a.shape}) has a scalar's law here: use an index")
            return T.DISTRIBUTED(a, law)
        return compare(reader, a, sign.text, reader.expression(right))


def _member(value: T.Term, space: sets.Space) -> T.Term:
    if space.size or not value.is_scalar:
        T.EQ(value, T.ZEROS(space.rows, space.cols))
    tests = space.conditions(value)
    if space.sort != "real":
        tests += [T.IS_INTEGER(value)] + [value >= 1] * (space.sort == "natural" and not tests)
    return all_of(tests)


def is_rate(tokens: Tokens) -> bool:
    """Whether the last term is O(...), o(...) or Θ(...)."""
    return (
        len(tokens) > 1
        and tokens[-2].text in _RATES
        and atoms.is_bracket(tokens[-1])
        and texts(tokens[-3:-2]) in ([], ["+"])
    )


def rate(reader: Reader, left: Tokens, sign: Token, right: Tokens, approach: Tokens) -> T.Term:
    if sign.text not in ("=", r"\in"):
        raise ReadError("a rate is written with =", sign)
    if not approach:
        raise ReadError(r"a rate needs its limit, such as \text{ as } n \to \infty", right[-2])
    name, variable, target, side = analysis.approach(reader, approach, [*left, *right])
    with reader.binding({} if reader.knows(name) else {name: variable}), blame(sign):
        quantity = reader.expression(left)
        if len(right) > 2:
            quantity -= reader.expression(right[:-3])
        scale = reader.expression(right[-1].inside)
        if not (quantity.is_scalar and scale.is_scalar):
            raise ReadError("a rate is read between scalars only: take a norm")
        return T.RATE(variable, target, quantity, scale, data=T.Rate(_RATES[right[-2].text], side))


def tends_to(reader: Reader, left: Tokens, right: Tokens, approach: Tokens) -> T.Term:
    name, variable, target, side = analysis.approach(reader, approach, left)
    with reader.binding({} if reader.knows(name) else {name: variable}):
        quantity, limit = reader.expression(left), reader.expression(right)
    if T.is_random(quantity) or T.is_random(limit):
        raise ReadError("the convergence of a random quantity is not checked")
    if variable in limit.free or variable not in quantity.free:
        raise ReadError(f"{name} must stand before the arrow, and not after it")
    return T.EQ(*sizes.fit_zeros(T.LIMIT(variable, target, quantity, data=side), limit))


def statement(reader: Reader, tokens: Tokens) -> T.Term:
    """An assumption or an event: chains of relations, joined by "and" or by "or"."""
    tokens = without_punctuation(tokens)
    if len(tokens) == 1 and atoms.is_bracket(tokens[0]):
        return statement(reader, tokens[0].inside)
    if len(tokens) == 2 and tokens[0].text == r"\lnot":
        return T.NOT(statement(reader, tokens[1:]))
    if tokens and tokens[0].text in (r"\bigcup", r"\bigcap"):
        return _over_events(reader, tokens)
    for k, token in reversed(list(enumerate(tokens))):
        if token.words.strip(", ") in _FOR_ALL or token.text == r"\forall":
            return _for_all(reader, tokens[:k], tokens[k + 1 :])
    for k, token in enumerate(tokens):
        if token.kind == "text" and token.words.split()[0] in ("is", "are"):
            return _property(reader, tokens[:k], tokens[k:])
    alternatives = _joined(tokens, _OR)
    if len(alternatives) > 1:
        if len(_joined(tokens, _AND)) > 1:
            raise ReadError('"and" beside "or" needs brackets', spanning(tokens))
        return T.OR(*(statement(reader, part) for part in alternatives))
    parts = _joined(tokens, _AND)
    if all(has(part, V.RELATIONS | {r"\dots"}) for part in parts) and (
        run := ellipses.run_in(parts)
    ):
        parts[run.start : run.stop] = [[group(run.index, "(", run.under(r"\bigcap"))]]
    return all_of(_conjuncts(reader, parts))


def _over_events(reader: Reader, tokens: Tokens) -> T.Term:
    r"""`\bigcup_{i=1}^n \{Y_i > 0\}`"""
    cursor = Cursor(tokens, 1)
    span = ranges.index_range(reader, cursor.scripts(), cursor.rest())
    event = cursor.take()
    cursor.finish()
    if span.conditions or len(span.names) > 1:
        raise ReadError("a union or an intersection is read over one plain range", tokens[0])
    variables = {name: T.integer(name) for name in span.names}
    (index,), (body,) = binders.within(reader, variables, lambda _: [statement(reader, [event])])
    low, high = binders.ends(reader, span, span.names[0], index, body, [])
    if tokens[0].text == r"\bigcap":
        return T.FOR_ALL(index, low, high, body)
    return T.NOT(T.FOR_ALL(index, low, high, T.NOT(body)))


def _joined(tokens: Tokens, signs: tuple[str, ...]) -> list[list[Token]]:
    parts = split(tokens, *signs)
    return [part for part in parts if part] if len(parts) > 1 else parts


def _conjuncts(reader: Reader, parts: list[list[Token]]) -> list[T.Term]:
    found: list[T.Term] = []
    subjects: list[Tokens] = []
    for k, part in enumerate(parts):
        chain = list(pieces(part, V.RELATIONS))
        if (
            len(chain) == 1
            and part
            and atoms.is_bracket(part[-1])
            and has(part[-1].inside, V.RELATIONS | {r"\bigcap"})
        ):
            if len(part) > 1 + (part[0].text == r"\lnot"):
                raise ReadError("a relation is missing here", spanning(part))
            found.append(statement(reader, part))
        elif len(chain) == 1:
            subjects.append(part)
        else:
            if (subjects and found) or (k and _may_share_bounds(parts[k - 1], part)):
                raise ReadError("this list has two readings: write each condition out", part[0])
            for (left, sign), (right, _) in pairwise(chain):
                assert sign is not None
                if subjects and sign.text in (r"\perp", r"\sim"):
                    raise ReadError("write one statement for each symbol", sign)
                found += [relation(reader, one, sign, right) for one in (*subjects, left)]
                subjects = []
            if sum(token.text == r"\perp" for token in part) > 1:
                raise ReadError("write independence for two quantities at a time", part[0])
    if subjects or not found:
        raise ReadError("a relation is missing here", spanning(subjects[-1] if subjects else ()))
    return found


def _may_share_bounds(first: Tokens, second: Tokens) -> bool:
    """As in `0 < a, b < 1`."""
    low, sign, a = cut(first, V.RELATIONS)
    b, other, _ = cut(second, V.RELATIONS)
    rising = {"<", r"\le"}
    return bool(
        sign
        and other
        and {sign.text, other.text} <= rising
        and not whole_name(low)
        and whole_name(a)
        and whole_name(b)
    )


def _for_all(reader: Reader, body: Tokens, scope: Tokens) -> T.Term:
    head, sign, rest = cut(scope, ("=", r"\in"))
    indices = {name: T.integer(name) for name in ranges.variable_names(head)}
    ends = None
    if sign is not None:
        dotted = sign.text == "="
        ends = (
            sets.dotted_range(reader, split(rest, ",")) if dotted else sets.space(reader, rest).ends
        )
        if ends is None:
            raise ReadError('"for all" is read over a range of indices only', sign)
    with reader.binding(indices):
        result = statement(reader, body)
    for index in reversed(indices.values()):
        result = T.FOR_ALL(index, *(ends or scripts.range_from_shapes(index, result, True)), result)
    return result


def _property(reader: Reader, subjects: Tokens, predicate: Tokens) -> T.Term:
    """`f \\text{ is } L\\text{-smooth and convex}`"""
    phrases: list[tuple[list[Token], str]] = []
    constant: list[Token] = []
    for k, token in enumerate(predicate):
        if token.kind != "text":
            constant += [token] * (token.text != "," or bool(constant))
            continue
        words = token.words.replace("semi-", "semi").replace("-", " ").replace(",", " and ")
        for phrase in " ".join(["", *words.split()[k == 0 :], ""]).split(" and "):
            if phrase.strip(" ."):
                phrases.append((constant, phrase.strip(" .")))
                constant = []
    if constant or not phrases:
        raise ReadError("this property is not understood", spanning(predicate))
    names = _joined(subjects, _AND)
    with blame(spanning(predicate)):
        if phrases == [([], "independent")] and len(names) == 2:
            a, b = map(reader.expression, names)
            return compare(reader, a, r"\perp", b)
        return all_of([_has(reader, name, *phrase) for name in names for phrase in phrases])


def _has(reader: Reader, subject: Tokens, constant: Tokens, phrase: str) -> T.Term:
    function = reader.find(whole_name(subject) or "")
    if isinstance(function, T.Term) and function.kind is T.Kind.FUNCTION:
        if phrase in _MEASURED_PROPERTIES and constant:
            return T.HAS_PROPERTY(function, reader.expression(constant), data=phrase)
        if phrase in _PLAIN_PROPERTIES[: 4 if function.is_scalar else 2] and not constant:
            return T.HAS_PROPERTY(function, data=phrase)
    elif phrase in _MATRIX_PROPERTIES and not constant:
        return _MATRIX_PROPERTIES[phrase](reader.expression(subject))
    raise ReadError(
        f'"{phrase}" is not a property that is known for {Cursor(subject).peek().typed}'
    )


def assumption(reader: Reader, tokens: Tokens) -> list[T.Term]:
    """Hypotheses, in which each free index runs over its whole range."""
    found = []
    for part in T.conjuncts(statement(reader, tokens)):
        for index in reversed(reader.free_indices.values()):
            if index in part.free:
                part = T.FOR_ALL(index, *scripts.range_from_shapes(index, part, True), part)
        found.append(part)
    return found
