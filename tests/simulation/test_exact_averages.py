"""The exact methods and the structural bounds, against plain sampling and known values."""

import math
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, fmpq
from support import term

from theorycheck import terms as T
from theorycheck.evaluate import Exact, Floats, NoValue
from theorycheck.refute.methods import tables
from theorycheck.refute.simulation.atoms import gaussian_rule
from theorycheck.refute.simulation.bounds import Analysis
from theorycheck.refute.simulation.draws import Source
from theorycheck.refute.simulation.structure import integrand, random_symbols, reduced
from theorycheck.rigorous import matrices
from theorycheck.rigorous.numbers import Undefined

DIRECTIVES = [
    r"let A := \begin{pmatrix} 2 & 1 & 0 \\ 1 & 1 & 0 \\ 0 & 0 & 0 \end{pmatrix}",
    r"let a := \begin{pmatrix} 1 \\ -2 \\ 3 \end{pmatrix}",
    r"let x \sim \mathcal{N}(a, A)",
    r"let g \sim \mathcal{N}(0, 4 I_5)",
    r"let z \sim \mathcal{N}(1, 2)",
    r"let w \sim \mathcal{N}(1, 0)",
    r"let u \sim \mathrm{Uniform}(-1, 3)",
    r"let v \sim t_9",
    r"let K \sim \mathrm{Poisson}(3)",
    r"let S \sim \mathrm{Binomial}(9, 1/3)",
    r"let B \sim \mathrm{Bernoulli}(1/4)",
    r"let h \sim \mathcal{N}(3 B, 1)",
    r"let X \in \mathbb{R}^{4 \times 2}",
    r"let X_{ij} \sim \mathcal{N}(0, 1)",
    *(rf"let {name} \in \mathbb{{R}}^{size}" for name, size in zip("sbcmd", "36444", strict=True)),
    r"let s_i \sim \mathrm{Rademacher}",
    r"let b_i \sim \mathrm{Bernoulli}(1/3)",
    r"let c_i \sim \mathrm{Exp}(2)",
    r"let m_i \sim \mathrm{Poisson}(2)",
    r"let d_i \sim \mathrm{Laplace}(1, 2)",
]


def read(text):
    return T.unfold(term(text, *DIRECTIVES))


def exactly(text):
    return Exact({}, tables()[1]).value(read(text))


def drawn(body, count=40_000):
    scope = Source([7]).draw(Floats({}, tables()[0]), random_symbols(body), count)
    return scope.value(body)


@pytest.mark.parametrize(
    "text",
    [
        r"\mathbb{E}[x x^\top A x]",
        r"\operatorname{Cov}(A x, x)",
        r"\operatorname{Var}(x^\top A x + z)",
        r"\mathbb{E}[\|X^\top X\|_F^2 B]",
        r"\mathbb{E}[|a^\top s|]",
        r"\Pr(\sum_{i=1}^3 s_i \ge 1)",
        r"\Pr(|\sum_{i=1}^6 (b_i - 1/3)| < 1)",
        r"\Pr(\mathbf{1}_4^\top c > 2)",
        r"\Pr(\sum_{i=1}^4 m_i = 7)",
        r"\Pr(\|g\|_2 \le 4)",
        r"\Pr(g^\top g > 30)",
        r"\Pr(\max_j g_j \le 2)",
        r"\Pr(\|g\|_\infty > 3)",
        r"\Pr(z^2 - z < 2)",
        r"\Pr(1 / z > -1)",
        r"\Pr(|z - 1| > 1 \text{ or } \exp(-z) > 1/2)",
        r"\Pr(\max(u, 0) = 0)",
        r"\Pr(\sqrt{|v|} \le 1, v \ne 0)",
        r"\Pr(K^2 \le 9)",
        r"\Pr(K < 3)",
        r"\Pr(w \le 1)",
        r"\Pr(h > 2)",
        r"\Pr(S + z > 4)",
        r"\mathbb{E}[1 / (1 + S)]",
        r"\mathbb{E}[\cos(z)]",
        r"\mathbb{E}[|u|]",
        r"\mathbb{E}[1 / (1 + K)]",
        r"\mathbb{E}[\mathbb{E}[B S \mid S]^2]",
    ],
)
def test_floats_balls_and_plain_sampling_agree(text):
    rigorous = matrices.to_floats(exactly(text))
    assert Floats({}, tables()[0]).value(read(text)) == pytest.approx(rigorous, rel=1e-7, abs=1e-9)
    draws = drawn(integrand(read(text)))
    assert (abs(draws.mean(axis=0) - rigorous) <= 4.5 * draws.std(axis=0) / 200 + 1e-9).all()


