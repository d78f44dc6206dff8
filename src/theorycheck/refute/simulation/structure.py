"""What the form of an average tells: its integrand, its symbols, and smaller ones that serve.

A body that sees a random vector only through its sum, or a centred Gaussian one only through its
length or its maximum, has the same law with that statistic drawn directly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from theorycheck import terms as T
from theorycheck.terms import convexity

Coefficients = list[T.Term]
"""Of a polynomial, from the constant term up."""


def integrand(average: T.Term) -> T.Term:
    """The quantity whose mean the average is."""
    if average.op is T.PROBABILITY:
        return T.INDICATOR(average.args[0])
    if average.op is T.MEAN:
        return average.args[0]
    first, second = (x - T.MEAN(x) for x in (average.args[0], average.args[-1]))
    return first * (second if second.is_scalar else second.T)


def random_symbols(*terms: T.Term) -> list[T.Term]:
    """Each comes after those that its law depends on."""
    return [symbol for symbol in T.free_symbols(*terms) if symbol.op is T.RANDOM]


def averages(*terms: T.Term) -> list[T.Term]:
    return [term for term in T.subterms(*terms) if term.op in T.AVERAGES]


def _multiple_of(array: T.Term, constant: T.Operator) -> T.Term | None:
    """The scalar c, if `array` is written as c times the identity, or times a vector of ones."""
    if array.op is constant:
        return T.as_term(1)
    if array.op is T.ZEROS:
        return T.as_term(0)
    if array.op is T.DIV and (factor := _multiple_of(array.args[0], constant)) is not None:
        return factor / array.args[1]
    if array.op is T.MUL:
        for scalar, rest in (array.args, array.args[::-1]):
            if scalar.is_scalar and (factor := _multiple_of(rest, constant)) is not None:
                return scalar if rest.op is constant else scalar * factor
    return None


def entry_law(law: T.Term) -> T.Term | None:
    """The law of each entry, if the entries are independent and alike."""
    if law.op is T.IID:
        return law.args[0]
    if law.op not in T.FAMILIES:
        return None
    if law.is_scalar:
        return law
    mean, variance = _multiple_of(law.args[0], T.ONES), _multiple_of(law.args[1], T.IDENTITY)
    return None if mean is None or variance is None else T.NORMAL(mean, variance)


def plain_law(symbol: T.Term) -> T.Term:
    """The law of an entry if that says all, and else the law of the whole."""
    law = entry_law(symbol.args[0])
    return symbol.args[0] if law is None else law


def is_gaussian(symbol: T.Term) -> bool:
    """Whether it is normal with parameters that are not random."""
    return plain_law(symbol).op is T.NORMAL and not T.is_random(symbol.args[0])


def is_discrete(term: T.Term) -> bool:
    """Whether it is a random symbol whose named law lives on the integers."""
    return T.has_named_law(term) and T.FAMILIES[plain_law(term).op].discrete


def _product(a: Coefficients, b: Coefficients) -> Coefficients:
    pairs = [(i + j, x * y) for i, x in enumerate(a) for j, y in enumerate(b)]
    groups = ([term for power, term in pairs if power == k] for k in range(len(a) + len(b) - 1))
    return [sum(group[1:], group[0]) for group in groups]


def coefficients(term: T.Term, x: T.Term, moves: Callable[[T.Term], bool]) -> Coefficients | None:
    """A scalar as a polynomial in `x` of degree 2 at most, if no coefficient `moves`."""
    if term is x:
        return [T.as_term(0), T.as_term(1)]
    if not moves(term):
        return [term]
    if term.op not in (T.ADD, T.SUB, T.NEG, T.MUL, T.DIV, T.POW):
        return None
    parts = [coefficients(arg, x, moves) if arg.is_scalar else None for arg in term.args]
    a, b = parts[0], parts[-1]
    if a is None or b is None:
        return None
    if term.op is T.NEG:
        return [-c for c in a]
    if term.op is T.DIV:
        return [c / b[0] for c in a] if len(b) == 1 else None
    if term.op is T.POW:
        return _product(a, a) if T.literal(term.args[1]) == 2 and len(a) == 2 else None
    if term.op is T.MUL:
        return _product(a, b) if len(a) + len(b) <= 4 else None
    padded = (part + [T.as_term(0)] * (max(len(a), len(b)) - len(part)) for part in (a, b))
    return [term.op(p, q) for p, q in zip(*padded, strict=True)]


_LAW_OF_SUM: dict[T.Operator, Callable[..., T.Term]] = {
    T.BERNOULLI: T.BINOMIAL_LAW,
    T.BINOMIAL_LAW: lambda n, trials, q: T.BINOMIAL_LAW(n * trials, q),
    T.POISSON: lambda n, rate: T.POISSON(n * rate),
    T.NORMAL: lambda n, mean, variance: T.NORMAL(n * mean, n * variance),
    T.EXPONENTIAL: T.GAMMA_LAW,
    T.GAMMA_LAW: lambda n, k, rate: T.GAMMA_LAW(n * k, rate),
    T.CHI_SQUARED: lambda n, k: T.CHI_SQUARED(n * k),
}

_Rule = Callable[[T.Term], T.Term | None]


def _summand(term: T.Term, x: T.Term) -> Coefficients | None:
    """The polynomial f, if `term` is the sum of f(x_i) over all entries of `x`."""
    zero, one, n = T.as_term(0), T.as_term(1), T.dim_term(x.shape.rows)
    if term.op is T.SUM and term.is_scalar and term.args[1] is one and term.args[2] is n:
        i = term.args[0]
        return coefficients(term.args[3], x[i], lambda part: x in part.free or i in part.free)
    for other, polynomial in ((T.ONES(n), [zero, one]), (x, [zero, zero, one])):
        if term in (T.INNER(x, other), T.INNER(other, x), x.T * other, other.T * x):
            return polynomial
    return None


def _statistics(x: T.Term, law: T.Term) -> Iterator[_Rule]:
    """Rules that each rewrite the uses of one statistic of `x`, with a new symbol for it."""
    n, name = T.dim_term(x.shape.rows), T.name_of(x)

    def by_sum(total: T.Term) -> _Rule:
        def rule(term: T.Term) -> T.Term | None:
            f = _summand(term, x)
            return n * f[0] + f[1] * total if f is not None and len(f) == 2 else None

        return rule

    def by_maximum(of: Callable[[T.Term], T.Term], level: T.Term, *spellings: T.Term) -> _Rule:
        def rule(term: T.Term) -> T.Term | None:
            i = term.args[0] if term.op is T.MAX_OVER else None
            if term in spellings or (i is not None and term is T.MAX_OVER(i, 1, n, of(x[i]))):
                return -(T.SQRT(law.args[1]) * T.NORMAL_QUANTILE(level))
            return None

        return rule

    if law.op is T.RADEMACHER:
        heads = T.random(rf"\#\{{{name}_i = 1\}}", T.BINOMIAL_LAW(n, T.as_term(1) / 2))
        yield by_sum(2 * heads - n)
    if law.op in _LAW_OF_SUM:
        yield by_sum(T.random(rf"\sum_i {name}_i", _LAW_OF_SUM[law.op](n, *law.args)))
    if law.op is T.NORMAL and T.literal(law.args[0]) == 0:
        squares = law.args[1] * T.random(rf"\chi^2({name})", T.CHI_SQUARED(n))

        def by_length(term: T.Term) -> T.Term | None:
            if term is T.L2(x):
                return T.SQRT(squares)
            sum_of_squares = term.op is T.SUM and term is T.SUM(
                term.args[0], 1, n, x[term.args[0]] ** 2
            )
            return squares if sum_of_squares or term in (x.T * x, T.INNER(x, x)) else None

        yield by_length

        # The least of n uniform draws is Beta(1, n).
        least = T.random(rf"\min_i \Phi(-{name}_i)", T.BETA(1, n))
        yield by_maximum(lambda entry: entry, least)
        yield by_maximum(T.ABS, least / 2, T.L_INFINITY(x))


def _rewritten(term: T.Term, x: T.Term, rule: _Rule) -> T.Term:
    """Inner averages and the laws of other symbols keep their own `x`."""
    done: dict[T.Term, T.Term] = {}

    def visit(node: T.Term) -> T.Term:
        if x not in node.free or node.op in (T.RANDOM, T.CONDITIONAL_MEAN):
            return node
        if node not in done:
            new = rule(node)
            done[node] = node.with_args(map(visit, node.args)) if new is None else new
        return done[node]

    return visit(term)


@lru_cache(maxsize=256)
def reduced(body: T.Term) -> T.Term:
    """A term with the same law, in which statistics stand for whole vectors where they can."""
    for x in random_symbols(body):
        law = entry_law(x.args[0])
        if law is not None and x.is_vector and not x.is_scalar:
            smaller = (_rewritten(body, x, rule) for rule in _statistics(x, law))
            body = next((term for term in smaller if x not in term.free), body)
    return body


def degree(term: T.Term, symbols: Iterable[T.Term]) -> float:
    """A bound on its degree as a polynomial in all the symbols at once: infinite if it is none."""
    scale = T.fresh_like(T.real("t"), term)
    return convexity.degree(T.substitute(term, {x: scale * x for x in symbols}), scale)
