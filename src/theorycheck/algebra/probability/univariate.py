"""The named laws in standard form: their moments, the means of functions, and their tails."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

import sympy as sp
from sympy.functions.combinatorial.numbers import stirling

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra.probability.setting import Setting, Stuck
from theorycheck.algebra.words import ONE, distributed, tidy
from theorycheck.scalars import Fact, Signs
from theorycheck.scalars.quotients import factored
from theorycheck.sympy_bridge import to_sympy
from theorycheck.terms import Term

ZERO, HALF = sp.S.Zero, sp.S.Half
WRITTEN_OUT = 8
HIGHEST_MOMENT = 24
INTEGRAL_UNITS = 280
DEEPEST_CASES = 4
_FIXED = {T.NORMAL: (0, 1), T.LAPLACE: (0, 1), T.GAMMA_LAW: (1,)}
"""The last parameters of a law, which its standard form fixes."""


@dataclass(frozen=True)
class Law:
    """The law of shift + scale·W, where W has the `family` in standard form. The scale may be 0."""

    family: T.Operator
    parameters: tuple[sp.Expr, ...] = ()
    scale: sp.Expr = ONE
    shift: sp.Expr = ZERO

    def affine(self, scale: sp.Expr, shift: sp.Expr = ZERO) -> Law:
        return replace(self, scale=tidy(scale * self.scale), shift=tidy(scale * self.shift + shift))

    @property
    def is_discrete(self) -> bool:
        return T.FAMILIES[self.family].discrete

    @property
    def is_symmetric(self) -> bool:
        return self.family in (T.NORMAL, T.LAPLACE, T.STUDENT)

    @property
    def variable(self) -> sp.Symbol:
        """A symbol for W, which is none of the algebra's."""
        if self.is_discrete:
            return sp.Symbol("#w", integer=True, nonnegative=True)
        return sp.Symbol("#w", real=True) if self.is_symmetric else sp.Symbol("#w", positive=True)

    @property
    def value(self) -> sp.Expr:
        return self.shift + self.scale * self.variable

    @property
    def support(self) -> tuple[sp.Expr, sp.Expr]:
        high = {T.BETA: ONE, T.BINOMIAL_LAW: sp.Add(*self.parameters[:1])}.get(self.family, sp.oo)
        return -sp.oo if self.is_symmetric else ZERO, high

    def standard_term(self, setting: Setting) -> Term:
        parameters = (setting.algebra.term(tidy(p)) for p in self.parameters)
        return self.family(*parameters, *_FIXED.get(self.family, ()))

    def density(self, at: sp.Expr) -> sp.Expr:
        x, *names = (T.real(f"#p{k}") for k in range(len(self.parameters) + 1))
        fixed = map(T.as_term, _FIXED.get(self.family, ()))
        formula = to_sympy(T.FAMILIES[self.family].density(x, *names, *fixed))
        values = zip(map(to_sympy, (x, *names)), (at, *self.parameters), strict=True)
        return formula.xreplace(dict(values))


def normal(setting: Setting, mean: sp.Expr, variance: sp.Expr) -> Law:
    setting.algebra.note(variance >= 0, "a variance is not negative")
    root = scalars.simplified(sp.sqrt(sp.factor_terms(variance)), setting.algebra.signs)
    return Law(T.NORMAL, (), root, mean)


def standardised(setting: Setting, law: Term) -> Law:
    """A named scalar law."""
    if law.op not in T.FAMILIES or not law.is_scalar:
        raise Stuck
    forms: dict[T.Operator, Callable[..., Law]] = {
        T.NORMAL: lambda mean, variance: normal(setting, mean, variance),
        T.UNIFORM: lambda a, b: Law(T.BETA, (ONE, ONE), b - a, a),
        T.BERNOULLI: lambda q: Law(T.BINOMIAL_LAW, (ONE, q)),
        T.RADEMACHER: lambda: Law(T.BINOMIAL_LAW, (ONE, HALF), 2 * ONE, -ONE),
        T.EXPONENTIAL: lambda rate: Law(T.GAMMA_LAW, (ONE,), 1 / rate),
        T.CHI_SQUARED: lambda k: Law(T.GAMMA_LAW, (k / 2,), 2 * ONE),
        T.GAMMA_LAW: lambda k, rate: Law(T.GAMMA_LAW, (k,), 1 / rate),
        T.LAPLACE: lambda mean, scale: Law(T.LAPLACE, (), scale, mean),
    }
    parameters = tuple(map(setting.algebra.scalar, law.args))
    return forms[law.op](*parameters) if law.op in forms else Law(law.op, parameters)


