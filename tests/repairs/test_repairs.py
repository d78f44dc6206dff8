"""Repairs are those a person would make. They read back, pass a check, and are not trivial."""

from dataclasses import replace

import pytest
from support import claim

from theorycheck import documents, repairs, runner
from theorycheck.checker import check_claim
from theorycheck.claims import Claim, Settings, Step, Unreadable
from theorycheck.repairs import triviality
from theorycheck.report.records import record

ARRAYS = [
    r"let n, p \in \mathbb{N}",
    r"let X \in \mathbb{R}^{n \times p}",
    r"let A, B \in \mathbb{R}^{n \times n}",
    r"let u, v \in \mathbb{R}^n",
    r"let w \in \mathbb{R}^p",
    r"let \lambda > 0",
    r"let a, b \in \mathbb{R}",
]
LAWS = [r"let z \sim \mathcal{N}(a, \lambda)", r"let Y, Z \in \mathbb{R} \text{ random}"]


def checked(statement, *directives):
    lines = [f"% tc: {directive}" for directive in (*ARRAYS, *directives)]
    (step,) = documents.read_text("\n".join([*lines, rf"\[ {statement} \]"]), "step.tex")
    if isinstance(step, Unreadable):
        return step, runner.unreadable(step)
    return step, check_claim(step.claim, Settings())


def suggestions(statement, *directives):
    step, result = checked(statement, *directives)
    assert result.verdict.fails
    found = repairs.suggest(step, result, Settings())
    return record(step, replace(result, suggestions=found)).get("suggestions", [])


def assert_offered(wrong, right, assume, *directives):
    found = suggestions(wrong, *directives)
    assert 1 <= len(found) <= 3
    read_back = [
        checked(s["claim"], *directives, *(f"assume {h}" for h in s["assume"])) for s in found
    ]
    assert [result.verdict.holds for _, result in read_back] == [True] * len(found)
    wanted = claim(right, *ARRAYS, *directives, *(f"assume {h}" for h in assume))
    assert wanted in [step.claim for step, _ in read_back], found


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("(a - b)^2 = a^2 + 2 a b + b^2", "(a - b)^2 = a^2 - 2 a b + b^2"),
        ("(a + b)^2 = a^2 + 3 a b + b^2", "(a + b)^2 = a^2 + 2 a b + b^2"),
        (r"\|a u\|_2^2 = a \|u\|_2^2", r"\|a u\|_2^2 = a^2 \|u\|_2^2"),
        (r"u^\top A v = v^\top A u", r"u^\top A v = v^\top A^\top u"),
        ("(A B)^{-1} = A^{-1} B^{-1}", "(A B)^{-1} = B^{-1} A^{-1}"),
        (r"u^\top v \le \|u\|_\infty \|v\|_2", r"u^\top v \le \|u\|_\infty \|v\|_1"),
        (
            r"\operatorname{tr}(\lambda I_p) = \lambda n",
            r"\operatorname{tr}(\lambda I_p) = \lambda p",
        ),
        (r"\sum_{i=1}^{n} i = \frac{n (n - 1)}{2}", r"\sum_{i=1}^{n} i = \frac{n (n + 1)}{2}"),
        (r"e^a \le 1 + a", r"e^a \ge 1 + a"),
        (r"\|u\|_1 \le 2 \|u\|_\infty", r"\|u\|_1 \le n \|u\|_\infty"),
        (r"\nabla_u \|A u\|_2^2 = A^\top A u", r"\nabla_u \|A u\|_2^2 = 2 A^\top A u"),
        (r"\mathbb{E}[z^2] = \lambda + a", r"\mathbb{E}[z^2] = \lambda + a^2"),
    ],
)
def test_a_slip_is_undone(wrong, right):
    assert_offered(wrong, right, [], LAWS[0])


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (r"\|X w\|_2^2 = w^\top X X w", r"\|X w\|_2^2 = w^\top X^\top X w"),
        (r"X^\top X + \lambda I_n \succ 0", r"X^\top X + \lambda I_p \succ 0"),
        (r"(A X)^\top = A^\top X^\top", r"(A X)^\top = X^\top A^\top"),
        (r"(A + \lambda) u = A u + \lambda u", r"(A + \lambda I) u = A u + \lambda u"),
        (r"\nabla_w \|X w\|_2^2 = X X w", r"\nabla_w \|X w\|_2^2 = 2 X^\top X w"),
    ],
)
def test_an_ill_formed_step_is_mended(wrong, right):
    assert checked(wrong)[1].verdict == "ill-formed"
    assert_offered(wrong, right, [])


@pytest.mark.parametrize(
    ("statement", "hypothesis"),
    [
        (r"\nabla_u (u^\top A u) = 2 A u", r"A = A^\top"),
        (r"u^\top A u \ge 0", r"A \succeq 0"),
        (r"\mathbb{E}[Y Z] = \mathbb{E}[Y] \mathbb{E}[Z]", r"Y \perp Z"),
        (r"\operatorname{Var}(Y) = \mathbb{E}[Y^2]", r"\mathbb{E}[Y] = 0"),
    ],
)
def test_a_missing_hypothesis_is_found(statement, hypothesis):
    assert_offered(statement, statement, [hypothesis], LAWS[1])


def test_names_are_kept():
    named = r"let m := \frac{1}{n} \sum_{i=1}^n u_i"
    left = r"\sum_{i=1}^n (u_i - m)^2"
    first, *_ = suggestions(rf"{left} = \|u\|_2^2 - n m", named)
    assert first == {
        "claim": rf"{left} = \|u\|_2^2 - n m^2",
        "assume": [],
        "edit": "with $m^2$ in place of $m$ on the right",
        "verdict": "proved",
    }


