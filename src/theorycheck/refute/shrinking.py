"""Making a counterexample small enough to check on paper.

Floats propose simpler parameters, a whole batch at a time. Only what is certified again is kept.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from theorycheck.budget import Budget
from theorycheck.refute.certify import Finding, Outcome, coarsest, examine
from theorycheck.refute.draws import Parameters, Point, Sizes
from theorycheck.refute.evolution import Layout
from theorycheck.refute.sampler import Sampler, digits
from theorycheck.refute.scores import scored

ROUNDS = 14


def _significant(
    x: np.ndarray, counts: Sequence[int], rule: Callable[..., np.ndarray] = np.rint
) -> np.ndarray:
    """Along a new first axis, with each count of significant digits."""
    order = np.floor(np.log10(np.minimum(np.maximum(abs(x), 1e-290), 1e290)))
    unit = 10.0 ** np.add.outer(1 - np.array(counts), order)
    return rule(x / unit) * unit


def _roundings(x: np.ndarray) -> np.ndarray:
    denominators = np.array([1, 2, 4, 10]).reshape(-1, *[1] * x.ndim)
    short = _significant(x, (1, 2, 3, 4, 6)), _significant(x, (2, 3, 4), np.trunc)
    return np.concatenate([np.rint(x * denominators) / denominators, *short])


def _together(x: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Simpler versions of some numbers, all changed at once."""
    rescaled = np.rint(np.multiply.outer((1, 2, 3, 5, 10, 100), x / scale))
    return np.concatenate([_roundings(x), rescaled, [x / scale, np.sign(x), abs(x), -x]])


def _candidates(layout: Layout, x: np.ndarray, own: np.ndarray, most: int) -> Iterator[np.ndarray]:
    """Rows that may be simpler than `x`, whose numbers have `own` digits."""
    scale = np.ones(len(x))
    for key, place in layout.slices.items():
        scale[place] = abs(x[place]).max() or 1
        if x[place].size > 1:
            plain = [np.zeros(x[place].size), np.eye(*layout.shapes[key]).ravel()]
            blocks = np.vstack([_together(x[place], scale[place]), *plain])
            rows = np.tile(x, (len(blocks), 1))
            rows[:, place] = blocks
            yield rows
    yield _together(x, scale)
    yield _together(x, scale.max())
    hardest = np.argsort(-own, kind="stable")[: min(most, np.count_nonzero(x))]
    y = x[hardest]
    milder = _significant(np.sign(y) * abs(y) ** np.array([[0.5], [0.9]]), (1,))[0]
    constants = np.multiply.outer((0, 1, -1, 2, 0.5), np.ones(len(y)))
    near = [np.floor(y), np.ceil(y), np.floor(y) - 1]
    values = np.concatenate([constants, _roundings(y), milder, near])
    rows = np.tile(x, (values.size, 1))
    rows[np.arange(values.size), np.tile(hardest, len(values))] = values.ravel()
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
        own = digits(x)
        with np.errstate(all="ignore"):
            rows = np.concatenate([pending, *_candidates(layout, x, own, max(width // 16, 2))])
        costs, changed = np.tile(own, (len(rows), 1)), rows != x
        costs[changed] = digits(rows[changed])
        cost = costs.sum(axis=1)
        budget.spend(0.7 + rows.size / 1e4)
        _, distinct = np.unique(cost + rows.clip(-9, 9) @ np.sin(np.arange(len(x)) + 1), True)
        order = distinct[np.argsort(cost[distinct], kind="stable")]
        rows = rows[order[cost[order] < own.sum() - 0.05]][:width]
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
        if len(trail) == 1 and not (literally or finding.instance.rounded):
            continue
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
