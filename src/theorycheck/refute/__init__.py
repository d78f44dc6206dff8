"""Testing claims on instances. Claims arrive unfolded, and no function here raises OutOfBudget."""

from __future__ import annotations

from collections.abc import Sequence

from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.claims import Claim, Result, Settings, Verdict
from theorycheck.refute import methods
from theorycheck.refute.constants import up_to_a_constant
from theorycheck.refute.forms import is_about_any_law
from theorycheck.refute.hunt import Hunt
from theorycheck.refute.scale_models import is_too_large, scale_model
from theorycheck.refute.search import search
from theorycheck.refute.witnesses import definedness, satisfying

MODEL = 0.1
"""The share of a step's budget for testing its scale model."""


def test(claim: Claim, settings: Settings, budget: Budget) -> Result:
    """Refuted by a certified counterexample, supported by a full search, or undecided."""
    result = _test(claim, settings, budget)
    if result.verdict is Verdict.UNDECIDED and (model := scale_model(claim)) is not None:
        small = _test(model.claim, settings, Budget(MODEL * settings.budget)).verdict
        if small is not Verdict.UNDECIDED:
            reason = f"its arrays are too large to compute with; with {model}, it is {small}"
            return Result(Verdict.UNDECIDED, reason)
    return result


def _test(claim: Claim, settings: Settings, budget: Budget) -> Result:
    try:
        if is_about_any_law(claim) and not is_about_any_law(Claim(claim.statement)):
            from theorycheck.refute.laws.beside import beside_laws

            return beside_laws(claim, settings, budget, _test)
        if (result := methods.handed_over(claim, settings, budget)) is not None:
            return result
    except OutOfBudget:
        return Result(Verdict.UNDECIDED, "out of budget")
    if claim.statement.op is T.LESSSIM:
        return up_to_a_constant(claim, settings, budget)
    if claim.statement.op is T.NE and not T.is_random(claim.statement):
        # The sides may meet only at irrational points, which must be solved for.
        meeting = Claim(claim.statement, (*claim.hypotheses, T.EQ(*claim.statement.args)))
        result = search(meeting, settings, budget.share(budget.left / 10), Hunt.glance)
        if result.verdict is Verdict.REFUTED:
            return result
    return search(claim, settings, budget)


def glance(claim: Claim, settings: Settings, budget: Budget, shrink: bool = True) -> Result:
    """A few small instances only. Here, supported means no more than that there is a witness."""
    if is_about_any_law(claim):
        return methods.among_laws(claim, settings, budget, brief=True)
    return search(claim, settings, budget, Hunt.glance, shrink)


def second_look(claim: Claim, settings: Settings, budget: Budget, shrink: bool = True) -> Result:
    """A little more than a glance. Only a refutation says anything."""
    if is_about_any_law(claim):
        return methods.among_laws(claim, settings, budget.share(budget.left / 6))
    return search(claim, settings, budget, Hunt.second_look, shrink)


def witness(
    statements: Sequence[T.Term], hypotheses: Sequence[T.Term], settings: Settings, budget: Budget
) -> bool:
    """Whether a point was found that certainly meets the hypotheses, with the terms defined.

    Where a fixed size is too large for that, a point of the scale model will do.
    """
    if (model := scale_model(Claim(T.AND(*statements), tuple(hypotheses)))) is not None:
        affordable = [h for h in hypotheses if not is_too_large(h)]
        return (not affordable or witness([], affordable, settings, budget)) and witness(
            model.claim.statement.args, model.claim.hypotheses, settings, budget
        )
    defined = definedness(statements, hypotheses)
    if is_about_any_law(defined):
        return glance(defined, settings, budget).verdict is Verdict.SUPPORTED
    relevant, others = defined.split()
    parts = [relevant, Claim(T.TRUE, others)] if others else [relevant]
    return all(satisfying(part, settings.seed, budget) is not None for part in parts)
