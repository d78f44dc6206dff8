"""Sums and integrals against plain summation and quadrature."""

import itertools

import mpmath
import pytest
import sympy as sp
from sympy import Abs, Max, Rational, binomial, exp, factorial, log, oo, sqrt

from theorycheck.budget import Budget
from theorycheck.scalars import Fact, closed_integral, closed_product, closed_sum

x, y, r = sp.symbols("x y r", real=True)
a, b, q = sp.symbols("a b q", positive=True)
n = sp.Symbol("n", positive=True, integer=True)
i = sp.Symbol("i", integer=True)
FACTS = [Fact(q < 1)]
VALUES = {
    n: [1, 2, 5],
    r: [-2, -1, 0, 1, Rational(1, 2)],
    y: [-1, 0, Rational(1, 3), 2],
    a: [1, Rational(5, 2)],
    b: [Rational(3, 2)],
    q: [Rational(1, 3)],
}


def assignments(*expressions):
    symbols = [s for s in VALUES if sp.Tuple(*expressions).has(s)]
    rows = itertools.product(*(map(sp.S, VALUES[s]) for s in symbols))
    return [dict(zip(symbols, row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    ("e", "low", "high"),
    [
        (i**3 - a * i, 1, n),
        (sp.S.One, 3, n),
        (i, 1, n - 1),
        (q**i, 0, n),
        (r**i, 0, n - 1),
        (i * r**i, 1, n),
        (q ** (n - i), 1, n),
        ((1 - q) ** (2 * i), 0, n - 1),
        (exp(-y * i), 1, n),
        (1 / (i * (i + 1)), 1, n),
        (1 / i, 1, n),
        (1 / (n - i + 1), 1, n),
        (sqrt(i + 1) - sqrt(i), 1, n),
        (log(i), 1, n),
        (binomial(n, i), 0, n),
        ((-1) ** i * binomial(n, i), 0, n),
        (binomial(n, i) * r**i * y ** (n - i), 0, n),
        ((i - n * q) ** 2 * binomial(n, i) * q**i * (1 - q) ** (n - i), 0, n),
        (i * binomial(n, i) * r**i, 1, n),
    ],
)
def test_finite_sums(e, low, high):
    found = closed_sum(e, i, low, high, FACTS, Budget(2000))
    assert found is not None
    for point in assignments(e, high):
        own = e.subs(point)
        expected = sum(own.subs(i, j) for j in range(low, high.subs(point) + 1))
        assert float(found.subs(point)) == pytest.approx(float(expected), abs=1e-12)


@pytest.mark.parametrize(
    ("e", "low"),
    [
        (q**i, 0),
        (i * q ** (i - 1), 1),
        (i**2 * (1 - q) ** (i - 1) * q, 1),
        (i**2 * a**i * exp(-a) / factorial(i), 0),
        (r**i / factorial(i), 2),
        (q**i / i, 1),
        (1 / i**2, 2),
        ((-1) ** i / i**2, 1),
        (1 / (i * (i + 2)), 1),
    ],
)
def test_series(e, low):
    found = closed_sum(e, i, low, oo, FACTS, Budget(2000))
    assert found is not None
    for point in assignments(e):
        expected = mpmath.nsum(sp.lambdify(i, e.subs(point), "mpmath"), [low, mpmath.inf])
        assert float(found.subs(point)) == pytest.approx(float(expected))


@pytest.mark.parametrize(
    ("e", "low"), [(1 / i, 1), (a**i, 0), (r**i / i, 1), (1 / i**2, 0), (i**-a, 1)]
)
def test_a_series_that_may_diverge_has_no_value(e, low):
    assert closed_sum(e, i, low, oo, FACTS, Budget(2000)) is None


@pytest.mark.parametrize(
    ("e", "low", "high"),
    [
        (i, 1, n),
        (1 + 1 / i, 1, n),
        (1 - 1 / i**2, 2, n),
        (2 * i - 1, 1, n),
        (r * q**i, 3, n),
        (n - i, 0, n - 1),
    ],
)
def test_products(e, low, high):
    found = closed_product(e, i, low, high, FACTS, Budget(2000))
    assert found is not None
    for point in assignments(e, high):
        own = e.subs(point)
        expected = sp.prod(own.subs(i, j) for j in range(low, high.subs(point) + 1))
        assert float(found.subs(point)) == pytest.approx(float(expected))


def test_an_infinite_product():
    assert closed_product(1 - 1 / i**2, i, 2, oo, [], Budget(2000)) == Rational(1, 2)


@pytest.mark.parametrize(
    ("e", "low", "high"),
    [
        (x**2 * exp(-(x**2) / (2 * a**2)), -oo, oo),
        (x**3 * exp(y * x) * exp(-((x - b) ** 2) / a), -oo, oo),
        (Abs(x) ** a * exp(-(x**2) / 2), -oo, oo),
        (x * exp(-(x**2) / 2), y, oo),
        (x**2 * exp(-((x - a) ** 2)), 0, b),
        (Max(x - y, 0) * exp(-(x**2) / 2), -oo, oo),
        (x**2 * exp(-Abs(x - y) / a), -oo, oo),
        (x**n * exp(-b * x), 0, oo),
        (x ** (a - 1) * log(x) * exp(-b * x), 0, oo),
        (x ** (-a - 1) * exp(-b / x), 0, oo),
        (x * exp(-((x / b) ** a)), 0, oo),
        (x**2 * exp(-a * x), y, oo),
        (x**a * (1 - x) ** (b - 1), 0, 1),
        (x**a * log(x), 0, 1),
        ((1 + x**2 / a) ** (-(a + 3) / 2), -oo, oo),
        (exp(y * x), 0, b),
        ((x - a) ** 2, y, r),
        (Abs(x - y), 0, 1),
        (1 / x, 1, n),
        (1 / x, -2, -1),
        (x ** (-a - 1), 1, oo),
        (1 / (1 + x**2), 0, y),
        (sp.sin(x) ** 2, 0, sp.pi),
        (exp(x) / (1 + exp(x)) ** 2, -oo, oo),
        (sp.Piecewise((x, x < 1), (0, True)), 0, oo),
        (sp.cos(b * x) * exp(-(x**2)), -oo, oo),
    ],
)
def test_integrals(e, low, high):
    found = closed_integral(e, x, low, high, FACTS, Budget(3000))
    assert found is not None
    for point in assignments(e, low, high):
        start, end = (float(sp.S(own).subs(point)) for own in (low, high))
        kinks = sorted(k for k in {0, 1, float(point.get(y, 0))} if start < k < end)
        expected = mpmath.quad(sp.lambdify(x, e.subs(point), "mpmath"), [start, *kinks, end])
        assert float(found.subs(point)) == pytest.approx(float(expected), abs=1e-9)


@pytest.mark.parametrize(
    ("e", "low", "high"),
    [
        (1 / x**2, -a, a),
        (1 / x, -1, 1),
        (x / (1 + x**2), -oo, oo),
        (exp(-y * x), 0, oo),
        (x**y * exp(-x), 0, oo),
        (x**-a, 0, 1),
        (exp(y * x**2), -oo, oo),
        (sp.Function("f")(x), 0, 1),
    ],
)
def test_an_integral_that_may_diverge_has_no_value(e, low, high):
    assert closed_integral(e, x, low, high, FACTS, Budget(3000)) is None
