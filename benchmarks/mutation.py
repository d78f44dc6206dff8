"""Change each constant of the catalogue in turn, and see that a step notices.

    python benchmarks/mutation.py [NAME ...] [--every K] [--jobs N]

A mutant adds 1 to one number in a derivation's source. The steps that it changes are judged as
pytest judges them. If all are still proved, they must still be true, so each then goes to the
counterexample search, which shares no reasoning with the prover.

Left alone are cited theorems, the code and grids of simulations, and pitfalls, which fail by
themselves as soon as they stop being false. The exit status is 1 if some constant is in no step, if
the search breaks a step that passed, or if a check crashes.
"""

import argparse
import ast
import sys
import traceback
from collections import Counter
from functools import cache
from itertools import zip_longest
from pathlib import Path
from unittest import mock

from theorycheck import catalogue, refute, workers
from theorycheck.api import Citation, Session, checking
from theorycheck.api.reports import passes
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Settings, Step, Verdict

SETTINGS = Settings(repairs=False)
FAULTS = NO_STEP, WRONG, CRASHED = "in no step", "wrongly passed", "crashed or hung"
_remembered = cache(checking.check_leaning)


def _is_left_alone(node):
    match node:
        case ast.Call(func=ast.Attribute(attr="cite" | "pitfall")) | ast.keyword(arg="most_draws"):
            return True
        case ast.FunctionDef(args=ast.arguments(args=[ast.arg(arg="rng"), *_])):
            return True
        case ast.Dict(values=[ast.List(), *_]):
            return True
    return False


def constants(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield node
    if not _is_left_alone(node):
        for child in ast.iter_child_nodes(node):
            yield from constants(child)


def parsed(name):
    return ast.parse(Path(catalogue.load(name).file).read_text("utf-8"))


def mutants(selection="all"):
    names = catalogue.names(selection)
    return [(name, k) for name in names for k, _ in enumerate(constants(parsed(name)))]


def _content(line):
    claim = line.step.claim.unfolded() if isinstance(line.step, Step) else None
    bounds = line.simulation.bounds if line.simulation else ()
    facts = tuple((fact.statement, fact.through) for fact in line.using)
    return claim, facts, bounds


def _trusted(derivation):
    """The citations that its steps lean on, each with the assumptions that bear on it."""
    own = {part.name for part in derivation.body if isinstance(part, Citation)}
    facts = (fact for line in derivation.lines for fact in line.using if fact.name in own)
    return {Claim(fact.statement, fact.hypotheses).unfolded().split()[0] for fact in facts}


def outcome(mutant):
    """What became of it, the line of the constant, and the line or the error that noticed."""
    name, k = mutant
    original, tree = catalogue.load(name), parsed(name)
    constant = list(constants(tree))[k]
    constant.value += 1
    namespace = {"__package__": f"theorycheck.derivations.{name.split('-')[0]}"}
    try:
        exec(compile(tree, original.file, "exec"), namespace)
    except ValueError as error:
        frames = traceback.extract_tb(error.__traceback__)
        at = [frame.lineno for frame in frames if frame.filename == original.file][-1]
        return "refused as it is built", constant.lineno, f"line {at}: {error}"
    pairs = zip_longest(namespace["d"].lines, original.lines)
    changed = [new for new, old in pairs if new and not (old and _content(new) == _content(old))]
    # The step on the constant's own line is the one that should notice, so it goes first.
    changed.sort(key=lambda x: (x.expected == "fails", abs(x.step.place.line - constant.lineno)))
    fate, line = _fate(changed, _trusted(namespace["d"]) != _trusted(original))
    return fate, constant.lineno, f"line {line.step.place.line}" if line else ""


def _fate(changed, alters_a_citation):
    verdicts = {}
    with mock.patch.object(checking, "check_leaning", _remembered):
        session = Session(SETTINGS)
        for line in changed:
            (result,) = session.results([line])
            verdicts[line] = result.verdict
            if not passes(line, result, require_proof=True):
                if line.expected == "fails":
                    return "fails as a pitfall", line
                return "refuted" if result.verdict.fails else f"fails as {result.verdict}", line
    if alters_a_citation:
        return "is part of a cited theorem", None
    for line in (line for line in changed if verdicts[line] is Verdict.PROVED):
        cited = tuple(fact.statement for fact in line.using if fact.constants)
        claim = Claim(line.step.claim.statement, line.step.claim.hypotheses + cited)
        if refute.test(claim.unfolded().split()[0], SETTINGS, Budget(300)).verdict.fails:
            return WRONG, line
    if supported := [line for line in changed if verdicts[line] is Verdict.SUPPORTED]:
        return "stays supported", supported[0]
    return "stays true" if changed else NO_STEP, None


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=["all"], metavar="NAME")
    parser.add_argument("--every", type=int, default=1, metavar="K", help="take every Kth mutant")
    parser.add_argument("--jobs", type=int, metavar="N")
    options = parser.parse_args()
    workers.use_one_thread()
    chosen = [mutant for name in options.names for mutant in mutants(name)][:: options.every]
    counts = Counter()
    outputs = workers.run(outcome, chosen, jobs=options.jobs, seconds=120)
    for (name, k), output in zip(chosen, outputs, strict=True):
        failed = isinstance(output, workers.Failure)
        fate, line, detail = (CRASHED, "", output.cause) if failed else output
        counts[fate] += 1
        print(f"{name}:{line}: constant {k}: {fate}" + f" ({detail})" * bool(detail), flush=True)
    print(f"{len(chosen)} mutants: " + ", ".join(f"{n} {fate}" for fate, n in counts.most_common()))
    return int(any(counts[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
