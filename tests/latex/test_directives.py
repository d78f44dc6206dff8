"""What `let` and `assume` put into a claim."""

from itertools import permutations

import pytest
from support import claim, context, term

from theorycheck import latex
from theorycheck import terms as T

SIZES = r"let n, p \in \mathbb{N}"
VECTORS = SIZES, r"let x \in \mathbb{R}^n", r"let y \in \mathbb{R}^p"
MATRIX = SIZES, r"let X \in \mathbb{R}^{n \times p}"
n, p, i, j = T.natural("n"), T.natural("p"), T.integer("i"), T.integer("j")
a, b, x = T.real("a"), T.real("b"), T.real("x", n)


def failure(statement, *directives):
    with pytest.raises(latex.ReadError) as error:
        claim(statement, *directives)
    return error.value


@pytest.mark.parametrize(
    ("directives", "hypotheses"),
    [
        (["let a, b > 0"], [a > 0, b > 0]),
        ([r"let a \in (0, 1]"], [a > 0, a <= 1]),
        ([r"let a \in [0, \infty)"], [a >= 0]),
        (["let 0 < a < 1"], [a > 0, a < 1]),
        ([r"let a \in \{0, 1\}"], [T.OR(T.EQ(a, 0), T.EQ(a, 1))]),
        (["let n > 1", SIZES], [n > 1]),
        ([r"let a, b \in \mathbb{R}", r"assume 0 \le a \le b"], [T.LE(0, a), a <= b]),
        ([r"let a, b \in \mathbb{R}", r"assume a, b > 0"], [a > 0, b > 0]),
        ([*VECTORS, "assume x_i > 0"], [T.FOR_ALL(i, 1, n, x[i] > 0)]),
        ([*VECTORS, "let x_i > 0"], [T.FOR_ALL(i, 1, n, x[i] > 0)]),
        ([*VECTORS, "assume x > 0"], [T.FOR_ALL(i, 1, n, x[i] > 0)]),
        ([*VECTORS, r"assume x_i \ge x_{i+1}"], [T.FOR_ALL(i, 1, n - 1, x[i] >= x[i + 1])]),
        ([*VECTORS, r"assume x_j > 0 \text{ for all } j"], [T.FOR_ALL(j, 1, n, x[j] > 0)]),
        ([SIZES, r"let x \in [0, \infty)^n"], [T.FOR_ALL(i, 1, n, x[i] >= 0)]),
    ],
)
def test_hypotheses(directives, hypotheses):
    assert context(*directives).hypotheses == tuple(hypotheses)


def test_the_order_of_directives_does_not_matter():
    directives = [
        *MATRIX,
        r"let S := X^\top X",
        r"let X_{ij} \sim \mathcal{N}(0, 1)",
        "assume n > p",
    ]
    X = T.random("X", T.IID(T.NORMAL(0, 1), n, p))
    for order in permutations(directives):
        found = claim(r"\mathbb{E}[S] = n I", *order).unfolded()
        assert found.statement is T.EQ(T.MEAN(X.T * X), n * T.IDENTITY(p))
        assert found.hypotheses == (n > p,)


def test_a_law_for_entries_reaches_definitions_from_before_a_display():
    known = context(*VECTORS, r"let s := \sum_i x_i")
    assert not T.is_random(latex.parse("s", known))
    known.let(r"x_i \sim \mathrm{Rademacher}")
    assert T.is_random(latex.parse("s", known))


@pytest.mark.parametrize(
    "equations", [["n = p"], ["p = n"], ["n = 3", "p = 3"], ["n = p", "n = 2"], ["n - p = 0"]]
)
def test_sizes_assumed_equal_fit(equations):
    found = claim("x = y", *VECTORS, *(f"assume {equation}" for equation in equations))
    assert all(
        h.args[0] is h.args[1] or not h.free or T.dim(h.args[0] - h.args[1]) == 0
        for h in found.unfolded().hypotheses
    )
    assert failure("x = y", *VECTORS).ill_formed


def test_a_size_that_became_a_difference_stays_natural():
    found = claim("n = n", SIZES, "assume n = p - 2").unfolded()
    assert found.hypotheses == (p - 2 >= 1,)


def test_a_misfit_is_not_certain_if_hypotheses_may_force_the_sizes():
    assert not failure("x = y", *VECTORS, r"assume n \le p", r"assume p \le n").ill_formed
    assert failure("x = y", *VECTORS, r"assume n \le p").ill_formed
    columns, rows = r"assume X^\top X = I", r"assume X X^\top = I"
    assert not failure(r"X = X^\top", *MATRIX, columns, rows).ill_formed
    assert failure(r"X = X^\top", *MATRIX, columns).ill_formed


def test_a_redeclared_name_is_a_new_symbol():
    known = context("let a > 0", "let b := 2 a")
    latex.parse("b", known)
    known.let(r"a \in \mathbb{R}")
    found = latex.claim_in("b > a", known).unfolded()
    old = found.statement.args[0].args[1]
    assert old is not a
    assert found.statement is (2 * old > a)
    assert found.hypotheses == (old > 0,)


