"""The lasso, min ‖y - Xw‖² / 2n + λ‖w‖₁, to a certified duality gap.

While the support is well below n, Newton's method on guessed signs follows a falling λ in a few
large steps. Near n it cycles, so there the exact path is followed, one variable at a time. Tied or
dependent columns can defeat both, and are left to accelerated proximal gradient steps.
"""

from __future__ import annotations

import numpy as np
from scipy.linalg import blas, lapack

from theorycheck.fast import small_lasso

# Each Newton step lowers λ to this share of the largest correlation off the support.
_LEVEL_RATIO = 0.02
# As shares of n: the most variables that join in one step, and the largest support.
_JOINING, _CROWDED = 0.045, 0.7
_NEWTON_STEPS = 50
_DESCENT_ROUNDS = 2000


class NotConverged(ArithmeticError):
    """No method reached the duality gap that was asked for."""


def relative_gap(
    x: np.ndarray, y: np.ndarray, penalty: float | np.ndarray, w: np.ndarray
) -> np.ndarray:
    """A bound on how far the objective is above its minimum, as a share of it. Takes batches."""
    level = y.shape[-1] * penalty
    residual = y - (x @ w[..., None])[..., 0]
    largest = abs(residual[..., None, :] @ x).max(axis=(-2, -1))
    return _gap(y, residual, abs(w).sum(axis=-1), largest, level)


def _gap(
    y: np.ndarray,
    residual: np.ndarray,
    length: np.ndarray,
    largest: np.ndarray,
    level: float | np.ndarray,
) -> np.ndarray:
    squares, shrink = np.vecdot(residual, residual), level / np.maximum(largest, level)
    primal = squares / 2 + level * length
    dual = shrink * np.vecdot(residual, y) - shrink**2 * squares / 2
    return (primal - dual) / np.maximum(primal, np.finfo(float).tiny)


def solve(x: np.ndarray, y: np.ndarray, penalty: float, gap: float = 1e-6) -> np.ndarray:
    """A minimiser, for a positive penalty. It is quickest if x is stored by columns."""
    columns, level = np.ascontiguousarray(x.T, dtype=float), len(y) * penalty
    w = _newton(columns, y, level, gap)
    if w is not None:
        return w
    w = _homotopy(columns, y, level)
    return w if relative_gap(x, y, penalty, w) <= gap else _descend(x, y, penalty, gap)


def solve_many(x: np.ndarray, y: np.ndarray, penalty: np.ndarray, gap: float = 1e-6) -> np.ndarray:
    """Minimisers of many small problems: x is (count, n, p), y (count, n) and penalty (count,)."""
    level = y.shape[1] * penalty
    pull = (y[:, None, :] @ x)[:, 0] / level[:, None]
    w = small_lasso.follow(x.mT.copy() @ x, pull)[0] * level[:, None]
    for k in np.flatnonzero(~(relative_gap(x, y, penalty, w) <= gap)):
        w[k] = solve(x[k], y[k], penalty[k], gap)
    return w


def in_ball(x: np.ndarray, y: np.ndarray, radius: float, gap: float = 1e-6) -> np.ndarray:
    """Least squares subject to ‖w‖₁ ≤ radius, to within `gap` times ‖y‖²."""
    columns = np.ascontiguousarray(x.T, dtype=float)
    w = _homotopy(columns, y, 1e-12 * abs(columns @ y).max(), radius)
    correlation = columns @ (residual := y - x @ w)
    # The Frank-Wolfe gap; and no loss is below 0.
    excess = min(2 * (radius * abs(correlation).max() - w @ correlation), residual @ residual)
    if not excess <= gap * (y @ y):
        raise NotConverged(f"least squares in the ball did not reach a gap of {gap:g}")
    return w


class _Gram:
    """The columns that have been tried, and their inner products, each computed once."""

    def __init__(self, columns: np.ndarray) -> None:
        self.columns, self.places, self.count = columns, np.full(len(columns), -1), 0
        self.tried = np.empty((min(len(columns), 2 * columns.shape[1]), columns.shape[1]))
        self.products = np.empty((0, 0))

    def add(self, indices: np.ndarray) -> None:
        new, old, known = indices[self.places[indices] < 0], self.count, self.products
        self.count = count = old + len(new)
        self.places[new] = np.arange(old, count)
        self.columns.take(new, axis=0, out=self.tried[old:count], mode="clip")
        if count > len(known):
            self.products = np.empty((2 * count, 2 * count))
            self.products[:old, :old] = known[:old, :old]
        self.products[old:count, :count] = self.tried[old:count] @ self.tried[:count].T
        self.products[:old, old:count] = self.products[old:count, :old].T

    def solve(self, indices: np.ndarray, side: np.ndarray) -> np.ndarray | None:
        at = self.places[indices]
        block = self.products[at, : self.count].take(at, axis=1)
        _, values, failed = lapack.dposv(block.T, side, lower=1, overwrite_a=1)
        return None if failed else values

    def combination(self, indices: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.places[indices], values, self.count) @ self.tried[: self.count]


