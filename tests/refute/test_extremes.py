"""Enormous numbers, real sizes, special values and jumps, from text to verdict."""

import signal

import pytest
from support import claim

from theorycheck import refute
from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget, Race, processor_limit
from theorycheck.checker import check_claim
from theorycheck.claims import Claim, Settings

REALS = r"let x, a \in \mathbb{R}"
SQUARE = r"let A, B \in \mathbb{R}^{784 \times 784}"
TALL = r"let X \in \mathbb{R}^{900 \times 784}"
ANY = r"let f : \mathbb{R} \to \mathbb{R}"


def checked(statement, *directives):
    return check_claim(claim(statement, *directives), Settings(budget=3000))


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        (r"10^{10^{10}} > 1", "proved"),
        (r"10^{10^{10}} < 1", "refuted"),
        (r"(10^9)! > 2^{10^9}", "proved"),
        (r"(10^9)! > 2^{10^{11}}", "refuted"),
        (r"(1 + 10^{-9})^{10^9} \le e", "proved"),
        (r"(1 + 10^{-9})^{10^9} \ge e", "refuted"),
        (r"\Gamma(-1 + 10^{-30}) < 0", "proved"),
        (r"\Gamma(-1 + 10^{-30}) > 0", "refuted"),
        (r"x \cdot 10^{10^{10}} = x", "refuted"),
        (r"(2 x)^{10^{10}} \ge 0", "supported"),
        (r"(2 x)^{10^{10}} \ge x", "refuted"),
    ],
)
def test_ball_arithmetic_settles_what_it_can(statement, verdict):
    assert checked(statement, REALS).verdict == verdict


def test_an_enormous_count_is_not_written_out():
    result = checked(r"\Pr(N = 10^{30}) \le 10^{-10}", r"let N \sim \mathrm{Poisson}(10^{30})")
    assert "too large to compute" in result.reason


def test_balls_that_overlap_prove_nothing():
    assert checked(r"\log(10^{10^{10}}) = 10^{10} \log 10 + 10^{-80}").verdict != "proved"


@pytest.mark.parametrize(
    "statement",
    [r"e^{e^{e^{100}}} > 1", r"\sum_{i=1}^{10^9} 1/i \le 30", r"\prod_{i=1}^{10^7} i \ge 1"],
)
def test_what_is_beyond_it_is_named(statement):
    result = checked(statement)
    assert result.verdict == "undecided" and "too large to compute" in result.reason


@pytest.mark.parametrize(
    ("statement", "directives", "verdict"),
    [
        (r"(A B)^{-1} = B^{-1} A^{-1}", [SQUARE], "proved"),
        (r"\det(A) > 0", [SQUARE, r"assume A \succ 0"], "proved"),
        (r"\det(A) > 0", [SQUARE, r"assume A \succ 0", r"assume A \prec 0"], "undecided"),
        (r"(X^\top X)^{-1} X^\top X = I", [TALL], "proved"),
        (r"(X X^\top)^{-1} X X^\top = I", [TALL], "undecided"),
        (r"\operatorname{rank}(A) \le 5", [SQUARE], "undecided"),
    ],
)
def test_real_sizes(statement, directives, verdict):
    assert checked(statement, *directives).verdict == verdict


def test_a_failure_of_the_scale_model_is_told_and_refutes_nothing():
    result = checked("A B = B A", SQUARE)
    assert result.verdict == "undecided"
    assert result.reason.endswith("with 2 for the size 784, it is refuted")


def test_a_sum_over_a_real_size_is_not_enormous():
    x, i = T.real("x", 60_000), T.integer("i")
    statement = T.EQ(T.SUM(i, 1, 60_000, x[i] ** 2), T.L2(x) ** 2)
    assert check_claim(Claim(statement), Settings()).verdict == "proved"


@pytest.mark.parametrize(
    ("false", "true"),
    [
        (r"(x - 17.3)^2 > 0", r"(x - 17.3)^2 + 10^{-30} > 0"),
        (r"x^2 - 34.6 x + 299.29 > 0", r"x^2 - 34.6 x + 299.29 \ge 0"),
        (r"\operatorname{sign}(7 x - 22 a - 1)^2 = 1", r"\operatorname{sign}(7 x - 22)^2 \le 1"),
        (r"\mathbf{1}\{x = 37\} = 0", r"(x - 37) \mathbf{1}\{x = 37\} = 0"),
    ],
)
def test_a_claim_that_fails_at_one_value(false, true):
    for statement, verdict in ((false, "refuted"), (true, "supported")):
        assert (
            refute.test(claim(statement, REALS), Settings(0, 1500), Budget(1500)).verdict == verdict
        )


def test_continuous_functions_do_not_support_a_limit_that_a_jump_breaks():
    statement = r"\lim_{h \to 0} f(x + h) = f(x)"
    assert checked(statement, REALS, ANY).verdict == "undecided"
    assert checked(statement, REALS, ANY, r"assume f \text{ is convex}").verdict.holds


@pytest.mark.skipif(not hasattr(signal, "getitimer"), reason="needs a timer")
def test_a_turn_is_not_held_against_the_provers_time():
    seen = []

    def seconds_left():
        seen.append(signal.getitimer(signal.ITIMER_VIRTUAL)[0])

    with processor_limit(100):
        Race([(0, seconds_left)]).spend()
        seconds_left()
    assert seen[0] == 0 < seen[1]


def test_a_race_ends_with_the_first_answer():
    race = Race([(10, lambda: None), (20, lambda: "found"), (21, lambda: "later")])
    share = race.share(100)
    share.spend(15)
    assert race.answer is None
    for units in (15, 0):
        with pytest.raises(OutOfBudget):
            share.spend(units)
    assert race.answer == "found"


def test_a_race_stops_after_its_most_but_shares_out_its_whole_budget():
    whole = Budget(1000)
    race = Race(within=whole, most=10)
    share = race.share(race.left / 2)
    assert share.left == 500
    share.spend(10)
    assert whole.left == 990
    with pytest.raises(OutOfBudget):
        share.spend(1)
    assert race.share(100).left == 0
