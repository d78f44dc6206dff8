"""Rules for derivatives, integrals, unspecified functions and sequences."""

from __future__ import annotations

from typing import Any

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra.normal import Algebra, rule
from theorycheck.algebra.statements import is_defined
from theorycheck.algebra.words import Combination, tidy
from theorycheck.terms import Term
from theorycheck.terms.differentials import NoDerivative, computed


@rule(T.DERIVATIVE, T.HESSIAN)
def _derivative(algebra: Algebra, term: Term, *args: Term) -> Combination | None:
    """x|x| has a derivative at 0 though |x| has none, so the rules must be shown to apply."""
    try:
        formula = computed(term)
    except NoDerivative:
        return None
    return algebra.matrix(formula) if is_defined(algebra, formula) else None


@rule(T.APPLY)
def _application(algebra: Algebra, term: Term, f: Term, x: Term) -> Any:
    return algebra.opaque(term.with_args([f, algebra.canonical(x)]))


@rule(T.MEMBER)
def _member(algebra: Algebra, term: Term, stack: Term, count: Term, index: Term) -> Any:
    return algebra.opaque(term.with_args([stack, count, algebra.canonical(index)]))


@rule(T.ITERATE)
def _iterate(
    algebra: Algebra, term: Term, t: Term, current: Term, step: Term, start: Term, index: Term
) -> Any:
    """Term k + 1 is one step from term k."""
    at = tidy(algebra.scalar(index))
    if at == 0:
        return algebra.matrix(start)
    offset, rest = at.as_coeff_Add()
    lowest = algebra.names.ranges.get(algebra.term(rest), (rest,))[0]
    if offset in range(1, 7) and algebra.is_nonnegative(lowest + offset - 1):
        before = algebra.term(at - 1)
        previous = term.with_args([t, current, step, start, before])
        return algebra.matrix(T.substitute(step, {t: before, current: previous}))
    return algebra.opaque(term.with_args([t, current, step, start, algebra.term(at)]))


@rule(T.INTEGRAL)
def _integral(algebra: Algebra, term: Term, x: Term, low: Term, high: Term, body: Term) -> Any:
    if not term.is_scalar:
        return None
    variable = T.fresh_like(x, *algebra.assumed, term)
    inner = algebra.fork()
    e = inner.scalar(T.substitute(body, {x: variable}))
    if any(a.term is not variable and variable in a.term.free for a in inner.names.atoms_in(e)):
        return None
    start, stop = algebra.scalar(low), algebra.scalar(high)
    budget = algebra.budget.share(2000)
    return scalars.closed_integral(e, inner.scalar(variable), start, stop, algebra.facts, budget)
