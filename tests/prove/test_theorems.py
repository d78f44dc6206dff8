import pytest
from soundness import claim_for, outcome, theorem, theorem_lines

from theorycheck import prove, refute
from theorycheck.algebra.closed_forms import closed_forms
from theorycheck.budget import Budget
from theorycheck.claims import Settings, Verdict


@pytest.mark.parametrize(
    ("line", "declared"), list(theorem_lines()), ids=lambda x: str(x)[:60] * isinstance(x, str)
)
def test_is_proved_and_the_falsifier_agrees(line, declared):
    claim = theorem(line, declared)
    assert prove.prove(closed_forms(claim, Budget(2500)).claim, Budget(5000)) is not None
    assert refute.glance(claim, Settings(), Budget(200)).verdict is not Verdict.REFUTED


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_no_generated_claim_is_both_proved_and_refuted(first):
    outcomes = {seed: outcome(*claim_for(seed)) for seed in range(first, first + 50)}
    assert [seed for seed, found in outcomes.items() if found == "CLASH"] == []
    assert list(outcomes.values()).count("agreed") > 15
