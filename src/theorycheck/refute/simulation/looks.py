"""One look at a relation: by how much it seems to fail at each instance, and how surely."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.evaluate import Solver
from theorycheck.refute.simulation.estimates import Simulation, standard_error
from theorycheck.terms import batches

COMPARABLE = (T.EQ, T.LE, T.LT, T.PRECEQ, T.PREC)

# In standard errors: a gap that is worth another look, and one that counts as a disagreement.
SUSPICIOUS, CLEAR = 3.0, 5.0

# A true gap of this many standard errors is found suspicious in all but one look in 700.
NOTICED = 6.0

ROUNDING = 1e-7

VACUOUS = "the bound is vacuous at every instance tried"


@dataclass(frozen=True)
class Look:
    """At one instance. For matrices, it is about the entry or direction that looks worst."""

    left: float
    right: float
    excess: float
    """Positive if the relation seems to fail."""
    score: float
    """The excess in standard errors."""
    error: float
    scale: float
    """What a relative error is relative to."""
    heavy: bool
    vacuous: bool
    draws: int
    """0 if every average had an exact method."""
    cost: float
    """The work that this instance took."""

    @property
    def resolution(self) -> float:
        """The relative error that this look would have noticed."""
        return NOTICED * self.error / self.scale

    @property
    def doubtful(self) -> bool:
        """Whether heavy tails may be hiding a real gap in a wide error."""
        return self.heavy and self.excess > 0.1 * self.scale

    def agrees(self, tolerance: float, equality: bool) -> bool:
        """Whether it is real evidence that the relation holds here."""
        if self.heavy or self.vacuous or self.score > SUSPICIOUS:
            return False
        return self.resolution <= tolerance or (not equality and self.score < -SUSPICIOUS)

    def draws_for(self, resolution: float) -> float:
        return self.draws * (self.resolution / resolution) ** 2


def vacuous(statement: T.Term, value: Callable[[T.Term], np.ndarray]) -> np.ndarray:
    """Where a bound on a probability says no more than that it is one."""
    relation = T.oriented(statement)
    if relation.op in (T.LE, T.LT):
        small, large = relation.args
        if small.op is T.PROBABILITY and large.op is not T.PROBABILITY:
            return value(large) >= 1
        if large.op is T.PROBABILITY and small.op is not T.PROBABILITY:
            return value(small) <= 0
    return np.zeros((1, 1), dtype=bool)


def look(
    statement: T.Term,
    values: Mapping[T.Term, Any],
    members: int,
    solvers: Mapping[T.Operator, Solver],
    seed: Sequence[int],
    count: int,
    budget: Budget,
) -> list[Look | None]:
    """For each member of a batch, or None where a side is undefined."""
    before, relation = budget.left, T.oriented(statement)
    simulation = Simulation(values, solvers, seed, count, budget, members)
    with np.errstate(all="ignore"):
        small, large = np.broadcast_arrays(*map(simulation.replicates, relation.args))
        gaps = small - large
        scale = np.maximum(*(batches.largest_entry(side[0]) for side in (small, large)))
        error = batches.largest_entry(standard_error(gaps))
        entries = gaps[0, 0].size
        chance = 0.9 * math.sqrt(2 * math.log(entries))
        if relation.op in (T.PRECEQ, T.PREC):
            axis = np.linalg.eigh(batches.finite(gaps[0] + gaps[0].mT))[1][..., -1:]
            small, large, gaps = (axis.mT @ side @ axis for side in (small, large, gaps))
            chance = 2 * entries**0.25
        excess = abs(gaps[0]) if relation.op is T.EQ else gaps[0]
        floor = ROUNDING * scale + 1e-300
        # The worst of many entries is some standard errors out by chance alone.
        scores = excess / np.maximum(standard_error(gaps), floor) - chance
        if any(T.literal(side) == 0 or side.op is T.ZEROS for side in relation.args):
            scale = np.maximum(scale, error * math.sqrt(simulation.count))
    empty = vacuous(relation, lambda side: simulation.replicates(side)[0])
    left, right = (small[0], large[0]) if relation is statement else (large[0], small[0])
    cost = max(before - budget.left, 0.1) / members

    def at(k: int) -> Look | None:
        if not np.isfinite(gaps[:, k]).all():
            return None
        worst = (k, *np.unravel_index(scores[k].argmax(), scores[k].shape))
        return Look(
            left=float(left[worst]),
            right=float(right[worst]),
            excess=float(excess[worst]),
            score=float(scores[worst]),
            error=error[k].item(),
            scale=max(scale[k].item(), 1e-300),
            heavy=bool(simulation.heavy[k % len(simulation.heavy)]),
            vacuous=bool(empty.flat[k % empty.size]),
            draws=simulation.count if simulation.sampled else 0,
            cost=cost,
        )

    return list(map(at, range(members)))
