"""The falsifier on every lemma, and on its false twin."""

import inspect

import pytest

from theorycheck import refute
from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim, Settings, Verdict
from theorycheck.prove.lemma import LEMMAS

n, p, i = T.natural("n"), T.natural("p"), T.integer("i")
STOCK = {
    **{name: T.real(name, n) for name in "xyz"},
    **{name: T.real(name, n, p) for name in "AB"},
    **{name: T.real(name, n, n) for name in "SR"},
    **{name: T.real(name) for name in "aqr"},
    **{name: T.natural(name) for name in "kjm"},
    "w": T.real("w", p),
    **{name: T.real(name, p, T.natural("d")) for name in "CD"},
    "P": T.real("P", p, p),
    "i": i,
    "f": T.real("x", n)[i] + 1,
}
OURS = [each for each in LEMMAS if each.state.__module__.startswith("theorycheck.prove.lemmas")]
# What is said of minimisers needs one to start from: see test_minimisers.py.
GENERIC = [each for each in OURS if not each.state.__module__.endswith("minimisers")]


def stated(lemma):
    instance = lemma(*(STOCK[name] for name in inspect.signature(lemma.state).parameters))
    assert instance.conclusion is not T.TRUE
    domain = [c for c in T.domains.conditions(instance.conclusion) if c.op is T.SYMMETRIC]
    symmetric = [T.EQ(c.args[0], c.args[0].T) for c in domain if c.args[0].op is T.SYMBOL]
    return Claim(instance.conclusion, (*instance.premises, *symmetric)).unfolded()


def twin(statement):
    """The first relation the other way round; or, for an equation, with a side moved."""
    if statement.op in (T.AND, T.OR):
        return twin(statement.args[0])
    left, right = statement.args
    if statement.op is T.EQ:
        return T.EQ(left, right + 1)
    return statement.op(right, left)


def name(lemma):
    return f"{lemma.state.__name__} {GENERIC.index(lemma)}"


@pytest.mark.parametrize("lemma", GENERIC, ids=name)
def test_no_counterexample(lemma):
    claim = stated(lemma)
    result = refute.test(claim, Settings(), Budget(120))
    if result.verdict is Verdict.UNDECIDED:
        result = refute.test(claim, Settings(), Budget(1500))
    assert result.verdict is Verdict.SUPPORTED, result


@pytest.mark.parametrize("lemma", GENERIC, ids=name)
def test_false_twin_is_refuted(lemma):
    claim = stated(lemma)
    result = refute.test(Claim(twin(claim.statement), claim.hypotheses), Settings(), Budget(2000))
    assert result.verdict is Verdict.REFUTED, result
