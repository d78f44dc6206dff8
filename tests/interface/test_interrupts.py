"""Ctrl-C stops every worker, and leaves each output whole or absent."""

import csv
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from theorycheck.cli import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")

EXAMPLES = Path(__file__).parents[2] / "examples"
NOTES = str(EXAMPLES / "ridge-notes.tex")
EXPERIMENT = ["experiment", "gaussian-maximum", "--out", "."]

HANGING = """
import os, signal, sys
from theorycheck import cli, workers

def hang(*arguments):
    os.write(2, b"%d\\n" % os.getpid())
    sum(range(10**15))

signal.signal(signal.SIGINT, signal.default_int_handler)
workers._apply_at = hang
sys.exit(cli.main())
"""


@pytest.fixture
def grading(tmp_path_factory):
    answers = tmp_path_factory.mktemp("answers")
    for name in ("a.tex", "b.tex"):
        (answers / name).write_text(r"\[ A^{-1} X^T y = A^{-1} X^T y \]")
    return ["exercise", "grade", "ridge-dual-form", str(answers), "-o", "grades.csv"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", NOTES, "--json"],
        ["catalogue", "ridge-bias", "--json"],
        ["render", NOTES, "-o", "notes.html"],
        EXPERIMENT,
        None,
    ],
    ids=["check", "catalogue", "render", "experiment", "grade"],
)
def test_every_worker_stops_and_nothing_is_written(arguments, grading, tmp_path):
    call = [sys.executable, "-c", HANGING, *(arguments or grading), "--jobs=2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(call, **pipes, text=True, start_new_session=True, cwd=tmp_path) as run:
        busy = [int(run.stderr.readline()) for _ in range(2)]
        os.killpg(run.pid, signal.SIGINT)
        assert run.communicate() == ("", "theorycheck: interrupted\n")
    assert run.returncode == 130
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
    for worker in busy:
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)


@pytest.fixture
def usual_ctrl_c():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    "arguments", [[*EXPERIMENT, "--repetitions=20"], None], ids=["experiment", "grade"]
)
def test_a_table_that_was_begun_is_finished(
    arguments, grading, tmp_path, monkeypatch, usual_ctrl_c
):
    def interrupted(*given, writer=csv.writer, **options):
        signal.raise_signal(signal.SIGINT)
        return writer(*given, **options)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(csv, "writer", interrupted)
    assert main(arguments or grading) == 130
    (table,) = tmp_path.glob("*.csv")
    assert len(table.read_text("utf-8").splitlines()) >= 3


def test_pytest_stops_in_the_middle_of_a_step(tmp_path):
    (tmp_path / "conftest.py").write_text(
        "import signal\n"
        "from theorycheck import refute\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "refute.Hunt._sample = lambda *_: signal.raise_signal(signal.SIGINT)\n"
    )
    (tmp_path / "notes.tex").write_text(Path(NOTES).read_text("utf-8"), "utf-8")
    call = [sys.executable, "-m", "pytest", "--theorycheck", "notes.tex"]
    done = subprocess.run(call, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == pytest.ExitCode.INTERRUPTED
    assert "no tests ran" in done.stdout
