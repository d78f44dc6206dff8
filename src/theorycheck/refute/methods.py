"""The numerical methods for what has no formula, and the makers of what is not an array."""

from __future__ import annotations

from typing import Any

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Result, Settings, Verdict
from theorycheck.evaluate import Solver, solvers
from theorycheck.refute.forms import is_about_any_law
from theorycheck.refute.functions import function_maker
from theorycheck.refute.plans import Plugin

PLUGINS: dict[T.Operator, Plugin] = {T.FUNCTION: function_maker}


def tables() -> tuple[dict[T.Operator, Solver], dict[T.Operator, Solver]]:
    """Solvers for floats, and for rigorous numbers."""
    from theorycheck.refute import simulation  # here, since it samples

    return (
        solvers.FLOAT_SOLVERS | simulation.FLOAT_SOLVERS,
        solvers.EXACT_SOLVERS | simulation.EXACT_SOLVERS,
    )


def laws() -> Any:
    from theorycheck.refute import laws

    return laws


def handed_over(claim: Claim, settings: Settings, budget: Budget) -> Result | None:
    """The result of a special method, if the claim needs one."""
    from theorycheck.refute import simulation  # here, since it samples

    if is_about_any_law(claim):
        return laws().search_laws(claim, settings, budget)
    if simulation.is_about_averages(claim):
        return simulation.test_averages(claim, settings, budget)
    if _needs_an_approach(claim):
        from theorycheck.refute.asymptotics import test_asymptotic  # here, since it samples

        result = test_asymptotic(claim, settings, budget)
        if result.verdict is Verdict.SUPPORTED and (f := _may_jump(claim)) is not None:
            return Result(Verdict.UNDECIDED, f"{f} may jump, and only continuous ones were tried")
        return result
    return None


def _may_jump(claim: Claim) -> T.Term | None:
    """A function on its way to a finite point, which nothing in the claim makes continuous."""
    parts = T.subterms(claim.statement, *claim.hypotheses)
    continuous = {
        part.args[0]
        for part in parts
        if (part.op is T.HAS_PROPERTY and part.data not in ("increasing", "decreasing"))
        or (part.op is T.APPLY and part.data > 0)
    }
    continuous.update(*(part.free for part in parts if part.op in (T.DERIVATIVE, T.HESSIAN)))
    for limit in T.subterms(claim.statement):
        if limit.op in (T.LIMIT, T.RATE) and T.INFINITY not in T.subterms(limit.args[1]):
            for call in T.subterms(limit):
                moves = call.op is T.APPLY and limit.args[0] in call.free
                if moves and call.args[0] not in continuous:
                    return call.args[0]
    return None


def _needs_an_approach(claim: Claim) -> bool:
    operators = {term.op for term in T.subterms(claim.statement)}
    return not operators.isdisjoint({T.LIMIT, T.RATE}) and operators.isdisjoint(T.AVERAGES)
