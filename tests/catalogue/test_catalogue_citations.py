"""What the catalogue cites without a step to test it, and the rules that replaced citations."""

from importlib import import_module

import numpy as np
import pytest
from scipy import special

from theorycheck import Derivation, catalogue, check
from theorycheck.notation import E, Eq, Normal, eye, norm, sigma_max


def assert_same_mean(draws, value):
    assert abs(draws.mean() - value) < 4 * draws.std() / np.sqrt(len(draws)) < 0.04 * abs(value)


def fits(n, p):
    """The pseudo-inverses, and the scores of the teacher e₁."""
    X = np.random.default_rng(0).standard_normal((8000, n, p))
    return np.linalg.pinv(X), X[..., :1]


@pytest.mark.parametrize(("n", "p"), [(12, 3), (3, 12)])
def test_rotation_invariance_splits_the_overlap_and_the_length(n, p):
    inverse, g = fits(n, p)
    theta = g / np.linalg.norm(g, axis=1, keepdims=True)
    c, fit, learnt = abs(theta).sum(axis=(1, 2)), inverse @ np.sign(g), inverse @ theta
    T, F = ((x**2).sum(axis=(1, 2)).mean() for x in (learnt, inverse))
    assert_same_mean(fit[:, 0, 0], c.mean() * learnt[:, 0, 0].mean())
    square = (c**2).mean()
    assert_same_mean((fit**2).sum(axis=(1, 2)), square * T + (n - square) / (n - 1) * (F - T))


def test_the_law_of_a_projection():
    n, p = 3, 7
    inverse, g = fits(n, p)
    B = ((inverse @ g) ** 2).sum(axis=(1, 2))
    C = (g**2).sum(axis=(1, 2)) / B
    ranks = special.betainc(n / 2, (p - n) / 2, B), special.chdtr(p, C)
    counts = np.histogram2d(*ranks, bins=4, range=[(0, 1), (0, 1)])[0]
    assert abs(counts - 500).max() < 4 * np.sqrt(500)


def test_bernstein_at_the_stated_constants():
    n, x = 20, 2
    Z = np.random.default_rng(0).standard_normal((20_000, n)) * np.sqrt(3 / 8)  # E exp(Z²) = 2
    assert (abs((Z**2).mean(axis=1) - 3 / 8) > np.sqrt(8 * x / n) + x / n).mean() < 2 * np.exp(-x)


@pytest.mark.parametrize(
    ("name", "result", "given"),
    [
        ("largest", "the largest singular value", "the Sudakov-Fernique inequality"),
        ("smallest", "the smallest singular value", "Gordon's inequality"),
    ],
)
def test_the_singular_values_rest_on_the_general_theorems(name, result, given):
    report = check(catalogue.load(f"gaussian-{name}-singular-value")[result])
    assert report.verdict == "proved"
    assert set(report.given) == {given, "the singular value decomposition"}


def test_a_comparison_with_too_small_increments_gives_nothing():
    comparison = catalogue.load("gaussian-comparison")
    processes = import_module("theorycheck.derivations.gaussian._processes")
    d = Derivation("Half of the process")
    n, p, X, g, h, Y, Z = d.borrow(comparison, "n p X g h Y Z")
    points = d.borrow(comparison, "u v a b")
    half = processes.Comparison(
        d, Y, lambda u, v: Z(u, v) / 2, [X, g, h], points, lambda x: Eq(x.T @ x, 1)
    )
    A, left, right = d.reals("A", n, p), d.reals("u_1", n), d.reals("v_1", p)
    high, known = (norm(g) + norm(h)) / 2, comparison["the increments are smaller"]
    top = Eq(A @ right, sigma_max(A) * left)
    compared = half.maxima(sigma_max, high, known, A, (left, right), top, "the SVD")
    assert check(compared, repairs=False).verdict == "refuted"


def test_only_a_homogeneous_factor_is_independent_of_the_length():
    d = Derivation("Directions")
    p = d.sizes("p")
    g = d.random("g", Normal(0, eye(p)))
    for top, verdict in ((norm(g, 1), "proved"), (norm(g, 1) + 1, "refuted")):
        claim = Eq(E(top / norm(g)), E(top) / E(norm(g)))
        assert check(claim, [p > 2], repairs=False).verdict == verdict
