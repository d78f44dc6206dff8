"""Constructions meet their hypotheses, by checks that share no code with them."""

import numpy as np
import pytest
from contexts import CONTRADICTORY, SATISFIABLE
from twins import written

from theorycheck import refute
from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Settings
from theorycheck.refute.evolution import Islands
from theorycheck.refute.sampler import FINE, Sampler
from theorycheck.rigorous import matrices

close, norm, rank, spectrum = np.allclose, np.linalg.norm, np.linalg.matrix_rank, np.linalg.eigvalsh
SLACK = 1e-7

STRUCTURES = {
    r"n:N; A, B:R(n,n) :: A \succeq 0; A \preceq B": lambda A, B, **_: (
        close(B, B.T) and min(spectrum(A)[0], spectrum(B - A)[0]) > -SLACK
    ),
    r"n:N; A, B:R(n,n) :: A \succeq 0; A \preceq B; B \preceq 2 A": lambda A, B, **_: (
        min(spectrum(B - A)[0], spectrum(2 * A - B)[0]) > -SLACK
    ),
    r"n:N; A:R(n,n) :: A \succeq 2 I; A \preceq 3 I": lambda A, **_: (
        close(A, A.T) and spectrum(A)[0] > 2 - SLACK and spectrum(A)[-1] < 3 + SLACK
    ),
    r"n:N; A:R(n,n) :: A \succeq 0; A_{ii} = 1": lambda A, **_: (
        close(np.diag(A), 1) and spectrum(A)[0] > -SLACK
    ),
    "n:N; V:R(n,2) :: V' V = 4 I": lambda V, **_: close(V.T @ V, 4 * np.eye(2)),
    "n:N; U, V:R(n,2) :: U' U = I; V' V = I; U' V = 0": lambda U, V, **_: close(
        np.hstack([U, V]).T @ np.hstack([U, V]), np.eye(4)
    ),
    "n:N; P:R(n,n) :: P^2 = P": lambda P, **_: close(P @ P, P),
    r"n:N; Z:R(n,n) :: rank(Z) \le 2; Z = Z'": lambda Z, **_: rank(Z, 1e-9) <= 2 and close(Z, Z.T),
    r"n:N; X:R(n,3) :: \sigma_{\min}(X) \ge 2": lambda X, **_: spectrum(X.T @ X)[0] > 4 - SLACK,
    r"n:N; x:R(n) :: \|x\|_0 \le 2; \|x\|_2 = 3": lambda x, **_: (
        np.count_nonzero(x) <= 2 and close(norm(x), 3)
    ),
    r"n:N; q:R(n) :: q_i > 0; \sum_{i=1}^n q_i = 1": lambda q, **_: (
        q.min() > 0 and close(q.sum(), 1)
    ),
    r"n:N; x, c:R(n) :: \|x - c\|_1 \le 0.1": lambda x, c, **_: abs(x - c).sum() < 0.1 + SLACK,
    r"n:N; X:R(n,3) :: \|X_{:j}\|_2 = 1": lambda X, **_: close(norm(X, axis=0), 1),
    "n:N; y:R(n) :: y_i^2 = 1": lambda y, **_: close(abs(y), 1),
    r"n:N; a, b:R(n) :: a \odot b = 0": lambda a, b, **_: not (a * b).any(),
    "n:N; A:R(n,n); v:R(n); c:R :: A v = c v; A = A'": lambda A, v, c, **_: (
        close(A @ v, c * v) and close(A, A.T)
    ),
    r"n:N; x:R(n); t:R :: t^3 + t = \|x\|_2^2": lambda x, t, **_: close(t**3 + t, norm(x) ** 2),
}


@pytest.mark.parametrize("context", STRUCTURES)
def test_a_structure_is_built_and_not_waited_for(context):
    sampler, budget = Sampler(written("0 = 0", context)), Budget(1e6)
    batch = sampler.draw({T.natural("n"): 5}, 40, budget, tame=True)
    assert batch.met.mean() > 0.5
    members = np.flatnonzero(batch.met)
    arrays = {T.name_of(s): v for s, v in batch.values.items() if isinstance(v, np.ndarray)}
    for member in members:
        assert STRUCTURES[context](**{name: array[member] for name, array in arrays.items()})
    agreeing = 0
    for member in members[:4]:
        instance = sampler.exact(batch.point(member), budget, FINE)
        exact = {T.name_of(s): matrices.to_floats(v) for s, v in instance.values.items()}
        assert all(map(instance.meets, sampler.hypotheses))
        assert STRUCTURES[context](**exact)
        agreeing += all(close(exact[name], array[member]) for name, array in arrays.items())
    assert agreeing >= 3


def has_witness(statement, context, units=1000):
    claim = written(statement, context)
    return refute.witness([claim.statement], claim.hypotheses, Settings(), Budget(units))


@pytest.mark.parametrize("context", SATISFIABLE)
def test_a_satisfiable_context_has_a_witness(context):
    assert has_witness("0 = 0", context)


@pytest.mark.parametrize("context", CONTRADICTORY)
def test_a_contradictory_context_has_none(context):
    assert not has_witness("0 = 0", context, units=60)


@pytest.mark.parametrize(
    ("statement", "context"),
    [
        (r"\log x \le x", "x:R :: x {} 0"),
        (r"tr((X' X)^{-1}) \ge 0", "n, p:N; X:R(n,p) :: n {} p"),
        (r"\mathbb{E}[z \sqrt{x}] = 0", r"x:R; z \sim \mathcal{{N}}(0, 1) :: x {} 0"),
        (r"\mathbb{E}[z] = 0", r"x:R; z \sim \mathcal{{N}}(0, x) :: x {} 0"),
        (r"\lim_{t \to 0} t \log x = 0", "x:R :: x {} 0"),
    ],
)
def test_a_witness_lies_where_the_sides_are_defined(statement, context):
    assert has_witness(statement, context.format(">"))
    assert not has_witness(statement, context.format("<"), units=60)


def test_sizes_meet_the_integer_hypotheses():
    claim = written(r"\|X\|_F \ge 0", r"n, p:N; X:R(n,p) :: n \ge 100 p; p \ge 2")
    sizes = [{T.name_of(s): k for s, k in each.items()} for each in Sampler(claim).sizes(4)]
    assert sizes[0] == {"n": 200, "p": 2}
    assert all(each["n"] >= 100 * each["p"] >= 200 for each in sizes)


def test_the_optimiser_follows_a_curved_valley():
    starts = np.full((2, 4), -1.0)
    islands = Islands(starts, np.stack([0.3 * np.eye(4)] * 2), 24, np.random.default_rng(0))
    for _ in range(150):
        x = islands.ask()
        rosenbrock = (100 * (x[..., 1:] - x[..., :-1] ** 2) ** 2 + (1 - x[..., :-1]) ** 2).sum(-1)
        islands.tell(-rosenbrock)
    assert rosenbrock.min() < 1e-8
