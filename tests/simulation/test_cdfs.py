from fractions import Fraction

import pytest
from flint import arb, fmpq
from scipy import stats

from theorycheck import terms as T
from theorycheck.evaluate import Exact, Floats
from theorycheck.rigorous.numbers import Undefined

THIRD = Fraction(1, 3)
LAWS = [
    (T.NORMAL(1, 4), stats.norm(1, 2)),
    (T.UNIFORM(-1, 3), stats.uniform(-1, 4)),
    (T.BERNOULLI(THIRD), stats.bernoulli(1 / 3)),
    (T.BINOMIAL_LAW(70, THIRD), stats.binom(70, 1 / 3)),
    (T.BINOMIAL_LAW(900, Fraction(1, 30)), stats.binom(900, 1 / 30)),
    (T.RADEMACHER(), stats.rv_discrete(values=([-1, 1], [0.5, 0.5]))),
    (T.EXPONENTIAL(3), stats.expon(scale=1 / 3)),
    (T.POISSON(2), stats.poisson(2)),
    (T.FAILURES(THIRD), stats.geom(1 / 3, loc=-1)),
    (T.LAPLACE(1, 2), stats.laplace(1, 2)),
    (T.CHI_SQUARED(5), stats.chi2(5)),
    (T.GAMMA_LAW(THIRD, 2), stats.gamma(1 / 3, scale=0.5)),
    (T.BETA(2, THIRD), stats.beta(2, 1 / 3)),
    (T.STUDENT(30), stats.t(30)),
]


@pytest.mark.parametrize(("law", "reference"), LAWS, ids=[law.op.name for law, _ in LAWS])
def test_both_tails_agree_with_scipy_far_out(law, reference):
    for x in (-40, -1, 0, Fraction(1, 4), Fraction(9, 10), 1, 7, 60):
        for tail, expected in ((T.CDF, reference.cdf), (T.SURVIVAL, reference.sf)):
            wanted = pytest.approx(expected(float(x)), rel=1e-9, abs=0)
            assert Floats({}).value(tail(law, x)).item() == wanted
            assert float(arb(Exact({}).value(tail(law, x))[0, 0])) == wanted


def test_a_normal_law_without_variance_is_an_atom():
    for x, expected in ((1, 0), (2, 1), (3, 1)):
        assert Floats({}).value(T.CDF(T.NORMAL(2, 0), x)).item() == expected
        assert Exact({}).value(T.SURVIVAL(T.NORMAL(2, 0), x))[0, 0] == 1 - expected


def test_a_binomial_tail_is_rational():
    assert Exact({}).value(T.SURVIVAL(T.BINOMIAL_LAW(3, THIRD), 1))[0, 0] == fmpq(7, 27)


def test_a_ball_across_a_jump_gets_both_values():
    value = Exact({}).value(T.CDF(T.BINOMIAL_LAW(2, Fraction(1, 2)), T.SQRT(2) ** 2))[0, 0]
    assert value.contains(arb(fmpq(3, 4))) and value.contains(1)


def test_parameters_outside_the_family_are_undefined():
    with pytest.raises(Undefined):
        Exact({}).value(T.CDF(T.EXPONENTIAL(-1), 1))
