"""What the prover says of a minimiser, against minimisers that are computed and certified."""

import pytest
from support import context

from theorycheck import latex, refute
from theorycheck import terms as T
from theorycheck.algebra import Algebra, assume
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Settings, Verdict
from theorycheck.prove.lemmas import minimisers

DECLARED = [
    r"let n, p \in \mathbb{N}",
    r"let X \in \mathbb{R}^{n \times p}",
    r"let y \in \mathbb{R}^n",
    r"let u \in \mathbb{R}^p",
    r"let c > 0",
]
RIDGE = r"_{w \in \mathbb{R}^p} \|y - X w\|_2^2 + c \|w\|_2^2"
LASSO = r"_{w \in \mathbb{R}^p} \|y - X w\|_2^2 + c \|w\|_1"
BALL = r"_{w \in \mathbb{R}^p,\ \|w\|_1 \le c} \|y - X w\|_2^2"


def problem(text):
    known = context(*DECLARED)
    u, c = (latex.parse(name, known) for name in "uc")
    algebra = Algebra(Budget(1000))
    assume(algebra, [c > 0])
    return algebra, T.unfold(latex.parse(r"\operatorname*{argmin}" + text, known)), u, c


def instances(text):
    algebra, minimiser, u, c = problem(text)
    found = [minimisers.optimal(minimiser, u), *minimisers.first_order(algebra, minimiser, [u])]
    found += minimisers.subgradient(algebra, minimiser, [T.as_term(1)])
    claims = [Claim(each.conclusion, (c > 0, *each.premises)) for each in found]
    if (flat := minimisers.stationary(algebra, minimiser)) is not None:
        claims.append(Claim(flat, (c > 0,)))
    return [claim.unfolded() for claim in claims]


@pytest.mark.parametrize(("text", "count"), [(RIDGE, 3), (LASSO, 5), (BALL, 2)])
def test_each_condition_holds_and_the_reverse_of_an_inequality_does_not(text, count):
    claims = instances(text)
    assert len(claims) == count
    for claim in claims:
        assert refute.test(claim, Settings(), Budget(400)).verdict is Verdict.SUPPORTED
    for claim in claims[: 1 if text == RIDGE else 2]:
        reverse = Claim(claim.statement.with_args(claim.statement.args[::-1]), claim.hypotheses)
        assert refute.test(reverse, Settings(), Budget(2000)).verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    "text",
    [LASSO, BALL, r"_{t \in \mathbb{R}} t^{3/2} + t"],
    ids=["a kink", "a constraint", "the edge of a domain"],
)
def test_the_gradient_need_not_vanish(text):
    algebra, minimiser, _, _ = problem(text)
    assert minimisers.stationary(algebra, minimiser) is None


def test_no_first_order_condition_on_a_set_that_is_not_convex():
    algebra, minimiser, u, _ = problem(r"_{w \in \mathbb{R}^p,\ \|w\|_2 \ge c} \|w - u\|_2^2")
    assert list(minimisers.first_order(algebra, minimiser, [u])) == []
