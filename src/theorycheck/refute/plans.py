"""The order in which symbols are built.

A hypothesis is the concern of the last of its symbols. So the plan is made backwards: the symbol
that leaves the least to luck goes last, and passes to the others what it needs from them, as in
Fourier–Motzkin elimination. Other variants break near ties differently.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from theorycheck import terms as T
from theorycheck.refute import forms
from theorycheck.refute.bounds import known_signs, normalised
from theorycheck.refute.draws import Draw, Maker
from theorycheck.refute.recipes import Recipe

MAX_HINTS = 60


@dataclass(frozen=True)
class Plan:
    steps: tuple[tuple[str, Maker], ...]
    on_sizes: tuple[T.Term, ...]
    """What the sizes alone must satisfy."""
    left_over: tuple[T.Term, ...]
    """The hypotheses that no construction aims at."""
    choices: bool
    """Whether a hypothesis links two symbols, so that another order might do better."""


def is_ordinary(symbol: T.Term) -> bool:
    """Whether its value is an array of numbers, and not a function or an unspecified law."""
    return symbol.op is T.SYMBOL or T.has_named_law(symbol)


def _pieces(statements: Iterable[T.Term], symbols: frozenset[T.Term]) -> list[T.Term]:
    pieces = (piece for statement in statements for piece in normalised(statement))
    return list(dict.fromkeys(piece for piece in pieces if piece.free and piece.free <= symbols))


def plan(
    symbols: Sequence[T.Term],
    sizing: Sequence[T.Term],
    hypotheses: Sequence[T.Term],
    hints: Sequence[T.Term],
    variant: int = 0,
) -> Plan:
    """For ordinary `symbols`, given the values of those that are `sizing`."""
    known = frozenset([*symbols, *sizing])
    needed = _pieces(hypotheses, known)
    wanted = [hint for hint in _pieces(hints, known) if hint not in needed]
    signs = known_signs(needed + wanted)
    choices = any(len(h.free.intersection(symbols)) > 1 for h in needed)
    noise = np.random.default_rng(variant).random(len(symbols)) * min(variant, 3)
    luck = dict(zip(symbols, noise, strict=True))
    remaining, steps, left_over = list(symbols), [], []
    recipes: dict[T.Term, Recipe] = {}
    while remaining:
        for s in remaining:
            own, hinted = ([h for h in pool if s in h.free] for pool in (needed, wanted))
            if s not in recipes or recipes[s].statements != own + hinted:
                recipes[s] = Recipe(s, own, hinted, signs)
        ready = [s for s in remaining if not any(s in t.free for t in remaining if t is not s)]
        last = min(reversed(ready), key=lambda s: (recipes[s].effort() + luck[s], _preference(s)))
        recipe = recipes[last]
        remaining.remove(last)
        steps.append((T.name_of(last), Maker(recipe.make)))
        left_over.extend(recipe.left_over)
        needed, wanted = ([h for h in pool if last not in h.free] for pool in (needed, wanted))
        passed = _pieces(recipe.hints(), frozenset([*remaining, *sizing]))
        wanted = (wanted + [h for h in passed if h not in needed + wanted])[:MAX_HINTS]
    return Plan(tuple(reversed(steps)), tuple(needed + wanted), tuple(left_over), choices)


def _preference(symbol: T.Term) -> int:
    """A real scalar that is built last can sit exactly on its bounds. Counts are wanted early."""
    return 2 if forms.is_integer(symbol) else 0 if symbol.is_scalar else 1


def as_given(symbol: T.Term) -> Maker:
    """The construction whose parameters are the value."""

    def make(draw: Draw) -> None:
        value = draw.take("real", *draw.size(symbol.shape))
        if forms.is_integer(symbol):
            value = draw.floor(value)
        draw.set(symbol, np.maximum(value, draw.one) if forms.is_natural(symbol) else value)

    return Maker(make)
