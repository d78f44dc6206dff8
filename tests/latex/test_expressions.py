"""Spellings, against terms that are built by hand; and what must not be guessed."""

from fractions import Fraction

import pytest
from support import claim, context, term

from theorycheck import latex
from theorycheck import terms as T

CONTEXT = context(
    r"let n, p \in \mathbb{N}",
    r"let a, b, c, \lambda \in \mathbb{R}",
    r"let x, y \in \mathbb{R}^n",
    r"let w, w^*, \hat w \in \mathbb{R}^p",
    r"let X \in \mathbb{R}^{n \times p}",
    r"let A, B \in \mathbb{R}^{n \times n}",
    r"let Y, Z \in \mathbb{R} \text{ random}",
    r"let f : \mathbb{R}^n \to \mathbb{R}",
    r"let L(w) := \|X w\|_2^2",
)
n, p = T.natural("n"), T.natural("p")
a, b, c, lam = map(T.real, ["a", "b", "c", r"\lambda"])
x, y, w = T.real("x", n), T.real("y", n), T.real("w", p)
X, A, B = T.real("X", n, p), T.real("A", n, n), T.real("B", n, n)
Y, Z, f = T.any_random("Y"), T.any_random("Z"), T.function("f", n)
i, j, t = T.integer("i"), T.integer("j"), T.real("t")
fixed = T.natural("i")
ONE, EYE = T.as_term(1), T.IDENTITY(n)

