"""Equations: compare normal forms, completing the rules as far as that takes."""

from __future__ import annotations

from itertools import product

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import Algebra, Combination, assume, holds, sums
from theorycheck.algebra.merging import merged
from theorycheck.algebra.statements import gap
from theorycheck.prove.goals import Account, Goal, joined, tactic
from theorycheck.prove.lemmas.minimisers import stationary
from theorycheck.scalars import is_zero

ROUNDS, OVERLAPS_A_ROUND = 12, 12


def _is_zero(algebra: Algebra, e: sp.Expr) -> bool:
    if any(map(sums.is_sum, algebra.names.atoms_in(e))):
        e = merged(algebra, e)
    return e == 0 or is_zero(e, algebra.signs)


def _vanishes(algebra: Algebra, difference: Combination) -> bool:
    if all(_is_zero(algebra, c) for _, c in difference):
        return True
    if all(size in range(1, 7) for size in difference.shape) and difference.shape != T.SCALAR:
        places = product(*([T.as_term(k + 1) for k in range(size)] for size in difference.shape))
        if all(_is_zero(algebra, sums.entry(algebra, difference, i, j)) for i, j in places):
            return True
    # An invertible factor changes nothing, and may cancel an inverse.
    for matrix, _ in list(algebra.inverses) if difference.shape != T.SCALAR else ():
        for first, second in ((matrix, difference), (difference, matrix)):
            if first.shape.cols == second.shape.rows and not algebra.times(first, second):
                return True
    return False


def _equations_used(algebra: Algebra) -> Account:
    """Rules do not record where they came from, so every hypothesis that gave one is cited."""
    structural = (T.EQ, T.SYMMETRIC, T.PREC, T.PRECEQ)
    return [name for s, name in algebra.assumed.items() if T.oriented(s).op in structural]


@tactic(10, share=0.25)
def by_normal_form(goal: Goal) -> Account | None:
    algebra, statement = goal.algebra, goal.statement
    if statement.op is not T.EQ:
        easy = not (statement.op in T.RELATIONS and statement.args[0].is_scalar)
        return ["the form of the matrix"] if easy and holds(algebra, statement) else None
    method = "algebra" if all(s.is_scalar for s in statement.free) else "matrix algebra"
    for _ in range(ROUNDS):
        if _vanishes(algebra, gap(algebra, statement)):
            return joined(method, [_methods(statement), _equations_used(algebra)])
        if not algebra.rules.complete(algebra, OVERLAPS_A_ROUND):
            break
    return None


_METHODS = {
    T.DERIVATIVE: "differentials",
    T.HESSIAN: "differentials",
    T.LIMIT: "the limit in closed form",
    T.INTEGRAL: "the integral in closed form",
    T.TRACE: "rotation under the trace",
}


def _methods(statement: T.Term) -> Account:
    return [_METHODS[term.op] for term in T.subterms(statement) if term.op in _METHODS]


@tactic(15)
def by_stationarity(goal: Goal) -> Account | None:
    algebra = goal.algebra
    if goal.statement.op is not T.EQ or goal.depth:
        return None
    algebra.matrix(goal.statement.args[0] - goal.statement.args[1])
    minimisers = [t for t in algebra.met if t.op is T.ARGMIN and t.free <= goal.statement.free]
    equations = [e for m in minimisers if (e := stationary(algebra, m)) is not None]
    if not equations:
        return None
    assume(algebra, equations, "the gradient vanishes at a minimiser")
    return by_normal_form(goal)


@tactic(40)
def entry_by_entry(goal: Goal) -> Account | None:
    """A matrix is zero if aᵀ M b is, for all a and b; that opens diagonal and tabulated letters."""
    statement = goal.statement
    if statement.op is not T.EQ or statement.args[0].is_scalar:
        return None
    difference = statement.args[0] - statement.args[1]
    a, b = (T.real(goal.algebra.names.fresh(), T.dim_term(size)) for size in difference.shape)
    tested = a.T * difference * b
    return goal.then(T.EQ(tested, 0))