# Means


def mean_of(setting: Setting, h: sp.Expr, law: Law) -> sp.Expr:
    """The mean of an expression in `law.variable`."""
    w, (low, high) = law.variable, law.support
    if law.is_discrete and high.is_Integer and high <= WRITTEN_OUT and not _is_mgf(h, w):
        setting.used("a sum over the values of a law")
        values = [
            law.density(sp.Integer(k)) * h.xreplace({w: sp.Integer(k)}) for k in range(high + 1)
        ]
        if not sp.Add(*values).has(sp.nan, sp.zoo, sp.I):
            return sp.Add(*values)
        raise Stuck
    total, rest = ZERO, ZERO
    for monomial, c in _monomials(setting, h, w).items():
        value = setting.attempt(_from_table, setting, monomial, law)
        total, rest = (total, rest + c * monomial) if value is None else (total + c * value, rest)
    setting.used("the moments of the named laws")
    if rest == 0:
        return total
    facts, budget = setting.algebra.facts, setting.algebra.budget.share(INTEGRAL_UNITS)
    waves = [wave.args[0] for wave in rest.atoms(sp.sin, sp.cos, sp.tan) if wave.has(w)]
    if waves and (law.family is T.STUDENT or any(angle.diff(w).has(w) for angle in waves)):
        raise Stuck  # it might converge, but not absolutely
    if not _is_worth_trying(rest, law):
        raise Stuck
    x = sp.Symbol("#x", integer=True) if law.is_discrete else sp.Symbol("#x", real=True)
    method = scalars.closed_sum if law.is_discrete else scalars.closed_integral
    value = method(rest.xreplace({w: x}) * law.density(x), x, low, high, facts, budget)
    if value is None or value.has(sp.oo, -sp.oo):
        raise Stuck
    setting.used("a sum over a law" if law.is_discrete else "integration against a density")
    return total + value


def moments(setting: Setting, law: Law) -> tuple[sp.Expr, sp.Expr]:
    """The mean and the variance."""
    mean = tidy(mean_of(setting, law.value, law))
    return mean, factored(mean_of(setting, law.value**2, law) - mean**2)


def _is_worth_trying(h: sp.Expr, law: Law) -> bool:
    """The search for an integral or a sum is slow where it fails, so it is kept to likely cases."""
    w = law.variable
    if law.family is T.BETA and law.parameters == (1, 1):
        return True
    is_elementary = law.family in (T.NORMAL, T.LAPLACE) or all(
        p in range(5) for p in law.parameters
    )
    if law.is_discrete or not is_elementary:
        return law.is_discrete and not h.has(sp.Piecewise, sp.Abs, sp.Max, sp.Min, sp.sin, sp.cos)
    hard = [*h.atoms(sp.tanh, sp.atan, sp.log, sp.erf)]
    hard += [power for power in h.atoms(sp.Pow) if not (power.exp.is_Integer and power.exp > 0)]
    highest = 2 if law.family is T.NORMAL else -1 if law.family is T.STUDENT else 1
    exponents = (f.args[0].as_poly(w) for f in h.atoms(sp.exp, sp.sin, sp.cos) if f.has(w))
    if not all(exponent is not None and exponent.degree() <= highest for exponent in exponents):
        return False
    return not any(part.has(w) for part in hard)


def _is_mgf(h: sp.Expr, w: sp.Symbol) -> bool:
    return isinstance(h, sp.exp) and not h.args[0].diff(w).has(w) and h.args[0].is_polynomial(w)


