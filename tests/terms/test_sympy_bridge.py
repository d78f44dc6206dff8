import numpy as np
import pytest
import sympy as sp
from support import term

from theorycheck import terms as T
from theorycheck.evaluate import Floats
from theorycheck.sympy_bridge import Untranslatable, from_sympy, to_sympy

DECLARED = (
    r"let n \in \mathbb{N}",
    r"let a, b \in \mathbb{R}",
    r"let x, y \in \mathbb{R}^n",
    r"let A, B \in \mathbb{R}^{n \times n}",
)
_rng = np.random.default_rng(0)
VALUES = {
    term("n", *DECLARED): 3,
    term("a", *DECLARED): 0.7,
    term("b", *DECLARED): -1.3,
    **{term(name, *DECLARED): _rng.normal(size=(3, 1)) for name in "xy"},
    **{term(name, *DECLARED): _rng.normal(size=(3, 3)) for name in "AB"},
}


@pytest.mark.parametrize(
    "text",
    [
        r"\frac{2 a - b}{3 (1 + a^2)} - 0.25",
        r"a^{-3/2} \sqrt{n} + e^{-b^2 / 2} \log(a)",
        r"\Phi(b) + \Gamma(a) + \binom{n}{2} + n!",
        r"\max(a, b) - |b| \operatorname{sign}(b) + \tanh(a) \arccos(a)",
        r"\mathbf{1}\{a > b\} + \sum_{i=1}^{n} \frac{a^i}{i}",
        r"(A^\top A + a I)^{-1} A^\top x",
        r"x^\top A y + \operatorname{tr}(A B) - \det(A) + \|x\|_2 + \langle x, y \rangle",
        r"A \odot B - A^2 + \operatorname{diag}(x) + \mathbf{1}_n y^\top",
        r"A \otimes B",
        r"\sum_{i=1}^n x_i A_{i1}",
        r"\begin{pmatrix} a & 1 \\ b & 2 \end{pmatrix}",
    ],
)
def test_there_and_back_keeps_the_value(text):
    original = term(text, *DECLARED)
    back, scope = from_sympy(to_sympy(original)), Floats(VALUES)
    assert back.shape == original.shape
    np.testing.assert_allclose(scope.value(back), scope.value(original), rtol=1e-12)


def test_sympy_computes_the_same_number():
    a, b = sp.symbols("a b", real=True)
    converted = to_sympy(term(r"\Phi(b) / \sqrt{a}", *DECLARED))
    assert float(converted.subs({a: 4, b: 1})) == pytest.approx(0.8413447460685429 / 2)


def test_a_float_is_the_decimal_that_was_typed():
    assert from_sympy(sp.Float(0.1)) is term("0.1")


def test_what_has_no_counterpart_is_refused():
    with pytest.raises(Untranslatable):
        to_sympy(T.L1(term("x", *DECLARED)))
    with pytest.raises(Untranslatable):
        from_sympy(sp.besselj(0, sp.Symbol("a")))
