"""What can be proved about a random quantity from its form alone, at one instance.

Three small analyses, each of which answers "infinite" where it knows nothing:

- a range for its entries;
- a Lipschitz constant, as a function of the standard coordinates of Gaussian symbols. It bounds
  the variance (Poincaré) and is a sub-Gaussian constant (Tsirelson, Ibragimov and Sudakov);
- a bound on a moment of its Frobenius norm, by Minkowski's and Hölder's inequalities.

Parts that are not random are computed rigorously. The rest is in floats, rounded outwards.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from flint import arb

from theorycheck import terms as T
from theorycheck.evaluate import Exact
from theorycheck.refute.simulation.intervals import INDICATOR, Known
from theorycheck.refute.simulation.structure import (
    is_discrete,
    is_gaussian,
    plain_law,
    random_symbols,
)
from theorycheck.rigorous.numbers import Undefined, Unknown

INF = math.inf
SAFETY = 1 + 1e-9

Range = tuple[float, float]
ANYWHERE: Range = (-INF, INF)

_SELECTIONS = {T.COMPONENT, T.ENTRY, T.ROW, T.COLUMN}
_REARRANGEMENTS = {T.TRANSPOSE, T.VEC, T.DIAGONAL, *_SELECTIONS}
_EXTREMES = {T.MAX_OVER, T.MIN_OVER}
_SPECTRAL = {T.SPECTRAL, T.SIGMA_MAX, T.SIGMA_MIN, T.SINGULAR_VALUE}
_EIGENVALUES = {T.LAMBDA_MAX, T.LAMBDA_MIN, T.EIGENVALUE}
_SHORT_NORMS = {T.L2, T.FROBENIUS, T.L_INFINITY, T.MAX_ENTRY, *_SPECTRAL}
_LONG_NORMS = {T.L1, T.NUCLEAR, T.ROW_SUM, T.COLUMN_SUM}

# These have Lipschitz constant 1 in the Frobenius norm, and send 0 to 0.
_CONTRACTIONS = {
    *(T.NEG, T.ABS, T.SIN, T.TANH, T.ARCTAN, T.ARSINH, T.DIAG),
    *(_REARRANGEMENTS | _SHORT_NORMS | _EIGENVALUES),
}
_BOUNDED = {T.INDICATOR: (0, 1), T.PHI: (0, 1), T.SIGN: (-1, 1), T.SIN: (-1, 1), T.COS: (-1, 1)}
_BOUNDED |= {T.ARCCOS: (0, 4), T.ARCSIN: (-2, 2), T.BASIS: (0, 1)}
_INCREASING = {T.EXP, T.TANH, T.ARCTAN, T.SINH, T.ARSINH, T.FLOOR, T.CEILING}

# Bounds on (E|Z|^q)^(1/q) for q ≥ 2, from the largest absolute values of the parameters.
_MOMENTS: dict[T.Operator, Callable[..., float]] = {
    T.NORMAL: lambda q, mean, variance: mean + math.sqrt(variance * (q - 1)),
    T.LAPLACE: lambda q, mean, scale: mean + scale * q,
    T.POISSON: lambda q, rate: rate + q,
    T.CHI_SQUARED: lambda q, k: k + 2 * q,
    T.EXPONENTIAL: lambda q, rate: q / rate,
    T.GAMMA_LAW: lambda q, k, rate: (k + q) / rate,
    T.STUDENT: lambda q, nu: _student_moment(q, nu / SAFETY),
}


def _student_moment(q: float, nu: float) -> float:
    if q >= nu:
        return INF
    logs = math.lgamma((q + 1) / 2) + math.lgamma((nu - q) / 2) - math.lgamma(nu / 2)
    return math.sqrt(nu) * math.exp(logs / q)


def _times(a: float, b: float) -> float:
    return a * b if a and b else 0.0


def _product(a: Range, b: Range) -> Range:
    corners = [_times(x, y) for x in a for y in b]
    return min(corners), max(corners)


def _absolute(a: Range) -> Range:
    return max(a[0], -a[1], 0), max(-a[0], a[1])


def _power(a: Range, exponent: float) -> Range:
    with np.errstate(all="ignore"):
        low, high = sorted(np.array(a, dtype=float) ** exponent)
    return low, high


def is_semidefinite(term: T.Term) -> bool:
    """By its form alone, wherever it is defined."""
    if term.op is T.DIV:
        return (T.literal(term.args[1]) or 0) > 0 and is_semidefinite(term.args[0])
    if term.op is T.MUL:
        a, b = term.args
        positive = any((T.literal(x) or 0) > 0 and is_semidefinite(y) for x, y in ((a, b), (b, a)))
        if a.op is T.MUL and (a.args[0] is b.T or b is a.args[0].T):
            positive = positive or is_semidefinite(a.args[1])
        return positive or a is b.T or b is a.T or (a is b and a.is_scalar)
    if term.op in (T.INVERSE, T.PSEUDO_INVERSE, T.MATRIX_POWER, T.TRANSPOSE):
        return is_semidefinite(term.args[0])
    return term.op is T.IDENTITY or (term.op is T.ADD and all(map(is_semidefinite, term.args)))


def _is_normalised(term: T.Term) -> bool:
    """Whether it is written as a projection, or as an array over its own norm."""
    if term.op is T.DIV:
        top, bottom = term.args
        whole = top.args[0] if top.op in _SELECTIONS else top
        return bottom.op in (T.L1, T.L2, T.L_INFINITY, T.FROBENIUS) and bottom.args[0] is whole
    if term.op is not T.MUL:
        return False
    a, b = term.args
    if b.op is T.TRANSPOSE and a.op is T.MUL and a.args[0] is b.args[0]:
        return a.args[1] is T.INVERSE(b * b.args[0])
    return b is T.PSEUDO_INVERSE(a) or a is T.PSEUDO_INVERSE(b)


def _exponents(term: T.Term) -> list[T.Term] | None:
    """The exponents, if a scalar is one sum of exponentials, or adds some to positive numbers."""
    if term.op is T.SUM:
        return [term.args[3].args[0]] if term.args[3].op is T.EXP else None
    parts = term.args if term.op is T.ADD else ()
    if not all(part.op is T.EXP or (T.literal(part) or 0) > 0 for part in parts):
        return None
    return [part.args[0] for part in parts if part.op is T.EXP]


class Analysis:
    def __init__(self, scope: Exact) -> None:
        self.scope = scope
        self._indices: set[T.Term] = set()
        self._cache = cache(lambda method, *args: method(self, *args))

    def known(self, body: T.Term, diagonal: bool = False) -> Known:
        """About any one entry of `body`, or about an entry on its diagonal."""
        self._indices |= {t.args[k] for t in T.subterms(body) for k in t.op.bound}
        if self._may_hit_a_pole(body):
            return Known()
        if body.op is T.INDICATOR:
            return INDICATOR
        low, high = self.range(body)
        if diagonal and is_semidefinite(body):
            low = max(low, 0)
        constant = self.lipschitz(body) if all(map(is_gaussian, random_symbols(body))) else INF
        return Known(low, high, self.moment(body, 2) * SAFETY, constant * SAFETY)

    def _may_hit_a_pole(self, body: T.Term) -> bool:
        """A discrete law may put a rare atom just where the body is undefined."""
        for term in filter(T.is_random, T.subterms(body)):
            negative_power = term.op in (T.POW, T.MATRIX_POWER) and self.range(term.args[1])[0] < 0
            if negative_power or term.op in (T.DIV, T.LOG, T.INVERSE):
                critical = term.args[-1 if term.op is T.DIV else 0]
                if any(map(is_discrete, random_symbols(critical))) and not (
                    critical.is_scalar and _absolute(self.range(critical))[0] > 0
                ):
                    return True
        return False

    def range(self, term: T.Term) -> Range:
        return self._cache(Analysis._range, term)

    def lipschitz(self, term: T.Term) -> float:
        return self._cache(Analysis._lipschitz, term) if T.is_random(term) else 0.0

    def moment(self, term: T.Term, q: float) -> float:
        """A bound on (E ‖term‖^q)^(1/q), for q ≥ 2. Under a binder, it holds at every index."""
        largest = _absolute(self.range(term))[1] * math.sqrt(self._entries(term))
        return min(largest, self._cache(Analysis._moment, term, q))

    def _entries(self, term: T.Term) -> int:
        return math.prod(self.scope.size(term.shape))

    def _fixed(self, term: T.Term) -> np.ndarray | None:
        """The balls of a term that is the same in every draw and at every index."""
        if T.is_random(term) or not self._indices.isdisjoint(term.free):
            return None
        try:
            return np.frompyfunc(arb, 1, 1)(self.scope.value(term))
        except (Undefined, Unknown):
            return None

    def _count(self, term: T.Term) -> float:
        """The number of terms of a sum or a maximum, if it is fixed."""
        length = self._fixed(term.args[2] - term.args[1] + 1)
        return INF if length is None else max(float(length[0, 0].upper()), 0)

    def _range(self, term: T.Term) -> Range:
        if term.kind is not T.Kind.VALUE:
            return ANYWHERE
        if (balls := self._fixed(term)) is not None:
            low = min(float(x.lower()) for x in balls.flat)
            high = max(float(x.upper()) for x in balls.flat)
        else:
            low, high = self._range_by_form(term)
            if term.is_scalar and is_semidefinite(term):
                low = max(low, 0)
        if not low <= high:
            return ANYWHERE
        return (
            min(low * SAFETY, low / SAFETY, 1e300),
            max(high * SAFETY, high / SAFETY, -1e300),
        )

    def _range_by_form(self, term: T.Term) -> Range:
        op, args = term.op, term.args
        if op is T.RANDOM:
            law = plain_law(term)
            if law.op not in T.FAMILIES or law.op in (T.NORMAL, T.LAPLACE, T.STUDENT):
                return ANYWHERE
            least, most = map(T.as_term, T.FAMILIES[law.op].support(*law.args))
            return self.range(least)[0], INF if most is T.INFINITY else self.range(most)[1]
        if _is_normalised(term):
            return -1, 1
        if op in _BOUNDED:
            return _BOUNDED[op]
        if op in _EXTREMES:
            return self.range(args[3])
        if op is T.SUM:
            count = self._count(term)
            return _product(self.range(args[3]), (count if count < INF else 0, count))
        if op is T.PRODUCT:
            low, high = self.range(args[3])
            size = _power((0, max(-low, high)), self._count(term))[1]
            return (0 if low >= 0 else -max(size, 1)), max(size, 1)
        if op.lazy or op.floats is None or not args:
            return ANYWHERE
        if op in (T.POW, T.SQRT, T.LOG, T.DIV):
            return self._range_within_domain(term)
        return self._range_of_operation(term, self.range(args[0]), self.range(args[-1]))

    def _range_of_operation(self, term: T.Term, a: Range, b: Range) -> Range:
        op, first = term.op, term.args[0]
        entries = self._entries(first)
        if op in _REARRANGEMENTS:
            return a
        if op in _INCREASING:
            assert op.floats is not None
            with np.errstate(all="ignore"):
                low, high = op.floats(np.array(a, dtype=float))
            return low, high + 1e-300
        if op in (T.MUL, T.INNER, T.HADAMARD):
            inner = self.scope.size(first.shape)[1] if op is T.MUL else entries
            if op is T.HADAMARD or (op is T.MUL and term.args[1].is_scalar):
                inner = 1
            return _product(_product(a, b), (inner, inner))
        if op in _SHORT_NORMS or op in _LONG_NORMS:
            return 0, _absolute(a)[1] * (math.sqrt(entries) if op in _SHORT_NORMS else entries)
        if op in (T.TRACE, T.DETERMINANT, *_EIGENVALUES):
            size = INF if op is T.DETERMINANT else _absolute(a)[1] * math.sqrt(entries)
            return 0 if is_semidefinite(first) else -size, size
        simple: dict[T.Operator, Range] = {
            T.ADD: (a[0] + b[0], a[1] + b[1]),
            T.SUB: (a[0] - b[1], a[1] - b[0]),
            T.NEG: (-a[1], -a[0]),
            T.ABS: _absolute(a),
            T.MAX: (max(a[0], b[0]), max(a[1], b[1])),
            T.MIN: (min(a[0], b[0]), min(a[1], b[1])),
            T.COSH: (1, INF),
            T.LQ: (0, INF),
            T.L0: (0, entries),
            T.RANK: (0, entries),
        }
        return simple.get(op, ANYWHERE)

    def _range_within_domain(self, term: T.Term) -> Range:
        """Nothing is known of a quantity that may leave its domain: its mean may not exist."""
        a, b = self.range(term.args[0]), self.range(term.args[-1])
        if term.op is T.DIV:
            return _product(a, _power((abs(b[0]), b[1]), -1)) if b[0] >= 0 else ANYWHERE
        if term.op is T.POW and (power := T.literal(term.args[1])) is not None:
            if power.denominator == 1 and power % 2 == 0:
                return _power(_absolute(a), float(power))
            if a[0] >= 0:
                return _power(_absolute(a), float(power))
            return _power(a, float(power)) if power.denominator == 1 and power > 0 else ANYWHERE
        if a[0] < 0:
            return ANYWHERE
        if term.op is T.LOG:
            return math.log(a[0]) if a[0] else -INF, math.log(a[1]) if a[1] else INF
        return _power(a, 0.5) if term.op is T.SQRT else (0, INF)

    def _operator_norm(self, term: T.Term) -> float:
        """A bound that holds in every draw."""
        if T.BASIS in (term.op, term.T.op):
            return 1.0
        if (balls := self._fixed(term)) is not None and balls.size > 1:
            centre = np.array(balls, dtype=float)
            radius = sum(float(x.rad()) for x in balls.flat)
            return float(np.linalg.norm(centre, 2) + radius) if np.isfinite(centre).all() else INF
        return _absolute(self.range(term))[1] * math.sqrt(self._entries(term))

    def _linear_bound(self, term: T.Term, size: Callable[[T.Term], float]) -> float:
        """The rules that hold alike for a Lipschitz constant and for a moment, as `size`."""
        op, args = term.op, term.args
        if op in _CONTRACTIONS and not any(map(T.is_random, args[1:])):
            return size(args[0])
        if op in _LONG_NORMS or op is T.TRACE:
            return size(args[0]) * math.sqrt(self._entries(args[0]))
        if op in (T.ADD, T.SUB, T.BLOCKS):
            return sum(map(size, args))
        if op in (T.MAX, T.MIN):
            return sum(size(x) * math.sqrt(self._entries(term) / self._entries(x)) for x in args)
        if op is T.DIV and not T.is_random(args[1]):
            least = _absolute(self.range(args[1]))[0]
            return size(args[0]) / least if least else INF
        if op in (T.MUL, T.INNER, T.HADAMARD):
            for fixed, other in (args, args[::-1]):
                if not T.is_random(fixed):
                    spread = op is not T.MUL or other.is_scalar
                    norm = self._operator_norm(fixed) * math.sqrt(
                        min(self.scope.size(fixed.shape)) if spread else 1
                    )
                    return _times(norm, size(other))
        if op is T.SUM and self._count(term) < INF:
            return _times(self._count(term), size(args[3]))
        return INF

    def _deviation(self, symbol: T.Term) -> float:
        return math.sqrt(self._operator_norm(plain_law(symbol).args[1]))

    def _lipschitz(self, term: T.Term) -> float:
        if term.op is T.RANDOM:
            return self._deviation(term) if is_gaussian(term) else INF
        if term.op in _EXTREMES and self._count(term) < INF:
            return self.lipschitz(term.args[3])
        if term.op is T.LOG and term.is_scalar:
            exponents = _exponents(term.args[0])
            if exponents and all(self._count(t) < INF for t in term.args if t.op is T.SUM):
                return max(map(self.lipschitz, exponents))  # its gradient is a mixture of theirs
        if term.op in (T.COS, T.PHI):
            return self.lipschitz(term.args[0])
        return self._linear_bound(term, self.lipschitz)

    def _moment(self, term: T.Term, q: float) -> float:
        op, args = term.op, term.args
        if (balls := self._fixed(term)) is not None:
            return math.hypot(*(float(x.abs_upper()) for x in balls.flat))
        if q > 64:
            return INF
        if op is T.RANDOM:
            return self._moment_of_symbol(term, q)
        if op in (T.MUL, T.INNER, T.HADAMARD) and all(map(T.is_random, args)):
            return _times(self.moment(args[0], 2 * q), self.moment(args[1], 2 * q))
        if op is T.POW and (power := T.literal(args[1])) is not None and power > 0:
            defined = power.denominator == 1 or self.range(args[0])[0] >= 0
            size = self.moment(args[0], max(q * float(power), 2)) if defined else INF
            return _power((0, size), float(power))[1]
        if op is T.SQRT and term.is_scalar and self.range(args[0])[0] >= 0:
            return math.sqrt(self.moment(args[0], q))
        if op is T.DETERMINANT:
            n = self.scope.size(args[0].shape)[0]
            return _power((0, self.moment(args[0], q * n) / math.sqrt(n)), n)[1]
        if op in _EXTREMES:
            return _times(self._count(term) ** (1 / q), self.moment(args[3], q))
        if op is T.EXP and term.is_scalar and all(map(is_gaussian, random_symbols(term))):
            exponent = self.moment(args[0], 2) + q * _power((0, self.lipschitz(args[0])), 2)[1] / 2
            return math.exp(exponent) if exponent < 700 else INF
        return self._linear_bound(term, lambda part: self.moment(part, q))

    def _moment_of_symbol(self, symbol: T.Term, q: float) -> float:
        law = plain_law(symbol)
        if law.op not in _MOMENTS:
            return INF
        sizes = []
        for parameter in law.args:
            if (balls := self._fixed(parameter)) is not None:
                sizes.append(max(float(x.abs_upper()) for x in balls.flat))
            elif law.op in (T.EXPONENTIAL, T.GAMMA_LAW, T.STUDENT):
                return INF  # Their moments grow as a parameter shrinks.
            else:
                sizes.append(self.moment(parameter, q))
        return _MOMENTS[law.op](q, *sizes) * math.sqrt(self._entries(symbol))