def _has_minimiser(goal: Goal) -> bool:
    return any(term.op is T.ARGMIN for term in T.subterms(goal.statement))


# What is known of a minimiser is inequalities, so its distance comes before its entries.
@tactic(39, share=0.7, when=_has_minimiser)
@tactic(45, share=0.7, when=lambda goal: not _has_minimiser(goal))
def by_distance(goal: Goal) -> Account | None:
    statement = goal.statement
    if statement.op is not T.EQ or statement.args[0].is_scalar:
        return None
    return goal.then(T.FROBENIUS(statement.args[0] - statement.args[1]) ** 2 <= 0)


@tactic(19, share=0.5)
def by_value_of_limit(goal: Goal) -> Account | None:
    """An inequality about a limit, whose value is something that a hypothesis bounds."""
    statement = goal.statement
    limits = [side for side in statement.args if side.op is T.LIMIT and side.is_scalar]
    if goal.depth or statement.op not in (T.LE, T.LT) or len(limits) != 1:
        return None
    for hypothesis in [T.oriented(s) for s, name in goal.algebra.assumed.items() if name]:
        if hypothesis.op not in (T.LE, T.LT, T.NE):
            continue
        sides = hypothesis.args
        sizes = sides if sides[0].is_scalar else [T.FROBENIUS(sides[0] - sides[1])]
        for size in (size for size in sizes if not all(s.is_scalar for s in size.free)):
            value = size**2 if size.op in (T.L2, T.FROBENIUS) else size
            plain = statement.with_args(value if s is limits[0] else s for s in statement.args)
            steps = map(goal.then, (plain, T.EQ(limits[0], value)))
            if (account := joined("", steps)) is not None:
                return account
    return None


_EXTREMES = {
    T.LAMBDA_MAX: (0, False),
    T.LAMBDA_MIN: (1, False),
    T.SPECTRAL: (0, True),
    T.SIGMA_MAX: (0, True),
    T.SIGMA_MIN: (1, True),
}
"""The side of ≤ on which each is bounded through the Loewner order, and whether by its square."""


@tactic(35, share=0.6)
def by_loewner_order(goal: Goal) -> Account | None:
    """λ_max(A) ≤ c if A ⪯ cI, and ‖A‖ ≤ c if AᵀA ⪯ c²I with c ≥ 0; likewise from below."""
    for side, extreme in enumerate(goal.statement.args if goal.statement.op is T.LE else ()):
        if extreme.op in _EXTREMES and _EXTREMES[extreme.op][0] == side:
            a, bound, steps = extreme.args[0], goal.statement.args[1 - side], []
            if _EXTREMES[extreme.op][1]:
                # The Gram matrix on the wrong side has an eigenvalue 0, which only loses the proof.
                a, bound, steps = a.T * a, bound**2, [] if side else [bound >= 0]
            order = T.SUCCEQ if side else T.PRECEQ
            steps.append(order(a, bound * T.identity_like(a)))
            return joined("Rayleigh's principle", map(goal.then, steps))
    return None


@tactic(30, share=0.7)
def by_quadratic_form(goal: Goal) -> Account | None:
    statement = goal.statement
    if statement.op not in (T.PRECEQ, T.PREC) or statement.args[0].is_scalar:
        return None
    difference = statement.args[1] - statement.args[0]
    z = T.real(goal.algebra.names.fresh(), T.dim_term(difference.shape.rows))
    form, unit = z.T * difference * z, goal.assuming(z.T * z > 0)
    positive = form > 0 if statement.op is T.PREC else form >= 0
    symmetric = by_normal_form(Goal(goal.algebra, T.EQ(difference, difference.T), goal.depth))
    if symmetric is None:
        symmetric = goal.then(T.EQ(difference, difference.T))
    return None if symmetric is None else joined("the quadratic form", [goal.then(positive, unit)])
