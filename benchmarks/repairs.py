"""How many false claims get a repair, and whether each repair passes a check of its own.

    python benchmarks/repairs.py CLAIMS.jsonl... [--only TEXT] [--show] [--no-recheck]

Each line of a file is a claim: {"id", "let": [...], "assume": [...], "claim", "truth"}. Those whose
truth is "false" or "ill-formed" are used. A repair is read back from the JSON that `check` prints,
and checked afresh at the default budget. The exit status is 1 if one then gets a weaker verdict.
"""

from __future__ import annotations

import argparse
import json
import statistics
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from theorycheck import documents, repairs, runner, workers
from theorycheck.checker import check_claim
from theorycheck.claims import Result, Settings, Step, Unreadable
from theorycheck.report.records import record

Entry = dict[str, Any]


def read(entry: Entry, claim: str, assume: list[str]) -> Step | Unreadable:
    lines = [f"% tc: let {text}" for text in entry["let"]]
    lines += [f"% tc: assume {text}" for text in (*entry["assume"], *assume)]
    (step,) = documents.read_text("\n".join([*lines, rf"\[ {claim} \]"]), "claim.tex")
    return step


def verdict(step: Step | Unreadable) -> Result:
    if isinstance(step, Unreadable):
        return runner.unreadable(step)
    return check_claim(step.claim, Settings())


def measure(path: Path, options: argparse.Namespace) -> bool:
    entries = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    wrong = [e for e in entries if e["truth"] in ("false", "ill-formed")]
    wrong = [e for e in wrong if any(text in e["id"] for text in options.only or [""])]
    seconds, repaired = [], 0
    own: Counter[str] = Counter()
    afresh: Counter[str] = Counter()
    for entry in wrong:
        step = read(entry, entry["claim"], [])
        result = verdict(step)
        started = time.process_time()
        result = repairs.annotated(step, result, Settings())
        seconds.append(time.process_time() - started)
        suggestions = record(step, result).get("suggestions", [])
        repaired += bool(suggestions)
        if options.show or not suggestions:
            outcome = "" if suggestions else ", no repair"
            print(f"{entry['id']}: {result.verdict}{outcome} ({seconds[-1]:.2f} s)", flush=True)
        for found in suggestions:
            own[found["verdict"]] += 1
            if options.show:
                print(f"    {found['verdict']} {found['edit']}")
            if not options.no_recheck:
                again = verdict(read(entry, found["claim"], found["assume"]))
                passed = again.verdict in (found["verdict"], "proved")
                afresh["passed" if passed else "failed"] += 1
                if not passed:
                    print(f"{entry['id']}: {found} is {again.verdict}: {again.reason}")
    if wrong:
        print(f"{path.name}: {repaired} of {len(wrong)} repaired ({repaired / len(wrong):.0%})")
        print(f"  repairs: {own['proved']} proved, {own['supported']} supported")
        print(f"  checked afresh: {afresh['passed']} of {afresh.total()} pass")
        middle, mean = statistics.median(seconds), statistics.mean(seconds)
        print(f"  processor seconds: median {middle:.2f}, mean {mean:.2f}, most {max(seconds):.2f}")
    return not afresh["failed"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--only", action="append", help="claims whose id contains this")
    parser.add_argument("--show", action="store_true", help="print every repair")
    parser.add_argument("--no-recheck", action="store_true", help="skip the fresh checks")
    options = parser.parse_args()
    workers.use_one_thread()
    passed = [measure(path, options) for path in options.files]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
