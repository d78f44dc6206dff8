"""Rendered LaTeX reads back as the same claims, leaning on the same facts."""

import pytest
from render_cases import EXAMPLE, awkward, small

import theorycheck
from theorycheck import Derivation, catalogue, documents
from theorycheck import notation as N
from theorycheck import terms as T
from theorycheck.api import Session
from theorycheck.api.lemmas import lines_of
from theorycheck.api.loading import lines_in
from theorycheck.claims import Claim, Settings, Step
from theorycheck.rendering.directives import canonical, same_claim


def read_back(source, folder, **options):
    theorycheck.render(source, folder / "out.tex", verdicts=False, figures=False, **options)
    return lines_in(str(folder / "out.tex"))


def assert_same(lines, again):
    assert len(again) == len(lines)
    for line, other in zip(lines, again, strict=True):
        if not isinstance(line.step, Step):
            assert other.step.ill_formed
            continue
        assert isinstance(other.step, Step), other.step
        assert same_claim(line.step.claim, other.step.claim), line.step.claim
        wanted = [f for f in line.using if f.statement not in line.step.claim.hypotheses]
        leaned_on = [canonical(fact.statement) for fact in other.using]
        assert all(canonical(fact.statement) in leaned_on for fact in wanted), line.step.claim


def checked(lines):
    return list(Session(Settings()).results(lines))


def test_the_whole_catalogue_reads_back(tmp_path):
    lines = [line for name in catalogue.names() for line in catalogue.load(name).lines]
    assert_same([line for line in lines if not line.simulation], read_back("all", tmp_path))


@pytest.mark.parametrize("fragment", [False, True])
def test_checking_again_gives_the_same_verdicts(tmp_path, fragment):
    first = theorycheck.render(small(), tmp_path / "out.tex", fragment=fragment)
    again = lines_in(str(tmp_path / "out.tex"))
    verdicts = [result.verdict for result in checked(again)]
    assert verdicts == [r.verdict for r in first] == ["proved"] * 4 + ["refuted", "ill-formed"]
    assert again[2].using[0].lines == tuple(again[:2])


def test_a_paper_reads_back(tmp_path):
    assert_same(lines_in(str(EXAMPLE)), read_back(EXAMPLE, tmp_path))


def test_families_sequences_and_functions_read_back(tmp_path):
    (paper := tmp_path / "paper.tex").write_text(
        r"""
        % tc: let n, p, t \in \mathbb{N}
        % tc: let a_1, \dots, a_n \in \mathbb{R}^p
        % tc: let f : \mathbb{R}^p \to \mathbb{R}
        % tc: let x_0, w \in \mathbb{R}^p
        % tc: let \eta > 0
        % tc: let x_{t+1} := x_t - \eta \nabla f(x_t)
        % tc: let L(w) := \sum_{i=1}^n \|w - a_i\|^2
        % tc: let b_n := n^{1/5}
        % tc: assume f \text{ is convex}
        \[ f(x_{t+1}) \ge f(x_t) - \eta \|\nabla f(x_t)\|^2 \]
        \[ L(2 w) \ge \min_{v \in \mathbb{R}^p} L(v) \ge 0 \]
        \[ b_n = o(n) \text{ as } n \to \infty \]
        % tc: let \eta \in \mathbb{R}^n
        % tc: let Y_1, \dots, Y_n \in \mathbb{R} \text{ random, i.i.d.}
        \[ \mathbb{E}[Y_1] + \|\eta\|_1 \ge \mathbb{E}[Y_n] \]
        """
    )
    lines = lines_in(str(paper))
    assert len(lines) == 5
    again = read_back(paper, tmp_path)
    assert_same(lines[:4], again[:4])
    assert str(again[3].step.claim.statement).startswith("b_n")
    assert r"\eta' > 0" in map(str, again[4].step.claim.hypotheses)


def test_statements_that_are_not_relations_read_back(tmp_path):
    d = Derivation("Statements")
    n = d.sizes("n")
    x, (a, b), f = d.reals("x", n), d.reals("a b"), d.function("f")
    z = d.random("z", N.iid(N.Normal(0, 1), n))
    d.show(N.for_all(1, n, lambda i: x[i] ** 2 >= 0))
    d.show(N.Or(a > 0, N.And(a <= 0, N.Not(b**2 < 0))))
    d.show(N.has_property(f, "convex"))
    d.show(N.distributed(-z, N.iid(N.Normal(0, 1), n)))
    rate = d.show(N.rate(1 / n, "o", 1, n))
    d.show(N.Eq(N.limit(1 / n, n, N.oo), 0), using=rate)
    assert_same(d.lines, read_back(d, tmp_path))


def test_a_long_chain_is_broken_and_reads_back(tmp_path):
    d = Derivation("Long")
    terms = d.reals(" ".join(f"a_{{{k}}}" for k in range(10, 40)))
    z = d.random("z", N.Normal(0, 1))
    d.chain(sum(terms[1:], terms[0])).eq(N.E(sum(terms, z / 2)))
    assert_same(d.lines, read_back(d, tmp_path))
    assert (tmp_path / "out.tex").read_text().count(r"&\qquad +") >= 4


def test_two_minimisers_of_one_problem_never_become_one(tmp_path):
    d = Derivation("Ties")
    x = d.reals("x")
    first, second = (N.argmin(N.Max(abs(x), 1), x, label=label) for label in "ab")
    d.show(N.Eq(first, second))
    assert not same_claim(d.lines[0].step.claim, Claim(T.EQ(first, first)))
    assert all(same_claim(x.step.claim, d.lines[0].step.claim) for x in read_back(d, tmp_path))


def test_claims_that_differ_are_told_apart():
    a, b, i, j, n = T.real("a"), T.real("b"), T.integer("i"), T.integer("j"), T.natural("n")
    assert same_claim(Claim(T.SUM(i, 1, n, i) > 0), Claim(T.SUM(j, 1, n, j) > 0))
    assert not same_claim(Claim(T.SUM(i, 1, n, j) > 0), Claim(T.SUM(j, 1, n, j) > 0))
    assert not same_claim(Claim(a > 0, (b > 0,)), Claim(a > 0))
    assert not same_claim(Claim(-a * b > 0), Claim(a * b > 0))


def test_prose_is_never_a_directive(tmp_path):
    d = awkward()
    assert_same(d.lines[:-1], read_back(d, tmp_path))


def leaning(verb, statement):
    text = f"% tc: let x \\in \\mathbb{{R}}\n% tc: {verb} {statement}\n\\[ x^3 + 1 > 0 \\]"
    return checked(lines_of(documents.read_text(text, "a.tex")))[0]


def test_a_false_lemma_proves_nothing():
    assert leaning("using", "x > 0").verdict == "refuted"


def test_what_is_given_is_listed():
    result = leaning("given", "x > 0")
    assert (result.verdict, result.evidence.given) == ("proved", ("the statement x > 0",))


def test_a_lemma_does_not_outlive_its_hypotheses():
    text = r"""
        % tc: let x > 0
        \[ x^3 > 0 \]
        % tc: reset
        % tc: let x \in \mathbb{R}
        % tc: using x^3 > 0
        \[ x^3 + 1 > 0 \]
        """
    results = checked(lines_of(documents.read_text(text, "a.tex")))
    assert [result.verdict for result in results] == ["proved", "refuted"]
