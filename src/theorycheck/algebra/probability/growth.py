"""Whether a mean exists, judged from the form of a term.

The *weight* of a quantity is a number w such that its moments of every order below 1/w are finite.
By Hölder's inequality the weights of factors add up, and a mean exists if the weight is below 1.
The moments of unspecified laws exist by the meaning of a claim.
"""

from __future__ import annotations

from collections.abc import Callable

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra.definite import is_semidefinite
from theorycheck.algebra.inverses import monic
from theorycheck.algebra.probability.setting import Setting, Stuck, entry_law, randoms, untransposed
from theorycheck.algebra.statements import holds
from theorycheck.algebra.words import ZERO, Combination
from theorycheck.terms import Term

BOUNDED_LAWS = {T.UNIFORM, T.BERNOULLI, T.BINOMIAL_LAW, T.RADEMACHER, T.BETA}
_BOUNDED = {T.INDICATOR, T.SIGN, T.SIN, T.COS, T.TANH, T.PHI, T.ARCTAN, T.ARCSIN, T.ARCCOS}
_BOUNDED |= {T.RANK, T.L0, T.CDF, T.SURVIVAL}
_PRODUCTS = {T.MUL, T.INNER, T.HADAMARD, T.KRONECKER}
_LIKE_A_NORM = {T.ADD, T.SUB, T.NEG, T.TRANSPOSE, T.TRACE, T.DIAG, T.DIAGONAL, T.VEC, T.BLOCKS}
_LIKE_A_NORM |= {T.ABS, T.MAX, T.MIN, T.FLOOR, T.CEILING, T.ARSINH, T.TABLE}
_LIKE_A_NORM |= {T.COMPONENT, T.ENTRY, T.ROW, T.COLUMN, T.MEMBER}
_LIKE_A_NORM |= {T.L1, T.L2, T.L_INFINITY, T.FROBENIUS, T.MAX_ENTRY, T.ROW_SUM, T.COLUMN_SUM}
_LIKE_A_NORM |= {T.SPECTRAL, T.NUCLEAR, T.SINGULAR_VALUE, T.SIGMA_MAX, T.SIGMA_MIN}
_LIKE_A_NORM |= {T.EIGENVALUE, T.LAMBDA_MAX, T.LAMBDA_MIN}


def is_integrable(setting: Setting, e: sp.Expr) -> bool:
    return has_finite_mean(setting, setting.algebra.term(e))


def has_finite_mean(setting: Setting, term: Term) -> bool:
    weight = setting.attempt(_weight, setting, term)
    return weight is not None and setting.algebra.is_positive(1 - weight)


def has_all_moments(setting: Setting, term: Term) -> bool:
    is_named = all(map(T.has_named_law, randoms(term)))
    return is_named and setting.attempt(_weight, setting, term) == 0


def is_vouched_for(setting: Setting, average: Term) -> bool:
    """Whether a mean exists, given only the claim's own moments and the assumed ranges."""
    if average in setting.stated:
        return True
    weight = setting.attempt(_growth, setting, average.args[0], _weight_as_stated)
    return weight is not None and setting.algebra.is_nonnegative(1 - weight)


def _weight_as_stated(setting: Setting, term: Term) -> sp.Expr:
    """For an unspecified law, the moment of order 1/weight is finite too."""
    if all(map(T.has_named_law, randoms(term))):
        return 2 * _weight_of_other(setting, term)
    if term.op is not T.RANDOM or not (term.is_scalar or term.args[0].data.iid == "entries"):
        raise Stuck
    algebra, first = setting.algebra, T.entry_of(term, T.as_term(1), T.as_term(1))
    parts = T.subterms(*algebra.assumed)
    sides = [side for part in parts if part.op in T.RELATIONS for side in part.args]
    ends = [s for s in sides if s.is_scalar and not T.is_random(s)]

    def is_below(sign: int, end: Term) -> bool:
        bounds = T.for_every_entry(term, lambda entry: iter([sign * entry <= end]))
        return all(holds(algebra, bound) for bound in bounds)

    if all(any(is_below(sign, c) for s in ends for c in (s, -s)) for sign in (1, -1)):
        return ZERO
    entry = algebra.scalar(first)
    bodies = sorted((m.args[0] for m in setting.stated if m.is_scalar), key=Term.latex)
    powers = (algebra.scalar(body).as_base_exp() for body in bodies)
    orders = [k for base, k in powers if base in (entry, sp.Abs(entry)) and k.is_Rational and k > 0]
    if not orders:
        raise Stuck
    return 1 / max(orders)


def gram_of(setting: Setting, form: Combination) -> tuple[Term, T.Dim, T.Dim] | None:
    """(X, n, p) if a p×p matrix is a multiple of XᵀX or XXᵀ, for X with i.i.d. named entries."""
    scale, unit = monic(setting.algebra, form)
    word = unit.leading()[0] if len(unit) == 1 else ()
    if len(word) != 2 or word[0].T is not word[1] or setting.symbols(scale):
        return None
    x = untransposed(word[0])
    if x.op is not T.RANDOM or x.args[0].op is not T.IID or T.is_random(x.args[0]):
        return None
    return (x, *word[1].term.shape) if setting.algebra.is_nonzero(scale) else None


