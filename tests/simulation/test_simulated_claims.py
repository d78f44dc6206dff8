"""Whole claims about named laws: each true one beside a false twin, and the honest refusals."""

import pytest
from support import claim

from theorycheck import refute
from theorycheck.budget import Budget
from theorycheck.claims import Settings

N, P, POSITIVE = r"let n \in \mathbb{N}", r"let p \in \mathbb{N}", "let t > 0"
Z = (P, r"let z \sim \mathcal{N}(0, I_p)")
X = (N, P, r"let X \in \mathbb{R}^{n \times p}", r"let X_{ij} \sim \mathcal{N}(0, 1)")
POISSONS = (POSITIVE, r"let Y \sim \mathrm{Poisson}(t)", r"let Z \sim \mathrm{Poisson}(t)")


def entries(law):
    return (N, r"let x \in \mathbb{R}^n", rf"let x_i \sim {law}")


def result(statement, directives, budget=3000):
    stated = claim(statement, *directives).unfolded()
    return refute.test(stated, Settings(budget=budget), Budget(budget))


# (statement, what makes it true, what makes it false, directives, the test that refutes it)
TWINS = [
    (r"\mathbb{E}[\sigma_{\max}(X)] \le @", r"\sqrt{n} + \sqrt{p}", r"\sqrt{n}", X, ""),
    (r"\operatorname{Var}(\|X\|_2) \le @", "1", "1/5", X, "betting"),
    (r"\mathbb{E}[\max_j x_j] = @", "n/(n+1)", "1/2", entries(r"\mathrm{Uniform}(0,1)"), "betting"),
    (r"\mathbb{E}[\min_j x_j] = @", "1/n", "2/n", entries(r"\mathrm{Exp}(1)"), "Catoni"),
    (r"\mathbb{E}[x_i / \|x\|_1] = @", "1/n", "1/2", entries(r"\mathrm{Exp}(1)"), "betting"),
    (
        r"\mathbb{E}[(X^\top X)^{-1}] @ I_p / n",
        r"\succeq",
        r"\preceq",
        (*X, "assume n > p + 5"),
        "",
    ),
    (r"\Pr(Y \le Z) @ 1/2", r"\ge", "=", POISSONS, "Clopper-Pearson"),
    (r"Y + Z \sim \mathrm{Poisson}(@)", "2t", "2.1t", POISSONS, "Clopper-Pearson"),
    (r"2z \sim \mathcal{N}(0, @ I_p)", "4", "2", Z, "Clopper-Pearson"),
]


@pytest.mark.parametrize(("statement", "true", "false", "directives", "method"), TWINS)
def test_a_true_claim_is_supported_and_its_twin_refuted(statement, true, false, directives, method):
    assert result(statement.replace("@", true), directives).verdict == "supported"
    refuted = result(statement.replace("@", false), directives)
    assert refuted.verdict == "refuted"
    assert method in refuted.evidence.test.method and refuted.evidence.test.error_rate == 1e-6


def test_a_tail_too_far_to_be_seen_is_refuted_by_weighted_draws():
    statement = r"\Pr(\|X\|_2 \ge \sqrt{n} + \sqrt{p} + t) \le \exp(-t^2)"
    found = result(statement, (*X, POSITIVE, r"assume t \ge 7"), 10_000)
    assert "importance sampling" in found.evidence.test.method


def test_a_law_on_the_wrong_atoms_is_refuted_without_a_test():
    found = result(r"2Y \sim \mathrm{Poisson}(2t)", POISSONS)
    assert found.evidence.certified_by == "ball arithmetic"


def test_an_event_that_is_a_tie_at_every_draw_is_decided_exactly():
    directives = (*Z, r"let A \in \mathbb{R}^{p \times p}")
    assert result(r"\Pr(\|A z\|_2 > 0) = 1", directives).verdict == "refuted"
    assert (
        result(r"\Pr(\|A z\|_2 > 0) \ge \|A\|_F / (1 + \|A\|_F)", directives).verdict != "refuted"
    )


def test_an_infinite_mean_breaks_a_finite_bound():
    assert result(r"\mathbb{E}[x^2] \le 4", [r"let x \sim t_2"], 10_000).verdict == "refuted"


@pytest.mark.parametrize(
    ("statement", "directives", "why"),
    [
        (r"\Pr(\|X\|_2 \ge t) \le 1 + t", (*X, POSITIVE), "vacuous"),
        (r"\Pr(Y \ge 2) \ge -t", POISSONS, "vacuous"),
        (r"\Pr(U > t) \le 1 + t", (POSITIVE, r"let U \in \mathbb{R} \text{ random}"), "vacuous"),
        (r"\mathbb{E}[x] = 1", [r"let x \sim t_1"], "too heavy"),
        (r"\Pr(\|X\|_2 \ge 9 \sqrt{n + p}) \le 10^{-12}", X, "no power"),
        (
            r"\mathbb{E}[\operatorname{tr}((X^\top X)^{-1})] = p",
            (*X, "assume n > p + 9"),
            "standard errors apart",
        ),
    ],
)
def test_what_cannot_be_known_is_undecided_and_says_why(statement, directives, why):
    found = result(statement, directives)
    assert found.verdict == "undecided" and why in found.reason


@pytest.mark.parametrize(
    ("statement", "directives"),
    [
        (r"\Pr(0.1 Y + 0.2 - 0.3 - 0.1 Z + 0.1 \le 0) \ge 1/2", POISSONS),
        (r"\Pr(z_1 + 10^{-12} > z_1) = 1", Z),
        (r"\mathbb{E}[\tanh(z - w)^2] \ge 1/10", (r"let z, w \sim \mathcal{N}(10^{17}, 1)",)),
        (
            r"\mathbb{E}[\tanh(e^{t^2/2} (z - w))^2] \ge 1/2",
            ("let t > 0", r"let z, w \sim \mathcal{N}(1, e^{-t^2})"),
        ),
        (r"\Pr(\min_j x_j > 0) = 1", entries(r"\mathrm{Gamma}(0.001, 1)")),
        (
            r"\Pr(X^\top (y - X (X^\top X)^{-1} X^\top y) = 0) = 1",
            (*X, r"let y \sim \mathcal{N}(0, I_n)", "assume n > p"),
        ),
    ],
)
def test_rounding_never_refutes(statement, directives):
    assert result(statement, directives, 1500).verdict != "refuted"


@pytest.mark.parametrize(
    ("statement", "true", "false", "directives"),
    [
        (r"\lim_{p \to \infty} \mathbb{E}[\max_j z_j] / \sqrt{\log p} = @", r"\sqrt{2}", "1.33", Z),
        (
            r"\lim_{n \to \infty} \Pr(S \ge 1) = @",
            r"1 - \exp(-1)",
            "0.64",
            (N, r"let S \sim \mathrm{Binomial}(n, 1/n)"),
        ),
    ],
)
def test_growing_sizes_support_a_limit_and_never_refute_one(statement, true, false, directives):
    assert result(statement.replace("@", true), directives, 10_000).verdict == "supported"
    assert result(statement.replace("@", false), directives, 10_000).verdict == "undecided"


def test_the_same_seed_gives_the_same_result():
    first, second = (result(r"\mathbb{E}[\|X\|_2] \le \sqrt{n}", X) for _ in range(2))
    assert first == second
