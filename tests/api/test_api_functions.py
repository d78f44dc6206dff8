"""Defined functions, and calculus, beside random symbols."""

import pytest

from theorycheck import Derivation, check
from theorycheck.api import Session
from theorycheck.api.loading import lines_in
from theorycheck.claims import Settings
from theorycheck.notation import E, Eq, Normal, Pr, Var, argmin, grad, integral, limit

d = Derivation("")
x, mu = d.reals(r"x \mu")
z, e = d.random("z e", Normal(0, 1))
draw = d.random("X", Normal(mu, 1))
risk = d.define("R", E((z - x) ** 2), x)


def verdict(claim):
    return check(claim, repairs=False, budget=1000).verdict


@pytest.mark.parametrize(
    ("value", "right", "averaged"),
    [
        (risk(e), 1 + e**2, 2),
        (Var(risk(e)), 2, 0),
        (d.define("V", Var(x * z), x)(e), e**2, 1),
        (d.define("G", grad(risk(x), x), x)(e), 2 * e, 0),
    ],
    ids=str,
)
def test_a_mean_in_a_function_holds_its_argument_fixed(value, right, averaged):
    assert verdict(Eq(value, right)) == "proved"
    assert verdict(Eq(value, averaged)) == "refuted"


def test_a_random_argument_keeps_its_law_when_it_replaces_the_parameter():
    mean, other = d.define("m", E(draw), mu), d.random("U", Normal(mu, 1))
    assert verdict(Eq(mean(other), other)) == "proved"
    assert verdict(Eq(mean(other), mu)) == "refuted"


def test_a_distribution_function_at_a_random_point_is_random():
    assert verdict(Eq(d.define("F", Pr(z <= x), x)(e), 0.5)) != "proved"


def test_a_document_reads_a_risk_at_an_estimate_alike(tmp_path):
    (path := tmp_path / "risk.tex").write_text(
        r"""% tc: let z \sim \mathcal{N}(0, 1)
        % tc: let u \sim \mathcal{N}(0, 1)
        % tc: let x \in \mathbb{R}
        % tc: let R(x) := \mathbb{E}[(z - x)^2]
        $$R(u) = 1 + u^2$$ $$R(u) = 2$$ $$\mathbb{E}[R(u)] = 2$$ $$R(z) = 0$$"""
    )
    results = Session(Settings(repairs=False)).results(lines_in(str(path)))
    assert [result.verdict for result in results] == ["proved", "refuted", "proved", "unread"]


def test_an_argument_that_is_also_averaged_over_is_refused():
    one, other = d.any_random("Y Z")
    with pytest.raises(ValueError, match="two readings"):
        risk(z + 1)
    with pytest.raises(ValueError, match="two readings"):
        d.define("S", E(one * x), x)(other)
    with pytest.raises(ValueError, match="two readings"):
        d.define("Q", E((z - x) ** 2) - E(x**2), x)(e)
    with pytest.raises(ValueError, match="averages over z"):
        d.define("W", Var(z), z)(2 * z)


def test_a_hypothesis_about_a_mean_is_not_averaged():
    with d.assuming(E((z * x) ** 2) <= 1):
        small = d.show(x**4 <= 1)
    with pytest.raises(ValueError, match="for each fixed value"):
        d.use(small, {x: e}, how="on average")


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (grad(E(draw**2), mu), 2 * mu, 0),
        (limit(E(draw**2), mu, 0), 1, 1 + mu**2),
        (integral(E(draw), mu, 0, 1), 0.5, mu),
        (argmin(E((draw - 3) ** 2), mu), 3, 0),
    ],
    ids=str,
)
def test_a_mean_moves_with_the_parameter_of_its_law(value, right, wrong):
    assert verdict(Eq(value, right)) == "proved"
    assert verdict(Eq(value, wrong)) == "refuted"


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (grad((draw - mu) ** 2, mu), 2 * (mu - draw), 0),
        (E(draw * grad(-((draw - mu) ** 2) / 2, mu)), 1, 0),
        (E(limit(draw + mu, mu, 0)), mu, 0),
        (E(argmin((draw - mu) ** 2, mu)), mu, 0),
    ],
    ids=str,
)
def test_a_draw_does_not_move_with_the_parameter_of_its_law(value, right, wrong):
    assert verdict(Eq(value, right)) != "refuted"
    assert not verdict(Eq(value, wrong)).holds
