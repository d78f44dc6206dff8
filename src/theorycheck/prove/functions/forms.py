"""Expressions that are linear in a Gram matrix, and the exact check of a certificate.

A certificate gives each known inequality a multiplier. It is accepted if, for every allowed value
of the parameters, the multipliers are defined and not negative, and what they leave of the goal is
a semidefinite quadratic form plus a constant that is not negative.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np
import sympy as sp
from sympy.polys.matrices import DomainMatrix

from theorycheck import scalars
from theorycheck.algebra.words import ONE, tidy
from theorycheck.budget import Budget
from theorycheck.scalars import Fact, Signs
from theorycheck.scalars.identities import substituted
from theorycheck.scalars.quotients import generators

Form = dict[sp.Expr, sp.Expr]
"""Σ coefficient × monomial. The coefficients have only parameters, and a monomial may be 1."""

SIGN_UNITS = 150


@dataclass(frozen=True)
class Problem:
    """To show `forms[0] ≥ 0`, where the other forms are not negative."""

    forms: Sequence[Form]
    gram: Mapping[sp.Expr, tuple[int, int]]
    """For a monomial that is an inner product, the numbers of its two vectors."""
    signs: Signs
    """What is known of the parameters."""

    @cached_property
    def size(self) -> int:
        return 1 + max((max(pair) for pair in self.gram.values()), default=-1)

    @cached_property
    def others(self) -> list[sp.Expr]:
        """The monomials that must cancel, such as values of the function."""
        found = dict.fromkeys(monomial for form in self.forms for monomial in form)
        return [monomial for monomial in found if monomial != ONE and monomial not in self.gram]

    def laid_out(self, form: Form) -> np.ndarray:
        """The symmetric matrix row by row, then the constant, then the other coefficients."""
        matrix = np.full((self.size, self.size), sp.S.Zero, dtype=object)
        for monomial, (i, j) in self.gram.items():
            matrix[i, j] = matrix[j, i] = form.get(monomial, sp.S.Zero) / (1 if i == j else 2)
        return np.array([*matrix.flat, *(form.get(m, sp.S.Zero) for m in (ONE, *self.others))])

    def with_only(self, rows: Sequence[int]) -> Problem:
        return replace(self, forms=[self.forms[k] for k in (0, *rows)])

    def where(self, symbol: sp.Symbol, value: sp.Expr) -> Problem | None:
        """The problem in the case that a parameter has this value."""
        signs = self.signs.given(sp.Eq(symbol, value))
        forms: list[Any] = [
            {
                m: substituted(c, {symbol: value}, signs) if c.has(symbol) else c
                for m, c in f.items()
            }
            for f in self.forms
        ]
        if any(c is None for form in forms for c in form.values()):
            return None
        case = Problem(forms, self.gram, signs)
        for k in range(1, len(forms)):
            case = case._without_null_vector(k)
        return case

    def _without_null_vector(self, row: int) -> Problem:
        """If a form is -‖v‖², eliminate a vector by v = 0. No finite multiplier can do that."""
        n, flat = self.size, self.laid_out(self.forms[row])
        if any(tidy(e) != 0 for e in flat[n * n :]):
            return self
        square = flat[: n * n].reshape(n, n)
        k = next((k for k in range(n) if self.signs.structural.positive(tidy(-square[k, k]))), None)
        if k is None:
            return self
        if any(tidy(e) != 0 for e in (square[k, k] * square - np.outer(square[k], square[k])).flat):
            return self
        change = np.array(sp.eye(n))
        change[k] -= square[k] / square[k, k]
        named = {pair: monomial for monomial, pair in self.gram.items()}
        pairs = combinations_with_replacement(range(n), 2)
        gram = {named.get(pair, sp.Symbol(f"#v{pair}")): pair for pair in pairs}
        forms = []
        for form in self.forms:
            matrix = change.T @ self.laid_out(form)[: n * n].reshape(n, n) @ change
            entries = {m: tidy(matrix[i, j] * (1 if i == j else 2)) for m, (i, j) in gram.items()}
            forms.append({**form, **entries})
        return Problem(forms, gram, self.signs)


class Fractions:
    """Exact arithmetic with rational functions of the parameters and of their other functions."""

    def __init__(self, *arrays: np.ndarray) -> None:
        entries = {e for array in arrays for e in array.flat}
        parts = set().union(*(generators(e) | e.free_symbols for e in entries))
        self._names = {part: sp.Symbol(f"#g{k}") for k, part in enumerate(sp.ordered(parts))}
        self._parts = {name: part for part, name in self._names.items()}
        self.domain = sp.QQ.frac_field(*self._parts or [sp.Symbol("#g")])
        self._elements = {e: self.domain.from_sympy(e.xreplace(self._names)) for e in entries}

    def of(self, array: np.ndarray) -> np.ndarray:
        return np.frompyfunc(self._elements.get, 1, 1)(array)

    def factored(self, element: Any) -> sp.Expr:
        def product(polynomial: Any) -> sp.Expr:
            scale, factors = polynomial.factor_list()
            return sp.Mul(sp.QQ.to_sympy(scale), *(f.as_expr() ** k for f, k in factors))

        return (product(element.numer) / product(element.denom)).xreplace(self._parts)


class _Check:
    def __init__(self, fractions: Fractions, signs: Signs, budget: Budget) -> None:
        self.fractions, self.signs, self.budget = fractions, signs, budget

    def nonnegative(self, element: Any) -> bool:
        self.budget.spend(1)
        e = self.fractions.factored(element)
        if self.signs.nonnegative(e):
            return True
        facts: Sequence[Fact] = self.signs.facts
        return scalars.prove(e >= 0, facts, self.budget.share(SIGN_UNITS)) is not None

    def semidefinite(self, matrix: np.ndarray) -> bool:
        """By elimination while some pivot is positive, and then by all principal minors."""
        kept = [k for k, row in enumerate(matrix) if any(row)]
        matrix = matrix[np.ix_(kept, kept)]
        self.budget.spend(matrix.size / 2)
        for k, row in enumerate(matrix):
            if self.signs.structural.positive(self.fractions.factored(row[k])):
                return self.semidefinite(matrix - np.outer(row, [e / row[k] for e in row]))
        whole = DomainMatrix(matrix.tolist(), matrix.shape, self.fractions.domain)
        subsets = (list(s) for n in range(len(kept)) for s in combinations(range(len(kept)), n + 1))
        return all(self.nonnegative(whole.extract(s, s).det()) for s in subsets)


def is_certificate(problem: Problem, multipliers: Sequence[sp.Expr], budget: Budget) -> bool:
    if not all(map(problem.signs.defined, multipliers)):
        return False
    table, weights = np.array([*map(problem.laid_out, problem.forms)]), np.array(multipliers)
    fractions = Fractions(table, weights)
    left, *rows = fractions.of(table)
    for row, weight in zip(rows, fractions.of(weights), strict=True):
        left = left - np.array([weight * e for e in row])
    n, check = problem.size, _Check(fractions, problem.signs, budget)
    return (
        not any(left[n * n + 1 :])
        and all(map(check.nonnegative, [*fractions.of(weights), left[n * n]]))
        and check.semidefinite(left[: n * n].reshape(n, n))
    )
