"""Identities by normal form, and solutions of simple equations."""

from __future__ import annotations

from contextlib import suppress
from itertools import permutations

import sympy as sp

from theorycheck.budget import OutOfBudget
from theorycheck.scalars.facts import Comparison, fresh_symbol
from theorycheck.scalars.polynomial.atoms import Atoms
from theorycheck.scalars.rewriting import domain, simplified
from theorycheck.scalars.signs import Signs


def cancels(e: sp.Expr, signs: Signs) -> bool:
    """Whether `e` is zero by the laws of fractions, roots, exp, log, sin, cos and gamma."""
    if e.is_Number:
        return bool(e.is_zero)
    with suppress(OutOfBudget):
        atoms = Atoms(signs)
        if not atoms.cleared(atoms.polynomial(e))[0]:
            return True
        if (halved := _by_duplication(e, signs)) is not None:
            return cancels(halved, signs)
        return signs.holds(Comparison(e, "=="))
    return False


def _by_duplication(e: sp.Expr, signs: Signs) -> sp.Expr | None:
    """Legendre's formula, on a value of gamma whose argument is about twice that of another."""
    if not (e.has(sp.gamma, sp.factorial, sp.binomial) and signs.defined(e)):
        return None
    e = simplified(e, signs)
    for double, single in permutations(sp.ordered(e.atoms(sp.gamma)), 2):
        z = double.args[0]
        if z.free_symbols and (z - 2 * single.args[0]).is_Integer and signs.positive(z):
            halves = 2 ** (z - 1) * sp.gamma(z / 2) * sp.gamma((z + 1) / 2) / sp.sqrt(sp.pi)
            return e.xreplace({double: halves})
    return None


def affine(e: sp.Expr, part: sp.Expr) -> tuple[sp.Expr, sp.Expr] | None:
    """The slope and the intercept of `e` as a function of one of its parts, if it is affine."""
    if e == part:
        return sp.S.One, sp.S.Zero
    if not e.has(part):
        return sp.S.Zero, e
    if e.is_Add:
        lines = [line for term in e.args if (line := affine(term, part))]
        if len(lines) == len(e.args):
            return sp.Add(*(a for a, _ in lines)), sp.Add(*(b for _, b in lines))
    if e.is_Mul:
        inside = [factor for factor in e.args if factor.has(part)]
        if len(inside) == 1 and (line := affine(inside[0], part)):
            rest = sp.Mul(*(factor for factor in e.args if factor is not inside[0]))
            return line[0] * rest, line[1] * rest
    return None


def solved(zero: sp.Expr, x: sp.Symbol, signs: Signs) -> sp.Expr | None:
    """The value that `zero = 0` forces on x, if its numerator is affine in x."""
    if not signs.defined(zero):
        return None
    line = affine(zero, x) or affine(sp.numer(sp.together(zero)), x)
    return -line[1] / line[0] if line and signs.nonzero(line[0]) else None


def guessed_roots(e: sp.Expr, x: sp.Symbol, signs: Signs) -> list[sp.Expr]:
    """Places where a defined expression is likely to vanish. They may be wrong or incomplete."""
    atoms = Atoms(signs)
    found: list[sp.Expr] = []
    for factor, power in atoms.factored(atoms.polynomial(e))[1]:
        if power > 0 and (own := atoms.expression(factor)).has(x):
            found += _inverted(own, x)
            if own.is_Add and len(own.args) == 2 and not own.is_polynomial(x):
                large, small = sorted(own.args, key=sp.Expr.could_extract_minus_sign)
                powers = [part.as_base_exp() for part in sp.Mul.make_args(-large / small)]
                logarithm = sp.Add(*(k * sp.log(base) for base, k in powers))
                found += _inverted(logarithm, x)
    return [root for root in dict.fromkeys(found) if not root.has(x, sp.I, sp.zoo, sp.nan)]


def _inverted(zero: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    if line := affine(zero, x):
        return [-line[1] / line[0]] if line[0] != 0 else []
    if zero.is_polynomial(x) and sp.degree(zero, x) == 2:
        return list(sp.roots(zero, x))
    hole = fresh_symbol(zero.free_symbols)
    for part in sp.postorder_traversal(zero):
        masked = zero.xreplace({part: hole}) if part.has(x) and part != zero else zero
        if masked.has(x) or not (line := affine(masked, hole)) or line[0] == 0:
            continue
        value = -line[1] / line[0]
        if isinstance(part, sp.exp | sp.log):
            return _inverted(part.args[0] - part.inverse()(value), x)
        if part.is_Pow and not part.exp.has(x):
            return _inverted(part.base - value ** (1 / part.exp), x)
    return _inverted(zero.args[0] - 1, x) if isinstance(zero, sp.log) else []


def substituted(e: sp.Expr, values: dict[sp.Symbol, sp.Expr], signs: Signs) -> sp.Expr | None:
    """`e` at these values, if it is defined there. Domains are checked before SymPy can cancel."""
    if e in values:
        return values[e]
    if not e.free_symbols & values.keys():
        return e if signs.defined(e) else None
    if not all(isinstance(argument, sp.Expr) for argument in e.args):
        return None
    arguments = [substituted(argument, values, signs) for argument in e.args]
    if any(argument is None for argument in arguments):
        return None
    if not (e.is_Add or e.is_Mul) and not signs.holds(domain(e.func(*arguments, evaluate=False))):
        return None
    return e.func(*arguments)