def _growth(setting: Setting, term: Term, other: Callable[[Setting, Term], sp.Expr]) -> sp.Expr:
    """The rules that weights share with degrees of polynomial growth; `other` has the rest."""

    def of(part: Term) -> sp.Expr:
        return _growth(setting, part, other)

    op, args = term.op, term.args
    if not T.is_random(term) or op in _BOUNDED:
        return ZERO
    if op in _PRODUCTS:
        return of(args[0]) + of(args[1])
    if op in _LIKE_A_NORM:
        return sp.Max(*map(of, args))
    if op is T.CASES:
        return sp.Max(*map(of, args[1:]))
    if op is T.SQRT:
        return of(args[0]) / 2
    if op in (T.DIV, T.LQ) and not T.is_random(args[1]):
        return of(args[0])
    if op in (T.POW, T.MATRIX_POWER) and not T.is_random(args[1]):
        power = setting.algebra.scalar(args[1])
        if setting.algebra.is_nonnegative(power):
            return power * of(args[0])
    if op in (T.SUM, T.MAX_OVER, T.MIN_OVER) and _has_fixed_range(term):
        return of(args[3])
    return other(setting, term)


def _has_fixed_range(term: Term) -> bool:
    ends = term.args[1:3]
    return not randoms(*ends) and T.INFINITY not in T.subterms(*ends)


def _degree_of_other(setting: Setting, term: Term) -> sp.Expr:
    if term.op is T.RANDOM and not T.is_random(term.args[0]):
        if entry_law(term).op is T.NORMAL:
            return sp.S.One
        if entry_law(term).op in BOUNDED_LAWS:
            return ZERO
    raise Stuck


def _weight(setting: Setting, term: Term) -> sp.Expr:
    return _growth(setting, term, _weight_of_other)


def _weight_of_other(setting: Setting, term: Term) -> sp.Expr:
    algebra, op, args = setting.algebra, term.op, term.args
    if op is T.CONDITIONAL_MEAN:
        return _weight(setting, args[0])
    if not any(map(T.has_named_law, randoms(term))):
        return ZERO
    if op is T.RANDOM:
        return _weight_of_law(setting, entry_law(term))
    if op is T.DIV and _stays_off_zero(setting, args[1]):
        return _weight(setting, args[0])
    if op in (T.DIV, T.POW) and (radial := setting.attempt(_weight_near_zero, setting, term)):
        return radial
    if op is T.LOG and _stays_off_zero(setting, args[0]):
        return 0 * _weight(setting, args[0])
    if op is T.EXP or (op is T.POW and not T.is_random(args[0])) or op in (T.COSH, T.SINH):
        exponent = algebra.scalar(args[-1])
        moving = setting.fixed_and_moving(exponent, randoms(term))[1]
        if op is T.EXP and algebra.is_nonnegative(-moving):
            return ZERO
        if algebra.is_positive(2 - _growth(setting, args[-1], _degree_of_other)):
            return ZERO
    if op is T.DETERMINANT:
        return term.args[0].shape.rows * _weight(setting, args[0])
    if op is T.PRODUCT and _has_fixed_range(term) and _weight(setting, args[3]) == 0:
        return ZERO
    if op is T.INVERSE:
        return _weight_of_inverse(setting, algebra.matrix(args[0]))
    if op is T.APPLY:
        for fact in algebra.assumed:
            is_own = fact.op is T.HAS_PROPERTY and fact.args[0] is args[0]
            if is_own and term.data < 2 and fact.data in ("Lipschitz", "smooth"):
                return (1 + (fact.data == "smooth") - term.data) * _weight(setting, args[1])
    raise Stuck


def _weight_near_zero(setting: Setting, term: Term) -> sp.Expr | None:
    """Of a quotient by a power of the length of a Gaussian vector with a density."""
    algebra, is_quotient = setting.algebra, term.op is T.DIV
    below = algebra.scalar(term.args[1]) if is_quotient else 1 / algebra.scalar(term)
    base, k = setting.factor_and_rest(below, setting.symbols(below))[1].as_base_exp()
    for x in setting.symbols(below):
        law = entry_law(x)
        if not x.is_vector or law.op is not T.NORMAL or T.is_random(law) or not k.is_Rational:
            continue
        has_density = holds(algebra, T.SUCC(law.args[1], T.zeros(law.args[1].shape)))
        if k > 0 and base == algebra.scalar(x.T * x) and has_density:
            return 2 * k / x.shape.rows + (_weight(setting, term.args[0]) if is_quotient else 0)
    return None


def _weight_of_law(setting: Setting, law: Term) -> sp.Expr:
    if law.op in (T.STUDENT, T.EXPONENTIAL, T.GAMMA_LAW) and T.is_random(law.args[-1]):
        raise Stuck
    if law.op is T.STUDENT:
        return 1 / setting.algebra.scalar(law.args[0])
    return sp.Max(ZERO, *(_weight(setting, parameter) for parameter in law.args))


def _stays_off_zero(setting: Setting, term: Term) -> bool:
    """Whether a scalar is above a positive constant."""
    algebra = setting.algebra
    if term.op is T.SQRT or (term.op is T.POW and (T.literal(term.args[1]) or 0) > 0):
        return _stays_off_zero(setting, term.args[0])
    fixed, moving = setting.fixed_and_moving(algebra.scalar(term), randoms(term))
    return algebra.is_positive(fixed) and algebra.is_nonnegative(moving)


def _weight_of_inverse(setting: Setting, form: Combination) -> sp.Expr:
    algebra, shift = setting.algebra, form.coefficient()
    rest = form - Combination.identity(form.shape.rows, shift)
    if not setting.symbols(shift) and algebra.is_positive(shift) and is_semidefinite(algebra, rest):
        return ZERO
    gram = gram_of(setting, form)
    if gram and entry_law(gram[0]).op is T.NORMAL and algebra.is_nonnegative(gram[1] - gram[2]):
        # The least eigenvalue of a Wishart matrix is below t with probability of order
        # t^((n - p + 1)/2).
        return 2 / (gram[1] - gram[2] + 1)
    raise Stuck
