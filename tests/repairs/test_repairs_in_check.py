"""Repairs as `check` gives them: the same at any number of jobs, and harmless to verdicts."""

import os

import pytest

from theorycheck import documents, repairs, report, workers
from theorycheck.api import Line, Session
from theorycheck.claims import Settings
from theorycheck.report.diagnostics import diagnostic
from theorycheck.report.terminal import plain_text

DOCUMENT = r"""
% tc: let n, p \in \mathbb{N}
% tc: let X \in \mathbb{R}^{n \times p}
% tc: let w \in \mathbb{R}^p
\[ \|X w\|_2^2 = w^\top X X w \]
\[ \|2 w\|_2^2 = 2 \|w\|_2^2 \]
\[ \|w\|_2^2 = w^\top w \]
"""
STEPS = documents.read_text(DOCUMENT, "notes.tex")
VERDICTS = ["ill-formed", "refuted", "proved"]
forked = pytest.mark.skipif(workers.START_METHOD != "fork", reason="a worker must see the patch")


def results(jobs, **settings):
    return list(Session(Settings(**settings), jobs).results([Line(step) for step in STEPS]))


def test_suggestions_do_not_depend_on_the_jobs():
    alone = [result.suggestions for result in results(0)]
    assert [bool(found) for found in alone] == [True, True, False]
    assert [result.suggestions for result in results(2)] == alone


def test_a_repair_is_printed_with_its_own_verdict():
    text = plain_text(diagnostic(STEPS[1], results(0)[1], report.Detail()))
    assert r"repair  holds with 4 \|w\|_2^2 in place of 2 \|w\|_2^2 on the right (proved)" in text


def test_repairs_can_be_turned_off():
    assert [result.suggestions for result in results(0, repairs=False)] == [(), (), ()]


def raises(*_):
    raise RuntimeError


def hangs(*_):
    while True:
        pass


@pytest.mark.parametrize(
    ("fault", "jobs"),
    [
        (raises, 0),
        pytest.param(hangs, 1, marks=forked),
        pytest.param(lambda *_: os._exit(1), 1, marks=forked),
    ],
)
def test_a_fault_in_the_repairs_costs_no_verdict(monkeypatch, fault, jobs):
    monkeypatch.setattr(repairs, "suggest", fault)
    monkeypatch.setattr(repairs, "SECONDS", 0.05)
    assert [(r.verdict, r.suggestions) for r in results(jobs)] == [(v, ()) for v in VERDICTS]
