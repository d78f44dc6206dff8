"""Derivatives, integrals, limits, rates and minimisers.

None of these has a value by a formula. `differentials`, `evaluate` and `algebra` have the methods.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

from theorycheck.terms import shapes
from theorycheck.terms.declaring import space
from theorycheck.terms.leaves import SYMBOL
from theorycheck.terms.node import Binds, Kind, Operator, Shape, ShapeError, Term, TermError

Side = Literal["", "+", "-"]


def _variable(x: Term) -> Shape:
    if x.op is not SYMBOL or x.data.sort != "real":
        raise TermError(f"{x} cannot vary here: it is not a real symbol")
    return x.shape


def _derivative_shape(x: Term, body: Term, point: Term) -> Shape:
    _variable(x)
    shapes.alike(x, point)
    if not (x.is_scalar or body.is_scalar):
        raise TermError(
            f"the derivative of {shapes.describe(body)} by {shapes.describe(x)} has two layouts"
        )
    return x.shape if body.is_scalar else body.shape


def _hessian_shape(x: Term, body: Term, point: Term) -> Shape:
    shapes.scalars(body)
    _derivative_shape(x, body, point)
    if not x.is_vector:
        raise TermError(f"the Hessian by the matrix {x} has more than one layout")
    return Shape(x.shape.rows, x.shape.rows)


def _at_point(form: str, x: Term, point: Term) -> str:
    return form if point is x else rf"\left. {form} \right|_{{#0 = #2}}"


DERIVATIVE = Operator(
    "derivative",
    _derivative_shape,
    lambda x, body, point: _at_point(
        r"\frac{d}{d#0} #1" if x.is_scalar else r"\nabla_{#0} #1", x, point
    ),
    Binds.REACHING,
    [Binds.ANYTHING, Binds.POWER],
    bound=(0,),
    scope=(1,),
)
"""(variable, body, point): a gradient, or the derivative of any array by a scalar."""

HESSIAN = Operator(
    "Hessian",
    _hessian_shape,
    lambda x, body, point: _at_point(r"\nabla_{#0}^2 #1", x, point),
    Binds.REACHING,
    [Binds.ANYTHING, Binds.POWER],
    bound=(0,),
    scope=(1,),
)


def derivative(body: Term, x: Term) -> Term:
    return DERIVATIVE(x, body, x)


def hessian(body: Term, x: Term) -> Term:
    return HESSIAN(x, body, x)


def _integral_shape(x: Term, low: Term, high: Term, body: Term) -> Shape:
    _variable(x)
    shapes.scalars(x, low, high)
    return body.shape


INTEGRAL = Operator(
    "integral",
    _integral_shape,
    r"\int_{#1}^{#2} #3 \, d#0",
    Binds.REACHING,
    [Binds.ANYTHING] * 3 + [Binds.PREFIX],
    bound=(0,),
    scope=(3,),
)
"""(variable, low, high, body)"""


def _approach(side: Side) -> str:
    return rf"#0 \to #1{'^' + side if side else ''}"


def _limit_shape(x: Term, target: Term, body: Term, data: Side) -> Shape:
    shapes.scalars(x, target)
    if x.op is not SYMBOL:
        raise TermError(f"{x} cannot vary here: it is not a plain symbol")
    if any(size in x.free for size in shapes.dim_term(body.shape.rows * body.shape.cols).free):
        raise ShapeError(f"{shapes.describe(body)} changes its size with {x}, and has no limit")
    return body.shape


LIMIT = Operator(
    "limit",
    _limit_shape,
    lambda *args, data: rf"\lim_{{{_approach(data)}}} #2",
    Binds.REACHING,
    [Binds.ANYTHING, Binds.ANYTHING, Binds.PREFIX],
    bound=(0,),
    scope=(2,),
)
"""(variable, target, body), with the side as data: "" for both."""


class Rate(NamedTuple):
    order: Literal["O", "o", "Theta"]
    side: Side = ""


def _rate_latex(*args: Term, data: Rate) -> str:
    order = r"\Theta" if data.order == "Theta" else data.order
    return rf"#2 = {order}(#3) \text{{ as }} {_approach(data.side)}"


RATE = Operator(
    "rate",
    shapes.scalars,
    _rate_latex,
    Binds.RELATION,
    kind=Kind.STATEMENT,
    bound=(0,),
    scope=(2, 3),
)
"""(variable, target, quantity, scale)"""

LESSSIM = Operator(
    "at most a constant times",
    shapes.scalars,
    r"#0 \lesssim #1",
    Binds.RELATION,
    kind=Kind.STATEMENT,
)


def _argmin_shape(x: Term, objective: Term, constraint: Term, data: str) -> Shape:
    shapes.scalars(objective)
    return _variable(x)


def _argmin_latex(x: Term, objective: Term, constraint: Term, data: str) -> str:
    subject_to = r",\ #2" if constraint.args else ""
    return rf"\operatorname*{{argmin}}_{{#0 \in {space(x.shape)}{subject_to}}} #1"


ARGMIN = Operator(
    "argmin",
    _argmin_shape,
    _argmin_latex,
    Binds.ANYTHING,
    takes=(Kind.VALUE, Kind.VALUE, Kind.STATEMENT),
    bound=(0,),
    scope=(1, 2),
)
"""(variable, objective, constraint): any one minimiser. The constraint may be `TRUE`.

The data is a label. Minimisers of one problem under two labels need not be the same.
"""
