"""What the rules call convex must pass a midpoint test, and near misses must not be called so."""

import numpy as np
import pytest
from support import term

from theorycheck import terms as T
from theorycheck.evaluate import Floats
from theorycheck.terms.convexity import is_convex, is_convex_set

LETS = (r"let x, a \in \mathbb{R}^3", r"let A \in \mathbb{R}^{3 \times 3}", "let c > 0")
x = T.real("x", 3)
SCOPE = Floats(
    {
        T.real("a", 3): np.array([[1.0], [-2], [0.5]]),
        T.real("A", 3, 3): np.array([[1.0, 2, 0], [2, -1, 1], [0, 1, 3]]),
        T.real("c"): 1.5,
    }
)
ENDS = 2 * np.random.default_rng(0).normal(size=(2, 4000, 3, 1))

TWINS = [
    (r"c \|A x - a\|_1", r"(1 - c) \|A x - a\|_1"),
    (r"x^\top A^\top A x", r"x^\top A x"),
    (r"x_1^2 + x_1 x_2 + x_2^2", r"x_1^2 + 3 x_1 x_2 + x_2^2"),
    (r"\sum_{i=1}^3 a_i^2 |x_i|", r"\sum_{i=1}^3 a_i |x_i|"),
    (r"\log(1 + e^{a^\top x})", r"\log(e^{a^\top x} - 1)"),
    (r"\log \sum_{i=1}^3 \exp(x_i^2)", r"\log \sum_{i=1}^3 x_i^2"),
    (r"-\log \frac{1}{1 + e^{x_1}}", r"-\frac{1}{1 + e^{x_1}}"),
    (r"\max(0, 1 - x_1)^2", r"\max(-1, x_1)^2"),
    (r"|x_1|^3", r"x_1^3"),
    (r"(\|x\|_2 + 1)^2", r"(\|x\|_2 - 1)^2"),
    (r"\|x\|_{c}", r"\|x\|_{1 / c}"),
    (r"\sqrt{1 + \|x\|_2^2}", r"\sqrt{\|x\|_2^2 - 1}"),
    (r"x_1 \log x_1", r"x_2 \log x_1"),
    (r"\max_i |x_i|", r"\min_i |x_i|"),
    (r"-\sqrt{1 - x_1^2}", r"\sqrt{|x_1|}"),
    (r"x_1^{-1/2}", r"x_1^{-1}"),
    (r"e^{\|x\|_1}", r"e^{-\|x\|_1}"),
    (r"-\log \Phi(x_1)", r"\Phi(x_1)"),
]


def holds(statement):
    return bool((SCOPE.value(statement) == 1).all())


def at_ends_and_middle(built):
    return (SCOPE.given({x: point}).value(built) for point in (*ENDS, ENDS.mean(axis=0)))


def passes_midpoints(built):
    first, second, middle = at_ends_and_middle(built)
    defined = ~np.isnan(first + second)
    return (middle <= (first + second) / 2 + 1e-9)[defined].all()


@pytest.mark.parametrize(("convex", "twin"), TWINS)
def test_terms(convex, twin):
    for text, expected in ((convex, True), (twin, False)):
        built = term(text, *LETS)
        assert passes_midpoints(built) == expected
        assert is_convex(built, x, holds) == expected


@pytest.mark.parametrize(
    ("convex", "twin"),
    [
        (T.L1(x) <= 3, T.L1(x) >= 3),
        (T.LOG(x[1]) >= x[2] ** 2, T.LOG(x[1]) <= x[2] ** 2),
        (T.AND(x[1] >= 0, x[2] > 0), T.OR(x[1] >= 0, x[2] > 0)),
    ],
)
def test_sets(convex, twin):
    for built, expected in ((convex, True), (twin, False)):
        first, second, middle = at_ends_and_middle(built)
        assert (middle == 1)[(first == 1) & (second == 1)].all() == expected
        assert is_convex_set(built, x, holds) == expected


def test_a_constraint_may_make_a_term_convex():
    i = T.integer("i")
    reciprocals = T.SUM(i, 1, 3, 1 / x[i])
    assert is_convex(reciprocals, x, holds, T.FOR_ALL(i, 1, 3, x[i] > 0))
    assert not is_convex(reciprocals, x, holds, T.FOR_ALL(i, 1, 2, x[i] > 0))
    assert not is_convex(reciprocals, x, holds, T.FOR_ALL(i, 1, 3, x[i] > -1))
    assert not is_convex(-1 / x[1], x, holds, x[1] > 0)
