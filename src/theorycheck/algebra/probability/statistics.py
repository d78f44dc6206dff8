"""The law of a statistic, where it is an affine image of a named law."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import products, sums, tables
from theorycheck.algebra.probability import entries
from theorycheck.algebra.probability.laws import HALF, Law, normal, standardised
from theorycheck.algebra.probability.setting import (
    Over,
    Setting,
    Stuck,
    are_jointly_gaussian,
    gaussian_moments,
    in_order,
    is_gaussian,
    lone_gaussian_vector,
)
from theorycheck.algebra.words import ONE, Combination, tidy
from theorycheck.terms import Term

if TYPE_CHECKING:
    from theorycheck.algebra.probability.means import Averager


def is_linear_gaussian(setting: Setting, e: sp.Expr, over: Over) -> bool:
    symbols = setting.symbols(e) & over
    if not are_jointly_gaussian(symbols, over):
        return False
    return setting.attempt(entries.degree, setting, e, symbols) in (0, 1)


def with_scalar_entries(setting: Setting, e: Any, over: Over) -> tuple[Any, Over]:
    """`e` with a symbol for each entry, for arrays of which it reads a few independent entries."""
    for x in in_order(over):
        with suppress(Stuck):
            site, spread = entries.site_of(setting, x)
            places = entries.positions(setting, e, x)
            distinct = all(
                entries.same_position(setting, a, b) == 0
                for k, a in enumerate(places)
                for b in places[:k]
            )
            if not (distinct and T.has_named_law(x)):
                continue
            copies = {at: setting.working(site.args[0]) for at in places}
            values = {}
            for atom in setting.moving_atoms(e, frozenset([x])):
                at, *others = entries.positions(setting, atom.symbol, x)
                if others:
                    raise Stuck
                own = T.substitute(spread, {site: copies[at]})
                values[atom.symbol] = setting.substituted(atom.symbol, {x: own})
            e, over = e.xreplace(values), over - {x} | frozenset(copies.values())
    return e, over


def law_of(averager: Averager, e: sp.Expr, over: Over) -> Law:
    over = averager.symbols(e) & over
    if not over or not all(T.has_named_law(s) and over.isdisjoint(s.args[0].free) for s in over):
        raise Stuck
    fixed, factor, rest = averager.affine(e, over)
    return averager.first(_METHODS, averager, rest, over).affine(factor, fixed)


def _of_symbol(averager: Averager, e: sp.Expr, over: Over) -> Law | None:
    symbol = averager.algebra.term(e) if e.is_Symbol else None
    if symbol is not None and symbol in over:
        return standardised(averager, symbol.args[0])
    simpler, symbols = with_scalar_entries(averager, e, over)
    return law_of(averager, simpler, symbols) if symbols != over else None


def _of_linear_form(averager: Averager, e: sp.Expr, over: Over) -> Law | None:
    if not is_linear_gaussian(averager, e, over):
        return None
    mean = tidy(averager.mean(e, over))
    averager.used("an affine function of Gaussians is Gaussian")
    return normal(averager, mean, tidy(averager.mean(e**2, over) - mean**2))


def _agree(setting: Setting, a: sp.Expr, b: sp.Expr) -> bool:
    return tidy(a - b) == 0 or setting.algebra.signs.holds(sp.Eq(a, b))


def _of_independent_sum(averager: Averager, e: sp.Expr, over: Over) -> Law | None:
    halves = averager.split(e.args, over) if e.is_Add else None
    if halves is None:
        return None
    a, b = (law_of(averager, sp.Add(*half), over) for half in halves)
    if a.family is b.family is T.BINOMIAL_LAW and _agree(averager, a.scale, -b.scale):
        trials, q = b.parameters
        b = Law(b.family, (trials, 1 - q), -b.scale, b.shift + trials * b.scale)
    averager.used("the law of a sum of independent variables")
    shift = a.shift + b.shift
    if a.family is b.family is T.STUDENT and a.parameters == b.parameters == (1,):
        return Law(a.family, a.parameters, sp.Abs(a.scale) + sp.Abs(b.scale), shift)
    if a.family is not b.family or a.family not in _ADDITIVE:
        return None
    ours, theirs = ((law.scale, *law.parameters[1:]) for law in (a, b))
    if not all(_agree(averager, *pair) for pair in zip(ours, theirs, strict=True)):
        return None
    return Law(a.family, (a.parameters[0] + b.parameters[0], *a.parameters[1:]), a.scale, shift)


_ADDITIVE = (T.BINOMIAL_LAW, T.POISSON, T.GAMMA_LAW)
"""Laws whose first parameters add up."""


def _of_summands(averager: Averager, e: sp.Expr, over: Over) -> Law | None:
    if len(over) != 1:
        return None
    algebra, summands = averager.algebra, entries.as_summands(averager, e, *over)
    law = law_of(averager, summands.body, frozenset([summands.site]))
    if algebra.names.depends(sp.Tuple(law.scale, *law.parameters[1:]), *summands.indices):
        return None
    shift = sums.total(algebra, summands.indices, law.shift)
    averager.used("the law of a sum of independent variables")
    if law.family is T.STUDENT and law.parameters == (1,):
        return Law(law.family, (ONE,), sums.total(algebra, summands.indices, law.scale), shift)
    if law.family not in _ADDITIVE:
        return None
    first = sums.total(algebra, summands.indices, law.parameters[0])
    return Law(law.family, (first, *law.parameters[1:]), law.scale, shift)


def _of_function(averager: Averager, e: sp.Expr, over: Over) -> Law | None:
    """Indicators, the square and the Φ of a normal variable, and logarithms of a uniform one."""
    if (event := indicated(e)) is not None:
        return Law(T.BINOMIAL_LAW, (ONE, averager.probability(event, over)))
    atoms = averager.moving_atoms(e, over)
    if len(atoms) != 1 or e == atoms[0].symbol:
        return None
    law = law_of(averager, atoms[0].symbol, over)
    w = law.variable
    shift, h = sp.expand(e.xreplace({atoms[0].symbol: law.value})).as_independent(w, as_Add=True)
    scale, h = sp.factor_terms(h).as_independent(w, as_Add=False)
    averager.used("a change of variable in a density")
    if law.family is T.NORMAL and h == w**2:
        return Law(T.GAMMA_LAW, (HALF,), 2 * scale, shift)
    if law.family is T.NORMAL and h == sp.erf(w / sp.sqrt(2)):
        return Law(T.BETA, (ONE, ONE), 2 * scale, shift - scale)
    if law.family is T.LAPLACE and h == sp.Abs(w):
        return Law(T.GAMMA_LAW, (ONE,), scale, shift)
    if law.family is T.BETA and law.parameters == (1, 1) and h in (sp.log(w), sp.log(1 - w)):
        return Law(T.GAMMA_LAW, (ONE,), -scale, shift)
    return None


def indicated(e: sp.Expr) -> Any:
    """The event, if `e` is a product of indicators."""
    events = []
    for factor in sp.Mul.make_args(e):
        base, power = factor.as_base_exp()
        is_choice = isinstance(base, sp.Piecewise) and len(base.args) == 2
        if not (is_choice and power.is_positive and base.args[1].cond == sp.true):
            return None
        (then, event), (otherwise, _) = base.args
        if {then, otherwise} != {0, 1}:
            return None
        events.append(event if then == 1 else ~event)
    return sp.And(*events)


def quadratic_form(
    setting: Setting, e: sp.Expr, x: Term
) -> tuple[sp.Expr, Combination, Combination]:
    """c, b and a symmetric M such that e = c + bᵀx + xᵀMx."""
    algebra, size = setting.algebra, x.shape.rows
    parts = setting.parts(e, frozenset([x]))
    forms = [(c, entries.read_plainly(setting, m, x)) for m, c in parts.items() if m != 1]
    if any(len(form.factors) > 2 for _, form in forms):
        raise Stuck

    def coefficient(*at: Term) -> sp.Expr:
        total = sp.S.Zero
        for c, form in forms:
            if len(form.factors) == len(at):
                read = tuple(place[0] for place, _ in form.factors)
                picked = form.rest * entries.same_position(setting, at, read)
                total += c * sums.total(algebra, form.indices, picked)
        return total

    linear = tables.tabulated(algebra, x.shape, lambda i, _: coefficient(i))
    square = tables.tabulated(algebra, T.Shape(size, size), coefficient)
    return parts.get(ONE, sp.S.Zero), linear, (square + algebra.transposed(square)).scaled(HALF)


def _of_quadratic_form(averager: Averager, e: sp.Expr, over: Over) -> Law | None:
    """For a centred x of covariance S, xᵀMx is c·χ² if SMSMS = c·SMS."""
    x, algebra = lone_gaussian_vector(over), averager.algebra
    mean, covariance = gaussian_moments(x)
    centred = averager.working(T.NORMAL(T.zeros(x.shape), covariance))
    constant, linear, m = quadratic_form(
        averager, averager.substituted(e, {x: mean + centred}), centred
    )
    s = algebra.matrix(covariance)
    once = algebra.times(s, m, s)
    if algebra.times(s, linear) or not once:
        return None
    twice, (word, lead) = algebra.times(once, m, s), once.leading()
    c = tidy(twice.coefficient(word) / lead)
    if not (algebra.is_nonzero(lead) and algebra.is_nonzero(c)) or twice - once.scaled(c):
        return None
    freedom = tidy(products.trace(algebra, algebra.times(m, s)) / c)
    averager.used("a projector's quadratic form in a Gaussian vector is chi-squared")
    law = Law(T.GAMMA_LAW, (freedom / 2,), 2 * c, constant)
    return law if algebra.is_positive(freedom) else None


def _of_several_vectors(averager: Averager, e: sp.Expr, over: Over) -> Law | None:
    """A function of x ± y alone, for independent Gaussian vectors."""
    if len(over) != 2 or not all(is_gaussian(x) and x.is_vector and not x.is_scalar for x in over):
        return None
    x, y = in_order(over)
    if x.shape != y.shape:
        return None
    (first, spread), (second, more) = map(gaussian_moments, (x, y))
    alone = averager.substituted(e, {y: T.zeros(y.shape)})
    for sign in (1, -1):
        if tidy(e - averager.substituted(alone, {x: x + sign * y})) == 0:
            parameters = map(averager.algebra.canonical, (first + sign * second, spread + more))
            total = averager.working(T.NORMAL(*parameters))
            averager.used("an affine function of Gaussians is Gaussian")
            return law_of(averager, averager.substituted(alone, {x: total}), frozenset([total]))
    return None


def _of_least(averager: Averager, e: sp.Expr, over: Over) -> Law | None:
    """The least of independent exponentials, and the extremes of uniforms."""
    algebra = averager.algebra
    if isinstance(e, sp.Min) and len(e.args) > 1:
        halves = averager.split(e.args, over)
        laws = [law_of(averager, sp.Min(*half), over) for half in halves or ()]
        if laws and all(is_exponential(averager, law) for law in laws):
            averager.used("the least of independent exponentials is exponential")
            return Law(T.GAMMA_LAW, (ONE,), 1 / sp.Add(*(1 / law.scale for law in laws)))
        return None
    indices, body, site = extreme_of_entries(averager, e, over)
    law = law_of(averager, body, frozenset([site]))
    if algebra.names.depends(body, *indices):
        return None
    count = sums.total(algebra, indices, ONE)
    averager.used("the law of the largest of independent variables")
    if is_exponential(averager, law.affine(-ONE, law.shift)):
        return Law(T.GAMMA_LAW, (ONE,), law.scale / count, law.shift)
    if law.family is T.BETA and law.parameters == (1, 1):
        for sign, parameters in ((1, (count, ONE)), (-1, (ONE, count))):
            if algebra.is_positive(sign * law.scale):
                return Law(T.BETA, parameters, law.scale, law.shift)
    return None


def is_exponential(setting: Setting, law: Law) -> bool:
    is_standard = law.family is T.GAMMA_LAW and law.parameters == (1,) and law.shift == 0
    return is_standard and setting.algebra.is_positive(law.scale)


def opened_extreme(setting: Setting, e: sp.Expr) -> tuple[list[Term], sp.Expr]:
    """The indices and the body of a maximum, or of several nested ones, over fixed ranges."""
    atom = setting.algebra.names.lookup(e) if e.is_Symbol else None
    if atom is None or atom.kind != "range" or atom.term.op is not T.MAX_OVER:
        raise Stuck
    indices, body = sums.opened(setting.algebra, atom)
    inner, body = setting.attempt(opened_extreme, setting, body) or ([], body)
    ends = [end for index in indices + inner for end in setting.algebra.names.ranges[index]]
    if setting.symbols(*ends) or any(setting.algebra.names.depends(end, *indices) for end in ends):
        raise Stuck
    return indices + inner, body


def over_own_entries(
    setting: Setting, indices: list[Term], body: sp.Expr, over: Over
) -> tuple[sp.Expr, Term]:
    """A body in terms of a site, if it reads a different one at each value of the indices."""
    if len(over) != 1:
        raise Stuck
    (x,) = over
    site, spread = entries.site_of(setting, x)
    places = entries.positions(setting, body, x)
    if len(places) != 1 or not set(indices) <= set(places[0]):
        raise Stuck
    return setting.substituted(body, {x: spread}), site


def extreme_of_entries(
    setting: Setting, e: sp.Expr, over: Over
) -> tuple[list[Term], sp.Expr, Term]:
    indices, body = opened_extreme(setting, e)
    return indices, *over_own_entries(setting, indices, body, over)


def _of_ratio(averager: Averager, e: sp.Expr, over: Over) -> Law | None:
    """Student's z/√χ², and the share G/(G + H) of one of two gamma variables."""
    below = [f for f in sp.Mul.make_args(e) if f.is_Pow and f.exp in (-1, -HALF)]
    if len(below) != 1 or not averager.moves(e / below[0], over):
        return None
    top, (bottom, power) = e / below[0], below[0].args
    a = law_of(averager, top, over)
    if power == -HALF and a.family is T.NORMAL and a.shift == 0:
        b = law_of(averager, bottom, over)
        if b.family is T.GAMMA_LAW and b.shift == 0 and _uncoupled(averager, top, bottom, over):
            averager.used("the definition of Student's law")
            scale = a.scale / sp.sqrt(sp.factor(b.scale * b.parameters[0]))
            return Law(T.STUDENT, (tidy(2 * b.parameters[0]),), scale)
    if (
        power == -1
        and a.family is T.NORMAL
        and a.shift == 0
        and averager.split([top, bottom], over)
    ):
        b = law_of(averager, bottom, over)
        if b.family is T.NORMAL and b.shift == 0 and averager.algebra.is_nonzero(b.scale):
            averager.used("the definition of Student's law")
            return Law(T.STUDENT, (ONE,), a.scale / b.scale)
    if power == -1 and averager.split([top, tidy(bottom - top)], over):
        b = law_of(averager, tidy(bottom - top), over)
        if (
            a.family is b.family is T.GAMMA_LAW
            and a.shift == b.shift == tidy(a.scale - b.scale) == 0
        ):
            averager.used("the share of a gamma variable in a sum is beta")
            return Law(T.BETA, (*a.parameters, *b.parameters))
    return None


def _uncoupled(averager: Averager, linear: sp.Expr, quadratic: sp.Expr, over: Over) -> bool:
    """Whether a centred linear form and a quadratic form in Gaussians are independent."""
    if averager.split([linear, quadratic], over):
        return True
    x, algebra = lone_gaussian_vector(over), averager.algebra
    _, b, none = quadratic_form(averager, linear, x)
    _, slope, m = quadratic_form(averager, quadratic, x)
    direction = algebra.times(algebra.matrix(gaussian_moments(x)[1]), b)
    along = algebra.times(algebra.transposed(slope), direction)
    return not (none or along or algebra.times(m, direction))


_METHODS = (
    _of_symbol,
    _of_linear_form,
    _of_independent_sum,
    _of_function,
    _of_summands,
    _of_quadratic_form,
    _of_several_vectors,
    _of_least,
    _of_ratio,
)
