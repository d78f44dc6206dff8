"""Exact derivatives, by one table of rules for directional derivatives.

`differential(f, x, d)` is a term for the derivative of f(x + t d) at t = 0. Where f is defined,
that term is defined only if every operator on the way is differentiable: the rule for |x| divides
by |x|. A missing rule is reported, and never taken for zero.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from theorycheck import terms as T
from theorycheck.terms import Term


class NoDerivative(Exception):
    """There is no rule for an operator that depends on the variable."""


Rule = Callable[..., Term]
"""(term, *arguments, *their differentials) -> differential"""


def _over_entries(term: Term, entry: Callable[..., Term], *arrays: Term) -> Term:
    if term.is_scalar:
        return entry(*arrays)
    return T.table(term.shape, lambda i, j: entry(*(T.entry_of(a, i, j) for a in arrays)), *arrays)


def _unless_zero(x: Term) -> Term:
    """0, except that it is undefined where x is 0."""
    return 0 / x


SLOPES: dict[T.Operator, Callable[[Term], Term]] = {
    T.ABS: lambda x: x / abs(x),
    T.SIGN: _unless_zero,
    T.SQRT: lambda x: 1 / (2 * T.SQRT(x)),
    T.EXP: T.EXP,
    T.LOG: lambda x: 1 / x,
    T.SIN: T.COS,
    T.COS: lambda x: -T.SIN(x),
    T.TAN: lambda x: 1 / T.COS(x) ** 2,
    T.ARCSIN: lambda x: 1 / T.SQRT(1 - x**2),
    T.ARCCOS: lambda x: -1 / T.SQRT(1 - x**2),
    T.ARCTAN: lambda x: 1 / (1 + x**2),
    T.SINH: T.COSH,
    T.COSH: T.SINH,
    T.TANH: lambda x: 1 / T.COSH(x) ** 2,
    T.ARSINH: lambda x: 1 / T.SQRT(x**2 + 1),
    T.ARCOSH: lambda x: 1 / T.SQRT(x**2 - 1),
    T.ARTANH: lambda x: 1 / (1 - x**2),
    T.GAMMA: lambda x: T.GAMMA(x) * T.DIGAMMA(x),
    T.PHI: lambda x: T.EXP(-(x**2) / 2) / T.SQRT(2 * T.PI),
}


def _chain_rule(slope: Callable[[Term], Term]) -> Rule:
    return lambda term, x, dx: _over_entries(term, lambda a, da: slope(a) * da, x, dx)


def _extreme(term: Term, a: Term, b: Term, da: Term, db: Term) -> Term:
    def entry(a: Term, b: Term, da: Term, db: Term) -> Term:
        gap = (a - b) / abs(a - b) * (da - db)
        return (da + db + gap if term.op is T.MAX else da + db - gap) / 2

    return _over_entries(term, entry, a, b, da, db)


def _one_norm(term: Term, x: Term, dx: Term) -> Term:
    return T.INNER(_over_entries(x, SLOPES[T.ABS], x), dx)


def _euclidean(term: Term, x: Term, dx: Term) -> Term:
    return T.INNER(x, dx) / term


def _application(term: Term, x: Term, dx: Term) -> Term:
    higher = T.APPLY(term.args[0], x, data=term.data + 1)
    return T.INNER(higher, dx) if term.data == 0 and not x.is_scalar else higher * dx


RULES: dict[T.Operator, Rule] = {
    **{op: _chain_rule(slope) for op, slope in SLOPES.items()},
    T.MAX: _extreme,
    T.MIN: _extreme,
    T.INVERSE: lambda term, a, da: -(term * da * term),
    T.DETERMINANT: lambda term, a, da: term * T.TRACE(a**-1 * da),
    T.L1: _one_norm,
    T.L2: _euclidean,
    T.FROBENIUS: _euclidean,
}

LINEAR = {T.ADD, T.SUB, T.NEG, T.TRANSPOSE, T.TRACE, T.DIAG, T.DIAGONAL, T.VEC, T.BLOCKS}
BILINEAR = {T.MUL, T.HADAMARD, T.KRONECKER, T.INNER}
# Linear in one argument, provided that the others stay still.
LINEAR_IN = {T.COMPONENT: 0, T.ENTRY: 0, T.ROW: 0, T.COLUMN: 0, T.MEMBER: 0, T.SUM: 3, T.TABLE: 4}


class _Differential:
    def __init__(self, x: Term, direction: Term) -> None:
        self.x, self.direction = x, direction
        self._done: dict[Term, Term] = {x: direction}

    def __call__(self, term: Term) -> Term:
        if self.x not in term.free:
            return T.as_term(0) if term.is_scalar else T.zeros(term.shape)
        if term not in self._done:
            self._done[term] = self._of(term)
        return self._done[term]

    def _moves(self, term: Term) -> bool:
        return self.x in term.free

    def _of(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op is T.NAMED:
            return self(args[0])
        if op in (T.DERIVATIVE, T.HESSIAN):
            return self(computed(term))
        if op in (T.ADD, T.SUB) and not self._moves(args[1]):
            return self(args[0])
        if op in LINEAR:
            return term.with_args(map(self, args))
        if op in BILINEAR:
            a, b = args
            parts = [op(self(a), b)] * self._moves(a) + [op(a, self(b))] * self._moves(b)
            return parts[0] + parts[1] if len(parts) == 2 else parts[0]
        if op in LINEAR_IN:
            return self._in_one_argument(term, LINEAR_IN[op])
        if op is T.DIV:
            top, bottom = args
            return (self(top) - term * self(bottom) if self._moves(bottom) else self(top)) / bottom
        if op is T.POW:
            return self._power(term, *args)
        if op is T.MATRIX_POWER:
            return self(_as_product(*args))
        if op is T.PRODUCT:
            index, low, high, body = args
            return term * self._in_one_argument(T.SUM(index, low, high, T.LOG(abs(body))), 3)
        if op is T.APPLY:
            return _application(term, args[1], self(args[1]))
        if op not in RULES:
            raise NoDerivative(f"there is no rule to differentiate the {op.name} {term}")
        return RULES[op](term, *args, *map(self, args))

    def _in_one_argument(self, term: Term, k: int) -> Term:
        others = [arg for j, arg in enumerate(term.args) if j != k and j not in term.op.bound]
        if any(map(self._moves, others)) or T.INFINITY in T.subterms(*others):
            raise NoDerivative(f"{term} cannot be differentiated term by term")
        args = list(term.args)
        for j in term.op.bound:
            if args[j] in self.direction.free:
                renamed = T.fresh_like(args[j], term, self.direction)
                args[k], args[j] = T.substitute(args[k], {args[j]: renamed}), renamed
        args[k] = self(args[k])
        return term.with_args(args)

    def _power(self, term: Term, base: Term, exponent: Term) -> Term:
        if self._moves(exponent):
            return term * self(exponent if base is T.EULER else exponent * T.LOG(base))
        value = T.literal(exponent)
        if base.op in (T.L2, T.FROBENIUS) and value is not None and value >= 2:
            # Smooth at 0 too, where the norm itself is not.
            inner = T.INNER(base.args[0], self(base.args[0]))
            return exponent * inner if value == 2 else exponent * base ** (value - 2) * inner
        if value == 0:
            return 0 * self(base)
        return exponent * base ** (exponent - 1 if value is None else value - 1) * self(base)


def _as_product(a: Term, exponent: Term) -> Term:
    count = T.literal(exponent)
    if count is None or count.denominator != 1 or not 0 < abs(count) <= 16:
        raise NoDerivative(f"there is no rule to differentiate the power {exponent} of a matrix")
    factor = a if count > 0 else T.INVERSE(a)
    result = factor
    for _ in range(int(abs(count)) - 1):
        result = result * factor
    return result


def differential(term: Term, x: Term, direction: Term) -> Term:
    return _Differential(x, direction)(term)


def _unit(x: Term, i: Term, j: Term) -> Term:
    rows, cols = map(T.dim_term, x.shape)
    return T.BASIS(rows, i) if x.is_vector else T.BASIS(rows, i) * T.BASIS(cols, j).T


@lru_cache(maxsize=256)
def computed(term: Term) -> Term:
    """A derivative or a Hessian as a term without that operator, entry by entry."""
    x, body, point = term.args
    if x.is_scalar:
        result = differential(body, x, T.as_term(1))
        if term.op is T.HESSIAN:
            result = differential(result, x, T.as_term(1))
    elif term.op is T.DERIVATIVE:
        result = T.table(x.shape, lambda i, j: differential(body, x, _unit(x, i, j)), term)
    else:

        def second(i: Term, j: Term) -> Term:
            return differential(differential(body, x, _unit(x, i, i)), x, _unit(x, j, j))

        result = T.table(term.shape, second, term)
    return result if point is x else T.substitute(result, {x: point})
