"""Solving one smooth equation for one real symbol, by Newton's method from a free start.

The rigorous result is a rational root, or a ball across which the equation changes sign. A root at
which it only touches zero is found only if it is rational.
"""

from __future__ import annotations

from flint import arb

from theorycheck import terms as T
from theorycheck.refute import forms
from theorycheck.refute.draws import Array, Draw, nearby
from theorycheck.refute.structures import quotient
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Unknown

STEPS = 30

_CONTINUOUS = {
    *(T.EQ, T.NUMBER, T.SYMBOL, T.PI.op, T.EULER.op, T.ADD, T.SUB, T.DIV, T.POW, T.SUM),
    *(T.IDENTITY, T.ONES, T.INVERSE, T.DETERMINANT, T.MATRIX_POWER, T.L2, T.FROBENIUS),
    *forms.LINEAR,
    *forms.PRODUCTS,
    *(set(T.ENTRYWISE) - {T.SIGN, T.FLOOR, T.CEILING}),
}


def is_smooth(equation: T.Term) -> bool:
    return all(part.op in _CONTINUOUS for part in T.subterms(equation))


def solved(draw: Draw, symbol: T.Term, x: Array, equation: T.Term) -> Array:
    residual = equation.args[0] - equation.args[1]
    slope = T.derivative(residual, symbol)
    for _ in range(STEPS):
        scope = draw.scope.given({symbol: x})
        x = x - quotient(draw, scope.value(residual), scope.value(slope))
        if draw.exact:
            x = matrices.scalar(numbers.tightened(arb(x[0, 0]).mid()))
    if not draw.exact:
        return x

    def at(point: numbers.Number) -> numbers.Number:
        return draw.scope.given({symbol: matrices.scalar(point)}).value(residual)[0, 0]

    centre = x[0, 0]
    if at(rational := nearby(centre, 10**6)) == 0:
        return matrices.scalar(rational)
    radius = abs(centre) / 2 ** (draw.scope.bits // 2)
    if numbers.sign(at(centre - radius)) * numbers.sign(at(centre + radius)) >= 0:
        raise Unknown(f"no root of {equation} was enclosed")
    ball = arb(centre - radius).union(arb(centre + radius))
    at(ball)  # It is defined throughout, and so continuous there.
    draw.ensure(equation)
    return matrices.scalar(ball)
