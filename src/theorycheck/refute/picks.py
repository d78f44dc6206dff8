"""Which batches, and which of their members, a hunt goes on from."""

from __future__ import annotations

import numpy as np

from theorycheck.refute.scores import Scores


def least(cost: np.ndarray, among: np.ndarray, count: int) -> list[int]:
    members = np.flatnonzero(among)
    return members[np.argsort(cost[members], kind="stable")[:count]].tolist()


def promise(scores: Scores, run: int) -> float:
    """Runs take turns to favour the closest miss, size 2 and size 3. Size 1 is seldom enough."""
    sizes = list(scores.batch.sizes.values())
    closest = scores.fitness()[~scores.ties].max(initial=-1)
    if run % 3 == 2 or min(sizes, default=9) > 4 or max(sizes) > 5:
        return float(closest) - 0.02 * sizes.count(1) + 1e-3 * np.log1p(sum(map(abs, sizes)))
    return 0.1 * float(closest) - sum(abs(size - 2 - run % 3) for size in sizes)


def starts(scores: Scores, count: int, rng: np.random.Generator) -> list[int]:
    """The closest misses, a tie, and then ordinary members picked by chance."""
    fitness, chance = scores.fitness(), rng.random(len(scores.gap))
    odd = ~scores.batch.ordinary(20)
    everyone = np.ones(len(fitness), dtype=bool)
    members = least(-fitness + 10 * odd, ~scores.ties, 2)[: count - 1]
    members += least(-fitness, ~scores.ties & odd, 2 * (count > 5))
    members += least(chance + odd, scores.ties, int(count > 5))
    members += least(chance + odd + 2 * ~scores.valid + scores.ties, everyone, count)
    return members[:count]
