"""Every false twin is refuted, and no true one is."""

import pytest
from twins import TWINS

from theorycheck import refute
from theorycheck.budget import Budget
from theorycheck.claims import Settings


@pytest.mark.parametrize("name", TWINS)
def test_the_false_twin_is_refuted(name):
    assert refute.test(TWINS[name].false(), Settings(), Budget(10_000)).verdict == "refuted"


@pytest.mark.parametrize("name", TWINS)
def test_the_true_twin_survives_a_glance(name):
    assert refute.glance(TWINS[name].true(), Settings(), Budget(10_000)).verdict == "supported"


@pytest.mark.parametrize("name", list(TWINS)[::12])
def test_the_true_twin_survives_a_search(name):
    result = refute.test(TWINS[name].true(), Settings(budget=3000), Budget(3000))
    assert result.verdict == "supported"
    assert result.evidence.rigorous > 0
