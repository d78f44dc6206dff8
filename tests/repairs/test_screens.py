"""The screens turn away false edits that are hard to see, and let their true twins through."""

import numpy as np
import pytest
from support import claim

from theorycheck import refute
from theorycheck.budget import Budget
from theorycheck.claims import Settings, Variant
from theorycheck.evaluate import Floats
from theorycheck.repairs import formulas
from theorycheck.repairs.search import Search

CONTEXT = [
    r"let n \in \mathbb{N}",
    r"let u \in \mathbb{R}^n",
    r"let A \in \mathbb{R}^{n \times n}",
    "let t > 0",
    r"let g \sim \mathcal{N}(0, I_n)",
    r"let z \sim \mathcal{N}(0, 1)",
    r"let Y, Z \in \mathbb{R} \text{ random}",
]


@pytest.fixture(autouse=True)
def quiet_floats():
    with np.errstate(all="ignore"):
        yield


def search_from(wrong, *directives):
    return Search([Variant(claim(wrong, *CONTEXT, *directives), ())], Settings())


def statement(text, *directives):
    return claim(text, *CONTEXT, *directives).statement


def survives(bench, text, *directives):
    return not np.isnan(bench.slack(statement(text, *directives)).item())


@pytest.mark.parametrize(
    ("start", "wrong", "false", "true"),
    [
        (r"\|u\|_1 \le", r"\|u\|_2", r"8 \|u\|_2", r"\sqrt{n} \|u\|_2"),
        (r"\|A\|_F \le", r"\|A\|_{\max}", r"12 \|A\|_{\max}", r"n \|A\|_{\max}"),
        (r"\Pr(\|g\|_\infty > t) \le", "e^{-t^2}", "2 e^{-t^2 / 16}", "2 n e^{-t^2 / 2}"),
        (r"\Pr(z > t) \le", "e^{-t^2}", "1000 e^{-0.55 t^2}", "e^{-t^2 / 2}"),
    ],
)
def test_a_failure_at_large_sizes_or_far_in_a_tail_is_seen(start, wrong, false, true):
    bench = search_from(f"{start} {wrong}").bench
    assert not survives(bench, f"{start} {false}")
    assert survives(bench, f"{start} {true}")


def test_a_climb_from_the_counterexample_rules_out_a_constant_that_is_still_too_small():
    box = [r"let a, b, c, d \in \mathbb{R}"]
    bound = "(a + 2 b + 3 c + 4 d)^2 \\le {} (a^2 + b^2 + c^2 + d^2)".format
    refuted = claim(bound(20), *box)
    bench = Search([Variant(refuted, ())], Settings()).bench
    assert not np.isnan(bench.slack(claim(bound(29.7), *box).statement))
    found = refute.test(refuted, Settings(), Budget(1000)).evidence
    bench.learn(found, refuted.statement)
    assert np.isnan(bench.slack(claim(bound(29.7), *box).statement))
    assert not np.isnan(bench.slack(claim(bound(30), *box).statement))


def test_an_edited_mean_is_turned_away_without_its_closed_form(monkeypatch):
    right = r"= \operatorname{tr}(A^\top A)"
    bench = search_from(rf"\mathbb{{E}}[g^\top A g] {right}").bench
    assert survives(bench, rf"\mathbb{{E}}[\|A g\|_2^2] {right}")
    monkeypatch.setattr(formulas, "closed_forms", None)
    assert not survives(bench, rf"\mathbb{{E}}[\|2 A g\|_2^2] {right}")


def test_the_edits_of_a_threshold_share_a_closed_form(monkeypatch):
    worked = formulas.Formulas(claim("t > 0", *CONTEXT).hypotheses, Budget(1000))

    def chance(threshold):
        left, t = statement(rf"\Pr(z^2 > {threshold}) \le t").args
        return Floats({t: 2}).value(worked(left)).item()

    assert chance("t") == pytest.approx(0.1572992)
    assert chance("2 t") == pytest.approx(0.0455003)
    monkeypatch.setattr(formulas, "closed_forms", None)
    assert chance("t - 1") == pytest.approx(0.3173105)
    assert chance("-t") == 1


def test_a_law_that_broke_one_edit_screens_the_next():
    bound = (
        r"\operatorname{{Var}}(Y + Z) \le {} (\operatorname{{Var}}(Y) + \operatorname{{Var}}(Z))"
    )
    trials = search_from(bound.format(1)).trials
    false, true = (statement(bound.format(factor)) for factor in ("0.5", "2"))
    assert not trials.fails(false)
    assert not trials.passes(claim(bound.format(1), *CONTEXT).unfolded().split()[0])
    assert trials.fails(false)
    assert not trials.fails(true)
    assert trials.is_weaker(statement(bound.format(3)), true)
    assert not trials.is_weaker(true, statement(bound.format(3)))
