"""Means of functions of XᵀX, for a centred Gaussian matrix X."""

from __future__ import annotations

from typing import TYPE_CHECKING

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums
from theorycheck.algebra.names import Atom
from theorycheck.algebra.probability import entries
from theorycheck.algebra.probability.growth import gram_of
from theorycheck.algebra.probability.setting import Over, Setting, Stuck, is_gaussian
from theorycheck.algebra.words import ONE, Combination, Letter
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.algebra.probability.means import Averager


def wishart(setting: Setting, form: Combination) -> tuple[T.Dim, T.Dim, sp.Expr]:
    """n, p and c, if `form` is c·XᵀX for an n×p matrix X of standard Gaussians."""
    gram = gram_of(setting, form)
    if gram is None or not is_gaussian(gram[0]):
        raise Stuck
    mean, variance = map(setting.algebra.scalar, gram[0].args[0].args[0].args)
    if mean != 0 or not setting.algebra.is_positive(variance):
        raise Stuck
    return gram[1], gram[2], variance * form.leading()[1]


def by_inverse_wishart(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """The first two moments of (XᵀX)⁻¹, and the mean of the projector on the columns of X."""
    algebra, rest = averager.algebra, ONE
    indices: list[Term] = []
    ends: list[tuple[Term, Term]] = []
    inverses: set[Letter] = set()
    for _, atom in sums.factors(algebra, monomial):
        if len(over) != 1 or atom is None or atom.kind not in ("word", "trace"):
            return None
        word = atom.parts[0]
        chosen = [k for k, letter in enumerate(word) if not letter.term.free.isdisjoint(over)]
        if any(word[k].kind != "inverse" for k in chosen):
            return _of_projector(averager, atom, chosen) if monomial == atom.symbol else None
        own, between, at = entries.cut_open(averager, word, chosen)
        indices, rest, ends = indices + own, rest * between, ends + at
        inverses.update(word[k].T if word[k].transposed else word[k] for k in chosen)
    if len(inverses) != 1 or len(ends) > 2:
        return None
    n, p, c = wishart(averager, inverses.pop().parts[0])
    spare = n - p
    averager.require(spare > 2 * len(ends) - 1)
    averager.cite("the moments of the inverse Wishart law")

    def same(*pairs: tuple[Term, Term]) -> sp.Expr:
        return entries.same_position(averager, *zip(*pairs, strict=True))

    if len(ends) == 1:
        return sums.total(algebra, indices, rest * same(*ends)) / (c * (spare - 1))
    (i, j), (k, m) = ends
    pairings = (spare - 2) * same(*ends) + same((i, k), (j, m)) + same((i, m), (j, k))
    return sums.total(algebra, indices, rest * pairings) / (
        c**2 * spare * (spare - 1) * (spare - 3)
    )


def _of_projector(averager: Averager, atom: Atom, chosen: list[int]) -> sp.Expr | None:
    algebra, word = averager.algebra, atom.parts[0]
    turned = (word + word)[chosen[0] : chosen[0] + len(word)]
    if chosen != list(range(chosen[0], chosen[0] + 3)) or turned[1].kind != "inverse":
        return None
    gram = turned[1].parts[0]
    if (
        len(turned) == 3
        or turned[0].T is not turned[2]
        or gram != Combination.of(turned[2], turned[0])
    ):
        return None
    n, p, _ = wishart(averager, gram)
    if not algebra.is_nonnegative(n - p):
        return None
    averager.used("a Gaussian matrix keeps its law when it is rotated")
    return p / n * algebra.scalar(T.TRACE(algebra.names.word_term(turned[3:])))


def by_bartlett(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """det(XᵀX) is a product of independent chi-squares, with n, n - 1, … degrees of freedom."""
    algebra, (atom, *others) = averager.algebra, averager.moving_atoms(monomial, over)
    if others or atom.term.op is not T.DETERMINANT or atom.kind != "of a matrix":
        return None
    form, determinant = atom.parts[0], atom.symbol
    if form.single() is not None:
        form, determinant = algebra.times(algebra.transposed(form), form), determinant**2
    n, p, c = wishart(averager, form)
    averager.cite("Bartlett's decomposition")
    if monomial == determinant:
        return c**p * sp.binomial(n, p) * sp.factorial(p)
    logarithms = {
        sp.log(sp.Abs(atom.symbol)): 1 / determinant.as_base_exp()[1],
        sp.log(determinant): 1,
    }
    if monomial in logarithms and algebra.is_nonnegative(n - p):
        digammas = algebra.atom(_digamma_sum(algebra.term(n), algebra.term(p)))
        return logarithms[monomial] * (p * sp.log(2 * c) + digammas)
    return None


def _digamma_sum(n: Term, p: Term) -> Term:
    i = T.fresh_index(n, p)
    return T.SUM(i, 1, p, T.DIGAMMA((n - i + 1) / 2))
