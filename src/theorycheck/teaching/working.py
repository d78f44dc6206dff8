"""A whole piece of working: each step in its turn, and whether together they reach the goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from theorycheck import runner
from theorycheck import terms as T
from theorycheck.api.chains import between_the_ends
from theorycheck.claims import Claim, Result, Settings, Step, Unreadable, Verdict
from theorycheck.teaching import judging
from theorycheck.teaching.both_sides import multiplies_both_sides
from theorycheck.teaching.exercise import ORDERS, Problem
from theorycheck.teaching.judging import Judgement, Standing
from theorycheck.teaching.sealing import is_rearrangement
from theorycheck.terms import Term

Shared = Mapping[Claim, Judgement]
"""What is known of steps on their own, for one exercise under one set of settings."""

Run = list[tuple[Term, int]]
"""The statements of a chain, each with its line."""

MOST_FACTS = 12
"""A step may lean on this many of the latest results."""
MOST_OPEN = 4
"""After this many steps have used up their budgets, the rest are left for the teacher."""

_WEAKER = {T.LT: T.LE, T.PREC: T.PRECEQ}


@dataclass(frozen=True)
class Marked:
    step: Step | Unreadable
    judgement: Judgement

    @property
    def line(self) -> int:
        return self.step.place.line if self.step.place else 0

    @property
    def standing(self) -> Standing:
        return self.judgement.standing


def _chains(marked: Sequence[Marked], problem: Problem, *standings: Standing) -> list[Run]:
    """The runs of steps of these standings, in which each starts where the last one ended."""
    runs: list[Run] = []
    for each in marked:
        if isinstance(each.step, Step) and each.standing in standings:
            statement, _ = judging.for_every_index(each.step.claim.unfolded(), problem)
            if not (runs and _goes_on(runs[-1], statement)):
                runs.append([])
            runs[-1].append((statement, each.line))
    return runs


def _goes_on(run: Run, statement: Term) -> bool:
    before, _ = run[-1]
    return {before.op, statement.op} <= T.RELATIONS and before.args[1] is statement.args[0]


def _facts(chains: Sequence[Run], claim: Claim) -> dict[Term, int]:
    """Those that may be of use to a claim, each with the line on which it was reached."""

    def is_of_use(fact: Term) -> bool:
        is_idle = fact.op is T.EQ and is_rearrangement(*fact.args)
        return not is_idle or multiplies_both_sides(claim.statement, fact)

    found: Run = []
    for run in chains:
        found += run
        with suppress(ValueError):  # its relations point both ways
            found.append((between_the_ends([s for s, _ in run]), run[-1][1]) if run[1:] else run[0])
    return dict([pair for pair in dict(found).items() if is_of_use(pair[0])][-MOST_FACTS:])


def _with_lines(judgement: Judgement, lines: Iterable[int]) -> Judgement:
    names = {judging.earlier(k): f"your result on line {line}" for k, line in enumerate(lines)}
    remark = judgement.remark
    for old, new in names.items():
        remark = remark.replace(old, new)
    return replace(judgement, remark=remark, moves=tuple(names.get(m, m) for m in judgement.moves))


def _judged(
    claim: Claim, earlier: Sequence[Marked], problem: Problem, settings: Settings, shared: Shared
) -> Judgement:
    judgement = shared.get(claim) or judging.alone(claim, problem, settings)
    if judgement.standing is Standing.RIGHT:
        return judgement
    facts = _facts(_chains(earlier, problem, Standing.RIGHT), claim)
    is_proved = judgement.result.verdict is Verdict.PROVED
    if not judgement.is_final and (facts or judgement.standing is Standing.OPEN):
        second = judging.leaning(claim, is_proved, problem, tuple(facts), settings)
        judgement = _with_lines(second, facts.values())
    if judgement.standing in (Standing.RIGHT, Standing.NARROW):
        return judgement
    chains = _chains(earlier, problem, *Standing)
    granted = _facts([run for run in chains if not _goes_on(run, claim.statement)], claim)
    is_shaky = any(each.standing is not Standing.RIGHT for each in earlier) and granted != facts
    if is_shaky and granted and judging.follows(claim, problem, tuple(granted), settings):
        remark = "it follows from your earlier working, so mend that first"
        return replace(judgement, remark=remark, is_carried=True)
    return judgement


def marked_steps(
    steps: Sequence[Step | Unreadable], problem: Problem, settings: Settings, shared: Shared
) -> list[Marked]:
    marked: list[Marked] = []
    for step in steps:
        costly = (each for each in marked if isinstance(each.step, Step))
        if isinstance(step, Unreadable):
            standing = Standing.WRONG if step.ill_formed else Standing.OPEN
            judgement = Judgement(standing, runner.unreadable(step))
        elif sum(each.standing is Standing.OPEN for each in costly) >= MOST_OPEN:
            spent = Result(Verdict.UNDECIDED, "the answer's budget was spent before this step")
            judgement = Judgement(Standing.OPEN, spent)
        else:
            judgement = _judged(step.claim.unfolded(), marked, problem, settings, shared)
        marked.append(Marked(step, judgement))
    return marked


def _links(marked: Sequence[Marked], standings: Sequence[Standing]) -> Iterator[Term]:
    for each in marked:
        if isinstance(each.step, Step) and each.standing in standings:
            link = T.oriented(T.unfold(each.step.claim.statement))
            if link.op in ORDERS:
                yield link
            if link.op is T.EQ:
                yield T.EQ(*link.args[::-1])


def reached(marked: Sequence[Marked], goal: Term, *standings: Standing) -> list[Term]:
    """What the steps show to be related to the goal's left side, as the goal's right side is."""
    wanted = T.oriented(goal).op
    weak = _WEAKER.get(wanted, wanted)
    upwards = T.oriented(goal) is goal
    links = [
        (link.args[not upwards], link.args[upwards], link.op in _WEAKER)
        for link in _links(marked, standings)
        if link.op is T.EQ or _WEAKER.get(link.op, link.op) is weak
    ]
    found: dict[tuple[Term, bool], None] = {}
    waiting = [(goal.args[0], False)]
    while waiting:
        here, was_strict = waiting.pop()
        for start, end, is_strict in links:
            place = end, was_strict or is_strict
            if place not in found and is_rearrangement(start, here):
                found[place] = None
                waiting.append(place)
    return [end for end, is_strict in found if is_strict or wanted is weak]


def reaches(marked: Sequence[Marked], goal: Term, *standings: Standing) -> bool:
    return any(is_rearrangement(end, goal.args[1]) for end in reached(marked, goal, *standings))


def shortfall(marked: Sequence[Marked], written: Term) -> str:
    """Why steps that are all right do not add up to the goal."""
    goal = T.unfold(written)
    statements = [each.step.claim.statement for each in marked if isinstance(each.step, Step)]
    sides = [side for s in statements if s.op in T.RELATIONS for side in map(T.unfold, s.args)]
    for verb, end, shown in zip(
        ("starts from", "arrives at"), goal.args, written.args, strict=True
    ):
        if not any(is_rearrangement(side, end) for side in sides):
            return f"no step {verb} ${shown}$"
    return f"the steps do not link up to give ${written}$: look at their ends and their signs"
