"""Documents without directives: what is caught, what is passed, and what is left in doubt."""

import json
import random

import pytest
from support import results_in_prose as results

from theorycheck import documents
from theorycheck.cli import main

SQUARE = r"Let $A$ be an $n \times n$ matrix and $x \in \mathbb{R}^n$. "
RIDGE = (
    r"Let $X$ be an $n \times p$ matrix, $y \in \mathbb{R}^n$ and $w \in \mathbb{R}^p$. Define"
    "\n$$L(w) = \\|y - Xw\\|^2 + \\lambda \\|w\\|^2,$$\nwhere $\\lambda > 0$. "
)
SAMPLE = r"Let $X_1, \dots, X_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$. "


def outcomes(text):
    return ["holds" if r.verdict.holds else str(r.verdict) for r in results(text)]


@pytest.mark.parametrize(
    ("prose", "true", "false"),
    [
        (r"Let $A$ be a symmetric $n \times n$ matrix.", "A^T A = A^2", "A^T A = A"),
        (
            r"$W$ is $d \times k$ with orthonormal columns. So",
            r"\mathrm{tr}(WW^T) = k",
            r"\mathrm{tr}(WW^T) = d",
        ),
        (
            r"$A$ is a symmetric matrix. Let $a$ and $b$ denote the largest and smallest "
            r"eigenvalues of $A$. Then",
            r"A \preceq a I",
            r"A \preceq b I",
        ),
        (SAMPLE + "So", r"Var(\bar X) = \sigma^2/n", r"Var(\bar X) = \sigma^2"),
        (r"$X$ is Binomial$(n, p)$ with $0<p<1$.", "E[X] = np", "E[X^2] = np"),
        (RIDGE + "Then", r"\nabla^2 L(w) = 2X^TX + 2\lambda I", r"\nabla^2 L(w) = X^TX"),
        (
            RIDGE + "Setting the gradient to zero gives",
            r"\hat w = (X^TX + \lambda I)^{-1}X^Ty",
            r"\hat w = (X^TX + 2\lambda I)^{-1}X^Ty",
        ),
        (
            r"Let $X \in \mathbb{R}^{n \times p}$ have rows $x_i$.",
            r"X'X = \sum_i x_i x_i'",
            r"X'X = \frac1n \sum_i x_i x_i'",
        ),
        (
            r"Take $a > 0$ and put $s^2 = 4a$. Then",
            r"s^4 = 16 a^2",
            r"s^4 = 4 a^2",
        ),
        (
            r"For any vectors $u$ and $v$,",
            r"\|u+v\|^2 = \|u\|^2 + 2u^Tv + \|v\|^2",
            r"\|u+v\|^2 = \|u\|^2 + u^Tv + \|v\|^2",
        ),
        (
            r"Let $a_1, \dots, a_n$ be real numbers. Then",
            r"a_1 + \dots + a_n \le \sum |a_i|",
            r"a_1 + \dots + a_n \le \sum a_i^2",
        ),
    ],
)
def test_a_claim_and_its_false_twin(prose, true, false):
    assert outcomes(f"{prose}\n$${true}$$") == ["holds"]
    assert outcomes(f"{prose}\n$${false}$$") == ["refuted"]


@pytest.mark.parametrize(
    "text",
    [
        SQUARE + "The output is\n$$y = Ax$$",
        SQUARE + "We repeat\n$$x \\leftarrow x - Ax$$",
        SQUARE + "Suppose that\n$$x^T A x = 1$$",
        RIDGE + "The first-order condition is\n$$X^T(Xw - y) + \\lambda w = 0$$",
    ],
)
def test_definitions_and_conditions_get_no_verdict(text):
    assert results(text) == []


def test_a_usual_hypothesis_is_named_unless_the_text_denies_it():
    display = "\n$$\\nabla_x (x^T A x) = 2Ax$$"
    (result,) = results(SQUARE + "Then" + display)
    assert (result.verdict, result.reason) == ("undecided", "holds if A is symmetric")
    assert outcomes(SQUARE + "Here $A$ is not necessarily symmetric." + display) == ["refuted"]


@pytest.mark.parametrize(
    "text",
    [
        SQUARE + "Here $A$ is a correlation matrix. So\n$$\\mathrm{tr}(A) = n$$",
        SQUARE + "We assume that the data are centred. So\n$$\\sum_i x_i \\le 0$$",
        SQUARE + "Let $b \\in \\mathbb{R}^n$. Look at\n$$Ax = b$$",
        SQUARE + "Since $A$ is idempotent,\n$$A^3 = A$$",
        "Let $t > 0$. For small enough $t$ we have\n$$t^2 \\le t$$",
        "Let $t, a > 0$. Minimizing over $t$ gives\n$$t + a/t = 2\\sqrt{a}$$",
        "Logarithms are base 2. Let $t > 0$. Then\n$$\\log(2^t) = t$$",
        "Let $t > 0$. Numerically,\n$$t/(3t) = 0.33$$",
        "We have $k$ and $v$ from before. So\n$$(k + v)^2 = k^2 + v^2$$",
        r"Let $A, B$ be $n \times n$ matrices. They share an eigenbasis. Therefore $$A B = B A$$",
        SQUARE + r"We one-hot encode the data. Then $$\|A\|_F^2 \le n$$",
        r"Let $t > 0$. For the toy problem from last week we have $$t^2 \le t$$",
    ],
)
def test_doubt_is_no_refutation(text):
    assert outcomes(text) == ["undecided"]


