"""Whole processes against their peers, in one run. It needs Linux, and the extra `bench`.

    python benchmarks/checking.py [rival] [start] [growth] [cores] [render] [--cpu]

Each command is pinned to one core, unless its row says two. A time is the least of a few runs, by
the clock, or with --cpu of processor time, which other work on the machine disturbs less.
"""

import argparse
import compileall
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import documents
from grading import made_up

import theorycheck

MIXED = Path(__file__).resolve().parent / "mixed"
PYTHON = [sys.executable]
COMMAND = [*PYTHON, "-m", "theorycheck"]
PYTEST = [*PYTHON, "-m", "pytest", "-v", "--tb=short", "-p", "no:cacheprovider", "-c", os.devnull]
CORES = sorted(os.sched_getaffinity(0))
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
IS_FALSE = [k % 6 >= 4 for k in range(24)]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """Of the largest process."""
    output: str


def once(call: list, cores: int) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(
        call,
        stdout=subprocess.PIPE,
        text=True,
        env=ENVIRONMENT,
        preexec_fn=lambda: os.sched_setaffinity(0, CORES[:cores]),
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    elapsed = time.perf_counter() - started
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{output[-2000:]}\nnot settled: {' '.join(map(str, call))}")
    used = usage.ru_utime + usage.ru_stime
    return Run(used if options.cpu else elapsed, usage.ru_maxrss / 1024, output)


def timed(*calls: list, repeats: int = 1, cores: int = 1) -> list[Run]:
    """The calls take turns, so that a slow spell falls on all of them."""
    rounds = [[once(call, cores) for call in calls] for _ in range(repeats)]
    return [min(runs) for runs in zip(*rounds, strict=True)]


def row(name: str, ours: float, peer: float, target: str = "", note: str = "") -> None:
    print(
        f"| {name} | {ours:.2f} | {peer:.2f} | {ours / peer:.2f} | {target} | {note} |", flush=True
    )


def heading(title: str, ours: str, peer: str) -> None:
    print(f"\n| {title} | {ours}, s | {peer}, s | ratio | target | |\n" + "| --- " * 6 + "|")


def written(name: str, text: str) -> Path:
    (path := Path(name)).parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def right(run: Run) -> str:
    """How many of the mixed claims got the right answer."""
    answers = re.findall(r"::\S+ (PASSED|FAILED)", run.output) or re.findall(
        r"(?:^|\d: )(proved|supported|refuted|undecided)", run.output, re.MULTILINE
    )
    wanted = (("refuted", "FAILED") if f else ("proved", "supported", "PASSED") for f in IS_FALSE)
    return f"{sum(a in w for a, w in zip(answers, wanted, strict=True))} of {len(IS_FALSE)}"


def rival() -> None:
    check, script = [*COMMAND, "check", MIXED / "claims.tex"], [*PYTHON, MIXED / "claims.py"]
    peer, tests = [*PYTHON, MIXED / "rival.py"], [*PYTEST, MIXED / "rival.py"]
    plugin = [*PYTEST, "-p", "theorycheck.pytest_plugin", MIXED / "claims.py"]
    spread = [*tests, "-p", "xdist.plugin", "-n", "2"]
    heading("24 claims", "ours", "Hypothesis")
    for name, ours, theirs, count in (
        ("command, as each runs by default", check, peer, 2),
        ("Python with `jobs=None`", [*script, "--workers"], peer, 2),
        ("command, against `pytest -n 2`", check, spread, 2),
        ("command, one core", check, peer, 1),
        ("command, one core, no repairs", [*check, "--no-repairs"], peer, 1),
        ("Python, one core", script, peer, 1),
        ("pytest, one core", plugin, tests, 1),
    ):
        if count == 1 or (count <= len(CORES) and not options.cpu):
            run, other = timed(ours, theirs, repeats=5, cores=count)
            score = "" if theirs is spread else f"right: {right(run)}, against {right(other)}"
            row(name, run.seconds, other.seconds, "≤ 0.5", score)


def start() -> None:
    heading("start", "ours", "`import sympy, scipy.linalg`")
    calls = {"`--help`": [*COMMAND, "--help"]}
    for true in (True, False):
        for directives in (True, False):
            name = f"one {str(true).lower()} step, {'directives' if directives else 'prose'}"
            path = written(f"{len(calls)}.tex", documents.one_step(true, directives))
            calls[name] = [*COMMAND, "check", path]
    peer, *runs = timed([*PYTHON, "-c", "import sympy, scipy.linalg"], *calls.values(), repeats=5)
    for name, run in zip(calls, runs, strict=True):
        row(name, run.seconds, peer.seconds, "≤ 0.25" if "help" in name else "≤ 1.5")


def checking(text: str) -> list:
    return [*COMMAND, "check", written(f"book{hash(text)}.tex", text)]


def grading(count: int) -> list:
    rng = random.Random(0)
    for k in range(count):
        written(f"class{count}/{k}.tex", made_up("ridge-dual-form", rng))
    return [*COMMAND, "exercise", "grade", "ridge-dual-form", f"class{count}", "-o", f"{count}.csv"]


def growth() -> None:
    heading("ten times the input", "large", "small")
    for name, small, call in (
        ("steps, directives", 200, lambda n: checking(documents.book(n))),
        ("steps, prose", 100, lambda n: checking(documents.book(n, directives=False))),
        ("declarations", 300, lambda n: checking(documents.glossary(n))),
        ("answers", 30, grading),
    ):
        few, many = timed(call(small), call(10 * small))
        label = f"{10 * small:,} and {small} {name}"
        row(label, many.seconds, few.seconds, "≤ 12", f"{many.megabytes:.0f} MB")


def cores() -> None:
    heading("cores", "one", "two")
    if options.cpu or len(CORES) < 2:
        print("This needs two cores, and the clock.")
        return
    calls = {f"{count:,} steps": checking(documents.book(count)) for count in (1000, 2000)}
    calls["600 answers"] = grading(600)
    for name, call in calls.items():
        rounds = [(once(call, 1).seconds, once(call, 2).seconds) for _ in range(3)]
        one, two = map(min, zip(*rounds, strict=True))
        row(name, one, two, "≥ 1.7")


def render() -> None:
    heading("render 200 steps", "render", "check")
    source = checking(documents.book(200))
    calls = [[*COMMAND, "render", source[-1], "-o", f"out.{kind}"] for kind in ("tex", "html")]
    peer, *runs = timed(source, *calls)
    for name, run in zip(("LaTeX", "HTML"), runs, strict=True):
        row(name, run.seconds, peer.seconds, note=f"{run.megabytes:.0f} MB")


SECTIONS = {section.__name__: section for section in (rival, start, growth, cores, render)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", default=SECTIONS, help=", ".join(SECTIONS))
    parser.add_argument("--cpu", action="store_true", help="processor time, not the clock")
    options = parser.parse_args()
    # As pip does for any package that is not installed as editable.
    compileall.compile_dir(Path(theorycheck.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for chosen in options.sections:
            SECTIONS[chosen]()
