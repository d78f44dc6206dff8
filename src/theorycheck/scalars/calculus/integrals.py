"""Closed forms of definite integrals.

The interval is cut where the integrand changes branch. On each piece the integrand must be
smooth. Gamma and beta integrals come from a table, under their conditions for convergence. An
antiderivative, our own or SymPy's, is differentiated back and taken to its limits at the ends.
SymPy's definite integral is the last resort: it needs a proof of absolute convergence, and must
agree with quadrature at several values of the parameters.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

import mpmath
import sympy as sp
from flint import arb

from theorycheck.budget import Budget, OutOfBudget
from theorycheck.scalars.balls import enclosure
from theorycheck.scalars.calculus.cases import (
    in_cases,
    powers_of,
    proposed,
    total,
    with_equation,
    zero_or_not,
)
from theorycheck.scalars.calculus.forms import is_smooth
from theorycheck.scalars.calculus.monotonicity import between
from theorycheck.scalars.facts import (
    TRUE,
    Fact,
    at_most,
    below,
    comparisons,
    connected,
    equal,
    fresh_symbol,
)
from theorycheck.scalars.identities import affine, cancels, guessed_roots
from theorycheck.scalars.limits.approach import INFINITIES, Path, limit_along, parameter_signs
from theorycheck.scalars.rewriting import branches, simplified
from theorycheck.scalars.signs import Signs

DEEPEST_SPLIT = 5
CHECKED_POINTS = 5
LAST_RESORT_UNITS = 300
Powers = list[tuple[sp.Expr, sp.Expr]]


def closed_integral(
    e: sp.Expr,
    variable: sp.Symbol,
    low: sp.Expr,
    high: sp.Expr,
    facts: Sequence[Fact],
    budget: Budget,
) -> sp.Expr | None:
    """The integral, whose ends may be infinite; None if it is not found or may diverge."""
    e, low, high = sp.S(e), sp.S(low), sp.S(high)
    signs = Signs(facts)
    if not sp.Tuple(low, high).has(variable):
        signs = parameter_signs(signs, variable)
    if not all(end in INFINITIES or signs.defined(end) for end in (low, high)):
        return None
    t = fresh_symbol({variable, *signs.symbols, *sp.Tuple(e, low, high).free_symbols})
    e = e.xreplace({variable: t})

    def compute(world: Signs) -> sp.Expr | None:
        if low == high:
            return sp.S.Zero
        if _ordered(low, high, world):
            return _Interval(t, low, high, world, budget).integral(e)
        backwards = _Interval(t, high, low, world, budget).integral(e)
        return None if backwards is None else -backwards

    with suppress(OutOfBudget):
        if _ordered(low, high, signs) or _ordered(high, low, signs):
            return compute(signs)
        return in_cases([[at_most(low, high)], [below(high, low)]], compute, signs)
    return None


def _ordered(a: sp.Expr, b: sp.Expr, signs: Signs) -> bool:
    if a in INFINITIES or b in INFINITIES:
        return bool(a == -sp.oo or b == sp.oo)
    return signs.nonnegative(b - a)


class _Interval:
    def __init__(
        self, t: sp.Symbol, low: sp.Expr, high: sp.Expr, signs: Signs, budget: Budget
    ) -> None:
        self.t, self.low, self.high, self.signs, self.budget = t, low, high, signs, budget
        self.inside = between(low, t, high, signs)

    def integral(self, e: sp.Expr, splits: int = DEEPEST_SPLIT) -> sp.Expr | None:
        self.budget.spend(4)
        if _ordered(self.high, self.low, self.signs):
            return sp.S.Zero
        e = simplified(e, self.inside)
        if e == 0:
            return e
        if not is_smooth(e, self.t, self.inside):
            return self._in_pieces(e, splits - 1) if splits else None
        terms = _terms(e, self.t)
        if (found := total(terms, self._from_table)) is not None:
            return found
        for antiderivative in self._antiderivatives(e, terms):
            if splits and (cases := zero_or_not(antiderivative, self.t, self.signs)):

                def within(world: Signs) -> sp.Expr | None:
                    part = _Interval(self.t, self.low, self.high, world, self.budget)
                    return part.integral(with_equation(e, part.inside, [self.t]), splits - 1)

                return in_cases(cases, within, self.signs)
            if is_smooth(antiderivative, self.t, self.inside) and cancels(
                antiderivative.diff(self.t) - e, self.inside
            ):
                return self._between_the_ends(antiderivative)
        return self._last_resort(e)

    def _in_pieces(self, e: sp.Expr, splits: int) -> sp.Expr | None:
        t, low, high = self.t, self.low, self.high
        for point in self._breaks(e):
            if _ordered(point, low, self.signs) or _ordered(high, point, self.signs):
                continue
            before = [] if low in INFINITIES else [at_most(point, low)]
            after = [] if high in INFINITIES else [at_most(high, point)]
            middle = [below(c.gap, 0) for c in before + after]

            def compute(world: Signs, point: sp.Expr = point) -> sp.Expr | None:
                cut = _ordered(low, point, world) and _ordered(point, high, world)
                pieces = [(low, point), (point, high)] if cut else [(low, high)]
                return total(
                    pieces, lambda ends: _Interval(t, *ends, world, self.budget).integral(e, splits)
                )

            return in_cases([middle, *([c] for c in before + after)], compute, self.signs)
        return None

    def _breaks(self, e: sp.Expr) -> Iterator[sp.Expr]:
        for part in sp.postorder_traversal(e):
            for when, _ in branches(part):
                for condition in comparisons(when):
                    if condition.gap.has(self.t) and self.inside.defined(condition.gap):
                        roots = guessed_roots(condition.gap, self.t, self.inside)
                        yield from filter(self.signs.defined, roots)

    def _antiderivatives(self, e: sp.Expr, terms: Sequence[sp.Expr]) -> Iterator[sp.Expr]:
        own = total(terms, lambda term: _elementary_antiderivative(term, self.t))
        if own is not None:
            yield simplified(own, self.inside)
            return
        yield from proposed(
            lambda: sp.integrate(e, self.t, meijerg=False, heurisch=False), self.budget
        )

    def _between_the_ends(self, antiderivative: sp.Expr) -> sp.Expr | None:
        t, low, high = self.t, self.low, self.high
        if low not in INFINITIES and high not in INFINITIES:
            if is_smooth(antiderivative, t, self.signs.given(at_most(low, t), at_most(t, high))):
                return antiderivative.xreplace({t: high}) - antiderivative.xreplace({t: low})
            if not self.signs.positive(
                high - low
            ):  # limits from both sides of one point may differ

                def within(world: Signs) -> sp.Expr | None:
                    if not world.positive(high - low):
                        return sp.S.Zero
                    return _Interval(t, low, high, world, self.budget)._between_the_ends(
                        antiderivative
                    )

                return in_cases([[below(low, high)], [equal(low, high)]], within, self.signs)
        ends = []
        for end, side in ((self.low, "+"), (self.high, "-")):
            value = limit_along(antiderivative, Path(self.t, end, side), self.signs, self.budget)
            if value is None or value.has(*INFINITIES):
                return None
            ends.append(value)
        return ends[1] - ends[0]

    def _from_table(self, term: sp.Expr) -> sp.Expr | None:
        t, low, high = self.t, self.low, self.high
        if (low, high) == (-sp.oo, sp.oo):
            if (found := self._gaussian(term)) is not None:
                return found
            halves = [(sp.S.Zero, 1), (sp.S.Zero, -1)]
        elif high == sp.oo or low == -sp.oo:
            halves = [(low, 1) if high == sp.oo else (high, -1)]
        else:
            return self._beta(*powers_of(term, t))
        positive = self.signs.given(below(0, t))

        def half_line(half: tuple[sp.Expr, int]) -> sp.Expr | None:
            moved = simplified(term.xreplace({t: half[0] + half[1] * t}), positive)
            return total(_terms(moved, t), lambda own: self._on_half_line(*powers_of(own, t)))

        return total(halves, half_line)

    def _gaussian(self, term: sp.Expr) -> sp.Expr | None:
        parts = _power_times_exponential(term, self.t)
        if parts is None or not (parts[1].is_Integer and parts[1] >= 0):
            return None
        constant, k, (a, b, c) = parts
        if not self.signs.positive(-a):
            return None
        mean, variance = -b / (2 * a), -1 / (2 * a)
        moment = sp.Add(
            *(
                sp.binomial(k, j) * mean ** (k - j) * variance ** (j // 2) * sp.factorial2(j - 1)
                for j in range(0, k + 1, 2)
            )
        )
        height = sp.exp(sp.expand_mul(c - b**2 / (4 * a)))
        return simplified(constant * height * sp.sqrt(2 * sp.pi * variance) * moment, self.signs)

    def _on_half_line(self, constant: sp.Expr, powers: Powers) -> sp.Expr | None:
        """t^p (log t)^m times exp(c − r t^q) or (c + r t^q)^−s, from 0 to infinity."""
        t, positive = self.t, self.signs.positive
        p = sp.Add(*(k for base, k in powers if base == t))
        m = sp.Add(*(k for base, k in powers if base == sp.log(t)))
        rest = [(base, k) for base, k in powers if base not in (t, sp.log(t))]
        if len(rest) != 1 or p.has(t) or not (m.is_Integer and m >= 0):
            return None
        base, exponent = rest[0]
        decays = not base.has(t)
        inner = sp.expand_mul(exponent * sp.log(base)) if decays else base
        c, varying = inner.as_independent(t, as_Add=True)
        r, power = sp.factor_terms(varying).as_independent(t, as_Add=False)
        inner_base, q = power.as_base_exp()
        if inner_base != t or q.has(t) or (not decays and exponent.has(t)):
            return None
        size = q if positive(q) else -q
        shape = (t + 1) / q  # with t standing for p, so that log t is a derivative
        if not (positive(size) and positive((p + 1) / q)):
            return None
        if decays and positive(base) and positive(-r):
            value = sp.exp(c) * sp.gamma(shape) * (-r) ** -shape
        elif not decays and positive(c) and positive(r) and positive(-exponent - (p + 1) / q):
            beta = sp.gamma(shape) * sp.gamma(-exponent - shape) / sp.gamma(-exponent)
            value = c**exponent * (c / r) ** shape * beta
        else:
            return None
        return constant * value.diff(t, m).xreplace({t: p}) / size

    def _beta(self, constant: sp.Expr, powers: Powers) -> sp.Expr | None:
        """Powers of the distances to the two ends, and of their logarithms."""
        t, ends, width = self.t, (self.low, self.high), self.high - self.low
        exponents, logarithms = [sp.S.One, sp.S.One], [0, 0]
        for base, k in powers:
            is_logarithm = isinstance(base, sp.log)
            line = affine(base.args[0] if is_logarithm else base, t)
            zeros = [j for j in (0, 1) if line and cancels(line[0] * ends[j] + line[1], self.signs)]
            if k.has(t) or line is None or not zeros:
                return None
            slope = line[0] * (-1) ** zeros[0]
            if is_logarithm and slope == 1 and k.is_Integer and k > 0:
                logarithms[zeros[0]] += int(k)
            elif not is_logarithm and self.signs.nonzero(slope) and self.signs.defined(slope**k):
                constant *= slope**k
                exponents[zeros[0]] += k
            else:
                return None
        if not all(map(self.signs.positive, [width, *exponents])):
            return None
        a, b = sp.symbols("a b", cls=sp.Dummy, positive=True)
        value = width ** (a + b - 1) * sp.gamma(a) * sp.gamma(b) / sp.gamma(a + b)
        derivative = value.diff(a, logarithms[0], b, logarithms[1])
        return constant * derivative.xreplace({a: exponents[0], b: exponents[1]})

    def _last_resort(self, e: sp.Expr) -> sp.Expr | None:
        if not all(self._is_integrable(e, *end) for end in ((self.low, "+"), (self.high, "-"))):
            return None
        self.budget.spend(LAST_RESORT_UNITS)
        for value in proposed(lambda: sp.integrate(e, (self.t, self.low, self.high)), self.budget):
            if self.signs.defined(value) and self._agrees_with_quadrature(e, value):
                return value
        return None

    def _is_integrable(self, e: sp.Expr, end: sp.Expr, side: str) -> bool:
        """By comparison with a power of the distance."""
        if end in INFINITIES:
            weight = sp.Abs(self.t) ** sp.Rational(11, 10)
        else:
            weight = sp.Abs(self.t - end) ** sp.Rational(9, 10)
        return limit_along(weight * e, Path(self.t, end, side), self.signs, self.budget) == 0

    def _agrees_with_quadrature(self, e: sp.Expr, value: sp.Expr) -> bool:
        parameters = sp.Tuple(e, self.low, self.high).free_symbols - {self.t}
        near = connected(self.signs.facts, parameters)
        points = self.signs.samples.points(near, TRUE, parameters)
        moderate = [p for p in points if all(0.2 < abs(x) < 4 for x in p.values())]
        # One point for each pattern of signs comes first: that is where SymPy's branches differ.
        patterns = {tuple(x > 0 for x in point.values()): point for point in moderate}
        checked = [*patterns.values(), *moderate[:CHECKED_POINTS]] if parameters else [{}]
        for point in checked:
            self.budget.spend(20)
            balls = {symbol: arb(x) for symbol, x in point.items()}

            def integrand(x: mpmath.mpf, balls: dict[sp.Symbol, arb] = balls) -> float:
                height = enclosure(e, balls | {self.t: arb(float(x))})
                return float(height) if height.is_finite() else 0.0

            ends = [float(end.xreplace(point)) for end in (self.low, self.high)]
            expected = float(enclosure(value, balls))
            if not abs(mpmath.fp.quad(integrand, ends) - expected) <= 1e-6 * abs(expected) + 1e-12:
                return False
        return bool(checked)


def _terms(e: sp.Expr, t: sp.Symbol) -> list[sp.Expr]:
    """Sums in t multiplied out, with one exponential in each term and its exponent untouched."""
    if e.is_Add and e.has(t):
        return [term for part in e.args for term in _terms(part, t)]
    factors: list[sp.Expr] = []
    for factor in sp.Mul.make_args(e):
        repeated = factor.is_Pow and factor.base.is_Add and factor.exp in range(2, 9)
        factors += [factor.base] * int(factor.exp) if repeated else [factor]
    options = [_terms(f, t) if f.is_Add and f.has(t) else [f] for f in factors]
    products = sp.Add(*(sp.Mul(*choice) for choice in product(*options)))
    return [
        sp.powsimp(term, combine="exp") if term.has(t) else term
        for term in sp.Add.make_args(products)
    ]


def _power_times_exponential(
    term: sp.Expr, t: sp.Symbol
) -> tuple[sp.Expr, sp.Expr, list[sp.Expr]] | None:
    """C, k and [a, b, c] such that the term is C t^k exp(a t² + b t + c)."""
    constant, powers = powers_of(term, t)
    k = sp.Add(*(own for base, own in powers if base == t))
    exponent = sp.Add(*(own for base, own in powers if base is sp.E))
    if (
        any(base not in (t, sp.E) for base, _ in powers)
        or k.has(t)
        or not exponent.is_polynomial(t)
    ):
        return None
    coefficients = sp.Poly(exponent, t).all_coeffs()
    if len(coefficients) > 3:
        return None
    return constant, k, [sp.S.Zero] * (3 - len(coefficients)) + coefficients


def _elementary_antiderivative(term: sp.Expr, t: sp.Symbol) -> sp.Expr | None:
    """A guess for a power of t times the exponential of a quadratic, by parts."""
    if (parts := _power_times_exponential(term, t)) is None:
        return None
    constant, k, (a, b, c) = parts
    exponential = sp.exp(a * t**2 + b * t + c)
    if a == b == 0:
        return constant * exponential * (sp.log(sp.Abs(t)) if k == -1 else t ** (k + 1) / (k + 1))
    if not (k.is_Integer and k >= 0):
        return None
    if a == 0:
        found = [exponential / b]
        for j in range(1, k + 1):
            found.append((t**j * exponential - j * found[-1]) / b)
    else:
        height = sp.sqrt(sp.pi) / sp.sqrt(-a) / 2 * sp.exp(c - b**2 / (4 * a))
        found = [sp.S.Zero, height * sp.erf(sp.sqrt(-a) * (t + b / (2 * a)))]
        for j in range(k):
            found.append((t**j * exponential - j * found[-2] - b * found[-1]) / (2 * a))
    return constant * found[-1]
