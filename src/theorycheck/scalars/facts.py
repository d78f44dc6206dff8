"""Named facts, and the normal form in which every scalar method reads them.

A formula is built from comparisons with zero by "and" and "or". Negations are pushed into the
comparisons, which is exact because every expression stands for a real number.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean, BooleanFunction


@dataclass(frozen=True)
class Fact:
    """A relation that may be used, and the name by which a proof cites it."""

    relation: Boolean
    name: str = ""


@dataclass(frozen=True)
class Comparison:
    """`gap op 0`. The gap is a SymPy expression, or a polynomial once it has been abstracted."""

    gap: Any
    op: str  # one of > >= == !=


@dataclass(frozen=True)
class Junction:
    op: str  # "and" or "or"
    parts: tuple[Formula, ...]


Formula = Comparison | Junction
Names = frozenset[str]
TRUE = Junction("and", ())
FALSE = Junction("or", ())
NOT_REAL = frozenset([sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I])


def all_of(*parts: Formula) -> Formula:
    return _joined("and", parts, absorbing=FALSE)


def any_of(*parts: Formula) -> Formula:
    return _joined("or", parts, absorbing=TRUE)


def _joined(op: str, parts: Iterable[Formula], absorbing: Junction) -> Formula:
    flat: list[Formula] = []
    for part in parts:
        if part == absorbing:
            return absorbing
        flat.extend(part.parts if isinstance(part, Junction) and part.op == op else [part])
    return flat[0] if len(flat) == 1 else Junction(op, tuple(flat))


def at_most(small: Any, large: Any) -> Comparison:
    return Comparison(large - small, ">=")


def below(small: Any, large: Any) -> Comparison:
    return Comparison(large - small, ">")


def equal(left: Any, right: Any) -> Comparison:
    return Comparison(left - right, "==")


def implies(condition: Formula, conclusion: Formula) -> Formula:
    return any_of(negation(condition), conclusion)


def negation(formula: Formula) -> Formula:
    if isinstance(formula, Junction):
        join = any_of if formula.op == "and" else all_of
        return join(*map(negation, formula.parts))
    if formula.op in ("==", "!="):
        return Comparison(formula.gap, "!=" if formula.op == "==" else "==")
    return Comparison(-formula.gap, ">=" if formula.op == ">" else ">")


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, Junction) and formula.op == "and" else (formula,)


def comparisons(formula: Formula) -> Iterator[Comparison]:
    if isinstance(formula, Comparison):
        yield formula
    else:
        for part in formula.parts:
            yield from comparisons(part)


def mapped(formula: Formula, change: Callable[[Comparison], Formula]) -> Formula:
    if isinstance(formula, Comparison):
        return change(formula)
    join = all_of if formula.op == "and" else any_of
    return join(*(mapped(part, change) for part in formula.parts))


def satisfies(sign: Any, op: str) -> bool:
    """Whether a number stands in the relation `op` to zero."""
    return bool({">": sign > 0, ">=": sign >= 0, "==": sign == 0, "!=": sign != 0}[op])


@lru_cache(maxsize=50_000)
def leaves(e: sp.Basic) -> frozenset[sp.Basic]:
    """The symbols and numbers in `e`. SymPy's `has` and `atoms` remember nothing."""
    return frozenset().union(*map(leaves, e.args)) if e.args else frozenset([e])


@lru_cache(maxsize=50_000)
def symbols_in(e: sp.Basic) -> frozenset[sp.Symbol]:
    """`e.free_symbols`, remembered."""
    if e.is_Add or e.is_Mul or e.is_Pow or e.is_Relational:
        return frozenset().union(*map(symbols_in, e.args))
    return frozenset(e.free_symbols)


def normal_form(relation: Boolean | Formula | bool) -> Formula:
    if isinstance(relation, Formula):
        return relation
    return _normal_form(relation)


@lru_cache(maxsize=20_000)
def _normal_form(relation: Boolean | bool) -> Formula:
    if relation is True or relation is sp.true:
        return TRUE
    if relation is False or relation is sp.false:
        return FALSE
    assert not isinstance(relation, bool)
    if isinstance(relation, sp.And | sp.Or):
        join = all_of if isinstance(relation, sp.And) else any_of
        return join(*map(_normal_form, relation.args))
    if isinstance(relation, sp.Not):
        return negation(_normal_form(relation.args[0]))
    if isinstance(relation, sp.Implies):
        return implies(*map(_normal_form, relation.args))
    if isinstance(relation, BooleanFunction):
        return _normal_form(relation.to_nnf(simplify=False))
    if (
        relation.is_Relational
        and all(isinstance(side, sp.Expr) for side in relation.args)
        and NOT_REAL.isdisjoint(leaves(relation))
    ):
        left, right = relation.args
        if relation.rel_op in ("<", "<="):
            left, right = right, left
        return Comparison(left - right if right != 0 else left, relation.rel_op.replace("<", ">"))
    unknown = sp.Function(f"truth of {relation}", real=True)
    return Comparison(unknown(sp.S.Zero, *sp.ordered(relation.free_symbols)), ">")


@lru_cache(maxsize=20_000)
def symbols_of(formula: Formula) -> frozenset[sp.Symbol]:
    return frozenset().union(*(symbols_in(part.gap) for part in comparisons(formula)))


def connected(facts: Sequence[Fact], symbols: Iterable[sp.Symbol]) -> list[Fact]:
    """The facts linked to these symbols through shared symbols, nearest first."""
    reached = set(symbols)
    found: list[Fact] = []
    waiting = [(fact, symbols_of(normal_form(fact.relation))) for fact in facts]
    while near := [(fact, own) for fact, own in waiting if not own or own & reached]:
        waiting = [(fact, own) for fact, own in waiting if own and not own & reached]
        found.extend(fact for fact, _ in near)
        reached.update(*(own for _, own in near))
    return found


def fresh_symbol(taken: Iterable[sp.Symbol], **assumptions: bool) -> sp.Symbol:
    """A new real symbol. Unlike a `Dummy`, it does not depend on the history of the process."""
    names = {symbol.name for symbol in taken}
    name = next(f"_{i}" for i in range(len(names) + 1) if f"_{i}" not in names)
    return sp.Symbol(name, real=True, **assumptions)
