"""True claims are proved and false ones never are, even with the sampling filter switched off."""

import random

import mpmath
import pytest
import sympy as sp
from scalar_claims import CLAIMS, a, n, u, x, y
from support import without_doubts
from sympy import Abs, Eq, Max, Ne, Rational, exp, log, sqrt

from theorycheck.budget import Budget
from theorycheck.scalars import Fact, Signs, is_zero, prove, simplified
from theorycheck.scalars.facts import Comparison, satisfies
from theorycheck.scalars.polynomial import lemmas
from theorycheck.scalars.rewriting import domain
from theorycheck.scalars.sampling import Samples


def proves(goal, hypotheses=(), units=1500):
    return prove(goal, [Fact(h) for h in hypotheses], Budget(units)) is not None


@pytest.fixture
def unfiltered(monkeypatch):
    """Sampling would reject most false claims before any rule could go wrong on them."""
    monkeypatch.setattr(Samples, "breaks", lambda *_: False)
    with without_doubts():
        yield


@pytest.mark.parametrize("name", CLAIMS)
def test_a_true_claim_is_proved(name):
    hypotheses, claim, right, _ = CLAIMS[name]
    assert proves(claim(sp.S(right)), hypotheses)


UNFILTERED = random.Random(0).sample(list(CLAIMS), 30)


@pytest.mark.parametrize("name", CLAIMS)
def test_its_false_twin_is_not(name, request):
    if name in UNFILTERED:
        request.getfixturevalue("unfiltered")
    hypotheses, claim, _, wrong = CLAIMS[name]
    assert not proves(claim(sp.S(wrong)), hypotheses, units=50)


@pytest.mark.parametrize(
    ("goal", "domain_condition"),
    [
        (sqrt(x) >= 0, x >= 0),
        (x**-2 >= 0, Ne(x, 0)),
        (Eq((x + 1) / x, 1 + 1 / x), Ne(x, 0)),
        (Eq((1 + sqrt(x)) * (1 - sqrt(x)), 1 - x), x >= 0),
        (Eq(Abs(u) / (u + u**2), 1 / (1 + u)), u > 0),
        (log(x) <= x - 1, x > 0),
        (Eq(log(x**2), 2 * log(x)), x > 0),
        (Eq(sp.sinh(log(x)) * 2, x - 1 / x), x > 0),
        (x**y >= 0, x > 0),
        (u**x * u**-y >= 0, u > 0),
        (Eq(sp.gamma(x + 1), x * sp.gamma(x)), x > 0),
        (sp.asin(x) <= 2, Abs(x) <= 1),
    ],
)
def test_definedness_is_never_assumed(goal, domain_condition, unfiltered):
    assert proves(goal, [domain_condition])
    assert not proves(goal, units=100)


def test_simplifying_cancels_only_what_is_defined():
    assert simplified(Abs(x) / x, Signs([Fact(x > 0)])) == 1
    assert simplified(Abs(x) / x, Signs([Fact(x >= 0)])) != 1
    assert simplified(Max(x, 2) + log(a * x), Signs([Fact(x > 3)])) == x + log(a) + log(x)


def test_lemmas_need_no_calculus():
    assert prove(log(a) <= a - 1, [], Budget(200), calculus=False) == ["log x ≤ x − 1"]
    assert prove(log(1 + u) >= u - u**2 / 2, [], Budget(200), calculus=False) is None


def test_false_follows_only_from_a_contradiction():
    assert proves(sp.false, [x > y, y > x])
    assert not proves(sp.false, [x >= y, y >= x])


def test_signs():
    signs = Signs([Fact(n > x + 1), Fact(x >= 0), Fact(x * y > 1)])
    assert signs.positive(n - x - 1)
    assert signs.positive(y)
    assert signs.nonnegative(n - 2)
    assert not signs.positive(n - 2)
    assert not signs.nonzero(y - 1)
    assert signs.given(x < 1).positive(log(y))


def test_the_account_names_only_what_was_used():
    facts = [Fact(x <= y, "first"), Fact(y <= a, "second"), Fact(u <= x + 7 * a, "idle")]
    assert prove(exp(x) <= exp(a), facts, Budget(500))[:2] == ["first", "second"]
    assert prove(x <= a, facts, Budget(500)) == ["first", "second"]


def test_unknown_things_are_opaque_and_an_empty_budget_is_no_error():
    f = sp.Function("f")
    assert proves(f(x) ** 2 + 1 > 0)
    assert not proves(f(x) >= f(y))
    assert not proves(sp.Sum(x**n, (n, 1, 9)) >= 0)
    assert not proves(sp.Contains(x, sp.S.Integers))
    assert not proves(log(1 + u) <= u, units=0)
    assert not is_zero(sp.zoo * x, Signs())


def holds_numerically(formula, point):
    if not isinstance(formula, Comparison):
        join = all if formula.op == "and" else any
        return join(holds_numerically(part, point) for part in formula.parts)
    value = sp.S(formula.gap).xreplace(point).evalf(40)
    return satisfies(0 if abs(value) < 1e-35 else value, formula.op)


