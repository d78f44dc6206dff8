"""The pytest plugin, and derivations on the command line."""

import json
import subprocess
import sys

import pytest

DERIVATION = """\
from theorycheck import Derivation
from theorycheck.notation import gamma

print("chatter")
d = Derivation("Squares")
x = d.positive("x")
(
    d.chain(x**2 + 1)
    .ge(2 * x, "complete the square")
    .ge({} * x, "drop a part")
)
d.pitfall(x**2 >= x, "Small numbers shrink.")
"""
PAPER = r"""% tc: let x > 0
\[ x + 1 > x \ge \mystery(x) \]
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "derivations").mkdir()
    (tmp_path / "derivations" / "squares.py").write_text(DERIVATION.format(3))
    (tmp_path / "derivations" / "script.py").write_text("raise SystemExit('this must not run')")
    (tmp_path / "paper.tex").write_text(PAPER)
    return tmp_path


def run(folder, *arguments):
    call = [sys.executable, "-m", *arguments]
    return subprocess.run(call, cwd=folder, capture_output=True, text=True, check=False)


def test_each_step_is_an_item_and_a_failure_shows_its_counterexample(project):
    out = run(project, "pytest", "-v").stdout
    assert "squares.py::step1-line9-complete-the-square PASSED" in out
    assert "squares.py::step2-line10-drop-a-part FAILED" in out
    assert "pitfall3-line12-Small-numbers-shrink PASSED" in out
    assert "counterexample  x = " in out and "1 failed, 2 passed" in out


def test_pytest_rewrites_the_assertions_of_tests_but_not_ours(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "import pytest\n"
        "pytest.register_assert_rewrite('theorycheck.budget')\n"
        "from theorycheck import budget\n"
        "def test_it():\n"
        "    assert '@pytest_ar' in globals() and '@pytest_ar' not in vars(budget)\n"
    )
    assert "1 passed" in run(tmp_path, "pytest").stdout


def test_documents_are_checked_on_request_and_an_unread_step_fails(project):
    out = run(project, "pytest", "--theorycheck", "paper.tex").stdout
    assert "1 failed, 1 passed" in out and "unread" in out


def test_selection_and_xdist(project):
    pytest.importorskip("xdist")
    ran = run(project, "pytest", "derivations/squares.py", "-n", "2", "-k", "not drop")
    assert ran.returncode == 0 and "2 passed" in ran.stdout


def test_a_proof_can_be_required(project):
    hard = DERIVATION.format(1) + "d.chain(gamma(x) * gamma(1 / x)).ge(1, 'hard')\n"
    (project / "derivations" / "squares.py").write_text(hard)
    assert run(project, "pytest", "-k", "hard").returncode == 0
    out = run(project, "pytest", "-k", "hard", "--theorycheck-require=proved").stdout
    assert "A proof is required" in out and "1 failed" in out


def test_the_command_runs_a_python_file_only_when_it_is_named(project):
    assert run(project, "theorycheck", "check", "derivations").returncode == 3
    (project / "good.py").write_text(DERIVATION.format(1))
    ran = run(project, "theorycheck", "check", "good.py", "--json")
    found = [(r["line"], r["verdict"]) for r in json.loads(ran.stdout)["results"]]
    assert (ran.returncode, found) == (0, [(9, "proved"), (10, "proved"), (12, "refuted")])


def test_a_broken_python_file_is_reported_at_its_line(project):
    (project / "bad.py").write_text(DERIVATION.format("nothing"))
    ran = run(project, "theorycheck", "check", "bad.py", "missing.py")
    assert ran.returncode == 2 and "Traceback" not in ran.stderr
    assert "bad.py:10: NameError" in ran.stderr and "cannot open missing.py" in ran.stderr
