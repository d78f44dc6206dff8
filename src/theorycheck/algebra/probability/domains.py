"""What may be assumed inside an average: the hypotheses, the supports, and that it is defined."""

from __future__ import annotations

from collections.abc import Iterator

from theorycheck import terms as T
from theorycheck.algebra.probability.growth import gram_of
from theorycheck.algebra.probability.means import Averager
from theorycheck.algebra.probability.setting import Stuck, entry_law, in_order, randoms
from theorycheck.algebra.statements import assume, holds, relation
from theorycheck.algebra.words import tidy
from theorycheck.terms import Term
from theorycheck.terms.convexity import degree
from theorycheck.terms.domains import conditions

_NEED_FULL_RANK = {T.INVERSE, T.PSEUDO_INVERSE, T.DETERMINANT, T.RANK, T.MATRIX_POWER}


def is_event(hypothesis: Term) -> bool:
    """A hypothesis about a symbol with a named law says nothing about averages."""
    return any(map(T.has_named_law, hypothesis.free))


def support(x: Term) -> list[Term]:
    """Statements about the entries of a symbol that hold almost surely."""
    law = entry_law(x)
    if law.op not in T.FAMILIES or not law.is_scalar:
        return []
    family = T.FAMILIES[law.op]
    low, high = map(T.as_term, family.support(*law.args))
    below = T.LE if family.discrete else T.LT

    def statements(entry: Term) -> Iterator[Term]:
        yield from [below(low, entry)] if T.INFINITY not in T.subterms(low) else []
        yield from [below(entry, high)] if high is not T.INFINITY else []
        if law.op is T.RADEMACHER:
            yield T.EQ(entry * entry, 1)
        if law.op is T.BERNOULLI:
            yield T.EQ(entry * entry, entry)

    return list(T.for_every_entry(x, statements))


def at_every_entry(hypothesis: Term) -> list[Term]:
    """What follows for each entry of an i.i.d. vector from a hypothesis that is almost sure."""
    symbols = in_order(randoms(hypothesis))
    if len(symbols) != 1 or hypothesis.op not in (T.LE, T.LT, T.GE, T.GT):
        return []
    (x,), (small, large) = symbols, T.oriented(hypothesis).args
    law = x.args[0]
    if x.is_scalar or not x.is_vector or law.op is not T.ANY_LAW or not law.data.iid:
        return []
    if small is T.L_INFINITY(x) and not T.is_random(large):
        return list(T.for_every_entry(x, lambda entry: [T.ABS(entry) <= large]))

    def at(entry: Term) -> list[Term]:
        return [T.rewrite(hypothesis, lambda part: entry if part is x[1] else part)]

    stand_in = T.real("entry")
    return [] if T.is_random(at(stand_in)[0]) else list(T.for_every_entry(x, at))


def _has_a_density(averager: Averager, x: Term) -> bool:
    law = entry_law(x)
    if law.op is T.NORMAL:
        return holds(averager.algebra, T.SUCC(law.args[1], T.zeros(law.args[1].shape)))
    return law.op in T.FAMILIES and not T.FAMILIES[law.op].discrete


def _by_factors(condition: Term) -> list[Term]:
    """A random product is not zero just when no factor is."""
    if condition.op is T.NE and T.is_random(condition) and T.literal(condition.args[1]) == 0:
        product = condition.args[0]
        if product.op is T.MUL and all(factor.is_scalar for factor in product.args):
            return [part for factor in product.args for part in _by_factors(T.NE(factor, 0))]
    return [condition]


def enter(averager: Averager, *bodies: Term) -> list[Term]:
    """Assume that the bodies are almost surely defined, and give the unproved conditions for that.

    It raises `Stuck` if these cannot be said without a random symbol.
    """
    algebra, symbols = averager.algebra, in_order(randoms(*bodies))
    stated = (condition for body in bodies for condition in conditions(body))
    wanted = list(dict.fromkeys(part for condition in stated for part in _by_factors(condition)))
    needs = []

    def need(statement: Term) -> None:
        if not holds(algebra, statement):
            needs.append(statement)
        assume(algebra, [statement], "")

    for condition in wanted:
        if not T.is_random(condition):
            need(condition)
    assume(algebra, [fact for x in symbols for fact in support(x)], "the support of a law")
    for condition in filter(T.is_random, wanted):
        gram = condition.op is T.INVERTIBLE and gram_of(averager, algebra.matrix(condition.args[0]))
        if gram and _has_a_density(averager, gram[0]):
            need(T.dim_term(gram[1]) >= T.dim_term(gram[2]))
    if any(term.op in _NEED_FULL_RANK for term in T.subterms(*bodies)):
        _assume_full_rank(averager, symbols)
    if any(map(T.is_random, wanted)):
        spread = [x for x in symbols if x.is_vector and _has_a_density(averager, x)]
        assume(algebra, [x.T * x > 0 for x in spread if not x.is_scalar], "")
    for condition in filter(T.is_random, wanted):
        if not holds(algebra, condition):
            with averager.closed_forms_only():
                chance = tidy(
                    averager.probability(relation(algebra, condition), randoms(condition))
                )
            if chance.is_number and chance != 1:
                raise Stuck
            need(T.EQ(algebra.term(chance), 1))
        assume(algebra, [condition], "")
    return needs


def _assume_full_rank(averager: Averager, symbols: list[Term]) -> None:
    for x in symbols:
        if x.is_scalar or x.args[0].op is not T.IID or not _has_a_density(averager, x):
            continue
        for tall in (x, x.T):
            if averager.algebra.is_nonnegative(tall.shape.rows - tall.shape.cols):
                gram = tall.T * tall
                assume(averager.algebra, [T.INVERTIBLE(gram), T.DETERMINANT(gram) > 0], "")


def with_quadratics_solved(averager: Averager, term: Term) -> Term:
    """With a formula for each random minimiser of a strictly convex quadratic, as in ridge."""
    if not T.is_random(term) or term.op is T.RANDOM:
        return term
    if not term.op.bound:
        return term.with_args(with_quadratics_solved(averager, arg) for arg in term.args)
    if term.op is not T.ARGMIN or term.args[2] is not T.TRUE:
        return term
    algebra, (w, objective, _) = averager.algebra, term.args
    if not w.is_vector or degree(objective, w) != 2:
        return term
    origin = T.zeros(w.shape)
    curvature, slope = (
        algebra.canonical(op(w, objective, origin)) for op in (T.HESSIAN, T.DERIVATIVE)
    )
    if not holds(algebra, T.SUCC(curvature, T.zeros(curvature.shape))):
        return term
    averager.used("the minimiser of a strictly convex quadratic")
    return -(curvature**-1) * slope
