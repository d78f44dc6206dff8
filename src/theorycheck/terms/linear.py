"""Matrices: constants, transposes, inverses, products, traces and blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import sympy
from flint import fmpq

from theorycheck.rigorous import matrices
from theorycheck.rigorous.numbers import ONE, ZERO
from theorycheck.terms import batches, shapes
from theorycheck.terms.arithmetic import ADD, DIV, MUL, NEG, SUB
from theorycheck.terms.indexed import is_whole, position, within
from theorycheck.terms.leaves import sizes_are_natural
from theorycheck.terms.logic import AND, INVERTIBLE, IS_INTEGER, OR, SUCC, SUCCEQ
from theorycheck.terms.node import (
    Binds,
    Operator,
    Shape,
    ShapeError,
    Term,
    TermError,
    as_term,
    literal,
)


def _constant(
    name: str, shape: Any, latex: Any, floats: Callable[..., Any], exact: Callable[..., Any]
) -> Operator:
    """An array that its size alone determines."""
    return Operator(
        name,
        shape,
        latex,
        domain=sizes_are_natural,
        floats=lambda scope, term: floats(*scope.size(term.shape)),
        exact=lambda scope, term: exact(*scope.size(term.shape)),
        lazy=True,
    )


IDENTITY = _constant(
    "identity", lambda n: shapes.sized(n, n), "I_{#0}", np.eye, lambda n, _: matrices.identity(n)
)
ZEROS = _constant(
    "zeros",
    shapes.sized,
    "0",
    lambda *size: np.zeros(size),
    lambda rows, cols: matrices.filled(rows, cols, ZERO),
)
ONES = _constant(
    "ones",
    lambda n: Shape(shapes.sized(n, n).rows, shapes.ONE),
    r"\mathbf{1}_{#0}",
    lambda *size: np.ones(size),
    lambda rows, cols: matrices.filled(rows, cols, ONE),
)


def zeros(shape: Shape) -> Term:
    return ZEROS(*map(shapes.dim_term, shape))


def identity_like(a: Term) -> Term:
    return IDENTITY(shapes.dim_term(a.shape.rows))


def identity_factor(term: Term) -> Term | None:
    """The scalar c, if a term is spelt as c I."""
    if term.op in (ZEROS, IDENTITY):
        return as_term(int(term.op is IDENTITY))
    if term.op in (NEG, ADD, SUB, MUL, DIV):
        parts = [arg if arg.is_scalar else identity_factor(arg) for arg in term.args]
        factors = [part for part in parts if part is not None]
        return term.op(*factors) if len(factors) == len(parts) else None
    return None


def _postfix(name: str, shape: Any, latex: str, **fields: Any) -> Operator:
    return Operator(name, shape, f"#0^{latex}", Binds.POWER, [Binds.ATOM], **fields)


def _transposed(a: Term) -> Shape:
    return Shape(a.shape.cols, a.shape.rows)


TRANSPOSE = _postfix("transpose", _transposed, r"\top", floats=lambda a: a.mT, exact=lambda a: a.T)
INVERSE = _postfix(
    "inverse",
    shapes.square,
    "{-1}",
    domain=lambda a: [INVERTIBLE(a)],
    floats=batches.inverse,
    exact=matrices.inverse,
)
PSEUDO_INVERSE = _postfix(
    "pseudo-inverse", _transposed, "+", floats=batches.pseudo_inverse, exact=matrices.pseudo_inverse
)


def _power_shape(a: Term, exponent: Term) -> Shape:
    shapes.scalars(exponent)
    if a.is_vector and not a.is_scalar:
        raise ShapeError(f"{shapes.describe(a)} is a vector, and has no powers", [a.shape])
    return shapes.square(a)


def _power_domain(a: Term, exponent: Term) -> Iterator[Term]:
    value, zero = literal(exponent), zeros(a.shape)
    if value is None:
        whole = OR(exponent >= 0, INVERTIBLE(a))
        fractional = OR(SUCC(a, zero), AND(SUCCEQ(a, zero), exponent > 0))
        yield whole if is_whole(exponent) else OR(AND(IS_INTEGER(exponent), whole), fractional)
    elif value.denominator != 1:
        yield SUCCEQ(a, zero) if value > 0 else SUCC(a, zero)
    elif value < 0:
        yield INVERTIBLE(a)


MATRIX_POWER = _postfix(
    "matrix power",
    _power_shape,
    "{#1}",
    domain=_power_domain,
    floats=batches.power,
    exact=lambda a, exponent: matrices.power(a, exponent[0, 0]),
)

HADAMARD = Operator(
    "Hadamard product",
    shapes.alike,
    r"#0 \odot #1",
    Binds.PREFIX,
    [Binds.POWER, Binds.POWER],
    floats=np.multiply,
    exact=np.multiply,
)


def _kronecker(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    blocks = a[..., :, None, :, None] * b[..., None, :, None, :]
    return blocks.reshape(*blocks.shape[:-4], a.shape[-2] * b.shape[-2], a.shape[-1] * b.shape[-1])


KRONECKER = Operator(
    "Kronecker product",
    lambda a, b: Shape(*(sympy.expand(x * y) for x, y in zip(a.shape, b.shape, strict=True))),
    r"#0 \otimes #1",
    Binds.PREFIX,
    [Binds.POWER, Binds.POWER],
    floats=_kronecker,
    exact=_kronecker,
)
INNER = Operator(
    "inner product",
    shapes.scalar_after(shapes.alike),
    r"\langle #0, #1 \rangle",
    floats=lambda a, b: batches.total(a * b),
    exact=lambda a, b: batches.total(a * b),
)


def _diagonal(a: np.ndarray) -> np.ndarray:
    return np.diagonal(a, axis1=-2, axis2=-1)[..., None]


TRACE = Operator(
    "trace",
    shapes.scalar_after(shapes.square),
    r"\operatorname{tr}(#0)",
    floats=lambda a: batches.total(_diagonal(a)),
    exact=lambda a: batches.total(_diagonal(a)),
)
DETERMINANT = Operator(
    "determinant",
    shapes.scalar_after(shapes.square),
    r"\det(#0)",
    floats=lambda a: np.linalg.det(a)[..., None, None],
    exact=lambda a: matrices.scalar(matrices.determinant(a)),
)
RANK = Operator(
    "rank",
    shapes.always_scalar,
    r"\operatorname{rank}(#0)",
    floats=batches.rank,
    exact=lambda a: matrices.scalar(fmpq(matrices.rank(a))),
)
DIAG = Operator(
    "diagonal matrix",
    lambda x: Shape(shapes.vector(x).rows, x.shape.rows),
    r"\operatorname{diag}(#0)",
    floats=lambda x: x * np.eye(x.shape[-2]),
    exact=lambda x: np.where(np.eye(len(x), dtype=bool), x, matrices.scalar(ZERO)),
)
DIAGONAL = Operator(
    "diagonal of a matrix",
    lambda a: Shape(shapes.square(a).rows, shapes.ONE),
    r"\operatorname{diag}(#0)",
    floats=_diagonal,
    exact=_diagonal,
)


def _stack_columns(a: np.ndarray) -> np.ndarray:
    return a.mT.reshape(*a.shape[:-2], a.shape[-2] * a.shape[-1], 1)


VEC = Operator(
    "vec",
    lambda a: Shape(sympy.expand(a.shape.rows * a.shape.cols), shapes.ONE),
    r"\operatorname{vec}(#0)",
    floats=_stack_columns,
    exact=_stack_columns,
)
BASIS = Operator(
    "basis vector",
    lambda n, i: Shape(shapes.dim(n), shapes.scalars(i).cols),
    "(I_{#0})_{:#1}",
    domain=lambda n, i: within(i, shapes.dim(n)),
    floats=lambda n, i: batches.pick(np.eye(round(n.item())), i, -1),
    exact=lambda n, i: matrices.identity(position(n).stop)[:, position(i)],
)


def _in_rows(blocks: Sequence[Any], width: int) -> list[Sequence[Any]]:
    return [blocks[k : k + width] for k in range(0, len(blocks), width)]


def _block_shape(*blocks: Term, data: int) -> Shape:
    if len(blocks) % data:
        raise TermError("the rows of a matrix differ in length")
    grid = _in_rows(blocks, data)
    for row in grid:
        for block, top in zip(row, grid[0], strict=True):
            needs = [(block.shape.rows, row[0].shape.rows), (block.shape.cols, top.shape.cols)]
            if any(a != b for a, b in needs):
                raise ShapeError(
                    f"the block {shapes.describe(block)} does not fit its place", needs
                )
    return Shape(sum(row[0].shape.rows for row in grid), sum(top.shape.cols for top in grid[0]))


def _block_latex(*blocks: Term, data: int) -> str:
    rows = _in_rows([f"#{k}" for k in range(len(blocks))], data)
    return r"\begin{pmatrix} " + r" \\ ".join(map(" & ".join, rows)) + r" \end{pmatrix}"


def _assemble(scope: Any, term: Term) -> np.ndarray:
    blocks = [scope.value(block) for block in term.args]
    batch = np.broadcast_shapes(*(block.shape[:-2] for block in blocks))
    blocks = [np.broadcast_to(block, batch + block.shape[-2:]) for block in blocks]
    return np.block([list(row) for row in _in_rows(blocks, term.data)])


BLOCKS = Operator(
    "blocks",
    _block_shape,
    _block_latex,
    floats=lambda scope, term: batches.all_or_nothing(_assemble(scope, term)),
    exact=_assemble,
    lazy=True,
)
"""The arguments are the blocks, row by row, and the data is the number of blocks in a row."""


def blocks(rows: Sequence[Sequence[Any]]) -> Term:
    if len({len(row) for row in rows}) != 1:
        raise TermError("the rows of a matrix differ in length")
    return BLOCKS(*(block for row in rows for block in row), data=len(rows[0]))
