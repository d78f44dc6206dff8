"""Whether a false step is one slip of the pen away from a true one.

That tells a mistake from a hypothesis that we missed. A step that needs a hypothesis is seldom
mended by another sign, constant or power, and a mistaken one nearly always is.
"""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import OutOfBudget, processor_limit
from theorycheck.claims import Claim, Settings, Suggestion, Variant
from theorycheck.repairs.edits import is_editable
from theorycheck.repairs.search import Candidate, Search
from theorycheck.repairs.sites import is_number, relation_of, sites
from theorycheck.repairs.triviality import loses_a_name

SECONDS = 10
"""Of processor time: far above what the counted work takes."""


def slip(claim: Claim, settings: Settings, numbers_only: bool = False) -> Suggestion | None:
    admits = _changes_only_numbers if numbers_only else _is_slip
    if is_editable(claim.statement):
        with suppress(OutOfBudget), processor_limit(SECONDS), np.errstate(all="ignore"):
            return next(iter(Search([Variant(claim, ())], settings, admits).run(most=1)), None)
    return None


def _is_slip(candidate: Candidate) -> bool:
    """A weaker relation, a term more or a symbol less may be a special case that we missed."""
    old, new = candidate.written, candidate.statement
    same_kind = (relation_of(old).op is T.EQ) == (relation_of(new).op is T.EQ)
    gains_a_term = _has_more_sums(new, old) and not _is_shifted(old, new)
    # A mean on the left is what is being worked out, and each edit of it is dear to screen.
    subject = relation_of(old).args[0]
    changes_the_subject = subject.op in T.AVERAGES and subject not in relation_of(new).args
    doubtful = candidate.assume or gains_a_term or changes_the_subject
    return same_kind and not (doubtful or loses_a_name(new, old))


def _has_more_sums(new: T.Term, old: T.Term) -> bool:
    """Neither a further copy of a sum counts, nor a change to one of two copies."""
    now, before = ([s.term for s in sites(t) if s.term.op in (T.ADD, T.SUB)] for t in (new, old))
    return len(now) > len(before) and len(set(now)) > len(set(before))


def _is_shifted(old: T.Term, new: T.Term) -> bool:
    """Whether the one term that it gains is the number 1, as in `n - 1` or `1 - p`."""

    def ones(statement: T.Term) -> int:
        summands = (site for site in sites(statement) if site.within in (T.ADD, T.SUB))
        return sum(T.literal(site.term) == 1 for site in summands)

    return ones(new) > ones(old)


def _changes_only_numbers(candidate: Candidate) -> bool:
    return _is_slip(candidate) and _outline(candidate.written) == _outline(candidate.statement)


def _outline(term: T.Term) -> Hashable:
    """What is left of a term without its signs, and its numbers other than exponents."""
    op, args = term.op, term.args
    if is_number(term):
        return None
    if op in (T.POW, T.MATRIX_POWER) and args[0] is not T.EULER:
        return op, _outline(args[0]), args[1]
    if op is T.NAMED or not args:
        return term
    parts = [_outline(arg) for arg in args]
    if op in (T.ADD, T.SUB):
        return T.ADD, frozenset(parts)
    if op in (T.MUL, T.NEG) or (op is T.DIV and parts[1] is None):
        factors = [
            f for p in parts if p is not None for f in (p if isinstance(p, _Product) else [p])
        ]
        return _Product(factors) if len(factors) > 1 else next(iter(factors), None)
    return op, term.data, *parts


class _Product(tuple[Hashable, ...]):
    pass
