"""One passage for each way of saying something, with a true display and its false twin."""

import pytest
from support import results_in_prose

REAL = "Let $g$ be real."
SQUARE = r"Let $A$ be an $n \times n$ matrix"
SAMPLE = r"Let $X_1, \dots, X_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$. "


def outcome(prose, display, after=""):
    result = results_in_prose(f"{prose}\n$${display}$$\n{after}")[-1]
    return "holds" if result.verdict.holds else str(result.verdict)


@pytest.mark.parametrize(
    ("prose", "true", "false"),
    [
        ("Pick a number $a$ between 0 and 1. Then", "a^2 < a", "2 a^2 < a"),
        (
            r"Fix $L > 0$ and a step size $\eta > 0$. If the step size is at most $1/L$, then",
            r"L \eta^2 \le \eta",
            r"2 L \eta^2 \le \eta",
        ),
        (SQUARE + ". Suppose it is idempotent. Then", "(I - A)^2 = I - A", "(I - A)^2 = I + A"),
        (
            r"Let $A \in \mathbb{R}^{d \times d}$ be symmetric with spectrum in $[1, 2]$. Then",
            r"\mathrm{tr} A \le 2d",
            r"\mathrm{tr} A \le d",
        ),
        (
            r"Let $P$ be an $n \times n$ row-stochastic matrix. Then",
            r"\sum_{i=1}^n \sum_{j=1}^n P_{ij} = n",
            r"\sum_{i=1}^n \sum_{j=1}^n P_{ij} = 2n",
        ),
        (
            "Let $a$ and $b$ be positive numbers whose squares sum to one. Then",
            "(a + b)^2 = 1 + 2ab",
            "(a + b)^2 = 1 + ab",
        ),
        ("Code the label $y$ as $\\pm 1$. Then", "(1 + y)^2 = 2 + 2y", "(1 + y)^2 = 2 - 2y"),
        (
            r"Let $T$ be geometric on $\{1, 2, \dots\}$ with success probability $q \in (0, 1)$.",
            r"E[T] = \frac{1}{q}",
            r"E[T] = \frac{2}{q}",
        ),
        (
            r"Let $T \sim \mathrm{Geom}(q)$ count the failures before a success, with $0 < q < 1$.",
            r"E[T] = \frac{1 - q}{q}",
            r"E[T] = \frac{1 + q}{q}",
        ),
        (
            r"Let $X$ have a Pareto distribution with scale $c > 0$ and tail index $a > 1$.",
            r"E[X] = \frac{a c}{a - 1}",
            r"E[X] = \frac{a c}{a + 1}",
        ),
        (
            r"Let $X \sim \mathrm{LogNormal}(m, s^2)$, where $m \in \mathbb{R}$ and $s > 0$.",
            r"E[X] = e^{m + s^2/2}",
            r"E[X] = e^{m + s^2}",
        ),
        (
            r"Let $v_1, \dots, v_n > 0$, and let $Y_i \sim N(0, v_i)$ be independent.",
            r"\mathrm{Var}(\sum_{i=1}^n Y_i) = \sum_{i=1}^n v_i",
            r"\mathrm{Var}(\sum_{i=1}^n Y_i) = \sum_{i=1}^n v_i^2",
        ),
        (
            "Let $x > 0$ and let $a$ and $b$ be real numbers. Then",
            "x^{(a - b)/2} e^{(a + b)x} = e^{ax + bx} x^{a/2} / x^{b/2}",
            "x^{(a - b)/2} e^{(a + b)x} = e^{ax - bx} x^{a/2} / x^{b/2}",
        ),
        (
            "Let $0 < p < 1$ and let $y$ be a real number. Then",
            "p^{(1 - y)} p^y = p",
            "p^{(1 - y)} p^y = p^2",
        ),
        (
            "Let $a$ and $s$ be real numbers, and define $G(s) = (2s - a)^2$. "
            r"Writing $\hat s$ for its minimiser, we get",
            r"\hat s = a/2",
            r"\hat s = a/4",
        ),
        (
            r"Put $Y = \beta_1 + \epsilon$, where $\epsilon \sim N(0, 1)$. By linearity,",
            r"E(Y) = \beta_1",
            r"E(2Y) = \beta_1",
        ),
        (
            r"Fix $r > 0$. The total is random. It has a gamma distribution with shape $3$ and "
            r"rate $r$, and we call it $S$. So",
            "E[S] = 3/r",
            "E[S] = 2/r",
        ),
        (
            r"Let $s_1, \dots, s_n$ be independent, each equal to $+1$ or $-1$ with probability "
            "one half.",
            r"E[(\sum_{i=1}^n s_i)^2] = n",
            r"E[(\sum_{i=1}^n s_i)^2] = 2n",
        ),
        (
            r"The times $T_1, \dots, T_n$ ($n \ge 3$) are iid exponentials with rate $r>0$.",
            r"E[\sum_{i=1}^n T_i] = n / r",
            r"E[\sum_{i=1}^n T_i] = 2n / r",
        ),
        (
            r"Let $x_1, \dots, x_n$ and $y_1, \dots, y_n$ be real, and $S = \sum_{i=1}^n x_i y_i$. "
            "From now on assume\n$$y_i = x_i + e_i,$$\nwith independent $N(0, 1)$ errors $e_i$. "
            "This has a cost. We find",
            r"\mathrm{Var}(S) = \sum_{i=1}^n x_i^2",
            r"\mathrm{Var}(S) = 2 \sum_{i=1}^n x_i^2",
        ),
        (r"Let $J$ be the $m \times m$ matrix of ones. Then", "J^2 = m J", "J^2 = 2 m J"),
        (
            r"Let $X$ be $n \times p$, and the $p \times n$ matrix $L$ be a left inverse of $X$.",
            "X L X = X",
            "X L X = 2X",
        ),
        (
            "Let $G$ be a random variable. Suppose that $G$ is centred. Then",
            r"\mathrm{Var}(G) = E[G^2]",
            r"\mathrm{Var}(G) = 2 E[G^2]",
        ),
        ("Let $U$ be uniform on the unit interval.", "E[U^2] = 1/3", "E[U^2] = 1/4"),
        (
            r"Treat the rate $q$ of a page as a draw from a Beta distribution with parameters "
            "$a > 0$ and $b > 0$. Then",
            r"E[q] = \frac{a}{a + b}",
            r"E[q] = \frac{2a}{a + b}",
        ),
        (
            r"Let $X_1, \dots, X_n$ be i.i.d. Poisson with mean $r > 0$. "
            "Write $X$ for a typical one.",
            "E[X^2] = r^2 + r",
            "E[X^2] = r^2 - r",
        ),
        (
            r"The adversary reveals losses $l_1, \dots, l_K$, each between zero and one. Then",
            r"\sum_{i=1}^K l_i^2 \le \sum_{i=1}^K l_i",
            r"2 \sum_{i=1}^K l_i^2 \le \sum_{i=1}^K l_i",
        ),
        (
            r"Let $x_1, \dots, x_m \in \mathbb{R}^d$ be points, each of norm at most $R$. Then",
            r"\sum_{i=1}^m \|x_i\|^2 \le m R^2",
            r"2 \sum_{i=1}^m \|x_i\|^2 \le m R^2",
        ),
        (
            SQUARE + r" that is symmetric. We write $m$ and $L$ for the smallest and largest "
            "eigenvalues of $A$. Then",
            r"n m \le \mathrm{tr} A",
            r"2 n m \le \mathrm{tr} A",
        ),
        (
            r"Let $X$ be an $n \times k$ matrix with rows $x_i^T$. Then",
            r"X^T X = \sum_{i=1}^n x_i x_i^T",
            r"X^T X = 2 \sum_{i=1}^n x_i x_i^T",
        ),
        (
            r"$Y$ is exponential with mean $\theta > 0$.",
            r"E[Y^2] = 2\theta^2",
            r"E[Y^2] = \theta^2",
        ),
        (
            r"Let $W \sim \mathrm{Gamma}(a, s)$ with shape $a > 0$ and scale $s > 0$. Then",
            "E[W] = a s",
            "E[W] = a / s",
        ),
        (
            "Let $Y$ be a label equal to $+1$ with probability $q$ and to $-1$ otherwise, "
            "with $0 < q < 1$. Then",
            "E[Y] = 2q - 1",
            "E[Y] = 2q + 1",
        ),
        (
            "Let $U$ and $V$ be jointly Gaussian with zero means, unit variances and "
            r"correlation $\rho$. Then",
            r"Var(U + V) = 2 + 2\rho",
            r"Var(U + V) = 2 - 2\rho",
        ),
        (
            "Let $X$ and $Y$ be random variables. Their standard deviations are $a$ and $b$, and "
            r"their correlation is $\rho$. Then",
            r"Var(X + Y) = a^2 + b^2 + 2\rho a b",
            r"Var(X + Y) = a^2 + b^2 + \rho a b",
        ),
        (
            r"Let $Y_1, \dots, Y_n$ be independent with $Y_i \sim N(\mu_i, s^2)$, $s > 0$. Then",
            r"E[\sum_{i=1}^n Y_i^2] = n s^2 + \sum_{i=1}^n \mu_i^2",
            r"E[\sum_{i=1}^n Y_i^2] = n s^2 - \sum_{i=1}^n \mu_i^2",
        ),
        (
            SAMPLE
            + r"The estimator $\tilde\theta$ is found by solving $$\tilde\theta/2 = \bar X$$ So",
            r"Var(\tilde\theta) = 4\sigma^2/n",
            r"Var(\tilde\theta) = 2\sigma^2/n",
        ),
        (
            "Let $c > 0$. We want the scale $s_*$ that solves $$s_*^2 = 4c$$ namely",
            r"s_* = 2\sqrt{c}",
            r"s_* = 4\sqrt{c}",
        ),
        (
            r"Stratum $h$ has share $W_h > 0$, and the shares sum to one. So",
            r"\sum_{h=1}^H (W_h + 1) = H + 1",
            r"\sum_{h=1}^H (W_h + 1) = H - 1",
        ),
        (
            r"Let $W$ be a symmetric $n \times n$ matrix with entries $w_{ij}$. Then",
            r"\sum_{i=1}^n \sum_{j=1}^n w_{ij} w_{ji} = \|W\|_F^2",
            r"\sum_{i=1}^n \sum_{j=1}^n w_{ij} w_{ji} = 2\|W\|_F^2",
        ),
        (
            r"Let $J(w) = (w - 3)^2$ for real $w$. Let $\hat w$ be the minimiser of $J$. Then",
            r"2 \hat w + 1 = 7",
            r"2 \hat w - 1 = 7",
        ),
        (
            r"Let $A \in \mathbb{R}^{n \times n}$ be symmetric. Write $c$ for the largest "
            r"eigenvalue of $A$. Then",
            r"\mathrm{tr} A \le n c",
            r"\mathrm{tr} A \ge n c",
        ),
        (
            r"Let $X \sim \mathrm{Pareto}(x_m, \alpha)$, where $x_m > 0$ and $\alpha > 1$. Then",
            r"E[X] = \frac{\alpha x_m}{\alpha - 1}",
            r"E[X] = \frac{\alpha x_m}{\alpha + 1}",
        ),
        (
            "Let $a$ and $b$ be real.\n<!-- tc: assume a > b -->\nThen",
            "2 a > a + b",
            "2 b > a + b",
        ),
    ],
)
def test_a_claim_and_its_false_twin(prose, true, false):
    assert (outcome(prose, true), outcome(prose, false)) == ("holds", "refuted")


