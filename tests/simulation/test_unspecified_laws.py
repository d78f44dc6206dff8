"""Claims about every law: each true one beside a false twin."""

from fractions import Fraction

import pytest
from support import claim

from theorycheck import refute
from theorycheck.budget import Budget
from theorycheck.claims import Settings


def spelled(text):
    names = {"E[": r"\mathbb{E}[", "Var(": r"\operatorname{Var}(", "Cov(": r"\operatorname{Cov}("}
    for short, long in names.items():
        text = text.replace(short, long)
    return text


def stated(statement, directives):
    return claim(spelled(statement), *map(spelled, directives)).unfolded()


def result(statement, directives, budget):
    return refute.test(stated(statement, directives), Settings(budget=budget), Budget(budget))


YZ = (r"let Y, Z, W \in \mathbb{R} \text{ random}", "let a > 0")
SIZES = (r"let n, p \in \mathbb{N}", "let a > 0")
VECTOR = (*SIZES, r"let x \in \mathbb{R}^p \text{ random}", r"let A, S \in \mathbb{R}^{p \times p}")
ENTRIES = (*SIZES, r"let x \in \mathbb{R}^n \text{ random, i.i.d. entries}")
ROWS = (*SIZES, r"let X \in \mathbb{R}^{n \times p} \text{ random, i.i.d. rows}")
PAIRWISE = (r"assume Y \perp Z", r"assume Y \perp W", r"assume Z \perp W")

TWINS = {
    "independent": ("Var(Y - Z) = Var(Y) + Var(Z)", "Var(Y Z) = Var(Y) Var(Z)", (*YZ, PAIRWISE[0])),
    "uncorrelated": ("E[Y Z] = E[Y] E[Z]", r"E[Y \mid Z] = E[Y]", (*YZ, "assume Cov(Y, Z) = 0")),
    "pairwise": ("E[Y W] = E[Y] E[W]", "E[Y Z W] = E[Y] E[Z] E[W]", (*YZ, *PAIRWISE)),
    "skewed": (
        r"\Pr(Z - E[Z] \ge a) \le Var(Z) / (Var(Z) + a^2)",
        r"\Pr(Z - E[Z] \ge a) \le Var(Z) / (2 a^2)",
        YZ,
    ),
    "rare atom": (
        r"E[Z^4] \ge 1",
        r"E[Z^4] \le 100",
        (*YZ, "assume E[Z] = 0", "assume Var(Z) = 1"),
    ),
    "range": (r"Var(Z) \le a^2/4", r"Var(Z) \le a^2/5", (*YZ, r"assume 0 \le Z \le a")),
    "conditional": (
        "E[Y^2 Z] = a^2 E[Z]",
        "E[Y^3 Z] = E[Y^3] E[Z]",
        (*YZ, r"assume E[Y \mid Z] = 0", r"assume Var(Y \mid Z) = a^2"),
    ),
    "almost sure": (r"Var(Y \mid Z) \ge 0", r"Var(Y \mid Z) \le Var(Y)", YZ),
    "covariance": (
        r"E[x^\top A x] = \operatorname{tr}(A S)",
        r"E[x^\top A x] = \operatorname{tr}(A) \operatorname{tr}(S) / p",
        (*VECTOR, "assume E[x] = 0", "assume Cov(x) = S"),
    ),
    "entries": (
        r"Var(\mathbf{1}_n^\top x) = n a^2",
        r"Var(\|x\|_2^2) = 2 n a^4",
        (*ENTRIES, "assume E[x] = 0", "assume Cov(x) = a^2 I_n"),
    ),
    "independent in part": (
        "E[Y^2 Z] = E[Y^2] E[Z]",
        "E[Y Z] = E[Y] E[Z]",
        (*YZ, r"assume Y^2 \perp Z"),
    ),
    "coupled across indices": (
        "E[y_1] = E[y_n]",
        r"Cov(x_1, y_n) \mathbf{1}\{n > 1\} = 0",
        (*ENTRIES, r"let y \in \mathbb{R}^n \text{ random, i.i.d. entries}"),
    ),
    "rows": (r"E[X^\top X] = n E[X_{1:} X_{1:}^\top]", r"E[X^\top X] = n Cov(X_{1:})", ROWS),
    "beside a named law": (
        "Var(Y g) = E[Y^2]",
        "Var(Y g) = Var(Y)",
        (*YZ, r"let g \sim \mathcal{N}(0, 1)"),
    ),
    "independence": (r"Y^2 \perp Z", r"Y + Z \perp Y - Z", (*YZ, PAIRWISE[0])),
    "distributed as": (
        r"Y \sim \mathrm{Bernoulli}(1/3)",
        r"Y \sim \mathcal{N}(1/3, 2/9)",
        (*YZ, "assume Y^2 = Y", "assume E[Y] = 1/3"),
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_true_claim_is_supported_and_its_twin_refuted(name):
    true, false, directives = TWINS[name]
    assert result(true, directives, 2000).verdict == "supported"
    assert result(false, directives, 10_000).verdict == "refuted"


def test_the_table_of_a_counterexample_meets_the_assumption_and_breaks_the_claim():
    found = result(
        "Var(Y Z) = E[Y^2] E[Z^2] - E[Y]^2 E[Z]^2", (*YZ, "assume Cov(Y, Z) = 0"), 10_000
    )
    heading, *rows = found.evidence.values[r"\text{law of }Y, Z"]
    assert heading == ["Y", "Z", "probability"]

    def mean(i, j):
        return sum(Fraction(y) ** i * Fraction(z) ** j * Fraction(p) for y, z, p in rows)

    assert mean(0, 0) == 1 and mean(1, 1) == mean(1, 0) * mean(0, 1)
    assert mean(2, 2) - mean(1, 1) ** 2 == Fraction(found.evidence.left)
    assert mean(2, 2) != mean(2, 0) * mean(0, 2)


def test_assumptions_that_no_law_meets_support_nothing():
    impossible = (*YZ, "assume E[Y] = 2", r"assume |Y| \le 1")
    assert result("E[Y] = 2", impossible, 1000).verdict == "undecided"
    for directives, expected in ((impossible, False), ((*YZ, "assume E[Y] = 2"), True)):
        each = stated("E[Y] = 2", directives)
        assert (
            refute.witness([each.statement], each.hypotheses, Settings(), Budget(200)) is expected
        )


def test_an_assumption_about_a_law_does_not_weaken_the_test_of_another_claim():
    context = (*VECTOR, r"let v \in \mathbb{R}^p", "assume E[x] = 0")
    assert result(r"\|v\|_1 \le 3 \|v\|_2", context, 10_000).verdict == "refuted"


def test_what_an_assumption_about_a_law_implies_is_not_refuted():
    context = (*YZ, r"let b \in \mathbb{R}", r"assume a \le Z \le b")
    assert result(r"a \le b", context, 2000).verdict == "supported"
    assert result("a < b", context, 2000).verdict == "refuted"
