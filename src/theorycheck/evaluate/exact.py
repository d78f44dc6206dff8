"""The rigorous interpreter: one instance, in rationals where they suffice and balls elsewhere.

A value is a matrix of `rigorous` numbers, and that of a statement is a `bool`. Outside a domain
it raises `Undefined`; where balls cannot tell, `Unknown`. It never guesses.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np
from flint import ctx

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.evaluate.scope import Scope, Solver, TooLarge
from theorycheck.rigorous import matrices, numbers
from theorycheck.rigorous.numbers import Undefined, Unknown

_tightened = matrices.entrywise(numbers.tightened)


class Exact(Scope):
    def __init__(
        self,
        values: Mapping[T.Term, Any],
        solvers: Mapping[T.Operator, Solver] | None = None,
        budget: Budget | None = None,
        bits: int = 192,
    ) -> None:
        """`values` may hold plain numbers and nested lists, which are read exactly."""
        exact = {
            term: matrices.from_numbers(value) if term.kind is T.Kind.VALUE else value
            for term, value in values.items()
        }
        super().__init__(exact, solvers, budget)
        self.bits = bits

    def attempt(self, statement: T.Term) -> bool | None:
        """The truth of a statement, or None if it is defined but the balls cannot tell."""
        if statement.op in T.RELATIONS:
            for side in statement.args:
                self.value(side)
        try:
            return bool(self.value(statement))
        except Unknown:
            if statement.op in T.RELATIONS:
                return None
            raise

    def over(self, index: T.Term, low: T.TermLike, high: T.TermLike) -> Iterator[Self]:
        """One scope for each value of `index`."""
        ends = [T.as_term(low), T.as_term(high)]
        if T.INFINITY in T.subterms(*ends):
            raise TooLarge("an infinite range cannot be computed term by term")
        first, last = map(self.whole, ends)
        for k in self.counting(last - first + 1):
            yield self.given({index: matrices.scalar(numbers.rational(first + k))})

    def whole(self, term: T.Term) -> int:
        return numbers.integer(self.value(term)[0, 0])

    def _compute(self, term: T.Term) -> Any:
        with ctx.workprec(self.bits):
            for condition in term.domain():
                if not self.value(condition):
                    raise Undefined(f"{term} needs {condition}")
            result = self._apply(term, term.op.exact)
        if not isinstance(result, np.ndarray):
            self.budget.spend(0.02)
            return result
        self.budget.spend(0.02 + result.size / 300)
        return result if term is T.INFINITY else _tightened(result)
