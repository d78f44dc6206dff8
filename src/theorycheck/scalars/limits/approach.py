"""An expression near a limit point, prepared for `gruntz`, in every case of its parameters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import sympy as sp

from theorycheck.budget import Budget
from theorycheck.scalars.facts import (
    Comparison,
    Formula,
    fresh_symbol,
    negation,
    normal_form,
    satisfies,
    symbols_of,
)
from theorycheck.scalars.identities import affine, solved
from theorycheck.scalars.limits.gruntz import (
    Asymptotics,
    GaussianTail,
    PolygammaTail,
    StirlingTail,
    Undecided,
    Unsupported,
)
from theorycheck.scalars.rewriting import (
    DEFINITIONS,
    branches,
    domain,
    is_integer,
    simplified,
    with_same_sign,
)
from theorycheck.scalars.signs import Signs

DEEPEST_SPLIT = 4
INFINITIES = (sp.oo, -sp.oo)
Result = TypeVar("Result")


class _Oscillates(Exception):
    """A part has no expansion, but stays between two expressions that may have one."""

    def __init__(self, part: sp.Expr, low: sp.Expr, high: sp.Expr) -> None:
        self.part, self.ends = part, (low, high)


class Approach:
    """One variable on its way to a target, from one side."""

    def __init__(self, values: dict[sp.Symbol, sp.Expr], engine: Asymptotics) -> None:
        self._values, self._engine = values, engine
        self._prepared: dict[sp.Expr, sp.Expr] = {}

    def limit(self, e: sp.Expr) -> sp.Expr:
        return _common(self.limits_of_bounds(e))

    def limits_of_bounds(self, e: sp.Expr) -> set[sp.Expr]:
        """The limits of expressions between which `e` stays; one if it does not oscillate."""
        return set(map(self._engine.limit, self.bounds(e)))

    def sign(self, e: sp.Expr) -> int:
        return _common(set(map(self._engine.sign, self.bounds(e))))

    def holds(self, formula: Formula) -> bool:
        """True if it eventually holds, and False if it eventually fails."""
        if isinstance(formula, Comparison):
            return satisfies(self.sign(formula.gap), formula.op)
        return (all if formula.op == "and" else any)(map(self.holds, formula.parts))

    def bounds(self, e: sp.Expr) -> list[sp.Expr]:
        """Prepared expressions between which `e` stays, if it is eventually defined."""
        try:
            return [self._prepare(e)]
        except _Oscillates as found:
            line = affine(e, found.part)
            if line is None or not e.has(found.part):
                raise Unsupported from None
            self.bounds(line[0])
            return [bound for end in found.ends for bound in self.bounds(line[0] * end + line[1])]

    def _prepare(self, e: sp.Expr) -> sp.Expr:
        if e not in self._prepared:
            self._prepared[e] = self._rebuild(e)
        return self._prepared[e]

    def _rebuild(self, e: sp.Expr) -> sp.Expr:
        """In exp, log and functions that are analytic at the limit, with each domain checked."""
        engine = self._engine
        if e in self._values:
            return self._values[e]
        if not e.free_symbols & self._values.keys():
            if not engine.signs.defined(e):
                raise Unsupported
            return e
        if cases := branches(e):
            for condition, value in cases:
                if self.holds(condition):
                    return self._prepare(value)
            raise Unsupported
        if not all(isinstance(argument, sp.Expr) for argument in e.args):
            raise Unsupported
        arguments = [self._prepare(argument) for argument in e.args]
        if e.is_Pow:
            return self._power(e, *arguments)
        if not self.holds(domain(e)):
            raise Unsupported
        if e.is_Add or e.is_Mul or isinstance(e, sp.exp | sp.log):
            return e.func(*arguments)
        if not any(argument.has(engine.x) for argument in arguments):
            return e.func(*arguments)
        if e.func in DEFINITIONS:
            return self._prepare(DEFINITIONS[e.func](*e.args))
        return self._special(e, arguments[-1], engine.limit(arguments[-1]))

    def _power(self, e: sp.Expr, base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
        engine = self._engine
        if exponent.is_Integer and (exponent >= 0 or not engine.is_zero(base)):
            return base**exponent
        side = engine.sign(base)
        if side > 0:
            return base**exponent if exponent.is_Rational else sp.exp(exponent * sp.log(base))
        if side == 0 and (growth := engine.sign(exponent)) >= 0:
            return sp.Integer(growth == 0)
        if side < 0 and is_integer(e.exp):
            size = (-e.base) ** e.exp
            if not exponent.has(engine.x):
                return (-1) ** exponent * self._prepare(size)
            raise _Oscillates(e, -size, size)
        raise Unsupported

    def _special(self, e: sp.Expr, z: sp.Expr, end: sp.Expr) -> sp.Expr:
        engine, way = self._engine, 1 if end == sp.oo else -1
        if end not in INFINITIES:
            if isinstance(e, sp.gamma | sp.polygamma) and engine.sign(end) == 0:
                k = e.args[0]
                if isinstance(e, sp.gamma):
                    return sp.gamma(z + 1) / z
                return sp.polygamma(k, z + 1) - (-1) ** k * sp.factorial(k) / z ** (k + 1)
            if isinstance(e, sp.gamma | sp.polygamma | sp.erf | sp.atan | sp.sin | sp.cos):
                return e.func(*e.args[:-1], z)
            if isinstance(e, sp.asin):
                if engine.sign(1 - end**2) > 0:
                    return sp.asin(z)
                way = engine.sign(end)
                return way * (sp.pi / 2 - 2 * sp.asin(sp.sqrt((1 - way * z) / 2)))
            if isinstance(e, sp.floor | sp.ceiling) and end.is_number:
                side = engine.sign(z - end) if end.is_Integer else 0
                return e.func(end + sp.Rational(side, 2))
        elif isinstance(e, sp.gamma):
            main = (z - sp.S.Half) * sp.log(z) - z + StirlingTail(1 / z)
            return sp.sqrt(2 * sp.pi) * sp.exp(main)
        elif isinstance(e, sp.polygamma):
            return (sp.log(z) if e.args[0] == 0 else 0) + PolygammaTail(e.args[0], 1 / z)
        elif isinstance(e, sp.erf):
            return way * (1 - sp.exp(-(z**2)) * GaussianTail(way / z) / sp.sqrt(sp.pi))
        elif isinstance(e, sp.atan):
            return way * sp.pi / 2 - sp.atan(1 / z)
        elif isinstance(e, sp.sin | sp.cos):
            raise _Oscillates(e, -sp.S.One, sp.S.One)
        elif isinstance(e, sp.floor | sp.ceiling):
            raise _Oscillates(e, e.args[0] - 1, e.args[0] + 1)
        raise Unsupported


def _common(answers: set[Result]) -> Result:
    if len(answers) > 1:
        raise Unsupported
    return answers.pop()


@dataclass(frozen=True)
class Case(Generic[Result]):
    conditions: tuple[Comparison, ...]
    signs: Signs
    result: Result


@dataclass(frozen=True)
class Path:
    variable: sp.Symbol
    target: sp.Expr
    side: str = "+"  # matters only for a finite target

    def at(self, x: sp.Expr) -> sp.Expr:
        """The variable in terms of an x that tends to infinity."""
        if self.target in INFINITIES:
            return x if self.target == sp.oo else -x
        return self.target + (1 if self.side == "+" else -1) / x


def parameter_signs(signs: Signs, variable: sp.Symbol) -> Signs:
    """What is known without the variable: a fact about it need not last all the way."""
    own = [f for f in signs.facts if variable not in symbols_of(normal_form(f.relation))]
    return signs if len(own) == len(signs.facts) else Signs(own)


def by_cases(
    question: Callable[[Approach], Result],
    symbols: set[sp.Symbol],
    path: Path,
    signs: Signs,
    budget: Budget,
    conditions: tuple[Comparison, ...] = (),
    fixed: dict[sp.Symbol, sp.Expr] | None = None,
    generic: frozenset[sp.Symbol] = frozenset(),
) -> list[Case[Result]]:
    """The answer in each of some cases that cover all parameter values, or `Unsupported`.

    For each value of the others, a null set of values of the `generic` parameters may be left out.
    """
    x = fresh_symbol({*symbols, *signs.symbols, *path.target.free_symbols}, positive=True)
    values = {path.variable: path.at(x), **(fixed or {})}
    for condition in conditions:
        for symbol in sp.ordered(condition.gap.free_symbols) if condition.op == "==" else ():
            if (value := solved(condition.gap, symbol, signs)) is not None:
                values.setdefault(symbol, value)
                break
    try:
        return [Case(conditions, signs, question(Approach(values, Asymptotics(x, signs, budget))))]
    except Undecided as undecided:
        quantity = _undecided_factor(undecided.quantity, signs)
    if len(conditions) >= DEEPEST_SPLIT:
        raise Unsupported
    options = (Comparison(quantity, ">"), Comparison(-quantity, ">"), Comparison(quantity, "=="))
    return [
        case
        for option in options[: 2 if _is_seldom_zero(quantity, generic, signs) else 3]
        if not signs.holds(negation(option))
        for case in by_cases(
            question,
            symbols,
            path,
            signs.given(option),
            budget,
            (*conditions, option),
            None,
            generic,
        )
    ]


def _is_seldom_zero(quantity: sp.Expr, generic: frozenset[sp.Symbol], signs: Signs) -> bool:
    own = list(sp.ordered(quantity.free_symbols & generic))
    if not own or not quantity.is_polynomial(*own):
        return False
    terms = sp.Poly(quantity, *own, domain=sp.EX).terms()
    return any(any(powers) and signs.nonzero(c) for powers, c in terms)


def _undecided_factor(quantity: sp.Expr, signs: Signs) -> sp.Expr:
    """Split on s rather than on s²/σ, so that the case of zero can be substituted."""
    for factor in sp.Mul.make_args(sp.factor(quantity)):
        base = with_same_sign(factor.base if factor.is_Pow and factor.exp.is_Rational else factor)
        if not (
            signs.positive(base) or signs.positive(-base) or signs.holds(Comparison(base, "=="))
        ):
            return base
    return quantity


def limit_along(e: sp.Expr, path: Path, signs: Signs, budget: Budget) -> sp.Expr | None:
    """The one-sided limit, as a Piecewise if the cases of the parameters differ."""
    try:
        cases = by_cases(lambda near: near.limit(e), e.free_symbols, path, signs, budget)
    except Unsupported:
        return None
    if not cases:
        return None
    values = [c.result if c.result in INFINITIES else simplified(c.result, c.signs) for c in cases]
    for candidate in dict.fromkeys(values):
        if all(_agree(candidate, value, c.signs) for value, c in zip(values, cases, strict=True)):
            return candidate
    return piecewise([case.conditions for case in cases], values)


def joint_condition(case: Sequence[Comparison]) -> sp.Basic:
    return sp.And(*(sp.Rel(c.gap, 0, c.op) for c in case))


def piecewise(cases: Sequence[Sequence[Comparison]], values: Sequence[sp.Expr]) -> sp.Expr:
    """From the conditions of cases that cover everything, and the value in each."""
    conditions = list(map(joint_condition, cases))
    return sp.Piecewise(*zip(values, [*conditions[:-1], True], strict=True))


def _agree(a: sp.Expr, b: sp.Expr, signs: Signs) -> bool:
    if a == b or a in INFINITIES or b in INFINITIES:
        return bool(a == b)
    return signs.defined(a) and signs.holds(Comparison(a - b, "=="))
