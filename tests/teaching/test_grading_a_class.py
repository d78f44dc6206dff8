"""Folders of answers, the command, and the two tutorials."""

import csv
import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from theorycheck import teaching
from theorycheck.cli import main
from theorycheck.teaching import grading, judging, marking

ROOT = Path(__file__).parents[2]
HAT = ROOT / "examples/teaching/hat-matrix.tex"
GOOD = r"\[ \operatorname{tr}(H) = \operatorname{tr}((X^\top X)^{-1} X^\top X) = p \]"


def folder_of(tmp_path, files):
    (folder := tmp_path / "class").mkdir()
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def test_a_bad_answer_costs_only_its_own_row(tmp_path):
    (tmp_path / "elsewhere.tex").write_text(GOOD)
    expected = {
        "good.tex": (GOOD, "accepted"),
        "nested/good.tex": (GOOD, "accepted"),
        "=SUM(1).tex": ("", "incomplete"),
        "binary.tex": (b"\xff\xfe\x00", "referred"),
        "include.tex": (r"\input{../elsewhere}", "referred"),
        "long.tex": (GOOD * 40, "referred"),
        "loop.tex": (r"\def\a{\a\a} \[ \a = p \]", "referred"),
        "markup.md": ("$$ <script>alert(1)</script> = p $$", "referred"),
        "program.py": ("open('ran', 'w')", "referred"),
        "unclosed.tex": (r"\begin{align} p &=", "referred"),
    }
    folder = folder_of(tmp_path, {name: text for name, (text, _) in expected.items()})
    (folder / "link.tex").symlink_to(tmp_path / "elsewhere.tex")
    os.mkfifo(folder / "pipe.tex")
    for _ in range(2):  # the second time, its own outputs are in the folder
        rows = teaching.grade(HAT, folder, folder / "grades.csv", jobs=1)
    marks = {name: mark for name, (_, mark) in expected.items()}
    assert {row.file: row.mark for row in rows} == marks | dict.fromkeys(
        ["link.tex", "pipe.tex"], "referred"
    )
    with open(folder / "grades.csv", encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert (len(table), table[0]["file"]) == (len(rows), "'=SUM(1).tex")
    assert not any("<script" in (folder / row["feedback"]).read_text("utf-8") for row in table)


def test_an_endless_answer_is_stopped(tmp_path, monkeypatch):
    def mark(exercise, answer, settings, shared, usual=marking.mark):
        while len(answer.steps) == 1:
            pass
        return usual(exercise, answer, settings, shared)

    monkeypatch.setattr(marking, "mark", mark)
    monkeypatch.setattr(grading.Marker, "seconds", 1)
    folder = folder_of(tmp_path, {"a.tex": r"\[ p = p \]", "b.tex": "", "c.tex": GOOD})
    first, second, _ = teaching.grade(HAT, folder, jobs=1)
    assert (first.mark, second.mark) == ("referred", "incomplete")
    assert "processor time" in first.summary


def test_a_shared_step_is_judged_once_however_it_is_named(tmp_path, monkeypatch):
    judged = []

    def alone(claim, problem, settings, usual=judging.alone):
        judged.append(claim)
        return usual(claim, problem, settings)

    monkeypatch.setattr(judging, "alone", alone)
    named = "% tc: let G := X^\\top X\n" + GOOD.replace(r"(X^\top X)", "G")
    rows = teaching.grade(HAT, folder_of(tmp_path, {"a.tex": GOOD, "b.tex": named}), jobs=0)
    assert [row.mark for row in rows] == ["accepted", "accepted"]
    assert len(judged) == 2


def test_the_command_and_its_exit_statuses(tmp_path, capsys):
    assert main(["exercise", "list", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)["exercises"]
    assert [each["name"] for each in listed] == teaching.names()
    for name, status in {"1.md": 0, "2.tex": 1, "3.tex": 1, "4.tex": 3}.items():
        assert (
            main(["exercise", "check", str(HAT), str(HAT.parent / "answers" / name), "--json"])
            == status
        )
        assert (json.loads(capsys.readouterr().out)["mark"] == "accepted") == (status == 0)
    (mine := tmp_path / "mine.tex").write_text("my work")
    for call in (
        ["start", str(HAT), "-o", str(mine)],
        ["check", str(HAT), str(tmp_path / "missing.tex")],
        ["show", "ridge-duel-form"],
        ["grade", str(HAT), str(tmp_path), "-o", str(mine)],
    ):
        assert main(["exercise", *call]) == 2
        assert capsys.readouterr().err.startswith("theorycheck: ")
    assert mine.read_text() == "my work"


@pytest.mark.parametrize("page", ["students.md", "teachers.md"])
def test_a_tutorial_runs_as_written(page, tmp_path, monkeypatch):
    """The blocks that show their output are run with those of the other pages."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    examples = [path.read_text("utf-8") for path in HAT.parent.glob("*.tex")]
    text = (ROOT / "docs" / page).read_text("utf-8")
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        for line in block.splitlines() if language == "sh" else ():
            assert main(shlex.split(line)[1:]) == ("first-attempt" in line), line
        if language == "python":
            exec(block, names := {})
            assert "**accepted**" in names["feedback"]._repr_markdown_()
            assert "Show that" in names["exercise"]._repr_markdown_()
        assert language != "latex" or block in examples
        assert language != "csv" or block == Path("grades.csv").read_text("utf-8-sig")
