"""Families, and the laws that are built from a standard variable: true claims and false twins."""

import pytest
from support import claim

from theorycheck import documents, latex
from theorycheck.checker import check_claim
from theorycheck.claims import Settings, Step

VECTORS = (
    r"let B, d \in \mathbb{N}",
    r"let m, u \in \Re^d",
    r"let C \in \mathbb{R}^{d \times d}",
    r"let \xi_1, \dots, \xi_B \sim \mathcal{N}(m, C)",
    r"let z_1, \dots, z_B \sim \mathcal{N}(0, 4 I_d)",
    r"let g := \frac{1}{B} \sum_{b=1}^B \xi_b",
)
LAYOUT = (
    r"let a, n \in \mathbb{N}",
    r"let \tau, \sigma > 0",
    r"let u_1, \dots, u_a \sim \mathcal{N}(0, \tau^2)",
    r"let e \in \mathbb{R}^{a \times n}",
    r"let e_{ij} \sim \mathcal{N}(0, \sigma^2)",
    r"let y_{ij} := u_i + e_{ij}",
    r"let \bar y_h := \frac{1}{n} \sum_j y_{hj}",
)
UNITS = r"let n \in \mathbb{N}", r"let I_1, \dots, I_n \in \Re", r"let p_1, \dots, p_n \in \Re"
SURVEY = *UNITS, r"let I_k \sim \mathrm{Bernoulli}(p_k)"
GRID = *UNITS, r"let Z \in \Re^{n \times n}", r"let Z_{ij} \sim \mathcal{N}(p_i, p_j^2)"
WAIT = r"let q \in (0, 1]", r"let n \in \mathbb{N}", r"let G \sim \mathrm{Geometric}(q)"
LOSS = r"let c \in \Re", "let a > 2", "let x > c", r"let X \sim \mathrm{Pareto}(c, a)"
GROWTH = r"let m \in \Re", "let s, x > 0", r"let Y \sim \mathrm{LogNormal}(m, s^2)"
SCORES = r"let x, \mu_0, \mu_1 \in \Re", r"let g_k(x) := \mu_k x", "let f_k(x) := x^k"
LABELS = r"let b_s, y_a \in \Re", "let c_s := 2 b_s", "let x_a := y_a + 1"
DATA = r"let m, u \in \Re", r"let X \sim \mathcal{N}(m, 1)", "let L(m) := (X - m)^2"


def own(law):
    return *UNITS, "assume p_i > 0", rf"let I_i \sim {law}"


TWINS = [
    (VECTORS, r"\mathbb{E}[g]", "m", "m / B"),
    (VECTORS, r"\mathrm{Cov}(g)", "C / B", "C"),
    (VECTORS, r"\mathbb{E}[\|g\|^2] - \|m\|^2", r"\mathrm{tr}(C) / B", r"\mathrm{tr}(C)"),
    (VECTORS, r"\mathbb{E}[\|z_1\|^2]", "4 d", "16 d"),
    (VECTORS, r"\nabla_u \|\xi_1 - u\|^2", r"2 (u - \xi_1)", "2 (u - m)"),
    (LAYOUT, r"\mathrm{Cov}(y_{11}, y_{12})", r"\tau^2", "0"),
    (LAYOUT, r"\mathrm{Cov}(y_{1,1}, y_{2,1})", "0", r"\tau^2"),
    (LAYOUT, r"\mathrm{Var}(\bar y_i) - \tau^2", r"\sigma^2 / n", r"\sigma^2 / a"),
    (SURVEY, r"\mathrm{Var}(\sum_k I_k)", r"\sum_k p_k (1 - p_k)", r"\sum_k p_k"),
    (SURVEY, r"\Pr(I_1 = 0)", "1 - p_1", "p_1"),
    (GRID, r"\mathbb{E}[Z_{12}] + \mathrm{Var}(Z_{12})", "p_1 + p_2^2", "p_2 + p_1^2"),
    (own(r"\mathrm{Exp}(p_i)"), r"\mathbb{E}[I_1]", "1 / p_1", "p_1"),
    (own(r"\mathrm{Gamma}(3, p_i)"), r"\mathrm{Var}(I_1)", "3 / p_1^2", "3 p_1^2"),
    (own(r"\mathrm{Uniform}(p_i, 3 p_i)"), r"\mathbb{E}[I_1]", "2 p_1", "3 p_1 / 2"),
    (own(r"\mathrm{Laplace}(1, p_i)"), r"\mathbb{E}[I_1^2]", "1 + 2 p_1^2", "1 + 2 p_1"),
    (own(r"\mathrm{Pareto}(1, 1 + p_i)"), r"\mathbb{E}[\log I_1]", "1 / (1 + p_1)", "1 + p_1"),
    (WAIT, r"\mathbb{E}[G]", "1 / q", "(1 - q) / q"),
    (WAIT, r"\mathrm{Var}(G)", "(1 - q) / q^2", "(1 - q) / q"),
    (WAIT, r"\Pr(G > n)", "(1 - q)^n", "(1 - q)^{n - 1}"),
    (WAIT, r"\mathbb{E}[2^{-G}]", "q / (1 + q)", "q / 2"),
    (LOSS, r"\mathbb{E}[X]", "a c / (a - 1)", "c / (a - 1)"),
    (LOSS, r"(a - 2) \mathrm{Var}(X)", "a c^2 / (a - 1)^2", "a c^2 / (a - 1)"),
    (LOSS, r"\Pr(X > x)", "(c / x)^a", "(c / x)^{a + 1}"),
    (GROWTH, r"\mathbb{E}[Y]", r"\exp(m + s^2 / 2)", r"\exp(m)"),
    (GROWTH, r"\mathrm{Var}(Y) \exp(-2 m - s^2)", r"\exp(s^2) - 1", "s^2"),
    (GROWTH, r"\Pr(Y \le x)", r"\Phi((\log(x) - m) / s)", r"\Phi((x - m) / s)"),
    (SCORES, "g_1(2) - g_0(x)", r"2 \mu_1 - \mu_0 x", r"2 \mu_0 - \mu_1 x"),
    (SCORES, r"\sum_{j=1}^3 f_j(2)", "14", "12"),
    (LABELS, "c_s + x_a", "2 b_s + y_a + 1", "b_s + y_a + 1"),
    (DATA, r"\mathbb{E}[L(u)]", "1 + (m - u)^2", "1"),
    (
        (r"let d \in \mathbb{N}", r"let M \in \Re^{d \times d}", r"assume M \text{ is invertible}"),
        r"(M^\top M)^{-1/2} M^\top M (M^\top M)^{-1/2}",
        "I",
        r"M^\top M",
    ),
]


