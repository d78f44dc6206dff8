"""Numbers, constants, symbols, and the names that an author gives to expressions."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np
from flint import arb

from theorycheck.rigorous import matrices, numbers
from theorycheck.terms import shapes
from theorycheck.terms.node import OPERATORS, SCALAR, Operator, Shape, Term, TermLike, as_term

Sort = Literal["real", "integer", "natural"]


class Symbol(NamedTuple):
    name: str
    """As LaTeX."""
    sort: Sort
    """Natural numbers start at 1."""


def _number_latex(data: Fraction) -> str:
    if data.denominator == 1:
        return str(data)
    for places in range(2, 16):
        if (data * 10**places).denominator == 1:
            digits = str(int(abs(data) * 10**places)).rjust(places + 1, "0")
            return f"{'-' * (data < 0)}{digits[:-places]}.{digits[-places:].rstrip('0')}"
    return rf"{'-' * (data < 0)}\frac{{{abs(data.numerator)}}}{{{data.denominator}}}"


NUMBER = Operator(
    "number",
    shapes.always_scalar,
    _number_latex,
    lazy=True,
    floats=lambda scope, term: np.full((1, 1), float(arb(numbers.rational(term.data)))),
    exact=lambda scope, term: matrices.scalar(numbers.rational(term.data)),
)


def _constant(name: str, latex: str, value: float, ball: Any) -> Term:
    return Operator(
        name,
        shapes.always_scalar,
        latex,
        floats=lambda: np.full((1, 1), value),
        exact=lambda: matrices.scalar(ball()),
    )()


PI = _constant("pi", r"\pi", np.pi, arb.pi)
EULER = _constant("e", "e", np.e, arb.const_e)
INFINITY = _constant("infinity", r"\infty", np.inf, arb.pos_inf)


def sizes_are_natural(*sizes: Term) -> Iterator[Term]:
    """The domain of anything with a given size, such as n - 1 or n/2."""
    for size in sizes:
        if not (shapes.dim(size).is_positive and shapes.dim(size).is_integer):
            yield OPERATORS["is an integer"](size)
            yield size >= 1


def with_itself(term: Term) -> frozenset[Term]:
    """What a symbol depends on: itself, and whatever gives it its size or its law."""
    return frozenset([term]).union(*(arg.free for arg in term.args))


def _symbol_shape(*size: Term, data: Symbol) -> Shape:
    return shapes.sized(*size) if size else SCALAR


SYMBOL = Operator(
    "symbol",
    _symbol_shape,
    lambda *size, data: data.name,
    domain=sizes_are_natural,
    free=with_itself,
)


def real(name: str, rows: TermLike = 1, cols: TermLike = 1) -> Term:
    """A real scalar, column vector or matrix."""
    size = (as_term(rows), as_term(cols))
    return SYMBOL(*(() if shapes.sized(*size) == SCALAR else size), data=Symbol(name, "real"))


def real_of_shape(name: str, shape: Shape) -> Term:
    return real(name, *map(shapes.dim_term, shape))


def natural(name: str) -> Term:
    return SYMBOL(data=Symbol(name, "natural"))


def integer(name: str) -> Term:
    """An integer of either sign, as every bound index is."""
    return SYMBOL(data=Symbol(name, "integer"))


NAMED = Operator(
    "named",
    shapes.of_first,
    lambda *args, data: data,
    lazy=True,
    floats=lambda scope, term: scope.value(term.args[0]),
    exact=lambda scope, term: scope.value(term.args[0]),
    free=lambda term: term.args[0].free,
)


def named(latex: str, meaning: TermLike, *shown: Term) -> Term:
    """A term that means `meaning` and prints as `latex`, in which `#1` is the first of `shown`.

    Definitions are `named("y", X * w)` and calls are `named("L(#1)", body_at_u, u)`.
    """
    return NAMED(meaning, *shown, data=latex)


def name_of(symbol: Term) -> str:
    """The LaTeX name of a symbol of any kind."""
    return str(symbol.data.name)
