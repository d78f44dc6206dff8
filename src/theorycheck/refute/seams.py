"""Thin sets on which a statement may behave as it does nowhere else, and that chance would miss.

They are where a case changes or a square vanishes, and where an inequality in one number is
tightest. Each is an equation, which the sampler meets by construction like any hypothesis.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from theorycheck import terms as T
from theorycheck.refute import forms
from theorycheck.terms.differentials import NoDerivative, computed

MOST = 6
_AT_ZERO = {T.SIGN, T.FLOOR, T.CEILING, T.RANK, T.L0, *forms.NORMS}


def seams(statement: T.Term) -> list[T.Term]:
    parts = [part for term in T.subterms(statement) for part in _vanishing(term, statement)]
    # Patterns already make symbols zero, or equal to each other.
    wanted = [
        part
        for part in dict.fromkeys(parts)
        if part.free and part.free <= statement.free and not T.is_random(part)
        if forms.has_any(part, {T.NUMBER}) and forms.has_any(part, {T.ADD, T.SUB})
    ]
    return [T.EQ(part, T.zeros(part.shape)) for part in wanted[:MOST]]


def _vanishing(term: T.Term, statement: T.Term) -> Iterator[T.Term]:
    if term.op in _AT_ZERO or (term.op is T.POW and T.literal(term.args[1]) in (2, 4)):
        yield term.args[0]
    elif term.op in T.RELATIONS and term.args[0].is_scalar:
        gap = term.args[0] - term.args[1]
        if term is not statement:
            yield gap
        elif term.op is not T.EQ and len(gap.free) == 1:
            (x,) = gap.free
            if x.op is T.SYMBOL and x.is_scalar and not forms.is_integer(x):
                with suppress(NoDerivative):
                    yield computed(T.derivative(gap, x))
