"""What laws imply without its being stated: the ranges of their parameters and of their values."""

from __future__ import annotations

from collections.abc import Iterator

from theorycheck import terms as T


def law_conditions(*terms: T.Term) -> Iterator[T.Term]:
    """That the parameters of every law make sense, unless they are bound or are averaged out."""
    free = frozenset().union(*(term.free for term in terms))
    for part in T.subterms(*terms):
        if part.kind is T.Kind.LAW or (part.op is T.SYMBOL and part in free):
            yield from (condition for condition in part.domain() if condition.free <= free)


def scalar_law(symbol: T.Term) -> T.Term:
    """The law of each entry, or of the whole of a Gaussian vector."""
    law = symbol.args[0]
    return law.args[0] if law.op is T.IID else law


def support_conditions(symbol: T.Term) -> Iterator[T.Term]:
    """Where a random symbol with a named law can land, but for a set of probability zero."""
    law = scalar_law(symbol)
    if law.op is T.NORMAL:
        mean, covariance = law.args
        if law.is_scalar:
            yield from T.for_every_entry(symbol, lambda x: [T.OR(covariance > 0, T.EQ(x, mean))])
        else:
            yield T.EQ(covariance * (T.PSEUDO_INVERSE(covariance) * (symbol - mean)) + mean, symbol)
        return
    family = T.FAMILIES[law.op]
    low, high = map(T.as_term, family.support(*law.args))

    def conditions(x: T.Term) -> Iterator[T.Term]:
        order = T.LE if family.discrete else T.LT
        if T.INFINITY not in low.args:
            yield order(low, x)
        if high is not T.INFINITY:
            yield order(x, high)
        if family.discrete:
            yield T.IS_INTEGER(x)
            yield family.density(x, *law.args) > 0

    yield from T.for_every_entry(symbol, conditions)
