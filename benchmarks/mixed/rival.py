"""The claims of claims.tex, as careful tests with Hypothesis and NumPy. Run it, or use pytest.

Sizes are small and entries bounded, hypotheses are met by construction, and random draws are
vectorised. A failure is shrunk. Hypothesis's slow `explain` phase and its database are off.
"""

import math

import numpy as np
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.linalg import inv, norm, solve

DRAWS = 10_000
careful = settings(
    max_examples=100,
    deadline=None,
    database=None,
    derandomize=True,
    phases=[Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
)

sizes, positive = st.integers(1, 5), st.floats(0.1, 10)
n, p = st.shared(sizes, key="n"), st.shared(sizes, key="p")


def reals(*shape):
    entries = st.floats(-3, 3, allow_subnormal=False, width=32)
    return arrays(float, st.tuples(*shape), elements=entries)


def in_the_ball(size):
    return reals(size).map(lambda x: x / max(1, norm(x)))


def normal(*shape):
    return np.random.default_rng(0).standard_normal((DRAWS, *shape))


def equal(left, right):
    return np.allclose(left, right, rtol=1e-6, atol=1e-6)


def at_most(left, right):
    return left <= right + 1e-7 * (1 + abs(right))


def excess(draws, value):
    """Of the mean over the value, in standard errors."""
    return (draws.mean() - value) / (draws.std() / math.sqrt(DRAWS) + 1 / DRAWS)


def shifted(X, lam):
    return X.T @ X + lam * np.eye(X.shape[1])


def lasso(X, y, lam):
    """By coordinate descent."""
    gram, target, w = X.T @ X / len(y), X.T @ y / len(y), np.zeros(X.shape[1])
    for _ in range(1000):
        before = w.copy()
        for j in np.flatnonzero(gram.diagonal() > 0):
            pull = target[j] - gram[j] @ w + gram[j, j] * w[j]
            w[j] = math.copysign(max(abs(pull) - lam, 0), pull) / gram[j, j]
        if abs(w - before).max() < 1e-10:
            break
    return w


@careful
@given(reals(n, p), reals(n), reals(p), positive)
def test_gradient(X, y, w, lam):
    def loss(w):
        return norm(y - X @ w) ** 2 + lam * w @ w

    slopes = [(loss(w + h) - loss(w - h)) / 2e-3 for h in 1e-3 * np.eye(len(w))]
    assert equal(slopes, 2 * (shifted(X, lam) @ w - X.T @ y))


@careful
@given(reals(n, p), reals(n), positive)
def test_dual_form(X, y, lam):
    assert equal(solve(shifted(X, lam), X.T @ y), X.T @ solve(shifted(X.T, lam), y))


@careful
@given(reals(n, p), reals(p), positive)
def test_bias(X, w, lam):
    A = shifted(X, lam)
    assert equal(norm(solve(A, X.T @ X @ w) - w) ** 2, lam**2 * norm(solve(A, w)) ** 2)


@careful
@given(st.floats(1e-9, 1 - 1e-9))
def test_log_odds(q):
    assert equal(1 / (1 + math.exp(-math.log(q / (1 - q)))), q)


@careful
@given(reals(n, p), reals(p), positive)
def test_no_bias(X, w, lam):
    assert equal(norm(solve(shifted(X, lam), X.T @ X @ w) - w) ** 2, 0)


@careful
@given(reals(n, p), reals(n), reals(p))
def test_risk_without_its_square(X, y, w):
    assert equal((y - X @ w).mean(), norm(y - X @ w) ** 2 / len(y))


@careful
@given(reals(p), reals(p))
def test_holder(w, v):
    assert at_most(w @ v, norm(w, 1) * norm(v, np.inf))


@careful
@given(reals(p))
def test_sparse_vector(w):
    assert at_most(norm(w, 1), math.sqrt(norm(w, 0)) * norm(w))


@careful
@given(reals(n, p), positive)
def test_ceiling_on_the_variance(X, lam):
    inverse = inv(shifted(X, lam))
    assert at_most(np.trace(inverse @ inverse @ X.T @ X), min(X.shape) / (4 * lam))


@careful
@given(reals(n, p), reals(n), reals(p), positive)
def test_basic_inequality(X, y, v, lam):
    w = lasso(X, X @ v + y, lam)
    noise = norm(X.T @ y / len(y), np.inf)
    bound = noise * norm(w - v, 1) + lam * (norm(v, 1) - norm(w, 1))
    assert at_most(norm(X @ (w - v)) ** 2 / (2 * len(y)), bound)


@careful
@given(reals(p, p), reals(p))
def test_quadratic_form(D, w):
    assert at_most(abs(w @ D @ w), abs(D).max() * norm(w, 1))


@careful
@given(in_the_ball(n), in_the_ball(n), in_the_ball(p), in_the_ball(p))
def test_increments(a, b, c, e):
    assert at_most(norm(np.outer(a, c) - np.outer(b, e)) ** 2, norm(a - b) ** 2 + norm(c - e) ** 2)


@careful
@given(reals(n, p), positive, positive)
def test_variance_as_a_trace(X, lam, sigma):
    hat = solve(shifted(X, lam), X.T)
    squares = ((sigma * normal(len(X)) @ hat.T) ** 2).sum(axis=1)
    assert abs(excess(squares, sigma**2 * np.trace(hat @ hat.T))) < 5


@careful
@given(p)
def test_mean_length(p):
    assert excess(norm(normal(p), axis=1), math.sqrt(p)) < 5


@careful
@given(n, p)
def test_largest_singular_value(n, p):
    G = normal(max(n, p), min(n, p))
    largest = np.sqrt(np.linalg.eigvalsh(G.mT @ G)[:, -1])
    assert excess(largest, math.sqrt(n) + math.sqrt(p)) < 5


@careful
@given(reals(p, p), reals(p))
def test_variance_of_a_direction(root, v):
    squares = (normal(len(v)) @ (root.T @ v)) ** 2
    assert excess(squares, np.linalg.eigvalsh(root @ root.T)[-1] * v @ v) < 5


@careful
@given(p)
def test_mean_length_is_the_root(p):
    assert abs(excess(norm(normal(p), axis=1), math.sqrt(p))) < 5


@careful
@given(p, st.integers(4, 8))
def test_inverse_wishart(p, spare):
    """With fewer spare rows the draws have no variance."""
    G = normal(p + spare, p)
    assert abs(excess(np.trace(inv(G.mT @ G), axis1=1, axis2=2), p / (p + spare))) < 5


def exceeds(p, t):
    return abs(normal(p)).max(axis=1) > t


@careful
@given(p, positive)
def test_tail_of_the_maximum(p, t):
    assert excess(exceeds(p, t), 2 * p * math.exp(-(t**2) / 2)) < 5


@careful
@given(p)
def test_gaussian_maximum(p):
    assert excess(exceeds(p, 2 * math.sqrt(math.log(p))), 2 / p) < 5


@careful
@given(reals(n, p), positive)
def test_noise_level(X, sigma):
    n, p = X.shape
    level = 2 * sigma * norm(X, axis=0).max() / n * math.sqrt(math.log(p))
    assert excess(abs(sigma * normal(n) @ X / n).max(axis=1) > level, 2 / p) < 5


@careful
@given(p, positive)
def test_exact_tail(p, t):
    assert abs(excess(exceeds(p, t), 1 - math.erf(t / math.sqrt(2)) ** p)) < 5


@careful
@given(st.floats(0.1, 100))
def test_square_is_sub_gaussian(t):
    """It fails only where no draw would reach, so this uses the closed form."""
    assert math.erfc(math.sqrt((1 + 11 * math.sqrt(t)) / 2)) <= 2 * math.exp(-t)


@careful
@given(p, positive)
def test_tail_without_the_union_bound(p, t):
    assert excess(exceeds(p, t), 2 * math.exp(-(t**2) / 2)) < 5


if __name__ == "__main__":
    for test in [test for name, test in globals().items() if name.startswith("test_")]:
        try:
            test()
            print("supported")
        except AssertionError:
            print("refuted")
