"""Making a counterexample small enough to check on paper.

Floats propose simpler parameters, a whole batch at a time. Only what is certified again is kept.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from theorycheck.budget import Budget
from theorycheck.refute.certify import Finding, Outcome, coarsest, examine
from theorycheck.refute.draws import Parameters, Point, Sizes
from theorycheck.refute.evolution import Layout
from theorycheck.refute.sampler import Sampler, digits
from theorycheck.refute.scores import scored

ROUNDS = 14


def _significant(
    x: np.ndarray, count: int, rule: Callable[..., np.ndarray] = np.rint
) -> np.ndarray:
    unit = 10.0 ** (np.floor(np.log10(np.clip(abs(x), 1e-290, 1e290))) - count + 1)
    return rule(x / unit) * unit


def _roundings(x: np.ndarray) -> list[np.ndarray]:
    fractions = [(x * denominator).round() / denominator for denominator in (1, 2, 4, 10)]
    short = [_significant(x, count) for count in (1, 2, 3, 4, 6)]
    return fractions + short + [_significant(x, count, np.trunc) for count in (2, 3, 4)]


def _together(x: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Simpler versions of some numbers, all changed at once."""
    rescaled = [(x / scale * top).round() for top in (1, 2, 3, 5, 10, 100)]
    return np.stack([*_roundings(x), *rescaled, x / scale, np.sign(x), abs(x), -x])


def _candidates(layout: Layout, x: np.ndarray, most: int) -> Iterator[np.ndarray]:
    scale = np.ones(len(x))
    for key, place in layout.slices.items():
        scale[place] = abs(x[place]).max() or 1
        if x[place].size > 1:
            constants = [np.zeros(x[place].size), np.eye(*layout.shapes[key]).ravel()]
            blocks = np.vstack([_together(x[place], scale[place]), *constants])
            rows = np.tile(x, (len(blocks), 1))
            rows[:, place] = blocks
            yield rows
    yield _together(x, scale)
    yield _together(x, scale.max())
    hardest = np.argsort(-digits(x), kind="stable")[: min(most, np.count_nonzero(x))]
    y = x[hardest]
    milder = [_significant(np.sign(y) * abs(y) ** power, 1) for power in (0.5, 0.9)]
    constants = [np.full(len(y), value) for value in (0, 1, -1, 2, 0.5)]
    for values in (*constants, *_roundings(y), *milder, np.floor(y), np.ceil(y), np.floor(y) - 1):
        rows = np.tile(x, (len(y), 1))
        rows[np.arange(len(y)), hardest] = values
        yield rows


def _combined(x: np.ndarray, changes: np.ndarray) -> np.ndarray:
    """Changes that each worked alone, applied cumulatively."""
    rows, current = [], x
    for change in changes:
        if (current == x)[change != x].all():
            current = np.where(change != x, change, current)
            rows.append(current)
    return np.array(rows)


def simpler_points(sampler: Sampler, point: Point, width: int, budget: Budget) -> Iterator[Point]:
    """Ever simpler points at which floats still see a violation."""
    layout = Layout(point.parameters)
    x = layout.flat(point.parameters)
    pending = np.zeros((0, len(x)))
    for _ in range(ROUNDS):
        with np.errstate(all="ignore"):
            rows = np.vstack([pending, *_candidates(layout, x, max(width // 16, 2))])
        cost = digits(rows).sum(axis=1)
        budget.spend(0.7 + rows.size / 1e4)
        _, distinct = np.unique(cost + rows.clip(-9, 9) @ np.sin(np.arange(len(x)) + 1), True)
        order = distinct[np.argsort(cost[distinct], kind="stable")]
        rows = rows[order[cost[order] < digits(x).sum() - 0.05]][:width]
        if not len(rows):
            return
        scores = scored(
            sampler.claim.statement, sampler.build(point.sizes, layout.blocks(rows), budget)
        )
        # A violation that shows in the first few digits is worth more than a shorter number.
        best = scores.relative[scores.suspects].max(initial=0)
        good = rows[scores.suspects & (scores.relative >= min(1e-4, best / 100))]
        if not len(good):
            return
        x, pending = good[0], _combined(x, good[:200])
        yield Point(point.sizes, layout.blocks(x))


def simplified(finding: Finding, width: int, budget: Budget) -> Iterator[Finding]:
    """Ever simpler counterexamples of the same size, from batches of at most `width`."""
    for literally in (False, True):
        sampler, point = finding.sampler, finding.point
        assert finding.instance is not None
        height = finding.instance.height()
        if literally:
            sampler, point = sampler.literal(), sampler.literal_point(point, finding.instance)
        if not point.parameters or not all(np.isfinite(b).all() for b in point.parameters.values()):
            return
        trail = [point, *simpler_points(sampler, point, width, budget)]
        for candidate in trail[:-5:-1]:
            found = examine(sampler, candidate, budget, gap=0.0)
            if found.outcome is Outcome.FAILS:
                found = coarsest(found, budget)
                assert found.instance is not None
                if found.instance.height() <= height:
                    finding = found
                    yield finding
                break


def rounded(parameters: Parameters) -> Parameters:
    """Each member of a batch, rounded in several ways."""
    return {key: np.concatenate(_roundings(block)[:7]) for key, block in parameters.items()}


def cropped(point: Point, count: int, rng: np.random.Generator) -> Parameters:
    """Copies of a point in shuffled coordinates, of which smaller sizes keep different ones."""
    orders: dict[int, np.ndarray] = {}
    copies = {}
    for key, block in point.parameters.items():
        for length in block.shape:
            if length not in orders:
                shuffled = rng.permuted(np.tile(np.arange(length), (count, 1)), axis=1)
                orders[length] = np.vstack([np.arange(length), shuffled[1:]])
        rows, cols = (orders[length] for length in block.shape)
        copies[key] = block[rows[:, :, None], cols[:, None, :]]
    return copies


def lowered(sizes: Sizes, group: tuple, size: int) -> Sizes:
    return {symbol: min(n, size) if symbol in group else n for symbol, n in sizes.items()}