@pytest.mark.parametrize(
    ("statement", "assume"),
    [
        (r"a b + \lambda = \lambda + b a", []),
        (r"\|u\|_1 \le 3 \|u\|_1", []),
        (r"-\|u\|_1 \le \|v\|_2", []),
        (r"\|u\|_2 \le \|u\|_2 + \|v\|_2", []),
        (r"a (b - b) = 0", []),
        (r"\Pr(z > b) \le 2 \exp(b^2)", []),
        (r"A \preceq B", [r"A \preceq B"]),
        (r"\operatorname{rank}(A B) = \operatorname{rank}(B A)", ["A B = B A"]),
    ],
)
def test_a_trivial_statement_is_known_by_its_form(statement, assume):
    written = claim("a = b", *ARRAYS).statement
    assert triviality.in_form(
        claim(statement, *ARRAYS, *LAWS, *(f"assume {h}" for h in assume)), written
    )


def test_a_true_inequality_is_not_taken_for_trivial():
    young = claim(r"2 a b \le a^2 + b^2", *ARRAYS)
    assert not triviality.in_form(young, claim("a = b", *ARRAYS).statement)


def test_neither_side_is_copied_to_the_other():
    for found in suggestions("A B = B A"):
        left, right = found["claim"].split(" = ")
        assert left != right
        assert "A B = B A" not in found["assume"]


def test_no_hypothesis_collapses_the_domain():
    # With a ≤ 0 as well, a would be 0. With p ≤ n, p would be 1.
    assert all(not s["assume"] for s in suggestions("e^a = 1 + a^3", r"assume a \ge 0"))
    sizes = (r"assume n \le 1",)
    assert all(not s["assume"] for s in suggestions(r"\|w\|_1 = \|w\|_2 n", *sizes))


def test_a_larger_constant_does_not_repair_an_unbounded_ratio():
    context = [r"let q, r \in \mathbb{R}^2", "assume q_i > 0", "assume r_i > 0"]
    context += [r"assume \sum_{i=1}^2 q_i = 1", r"assume \sum_{i=1}^2 r_i = 1"]
    wrong = r"\sum_{i=1}^2 q_i \log \frac{q_i}{r_i} \le 10 \|q - r\|_1"
    start = repairs.Variant(claim(wrong, *context), ())
    bench = repairs.Search([start], Settings()).bench
    assert bench.fails_at_extremes(claim(wrong.replace("10", "40"), *context).statement)
    assert not bench.fails_at_extremes(claim(r"\|q - r\|_1 \le 2", *context).statement)


@pytest.mark.parametrize(
    ("statement", "value", "at_least", "drifting"),
    [
        (r"(a + b)^2 \le 5 (a^2 + b^2)", 2, True, False),
        (r"a^2 + 4 b^2 \ge |a b|", 4, False, False),
        (r"\|u\|_1 \le 3 \|u\|_2", 4, True, True),
    ],
)
def test_the_best_constant(statement, value, at_least, drifting):
    best = repairs.best_constant(claim(statement, *ARRAYS), Settings())
    assert (best.at_least, best.drifting) == (at_least, drifting)
    assert best.value == pytest.approx(value, rel=1e-3)


def test_an_equation_has_no_best_constant():
    assert repairs.best_constant(claim("a = 2 b", *ARRAYS), Settings()) is None


@pytest.mark.parametrize(
    ("statement", "assume", "unused"),
    [
        (r"u^\top A u \ge 0", [r"A \succeq 0", r"\|u\|_2 = 1"], [r"\|u\|_2 = 1"]),
        (r"a^3 \ge 0", ["a > 1", "a > 0"], None),
        (r"\log a \le a - 1", ["a > 0"], []),
    ],
)
def test_unused_hypotheses(statement, assume, unused):
    stated = claim(statement, *ARRAYS, *(f"assume {h}" for h in assume))
    settings = Settings(budget=2000, unused_hypotheses=True)
    found = repairs.annotated(Step(stated), check_claim(stated, settings), settings).unused
    if unused is None:  # either would do, and so only one may go
        assert len(found) == 1
    else:
        assert [hypothesis.latex() for hypothesis in found] == unused
    fewer = Claim(stated.statement, tuple(h for h in stated.hypotheses if h not in found))
    assert check_claim(fewer, settings).verdict == "proved"


def test_a_distribution_is_repaired():
    laws = [r"let Y \sim \mathcal{N}(0, a^2)", r"let Z \sim \mathcal{N}(1, b^2)", "assume a b > 0"]
    assert_offered(
        r"Y + Z \sim \mathcal{N}(1, a^2 + 2 b^2)",
        r"Y + Z \sim \mathcal{N}(1, a^2 + b^2)",
        [],
        *laws,
    )


def test_a_constant_is_found_for_every_law():
    wrong = r"\operatorname{Var}(3 Y) = 3 \operatorname{Var}(Y)"
    assert_offered(wrong, wrong.replace("= 3", "= 9"), [], LAWS[1])


def test_no_factor_is_offered_that_cancels():
    found = suggestions(r"e^{-\lambda^2} \le 2 e^{-3 \lambda}")
    assert found
    assert not any(r"\frac{1}{\lambda}" in s["claim"] for s in found)


def test_a_repair_needs_a_proof_where_floats_cannot_see_the_mistake():
    assert [s for s in suggestions(r"\Phi(10) = 1") if s["verdict"] != "proved"] == []
