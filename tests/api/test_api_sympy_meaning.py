"""A SymPy expression keeps its meaning, or is refused."""

from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from theorycheck import Derivation, check
from theorycheck import notation as tc
from theorycheck.sympy_bridge import meant_by
from theorycheck.terms import TermError

m, n = sp.symbols("m n", integer=True, positive=True)
i, j, k = sp.symbols("i j k", integer=True)
q = sp.Symbol("q", integer=True, nonnegative=True)
x = sp.Symbol("x")
A, B, v = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), sp.MatrixSymbol("v", n, 1)


def verdict(claim, *assume):
    return check(claim, assume, repairs=False).verdict


def equal(a, b):
    return sp.Eq(a, b, evaluate=False)


@pytest.mark.parametrize(
    "decided",
    [sp.Ne(v.T * v, 0), sp.Eq(A - A, 0), sp.Eq(x, x), sp.Or(sp.true, x > 0, evaluate=False)],
)
def test_what_sympy_has_decided_gets_no_verdict(decided):
    d = Derivation("")
    for use in (check, lambda h: check(x > 0, [h]), d.show, d.assume):
        with pytest.raises(TermError, match="evaluate=False"):
            use(decided)


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (v.T * v, sp.Trace(v * v.T), 0),
        (A - A, 0, A),
        (0, (A * B).T - B.T * A.T, A * B - B * A),
        (sp.Derivative(sp.Trace(A * B), A), B.T, B),
    ],
)
def test_unevaluated_relations_between_matrices_and_scalars(left, right, wrong):
    assert verdict(equal(left, right)) == "proved"
    assert verdict(equal(left, wrong)) == "refuted"


def test_a_vector_that_is_not_zero():
    assert verdict(sp.Ne(v.T * v, 0, evaluate=False)) == "refuted"
    assert verdict(sp.Trace(v * v.T) > 0, sp.Ne(v, 0, evaluate=False)) == "proved"
    assert verdict(equal(A, 1)) == "ill-formed"


def test_a_limit_that_may_be_zero_is_tried_there():
    total = sp.Sum(i, (i, 0, q))
    assert check(total > 0).counterexample == {"q": 0}
    assert verdict(total > 0, sp.Eq(q, 0)) == "refuted"
    assert verdict(total >= 0, sp.Eq(q, 0)) == "proved"
    assert verdict(total > 0, q >= 1).holds
    assert verdict(sp.Sum(x**2 + n, (i, 1, q)) > 0, n >= 5) == "refuted"
    assert verdict(sp.Product(2, (i, 1, q)) >= 2) == "refuted"


def test_a_complex_symbol_is_refused():
    z = sp.Symbol("z", complex=True)
    with pytest.raises(TermError, match="z is complex"):
        check(equal(abs(z) ** 2, z**2))
    for real in (x, sp.Symbol("x", real=True)):
        assert verdict(equal(abs(real) ** 2, real**2)) == "proved"


def test_reversed_limits_are_not_an_empty_range():
    assert verdict(sp.Sum(1, (i, 1, k)) >= 0) == "refuted"
    assert verdict(sp.Sum(1, (i, 1, k)) >= 0, k >= 0) == "proved"
    assert verdict(sp.Product(2, (i, 1, k)) >= 1) == "refuted"
    assert verdict(equal(sp.Sum(i, (i, m, n)), (n * (n + 1) - m * (m - 1)) / 2)) == "proved"
    assert verdict(equal(sp.Sum(i, (i, m, n)), (n * (n + 1) - m * (m + 1)) / 2)) == "refuted"


@pytest.mark.parametrize(
    "e",
    [
        sp.Sum(i**2, (i, 5, 1)),
        sp.Product(i, (i, 5, 1)),
        sp.Sum(i * j, (j, 3, i), (i, 0, 5)),
        sp.Sum(sp.Sum(j, (j, i, 3)), (i, 7, 1)),
        sp.Sum(j, (j, 1, i**2 - 3), (i, -2, 2)),
    ],
    ids=str,
)
def test_reversed_limits_have_the_value_that_sympy_computes(e):
    assert verdict(equal(e, e.doit())).holds
    assert verdict(equal(e, e.doit() + 1)) == "refuted"


def test_a_range_that_cannot_be_reversed_stays_a_plain_sum():
    ours = tc.Sum(1, n, lambda i: tc.Sum(i, n, lambda j: i * j))
    assert tc.Eq(sp.Sum(i * j, (j, i, n), (i, 1, n)), 0).latex() == tc.Eq(ours, 0).latex()


def test_rounding_noise_refutes_nothing():
    assert verdict(equal((0.1 * x) ** 2, 0.01 * x**2)) == "proved"
    assert verdict(equal(0.1 * x / 3, x / 30)) == "proved"
    assert verdict(equal((0.1 * x) ** 2, 0.01000000001 * x**2)) == "refuted"
    assert verdict(tc.Eq(np.array([0.1, 0.2]) * 3, np.float32([0.3, 0.6]))) == "proved"
    assert verdict(tc.Eq((1 + 2**-52) * x, x)) == "undecided"


@pytest.mark.parametrize("typed", ["0.999999999999999", "3.141592653589793", "5e-324", "1e+300"])
def test_other_floats_are_as_typed(typed):
    assert meant_by(float(typed)) == Fraction(typed)


def test_an_empty_range_alone_supports_nothing():
    z = Derivation("").random("Z", tc.Normal(0, 1))
    assert verdict(tc.Pr(tc.Sum(1, q, lambda i: tc.cos(i * z)) >= 1) <= 0.1) == "refuted"
