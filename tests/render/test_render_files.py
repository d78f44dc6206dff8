"""The command, the files that it writes, and what TeX makes of them."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from render_cases import AWKWARD, EXAMPLE, awkward, small

import theorycheck
from theorycheck import experiments
from theorycheck.cli import main
from theorycheck.rendering import RenderError, outputs, pages, tex
from theorycheck.rendering.blocks import Page, Section
from theorycheck.rendering.prose import harmless

needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="needs pdflatex and pdftotext",
)


def text_of(pdf):
    printed = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True, check=True)
    return " ".join(printed.stdout.split())


def compiled(source):
    """The text of the PDF, once the log shows no fault."""
    pdf = outputs.compile_latex(source)
    log = source.with_suffix(".log").read_text(errors="replace")
    faults = r"^(?:!|Overfull \\hbox|Missing character|.*(?:undefined|multiply.defined)).*"
    assert re.findall(faults, log, re.MULTILINE) == []
    return text_of(pdf)


@needs_tex
def test_the_whole_catalogue_compiles_cleanly(tmp_path):
    theorycheck.render("all", tmp_path / "book.tex", verdicts=False, figures=False)
    words = compiled(tmp_path / "book.tex")
    assert "Contents" in words and "Pitfall 1.1" in words
    assert re.search(r"By Proposition \d+\.\d+", words)
    assert "tcverdict" not in (tmp_path / "book.tex").read_text()


@needs_tex
@pytest.mark.parametrize("engine", ["latexmk", "pdflatex"])
def test_a_pdf_has_verdicts_references_and_counterexamples(tmp_path, monkeypatch, engine):
    if not shutil.which(engine):
        pytest.skip(f"needs {engine}")
    monkeypatch.setattr(shutil, "which", lambda name: name == engine)
    theorycheck.render(small(), tmp_path / "my notes.pdf")
    words = text_of(tmp_path / "my notes.pdf")
    for wanted in ("rearrange (Proposition 1)", "proved", "Counterexample: a =", "ill-formed"):
        assert wanted in words
    assert [file.name for file in tmp_path.iterdir()] == ["my notes.pdf"]


@needs_tex
def test_fragments_go_into_a_paper_with_theorems_of_its_own(tmp_path):
    theorycheck.render(small(), tmp_path / "one.tex", fragment=True)
    theorycheck.render("ridge-bias-variance", tmp_path / "two.tex", fragment=True, verdicts=False)
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{amsmath,amssymb,amsthm}"
        r"\newtheorem{proposition}{Satz}\begin{document}\input{one}\input{two}\end{document}"
    )
    assert "Satz 2" in compiled(tmp_path / "paper.tex")


@needs_tex
def test_words_stay_words_in_latex(tmp_path):
    theorycheck.render(awkward(), tmp_path / "out.tex", verdicts=False)
    words = compiled(tmp_path / "out.tex")
    for wanted in (AWKWARD[1], "R&D costs $5 or #6", r"\def\x{y}\x", "<b>bold</b>", "U+4E2D"):
        assert wanted in words


@needs_tex
def test_a_figure_is_drawn_beside_the_latex(tmp_path):
    outcome = experiments.run("norm-concentration", repetitions=200)
    section = pages.of_experiment(outcome)
    outputs.write_latex(Page(Section(["Figures"], "top", (), [section]), {}), tmp_path / "a b.tex")
    assert "standard errors" in compiled(tmp_path / "a b.tex")


@needs_tex
def test_tex_runs_without_shell_escape(tmp_path):
    (tmp_path / "a.tex").write_text(
        r"\documentclass{article}\begin{document}escape \the\pdfshellescape\end{document}"
    )
    assert "escape 0" in compiled(tmp_path / "a.tex")


@needs_tex
def test_a_fault_in_tex_leaves_the_earlier_pdf(tmp_path, monkeypatch):
    (out := tmp_path / "out.pdf").write_text("earlier")
    monkeypatch.setattr(tex, "PREAMBLE", tex.PREAMBLE + r"\nosuchcommand")
    with pytest.raises(RenderError, match=r"Undefined control sequence.*kept in .*out\.tex"):
        theorycheck.render(small(), out, verdicts=False)
    assert out.read_text() == "earlier"


def test_without_tex_the_latex_is_kept_and_the_input_is_spared(tmp_path, monkeypatch, capsys):
    paper = Path(shutil.copy(EXAMPLE, tmp_path / "paper.tex"))
    monkeypatch.setenv("PATH", str(tmp_path))
    for _ in range(2):
        assert main(["render", str(paper), "-o", str(tmp_path / "paper.pdf"), "--no-verdicts"]) == 2
        assert "needs latexmk, pdflatex or tectonic" in capsys.readouterr().err
    assert paper.read_bytes() == EXAMPLE.read_bytes()
    assert sorted(file.name for file in tmp_path.iterdir()) == ["paper-2.tex", "paper.tex"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("paper.tex -o paper.tex", "is an input"),
        ("paper.tex -o link.tex", "is an input"),
        ("main.tex -o empty.tex", "is an input"),
        ("paper.tex -o out.docx", "must end in"),
        ("paper.tex -o nowhere/out.tex", "no folder"),
        ("paper.tex -o out.html --fragment", "fragment"),
        ("missing.tex -o out.html", "cannot open"),
        ("empty.tex -o out.html", "no steps"),
        ("broken.py -o out.html", "broken.py:1"),
        ("ridge-nonsense -o out.html", "catalogue has no"),
    ],
)
def test_a_wrong_call_changes_nothing(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLE, "paper.tex")
    Path("link.tex").symlink_to("paper.tex")
    for name, text in {"empty.tex": "", "broken.py": "1 / 0", "out.html": "earlier"}.items():
        Path(name).write_text(text)
    Path("main.tex").write_text(r"\input{empty} \input{paper}")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert main(["render", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_result_with_a_false_step_is_not_called_a_proposition(tmp_path):
    d = theorycheck.Derivation("Wrong")
    x = d.reals("x")
    d.result("a slip", d.chain(x**2).ge(x))
    theorycheck.render(theorycheck.check(d), tmp_path / "out.tex")
    source = (tmp_path / "out.tex").read_text()
    assert r"\begin{claim}" in source and r"\begin{proposition}" not in source


@pytest.mark.parametrize(
    "formula",
    [
        r"\input{a}",
        "^^5c",
        "a}{b",
        r"\left( a",
        "a % b",
        "a $ b",
        r"a \\ b",
        r"\text{a_b}",
        "a^b^c",
    ],
)
def test_a_formula_that_would_do_more_than_typeset_is_text(formula):
    assert harmless(formula) is None