ALL_LEMMAS = [
    *((lemma, 1) for lemma in lemmas.LEMMAS),
    *((lemma, 2) for lemma in (*lemmas.PAIR_LEMMAS, lemmas.INVERSE_LEMMA)),
    *((lemma, 3) for lemma in lemmas.TRIPLE_LEMMAS),
]
NUMBERS = [
    Rational(k) for k in ("-3", "-1", "-1/3", "0", "0", "1/7", "1/2", "1", "1", "3/2", "2", "5/2")
]


@pytest.mark.parametrize(("lemma", "values"), ALL_LEMMAS, ids=lambda v: getattr(v, "name", ""))
def test_each_lemma_numerically(lemma, values):
    rng, checked = random.Random(0), 0
    width = 2 if lemma.function in (sp.Pow, sp.polygamma, sp.binomial) else 1
    functions = [exp, log] if lemma is lemmas.INVERSE_LEMMA else [lemma.function] * values
    for _ in range(400):
        shared = rng.choices(NUMBERS, k=width)
        groups = [
            [s if rng.random() < 0.6 else rng.choice(NUMBERS) for s in shared] for _ in functions
        ]
        terms = [f(*own, evaluate=False) for f, own in zip(functions, groups, strict=True)]
        arguments = [number for own in groups for number in own]
        if all(holds_numerically(c, {}) for c in (*map(domain, terms), lemma.when(*arguments))):
            assert holds_numerically(lemma.statement(*arguments), {}), arguments
            checked += 1
        if checked == 25:
            break
    assert checked >= 5


UNARY = [exp, log, sqrt, Abs, sp.tanh, sp.erf, sp.atan, sp.sin, sp.floor, sp.gamma]
UNARY += [lambda e: 1 / e, lambda e: e**2, lambda e: e**n, lambda e: e**a, lambda e: Max(e, 0)]
GRID = {x: NUMBERS, u: NUMBERS[3:], a: NUMBERS[5:], n: [sp.Integer(k) for k in (1, 2, 3)]}


def random_expression(rng, depth, leaves):
    if depth == 0:
        return rng.choice([*leaves, *leaves, sp.S.One, sp.Integer(2)])
    left = random_expression(rng, depth - 1, leaves)
    if rng.random() < 0.5:
        return rng.choice(UNARY)(left)
    right = random_expression(rng, rng.randrange(depth), leaves)
    return rng.choice([left + right, left - right, left * right])


def value(e, point):
    """In mpmath, with an awkward number standing for whatever is undefined."""
    if e.is_Atom:
        return mpmath.mpf(point.get(e, e).evalf(60))
    parts = [value(part, point) for part in e.args]
    if any(abs(part) > 1e4 or 0 < abs(part) < 1e-20 for part in parts):
        raise OverflowError
    own = {sp.Add: lambda *p: sum(p), sp.Mul: lambda *p: mpmath.fprod(p), sp.Pow: pow}
    own |= {Abs: abs, Max: max, sp.Min: min}
    if isinstance(e, sp.floor) and 0 < abs(parts[0] - mpmath.nint(parts[0])) < 1e-20:
        raise OverflowError
    try:
        found = (own.get(e.func) or getattr(mpmath, e.func.__name__))(*parts)
    except (ValueError, ZeroDivisionError):
        found = mpmath.inf
    return found if isinstance(found, mpmath.mpf) and mpmath.isfinite(found) else mpmath.mpf(-7.25)


def random_claims_proved(seed, count, units):
    rng, proved = random.Random(seed), 0
    for _ in range(count):
        leaves = rng.sample(list(GRID), rng.choice([1, 1, 2]))
        base = random_expression(rng, 2, leaves)
        gap = rng.choice(UNARY)(base) * rng.choice([1, -1]) + rng.choice(
            [base, -base, random_expression(rng, 2, leaves)]
        )
        hypothesis = rng.choice([sp.S.One, base, random_expression(rng, 1, leaves)])
        op = rng.choice([">", ">=", ">="])
        known = (
            sp.Add,
            sp.Mul,
            sp.Pow,
            sp.Symbol,
            sp.Rational,
            sp.NumberSymbol,
            Max,
            *UNARY[:2],
            *UNARY[3:10],
        )
        if not all(
            isinstance(p, known) for e in (gap, hypothesis) for p in sp.preorder_traversal(e)
        ):
            continue
        if prove(Comparison(gap, op), [Fact(Comparison(hypothesis, ">="))], Budget(units)) is None:
            continue
        proved += 1
        for _ in range(30):
            point = {symbol: rng.choice(options) for symbol, options in GRID.items()}
            try:
                with mpmath.workdps(50):
                    met, found = value(hypothesis, point) >= 0, value(gap, point)
            except OverflowError:
                continue
            assert not met or (found > -1e-30 and (found != 0 or op == ">=")), (
                gap,
                op,
                hypothesis,
                point,
            )
    return proved


def test_random_claims_that_are_proved_are_true(unfiltered):
    assert random_claims_proved(seed=0, count=25, units=40) >= 5