@pytest.mark.parametrize(("directives", "left", "true", "false"), TWINS)
def test_a_true_claim_is_proved_and_its_twin_is_refuted(directives, left, true, false):
    results = [check_claim(claim(f"{left} = {x}", *directives), Settings()) for x in (true, false)]
    assert [result.verdict.value for result in results] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("directives", "statement", "reason"),
    [
        (VECTORS, r"\nabla_m \|\xi_1 - m\|^2 = 2 (m - \xi_1)", "cannot vary"),
        ((*VECTORS, r"let L(m) := \|\xi_1 - m\|^2"), "L(u) > 0", "cannot vary"),
        (LOSS, r"\frac{d}{dc} \log(X / c) = -1 / c", "cannot vary"),
        (LOSS, r"\lim_{c \to 0} (X - c) = X", "cannot vary"),
        (LOSS, r"2 X \sim \mathrm{Pareto}(2 c, a)", "not claimed"),
        (own(r"\mathrm{Gamma}(p_i, 1)"), "I_1 > 0", "from member to member"),
        (SCORES, "g_2(x) = 0", "only at the indices 0, 1"),
        ((*SCORES, r"let h_k := \sum_{k=0}^1 \mu_k"), "h_0 = 0", "no declaration"),
        ((*LAYOUT, "let y_i := u_i"), "y_{12} = 0", "one index or two"),
    ],
)
def test_what_could_be_misread_is_unread(directives, statement, reason):
    with pytest.raises(latex.ReadError, match=reason):
        claim(statement, *directives)


PROSE = r"Let $u \in \Re^m$ and $A \in \Re^{m \times m}$. Let $a, h^* \in \Re$. Then"


def verdicts(display, prose=PROSE):
    return [
        check_claim(step.claim, Settings()).verdict.value if isinstance(step, Step) else "unread"
        for step in documents.read_text(f"{prose} $${display}$$", "notes.tex")
    ]


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        (r"a + a = 2a \hspace{1cm} a a = 2a", ["proved", "refuted"]),
        (r"a \hspace{1pt} a = a^2", ["proved"]),
        (r"u \odot (1 - u) = u - u \odot u", ["proved"]),
        (r"u \odot (2 - u) = u - u \odot u", ["refuted"]),
        (r"a \, (h^*)^2 = h^* a h^*", ["proved"]),
        (r"2 a(h^*)^2 = 2 h^* a h^*", ["unread"]),
    ],
)
def test_spellings(display, expected):
    assert verdicts(display) == expected


@pytest.mark.parametrize(
    ("jacobian", "expected"),
    [
        (r"\|u\|^2 I + 2 u u^\top", {"proved", "supported"}),
        (r"\|u\|^2 I + u u^\top", {"refuted"}),
        (r"A u u^\top", {"unread"}),
    ],
)
def test_a_jacobian_is_read_only_beside_a_symmetric_matrix(jacobian, expected):
    prose = r"Let $u \in \Re^2$ and $A \in \Re^{2 \times 2}$. Then"
    display = rf"y := \|u\|^2 u $$ So $$\frac{{\partial y}}{{\partial u}} = {jacobian}"
    assert verdicts(display, prose)[-1] in expected


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        (r"\therefore \ a + a = 2 a", ["proved"]),
        (r"a + a = 2 a \quad \because a = a", ["proved"]),
        (r"\because a = 1 \\ \therefore a^2 = 1", ["proved"]),
        (r"\because a = 1 \\ \therefore a^2 = 2", ["refuted"]),
        (r"a = 1 \\ \therefore a^2 = 1", ["unread", "unread"]),
    ],
)
def test_because_and_therefore(display, expected):
    assert verdicts(display, "% tc: let a \\in \\Re\n") == expected
