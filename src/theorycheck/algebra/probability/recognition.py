"""Finding the one statistic through which an expression or an event depends on random symbols."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import sympy as sp

from theorycheck.algebra.probability.setting import Over, Setting, Stuck
from theorycheck.algebra.words import ONE, related, tidy

MOST_CANDIDATES = 8
STATISTIC = sp.Symbol("#s", real=True)


def _candidates(setting: Setting, e: Any, over: Over) -> Iterator[sp.Expr]:
    atoms = setting.moving_atoms(e, over)
    if len(atoms) == 1:
        yield atoms[0].symbol
        return
    for node in sp.preorder_traversal(e):
        node = node.lhs - node.rhs if node.is_Relational else node
        if isinstance(node, sp.Expr) and setting.moving_atoms(node, over) == atoms:
            yield setting.affine(node, over)[2]


def _ratio(setting: Setting, part: sp.Expr, statistic: sp.Expr, over: Over) -> sp.Expr | None:
    if part == statistic or part == -statistic:
        return ONE if part == statistic else -ONE
    own, wanted = (
        dict(setting.factor_and_rest(s, over)[::-1] for s in sp.Add.make_args(side))
        for side in (part, statistic)
    )
    for monomial, c in wanted.items():
        if monomial in own and own.keys() == wanted.keys() and setting.algebra.is_nonzero(c):
            ratio = tidy(own[monomial] / c)
            return ratio if tidy(part - ratio * statistic) == 0 else None
    return None


def in_terms_of(setting: Setting, e: Any, statistic: sp.Expr, value: sp.Expr, over: Over) -> Any:
    """`e` with `value` for the statistic, if it depends on the symbols through that alone."""
    if not setting.moves(e, over):
        return e
    if e.is_Relational:
        return related(e.func, in_terms_of(setting, e.lhs - e.rhs, statistic, value, over))
    if isinstance(e, sp.Expr):
        fixed, factor, rest = setting.affine(e, over)
        if (ratio := _ratio(setting, rest, statistic, over)) is not None:
            return fixed + factor * ratio * value
    if not e.args:
        raise Stuck
    return e.func(*(in_terms_of(setting, arg, statistic, value, over) for arg in e.args))


def statistics_of(setting: Setting, e: Any, over: Over) -> Iterator[tuple[sp.Expr, Any]]:
    """Each statistic that determines `e`, innermost first, with `e` in terms of `STATISTIC`."""
    for statistic in list(dict.fromkeys(_candidates(setting, e, over)))[::-1][:MOST_CANDIDATES]:
        h = setting.attempt(in_terms_of, setting, e, statistic, STATISTIC, over)
        if h is not None:
            yield statistic, h
