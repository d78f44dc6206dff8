"""Steps that lean on other steps, and results that are used again."""

import pytest

from theorycheck import Derivation, check
from theorycheck.notation import (
    E,
    Eq,
    Normal,
    Pr,
    Rademacher,
    Sum,
    Uniform,
    distributed,
    eye,
    gamma,
    independent,
    limit,
    log,
    oo,
    sign,
    sqrt,
    zeros,
)


def verdicts(d, **options):
    return [str(result.verdict) for result in check(d, budget=1500, **options)]


@pytest.fixture
def d():
    return Derivation("A test")


@pytest.mark.parametrize("jobs", [0, 2])
def test_a_false_step_proves_nothing_after_it(d, jobs):
    x = d.reals("x")
    wrong = d.chain(x**2).ge(x)
    d.chain(x**2 + 1).ge(x + 1, using=wrong)
    d.chain(x**2 + 1).ge(x, using=wrong)
    assert verdicts(d, jobs=jobs) == ["refuted", "refuted", "proved"]


def test_a_step_that_is_only_supported_is_no_lemma(d):
    x = d.positive("x")
    hard = d.chain(gamma(x) * gamma(1 / x)).ge(1)
    d.chain(2 * gamma(x) * gamma(1 / x)).ge(2, using=hard)
    first, second = check(d, budget=1500)
    assert (first.verdict, second.verdict) == ("supported", "supported")
    assert "unproved" in second.reason


def test_a_citation_is_listed_in_all_that_rests_on_it(d):
    x = d.positive("x")
    cited = d.cite("Gautschi's inequality", gamma(x) * gamma(1 / x) >= 1, test=False)
    twice = d.chain(2 * gamma(x) * gamma(1 / x)).ge(2, using=cited)
    last = d.chain(2 * gamma(x) * gamma(1 / x)).gt(1, using=twice)
    assert (check(last).verdict, check(last).given) == ("proved", ("Gautschi's inequality",))


def test_a_citation_is_tested_and_a_counterexample_must_meet_it(d):
    x = d.reals("x")
    myth = d.cite("a myth", x >= 0)
    d.chain(x).ge(-1, using=myth)
    assert verdicts(d) == ["refuted", "proved"]
    assert check(d).given == ("a myth",)


def test_a_chain_holds_only_where_its_middle_is_defined(d):
    x = d.reals("x")
    tiny = (x - 1234567) ** 2
    through_a_pole = d.chain(tiny).eq(1 / (1 / tiny)).gt(0)
    last = check(d.chain(tiny).gt(0, using=through_a_pole))
    assert check(through_a_pole).verdict == "proved"
    assert last.verdict != "proved" and "left out" in last.reason


def test_hypotheses_are_checked_where_a_result_is_used(d):
    lemma = Derivation("The logarithm")
    a = lemma.reals("a")
    lemma.assume(a >= 1)
    lemma.result("sign", lemma.chain(log(a)).ge(0))
    x = d.positive("x")
    d.chain(log(1 + x)).ge(0, using=d.use(lemma["sign"], {"a": 1 + x}))
    d.chain(log(x)).ge(0, using=d.use(lemma["sign"], {"a": x}))
    assert verdicts(d) == ["proved", "proved", "refuted", "refuted"]
    with pytest.raises(ValueError, match="not assumed here"):
        d.chain(x).ge(0, using=lemma["sign"])


def test_an_integer_must_be_replaced_by_an_integer(d):
    n, x = d.sizes("n"), d.positive("x")
    used = d.use(d.chain(n**2).ge(n), {n: x})
    d.chain(x**2).ge(x, using=used)
    assert verdicts(d) == ["proved", "refuted", "refuted", "refuted"]


def test_sizes_follow_the_arrays(d):
    n, m = d.sizes("n m")
    v, w = d.reals("v", n), d.reals("w", m)
    used = d.use(d.chain(eye(n) @ v).eq(v), {v: 2 * w})
    assert used.statement is Eq(eye(m) @ (2 * w), 2 * w)


def test_cases_must_cover_everything(d):
    x = d.reals("x")
    with d.assuming(x > 0):
        right = d.chain(x**2).gt(0)
    with d.assuming(x < 0):
        left = d.chain(x**2).gt(0)
    d.chain(x**2).gt(0, using=d.either(left, right))
    assert verdicts(d) == ["proved", "proved", "refuted", "refuted"]


def test_random_symbols_keep_their_laws_and_their_independence(d):
    g, h, k = d.random("g h k", Normal(0, 1))
    uncorrelated = d.chain(E(g * h)).eq(0)
    assert d.use(uncorrelated, {g: k}).statement is Eq(E(k * h), 0)
    with pytest.raises(ValueError, match="independent"):
        d.use(uncorrelated, {g: h})
    with pytest.raises(ValueError, match="law"):
        d.use(d.chain(E(g * h * k)).eq(0), {g: 2 * g})


def test_two_random_symbols_may_become_independent_quantities_of_their_laws(d):
    g, h = d.random("g h", Normal(0, 1))
    uncorrelated = d.chain(E(g * h)).eq(0)
    used = d.use(uncorrelated, {g: -h})
    needs = [line.step.claim.statement for line in used.lines[1:]]
    assert needs == [
        distributed(-h, Normal(0, 1)),
        distributed(h, Normal(0, 1)),
        independent(-h, h),
    ]
    assert check(d.chain(E(-h * h)).eq(0, using=used), budget=300).verdict == "refuted"


