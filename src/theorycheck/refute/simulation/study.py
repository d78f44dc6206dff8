"""What every simulation of a claim shares: instances, seeds, the error budget, and reports."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from flint import arb

from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.claims import Claim, Counterexample, Result, Settings, Test, Verdict
from theorycheck.claims.evidence import Shown
from theorycheck.refute.certify import neighbourhood, shown, shown_values
from theorycheck.refute.sampler import Instance, Sampler
from theorycheck.refute.simulation.confirm import Trial
from theorycheck.refute.simulation.intervals import ErrorBudget
from theorycheck.rigorous.matrices import Matrix
from theorycheck.rigorous.numbers import Undefined, Unknown

LEAST_DRAWS = 2000


@contextmanager
def attempt() -> Iterator[None]:
    """Give up a piece of work that is too large, or has no value here, and go on with the next."""
    with suppress(OutOfBudget, Undefined, Unknown):
        yield


def place(values: Mapping[T.Term, Any]) -> str:
    """The scalars of an instance, for a sentence."""
    scalars = (s for s, value in values.items() if s.is_scalar and isinstance(value, np.ndarray))
    named = [f"{T.name_of(s)} = {float(arb(values[s][0, 0])):.4g}" for s in scalars]
    return f" at {', '.join(named)}" if named else ""


def _shown_between(low: Matrix, high: Matrix) -> Shown:
    if low is high and all(arb(x).rad() <= 1e-6 * abs(arb(x)) for x in low.flat):
        return shown(low)

    def text(a: Any, b: Any) -> str:
        least, most = float(arb(a).lower()), float(arb(b).upper())
        if not np.isfinite(most):
            return f"≥ {least:.5g}" if np.isfinite(least) else "unknown"
        if not np.isfinite(least):
            return f"≤ {most:.5g}"
        return f"≈{least:.6g}" if least == most else f"{least:.5g} to {most:.5g}"

    rows = [list(map(text, *pair)) for pair in zip(low, high, strict=True)]
    return rows[0][0] if low.size == 1 else rows


class Study:
    def __init__(self, claim: Claim, settings: Settings, budget: Budget) -> None:
        self.claim, self.settings, self.budget = claim, settings, budget
        self.sampler = Sampler(claim, settings.seed)
        self.effort = min(budget.left / 2.5, settings.budget / 5)
        """The work for a claim that holds. Confirming a failure may take as much again."""
        self.errors = ErrorBudget(settings.error_rate)
        self._seeds = 0

    def seed(self) -> tuple[int, ...]:
        """One that no earlier look has used."""
        self._seeds += 1
        return self.settings.seed % 2**63, 0, self._seeds

    def refutation(
        self, statement: T.Term, instance: Instance, count: float, budget: Budget
    ) -> Result | None:
        """Test a relation that the claim implies, at an instance that meets its hypotheses."""
        count = int(max(count, LEAST_DRAWS))
        with attempt():
            # One outcome is a null set: an almost-sure claim must fail on a whole ball around it.
            around = neighbourhood(self.sampler, instance)
            while around is not None:
                values = {symbol: around.value(symbol) for symbol in instance.values}
                before, seed = budget.left, self.settings.seed % 2**63
                trial = Trial(values, self.sampler.tables, self.errors, seed, count, budget)
                if trial.rejects(statement):
                    return self._refuted(statement, instance, trial)
                if not trial.draws or 6 * (before - budget.left) > budget.left:
                    break
                count *= 6
        return None

    def _refuted(self, statement: T.Term, instance: Instance, trial: Trial) -> Result:
        values = shown_values(instance)
        left, right = (_shown_between(*trial.enclosure(side)) for side in statement.args)
        tested = None if statement is self.claim.statement else statement
        if not trial.methods:
            example = Counterexample(values, left, right, "ball arithmetic", tested)
            return Result(Verdict.REFUTED, "a counterexample holds in ball arithmetic", example)
        method, rate = " and ".join(dict.fromkeys(trial.methods)), self.settings.error_rate
        test = Test(method, 1, trial.draws, self.settings.tolerance, rate)
        example = Counterexample(values, left, right, "a finite-sample test", tested, test=test)
        reason = f"rejected by {method} on {trial.draws:,} fresh draws, at error rate {rate:g}"
        return Result(Verdict.REFUTED, reason, example)
