"""Means that use more of a Gaussian than its moments: tilting, regression, rotation, Stein."""

from __future__ import annotations

from typing import TYPE_CHECKING

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import sums, tables
from theorycheck.algebra.probability import entries, recognition, statistics
from theorycheck.algebra.probability.growth import is_integrable
from theorycheck.algebra.probability.setting import (
    Over,
    Setting,
    Stuck,
    are_jointly_gaussian,
    gaussian_moments,
    in_order,
    is_average,
    is_gaussian,
    lone_gaussian_vector,
    randoms,
    split_exponentials,
)
from theorycheck.algebra.statements import assume, holds
from theorycheck.algebra.words import ONE, Combination, tidy
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.algebra.probability.means import Averager


def _covariance_with(averager: Averager, x: Term, centred: sp.Expr, over: Over) -> Term:
    """Cov(x, s), as an array like `x`, for a centred scalar s."""
    algebra = averager.algebra

    def entry(i: Term, j: Term) -> sp.Expr:
        return averager.mean(algebra.scalar(T.entry_of(x, i, j)) * centred, over)

    return algebra.term(tables.tabulated(algebra, x.shape, entry))


def by_tilting(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """E[exp(s) g(x)] = E[exp(s)] E[g(x + Cov(x, s))] for a linear form s."""
    factors = split_exponentials(monomial)
    tilts = [
        factor
        for factor in factors
        if isinstance(factor, sp.exp)
        and statistics.is_linear_gaussian(averager, factor.args[0], over)
    ]
    if not tilts or not are_jointly_gaussian(over, over):
        return None
    s = sp.Add(*(tilt.args[0] for tilt in tilts))
    mean, rest = averager.mean(s, over), sp.Mul(*(f for f in factors if f not in tilts))
    if any(averager.moves(other, over) for other in rest.atoms(sp.exp)):
        return None  # shifting it would only give another tilt
    moved = {
        x: x + _covariance_with(averager, x, s - mean, over)
        for x in in_order(averager.symbols(rest) & over)
    }
    averager.used("the Gaussian moment generating function")
    scale = sp.exp(tidy(mean + averager.mean((s - mean) ** 2, over) / 2))
    return scale * averager.mean(averager.substituted(rest, moved), over)


def given_linear_form(
    averager: Averager, polynomial: sp.Expr, s: sp.Expr, value: sp.Expr, over: Over
) -> sp.Expr:
    """The mean of a polynomial in Gaussians, given that their linear form `s` has this value."""
    algebra = averager.algebra
    entries.degree(averager, polynomial, over)
    if not are_jointly_gaussian(over, over):
        raise Stuck
    mean = averager.mean(s, over)
    variance = tidy(averager.mean((s - mean) ** 2, over))
    if not statistics.is_linear_gaussian(averager, s, over) or not algebra.is_positive(variance):
        raise Stuck
    # What is left of x after regressing it on s is independent of s.
    held = T.real(algebra.names.fresh())
    step = (held - algebra.term(s)) / algebra.term(variance)
    moved = {
        x: x + step * _covariance_with(averager, x, s - mean, over)
        for x in in_order(averager.symbols(polynomial) & over)
    }
    averager.used("the regression of one Gaussian on another")
    result = averager.mean(averager.substituted(polynomial, moved), over)
    return sums.renamed(algebra, result, {held: algebra.term(value)})


def by_regression(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """A polynomial times any function of one linear form."""
    factors = sp.Mul.make_args(monomial)
    plain = [f for f in factors if averager.attempt(entries.degree, averager, f, over) is not None]
    other = sp.Mul(*(factor for factor in factors if factor not in plain))
    if not plain or other == 1 or not all(map(is_gaussian, over)):
        return None
    for s, h in recognition.statistics_of(averager, other, over):
        if statistics.is_linear_gaussian(averager, s, over) and is_integrable(averager, monomial):
            if s.is_Symbol and averager.algebra.term(s) in over and len(over) == 1:
                return None
            law = statistics.law_of(averager, s, over)
            z = averager.working(T.NORMAL(0, 1))
            value = law.shift + law.scale * averager.algebra.scalar(z)
            weight = given_linear_form(averager, sp.Mul(*plain), s, value, over)
            return averager.mean(
                weight * h.xreplace({recognition.STATISTIC: value}), frozenset([z])
            )
    return None


def _isotropic(setting: Setting, over: Over) -> tuple[Term, Term, sp.Expr]:
    """x, μ and σ², if the only symbol is a vector x ~ N(μ, σ²I)."""
    x = lone_gaussian_vector(over)
    mean, covariance = gaussian_moments(x)
    form = setting.algebra.matrix(covariance)
    if any(form.terms):
        raise Stuck
    return x, mean, form.coefficient()


def by_completing_the_square(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """The exponential of a quadratic in a vector of independent Gaussians."""
    if not isinstance(monomial, sp.exp):
        return None
    algebra, (x, mean, variance) = averager.algebra, _isotropic(averager, over)
    z = averager.working(T.NORMAL(T.zeros(x.shape), T.identity_like(x)))
    deviation = T.SQRT(algebra.term(variance))
    exponent = averager.substituted(monomial.args[0], {x: mean + deviation * z})
    constant, linear, square = statistics.quadratic_form(averager, exponent, z)
    b = algebra.term(linear)
    precision = algebra.term(Combination.identity(x.shape.rows) - square.scaled(2 * ONE))
    if not holds(algebra, T.SUCC(precision, T.zeros(precision.shape))):
        return None
    averager.used("completing the square")
    shift = constant + algebra.scalar(b.T * T.INVERSE(precision) * b) / 2
    return sp.exp(shift) / sp.sqrt(algebra.scalar(T.DETERMINANT(precision)))


def by_direction(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """The direction of a centred isotropic Gaussian vector is independent of its length."""
    algebra, (x, mean, variance) = averager.algebra, _isotropic(averager, over)
    if algebra.matrix(mean) or not algebra.is_positive(variance):
        return None
    square = algebra.scalar(x.T * x)
    factors = sp.Mul.make_args(monomial)
    radial = [f for f in factors if [a.symbol for a in averager.moving_atoms(f, over)] == [square]]
    rest = sp.Mul(*(factor for factor in factors if factor not in radial))
    if not radial or rest == 1:
        return None
    length = square ** (_homogeneity(averager, rest, x) / 2)
    averager.used("the direction of a Gaussian vector is independent of its length")
    with averager.closed_forms_only():
        along = averager.mean(rest, over) / averager.mean(length, over)
    return along * averager.mean(sp.Mul(*radial) * length, over)


def _homogeneity(averager: Averager, e: sp.Expr, x: Term) -> sp.Rational:
    """The k > 0 for which e(t x) = tᵏ e(x), at every t > 0."""
    work = averager.fork()
    t = T.real(work.algebra.names.fresh())
    assume(work.algebra, [t > 0], "")
    factor = sp.Symbol("#factor", positive=True)
    scaled = work.substituted(e, {x: t * x}).xreplace({work.algebra.scalar(t): factor})
    base, power = tidy(scaled / e).as_base_exp()
    if base != factor or not (power.is_Rational and power > 0):
        raise Stuck
    return power


def by_stein(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """E[z g(z)] = μ E[g(z)] + σ² E[g'(z)], which lowers the power of z in what is left."""
    algebra, (z, *others) = averager.algebra, in_order(over)
    if others or not z.is_scalar or not is_gaussian(z):
        return None
    symbol = algebra.scalar(z)
    if not any(factor == symbol for factor, _ in sums.factors(algebra, monomial)):
        return None
    g = monomial / symbol
    if g.is_polynomial(symbol) and averager.moving_atoms(g, over) in (
        [],
        [algebra.names.lookup(symbol)],
    ):
        return None
    slope = _derivative(averager, g, z)
    curved = [*g.atoms(sp.Function), *(p for p in g.atoms(sp.Pow) if p.exp.is_negative)]
    if any(f.args[0].diff(symbol).has(symbol) for f in curved):
        return None  # the chain rule would bring the power of z back
    if not is_integrable(averager, sp.Abs(g) + sp.Abs(slope) + sp.Abs(monomial)):
        return None
    mean, variance = map(algebra.scalar, gaussian_moments(z))
    averager.used("Stein's lemma")
    return averager.mean(mean * g + variance * slope, over)


def by_radial_stein(averager: Averager, monomial: sp.Expr, over: Over) -> sp.Expr | None:
    """E[μᵀx qᵏ] = E[qᵏ⁺¹] - σ² (p + 2k) E[qᵏ], for q = ‖x‖² and x ~ N(μ, σ²I)."""
    algebra, (x, mean, variance) = averager.algebra, _isotropic(averager, over)
    along, square = algebra.scalar(mean.T * x), algebra.scalar(x.T * x)
    if along == 0 or not algebra.is_positive(variance):
        return None
    factor, along = averager.factor_and_rest(along, over)
    base, k = (monomial / along).as_base_exp()
    if base != square or not k.is_Rational or not algebra.is_nonzero(factor):
        return None
    if not algebra.is_positive(x.shape.rows + 2 * k):
        return None
    averager.used("Stein's lemma")
    slope = variance * (x.shape.rows + 2 * k)
    return averager.mean(square ** (k + 1) - slope * square**k, over) / factor


def _derivative(setting: Setting, g: sp.Expr, z: Term) -> sp.Expr:
    """Of a function that is continuously differentiable on the whole line."""
    algebra, over = setting.algebra, frozenset([z])
    smooth = sp.Add | sp.Mul | sp.Symbol | sp.exp | sp.tanh | sp.sin | sp.cos | sp.atan | sp.erf
    for node in sp.preorder_traversal(g):
        if isinstance(node, sp.Expr) and not setting.moves(node, over):
            continue
        if node.is_Pow and node.exp.is_Integer and (node.exp > 0 or node.base.is_positive):
            continue
        if not isinstance(node, smooth):
            raise Stuck
    total = sp.S.Zero
    for atom in setting.moving_atoms(g, over):
        term, inner = atom.term, ONE
        if term is not z:
            if term.op is not T.APPLY or term.data or not term.args[1].is_scalar:
                raise Stuck
            facts = (fact for fact in algebra.assumed if fact.op is T.HAS_PROPERTY)
            if not any(fact.args[0] is term.args[0] and fact.data == "smooth" for fact in facts):
                raise Stuck
            chain = _derivative(setting, algebra.scalar(term.args[1]), z)
            inner = algebra.scalar(T.APPLY(*term.args, data=1)) * chain
        total += g.diff(atom.symbol) * inner
    return total


def with_images(setting: Setting, term: Term) -> Term:
    """`term` with a Gaussian vector for X v, if it reads a Gaussian matrix X only through that."""
    algebra = setting.algebra
    for x in in_order(randoms(term)):
        law = x.args[0]
        if (
            1 in x.shape
            or not is_gaussian(x)
            or randoms(law)
            or algebra.scalar(law.args[0].args[0])
        ):
            continue
        for part in T.subterms(term):
            v = part.args[1] if part.op is T.MUL and x in part.args[0].free else x
            if T.is_random(v) or v.shape != (x.shape.cols, 1):
                continue
            covariance = law.args[0].args[1] * (v.T * v) * T.IDENTITY(law.args[1])
            image = T.random(f"({x * v})", T.NORMAL(T.ZEROS(law.args[1], 1), covariance))

            def replaced(node: Term, v: Term = v, x: Term = x, image: Term = image) -> Term:
                if node.op is T.MUL and node.args[1] is v and node.args[0].shape == x.shape:
                    form = algebra.matrix(node.args[0])
                    if form.single() is not None and form.single() is algebra.matrix(x).single():
                        return algebra.term(form.leading()[1]) * image
                return node

            kept = any(map(_binds_randoms, T.subterms(term)))
            if not kept and x not in (simpler := T.rewrite(term, replaced)).free:
                setting.used("a Gaussian matrix times a fixed vector is a Gaussian vector")
                return simpler
    return term


def _binds_randoms(term: Term) -> bool:
    """Inside these, a vector that looks fixed may vary, or a symbol mean another copy of itself."""
    return bool(term.op.bound) or is_average(term)
