"""Whole claims: each fact must stand, and its false twin must not."""

import numpy as np
import pytest
from solver_claims import DATA, FUNCTIONS, MINIMISERS, TRENDS
from support import claim

from theorycheck import refute
from theorycheck.budget import Budget
from theorycheck.claims import Settings, Verdict
from theorycheck.refute.trends import trend

ROWS = FUNCTIONS | MINIMISERS


def result(statement, directives, method=refute.test):
    return method(claim(statement, *directives).unfolded(), Settings(), Budget(10_000))


@pytest.mark.parametrize("name", ROWS)
def test_a_twin_is_refuted_and_its_fact_stands_a_glance(name):
    directives, fact, twin = ROWS[name]
    assert result(twin, directives).verdict is Verdict.REFUTED
    assert result(fact, directives, refute.glance).verdict is not Verdict.REFUTED


@pytest.mark.parametrize("name", ["interpolation", "lipschitz gap", "lasso ties"])
def test_a_tight_fact_stands_a_full_search(name):
    directives, fact, _ = ROWS[name]
    assert result(fact, directives).verdict is Verdict.SUPPORTED


@pytest.mark.parametrize("name", TRENDS)
def test_a_trend_supports_a_fact_and_only_disputes_its_twin(name):
    directives, fact, twin = TRENDS[name]
    assert result(fact, directives).verdict is Verdict.SUPPORTED
    disputed = result(twin, directives)
    assert disputed.verdict is Verdict.UNDECIDED
    assert disputed.evidence.detail


def test_a_rational_limit_is_refuted_exactly():
    statement = r"\lim_{\lambda \to 0^+} X (X^\top X + \lambda I_p)^{-1} X^\top y = y"
    assert result(statement, DATA).evidence.certified_by == "exact arithmetic"


@pytest.mark.parametrize("power", [0.5, 1, 2])
def test_a_noisy_trend_covers_its_limit_and_excludes_a_far_one(power):
    rng = np.random.default_rng(0)
    for _ in range(50):
        values = 1 + 4.0 ** (-power * np.arange(1, 7)) + rng.uniform(-1e-3, 1e-3, 6)
        limit, error = trend(values, 1e-3)
        assert abs(limit - 1) <= error < 0.05


def test_logarithmic_growth_does_not_settle():
    assert trend(np.arange(8.0), 1e-3).error == np.inf
