"""What authors really type, each beside the plain spelling of the same thing."""

import numpy as np
import pytest
from scipy import integrate, special, stats

from theorycheck import latex
from theorycheck import terms as T
from theorycheck.evaluate import floats
from theorycheck.latex.names import Habits

LETS = r"""
    n, m \in \mathbb{N}
    a, b, \sigma \in \mathbb{R}
    x, y \in \mathbb{R}^n
    A, B \in \mathbb{R}^{n \times n}
    Y, Z \in \mathbb{R} \text{ random}
    W \sim \mathcal{N}(a, 1)
    v_1, \dots, v_n \in \mathbb{R}^m
    g : \mathbb{R} \to \mathbb{R}
    L(x) := x^\top A x
"""


def read(text, habits=None):
    context = latex.Context(habits)
    for line in LETS.strip().splitlines():
        context.let(line)
    return T.unfold(latex.parse(text, context))


def pairs(table):
    return [tuple(line.strip().split("  is  ")) for line in table.strip().splitlines()]


CLEAR = r"""
    \sum_{1 \le i < j \le n} A_{ij}  is  \sum_{i < j} A_{ij}
    \sum_{\substack{i, j = 1 \\ i \ne j}}^n A_{ij}  is  \sum_{i \ne j} A_{ij}
    \sum_{1 \le i, j \le n} a  is  \sum_{i=1}^n \sum_{j=1}^n a
    \sum_{i=1}^n \sum_{j \ne i} a  is  \sum_{i=1}^n \sum_{j=1, j \ne i}^n a
    \sum_{i \in [n] \setminus \{1\}} x_i  is  \sum_{i : i \ne 1} x_i
    \sum_1^n x_i + \sum_i a  is  \Sigma_{i=1}^n x_i + \sum_{i=1}^n a
    b + x_1^2 + x_2^2 + \cdots + x_n^2  is  b + \sum_{\ell=1}^n x_\ell^2
    x_1 + \dots + x_{n-1} + x_n  is  \sum_{\ell=1}^{n - 1 + 1} x_\ell
    x_1 / n + \dots + x_n / n  is  \sum_{\ell=1}^n x_\ell / n
    x_1 + x_2 + \dots + x_{2n}  is  \sum_{\ell=1}^{2 n} x_\ell
    x_2 + x_4 + \dots + x_{2n}  is  \sum_{\ell=1}^n x_{2 \ell}
    1 + \frac12 + \dots + \frac1n  is  \sum_{\ell=1}^n \frac{1}{\ell}
    1 + 3 + \dots + (2n - 1)  is  \sum_{\ell=1}^n (2 \ell - 1)
    1 + a + \frac{a^2}{2} + \dots + \frac{a^n}{n!}  is  \sum_{\ell=0}^n \frac{a^\ell}{\ell!}
    \binom{n}{0} + \binom{n}{1} + \dots + \binom{n}{n}  is  \sum_{\ell=0}^n \binom{n}{\ell}
    n (n - 1) \cdots (n - m + 1)  is  \prod_{\ell=1}^m (n - \ell + 1)
    \max(x_1, \dots, x_n)  is  \max_{\ell=1}^n x_\ell
    (x_1, \ldots, x_n)^T  is  x
    [a, b]^\top  is  \begin{pmatrix} a \\ b \end{pmatrix}
    v^{(1)}_2 + \sum_{j=1}^m v_{ij}  is  (v_1)_2 + \sum_{j=1}^m (v_i)_j
    \underset{n \times 1}{y} + \underset{Y}{\mathbb{E}}[Y] x  is  y + \mathbb{E}[Y] x
    \sin 2a \cos \pi b  is  \sin(2 a) \cos(\pi b)
    \log 2\pi\sigma^2 + \ln 1/a  is  \log(2 \pi \sigma^2) + \log(1/a)
    log a + exp\{b\} + \exp^{a}  is  \log(a) + \exp(b) + \exp(a)
    \operatorname{tr} A B - a  is  \operatorname{tr}(A B) - a
    \det A B + A  is  \det(A) B + A
    1/n \sum_i x_i  is  \frac{1}{n} \sum_i x_i
    \left|\left|x\right|\right| + \mid a \mid  is  \|x\| + |a|
    \left<x, y\right>=a  is  \langle x, y \rangle = a
    a \vee b  is  \max(a, b)
    （a＋b）  is  (a + b)
    A \circ B  is  A \odot B
    𝑥^⊤𝑦 + √a  is  x^\top y + \sqrt{a}
    \mathop{\rm tr}\nolimits A\ensuremath{^\top} + \cancel{a}  is  \operatorname{tr}(A^\top) + a
    E\,Y^2 / n + \operatorname{\mathbb{E}}^2[Y]  is  \mathbb{E}[Y^2] / n + \mathbb{E}[Y]^2
    \mathbb{V}ar(Y) + \mathbf{Var}[Z]  is  \operatorname{Var}(Y) + \operatorname{Var}(Z)
    \mathbb{E}_Y \mathbb{E}_Z[Y Z]  is  \mathbb{E}[\mathbb{E}[Y Z \mid Y]]
    \mathbb{E}_a[W] + 1_{Y > 0}  is  \mathbb{E}[W] + \mathbf{1}\{Y > 0\}
    \Pr(x_1 < Y, \dots, x_n < Y)  is  \Pr(\bigcap_{\ell=1}^n \{x_\ell < Y\})
    \frac{\partial^2 L}{\partial x \partial x^T}  is  \nabla_x^2 L(x)
    \partial L / \partial x + \nabla L  is  \nabla_x L(x) + \nabla_x L(x)
    \frac{d}{da} a^2 \Big|_{a=0}  is  \left. \frac{d}{da} a^2 \right|_{a=0}
    g^{(3)}[a]  is  g'''(a)
    \int_0^1 da \, a^2 + b  is  \int_0^1 a^2 \, da + b
    \int_0^1 \frac{dt}{1 + t} t  is  \int_0^1 \frac{1}{1 + t} t \, dt
    \{\begin{array}{l} a & b > 0 \end{array}\right.  is  \begin{cases} a \quad b > 0 \end{cases}
"""
CUSTOMARY = r"""
    \mathbb{E} Y Z  is  \mathbb{E}[Y Z]
    \mathbb{E}(Y - a)(Z - b)  is  \mathbb{E}[(Y - a)(Z - b)]
    \mathbb{E}[Y - \mathbb{E}[Y]]^2  is  \mathbb{E}[(Y - \mathbb{E}[Y])^2]
    A B \otimes x x^\top  is  (A B) \otimes (x x^\top)
    \tanh a b  is  \tanh(a b)
"""
AMBIGUOUS = r"""
    1 + a + a^2 + \dots
    1 + 2 + \dots + 2^n
    1 + \dots + n^2
    x_2 + \dots + x_{2n}
    x_1 + x_3 + \dots + x_n
    x_1 - x_2 + \dots + x_n
    a - x_1 + \dots + x_n
    x_1 + \dots + y_n
    A^1 \cdots A^n
    \log 2 \, a
    \log a / n
    \cos a b
    A \otimes B x
    \operatorname{tr} A B
    a + b \vee a
    a + a^2 \big|_{a=0}
    a (a, b)
    (1 - a)^T
    \mathbb{E}(Y + Z)^2
    \mathbb{E}[Y - a]^2
    \mathbb{E}[(Y - a)^2] - \mathbb{E}(Y - a)^2
    \mathbb{E}[Y - \mathbb{E} Y Z]
    \mathbb{E} Y / Z
    \mathbb{E}_b[W]
    \mathbb{E}_{Y \sim q}[Y]
    \sum_{i \ne j} a
    \sum_{j=1}^n v_{ij}
    \sum_{j=1}^n \sum_{i=1}^j a + \sum_i a
"""