@pytest.mark.parametrize(
    ("prose", "display"),
    [
        (SQUARE + " whose square is symmetric. Then", "A^T = A"),
        (SQUARE + " similar to a diagonal matrix. Then", "A^T = A"),
        (SQUARE + " with zero diagonal. Then", "A^T = A"),
        (r"Let $A$ be a block diagonal $n \times n$ matrix. Then", "A^T = A"),
        (r"Let $A$ be a nearly orthogonal $n \times n$ matrix. Then", "A^T A = I"),
        ("Let $X$ be the square of a standard normal variable. Then", "E[X] = 0"),
        ("Let $X$ be a random variable with positive mean. Then", "|X| = X"),
        ("Let $X$ and $Y$ be conditionally independent random variables. Then", "Cov(X, Y) = 0"),
        (r"Let $X \sim N(0, 1)$, truncated to the positive half-line. Then", "E[X] = 0"),
        (SAMPLE + "We now drop the independence assumption. Then", r"Var(\bar X) = \sigma^2/n"),
        (r"Let $x$ be real. First assume $x \ge 0$; all is then clear. Otherwise,", "|x| = x"),
        ("Let $x$ be real. Smith assumes that $x > 0$; we do not. Then", "|x| = x"),
    ],
)
def test_a_property_of_something_else_or_one_taken_back_proves_nothing(prose, display):
    assert outcome(prose, display) != "holds"


