"""True claims are proved and survive the falsifier. Their false twins are not proved."""

import pytest
from probability_claims import ANY_LAW, LIMITS, MEANS, TAILS, TRAPS, claims, read
from support import without_doubts

from theorycheck import prove, refute
from theorycheck import terms as T
from theorycheck.algebra.closed_forms import closed_forms
from theorycheck.budget import Budget
from theorycheck.checker import check_claim
from theorycheck.claims import Claim, Settings, Verdict

SQUARE = r"n \in NN; X \in RR^{n \times n}; X_{ij} ~ N(0, 1)"


def chosen(truth, *texts):
    found = [entry for text in texts for entry in claims(text)]
    return [pytest.param(s, context, id=s) for is_true, s, context in found if is_true == truth]


def proof_of(claim, units):
    claim = claim.split()[0]
    closed = closed_forms(claim, Budget(2500)).claim
    as_written = Claim(claim.statement, closed.hypotheses)
    return prove.prove(closed, Budget(units)) or prove.prove(as_written, Budget(units))


@pytest.mark.parametrize(("statement", "context"), chosen(True, MEANS, LIMITS, TAILS, ANY_LAW))
def test_a_true_claim_is_proved(statement, context):
    assert proof_of(read(statement, context), 4000) is not None


@pytest.mark.parametrize(
    ("statement", "context"), chosen(False, MEANS, LIMITS, TAILS, ANY_LAW, TRAPS)
)
@without_doubts()
def test_a_false_twin_is_not_proved(statement, context):
    assert proof_of(read(statement, context), 400) is None


@pytest.mark.parametrize(("statement", "context"), chosen(True, TAILS, ANY_LAW))
def test_the_falsifier_finds_nothing_against_an_inequality_as_written(statement, context):
    claim = read(statement, context).split()[0]
    assert refute.glance(claim, Settings(), Budget(40)).verdict is not Verdict.REFUTED


@pytest.mark.parametrize(
    ("statement", "context"),
    [
        (r"E[x^2] = \frac{\nu}{\nu - 2}", r"\nu > 0; x ~ t_\nu"),
        (r"E[\exp(s x)] = \frac{r}{r - s}", r"r > 0; s \in RR; x ~ Exp(r)"),
        (r"LIM Pr(x \le n + t \sqrt{n}) = \Phi(t)", r"n \in NN; t \in RR; x ~ \chi^2_n"),
        (r"LIM Pr(|SUM x_i| \ge n) = 0", r"n \in NN; x \in RR^n; x_i ~ t_1"),
        (r"LIM Pr(|\|X\|_2^2 / n - 1| \ge t) = 0", SQUARE + "; t > 0"),
        (r"E[\exp(s x)] \le \exp(100 s^2 + 100)", "s > 0; x ~ t_3"),
        (r"E[|x + y|] \le 100", "x ~ t_1; y ~ N(0, 1)"),
        (r"E[|x / y|] \le 100", "x ~ N(0, 1); y ~ N(0, 1)"),
        (r"\sum_{k=1}^\infty r^k = \frac{1}{1 - r}", r"r \in (0, 1)"),
        (r"\sum_{k=0}^\infty r^k \le 1000", r"r \in [0, 1]"),
        (r"\sum_{k=1}^\infty \frac{1}{k} \le 100", ""),
        (r"LIM u_n = b / a", r"a \in (0, 1); b, u_0 \in RR; u_{t+1} := a u_t + b"),
    ],
)
def test_a_closed_form_refutes_what_sampling_cannot(statement, context):
    assert check_claim(read(statement, context), Settings()).verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    ("statement", "is_proved"),
    [
        ("E[1 / u] < E[1 / u] + 1", False),
        ("E[u^{-a}] < 2 E[u^{-a}]", False),
        (r"E[u^{-a}] / n = o(1) \text{ as } n \to \infty", False),
        (r"E[u^a] < E[u^a] + 1", True),
    ],
)
def test_a_mean_that_may_be_infinite_is_not_taken_for_a_number(statement, is_proved):
    claim = read(statement, r"n \in NN; a > 0; u ~ Uniform(0, 1)")
    found = check_claim(claim, Settings(), searching=False)
    assert (found.verdict is Verdict.PROVED) == is_proved


@pytest.mark.parametrize(
    ("body", "context"),
    [
        ("(x + y)^2", "x ~ t_3; y ~ N(0, 1)"),
        (r"|x| |\max(y, 0) - |y|| \max(y, 0)", "x ~ t_1; y ~ N(0, 1)"),
        (r"\exp(s x)", r"s \ge 0; x ~ t_3"),
        (r"\exp(-|x|)", "x ~ t_1"),
        ("|y|^{-1/2}", "y ~ N(1, 1)"),
        ("1 / |u + 1|", "u ~ Uniform(0, 1)"),
    ],
)
def test_a_mean_that_can_be_finite_is_not_called_infinite(body, context):
    closed = closed_forms(read(rf"E[{body}] \le 1", context), Budget(1000)).claim
    assert closed.statement.args[0] is not T.INFINITY


@pytest.mark.parametrize(
    ("statement", "assumed"),
    [
        (r"E[|Z|] \ge 0.01", "E[Z] = 0; Var(Z) = 1"),
        (r"Pr(Z \ge 1/2) \ge 0.001", r"Z \ge 0; E[Z] = 1"),
    ],
)
def test_a_rare_atom_far_out_refutes(statement, assumed):
    claim = read(statement, rf"Z \in RR random || {assumed}")
    assert check_claim(claim, Settings()).verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    ("statement", "context"),
    [
        (r"Pr(u \le x)^n = (x / c)^n", r"n \in NN; c, x > 0; u ~ Uniform(0, c) || x < c"),
        (r"\sum_{k=0}^\infty r^k = \frac{1}{1 - r}", r"r \in (-1, 1)"),
    ],
)
def test_a_closed_form_leaves_no_condition_that_cannot_be_checked(statement, context):
    assert check_claim(read(statement, context), Settings()).verdict is Verdict.PROVED


def test_a_deep_theorem_is_listed_as_given():
    claim = read(
        r"E[\sigma_{\max}(X)] \le \sqrt{n} + \sqrt{p}",
        r"n, p \in NN; X \in RR^{n \times p}; X_{ij} ~ N(0, 1)",
    )
    assert proof_of(claim, 2000).given == ("Gordon's comparison theorem",)
