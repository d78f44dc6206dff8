"""A slip tells a mistake from a hypothesis that was missed."""

import pytest

from theorycheck import documents
from theorycheck.claims import Settings
from theorycheck.repairs.slips import slip

CONTEXT = r"""
% tc: let n \in \mathbb{N}
% tc: let a, b > 0
% tc: let p \in (0, 1)
% tc: let x, y \in \mathbb{R}^n
% tc: let Y \sim \mathrm{Binomial}(n, p)
% tc: let Z \sim \mathcal{N}(a, b^2)
"""


@pytest.mark.parametrize(
    ("display", "any_slip", "in_a_number"),
    [
        ("(a + b)^2 = a^2 - 2 a b + b^2", True, True),
        (r"\mathbb{E}[(Z - a)^4] = b^4", True, True),
        (r"\frac{1 - p}{1 - p^2} = \frac{1}{1 - p}", True, True),
        (
            r"\begin{pmatrix} 1 & p \\ p & 1 \end{pmatrix}^{-1}"
            r" = \frac{1}{1 - p^2} \begin{pmatrix} 1 & p \\ p & 1 \end{pmatrix}",
            True,
            True,
        ),
        (r"\operatorname{Var}(Y) = n p", True, False),
        (r"\operatorname{Var}(Z) = b", True, False),
        (r"\Pr(Y = 0) = p^n", True, False),
        (r"\|x\|_2^2 = (\sum_{i=1}^n x_i)^2", True, False),
        (r"\mathbb{E}[Z^2] = b^2", False, False),
        (r"\|x + y\|_2^2 = \|x\|_2^2 + \|y\|_2^2", False, False),
        (r"a + b = 2 \sqrt{a b}", False, False),
        (r"\max(a, b) = a", False, False),
    ],
)
def test_what_counts_as_a_slip(display, any_slip, in_a_number):
    (step,) = documents.read_text(CONTEXT + f"$${display}$$", "notes.tex")
    found = [slip(step.claim, Settings(), only) is not None for only in (False, True)]
    assert found == [any_slip, in_a_number]


def test_a_slip_is_found_though_extreme_draws_lose_a_whole_term():
    text = r"""
    % tc: let n, m \in \mathbb{N}
    % tc: let C \in \mathbb{R}^{m \times m}
    % tc: let M \in \mathbb{R}^{n \times n}
    % tc: let K \in \mathbb{R}^{n \times m}
    % tc: assume C \succ 0
    % tc: assume M \succ 0
    % tc: let A := K C K^\top + M
    % tc: let B := K C
    \[ M^{-1} = A^{-1} - A^{-1} B (C - B^\top A^{-1} B)^{-1} B^\top A^{-1} \]
    """
    (step,) = documents.read_text(text, "notes.tex")
    assert "A^{-1} + A^{-1} B" in str(slip(step.claim, Settings()).statement)