SQUARED = r"Let $w \in \mathbb{R}^d$ and $f(w) = \|w\|^2$. "


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("We ignore constant factors throughout. It is cheap. It is smooth. It is convex. So", ""),
        ("Then", "Here we dropped a factor of 2."),
        ("From here on we halve the penalty. Then", ""),
        ("One might expect", ""),
        ("Then", "This is wrong."),
    ],
)
def test_a_display_that_is_not_asserted_as_it_stands_is_not_refuted(before, after):
    assert outcome(SQUARED + "Then", r"\nabla f(w) = w") == "refuted"
    assert outcome(SQUARED + before, r"\nabla f(w) = w", after) == "undecided"


def test_a_convention_holds_wherever_it_is_stated_and_only_for_what_it_is_about():
    footnote = "\n# Notes\nAll logarithms are binary."
    assert outcome("Let $t > 0$. Then", r"\log(2^t) = t", footnote) == "undecided"
    assert outcome("Let $t > 0$. Then", "(t + 1)^2 = t^2 + t + 1", footnote) == "refuted"


def test_after_unknown_words_only_a_slip_is_refuted():
    prose = r"Let $x, y \in \mathbb{R}^n$. The two signals never overlap in frequency, hence"
    assert outcome(prose, r"\|x + y\|^2 = \|x\|^2 + \|y\|^2") == "undecided"
    assert outcome(prose, r"\|x + y\|^2 = \|x\|^2 + x^T y + \|y\|^2") == "refuted"


