"""A counterexample that a student gives: values, which are tried in exact or ball arithmetic."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from theorycheck import latex
from theorycheck import terms as T
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.claims import Claim, Counterexample, Settings
from theorycheck.claims.evidence import Shown
from theorycheck.evaluate import Exact
from theorycheck.refute import certify, methods
from theorycheck.refute.truth import truth
from theorycheck.rigorous.numbers import Undefined, Unknown
from theorycheck.teaching.exercise import Passage
from theorycheck.terms import Term


class Unfinished(Exception):
    """A value is missing."""


class Unfit(Exception):
    """The values are no counterexample."""


class Unclear(Exception):
    """A value cannot be read, or the arithmetic cannot tell."""


def _read(stated: Iterable[str], symbols: Sequence[Term]) -> dict[Term, Term]:
    by_name = {_spelt(T.name_of(symbol)): symbol for symbol in symbols}
    values = {}
    for name, _, text in (each.partition("=") for each in stated):
        if (symbol := by_name.get(_spelt(name))) is None:
            raise Unclear(f"the claim has no symbol ${name.strip()}$")
        if text.strip() not in ("", "?"):
            try:
                values[symbol] = T.unfold(latex.parse(text, latex.Context()))
            except latex.ReadError as error:
                raise Unclear(f"the value of ${symbol}$ was not read: {error.reason}") from None
            if values[symbol].free or values[symbol].kind is not T.Kind.VALUE:
                raise Unclear(f"the value of ${symbol}$ must be made of numbers")
    for array, value in list(values.items()):
        for size, count in zip(array.args, value.shape, strict=False):
            if size in symbols:
                values.setdefault(size, T.dim_term(count))
    if missing := [symbol for symbol in symbols if symbol not in values]:
        raise Unfinished("give a value to " + ", ".join(f"${symbol}$" for symbol in missing))
    return values


def _spelt(name: str) -> str:
    return "".join(character for character in name if character not in "{} ")


def _scope(values: dict[Term, Term], budget: Budget) -> Exact:
    solvers = methods.tables()[1]
    numbers = Exact({}, solvers, budget)
    for symbol, value in values.items():
        if T.is_whole(symbol):
            at_least = [value >= 1] * (symbol.data.sort == "natural")
            if not value.is_scalar or not numbers.value(T.AND(T.IS_INTEGER(value), *at_least)):
                raise Unfit(f"${symbol}$ must be a whole number{', from 1 up' * len(at_least)}")
    arrays: dict[Term, Any] = {symbol: numbers.value(value) for symbol, value in values.items()}
    scope = numbers.given(arrays)
    for symbol, array in arrays.items():
        if array.shape != (size := scope.size(symbol.shape)):
            raise Unfit("${}$ must be {}×{}, and is {}×{}".format(symbol, *size, *array.shape))
    return scope


def sides(claim: Claim, stated: Iterable[str], settings: Settings) -> tuple[Shown, Shown]:
    """The values of the two sides, at a point where the claim certainly fails."""
    claim = claim.split()[0]
    values = _read(stated, claim.unfolded().symbols())
    try:
        scope = _scope(values, Budget(settings.budget))
        for hypothesis in claim.hypotheses:
            if (is_met := truth(scope, T.unfold(hypothesis))) is False:
                raise Unfit(f"your values do not meet the hypothesis ${hypothesis}$")
            if is_met is None:
                raise Unclear(f"rounding hides whether your values meet ${hypothesis}$")
        statement = T.unfold(claim.statement)
        left, right = (certify.shown(scope.value(side)) for side in statement.args)
        holds = truth(scope, statement)
    except Undefined as error:
        raise Unfit(f"at your values something is undefined: {error}") from None
    except (Unknown, OutOfBudget):
        raise Unclear("the claim could not be computed at your values") from None
    if holds is None:
        raise Unclear("at your values the sides are too close to tell apart")
    if holds:
        raise Unfit(f"the claim holds at your values: its sides are {both(left, right)}")
    return left, right


def _written(value: Shown) -> str:
    if not isinstance(value, list):
        return str(value).replace("≈", r"\approx ")
    rows = (" & ".join(map(_written, row)) for row in value)
    return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"


def both(left: Shown, right: Shown) -> str:
    return f"${_written(left)}$ and ${_written(right)}$"


def stated(found: Counterexample) -> list[Passage]:
    """The checker's own counterexample, as an answer."""
    return [Passage("answer", f"{name} = {_written(v)}") for name, v in found.values.items()]
