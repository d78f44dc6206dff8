"""Linear classifiers fitted to the labels y = sign(X w), for a centred Gaussian matrix X.

The labels depend only on the direction of X w. That is independent of the length of X w and of the
rest of X, whose law no rotation changes. This gives the mean and the mean square of the
least-squares fit X⁺y and of Hebb's rule Xᵀy. Other functions of the labels are not covered.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums, tables
from theorycheck.algebra.names import Atom
from theorycheck.algebra.probability.setting import (
    Setting,
    Stuck,
    gaussian_moments,
    is_average,
    is_gaussian,
)
from theorycheck.algebra.probability.wishart import wishart
from theorycheck.algebra.statements import assume
from theorycheck.algebra.words import reversed_word
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.algebra.probability.means import Averager

AGREEMENT = sp.sqrt(2 / sp.pi)
"""The mean of g sign(g), for a standard Gaussian g."""


class Fit(NamedTuple):
    """A vector whose mean is `along` times the direction of w, with the mean square `square`."""

    vector: Term
    along: sp.Expr
    square: sp.Expr
    spare: sp.Expr = sp.oo
    """The mean exists if this is above 0, and the mean square if it is above 1."""


class Labels(NamedTuple):
    design: Term
    teacher: Term
    stand_in: Term

    def hidden_in(self, term: Term) -> Term:
        labels = T.SIGN(self.design * self.teacher)
        return T.rewrite(term, lambda part: self.stand_in if part is labels else part)

    def _fits(self, setting: Setting) -> list[Fit]:
        algebra, x, a = setting.algebra, self.design, AGREEMENT
        n, p, variance = wishart(setting, algebra.matrix(x.T * x))
        square = variance * n * (p + (n - 1) * a**2)
        fits = [Fit(x.T * self.stand_in, a * n * sp.sqrt(variance), square)]
        for long, short in ((n, p), (p, n)):
            if algebra.is_positive(long - short):
                square = a**2 * n / (long - 2) + (1 - a**2) * short / (long - short - 1)
                along = a * n / ((long - 1) * sp.sqrt(variance))
                fitted = T.PSEUDO_INVERSE(x) * self.stand_in
                fits.append(Fit(fitted, along, square / variance, long - short))
        return fits

    def _length(self, setting: Setting) -> sp.Expr:
        """Of the teacher, which must not be zero."""
        algebra, w = setting.algebra, self.teacher
        length = algebra.scalar(T.L2(w))
        spread = gaussian_moments(w)[1] if T.is_random(w) and is_gaussian(w) else None
        if not algebra.is_positive(length if spread is None else algebra.scalar(T.TRACE(spread))):
            raise Stuck
        return length

    def assume_nonzero(self, setting: Setting) -> None:
        """The teacher and the fits are almost surely not zero."""
        self._length(setting)
        vectors = [self.teacher, *(fit.vector for fit in self._fits(setting))]
        assume(setting.algebra, [v.T * v > 0 for v in vectors])

    def _read(self, setting: Setting, atom: Atom) -> tuple[Fit, sp.Expr | None]:
        """The fit that an atom squares, or takes a product with; then that product for w/‖w‖."""
        algebra, length = setting.algebra, self._length(setting)
        moving = (self.design, self.stand_in)
        for fit in self._fits(setting) if atom.kind == "word" else ():
            if atom.symbol == algebra.scalar(fit.vector.T * fit.vector):
                return fit, None
            for word in (atom.parts[0], reversed_word(atom.parts[0])):
                head = tuple(takewhile(lambda a: a.term.free.isdisjoint(moving), word))
                row = algebra.names.word_term(head) if head else None
                if row is None or row.shape.cols != self.teacher.shape.rows:
                    continue
                if atom.symbol == algebra.scalar(row * fit.vector):
                    return fit, algebra.scalar(row * self.teacher) / length
        raise Stuck

    def mean(self, averager: Averager, e: sp.Expr) -> sp.Expr:
        """Of an expression in the stand-in: first over the design, and then over all the rest."""
        total = sp.S.Zero
        for monomial, c in averager.parts(e, frozenset([self.design, self.stand_in])).items():
            if not averager.moves(monomial, frozenset([self.stand_in])):
                total += averager.mean(c * monomial, averager.symbols(c * monomial))
                continue
            if not monomial.is_Symbol:
                raise Stuck
            fit, overlap = self._read(averager, averager.algebra.names.lookup(monomial))
            if averager.symbols(c) or (overlap and averager.symbols(overlap) - {self.teacher}):
                raise Stuck
            averager.require(fit.spare > (1 if overlap is None else 0))
            value = fit.square if overlap is None else fit.along * overlap
            total += c * averager.mean(value, averager.symbols(value))
        averager.cite("the moments of the inverse Wishart law")
        averager.used("a Gaussian matrix keeps its law when it is rotated")
        return total

    def settled(
        self, setting: Setting, e: Any, is_moderate: Callable[[sp.Expr], bool]
    ) -> tuple[Any, dict[sp.Symbol, sp.Expr]]:
        """`e` in symbols that come close to their means, as both sizes grow in proportion."""
        n, p = self.design.shape
        values, centres = {}, {}
        for atom in setting.moving_atoms(e, frozenset([self.stand_in])):
            fit, overlap = self._read(setting, atom)
            if overlap not in (None, self._length(setting)) or not is_moderate(n / p):
                raise Stuck
            if fit.spare != sp.oo and not is_moderate(fit.spare / p):
                raise Stuck
            symbol = sp.Symbol(f"#fit{atom.symbol.name}", real=True)
            values[atom.symbol] = symbol * (1 if overlap is None else overlap)
            centres[symbol] = fit.square if overlap is None else fit.along
            setting.cite("the concentration of a linear classifier's norm and overlap")
        return e.xreplace(values), centres


def find(setting: Setting, term: Term) -> Labels | None:
    """The labels in the body of an average, if it has one set of them and binds nothing."""
    parts = T.subterms(term)
    signs = [t.args[0] for t in parts if t.op is T.SIGN and t.is_vector and not t.is_scalar]
    if len(signs) != 1 or signs[0].op is not T.MUL:
        return None
    if any(t.op.bound or is_average(t) for t in parts):
        return None
    x, w = signs[0].args
    if x.op is not T.RANDOM or 1 in x.shape or not is_gaussian(x) or T.is_random(x.args[0]):
        return None
    if T.is_random(w) and (w.op is not T.RANDOM or T.is_random(w.args[0])):
        return None
    return Labels(x, w, T.real_of_shape(setting.algebra.names.fresh(), signs[0].shape))


def mean(averager: Averager, body: Term) -> Term | None:
    if (found := find(averager, body)) is None:
        return None
    algebra = averager.algebra
    form = algebra.matrix(found.hidden_in(body))

    def entry(i: Term, j: Term) -> sp.Expr:
        return found.mean(averager, sums.entry(algebra, form, i, j))

    return algebra.term(tables.tabulated(algebra, body.shape, entry))
