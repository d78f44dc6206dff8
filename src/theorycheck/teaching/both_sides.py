"""One move that the prover would count as several: multiplying both sides of an earlier equation.

From P = Q comes U P V = U Q V, in which a matrix cancels against an inverse right next to it. This
is matched factor by factor, as written, so an equation that says nothing leads nowhere.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import product

from theorycheck import terms as T
from theorycheck.teaching.sealing import is_rearrangement, respelt
from theorycheck.terms import Term

MOST_FACTORS = 8


def _factors(term: Term) -> list[Term]:
    if term.op is T.MUL:
        return [*_factors(term.args[0]), *_factors(term.args[1])]
    return [] if term.op is T.IDENTITY else [term]


def _cancelled(factors: list[Term]) -> list[Term]:
    kept: list[Term] = []
    for factor in factors:
        pairs = ((kept[-1], factor), (factor, kept[-1])) if kept else ()
        if any(a.op is T.INVERSE and is_rearrangement(a.args[0], b) for a, b in pairs):
            kept.pop()
        else:
            kept.append(factor)
    return kept


def _match(a: list[Term], b: list[Term]) -> bool:
    return len(a) == len(b) and all(map(is_rearrangement, a, b))


@lru_cache(maxsize=4096)
def multiplies_both_sides(statement: Term, earlier: Term) -> bool:
    if statement.op is not T.EQ or earlier.op is not T.EQ:
        return False
    left, right, p, q = (_factors(respelt(side)) for side in (*statement.args, *earlier.args))
    if max(map(len, (left, right, p, q))) > MOST_FACTORS or not (p and q):
        return False
    before = [side[:k] for side in (left, right) for k in range(len(side) + 1)]
    after = [side[k:] for side in (left, right) for k in range(len(side) + 1)]
    return any(
        _match(_cancelled(u + first + v), left) and _match(_cancelled(u + second + v), right)
        for u, v in product(before, after)
        for first, second in ((p, q), (q, p))
    )
