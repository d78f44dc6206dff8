"""What the form of a term says about how it depends on one symbol."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from theorycheck import terms as T
from theorycheck.claims import Claim

NORMS = frozenset(
    {
        *(T.ABS, T.L1, T.L2, T.LQ, T.L_INFINITY, T.FROBENIUS, T.MAX_ENTRY, T.ROW_SUM),
        *(T.COLUMN_SUM, T.SPECTRAL, T.NUCLEAR, T.SIGMA_MAX),
    }
)
SPECTRA = frozenset({T.EIGENVALUE, T.LAMBDA_MAX, T.LAMBDA_MIN, T.SINGULAR_VALUE, T.SIGMA_MIN})
LINEAR = frozenset(
    {
        *(T.NEG, T.TRANSPOSE, T.TRACE, T.DIAG, T.DIAGONAL, T.VEC),
        *(T.COMPONENT, T.ENTRY, T.ROW, T.COLUMN, T.MEMBER),
    }
)
"""Linear in the first argument."""
STRICT = frozenset({T.LT, T.GT, T.PREC, T.SUCC, T.NE})
PRODUCTS = frozenset({T.MUL, T.INNER, T.HADAMARD, T.KRONECKER})
_DEGREES = {T.SQRT: Fraction(1, 2), T.INVERSE: Fraction(-1)}
_DEGREES |= dict.fromkeys((T.L0, T.RANK, T.SIGN), Fraction(0))
NONNEGATIVE = NORMS | {T.L0, T.RANK, T.SQRT, T.EXP, T.SIGMA_MIN, T.SINGULAR_VALUE, T.FACTORIAL}


def is_about_any_law(claim: Claim) -> bool:
    return bool(T.unspecified(claim.statement, *claim.hypotheses))


def is_zero(term: T.Term) -> bool:
    return term.op is T.ZEROS or T.literal(term) == 0


def is_affine(term: T.Term, symbol: T.Term) -> bool:
    if term is symbol or symbol not in term.free:
        return True
    uses = [k for k, arg in enumerate(term.args) if symbol in arg.free]
    allowed = (
        term.op in (T.ADD, T.SUB, T.BLOCKS)
        or (term.op in PRODUCTS and len(uses) == 1)
        or ((term.op in LINEAR or term.op is T.DIV) and uses == [0])
        or (term.op in (T.SUM, T.TABLE) and uses == [len(term.args) - 1])
    )
    return allowed and all(is_affine(term.args[k], symbol) for k in uses)


def degree(term: T.Term, symbol: T.Term) -> Fraction | None:
    """The d for which scaling the symbol by any t > 0 scales the term by t^d, if there is one."""
    if term is symbol or symbol not in term.free:
        return Fraction(term is symbol)
    op, degrees = term.op, [degree(arg, symbol) for arg in term.args]
    known = [d for d in degrees if d is not None]
    if len(known) < len(degrees):
        return None
    alone = not any(symbol in arg.free for arg in term.args[1:])
    if op in (T.ADD, T.SUB, T.MAX, T.MIN, T.BLOCKS) or op in T.RELATIONS:
        found = {d for d, arg in zip(known, term.args, strict=True) if not is_zero(arg)}
        return found.pop() if len(found) == 1 else None
    if op in PRODUCTS or op is T.DIV:
        return known[0] - known[1] if op is T.DIV else known[0] + known[1]
    if op in (T.SUM, T.MAX_OVER, T.MIN_OVER, T.TABLE, T.FOR_ALL):
        return known[-1]
    if op in (T.POW, T.MATRIX_POWER):
        exponent = T.literal(term.args[1])
        return None if exponent is None else known[0] * exponent
    if alone and (op in NORMS or op in SPECTRA or op in LINEAR or op is T.SYMMETRIC):
        return known[0]
    factor = _DEGREES.get(op)
    return None if factor is None else known[0] * factor


def sign(term: T.Term, known: Mapping[T.Term, int]) -> int:
    """1 if a scalar is never negative, -1 if never positive, and 0 if its form cannot tell."""
    if (value := T.literal(term)) is not None:
        return 1 if value >= 0 else -1
    if term in known:
        return known[term]
    op, args = term.op, term.args
    if (
        op in NONNEGATIVE
        or op in (T.PROBABILITY, T.VARIANCE)
        or term in (T.PI, T.EULER)
        or is_natural(term)
    ):
        return 1
    if op in (T.MUL, T.INNER) and (args[0] is args[1] or args[0] is args[1].T):
        return int(term.is_scalar)
    if op in (T.MUL, T.DIV):
        return sign(args[0], known) * sign(args[1], known)
    if op in (T.ADD, T.SUB, T.MAX, T.MIN):
        first, second = sign(args[0], known), sign(args[1], known)
        if op is T.SUB and is_natural(args[0]) and T.literal(args[1]) == 1:
            return 1
        return first if first == (-second if op is T.SUB else second) else 0
    if op is T.POW:
        exponent = T.literal(args[1])
        return int(sign(args[0], known) == 1 or (exponent is not None and exponent % 2 != 1))
    if op in (T.NEG, T.SUM, T.MAX_OVER, T.MIN_OVER, T.MEAN):
        return sign(args[-1], known) * (-1 if op is T.NEG else 1)
    return int(op is T.LOG and T.is_whole(args[0]))


def is_natural(term: T.Term) -> bool:
    return term.op is T.SYMBOL and term.data.sort == "natural"


def is_integer(symbol: T.Term) -> bool:
    return symbol.op is T.SYMBOL and symbol.data.sort != "real"


def has_any(term: T.Term, operators: frozenset[T.Operator] | set[T.Operator]) -> bool:
    return any(part.op in operators for part in T.subterms(term))
