import csv
import json

import pytest

from theorycheck import experiments
from theorycheck.cli import main


def printed(capsys, *arguments, status=0):
    assert main(["experiment", *arguments]) == status
    return capsys.readouterr()


def test_without_a_name_it_lists_them(capsys):
    listed = json.loads(printed(capsys, "--json").out)["experiments"]
    assert tuple(entry["name"] for entry in listed) == experiments.NAMES


@pytest.mark.parametrize("name", experiments.NAMES)
def test_the_listed_defaults_read_back(capsys, name):
    listed = json.loads(printed(capsys, name, "--parameters", "--json").out)["parameters"]
    parameters = experiments.study(name).Parameters
    typed = {entry["name"]: entry["default"] for entry in listed}
    assert experiments.chosen(parameters, typed) == parameters()


def test_it_writes_the_figure_and_the_table(capsys, tmp_path):
    settings = ["-s", "p=40", "-s", "sizes=10:80:10", "--repetitions", "5000", "-j", "1"]
    output = printed(capsys, "ridge-error", *settings, "--out", str(tmp_path / "new"), "--json")
    record = json.loads(output.out)
    assert (record["verdict"], record["parameters"]["sizes"][-1]) == ("supported", 80)
    png, pdf, table = (tmp_path / "new" / f"ridge-error.{end}" for end in ("png", "pdf", "csv"))
    assert (png.read_bytes()[1:4], pdf.read_bytes()[1:4]) == (b"PNG", b"PDF")
    rows = list(csv.DictReader(table.read_text("utf-8").splitlines()))
    assert [float(row["simulated"]) for row in rows] == [r["simulated"] for r in record["table"]]


def test_the_status_follows_the_worst_finding(capsys):
    assert "refuted: " in printed(capsys, "pca", "-s", "shift=3", "-j", "1", status=1).out
    assert "too weak" in printed(capsys, "pca", "--repetitions", "3", "-j", "1", status=3).out


def test_progress_is_told_of_every_block():
    told = []
    experiments.run("pca", repetitions=250, progress=lambda *counts: told.append(counts))
    assert told == [(0, 250), (100, 250), (200, 250), (250, 250)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ridge-eror", "did you mean ridge-error?"),
        ("pca -s seed=1", "there is no parameter 'seed'"),
        ("pca -s p=2.5", "p: '2.5' is not a whole number from 2 to 500"),
        ("pca --repetitions 0", "repetitions: '0' is not"),
        ("ridge-error -s sizes=1:9:0", "FIRST:LAST:STEP"),
        ("ridge-error -s sizes=1:1e15:1", "from 1 to 500 values"),
        ("ridge-error -s penalties=nan", "is not a number"),
        ("ridge-error -s design=cauchy", "choose from gaussian"),
        ("lasso-recovery -s k=5000", "k cannot be more than p"),
        ("real-data -s csv=absent.csv", "absent.csv: No such file"),
    ],
)
def test_a_wrong_call_is_explained(capsys, arguments, message):
    assert message in printed(capsys, *arguments.split(), status=2).err
