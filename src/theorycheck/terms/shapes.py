"""Shape rules that many operators share, and dimensions as SymPy expressions."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any

import sympy

from theorycheck.terms.node import (
    OPERATORS,
    SCALAR,
    Dim,
    Shape,
    ShapeError,
    Term,
    TermError,
    as_term,
)

ONE = sympy.S.One

_DIMENSION_ARITHMETIC: dict[str, Callable[..., Dim]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "negate": operator.neg,
    "minimum": sympy.Min,
    "maximum": sympy.Max,
}


@lru_cache(maxsize=1024)
def dim(term: Term) -> Dim:
    """A term that gives a size, in the canonical form in which shapes are compared."""
    name = term.op.name
    if name == "number":
        return sympy.Rational(term.data.numerator, term.data.denominator)
    if name == "named":
        return dim(term.args[0])
    if name == "symbol" and term.data.sort == "natural":
        return sympy.Symbol(term.data.name, integer=True, positive=True)
    if name == "power" and dim(term.args[1]) in range(5):
        return sympy.expand(dim(term.args[0]) ** dim(term.args[1]))
    if name in _DIMENSION_ARITHMETIC:
        return sympy.expand(_DIMENSION_ARITHMETIC[name](*map(dim, term.args)))
    raise TermError(f"{term} cannot be a size: sizes are made of symbols declared in \\mathbb{{N}}")


@lru_cache(maxsize=1024)
def dim_term(size: Dim) -> Term:
    """The inverse of `dim`."""
    from theorycheck.terms.leaves import natural  # here, since leaves need these rules

    if size.is_Rational:
        return as_term(int(size.p)) if size.is_Integer else as_term(int(size.p)) / int(size.q)
    if size.is_Symbol:
        return natural(size.name)
    name = {"Add": "add", "Mul": "multiply", "Pow": "power", "Min": "minimum", "Max": "maximum"}
    parts = size.as_ordered_terms() if size.is_Add else size.args
    return reduce(OPERATORS[name[type(size).__name__]], map(dim_term, parts))


def describe(term: Term) -> str:
    return f"{term} ({term.shape})"


def scalars(*args: Term, data: Any = None) -> Shape:
    for arg in args:
        if not arg.is_scalar:
            raise ShapeError(f"{describe(arg)} must be a scalar", [(d, ONE) for d in arg.shape])
    return SCALAR


def alike(first: Term, *others: Term) -> Shape:
    for other in others:
        if other.shape != first.shape:
            raise ShapeError(
                f"{describe(first)} and {describe(other)} differ in shape",
                zip(first.shape, other.shape, strict=True),
            )
    return first.shape


def square(a: Term) -> Shape:
    if a.shape.rows != a.shape.cols:
        raise ShapeError(f"{describe(a)} must be square", [a.shape])
    return a.shape


def vector(x: Term) -> Shape:
    if not x.is_vector:
        raise ShapeError(f"{describe(x)} must be a column vector", [(x.shape.cols, ONE)])
    return x.shape


def always_scalar(*args: Term, data: Any = None) -> Shape:
    return SCALAR


def of_first(first: Term, *others: Term, data: Any = None) -> Shape:
    return first.shape


def scalar_after(check: Callable[..., Shape]) -> Callable[..., Shape]:
    """The rule of an operator whose arguments pass `check` and whose value is a scalar."""

    def rule(*args: Term) -> Shape:
        check(*args)
        return SCALAR

    return rule


def indexed(check: Callable[[Term], Shape]) -> Callable[..., Shape]:
    """The same, for an array followed by scalar indices."""

    def rule(array: Term, *indices: Term) -> Shape:
        check(array)
        return scalars(*indices)

    return rule


def sized(rows: Term, cols: Term) -> Shape:
    shape = Shape(dim(rows), dim(cols))
    if any(d.is_number and not (d.is_Integer and d > 0) for d in shape):
        raise TermError(f"there is no matrix of size {shape}")
    return shape
