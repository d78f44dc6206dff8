"""Change each constant of the catalogue in turn, and see that a step notices.

    python benchmarks/mutation.py [NAME] [--every K] [--jobs N]

A mutant adds 1 to one integer in a derivation's source. Citations, pitfalls and simulations are
left alone. If all the steps that it changes are still proved, they must still be true, so each then
goes to the counterexample search, which shares no reasoning with the prover. The exit status is 1
if that search breaks one.
"""

import argparse
import ast
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from unittest import mock

from theorycheck import catalogue, refute, workers
from theorycheck.api import Session, checking
from theorycheck.api.reports import passes
from theorycheck.budget import Budget
from theorycheck.claims import Settings, Step, Verdict

SETTINGS = Settings()
_LEFT_ALONE = {"cite", "pitfall", "observe"}
_remembered = cache(checking.check_leaning)


def constants(node):
    """The integers in the mathematics. Simulators and their grids are not part of it."""
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield node
    is_skipped_call = isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _LEFT_ALONE
    is_simulator = isinstance(node, ast.FunctionDef) and node.args.args[0].arg == "rng"
    is_grid = isinstance(node, ast.Assign) and isinstance(node.value, ast.Dict)
    if not (is_skipped_call or is_simulator or is_grid):
        for child in ast.iter_child_nodes(node):
            yield from constants(child)


def parsed(name):
    return ast.parse(Path(catalogue.load(name).file).read_text("utf-8"))


def mutants(selection="all"):
    names = catalogue.names(selection)
    return [(name, k) for name in names for k, _ in enumerate(constants(parsed(name)))]


def _content(line):
    claim = line.step.claim.unfolded() if isinstance(line.step, Step) else None
    return claim, tuple(fact.statement for fact in line.using)


def outcome(mutant):
    """What became of it, and the line of the constant."""
    name, k = mutant
    original, tree = catalogue.load(name), parsed(name)
    constant = list(constants(tree))[k]
    constant.value += 1
    namespace = {
        "__name__": "mutant",
        "__package__": f"theorycheck.derivations.{name.split('-')[0]}",
    }
    try:
        exec(compile(tree, original.file, "exec"), namespace)
    except (ValueError, IndexError):
        return "cannot be built", constant.lineno
    before = set(map(_content, original.lines))
    changed = [line for line in namespace["d"].lines if _content(line) not in before]
    # The step on the constant's own line is the one that should notice, so it goes first.
    changed.sort(key=lambda x: (x.expected == "fails", abs(x.step.place.line - constant.lineno)))
    with mock.patch.object(checking, "check_leaning", _remembered):
        session = Session(SETTINGS)
        for line in changed:
            (result,) = session.results([line])
            if not passes(line, result, require_proof=True):
                return "refuted" if result.verdict.fails else "fails otherwise", constant.lineno
    for line in (line for line in changed if line.expected == "holds" and not line.simulation):
        search = refute.test(line.step.claim.unfolded().split()[0], SETTINGS, Budget(300))
        if search.verdict is Verdict.REFUTED:
            return "WRONGLY PROVED", constant.lineno
    return "stays true" if changed else "is in no step", constant.lineno


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("name", nargs="?", default="all")
    parser.add_argument("--every", type=int, default=1, metavar="K", help="take every Kth mutant")
    parser.add_argument("--jobs", type=int, metavar="N")
    options = parser.parse_args()
    workers.use_one_thread()
    chosen, counts = mutants(options.name)[:: options.every], Counter()
    outputs = workers.run(outcome, chosen, jobs=options.jobs, seconds=60)
    for (name, k), output in zip(chosen, outputs, strict=True):
        failed = isinstance(output, workers.Failure)
        fate, line = ("crashed or hung", output.cause) if failed else output
        counts[fate] += 1
        print(f"{name}:{line}: constant {k}: {fate}", flush=True)
    print(f"{len(chosen)} mutants: " + ", ".join(f"{n} {fate}" for fate, n in counts.most_common()))
    return int("WRONGLY PROVED" in counts)


if __name__ == "__main__":
    sys.exit(main())