def test_after_an_unread_hypothesis_only_a_wrong_sign_or_number_is_refuted():
    prose = r"Let $X \sim N(0, s^2)$, where $s > 0$ is chosen by the usual rule. Then"
    assert outcome(prose, "E[X^2] = s") == "undecided"
    assert outcome(prose, "E[X^4] = 2 s^4") == "refuted"


def test_an_undeclared_d_may_be_a_differential():
    prose = r"Let $e$ be a matrix and $J = \frac12 \mathrm{tr}(e^T e)$. Then"
    assert outcome(prose, r"dJ = \mathrm{tr}(e^T de)") == "unread"


def test_after_unknown_words_an_identity_in_numbers_must_fail_in_every_special_case():
    prose = r"Let $a > 0$ and $X \sim N(m, a^2)$. The drift has washed out, hence"
    assert outcome(prose, "E[X^2] = a^2") == "undecided"
    assert outcome(prose, r"E[X^2] = m^2 + a^2 + \frac{7}{3 + a^4}") == "refuted"


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        ("e^{-1} = 0.368", "undecided"),
        ("e^{-1} = 0.632", "refuted"),
        (r"\log 1024 = 10", "undecided"),
        (r"\log 1024 = 1", "refuted"),
        (r"\log e^2 \ge 2.5", "refuted"),
    ],
)
def test_numbers_in_prose_may_be_rounded_and_logarithms_binary(display, expected):
    assert outcome("The calculator says", display) == expected


