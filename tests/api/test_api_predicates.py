"""SymPy's predicates and unequal sides, as claims and as hypotheses."""

import pytest
import sympy as sp
from sympy import Q

from theorycheck import check

n = sp.Symbol("n", integer=True, positive=True)
A, B = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)
x = sp.Symbol("x")


@pytest.mark.parametrize(
    ("claim", "assume", "verdict"),
    [
        (Q.symmetric(A * A), [Q.symmetric(A)], "proved"),
        (Q.symmetric(A * B), [Q.symmetric(A) & Q.symmetric(B)], "refuted"),
        (Q.orthogonal(A * B), [Q.orthogonal(A), Q.orthogonal(B)], "proved"),
        (Q.orthogonal(A + B), [Q.orthogonal(A), Q.orthogonal(B)], "refuted"),
        (Q.positive_definite(A + B), [Q.positive_definite(A), Q.positive_definite(B)], "proved"),
        (Q.positive_definite(A * A), [Q.symmetric(A)], "refuted"),
        (Q.invertible(A), [Q.fullrank(A)], "proved"),
        (Q.singular(A), [Q.diagonal(A)], "refuted"),
        (Q.normal(A), [Q.symmetric(A)], "proved"),
        (Q.positive(x**2), [Q.nonzero(x)], "proved"),
        (Q.symmetric(sp.MatrixSymbol("X", n, n + 1)), [], "ill-formed"),
        (sp.Ne(x**2, 2), [], "refuted"),
        (sp.Ne(sp.cos(x), x), [], "refuted"),
        (sp.Ne(x**2, 2), [2 * x > 3], "proved"),
        (sp.Ne(n**2, 2), [], "proved"),
    ],
    ids=str,
)
def test_a_predicate(claim, assume, verdict):
    assert check(claim, assume, repairs=False).verdict == verdict
