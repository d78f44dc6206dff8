"""Integrals, series and limits against closed forms, and cases that must get no value."""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb

from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.evaluate import Exact, Floats
from theorycheck.evaluate.solvers import EXACT_SOLVERS, FLOAT_SOLVERS
from theorycheck.rigorous import matrices
from theorycheck.rigorous.numbers import Undefined, Unknown

x, y, a, k = T.real("x"), T.real("y"), T.real("a"), T.integer("k")
INF, ONE = T.INFINITY, T.as_term(1)
VALUES = [Fraction(1, 2), Fraction(3), Fraction(1, 50)]


def integral(low, high, body):
    return T.INTEGRAL(x, low, high, body)


def series(low, body):
    return T.SUM(k, low, INF, body)


def limit(target, body, side=""):
    return T.LIMIT(x, target, body, data=side)


KNOWN = {
    "gaussian": (integral(-INF, INF, x**2 * T.EXP(-(x**2) / (2 * a**2))), T.SQRT(2 * T.PI) * a**3),
    "far peak": (integral(-INF, INF, T.EULER ** (-((x - 90) ** 2) / a)), T.SQRT(T.PI * a)),
    "gamma": (integral(0, INF, x**5 * T.EXP(-a * x)), 120 / a**6),
    "singular gamma": (integral(0, INF, T.EXP(-a * x) / T.SQRT(x)), T.SQRT(T.PI / a)),
    "cauchy": (integral(-INF, INF, 1 / (a**2 + x**2)), T.PI / a),
    "laplace": (integral(-INF, INF, T.EXP(-abs(x - a))), T.as_term(2)),
    "root": (integral(1, 4, T.SQRT(a * x)), 14 * T.SQRT(a) / 3),
    "backwards": (integral(a, 0, x), -(a**2) / 2),
    "logarithm": (integral(0, a, T.LOG(x)), a * T.LOG(a) - a),
    "semicircle": (integral(-a, a, T.SQRT(a**2 - x**2)), T.PI * a**2 / 2),
    "hinge": (integral(0, 5, T.MAX(x - a, 0)), (5 - a) ** 2 / 2),
    "two jumps": (integral(-INF, INF, T.INDICATOR(x**2 <= a)), 2 * T.SQRT(a)),
    "normal tail": (integral(0, INF, 1 - T.PHI(x / a)), a / T.SQRT(2 * T.PI)),
    "gumbel": (integral(-INF, INF, T.EXP(-x - a * T.EXP(-x))), 1 / a),
    "logistic": (integral(-INF, INF, T.EXP(x) / (a + T.EXP(x)) ** 2), 1 / a),
    "damped wave": (integral(0, INF, T.EXP(-x) * T.COS(a * x)), 1 / (1 + a**2)),
    "basel": (series(1, a / k**2), a * T.PI**2 / 6),
    "exponential": (series(0, a**k / T.FACTORIAL(k)), T.EXP(a)),
    "alternating": (series(0, (-a) ** k / T.FACTORIAL(k)), T.EXP(-a)),
    "geometric mean": (series(1, k / (1 + a) ** k), (1 + a) / a**2),
    "telescoping": (series(2, a / (k * (k + 1))), a / 2),
    "both ways": (T.SUM(k, -INF, INF, a * 2 ** -abs(k)), 3 * a),
    "slope": (limit(a, (x**3 - a**3) / (x - a)), 3 * a**2),
    "at infinity": (limit(INF, (a * x**2 + 1) / (2 * x**2 - x)), a / 2),
    "one side": (limit(0, a * abs(x) / x, "-"), -a),
    "then a root": (limit(0, T.SQRT(a * x / (x + x**2)), "+"), T.SQRT(a)),
}


@pytest.mark.parametrize("name", KNOWN)
def test_floats_match_the_closed_form(name):
    scope = Floats({a: np.array(VALUES, dtype=float).reshape(-1, 1, 1)}, FLOAT_SOLVERS)
    found, truth = np.broadcast_arrays(*map(scope.value, KNOWN[name]))
    np.testing.assert_allclose(found, truth, rtol=1e-8)