def test_an_assumption_between_two_declarations_of_its_symbol_is_not_guessed():
    known = context(r"let a \in \mathbb{R}")
    latex.parse("a", known)
    known.assume("a > 0")
    known.let(r"a \in \mathbb{R}")
    with pytest.raises(latex.ReadError, match="both earlier and just below"):
        latex.claim_in("a > 0", known)


@pytest.mark.parametrize(
    "lost",
    [r"assume a \gg 1", r"assume a \text{ is large}", "assume a > q", "let a + 1 > 2", "let a > q"],
)
def test_an_unread_hypothesis_spoils_just_the_steps_that_it_may_bear_on(lost):
    lets = r"let a, b, c \in \mathbb{R}", "assume b > a", lost
    assert not failure("a > 0", *lets).ill_formed
    assert "may bear on" in failure("b > 0", *lets).reason
    assert claim("c > 0", *lets).hypotheses == (b > a,)


def test_a_hypothesis_about_an_unread_definition_is_lost_too():
    lets = r"let a \in \mathbb{R}", r"let b := \foo a"
    assert claim("a > 0", *lets).statement is (a > 0)
    assert "may bear on" in failure("a > 0", *lets, "assume b > 0").reason


def test_an_ill_shaped_directive_makes_its_users_ill_formed():
    assert failure("z = z", *VECTORS, "let z := x + y").ill_formed
    assert failure("x = x", *VECTORS, "assume x = y").ill_formed
    assert not failure("n > 1", *VECTORS, "assume x = y").ill_formed


@pytest.mark.parametrize(
    "directives",
    [
        ["let z := z + 1"],
        [r"let i, n \in \mathbb{N}", r"let z \in \mathbb{R}^n", r"let z_i \sim t_i"],
        ["let z := u", "let u := z"],
        [r"let z \sim \mathrm{Cauchy}(0, 1)"],
        [r"let z \sim \mathcal{N}(0, I)"],
        [r"let z \in \mathbb{R}_+"],
        [r"let z \in \mathbb{R}^q"],
        [r"let z \in \mathbb{R} \text{ small}"],
        [SIZES, r"let z \in \mathbb{R}^n", r"let z_i \sim \mathrm{Poisson}(i)"],
        [SIZES, r"let z \in \mathbb{R}^{n \times n}", r"let z_{ii} \sim \mathcal{N}(0, 1)"],
    ],
)
def test_a_declaration_that_is_not_understood_is_unread(directives):
    assert not failure("z = z", *directives).ill_formed


def test_a_free_index_in_a_claim_is_a_natural_symbol():
    assert claim("x_i > 0", *VECTORS).statement is (x[T.natural("i")] > 0)


def test_families():
    def member(space):
        return T.unfold(term("a_2", SIZES, rf"let a_1, \dots, a_n \in \mathbb{{R}}{space}"))

    name = "a_{1:n}"
    assert member("") is T.real(name, n)[2]
    assert member("^p") is T.COLUMN(T.real(name, p, n), 2)
    assert member(r"^{p \times p}") is T.MEMBER(T.real(name, p, p * n), n, 2)
    found = claim(r"\sum_i a_i > 0", SIZES, r"let a_1, \ldots, a_n > 0").unfolded()
    assert found.statement is (T.SUM(i, 1, n, T.real(name, n)[i]) > 0)
    assert found.hypotheses == (T.FOR_ALL(i, 1, n, T.real(name, n)[i] > 0),)


def test_a_definition_with_an_index_follows_the_index():
    assert T.unfold(term("b_{2 n}", SIZES, "let b_n := n^2")) is (2 * n) ** 2
    found = term(r"\sum_j r_j", *VECTORS, "let r_i := x_i - 1")
    assert T.unfold(found) is T.SUM(j, 1, n, x[j] - 1)


def test_sequences():
    t, start, current = T.integer("t"), T.real("u_0"), T.real("u_t")
    found = term("u_3 - u_0", r"let u_0 \in \mathbb{R}", "let u_{t+1} := t u_t")
    assert found is T.ITERATE(t, current, t * current, start, 3, data="u") - start
    found = term("u_3", r"let u_0 \in \mathbb{R}", "let u_t := t u_{t-1}")
    assert found is T.ITERATE(t, current, (t + 1) * current, start, 3, data="u")
    assert "itself" in failure("u_3 = 1", "let u_0 > 0", "let u_{t+1} := u_{t-1}").reason


def test_properties_in_words():
    f = T.function("f")
    found = context(
        r"let f : \mathbb{R} \to \mathbb{R}",
        r"let a \in \mathbb{R}",
        r"assume f \text{ is convex and $a$-smooth}",
    )
    assert found.hypotheses == (
        T.HAS_PROPERTY(f, data="convex"),
        T.HAS_PROPERTY(f, a, data="smooth"),
    )


def test_an_integral_does_not_guess_whether_a_definition_varies_with_it():
    declared = r"let q \in (0, 1)", r"let c := q^2", r"let f(q) := q^2"
    with pytest.raises(latex.ReadError, match="may or may not vary"):
        claim(r"\int_0^1 c \, dq = 1/3", *declared)
    assert not claim(r"\int_0^1 f(q) \, dq = 1/3", *declared).statement.free
