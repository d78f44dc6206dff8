"""Sums with an infinite end: accelerated in floats, and with a proved tail bound in balls."""

from __future__ import annotations

from typing import Any

import numpy as np

from theorycheck import terms as T
from theorycheck.evaluate.exact import Exact
from theorycheck.evaluate.extrapolation import accelerated
from theorycheck.evaluate.floats import Floats
from theorycheck.evaluate.scope import NoValue, Scope
from theorycheck.evaluate.tails import direction, first_small_tail
from theorycheck.rigorous import matrices
from theorycheck.terms import Term, batches


def _upwards(term: Term) -> list[Term]:
    """Sums from 1 to ∞ that add up to the series. There are none if the sum is finite."""
    k, low, high, body = term.args
    if direction(low) > 0 or direction(high) < 0:
        raise NoValue(f"{term} runs the wrong way")
    if k in low.free | high.free and (direction(low) or direction(high)):
        fresh = T.fresh_index(term)
        return _upwards(T.SUM(fresh, low, high, T.substitute(body, {k: fresh})))
    if direction(low):
        places = [k, 1 - k] if direction(high) else [high + 1 - k]
    else:
        places = [low - 1 + k] if direction(high) else []
    return [T.SUM(k, 1, T.INFINITY, T.substitute(body, {k: place})) for place in places]


def _summed(scope: Scope, term: Term, finite: Any, infinite: Any) -> Any:
    if T.INFINITY not in T.subterms(*term.args[1:3]):
        return finite(scope, term)
    parts = [infinite(scope, part.args[0], part.args[3]) for part in _upwards(term)]
    return sum(parts[1:], parts[0]) if parts else finite(scope, term)


def float_sum(scope: Floats, term: Term) -> np.ndarray:
    return _summed(scope, term, T.SUM.floats, _float_series)


def exact_sum(scope: Exact, term: Term) -> matrices.Matrix:
    return _summed(scope, term, T.SUM.exact, _exact_series)


def _float_series(scope: Floats, k: Term, body: Term) -> np.ndarray:
    result = np.full((1, 1), np.nan)
    # A power of a matrix is computed afresh for each term, so arrays get fewer.
    for doublings in (7, 12) if all(t.op is not T.MATRIX_POWER for t in T.subterms(body)) else (7,):
        inner, indices = scope.over(k, np.ones((1, 1)), np.full((1, 1), 2.0**doublings))
        result = np.where(np.isnan(result), _total(inner.value(body) + 0 * indices), result)
        if not np.isnan(result).any():
            break
    return result


def _total(terms: np.ndarray) -> np.ndarray:
    count, sizes = len(terms), batches.largest_entry(terms)
    # Terms such as a^k / k! overflow long after they have ceased to matter.
    spoilt = np.logical_or.accumulate(~np.isfinite(sizes), axis=0)
    sizes, sums = np.where(spoilt, 0, sizes), np.cumsum(np.where(spoilt, 0, terms), axis=0)
    scale, kept = batches.largest_entry(sums[-1]), (~spoilt).sum(axis=0)
    position = np.arange(count).reshape(-1, *[1] * scale.ndim)
    last = np.where(position >= kept - 8, sizes, 0).max(axis=0)
    result = np.where((kept > 16) & (last <= 1e-17 * scale), sums[-1], np.nan)

    fading = (kept == count) & (last < 0.99 * sizes[count // 2 - 8 : count // 2].max(axis=0))
    doubled = sums[2 ** np.arange(1, count.bit_length()) - 1]
    gains = batches.largest_entry(np.diff(doubled[-3:], axis=0))
    limit, error = accelerated(doubled)
    settled = fading & (gains[1] < 0.99 * gains[0]) & (batches.largest_entry(error) <= 1e-7 * scale)
    result = np.where(np.isnan(result) & settled, limit, result)

    # A slow geometric series. Its last terms keep one ratio, as those of a power do not.
    ratio, earlier = terms[-1] / terms[-2], terms[count // 2] / terms[count // 2 - 1]
    geometric = (abs(ratio - earlier) < 1e-13) & (abs(ratio) < 1 - 1e-6)
    result = np.where(
        np.isnan(result) & geometric, sums[-1] + terms[-1] * ratio / (1 - ratio), result
    )
    return np.where((sizes.max(axis=0) <= 1e6 * scale) & np.isfinite(scale), result, np.nan)


def _exact_series(scope: Exact, k: Term, body: Term) -> matrices.Matrix:
    count, rest = first_small_tail(scope, body, k, [16, 64, 256, 1024])
    return scope.value(T.SUM(k, 1, count, body)) + matrices.scalar(rest)
