"""Closed forms against simulation, and the conditions that come with them."""

import numpy as np
import pytest
import random_averages
from probability_claims import read
from sampled import agree, closed_and_sampled

from theorycheck import terms as T
from theorycheck.algebra.probability import has_averages, without_averages
from theorycheck.budget import Budget
from theorycheck.evaluate.floats import Floats

CONTEXT = (
    random_averages.CONTEXT.replace("s \\ge 0", "s > 0")
    .replace("[0, 1]", "(0, 1)")
    .replace("||", r"; W \in RR^{p \times n}; W_{ij} ~ N(0, 3) ||")
    + "; n > p + 3; w' w > 0"
)
ROOT = np.random.default_rng(1).normal(size=(14, 14)) / 4
NUMBERS = {
    "n": 14,
    "p": 2,
    "a": -0.5,
    "b": 0.7,
    "t": 0.4,
    "s": 1.5,
    "r": 2.5,
    "q": 0.3,
    "c": ROOT[:, :1] + 0.1,
    "w": np.array([[1.0], [-2.0]]),
    "A": ROOT,
    "S": ROOT @ ROOT.T,
}

AVERAGES = r"""
E[x x' A x]; Var(x' A x); Var(\epsilon' A \epsilon); Var(\|\delta\|_2^2); E[R' R R' R]
E[\|h\|_1]; E[\exp(c' x) x]; E[\exp(t SUM \beta_i)]; E[\exp(c' \epsilon)]; E[\prod_{i=1}^n \delta_i]
E[k^3]; E[B^3]; E[B \exp(B / 9)]; E[k \exp(k / 9)]; E[1 / (k + 1)]; E[l^4]; E[\exp(l / 9)]; E[V^4]
E[|V|]; E[\sqrt{G}]; E[\log G]; E[\log H]; E[\log(1 - H)]; E[H^3]; E[\log |z|]; E[\Phi(y)]
E[\cos(y)]; E[y \sin(y)]; E[\exp(z^2 / 9 + z / 3)]; E[\max(y, t)]; E[\min(d, b)]; Var(J); E[J d]
E[\|g\|_2]; E[1 / \|g\|_2^2]; E[g g' / \|g\|_2^2]; E[g sign(g_1 - g_2)]; E[\|X w\|_2]
E[(X' X)^{-1}]; E[(X' X)^{-1} w w' (X' X)^{-1}]; E[X X^{+}]; E[\|X^{+} g\|_2^2]
E[1 / (B + 1)]; E[\exp(-(c' h)^2 + h_1 / 3)]
E[\det(X' X)]; E[\log \det(X' X / n)]; E[\max_i \theta_i]; E[\min_i \delta_i]
Var(\max_i \delta_i); E[\|g - h + c\|_2]; E[sign(z) sign(z + g_1)]; Pr(z / g_1 > t)
E[X^{+} sign(X w)]; E[\|X^{+} sign(X w)\|_2^2]; E[\|X' sign(X w) - w\|_2^2]
E[\|W^{+} sign(W g)\|_2^2]; E[g' W^{+} sign(W g)]
Pr(SUM R_{i1} \le 4); E[\exp(SUM R_{i1} / 9)]
Pr(c' x > t); Pr(|y| < b); Pr(SUM \beta_i \ge 4); Pr(k = 2); Pr(SUM \epsilon_i < 0); Pr(l > t)
Pr(\|g\|_2^2 > 20); Pr(\|g\|_\infty > 2); Pr(\max_i \delta_i \le 1); Pr(V^2 > t); Pr(H < t)
Pr(z (z + g_1) < 0); Pr(z > 0, z - g_1 > 0); Pr(\delta_1 < 2 \delta_2); Pr(d < b \text{ or } z > t)
Pr(z / \sqrt{\|g\|_2^2} > t); Pr(\delta_1 / (\delta_1 + \delta_2 + \delta_3) > t)
Pr(SUM \mathbf{1}\{g_i > t\} \le 4); Pr(\|g - \frac{1}{n} \mathbf{1}_n SUM g_i\|_2^2 < 20)
"""


def _context(average):
    # Two entries are distinct only if the vector has that many.
    if "_2" in average.replace(r"\|_2", ""):
        return CONTEXT.replace("n, p \\in NN", "p \\in NN; n := 14")
    return CONTEXT


@pytest.mark.parametrize(
    "average", [a.strip() for a in AVERAGES.strip().replace("\n", ";").split(";")]
)
def test_each_method_agrees_with_simulation(average):
    closed, mean, error = closed_and_sampled(average, _context(average), NUMBERS)
    assert agree(closed, mean, error)
    assert not agree(closed + 12 * error + 0.01 * (1 + abs(mean)), mean, error)


def test_random_averages_agree_with_simulation_at_degenerate_values():
    cases = map(random_averages.case, range(1000, 1040))
    found = {a: closed_and_sampled(a, random_averages.CONTEXT, numbers) for a, numbers in cases}
    compared = {average: agree(*values) for average, values in found.items() if values is not None}
    assert len(compared) >= 15
    assert [average for average, agrees in compared.items() if not agrees] == []


def worked_out(average, context):
    claim = read(f"{average} = {average}", context)
    return without_averages(claim.statement.args[0], claim.hypotheses, Budget(3000))


@pytest.mark.parametrize(
    ("average", "context"),
    [
        ("E[c]", "c ~ t_1"),
        ("E[z c]", "c ~ t_1; z ~ N(0, 1)"),
        ("E[1 / z]", "z ~ N(0, 1)"),
        (r"E[\log z]", "z ~ N(0, 1)"),
        (r"E[z \exp(z^2)]", "z ~ N(0, 1)"),
        ("E[(X' X)^{-1}]", r"n \in NN; X \in RR^{n \times n}; X_{ij} ~ N(0, 1)"),
        ("E[X^{-1} z]", r"n \in NN; X \in RR^{n \times n}; X_{ij} ~ N(0, 1); z ~ N(0, I_n)"),
    ],
)
def test_a_mean_that_does_not_exist_gets_no_value(average, context):
    assert has_averages(worked_out(average, context).term)


def test_a_condition_for_existence_is_reported():
    found, nu = worked_out("E[x]", r"\nu > 0; x ~ t_\nu"), T.real(r"\nu")
    assert found.term is T.as_term(0)
    assert [Floats({nu: v}).value(T.AND(*found.needs)).item() for v in (1.0, 1.1)] == [0, 1]


def test_the_mean_of_a_square_is_infinite_where_it_is_not_finite():
    found, nu = worked_out("E[x^2]", r"\nu > 0; x ~ t_\nu"), T.real(r"\nu")
    assert not found.needs
    assert [Floats({nu: v}).value(found.term).item() for v in (1.5, 4.0)] == [np.inf, 2]


def test_an_event_is_not_assumed_inside_a_mean():
    assert worked_out("Pr(z > 0)", "z ~ N(0, 1) || z > 0").term is T.as_term(1) / 2


def test_a_hypothesis_is_not_used_to_simplify_itself():
    claim = read("Y = Y", r"Y \in RR random || E[Y] = 0; Var(Y) = 1")
    for hypothesis in claim.hypotheses:
        assert has_averages(without_averages(hypothesis, claim.hypotheses, Budget(1000)).term)
