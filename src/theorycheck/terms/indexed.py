"""Entries of arrays, and operators that run an index over a range of integers."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from typing import Any

import numpy as np

from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import batches, shapes
from theorycheck.terms.binding import fresh_index
from theorycheck.terms.leaves import SYMBOL, sizes_are_natural
from theorycheck.terms.logic import IS_INTEGER
from theorycheck.terms.node import Binds, Dim, Kind, Operator, Shape, Term, literal


def is_whole(term: Term) -> bool:
    """Whether a term is an integer by its form alone."""
    if term.op is SYMBOL:
        return bool(term.data.sort != "real")
    if term.op.name in ("add", "subtract", "multiply", "negate", "minimum", "maximum"):
        return all(map(is_whole, term.args))
    if term.op.name == "named":
        return is_whole(term.args[0])
    value = literal(term)
    return value is not None and value.denominator == 1


def within(index: Term, size: Dim) -> Iterator[Term]:
    """The domain of an index that counts from 1 to `size`."""
    if not is_whole(index):
        yield IS_INTEGER(index)
    yield index >= 1
    yield index <= shapes.dim_term(size)


def position(index: matrices.Matrix) -> slice:
    """An exact index, as the slice that keeps its axis."""
    k = numbers.integer(index[0, 0])
    return slice(k - 1, k)


def _two_indices(a: Term, i: Term, j: Term) -> str:
    short = all(not index.args and len(index.latex()) == 1 for index in (i, j))
    return "#0_{#1#2}" if short else "#0_{#1, #2}"


COMPONENT = Operator(
    "component",
    shapes.indexed(shapes.vector),
    "#0_{#1}",
    brackets=[Binds.ATOM],
    domain=lambda x, i: within(i, x.shape.rows),
    floats=lambda x, i: batches.pick(x, i, -2),
    exact=lambda x, i: x[position(i)],
)
ENTRY = Operator(
    "entry",
    shapes.indexed(shapes.of_first),
    _two_indices,
    brackets=[Binds.ATOM],
    domain=lambda a, i, j: [*within(i, a.shape.rows), *within(j, a.shape.cols)],
    floats=lambda a, i, j: batches.pick(batches.pick(a, i, -2), j, -1),
    exact=lambda a, i, j: a[position(i), position(j)],
)
ROW = Operator(
    "row",
    lambda a, i: Shape(a.shape.cols, shapes.scalars(i).cols),
    "#0_{#1:}",
    brackets=[Binds.ATOM],
    domain=lambda a, i: within(i, a.shape.rows),
    floats=lambda a, i: batches.pick(a, i, -2).mT,
    exact=lambda a, i: a[position(i)].T,
)
COLUMN = Operator(
    "column",
    lambda a, j: Shape(a.shape.rows, shapes.scalars(j).cols),
    "#0_{:#1}",
    brackets=[Binds.ATOM],
    domain=lambda a, j: within(j, a.shape.cols),
    floats=lambda a, j: batches.pick(a, j, -1),
    exact=lambda a, j: a[:, position(j)],
)


def _range_floats(combine: np.ufunc, neutral: float) -> Callable[..., np.ndarray]:
    def floats(scope: Any, term: Term) -> np.ndarray:
        index, low, high, body = term.args
        first, last = scope.value(low), scope.value(high)
        inner, values = scope.over(index, first, last)
        # In a batch, or under an outer index, the range differs from one member to the next.
        members = np.where((first <= values) & (values <= last), inner.value(body), neutral)
        result = combine.reduce(members, axis=0, initial=neutral)
        return np.where(np.isnan(first + last), np.nan, result)

    return floats


def _range_domain(index: Term, low: Term, high: Term, body: Term) -> Iterator[Term]:
    for end in (low, high):
        if not is_whole(end) and not any(x.op.name == "infinity" for x in (end, *end.args)):
            yield IS_INTEGER(end)


def _nonempty_domain(index: Term, low: Term, high: Term, body: Term) -> Iterator[Term]:
    yield from _range_domain(index, low, high, body)
    yield low <= high


def _over_range(
    name: str,
    latex: str,
    shape: Callable[[Term], Shape],
    floats: Callable[..., np.ndarray],
    exact: Callable[[list[Any], tuple[int, int]], Any],
    domain: Callable[..., Iterable[Term]] = _range_domain,
) -> Operator:
    """An operator with the arguments (index, low, high, body). Both ends are included."""

    def evaluate(scope: Any, term: Term) -> Any:
        values = [inner.value(term.args[3]) for inner in scope.over(*term.args[:3])]
        return exact(values, scope.size(term.shape))

    def rule(index: Term, low: Term, high: Term, body: Term) -> Shape:
        shapes.scalars(index, low, high)
        return shape(body)

    return Operator(
        name,
        rule,
        latex + "_{#0=#1}^{#2} #3",
        Binds.REACHING,
        [Binds.ANYTHING] * 3 + [Binds.PREFIX],
        domain,
        floats,
        evaluate,
        lazy=True,
        bound=(0,),
        scope=(3,),
    )


SUM = _over_range(
    "sum",
    r"\sum",
    shapes.of_first,
    _range_floats(np.add, 0),
    lambda values, size: reduce(operator.add, values, matrices.filled(*size, numbers.ZERO)),
)
PRODUCT = _over_range(
    "product",
    r"\prod",
    shapes.scalars,
    _range_floats(np.multiply, 1),
    lambda values, size: reduce(operator.mul, values, matrices.scalar(numbers.ONE)),
)
MAX_OVER = _over_range(
    "maximum over",
    r"\max",
    shapes.scalars,
    _range_floats(np.maximum, -np.inf),
    lambda values, size: reduce(matrices.entrywise(numbers.maximum), values),
    _nonempty_domain,
)
MIN_OVER = _over_range(
    "minimum over",
    r"\min",
    shapes.scalars,
    _range_floats(np.minimum, np.inf),
    lambda values, size: reduce(matrices.entrywise(numbers.minimum), values),
    _nonempty_domain,
)


def _holds_throughout(scope: Any, term: Term) -> bool:
    outcomes = [inner.attempt(term.args[3]) for inner in scope.over(*term.args[:3])]
    if False not in outcomes and None in outcomes:
        raise Unknown("a statement could not be decided at some index")
    return False not in outcomes


FOR_ALL = Operator(
    "for all",
    shapes.always_scalar,
    r"#3 \text{ for } #0 = #1, \dots, #2",
    Binds.DISJUNCTION,
    domain=_range_domain,
    floats=_range_floats(np.minimum, 1),
    exact=_holds_throughout,
    lazy=True,
    kind=Kind.STATEMENT,
    takes=(Kind.VALUE, Kind.VALUE, Kind.VALUE, Kind.STATEMENT),
    bound=(0,),
    scope=(3,),
)


def _table_shape(i: Term, j: Term, rows: Term, cols: Term, body: Term) -> Shape:
    shapes.scalars(body)
    return shapes.sized(rows, cols)


def _table_latex(i: Term, j: Term, rows: Term, cols: Term, body: Term) -> str:
    is_vector = literal(cols) == 1 and j not in body.free
    return r"[#4]_{#0 \le #2}" if is_vector else r"[#4]_{#0 \le #2,\ #1 \le #3}"


def _table_floats(scope: Any, term: Term) -> np.ndarray:
    i, j, rows, cols, body = term.args
    one = np.ones((1, 1))
    by_column, columns = scope.over(j, one, scope.value(cols))
    by_entry, indices = by_column.over(i, one, scope.value(rows))
    entries = by_entry.value(body) + 0 * (indices + columns)
    return batches.all_or_nothing(np.moveaxis(entries[..., 0, 0], (0, 1), (-2, -1)))


def _table_exact(scope: Any, term: Term) -> matrices.Matrix:
    i, j, rows, cols, body = term.args
    entries = (
        inner.value(body)[0, 0] for row in scope.over(i, 1, rows) for inner in row.over(j, 1, cols)
    )
    return matrices.from_entries(entries, *scope.size(term.shape))


TABLE = Operator(
    "table",
    _table_shape,
    _table_latex,
    domain=lambda i, j, rows, cols, body: sizes_are_natural(rows, cols),
    floats=_table_floats,
    exact=_table_exact,
    lazy=True,
    bound=(0, 1),
    scope=(4,),
)


def entry_of(array: Term, i: Term, j: Term) -> Term:
    """Entry (i, j) in the simplest spelling that the shape allows."""
    return array if array.is_scalar else array[i] if array.is_vector else array[i, j]


def table(shape: Shape, entry: Callable[[Term, Term], Term], *avoid: Term) -> Term:
    """The array with the given entries, whose indices clash with nothing in `avoid`."""
    i = fresh_index(*avoid)
    j = fresh_index(i, *avoid)
    return TABLE(i, j, *map(shapes.dim_term, shape), entry(i, j))


def for_every_entry(array: Term, condition: Callable[[Term], Iterable[Term]]) -> Iterator[Term]:
    i = fresh_index(array)
    j = fresh_index(array, i)
    for statement in condition(entry_of(array, i, j)):
        for index, size in ((j, array.shape.cols), (i, array.shape.rows)):
            if index in statement.free:
                statement = FOR_ALL(index, 1, shapes.dim_term(size), statement)
        yield statement
