"""Where a false inequality fails, if it holds at small sizes and ordinary values."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.evaluate import Floats, TooLarge
from theorycheck.refute import forms
from theorycheck.refute.draws import Sizes
from theorycheck.refute.evolution import climb
from theorycheck.refute.margins import excess
from theorycheck.refute.sampler import Batch, Sampler
from theorycheck.refute.sizes import nesting
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import Term

LARGE = (100_000, 250, 50, 24, 16, 8)
LOAD = 600
"""The most numbers that one instance may involve."""


def large_sizes(sampler: Sampler, statement: Term) -> Iterator[Sizes]:
    """Those that are quick to compute at, largest first. A missing factor of n shows there."""
    terms = statement, *sampler.hypotheses
    shapes, depth = {part.shape for part in T.subterms(*terms)}, max(map(nesting, terms))
    is_slow = sampler.plugged or forms.has_any(statement, {T.ITERATE})
    for size in LARGE[-2:] if is_slow else LARGE:
        if sizes := sampler.schedule.near(size):
            with suppress(TooLarge):
                widest = max(rows * cols for rows, cols in map(Floats(sizes).size, shapes))
                if max(widest, sampler.entries(sizes), max(sizes.values()) ** depth) <= LOAD:
                    yield sizes


def worst(sampler: Sampler, refuted: Term, values: dict[Term, np.ndarray], budget: Budget) -> Batch:
    """A short climb from a counterexample. A constant that is still too small fails up there."""
    sizes = {symbol: round(values[symbol].item()) for symbol in sampler.sizing}
    parameters = sampler.draw(sizes, 32, budget).parameters
    # Most symbols are built from parameters that are about their values.
    for symbol, value in values.items():
        block = parameters.get((T.name_of(symbol), 0))
        if block is not None and block.shape[1:] == value.shape:
            block[0] = value
    seen = [sampler.build(sizes, parameters, budget)]

    def violation(batch: Batch) -> np.ndarray:
        seen.append(batch)
        gap, relative = map(batch.each, excess(batch.scope, refuted))
        counted = batch.met & batch.ordinary(1e4) & ((gap > 1e-9) | (relative < 1))
        return np.where(counted, np.fmax(relative, -2), -3)

    starts = [0, *np.argsort(-violation(seen[0]), kind="stable")[:2]]
    climb(sampler, seen[0], starts, violation, 4, 48, budget)
    return seen[-1]


@np.errstate(all="ignore")
def extremes(sampler: Sampler, budget: Budget) -> list[Batch]:
    """Draws with their scales raised to high powers.

    A larger constant can put the failure of an unbounded ratio beyond the checker's search.
    """
    batches = []
    for sizes in sampler.sizes(2):
        with suppress(Unknown):
            raised = {
                key: np.concatenate([np.sign(x) * abs(x) ** power for power in (4, 12, 36)])
                for key, x in sampler.draw(sizes, 100, budget).parameters.items()
            }
            batches.append(sampler.build(sizes, raised, budget))
    return batches
