"""Each shortcut against direct sampling, and against a neighbouring law that it must not match."""

import mpmath
import numpy as np
import pytest
from support import claim, term

from theorycheck import refute
from theorycheck.budget import Budget
from theorycheck.claims import Settings
from theorycheck.evaluate import Floats
from theorycheck.fast import gaussian, ridge
from theorycheck.refute.simulation import shortcuts
from theorycheck.refute.simulation.draws import Source
from theorycheck.refute.simulation.estimates import in_chunks


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def alike(a, b):
    """Kolmogorov and Smirnov's test on each column, at a level of about 1 in 10,000."""
    a, b = (np.sort(x.reshape(len(x), -1), axis=0).T for x in (a, b))
    shifts = [
        x.searchsorted(x) / len(x) - y.searchsorted(x) / len(y) for x, y in zip(a, b, strict=True)
    ]
    return np.abs(shifts).max() < 2.3 * np.sqrt(1 / a.shape[1] + 1 / b.shape[1])


@pytest.mark.parametrize("absolute", [False, True])
@pytest.mark.parametrize("p", [1, 7, 60])
def test_the_maximum(rng, p, absolute):
    direct = gaussian.maximum(rng, 8000, p, absolute=absolute, direct=True)
    assert alike(gaussian.maximum(rng, 8000, p, absolute=absolute), direct)
    assert not alike(gaussian.maximum(rng, 8000, 2 * p, absolute=absolute), direct)


def test_the_norm(rng):
    direct = gaussian.norm(rng, 8000, 9, direct=True)
    assert alike(gaussian.norm(rng, 8000, 9), direct)
    assert not alike(gaussian.norm(rng, 8000, 10), direct)


@pytest.mark.parametrize("draw", [gaussian.singular_values, gaussian.extreme_singular_values])
@pytest.mark.parametrize(("n", "p"), [(1, 1), (1, 4), (5, 5), (7, 3), (3, 7)])
def test_singular_values(rng, draw, n, p):
    direct = draw(rng, 3000, n, p, direct=True)
    assert alike(draw(rng, 3000, n, p), direct)
    assert not alike(draw(rng, 3000, *((n + 1, p) if n >= p else (n, p + 1))), direct)


def test_bisection_finds_the_ends_of_the_same_spectrum():
    ends = gaussian.extreme_singular_values(np.random.default_rng(1), 20, 50, 50)
    whole = gaussian.singular_values(np.random.default_rng(1), 20, 50, 50)
    np.testing.assert_allclose(ends, whole[:, [0, -1]], rtol=1e-7)


def test_a_tiny_singular_value_keeps_its_digits():
    main, upper = np.array([[4, 1e-24, 3]]), np.array([[2.0, 5.0]])
    determinant = gaussian.bidiagonal_spectra(main, upper).prod()
    assert determinant == pytest.approx(np.sqrt(main.prod()), rel=1e-10, abs=0)


def test_the_ridge_errors(rng):
    shape = 5, [2, 5, 6, 12], [1e-6, 2.0]
    direct = ridge.sampled_errors(rng, 2000, *shape, 0.7)
    assert alike(ridge.gaussian_errors(rng, 6000, *shape, 0.7), direct)
    assert not alike(ridge.gaussian_errors(rng, 6000, 6, *shape[1:], 0.7), direct)


@pytest.mark.parametrize("penalty", [1e-12, 1e-3, 5.0])
@pytest.mark.parametrize("n", [3, 6])
def test_the_bidiagonal_recurrence_against_fifty_digits(rng, n, penalty):
    a, b, noise = rng.uniform(0.1, 2, (3, 6)) * (np.arange(6) < n)
    b[-1] = 0
    with mpmath.workdps(50):
        x = mpmath.matrix(np.diag(a) + np.diag(b[:-1], 1))
        inverse = (x.T * x + penalty * mpmath.eye(6)) ** -1
        bias, spread = -penalty * inverse[:, 0], inverse * x.T * mpmath.matrix(noise)
        wanted = [float(mpmath.norm(v) ** 2) for v in (bias + spread, bias, spread)]
    got = ridge.bidiagonal_errors(zip(a**2, b**2, noise, strict=True), np.array(penalty))
    np.testing.assert_allclose(got, wanted, rtol=1e-9)


def matrix(law):
    return r"let X \in \mathbb{R}^{14 \times 9}", rf"let X_{{ij}} \sim {law}"


CENTRED = r"\mathcal{N}(0, 4)"


def test_check_draws_the_extremes_with_their_joint_law():
    body = term(r"\sigma_{\max}(X) - 2 \sigma_{\min}(X) + \|X\|_2 / 10", *matrix(CENTRED))

    def draws(direct):
        source = Source([direct])
        with shortcuts.sampling(direct):
            values = in_chunks(Floats({}), body, source, 4000, lambda scope: scope.value(body))
        assert bool(source.statistics) is not direct
        return values

    assert alike(draws(False), direct := draws(True))
    assert not alike(1.1 * draws(False), direct)


@pytest.mark.parametrize(
    ("text", "law"),
    [
        (r"\sigma_{\max}(X) - X_{11}", CENTRED),
        (r"\sigma_{\max}(X) / \|X\|_F", CENTRED),
        (r"\sigma_{\max}(X \odot X)", CENTRED),
        (r"\sigma_{\max}(X)", r"\mathcal{N}(1, 1)"),
        (r"\sigma_{\max}(X)", r"\mathrm{Rademacher}"),
    ],
)
def test_check_takes_no_shortcut_without_the_structure(text, law):
    assert shortcuts.seen_by_extremes(Floats({}), term(text, *matrix(law))) == []


@pytest.mark.parametrize("direct", [False, True])
@pytest.mark.parametrize(("level", "verdict"), [(14, "supported"), (11, "refuted")])
def test_verdicts_do_not_depend_on_the_shortcut(direct, level, verdict):
    tail = claim(rf"\Pr(\sigma_{{\max}}(X) > {level}) \le 1/2", *matrix(CENTRED))
    assert refute.test(tail, Settings(direct=direct), Budget(3000)).verdict == verdict
