import pytest
import sympy as sp
from sympy import Abs, E, Rational, erf, exp, factorial, floor, gamma, log, oo, pi, sin, sqrt

from theorycheck.budget import Budget
from theorycheck.scalars import (
    DoesNotExist,
    Fact,
    Signs,
    compare_growth,
    eventually,
    is_zero,
    limit,
)

x, y = sp.symbols("x y", real=True)
a, b, lam = sp.symbols("a b lambda", positive=True)
s = sp.Symbol("s", nonnegative=True)
n, p = sp.symbols("n p", positive=True, integer=True)
CHI_MEAN = sqrt(2) * gamma((n + 1) / 2) / gamma(n / 2)


def found(e, variable, target, side="", facts=()):
    return limit(e, variable, target, side, [Fact(f) for f in facts], Budget(2000))


@pytest.mark.parametrize(
    ("e", "variable", "target", "expected"),
    [
        ((1 - x / n) ** n, n, oo, exp(-x)),
        ((1 + x / n + y / n**2) ** (2 * n), n, oo, exp(2 * x)),
        (n * (E - (1 + 1 / n) ** n), n, oo, E / 2),
        (n - CHI_MEAN**2, n, oo, Rational(1, 2)),
        (CHI_MEAN / sqrt(n), n, oo, 1),
        (gamma(n + a) / gamma(n) / n**a, n, oo, 1),
        (factorial(n) * exp(n) / n ** (n + Rational(1, 2)), n, oo, sqrt(2 * pi)),
        (factorial(n) ** (1 / n) / n, n, oo, exp(-1)),
        (sp.binomial(2 * n, n) * sqrt(n) / 4**n, n, oo, 1 / sqrt(pi)),
        (
            sp.binomial(n, p) * (a / n) ** p * (1 - a / n) ** (n - p),
            n,
            oo,
            a**p * exp(-a) / factorial(p),
        ),
        (sp.harmonic(n) - log(n), n, oo, sp.EulerGamma),
        (n * (sp.polygamma(0, n / 2) - log(n / 2)), n, oo, -1),
        (n**2 * (sp.polygamma(1, n) - 1 / n), n, oo, Rational(1, 2)),
        (x**3 * ((1 - erf(x)) * exp(x**2) * sqrt(pi) - 1 / x), x, oo, Rational(-1, 2)),
        (erf(a * sqrt(n)), n, oo, 1),
        (log(n) ** 3 / n**a, n, oo, 0),
        (n**p * exp(-a * n), n, oo, 0),
        (log(log(n)) / log(n), n, oo, 0),
        (sqrt(n**2 + x * n) - n, n, oo, x / 2),
        (exp(n) / n**5, n, oo, oo),
        (log(1 + exp(x)) - x, x, oo, 0),
        (log(1 + exp(x)) / exp(x), x, -oo, 1),
        (sp.atan(x), x, -oo, -pi / 2),
        (sin(n) / n, n, oo, 0),
        ((-1) ** n / n, n, oo, 0),
        (floor(a * n) / n, n, oo, a),
        (sin(x) / x, x, 0, 1),
        ((a**x - 1) / x, x, 0, log(a)),
        (((a**x + b**x) / 2) ** (1 / x), x, 0, sqrt(a * b)),
        ((x - log(1 + x)) / x**2, x, 0, Rational(1, 2)),
        ((x**n - 1) / (x - 1), x, 1, n),
        (lam * log(lam), lam, 0, 0),
        (lam * gamma(lam), lam, 0, 1),
        (a / (a + lam), lam, 0, 1),
        (lam**2 * s / (s + lam) ** 2, lam, 0, 0),
        (x**2 * sin(1 / x), x, 0, 0),
    ],
)
def test_limits(e, variable, target, expected):
    value = found(e, variable, target)
    assert value is not None
    assert value == expected or is_zero(value - expected, Signs())


