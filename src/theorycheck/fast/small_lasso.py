"""The lasso paths of many small problems at once, by principal pivots.

With s the signs of the support, the tableau gives u + λv, where v is the tableau times s. That is
x_j on the support, and the negative gradient off it. A pivot is a symmetric change of rank one, so
the tableau is never formed: only the column of the next pivot is, from the changes so far.
Ties can mislead the path, so the caller must check what it gets.
"""

from __future__ import annotations

import numpy as np

_CHUNK_ENTRIES = 30_000
_WORTH_KEEPING = 0.75


def follow(
    quadratic: np.ndarray, pull: np.ndarray, radius: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Minimise ½xᵀQx - pullᵀx + λ‖x‖₁, lowering λ to 1, or until ‖x‖₁ reaches the radius.

    Returns x (NaN if the path was lost), the last λ, and which columns off the support lie in
    its span. Problems run along the first axis.
    """
    step = max(_CHUNK_ENTRIES // pull.shape[1], 1)
    chunks = [slice(start, start + step) for start in range(0, max(len(pull), 1), step)]
    with np.errstate(all="ignore"):
        found = [
            _follow(quadratic[c], pull[c], radius if radius is None else radius[c]) for c in chunks
        ]
    x, level, spanned = map(np.concatenate, zip(*found, strict=True))
    return x, level, spanned


def _follow(
    quadratic: np.ndarray, pull: np.ndarray, radius: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    count, size = pull.shape
    x, level = np.full((count, size), np.nan), np.ones(count)
    dependent = np.zeros((count, size), dtype=bool)
    paths, pending = _Paths(quadratic, pull), np.ones(count, dtype=bool)
    for _ in range(8 * size + 8):
        k, event = paths.next_event()
        target = np.ones(len(k)) if radius is None else paths.reaches(radius[paths.members])
        done = np.flatnonzero(pending & ~(event > target * (1 + 1e-13)))
        members, pending[done] = paths.members[done], False
        x[members], level[members] = paths.point(done, target[done]).T, target[done]
        dependent[members] = paths.spanned.take(done, axis=1).T
        left = np.flatnonzero(pending)
        if not len(left):
            break
        if len(left) < _WORTH_KEEPING * len(pending):
            paths.keep(left)
            k, pending = k[left], pending[left]
        paths.pivot(k)
    return x, level, dependent


class _Paths:
    """Problems run along the last axis, where NumPy's loops are long.

    Variables are scaled to give Q a unit diagonal, which makes the ℓ1 norm a weighted one.
    """

    def __init__(self, quadratic: np.ndarray, pull: np.ndarray) -> None:
        self.quadratic, self.members = quadratic, np.arange(len(pull))
        squares = np.diagonal(quadratic, axis1=1, axis2=2).T.copy()
        self.weights = 1 / np.sqrt(np.where(squares > 0, squares, 1))
        self.u = np.multiply(pull.T, self.weights, order="C")
        self.v, self.signs = np.zeros((2, *self.u.shape))
        self.diagonal = np.sign(squares)
        self.changes: list[tuple[np.ndarray, np.ndarray]] = []

    def next_event(self) -> tuple[np.ndarray, np.ndarray]:
        """Which variable next meets 0 on the support, or ±λ off it, and at which λ."""
        off, side = self.signs == 0, np.sign(self.u)
        self.spanned = off & (self.diagonal <= 1e-11)
        bound = off * self.weights
        room = bound - side * self.v
        possible = (side != self.signs) & ~self.spanned & (room > 1e-12 * bound)
        events = np.fmax(abs(self.u) * possible / room, 0)
        first = events.max(axis=0)
        places = np.arange(len(events), dtype=np.int16)[:, None]
        return ((events == first) * places).max(axis=0).astype(int), first

    def reaches(self, radius: np.ndarray) -> np.ndarray:
        """The λ at which the norm would be `radius`, if no event came first."""
        slopes = self.signs * self.weights
        level = (radius - (slopes * self.u).sum(axis=0)) / (slopes * self.v).sum(axis=0)
        at_origin = np.where(radius > 0, 0, abs(self.u / self.weights).max(axis=0))
        return np.where(slopes.any(axis=0), np.fmax(level, 0), at_origin)

    def point(self, some: np.ndarray, level: np.ndarray) -> np.ndarray:
        u, v, signs, weights = (a.take(some, 1) for a in (self.u, self.v, self.signs, self.weights))
        return (u + level * v) * abs(signs) * weights

    def keep(self, some: np.ndarray) -> None:
        arrays = self.members, self.weights, self.u, self.v, self.signs, self.diagonal
        kept: list[np.ndarray] = [array.take(some, axis=-1) for array in arrays]
        self.members, self.weights, self.u, self.v, self.signs, self.diagonal = kept
        self.changes = [(h.take(some, axis=1), pivot[some]) for h, pivot in self.changes]

    def pivot(self, k: np.ndarray) -> None:
        """Goodnight's sweep on variable k, or its reverse if k is in the support."""
        at = k * len(k) + np.arange(len(k))
        u, v, signs = (array.reshape(-1) for array in (self.u, self.v, self.signs))
        weight, old = self.weights.take(at), signs[at]
        h = np.multiply(self.quadratic[self.members, k].T, self.weights * weight, order="C")
        for earlier, pivot in self.changes:
            h -= earlier * (earlier.take(at) / pivot)
        entry, leaving = h.take(at), abs(old)
        pivot = entry - 2 * leaving
        h.reshape(-1)[at] = entry - 1
        signs[at] = new = (1 - leaving) * np.sign(u[at])
        v[at] -= new * weight
        scaled = h / pivot
        self.u -= scaled * u[at]
        self.v -= scaled * v[at]
        self.diagonal -= scaled * h
        v[at] += old * weight
        self.changes.append((h, pivot))
