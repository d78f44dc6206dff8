"""Seeded claims for setting the prover against the falsifier: none may be proved and refuted.

Run a long search with `python tests/soundness.py COUNT [FIRST_SEED]`.
"""

import random
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path

from support import without_doubts

from theorycheck import latex, prove, refute
from theorycheck import terms as T
from theorycheck.algebra import Algebra, assume
from theorycheck.algebra.closed_forms import closed_forms
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.claims import Claim, Settings, Verdict
from theorycheck.terms.domains import conditions


def theorem_lines():
    """Each line of theorems.txt, with its declarations."""
    declared = []
    for line in (Path(__file__).parent / "prove" / "theorems.txt").read_text("utf-8").splitlines():
        if line.startswith("@"):
            declared = line[1:].split(";")
        elif line and not line.startswith("#"):
            yield line, tuple(declared)


@cache
def theorem(line, declared, whole=False):
    statement, _, hypotheses = line.partition("||")
    assumed = hypotheses.split(";") if hypotheses else []
    claim = latex.claim(statement, let=declared, assume=assumed).unfolded()
    return claim if whole else claim.split()[0]


# Mutation

_RIVALS = [
    [T.ADD, T.SUB],
    [T.LE, T.LT, T.GE, T.EQ],
    [T.PRECEQ, T.PREC, T.SUCCEQ],
    [T.L0, T.L1, T.L2, T.L_INFINITY],
    [T.FROBENIUS, T.SPECTRAL, T.NUCLEAR, T.MAX_ENTRY, T.ROW_SUM, T.COLUMN_SUM, T.SIGMA_MIN],
    [T.LAMBDA_MAX, T.LAMBDA_MIN, T.SPECTRAL, T.TRACE, T.DETERMINANT],
    [T.EIGENVALUE, T.SINGULAR_VALUE],
    [T.INVERSE, T.PSEUDO_INVERSE, T.TRANSPOSE],
    [T.MAX, T.MIN],
    [T.MAX_OVER, T.MIN_OVER, T.SUM],
    [T.MUL, T.HADAMARD],
]


def _edited(rng, term):
    """A constant, a sign, an exponent, an operator or an order, changed at the top of a term."""
    edits = [lambda op=op: op(*term.args) for row in _RIVALS if term.op in row for op in row]
    if term.op is T.NUMBER:
        values = (term.data + 1, term.data - 1, term.data / 2, term.data * Fraction(99, 100))
        edits += [lambda value=value: T.as_term(value) for value in values]
    if term.kind is T.Kind.VALUE:
        edits += [lambda: -term, lambda: term / 2, lambda: term.T, lambda: term**2]
        edits += [lambda: term.args[0], lambda: term.with_args(term.args[::-1])] * len(term.args)
    return rng.choice(edits)() if edits else term


def _mutated_term(rng, term):
    closed = term in term.free or term.op in (T.IDENTITY, T.ZEROS, T.ONES, T.ARGMIN)
    places = [] if closed else [k for k in range(len(term.args)) if k not in term.op.bound]
    if not places or rng.random() < 0.25:
        return _edited(rng, term)
    k = rng.choice(places)
    return term.with_args(_mutated_term(rng, a) if j == k else a for j, a in enumerate(term.args))


def mutated(rng, claim):
    """A claim with one small change, or with a hypothesis dropped or changed."""
    for _ in range(50):
        with suppress(T.TermError, IndexError, TypeError):
            parts = [claim.statement, *claim.hypotheses]
            k = rng.randrange(len(parts)) if rng.random() < 0.5 else 0
            parts[k : k + 1] = [] if k and rng.random() < 0.6 else [_mutated_term(rng, parts[k])]
            if (new := Claim(parts[0], tuple(parts[1:]))) != claim:
                return new
    return claim


# Generation

n, p, one = T.natural("n"), T.natural("p"), T.as_term(1)
_SYMBOLS = {
    (one, one): [T.real("a"), T.real("b")],
    (n, one): [T.real("x", n), T.real("y", n)],
    (p, one): [T.real("w", p)],
    (n, n): [T.real("A", n, n), T.real("B", n, n)],
    (n, p): [T.real("X", n, p)],
    (p, p): [T.real("D", p, p)],
}
(a, b), (x, y), _, (A, B), (X,), _ = _SYMBOLS.values()
_ZERO = T.zeros(A.shape)
_HYPOTHESES = [
    a > 0,
    b >= 0,
    n >= p,
    n < p,
    T.EQ(A, A.T),
    T.EQ(B, -B.T),
    T.EQ(B * B, B),
    T.SUCCEQ(A, _ZERO),
    T.SUCC(A, _ZERO),
    T.PRECEQ(A, B),
    T.EQ(X.T * X, T.IDENTITY(p)),
    T.EQ(T.L2(x), 1),
    T.EQ(x.T * y, 0),
    T.EQ(A * x, a * x),
    *T.for_every_entry(y, lambda entry: [entry > 0]),
]
_OF_ANY = [T.FROBENIUS, T.SPECTRAL, T.NUCLEAR, T.MAX_ENTRY, T.ROW_SUM, T.RANK, T.SIGMA_MIN, T.L0]
_OF_SQUARE = [T.TRACE, T.TRACE, T.DETERMINANT, T.LAMBDA_MAX, T.LAMBDA_MIN]


