"""Sums, products, quotients and powers."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from theorycheck.rigorous import matrices, numbers
from theorycheck.terms import shapes
from theorycheck.terms.leaves import EULER
from theorycheck.terms.logic import AND, EQ, IS_INTEGER, NE, OR
from theorycheck.terms.node import Binds, Operator, Shape, ShapeError, Term, literal

ADD = Operator(
    "add",
    shapes.alike,
    "#0 + #1",
    Binds.SUM,
    [Binds.SUM, Binds.REACHING],
    floats=operator.add,
    exact=operator.add,
)
SUB = Operator(
    "subtract",
    shapes.alike,
    "#0 - #1",
    Binds.SUM,
    [Binds.SUM, Binds.REACHING],
    floats=operator.sub,
    exact=operator.sub,
)
NEG = Operator(
    "negate",
    shapes.of_first,
    "-#0",
    Binds.PREFIX,
    [Binds.REACHING],
    floats=operator.neg,
    exact=operator.neg,
)


def _product_shape(a: Term, b: Term) -> Shape:
    if a.is_scalar or b.is_scalar:
        return b.shape if a.is_scalar else a.shape
    if a.shape.cols != b.shape.rows:
        raise ShapeError(
            f"cannot multiply {shapes.describe(a)} by {shapes.describe(b)}: "
            f"{a.shape.cols} is not {b.shape.rows}",
            [(a.shape.cols, b.shape.rows)],
        )
    return Shape(a.shape.rows, b.shape.cols)


def _scales(a: Any, b: Any) -> bool:
    return (1, 1) in (a.shape[-2:], b.shape[-2:])


MUL = Operator(
    "multiply",
    _product_shape,
    "#0 #1",
    Binds.PRODUCT,
    [Binds.PRODUCT, Binds.POWER],
    floats=lambda a, b: a * b if a.shape[-1] == 1 or _scales(a, b) else a @ b,
    exact=lambda a, b: a * b if _scales(a, b) else matrices.product(a, b),
)


def _quotient_shape(top: Term, bottom: Term) -> Shape:
    shapes.scalars(bottom)
    return top.shape


DIV = Operator(
    "divide",
    _quotient_shape,
    r"\frac{#0}{#1}",
    Binds.POWER,
    domain=lambda top, bottom: [] if literal(bottom) else [NE(bottom, 0)],
    floats=operator.truediv,
    exact=operator.truediv,
)


def _power_domain(base: Term, exponent: Term) -> Iterator[Term]:
    """A negative base allows integer exponents only, and 0 ** 0 is 1."""
    value = literal(exponent)
    if base is EULER or (literal(base) or 0) > 0:
        return
    if value is None:
        at_zero = AND(EQ(base, 0), exponent >= 0)
        yield OR(base > 0, at_zero, AND(base < 0, IS_INTEGER(exponent)))
    elif value.denominator != 1:
        yield base >= 0 if value > 0 else base > 0
    elif value < 0:
        yield NE(base, 0)


POW = Operator(
    "power",
    shapes.scalars,
    "#0^{#1}",
    Binds.POWER,
    [Binds.ATOM],
    domain=_power_domain,
    floats=lambda base, exponent: np.where(np.isnan(base + exponent), np.nan, base**exponent),
    exact=matrices.entrywise(numbers.power),
)
