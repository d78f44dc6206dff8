"""Tail bounds of random formulas, against their terms added one by one."""

import random
from fractions import Fraction

import pytest
from flint import arb, ctx

from theorycheck import terms as T
from theorycheck.evaluate import Exact
from theorycheck.evaluate.tails import tail
from theorycheck.rigorous.numbers import Undefined, Unknown

k = T.integer("k")
FUNCTIONS = [T.EXP, T.LOG, T.SQRT, T.ABS, T.SIN, T.TANH, T.PHI, T.COSH, T.GAMMA, T.NEG, T.SIGN]
OPERATIONS = [T.ADD, T.SUB, T.MUL, T.DIV, T.DIV, T.POW, T.MAX, T.MIN]
LEAVES = [k, k, k, 1 / k, *map(T.as_term, (1, 2, -1, 20, Fraction(1, 3), Fraction(-3, 2)))]


def formula(rng, depth):
    if depth == 0:
        return rng.choice(LEAVES)
    if rng.random() < 0.4:
        return rng.choice(FUNCTIONS)(formula(rng, depth - 1))
    return rng.choice(OPERATIONS)(formula(rng, depth - 1), formula(rng, rng.randrange(depth)))


@pytest.mark.parametrize("seed", range(3))
def test_a_tail_holds_its_first_terms_plus_a_later_tail(seed):
    rng, compared = random.Random(seed), 0
    for _ in range(60):
        body, scope = formula(rng, 3) / rng.choice([k**2, k**5, 2**k]), Exact({})
        with ctx.workprec(scope.bits):
            try:
                early = tail(scope, body, k, 16)
            except (Unknown, Undefined):
                continue
            try:
                # A bound also promises that each term is defined.
                later = scope.value(T.SUM(k, 17, 64, body))[0, 0] + tail(scope, body, k, 64)
            except Unknown:
                continue
            assert not early.is_finite() or early.overlaps(arb(later)), body
        compared += 1
    assert compared > 20