def random_term(rng, rows, cols, depth):
    def part(r=rows, c=cols):
        return random_term(rng, r, c, depth - 1 - (rng.random() < 0.3))

    size, other = rng.choice([n, n, p]), rng.choice([n, p, one])
    if depth <= 0:
        leaves = _SYMBOLS.get((rows, cols)) or [s.T for s in _SYMBOLS[cols, rows]]
        if rows is cols:
            leaves = [
                *leaves,
                *([T.as_term(rng.randint(0, 3)), n] if rows is one else [T.IDENTITY(rows)]),
            ]
        return rng.choice(leaves + [T.ONES(rows)] * (cols is one and rows is not one))
    ways = [
        lambda: part() + part(),
        lambda: part() - part(),
        lambda: part(rows, other) * part(other, cols),
        lambda: part(rows, size) * part(size, cols),
        lambda: part(one, one) * part(),
        lambda: part(cols, rows).T,
        lambda: rng.choice([T.HADAMARD(part(), part()), T.PSEUDO_INVERSE(part(cols, rows))]),
    ]
    if rows is cols:
        ways += [lambda: part() ** rng.choice([-1, -1, 2, one / 2])] * 2
        ways += [lambda: T.DIAG(part(rows, one))]
    if cols is one:
        ways += [lambda: rng.choice([T.ABS, T.SIGN, T.EXP, T.LOG])(part())]
        for variable in _SYMBOLS[rows, cols][:1]:
            ways += [lambda v=variable: T.derivative(part(one, one), v)]
    if rows is cols is one:
        i = T.integer("i")
        over = rng.choice([T.SUM, T.SUM, T.MAX_OVER, T.PRODUCT])
        ends = rng.choice([(1, size), (1, size), (2, size), (1, size - 1)])
        ways += [
            lambda: rng.choice(_OF_ANY)(part(size, other)),
            lambda: rng.choice(_OF_SQUARE)(part(size, size)),
            lambda: rng.choice([T.L1, T.L2, T.L_INFINITY])(part(size, one)),
            lambda: over(
                i, *ends, part(size, one)[i] ** rng.choice([1, 2, -1]) * part(size, size)[i, i]
            ),
            lambda: over(i, *ends, part(size, one)[i] * part()),
            lambda: part() / part(),
        ]
    return rng.choice(ways)()


def generated(rng):
    """A term beside its own normal form, a near miss of that, or another term."""
    while True:
        with suppress(T.TermError, OutOfBudget):
            shape = rng.choice([(one, one)] * 6 + list(_SYMBOLS))
            left = random_term(rng, *shape, rng.randint(1, 3))
            hypotheses = tuple(rng.sample(_HYPOTHESES, rng.randint(0, 3)))
            algebra = Algebra(Budget(50))
            assume(algebra, [*hypotheses, *conditions(left)])
            claim = Claim(T.EQ(left, algebra.canonical(left)), hypotheses).split()[0]
            kind = rng.random()
            if kind < 0.2 and left.is_scalar:
                return Claim(left >= random_term(rng, *shape, rng.randint(0, 1)), hypotheses)
            return claim if kind < 0.75 else mutated(rng, claim)


def claim_for(seed):
    """With the work that the prover may spend on it."""
    rng = random.Random(seed)
    if seed % 25:
        return generated(rng), 60
    return mutated(rng, theorem(*rng.choice(list(theorem_lines())))), 1000


@without_doubts()
def outcome(claim, units):
    if prove.prove(closed_forms(claim, Budget(units)).claim, Budget(units)) is None:
        return "not proved"
    # The original claim, so that closed forms are tested too.
    search = refute.glance if units < 100 else refute.test
    found = search(claim, Settings(), Budget(units))
    return {Verdict.REFUTED: "CLASH", Verdict.SUPPORTED: "agreed"}.get(found.verdict, "untested")


if __name__ == "__main__":
    from theorycheck import workers

    count, first = (*map(int, sys.argv[1:]), 0)[:2]
    seeds, tally = range(first, first + count), Counter()
    results = workers.run(lambda seed: outcome(*claim_for(seed)), seeds, jobs=None, seconds=60)
    for seed, found in zip(seeds, results, strict=True):
        tally[found if isinstance(found, str) else "FAULT"] += 1
        if found == "CLASH" or not isinstance(found, str):
            print(seed, found, flush=True)
    print(dict(tally))
    sys.exit(bool(tally["CLASH"]))
