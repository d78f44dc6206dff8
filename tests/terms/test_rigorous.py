"""Balls enclose the truth, and a comparison that cannot be decided says so."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, ctx, fmpq

from theorycheck import terms as T
from theorycheck.evaluate import Exact
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Unknown

THIRD = T.as_term(Fraction(1, 3))
ROOT_TWO = T.SQRT(2)
ALMOST_ZERO = ROOT_TWO * ROOT_TWO - 2


def as_fraction(exact):
    return Fraction(int(exact.p), int(exact.q))


def ends(ball):
    middle, radius = as_fraction(ball.mid().fmpq()), as_fraction(ball.rad().fmpq())
    return middle - radius, middle + radius


def encloses(ball, number):
    low, high = ends(ball)
    return low <= Fraction(mpmath.nstr(number, 90)) <= high


@pytest.mark.parametrize(
    ("term", "reference"),
    [
        (T.EXP(THIRD), mpmath.exp),
        (T.LOG(THIRD), mpmath.log),
        (T.SQRT(THIRD), mpmath.sqrt),
        (T.TAN(THIRD), mpmath.tan),
        (T.ARCCOS(THIRD), mpmath.acos),
        (T.GAMMA(-THIRD), lambda t: mpmath.gamma(-t)),
        (T.DIGAMMA(THIRD), mpmath.digamma),
        (T.PHI(-30 * THIRD), lambda t: mpmath.ncdf(-30 * t)),
        (THIRD**THIRD, lambda t: t**t),
        (THIRD**T.PI, lambda t: t**mpmath.pi),
        (T.BINOMIAL(ROOT_TWO, 3), lambda t: mpmath.binomial(mpmath.sqrt(2), 3)),
        (T.MAX(ROOT_TWO, T.EULER), lambda t: +mpmath.e),
    ],
    ids=lambda value: "" if callable(value) else str(value),
)
def test_a_ball_encloses_the_true_value_and_little_else(term, reference):
    ball = Exact({}).value(term)[0, 0]
    with mpmath.workdps(100):
        truth = reference(mpmath.mpf(1) / 3)
        assert encloses(ball, truth)
        assert not encloses(ball, truth * (1 + mpmath.mpf(10) ** -50))


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (T.SQRT(Fraction(9, 4)), fmpq(3, 2)),
        (T.as_term(27) ** (-2 * THIRD), fmpq(1, 9)),
        (T.as_term(0) ** 0, 1),
        (T.EXP(0) + T.LOG(1) + T.PHI(0), fmpq(3, 2)),
        (T.FACTORIAL(20), 2432902008176640000),
        (T.FLOOR(T.PI), 3),
        (0 * T.PI, 0),
    ],
    ids=str,
)
def test_what_is_rational_stays_exact(term, value):
    found = Exact({}).value(term)[0, 0]
    assert numbers.is_exact(found)
    assert found == value


@pytest.mark.parametrize("relation", sorted(T.RELATIONS, key=str), ids=str)
def test_overlapping_balls_decide_no_relation(relation):
    assert Exact({}).attempt(relation(ALMOST_ZERO, 0)) is None


@pytest.mark.parametrize("relation", sorted(T.RELATIONS, key=str), ids=str)
def test_separate_balls_decide_every_relation(relation):
    holds = relation in (T.NE, T.LE, T.LT, T.PRECEQ, T.PREC)
    assert Exact({}).attempt(relation(ALMOST_ZERO, Fraction(1, 10**40))) is holds


def test_more_bits_decide_a_closer_call():
    statement = T.EXP(Fraction(1, 10**80)) > 1
    assert Exact({}, bits=64).attempt(statement) is None
    assert Exact({}, bits=512).attempt(statement) is True


@pytest.mark.parametrize(
    "term",
    [
        1 / ALMOST_ZERO,
        T.SQRT(ALMOST_ZERO),
        T.SIGN(ALMOST_ZERO),
        T.TAN(T.PI / 2),
        T.FACTORIAL(ALMOST_ZERO + 3),
        T.INDICATOR(ALMOST_ZERO >= 0),
        T.RANK(T.blocks([[ROOT_TWO, 2], [1, ROOT_TWO]])),
        T.PSEUDO_INVERSE(T.blocks([[ROOT_TWO, 2], [1, ROOT_TWO]])),
    ],
    ids=str,
)
def test_a_ball_across_an_edge_gives_no_value(term):
    with pytest.raises(Unknown):
        Exact({}).value(term)


def test_connectives_are_three_valued():
    unknown, scope = ALMOST_ZERO >= 0, Exact({})
    assert scope.value(T.OR(unknown, T.TRUE)) is True
    assert scope.value(T.AND(unknown, T.FALSE)) is False
    for statement in (T.OR(unknown, T.FALSE), T.AND(unknown, T.TRUE), T.NOT(unknown)):
        with pytest.raises(Unknown):
            scope.value(statement)


def test_functions_of_a_wide_ball_enclose_every_point_of_it():
    wide = arb(0.25, 0.5)
    for point in (fmpq(-1, 4), fmpq(0), fmpq(3, 4)):
        assert numbers.power(wide, fmpq(3)).contains(point**3)
        assert numbers.maximum(wide, fmpq(1, 8)).contains(max(point, fmpq(1, 8)))
        assert numbers.minimum(wide, fmpq(1, 8)).contains(min(point, fmpq(1, 8)))
    assert all(numbers.nonnegative_root(wide).contains(root) for root in (0, fmpq(6, 7)))


def test_repeated_rational_eigenvalues_are_exact():
    a = matrices.from_numbers(np.ones((4, 4), int).tolist()) - 2 * matrices.identity(4)
    assert matrices.eigenvalues(a) == [2, -2, -2, -2]
    assert matrices.singular_values(a) == [2, 2, 2, 2]


def test_repeated_irrational_eigenvalues_are_enclosed_in_order():
    a = matrices.from_numbers(np.kron(np.eye(2, dtype=int), [[1, 1], [1, -1]]).tolist())
    with ctx.workprec(128), mpmath.workdps(100):
        truths = [sign * mpmath.sqrt(2) for sign in (1, 1, -1, -1)]
        assert all(map(encloses, matrices.eigenvalues(a), truths))


def test_eigenvalues_of_balls_enclose_those_of_every_matrix_inside():
    rng = np.random.default_rng(0)
    centre = np.diag([1.0, 1.0, -2.0])
    balls = matrices.eigenvalues(matrices.entrywise(lambda t: arb(t, 0.01))(centre))
    for _ in range(20):
        noise = rng.choice([-0.005, 0.005], (3, 3))
        inside = np.linalg.eigvalsh(centre + noise + noise.T)[::-1]
        assert all(ball.contains(value) for ball, value in zip(balls, inside, strict=True))


@pytest.mark.parametrize(("rows", "cols", "rank"), [(3, 5, 2), (5, 3, 3), (4, 4, 1), (2, 3, 0)])
def test_the_pseudo_inverse_meets_the_four_penrose_equations_exactly(rows, cols, rank):
    rng = np.random.default_rng(rank)
    integers = rng.integers(-4, 5, (rows, rank)) @ rng.integers(-4, 5, (rank, cols))
    a = matrices.from_numbers(integers.tolist())
    plus = matrices.pseudo_inverse(a)
    assert matrices.rank(a) == rank
    assert matrices.is_zero(a @ plus @ a - a)
    assert matrices.is_zero(plus @ a @ plus - plus)
    assert matrices.is_symmetric(a @ plus)
    assert matrices.is_symmetric(plus @ a)


@pytest.mark.parametrize(
    ("rows", "semidefinite", "definite"),
    [
        ([[2, 1], [1, 2]], True, True),
        ([[1, 1], [1, 1]], True, False),
        ([[0, 0], [0, -1]], False, False),
        ([[1, 1], [1, 1 - Fraction(1, 10**40)]], False, False),
        ([[2, 1], [0, 2]], False, False),
    ],
)
def test_semidefiniteness_is_decided_exactly(rows, semidefinite, definite):
    a = matrices.from_numbers(rows)
    assert matrices.is_semidefinite(a) is semidefinite
    assert matrices.is_semidefinite(a, strictly=True) is definite


def test_a_square_root_with_repeated_eigenvalues_is_exact():
    root = matrices.from_numbers([[2, 1, 1], [1, 2, 1], [1, 1, 2]])
    assert matrices.is_zero(matrices.power(root @ root, fmpq(1, 2)) - root)


def test_an_enormous_ball_is_not_written_as_a_fraction():
    assert numbers.point(arb(0.375)) == numbers.rational(0.375)
    for exponent in (10**12, -(10**12)):
        with pytest.raises(Unknown):
            numbers.point(arb(exponent).exp().mid())
