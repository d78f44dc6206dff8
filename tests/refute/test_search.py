"""What the search may conclude, and what it shows."""

from fractions import Fraction

import pytest
from twins import written

from theorycheck import refute
from theorycheck.budget import Budget
from theorycheck.claims import Settings


def checked(statement, context, units=3000, seed=0):
    return refute.test(written(statement, context), Settings(seed, units), Budget(units))


@pytest.mark.parametrize(
    ("statement", "context"),
    [
        (r"(x + 10^{20}) - 10^{20} = x", "x:R"),
        (r"\sqrt{x^2 + 1} - x > 0", r"x > 10^{9}"),
        (r"e^{-x} > 0", "x > 800"),
        (r"\sqrt{2} \sqrt{2} x \le 2 x", "x:R"),
        (r"rank(A) = 2", r"t > 0; A := \begin{pmatrix} 1 & 1 \\ 1 & 1 + 10^{-30} t \end{pmatrix}"),
    ],
)
def test_rounding_never_refutes(statement, context):
    assert checked(statement, context).verdict == "supported"


@pytest.mark.parametrize(
    ("statement", "context"),
    [
        (r"k \ge 1", r"k:N; x:R :: k \le x"),
        (r"m \ge 2", "k, m:N :: m = 2 k"),
        (r"k^2 \ge k", r"k, m:N :: 3 k = m"),
    ],
)
def test_an_integer_that_is_solved_for_stays_an_integer(statement, context):
    assert checked(statement, context).verdict == "supported"


@pytest.mark.parametrize(
    ("statement", "context", "enough"),
    [
        (r"|x| \le 1", r"a, x:R :: |a x| \le |a|", "a > 0"),
        (r"\sqrt{s b} + b \ge 0", r"s, b:R :: s \ge 0", "s > 0"),
        (r"j \le 50", r"j \in \mathbb{Z} :: 2^j > 0", "2^j < 9"),
    ],
)
def test_degenerate_ways_to_meet_a_condition_are_tried(statement, context, enough):
    assert checked(statement, context).verdict == "refuted"
    assert checked(statement, f"{context}; {enough}").verdict == "supported"


def test_a_counterexample_is_small_and_checks_by_hand():
    found = checked(r"\|x\|_1 \le 3 \|x\|_2", "p:N; x:R(p)").evidence
    x = [Fraction(entry) for [entry] in found.values["x"]]
    assert found.values["p"] == len(x) == 10
    assert sum(map(abs, x)) ** 2 > 9 * sum(entry**2 for entry in x)
    assert max(max(abs(entry.numerator), entry.denominator) for entry in x) < 10


def test_a_counterexample_gives_values_to_unrelated_hypotheses_too():
    found = checked(r"x^2 \ge x", "x:R; c > 5").evidence
    assert 0 < Fraction(found.values["x"]) < 1
    assert Fraction(found.values["c"]) > 5
    assert Fraction(found.left) == Fraction(found.right) ** 2
    assert found.certified_by == "exact arithmetic"


def test_a_free_index_is_reported():
    found = checked(r"x \le y", "n:N; x, y:R(n) :: x_1 = y_1").evidence
    assert found.notes == ("at i = 2",)
    assert found.left == found.values["x"][1][0]


def test_close_sides_are_shown_with_enough_digits():
    found = checked(r"\sqrt{2} \le \sqrt{2 - 10^{-15}}", "").evidence
    assert found.left != found.right


@pytest.mark.parametrize(
    ("statement", "context", "reason"),
    [
        ("x = 1", "x > 1 :: x < 0", "meets the hypotheses"),
        ("x = 1", "x:R; y > 1 :: y < 0", "meets the hypotheses"),
        (r"\log x \le 0", "x < 0", "both sides defined"),
        (r"\frac{1}{x - x} = 0", "x:R", "never both defined"),
        ("x = 1", r"x \ge 1 + 10^{-30} :: x \le 1", "hypotheses"),
    ],
)
def test_a_claim_that_was_never_tested_is_undecided(statement, context, reason):
    result = checked(statement, context)
    assert result.verdict == "undecided"
    assert reason in result.reason


def test_an_empty_budget_decides_nothing():
    assert checked(r"\|A B\|_F \le \|A\|_F \|B\|_F", "n:N; A, B:R(n,n)", 0.1).verdict == "undecided"


def test_support_says_how_much_was_tried():
    found = checked(r"x' y \le \|x\|_2 \|y\|_2", "n:N; x, y:R(n)").evidence
    assert found.instances > 1000
    assert found.largest_dimension >= 50


def test_a_seed_repeats_its_result():
    arguments = (r"\|A B - B A\|_F^2 \le 1.9 \|A\|_F^2 \|B\|_F^2", r"n:N; A, B:R(n,n) :: n > 2")
    assert checked(*arguments, seed=5) == checked(*arguments, seed=5)


@pytest.mark.parametrize(
    ("statement", "context", "verdict"),
    [
        (r"\|x\|_1 \lesssim \sqrt{p} \|x\|_2", "p:N; x:R(p)", "supported"),
        (r"\|x\|_1 \lesssim \|x\|_2", "p:N; x:R(p)", "undecided"),
        (r"\log(1 + x) \lesssim \sqrt{x}", "x > 0", "supported"),
        (r"\sqrt{x} \lesssim \log(1 + x)", "x > 1", "undecided"),
    ],
)
def test_a_constant_is_supported_only_while_the_ratio_stays_bounded(statement, context, verdict):
    assert checked(statement, context).verdict == verdict


@pytest.mark.parametrize(
    ("false", "true", "context"),
    [
        (r"\|x\|_1 \le 7 \|x\|_2", r"\|x\|_1 \le \sqrt{n} \|x\|_2", "n:N; x:R(n)"),
        (r"V V^\top = I_n", r"V V^\top V = V", r"n, r:N; V:R(n,r) :: V^\top V = I_r"),
    ],
)
def test_a_second_look_tries_the_sizes_that_a_glance_does_not(false, true, context):
    def verdict(method, statement):
        return method(written(statement, context), Settings(), Budget(200)).verdict

    assert verdict(refute.glance, false) == "supported"
    assert verdict(refute.second_look, false) == "refuted"
    assert verdict(refute.second_look, true) != "refuted"
