"""A batched primal-dual interior-point method, finished by Newton steps on the active rows.

Where the minimiser is not unique, the one found depends on the start and on the barrier's weights.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from theorycheck.budget import Budget
from theorycheck.evaluate.minimisers.program import Array, Program, times

# The stiffness that stands for an equation, once rows and objective are of size 1.
_STIFF = 1e9


class Solution(NamedTuple):
    z: Array
    multipliers: Array
    active: Array
    converged: Array


def _largest(array: Array) -> Array:
    return abs(array).reshape(len(array), -1).max(axis=1, initial=0)


def _or_one(scale: Array) -> Array:
    return np.where(np.isfinite(scale) & (scale > 0), scale, 1)


class _Scaled:
    """The program in units in which its variables, its rows and its objective are about 1."""

    def __init__(self, program: Program, preference: Array, budget: Budget) -> None:
        self.program, self.budget = program, budget
        size, slope = program.size, abs(program.slope)
        reach = self._reach()
        self.units = np.repeat(reach[:, None], program.width, axis=1)
        heights = times(slope[..., :size], self.units[:, :size]) + abs(program.offset)
        below = np.where(program.slope[..., size:] < 0, heights[..., None], 0)
        self.units[:, size:] = _or_one(below.max(axis=1, initial=0))
        self.start = self._start(preference)
        z = self.start * self.units
        bend = abs(program.hessian(z, np.zeros_like(program.offset)))
        self.height = _or_one(
            _largest(self.units * (abs(program.gradient(z)) + times(bend, self.units)))
        )
        spread = abs(program.jacobian(z)) * self.units[:, None]
        self.heights = _or_one(spread.max(axis=2) + abs(program.offset))

    def _reach(self) -> Array:
        """A guess at the size of the minimiser."""
        program = self.program
        if program.has_curves:
            return np.ones(program.count)
        widths = abs(program.slope[..., : program.size]).max(axis=2)
        sizes = [_largest(np.where(widths > 0, program.offset / widths, 0))]
        if program.objective.quadratic is not None:
            pull = _largest(program.objective.linear) / _largest(program.objective.quadratic)
            sizes.append(np.where(np.isfinite(pull), pull, 0))
        reach = np.max(sizes, axis=0)
        for ball in program.bent.values():
            radius = np.sqrt(abs(ball.constant) / _largest(ball.quadratic))
            reach = np.where((radius > 0) & ((radius < reach) | (reach == 0)), radius, reach)
        return _or_one(reach)

    def _start(self, preference: Array) -> Array:
        """The preferred point, or else a plainer one that lies in the domain."""
        program = self.program
        start = np.ones((program.count, program.width))
        start[:, : program.size] = preference / (8 * program.size if program.has_curves else 2)
        plain = 1 / (program.size + 1)
        for entry in (plain, 0, 2, -2) if program.has_curves else ():
            z = start * self.units
            rows = program.rows(z)
            outside = ~np.isfinite(program.value(z) + rows.sum(axis=1))
            if entry == plain and program.width == program.size:
                outside |= (rows[:, program.equations :] >= 0).any(axis=1)
            if not outside.any():
                break
            start[outside, : program.size] = entry
        return start

    def value(self, z: Array) -> Array:
        return self.program.value(z * self.units) / self.height

    def rows(self, z: Array) -> Array:
        return self.program.rows(z * self.units) / self.heights

    def multipliers(self, y: Array) -> Array:
        return y * self.height[:, None] / self.heights

    def slopes(self, z: Array) -> tuple[Array, Array]:
        z = z * self.units
        jacobian = self.program.jacobian(z) * self.units[:, None] / self.heights[..., None]
        return self.program.gradient(z) * self.units / self.height[:, None], jacobian

    def newton(self, z: Array, y: Array, jacobian: Array, stiffness: Array, pull: Array) -> Array:
        count, rows, width = jacobian.shape
        self.budget.spend(0.25 + count * width * (width + rows) * (width + 100) / 1e7)
        hessian = self.program.hessian(z * self.units, self.multipliers(np.maximum(y, 0)))
        hessian *= self.units[:, None] * (self.units / self.height[:, None])[..., None]
        matrix: Array = hessian + jacobian.mT @ (stiffness[..., None] * jacobian)
        matrix[~np.isfinite(matrix).all(axis=(1, 2))] = 0
        diagonal: Array = np.einsum("bii->bi", matrix)
        diagonal[:] = np.abs(diagonal) * (1 + 1e-14) + 1e-11
        try:
            return np.linalg.solve(matrix, pull[..., None])[..., 0]
        except np.linalg.LinAlgError:
            return times(np.linalg.pinv(matrix), pull)


def solve(program: Program, preference: Array, budget: Budget, wanted: Array = True) -> Solution:
    scaled = _Scaled(program, preference, budget)
    z, y, active = _follow_path(scaled, preference, wanted)
    finished, finished_y, last_step = _finish(scaled, z, y, active)
    error = _error(scaled, finished, finished_y)
    better = (error <= 1e-11) | (error <= _error(scaled, z, y))
    z, y = np.where(better[:, None], finished, z), np.where(better[:, None], finished_y, y)
    converged = (_error(scaled, z, y) <= 1e-10) & (_largest(z) < 1e7)
    if program.has_curves:
        # A slope may fade away with no minimiser in sight, as for separable logistic regression.
        converged &= last_step <= 1e-5 * (1 + _largest(z))
    converged &= (scaled.rows(z)[:, program.strict] < -1e-10).all(axis=1)
    z = np.where(np.abs(z) < 1e-13, 0, z) * scaled.units
    multipliers = scaled.multipliers(y)
    converged &= program.kinks_hold(multipliers * (1 - 1e-9))
    if not program.has_curves:
        converged &= _holds_at_every_scale(program, z, multipliers * active, active)
    return Solution(z, multipliers, active, converged)


def _holds_at_every_scale(program: Program, z: Array, y: Array, active: Array) -> Array:
    """Each condition must hold relative to its own terms, however small they are beside others."""
    jacobian, rows = program.jacobian(z), program.rows(z)
    y = np.where(np.arange(y.shape[1]) < program.equations, y, np.maximum(y, 0))
    dual = program.gradient(z) + times(jacobian.mT, y)
    pulls = abs(program.gradient(0 * z)) + times(abs(program.hessian(z, y)), abs(z))
    terms = pulls + times(abs(jacobian.mT), abs(y))
    room = 1e-9 * (times(abs(jacobian), abs(z)) + abs(program.offset))
    # Where all the terms vanish, only rounding in the others is left.
    room += 1e-15 * _largest(room)[:, None]
    balanced = abs(dual) <= 1e-10 * terms + 1e-16 * _largest(terms)[:, None]
    stationary = balanced.all(axis=1) | (_largest(pulls) == 0)
    return stationary & (np.where(active, abs(rows), rows) <= room).all(axis=1)


def _error(scaled: _Scaled, z: Array, y: Array) -> Array:
    """How far the optimality conditions are from holding."""
    gradient, jacobian = scaled.slopes(z)
    rows, first = scaled.rows(z), scaled.program.equations
    parts = [
        gradient + times(jacobian.mT, y),
        rows[:, :first],
        np.minimum(-rows, y)[:, first:],
    ]
    return np.nan_to_num(_largest(np.concatenate(parts, axis=1)), nan=np.inf)


def _follow_path(scaled: _Scaled, preference: Array, wanted: Array) -> tuple[Array, Array, Array]:
    program, z = scaled.program, scaled.start
    count, total = program.offset.shape
    loose = np.arange(total) >= program.equations
    weights = loose * np.resize(np.append(1.5**preference, 1), total)
    room = -scaled.rows(z)
    # A row that starts with its true slack stays met, and so guards the domain of a curve.
    slack = np.where(loose, np.where(program.has_curves & (room > 1e-3), room, np.fmax(room, 1)), 1)
    y = weights / slack
    active = np.broadcast_to(~loose, y.shape)
    length, going = np.full((count, 1), 0.5), np.full(count, wanted)
    for turn in range(60):
        softness = 0.25 ** (turn + 1) if program.norms and turn < 14 else 0
        for norm in program.norms:
            norm.softness = softness
        gradient, jacobian = scaled.slopes(z)
        residual = scaled.rows(z) + slack * loose
        dual = gradient + times(jacobian.mT, y)
        gap = (slack * y * loose).sum(axis=1, keepdims=True) / max(weights.sum(), 1)
        error = np.maximum(_largest(dual), _largest(residual))
        going &= np.isfinite(error) & ((gap[:, 0] > 1e-20) | ~loose.any())
        going &= ((gap[:, 0] > 1e-14) | (error > 1e-10) | (softness > 0)) & (_largest(z) < 1e9)
        # A few stragglers are not worth the time of a whole batch.
        if going.sum() <= count * (turn - 25) / 60 or not going.any():
            break
        aim = gap * np.clip((1 - length) ** 2, 0.04, 0.6)
        if program.bent or program.has_curves:
            aim = np.maximum(aim, np.minimum(gap, error[:, None] / 100))
        stiffness = np.where(loose, y / (slack + y / _STIFF**1.5), _STIFF)
        shortfall = residual + np.where(loose, aim * weights / y - slack, 0)
        pull = -dual - times(jacobian.mT, stiffness * shortfall)
        dz = scaled.newton(z, y, jacobian, stiffness, pull)
        dy = stiffness * (shortfall + times(jacobian, dz))
        ds = np.where(loose, (aim * weights - slack * (y + dy)) / y, 0)
        shrinking = np.where(loose, np.maximum(-ds / slack, -dy / y), 0)
        length = np.minimum(0.99 / shrinking.max(axis=1, keepdims=True, initial=0), 1)
        if program.has_curves:
            merit = partial(_merit, scaled, aim * weights, 2 * _largest(y + dy))
            length = _shortened(merit, (z, slack), (dz, ds), length * going[:, None])
            going &= length[:, 0] > 1e-5
        moved = going[:, None]
        active = np.where(moved, ~loose | (ds / slack < dy / y), active)
        z, slack, y = (
            np.where(moved, a + length * d, a) for a, d in ((z, dz), (slack, ds), (y, dy))
        )
    for norm in program.norms:
        norm.softness = 0
    return z, y, active


def _merit(scaled: _Scaled, barrier: Array, price: Array, z: Array, slack: Array) -> Array:
    broken = abs(scaled.rows(z) + slack * (barrier > 0)).sum(axis=1)
    return scaled.value(z) - (barrier * np.log(slack)).sum(axis=1) + price * broken


def _shortened(
    merit: Callable[..., Array], point: Sequence[Array], step: Sequence[Array], length: Array
) -> Array:
    before = merit(*point)
    for _ in range(10):
        after = merit(*(a + length * d for a, d in zip(point, step, strict=True)))
        worse = ~(after <= before + 1e-9 * (1 + abs(before)))[:, None] & (length > 0)
        if not worse.any():
            break
        length = np.where(worse, length / 4, length)
    return length


def _finish(scaled: _Scaled, z: Array, y: Array, active: Array) -> tuple[Array, Array, Array]:
    """Treat the active rows as equations, so that what should be zero is zero."""
    stiffness, y = active * _STIFF / 1e3, y * active
    for _ in range(4):
        gradient, jacobian = scaled.slopes(z)
        rows = scaled.rows(z)
        pull = -gradient - times(jacobian.mT, y + stiffness * rows)
        dz = scaled.newton(z, y, jacobian, stiffness, pull)
        z, y = z + dz, y + stiffness * (rows + times(jacobian, dz))
    return z, y, _largest(dz)
