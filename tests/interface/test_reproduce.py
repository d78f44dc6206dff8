"""The programs that `--reproduce` prints run, and give both sides."""

import keyword
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy
from operator_cases import CASES, SIZES, a, b, expected, instance, x

from theorycheck import terms as T
from theorycheck.claims import Claim, Counterexample
from theorycheck.report.reproduce import LIBRARIES, NoProgram, identifier, program
from theorycheck.report.translations import TRANSLATIONS

OWN_CODE = {T.NUMBER, T.SYMBOL, T.NAMED, T.DERIVATIVE, T.HESSIAN}
WRITABLE = [
    (term, reference)
    for term, reference in CASES
    if all(part.op in TRANSLATIONS or part.op in OWN_CODE for part in T.subterms(term))
]


def shown(symbol, value):
    if isinstance(value, int):
        return value
    rows = [[str(Fraction(entry)) for entry in row] for row in value]
    return rows[0][0] if symbol.is_scalar else rows


def write(statement, values, library="numpy", **more):
    found = Counterexample(values, "0", "1", "exact arithmetic", **more)
    return program(Claim(statement), found, library)


def run(code):
    names = {"print": lambda *_: None}
    exec(code, names)
    return names


def as_floats(side):
    if isinstance(side, sympy.Basic | sympy.MatrixBase):
        side = np.array(side.evalf(20), dtype=complex).real
    return np.atleast_2d(np.asarray(side, dtype=float))


def has_no_entry(term, library):
    if library == "numpy":
        return term.op is T.DIGAMMA
    return term.op in (T.MAX, T.MIN) and not term.is_scalar


def test_every_translation_has_a_case():
    assert set(TRANSLATIONS) <= {term.op for term, _ in WRITABLE}


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(("term", "reference"), WRITABLE, ids=[c[0].op.name for c in WRITABLE])
def test_a_program_gives_both_sides(term, reference, library):
    side = T.INDICATOR(term) if term.kind is T.Kind.STATEMENT else term
    # SymPy takes seconds over the roots of a cubic.
    for size in SIZES if library == "numpy" else SIZES[1:]:
        values = instance(*size, 0)
        texts = {T.name_of(symbol): shown(symbol, value) for symbol, value in values.items()}
        statement = T.EQ(side, -side / 3)
        if has_no_entry(term, library):
            with pytest.raises(NoProgram, match=term.op.name):
                write(statement, texts, library)
            continue
        names = run(write(statement, texts, library))
        wanted = expected(reference, values)
        np.testing.assert_allclose(as_floats(names["left"]), wanted, 1e-9, 1e-11, strict=True)
        np.testing.assert_allclose(as_floats(names["right"]), -wanted / 3, 1e-9, 1e-11)
        if library == "sympy":
            assert not sympy.sympify(names["right"]).has(sympy.Float)


def test_a_program_runs_alone_and_reads_like_the_claim():
    w = T.named(r"\hat{w}", x / T.real(r"\lambda"))
    code = write(w.T * w <= 1, {"n": 2, "x": [["1"], ["-1/2"]], r"\lambda": "1/2"})
    assert "w_hat = x / lambda_\nleft = (w_hat.T @ w_hat)[0, 0]\n" in code
    assert "theorycheck" not in code
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "left 5.0\nright 1\n"


@pytest.mark.parametrize(
    "latex", [r"\lambda", "np", "sum", "left", "1", "é", "x'); import os #", "a\nb", r"\mathbf{if}"]
)
def test_any_name_becomes_a_safe_identifier(latex):
    name = identifier(latex, set())
    assert name.isidentifier()
    assert name.isascii()
    assert not keyword.iskeyword(name)
    assert run(write(T.EQ(T.SQRT(T.real(latex)), 0), {latex: "4"}))["left"] == 2


def test_names_that_look_alike_stay_apart():
    first, second = T.real(r"\mathbf{x}"), T.real("x")
    assert run(write(first - second <= 0, {r"\mathbf{x}": "5", "x": "2"}))["left"] == 3


def test_a_minimiser_takes_its_certified_value_unless_its_label_is_shared():
    first, second = (T.ARGMIN(b, (b - m) ** 2, T.TRUE, data=r"\hat{b}") for m in (a, -a))
    derived = {r"\hat{b}": "3"}
    assert "\nb_hat = 3\n" in write(T.named(r"\hat{b}", first) <= 0, {"a": "3"}, derived=derived)
    with pytest.raises(NoProgram, match="argmin"):
        write(first <= second, {"a": "3"}, derived=derived)


def test_rounded_values_and_closed_forms_are_owned_up_to():
    code = write(T.MEAN(a) <= 0, {"b": "≈1.5"}, claim=b <= 0)
    assert "# Some values are rounded" in code
    assert "# Closed forms" in code
    assert run(code)["left"] == 1.5


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (T.INTEGRAL(b, 0, a, b) <= 0, "integral"),
        (T.LESSSIM(a, 1), "not a relation"),
        (b <= 0, "no single value"),
    ],
)
def test_there_is_a_plain_reason_when_there_is_no_program(statement, reason):
    with pytest.raises(NoProgram, match=reason):
        write(statement, {"a": "1"})