def _monomials(setting: Setting, h: sp.Expr, w: sp.Symbol) -> dict[sp.Expr, sp.Expr]:
    """SymPy takes powers and logarithms apart only for symbols that are declared positive."""
    is_positive = setting.algebra.signs.structural.positive
    others = sp.ordered(h.free_symbols - {w})
    stand_ins = {
        s: sp.Symbol(f"#+{s.name}", positive=True)
        for s in others
        if not s.is_positive and is_positive(s)
    }
    h = h.xreplace(stand_ins).replace(
        lambda e: isinstance(e, sp.cosh | sp.sinh) and e.has(w), lambda e: e.rewrite(sp.exp)
    )
    h = h.replace(
        lambda e: e.is_Pow and e.exp.has(w) and e.base.is_positive and not e.base.has(w),
        lambda e: sp.exp(e.exp * sp.log(e.base), evaluate=False),
    )
    h = h.replace(
        lambda e: isinstance(e, sp.Abs) and e.args[0].is_Mul,
        lambda e: sp.Mul(*map(sp.Abs, e.args[0].args)),
    )
    back = {stand_in: s for s, stand_in in stand_ins.items()}
    found: dict[sp.Expr, sp.Expr] = {}
    for part in sp.Add.make_args(distributed(sp.expand_power_base(sp.expand_log(h)))):
        c, monomial = part.xreplace(back).as_independent(w, as_Add=False)
        found[monomial] = found.get(monomial, ZERO) + c
    return found


def _from_table(setting: Setting, monomial: sp.Expr, law: Law) -> sp.Expr | None:
    """The mean of w^k, or |w|^k, times the exponential of a polynomial."""
    w = law.variable
    if monomial == 1:
        return ONE
    if law.family is T.GAMMA_LAW and monomial == sp.log(w):
        return sp.polygamma(0, law.parameters[0])
    if law.family is T.BETA and monomial in (sp.log(w), sp.log(1 - w)):
        own = law.parameters[monomial != sp.log(w)]
        return sp.polygamma(0, own) - sp.polygamma(0, sp.Add(*law.parameters))
    if law.family is T.NORMAL and isinstance(monomial, sp.sin | sp.cos | sp.erf):
        start, slope = monomial.args[0].xreplace({w: ZERO}), monomial.args[0].diff(w)
        if monomial.args[0].is_polynomial(w) and not slope.has(w):
            if isinstance(monomial, sp.erf):
                return sp.erf(start / sp.sqrt(1 + 2 * slope**2))
            return monomial.func(start) * sp.exp(-(slope**2) / 2)
    if law.family is T.NORMAL and monomial in (sp.log(sp.Abs(w)), sp.log(w**2)):
        return (sp.polygamma(0, HALF) + sp.log(2)) / (1 if monomial == sp.log(w**2) else 2)
    if law.family is T.POISSON and monomial == 1 / (w + 1):
        return (1 - sp.exp(-law.parameters[0])) / law.parameters[0]
    if law.family is T.BINOMIAL_LAW and monomial == 1 / (w + 1):
        n, q = law.parameters
        return (1 - (1 - q) ** (n + 1)) / ((n + 1) * q) if setting.algebra.is_positive(q) else None
    power = size = exponent = ZERO
    for factor in sp.Mul.make_args(monomial):
        base, k = factor.as_base_exp()
        if base is sp.E:
            exponent += k
        elif base in (w, sp.Abs(w)) and not k.has(w):
            power, size = (power + k, size) if base == w else (power, size + k)
        else:
            return None
    polynomial = exponent.as_poly(w) if exponent.is_polynomial(w) else None
    if polynomial is None or polynomial.degree() > (2 if law.family is T.NORMAL else 1):
        return None
    constant, s, square = (polynomial.coeff_monomial(w**k) for k in range(3))
    if law.is_symmetric and exponent == 0 and power.is_integer and power.is_even is not None:
        absolute = _absolute_moment(setting, law, power + size)
        return absolute if power.is_even else ZERO
    value = None if size != 0 else _tilted_moment(setting, law, power, s, square)
    return None if value is None else sp.exp(constant) * value


def _is_small(k: sp.Expr) -> bool:
    return bool(k.is_Integer and 0 <= k <= HIGHEST_MOMENT)


