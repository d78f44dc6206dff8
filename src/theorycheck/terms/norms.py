"""Norms, eigenvalues and singular values."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy
from flint import fmpq

from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.matrices import Matrix, largest, total
from theorycheck.terms import batches, shapes
from theorycheck.terms.indexed import position, within
from theorycheck.terms.leaves import INFINITY
from theorycheck.terms.logic import SYMMETRIC
from theorycheck.terms.node import Operator, Term, TermError, TermLike, as_term, literal


def _norm(
    name: str,
    subscript: str,
    takes: Callable[[Term], Any],
    floats: Callable[[np.ndarray], np.ndarray],
    exact: Callable[[Matrix], numbers.Number],
) -> Operator:
    return Operator(
        name,
        shapes.scalar_after(takes),
        rf"\|#0\|_{subscript}",
        floats=floats,
        exact=lambda a: matrices.scalar(exact(a)),
    )


_EUCLIDEAN = (
    lambda a: np.sqrt(batches.total(a * a)),
    lambda a: numbers.nonnegative_root(total(a * a)),
)
_LARGEST_ENTRY = (batches.largest_entry, lambda a: largest(abs(a).flat))


def _largest_sum(axis: int) -> tuple[Any, Any]:
    return (
        lambda a: batches.largest_entry(abs(a).sum(axis=axis, keepdims=True)),
        lambda a: largest(abs(a).sum(axis=axis)),
    )


L0 = _norm(
    "number of nonzero entries",
    "0",
    shapes.of_first,
    lambda x: batches.total(abs(np.sign(x))),
    lambda x: fmpq(sum(abs(numbers.sign(entry)) for entry in x.flat)),
)
L1 = _norm("1-norm", "1", shapes.vector, *_largest_sum(-2))
L2 = _norm("2-norm", "2", shapes.vector, *_EUCLIDEAN)
L_INFINITY = _norm("∞-norm", r"\infty", shapes.vector, *_LARGEST_ENTRY)
FROBENIUS = _norm("Frobenius norm", "F", shapes.of_first, *_EUCLIDEAN)
MAX_ENTRY = _norm("largest entry", r"{\max}", shapes.of_first, *_LARGEST_ENTRY)
COLUMN_SUM = _norm("largest column sum", "1", shapes.of_first, *_largest_sum(-2))
ROW_SUM = _norm("largest row sum", r"\infty", shapes.of_first, *_largest_sum(-1))
SPECTRAL = _norm(
    "operator norm",
    r"{\mathrm{op}}",
    shapes.of_first,
    lambda a: batches.singular_values(a)[..., :1, :],
    lambda a: matrices.singular_values(a)[0],
)
NUCLEAR = _norm(
    "nuclear norm",
    "*",
    shapes.of_first,
    lambda a: batches.total(batches.singular_values(a)),
    lambda a: sum(matrices.singular_values(a), numbers.ZERO),
)


def _q_norm_floats(x: np.ndarray, q: np.ndarray) -> np.ndarray:
    """Relative to the largest entry, or a high power would underflow."""
    largest = batches.largest_entry(x)
    return largest * batches.total((abs(x) / np.where(largest, largest, 1)) ** q) ** (1 / q)


def _q_norm(x: Matrix, q: Matrix) -> Matrix:
    powers = matrices.entrywise(numbers.power)
    return powers(matrices.scalar(total(powers(abs(x), q))), 1 / q)


LQ = Operator(
    "q-norm",
    shapes.indexed(shapes.vector),
    r"\|#0\|_{#1}",
    domain=lambda x, q: [q > 0],
    floats=_q_norm_floats,
    exact=_q_norm,
)

_NAMED_NORMS = {"F": FROBENIUS, "op": SPECTRAL, "*": NUCLEAR, "max": MAX_ENTRY}


def norm(x: Term, order: TermLike | str) -> Term:
    """The norm with this subscript: a number, a term, "F", "op", "*" or "max"."""
    if isinstance(order, str):
        return _NAMED_NORMS[order](x)
    order = as_term(order)
    key = "inf" if order is INFINITY else literal(order)
    if x.is_vector:
        chosen = {0: L0, 1: L1, 2: L2, "inf": L_INFINITY}.get(key)
        return chosen(x) if chosen else LQ(x, order)
    if x.shape.rows == 1 and key not in (0, 2):
        raise TermError(
            f"this norm of the row {x} has two readings, as a vector's or as a matrix's: "
            "transpose it for the vector's"
        )
    chosen = {0: L0, 1: COLUMN_SUM, 2: SPECTRAL, "inf": ROW_SUM}.get(key)
    if not chosen:
        raise TermError(f"the {order}-norm of the matrix {x} has more than one usual meaning")
    return chosen(x)


def _spectrum(
    name: str,
    letter: str,
    takes: Callable[[Term], Any],
    domain: Callable[[Term], list[Term]],
    floats: Callable[[np.ndarray], np.ndarray],
    exact: Callable[[Matrix], list[numbers.Number]],
) -> tuple[Operator, Operator, Operator]:
    """The value at an index, the largest and the smallest."""

    def extreme(which: str, subscript: str, k: int) -> Operator:
        return Operator(
            f"{which} {name}",
            shapes.scalar_after(takes),
            rf"{letter}_{{{subscript}}}(#0)",
            domain=domain,
            floats=lambda a: floats(a)[..., [k], :],
            exact=lambda a: matrices.scalar(exact(a)[k]),
        )

    at_index = Operator(
        name,
        shapes.indexed(takes),
        rf"{letter}_{{#1}}(#0)",
        domain=lambda a, i: [*domain(a), *within(i, sympy.Min(*a.shape))],
        floats=lambda a, i: batches.pick(floats(a), i, -2),
        exact=lambda a, i: matrices.scalar(exact(a)[position(i).start]),
    )
    return at_index, extreme("largest", r"\max", 0), extreme("smallest", r"\min", -1)


EIGENVALUE, LAMBDA_MAX, LAMBDA_MIN = _spectrum(
    "eigenvalue",
    r"\lambda",
    shapes.square,
    lambda a: [SYMMETRIC(a)],
    batches.eigenvalues,
    matrices.eigenvalues,
)
SINGULAR_VALUE, SIGMA_MAX, SIGMA_MIN = _spectrum(
    "singular value",
    r"\sigma",
    shapes.of_first,
    lambda a: [],
    batches.singular_values,
    matrices.singular_values,
)
