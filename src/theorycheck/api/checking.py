"""Checking steps that lean on one another.

A fact reaches the prover only if every step behind it is proved. Steps are first checked side by
side in the hope that this is so, and a step whose support has failed is checked again without it.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from theorycheck import repairs, runner
from theorycheck import terms as T
from theorycheck.api.chains import Chain
from theorycheck.api.conversion import Value, read, require_statement
from theorycheck.api.derivation import Derivation, caller
from theorycheck.api.leaning import Known, check_leaning
from theorycheck.api.parts import Fact, Line
from theorycheck.api.reports import Report, complaint, passes
from theorycheck.api.simulation import Simulation
from theorycheck.caution import softened
from theorycheck.claims import Claim, Proof, Result, Settings, Step, Unreadable, Verdict
from theorycheck.workers import Jobs


class Task(NamedTuple):
    step: Step | Unreadable
    known: tuple[Known, ...]
    is_pitfall: bool
    """A deliberate mistake comes with its own lesson, and needs no repair."""
    exact: bool


def _run(task: Task, settings: Settings) -> Result:
    step = task.step
    if isinstance(step, Unreadable):
        result = runner.unreadable(step)
    else:
        result = check_leaning(step.claim, task.known, settings, task.exact)
        result = softened(result, step.claim, step.inferred, settings)
    return result if task.is_pitfall else repairs.annotated(step, result, settings)


def _needs_work(line: Line) -> bool:
    return not line.simulation and (isinstance(line.step, Step) or bool(line.step.variants))


def _in_order(lines: Iterable[Line], done: dict[Line, Result]) -> list[Line]:
    """These lines and all behind them, each after those that it leans on."""
    found: dict[Line, None] = {}

    def visit(line: Line) -> None:
        if line not in found and line not in done:
            for earlier in (earlier for fact in line.using for earlier in fact.lines):
                visit(earlier)
            found[line] = None

    for line in lines:
        visit(line)
    return list(found)


def _is_cited(fact: Fact) -> bool:
    return any(each.given for each in fact.with_supports())


def _task(line: Line, facts: Iterable[Fact]) -> Task:
    known = (Known(f.statement, f.through, f.name, cited=_is_cited(f)) for f in facts)
    return Task(line.step, tuple(known), line.expected == "fails", line.exact)


class Session:
    """Checks lines, and remembers the results.

    With `jobs=0` it works in this process. Otherwise workers keep each step from harming the
    others, and `None` is one for each core.
    """

    def __init__(self, settings: Settings, jobs: Jobs = 0) -> None:
        self.settings, self.jobs = settings, jobs
        self._results: dict[Line, Result] = {}

    def results(self, lines: Sequence[Line]) -> Generator[Result, None, None]:
        """One for each line, in order. Closing the generator stops the work."""
        waiting = _in_order(lines, self._results)
        hopeful = [_task(line, line.using) for line in waiting if _needs_work(line)]
        with closing(self._outputs(hopeful)) as outputs:
            queue = iter(waiting)
            for line in lines:
                while line not in self._results:
                    earlier = next(queue)
                    self._results[earlier] = self._settled(earlier, outputs)
                yield self._results[line]

    def _outputs(self, tasks: list[Task]) -> Generator[Result, None, None]:
        if self.jobs == 0:
            return (_run(task, self.settings) for task in tasks)
        # If a worker dies while it looks for repairs, the verdict must not die with it.
        bare = replace(self.settings, repairs=False, best_constant=False, unused_hypotheses=False)
        return runner.in_workers(_run, tasks, self.settings, self.jobs, retry=bare)

    def _settled(self, line: Line, outputs: Iterator[Result]) -> Result:
        step = line.step
        if isinstance(step, Unreadable):
            return next(outputs) if _needs_work(line) else runner.unreadable(step)
        if line.simulation:
            return line.simulation.run(self.settings)
        result = next(outputs)
        sound = [fact for fact in line.using if self._is_proved(fact)]
        if len(sound) < len(line.using):
            (result,) = self._outputs([_task(line, sound)])
            if result.verdict in (Verdict.SUPPORTED, Verdict.UNDECIDED):
                result = replace(result, reason=f"{result.reason}; it leans on an unproved step")
        return self._with_citations(result, sound)

    def _is_proved(self, fact: Fact) -> bool:
        return all(self._results[line].verdict is Verdict.PROVED for line in fact.lines)

    def _with_citations(self, result: Result, facts: list[Fact]) -> Result:
        if not isinstance(proof := result.evidence, Proof):
            return result
        behind = (self._results[line].evidence for fact in facts for line in fact.lines)
        names = [name for fact in facts for name in fact.given]
        names += [name for other in behind if isinstance(other, Proof) for name in other.given]
        if not (new := [name for name in dict.fromkeys(names) if name not in proof.given]):
            return result
        reason = f"{result.reason}; given {', '.join(new)}"
        return replace(result, reason=reason, evidence=replace(proof, given=(*proof.given, *new)))


def _lines(claim: Value, assume: Iterable[Value]) -> Sequence[Line]:
    stated = [read(h) for h in ([assume] if not isinstance(assume, Iterable) else assume)]
    if isinstance(claim, Derivation | Chain | Fact | Simulation) and stated:
        raise TypeError("`assume` goes with a single relation")
    if isinstance(claim, Derivation | Chain | Fact):
        return claim.lines
    if isinstance(claim, Simulation):
        return [Line(Step(Claim(claim.statement), caller()), empirical=True, simulation=claim)]
    if not isinstance(claim, Claim):
        try:
            statement, implied = read(claim)
        except T.ShapeError as error:
            return [Line(Unreadable(caller(), str(error), ill_formed=True))]
        claim = Claim(statement, implied)
    more = (h for term, implied in stated for h in (*implied, term))
    claim = Claim(claim.statement, tuple(dict.fromkeys((*claim.hypotheses, *more))))
    for term in (claim.statement, *claim.hypotheses):
        require_statement(term)
    return [Line(Step(claim, caller()))]


def check(
    claim: Value, assume: Iterable[Value] = (), *, jobs: Jobs = 0, **settings: float
) -> Report:
    """Check a relation (ours or SymPy's), a chain, a `Derivation` or a `Simulation`.

    `assume` lists the hypotheses of a relation. The settings are `seed`, `budget`, `tolerance`,
    `error_rate`, and the switches `repairs`, `best_constant` and `unused_hypotheses`.
    `jobs` is a number of worker processes, `None` for one on each core, or a
    `Cluster`.
    """
    lines = _lines(claim, assume)
    results = Session(Settings(**settings), jobs).results(lines)  # type: ignore[arg-type]
    derivation = claim if isinstance(claim, Derivation) else None
    return Report(dict(zip(lines, results, strict=True)), derivation)


def assert_holds(
    claim: Value, assume: Iterable[Value] = (), *, proved: bool = False, **settings: float
) -> Report:
    """`check`, raising `AssertionError` unless every step holds; with `proved`, by a proof."""
    __tracebackhide__ = True
    report = check(claim, assume, jobs=0, **settings)
    faults = [complaint(*pair) for pair in report.results.items() if not passes(*pair, proved)]
    if faults or not report.results:
        raise AssertionError("\n\n".join(faults) or report.reason)
    return report
