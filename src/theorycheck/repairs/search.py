"""The search for repairs: cheapest first, screened in floats, and then put to the checker.

A counterexample to a survivor joins the bench, and rules out its relatives. A claim about every law
has trials in place of a bench. A rate has neither, so its edits go to the prover one by one.
Mistakes that take two unrelated edits are out of reach.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget, Race
from theorycheck.checker import check_claim
from theorycheck.claims import Claim, Counterexample, Settings, Suggestion, Variant, Verdict
from theorycheck.prove.whole import proof_alone
from theorycheck.refute.forms import is_about_any_law
from theorycheck.repairs import far_edits, hypotheses, sites, triviality
from theorycheck.repairs.bench import Bench
from theorycheck.repairs.constants import best_constant
from theorycheck.repairs.dials import Dial, dials
from theorycheck.repairs.edits import Edit, edits
from theorycheck.repairs.formulas import Formulas
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.repairs.trials import Trials

MOST = 3
WINDOW = 0.6
"""How much more than the first repair a later one may cost."""
SCREENING, LATER_SCREENING = 900, 100
"""Work for all the screening of one step, and for what follows the first repair."""
BLIND = 80
"""Work for the proof that screens an edit, where there are no instances."""
FIRST_PROOFS, LATER_PROOFS = (600, 400, 120, 80, 60), (60,)
"""Work for a proof, less after each attempt that fails: before there is a repair, and after."""
REFUTATIONS, LATER_REFUTATIONS = 12, 1
"""How many survivors the checker may refute."""
SEARCHES = 3
"""How many may get the full search."""
UNPROVED, LOST_NAME = 0.3, 1.2
"""What it adds to the cost that a repair was not proved, or leaves out one of the symbols."""
DRIFT = 1500
"""The budget of the step, for the purpose of seeing whether a ratio drifts."""
MAX_SITES = 400


@dataclass(frozen=True)
class Candidate:
    written: Term
    """The statement before the edit."""
    statement: Term
    changes: Callable[[], Sequence[str]]
    assume: tuple[Term, ...] = ()
    slack: float = 0
    """What it adds to the cost that the statement is loose."""

    def words(self) -> str:
        changes = " and ".join(self.changes())
        parts = [f"with {changes}"] * bool(changes)
        parts += ["if " + " and ".join(f"${h}$" for h in self.assume)] * bool(self.assume)
        return ", ".join(parts)


class Search:
    def __init__(
        self,
        starts: Sequence[Variant],
        settings: Settings,
        admits: Callable[[Candidate], bool] = lambda _: True,
    ) -> None:
        """The starts share their hypotheses. One without changes is the step as it was refuted."""
        self._admits = admits
        self.settings, self.budget = settings, Budget(SCREENING)
        self.hypotheses = starts[0].claim.hypotheses
        everything = T.AND(*(start.claim.statement for start in starts))
        self.linked = Claim(everything, self.hypotheses).split()[0]
        self._symbols = frozenset(self.linked.symbols())
        self.formulas = Formulas(self.linked.unfolded().hypotheses, self.budget)
        self.bench: Bench | None = None
        with suppress(Unknown, OutOfBudget, T.TermError):
            self.bench = self._bench(())
        self.trials: Trials | None = None
        if is_about_any_law(self.linked.unfolded()):
            from theorycheck.repairs.trials import Trials  # here, since few claims need laws

            self.trials = Trials(settings, self.budget)
        self.found: list[Suggestion] = []
        self._tasks: list[tuple[float, int, partial[None]]] = []
        self._order = count()
        self._seen: set[Claim] = set()
        self._ceiling = self._horizon = np.inf
        """The most that a repair may cost, and the most for an edit that is yet to be screened."""
        self._searches = SEARCHES if settings.budget >= Settings().budget else 0
        self._proofs: tuple[int, ...] = FIRST_PROOFS
        self._refutations = REFUTATIONS
        self._unproved: list[Term] = []
        self._drifting: list[Term] = []
        for start in starts:
            if start.changes:
                statement = start.claim.statement
                candidate = Candidate(statement, statement, partial(tuple, start.changes))
                self._later(len(start.changes) / 2, self._screen, candidate)
            self._later(len(start.changes), self._propose, start)

    def start_from(self, found: Counterexample, refuted: Term) -> None:
        """If floats cannot see what is wrong, as in Φ(10) = 1, a repair needs a proof."""
        if self.bench is not None:
            with suppress(OutOfBudget, Unknown):
                self.bench.learn(found, refuted)
                if not np.isnan(self.bench.slack(refuted).item()):
                    self._searches = 0

    def run(self, most: int = MOST) -> tuple[Suggestion, ...]:
        while self._tasks and len(self.found) < most:
            cost, _, task = heapq.heappop(self._tasks)
            if cost > self._ceiling:
                break
            if cost > self._horizon and task.func != self._prove:
                continue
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
        if self.trials is not None and not start.changes:
            self.trials.passes(self.linked.unfolded())  # for the law that breaks it
        for edit in edits(places, known):
            self._later(base + edit.cost, self._apply, start, edit)
        for dial in dials(places, known):
            self._later(base + dial.cost, self._turn, start, dial)
        self._later(base + far_edits.COST, self._propose_more, start, places, known)
        for cost, assume in hypotheses.missing(Claim(statement, self.linked.hypotheses)):
            candidate = Candidate(statement, statement, partial(tuple, start.changes), assume)
            self._later(base + cost, self._screen, candidate)

    def _propose_more(
        self, start: Variant, places: list[sites.Site], known: list[Term], base: float
    ) -> None:
        for edit in far_edits.far_edits(places, known):
            self._later(base + edit.cost, self._apply, start, edit)

    def _apply(self, start: Variant, edit: Edit, cost: float) -> None:
        if self.found and any(site.is_averaged for site, _ in edit.parts):
            return
        self.budget.spend(0.2)
        written = start.claim.statement
        statement = sites.replaced(written, edit.by_path())
        if not statement.free <= self._symbols:
            return  # a bound index has been carried out of its sum
        candidate = Candidate(written, statement, lambda: [*start.changes, *edit.phrases()])
        if not triviality.loses_a_name(statement, written):
            self._screen(candidate, cost)
        elif len(edit.parts) == 1:
            self._later(cost + LOST_NAME, self._screen, candidate)

    def _turn(self, start: Variant, dial: Dial, cost: float) -> None:
        """Pass on the few settings of a dial that come closest to being tight."""
        if self.found and dial.site.is_averaged:
            return
        self.budget.spend(0.5)
        costs = np.array([own for own, _ in dial.settings]) - dial.settings[0][0]
        slack = np.zeros(len(costs))
        holed = sites.replaced(start.claim.statement, {dial.site.path: dial.holed()})
        values = [value for _, value in dial.settings]
        if self.bench is not None:
            slack = self.bench.slack(holed, values)
        elif self.trials is not None:
            slack[self.trials.fails(holed, values)] = np.nan
        for k in np.argsort(costs + 2 * slack, kind="stable")[:3]:
            if not np.isnan(slack[k]):
                self._later(cost + costs[k], self._apply, start, dial.edit(k))

    def _claim(self, candidate: Candidate) -> Claim:
        return Claim(candidate.statement, self.hypotheses + candidate.assume)

    def _screen(self, candidate: Candidate, cost: float) -> None:
        claim, bench = self._claim(candidate), self.bench
        if claim in self._seen or not self._admits(candidate):
            return
        self._seen.add(claim)
        self.budget.spend(0.1)
        if bench is None:
            if self._is_plausible(candidate):
                self._later(cost, self._prove, candidate, None)
            return
        if candidate.assume:
            with suppress(Unknown):  # floats cannot test a property of a function
                if bench.fails_despite(claim.statement, T.AND(*candidate.assume)):
                    return
                if bench.implies(candidate.assume):
                    return
            bench = self._bench(candidate.assume)
        if not np.isnan(slack := bench.slack(claim.statement).item()):
            self._later(cost + slack, self._prove, replace(candidate, slack=slack), bench)

    def _is_plausible(self, candidate: Candidate) -> bool:
        """The screen for a claim that has no bench."""
        claim, trials = self._claim(candidate), self.trials
        if trials is not None and not candidate.assume:
            weaker = (trials.is_weaker(claim.statement, s.statement) for s in self.found)
            if trials.fails(claim.statement).item() or any(weaker):
                return False
        self.budget.spend(2)
        if triviality.in_form(claim, candidate.written):
            return False
        linked = claim.unfolded().split()[0]
        if trials is not None and is_about_any_law(linked):
            return trials.passes(linked)
        return proof_alone(claim, Race(within=self.budget, most=BLIND)) is not None

    @contextmanager
    def _on_credit(self) -> Iterator[None]:
        """What has survived is looked at, even if the screening has used up its work."""
        self.budget.left += SCREENING
        try:
            yield
        finally:
            self.budget.left -= SCREENING

    def _is_worthwhile(self, candidate: Candidate, bench: Bench | None) -> bool:
        statement, written = candidate.statement, candidate.written
        if triviality.in_form(self._claim(candidate), written):
            return False
        if any(offered.edit == candidate.words() for offered in self.found):
            return False
        if bench is None or self.bench is None:
            return True
        # The bench may have learnt of a counterexample since.
        if np.isnan(bench.slack(statement).item()):
            return False
        for offered in self.found:
            if offered.assume and offered.statement is statement and bench.implies(offered.assume):
                return False
            both_edits = not offered.assume and not candidate.assume
            if both_edits and triviality.adds_nothing(statement, offered.statement, bench):
                return False
        return not triviality.in_values(statement, bench, written, self.bench)

    def _prove(self, candidate: Candidate, bench: Bench | None, cost: float) -> None:
        with self._on_credit():
            if not (self._proofs and self._refutations and self._is_worthwhile(candidate, bench)):
                return
            if bench is not None and self._unproved and not candidate.assume:
                statement = candidate.statement
                if any(triviality.adds_nothing(statement, s, bench) for s in self._unproved):
                    # It matters only if the stronger one turns out to be false.
                    self._later(cost + UNPROVED, self._search, candidate, bench, self._proofs[0])
                    return
                if bench.fails_at_extremes(statement):
                    return
        verdict = self._check(candidate, cost, self._proofs[0], searching=False)
        self._refutations -= verdict is Verdict.REFUTED
        if verdict is Verdict.UNDECIDED:
            self._proofs = self._proofs[1:]
            if bench is not None:
                self._unproved += [] if candidate.assume else [candidate.statement]
                self._later(cost + UNPROVED, self._search, candidate, bench, 0)

    def _search(self, candidate: Candidate, bench: Bench, proving: int, cost: float) -> None:
        """It takes ten times as long as all the rest, so it is only for a first repair."""
        with self._on_credit():
            if self.found or not self._searches or not self._is_worthwhile(candidate, bench):
                return
            statement = candidate.statement
            if any(triviality.adds_nothing(statement, other, bench) for other in self._drifting):
                return
            if bench.fails_at_extremes(statement):
                return
        # A ratio that is still growing would break the bound at sizes that no search reaches.
        best = best_constant(self._claim(candidate), replace(self.settings, budget=DRIFT))
        if best is not None and best.drifting:
            self._searches -= 1
            self._drifting += [] if candidate.assume else [statement]
            return
        verdict = self._check(candidate, cost - UNPROVED, proving, searching=True)
        # An undecided search has used all its work, and so would the next.
        self._searches = self._searches - 1 if verdict is Verdict.REFUTED else 0

    def _check(self, candidate: Candidate, cost: float, proving: float, searching: bool) -> Verdict:
        # The search is the one that a fresh check would make, so that it comes out the same.
        claim, settings = self._claim(candidate), replace(self.settings, budget=Settings().budget)
        result = check_claim(claim, settings, proving=proving, searching=searching)
        if result.verdict.holds:
            if not self.found:
                self._ceiling, self._horizon = cost + WINDOW, cost - candidate.slack + WINDOW
                self._proofs, self._refutations = LATER_PROOFS, LATER_REFUTATIONS
                self.budget.left = min(self.budget.left, LATER_SCREENING)
            words = candidate.words()
            self.found.append(Suggestion(claim.statement, candidate.assume, words, result.verdict))
        elif self.bench is not None and isinstance(result.evidence, Counterexample):
            with self._on_credit():
                self.bench.learn(result.evidence, claim.statement)
        return result.verdict
