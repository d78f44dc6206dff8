"""The prover's ways of giving up early. Each must drop what is false, and nothing that is true."""

import numpy as np
import pytest
import sympy as sp
from soundness import theorem, theorem_lines
from support import claim

from theorycheck import scalars
from theorycheck.algebra.statements import assuming
from theorycheck.budget import Budget
from theorycheck.prove.doubts import seems_false
from theorycheck.scalars.facts import normal_form
from theorycheck.scalars.polynomial.attempts import by_algebra
from theorycheck.scalars.polynomial.programs import Sparse, minimised

DECLARED = (
    r"let n, p \in \mathbb{N}",
    r"let x, y \in \mathbb{R}^n",
    r"let X \in \mathbb{R}^{n \times p}",
)


def is_doubted(found):
    return seems_false(assuming(found, Budget(5000)), found.statement)


@pytest.mark.parametrize(
    ("false", "true", "assumed"),
    [
        (r"\|x\|_1 \le \|x\|_2", r"\|x\|_2 \le \|x\|_1", ()),
        (r"\|X\|_{\mathrm{op}} \le \sqrt{n} + \sqrt{p}", r"\|X\|_{\mathrm{op}} \le \|X\|_F", ()),
        (r"x^\top y = \|x\|_2 \|y\|_2", r"x^\top y - y^\top x = 0", ()),
        (r"\|x\|_2 \le \|x\|_2^2", r"\|x\|_2^2 \le \|x\|_2", (r"assume \|x\|_2 \le 1",)),
        (r"\|x\|_1 \le 1", r"\|x\|_\infty \le 1", (r"assume \|x\|_2 \le 1", "assume n > 2")),
    ],
)
def test_a_false_goal_is_doubted_and_its_true_twin_is_not(false, true, assumed):
    assert is_doubted(claim(false, *DECLARED, *assumed).unfolded())
    assert not is_doubted(claim(true, *DECLARED, *assumed).unfolded())


def test_no_theorem_is_doubted():
    assert [line for line, declared in theorem_lines() if is_doubted(theorem(line, declared))] == []


def test_only_a_solution_in_integers_ends_the_search():
    n, x = sp.Symbol("n", integer=True, positive=True), sp.Symbol("x", real=True)

    def answer(goal):
        return by_algebra(normal_form(goal), scalars.Signs(), Budget(500))

    assert answer((n - 1) * (n - 3) * x**2 >= 0).in_integers is answer(n < 1).in_integers is True
    between = answer((n - 1) * (n - 2) * (1 + x**2) >= 0)
    assert between.satisfiable
    assert not between.in_integers
    assert scalars.prove((n - 1) * (n - 2) * (1 + x**2) >= 0, [], Budget(2000)) is not None


@pytest.mark.parametrize("seed", range(5))
def test_linear_programs_agree_with_scipy(seed):
    from scipy.optimize import linprog

    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(4, 6)) * (rng.random((4, 6)) < 0.7)
    costs, high, free = rng.normal(size=6), rng.random(4), np.full(4, -np.inf)
    x, multipliers = minimised(costs, np.ones(6), Sparse.of(matrix), free, high)
    expected = linprog(costs, A_ub=matrix, b_ub=high, bounds=(0, 1))
    assert x == pytest.approx(expected.x)
    assert multipliers == pytest.approx(expected.ineqlin.marginals)
    assert minimised(costs, np.ones(6), Sparse.of(matrix), free, high - 100) is None