def _rising(a: sp.Expr, k: sp.Expr) -> sp.Expr:
    if k.is_Integer and abs(k) <= HIGHEST_MOMENT:
        return sp.Mul(*(a + j for j in range(k))) / sp.Mul(*(a + j for j in range(k, 0)))
    return sp.gamma(a + k) / sp.gamma(a)


def _absolute_moment(setting: Setting, law: Law, k: sp.Expr) -> sp.Expr:
    setting.require(k > -1)
    if law.family is T.LAPLACE:
        return _rising(ONE, k)
    gaussian = 2 ** (k / 2) * _rising(HALF, k / 2)
    if law.family is T.NORMAL:
        return gaussian
    (nu,) = law.parameters
    setting.require(nu > k)
    return gaussian * (nu / 2) ** (k / 2) * _rising(nu / 2, -k / 2)


def _tilted_moment(
    setting: Setting, law: Law, k: sp.Expr, s: sp.Expr, square: sp.Expr
) -> sp.Expr | None:
    """The mean of w^k exp(s w + square·w²)."""
    family, t = law.family, sp.Symbol("#t", real=True)
    if family is T.GAMMA_LAW:
        (a,) = law.parameters
        setting.require(a + k > 0)
        setting.require(s < 1)
        return _rising(a, k) * (1 - s) ** (-a - k)
    if family is T.BETA and s == 0:
        a, b = law.parameters
        setting.require(a + k > 0)
        return _rising(a, k) / _rising(a + b, k)
    if not _is_small(k):
        return None
    if family is T.NORMAL:
        setting.require(2 * square < 1)
        generating = sp.exp(t**2 / (2 - 4 * square)) / sp.sqrt(1 - 2 * square)
        return generating.diff(t, k).xreplace({t: s})
    if family is T.LAPLACE:
        setting.require(s**2 < 1)
        return (1 / (1 - t**2)).diff(t, k).xreplace({t: s})
    if family is T.POISSON:
        rate = law.parameters[0] * sp.exp(s)
        moment = sp.Add(*(stirling(k, j) * rate**j for j in range(k + 1)))
        return moment * sp.exp(rate - law.parameters[0])
    if family is T.BINOMIAL_LAW:
        n, q = law.parameters
        if q == HALF and k == 0:
            return sp.exp(n * s / 2) * sp.cosh(s / 2) ** n
        one = 1 - q + q * sp.exp(s)
        falling = (_rising(n - j + 1, sp.Integer(j)) * stirling(k, j) for j in range(k + 1))
        return sp.Add(*(c * (q * sp.exp(s)) ** j * one ** (n - j) for j, c in enumerate(falling)))
    return None


# Tails


class Undecided(Exception):
    """Its argument is a relation to split on."""


def decided(signs: Signs, relation: Any) -> bool:
    """The truth of a relation. For use under `by_cases`, which tries both if it is not known."""
    if signs.holds(relation):
        return True
    if signs.holds(sp.Not(relation)):
        return False
    raise Undecided(relation)


def by_cases(
    setting: Setting, compute: Callable[[Signs], sp.Expr], chosen: tuple[Any, ...] = ()
) -> sp.Expr:
    algebra = setting.algebra
    algebra.budget.spend(3)
    try:
        return compute(Signs([*algebra.facts, *map(Fact, chosen)]) if chosen else algebra.signs)
    except Undecided as question:
        (relation,) = question.args
    if len(chosen) == DEEPEST_CASES:
        raise Stuck
    then, otherwise = (by_cases(setting, compute, (*chosen, r)) for r in (relation, ~relation))
    return sp.Piecewise((then, relation), (otherwise, True))


def unrounded(x: sp.Expr) -> tuple[sp.Expr, bool]:
    """A threshold c, and whether strictly, such that an integer is ≤ x just when it is below c."""
    for rounded in x.atoms(sp.floor, sp.ceiling):
        if (x - rounded).is_integer and not (x - rounded).has(rounded):
            is_ceiling = isinstance(rounded, sp.ceiling)
            return x - rounded + rounded.args[0] + int(is_ceiling), is_ceiling
    return x, False


