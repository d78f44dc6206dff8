"""The numerical methods for what has no formula, and the makers of what is not an array.

The packages for laws, averages and functions are imported where they are called: they sample in
their turn, and most claims need none of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Result, Settings, Verdict
from theorycheck.evaluate import Solver, solvers
from theorycheck.refute import forms
from theorycheck.refute.draws import Maker


def _by_named_laws(scope: Any, term: T.Term) -> Any:
    from theorycheck.refute.simulation.exact import SOLVERS

    return SOLVERS[term.op](scope, term)


_OF_LAWS: dict[T.Operator, Solver] = dict.fromkeys(
    (*T.AVERAGES, T.CONDITIONAL_MEAN, T.INDEPENDENT), _by_named_laws
)


def tables() -> tuple[dict[T.Operator, Solver], dict[T.Operator, Solver]]:
    """Solvers for floats, and for rigorous numbers."""
    return solvers.FLOAT_SOLVERS | _OF_LAWS, solvers.EXACT_SOLVERS | _OF_LAWS


def function_steps(
    symbols: Sequence[T.Term], hypotheses: Sequence[T.Term]
) -> list[tuple[str, Maker]]:
    """One construction for all the unspecified functions, if there are any."""
    if not (functions := [symbol for symbol in symbols if symbol.op is T.FUNCTION]):
        return []
    from theorycheck.refute.functions.building import function_maker

    theirs = [h for h in hypotheses if not h.free.isdisjoint(functions)]
    return [(T.FUNCTION.name, function_maker(functions, theirs))]


def among_laws(claim: Claim, settings: Settings, budget: Budget, brief: bool = False) -> Result:
    from theorycheck.refute.laws.search import search_laws

    return search_laws(claim, settings, budget, brief)


def handed_over(claim: Claim, settings: Settings, budget: Budget) -> Result | None:
    """The result of a special method, if the claim needs one."""
    statement = claim.statement
    if forms.is_about_any_law(claim):
        return among_laws(claim, settings, budget)
    has_averages = statement.op is not T.LESSSIM and forms.has_any(statement, T.AVERAGES)
    if has_averages or statement.op is T.DISTRIBUTED:
        from theorycheck.refute.simulation.choice import test_averages

        return test_averages(claim, settings, budget)
    if _needs_an_approach(claim):
        from theorycheck.refute.asymptotics import test_asymptotic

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