def test_enumeration_stays_in_rationals():
    assert exactly(r"\Pr(\sum_{i=1}^6 b_i \ge 5)")[0, 0] == fmpq(13, 729)


def test_a_far_tail_keeps_its_digits():
    event, expected = r"\Pr(|z - 1| > 40)", math.erfc(20)
    assert float(arb(exactly(event)[0, 0])) == pytest.approx(expected, rel=1e-12, abs=0)
    found = Floats({}, tables()[0]).value(read(event)).item()
    assert found == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("text", [r"\mathbb{E}[1 / S]", r"\Pr(\log(z) > 0)"])
def test_an_average_of_what_may_be_undefined_is_undefined(text):
    with pytest.raises(Undefined):
        exactly(text)
    assert np.isnan(Floats({}, tables()[0]).value(read(text))).all()


def test_there_is_no_exact_value_for_a_spectrum():
    with pytest.raises(NoValue):
        exactly(r"\mathbb{E}[\sigma_{\max}(X)]")


def test_a_vector_that_is_used_in_two_ways_is_not_replaced_by_its_sum():
    body = read(r"c_1 \sum_{i=1}^4 c_i")
    assert reduced(body) is body


@pytest.mark.parametrize("powers", [(0, 0, 0), (6, 0, 0), (4, 2, 0), (2, 2, 2), (3, 2, 2)])
def test_the_gaussian_rule_is_exact_up_to_its_degree(powers):
    nodes, weights = gaussian_rule(3, 3)
    values = (nodes**powers).prod(axis=1).tolist()
    moments = (0 if k % 2 else math.prod(range(1, k, 2)) for k in powers)
    assert sum(map(Fraction.__mul__, weights, values)) == math.prod(moments)


@pytest.mark.parametrize(
    "text",
    [
        r"\sigma_{\max}(X)",
        r"\|A x\|_1 - 2 \max_j g_j",
        r"a^\top x / 3",
        r"z a",
        r"\max(g, z)",
        r"\sum_{i=1}^3 a_i \sin(x_i)",
        r"\operatorname{tr}(X^\top X)",
        r"\det(X^\top X)",
        r"\exp(z / 2)",
        r"(u - 4)^{-2} + u^3",
        r"\log(2 + u) - \sqrt{c_1}",
        r"s^\top A s",
        r"\prod_{i=1}^3 (1 + s_i / 2)",
        r"X (X^\top X)^{-1} X^\top",
        r"g / \|g\|_2",
        r"\min_j d_j + K v",
        r"\|d\|_2^2 + h",
    ],
)
def test_what_is_proved_of_a_quantity_holds_in_its_draws(text):
    body = read(text)
    known, draws = Analysis(Exact({}, tables()[1])).known(body), drawn(body, 10_000)
    assert known.low <= draws.min() and draws.max() <= known.high
    assert math.isfinite(known.deviation)
    assert draws.std(axis=0).max() <= 1.03 * min(known.deviation, known.sub_gaussian)


@pytest.mark.parametrize("text", [r"\log(z)", r"1 / z", r"1 / K", r"\tan(z)", r"\sqrt{z + 50}"])
def test_nothing_is_claimed_of_a_quantity_whose_mean_may_not_exist(text):
    known = Analysis(Exact({}, tables()[1])).known(read(text))
    assert (known.low, known.high, known.deviation) == (-math.inf, math.inf, math.inf)


@pytest.mark.parametrize("text", [r"\log(1 + \exp(3 z))", r"\log(\sum_{i=1}^3 \exp(x_i))"])
def test_a_soft_maximum_is_lipschitz(text):
    body = read(text)
    known = Analysis(Exact({}, tables()[1])).known(body)
    assert drawn(body, 10_000).std() <= known.sub_gaussian < math.inf


def test_a_square_is_not_lipschitz_and_a_norm_is():
    analysis = Analysis(Exact({}, tables()[1]))
    assert analysis.known(read(r"\|g\|_2^2")).sub_gaussian == math.inf
    assert analysis.known(read(r"\|g\|_2")).sub_gaussian == pytest.approx(2)
