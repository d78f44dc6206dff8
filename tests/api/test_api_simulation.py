"""A formula against a user's own draws."""

import numpy as np
import pytest
import sympy as sp

from theorycheck import Simulation, check

a = sp.Symbol("a", positive=True)
GRID = {"a": [1, 3]}


def square(rng, count, a):
    return rng.uniform(0, a, count) ** 2


def test_the_right_formula_is_supported():
    assert check(Simulation(square, a**2 / 3, GRID)).verdict == "supported"


@pytest.mark.parametrize("known", [{"bounds": (0, a**2)}, {"variance": a**4}])
def test_a_range_or_a_variance_allows_a_refutation(known):
    assert check(Simulation(square, a**2 / 3, GRID, **known)).verdict == "supported"
    report = check(Simulation(square, a / 3, GRID, **known))
    assert report.verdict == "refuted" and report.counterexample == {"a": 3}


def test_without_either_a_disagreement_still_fails_loudly():
    report = check(Simulation(square, 1.05 * a**2 / 3, GRID))
    assert report.verdict == "undecided" and not report
    assert "formula is 0.35," in report.reason and "standard errors" in report.reason


@pytest.mark.parametrize(("relation", "verdict"), [("<=", "supported"), (">=", "refuted")])
def test_a_bound(relation, verdict):
    claim = Simulation(square, a**2 / 2, GRID, relation=relation, bounds=(0, a**2))
    assert check(claim).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        (Simulation(square, a**2 / 3, GRID, most_draws=100), "too weak"),
        (Simulation(square, a, GRID, bounds=(0, 0.5)), "outside the stated bounds"),
        (Simulation(square, a, GRID, variance=0.001), "above the stated bound"),
        (Simulation(lambda rng, count: rng.random(), 0.5), "array of shape ()"),
        (Simulation(lambda rng, count: rng.standard_cauchy(count), 0, most_draws=8000), "heavy"),
    ],
)
def test_what_cannot_be_judged_says_why(claim, reason):
    report = check(claim)
    assert report.verdict == "undecided" and reason in report.reason


def test_a_missing_parameter_is_named():
    with pytest.raises(TypeError, match="needs a value for a"):
        Simulation(square, a, {"b": [1]})


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("known", [{"variance": 0}, {"bounds": (0, 0.1)}])
def test_the_rounding_of_the_draws_is_allowed_for(dtype, known):
    def constant(rng, count):
        return np.full(count, 0.1, dtype=dtype)

    assert check(Simulation(constant, 0.1, **known), tolerance=0.05).verdict == "supported"
    assert check(Simulation(constant, 0.09, **known)).verdict == "refuted"


def test_a_formula_may_be_one_but_for_rounding():
    assert check(Simulation(lambda rng, count: np.ones(count), 49 * (1 / 49), variance=0))


def test_complex_draws_are_not_judged():
    report = check(Simulation(lambda rng, count: rng.random(count) + 1j, 0.5))
    assert report.verdict == "undecided" and "complex" in report.reason


@pytest.mark.parametrize("seed", range(5))
def test_draws_that_share_something_do_not_refute_their_true_mean(seed):
    def shared(rng, count):
        return (rng.random() + rng.random(count)) / 2

    assert check(Simulation(shared, 0.5, bounds=(0, 1)), seed=seed).verdict != "refuted"
    assert check(Simulation(shared, 0.9, bounds=(0, 1)), seed=seed).verdict == "refuted"
