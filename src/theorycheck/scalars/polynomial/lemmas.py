"""Named inequalities about the transcendental functions, instantiated on the terms present."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import TYPE_CHECKING

import sympy as sp
from sympy import (
    atan,
    binomial,
    ceiling,
    cos,
    cosh,
    erf,
    exp,
    floor,
    gamma,
    log,
    pi,
    polygamma,
    sin,
    sqrt,
    tanh,
)

from theorycheck.scalars.facts import (
    FALSE,
    TRUE,
    Formula,
    all_of,
    any_of,
    at_most,
    below,
    equal,
    implies,
)
from theorycheck.scalars.rewriting import is_integer

if TYPE_CHECKING:
    from theorycheck.scalars.signs import Signs

MOST_PAIRS = 15
MOST_TRIPLES = 4
HALF = sp.S.Half


@dataclass(frozen=True)
class Lemma:
    """A statement about the arguments of `function`, wherever that is defined and `when` holds."""

    name: str
    function: type
    statement: Callable[..., Formula]
    when: Callable[..., Formula] = lambda *_: TRUE


def _between(low: sp.Expr, x: sp.Expr, high: sp.Expr) -> Formula:
    return all_of(at_most(low, x), at_most(x, high))


def _same_order(x: sp.Expr, y: sp.Expr, image_x: sp.Expr, image_y: sp.Expr) -> Formula:
    return any_of(
        all_of(below(x, y), below(image_x, image_y)),
        all_of(below(y, x), below(image_y, image_x)),
        all_of(equal(x, y), equal(image_x, image_y)),
    )


def _tail_bounds(x: sp.Expr) -> Formula:
    density = exp(-(x**2)) / sqrt(pi)
    return _between(2 * x * density / (2 * x**2 + 1), 1 - erf(x), density / x)


def _integral(k: sp.Expr) -> Formula:
    """An integer lies in none of the gaps near zero, where a relaxation to reals loses most."""
    return all_of(*(any_of(at_most(k, j), at_most(j + 1, k)) for j in (-1, 0, 1)))


def _largest_fraction(x: sp.Expr) -> sp.Expr:
    """A bound on the distance from x to the next integer on either side."""
    top, bottom = x.as_numer_denom()
    return 1 - 1 / bottom if is_integer(top) and bottom.is_Integer else sp.S.One


def _counts(n: sp.Expr, k: sp.Expr, least: int) -> Formula:
    return _between(least, k, n) if is_integer(n) and is_integer(k) else FALSE


LEMMAS = (
    Lemma(
        "rounding",
        floor,
        lambda x: all_of(_integral(floor(x)), at_most(x - floor(x), _largest_fraction(x))),
    ),
    Lemma(
        "rounding",
        ceiling,
        lambda x: all_of(_integral(ceiling(x)), at_most(ceiling(x) - x, _largest_fraction(x))),
    ),
    Lemma(
        "1 ≤ C(n, k) ≤ 2ⁿ",
        binomial,
        lambda n, k: _between(1, binomial(n, k), 2**n),
        lambda n, k: _counts(n, k, 0),
    ),
    Lemma(
        "(n/k)ᵏ ≤ C(n, k) ≤ (en/k)ᵏ",
        binomial,
        lambda n, k: _between((n / k) ** k, binomial(n, k), (sp.E * n / k) ** k),
        lambda n, k: _counts(n, k, 1),
    ),
    Lemma("1 + x ≤ exp x", exp, lambda x: at_most(1 + x, exp(x))),
    Lemma("1 + x ≤ exp x", exp, lambda x: at_most((1 - x) * exp(x), 1)),
    Lemma("exp is increasing", exp, lambda x: _same_order(0, x, 1, exp(x))),
    Lemma("log x ≤ x − 1", log, lambda x: _between(1 - 1 / x, log(x), x - 1)),
    Lemma("cosh x ≤ exp(x²/2)", cosh, lambda x: at_most(cosh(x), exp(x**2 / 2))),
    Lemma("|tanh x| ≤ |x|", tanh, lambda x: at_most(tanh(x) ** 2, x**2)),
    Lemma("|sin x| ≤ |x|", sin, lambda x: at_most(sin(x) ** 2, x**2)),
    Lemma("1 − x²/2 ≤ cos x", cos, lambda x: at_most(1 - x**2 / 2, cos(x))),
    Lemma("|arctan x| ≤ |x|", atan, lambda x: _between(0, x * atan(x), x**2)),
    Lemma("sin x ≥ 0 on [0, π]", sin, lambda x: at_most(0, sin(x)), lambda x: _between(0, x, pi)),
    Lemma(
        "cos x > 0 on (−π/2, π/2)",
        cos,
        lambda x: below(0, cos(x)),
        lambda x: all_of(below(-pi / 2, x), below(x, pi / 2)),
    ),
    Lemma(
        "Gaussian tail bound",
        erf,
        lambda x: at_most(1 - erf(x), exp(-(x**2))),
        lambda x: at_most(0, x),
    ),
    Lemma("Mills' ratio", erf, _tail_bounds, lambda x: below(0, x)),
    Lemma(
        "Bernoulli's inequality",
        sp.Pow,
        lambda x, p: at_most(1 + p * (x - 1), x**p),
        lambda x, p: all_of(at_most(0, x), any_of(at_most(1, p), at_most(p, 0))),
    ),
    Lemma(
        "Bernoulli's inequality",
        sp.Pow,
        lambda x, p: at_most(x**p, 1 + p * (x - 1)),
        lambda x, p: all_of(at_most(0, x), _between(0, p, 1)),
    ),
    Lemma(
        "1 + x ≤ exp x",
        sp.Pow,
        lambda x, p: at_most(x**p, exp(p * (x - 1))),
        lambda x, p: all_of(at_most(0, x), at_most(0, p)),
    ),
    Lemma(
        "powers of a number in [−1, 1]",
        sp.Pow,
        lambda x, p: at_most((x**p) ** 2, x**2),
        lambda x, p: all_of(_between(-1, x, 1), at_most(1, p)),
    ),
    Lemma(
        "bounds on the digamma function",
        polygamma,
        lambda k, x: _between(log(x) - 1 / x, polygamma(k, x), log(x) - 1 / (2 * x)),
        lambda k, x: equal(k, 0),
    ),
    Lemma(
        "bounds on the trigamma function",
        polygamma,
        lambda k, x: _between(1 / x + 1 / (2 * x**2), polygamma(k, x), 1 / x + 1 / x**2),
        lambda k, x: equal(k, 1),
    ),
)

# These take the arguments of two values of one function, and hold in either order.
PAIR_LEMMAS = (
    Lemma("exp is increasing", exp, lambda x, y: _same_order(x, y, exp(x), exp(y))),
    Lemma("exp is convex", exp, lambda x, y: at_most(exp(x) * (1 + y - x), exp(y))),
    Lemma("log is concave", log, lambda x, y: at_most(log(y) - log(x), y / x - 1)),
    Lemma("erf is increasing", erf, lambda x, y: _same_order(x, y, erf(x), erf(y))),
    Lemma("arctan is increasing", atan, lambda x, y: _same_order(x, y, atan(x), atan(y))),
    Lemma(
        "arctan is 1-Lipschitz", atan, lambda x, y: at_most((atan(x) - atan(y)) ** 2, (x - y) ** 2)
    ),
    Lemma(
        "tanh is 1-Lipschitz", tanh, lambda x, y: at_most((tanh(x) - tanh(y)) ** 2, (x - y) ** 2)
    ),
    Lemma("sin is 1-Lipschitz", sin, lambda x, y: at_most((sin(x) - sin(y)) ** 2, (x - y) ** 2)),
    Lemma("cos is 1-Lipschitz", cos, lambda x, y: at_most((cos(x) - cos(y)) ** 2, (x - y) ** 2)),
    Lemma(
        "powers are increasing",
        sp.Pow,
        lambda x, p, y, q: _same_order(x, y, x**p, y**q),
        lambda x, p, y, q: all_of(equal(p, q), below(0, p), at_most(0, x), at_most(0, y)),
    ),
    Lemma(
        "powers of a number in [0, 1] decrease",
        sp.Pow,
        lambda x, p, y, q: implies(at_most(p, q), at_most(y**q, x**p)),
        lambda x, p, y, q: all_of(equal(x, y), _between(0, x, 1)),
    ),
    Lemma(
        "powers of a number above 1 increase",
        sp.Pow,
        lambda x, p, y, q: implies(at_most(p, q), at_most(x**p, y**q)),
        lambda x, p, y, q: all_of(equal(x, y), at_most(1, x)),
    ),
    Lemma(
        "Wendel's inequality",
        gamma,
        lambda x, y: _between(x * gamma(x) / y ** (1 + x - y), gamma(y), x ** (y - x) * gamma(x)),
        lambda x, y: _between(0, y - x, 1),
    ),
    Lemma(
        "Watson's bounds on a gamma ratio",
        gamma,
        lambda x, y: _between(
            (x - HALF**2) * gamma(x) ** 2, gamma(y) ** 2, x**2 / (x + HALF**2) * gamma(x) ** 2
        ),
        lambda x, y: equal(y, x + HALF),
    ),
    Lemma(
        "the second-order bound on a gamma ratio",
        gamma,
        lambda x, y: at_most((8 * x - 1) ** 2 * gamma(x) ** 2, 64 * x * gamma(y) ** 2),
        lambda x, y: all_of(equal(y, x + HALF), at_most(1, 8 * x)),
    ),
    Lemma(
        "the gamma function increases beyond 2",
        gamma,
        lambda x, y: at_most(gamma(x), gamma(y)),
        lambda x, y: _between(2, x, y),
    ),
)


def _under_a_sum(*arguments: sp.Expr) -> Formula:
    x, p, y, q, z, r = arguments
    return all_of(equal(p, q), equal(p, r), at_most(0, x), at_most(0, y), _between(0, z, x + y))


TRIPLE_LEMMAS = (
    Lemma(
        "convexity of powers",
        sp.Pow,
        lambda x, p, y, q, z, r: at_most(z**r, 2 ** (p - 1) * (x**p + y**q)),
        lambda *own: all_of(at_most(1, own[1]), _under_a_sum(*own)),
    ),
    Lemma(
        "concave powers are subadditive",
        sp.Pow,
        lambda x, p, y, q, z, r: at_most(z**r, x**p + y**q),
        lambda *own: all_of(_between(0, own[1], 1), _under_a_sum(*own)),
    ),
)

# Links between the two functions: the arguments are those of an exponential and a logarithm.
INVERSE_LEMMA = Lemma(
    "exp and log are inverse", exp, lambda x, y: _same_order(x, log(y), exp(x), y)
)


def instances(applications: Sequence[sp.Expr], signs: Signs) -> Iterator[tuple[str, Formula]]:
    """Instances on defined function values. A lemma is used only if its condition is proved."""
    arguments: dict[type, list[tuple[sp.Expr, ...]]] = {}
    for e in applications:
        if not (e.is_Pow and e.exp.is_Rational):
            arguments.setdefault(e.func, []).append(e.args)
        if e.is_Pow and not e.exp.is_Rational and signs.positive(e.base):
            arguments.setdefault(exp, []).append((e.exp * log(e.base),))
            arguments.setdefault(log, []).append((e.base,))
    arguments = {function: list(dict.fromkeys(found)) for function, found in arguments.items()}

    candidates = [
        (lemma, own)
        for lemma in LEMMAS
        for own in arguments.get(lemma.function, ())
        if any(argument.free_symbols for argument in own)
    ]
    for lemma in PAIR_LEMMAS:
        for a, b in islice(combinations(arguments.get(lemma.function, ()), 2), MOST_PAIRS):
            candidates.extend([(lemma, a + b), (lemma, b + a)])
    for lemma in TRIPLE_LEMMAS:
        for a, b, c in islice(combinations(arguments.get(lemma.function, ()), 3), MOST_TRIPLES):
            candidates.extend((lemma, own) for own in (a + b + c, a + c + b, b + c + a))
    mixed = [a + b for a in arguments.get(exp, ()) for b in arguments.get(log, ())]
    candidates.extend((INVERSE_LEMMA, own) for own in mixed[:MOST_PAIRS])
    for lemma, own in candidates:
        if signs.holds(lemma.when(*own)):
            yield lemma.name, lemma.statement(*own)
