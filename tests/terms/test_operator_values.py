"""Every operator's float value, exact value and domain, against independent references."""

import pickle

import numpy as np
import pytest
from operator_cases import (
    CASES,
    FUNCTIONS,
    HALF,
    SIZES,
    A,
    S,
    X,
    a,
    b,
    expected,
    i,
    instance,
    j,
    n,
    p,
    stacked,
    x,
)

from theorycheck import terms as T
from theorycheck.evaluate import Exact, Floats
from theorycheck.rigorous import matrices
from theorycheck.rigorous.numbers import Undefined

every_case = pytest.mark.parametrize(
    ("term", "reference"), CASES, ids=[c[0].op.name for c in CASES]
)


def exactly(term, values):
    value = Exact(values | FUNCTIONS).value(term)
    return np.array([[float(value)]]) if isinstance(value, bool) else matrices.to_floats(value)


def floats(term, values):
    arrays = {s: np.atleast_2d(np.asarray(v, dtype=float)) for s, v in values.items()}
    return Floats(arrays | FUNCTIONS).value(term)


def test_every_operator_with_a_value_has_a_case():
    with_values = {op for op in T.OPERATORS.values() if op.floats or op.exact}
    assert with_values - {term.op for term, _ in CASES} == {T.INFINITY.op}


def test_an_operator_has_both_values_or_neither():
    assert [op for op in T.OPERATORS.values() if bool(op.floats) != bool(op.exact)] == []


def test_infinity_exceeds_every_number():
    huge = T.as_term(10**300)
    for evaluate in (exactly, floats):
        assert evaluate(huge < T.INFINITY, {}) == 1
        assert evaluate(huge >= T.INFINITY, {}) == 0


@every_case
def test_values_agree_with_the_reference(term, reference):
    for size in SIZES:
        instances = [instance(*size, seed) for seed in range(4)]
        wanted = np.stack([expected(reference, values) for values in instances])
        for values, one in zip(instances, wanted, strict=True):
            assert Exact(values).size(term.shape) == one.shape
            for found in (exactly(term, values), floats(term, values)):
                np.testing.assert_allclose(found, one, rtol=1e-9, atol=1e-11, strict=True)
        batch = Floats(stacked(instances) | FUNCTIONS).value(term)
        assert batch.shape[-2:] == wanted.shape[-2:]
        np.testing.assert_allclose(np.broadcast_to(batch, wanted.shape), wanted, 1e-9, 1e-11)


@every_case
def test_an_undefined_argument_spoils_its_own_member_of_a_batch_entirely(term, reference):
    switch = T.real("s")
    values = instance(3, 2, 0)
    for symbol in T.free_symbols(term):
        if symbol.op is not T.SYMBOL or symbol.data.sort != "real":
            continue
        spoiled = T.substitute(term, {symbol: symbol / switch})
        try:
            wanted = exactly(spoiled, values | {switch: 0})
        except Undefined:
            wanted = np.nan  # else the symbol stood in an empty sum or a branch not taken
        batch = stacked([values | {switch: 0}, values | {switch: 1}])
        found = Floats(batch | FUNCTIONS).value(spoiled)
        np.testing.assert_allclose(found[0], wanted)
        np.testing.assert_allclose(found[-1], expected(reference, values), 1e-9, 1e-11)


@every_case
def test_a_pickled_term_comes_back_as_the_same_object(term, reference):
    assert pickle.loads(pickle.dumps(term)) is term


TINY = 2.0**-20
SINGULAR, INDEFINITE, SKEWED = [[1, 1], [1, 1]], [[1, 2], [2, 1]], [[2, 1], [0, 2]]
DEFINITE = [[2, 1], [1, 2]]

