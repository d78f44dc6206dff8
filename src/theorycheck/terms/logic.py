"""Statements: relations, the properties that domains need, and connectives."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import batches, shapes
from theorycheck.terms.node import Binds, Kind, Operator, Term

# Floats only propose. This much rounding is forgiven when they test `=` or `≤`.
ROUNDING = 1e-9


def _truth(test: Callable[..., Any]) -> Callable[..., np.ndarray]:
    """A test of arrays as 1.0 or 0.0, and NaN where an argument is undefined."""
    return lambda *arrays: np.where(batches.undefined(*arrays), np.nan, test(*arrays))


def _slack(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    scale = batches.largest_entry(a) + batches.largest_entry(b)
    return ROUNDING * np.minimum(scale, 1e308)


def _close(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return batches.largest_entry(np.where(a == b, 0, a - b)) <= _slack(a, b)


def _below(a: np.ndarray, b: np.ndarray, strictly: bool) -> np.ndarray:
    gap = b - a
    least = batches.eigenvalues(gap)[..., -1:, :]
    symmetric = batches.largest_entry(gap - gap.mT) <= _slack(a, b)
    return symmetric & (least > _slack(a, b) * 1e-4 if strictly else least >= -_slack(a, b))


def _statement(
    name: str, latex: str, shape: Any, floats: Callable[..., Any], exact: Callable[..., bool]
) -> Operator:
    return Operator(
        name,
        shapes.scalar_after(shape),
        latex,
        Binds.RELATION,
        floats=_truth(floats),
        exact=exact,
        kind=Kind.STATEMENT,
    )


def _both_ways(
    names: tuple[str, str], signs: tuple[str, str], shape: Any, floats: Any, exact: Any
) -> tuple[Operator, Operator]:
    return (
        _statement(names[0], f"#0 {signs[0]} #1", shape, floats, exact),
        _statement(
            names[1],
            f"#0 {signs[1]} #1",
            shape,
            lambda a, b: floats(b, a),
            lambda a, b: exact(b, a),
        ),
    )


def _square_and_alike(a: Term, b: Term) -> Any:
    shapes.alike(a, b)
    return shapes.square(a)


EQ = _statement("equal", "#0 = #1", shapes.alike, _close, lambda a, b: matrices.is_zero(a - b))
NE = _statement(
    "unequal",
    r"#0 \ne #1",
    shapes.alike,
    lambda a, b: ~_close(a, b),
    lambda a, b: not matrices.is_zero(a - b),
)
LE, GE = _both_ways(
    ("at most", "at least"),
    (r"\le", r"\ge"),
    shapes.scalars,
    lambda a, b: a <= b + _slack(a, b),
    lambda a, b: bool(a[0, 0] <= b[0, 0]) or numbers.sign(b[0, 0] - a[0, 0]) >= 0,
)
LT, GT = _both_ways(
    ("less", "greater"),
    ("<", ">"),
    shapes.scalars,
    lambda a, b: a < b - _slack(a, b),
    lambda a, b: not a[0, 0] >= b[0, 0] and numbers.sign(b[0, 0] - a[0, 0]) > 0,
)
PRECEQ, SUCCEQ = _both_ways(
    ("below", "above"),
    (r"\preceq", r"\succeq"),
    _square_and_alike,
    lambda a, b: _below(a, b, strictly=False),
    lambda a, b: matrices.is_semidefinite(b - a),
)
PREC, SUCC = _both_ways(
    ("strictly below", "strictly above"),
    (r"\prec", r"\succ"),
    _square_and_alike,
    lambda a, b: _below(a, b, strictly=True),
    lambda a, b: matrices.is_semidefinite(b - a, strictly=True),
)

IS_INTEGER = _statement(
    "is an integer",
    r"#0 \in \mathbb{Z}",
    shapes.scalars,
    lambda x: _close(x, np.rint(x)),
    lambda x: numbers.is_integer(x[0, 0]),
)
INVERTIBLE = _statement(
    "is invertible",
    r"#0 \text{ is invertible}",
    shapes.square,
    lambda a: np.linalg.cond(batches.finite(a), 1)[..., None, None] < 1e13,
    lambda a: numbers.sign(matrices.determinant(a)) != 0,
)
SYMMETRIC = _statement(
    "is symmetric",
    r"#0 \text{ is symmetric}",
    shapes.square,
    lambda a: _close(a, a.mT),
    matrices.is_symmetric,
)


def _connective(name: str, joiner: str, empty: str, binds: Binds, decided_by: bool) -> Operator:
    def floats(*truths: np.ndarray) -> np.ndarray:
        result = np.full((1, 1), float(not decided_by))
        for truth in truths:
            result = np.maximum(result, truth) if decided_by else np.minimum(result, truth)
        return result

    def exact(scope: Any, term: Term) -> bool:
        # Every part is evaluated, because the whole is defined only if all its parts are.
        outcomes = [scope.attempt(part) for part in term.args]
        if decided_by in outcomes:
            return decided_by
        if None in outcomes:
            raise Unknown("part of a statement could not be decided")
        return not decided_by

    return Operator(
        name,
        shapes.always_scalar,
        lambda *parts: joiner.join(f"#{k}" for k in range(len(parts))) or empty,
        binds,
        [Binds.RELATION] * 8,
        floats=lambda scope, term: floats(*map(scope.value, term.args)),
        exact=exact,
        lazy=True,
        kind=Kind.STATEMENT,
        takes=Kind.STATEMENT,
    )


AND = _connective("and", r",\ ", r"\text{true}", Binds.CONJUNCTION, decided_by=False)
OR = _connective("or", r" \text{ or } ", r"\text{false}", Binds.DISJUNCTION, decided_by=True)
NOT = Operator(
    "not",
    shapes.always_scalar,
    r"\lnot #0",
    Binds.RELATION,
    [Binds.ATOM],
    floats=lambda truth: 1 - truth,
    exact=lambda truth: not truth,
    kind=Kind.STATEMENT,
    takes=Kind.STATEMENT,
)
TRUE, FALSE = AND(), OR()

INDICATOR = Operator(
    "indicator",
    shapes.always_scalar,
    r"\mathbf{1}\{#0\}",
    floats=lambda truth: truth,
    exact=lambda truth: matrices.scalar(numbers.ONE if truth else numbers.ZERO),
    takes=Kind.STATEMENT,
)


def _choice_shape(test: Term, then: Term, otherwise: Term) -> Any:
    return shapes.alike(then, otherwise)


def _choose_floats(scope: Any, term: Term) -> np.ndarray:
    test, then, otherwise = map(scope.value, term.args)
    return np.where(np.isnan(test), np.nan, np.where(test == 1, then, otherwise))


CASES = Operator(
    "cases",
    _choice_shape,
    r"\begin{cases} #1 & \text{if } #0 \\ #2 & \text{otherwise} \end{cases}",
    floats=_choose_floats,
    exact=lambda scope, term: scope.value(term.args[1 if scope.value(term.args[0]) else 2]),
    lazy=True,
    takes=(Kind.STATEMENT, Kind.VALUE, Kind.VALUE),
)

_MIRRORED = {GE: LE, GT: LT, SUCCEQ: PRECEQ, SUCC: PREC}
RELATIONS = frozenset({EQ, NE, *_MIRRORED, *_MIRRORED.values()})


def oriented(statement: Term) -> Term:
    """The same relation with the smaller side on the left."""
    if statement.op in _MIRRORED:
        return _MIRRORED[statement.op](*reversed(statement.args))
    return statement


def conjuncts(statement: Term) -> Iterator[Term]:
    if statement.op is AND:
        for part in statement.args:
            yield from conjuncts(part)
    else:
        yield statement