@pytest.mark.parametrize(
    "text",
    [
        SQUARE + "If $A$ is symmetric, all is easy. In general,\n$$A^T = A$$",
        SQUARE
        + "Assume $A$ is symmetric.\n# More\nLet $A$ be any $n \\times n$ matrix.\n$$A^T = A$$",
        "Let $t \\ge 0$. With $t = 0$ nothing happens. Next,\n$$t^2 = t$$",
        "For $t \\in (0, 1)$ this is clear. For all $t > 0$,\n$$t^2 \\le t$$",
        "Let $t > 0$ and $s = 2t$, so that $s < 1$. Then\n$$t < 1$$",
        "Let $c > 0$. Then\n$$E[c^2] = (E[c])^2$$",
        "For matrices $A$ and $B$,\n$$AB = BA$$",
        "Let $a > 0$. Solving gives\n$$m = a + a = 2a$$",
    ],
)
def test_nothing_in_the_prose_lets_a_false_display_pass(text):
    assert set(outcomes(text)) - {"holds"}


def test_a_solution_is_checked_against_the_variable_of_its_condition():
    text = r"""Let $X$ be $n \times p$, $\beta, b \in \mathbb{R}^p$, $e \in \mathbb{R}^n$ and
$y = X\beta + e$. Define $S(b) = \|y - Xb\|^2$. The normal equations are
$$X^T X b = X^T y$$
so that
$$\hat\beta = (X^T X)^{-1} X^T y$$"""
    assert outcomes(text) == ["holds"]


def test_a_display_without_symbols_is_always_a_claim():
    assert outcomes(r"$$\sum_{k=1}^3 k = 7$$") == ["refuted"]


def test_a_chain_goes_on_in_the_next_display_and_a_bound_may_follow_it():
    text = "We have\n$$2a = a + a$$\n$$> a,$$\nwhere $a > 0$."
    assert outcomes(text) == ["holds", "holds"]


def test_a_directive_overrides_the_prose_and_makes_a_claim():
    text = "Let $a < 0$ and $b > 0$.\n<!-- tc: let a > 0 -->\n$$ab > 0$$\n$$a = 1$$"
    assert outcomes(text) == ["holds", "refuted"]


def run(tmp_path, capsys, text, *options):
    (tmp_path / "notes.md").write_text(text)
    main(["check", str(tmp_path / "notes.md"), "-j", "1", "--budget", "400", *options])
    return capsys.readouterr().out


def test_the_report_shows_context_coverage_and_causes(tmp_path, capsys):
    text = "Let $a > 0$ and\n$$b = 2a.$$\nThen\n$$b > a$$\n$$\\foo a > 0$$\n$$\\foo b > 0$$"
    found = json.loads(run(tmp_path, capsys, text, "--json"))
    context = {piece["directive"]: piece["line"] for piece in found["results"][0]["context"]}
    assert (context["assume a > 0"], context["let b := 2 a"]) == (1, 2)
    assert [(c["remedy"], len(c["places"])) for c in found["unread"]] == [
        (r"\newcommand{\foo}{...}", 2)
    ]
    assert "4 displays: 1 checked, 1 definition, 2 unread" in run(tmp_path, capsys, text)
    first, *_ = run(tmp_path, capsys, text, "--github").splitlines()
    assert first.startswith("::notice file=") and ",line=5," in first and "%0A" in first


def test_the_printed_context_gives_the_same_claim(tmp_path, capsys):
    display = "\n$$\\nabla^2 L(w) \\succ 0$$"
    printed = run(tmp_path, capsys, RIDGE + display, "--context").splitlines()
    directives = "\n".join(line for line in printed if "tc: let" in line or "tc: assume" in line)
    (pasted,) = documents.read_text(directives + display, "notes.md", infer=False)
    (inferred,) = documents.read_text(RIDGE + display, "notes.md")
    assert pasted.claim == inferred.claim


def test_damaged_prose_never_raises():
    text = (
        RIDGE
        + SAMPLE
        + r"""Let $ f : \mathbb{R}^p \to \mathbb{R} $ be $ \mu $-strongly convex , and
$ D = \mathrm{diag} ( d_1 , \dots , d_p ) $ with $ d_1 \ge \dots \ge d_p > 0 $ .
If $ z \sim N ( 0 , I ) $ and $ i = 1 , \dots , n $ , then
$$ w_{ t + 1 } = w_t - \nabla f ( w_t ) , \quad t \in [ T ] $$ Set the gradient to zero :
$$ D w = y \implies \hat w = D ^{ -1 } y $$ $$ E [ z ^T D z ] = \sum d_i \text{ where } c := 2 $$"""
    )
    rng, words, count = random.Random(0), text.split(" "), 0
    for _ in range(100):
        damaged = list(words)
        for _ in range(rng.randint(1, 4)):
            k = rng.randrange(len(damaged))
            damaged[k : k + rng.randint(0, 3)] = rng.choices(words, k=rng.randint(0, 2))
        count += len(documents.read_text(" ".join(damaged), "notes.md"))
    assert count > 100
