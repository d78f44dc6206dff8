"""Rational functions in lowest terms, and in irreducible factors, by FLINT.

Every part that is not a sum, a product or an integer power counts as a variable of its own, so no
function is rewritten. A rational function too large to multiply out raises `OutOfBudget`.
"""

from __future__ import annotations

from functools import lru_cache

import sympy as sp
from flint import fmpz_mpoly, fmpz_mpoly_ctx

from theorycheck.budget import OutOfBudget

LARGEST_PRODUCT = 200_000
MOST_TERMS = 5_000
HIGHEST_POWER = 1_000

Quotient = tuple[fmpz_mpoly, fmpz_mpoly]


def generators(e: sp.Expr) -> set[sp.Expr]:
    """The parts that `e` is a rational function of."""
    if e.is_Add or e.is_Mul:
        return set().union(*map(generators, e.args))
    if e.is_Pow and e.exp.is_Integer and abs(e.exp) <= HIGHEST_POWER:
        return generators(e.base)
    return set() if e.is_Rational else {e}


def _times(a: fmpz_mpoly, b: fmpz_mpoly) -> fmpz_mpoly:
    if len(a) * len(b) > LARGEST_PRODUCT:
        raise OutOfBudget
    return a * b


def _raised(a: fmpz_mpoly, k: int) -> fmpz_mpoly:
    if k <= 1 or len(a) <= 1:
        return a**k
    half = _raised(a, k // 2)
    return _times(_times(half, half), a ** (k % 2))


def _lowest_terms(top: fmpz_mpoly, bottom: fmpz_mpoly) -> Quotient:
    if bottom == 0:
        raise ZeroDivisionError
    common = top.gcd(bottom) * (1 if bottom.leading_coefficient() > 0 else -1)
    return top / common, bottom / common


class _Field:
    """The rational functions in the generators of one expression."""

    def __init__(self, e: sp.Expr) -> None:
        self.parts = list(sp.ordered(generators(e)))
        self.ring = fmpz_mpoly_ctx.get(("x", max(len(self.parts), 1)))
        self.variables = dict(zip(self.parts, self.ring.gens(), strict=False))

    def quotient(self, e: sp.Expr) -> Quotient:
        one = self.ring.constant(1)
        if e in self.variables:
            return self.variables[e], one
        if e.is_Rational:
            return e.p * one, e.q * one
        if e.is_Pow:
            top, bottom = (_raised(side, abs(int(e.exp))) for side in self.quotient(e.base))
            return (top, bottom) if e.exp > 0 else _lowest_terms(bottom, top)
        top, bottom = one * int(e.is_Mul), one
        for above, below in map(self.quotient, e.args):
            if e.is_Mul:
                top, bottom = _times(top, above), _times(bottom, below)
            else:
                common = bottom.gcd(below)
                top = _times(top, below / common) + _times(above, bottom / common)
                bottom = _times(bottom, below / common)
        return _lowest_terms(top, bottom)

    def expression(self, polynomial: fmpz_mpoly) -> sp.Expr:
        if len(polynomial) > MOST_TERMS:
            raise OutOfBudget
        return sp.Add(
            *(
                sp.Mul(int(c), *(x ** int(k) for x, k in zip(self.parts, ks, strict=False) if k))
                for ks, c in polynomial.terms()
            )
        )

    def primitive(self, polynomial: fmpz_mpoly) -> list[tuple[sp.Expr, int]]:
        """Its common monomial, and the rest."""
        common = polynomial.term_content()
        if all(c < 0 for c in polynomial.coeffs()):
            common = -common
        return [(self.expression(part), 1) for part in (common, polynomial / common)]

    def irreducible(self, polynomial: fmpz_mpoly) -> list[tuple[sp.Expr, int]]:
        constant, factors = polynomial.factor()
        return [(sp.Integer(int(constant)), 1), *((self.expression(f), int(k)) for f, k in factors)]


def _in_factors(e: sp.Expr, fully: bool) -> sp.Expr:
    field = _Field(e)
    try:
        top, bottom = field.quotient(e)
    except ZeroDivisionError:
        return sp.nan
    if top == 0:
        return sp.S.Zero
    split = field.irreducible if fully else field.primitive
    return sp.Mul(*(f**k for f, k in split(top)), *(f**-k for f, k in split(bottom)))


def cancelled(e: sp.Expr) -> sp.Expr:
    """One fraction in lowest terms."""
    return _in_factors(e, fully=False)


@lru_cache(maxsize=5_000)
def factored(e: sp.Expr) -> sp.Expr:
    """A product of powers of irreducible polynomials."""
    return _in_factors(e, fully=True)
