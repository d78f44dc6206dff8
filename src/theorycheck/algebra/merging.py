"""Taking sums back together, which the normal form keeps apart, one for each monomial."""

from __future__ import annotations

import sympy as sp

from theorycheck.algebra import sums
from theorycheck.algebra.names import Atom, Range
from theorycheck.algebra.normal import Algebra
from theorycheck.algebra.words import Combination, distributed, reversed_word, tidy
from theorycheck.terms import Term


def by_range(algebra: Algebra, e: sp.Expr) -> tuple[list[tuple[Term, sp.Expr]], sp.Expr]:
    """`e` as one sum for each range, given by an index and a body, plus what is left."""
    groups: dict[Range, tuple[Term, list[sp.Expr]]] = {}
    rest = []
    for monomial in sp.Add.make_args(distributed(e)):
        found = [(f, a) for f, a in sums.factors(algebra, monomial) if a and sums.is_sum(a)]
        if len(found) != 1:
            rest.append(monomial)
            continue
        factor, atom = found[0]
        (own, *others), body = atom.parts
        if others:
            (own, *others), body = sums.opened(algebra, atom)
            body = sums.total(algebra, others, body)
        over = algebra.names.ranges[own]
        index, bodies = groups.setdefault(over, (algebra.names.fresh_index(over), []))
        bodies.append(monomial / factor * sums.renamed(algebra, body, {own: index}))
    return [(index, tidy(sp.Add(*bodies))) for index, bodies in groups.values()], sp.Add(*rest)


def merged(algebra: Algebra, e: sp.Expr) -> sp.Expr:
    """`e` with its sums over one range taken together, so that fractions in them can cancel."""
    groups, rest = by_range(algebra, e)
    return tidy(sp.Add(rest, *(sums.total(algebra, [index], body) for index, body in groups)))


def _summand(algebra: Algebra, atom: Atom, index: Term) -> sp.Expr | None:
    """Something whose sum over the index is this inner product or trace."""
    over = algebra.names.ranges[index]
    word = atom.parts[0] if atom.kind in ("word", "trace") and over.low == 1 else ()
    cuts = [
        k for k in range(atom.kind == "word", len(word)) if word[k].term.shape.rows == over.high
    ]
    if not cuts:
        return None
    cut = min(cuts, key=lambda k: abs(2 * k - len(word)))
    if atom.kind == "trace":
        return sums.entry(algebra, Combination.of(*word[cut:], *word[:cut]), index, index)
    halves = (Combination.of(*reversed_word(word[:cut])), Combination.of(*word[cut:]))
    return sp.Mul(*(sums.entry(algebra, half, index, index) for half in halves))


def as_one_sum(algebra: Algebra, e: sp.Expr, index: Term, fully: bool) -> tuple[sp.Expr, sp.Expr]:
    """A body and a remainder, with e = Σ body + remainder. `fully` opens inner products too."""
    over = algebra.names.ranges[index]
    groups, rest = by_range(algebra, e)
    body, left = sp.S.Zero, sp.S.Zero
    for own, part in groups:
        if algebra.names.ranges[own] == over:
            body += sums.renamed(algebra, part, {own: index})
        else:
            left += sums.total(algebra, [own], part)
    for monomial in sp.Add.make_args(distributed(rest)):
        atoms = [atom for _, atom in sums.factors(algebra, monomial) if atom and fully]
        opened = [(a, s) for a in atoms if (s := _summand(algebra, a, index)) is not None]
        if len(opened) == 1:
            body += monomial / opened[0][0].symbol * opened[0][1]
        else:
            left += monomial
    return body, left
