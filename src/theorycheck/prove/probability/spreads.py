"""How far a statistic can stray: its range, and its constant as a sub-Gaussian variable."""

from __future__ import annotations

from contextlib import suppress

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import Atom, sums
from theorycheck.algebra.probability import entries, statistics
from theorycheck.algebra.probability.laws import Law
from theorycheck.algebra.probability.setting import Stuck, is_gaussian, untransposed
from theorycheck.algebra.words import ONE, ZERO, tidy
from theorycheck.prove.functions.instances import Known
from theorycheck.prove.lemma import Cited
from theorycheck.prove.probability.view import View

CONCENTRATION = Cited("the concentration of Lipschitz functions of Gaussians")
_RANGES = {sp.tanh: (-1, 1), sp.sin: (-1, 1), sp.cos: (-1, 1), sp.sign: (-1, 1), sp.erf: (-1, 1)}


def law_of(view: View, e: sp.Expr) -> Law:
    return view.averager.first([statistics.law_of], view.averager, e, view.averager.symbols(e))


def summands_of(view: View, e: sp.Expr) -> entries.Summands:
    """Those of the part that is random."""
    x, *others = over = view.averager.symbols(e)
    if others:
        raise Stuck
    return entries.as_summands(view.averager, view.averager.fixed_and_moving(e, over)[1], x)