def distribution(setting: Setting, signs: Signs, law: Law, x: sp.Expr, strict: bool) -> sp.Expr:
    """Pr(W < x) if `strict`, and otherwise Pr(W ≤ x)."""
    family, parameters, (low, high) = law.family, law.parameters, law.support
    x = tidy(x)
    if low == 0 and signs.holds(x <= 0 if strict or not law.is_discrete else x < 0):
        return ZERO
    if high != sp.oo and signs.holds(x > high if strict and law.is_discrete else x >= high):
        return ONE
    if family is T.NORMAL:
        return (1 + sp.erf(sp.factor(tidy(x / sp.sqrt(2))))) / 2
    if family is T.LAPLACE:
        return 1 - sp.exp(-x) / 2 if decided(signs, x >= 0) else sp.exp(x) / 2
    if family is T.STUDENT and parameters == (1,):
        return HALF + sp.atan(x) / sp.pi
    if family is T.STUDENT and (x == 0 or x.could_extract_minus_sign()):
        return HALF if x == 0 else 1 - distribution(setting, signs, law, -x, strict)
    if family is T.GAMMA_LAW and parameters[0] in range(1, WRITTEN_OUT):
        series = sp.Add(*(x**j / sp.factorial(j) for j in range(parameters[0])))
        return 1 - sp.exp(-x) * series if decided(signs, x >= 0) else ZERO
    if family is T.BETA and 1 in parameters:
        inside = x ** parameters[0] if parameters[1] == 1 else 1 - (1 - x) ** parameters[1]
        return (inside if decided(signs, x <= 1) else ONE) if decided(signs, x >= 0) else ZERO
    if law.is_discrete:
        if high == 1:
            below = [k for k in (ZERO, ONE) if decided(signs, k < x if strict else k <= x)]
            return sp.Add(*map(law.density, below))
        x = sp.ceiling(x) - 1 if strict else sp.floor(x)
        if x in range(WRITTEN_OUT) and (high == sp.oo or signs.nonnegative(high - x)):
            return sp.Add(*(sp.expand_func(law.density(sp.Integer(k))) for k in range(x + 1)))
    term = T.CDF(law.standard_term(setting), setting.algebra.term(x))
    return setting.algebra.atom(term, nonnegative=True)


def _with_point_masses(setting: Setting, e: sp.Expr) -> sp.Expr:
    """With the step between a Poisson distribution function's values at k - 1 and k."""
    algebra = setting.algebra
    atoms = [atom for atom in algebra.names.atoms_in(e) if atom.term.op is T.CDF]
    for upper, lower in permutations(atoms, 2):
        law, k = upper.term.args[0], algebra.scalar(upper.term.args[1])
        if law.op is T.POISSON and law is lower.term.args[0] and k.is_integer and k.is_nonnegative:
            rate = algebra.scalar(law.args[0])
            if tidy(k - algebra.scalar(lower.term.args[1])) == 1 and algebra.is_positive(rate):
                e = e.xreplace({upper.symbol: lower.symbol + Law(law.op, (rate,)).density(k)})
    return e


def written(setting: Setting, e: sp.Expr) -> Term:
    """The term for a result, with each tail from its small side, where floats are accurate."""
    algebra = setting.algebra
    if e.has(sp.nan, sp.zoo, sp.I):
        raise Stuck

    def upper_tails(value: sp.Expr) -> sp.Expr:
        if isinstance(value, sp.Piecewise):
            return sp.Piecewise(*((upper_tails(piece), when) for piece, when in value.args))
        value = _with_point_masses(setting, value)
        small = {
            erf: 1 - 2 * algebra.atom(T.PHI(algebra.term(tidy(-sp.sqrt(2) * erf.args[0]))))
            for erf in sp.ordered(value.atoms(sp.erf))
        }
        value = tidy(value)
        for atom in algebra.names.atoms_in(value):
            if atom.term.op is T.CDF and value.coeff(atom.symbol).is_negative:
                small[atom.symbol] = 1 - algebra.atom(T.SURVIVAL(*atom.term.args))
        return tidy(value.xreplace(small)) if small else value

    return algebra.term(upper_tails(e))