READINGS = [
    (r"a - b - c", a - b - c),
    (r"-a^2 b", -(a**2 * b)),
    (r"a b / c", a * b / c),
    (r"a / b \cdot c", a / b * c),
    (r"\frac12 a", ONE / 2 * a),
    (r"\dfrac{a}{b}\,c", a / b * c),
    (r"0.25", T.as_term(Fraction(1, 4))),
    (r"n 2^n", n * 2**n),
    (r"\Bigl( a + b \Bigr)^2", (a + b) ** 2),
    (r"\sqrt[3]{a}", a ** (ONE / 3)),
    (r"{n \choose 2}", T.BINOMIAL(n, 2)),
    (r"λ² − a·b", lam**2 - a * b),
    (r"c + \underbrace{a + b}_{=0}", c + (a + b)),
    (r"|a| b |c|", abs(a) * b * abs(c)),
    (r"||a| - |b||", abs(abs(a) - abs(b))),
    (r"|2|a| - 1|", abs(2 * abs(a) - 1)),
    (r"|a| - 2|b|", abs(a) - 2 * abs(b)),
    (r"||x||_1 ||y||", T.L1(x) * T.L2(y)),
    (r"\lVert A \rVert_{\rm F}", T.FROBENIUS(A)),
    (r"\|x / \|x\|_2\|_\infty", T.L_INFINITY(x / T.L2(x))),
    (r"\|x\|_A", T.SQRT(x.T * A * x)),
    (r"X^T y", X.T * y),
    (r"X^{\mathsf{T}} y / n", X.T * y / n),
    (r"A^{-\top}", T.INVERSE(A).T),
    (r"A x^\top y", A * (x.T * y)),
    (r"x \cdot y", T.INNER(x, y)),
    (r"(I - A) x", (EYE - A) * x),
    (r"\mathbf{1}^\top x", T.ONES(n).T * x),
    (r"I - \mathbf{1} \mathbf{1}^\top + A", EYE - T.ONES(n) * T.ONES(n).T + A),
    (
        r"\begin{bmatrix} A & 0 \\ X^\top & I \end{bmatrix} + I_{n + p}",
        T.blocks([[A, T.ZEROS(n, p)], [X.T, T.IDENTITY(p)]]) + T.IDENTITY(n + p),
    ),
    (r"\widehat{w} - w^{\star}", T.real(r"\hat{w}", p) - T.real("w^*", p)),
    (r"{w^\ast}^\top w", T.real("w^*", p).T * w),
    (r"w^*_1", T.real("w^*", p)[1]),
    (r"X_{12} + X_{n, 1}^2", X[1, 2] + X[n, 1] ** 2),
    (r"\lambda \lambda_1(A)", lam * T.EIGENVALUE(A, 1)),
    (r"n \log 2", n * T.LOG(2)),
    (r"\log\det A", T.LOG(T.DETERMINANT(A))),
    (r"\sin^2 a \cos b", T.SIN(a) ** 2 * T.COS(b)),
    (r"\exp\{a\}", T.EXP(a)),
    (r"\log_2(a)", T.LOG(a) / T.LOG(2)),
    (r"\text{tr}(A) \mathrm{Tr}\, B", T.TRACE(A) * T.TRACE(B)),
    (r"\max\{a, b, c\}", T.MAX(T.MAX(a, b), c)),
    (r"\sum_i x_i y_i + a", T.SUM(i, 1, n, x[i] * y[i]) + a),
    (r"\sum_{i,j} X_{ij}", T.SUM(i, 1, n, T.SUM(j, 1, p, X[i, j]))),
    (r"\sum_{1 \le i < n} i", T.SUM(i, 1, n - 1, i)),
    (r"\sum_{i \ne j} A_{ij}", T.SUM(i, 1, n, T.SUM(j, 1, n, T.CASES(T.NE(i, j), A[i, j], 0)))),
    (r"\sum_{j \ne i} A_{ij}", T.SUM(j, 1, n, T.CASES(T.NE(j, fixed), A[fixed, j], 0))),
    (r"\sum_{j=1, j \ne 2}^n j", T.SUM(j, 1, n, T.CASES(T.NE(j, 2), j, 0))),
    (r"\sum_i \sum_{j > i} A_{ij}", T.SUM(i, 1, n, T.SUM(j, i + 1, n, A[i, j]))),
    (r"\sum_{j \ge 0} a^j", T.SUM(j, 0, T.INFINITY, a**j)),
    (r"\|x\|_{\ell_1}", T.L1(x)),
    (r"\max_{j \in [p]} w_j", T.MAX_OVER(j, 1, p, w[j])),
    (r"\int_0^a t + 1 \, \mathrm{d}t \, b", T.INTEGRAL(t, 0, a, t + 1) * b),
    (r"\lim_{t \downarrow 0} t", T.LIMIT(t, 0, t, data="+")),
    (
        r"\lim_{m \to \infty} \sum_{i=1}^m i",
        T.LIMIT(m := T.natural("m"), T.INFINITY, T.SUM(i, 1, m, i), data=""),
    ),
    (r"\nabla_x x^\top A x + y", T.derivative(x.T * A * x, x) + y),
    (r"\frac{d^2}{da^2} a^3", T.derivative(T.derivative(a**3, a), a)),
    (r"\frac{\partial f(x)}{\partial x}", T.derivative(T.APPLY(f, x, data=0), x)),
    (r"\nabla f(x)^\top y", T.APPLY(f, x, data=1).T * y),
    (r"\nabla_w L(w)^\top w", T.derivative(T.L2(X * w) ** 2, w).T * w),
    (r"L(2 w)", T.L2(X * (2 * w)) ** 2),
    (r"\mathbb{E} Y^2 - \mathbb{E}[Y]^2", T.MEAN(Y**2) - T.MEAN(Y) ** 2),
    (r"E[ |Y| | Z ]", T.CONDITIONAL_MEAN(abs(Y), Z)),
    (r"\mathbb{P}(0 < Y \leq 1)", T.PROBABILITY(T.AND(T.LT(0, Y), Y <= 1))),
    (r"\Pr(Y > a, Z > a)", T.PROBABILITY(T.AND(T.GT(Y, a), T.GT(Z, a)))),
    (r"\Pr(Y > 0 \mid Z > 0)", T.conditional_probability(Y > 0, Z > 0)),
    (r"\mathbb{1}_{\{Y > 0\}}", T.INDICATOR(Y > 0)),
    (r"\begin{cases} a, & a > 0, \\ 0, & \text{otherwise.} \end{cases}", T.CASES(a > 0, a, 0)),
]


@pytest.mark.parametrize(("text", "expected"), READINGS, ids=[text for text, _ in READINGS])
def test_reading(text, expected):
    assert T.unfold(latex.parse(text, CONTEXT)) is expected


