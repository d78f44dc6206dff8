"""The solvers, against plain linear algebra and the conditions of optimality."""

import numpy as np
import pytest

from theorycheck.fast import lasso, logistic, ridge


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("sizes", [range(1, 70, 2), [3], [20], [21, 60], [19, 20, 21, 22, 23, 24]])
@pytest.mark.parametrize("repeated", [False, True])
def test_nested_fits_are_the_separate_ones(rng, sizes, repeated):
    x, y = rng.standard_normal((70, 20)), rng.standard_normal((70, 2))
    if repeated:
        x[:, 1] = x[:, 0]
        x[1] = x[0]
    penalties = [0, 1e-3, 5]
    for penalty, fits in zip(penalties, ridge.nested(x, y, sizes, penalties), strict=True):
        for n, fit in zip(sizes, fits, strict=True):
            stacked = np.vstack([x[:n], np.sqrt(penalty) * np.eye(20)])
            wanted = np.linalg.lstsq(stacked, np.pad(y[:n], ((0, 20), (0, 0))))[0]
            assert abs(fit - wanted).max() <= 1e-7 * abs(wanted).max()


def violation(x, y, penalty, w):
    slope = x.T @ (y - x @ w) / (len(y) * penalty)
    return np.where(abs(w) < 1e-9, abs(slope) - 1, abs(slope - np.sign(w))).max()


def sparse_problem(rng, n, p, k):
    x = rng.standard_normal((n, p))
    return x, x[:, :k] @ rng.standard_normal(k) + 0.01 * rng.standard_normal(n)


@pytest.mark.parametrize("penalty", [1e-4, 3e-3, 0.2, 100])
@pytest.mark.parametrize(
    "shape", [(1, 1, 1), (1, 5, 2), (30, 200, 20), (120, 200, 8), (90, 10, 10)]
)
def test_the_lasso_is_optimal(rng, shape, penalty):
    x, y = sparse_problem(rng, *shape)
    w = lasso.solve(x, y, penalty, gap=1e-9)
    assert violation(x, y, penalty, w) < 1e-6
    assert (
        lasso.relative_gap(x, y, penalty, w) <= 1e-9 < lasso.relative_gap(x, y, penalty, w + 0.01)
    )


def test_each_method_of_the_lasso_stands_alone(rng):
    x, y = sparse_problem(rng, 120, 200, 8)
    columns, wanted = x.T.copy(), lasso._descend(x, y, 0.01, 1e-12)
    np.testing.assert_allclose(lasso._newton(columns, y, 1.2, 1e-9), wanted, atol=1e-6)
    np.testing.assert_allclose(lasso._homotopy(columns, y, 1.2), wanted, atol=1e-6)


@pytest.mark.parametrize("tied", [False, True])
def test_many_small_lassos_are_optimal(rng, tied):
    data = rng.integers(-1, 2, (600, 4, 8)).astype(float) if tied else rng.normal(size=(3000, 4, 8))
    x, y, penalty = data[..., 1:], data[..., 0], 10 ** rng.uniform(-2, 0, len(data))
    fits = lasso.solve_many(x, y, penalty, gap=1e-10)
    assert max(map(violation, x, y, penalty, fits)) < 1e-4


def test_a_lasso_that_cannot_be_solved_says_so(rng, monkeypatch):
    monkeypatch.setattr(lasso, "_DESCENT_ROUNDS", 1)
    with pytest.raises(lasso.NotConverged):
        lasso.solve(*sparse_problem(rng, 10, 30, 5), 1e-3, gap=-1)


@pytest.mark.parametrize("shape", [(25, 40, 10), (40, 10, 10)])
def test_the_ball_and_the_penalty_share_their_solutions(rng, shape):
    x, y = sparse_problem(rng, *shape)
    for penalty in np.geomspace(1e-3, 0.5, 12):
        w = lasso.solve(x, y, penalty, gap=1e-10)
        np.testing.assert_allclose(lasso.in_ball(x, y, abs(w).sum()), w, atol=1e-6)
    np.testing.assert_allclose(
        x @ lasso.in_ball(x, y, 1e4), x @ np.linalg.lstsq(x, y)[0], atol=1e-6
    )


@pytest.mark.parametrize("penalty", [1e-6, 1])
@pytest.mark.parametrize("n", [5, 20, 80])
def test_logistic_regression_is_stationary(rng, n, penalty):
    x = rng.standard_normal((n, 20))
    signs = np.sign(x[:, 0])
    w = logistic.fit(x, signs, penalty)
    pull = x.T @ (signs * np.exp(-np.logaddexp(0, signs * (x @ w))))
    np.testing.assert_allclose(pull, penalty * w, atol=1e-7 * penalty * abs(w).max())
