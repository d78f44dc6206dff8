"""What a derivation names, and what it is given, must not say more than its steps show."""

import pytest
import sympy as sp

from theorycheck import Derivation, check, render
from theorycheck import terms as T
from theorycheck.api.loading import lines_in
from theorycheck.notation import E, Eq, Normal, limit, oo, sqrt


def verdicts(claim):
    return [str(result.verdict) for result in check(claim, repairs=False)]


@pytest.mark.parametrize(("declare", "last"), [("reals", ["refuted"]), ("positive", [])])
def test_a_result_is_a_step_if_its_chain_narrows_the_domain(declare, last, tmp_path):
    d = Derivation("signs")
    x = getattr(d, declare)("x")
    d.result("no negatives", d.chain(x).eq(sqrt(x) ** 2).ge(0))
    assert verdicts(d) == ["proved", "proved", *last]
    render(d, tmp_path / "page.tex")
    assert (r"\begin{proposition}" in (tmp_path / "page.tex").read_text()) == (not last)


@pytest.mark.parametrize(("bound", "expected"), [(0, "proved"), (1, "refuted")])
def test_a_result_from_another_derivation_is_only_as_good_as_its_steps(bound, expected):
    other = Derivation("other")
    x = other.positive("x")
    taken = other.result("a bound", other.show(x >= bound))
    d = Derivation("mine")
    y = d.reals("y")
    d.result("mine", d.use(taken, {"x": y * y + 0.5}))
    assert check(d, repairs=False).verdict == expected


@pytest.mark.parametrize(("sign", "expected"), [(1, "proved"), (-1, "refuted")])
def test_a_limit_needs_its_step_to_be_defined_at_large_sizes(sign, expected):
    d = Derivation("limit")
    n = d.sizes("n")
    step = d.show(Eq(sqrt(5 + sign * n) ** 2 / n, (5 + sign * n) / n))
    last = d.show(limit((5 + sign * n) / n, n, oo) >= 0, using=d.in_the_limit(step, n))
    assert verdicts(last) == [expected]


def test_a_sympy_symbol_cannot_narrow_one_that_is_declared():
    d = Derivation("names")
    d.reals("x")
    with pytest.raises(ValueError, match="assumes x > 0"):
        d.formula("f", sp.Symbol("x", positive=True) + 1)


def test_a_term_carries_the_signs_that_its_symbols_were_declared_with():
    one, another = Derivation("one"), Derivation("another")
    t, real = one.positive("t"), another.reals("t")
    cube, times = one.define("c", t**3), one.define("f", t * (x := one.reals("x")) ** 2, x)
    assert verdicts(real + 1 / real >= 2) == verdicts(t + 1 / t >= 3) == ["refuted"]
    for claim in (t + 1 / t >= 2, cube > 0, times(2) > 0, Derivation("").borrow(one, "c") > 0):
        assert verdicts(claim) == verdicts(Derivation("elsewhere").show(claim)) == ["proved"]
    with pytest.raises(ValueError, match="unlike its namesake"):
        another.show(t > 0)


def test_an_error_ends_a_block_and_its_assumption():
    d = Derivation("interrupted")
    x = d.reals("x")
    with pytest.raises(TypeError), d.assuming(x > 0):
        d.show(x)
    assert verdicts(d.show(x >= 0)) == ["refuted"]


def test_slips_of_the_hand_are_errors():
    d = Derivation("slips")
    x = d.reals("x")
    with pytest.raises(TypeError, match="pass it to `show`"):
        d.chain(x >= 1)
    with pytest.raises(TypeError, match="using="):
        d.show(x * x >= -1, d.show(x * x >= 0))


def test_a_derivation_is_not_lost_with_its_variable(tmp_path):
    one = "d = Derivation('one'); d.show(d.reals('x') >= {})\n"
    (file := tmp_path / "two.py").write_text(
        "from theorycheck import Derivation\n" + one.format(1) + one.format(2)
    )
    assert [str(line.step.claim.statement) for line in lines_in(str(file))] == [
        r"x \ge 1",
        r"x \ge 2",
    ]


@pytest.mark.parametrize(("least", "last"), [(0, "refuted"), (1, "proved")])
def test_a_result_is_a_step_if_its_chain_passes_through_a_mean(least, last):
    d = Derivation("a mean that may not exist")
    nu = d.reals(r"\nu")
    d.assume(nu > least)
    x = d.random("x", T.STUDENT(nu))
    d.result("no bars", d.chain(abs(nu - 1)).eq(nu - 1 + E(x)).eq(nu - 1))
    assert verdicts(d) == ["proved", "proved", last]


def test_calling_a_function_leaves_the_law_of_its_data_alone():
    d = Derivation("a loss")
    m, u = d.reals("m u")
    loss = d.define("L", (d.random("X", Normal(m, 1)) - m) ** 2, m)
    assert verdicts(d.show(Eq(E(loss(u)), 1 + (m - u) ** 2))) == ["proved"]
    assert verdicts(d.show(Eq(E(loss(u)), 1))) == ["refuted"]
