"""Minimisers against SciPy and against each other, and problems that have none."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import minimize
from support import term

from theorycheck import terms as T
from theorycheck.evaluate import Exact, Floats
from theorycheck.evaluate.solvers import EXACT_SOLVERS, FLOAT_SOLVERS
from theorycheck.rigorous import matrices
from theorycheck.rigorous.numbers import Undefined, Unknown

n, p = T.natural("n"), T.natural("p")
X, y, c = T.real("X", n, p), T.real("y", n), T.real("c")
LETS = (
    r"let n, p \in \mathbb{N}",
    r"let X \in \mathbb{R}^{n \times p}",
    r"let y \in \mathbb{R}^n",
    "let c > 0",
)
LOSS = r"\|y - X w\|_2^2"
LOGISTIC = r"\sum_{i=1}^n \log(1 + \exp(-y_i (X w)_i))"
SIMPLEX = r", w \ge 0, \sum_{j=1}^p w_j = 1"


def argmin(objective, constraint=""):
    return T.unfold(
        term(rf"\operatorname*{{argmin}}_{{w \in \mathbb{{R}}^p {constraint}}} {objective}", *LETS)
    )


def data(seed, rows, cols, count):
    rng = np.random.default_rng(seed)
    shapes = {X: (rows, cols), y: (rows, 1)}
    values = {symbol: rng.integers(-40, 41, (count, *s)) / 16 for symbol, s in shapes.items()}
    return {n: rows, p: cols}, values | {c: rng.integers(2, 20, (count, 1, 1)) / 8}


def member(values, k):
    return {symbol: array[k] for symbol, array in values.items()}


PROBLEMS = {
    "ridge": (LOSS + r" + c \|w\|_2^2", ""),
    "ridge, multiplied out": (r"w^\top X^\top X w - 2 y^\top X w + c \sum_{j=1}^p w_j^2", ""),
    "lasso": (rf"\frac{{1}}{{2 n}} {LOSS} + c \|w\|_1", ""),
    "weighted elastic net": (
        r"\sum_{i=1}^n (y_i - (X w)_i)^2 + w^\top w + \sum_{j=1}^p j c |w_j|",
        "",
    ),
    "fused": (LOSS + r" + c \sum_{j=1}^{p-1} |w_{j+1} - w_j|", ""),
    "l1 ball": (LOSS, r", \|w\|_1 \le c"),
    "l2 ball": (LOSS, r", \|w\|_2 \le c"),
    "box": (LOSS, r", \|w\|_\infty \le c"),
    "simplex": (LOSS, SIMPLEX),
    "least deviations": (r"\|y - X w\|_1", ""),
    "minimax": (r"\max_{i} |y_i - (X w)_i|", ""),
    "hinge": (r"c \|w\|_2^2 + \sum_{i=1}^n \max(0, 1 - y_i (X w)_i)", ""),
    "norm penalty": (LOSS + r" + 8 c \|w\|_2", ""),
    "logistic": (LOGISTIC + r" + c \|w\|_2^2", ""),
    "sparse logistic": (LOGISTIC + r" + c \|w\|_1", ""),
    "soft maximum": (r"c \|w\|_2^2 + \log \sum_{i=1}^n e^{(X w)_i}", ""),
}


def rival(problem, values):
    """The least objective at the feasible points that SciPy visits, without our solvers."""
    w, objective, constraint = problem.args
    scope, seen = Floats(values), []

    def at(point):
        return scope.given({w: point[:, None]})

    def value(point):
        result = at(point).value(objective).item()
        seen.append(result if at(point).value(constraint).item() == 1 else np.inf)
        return result

    rules = [
        {
            "type": "ineq",
            "fun": lambda v: -at(v).value(constraint.args[0] - constraint.args[1]).item(),
        }
    ]
    if constraint.op is T.AND:
        rules = [{"type": "ineq", "fun": lambda v: v}, {"type": "eq", "fun": lambda v: v.sum() - 1}]
    minimize(
        value,
        np.full(values[p], 1 / values[p] if constraint.op is T.AND else 1e-2),
        method="SLSQP",
        constraints=rules if constraint.args else (),
    )
    return min(seen)


@pytest.mark.parametrize("size", [(5, 2), (2, 3)])
@pytest.mark.parametrize("name", PROBLEMS)
def test_no_feasible_point_does_better(name, size):
    problem = argmin(*PROBLEMS[name])
    w, objective, constraint = problem.args
    sizes, values = data(0, *size, 20)
    scope = Floats(sizes | values, FLOAT_SOLVERS)
    found = scope.given({w: scope.value(problem)})
    assert (found.value(constraint) == 1).mean() >= 0.95
    for k in range(2):
        instance = sizes | member(values, k)
        exact = Exact(instance, EXACT_SOLVERS)
        certified = exact.given({w: exact.value(problem)})
        assert certified.attempt(constraint) is not False
        least = matrices.to_floats(certified.value(objective)).item()
        assert found.value(objective)[k].item() == pytest.approx(least, abs=1e-7)
        assert least - 1e-7 <= rival(problem, instance) < np.inf


@pytest.mark.parametrize("seed", range(12))
def test_a_lasso_is_certified_over_thirty_orders_of_magnitude(seed):
    rng = np.random.default_rng(seed)
    sizes, values = data(seed, 3, 5, 1)
    wild = {s: a * 10.0 ** rng.integers(-15, 16, a.shape) for s, a in member(values, 0).items()}
    scope = Exact(sizes | wild, EXACT_SOLVERS)
    v = argmin(LOSS + r" + c \|w\|_1")
    pull = 2 * X.T * (y - X * v)
    assert scope.value(T.AND(T.L_INFINITY(pull) <= c, T.EQ(v.T * pull, c * T.L1(v))))


def test_a_matrix_unknown():
    W, A = T.real("W", 2, 2), T.real("A", 2, 2)
    nearest = T.ARGMIN(W, T.FROBENIUS(W - A) ** 2, T.EQ(W, W.T), data="W")
    assert Exact({A: [[1, 2], [5, 3]]}, EXACT_SOLVERS).value(T.EQ(nearest, (A + A.T) / 2))
    rough = Floats({A: np.array([[1.0, 2], [5, 3]])}, FLOAT_SOLVERS).value(nearest)
    np.testing.assert_allclose(rough, [[1, 3.5], [3.5, 3]])


def test_the_label_varies_the_choice_among_minimisers():
    u = T.real("u")
    medians = [T.ARGMIN(u, abs(u) + abs(u - 10), T.TRUE, data=label) for label in "abcdef"]
    found = {Exact({}, EXACT_SOLVERS).value(median)[0, 0] for median in medians}
    assert len(found) > 1
    assert all(0 <= value <= 10 for value in found)


@pytest.mark.parametrize(
    ("objective", "constraint"),
    [
        (r"y^\top X w", ""),
        (LOSS, r", \|w\|_1 \le -c"),
        (LOSS, r", \|w\|_2 \le -c"),
        (LOSS, r", \|w\|_1 < c"),
        (LOGISTIC, ""),
        (LOSS + r" - 9 \|w\|_2^2", r", \|w\|_1 \le 5"),
        (LOSS + r" - \|w\|_1", ""),
        (LOSS + r" - \|w\|_2", ""),
        (LOSS + r" + 9 \sum_{j=1}^p \cos(w_j)", ""),
        (r"\|w\|_2^2", r", \|w\|_2 \ge c"),
    ],
)
def test_no_value_without_a_minimiser_or_without_convexity(objective, constraint):
    problem = argmin(objective, constraint)
    values = {n: 2, p: 2, X: np.eye(2), y: np.array([[1.0], [2]]), c: 0.5}
    with pytest.raises((Unknown, Undefined)):
        Exact(values | {c: Fraction(1, 2)}, EXACT_SOLVERS).value(problem)
    try:
        rough = Floats(values, FLOAT_SOLVERS).value(problem)
    except Unknown:
        return
    assert np.isnan(rough).all()