@pytest.mark.parametrize(("typed", "plain"), pairs(CLEAR))
def test_a_spelling_with_one_meaning(typed, plain):
    assert read(typed) is read(plain)


@pytest.mark.parametrize(("typed", "plain"), pairs(CUSTOMARY))
def test_a_customary_reading_needs_an_inferred_context(typed, plain):
    assert read(typed, Habits()) is read(plain)
    try:
        assert read(typed) is not read(plain)
    except latex.ReadError as error:
        assert not error.ill_formed


@pytest.mark.parametrize("typed", [line for (line,) in pairs(AMBIGUOUS)])
def test_even_custom_does_not_settle_these(typed):
    with pytest.raises(latex.ReadError) as error:
        read(typed, Habits())
    assert not error.value.ill_formed


def test_an_accent_may_be_typed_on_its_letter():
    lets = [r"\hat{y}, \bar{x}, \hat{\beta}, \mathrm{RSS} > 0"]
    typed = latex.claim("\u0177 + x\u0304 > \u03b2\u0302 RSS", lets)
    assert typed == latex.claim(r"\hat y + \bar x > \hat\beta \mathrm{RSS}", lets)


def test_an_index_that_a_sum_leaves_out_is_in_its_range():
    found = latex.claim(r"\sum_{j=1, j \ne i}^n 1 = n - 1", [r"n \in \mathbb{N}"])
    assert list(map(str, found.hypotheses)) == [r"i \le n"]


