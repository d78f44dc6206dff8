"""A claim whose fixed sizes are too large to compute with, at small sizes in the same order.

What holds of the model says nothing certain of the claim. It never makes a proof or a refutation.
"""

from __future__ import annotations

from typing import NamedTuple

from theorycheck import terms as T
from theorycheck.claims import Claim

MOST_ENTRIES = 2500
"""Of one array. Rigorous arithmetic on more would use up a step's budget."""
SMALL = 4
"""A size up to this stays as it is."""


class Model(NamedTuple):
    claim: Claim
    sizes: dict[int, int]

    def __str__(self) -> str:
        return " and ".join(f"{small} for the size {large}" for large, small in self.sizes.items())


def _fixed(term: T.Term) -> list[int]:
    return [int(size) if size.is_Integer else 1 for size in term.shape]


def is_too_large(*terms: T.Term) -> bool:
    return any(rows * cols > MOST_ENTRIES for rows, cols in map(_fixed, T.subterms(*terms)))


def scale_model(claim: Claim) -> Model | None:
    """None if the claim needs none, or its shapes would no longer fit."""
    terms = (claim.statement, *claim.hypotheses)
    if not is_too_large(*terms):
        return None
    present = {size for term in T.subterms(*terms) for size in _fixed(term)}
    first = max(size for size in (1, *present) if size <= SMALL) + 1
    sizes = {size: k for k, size in enumerate(sorted(s for s in present if s > SMALL), first)}

    def shrunk(term: T.Term) -> T.Term:
        return T.as_term(sizes.get(term.data, term.data)) if term.op is T.NUMBER else term

    try:
        statement, *hypotheses = (T.rewrite(term, shrunk) for term in terms)
    except T.TermError:
        return None
    return Model(Claim(statement, tuple(hypotheses)), sizes)
