"""Convexity by composition rules. "No" means only that the rules do not show it.

"Convex" means that the points where the term is defined form a convex set, and that each entry of
the term is convex there. `holds` answers side conditions, such as λ ≥ 0, which never mention the
variable. One that mentions a bound index comes wrapped in `FOR_ALL`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache

from theorycheck import terms as T
from theorycheck.terms import Term
from theorycheck.terms.differentials import BILINEAR, LINEAR, LINEAR_IN

Holds = Callable[[Term], bool]

_NORMS = {T.L1, T.L2, T.L_INFINITY, T.FROBENIUS, T.MAX_ENTRY, T.COLUMN_SUM, T.ROW_SUM}
_NORMS |= {T.SPECTRAL, T.NUCLEAR, T.SIGMA_MAX, T.ABS}
# These grow with the size of each entry.
_MONOTONE_NORMS = _NORMS - {T.SPECTRAL, T.NUCLEAR, T.SIGMA_MAX}
# These only pick, arrange or add entries.
_REARRANGING = LINEAR - {T.SUB, T.NEG}


def squared_array(term: Term) -> Term | None:
    """The array u, if the term is spelt as the sum of the squares of its entries."""
    if term.op is T.POW and T.literal(term.args[1]) == 2:
        base = term.args[0]
        return base.args[0] if base.op in (T.L2, T.FROBENIUS, T.ABS) else base
    if not term.is_scalar:
        return None
    if term.op in (T.INNER, T.MUL) and term.args[0] in (term.args[1], term.args[1].T):
        return term.args[1] if term.op is T.MUL or term.args[0] is term.args[1] else None
    if term.op is T.TRACE and term.args[0].op is T.MUL:
        a, b = term.args[0].args
        return b if a is b.T or b is a.T else None
    return None


@lru_cache(maxsize=4096)
def degree(term: Term, x: Term) -> float:
    """A bound on the degree of a polynomial in the entries of x, and infinity for other terms."""
    op, args = term.op, term.args
    if x not in term.free:
        return 0
    if term is x:
        return 1
    if op is T.NAMED:
        return degree(args[0], x)
    if op in LINEAR:
        return max(degree(arg, x) for arg in args)
    if op in BILINEAR:
        return sum(degree(arg, x) for arg in args)
    if (inner := _linear_argument(term, x)) is not None:
        return degree(inner, x)
    if op is T.DIV and x not in args[1].free:
        return degree(args[0], x)
    if op in (T.POW, T.MATRIX_POWER) and (count := T.literal(args[1]) or 0) in range(1, 17):
        squared = squared_array(term)
        return float(count) * degree(args[0] if squared is None else squared, x)
    return float("inf")


def _linear_argument(term: Term, x: Term) -> Term | None:
    """The array that an entry is picked from, or the body of a finite sum or a table."""
    k = LINEAR_IN.get(term.op)
    if k is None:
        return None
    others = [arg for j, arg in enumerate(term.args) if j != k]
    still = all(x not in arg.free for arg in others) and T.INFINITY not in T.subterms(*others)
    return term.args[k] if still else None


class _Rules:
    """`bends(term, 1)` is convexity, and `bends(term, -1)` is concavity."""

    def __init__(self, x: Term, holds: Holds, positive: Collection[Term] = ()) -> None:
        self.x, self.holds = x, holds
        self.positive = positive
        """Affine arrays that have no negative entry in the region of interest."""

    def inside(self, term: Term) -> _Rules:
        """The rules for the body of an operator that may bind indices."""
        args = term.args
        if term.op is T.TABLE:
            ranges = [(args[0], T.as_term(1), args[2]), (args[1], T.as_term(1), args[3])]
        else:
            ranges = [(args[0], args[1], args[2])] if term.op.bound else []

        def holds(statement: Term) -> bool:
            for index, low, high in ranges:
                if index in statement.free:
                    statement = T.FOR_ALL(index, low, high, statement)
            return self.holds(statement)

        bound = {index for index, _, _ in ranges}
        return _Rules(self.x, holds, [u for u in self.positive if bound.isdisjoint(u.free)])

    def still(self, *terms: Term) -> bool:
        return all(self.x not in term.free for term in terms)

    def affine(self, term: Term) -> bool:
        return degree(term, self.x) <= 1

    def signed(self, constant: Term, sign: int) -> bool:
        value = T.literal(constant)
        if value is not None:
            return sign * value >= 0
        entries = T.for_every_entry(constant, lambda a: [a >= 0 if sign > 0 else a <= 0])
        return all(map(self.holds, entries))

    def nonnegative(self, term: Term) -> bool:
        op, args = term.op, term.args
        if self.still(term):
            return self.signed(term, 1)
        if op in _NORMS or _exponent(term) is not None or squared_array(term) is not None:
            return True
        if term in self.positive or (op is T.COMPONENT and args[0] in self.positive):
            return True
        if op is T.MAX:
            return any(map(self.nonnegative, args))
        return op in (T.ADD, T.MUL, T.DIV) and all(map(self.nonnegative, args))

    def bends(self, term: Term, way: int) -> bool:
        return (
            self.affine(term)
            or self._combination(term, way)
            or (self._convex_atom(term) if way > 0 else self._concave_atom(term))
            or (degree(term, self.x) == 2 and self._quadratic(term, way))
        )

    def _combination(self, term: Term, way: int) -> bool:
        op, args = term.op, term.args
        if op is T.NAMED:
            return self.bends(args[0], way)
        if op in _REARRANGING:
            return all(self.bends(arg, way) for arg in args)
        if op is T.NEG:
            return self.bends(args[0], -way)
        if op is T.SUB:
            return self.bends(args[0], way) and self.bends(args[1], -way)
        if (inner := _linear_argument(term, self.x)) is not None:
            return self.inside(term).bends(inner, way)
        if op is (T.MAX if way > 0 else T.MIN):
            return all(self.bends(arg, way) for arg in args)
        if op is (T.MAX_OVER if way > 0 else T.MIN_OVER) and self.still(*args[1:3]):
            return self.inside(term).bends(args[3], way)
        if op in BILINEAR or op is T.DIV:
            for moving, weight in [args] if op is T.DIV else [args, args[::-1]]:
                if self.still(weight):
                    return any(
                        self.bends(moving, way * sign) and self.signed(weight, sign)
                        for sign in (1, -1)
                    )
        if op is T.DIV and self.still(args[0]):
            return self._convex_power(args[1], T.as_term(-1)) and self.signed(args[0], way)
        return False

    def _magnitude(self, term: Term) -> bool:
        """Whether the absolute value of each entry is convex."""
        return self.affine(term) or (self.nonnegative(term) and self.bends(term, 1))

    def _convex_atom(self, term: Term) -> bool:
        op, args = term.op, term.args
        if (squared := squared_array(term)) is not None:
            return self._magnitude(squared)
        if (exponent := _exponent(term)) is not None:
            return self.bends(exponent, 1)
        if op in _MONOTONE_NORMS or op is T.COSH:
            return self._magnitude(args[0])
        if op in _NORMS or op is T.LAMBDA_MAX:
            return self.affine(args[0])
        if op is T.LQ:
            return self.still(args[1]) and self._magnitude(args[0]) and self.holds(args[1] >= 1)
        if op is T.LOG:
            return self._log_convex(args[0])
        if op is T.SQRT:
            return self._sum_of_squares(args[0])
        if op is T.POW and self.still(args[1]):
            return self._convex_power(*args)
        if op is T.MUL:
            return self._entropy(*args) or self._entropy(*args[::-1])
        return op is T.APPLY and self._assumed(term, "convex")

    def _convex_power(self, base: Term, exponent: Term) -> bool:
        value = T.literal(exponent)
        if value is None:
            return self.nonnegative(base) and self.bends(base, 1) and self.holds(exponent >= 1)
        if value < 0:
            return self.bends(base, -1) and (value.denominator != 1 or self.nonnegative(base))
        # An odd power of an affine term is defined, and concave, where that is negative.
        odd = value % 2 == 1
        return value >= 1 and self._magnitude(base) and (not odd or self.nonnegative(base))

    def _entropy(self, u: Term, logarithm: Term) -> bool:
        """u log(u) or u log(u / c), for an affine u and a positive c."""
        if logarithm.op is not T.LOG or not u.is_scalar or not self.affine(u):
            return False
        inner = logarithm.args[0]
        if inner.op is T.DIV and self.still(inner.args[1]):
            return inner.args[0] is u and self.signed(inner.args[1], 1)
        return inner is u

    def _concave_atom(self, term: Term) -> bool:
        op, args = term.op, term.args
        if op is T.LOG and args[0].op is T.PHI:
            return self.bends(args[0].args[0], -1)
        if op is T.LOG and args[0].op is T.DIV and self.still(args[0].args[0]):
            return self._log_convex(args[0].args[1])
        if op in (T.LOG, T.SQRT):
            return self.bends(args[0], -1)
        if op is T.POW and 0 < (T.literal(args[1]) or 0) < 1:
            return self.bends(args[0], -1)
        if op is T.LAMBDA_MIN:
            return self.affine(args[0])
        return op is T.APPLY and self._assumed(term, "concave")

    def _assumed(self, term: Term, name: str) -> bool:
        f, point = term.args
        return term.data == 0 and self.affine(point) and self.holds(T.HAS_PROPERTY(f, data=name))

    def _positive_mixture(self, term: Term, part: Callable[[_Rules, Term], bool]) -> bool:
        """Whether the term adds up constants and parts, all with nonnegative weights."""
        op, args = term.op, term.args
        if self.still(term):
            return self.signed(term, 1)
        if part(self, term):
            return True
        if op is T.SUM and (body := _linear_argument(term, self.x)) is not None:
            return self.inside(term)._positive_mixture(body, part)
        scaled = (op is T.MUL and any(map(self.still, args))) or (
            op is T.DIV and self.still(args[1])
        )
        return (op is T.ADD or scaled) and all(self._positive_mixture(a, part) for a in args)

    def _log_convex(self, term: Term) -> bool:
        def part(rules: _Rules, term: Term) -> bool:
            exponent = _exponent(term)
            if exponent is not None:
                return rules.bends(exponent, 1)
            return term.op is T.COSH and rules.affine(term.args[0])

        return self._positive_mixture(term, part)

    def _sum_of_squares(self, term: Term) -> bool:
        def part(rules: _Rules, term: Term) -> bool:
            squared = squared_array(term)
            return squared is not None and rules._magnitude(squared)

        return self._positive_mixture(term, part)

    def _quadratic(self, term: Term, way: int) -> bool:
        if not (term.is_scalar and self.x.is_vector):
            return False
        curvature = self._middle(term)
        if curvature is None:
            origin = T.as_term(0) if self.x.is_scalar else T.zeros(self.x.shape)
            curvature = T.HESSIAN(self.x, term, origin)
        if curvature.is_scalar:
            return self.signed(curvature, way)
        above = T.SUCCEQ if way > 0 else T.PRECEQ
        options = (curvature, curvature + curvature.T)
        return any(self.holds(above(option, T.zeros(option.shape))) for option in options)

    def _middle(self, term: Term) -> Term | None:
        """Q, if the term is uᵀQu or ⟨u, Qu⟩ for an affine u."""
        if term.op not in (T.MUL, T.INNER):
            return None
        left, right = term.args
        if term.op is T.MUL and left.op is T.MUL and left.args[0] is right.T:
            middle = left.args[1]
        elif right.op is T.MUL and left is (right.args[1].T if term.op is T.MUL else right.args[1]):
            middle = right.args[0]
        else:
            return None
        return middle if self.still(middle) else None

    def convex_set(self, constraint: Term) -> bool:
        constraint = T.oriented(constraint)
        op, args = constraint.op, constraint.args
        if self.still(constraint):
            return True
        if op is T.AND:
            return all(map(self.convex_set, args))
        if op is T.FOR_ALL:
            return self.still(*args[1:3]) and self.inside(constraint).convex_set(args[3])
        if op in (T.LE, T.LT):
            return self.bends(args[0], 1) and self.bends(args[1], -1)
        return op in (T.EQ, T.PRECEQ, T.PREC, T.SYMMETRIC) and all(map(self.affine, args))


def _exponent(term: Term) -> Term | None:
    if term.op is T.EXP or (term.op is T.POW and term.args[0] is T.EULER):
        return term.args[-1]
    return None


def _nonnegative_on(constraint: Term, x: Term) -> Iterator[Term]:
    for part in T.conjuncts(constraint):
        whole = part.op is T.FOR_ALL and x.is_vector and T.literal(part.args[1]) == 1
        whole = whole and part.args[2] is T.dim_term(x.shape.rows)
        bound = T.oriented(part.args[3] if whole else part)
        if bound.op in (T.LE, T.LT) and T.literal(bound.args[0]) is not None:
            floor, u = bound.args
            if (T.literal(floor) or 0) >= 0 and degree(u, x) == 1:
                yield from [x] * (u is x[part.args[0]]) if whole else [u]


def is_convex(term: Term, x: Term, holds: Holds, within: Term = T.TRUE) -> bool:
    """At least on a convex set that contains all the points at which `within` holds."""
    return _Rules(x, holds, list(_nonnegative_on(within, x))).bends(term, 1)


def is_convex_set(constraint: Term, x: Term, holds: Holds) -> bool:
    """Whether the values of x at which the statement is defined and true form a convex set."""
    return _Rules(x, holds).convex_set(constraint)
