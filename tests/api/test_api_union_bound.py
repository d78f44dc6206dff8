"""The rules that the catalogue's probability bounds need, with their false twins."""

import numpy as np
import pytest
from support import claim

from theorycheck import prove
from theorycheck.budget import Budget

LETS = (
    r"let m \in \mathbb{N}",
    r"let t, q \in \mathbb{R}",
    r"let D \in \mathbb{R}^{m \times m} \text{ random}",
    r"let y \in \mathbb{R}^m \text{ random}",
    r"assume \Pr(|D_{ij}| > t) \le q",
)


@pytest.mark.parametrize(
    ("statement", "true"),
    [
        (r"\Pr(\|D\|_{\max} > t) \le m^2 q", True),
        (r"\Pr(\|D\|_{\max} > t) \le m q", False),
        (r"\Pr(\|D\|_{\max} \ge t) \le m^2 q", False),
        (r"\Pr(\|D\|_{\max} < t) \le m^2 q", False),
        (r"\Pr(\max_j y_j \ge t) \le \sum_{j=1}^m \Pr(y_j \ge t)", True),
        (r"\Pr(\|y\|_\infty > t) \le \sum_{j=1}^m \Pr(y_j > t)", False),
    ],
)
def test_the_union_bound(statement, true):
    assert bool(prove.prove(claim(statement, *LETS).unfolded(), Budget(1000))) == true


def test_the_union_bound_holds_for_dependent_draws_and_is_nearly_tight():
    draws = np.random.default_rng(0).standard_normal((100_000, 5))
    large = abs(draws + draws[:, :1] / 4) > 3
    assert 0.9 * large.mean(axis=0).sum() < large.any(axis=1).mean() <= large.mean(axis=0).sum()
