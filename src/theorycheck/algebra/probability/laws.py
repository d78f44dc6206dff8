"""The named laws, each as an affine image of a standard form."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra.probability.setting import Setting, Stuck
from theorycheck.algebra.words import ONE, ZERO, tidy
from theorycheck.sympy_bridge import to_sympy
from theorycheck.terms import Term

HALF = sp.S.Half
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
