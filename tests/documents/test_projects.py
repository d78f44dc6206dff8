"""Macros, included files and notebooks, and the places that results get in them."""

import json

import pytest

from theorycheck import documents
from theorycheck.claims import Step
from theorycheck.cli import main

LETS = "% tc: let a, b > 0\n% tc: let x \\in \\mathbb{R}^3\n"


def shown(steps):
    return [str(step.claim.statement) if isinstance(step, Step) else step.reason for step in steps]


def write(folder, **files):
    for name, text in files.items():
        path = folder / name.replace("__", "/").replace("_", ".")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (r"\newcommand{\p}[2][2]{#2^{#1}} $$\p{a} = \p[3]b$$", "a^2 = b^3"),
        (r"\def\half#1{\frac{#1}{2}} $$\half a = \half{\half b}$$", None),
        (r"\let\old\le \renewcommand{\le}{\ge} $$a \old b$$", r"a \le b"),
        (r"\def\f{a} \providecommand{\f}{b} $$\f = \f$$", "a = a"),
        (r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a = b \ee", "a = b"),
        (r"\DeclarePairedDelimiter\n{\lVert}{\rVert} $$\n*{x} = \n[\big]{x}$$", None),
        (r"\usepackage{physics} $$\dv{a}\qty(a^2) = \abs{b}$$", None),
        ("\\def\\f{a} % \\def\\f{b}\n\\verb|\\def\\f{b}| $$\\f = b$$", "a = b"),
        (r"\newenvironment{e}{\[}{\]} \begin{e} a = b \end{e}", "a = b"),
    ],
)
def test_macros(text, read):
    (step,) = documents.read_text(LETS + text, "paper.tex")
    assert isinstance(step, Step) and read in (None, str(step.claim.statement))


@pytest.mark.parametrize("body", [r"\f", r"\f\f", r"a + \f"])
def test_a_macro_without_end_spoils_one_step(body):
    text = LETS + rf"\def\f{{{body}}} $$a = \f$$ $$a = b$$"
    first, second = shown(documents.read_text(text, "paper.tex"))
    assert "without end" in first and second == "a = b"


def test_a_long_argument_is_no_runaway():
    text = LETS + r"\def\f{a} \def\new#1{#1} \new{" + r"\f " * 3000 + r"$$\f = b$$}"
    assert shown(documents.read_text(text, "paper.tex")) == ["a = b"]


def test_many_runaways_leave_room_for_other_macros():
    text = LETS + r"\def\f{\g} \def\g{\f\h} \def\h{a}" + r"\f " * 2000 + r"$$\h = b$$"
    assert shown(documents.read_text(text, "paper.tex")) == ["a = b"]


def test_a_circular_include_is_refused_and_the_rest_is_read(tmp_path):
    write(tmp_path, main_tex=r"\input{two} $$1 = 1$$", two_tex=r"\input{main} $$2 = 2$$")
    assert shown(documents.read(str(tmp_path / "main.tex"))) == [
        "main is not included: it includes itself",
        "2 = 2",
        "1 = 1",
    ]


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("main.tex", r'\input{"my parts/é 1.tex"}'),
        ("main.tex", r"\import{my parts/}{é 1}"),
        ("main.qmd", '{{< include "my parts/é 1.tex" >}}'),
    ],
)
def test_spaces_and_accents_in_a_path(tmp_path, name, command):
    write(tmp_path, **{name: command, "my parts/é 1.tex": "$$1 = 1$$"})
    assert shown(documents.read(str(tmp_path / name))) == ["1 = 1"]


def test_a_relation_in_an_argument_keeps_its_place():
    text = LETS + "\\newcommand{\\eq}[1]{\\[#1\\]}\n\\eq{a\n  = b}"
    (step,) = documents.read_text(text, "paper.tex")
    assert (step.place.line, step.place.column) == (5, 3)


def test_a_project_is_checked_once_in_its_own_files(tmp_path, capsys):
    write(
        tmp_path,
        main_tex=LETS + "\\usepackage{mine}\n\\input{ch/one}\n\\input{ch/one}",
        mine_sty=r"\newcommand{\twice}[1]{2 #1}",
        ch__one_tex="\n$$a + a = \\twice{a}$$ % no line break follows",
    )
    assert main(["check", str(tmp_path), str(tmp_path / "main.tex"), "--json", "-j", "1"]) == 0
    (result,) = json.loads(capsys.readouterr().out)["results"]
    assert (result["file"], result["line"]) == (str(tmp_path / "ch" / "one.tex"), 2)


def test_includes_stay_in_the_folder_and_can_be_turned_off(tmp_path):
    write(tmp_path, other_tex="$$1 = 1$$", paper__main_tex=r"\input{../other} \input{link}")
    (tmp_path / "paper" / "link.tex").symlink_to(tmp_path / "other.tex")
    path = str(tmp_path / "paper" / "main.tex")
    assert ["--root" in reason for reason in shown(documents.read(path))] == [True, True]
    assert shown(documents.load(path, root=str(tmp_path)).steps) == ["1 = 1"]
    off = documents.load(path, root=str(tmp_path), includes=False)
    assert ["turned off" in reason for reason in shown(off.steps)] == [True, True]


def test_one_trouble_is_shown_once_with_the_line_that_mends_it(tmp_path, capsys):
    write(tmp_path, main_tex="% tc: let n := 3\n$$\\sum_{i=1}^n q_i = 1$$ $$1 = 2 r = 1$$")
    main(["check", str(tmp_path / "main.tex"), "-j", "1"])
    printed = capsys.readouterr().out
    assert printed.count(" | $$") == 2 and printed.count("unread: r has no") == 2
    assert r"to mend  % tc: let q_1, \dots, q_n \in ..." in printed
    main(["check", str(tmp_path / "main.tex"), "-j", "1", "--github"])
    assert capsys.readouterr().out.count("::notice") == 2


def test_a_notebook_has_cells_and_its_code_is_not_read():
    cells = [
        {"cell_type": "markdown", "source": ["$\\def\\y{2 x}$ Let $x > 0$.\n", "```"]},
        {"cell_type": "code", "source": "# $$x = 1$$"},
        {"cell_type": "markdown", "source": "Then\n$$x < \\y$$"},
    ]
    (step,) = documents.read_text(json.dumps({"cells": cells}), "notes.ipynb")
    assert (step.place.cell, step.place.line, str(step.claim.statement)) == (2, 2, "x < 2 x")
    with pytest.raises(documents.DocumentError, match="not a Jupyter notebook"):
        documents.read_text("[1]", "notes.ipynb")