def test_every_convention_of_a_document_is_heeded():
    prose = "Angles are in degrees. Our trace is divided by the size. " + SQUARE + "."
    assert outcome(prose, r"\mathrm{tr}(2 I_n) = 2") == "undecided"
    assert outcome(SQUARE + ".", r"\mathrm{tr}(2 I_n) = 2") == "refuted"


@pytest.mark.parametrize("mean", [r"\frac{1}{q}", r"\frac{1 - q}{q}"])
def test_a_geometric_law_is_not_given_a_start_that_the_text_does_not_name(mean):
    prose = r"Let $T \sim \mathrm{Geom}(q)$, with $0 < q < 1$."
    assert outcome(prose, f"E[T] = {mean}") in ("undecided", "unread")


def test_normal_equations_that_hold_are_a_claim_and_no_condition():
    prose = r"Let $x_1, \dots, x_n$ be real, and $e_i = x_i - \bar x$. The normal equations give"
    assert outcome(prose, r"\sum_{i=1}^n e_i = 0") == "holds"


def test_a_remark_after_a_first_mention_may_restrict_the_symbol():
    prose = r"The adversary reveals a loss $l$, {}. Then"
    assert outcome(prose.format("kept small and nonnegative by design"), r"l^2 \le l") != "refuted"
    assert outcome(prose.format("never negative in this game"), r"l^3 \ge -l^2") != "refuted"


@pytest.mark.parametrize(
    "remark",
    [
        "All the points lie within a distance $R$ of the origin.",
        "Take $R > 0$. Each point lies close.",
    ],
)
def test_a_plain_remark_on_all_the_data_may_bound_them(remark):
    prose = rf"We have points $x_1, \dots, x_N \in \mathbb{{R}}^d$. {remark} Then"
    assert outcome(prose, r"\|x_1 + x_N\|^2 \le 2 \|x_1\|^2 + 2 R^2") == "undecided"


def test_numbers_without_a_stated_range_may_be_fractions():
    prose = r"Let $l_1, \dots, l_K$ be numbers. Then"
    assert outcome(prose, r"\sum_{i=1}^K l_i^2 \le \sum_{i=1}^K l_i") == "undecided"
    assert outcome(prose, r"2 \sum_{i=1}^K l_i^2 \le \sum_{i=1}^K l_i^2") == "refuted"


@pytest.mark.parametrize(
    ("plain", "misleading", "display"),
    [
        ("Let $p > 0$.", "All logarithms are to base 2.", r"\frac{d}{dp} \log p = \frac{1}{p}"),
        ("Let $t$ be real.", "Angles are in degrees.", r"\frac{d}{dt} \sin t = \cos t"),
        ("Let $u$ be real.", "Note that $u$ may be negative.", r"\log u^4 = 4 \log u"),
        ("Let $g > 0$.", "Later $g$ may be anything.", "|g| = g"),
        (r"Let $X \sim N(0, 1)$.", "We condition on $X$ being large.", "E[X] = 0"),
        (REAL, r"Let $g \in \mathbb{C}$.", "|g|^2 = g^2"),
        (REAL, "Now let $g$ be a complex number.", "|g|^2 = g^2"),
        ("Let $a > 0$.", "Let $V$ be the weights of a layer.", "V^2 \\ge 0"),
        (r"Let $X \in \mathbb{R}^{n \times p}$.", "Suppose $n < p$.", "(X^T X)^{-1} X^T X = I"),
        (r"Let $u \in \mathbb{R}^n$ be a unit vector.", "We now perturb $u$.", r"\|u\|^2 = 1"),
        (
            "Let $X$ be a random variable.",
            "Let $c$ be a data-dependent threshold.",
            "E[c X] = c E[X]",
        ),
        (
            r"Let $r = 1 - a$.",
            "Assume that the chain explodes, so that $r > 1$.",
            r"\sum_{t=0}^\infty r^t = \frac{1}{1 - r}",
        ),
        (
            r"Let $x_1, \dots, x_n$ be real.",
            r"Let $\bar x$ be the trimmed mean, with the extremes removed.",
            r"\sum_{i=1}^n (x_i - \bar x) = 0",
        ),
    ],
)
def test_a_step_does_not_pass_where_the_text_means_more(plain, misleading, display):
    assert outcome(f"{plain} Then", display) == "holds"
    assert outcome(f"{plain} {misleading} Then", display) != "holds"


