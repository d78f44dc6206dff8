"""How often the finite-sample tests reject a true mean, and how often they notice a false one.

The error rate is raised to 10% so that it can be measured.
"""

import math

import numpy as np
import pytest
from support import claim

from theorycheck.budget import Budget
from theorycheck.claims import Settings
from theorycheck.refute.simulation import intervals
from theorycheck.refute.simulation.choice import simulate
from theorycheck.refute.simulation.intervals import INDICATOR, ErrorBudget, Known

RAISED, TRIALS = 0.1, 300


def finite_sample(draw, count, known, error_rate):
    return intervals.from_draws(draw(count + intervals.pilot_size(count)), count, known, error_rate)


def inverse_wishart_trace(rng, count, n=4, p=2):
    x = rng.standard_normal((count, n, p))
    return np.trace(np.linalg.inv(x.mT @ x), axis1=1, axis2=2)


def rare_atom(rng, count):
    """Half of the mean lies in an event of probability one in a million."""
    return rng.random(count) + 5e5 * (rng.random(count) < 1e-6)


# name: (draw, true mean, what is known)
HEAVY = {
    "lognormal": (lambda rng, k: np.exp(3 * rng.standard_normal(k)), math.exp(4.5), Known(0)),
    "inverse Wishart at n = p + 2": (inverse_wishart_trace, 2, Known(0)),
    "rare huge atom": (rare_atom, 1, Known(0)),
    "rare huge atom, with its range": (rare_atom, 1, Known(0, 5e5 + 1)),
    "rare huge atom, with its variance": (rare_atom, 1, Known(deviation=501)),
}
LIGHT = {
    "indicator": (lambda rng, k: 1.0 * (rng.random(k) < 0.5), 0.5, INDICATOR),
    "bounded": (lambda rng, k: rng.beta(2, 18, k), 0.1, Known(0, 1)),
    "variance known": (lambda rng, k: 2 + rng.standard_t(3, k), 2, Known(deviation=3**0.5)),
    "Lipschitz": (lambda rng, k: 2 + rng.standard_normal(k), 2, Known(sub_gaussian=1)),
}
RARE = {"rare event": (lambda rng, k: 1.0 * (rng.random(k) < 0.002), 0.002, INDICATOR)}


def interval(draw, known, rng, count, error_rate):
    return finite_sample(lambda k: draw(rng, k), count, known, error_rate)


@pytest.mark.parametrize("name", HEAVY | LIGHT | RARE)
def test_a_true_mean_is_rejected_no_more_often_than_the_error_rate(name):
    draw, mean, known = (HEAVY | LIGHT | RARE)[name]
    rng = np.random.default_rng(0)
    found = [interval(draw, known, rng, 400, RAISED) for _ in range(TRIALS)]
    # A test that uses all of its error rate goes over it in half of all runs, by chance.
    chance = 3 * math.sqrt(TRIALS * RAISED * (1 - RAISED))
    assert sum(not low <= mean <= high for low, high, _ in found) <= RAISED * TRIALS + chance


@pytest.mark.parametrize("q", [0.002, 0.1, 0.5])
def test_the_exact_rate_at_which_a_true_probability_is_rejected(q):
    count, rate = 400, 0
    for hits in range(count + 1):
        low, high, _ = intervals.from_draws(
            1.0 * (np.arange(count) < hits), count, INDICATOR, RAISED
        )
        rate += (
            (not low <= q <= high) * math.comb(count, hits) * q**hits * (1 - q) ** (count - hits)
        )
    assert 0 < rate <= RAISED


@pytest.mark.parametrize("name", list(HEAVY)[:3])
def test_standard_errors_would_break_that_promise_on_heavy_tails(name):
    draw, mean, _ = HEAVY[name]
    rng = np.random.default_rng(0)
    estimates = [intervals.approximate(draw(rng, 400)) for _ in range(TRIALS)]
    assert sum(abs(e.mean - mean) > 1.645 * e.error for e in estimates) > 2 * RAISED * TRIALS


@pytest.mark.parametrize("name", LIGHT)
def test_an_error_of_two_percent_is_noticed_at_the_real_error_rate(name):
    draw, mean, known = LIGHT[name]
    rng = np.random.default_rng(1)
    for _ in range(4):
        low, high, _ = interval(draw, known, rng, 250_000, 1e-6)
        assert 0.98 * mean < low <= mean <= high < 1.02 * mean


def test_a_lower_bound_alone_refutes_only_a_mean_that_is_claimed_too_low():
    rng = np.random.default_rng(2)
    low, high, methods = finite_sample(lambda k: rng.chisquare(5, k), 150_000, Known(0), 1e-6)
    assert (0.98 * 5 < low <= 5, high, methods) == (True, math.inf, ("betting",))


def test_with_nothing_known_the_interval_is_the_whole_line():
    found = finite_sample(np.random.default_rng(0).standard_normal, 1000, Known(), 0.1)
    assert found == (-math.inf, math.inf, ())


def test_draws_that_could_not_be_computed_count_for_neither_side():
    low, high, _ = finite_sample(lambda k: np.resize([1, np.nan], k), 10_000, INDICATOR, 0.1)
    assert 0.48 < low < 0.5 and high == 1


def test_the_shares_of_many_looks_stay_within_the_error_rate():
    errors = ErrorBudget(1e-6)
    assert 0.99e-6 < sum(errors.share() for _ in range(1000)) <= 1e-6


P, N = r"let p \in \mathbb{N}", r"let n \in \mathbb{N}"
GAUSSIAN = (P, r"let z \sim \mathcal{N}(0, I_p)")
DESIGN = (r"let X \in \mathbb{R}^{n \times p}", r"let X_{ij} \sim \mathcal{N}(0, 1)")


def verdicts(statement, directives, seeds, **settings):
    stated = claim(statement, *directives).unfolded()
    chosen = [Settings(seed=seed, **settings) for seed in range(seeds)]
    return [simulate(stated, each, Budget(each.budget)).verdict for each in chosen]


@pytest.mark.parametrize(
    ("statement", "directives"),
    [
        (r"\mathbb{E}[\exp(3 z_1)] = \exp(9/2)", GAUSSIAN),
        (r"\mathbb{E}[\operatorname{tr}((X^\top X)^{-1})] = p", (P, "let n := p + 2", *DESIGN)),
        (
            r"\mathbb{E}[|z_1| + 10^8 B] = 1 + \sqrt{2/\pi}",
            (*GAUSSIAN, r"let B \sim \mathrm{Bernoulli}(10^{-8})"),
        ),
        (r"\Pr(z_1 > \sin(z_p) z_1^2) = \Pr(z_1 < \sin(z_p) z_1^2)", GAUSSIAN),
    ],
    ids=["lognormal", "inverse Wishart", "rare huge atom", "probabilities"],
)
def test_a_whole_search_keeps_to_the_error_rate(statement, directives):
    found = verdicts(statement, directives, 10, error_rate=RAISED, budget=400)
    assert found.count("refuted") <= 1


@pytest.mark.parametrize("factor", ["0.98", "1.02"])
def test_a_whole_search_refutes_an_error_of_two_percent(factor):
    statement = rf"\mathbb{{E}}[\|z\|_1] = {factor} p \sqrt{{2/\pi}}"
    assert verdicts(statement, GAUSSIAN, 5) == ["refuted"] * 5
