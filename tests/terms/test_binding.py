"""Substitution never captures a variable, and terms cross between processes unchanged."""

import os
import pickle
import subprocess
import sys

import pytest
from operator_cases import a, b, i, j, n, p, x

from theorycheck import terms as T
from theorycheck.evaluate import Exact


def value(term, values):
    return Exact(values).value(term)[0, 0]


def test_a_bound_index_is_renamed_away_from_the_value():
    term = T.substitute(T.SUM(i, 1, 3, a * i), {a: i})
    assert term.free == {i}
    assert value(term, {i: 10}) == 60


def test_nested_indices_are_both_renamed():
    term = T.substitute(T.SUM(i, 1, 2, T.SUM(j, 1, i, a * j)), {a: i - j})
    assert value(term, {i: 7, j: 2}) == 5 * (1 + 1 + 2)


def test_the_new_name_avoids_one_that_is_already_free():
    primed = T.integer("i'")
    term = T.substitute(T.SUM(i, 1, 2, a * i + primed), {a: i})
    assert value(term, {i: 10, primed: 100}) == 230


def test_a_bound_occurrence_is_left_alone_and_a_limit_is_not():
    assert T.substitute(T.SUM(i, 1, i, i), {i: n}) is T.SUM(i, 1, n, i)


def test_symbols_are_replaced_all_at_once():
    assert T.substitute(a - b, {a: b, b: a}) is b - a


def test_substituting_into_a_derivative_moves_the_point_only():
    slope = T.derivative(a**2 * b, a)
    assert value(T.substitute(slope, {a: 3 * a}), {a: 1, b: 5}) == 30
    assert value(T.substitute(slope, {b: a}), {a: 5}) == 50


def test_a_name_is_dropped_when_it_would_hide_the_change():
    assert T.substitute(T.named("y", a + 1), {a: b}) is b + 1
    assert T.substitute(T.named("L(#1)", a + 1, a), {a: b}).latex() == "L(b)"


def test_a_value_of_another_shape_is_refused():
    with pytest.raises(T.ShapeError):
        T.substitute(a + 1, {a: x})


def test_a_size_cannot_change_under_a_fixed_symbol():
    with pytest.raises(T.TermError, match="size of x"):
        T.substitute(T.L2(x), {n: p})


def test_free_symbols_come_after_their_sizes():
    assert T.free_symbols(T.SUM(i, 1, p, x[i] * a)) == [p, n, x, a]


def test_the_deepest_term_allowed_can_be_pickled():
    term = a
    while term.depth < T.MAX_DEPTH:
        term = -term
    assert pickle.loads(pickle.dumps(term)) is term
    with pytest.raises(T.TermError, match="nested"):
        T.NEG(term)


def test_a_term_has_the_same_hash_in_another_process():
    noise = T.random(r"\xi", T.NORMAL(0, a**2))
    term = T.MEAN(T.named("y", T.L1(x) + noise) ** 2)
    script = "import pickle, sys; print(hash(pickle.load(sys.stdin.buffer)))"
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps(term),
        capture_output=True,
        check=True,
        env=os.environ | {"PYTHONHASHSEED": "123"},
    )
    assert int(done.stdout) == hash(term)
