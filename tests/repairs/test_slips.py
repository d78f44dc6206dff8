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
