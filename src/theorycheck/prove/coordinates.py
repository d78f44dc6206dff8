"""Changes of coordinates: spectral decompositions, and the entries of small matrices."""

from __future__ import annotations

from collections.abc import Iterator

from theorycheck import terms as T
from theorycheck.algebra import Algebra, assume, holds, is_defined
from theorycheck.budget import Race
from theorycheck.prove.goals import Account, Goal, joined, tactic
from theorycheck.prove.lemma import Cited, cols, rows
from theorycheck.prove.scene import unique
from theorycheck.terms import Term

BRIEF_UNITS = 100
_OF_SPECTRA = {
    T.SINGULAR_VALUE,
    T.EIGENVALUE,
    T.PSEUDO_INVERSE,
    T.LIMIT,
}
_OF_MATRICES = {
    *_OF_SPECTRA,
    T.INVERSE,
    T.MATRIX_POWER,
    T.DETERMINANT,
    T.RANK,
    T.SPECTRAL,
    T.NUCLEAR,
    T.SIGMA_MAX,
    T.SIGMA_MIN,
    T.LAMBDA_MAX,
    T.LAMBDA_MIN,
    T.TRACE,
}


def _restarted(goal: Goal, statements: dict[Term, str]) -> Algebra:
    """An algebra that assumes only these, since rules made earlier would stand in their way."""
    algebra = Algebra(goal.algebra.budget)
    algebra.names, algebra.spectra = goal.algebra.names, goal.algebra.spectra
    algebra.indices = list(goal.algebra.indices)
    assume(algebra, statements)
    return algebra


def _candidates(goal: Goal, operators: set[T.Operator]) -> Iterator[Term]:
    """Matrices worth decomposing: those whose spectrum is named, then symbols in functions."""
    found = [t for t in T.subterms(goal.statement) if t.op in operators]
    named = [t.args[0] for t in found if t.op in (T.SINGULAR_VALUE, T.EIGENVALUE)]
    inside = [s for s in T.free_symbols(*found) if s.op in (T.SYMBOL, T.RANDOM)]
    for a in unique(named + inside):
        # Only free symbols: under a binder, or inside a mean, the same letter is another matrix.
        if 1 not in a.shape and a.free <= goal.statement.free and is_defined(goal.algebra, a):
            yield a


def _decomposition(algebra: Algebra, a: Term) -> tuple[str, list[Term]]:
    """Statements about new symbols that can be met whatever `a` is, with sorted diagonal values."""
    n, p = rows(a), cols(a)
    symmetric = a.shape.rows == a.shape.cols and holds(algebra, T.SYMMETRIC(a))
    m = p if holds(algebra, n >= p) else n if holds(algebra, p >= n) else T.MIN(n, p)
    u, v, s = (T.real(algebra.names.fresh(), *size) for size in ((n, m), (p, m), (m, 1)))
    u = v if symmetric else u
    i = T.fresh_index(s)
    order = [s[i] <= s[1], s[i] >= s[m], *([] if symmetric else [s[i] >= 0])]
    algebra.spectra.append((a, symmetric, s))
    statements = [T.EQ(frame.T * frame, T.IDENTITY(m)) for frame in (u, v)]
    statements += [T.EQ(a, u * T.DIAG(s) * v.T), T.FOR_ALL(i, 1, m, T.AND(*order))]
    return Cited(
        "the spectral theorem" if symmetric else "the singular value decomposition"
    ), statements


def _by_decomposition(goal: Goal, operators: set[T.Operator]) -> Account | None:
    if goal.algebra.spectra or goal.depth > 1:
        return None
    for a in list(_candidates(goal, operators))[:2]:
        trial = Goal(goal.algebra.fork(), goal.statement, goal.depth)
        name, statements = _decomposition(trial.algebra, a)
        algebra = _restarted(trial, dict.fromkeys(statements, "") | goal.algebra.assumed)
        algebra.budget = algebra.budget.share(algebra.budget.left * 0.7)
        if (account := joined(name, [goal.then(goal.statement, algebra)])) is not None:
            return account
    return None


@tactic(19, share=0.25)
def by_named_spectrum(goal: Goal) -> Account | None:
    """Early for an equation, which the lemmas on spectra seldom give."""
    return _by_decomposition(goal, _OF_SPECTRA) if goal.statement.op is T.EQ else None


@tactic(19, share=0.7)
def by_only_spectrum(goal: Goal) -> Account | None:
    """A brief, early try at bounding the trace of an inverse by a size, as no lemma does."""
    used = {term.op for term in T.subterms(goal.statement)}
    arrays = [symbol for symbol in goal.statement.free if not symbol.is_scalar]
    if len(arrays) != 1 or T.TRACE not in used or used.isdisjoint({T.INVERSE, T.MATRIX_POWER}):
        return None
    sizes = arrays[0].free - {arrays[0]}
    bounds = [side for side in goal.statement.args if arrays[0] not in side.free]
    if goal.statement.op is not T.LE or all(sizes.isdisjoint(side.free) for side in bounds):
        return None
    goal.algebra.budget = Race(within=goal.algebra.budget, most=BRIEF_UNITS)
    return _by_decomposition(goal, _OF_MATRICES)


@tactic(60, share=0.7)
def by_any_spectrum(goal: Goal) -> Account | None:
    return _by_decomposition(goal, _OF_MATRICES)


@tactic(16, share=0.4)
def by_entries(goal: Goal) -> Account | None:
    """Write out each matrix of a small fixed size."""
    values = {}
    for a in T.free_symbols(goal.statement, *goal.algebra.assumed):
        if a.op is T.SYMBOL and not a.is_scalar and all(size in range(1, 5) for size in a.shape):
            grid = [
                [T.real(goal.algebra.names.fresh()) for _ in range(a.shape.cols)]
                for _ in range(a.shape.rows)
            ]
            values[a] = T.blocks(grid)
    if not values or goal.depth:
        return None
    algebra = _restarted(
        goal, {T.substitute(s, values): name for s, name in goal.algebra.assumed.items()}
    )
    return joined(
        "writing out the entries", [goal.then(T.substitute(goal.statement, values), algebra)]
    )
