"""Forms of a defined expression that have the same sign and are easier to differentiate."""

from __future__ import annotations

import sympy as sp

from theorycheck.scalars.facts import Comparison
from theorycheck.scalars.polynomial.atoms import Atoms
from theorycheck.scalars.polynomial.monomials import ONE, Polynomial
from theorycheck.scalars.rewriting import DEFINITIONS
from theorycheck.scalars.signs import Signs

_SMOOTH = (sp.Add, sp.Mul, sp.exp, sp.log, sp.sin, sp.cos, sp.atan, sp.erf, sp.gamma, sp.polygamma)
_SIMPLER_DERIVATIVE = (sp.log, sp.erf, sp.atan, sp.asin)


def is_transcendental(e: sp.Expr) -> bool:
    """Whether the polynomial methods see only part of what `e` is."""
    functions = e.atoms(sp.Function) - e.atoms(sp.Abs, sp.sign, sp.Piecewise)
    powers = [
        power for power in e.atoms(sp.Pow) if not (power.exp.is_Rational and power.exp.q <= 4)
    ]
    return bool(functions or powers)


def is_smooth(e: sp.Expr, x: sp.Symbol, signs: Signs) -> bool:
    """Whether `e` is defined and infinitely differentiable in x, at every allowed point."""
    if not signs.defined(e):
        return False
    for part in sp.preorder_traversal(e):
        if part == x or not part.has(x) or isinstance(part, _SMOOTH):
            continue
        if part.is_Pow:
            fine = part.exp.is_Integer or signs.positive(part.base)
        elif isinstance(part, sp.asin | sp.acos | sp.acosh):
            fine = signs.nonzero(1 - part.args[0] ** 2)
        else:
            fine = part.func in DEFINITIONS
        if not fine:
            return False
    return True


def has_no_jump(e: sp.Expr, x: sp.Symbol, signs: Signs) -> bool:
    """A function that is smooth inside its domain is continuous on all of it, but for 0^0."""
    return all(
        signs.positive(power.base) or signs.positive(power.exp)
        for power in e.atoms(sp.Pow)
        if power.exp.has(x)
    )


def core(e: sp.Expr, signs: Signs, strict: bool) -> sp.Expr:
    """`e` without its denominators and its factors of known sign.

    The core has the same sign as `e`. Unless `strict`, `e` may also be zero where the core is not.
    """
    atoms = Atoms(signs)
    constant, factors = atoms.factored(atoms.polynomial(e))
    kept = ONE.times((), (constant > 0) - (constant < 0))
    for factor, power in factors:
        own, op = atoms.expression(factor), ">" if strict else ">="
        if signs.structural.holds(Comparison(own, op)):
            continue
        if power % 2 == 0 and (power < 0 or not strict):
            continue
        if power.denominator == 1 and signs.structural.holds(Comparison(-own, op)):
            kept = kept if power % 2 == 0 else -kept
        else:
            kept *= factor ** (2 if power % 2 == 0 else 1)
    return atoms.expression(atoms.reduced(kept))


def isolating_factors(e: sp.Expr, x: sp.Symbol, signs: Signs) -> list[sp.Expr]:
    """The coefficients of log, erf and the like. Dividing by one lets a derivative remove it."""
    atoms = Atoms(signs)
    polynomial = atoms.polynomial(e)
    found = []
    for index in reversed(polynomial.variables()):
        meaning = atoms.table[index].meaning
        if isinstance(meaning, _SIMPLER_DERIVATIVE) and meaning.has(x):
            top = max(polynomial.exponents(index))
            leading = Polynomial(term for term in polynomial if dict(term[0]).get(index) == top)
            if top > 0 and (own := atoms.expression(leading.times(((index, -top),)))).has(x):
                found += [own] * (not own.has(*_SIMPLER_DERIVATIVE))
    return list(dict.fromkeys(found))


def logarithm_of_ratio(e: sp.Expr, signs: Signs) -> sp.Expr | None:
    """log A − log B, if `e` is A − B with both positive and the logarithm undoes something."""
    terms = sp.Add.make_args(e)
    small = -sp.Add(*(term for term in terms if term.could_extract_minus_sign()))
    large = e + small
    undone = [
        factor
        for side in (large, small)
        for factor in sp.Mul.make_args(side)
        if isinstance(factor, sp.exp | sp.gamma) or (factor.is_Pow and not factor.exp.is_Rational)
    ]
    if not (undone and signs.positive(large) and signs.positive(small)):
        return None
    atoms = Atoms(signs)
    logarithms = [atoms.polynomial(sp.log(side, evaluate=False)) for side in (large, small)]
    return atoms.expression(atoms.reduced(logarithms[0] - logarithms[1]))
