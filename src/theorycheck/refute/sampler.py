"""Instances of a claim's symbols that meet its hypotheses, in batches of floats or one by one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from flint import ctx

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.claims import Claim
from theorycheck.evaluate import Exact, Floats, Solver, TooLarge
from theorycheck.refute import forms, methods, plans, supports
from theorycheck.refute.bounds import normalised
from theorycheck.refute.draws import (
    Draw,
    ExactDraw,
    Parameters,
    Point,
    Sizes,
    Source,
    batch_scope,
    stored,
)
from theorycheck.refute.margins import shortfall
from theorycheck.refute.patterns import Fresh
from theorycheck.refute.sizes import Schedule, below_one, sizing_symbols
from theorycheck.refute.truth import truth
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Undefined, Unknown
from theorycheck.terms.batches import largest_entry
from theorycheck.terms.domains import conditions

Tables = tuple[Mapping[T.Operator, Solver], Mapping[T.Operator, Solver]]
"""Solvers for floats, and for rigorous numbers."""

GRAINS = (4, 50, 2000, 10**6, 10**12)
COARSE, FINE = GRAINS[0], GRAINS[-1]
MAX_ENTRIES = 60_000


@dataclass(frozen=True)
class Batch:
    sizes: Sizes
    parameters: Parameters
    values: dict[T.Term, Any]
    scope: Floats
    shortfall: np.ndarray
    """For each member, how far it is from meeting the hypotheses."""

    @cached_property
    def met(self) -> np.ndarray:
        return self.shortfall == 0

    def point(self, member: int) -> Point:
        return Point(self.sizes, {key: block[member] for key, block in self.parameters.items()})

    def each(self, scalars: np.ndarray) -> np.ndarray:
        """A scalar value, as one number for each member."""
        each, shape = scalars[..., 0, 0], self.shortfall.shape
        return each if each.shape == shape else np.broadcast_to(each, shape)

    def ordinary(self, limit: float) -> np.ndarray:
        """Where each block of parameters is zero, or of a scale between 1/`limit` and `limit`."""
        peaks = np.array([largest_entry(block) for block in self.parameters.values()])
        peaks = peaks.reshape(-1, len(self.shortfall))
        return ~np.logical_or.reduce((peaks > limit) | ((peaks > 0) & (peaks < 1 / limit)))

    def complexity(self) -> np.ndarray:
        """For each member, about how many digits its parameters have."""
        blocks = [block.reshape(len(block), -1) for block in self.parameters.values()]
        return digits(np.hstack(blocks)).sum(axis=1) if blocks else 0 * self.shortfall


_PLACES = np.array([8, 5, 3, 2, 1, 0])[:, None]
_DENOMINATORS, _PRICES = np.array([[8, 3, 4, 2, 1], [3, 2.6, 2.4, 1.8, 1]])[..., None]


def digits(x: np.ndarray) -> np.ndarray:
    """How hard each number is to work with by hand: 0 for zero, 1 for one, and so on up."""
    size = np.minimum(np.fmax(abs(x.ravel()), 1e-300), 1e300)
    order = np.log10(size)
    shifted = size / 10.0 ** np.floor(order) * 10.0**_PLACES
    short = abs(shifted - np.rint(shifted)) < 1e-13 * 10.0**_PLACES
    decimal = np.where(short, 3 + 1.5 * _PLACES, 20).min(axis=0)
    scaled = size * _DENOMINATORS
    plain = (abs(scaled - np.rint(scaled)) < 1e-13 * scaled) & (scaled < 100)
    fraction = np.where(plain, _PRICES + 0.6 * np.log10(np.maximum(scaled, 1)), 20).min(axis=0)
    cost = np.where(fraction < 20, fraction, decimal) + abs(order)
    return np.where(x == 0, 0, cost.reshape(x.shape) + 0.1 * (x < 0))


@dataclass(frozen=True)
class Instance:
    values: dict[T.Term, Any]
    scope: Exact
    ensured: frozenset[T.Term]
    """The hypotheses that hold by construction."""
    rounded: bool
    """Whether a finer grain would give other values."""

    def height(self) -> int:
        """About how many bits it takes to write the values down."""
        arrays = (value for value in self.values.values() if isinstance(value, np.ndarray))
        return sum(x.height_bits() if numbers.is_exact(x) else 25 for a in arrays for x in a.flat)

    def meets(self, hypothesis: T.Term) -> bool:
        """Raises `Unknown` if that cannot be told."""
        try:
            if hypothesis in self.ensured:
                return self._settled(hypothesis)
            try:
                return self._settled(hypothesis)
            except Unknown:
                if self.ensured.isdisjoint(normalised(hypothesis)):
                    raise
                return all(map(self._settled, normalised(hypothesis)))
        except Undefined:
            return False

    def _settled(self, statement: T.Term) -> bool:
        try:
            outcome = truth(self.scope, statement)
        except Unknown as error:
            # Only overlapping balls are excused, and never the lack of a method.
            if statement not in self.ensured or type(error) is not Unknown:
                raise
            outcome = None
        if outcome is None and statement not in self.ensured:
            raise Unknown(f"balls cannot tell whether {statement}")
        return outcome is not False


class Sampler:
    def __init__(
        self, claim: Claim, seed: int = 0, tables: Tables | None = None, variant: int = 0
    ) -> None:
        """The claim is unfolded. Other variants build its symbols in other orders."""
        self.claim = claim
        self.tables = tables or methods.tables()
        self.rng = np.random.default_rng([seed % 2**63, variant])
        terms = (claim.statement, *claim.hypotheses)
        self.symbols = claim.symbols()
        self.drawn = [s for s in self.symbols if T.has_named_law(s)]
        """The random symbols outside any mean."""
        supported = [c for s in self.drawn for c in supports.support_conditions(s)]
        stated = (*claim.hypotheses, *supports.law_conditions(*terms), *supported)
        self.sizing = sizing_symbols(terms, stated)
        # An integer that is solved for, or whose range is empty, can leave its sort.
        counts = [s for s in self.symbols if forms.is_integer(s) and s not in self.sizing]
        sorts = [*map(T.IS_INTEGER, counts), *(s >= 1 for s in counts if forms.is_natural(s))]
        self.hypotheses = list(dict.fromkeys([*stated, *sorts]))
        self._ordinary = [s for s in self.symbols if plans.is_ordinary(s) and s not in self.sizing]
        self.plugged = methods.function_steps(self.symbols, self.hypotheses)
        hints = [hint for _, maker in self.plugged for hint in maker.hints]
        hints += [hint for term in terms for hint in conditions(term)]
        self.plan = plans.plan(self._ordinary, self.sizing, self.hypotheses, hints, variant)
        self.schedule = Schedule(self.sizing, self.plan.on_sizes, below_one(terms))

    def literal(self) -> Sampler:
        """A sampler that constructs nothing: its parameters are the values themselves."""
        other = copy(self)
        steps = tuple((T.name_of(s), plans.as_given(s)) for s in self._ordinary)
        other.plan = replace(self.plan, steps=steps)
        return other

    def literal_point(self, point: Point, instance: Instance) -> Point:
        """The point at which the `literal` sampler gives about the same instance."""
        plugged = {name for name, _ in self.plugged}
        parameters = {key: block for key, block in point.parameters.items() if key[0] in plugged}
        values = {(T.name_of(s), 0): matrices.to_floats(instance.values[s]) for s in self._ordinary}
        return Point(point.sizes, values | parameters)

    def sizes(self, largest: int = 50) -> list[Sizes]:
        return list(self.schedule.up_to(largest)) or self.schedule.lowest()

    def entries(self, sizes: Sizes) -> int:
        """How many numbers one instance holds."""
        scope = Floats(sizes)
        try:
            return sum(math.prod(scope.size(s.shape)) for s in self.symbols)
        except TooLarge:
            return MAX_ENTRIES + 1

    def draw(self, sizes: Sizes, count: int, budget: Budget, tame: bool = False) -> Batch:
        if self.entries(sizes) > MAX_ENTRIES:
            raise TooLarge("the hypotheses need arrays that are too large to compute with")
        fresh = Fresh(self.rng, count, max(max(sizes.values(), default=3), 1), tame)
        budget.spend(0.1 * len(self.symbols))
        return self._built(sizes, count, fresh, budget)

    def build(self, sizes: Sizes, parameters: Parameters, budget: Budget) -> Batch:
        count = max(map(len, parameters.values()), default=1)
        return self._built(sizes, count, stored(parameters, (count,)), budget)

    def _built(self, sizes: Sizes, count: int, source: Source, budget: Budget) -> Batch:
        draw = Draw(batch_scope(sizes, count, self.tables[0], budget), source)
        missed = np.zeros(count)
        with np.errstate(all="ignore"):
            self._construct(draw)
            budget.spend(0.1 + sum(0.05 + b.size / 5e4 for b in draw.parameters.values()))
            for hypothesis in self.hypotheses:
                missed = missed + shortfall(draw.scope, hypothesis)[..., 0, 0]
        return Batch(sizes, draw.parameters, {**sizes, **draw.values}, draw.scope, missed)

    def _construct(self, draw: Draw) -> None:
        for name, maker in (*self.plan.steps, *self.plugged):
            draw.run(name, maker)

    def exact(self, point: Point, budget: Budget, grain: int = COARSE, bits: int = 192) -> Instance:
        """Its hypotheses are yet to be checked. Raises `Unknown` or `Undefined` on failure."""
        scope = Exact(point.sizes, self.tables[1], budget, bits)
        draw = ExactDraw(scope, stored(point.parameters), grain)
        with ctx.workprec(bits):
            self._construct(draw)
        values = {symbol: scope.value(symbol) for symbol in point.sizes} | draw.values
        return Instance(values, draw.scope, frozenset(draw.ensured), draw.rounded)

    def verified(self, point: Point, budget: Budget) -> Instance | None:
        """The instance at a point, if it certainly meets every hypothesis."""
        for grain in (COARSE, FINE):
            try:
                instance = self.exact(point, budget, grain)
                if all(map(instance.meets, self.hypotheses)):
                    return instance
            except (Undefined, Unknown):
                return None
            if not instance.rounded:
                break
        return None

    def instances(self, budget: Budget, largest: int = 6, each: int = 2) -> Iterator[Instance]:
        """Up to `each` verified instances of ordinary scale at every size, small sizes first."""
        for sizes in self.schedule.up_to(largest):
            try:
                batch = self.draw(sizes, 16 + 4 * each, budget, tame=True)
            except TooLarge:
                continue
            members: Sequence[int] = np.flatnonzero(batch.met)[: 3 * each].tolist()
            members = members if batch.parameters else members[:1]
            found = (self.verified(batch.point(member), budget) for member in members)
            for _, instance in zip(range(each), filter(None, found), strict=False):
                yield instance