def test_a_convention_leaves_alone_what_holds_either_way():
    prose = "Logarithms are to base 2. Let $a, b > 0$. Then"
    assert outcome(prose, r"\log(a b) = \log a + \log b") == "holds"
    assert outcome(prose, r"\frac{d}{da} \ln a = \frac{1}{a}") == "holds"


def test_so_that_spells_out_an_assumption_in_words_and_no_other():
    prose = "Let $a$ be real. Suppose {}, so that $a > 1$. Then"
    assert outcome(prose.format("that the gain is large"), "a^2 > a") == "holds"
    assert outcome(prose.format("$a > 0$"), "a^2 > a") != "holds"


@pytest.mark.parametrize(
    ("plain", "misleading", "display"),
    [
        (SAMPLE, "Doubling the sample helps:", r"Var(\bar X) = \frac{\sigma^2}{2 n}"),
        (SQUARED, "The layer flips the gradient:", r"\nabla f(w) = -2 w"),
        (r"Let $X \sim \mathrm{Poisson}(m)$.", "It fires twice a day.", "E[X^2] = 6"),
        (r"Let $X \sim \mathrm{Bin}(n, p)$.", "We express it as a proportion.", "E[X] = p"),
        ("Let $x$ be real.", "For a tiny angle we use", r"\sin x = x"),
        ("Let $x > 0$.", "Far out, the library evaluates", r"\sqrt{x^2 + 1} = x"),
        (SQUARED, "Our first implementation returns", r"\nabla f(w) = w"),
        (SQUARED, "Is it the case that", r"\nabla f(w) = w"),
        ("Let $x$ be real.", "We work modulo two.", "(x + 1)^2 = x^2 + 1"),
    ],
)
def test_a_step_is_not_refuted_where_the_text_means_something_else(plain, misleading, display):
    assert outcome(f"{plain} Then", display) == "refuted"
    assert outcome(f"{plain} {misleading}", display) == "undecided"


def test_a_formula_does_not_define_a_name_that_it_uses():
    prose = r"Let $A \in \mathbb{R}^{n \times n}$ be invertible. Then"
    assert outcome(prose, r"A^{-1} A \beta = \beta") == "holds"


@pytest.mark.parametrize(
    ("prose", "true", "false"),
    [
        (
            r"Let $f : \mathbb{R}^d \to \mathbb{R}$ be convex, let $z$ be its minimiser, and let "
            r"$x \in \mathbb{R}^d$. Then",
            r"f(z) \le f(x)",
            r"f(z) \ge f(x)",
        ),
        (
            r"Let $f : \mathbb{R}^d \to \mathbb{R}$, and $x, y \in \mathbb{R}^d$. Assume that "
            r"$\nabla f$ is $L$-Lipschitz, with $L > 0$. Then",
            r"\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|",
            r"2 \|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|",
        ),
    ],
)
def test_a_property_of_a_function_proves_what_follows_from_it(prose, true, false):
    assert outcome(prose, true) == "holds" != outcome(prose, false)


@pytest.mark.parametrize("joint", ["-", "\u2011", "\u2013", "\u00ad", "-\n", r"\-", "--", "~"])
def test_a_prefix_stays_with_its_word_however_they_are_joined(joint):
    prose = f"Let $x$ be non{joint}negative. Then"
    assert (outcome(prose, "|x| = x"), outcome(prose, "|x| = -x")) == ("holds", "refuted")


def test_typographic_characters_read_as_plain_ones():
    assert outcome("Let $x$ be real. We don\u2019t assume that $x > 0$.", "|x| = x") != "holds"
    assert outcome(SQUARE + " that is positive de\ufb01nite.", r"\det A > 0") == "holds"
