"""Calls of declared functions, and derivatives in all their spellings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import analysis, atoms, binders, draws, products, scripts, sizes
from theorycheck.latex.groups import cut, has, spanning, split, texts
from theorycheck.latex.names import Cursor, Formula, whole_name
from theorycheck.latex.source import ReadError, Token, Tokens

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial")
_MAX_ORDER = 4


def call(reader: Reader, function: Formula | T.Term, order: int, cursor: Cursor) -> T.Term:
    """A function, or its derivative of this order, at the arguments that follow."""
    is_formula = isinstance(function, Formula)
    if (
        cursor.next not in ("(" if is_formula else "([")
        or cursor.done
        or not atoms.is_bracket(cursor.peek())
    ):
        if isinstance(function, Formula) and not order:
            return function.at(*function.parameters)
        if isinstance(function, Formula) and len(function.parameters) == 1:
            (x,) = function.parameters
            return _derivative(function.at(x), x, order, x)
        raise ReadError("a function needs its argument in round brackets")
    arguments = [reader.expression(part) for part in split(cursor.take().inside, ",", ";")]
    parameters = function.parameters if isinstance(function, Formula) else (function,)
    if len(arguments) == len(parameters):
        arguments = [sizes.fit_zeros(a, p)[0] for a, p in zip(arguments, parameters, strict=True)]
    if isinstance(function, Formula) and not order:
        x = arguments[0]
        entrywise = len(parameters) == 1 and parameters[0].is_scalar and not x.is_scalar
        if entrywise and x.is_vector and reader.names.habits is not None:
            i = T.fresh_index(x, function.body)
            size = T.dim_term(x.shape.rows)
            return T.TABLE(i, T.fresh_index(x, function.body, i), size, 1, function.at(x[i]))
        return function.at(*arguments)
    if len(arguments) != 1 or len(parameters) != 1:
        raise ReadError("this needs a function of one argument")
    if not isinstance(function, Formula):
        return T.APPLY(function, arguments[0], data=order)
    (variable,) = function.parameters
    return _derivative(function.at(variable), variable, order, arguments[0])


def _derivative(body: T.Term, variable: T.Term, order: int, point: T.Term) -> T.Term:
    draws.hold_fixed(body, variable)
    if order > (_MAX_ORDER if variable.is_scalar else 2):
        raise ReadError("a derivative of so high an order is not supported")
    if order == 2 and not variable.is_scalar:
        return T.HESSIAN(variable, body, point)
    for _ in range(order - 1):
        body = T.derivative(body, variable)
    return T.DERIVATIVE(variable, body, point)


def order_of(upper: Tokens) -> int:
    if len(upper) > 1 or (upper and upper[0].text not in tuple("123456789")):
        raise ReadError("the order of a derivative must be a small number")
    return int(upper[0].text) if upper else 1


def nabla(reader: Reader, cursor: Cursor) -> T.Term:
    found = cursor.scripts()
    order = order_of(found.upper)
    if found.primes:
        raise ReadError(r"a prime on \nabla is not understood")
    if found.lower:
        variable = reader.expression(found.lower)
        return _of_what_follows(reader, [(variable, order)], cursor)
    token = cursor.take()
    known = atoms.declared(reader, token, cursor.scripts()) if token.is_name else None
    if known and not known[1]:
        meaning = known[0]
        if isinstance(meaning, Formula) or (
            isinstance(meaning, T.Term) and meaning.kind is T.Kind.FUNCTION
        ):
            return call(reader, meaning, order, cursor)
    reason = r"\nabla needs a declared function after it, or its variable as a subscript"
    raise ReadError(reason, missing=token.text * (token.is_name and known is None))


def is_leibniz(reader: Reader, top: Tokens, bottom: Tokens) -> bool:
    sign = top[0].text
    if sign not in DIFFERENTIALS or bottom[0].text != sign or len(bottom) == 1:
        return False
    if sign != "d" or not reader.knows("d"):
        return True
    if not bottom[1].is_name:
        return False
    if len(top) == 1 or texts(top[1:2]) == ["^"] == texts(bottom[-2:-1]):
        return True
    if top[1].is_name:
        raise ReadError(r"d is declared, so this may be a derivative or a quotient: use \partial")
    return False


def partial(reader: Reader, token: Token, cursor: Cursor) -> T.Term:
    r"""`\partial_x f` and `\partial f / \partial x`."""
    if cursor.next == "_":
        return nabla(reader, cursor)
    top, slash, rest = cut(cursor.rest(), ("/",))
    if slash is None or not top or texts(rest[:1]) != [r"\partial"] or has(top, ("+", "-")):
        raise ReadError(r"write a derivative as \frac{\partial f}{\partial x}", token)
    cursor.at += len(top) + 1
    start = cursor.at
    while cursor.skip(r"\partial"):
        cursor.take()
        cursor.scripts()
    return leibniz(reader, [token, *top], cursor.tokens[start : cursor.at], cursor)


def leibniz(reader: Reader, top: Tokens, bottom: Tokens, cursor: Cursor) -> T.Term:
    above = Cursor(top, 1)
    order = order_of(above.argument()) if above.skip("^") else 1
    parts = [_below(reader, part) for part in split(bottom[1:], bottom[0].text)]
    variables = [(variable, count) for variable, count, _ in parts]
    transposed = [marked for _, _, marked in parts]
    if order == len(parts):  # so a square below the line is a variance, and not an order
        variables = [
            (x**2, 1) if count == 2 and x.is_scalar else (x, count) for x, count in variables
        ]
    if order != sum(count for _, count in variables):
        raise ReadError("the orders above and below this derivative differ", top[0])
    is_hessian = sorted(transposed) == [False, True] and variables[0] == variables[1]
    if is_hessian:
        variables = [(variables[0][0], 2)]
    elif len(variables) > 1 and not all(variable.is_scalar for variable, _ in variables):
        raise ReadError("a mixed derivative by arrays has more than one layout", top[0])
    if above.done:
        value = _of_what_follows(reader, variables, cursor)
    else:
        value = _by_all(reader.expression(above.rest()), variables)
    return value.T if transposed == [True] else value


def _below(reader: Reader, tokens: Tokens) -> tuple[T.Term, int, bool]:
    """One variable under the line, the power on it, and whether it is transposed."""
    tokens = tokens[0].inside if texts(tokens) == ["{"] else tokens
    name, _, script = (tokens, None, ()) if whole_name(tokens) else cut(tokens, ("^",))
    if script and len(script) == 3 and script[1].text == "_":
        name, script = [*name, *script[1:]], script[:1]
    upper = Cursor(script).argument() if len(script) == 1 else script
    inner = name[0].inside if texts(name) in (["("], ["{"]) else name
    if whole_name(inner) is None and not (
        texts(inner[-2:]) == ["^", "2"] and whole_name(inner[:-2])
    ):
        raise ReadError("the variable of this derivative is not understood", spanning(tokens))
    variable = reader.expression(inner)
    if not variable.is_scalar and upper and scripts.is_transpose(reader, variable, upper):
        return variable, 1, True
    return variable, order_of(upper), False


def _by_all(body: T.Term, variables: list[tuple[T.Term, int]]) -> T.Term:
    draws.hold_fixed(body, *(variable for variable, _ in variables))
    entries = [x for x, order in variables for _ in range(order) if _entry(x).op is T.COMPONENT]
    if len(entries) == 2 and len(variables) <= 2 and body.is_scalar:
        (array, i), (other, j) = (_entry(x).args for x in entries)
        if array is other and sum(order for _, order in variables) == 2:
            return T.hessian(body, array)[i, j]
    for variable, order in reversed(variables):
        entry = _entry(variable)
        if entry.op is T.COMPONENT or entry.op is T.ENTRY:
            if order > 1 or not body.is_scalar:
                raise ReadError("only a first derivative of a scalar can be taken by an entry")
            body = entry.with_args((T.derivative(body, entry.args[0]), *entry.args[1:]))
        elif variable.op is T.POW and variable.is_scalar:
            # By the chain rule, since σ is the symbol and σ² is not.
            for _ in range(order):
                body = T.derivative(body, variable.args[0]) / (2 * variable.args[0])
        else:
            body = _derivative(body, variable, order, variable)
    return body


def _entry(variable: T.Term) -> T.Term:
    """A member of a family of numbers is an entry of their vector."""
    is_member = variable.op is T.NAMED and variable.args[0].op is T.COMPONENT and variable.args[1:]
    return variable.args[0] if is_member else variable


def _of_what_follows(reader: Reader, variables: list[tuple[T.Term, int]], cursor: Cursor) -> T.Term:
    """The operand is the product that follows, unless a part of it looks complete already."""
    start, variable = cursor.at, variables[0][0]
    negative = cursor.skip("-")
    factors, _ = products.factors_of(reader, cursor)
    first = factors[0]
    if first.op is T.TRANSPOSE and first.args[0].is_scalar and not negative:
        return products.multiplied([_by_all(first.args[0], variables).T, *factors[1:]])
    if len(factors) > 1 and (first.is_scalar or variable.is_scalar):
        closed = atoms.is_bracket(cursor.tokens[start]) or first.op in (T.APPLY, T.NAMED)
        again = any(f.op in (T.DERIVATIVE, T.HESSIAN) for f in factors[1:])
        matters = any(variable in f.free or not f.is_scalar for f in factors[1:])
        if again or (closed and matters and variable in first.free):
            raise ReadError("it is not clear how far the derivative reaches: add brackets")
    body = products.multiplied(factors)
    if not body.is_scalar and not variable.is_scalar and first.is_scalar:
        raise ReadError("it is not clear how far the derivative reaches: add brackets")
    return _by_all(-body if negative else body, variables)


def evaluated(reader: Reader, bracket: Token, cursor: Cursor) -> T.Term | None:
    r"""`\left. f \right|_{x = a}` or `[F]_{x = a}^b`; None if the scripts say neither."""
    ahead = Cursor(cursor.tokens, cursor.at)
    found = ahead.scripts()
    name, equals, point = cut(found.lower, ("=",))
    if equals is None or found.primes or has(bracket.inside, (",",)):
        return None
    cursor.at = ahead.at
    letter = whole_name(name)
    if found.upper and letter is not None:
        _, sign, end = cut(found.upper, ("=",))
        ends = reader.expression(end if sign else found.upper), reader.expression(point)
        (x,), (value,) = binders.within(
            reader, {letter: T.real(letter)}, lambda _: [reader.expression(bracket.inside)]
        )
        analysis.refuse_hidden_use(x, letter, value)
        return _at_end(value, x, ends[0]) - _at_end(value, x, ends[1])
    variable = reader.expression(name)
    if variable.op is not T.SYMBOL or found.upper:
        raise ReadError("write the point as a symbol, =, and its value")
    value = sizes.fit_zeros(reader.expression(point), variable)[0]
    general = reader.expression(bracket.inside)
    draws.hold_fixed(general, variable)
    result = T.called(general, {variable: value})
    if general.op in (T.DERIVATIVE, T.HESSIAN):
        return result
    return T.named(rf"\left. {general} \right|_{{{variable} = #1}}", result, value)


def _at_end(value: T.Term, x: T.Term, end: T.Term) -> T.Term:
    if T.INFINITY in (end, *end.args):
        return T.LIMIT(x, end, value, data="")
    return T.substitute(value, {x: end})