@pytest.mark.parametrize("value", VALUES)
@pytest.mark.parametrize("name", KNOWN)
def test_balls_hold_the_closed_form_and_exclude_a_slip(name, value):
    scope = Exact({a: value}, EXACT_SOLVERS)
    found, truth = KNOWN[name]
    assert scope.attempt(T.EQ(found, truth)) is not False
    assert scope.attempt(T.EQ(found, truth * Fraction(1001, 1000))) is False


NO_VALUE = {
    "diverges at infinity": integral(1, INF, 1 / x),
    "diverges at an end": integral(0, 1, 1 / x),
    "a pole inside": integral(-1, 2, 1 / x**2),
    "only a principal value": integral(-INF, INF, x / (1 + x**2)),
    "partly undefined": integral(-1, 1, T.SQRT(x)),
    "wholly undefined": integral(-2, -1, T.LOG(x)),
    "oscillates": integral(0, INF, T.SIN(x)),
    "harmonic": series(1, 1 / k),
    "slowly divergent": series(1, 1 / T.SQRT(k)),
    "growing": series(0, 2**k),
    "flipping": series(0, (-1) ** k),
    "an undefined term": series(1, 1 / (k - 3) ** 2),
    "a jump": limit(0, abs(x) / x),
    "a pole": limit(0, 1 / x, "+"),
}


@pytest.mark.parametrize("name", NO_VALUE)
def test_what_does_not_exist_gets_no_value(name):
    assert np.isnan(Floats({}, FLOAT_SOLVERS).value(NO_VALUE[name])).all()
    with pytest.raises((Unknown, Undefined)):
        Exact({}, EXACT_SOLVERS).value(NO_VALUE[name])


@pytest.mark.parametrize(
    ("term", "truth"),
    [
        (integral(0, INF, T.INDICATOR(x >= 10**30) / x**2 * 10**30), 1),
        (integral(0, INF, T.EXP(-x) + T.EXP(-((x - 10**5) ** 2))), 1 + arb.pi().sqrt()),
        (integral(-1, 1, T.INDICATOR(T.MAX(x, 0) <= 0)), 1),
        (series(1, 2**-k + T.INDICATOR(T.EQ(k, 5000))), 2),
    ],
)
def test_hidden_mass_is_never_left_out_of_a_ball(term, truth):
    try:
        found = Exact({}, EXACT_SOLVERS).value(term)[0, 0]
    except Unknown:
        return
    assert arb(found).overlaps(arb(truth))


def test_a_double_integral_in_floats():
    inner = T.INTEGRAL(y, -INF, INF, T.MAX(x, y) * T.EXP(-(x**2 + y**2) / 2))
    found = Floats({}, FLOAT_SOLVERS).value(integral(-INF, INF, inner) / (2 * T.PI))
    assert found.item() == pytest.approx(np.pi**-0.5, rel=1e-8)


@pytest.mark.parametrize("rank", [0, 1, 2, 3])
def test_ridge_tends_to_the_pseudo_inverse_at_every_rank(rank):
    rng = np.random.default_rng(rank)
    design = rng.integers(-3, 4, (4, rank)) @ rng.integers(-3, 4, (rank, 3))
    X = T.real("X", 4, 3)
    term = limit(0, (X.T * X + x * T.IDENTITY(3)) ** -1 * X.T, "+")
    exact = Exact({X: design.tolist()}, EXACT_SOLVERS)
    assert exact.value(T.EQ(term, T.PSEUDO_INVERSE(X)))
    np.testing.assert_allclose(
        matrices.to_floats(exact.value(term)), np.linalg.pinv(design), atol=1e-12
    )
    rough = Floats({X: design.astype(float)}, FLOAT_SOLVERS).value(term)
    np.testing.assert_allclose(rough, np.linalg.pinv(design), atol=1e-7)


def test_an_integral_stops_when_its_budget_runs_out():
    with pytest.raises(OutOfBudget):
        Exact({}, EXACT_SOLVERS, Budget(5)).value(integral(0, 100, T.SIN(x**2)))
