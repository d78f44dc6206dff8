"""The output that the README and the manual show is true.

To bring it up to date, run this file: python tests/interface/test_shown_output.py
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SESSION = re.compile(r"^```console\n\$ (theorycheck .*)\n(?s:.*?)^```$", re.MULTILINE)


def rerun(session):
    call = [sys.executable, "-X", "utf8", "-m", *shlex.split(session[1])]
    done = subprocess.run(call, cwd=ROOT, capture_output=True, encoding="utf-8", check=False)
    return f"```console\n$ {session[1]}\n{done.stderr}{done.stdout}```"


def with_true_output(page):
    return SESSION.sub(rerun, page.read_text("utf-8"))


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if SESSION.search(page.read_text("utf-8"))],
    ids=lambda p: p.name,
)
def test_a_page_shows_the_true_output(page):
    assert page.read_text("utf-8") == with_true_output(page), __doc__


def test_the_readme_shows_the_examples_one_slip_and_nothing_left_open():
    shown = SESSION.search((ROOT / "README.md").read_text("utf-8"))[0]
    assert re.findall(r": (refuted|ill-formed|undecided|unread): ", shown) == ["refuted"]
    assert r"&\le \Delta \|b\|_1." in shown


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(with_true_output(path), "utf-8")