def range_of(view: View, e: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """Constants between which `e` lies almost surely."""
    averager, algebra = view.averager, view.algebra
    over = averager.symbols(e)
    fixed, factor, rest = averager.affine(e, over)
    if not over:
        return e, e
    if rest.is_Add:
        low, high = (
            sp.Add(*ends) for ends in zip(*(range_of(view, a) for a in rest.args), strict=True)
        )
    elif statistics.indicated(rest) is not None:
        low, high = ZERO, ONE
    else:
        low, high = map(sp.S, _RANGES.get(type(rest)) or _assumed_range(view, rest))
    centre, radius = fixed + factor * (low + high) / 2, algebra.magnitude(factor) * (high - low) / 2
    return tidy(centre - radius), tidy(centre + radius)


def _assumed_range(view: View, e: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    averager, algebra = view.averager, view.algebra
    over = averager.symbols(e)
    with suppress(Stuck):
        law = law_of(view, e)
        if law.support[1] != sp.oo and algebra.is_nonnegative(law.scale):
            return law.shift, law.shift + law.scale * law.support[1]
    ends = [ZERO]
    for fact in algebra.facts:
        if fact.relation.is_Relational and averager.symbols(fact.relation) == over:
            gap = fact.relation.lhs - fact.relation.rhs
            for sign in (1, -1):
                signed = gap.replace(sp.Abs, lambda u, sign=sign: sign * u)
                fixed, factor, rest = averager.affine(signed, over)
                ends += [-fixed / factor] if rest == e and factor.is_number else []
    ends = [*ends[1:], ZERO]
    low = next((end for end in ends if algebra.is_nonnegative(e - end)), None)
    high = next((end for end in ends if algebra.is_nonnegative(end - e)), None)
    if low is None or high is None:
        raise Stuck
    return low, high


def uniform_bound(view: View, e: sp.Expr, indices: list[T.Term]) -> sp.Expr:
    """An upper bound that is assumed for `e`, and is the same at all values of the indices."""
    names = view.algebra.names
    for fact in view.algebra.facts:
        for side in fact.relation.args if fact.relation.is_Relational else ():
            is_fixed = not (names.depends(side, *indices) or view.averager.symbols(side))
            for bound in (side, side**2) if is_fixed and names.depends(e, *indices) else ():
                if view.algebra.is_nonnegative(bound - e):
                    return bound
    raise Stuck


def proxy(view: View, e: sp.Expr) -> tuple[str, sp.Expr]:
    """A theorem, and the v for which it gives E exp(s(e - E e)) ≤ exp(v s²/2) at every s."""
    _, factor, rest = view.averager.affine(e, view.averager.symbols(e))
    for method in (_of_gaussian, _of_lipschitz, _of_independent, _of_summands, _of_bounded):
        with suppress(Stuck):
            name, v = method(view, rest)
            return name, tidy(factor**2 * v)
    raise Stuck


def _of_gaussian(view: View, e: sp.Expr) -> tuple[str, sp.Expr]:
    if not statistics.is_linear_gaussian(view.averager, e, view.averager.symbols(e)):
        raise Stuck
    return "the Gaussian tail bound", view.variance(e)


def isotropic_variance(view: View, x: T.Term) -> sp.Expr:
    """That of each entry, for an array of independent Gaussians."""
    if x.op is not T.RANDOM or not is_gaussian(x) or T.is_random(x.args[0]):
        raise Stuck
    site = x if x.is_scalar else entries.site_of(view.averager, x)[0]
    return view.algebra.scalar(site.args[0].args[1])


def gaussian_matrix(atom: Atom) -> T.Term:
    """X, for an atom that is a singular value of X."""
    is_singular = atom.term.op in (T.SPECTRAL, T.SIGMA_MIN, T.SINGULAR_VALUE)
    letter = atom.parts[0].single() if is_singular and atom.kind == "of a matrix" else None
    if (
        letter is None
        or atom.parts[0].leading()[1] != 1
        or any(map(T.is_random, atom.term.args[1:]))
    ):
        raise Stuck
    return untransposed(letter)


def _of_lipschitz(view: View, e: sp.Expr) -> tuple[str, sp.Expr]:
    algebra, (x, *others) = view.algebra, view.averager.symbols(e)
    if others:
        raise Stuck
    variance = isotropic_variance(view, x)
    if any(e == algebra.scalar(norm(x)) for norm in (T.FROBENIUS, T.MAX_ENTRY)):
        return CONCENTRATION, variance
    if x.is_vector and e == algebra.scalar(T.L1(x)):
        return CONCENTRATION, variance * x.shape.rows
    if e.is_Pow and e.exp == sp.S.Half and e.base.is_Symbol:
        return CONCENTRATION, variance * _stretch(view, e, x) ** 2
    if not e.is_Symbol:
        raise Stuck
    atom = algebra.names.lookup(e)
    if atom.term.op is T.APPLY and atom.term.args[1] is x and atom.term.data == 0:
        for constant in Known(algebra, atom.term.args[0]).constants("Lipschitz"):
            return CONCENTRATION, variance * algebra.scalar(constant) ** 2
    if atom.kind == "range":
        indices, body = statistics.opened_extreme(view.averager, e)
        if x.is_vector and len(indices) == 1 and body == algebra.scalar(x[indices[0]]):
            return CONCENTRATION, variance
    if gaussian_matrix(atom) is not x:
        raise Stuck
    return CONCENTRATION, variance


def _stretch(view: View, length: sp.Expr, x: T.Term) -> sp.Expr:
    """The operator norm of A, for a length that is ‖Ax‖."""
    algebra, atom = view.algebra, view.algebra.names.lookup(length.base)
    if atom.kind != "word" or len(word := atom.parts[0]) < 4 or word[-1].term is not x:
        raise Stuck
    matrix = algebra.names.word_term(word[len(word) // 2 : -1])
    if T.is_random(matrix) or length != algebra.scalar(T.L2(matrix * x)):
        raise Stuck
    return algebra.scalar(T.SPECTRAL(matrix))


def _of_independent(view: View, e: sp.Expr) -> tuple[str, sp.Expr]:
    halves = view.averager.split(e.args, view.averager.symbols(e)) if e.is_Add else None
    if halves is None:
        raise Stuck
    (name, first), (_, second) = (proxy(view, sp.Add(*half)) for half in halves)
    return name, first + second


def _of_summands(view: View, e: sp.Expr) -> tuple[str, sp.Expr]:
    found = summands_of(view, e)
    low, high = range_of(view.at_any(found.indices), found.written)
    width = tidy((high - low) ** 2 / 4)
    return "Hoeffding's inequality", sums.total(view.algebra, found.indices, width)


def _of_bounded(view: View, e: sp.Expr) -> tuple[str, sp.Expr]:
    with suppress(Stuck):
        if (law := law_of(view, e)).family is T.BINOMIAL_LAW:
            return "Hoeffding's inequality", law.parameters[0] * law.scale**2 / 4
    low, high = range_of(view, e)
    return "Hoeffding's lemma", (high - low) ** 2 / 4
