"""Means of spectral functions of a large matrix with independent, centred, light-tailed entries."""

from __future__ import annotations

from typing import NamedTuple

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra.names import Atom
from theorycheck.algebra.probability.growth import gram_of
from theorycheck.algebra.probability.laws import standardised
from theorycheck.algebra.probability.limits.growing import Growing
from theorycheck.algebra.probability.setting import Stuck, entry_law, is_gaussian
from theorycheck.algebra.probability.univariate import moments
from theorycheck.algebra.words import ONE, Combination


class Estimate(NamedTuple):
    main: sp.Expr
    scale: sp.Expr = ONE
    """The error, divided by this, tends to zero."""


def mean(growing: Growing, e: sp.Expr) -> sp.Expr:
    spectra = Spectra(growing)
    methods = (spectra.edge, spectra.of_resolvent, spectra.of_log_determinant)
    main, scale = growing.averager.first(methods, e)
    return main + scale * growing.error()


class Spectra:
    def __init__(self, growing: Growing) -> None:
        self.setting, self.algebra = growing.averager, growing.algebra
        self.limit, self._is_moderate = growing.limit, growing.is_moderate

    def edge(self, e: sp.Expr) -> Estimate:
        """The error is small in mean, and for a single norm or singular value in every moment."""
        return self.setting.first((self._of_extremes, self._of_norm, self._of_symmetric), e)

    def _atom(self, e: sp.Expr, *operators: T.Operator) -> Atom:
        atom = self.algebra.names.lookup(e) if e.is_Symbol else None
        if atom is None or atom.term.op not in operators or atom.kind == "plain":
            raise Stuck
        return atom

    def _variance(self, x: T.Term) -> sp.Expr:
        if x.op is not T.RANDOM or x.args[0].op is not T.IID or T.is_random(x.args[0]):
            raise Stuck
        if entry_law(x).op not in (T.NORMAL, T.RADEMACHER, T.UNIFORM, T.LAPLACE):
            raise Stuck
        centre, variance = moments(self.setting, standardised(self.setting, entry_law(x)))
        if centre != 0:
            raise Stuck
        return variance

    def _is_gaussian(self, e: sp.Expr) -> bool:
        """Other laws may give a singular matrix too often for its inverse to have a mean."""
        return all(map(is_gaussian, self.setting.symbols(e)))

    def _wishart(self, form: Combination) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        """n, p and c, if `form` is c·XᵀX, for entries of variance 1 whose law has a fixed shape."""
        gram = gram_of(self.setting, form)
        if gram is None:
            raise Stuck
        x, n, p = gram
        c = self._variance(x) * form.leading()[1]
        if self.limit(n + p) != sp.oo or not self.algebra.is_positive(c):
            raise Stuck
        self.setting.cite("the Marchenko-Pastur law and its edges")
        return n, p, c

    def _gram(self, form: Combination) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        return self._wishart(self.algebra.times(self.algebra.transposed(form), form))

    def _shifted(self, form: Combination) -> tuple[sp.Expr, sp.Expr, sp.Expr, sp.Expr]:
        """n, p, c and r, for the matrix c (XᵀX + r I) with entries of variance 1 in X."""
        shift = form.coefficient()
        if self.setting.symbols(shift) or form.shape.rows != form.shape.cols:
            raise Stuck
        n, p, c = self._wishart(form - Combination.identity(form.shape.rows, shift))
        return n, p, c, shift / c

    def _of_extremes(self, e: sp.Expr) -> Estimate:
        """A product of powers of the largest and the least singular value."""
        main = scale = ONE
        for base, power in (factor.as_base_exp() for factor in sp.Mul.make_args(e)):
            if not self.setting.symbols(base**power):
                main, scale = main * base**power, scale * base**power
                continue
            atom = self._atom(base, T.SPECTRAL, T.SIGMA_MIN)
            n, p, c = self._gram(atom.parts[0])
            upper = sp.sqrt(c) * (sp.sqrt(n) + sp.sqrt(p))
            lower = sp.sqrt(c) * sp.Abs(sp.sqrt(n) - sp.sqrt(p))
            edge = upper if atom.term.op is T.SPECTRAL else lower
            if not power.is_Rational:
                raise Stuck
            if power < 0 and not (self._is_gaussian(e) and self._is_moderate(edge / upper)):
                raise Stuck
            main, scale = main * edge**power, scale * upper**power
        return Estimate(main, scale)

    def _of_norm(self, e: sp.Expr) -> Estimate:
        """The spectral norm of XᵀX + r I, and the nuclear norm of a square X."""
        factor, e = self.setting.factor_and_rest(e, self.setting.symbols(e))
        atom = self._atom(e, T.SPECTRAL, T.NUCLEAR)
        if atom.term.op is T.NUCLEAR:
            n, p, c = self._gram(atom.parts[0])
            if n != p:
                raise Stuck
            main = factor * 8 * n * sp.sqrt(c * n) / (3 * sp.pi)
            return Estimate(main, main)
        n, p, c, r = self._shifted(atom.parts[0])
        upper = (sp.sqrt(n) + sp.sqrt(p)) ** 2
        lower = (sp.sqrt(n) - sp.sqrt(p)) ** 2
        if not self.algebra.is_nonnegative(n - p):
            if not self.algebra.is_positive(p - n):
                raise Stuck
            lower = sp.S.Zero
        ends = [self.limit((edge + r) / upper) for edge in (upper, lower)]
        if sp.Tuple(*ends).has(sp.oo, -sp.oo):
            raise Stuck
        return Estimate(factor * c * upper * sp.Max(*map(sp.Abs, ends)), factor * c * upper)

    def _of_symmetric(self, e: sp.Expr) -> Estimate:
        """The extreme eigenvalues of X + Xᵀ."""
        factor, e = self.setting.factor_and_rest(e, self.setting.symbols(e))
        atom = self._atom(e, T.LAMBDA_MAX, T.LAMBDA_MIN, T.SPECTRAL)
        x, *others = self.setting.symbols(e)
        if others or x.shape.rows != x.shape.cols or atom.parts[0] != self.algebra.matrix(x + x.T):
            raise Stuck
        variance = self._variance(x)
        if self.limit(x.shape.rows) != sp.oo or not self.algebra.is_positive(variance):
            raise Stuck
        self.setting.cite("the semicircle law and its edges")
        edge = factor * sp.sqrt(8 * variance * x.shape.rows)
        return Estimate(-edge if atom.term.op is T.LAMBDA_MIN else edge, edge)

    def of_resolvent(self, e: sp.Expr) -> Estimate:
        """The trace of a power of (XᵀX + r I)⁻¹, where n and p grow in proportion."""
        word = self._atom(e, T.TRACE).parts[0]
        if any(letter.kind != "inverse" or letter.parts != word[0].parts for letter in word):
            raise Stuck
        n, p, c, r = self._shifted(word[0].parts[0])
        if not (self._is_moderate(p / n) and self.algebra.is_positive(r)):
            raise Stuck
        # A smaller r will do if the eigenvalues that are not exactly zero stay away from zero.
        if not self._is_moderate(r / n) and not (
            self._is_gaussian(e) and self.limit(r / n) == 0 and self._is_moderate((1 - p / n) ** 2)
        ):
            raise Stuck
        ridge, order = sp.Symbol("#ridge", positive=True), len(word) - 1
        main = (-1) ** order * _stieltjes(n, p, ridge).diff(ridge, order) / sp.factorial(order)
        return Estimate(main.xreplace({ridge: r}) / c ** len(word), p / (c * n) ** len(word))

    def of_log_determinant(self, e: sp.Expr) -> Estimate:
        if not isinstance(e, sp.log):
            raise Stuck
        size = e.args[0].args[0] if isinstance(e.args[0], sp.Abs) else e.args[0]
        factor, size = self.setting.factor_and_rest(size, self.setting.symbols(size))
        n, p, c, r = self._shifted(self._atom(size, T.DETERMINANT).parts[0])
        if not (self._is_moderate(p / n) and self._is_moderate(r / n)):
            raise Stuck
        if not self.algebra.is_positive(factor):
            raise Stuck
        g = self.limit(_stieltjes(n, p, r))
        main = p * (sp.log(c * p) - sp.log(g)) + n * sp.log(1 + g) - n * g / (1 + g)
        return Estimate(main + sp.expand_log(sp.log(factor)), p)


def _stieltjes(n: sp.Expr, p: sp.Expr, ridge: sp.Expr) -> sp.Expr:
    """The main term of tr (XᵀX + ridge·I)⁻¹."""
    t = n - p + ridge
    return 2 * p / (t + sp.sqrt(t**2 + 4 * p * ridge))
