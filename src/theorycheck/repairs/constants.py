"""The best constant of a scalar inequality, as far as sampling and climbing in floats can find it.

The constant is the number that leads one side, or else a factor of the right side. The value found
is a ratio that was met, so the true best constant can only be further out.
"""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.claims import BestConstant, Claim, Settings
from theorycheck.refute import forms
from theorycheck.refute.draws import Sizes
from theorycheck.refute.evolution import climb
from theorycheck.refute.margins import Jittered
from theorycheck.refute.sampler import Batch, Sampler
from theorycheck.repairs.bench import Bench
from theorycheck.repairs.formulas import Formulas
from theorycheck.repairs.sites import factors, is_number, names, product, scaled
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms import Term

SHARE = 0.15
SMALL, LARGE = 4, 16
MODERATE = 30
"""A ratio that is much further out beyond this scale, or beyond small sizes, is drifting."""


def _without_constant(side: Term) -> Term | None:
    if side.op is T.DIV and not is_number(side):
        top = _without_constant(side.args[0])
        return None if top is None or T.literal(side.args[0]) == 1 else top / side.args[1]
    first, *rest = factors(side)
    return product(rest) if is_number(first) and (T.literal(first) or 0) > 0 else None


def _is_small(batch: Batch) -> bool:
    return max(batch.sizes.values(), default=0) <= SMALL


class _Record:
    """The largest of `sign * other / bare` where `bare` is positive."""

    def __init__(self, other: Term, bare: Term, sign: int) -> None:
        self.other, self.bare, self.sign = other, bare, sign
        self.best = self.moderate = -np.inf
        self.sizes: Sizes = {}

    def __call__(self, batch: Batch) -> np.ndarray:
        scopes = (batch.scope, Jittered(batch.values, batch.scope))
        ratio, again = (self.sign * batch.each(s.value(self.other / self.bare)) for s in scopes)
        # Near 0/0, rounding could pass for a ratio.
        counted = batch.met & batch.ordinary(1e4) & (abs(again - ratio) <= 1e-6 * abs(ratio))
        counted &= batch.each(batch.scope.value(self.bare)) > 1e-10
        ratio = np.where(counted & np.isfinite(ratio), ratio, -np.inf)
        if _is_small(batch):
            self.moderate = ratio[batch.ordinary(MODERATE)].max(initial=self.moderate)
        if (top := ratio.max()) - 1e-6 * abs(top) > self.best:
            self.sizes = batch.sizes
        self.best = max(self.best, top)
        return ratio


def _explore(sampler: Sampler, record: _Record, budget: Budget) -> None:
    """Draw at every size, and then climb from the best small and large ones in turn."""
    schedule = sampler.sizes(LARGE)
    drawn: list[tuple[Batch, np.ndarray]] = []
    for sizes in schedule if len(schedule) > 1 else 4 * schedule:
        with suppress(Unknown):
            batch = sampler.draw(sizes, 200 if sampler.entries(sizes) < 100 else 40, budget)
            drawn.append((batch, record(batch)))
    drawn.sort(key=lambda entry: -entry[1].max())
    small = [entry for entry in drawn if _is_small(entry[0])]
    large = [entry for entry in drawn if not _is_small(entry[0])]
    for batch, ratio in (*small[:1], *large[:1], *small[1:4], *large[1:3]):
        starts = np.argsort(-ratio, kind="stable")[:3].tolist()
        with suppress(Unknown):
            climb(sampler, batch, starts, record, 30, 18, budget)


def best_constant(claim: Claim, settings: Settings) -> BestConstant | None:
    """None unless the claim is a scalar inequality that floats can compute, with no side 0."""
    statement, linked = claim.statement, claim.split()[0]
    if statement.op not in (T.LE, T.LT, T.GE, T.GT) or any(map(forms.is_zero, statement.args)):
        return None
    stripped = [_without_constant(side) for side in statement.args]
    k = int(stripped[1] is not None or stripped[0] is None)
    bare = stripped[k] if stripped[k] is not None else statement.args[k]
    assert bare is not None
    at_least = (k == 1) == (statement.op in (T.LE, T.LT))
    budget, unfolded = Budget(SHARE * settings.budget), linked.unfolded()
    formulas = Formulas(unfolded.hypotheses, budget)
    record = None
    with suppress(OutOfBudget, Unknown), np.errstate(all="ignore"):
        sampler = Bench(unfolded, formulas, settings.seed, budget).sampler
        record = _Record(formulas(statement.args[1 - k]), formulas(bare), 1 if at_least else -1)
        _explore(sampler, record, budget)
    if record is None or not np.isfinite(record.best):
        return None
    taken = {name.latex() for name in names(statement, *claim.hypotheses)}
    name = next(c for c in ("C", "K", *(f"C_{{{j}}}" for j in range(len(taken)))) if c not in taken)
    sides = list(statement.args)
    sides[k] = scaled(T.real(name), bare)
    drifting = record.best - record.moderate > 0.2 * abs(record.moderate)
    return BestConstant(
        statement.op(*sides),
        name,
        float(record.sign * record.best),
        at_least,
        {T.name_of(symbol): size for symbol, size in record.sizes.items()},
        bool(drifting and np.isfinite(record.moderate)),
    )
