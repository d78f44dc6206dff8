"""The examples in the README and the manual work. `test_shown_output` has the console sessions."""

import ast
import re
import shlex
from pathlib import Path

import pytest

from theorycheck import cli, experiments

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# These take minutes, or need a cluster, a download, TeX or a file of the reader's own.
NOT_RUN = re.compile(
    r"--scheduler|Cluster|real-data|--out |\.pdf|paper\.tex|PATH|catalogue lasso|--repairs"
)


def blocks(page, language):
    return [code for kind, code in BLOCK.findall(page.read_text("utf-8")) if kind == language]


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def in_a_checkout(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pages_with("sh")
def test_commands(page):
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line.replace("[options]", ""), comments=True) or [""]
        if program == "python":
            assert arguments[0] == "-m" or (ROOT / arguments[0]).is_file()
        if program != "theorycheck":
            continue
        options = cli.parser().parse_args(arguments)
        if arguments[0] == "experiment":
            assert options.name in (None, *experiments.NAMES)
        if not NOT_RUN.search(line):
            assert cli.main(arguments) == ("first-attempt" in line), line
    for table in blocks(page, "csv"):
        assert Path("grades.csv").read_text("utf-8-sig") == table


@pages_with("python")
def test_python(page):
    source = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    for code in blocks(page, "python"):
        if "import " not in code:
            assert code in source, "an excerpt must stand in the source as it is shown"
        elif NOT_RUN.search(code):
            imports = [node for node in ast.parse(code).body if isinstance(node, ast.ImportFrom)]
            exec(compile(ast.Module(imports, []), page.name, "exec"), {})
        else:
            exec(code.replace("jobs=None", "jobs=1"), {"__name__": "example"})


@pages_with("latex")
def test_documents(page):
    files = [path.read_text("utf-8") for path in (ROOT / "examples").rglob("*.tex")]
    for text in blocks(page, "latex"):
        if not any(text in file for file in files):
            Path("example.tex").write_text(text, "utf-8")
            assert cli.main(["check", "example.tex", "-j", "1"]) == 0


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text("utf-8"))
        ):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name} links to {file}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in slugs, f"{page.name} links to {file}#{anchor}"
