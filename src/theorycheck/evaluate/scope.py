"""What the two interpreters share: values of symbols, nested bindings, and a cache."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Self

from theorycheck import terms as T
from theorycheck.budget import Budget
from theorycheck.rigorous.numbers import Unknown
from theorycheck.terms.differentials import NoDerivative, computed

Solver = Callable[[Any, T.Term], Any]
"""(scope, term) -> value, for an operator that has no formula: a minimiser, a mean, an integral."""

MAX_RANGE = 100_000


class NoValue(Unknown):
    """There is no method for an operator, or no value for a symbol."""


class TooLarge(Unknown):
    """An array or a range is beyond what is worth computing."""


class Scope:
    """Values for symbols. The outermost scope may also be told the value of any other term."""

    def __init__(
        self,
        values: Mapping[T.Term, Any],
        solvers: Mapping[T.Operator, Solver] | None = None,
        budget: Budget | None = None,
    ) -> None:
        self.solvers = solvers or {}
        self.budget = budget or Budget(float("inf"))
        self._values = dict(values)
        self._bound = frozenset(values)
        self._outer: Self | None = None

    def given(self, values: Mapping[T.Term, Any]) -> Self:
        """This scope with new values for some symbols. What does not use them is not recomputed."""
        inner = object.__new__(type(self))
        vars(inner).update(vars(self))
        inner._values, inner._bound, inner._outer = dict(values), frozenset(values), self
        return inner

    def value(self, term: T.Term) -> Any:
        if (value := self._values.get(term)) is None:
            if self._outer is not None and self._bound.isdisjoint(term.free):
                return self._outer.value(term)
            value = self._inherited(term) if term in term.free else self._compute(term)
            self._values[term] = value
        return value

    def _inherited(self, symbol: T.Term) -> Any:
        if self._outer is None:
            raise NoValue(f"{symbol} has no value")
        return self._outer.value(symbol)

    def _compute(self, term: T.Term) -> Any:
        raise NotImplementedError

    def _apply(self, term: T.Term, formula: Callable[..., Any] | None) -> Any:
        if term.op in self.solvers:
            return self.solvers[term.op](self, term)
        if term.op in (T.DERIVATIVE, T.HESSIAN):
            return self._derivative(term)
        if formula is None:
            raise NoValue(f"there is no method to compute the {term.op.name} {term}")
        return formula(self, term) if term.op.lazy else formula(*map(self.value, term.args))

    def _derivative(self, term: T.Term) -> Any:
        x, body, point = term.args
        try:
            derivative = self.value(computed(term))
        except NoDerivative as error:
            raise NoValue(str(error)) from None
        return self._where_defined(self.given({x: self.value(point)}).value(body), derivative)

    def _where_defined(self, guard: Any, value: Any) -> Any:
        """`value`, but undefined wherever `guard` is. The exact interpreter has raised by now."""
        return value

    def size(self, shape: T.Shape) -> tuple[int, int]:
        rows, cols = [d.p if d.is_Integer else self.whole(T.dim_term(d)) for d in shape]
        if rows * cols > 40 * MAX_RANGE:
            raise TooLarge(f"a {rows}×{cols} matrix is too large to compute with")
        # A size below 1 is outside the domain, and is caught there.
        return max(rows, 1), max(cols, 1)

    def whole(self, term: T.Term) -> int:
        """The value of an integer term, such as a dimension."""
        raise NotImplementedError

    def counting(self, count: float) -> range:
        if not count <= MAX_RANGE:
            raise TooLarge(f"a range of more than {MAX_RANGE:,} terms is too long to compute")
        return range(max(int(count), 0))