@pytest.mark.parametrize(
    ("e", "variable", "target", "values"),
    [
        (s / (s + lam), lam, 0, [({s: 0}, 0), ({s: 2}, 1)]),
        (lam / (x**2 + lam), lam, 0, [({x: 0}, 1), ({x: -1}, 0)]),
        (n**x, n, oo, [({x: -1}, 0), ({x: 0}, 1), ({x: 1}, oo)]),
        (s**n, n, oo, [({s: 0}, 0), ({s: Rational(1, 2)}, 0), ({s: 1}, 1), ({s: 2}, oo)]),
        (erf(x * n), n, oo, [({x: -1}, -1), ({x: 0}, 0), ({x: 3}, 1)]),
        (log(exp(n * x) + exp(n * y)) / n, n, oo, [({x: 1, y: 2}, 2), ({x: 3, y: 2}, 3)]),
    ],
)
def test_every_case_of_the_parameters_gets_its_own_limit(e, variable, target, values):
    value = found(e, variable, target)
    assert [value.subs(point) for point, _ in values] == [expected for _, expected in values]


def test_sides():
    assert found(Abs(x) / x, x, 0) == DoesNotExist
    assert found(1 / x, x, 0) == DoesNotExist
    assert found(Abs(x) / x, x, 0, "-") == -1
    assert found(Abs(x) / x, x, 0, facts=[x > 0]) == 1
    assert found(sp.Piecewise((1, x > 0), (0, True)), x, 0, "+") == 1
    assert found(floor(x), x, 2, "-") == 1


@pytest.mark.parametrize(
    "e", [sin(n), (-1) ** n, x**n, log(x - n), 1 / (n * x), sp.Function("f")(n), n * sin(n) ** 2]
)
def test_no_limit_is_invented(e):
    assert found(e, n, oo) is None


def test_a_negative_ratio_below_one_in_size():
    assert found(n * x**n, n, oo, facts=[x > -1, x < 1]) == 0


def test_eventually():
    assert eventually(n**3 < (1 + a) ** n, n, oo, "", [], Budget(500))
    assert not eventually(n**3 < (1 + s) ** n, n, oo, "", [], Budget(500))
    assert eventually(sin(x) < x, x, 0, "+", [], Budget(500))
    assert not eventually(sin(x) < x, x, 0, "", [], Budget(500))


BOOTSTRAP = exp(-1) - (1 - 1 / n) ** n


@pytest.mark.parametrize(
    ("kind", "left", "right", "variable", "target", "expected"),
    [
        ("o", log(n) ** 3, n**a, n, oo, True),
        ("O", log(n), n**s, n, oo, False),
        ("O", x - log(1 + x), x**2, x, 0, True),
        ("o", x - log(1 + x), x**2, x, 0, False),
        ("Theta", BOOTSTRAP, 1 / n, n, oo, True),
        ("O", BOOTSTRAP, 1 / n**2, n, oo, False),
        ("O", a**2 * p / n, 1 / n, n, oo, True),
        ("Theta", s / n + 1 / n**2, 1 / n, n, oo, False),
        ("O", 1 / n, s / n, n, oo, False),
        ("Theta", log(factorial(n)), n * log(n), n, oo, True),
        ("O", sin(n) / n, 1 / n, n, oo, True),
        ("O", exp(x), 1, x, -oo, True),
        ("O", x**2, x**3, x, 0, False),
    ],
)
def test_growth(kind, left, right, variable, target, expected):
    assert compare_growth(kind, left, right, variable, target, "", [], Budget(2000))[0] is expected


def test_a_refuted_rate_names_parameters_that_meet_the_facts():
    holds, why = compare_growth("O", n**a, n**2, n, oo, "", [Fact(a > Rational(5, 2))], Budget(900))
    assert not holds
    assert why.startswith("with a = 3,")


def test_a_rate_is_not_refuted_along_a_path_that_the_facts_forbid():
    assert compare_growth("O", n, p, n, oo, "", [Fact(n <= p)], Budget(900)) is None
