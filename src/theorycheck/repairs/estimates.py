"""Turning away an edit inside a mean after a few hundred draws.

Its closed form would cost as much as screening a hundred other edits. With heavy tails an estimate
falls short, and a true edit may be lost.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.evaluate import Floats, TooLarge
from theorycheck.refute.margins import excess
from theorycheck.repairs.dials import HOLE
from theorycheck.repairs.samples import Sample
from theorycheck.terms import Term

INSTANCES, DRAWS, MOST_ENTRIES = 5, 400, 100
ERRORS = 5
"""By how many standard errors an estimate may be off."""


def clearly_fails(
    statement: Term, average: Term, fillers: Sequence[Term], sample: Sample, budget: Budget
) -> np.ndarray:
    """For each filler of the hole. `average` is the one part of the statement with no formula."""
    assert sample.batch is not None
    chosen = np.flatnonzero(sample.met & sample.batch.ordinary(4))[:INSTANCES]
    values = {s: x[chosen] if np.ndim(x) == 3 else x for s, x in sample.batch.values.items()}
    values[HOLE] = sample.stack(fillers or [T.as_term(0)])[:, chosen]
    values[average] = _estimates(Floats(values, sample.scope.solvers, budget), average)
    gaps = excess(Floats(values, sample.scope.solvers, budget), statement).gap[..., 0, 0]
    gap, low, high = np.broadcast_to(gaps, (3, len(fillers) or 1, len(chosen)))
    off = gap > np.maximum(abs(low - gap), abs(high - gap)) + 1e-6
    return off.sum(axis=1) > len(chosen) * (0.5 if statement.op is T.EQ else 0.2)


def _estimates(scope: Floats, average: Term) -> np.ndarray:
    """Along a new first axis: an estimate, a generous low one and a generous high one."""
    from theorycheck.refute.simulation.draws import Source  # here, since few steps need it
    from theorycheck.refute.simulation.structure import random_symbols

    symbols = random_symbols(*average.args)
    if sum(math.prod(scope.size(symbol.shape)) for symbol in symbols) > MOST_ENTRIES:
        raise TooLarge("the draws would cost more than the closed form")
    drawn = Source([0]).draw(scope, symbols, DRAWS)
    values = drawn.value(average.args[0])
    if average.op in (T.VARIANCE, T.COVARIANCE):
        first, second = (x - x.mean(axis=0) for x in (values, drawn.value(average.args[-1])))
        values = first * second.mT
    # An event that was never drawn may still happen.
    error = values.std(axis=0) / DRAWS**0.5 + (average.op is T.PROBABILITY) * 2 / DRAWS
    return np.stack([values.mean(axis=0) + side * ERRORS * error for side in (0, -1, 1)])
