"""Each lemma against the falsifier's explicit functions, and the check of a certificate."""

import pytest
import sympy as sp

from theorycheck import refute
from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Settings, Verdict
from theorycheck.prove.functions import classes
from theorycheck.prove.functions.forms import Problem, is_certificate
from theorycheck.prove.lemma import Lemma
from theorycheck.prove.sequences.averages import least_term
from theorycheck.scalars import Fact, Signs

f, g, i = T.function("f", 2), T.function("g"), T.integer("i")
x, y, points, weights = T.real("x", 2), T.real("y", 2), T.real("X", 2, 3), T.real("q", 3)
a, b, L, mu = map(T.real, ("a", "b", "L", r"\mu"))
convex, concave = (T.HAS_PROPERTY(f, data=name) for name in ("convex", "concave"))
smooth, strong = T.HAS_PROPERTY(f, L, data="smooth"), T.HAS_PROPERTY(f, mu, data="strongly convex")
rising, falling = (T.HAS_PROPERTY(g, data=name) for name in ("increasing", "decreasing"))
least = T.ARGMIN(y, classes.value(f, y), T.TRUE, data="")
PAIRS = [(convex, smooth), (strong, smooth), (smooth, smooth), (smooth, concave)]

INSTANCES = [
    *(classes.lower_bound(below, x, y) for below in (convex, strong, smooth)),
    *(classes.upper_bound(above, x, y) for above in (concave, smooth)),
    *(each(*pair, x, y) for each in (classes.cocoercive, classes.interpolation) for pair in PAIRS),
    *(classes.hessian_above(below, x) for below in (strong, smooth)),
    *(classes.hessian_below(above, x) for above in (concave, smooth)),
    *(classes.keeps_order(monotone, a, b) for monotone in (rising, falling)),
    *(classes.signed_slope(monotone, a) for monotone in (rising, falling)),
    *(classes.jensen(c, i, 1, 3, weights[i], T.COLUMN(points, i)) for c in (convex, concave)),
    classes.in_order(strong, smooth),
    classes.hessian_norm(f, L, x),
    classes.lipschitz_gradient(f, L, x, y),
    classes.lipschitz(f, L, x, y),
    classes.bounded_gradient(f, L, x),
    classes.nonnegative_constant(f, L),
    classes.same_point(g, a, b),
    least_term(i, 1, 3, weights[i]),
]


def verdict(statement, hypotheses):
    return refute.glance(Claim(statement, hypotheses), Settings(), Budget(200)).verdict


@pytest.mark.parametrize("instance", INSTANCES, ids=lambda instance: instance.name)
def test_a_lemma_holds_and_needs_its_premises(instance):
    assert verdict(instance.conclusion, instance.premises) is Verdict.SUPPORTED
    if instance.premises:
        assert verdict(instance.conclusion, ()) is Verdict.REFUTED


def test_every_lemma_is_tested():
    names = {each.name for each in vars(classes).values() if isinstance(each, Lemma)}
    tested = {instance.name for instance in INSTANCES}
    assert names - tested == {classes.stationary.name, classes.above_minimum.name}


def test_the_lemmas_on_minimisers_hold_for_a_function_that_is_not_convex():
    """a² + 3 sin² a is 8-smooth and least at 0."""
    body = a**2 + 3 * T.SIN(a) ** 2
    best = T.ARGMIN(b, classes.value(g, b), T.TRUE, data="")
    formulas = (body, 2 * a + 3 * T.SIN(2 * a))

    def explicit(term):
        if term.op is T.ARGMIN:
            return T.as_term(0)
        return T.substitute(formulas[term.data], {a: term.args[1]}) if term.op is T.APPLY else term

    for instance, expected in [
        (classes.above_minimum(g, 8, best, a), Verdict.SUPPORTED),
        (classes.above_minimum(g, 7, best, a), Verdict.REFUTED),
    ]:
        assert verdict(T.rewrite(instance.conclusion, explicit), ()) is expected
    assert (
        verdict(T.rewrite(classes.stationary(g, best).conclusion, explicit), ())
        is Verdict.SUPPORTED
    )


def test_a_lemma_says_nothing_of_the_wrong_class_or_minimiser():
    constrained = T.ARGMIN(y, classes.value(f, y), y[1] >= 1, data="")
    assert classes.stationary(f, least).conclusion is not T.TRUE
    assert classes.stationary(f, constrained).conclusion is T.TRUE
    assert classes.lower_bound(concave, x, y).conclusion is T.TRUE
    assert classes.upper_bound(strong, x, y).conclusion is T.TRUE


uu, uv, vv, value, c = sp.symbols("uu uv vv value c", real=True)
ONE = sp.S.One


@pytest.mark.parametrize(
    ("forms", "multipliers", "accepted"),
    [
        ([{uu: c**2, uv: 2 * c, vv: ONE}], [], True),
        ([{uu: c, uv: 2 * c, vv: ONE}], [], True),
        ([{uu: c**2, uv: 2 * c, vv: c}], [], False),
        ([{uv: c}], [], False),
        ([{uu: ONE, ONE: -c}], [], False),
        ([{value: c}, {value: ONE}], [c], True),
        ([{value: c}, {value: ONE}], [c**2], False),
        ([{value: -c}, {value: ONE}], [-c], False),
        ([{value: ONE}, {value: c}], [1 / c], False),
    ],
)
def test_a_certificate_must_hold_for_all_parameters(forms, multipliers, accepted):
    signs = Signs([Fact(c >= 0), Fact(c <= 1)])
    problem = Problem(forms, {uu: (0, 0), uv: (0, 1), vv: (1, 1)}, signs)
    assert is_certificate(problem, multipliers, Budget(1000)) is accepted