def _newton(columns: np.ndarray, y: np.ndarray, target: float, gap: float) -> np.ndarray | None:
    p, n = columns.shape
    pull = correlation = columns @ y
    level, gram, most = abs(pull).max(), _Gram(columns), max(int(_JOINING * n), 1)
    if level <= target:
        return np.zeros(p)
    support, signs = np.zeros(0, dtype=int), np.zeros(0)
    for _ in range(_NEWTON_STEPS):
        strength = abs(correlation)
        strength[support] = 0
        level = max(target, min(level, _LEVEL_RATIO * strength.max()))
        joining = np.flatnonzero(strength > level)
        if len(joining) > most:
            joining = joining[np.argpartition(-strength[joining], most)[:most]]
        support = np.concatenate([support, joining])
        signs = np.concatenate([signs, np.sign(correlation[joining])])
        if len(support) > _CROWDED * n or gram.count + len(joining) > 2 * n:
            return None
        gram.add(joining)
        while True:
            values = gram.solve(support, pull[support] - level * signs) if len(support) else None
            if values is None:
                return None
            if (kept := values * signs > 0).all():
                break
            support, signs = support[kept], signs[kept]
        residual = y - gram.combination(support, values)
        correlation = columns @ residual
        if _gap(y, residual, abs(values).sum(), abs(correlation).max(), target) <= gap:
            return np.bincount(support, values, p)
    return None


def _homotopy(
    columns: np.ndarray, y: np.ndarray, target: float, radius: float = np.inf
) -> np.ndarray:
    """Lower λ from event to event, keeping the pseudo-inverse of the signed active columns.

    One array holds every quantity that must stay positive: λ - c and λ + c for each correlation c,
    then the size of each active coefficient. Another holds how fast each falls as λ does.
    It stops at the target, or where ‖w‖₁ reaches the radius.
    """
    p, n = columns.shape
    size = min(n, p)
    correlation = columns @ y
    level = abs(correlation).max()
    slack = np.concatenate([level - correlation, level + correlation, np.full(size, np.inf)])
    rate = np.concatenate([np.ones(2 * p), np.zeros(size)])
    plus, minus, fall = rate[:p], rate[p : 2 * p], rate[2 * p :]
    active, inverse, direction = np.zeros((size, n)), np.zeros((size, n)), np.zeros(n)
    events, free = np.full(size, -1), list(range(size))[::-1]
    urgency, used = np.empty_like(rate), 0
    with np.errstate(divide="ignore", invalid="ignore"):
        for _ in range(20 * size + p):
            event = int(np.divide(rate, slack, out=urgency).argmax())
            growth = -fall.sum() if used and radius < np.inf else 0
            to_end = min(level - target, radius / growth if growth else np.inf)
            step = min(1 / urgency[event], to_end) if urgency[event] > 0 else to_end
            blas.daxpy(rate, slack, a=-step)
            level, radius = level - step, radius - step * growth
            if step == to_end:
                break
            if event < 2 * p:
                slack[event % p] = slack[event % p + p] = np.inf
                column = columns[event] if event < p else -columns[event - p]
                weights = inverse[:used].dot(column)
                new = column - weights.dot(active[:used])
                square, whole = new.dot(new), column.dot(column)
                if square < 1e-3 * whole:  # Much has cancelled, so project once more.
                    weights += (rest := inverse[:used].dot(new))
                    new -= rest.dot(active[:used])
                    square = new.dot(new)
                if not free or square <= 1e-12 * whole:
                    continue
                slot, gain = free.pop(), rate.item(event) / square
                if used:
                    blas.dger(-1 / square, new, weights, a=inverse[:used].T, overwrite_a=1)
                    blas.daxpy(weights, fall, a=gain)
                active[slot], inverse[slot], events[slot] = column, new / square, event
                slack[2 * p + slot], fall[slot] = 0, -gain
                used = max(used, slot + 1)
            else:
                slot = event - 2 * p
                new = inverse[slot].copy()
                weights = inverse[:used].dot(new)
                gain = fall.item(slot) / weights.item(slot)
                blas.dger(-1 / weights[slot], new, weights, a=inverse[:used].T, overwrite_a=1)
                blas.daxpy(weights, fall, a=-gain)
                slack[events[slot]], slack[(events[slot] + p) % (2 * p)] = 0, 2 * level
                inverse[slot], events[slot], slack[event], fall[slot] = 0, -1, np.inf, 0
                free.append(slot)
            blas.daxpy(new, direction, a=gain)
            slopes = columns.dot(direction)
            np.subtract(1, slopes, out=plus)
            np.add(1, slopes, out=minus)
    w, on = np.zeros(p), events >= 0
    w[events[on] % p] = np.where(events[on] < p, 1, -1) * slack[2 * p :][on]
    return w


def _descend(x: np.ndarray, y: np.ndarray, penalty: float, gap: float) -> np.ndarray:
    """FISTA, restarted whenever its momentum points uphill."""
    step = 1 / np.linalg.norm(x, 2) ** 2
    threshold = step * len(y) * penalty
    w = ahead = np.zeros(x.shape[1])
    age = 0
    for _ in range(_DESCENT_ROUNDS):
        for _ in range(50):
            moved = ahead + step * ((y - x @ ahead) @ x)
            moved -= moved.clip(-threshold, threshold)
            age = 0 if (ahead - moved) @ (moved - w) > 0 else age + 1
            w, ahead = moved, moved + age / (age + 3) * (moved - w)
        if relative_gap(x, y, penalty, w) <= gap:
            return w
    raise NotConverged(f"the lasso did not reach a relative duality gap of {gap:g}")