@pytest.mark.parametrize(("scale", "verdict"), [(2, "proved"), (1, "refuted")])
def test_one_random_symbol_may_become_anything_of_its_law(d, scale, verdict):
    g, h = d.random("g h", Normal(0, 1))
    used = d.use(d.chain(E(g**4)).eq(3), {g: (g + h) / sqrt(scale)})
    assert [result.verdict for result in check(used)] == ["proved", verdict]


def test_a_fixed_symbol_becomes_random_only_on_average(d):
    a = d.reals("a")
    g, u = d.random("g", Normal(0, 1)), d.random("u", Uniform(0, 1))
    fixed = d.chain(E((a * g) ** 2)).eq(a**2)
    averaged = d.use(fixed, {a: u}, how="on average").statement
    assert averaged is Eq(E((u * g) ** 2), E(u**2)) and check(averaged)
    with pytest.raises(ValueError, match="on average"):
        d.use(fixed, {a: u})
    with pytest.raises(ValueError, match="independent"):
        d.use(fixed, {a: g}, how="on average")
    with pytest.raises(ValueError, match="one mean"):
        d.use(d.chain(E(a + g) ** 2).eq(a**2), {a: u}, how="on average")
    with d.assuming(u < 0.5), pytest.raises(ValueError, match="event"):
        d.use(fixed, {a: u}, how="on average")


@pytest.mark.parametrize(("law", "verdict"), [(Normal(0, 1), "proved"), (Rademacher, "refuted")])
def test_an_average_needs_its_hypotheses_almost_surely(d, law, verdict):
    a, z = d.reals("a"), d.random("z", law)
    with d.assuming(abs(a - 1) > 0):
        fixed = d.chain(sign(a - 1) ** 2).eq(1)
    used = d.use(fixed, {a: z}, how="on average")
    assert used.statement is Eq(E(sign(z - 1) ** 2), 1) and check(used).verdict == verdict


def test_a_relation_at_every_large_size_holds_in_the_limit(d):
    n, x = d.sizes("n"), d.reals("x")
    with d.assuming(n >= 3):
        weak, strict = d.chain(3 / n).le(1), d.chain(1 / n).gt(0)
        two_steps = d.chain(1 / n).le(2 / n).le(1)
    assert d.in_the_limit(weak, n).statement is (limit(3 / n, n, oo) <= limit(1, n, oo))
    with d.assuming(n <= 3):
        bounded = d.chain(1 / n).ge(1 / 4)
    v = d.reals("v", n)
    refused = {
        "weak inequality": (strict, n),
        "single step": (two_steps, n),
        "may fail for large": (bounded, n),
        "not a size": (weak, x),
        "changes with": (d.chain(v.T @ v).ge(0), n),
    }
    for message, arguments in refused.items():
        with pytest.raises(ValueError, match=message):
            d.in_the_limit(*arguments)


def test_a_fact_about_an_infinite_mean_does_not_prove_everything(d):
    x, mean = d.positive("x"), E(1 / d.random("g", Normal(0, 1)) ** 2)
    for fact in (d.chain(mean).eq(oo), d.chain(mean + 1).le(mean)):
        hard = check(d.chain(gamma(x) * gamma(1 / x)).ge(1, using=fact), budget=500)
        assert check(fact).verdict == "proved"
        assert hard.verdict != "proved" and "infinite" in hard.reason


def test_notation_is_borrowed_with_what_it_is_made_of(d):
    n = d.sizes("n")
    t, unused = d.positive("t s")
    v = d.reals("v", n)
    d.assume(t > 5)
    d.define("f", d.define("c", 2 * t) * v[n], t)
    other = Derivation("Another")
    f = other.borrow(d, "f")
    assert (set(other.symbols), set(other.definitions)) == ({"n", "t", "v"}, {"c", "f"})
    assert other.hypotheses == (other.symbols["t"] > 0,)
    assert check(other.chain(Sum(1, 2, lambda i: f(i))).eq(6 * v[n])).verdict == "proved"
    assert "i" not in other.symbols and other.borrow(d, "s t") == (unused, t)
    with pytest.raises(ValueError, match="has no g"):
        other.borrow(d, "g")


def test_random_hypotheses_become_an_event(d):
    a, g = d.reals("a"), d.random("g", Normal(0, 1))
    with d.assuming(a >= 2):
        large = d.chain(a**2).ge(4)
    likely = d.use(large, {a: g}, how="on an event").statement
    assert likely is (Pr(g**2 >= 4) >= Pr(g >= 2)) and check(likely)


def test_a_constant_of_a_cited_theorem_cannot_be_chosen(d):
    x, c = d.reals("x c")
    cited = d.cite("a bound", x - x**2 <= c, constants=[c])
    with pytest.raises(ValueError, match="constant"):
        d.use(d.chain(x).le(c + x**2, using=cited), {c: 0})


def test_a_chain_must_keep_its_direction(d):
    x = d.reals("x")
    assert d.chain(x).le(x + 1).eq(1 + x).lt(x + 2).fact.statement is (x < x + 2)
    with pytest.raises(ValueError, match="does not relate"):
        d.result("nothing", d.chain(x).le(x + 1).ge(x - 1))


def test_a_pitfall_must_be_rejected(d):
    x = d.positive("x")
    d.chain(x).gt(0)
    d.pitfall(x > 0, "It forgets the sign.", without=[x > 0])
    d.pitfall(lambda: Eq(eye(2), zeros(3)), "The shapes differ.")
    assert verdicts(d) == ["proved", "refuted", "ill-formed"] and check(d).verdict == "proved"
    assert check(d)
    d.pitfall(x > -1, "This is true.")
    assert not check(d)
