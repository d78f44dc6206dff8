"""Calls of declared functions, and derivatives in all their spellings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.latex import atoms, products, sizes
from theorycheck.latex.groups import cut, split, texts
from theorycheck.latex.names import Cursor, Formula, whole_name
from theorycheck.latex.source import ReadError, Tokens

if TYPE_CHECKING:
    from theorycheck.latex.reader import Reader

DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial")
_MAX_ORDER = 4


def call(reader: Reader, function: Formula | T.Term, order: int, cursor: Cursor) -> T.Term:
    """A function, or its derivative of this order, at the arguments that follow."""
    if cursor.next != "(" or not atoms.is_bracket(cursor.peek()):
        if isinstance(function, Formula) and not order:
            return function.at(*function.parameters)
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
    if order > (_MAX_ORDER if variable.is_scalar else 2):
        raise ReadError("a derivative of so high an order is not supported")
    if order == 2 and not variable.is_scalar:
        return T.HESSIAN(variable, body, point)
    for _ in range(order - 1):
        body = T.derivative(body, variable)
    return T.DERIVATIVE(variable, body, point)


def _order(upper: Tokens) -> int:
    if len(upper) > 1 or (upper and upper[0].text not in tuple("123456789")):
        raise ReadError("the order of a derivative must be a small number")
    return int(upper[0].text) if upper else 1


def nabla(reader: Reader, cursor: Cursor) -> T.Term:
    found = cursor.scripts()
    order = _order(found.upper)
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


def leibniz(reader: Reader, top: Tokens, bottom: Tokens, cursor: Cursor) -> T.Term:
    above = Cursor(top, 1)
    order = _order(above.argument()) if above.skip("^") else 1
    variables = []
    for part in split(bottom[1:], bottom[0].text):
        name, power, times = (part, None, ()) if whole_name(part) else cut(part, ("^",))
        if whole_name(name) is None:
            raise ReadError("the variable of this derivative is not understood", bottom[0])
        count = _order(Cursor(times).argument()) if power and len(times) == 1 else _order(times)
        variables.append((reader.expression(name), count))
    if order != sum(count for _, count in variables):
        raise ReadError("the orders above and below this derivative differ", top[0])
    if len(variables) > 1 and not all(variable.is_scalar for variable, _ in variables):
        raise ReadError("a mixed derivative by arrays has more than one layout", top[0])
    if above.done:
        return _of_what_follows(reader, variables, cursor)
    return _by_all(reader.expression(above.rest()), variables)


def _by_all(body: T.Term, variables: list[tuple[T.Term, int]]) -> T.Term:
    for variable, order in reversed(variables):
        if variable.op is T.COMPONENT or variable.op is T.ENTRY:
            if order > 1 or not body.is_scalar:
                raise ReadError("only a first derivative of a scalar can be taken by an entry")
            gradient = T.derivative(body, variable.args[0])
            body = variable.with_args((gradient, *variable.args[1:]))
        else:
            body = _derivative(body, variable, order, variable)
    return body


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


def evaluated_at(reader: Reader, body: Tokens, where: Tokens) -> T.Term:
    """`\\left. ... \\right|_{x = a}`"""
    name, equals, point = cut(where, ("=",))
    variable = reader.expression(name)
    if equals is None or variable.op is not T.SYMBOL:
        raise ReadError("write the point as a symbol, =, and its value")
    value = sizes.fit_zeros(reader.expression(point), variable)[0]
    general = reader.expression(body)
    result = T.substitute(general, {variable: value})
    if general.op in (T.DERIVATIVE, T.HESSIAN):
        return result
    return T.named(rf"\left. {general} \right|_{{{variable} = #1}}", result, value)