def test_a_condition_on_an_index_that_the_claim_lacks_is_on_all_entries():
    lets = [r"n \in \mathbb{N}", r"x \in \mathbb{R}^n"]
    (hypothesis,) = latex.claim(r"\sum_j x_j > 0 \text{ if } x_i > 0", lets).hypotheses
    assert hypothesis.op is T.FOR_ALL


PAIR, SPREAD = r"(1, -2)^\top", r"\begin{pmatrix} 2 & 1 \\ 1 & 3 \end{pmatrix}"
P, Q = stats.norm(1, 2), stats.norm(-1, 3)


def divergence_by_sampling():
    p, q = stats.multivariate_normal([1, -2], [[2, 1], [1, 3]]), stats.multivariate_normal([0, 0])
    points = stats.qmc.MultivariateNormalQMC(p.mean, p.cov, seed=0).random(2**14)
    return np.mean(p.logpdf(points) - q.logpdf(points))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r"\operatorname{erf}(0.3)", special.erf(0.3)),
        (r"\operatorname{erfc}(0.3)", special.erfc(0.3)),
        (r"\operatorname{sigmoid}(0.3)", special.expit(0.3)),
        (r"\operatorname{logit}(0.3)", special.logit(0.3)),
        (r"\operatorname{softplus}(0.3)", np.logaddexp(0, 0.3)),
        (rf"\operatorname{{ReLU}}({PAIR})_2", 0),
        (rf"\operatorname{{softmax}}({PAIR})_2", special.softmax([1, -2])[1]),
        (rf"\operatorname{{logsumexp}}({PAIR})", special.logsumexp([1, -2])),
        (r"\mathcal{N}(0.3 \mid 1, 4)", P.pdf(0.3)),
        (
            rf"N((0, 1)^\top; {PAIR}, {SPREAD})",
            stats.multivariate_normal([1, -2], [[2, 1], [1, 3]]).pdf([0, 1]),
        ),
        (
            r"D_{\mathrm{KL}}(N(1, 4) \| N(-1, 9))",
            integrate.quad(lambda t: P.pdf(t) * (P.logpdf(t) - Q.logpdf(t)), -30, 30)[0],
        ),
        (
            rf"\mathrm{{KL}}(N({PAIR}, {SPREAD}) \parallel N(0, I_2))",
            divergence_by_sampling(),
        ),
    ],
)
def test_a_named_function_has_its_usual_value(text, value):
    assert floats.Floats({}).value(read(text)).item() == pytest.approx(value, rel=1e-3)
