"""Random joint laws that aim at a claim's assumptions.

The symbols are dealt into independent blocks, apart where independence is assumed and mostly
together elsewhere. A block's atoms come from `pools`, less those that break an almost-sure
assumption, and its probabilities from `fitting`, or from a stock of even and lopsided ones.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from flint import fmpq

from theorycheck import terms as T
from theorycheck.evaluate import Exact, Floats
from theorycheck.refute.laws import fitting
from theorycheck.refute.laws.joint import Block, JointLaw
from theorycheck.refute.laws.pools import Pool, unit_size
from theorycheck.refute.simulation.confirm import in_floats
from theorycheck.rigorous.numbers import Number

MAX_OUTCOMES = 1100

_ODDS = [(1,), (1, 1, 2, 3), (1, 2, 9), (1, 3, 9, 27), (1, 1, 99), (1, 9999), (1, 30, 999)]
_ODDS += [(1, 10**6), (1, 10**8)]
_RESERVED = [fmpq(1, k) for k in (4, 8, 10, 10, 100, 10**5, 1000, 10**7, 10**8)]


def _is_moment(hypothesis: T.Term) -> bool:
    return any(t.op in T.AVERAGES or t.op is T.CONDITIONAL_MEAN for t in T.subterms(hypothesis))


def _with_known_conditional_means(hypotheses: Sequence[T.Term]) -> list[T.Term]:
    """A conditional variance is linear once the conditional mean in it is known."""
    known = {
        h.args[0]: h for h in hypotheses if h.op is T.EQ and h.args[0].op is T.CONDITIONAL_MEAN
    }

    def simplified(h: T.Term) -> T.Term:
        return T.rewrite(h, lambda t: known[t].args[1] if known.get(t, h) is not h else t)

    return list(map(simplified, hypotheses))


def _relations(statement: T.Term, scope: Exact) -> Iterator[T.Term]:
    """With a number for each index."""
    if statement.op is T.FOR_ALL:
        index, low, high, body = statement.args
        for k in scope.counting(scope.whole(high) - scope.whole(low) + 1):
            yield from _relations(
                T.substitute(body, {index: T.as_term(scope.whole(low) + k)}), scope
            )
    elif statement.op in T.RELATIONS and statement.op is not T.NE:
        yield statement


class Builder:
    """Laws for one instance of the symbols that the assumptions mention."""

    def __init__(
        self, symbols: Sequence[T.Term], assumptions: Sequence[T.Term], scope: Exact, floats: Floats
    ) -> None:
        self._symbols, self._scope, self._floats = symbols, scope, floats
        self._assumptions = _with_known_conditional_means(assumptions)
        self._sizes = {x: scope.size(x.shape) for x in symbols}
        self._pools = {x: Pool(x, assumptions, scope) for x in symbols}
        self._apart = {
            frozenset((x, y))
            for h in assumptions
            if h.op is T.INDEPENDENT
            for x in T.unspecified(h.args[0])
            for y in T.unspecified(h.args[1])
        }
        # Y² may be independent of Z where Y is not.
        sides = [side for h in assumptions if h.op is T.INDEPENDENT for side in h.args]
        self._may_mingle = any(side.op not in (T.RANDOM, T.BLOCKS) for side in sides)

    def law(self, rng: np.random.Generator, style: int) -> JointLaw | None:
        """The higher the style, the more atoms and the more lopsided."""
        mentioned = T.unspecified(*self._assumptions)
        # A symbol about which nothing is assumed may depend on several blocks at once.
        loose = [x for x in self._symbols if x not in mentioned and self._copies(x) == 1]
        loose = loose if len(loose) < len(self._symbols) and rng.random() < 0.5 else []
        groups = self._groups([x for x in self._symbols if x not in loose], rng)
        copies = sum(self._copies(group[0]) for group in groups)
        most = int(MAX_OUTCOMES ** (1 / copies))
        blocks = []
        for group in groups:
            block = self._block(group, most, style, rng)
            if block is None:
                return None
            blocks.append(block)
        outcomes = math.prod(len(block.weights) ** block.copies for block in blocks)
        if outcomes > MAX_OUTCOMES:
            return None
        law = JointLaw(blocks, self._sizes)
        if len(blocks) > 2 and copies == len(blocks) and rng.random() < 0.2:
            law = self._pairwise_independent(blocks)
            outcomes = len(law.rationals.weights)
        if loose and outcomes <= 32:
            whole = law.as_one_block()
            more = {x: self._pools[x].values(rng, outcomes, style)[1] for x in loose}
            return JointLaw([Block(whole.weights, whole.units | more)], self._sizes)
        extra = self._block(loose, 2, style, rng) if loose else None
        return law if extra is None else JointLaw([*law.blocks, extra], self._sizes)

    def _copies(self, symbol: T.Term) -> int:
        size = self._sizes[symbol]
        return math.prod(size) // math.prod(unit_size(symbol, size))

    def _groups(self, symbols: Sequence[T.Term], rng: np.random.Generator) -> list[list[T.Term]]:
        groups: list[list[T.Term]] = []
        apart = set() if self._may_mingle and rng.random() < 0.5 else self._apart
        for x in (symbols[k] for k in rng.permutation(len(symbols))):
            fits = (
                group
                for group in groups
                if self._copies(group[0]) == self._copies(x)
                and not any(frozenset((x, y)) in apart for y in group)
            )
            group = next(fits, None)
            if group is None or rng.random() < 0.1:
                groups.append([x])
            else:
                group.append(x)
        return [sorted(group, key=symbols.index) for group in groups]

    def _pairwise_independent(self, blocks: Sequence[Block]) -> JointLaw:
        """Fair coins with an even number of heads: any two are independent, and not all."""
        coins = np.array([c for c in np.ndindex(*[2] * len(blocks)) if sum(c) % 2 == 0])
        units = {
            x: values[-column]
            for block, column in zip(blocks, coins.T, strict=True)
            for x, values in block.units.items()
        }
        return JointLaw([Block([fmpq(1, len(coins))] * len(coins), units)], self._sizes)

    def _whole(self, units: Mapping[T.Term, np.ndarray]) -> dict[T.Term, np.ndarray]:
        """Full values, with the same unit in every copy."""
        return {
            x: np.repeat(u[:, None], self._copies(x), axis=1).reshape(len(u), *self._sizes[x])
            for x, u in units.items()
        }

    def _block(
        self, group: Sequence[T.Term], most: int, style: int, rng: np.random.Generator
    ) -> Block | None:
        own = [h for h in self._assumptions if set(T.unspecified(h)) <= set(group)]
        own = [h for h in own if h.op not in (T.INDEPENDENT, T.DISTRIBUTED)]
        moments = [r for h in filter(_is_moment, own) for r in _relations(h, self._scope)]
        # An inequality between moments is left to luck, or now and then made tight.
        moments = [r for r in moments if r.op is T.EQ or rng.random() < 0.3]
        width = sum(math.prod(self._pools[x].size) for x in group)
        count = min(6 + 7 * width**2, 240) if moments else 12
        centres, units = self._candidates(group, count, style, rng, moments)
        ranges = [h for h in own if not _is_moment(h)]
        if ranges:
            inner = self._floats.given({x: v.astype(float) for x, v in self._whole(units).items()})
            allowed = np.broadcast_to(inner.value(T.AND(*ranges)), (count, 1, 1))[:, 0, 0] == 1
            units = {x: values[allowed] for x, values in units.items()}
        units = _distinct(units)
        if not len(units[group[0]]):
            return None
        if moments:
            weights = self._fitted(moments, centres, units, style, most, rng)
        else:
            weights = _any_weights(min(len(units[group[0]]), most), style, rng)
        if weights is None:
            return None
        order = sorted(
            weights, key=lambda k: [value for u in units.values() for value in u[k].flat]
        )
        kept = {x: values[order] for x, values in units.items()}
        copies = self._copies(group[0])
        staggered = group[-1] if copies > 1 and len(group) > 1 and rng.random() < 0.3 else None
        return Block([weights[k] for k in order], kept, copies, staggered)

    def _candidates(
        self,
        group: Sequence[T.Term],
        count: int,
        style: int,
        rng: np.random.Generator,
        moments: Sequence[T.Term],
    ) -> tuple[dict[T.Term, np.ndarray], dict[T.Term, np.ndarray]]:
        """A centre for each symbol, and joint values. What is conditioned on takes only a few."""
        parts = T.subterms(*moments)
        given = T.unspecified(*(x for t in parts if t.op is T.CONDITIONAL_MEAN for x in t.args[1:]))
        centres, units = {}, {}
        for x in group:
            centre, values = self._pools[x].values(rng, count, style)
            few = x in given or (not moments and len(group) > 1 and rng.random() < 0.5)
            centres[x] = centre[None]
            units[x] = values[rng.integers(rng.integers(2, 5), size=count)] if few else values
        self._scope.budget.spend(0.1 + sum(values.size for values in units.values()) / 400)
        return centres, units

    def _fitted(
        self,
        moments: Sequence[T.Term],
        centres: Mapping[T.Term, np.ndarray],
        units: Mapping[T.Term, np.ndarray],
        style: int,
        most: int,
        rng: np.random.Generator,
    ) -> dict[int, Number] | None:
        atoms = self._whole(units)
        # The mean of a curved quantity cannot be its value at the centre, so try elsewhere too.
        place = self._whole(centres) if rng.random() < 0.8 else atoms
        pinning = self._scope.given({x: values[-1] for x, values in place.items()})
        pins: dict[T.Term, Any] = {}

        def pinned(x: T.Term) -> T.Term:
            symbol = T.real_of_shape(rf"\text{{mean of }} {x}", x.shape)
            pins[symbol] = pinning.value(x)
            return symbol

        system = [e for relation in moments for e in fitting.equations(relation, pinned)]
        count = min(int(rng.integers(style + 1)), 3, most - 2, len(next(iter(atoms.values()))))
        reserved = [_RESERVED[rng.integers(style + 1)] for _ in range(count)]
        scopes = self._floats.given(in_floats(pins)), self._scope.given(pins)
        repeated = any(x.args[0].data.iid == "entries" for x in units)
        return fitting.probabilities(system, atoms, scopes, reserved, repeated, rng)


def _distinct(units: Mapping[T.Term, np.ndarray]) -> dict[T.Term, np.ndarray]:
    first: dict[bytes, int] = {}
    for k, row in enumerate(zip(*(values.astype(float) for values in units.values()), strict=True)):
        first.setdefault(b"".join(part.tobytes() for part in row), k)
    return {x: values[list(first.values())] for x, values in units.items()}


def _any_weights(available: int, style: int, rng: np.random.Generator) -> dict[int, Number]:
    count = min(available, rng.choice([2, 2, 2, 3, 3, 4, 4, 6, 1][: 4 + style]))
    odds = rng.choice(_ODDS[rng.integers(style + 1)], count).tolist()
    return {k: fmpq(odd, sum(odds)) for k, odd in enumerate(odds)}
