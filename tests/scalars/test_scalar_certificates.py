"""The lasso bounds, abstracted to scalars and buried in facts that do not matter."""

import random

import pytest
import sympy as sp
from sympy import Eq, Rational, sqrt

from theorycheck.budget import Budget
from theorycheck.scalars import Fact, Signs, abstract, prove
from theorycheck.scalars.facts import negation, normal_form
from theorycheck.scalars.polynomial.certificate import is_contradiction, refute
from theorycheck.scalars.polynomial.monomials import Polynomial
from theorycheck.scalars.polynomial.multipliers import UNIT, Orthant, Row

n, k = sp.symbols("n k", positive=True, integer=True)
lam, c = sp.symbols("lambda c", positive=True)
noise = sp.Symbol("noise", real=True)
NORMS = sp.symbols("fit dual d1 d2 on1 on2 off1 off2 hat1 star1 hat_on", nonnegative=True)
fit, dual, d1, d2, on1, on2, off1, off2, hat1, star1, hat_on = NORMS

LASSO = [
    Fact(fit**2 / (2 * n) - noise / n + lam * hat1 <= lam * star1, "optimality"),
    Fact(noise <= dual * d1, "Hölder"),
    Fact(-noise <= dual * d1, "Hölder"),
    Fact(lam >= 2 * dual / n, "choice of λ"),
    Fact(Eq(d1, on1 + off1), "decomposability"),
    Fact(Eq(hat1, hat_on + off1), "decomposability"),
    Fact(star1 <= hat_on + on1, "triangle"),
    Fact(on1 <= sqrt(k) * on2, "sparsity"),
    Fact(Eq(d2**2, on2**2 + off2**2), "Pythagoras"),
    Fact(on2 <= d2, "projection"),
    Fact(c * d2**2 <= fit**2 / (2 * n), "restricted eigenvalue"),
]


def buried(size):
    """Among the norm comparisons, triangle and Hölder inequalities of further vectors."""
    rng = random.Random(size)
    p = sp.Symbol("p", positive=True, integer=True)
    known = {"d": (d1, d2), "on": (on1, on2), "off": (off1, off2), "hat": (hat1,), "star": (star1,)}
    names = [*known, *(f"v{i}" for i in range(size // 40))]
    vectors = {v: [*sp.symbols(f"{v}_one {v}_two {v}_top", nonnegative=True)] for v in names}
    for name, norms in known.items():
        vectors[name][: len(norms)] = norms
    vectors["score"] = [*sp.symbols("score_one score_two", nonnegative=True), dual]
    extra = []
    for one, two, top in vectors.values():
        extra += [top <= two, two <= one, one <= sqrt(p) * two, two <= sqrt(p) * top]
        extra += [one <= p * top, two**2 <= one * top]
    while len(extra) < size:
        u, v, w = (vectors[name] for name in rng.sample(list(vectors), 3))
        if rng.random() < 0.6:
            for j in range(3):
                extra += [u[j] <= v[j] + w[j], v[j] <= u[j] + w[j], w[j] <= u[j] + v[j]]
        else:
            inner = sp.Symbol(f"<{u[0]}, {v[0]}>", real=True)
            extra += [way * inner <= u[j] * v[2 - j] for way in (1, -1) for j in range(3)]
    return [*LASSO, *(Fact(relation, "other") for relation in extra[:size])]


@pytest.mark.parametrize("size", [0, 360])
@pytest.mark.parametrize(
    ("left", "constant", "right"),
    [
        (off1 * lam, 3, on1 * lam),
        (d1, 4, sqrt(k) * d2),
        (d1**2, 16, k * d2**2),
        (d2, Rational(3, 2), lam * sqrt(k) / c),
        (d2**2, Rational(9, 4), lam**2 * k / c**2),
        (fit**2 / n, Rational(9, 2), lam**2 * k / c),
        (d1, 6, lam * k / c),
    ],
)
def test_lasso_bounds(left, constant, right, size):
    facts = buried(size)
    names = prove(left <= constant * right, facts, Budget(1000), calculus=False)
    assert names is not None
    assert "optimality" in names
    if size == 0:
        assert prove(left <= constant * right / 4, facts, Budget(150), calculus=False) is None


@pytest.mark.parametrize("size", [0, 30])
def test_a_linear_certificate_without_z3(size):
    facts = buried(size)
    signs = Signs(facts)
    for constant, is_true in ((Rational(3, 2), True), (Rational(7, 5), False)):
        denial = negation(normal_form(d2 <= constant * lam * sqrt(k) / c))
        names = refute(abstract(facts, signs, denial), Budget(2000))
        assert (names is not None) == is_true


def test_a_false_bound_among_many_facts():
    assert prove(d2 <= lam * sqrt(k) / c / 4, buried(120), Budget(1000)) is None


@pytest.mark.parametrize("needed", ["optimality", "choice of λ", "sparsity", "triangle"])
def test_the_cone_bound_needs_its_hypotheses(needed):
    facts = [fact for fact in LASSO if fact.name != needed]
    assert prove(d1 <= 4 * sqrt(k) * d2, facts, Budget(300), calculus=False) is None


def test_the_checker_rejects_each_kind_of_bad_certificate():
    x = ((0, 1),)
    negative = Row(-Polynomial.variable(0), ">")
    nonnegative, anything = Orthant(frozenset([0]), frozenset()), Orthant(frozenset(), frozenset())
    steps = [(negative, ()), (UNIT, x)]
    assert is_contradiction(steps, [1, 1], nonnegative)
    assert not is_contradiction(steps, [1, 1], anything)
    assert not is_contradiction(steps, [1, 2], nonnegative)
    assert not is_contradiction(steps, [0, 0], nonnegative)
    assert not is_contradiction([(UNIT, ()), (UNIT, ())], [1, -1], nonnegative)
    assert not is_contradiction([(Row(negative.gap, ">="), ()), (UNIT, x)], [1, 1], nonnegative)
    assert not is_contradiction([(negative, ((0, -1),)), (UNIT, ())], [1, 1], nonnegative)
