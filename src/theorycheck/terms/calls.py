"""The value of a defined function. Substitution alone would reach too far in two ways.

The data keep their law: with X ~ N(m, 1) and L(m) = (X - m)², L(0) is about that same X. And a mean
does not average over the argument: the risk R(w) at an estimate is as random as the estimate.
"""

from __future__ import annotations

from collections.abc import Mapping

from theorycheck.terms.binding import free_symbols, rewrite, substitute, subterms
from theorycheck.terms.calculus import DERIVATIVE, HESSIAN
from theorycheck.terms.indexed import is_whole
from theorycheck.terms.laws import RANDOM, has_named_law, is_random
from theorycheck.terms.node import Term, TermError
from theorycheck.terms.probability import (
    AVERAGES,
    CONDITIONAL_MEAN,
    DISTRIBUTED,
    INDEPENDENT,
    MEAN,
    PROBABILITY,
    conditional_covariance,
    conditional_probability,
)

_ABOUT_LAWS = AVERAGES | {CONDITIONAL_MEAN, DISTRIBUTED, INDEPENDENT}


def averages_in(*terms: Term) -> list[Term]:
    """The parts that bind their random symbols."""
    return [term for term in subterms(*terms) if term.op in _ABOUT_LAWS]


def called(body: Term, values: Mapping[Term, Term]) -> Term:
    """`body` with `values` for its parameters."""
    changed = {old: new for old, new in values.items() if old is not new}
    for symbol in subterms(*averages_in(body)):
        if symbol.op is RANDOM and symbol in changed:
            raise TermError(f"the function averages over {symbol}, so nothing can take its place")
    body = _holding(body, {symbol: value for symbol, value in changed.items() if is_random(value)})
    parameters = [symbol for symbol in changed if not is_whole(symbol)]
    data = [symbol for symbol in _drawn(body) if not symbol.free.isdisjoint(parameters)]
    return substitute(body, {symbol: symbol for symbol in data} | changed)


def _drawn(*terms: Term) -> list[Term]:
    return [symbol for symbol in free_symbols(*terms) if symbol.op is RANDOM]


def _holding(body: Term, values: Mapping[Term, Term]) -> Term:
    """`body`, with each average that depends on these parameters conditional on their values."""
    if not values:
        return body
    held, varying = _drawn(*values.values()), set(values)
    for term in reversed(subterms(body)):
        if term.op in (DERIVATIVE, HESSIAN) and not varying.isdisjoint(term.args[2].free):
            varying.add(term.args[0])

    if not any(symbol.op is RANDOM for symbol in subterms(*averages_in(body))):
        return body  # as in E[(a - m)²] at an estimate: a mean can only be over the argument

    def conditional(term: Term) -> Term:
        if term.op not in _ABOUT_LAWS or varying.isdisjoint(term.free):
            return term
        own = [symbol for symbol in subterms(term) if symbol.op is RANDOM]
        unspecified = not all(map(has_named_law, own)) and not all(map(has_named_law, held))
        shared = not own or not set(own).isdisjoint(held)
        if unspecified or shared or term.op in (DISTRIBUTED, INDEPENDENT):
            raise TermError(
                f"{term} at an argument that depends on {held[0]} has two readings: "
                "define the function with an independent copy, or write out the mean"
            )
        if term.op in (MEAN, CONDITIONAL_MEAN):
            return CONDITIONAL_MEAN(*term.args, *held)
        if term.op is PROBABILITY:
            return conditional_probability(term.args[0], *held)
        return conditional_covariance(term.args[0], term.args[-1], *held)

    return rewrite(body, conditional)
