"""No verdict rests on the last digits of a float, and floats hide no real mistake."""

import math

import numpy as np
import pytest
import sympy as sp

from theorycheck import Derivation, Simulation, check, render
from theorycheck.api import Session
from theorycheck.api.loading import lines_in
from theorycheck.claims import Settings
from theorycheck.notation import And, E, Eq, Ne, Normal, Var, eye, log, norm, preceq, sin, sqrt

d = Derivation("")
x, y = d.reals("x y")
v = d.reals("v", 2)
s = sp.Symbol("s", positive=True)
z = d.random("z", Normal(0, np.log(2)))
ROOT = math.sqrt(2)
TURN = np.array([[1, 1], [1, -1]]) / ROOT


def checked(claim, *assume):
    return check(claim, assume, repairs=False)


@pytest.mark.parametrize(
    "claim",
    [
        [Eq((ROOT * x) ** 2, 2 * x**2)],
        [Eq(sin(np.pi), 0)],
        [sin(np.pi) > 0],
        [abs(x) + abs(y) <= 2 / ROOT * sqrt(x**2 + y**2)],
        [And(x**2 >= 0, Eq(ROOT * x, sqrt(2) * x))],
        [Eq(Var(z), log(2))],
        [Eq(norm(TURN @ v), norm(v))],
        [preceq(eye(2), TURN.T @ eye(2) @ TURN)],
        [Eq(x**2, 2), Eq(x, ROOT)],
        [x**2 > 2, Eq(x, ROOT)],
        [Eq(np.float32(1 / 3) * x, x / 3)],
        [Eq((1 - 0.999) * x, x / 1000)],
        [Eq(log(math.exp(50)), 50)],
        [sp.Eq(sp.sqrt(0.2 * s), sp.sqrt(s / 5))],
        [sp.Eq(sp.pi.evalf(30) * s, sp.pi * s)],
    ],
    ids=lambda claim: str(claim)[:50],
)
def test_a_verdict_that_rests_on_rounding_is_withheld(claim):
    report = checked(*claim)
    assert report.verdict == "undecided" and "rounding of the float" in report.reason


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ([Eq(ROOT * (x + y), ROOT * x + ROOT * y)], "proved"),
        ([x**2 < 3, x >= 0, x <= ROOT], "proved"),
        ([E(z**2) < 1], "proved"),
        ([Eq(ROOT * x, sqrt(3) * x)], "refuted"),
        ([Eq(ROOT * x, 1.4142 * x)], "refuted"),
        ([x**2 < 1.9, x >= 0, x <= ROOT], "refuted"),
        ([Eq(TURN @ v, v)], "refuted"),
        ([E(z**2) > 1], "refuted"),
    ],
)
def test_a_verdict_with_room_to_spare_stands(claim, expected):
    assert checked(*claim).verdict == expected


def test_many_floats_are_moved_together():
    M, w = np.random.default_rng(0).normal(size=(3, 3)), d.reals("w", 3)
    assert checked(norm(M @ w) <= 10 * norm(w)).verdict == "proved"
    assert checked(norm(M @ w) <= norm(w)).verdict == "refuted"
    assert checked(Eq(np.linalg.inv(M) @ (M @ w), w)).verdict == "undecided"
    unit = M[0] / np.linalg.norm(M[0])
    assert {checked(c).verdict for c in (norm(unit) < 1, norm(unit) > 1)} == {"undecided"}


def test_a_proof_must_cover_every_number_close_by():
    assert checked(Ne(sin(np.pi), 0)).verdict != "proved"


def test_a_document_means_every_digit(tmp_path):
    (path := tmp_path / "pi.tex").write_text(
        "% tc: let x \\in \\mathbb{R}\n$$\\pi = 3.141592653589793$$"
    )
    (result,) = Session(Settings(repairs=False)).results(lines_in(str(path)))
    assert result.verdict == "refuted"


def test_a_rendered_page_does_not_claim_the_digits_of_a_float(tmp_path):
    (slip := Derivation("")).show(Eq((ROOT * x) ** 2, 2 * x**2))
    slip.show(x**2 >= 0)
    render(slip, path := tmp_path / "page.tex")
    results = Session(Settings(repairs=False)).results(lines_in(str(path)))
    assert [result.verdict for result in results] == ["proved"]


def test_draws_that_are_only_rounding_refute_nothing():
    def constant(value):
        return check(Simulation(lambda rng, count: np.full(count, value), 0, variance=0)).verdict

    assert constant(0.1 * 3 - 0.3) == "supported"
    assert constant(0.001) == "refuted"
