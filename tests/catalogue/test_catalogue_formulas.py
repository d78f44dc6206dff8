"""The catalogue's SymPy formulas against direct simulation, which uses nothing of the checker."""

import numpy as np
import pytest
from scipy.integrate import quad

from theorycheck import catalogue


def formula(name, key, **values):
    return catalogue.load(name).evaluate(key, **values)


def assert_mean(draws, value, resolution=0.05):
    """Within four standard errors, which must themselves be within `resolution` of the value."""
    allowance = 4 * draws.std() / np.sqrt(len(draws))
    assert abs(draws.mean() - value) < allowance < resolution * abs(value)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def lasso(X, y, lam):
    w, step = np.zeros(X.shape[1]), len(y) / np.linalg.norm(X, 2) ** 2
    for _ in range(1000):
        w = w + step * X.T @ (y - X @ w) / len(y)
        w = np.sign(w) * np.maximum(abs(w) - step * lam, 0)
    return w


@pytest.mark.parametrize(("n", "p"), [(9, 4), (4, 9)])
def test_ridge_bias_and_variance(rng, n, p):
    X, truth, lam, sigma = rng.standard_normal((n, p)), rng.standard_normal(p), 2.0, 0.5
    labels = X @ truth + sigma * rng.choice([-1, 1], (40_000, n))
    stacked = np.r_[X, np.sqrt(lam) * np.eye(p)]
    fits = np.linalg.lstsq(stacked, np.c_[labels, np.zeros((len(labels), p))].T)[0].T
    _, s, Vt = np.linalg.svd(X)
    values = {"X": X, "V": Vt.T, "s": np.pad(s, (0, p - len(s))), "w_star": truth}
    values |= {"lam": lam, "sigma": sigma, "y": labels[0]}
    bias = formula("ridge-bias", "bias", **values)
    variance = formula("ridge-variance", "variance", **values)
    assert ((fits.mean(axis=0) - truth) ** 2).sum() == pytest.approx(bias, rel=0.02)
    assert_mean(((fits - fits.mean(axis=0)) ** 2).sum(axis=1), variance, 0.02)
    for name in ("ridge-closed-form", "ridge-dual-form"):
        assert formula(name, "estimator", **values)[:, 0] == pytest.approx(fits[0])


@pytest.mark.parametrize(("n", "p", "key"), [(16, 4, "tall variance"), (4, 16, "wide variance")])
def test_the_variance_on_a_gaussian_design(rng, n, p, key):
    s = np.linalg.svd(rng.standard_normal((5000, n, p)), compute_uv=False)
    assert_mean((s**-2).sum(axis=1), formula("ridge-many-samples", key, n=n, p=p, sigma=1))


def test_marchenko_pastur(rng):
    at, name = {"n": 120, "p": 60, "lam": 20}, "ridge-marchenko-pastur"
    s = np.linalg.svd(rng.standard_normal((30, 120, 60)), compute_uv=False)
    low = formula(name, "lower edge", **at)
    for end in (7, 12, formula(name, "upper edge", **at)):
        mass = quad(lambda x: formula(name, "density", s=x, **at), low, end)[0]
        assert (s < end).mean() == pytest.approx(mass, abs=0.01)
    assert ((20 / (s**2 + 20)) ** 2).mean() == pytest.approx(formula(name, "bias", **at), rel=0.03)


def fit_labels(rng, count, n, p):
    X, teacher = rng.standard_normal((count, n, p)), rng.standard_normal((count, p, 1))
    fit = np.linalg.pinv(X) @ np.sign(X @ teacher)
    return [(a * b).sum(axis=(1, 2)) for a, b in ((fit, teacher), (fit, fit), (teacher, teacher))]


@pytest.mark.parametrize(("n", "p"), [(14, 4), (4, 14)])
def test_opper_kinzel_at_finite_sizes(rng, n, p):
    overlap, length, _ = fit_labels(rng, 10_000, n, p)
    assert_mean(overlap, formula("classification-opper-kinzel", "overlap", n=n, p=p), 0.03)
    assert_mean(length, formula("classification-opper-kinzel", "squared norm", n=n, p=p), 0.03)


