"""The mean of a function of one variable with a named law: from a table, or as an integral."""

from __future__ import annotations

import sympy as sp
from sympy.functions.combinatorial.numbers import stirling
from sympy.simplify.fu import TR8

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra.probability.laws import HALF, ZERO, Law
from theorycheck.algebra.probability.setting import Setting, Stuck
from theorycheck.algebra.sums import WRITTEN_OUT
from theorycheck.algebra.words import ONE, distributed, tidy
from theorycheck.scalars.quotients import factored

HIGHEST_MOMENT = 24
INTEGRAL_UNITS = 280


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
    if law.is_discrete:
        curves = h.atoms(sp.Function, sp.Max, sp.Min) - h.atoms(sp.exp, sp.factorial, sp.binomial)
        curves |= {power.base for power in h.atoms(sp.Pow) if power.exp not in range(25)}
        return not any(curve.has(w) for curve in curves)
    if not is_elementary:
        return False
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
    if any(wave.has(w) for wave in h.atoms(sp.sin, sp.cos)):
        h = TR8(distributed(h))  # products and powers of waves, as sums of waves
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
    constant = s = square = ZERO
    if exponent != 0:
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
    if family is T.FAILURES:
        (q,) = law.parameters
        miss = (1 - q) * sp.exp(s)
        if s != 0:
            setting.require(miss < 1)
        falling = (sp.factorial(j) * stirling(k, j) for j in range(k + 1))
        return sp.Add(*(c * q * miss**j / (1 - miss) ** (j + 1) for j, c in enumerate(falling)))
    if family is T.BINOMIAL_LAW:
        n, q = law.parameters
        if q == HALF and k == 0:
            return sp.exp(n * s / 2) * sp.cosh(s / 2) ** n
        one = 1 - q + q * sp.exp(s)
        falling = (_rising(n - j + 1, sp.Integer(j)) * stirling(k, j) for j in range(k + 1))
        return sp.Add(*(c * (q * sp.exp(s)) ** j * one ** (n - j) for j, c in enumerate(falling)))
    return None
