"""Every rule of differentiation against central differences, each with a false twin."""

from fractions import Fraction

import numpy as np
import pytest
from operator_cases import FUNCTIONS, HALF, A, S, X, Y, a, b, c, f, i, instance, j, k, n, p, u, x, y

from theorycheck import terms as T
from theorycheck.evaluate import Exact, Floats
from theorycheck.rigorous import matrices
from theorycheck.rigorous.numbers import Undefined
from theorycheck.terms import differentials
from theorycheck.terms.differentials import NoDerivative, differential

STEP = 1e-6

# A term, and the symbol to differentiate it by.
CASES = [
    *((op(c * c) * c, c) for op in differentials.SLOPES if op is not T.ARCOSH),
    *((T.HADAMARD(op(u / 2), u), u) for op in differentials.SLOPES if op is not T.ARCOSH),
    (T.ARCOSH(1 + c), c),
    (abs(-c), c),
    (T.MAX(a**2, a / 3), a),
    (T.MIN(a**2, a / 3), a),
    (T.MAX(x, y[1] / 7), x),
    (T.MIN(x / 7, a) + a * x, a),
    (A**-1, A),
    (A**3, A),
    (A**-2, A),
    (T.DETERMINANT(A), A),
    (T.L1(x), x),
    (T.L2(A * x), x),
    (T.L2(x) ** 2, x),
    (T.L2(x) ** 3, x),
    (T.FROBENIUS(A * X - Y), X),
    (Y - X + X * X.T * -X, X),
    (T.TRACE(A * S * A), A),
    (T.DIAG(x) * T.DIAGONAL(x * y.T), x),
    (T.VEC(T.HADAMARD(X, X)), X),
    (T.blocks([[A, x], [x.T, x.T * x]]), x),
    (T.KRONECKER(X, X.T), X),
    (T.INNER(x, A * x), x),
    (x[k] * x[n], x),
    (X[n, k] * T.ROW(X, k) * T.COLUMN(X, p).T, X),
    (T.MEMBER(X, p, k), X),
    (T.SUM(i, 1, n, x[i] ** 2 * i), x),
    (T.PRODUCT(i, 1, n, x[i]), x),
    (T.TABLE(i, j, n, n, x[i] / x[j]), x),
    (x / (x.T * x), x),
    (c**c, c),
    (T.EULER ** (a * b), a),
    (2**a, a),
    (a**k, a),
    (a**0 + a**1 + a**-2, a),
    (c ** Fraction(-2, 3), c),
    (T.named("z", a * x), a),
    (T.APPLY(f, a**2, data=0), a),
    (T.derivative(T.L2(x) ** 4, x), x),
    (T.hessian(T.EXP(a * b), a), a),
]


def value(term, values):
    return Floats(values | FUNCTIONS).value(term)


def central_difference(term, symbol, direction, values):
    ahead, behind = (values | {symbol: values[symbol] + t * direction} for t in (STEP, -STEP))
    return (value(term, ahead) - value(term, behind)) / (2 * STEP)


def agree(found, wanted):
    return found.shape == wanted.shape and np.allclose(found, wanted, rtol=1e-5, atol=1e-7)


def units(shape):
    return np.eye(np.prod(shape)).reshape(-1, *shape)


def test_every_rule_has_a_case():
    d = differentials
    ruled = {*d.RULES, *d.LINEAR, *d.BILINEAR, *d.LINEAR_IN}
    tried = {part.op for term, by in CASES for part in T.subterms(term) if by in part.free}
    assert ruled - tried == set()


@pytest.mark.parametrize(("term", "symbol"), CASES, ids=str)
def test_a_differential_matches_central_differences_and_its_twin_does_not(term, symbol):
    direction = T.real_of_shape("d", symbol.shape)
    found = differential(term, symbol, direction)
    for seed in range(3):
        values = instance(3, 2, seed)
        values[direction] = np.random.default_rng(seed).normal(size=values[symbol].shape)
        wanted = central_difference(term, symbol, values[direction], values)
        assert agree(value(found, values), wanted)
        assert not agree(value(Fraction(101, 100) * found, values), wanted)


@pytest.mark.parametrize(
    ("term", "symbol"),
    [
        (T.LOG(T.DETERMINANT(A)), A),
        (x.T * A**-1 * y, A),
        (T.FROBENIUS(A * X - Y) ** 2, X),
        # These indices have the names that a gradient's own table would like to use.
        (T.SUM(i, 1, n, T.SUM(j, 1, p, i * X[i, j] ** 3)), X),
        (T.LOG(T.SUM(i, 1, n, T.EXP(x[i]))), x),
    ],
    ids=str,
)
def test_a_gradient_has_the_layout_of_its_variable(term, symbol):
    values = instance(3, 2, 0)
    shape = values[symbol].shape
    wanted = central_difference(term, symbol, units(shape), values).reshape(shape)
    gradient = T.derivative(term, symbol)
    assert agree(value(gradient, values), wanted)
    assert agree(matrices.to_floats(Exact(values).value(gradient)), wanted)
    assert not agree(value(gradient.T, values), wanted)


def test_a_hessian_is_the_derivative_of_the_gradient():
    term, values = T.LOG(T.SUM(i, 1, n, T.EXP(i * x[i] / 4))), instance(3, 2, 0)
    wanted = central_difference(T.derivative(term, x), x, units((3, 1)), values)[..., 0]
    assert agree(value(T.hessian(term, x), values), wanted)


def test_a_direction_that_mentions_a_bound_index_is_not_captured():
    found = differential(T.SUM(i, 1, 3, a * i), a, i)
    assert Exact({a: 0, i: 10}).value(found)[0, 0] == 60


@pytest.mark.parametrize(
    "term",
    [abs(a), T.SIGN(a), T.SQRT(a), a**HALF, T.MAX(a, 0), T.MIN(a, -a), T.L1(a * x), T.L2(a * x)],
    ids=str,
)
def test_there_is_no_derivative_at_a_kink(term):
    values = instance(3, 2, 0) | {a: 0}
    assert np.isnan(value(T.derivative(term, a), values)).all()
    with pytest.raises(Undefined):
        Exact(values).value(T.derivative(term, a))


def test_a_squared_norm_is_smooth_at_zero():
    values = instance(3, 2, 0) | {x: np.zeros((3, 1))}
    assert agree(value(T.hessian(T.L2(x) ** 2, x), values), 2 * np.eye(3))


@pytest.mark.parametrize(
    "term",
    [
        T.FLOOR(a),
        T.RANK(a * A),
        T.INDICATOR(a > 0),
        T.SUM(i, 1, a, i),
        T.SUM(i, 1, T.INFINITY, a**i),
    ],
    ids=str,
)
def test_a_missing_rule_is_never_taken_for_zero(term):
    with pytest.raises(NoDerivative):
        differential(term, a, T.as_term(1))
