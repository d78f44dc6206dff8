"""Sums without a closed form, squeezed between integrals.

For f monotone on [a, b], the sum f(a) + … + f(b) exceeds ∫f by something between f(a) and f(b).
"""

from __future__ import annotations

from itertools import product

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import Algebra, Atom, tidy
from theorycheck.scalars import Fact, Signs

MOST_SUMS = 2
HEADS = (0, 2, 7)
"""How many terms to write out, for a summand that is monotone only after them."""
_SMOOTH = (sp.exp, sp.log)


def _is_monotone(algebra: Algebra, f: sp.Expr, x: sp.Symbol, facts: list[Fact]) -> bool:
    if not all(isinstance(part, _SMOOTH) for part in f.atoms(sp.Function, sp.Max, sp.Min)):
        return False
    slope, signs = sp.diff(f, x), Signs(facts)
    # Between integers a negative base has no power, so every such base must be positive.
    bases = (p.base for p in f.atoms(sp.Pow) if not p.exp.is_Integer)
    if not (signs.defined(f) and all(map(signs.positive, bases))):
        return False
    return any(
        scalars.prove(way * slope >= 0, facts, algebra.budget.share(150)) is not None
        for way in (-1, 1)
    )


def _ends(algebra: Algebra, atom: Atom, n: sp.Symbol) -> tuple[sp.Expr, sp.Expr] | None:
    """Two expressions between which a sum lies, for all large n."""
    if atom.term.op is not T.SUM:
        return None
    index, *limits, body = atom.term.args
    real = T.real(algebra.names.fresh())
    x, (low, high) = algebra.scalar(real), map(algebra.scalar, limits)
    if any(t.op.bound or t.op is T.COMPONENT for t in T.subterms(body)):
        return None
    f = algebra.scalar(T.substitute(body, {index: real}))
    if f.has(n) or any(a.term.op is not T.SYMBOL for a in algebra.names.atoms_in(f, low, high)):
        return None
    fixed = [fact for fact in algebra.facts if not fact.relation.has(n)]
    f = scalars.simplified(f, Signs([*fixed, Fact(x >= low)]))
    for head in HEADS:
        first, facts = low + head, [*fixed, Fact(x >= low + head)]
        is_long = high is sp.oo or scalars.eventually(
            first <= high, n, sp.oo, "", fixed, algebra.budget
        )
        if not is_long or not _is_monotone(algebra, f, x, facts):
            continue
        known = fixed if high is sp.oo else [*fixed, Fact(first <= high)]
        area = scalars.closed_integral(f, x, first, high, known, algebra.budget.share(500))
        if area is None or area.has(sp.oo, -sp.oo):
            return None
        area += sp.Add(*(f.subs(x, low + k) for k in range(head)))
        return area + f.subs(x, first), area + (0 if high is sp.oo else f.subs(x, high))
    return None


def corners(
    algebra: Algebra, a: sp.Expr, b: sp.Expr, n: sp.Symbol, target: sp.Expr
) -> list[tuple[sp.Expr, sp.Expr]] | None:
    """`a` and `b` as formulas in n, with each sum at either of its bounds.

    Both must be affine in each sum. Then, wherever b has one sign at all corners, a/b lies between
    its values there.
    """
    variable = algebra.names.lookup(n).term
    atoms = algebra.names.atoms_in(a, b)
    hidden = [atom for atom in atoms if variable in atom.term.free and atom.symbol != n]
    if hidden and (target is not sp.oo or len(hidden) > MOST_SUMS):
        return None
    choices = []
    for atom in hidden:
        affine = all(not tidy(sp.diff(e, atom.symbol)).has(atom.symbol) for e in (a, b))
        affine = affine and all(e.is_polynomial(atom.symbol) for e in (a, b))
        if not affine or (ends := _ends(algebra, atom, n)) is None:
            return None
        choices.append([(atom.symbol, end) for end in ends])
    return [(a.xreplace(dict(ends)), b.xreplace(dict(ends))) for ends in product(*choices)]
