"""Single claims, in our notation and in SymPy's."""

import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from support import term

import theorycheck
from theorycheck import Derivation, assert_holds, check, to_sympy
from theorycheck import notation as tc
from theorycheck.terms import TermError

x = sp.Symbol("x")
positive = sp.Symbol("x", positive=True)


def test_importing_the_package_or_the_plugin_loads_nothing_heavy():
    program = "import sys, theorycheck.pytest_plugin; print({'sympy', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_every_public_name_is_documented():
    assert all(getattr(theorycheck, name).__doc__ for name in theorycheck.__all__)


def test_python_and_latex_build_the_same_terms():
    d = Derivation("")
    n, p = d.sizes("n p")
    X, w = d.reals("X", n, p), d.reals("w", p)
    lets = (
        r"let n, p \in \mathbb{N}",
        r"let X \in \mathbb{R}^{n \times p}",
        r"let w \in \mathbb{R}^p",
    )
    assert tc.tr((X.T @ X + tc.eye(p)) ** -1) is term(
        r"\operatorname{tr}((X^\top X + I_p)^{-1})", *lets
    )
    assert tc.Sum(1, p, lambda j: abs(w[j])) is term(r"\sum_{j=1}^p |w_j|", *lets)
    assert (tc.norm(X @ w, tc.oo) <= 0.5) is term(r"\|X w\|_\infty \le 0.5", *lets)


def test_an_assumption_of_a_sympy_symbol_is_a_hypothesis_of_that_claim_alone():
    assert check(positive + 1 / positive >= 2).verdict == "proved"
    report = check(x + 1 / x >= 2)
    assert report.verdict == "refuted" and not report
    assert report.counterexample["x"] < 0
    assert check(x + 1 / x >= 2, assume=[x > 0]).verdict == "proved"


@pytest.mark.parametrize(
    ("assumption", "verdict"), [({"odd": True}, "proved"), ({"integer": True}, "refuted")]
)
def test_parity_is_carried_over(assumption, verdict):
    k = sp.Symbol("k", **assumption)
    assert check(tc.Ne(k, 0)).verdict.holds == (verdict == "proved")


def test_what_cannot_be_carried_over_is_refused():
    with pytest.raises(TermError, match="prime"):
        check(sp.Symbol("q", prime=True) ** 2 >= 4 + x - x**2)
    with pytest.raises(TermError, match="two different"):
        check(x + positive > 0)


def test_sympy_matrices_at_symbolic_sizes():
    n = sp.Symbol("n")
    A, B = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)
    assert check(sp.Eq(sp.Trace(A * B), sp.Trace(B * A))).verdict == "proved"
    found = check(sp.Eq(A * B, B * A)).counterexample
    assert found["A"] * found["B"] != found["B"] * found["A"]


def test_other_types_go_on_either_side_of_an_operator():
    d = Derivation("")
    v, t = d.reals("v", 2), d.reals("t")
    swap = [[0, 1], [1, 0]]
    for matrix in (sp.Matrix(swap), np.array(swap)):
        assert check(tc.Eq(tc.norm(matrix @ v), tc.norm(v.T @ matrix, "F"))).verdict == "proved"
    assert check(positive * t**2 + positive > 0).verdict == "proved"
    assert check(positive <= t**2 + positive).verdict == "proved"
    assert check(tc.Eq(0.1 * t + t * np.float64(0.2), 0.3 * t)).verdict == "proved"


def test_results_come_back_as_sympy():
    d = Derivation("")
    sigma, lam = d.positive(r"\sigma \lambda")
    mine = sp.Symbol("sigma", positive=True)
    e = to_sympy(sigma**2 / (1 + lam), sigma=mine)
    assert e.diff(mine).subs({mine: 3, to_sympy(lam): 1}) == 3
    assert check(tc.Eq(to_sympy(sigma * lam), lam * sigma)).verdict == "proved"


def test_an_index_does_not_capture_an_outer_one():
    nested = tc.Sum(1, 3, lambda i: (lambda outer: tc.Sum(1, 2, lambda i: i * outer))(i))
    assert check(tc.Eq(nested, 18)).verdict == "proved"


@pytest.mark.parametrize("k", [-3, 0, 1, 4])
def test_an_empty_range_stays_empty_in_sympy(k):
    last = sp.Symbol("k", integer=True)
    nested = tc.Sum(1, 3, lambda i: tc.Sum(2 * i, last, lambda j: i * j))
    for ours, value in [
        (tc.Sum(1, last, lambda i: i), sum(range(1, k + 1))),
        (tc.Product(1, last, lambda i: 2), 2 ** max(k, 0)),
        (tc.Sum(5, k, lambda i: i), 0),
        (nested, sum(i * j for i in (1, 2, 3) for j in range(2 * i, k + 1))),
    ]:
        assert to_sympy(ours).subs(last, k).doit() == value


def test_a_range_that_cannot_be_reversed_is_exported_plainly():
    n = Derivation("").sizes("n")
    assert not to_sympy(tc.Sum(1, n, lambda i: tc.Sum(i, n, lambda j: i * j))).has(sp.Max)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d, t: tc.has_property(d.function("f"), "convx"), "'convex'"),
        (lambda d, t: tc.has_property(d.function("f"), "smooth"), "1 constant"),
        (lambda d, t: tc.independent(t, t, t), "takes 2"),
        (lambda d, t: tc.Student(5, 0, 1), "takes 1"),
        (lambda d, t: tc.limit(t, t, 0, "left"), "the side"),
        (lambda d, t: tc.rate(t, "Omega", t, t), "the order"),
        (lambda d, t: tc.norm(t, "fro"), "'F'"),
        (lambda d, t: d.any_random("Y", 2, iid=True), "'entries'"),
        (lambda d, t: d.define("f", t, t + 1), "different symbols"),
        (lambda d, t: d.define("f", t, t)(1, 2), "takes 1"),
    ],
)
def test_a_wrong_argument_is_refused_where_it_is_written(call, message):
    d = Derivation("")
    with pytest.raises((TypeError, ValueError), match=message):
        call(d, d.reals("t"))


def test_a_maximum_of_three():
    a, b, c = Derivation("").reals("a b c")
    assert check(tc.Max(a, b, c) >= c).verdict == "proved"
    assert check(tc.Max(a, b, c) <= tc.Max(a, b), repairs=False).verdict == "refuted"


def test_wrong_calls_say_what_is_wrong():
    t = Derivation("").reals("t")
    with pytest.raises(TypeError, match="write Eq"):
        check(t == t + 1)
    with pytest.raises(TypeError, match="a statement is needed"):
        check(t + 1)


def test_assert_holds_shows_the_counterexample():
    assert_holds(x**2 + 1 >= 2 * x, proved=True)
    with pytest.raises(AssertionError, match=r"counterexample +x = "):
        assert_holds(x**2 >= x)
    with pytest.raises(AssertionError, match="no step"):
        assert_holds(Derivation("Empty"))


def test_notebooks_get_mathematics_and_prose_stays_text():
    d = Derivation("A <b>title</b>")
    t = d.reals("t")
    d.chain(t**2).ge(t, "wishful")
    shown = check(d)._repr_markdown_()
    assert r"t^2 &\ge t" in shown and "refuted" in shown and "At $t = " in shown
    assert "<b>" not in shown and "refuted" not in d._repr_markdown_()
