import pytest
from iterate_claims import (
    FUNCTIONS,
    GROWING,
    LARGE,
    NUMBERS,
    POSITIVE,
    RATES,
    REAL,
    SEQUENCES,
    SMALL,
    assume,
    let,
    scalar,
)
from support import claim, without_doubts

from theorycheck.budget import Budget
from theorycheck.checker import check_claim
from theorycheck.claims import Settings, Verdict
from theorycheck.prove import disprove, prove

UNITS = 5000


def read(context, statement):
    return claim(statement, *context).unfolded()


def twin_of(context, twin):
    return read(*twin) if isinstance(twin, tuple) else read(context, twin)


class Capped(Budget):
    """Shares are as large as in a whole budget, but the search stops after some work."""

    def __init__(self, cap):
        super().__init__(UNITS, Budget(cap))


def cases(table):
    return pytest.mark.parametrize(("context", "fact", "twin"), table, ids=[c[1] for c in table])


@cases(FUNCTIONS + SEQUENCES + RATES)
def test_a_fact_is_proved_and_the_same_work_does_not_prove_its_twin(context, fact, twin):
    budget = Budget(UNITS)
    assert prove(read(context, fact), budget) is not None
    with without_doubts():
        assert prove(twin_of(context, twin), Capped(UNITS - budget.left + 20)) is None


@cases(RATES)
def test_only_the_false_rate_is_disproved(context, fact, twin):
    assert disprove(twin_of(context, twin).split()[0], Budget(2000)) is not None
    assert disprove(read(context, fact).split()[0], Budget(100)) is None


@pytest.mark.parametrize(
    ("context", "statement"),
    [
        # A hypothesis on the last index says nothing of the earlier ones.
        (scalar(REAL, "u_t + 1") + assume("u_t = 0"), "u_{t+1} = u_0 + 1"),
        (scalar(REAL, "u_t + c") + assume(r"t \le 3", r"c \le 1"), r"u_t \le u_0 + 2"),
        # True at 0 and preserved from 1 on, but not from 0 to 1.
        (NUMBERS, r"\sum_{i=1}^n \frac{1}{i^3} \le \frac{n}{2}"),
        # The multiple of the old gap would be negative.
        (scalar(r"\ge 0", "-2 u_t"), r"u_t \ge 0"),
        # A strict inequality does not survive a factor 0.
        (scalar("> 0", "b u_t"), "u_t > 0"),
        # The step holds wherever the hypothesis is defined, which is not at 2.
        (scalar(REAL, "t"), r"\frac{u_t}{(t - 2)^2} \le 0"),
        (GROWING + assume(r"p \ge n"), r"\frac{p}{n} = o(1)" + LARGE),
        (GROWING, r"\sum_{i=1}^n \frac{1}{\sqrt{i}} - 2 \sqrt{n} = o(1)" + LARGE),
    ],
)
def test_traps_are_not_proved(context, statement):
    assert prove(read(context, statement), Capped(400)) is None


@pytest.mark.parametrize(
    ("context", "statement"),
    [
        (SMALL, r"\lim_{x \to 0} \frac{|x|}{x} = 1"),
        (SMALL, r"\lim_{x \to \infty} \sin x = 0"),
        (POSITIVE, r"\lim_{x \to 0} \frac{1}{x} \ge 5"),
        (let(r"n \in \mathbb{N}") + assume(r"n \le 10"), r"n \lesssim 1"),
        (let(r"n \in \mathbb{N}"), r"-n^2 \lesssim n"),
        (let(r"n \in \mathbb{N}"), r"\log(5 - n) + n = O(1)" + LARGE),
        (let(r"n \in \mathbb{N}", "a > 1"), r"n = o(n^a)" + LARGE),
    ],
)
def test_what_is_true_or_undefined_is_not_disproved(context, statement):
    assert disprove(read(context, statement), Budget(300)) is None


def test_a_refutation_shows_its_direction():
    context = let(r"p \in \mathbb{N}", r"x \in \mathbb{R}^p")
    result = check_claim(claim(r"\|x\|_1 \lesssim \|x\|_2", *context), Settings(budget=1000))
    assert result.verdict is Verdict.REFUTED
    assert r"p = m, x = \mathbf{1}_m" in result.reason
    assert "diverges as m → ∞" in result.reason
