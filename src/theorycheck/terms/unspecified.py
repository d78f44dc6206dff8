"""Unspecified functions, families of arrays, and sequences given by a recurrence."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
import sympy

from theorycheck.rigorous import matrices, numbers
from theorycheck.terms import shapes
from theorycheck.terms.indexed import is_whole, position, within
from theorycheck.terms.leaves import sizes_are_natural, with_itself
from theorycheck.terms.logic import IS_INTEGER
from theorycheck.terms.node import Binds, Kind, Operator, Shape, Term, TermError, TermLike


class Function(NamedTuple):
    name: str


FUNCTION = Operator(
    "function symbol",
    lambda rows, cols, data: shapes.sized(rows, cols),
    lambda *size, data: data.name,
    domain=sizes_are_natural,
    kind=Kind.FUNCTION,
    free=with_itself,
)
"""A real-valued function. Its shape is that of its argument.

Its value in a scope is an object with methods `floats(x, order)` and `exact(x, order)`.
"""


def function(name: str, rows: TermLike = 1, cols: TermLike = 1) -> Term:
    return FUNCTION(rows, cols, data=Function(name))


def _application_shape(f: Term, x: Term, data: int) -> Shape:
    shapes.alike(f, x)
    if x.is_scalar or data == 0:
        return shapes.always_scalar()
    if data > 2 or (data == 2 and not x.is_vector):
        raise TermError(f"derivative number {data} of {f} is not a matrix")
    return x.shape if data == 1 else Shape(x.shape.rows, x.shape.rows)


def _application_latex(f: Term, x: Term, data: int) -> str:
    if x.is_scalar:
        return "#0" + "'" * data + "(#1)"
    return ["", r"\nabla ", r"\nabla^2 "][data] + "#0(#1)"


def _apply(method: str) -> Callable[..., Any]:
    def value(scope: Any, term: Term) -> Any:
        f, x = map(scope.value, term.args)
        return getattr(f, method)(x, term.data)

    return value


APPLY = Operator(
    "application",
    _application_shape,
    _application_latex,
    floats=_apply("floats"),
    exact=_apply("exact"),
    lazy=True,
    takes=(Kind.FUNCTION, Kind.VALUE),
)
"""(function, point), with the order of the derivative as data: 0 for the value."""

Property = Literal[
    "convex", "concave", "increasing", "decreasing", "smooth", "strongly convex", "Lipschitz"
]


def _property_latex(f: Term, *constant: Term, data: Property) -> str:
    return rf"#0 \text{{ is }} #1\text{{-{data}}}" if constant else rf"#0 \text{{ is {data}}}"


HAS_PROPERTY = Operator(
    "has a property",
    lambda f, *constant, data: shapes.scalars(*constant),
    _property_latex,
    Binds.RELATION,
    [Binds.ANYTHING, Binds.PRODUCT],
    floats=lambda scope, term: scope.value(term.args[0]).floats_property(scope, term),
    exact=lambda scope, term: scope.value(term.args[0]).exact_property(scope, term),
    lazy=True,
    kind=Kind.STATEMENT,
    takes=(Kind.FUNCTION, Kind.VALUE),
)
"""(function) or (function, constant), with the property as data. The function's value decides."""


def _member_shape(stack: Term, count: Term, i: Term) -> Shape:
    shapes.scalars(count, i)
    return Shape(stack.shape.rows, sympy.expand(sympy.cancel(stack.shape.cols / shapes.dim(count))))


def _member_floats(stack: np.ndarray, count: np.ndarray, i: np.ndarray) -> np.ndarray:
    members = np.split(stack, round(count.item()), axis=-1)
    return sum(np.where(i == k, member, 0) for k, member in enumerate(members, 1))  # type: ignore[return-value]


MEMBER = Operator(
    "member of a family",
    _member_shape,
    "#0_{#2}",
    domain=lambda stack, count, i: within(i, shapes.dim(count)),
    floats=_member_floats,
    exact=lambda stack, count, i: np.split(stack, position(count).stop, axis=1)[position(i).start],
)
"""(stack, count, index): one of `count` matrices that stand side by side in `stack`.

A family of scalars is simply a vector, and a family of vectors is the columns of a matrix.
"""


def _iterate_shape(
    t: Term, current: Term, step: Term, start: Term, index: Term, data: str
) -> Shape:
    shapes.scalars(t, index)
    return shapes.alike(current, step, start)


def _iterate_floats(scope: Any, term: Term) -> np.ndarray:
    t, current, step, start, index = term.args
    wanted, value = scope.value(index), scope.value(start)
    result = np.where(wanted == 0, value, np.nan)
    for k in scope.counting(np.nanmax(wanted, initial=0)):
        value = scope.given({t: np.full((1, 1), float(k)), current: value}).value(step)
        result = np.where(wanted == k + 1, value, result)
    return result


def _iterate_exact(scope: Any, term: Term) -> matrices.Matrix:
    t, current, step, start, index = term.args
    value = scope.value(start)
    for k in scope.counting(numbers.integer(scope.value(index)[0, 0])):
        value = scope.given({t: matrices.from_numbers(k), current: value}).value(step)
    return value


ITERATE = Operator(
    "iterate",
    _iterate_shape,
    lambda *args, data: f"{data}_{{#4}}",
    domain=lambda *args: [args[4] >= 0] + ([] if is_whole(args[4]) else [IS_INTEGER(args[4])]),
    floats=_iterate_floats,
    exact=_iterate_exact,
    lazy=True,
    bound=(0, 1),
    scope=(2,),
)
"""(t, current, step, start, index), with the sequence's name as data.

Term number `index` of the sequence that begins at `start`, and goes from term t, called
`current`, to `step`.
"""