@pytest.mark.parametrize("alpha", [0.25, 2])
def test_opper_kinzel_in_the_limit(rng, alpha):
    overlap, length, teacher = fit_labels(rng, 150, round(80 * alpha), 80)
    limit = {
        key: formula("classification-limit", key, alpha=alpha)
        for key in ("overlap", "squared norm", "error")
    }
    assert overlap.mean() / np.sqrt(80) == pytest.approx(limit["overlap"], rel=0.08)
    assert length.mean() == pytest.approx(limit["squared norm"], rel=0.08)
    error = np.arccos(overlap / np.sqrt(length * teacher)).mean() / np.pi
    assert error == pytest.approx(limit["error"], abs=0.01)


def test_holder_holds_and_is_reached(rng):
    x, y = rng.standard_normal(4), rng.uniform(-2, 2, (100_000, 4))
    assert 0.9 < (y @ x).max() / formula("lasso-holder", "bound", x=x, z=2) <= 1


def test_the_cone_and_the_error_bound(rng):
    n, p, k = 40, 80, 2
    for _ in range(5):
        X, noise = rng.standard_normal((n, p)), 0.1 * rng.standard_normal(n)
        truth, lam = np.r_[np.ones(k), np.zeros(p - k)], 2 * abs(X.T @ noise / n).max()
        error = lasso(X, X @ truth + noise, lam) - truth
        length = np.linalg.norm(error)
        assert 0.2 < abs(error).sum() / (formula("lasso-cone", "ratio", k=k) * length) <= 1
        c = ((X @ error) ** 2).sum() / (2 * n * length**2)
        assert 0.2 < length / formula("lasso-error-bound", "sharp bound", k=k, lam=lam, c=c) <= 1


def test_gaussian_maxima_lengths_and_singular_values(rng):
    g, name = rng.standard_normal((200_000, 10)), "lasso-gaussian-maximum"
    level = formula(name, "threshold", s=1, p=10)
    assert_mean(abs(g).max(axis=1) > level, formula(name, "exact tail", t=level, p=10), 0.07)
    assert_mean(np.linalg.norm(g, axis=1), formula("gaussian-norm", "mean", n=10), 0.01)
    assert formula("gaussian-norm", "mean", n=10**4) == pytest.approx(100, abs=0.01)
    s = np.linalg.svd(g.reshape(-1, 10, 40), compute_uv=False).mean(axis=0)
    assert 0.9 < s[0] / formula("gaussian-largest-singular-value", "bound", n=10, p=40) < 1
    assert 1 < s[-1] / formula("gaussian-smallest-singular-value", "bound", n=10, p=40) < 1.2


def test_the_excess_risk_of_the_empirical_minimiser(rng):
    grid = np.linspace(-1, 1, 41)
    rules = np.array([(1, a, b) for a in grid for b in grid if abs(a) + abs(b) <= 1])
    shares = []
    for Z in rng.standard_normal((300, 4, 3)):
        chosen = rules[((Z @ rules.T) ** 2).sum(axis=0).argmin()]
        deviation = abs(Z.T @ Z / 4 - np.eye(3)).max()
        bound = formula("persistence-excess-risk", "bound", Delta=deviation, B=1)
        shares.append((chosen @ chosen - 1) / bound)
    assert 0.1 < max(shares) <= 1


def test_the_loss_of_principal_components(rng):
    variances = np.array([5.0, 3, 2, 1])
    data = rng.standard_normal((20_000, 4)) * np.sqrt(variances)
    top = np.linalg.svd(data, full_matrices=False)[2][:2]
    loss = ((data - data @ top.T @ top) ** 2).sum(axis=1)
    assert_mean(loss, formula("pca-projection", "loss", s=variances, r=2))