# A term, the symbol that varies, values inside the domain, and values outside it.
EDGES = [
    (b / a, a, [TINY, -TINY], [0]),
    (a**-2, a, [-TINY], [0]),
    (a**HALF, a, [0], [-TINY]),
    (a**-HALF, a, [TINY], [0, -1]),
    ((-2) ** a, a, [0, -3], [0.5]),
    (0**a, a, [0, 0.5], [-1]),
    (T.SQRT(a), a, [0], [-TINY]),
    (T.LOG(a), a, [TINY], [0, -1]),
    (T.LOG(x), x, [[[1], [2]]], [[[1], [0]]]),
    (T.ARCSIN(a), a, [-1, 1], [1 + TINY, -1 - TINY]),
    (T.ARCCOS(a), a, [-1, 1], [1 + TINY, -1 - TINY]),
    (T.ARCOSH(a), a, [1], [1 - TINY]),
    (T.ARTANH(a), a, [1 - TINY], [1, -1]),
    (T.GAMMA(a), a, [1, -0.5], [0, -2]),
    (T.DIGAMMA(a), a, [1, -0.5], [0, -2]),
    (T.FACTORIAL(a), a, [0], [-1, 0.5]),
    (T.BINOMIAL(a, 1), a, [0, 0.5], [-1]),
    (T.BINOMIAL(3, a), a, [-1, 4], [0.5]),
    (x[a], a, [1, 2], [0, 3, 1.5]),
    (X[1, a], a, [1, 3], [0, 4]),
    (X[a, 1], a, [2], [3]),
    (T.ROW(X, a), a, [2], [0, 3]),
    (T.COLUMN(X, a), a, [3], [0, 4]),
    (T.BASIS(n, a), a, [2], [0, 3]),
    (T.MEMBER(X, p, a), a, [3], [0, 4]),
    (T.SUM(i, 1, a, x[i]), a, [-1, 0, 2], [3, 1.5]),
    (T.PRODUCT(i, a, 2, 1 / i), a, [1, 3], [0, 1.5]),
    (T.MAX_OVER(i, 1, a, x[i]), a, [1], [0]),
    (T.MIN_OVER(i, 1, a, x[i]), a, [1], [0]),
    (T.FOR_ALL(i, 1, a, x[i] > 100), a, [0, 2], [3, 1.5]),
    (T.TABLE(i, j, n, 1, 1 / x[i])[1], x, [[[1], [2]]], [[[1], [0]]]),
    (T.TABLE(i, j, n / 2, 1, a), n, [2], [3]),
    (T.IDENTITY(n - 1), n, [2], [1]),
    (T.ONES(n / 2), n, [2], [3]),
    (T.ZEROS(1, n - 1), n, [2], [1]),
    (A**-1, A, [INDEFINITE], [SINGULAR]),
    (A**-2, A, [SKEWED], [SINGULAR]),
    (A**HALF, A, [SINGULAR], [INDEFINITE, SKEWED]),
    (A**-HALF, A, [DEFINITE], [SINGULAR]),
    ((x * x.T) ** a, a, [0, 0.5, 2], [-1, -0.5]),
    ((-S) ** a, a, [-1, 2], [0.5]),
    (T.LQ(x, a), a, [0.5], [0, -1]),
    (T.LAMBDA_MAX(A), A, [INDEFINITE], [SKEWED]),
    (T.LAMBDA_MIN(A), A, [INDEFINITE], [SKEWED]),
    (T.EIGENVALUE(S, a), a, [2], [0, 3]),
    (T.SINGULAR_VALUE(X, a), a, [2], [0, 3]),
    (T.CDF(T.NORMAL(0, a), 1), a, [0, 1], [-TINY]),
    (T.SURVIVAL(T.EXPONENTIAL(a), 1), a, [TINY], [0]),
    (T.NORMAL_QUANTILE(a), a, [TINY, 0.5, 1 - TINY], [0, 1]),
    (T.OR(a >= 0, 1 / a > 0), a, [1], [0]),
    (T.CASES(a > 0, T.LOG(a), 1 / a), a, [-1, 1], [0]),
    (T.ITERATE(i, b, 2 * b, 1, a, data="b"), a, [0, 3], [-1, 0.5]),
    (T.derivative(T.LOG(a), a), a, [1], [-1]),
]


def test_every_operator_with_a_domain_has_its_edge_tried():
    limited = {op for op in T.OPERATORS.values() if op.domain and op.floats}
    tried = {part.op for term, *_ in EDGES for part in T.subterms(term)}
    # The poles of tan are irrational (see test_rigorous), and the other two need nothing.
    assert limited - tried == {T.TAN, T.SIGMA_MAX, T.SIGMA_MIN}


@pytest.mark.parametrize(("term", "symbol", "inside", "outside"), EDGES, ids=str)
def test_floats_are_nan_exactly_where_the_exact_value_is_undefined(term, symbol, inside, outside):
    for value in inside:
        values = instance(2, 3, 0) | {symbol: value}
        found = floats(term, values)
        np.testing.assert_allclose(found, exactly(term, values), 1e-9, 1e-11, equal_nan=False)
    for value in outside:
        values = instance(2, 3, 0) | {symbol: value}
        assert np.isnan(floats(term, values)).all()
        with pytest.raises(Undefined):
            exactly(term, values)
