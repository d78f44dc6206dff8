"""The catalogue as a whole. Its steps are the items that pytest finds in derivations/."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from theorycheck import catalogue, check, cli
from theorycheck.api import Citation, Text

ROOT = Path(__file__).parents[2]


def test_every_file_is_in_the_contents():
    files = {path.resolve() for path in (ROOT / "derivations").glob("*/[a-z]*.py")}
    assert {Path(catalogue.load(name).file).resolve() for name in catalogue.names()} == files


def test_the_manual_lists_every_derivation_and_citation():
    manual = (ROOT / "docs" / "catalogue.md").read_text("utf-8")
    for name in catalogue.names():
        cited = [part.name for part in catalogue.load(name).body if isinstance(part, Citation)]
        assert all(words in manual for words in (f"`{name}`", *cited))


@pytest.mark.parametrize("name", catalogue.names())
def test_a_derivation_is_explained(name):
    d = catalogue.load(name)
    assert d.title and d.summary and d.lines
    prose = [d.summary, *(part.text for part in d.body if isinstance(part, Text))]
    assert all(text.count("$") % 2 == 0 and text.isprintable() for text in prose)


def test_the_command_marks_pitfalls_and_succeeds(capsys):
    assert cli.main(["catalogue", "persistence-holder-step", "--json", "-j", "1"]) == 0
    results = json.loads(capsys.readouterr().out)["results"]
    assert {r["derivation"] for r in results} == {"persistence-holder-step"}
    pairs = {(r["expected"], r["verdict"]) for r in results}
    assert pairs == {("holds", "proved"), ("fails", "refuted")}


def test_an_unknown_name_is_a_wrong_call(capsys):
    assert cli.main(["catalogue", "nothing"]) == 2
    assert "--list" in capsys.readouterr().err


def test_the_lasso_theorem_rests_on_one_citation():
    report = check(catalogue.load("lasso-theorem")["the lasso theorem"])
    assert (report.verdict, report.given) == ("proved", ("the Raskutti-Wainwright-Yu theorem",))


def test_a_changed_constant_fails_its_step_unless_that_stays_true():
    mutation = runpy.run_path(str(ROOT / "benchmarks" / "mutation.py"))
    names = ("ridge-bias", "persistence-holder-step")
    fates = [mutation["outcome"](m)[0] for name in names for m in mutation["mutants"](name)[::3]]
    assert set(fates).isdisjoint(mutation["FAULTS"]) and fates.count("refuted") > len(fates) / 2


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("2 * (A @ w", "3 * (A @ w", ["line26-collect-the-terms", "counterexample"]),
        ("succ(A, 0)", "succ(A, 1)", ["closed_form.py:31", "differ in shape"]),
    ],
)
def test_pytest_points_at_the_changed_constant(tmp_path, old, new, shown):
    source = Path(catalogue.load("ridge-closed-form").file).read_text("utf-8")
    (tmp_path / "derivations").mkdir()
    (tmp_path / "derivations" / "closed_form.py").write_text(source.replace(old, new))
    call = [sys.executable, "-m", "pytest", "-x", "derivations"]
    run = subprocess.run(call, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode != 0 and all(words in run.stdout for words in shown), run.stdout
