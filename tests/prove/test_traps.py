"""False claims that a careless rule would prove. The falsifier plays no part here."""

import pytest
from soundness import theorem
from support import without_doubts

from theorycheck import prove
from theorycheck.algebra.closed_forms import closed_forms
from theorycheck.budget import Budget
from theorycheck.checker import check_claim
from theorycheck.claims import Settings, Verdict

DECLARED = (
    r"n, p \in \mathbb{N}",
    r"A, B \in \mathbb{R}^{n \times n}",
    r"X \in \mathbb{R}^{n \times p}",
    r"x, y \in \mathbb{R}^n",
    r"w \in \mathbb{R}^p",
    r"a, b \in \mathbb{R}",
    r"\lambda > 0",
    r"z \sim \mathcal{N}(0, 1)",
    r"u := \operatorname*{argmin}_{w \in \mathbb{R}^p} \|y - X w\|_2^2",
    r"v := \operatorname*{argmin}_{w \in \mathbb{R}^p} \|y - X w\|_2^2",
)

TRAPS = {
    "a pivot may be zero": r"A = 0 || a A = b A",
    "a one-sided inverse": r"X X^\top = I || X^\top X = I",
    "the root of a square": r"(A^2)^{1/2} = A || A = A^\top",
    "the sign of a determinant": r"\det(A) = 1 || A^\top A = I",
    "an orthogonal matrix": r"A \succeq 0 || A^\top A = I; A = A^\top",
    "a product of symmetric matrices": r"A B \succeq 0 || A \succeq 0; B \succeq 0",
    "a wide matrix": r"\lambda_{\min}(X^\top X) = \sigma_{\min}(X)^2",
    "a wide matrix has a kernel": r"\|X w\|_2 \ge \sigma_{\min}(X) \|w\|_2",
    "zero singular values": r"\lim_{\lambda \to 0^+} (X^\top X + \lambda I)^{-1} X^\top X = I",
    "a factor may be zero": r"\operatorname{rank}(a A) = \operatorname{rank}(A)",
    "a factor may be negative": r"\lambda_{\max}(a A) = a \lambda_{\max}(A) || A = A^\top",
    "a pseudo-inverse of a product": r"(A B)^+ = B^+ A^+",
    "an empty sum hides its domain": r"a^2 + \sum_{i=2}^n \frac{1}{a^2} > 0",
    "a sum that runs backwards": r"\sum_{i=3}^n 1 = n - 2",
    "part of a range": r"\sum_{i=2}^n x_i y_i = x^\top y",
    "a branch hides its domain": (
        r"a^2 + \begin{cases} 1/a^2 & a \ne 0 \\ 0 & \text{otherwise} \end{cases} > 0"
    ),
    "smooth at a kink": r"\frac{d}{da} (a |a|) > 0",
    "a bound variable": r"\sum_{i=1}^n \nabla_x \|x\|_2^2 = 0 || \|x\|_2 = 1",
    "two minimisers": r"u = v",
    "an event": r"\mathbb{E}[z] \ge 1 || z \ge 1",
    "a ratio of 1": r"(1 - a) \sum_{i=1}^n a^i = a - a^{n+1} + \mathbf{1}\{a = 1\}",
}


@pytest.mark.parametrize("line", TRAPS.values(), ids=TRAPS)
@without_doubts()
def test_is_not_proved(line):
    claim = closed_forms(theorem(line, DECLARED), Budget(500)).claim
    assert prove.prove(claim, Budget(1000)) is None


@pytest.mark.parametrize(
    "line",
    [
        r"a = b || a > 1; a < 0",
        r"a = a || b > 1; b < 0",
        r"\|x\|_2 = 7 || A \succ 0; x^\top A x < 0",
        r"(X^\top X)^{-1} X^\top X = I || n < p",
        r"\log(-\lambda) = \log(-\lambda)",
        r"0 \le \log\left(-\sum_{i=1}^n e^{x_i}\right)",
    ],
)
def test_nothing_is_proved_without_a_witness(line):
    claim = theorem(line, DECLARED, whole=True)
    assert check_claim(claim, Settings(budget=2000)).verdict is Verdict.UNDECIDED


@pytest.mark.parametrize(
    ("line", "verdicts"),
    [
        (r"\lim_{a \to 0} e^{-1/a} = 0", {"undecided"}),
        (r"\binom{n}{n + p} = 0", {"proved", "supported"}),
        (r"(10^9)! > 1", {"proved"}),
        (r"10^{10^{10}} > 1", {"proved"}),
    ],
)
def test_the_edges_of_what_can_be_computed(line, verdicts):
    assert check_claim(theorem(line, DECLARED), Settings(budget=2000)).verdict in verdicts
