"""The command, as its users call it."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest

from theorycheck import documents
from theorycheck.claims import Settings
from theorycheck.cli import main, options, parser

COMMAND = [sys.executable, "-m", "theorycheck"]
CONTEXT = "".join(
    f"% tc: let {declared}\n"
    for declared in (r"n \in \mathbb{N}", r"x \in \mathbb{R}^n", r"\lambda \in \mathbb{R}")
)
TRUE, FALSE = r"\|x\|_2 \le \|x\|_1", r"\lambda \|x\|_1 \le \|x\|_2"
ILL_FORMED, UNREAD = r"x x = x", r"\mystery{x} \le 1"

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and a pseudo-terminal")


@pytest.fixture
def write(tmp_path):
    def document(*claims, name="notes.tex"):
        path = tmp_path / name
        path.write_text(CONTEXT + "".join(f"\\[ {claim} \\]\n" for claim in claims), "utf-8")
        return str(path)

    return document


@pytest.fixture
def check(capsys):
    def as_json(*arguments):
        status = main(["check", "--json", *arguments])
        return status, json.loads(capsys.readouterr().out)

    return as_json


@pytest.mark.parametrize(
    ("claims", "status"),
    [([TRUE], 0), ([UNREAD, FALSE], 1), ([ILL_FORMED], 1), ([TRUE, UNREAD], 3), ([], 3)],
)
def test_the_exit_status(claims, status, write, check):
    path = write(*claims)
    found, output = check(path)
    assert found == main(["check", path]) == status
    places = [(result["file"], result["line"]) for result in output["results"]]
    assert places == [(path, 4 + k) for k in range(len(claims))]


def test_a_missing_file_does_not_lose_the_others(write, check, tmp_path):
    status, output = check(str(tmp_path / "missing.tex"), write(FALSE))
    assert status == 2
    assert [result["verdict"] for result in output["results"]] == ["refuted"]
    assert "missing.tex" in output["errors"][0]


def test_a_file_is_checked_once_though_its_folder_is_named_too(write, check, tmp_path):
    assert len(check(write(UNREAD), str(tmp_path))[1]["results"]) == 1


def test_a_fault_in_the_reader_does_not_lose_the_other_files(write, check, monkeypatch):
    load = documents.load
    monkeypatch.setattr(
        documents, "load", lambda path, root: 1 / 0 if "odd" in str(path)[-7:] else load(path)
    )
    status, output = check(write(TRUE, name="odd.tex"), write(FALSE))
    assert (status, len(output["results"])) == (2, 1)
    assert "ZeroDivisionError" in output["errors"][0]


def test_results_do_not_depend_on_the_number_of_jobs(write, check):
    path = write(FALSE, TRUE, UNREAD, r"\lambda^2 \ge \lambda", r"\|x\|_1 \le 2 \|x\|_2")
    assert check(path, "--jobs", "1") == check(path, "--jobs", "3")


@pytest.mark.parametrize("library", ["numpy", "sympy"])
def test_a_real_counterexample_is_reproduced(library, write, check):
    (result,) = check(write(FALSE), "--reproduce", library)[1]["results"]
    names = {}
    exec(result["reproduce"], names)
    assert names["left"] > names["right"]


@pytest.mark.parametrize(
    "wrong", ["--jobs=0", "--seed=-1", "--budget=nan", "--tolerance=2", "--jobs=x", "--reproduce=r"]
)
def test_a_wrong_option_is_refused(wrong, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["check", "notes.tex", wrong])
    assert stopped.value.code == 2
    assert wrong.split("=")[0] in capsys.readouterr().err.splitlines()[-1]


def test_options_become_settings_and_the_help_tells_their_true_defaults(capsys):
    chosen = parser().parse_args(["check", "a.tex", "--seed=3", "--budget=50", "--tolerance=0.1"])
    assert options.settings(chosen) == Settings(seed=3, budget=50, tolerance=0.1)
    with pytest.raises(SystemExit):
        main(["check", "--help"])
    shown, default = " ".join(capsys.readouterr().out.split()), Settings()
    for value in (default.seed, default.budget, default.tolerance):
        assert f"(default: {value:g})" in shown


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["check", "--help"]])
def test_help_imports_nothing_heavy(arguments):
    call = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments]
    done = subprocess.run(call, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "argparse" in imported
    assert imported.isdisjoint({"numpy", "sympy", "flint", "rich", "multiprocessing"})


def test_a_terminal_without_unicode_gets_plain_ascii(write):
    call = [*COMMAND, "check", write(FALSE, name="thèse.tex")]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(call, capture_output=True, env=environment, check=False)
    assert (done.returncode, done.stderr) == (1, b"")
    assert rb"\lambda = " in done.stdout
    assert b"\x1b" not in done.stdout


@on_linux
def test_a_broken_pipe_ends_the_run_quietly(write):
    reading, writing = os.pipe()
    os.close(reading)
    call = [*COMMAND, "check", write(UNREAD)]
    done = subprocess.run(call, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@on_linux
@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_a_progress_bar_and_colour_unless_it_declines(no_colour, write):
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_colour}
    with subprocess.Popen([*COMMAND, "check", write(UNREAD)], stdout=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # how Linux reports the end of a terminal's output
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"checking" in shown
    assert b"unread" in shown
    assert (b"\x1b[1;33munread" in shown) == (not no_colour)


def test_pytest_does_not_recompile_the_package_for_its_assertions():
    assert "@pytest_ar" not in vars(documents)
