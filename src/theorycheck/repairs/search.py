"""The search for repairs: cheapest first, screened in floats, and then put to the checker.

A counterexample to a survivor joins the bench, and rules out its relatives. Where floats cannot
compute a claim, a brief attempt at a proof is the only screen. Mistakes that take two unrelated
edits are out of reach.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.checker import check_claim, proof_alone
from theorycheck.claims import Claim, Counterexample, Settings, Suggestion, Variant, Verdict
from theorycheck.repairs import hypotheses, sites, triviality
from theorycheck.repairs.bench import Bench, Formulas
from theorycheck.repairs.dials import Dial, dials
from theorycheck.repairs.edits import Edit, edits
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import Term

MOST = 3
WINDOW = 0.6
"""How much more than the first repair a later one may cost."""
SCREENING = 900
"""Work for all the screening of one step."""
FIRST_PROOF, LATER_PROOF, BLIND_PROOF = 250, 60, 40
SEARCHES, LATER_CHECKS = 4, 3
"""How many survivors get a full search until one holds, and how many get a proof after that."""
MAX_SITES = 400


@dataclass(frozen=True)
class Candidate:
    written: Term
    """The statement before the edit."""
    statement: Term
    changes: Callable[[], Sequence[str]]
    assume: tuple[Term, ...] = ()

    def words(self) -> str:
        changes = " and ".join(self.changes())
        parts = [f"with {changes}"] * bool(changes)
        parts += ["if " + " and ".join(f"${h}$" for h in self.assume)] * bool(self.assume)
        return ", ".join(parts)


class Search:
    def __init__(self, starts: Sequence[Variant], settings: Settings) -> None:
        """The starts share their hypotheses. One without changes is the step as it was refuted."""
        self.settings, self.budget = settings, Budget(SCREENING)
        self.hypotheses = starts[0].claim.hypotheses
        everything = T.AND(*(start.claim.statement for start in starts))
        self.linked = Claim(everything, self.hypotheses).split()[0]
        self.formulas = Formulas(self.linked.unfolded().hypotheses, self.budget)
        self.bench: Bench | None = None
        with suppress(Unknown, OutOfBudget):
            self.bench = self._bench(())
        self.found: list[Suggestion] = []
        self._tasks: list[tuple[float, int, Callable[[float], None]]] = []
        self._order = count()
        self._seen: set[tuple[Term, tuple[Term, ...]]] = set()
        self._ceiling = np.inf
        self._searches = SEARCHES if settings.budget >= Settings().budget else 0
        self._checks = SEARCHES + LATER_CHECKS
        for start in starts:
            if start.changes:
                statement = start.claim.statement
                candidate = Candidate(statement, statement, partial(tuple, start.changes))
                self._later(len(start.changes) / 2, self._screen, candidate)
            self._later(len(start.changes), self._propose, start)

    def run(self) -> tuple[Suggestion, ...]:
        while self._tasks and len(self.found) < MOST and self._checks:
            cost, _, task = heapq.heappop(self._tasks)
            if cost > self._ceiling:
                break
            with suppress(OutOfBudget, Unknown, T.TermError), np.errstate(all="ignore"):
                task(cost)
        return tuple(self.found)

    def _later(self, cost: float, method: Callable[..., None], *arguments: object) -> None:
        heapq.heappush(self._tasks, (cost, next(self._order), partial(method, *arguments)))

    def _bench(self, assume: tuple[Term, ...]) -> Bench:
        claim = Claim(self.linked.statement, self.linked.hypotheses + assume).unfolded()
        return Bench(claim, self.formulas, self.settings.seed, self.budget)

    def _propose(self, start: Variant, base: float) -> None:
        statement = start.claim.statement
        places = sites.sites(statement)[:MAX_SITES]
        self.budget.spend(0.2 * len(places))
        known = sites.names(statement, *self.linked.hypotheses)
        for edit in edits(places, known):
            self._later(base + edit.cost, self._apply, start, edit)
        for dial in dials(places, known):
            self._later(base + dial.cost, self._turn, start, dial)
        for cost, assume in hypotheses.missing(Claim(statement, self.linked.hypotheses)):
            candidate = Candidate(statement, statement, partial(tuple, start.changes), assume)
            self._later(base + cost, self._screen, candidate)

    def _apply(self, start: Variant, edit: Edit, cost: float) -> None:
        self.budget.spend(0.2)
        written = start.claim.statement
        statement = sites.replaced(written, edit.by_path())
        self._screen(Candidate(written, statement, lambda: [*start.changes, *edit.phrases()]), cost)

    def _turn(self, start: Variant, dial: Dial, cost: float) -> None:
        """Pass on the few settings of a dial that come closest to being tight."""
        self.budget.spend(0.5)
        costs = np.array([own for own, _ in dial.settings]) - dial.settings[0][0]
        slack = np.zeros(len(costs))
        if self.bench is not None:
            holed = sites.replaced(start.claim.statement, {dial.site.path: dial.holed()})
            slack = self.bench.slack(holed, [value for _, value in dial.settings])
        for k in np.argsort(costs + 2 * slack, kind="stable")[:3]:
            if not np.isnan(slack[k]):
                self._later(cost + costs[k], self._apply, start, dial.edit(k))

    def _screen(self, candidate: Candidate, cost: float) -> None:
        statement, assume = candidate.statement, candidate.assume
        if (statement, assume) in self._seen:
            return
        self._seen.add((statement, assume))
        self.budget.spend(0.1)
        if not statement.free <= self.linked.statement.free.union(*self._hypothesis_symbols()):
            return  # a bound index has been carried out of its sum
        bench = self.bench
        if bench is None:
            claim = Claim(statement, self.hypotheses + assume)
            plausible = not triviality.in_form(statement, assume, candidate.written)
            self.budget.spend(5)
            if plausible and proof_alone(claim, self.budget.share(BLIND_PROOF)):
                self._later(cost, self._check, candidate, None)
            return
        if assume:
            with suppress(Unknown):  # floats cannot test a property of a function
                if bench.fails_despite(statement, T.AND(*assume)):
                    return
            bench = self._bench(assume)
        if not np.isnan(slack := bench.slack(statement).item()):
            self._later(cost + slack, self._check, candidate, bench)

    def _hypothesis_symbols(self) -> list[frozenset[Term]]:
        return [hypothesis.free for hypothesis in self.linked.hypotheses]

    def _is_worthwhile(self, candidate: Candidate, bench: Bench | None) -> bool:
        statement, written = candidate.statement, candidate.written
        if triviality.in_form(statement, candidate.assume, written):
            return False
        if bench is None or self.bench is None:
            return True
        # The bench may have learnt of a counterexample since.
        if np.isnan(bench.slack(statement).item()):
            return False
        for offered in self.found:
            if offered.assume:
                stronger = bench.implies(offered.assume) and offered.statement is statement
                if stronger:
                    return False
            elif not candidate.assume and triviality.adds_nothing(
                statement, offered.statement, bench
            ):
                return False
        return not triviality.in_values(statement, bench, written, self.bench)

    def _check(self, candidate: Candidate, bench: Bench | None, cost: float) -> None:
        # What has survived is checked even if the screening has used up its work.
        left, self.budget.left = self.budget.left, SCREENING
        try:
            if not self._is_worthwhile(candidate, bench):
                return
        finally:
            self.budget.left += left - SCREENING
        searching = not self.found and self._searches > 0
        self._checks -= 1
        self._searches -= searching
        claim = Claim(candidate.statement, self.hypotheses + candidate.assume)
        # The search is the one that a fresh check would make, so that it comes out the same.
        settings = replace(self.settings, budget=Settings().budget)
        proving = LATER_PROOF if self.found else FIRST_PROOF
        result = check_claim(claim, settings, proving=proving, searching=searching)
        if result.verdict.holds:
            if not self.found:
                self._ceiling, self._checks = cost + WINDOW, LATER_CHECKS
            words = candidate.words()
            self.found.append(Suggestion(claim.statement, candidate.assume, words, result.verdict))
        elif result.verdict is Verdict.REFUTED and self.bench is not None:
            if isinstance(result.evidence, Counterexample):
                self.bench.learn(result.evidence, claim.statement)
