"""Diagnostics and JSON, for each kind of evidence."""

import json
import math

import pytest

from theorycheck import report
from theorycheck import terms as T
from theorycheck.claims import (
    Claim,
    Counterexample,
    Place,
    Proof,
    Result,
    Search,
    Settings,
    Step,
    Test,
    Unreadable,
    Verdict,
)
from theorycheck.report import Detail
from theorycheck.report.diagnostics import closing_count, diagnostic
from theorycheck.report.terminal import plain_text

n = T.natural("n")
A, scale = T.real("A", n, n), T.real(r"\lambda")
STEP = Step(Claim(T.TRACE(A) <= scale), Place("notes.tex", 12, 7, 3, r"\tr A \le \lambda"))
VALUES = {"n": 2, "A": [["1", "-1/2"], ["10", "0"]], r"\lambda": "≈0.5"}
REFUTED = Result(Verdict.REFUTED, "false", Counterexample(VALUES, "1", "≈0.5", "ball arithmetic"))
PROVED = Result(Verdict.PROVED, "by Hölder", Proof(("Hölder", "algebra"), (scale > 0,), ("Weyl",)))


def text(step, result, encoding="utf-8", **detail):
    return plain_text(diagnostic(step, result, Detail(**detail), encoding))


def excerpt(source, column, encoding="utf-8"):
    step = Unreadable(Place("notes.tex", 1, column, 1, source), "what?")
    return text(step, Result(Verdict.UNREAD, "what?"), encoding).splitlines()[1:3]


def test_a_counterexample_is_laid_out_in_full():
    assert text(STEP, REFUTED).splitlines() == [
        "notes.tex:12:7: refuted: false",
        r"   12 | \tr A \le \lambda",
        "      |       ^^^",
        r"         read as  \operatorname{tr}(A) \le \lambda",
        "  counterexample  n = 2",
        "                  A = [  1  -1/2 ]",
        "                      [ 10     0 ]",
        "                  λ = ≈0.5",
        "       left side  1",
        "      right side  ≈0.5",
        "    certified by  ball arithmetic",
        "",
    ]


def test_an_ascii_terminal_gets_stand_ins():
    found = text(STEP, REFUTED, "ascii")
    assert found.isascii()
    assert r"\lambda = ~0.5" in found


def test_a_large_matrix_is_cut_and_says_so():
    found = Counterexample({"A": [["7"] * 30] * 20}, "1", "0", "exact arithmetic")
    shown = text(STEP, Result(Verdict.REFUTED, "false", found))
    assert shown.count(" 7 ") == 64
    assert "20×30" in shown


def test_a_passing_step_takes_one_line_or_none_or_is_explained():
    assert text(STEP, PROVED) == "notes.tex:12:7: proved: by Hölder\n"
    assert text(STEP, PROVED, quiet=True) == ""
    explained = text(STEP, PROVED, explain=True)
    for part in ("proof  Hölder", r"defined where  \lambda > 0", "taken on trust  Weyl"):
        assert part in explained


def test_searches_and_tests_say_how_far_they_went():
    search = Result(Verdict.SUPPORTED, "", Search(1200, 50, 3))
    assert "1,200 instances, with dimensions up to 50" in text(STEP, search, explain=True)
    test = Result(Verdict.SUPPORTED, "", Test("Bernstein", 4, 10**6, 0.02, 1e-6))
    assert "relative tolerance 0.02, error rate 1e-06" in text(STEP, test, explain=True)


def test_a_fault_in_a_directive_is_shown_there():
    step = Unreadable(STEP.place, "what?", Place("macros.tex", 3, 11, 2, "% tc: let ?? > 0"))
    found = text(step, Result(Verdict.UNREAD, "what?"))
    assert "macros.tex:3:11: " in found
    assert "% tc: let ?? > 0\n      |           ^^\n" in found
    assert report.record(step, Result(Verdict.UNREAD, "what?"))["fault"]["line"] == 3


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("before", ["", "\t\t", "\x1b[2J", "λ é ", "x" * 5000])
def test_the_caret_stands_under_its_character(before, encoding):
    source, carets = excerpt(before + "@" + "y" * 500, len(before) + 1, encoding)
    assert source.index("@") == carets.index("^")
    assert len(source) < 140


def test_wide_characters_take_two_columns():
    source, carets = excerpt("定理@", 3)
    assert carets.index("^") == source.index("@") + 2


@pytest.mark.parametrize("control", ["\x1b", "\x07", "\r", "\x9b", "\u202e", "\udcff"])
def test_control_characters_never_come_out_raw(control):
    step = Step(Claim(T.real(control) <= 0), Place(control, 1, 1, 1, f"{control}x"))
    found = Counterexample({control: "1"}, "1", "0", "exact arithmetic", notes=(control,))
    assert control not in text(step, Result(Verdict.REFUTED, control, found), reproduce="numpy")


def test_the_closing_count():
    verdicts = [Verdict.REFUTED, Verdict.PROVED, Verdict.PROVED]
    assert plain_text([closing_count(verdicts)]) == "3 steps: 2 proved, 1 refuted\n"
    assert plain_text([closing_count([])]) == "no steps to check\n"


def test_json_holds_the_evidence(capsys):
    weak = Result(Verdict.UNDECIDED, "no power", Test("Bernstein", 1, 10, math.inf, 1e-6))
    report.print_json([(STEP, r) for r in (REFUTED, PROVED, weak)], [], Settings(), "numpy")
    refuted, proved, undecided = json.loads(capsys.readouterr().out)["results"]
    assert (refuted["file"], refuted["line"], refuted["column"]) == ("notes.tex", 12, 7)
    assert refuted["claim"] == r"\operatorname{tr}(A) \le \lambda"
    assert (refuted["counterexample"], refuted["left"], refuted["right"]) == (VALUES, "1", "≈0.5")
    assert "left = A.trace()" in refuted["reproduce"]
    assert (proved["given"], proved["where"]) == (["Weyl"], [r"\lambda > 0"])
    assert proved["account"] == ["Hölder", "algebra"]
    assert (undecided["test"]["tolerance"], undecided["test"]["error_rate"]) == (None, 1e-6)