@pytest.mark.parametrize(
    "text",
    r"""
    1/2n
    a/b c
    \log a b
    \log a / b
    \sin a b
    \log(1 + a)^2
    \operatorname{tr}(A)^{-1}
    \mathbb{E} Y Z
    \mathbb{E}(Y - a)^2
    \mathbb{E}_Y[Y Z]
    a^23
    10\,000
    1e-3
    2\frac{1}{2}
    2{a + b}
    {A B}^\top
    n!!
    |A|
    |x|
    \|A\|
    x^2
    x_0
    X_1
    A^{-1}_{11}
    A \odot B A
    1 / x
    \operatorname{tr}(I)
    A \ge 0
    x \le a
    \sum_i X_{ii}
    \sum_i i
    \prod_i x_i \prod_j y_j
    \frac{d}{da} (a + 1) a
    \lim_{a \to 0} a + a
    a + \dots + b
    \int_0^1 a
    \nabla_w L(w) + \|w\|_1
    \lambda_1 (a)
    \Pr(Y > 0 \mid Y, Z > 0)
    a^{(1)}
    X'
    \foo a
    q
    (a + b
    [a, b)
    \Pr(0 < Y, Z < 1)
    """.strip().split("\n    "),
)
def test_two_readings_or_none_is_unread(text):
    with pytest.raises(latex.ReadError) as error:
        latex.parse(text, CONTEXT)
    assert not error.value.ill_formed
    assert error.value.place is not None


@pytest.mark.parametrize(
    "text", ["X y", "A + 1", "x y", r"\det(X)", "X^{-1}", "x = w", "L(x)", "f(w)", "I + X"]
)
def test_shapes_that_do_not_fit_are_ill_formed(text):
    with pytest.raises(latex.ReadError) as error:
        latex.parse(text, CONTEXT)
    assert error.value.ill_formed


@pytest.mark.parametrize(
    "name",
    [
        r"\lambda_1",
        r"c_1",
        r"x_0",
        r"\Sigma_{ii}",
        r"\Gamma",
        r"\Phi",
        r"\pi",
        r"E",
        r"d",
        r"I",
        r"T",
        r"t",
        r"e",
        r"P",
        r"O",
        r"\mathbf{x}",
        r"x'",
    ],
)
def test_a_declared_name_comes_before_any_built_in(name):
    symbol = T.real(name)
    assert term(f"{name} (1 + {name})", rf"let {name} \in \mathbb{{R}}") is symbol * (1 + symbol)


def test_a_declared_t_leaves_only_the_transposes_that_are_not_powers():
    lets = r"let n, p, T \in \mathbb{N}", r"let X \in \mathbb{R}^{n \times p}", r"let a > 0"
    assert term("a^T X^T", *lets) is a ** T.natural("T") * X.T
    with pytest.raises(latex.ReadError, match="may be a power"):
        term(r"(X^\top X)^T", *lets)


def test_a_declared_d_is_still_a_differential():
    d = T.natural("d")
    assert term(r"\int_0^1 d t \, dt", r"let d \in \mathbb{N}") is T.INTEGRAL(t, 0, 1, d * t)


def test_a_bound_variable_does_not_capture_what_a_definition_brings_in():
    found = term(r"\arg\min_{a \in \mathbb{R}} (a - b)^2", r"let a > 0", r"let b := 2 a")
    variable = found.args[0]
    assert variable is not a
    assert T.unfold(found.args[1]) is (variable - 2 * a) ** 2


def test_two_minimisers_of_one_problem_are_different_terms():
    argmin = r"\operatorname*{argmin}_{t \in \mathbb{R}} t^2 + t"
    left, right = (
        claim("u = v", f"let u := {argmin}", f"let v := {argmin}").unfolded().statement.args
    )
    assert left is not right
    assert left.args == right.args == (t, t**2 + t, T.TRUE)


def test_a_supremum_is_the_objective_at_a_maximiser():
    best = T.ARGMIN(t, -(a * t - t**2), t > 0, data="value")
    found = term(r"2 \sup_{t > 0} a t - t^2 + 1", "let a > 0")
    assert T.unfold(found) is 2 * (a * best - best**2) + 1


def test_a_limit_keeps_to_the_side_that_is_declared():
    assert term(r"\lim_{a \to 0} a", "let a > 0").data == "+"
    assert term(r"\lim_{a \to 1} a", r"let a \in (0, 1)").data == "-"
    assert term(r"\lim_{a \to 1} a", "let a > 0").data == ""


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("(" * 500 + "a" + ")" * 500, "nested"),
        (r"\hat" * 500 + " a", "."),
        (r"\log" * 500 + " a", "nested"),
        ("+".join("a" * 300), "nested"),
        ("9" * 5000, "digits"),
        ("I_{10^6}", "100,000"),
        ("I_{(((n + p)^4)^4)^4}", "complicated"),
    ],
    ids=range(7),
)
def test_limits_are_refused_clearly(text, reason):
    with pytest.raises(latex.ReadError, match=reason):
        latex.parse(text, CONTEXT)
