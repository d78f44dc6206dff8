"""Formulas in a variable that tends to infinity, and errors that tend to zero as it does."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

import sympy as sp

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra.journey import Journey
from theorycheck.algebra.names import Atom
from theorycheck.algebra.probability import entries
from theorycheck.algebra.probability.labels import Labels
from theorycheck.algebra.probability.means import Averager
from theorycheck.algebra.probability.setting import Stuck
from theorycheck.algebra.words import ONE
from theorycheck.terms import Term

_CONTINUOUS = sp.sin | sp.cos | sp.tanh | sp.atan | sp.erf | sp.asin | sp.acos | sp.Max | sp.Min


class Growing(Journey):
    def __init__(self, averager: Averager, variable: Term) -> None:
        super().__init__(averager.algebra, variable, T.INFINITY)
        self.averager, self.n = averager, self.symbol
        self.labels: list[Labels] = []
        """Those that a vector stands for."""
        self.bounded: set[sp.Expr] = set()
        """Random quantities that are known to lie between -1 and 1."""
        self._errors: dict[Hashable, sp.Symbol] = {}
        self._limits: dict[sp.Expr, sp.Expr] = {}

    def varying(self, e: sp.Basic) -> list[Atom]:
        """The atoms that vary, other than the variable. A moment of one entry is a constant."""

        def varies(term: Term) -> bool:
            if term.op in (T.COMPONENT, T.ENTRY, T.ROW) and term.args[0].op is T.RANDOM:
                array, law = term.args[0], term.args[0].args[0]
                if law.op is T.ANY_LAW and law.data.iid and term is entries.first_site(array):
                    return self.variable in T.dim_term(term.shape.rows).free
            return term is self.variable or any(map(varies, term.args))

        atoms = self.algebra.names.atoms_in(e)
        return [a for a in atoms if a.term is not self.variable and varies(a.term)]

    def moves(self, e: sp.Expr) -> bool:
        return e.has(self.n) or bool(self.varying(e))

    def limit(self, e: sp.Expr) -> sp.Expr:
        """Raises `Stuck` if none is found."""
        if e not in self._limits:
            if (value := super().limit(e)) is None:
                raise Stuck
            self._limits[e] = value
        return self._limits[e]

    def grows(self, e: sp.Expr) -> bool:
        return bool(self.limit(e) == sp.oo)

    def is_bounded(self, e: sp.Expr) -> bool:
        return not self.limit(e).has(sp.oo, -sp.oo)

    def is_moderate(self, e: sp.Expr) -> bool:
        """Whether its limit is positive and finite."""
        return self.is_bounded(e) and self.is_positive(self.limit(e))

    def is_positive(self, constant: sp.Expr) -> bool:
        if self.algebra.is_positive(constant):
            return True
        budget = self.algebra.budget.share(100)
        return scalars.prove(constant > 0, self.algebra.facts, budget) is not None

    def largest(self, scales: Iterable[sp.Expr]) -> sp.Expr:
        """Of positive formulas, one that is at least a constant multiple of each."""
        best, *others = dict.fromkeys(scales)
        for scale in others:
            if self.grows(scale / best):
                best = scale
            elif not self.is_bounded(scale / best):
                raise Stuck
        return best

    def last_case(self, e: sp.Piecewise) -> sp.Expr:
        for value, condition in e.args:
            if condition == sp.true or self.ends_with(condition):
                return value
            if not self.ends_with(~condition):
                break
        raise Stuck

    # Errors

    def error(self, name: Hashable = None) -> sp.Symbol:
        """A sequence that tends to zero: a new one, unless its name was used before."""
        fresh = sp.Symbol(f"#error{len(self._errors)}", real=True)
        return self._errors.setdefault(fresh if name is None else name, fresh)

    def limit_with_errors(self, e: sp.Expr) -> sp.Expr:
        main, scales = self._main_and_scales(e)
        value = self.limit(main)
        unit = main if value in (sp.oo, -sp.oo) else ONE
        if not all(self.is_bounded(scale / unit) for scale in scales):
            raise Stuck
        return value

    def _main_and_scales(self, e: sp.Expr) -> tuple[sp.Expr, list[sp.Expr]]:
        e = self._polynomial(e)
        errors = [error for error in self._errors.values() if e.has(error)]
        if not errors:
            return e, []
        parts = sp.Poly(e, *errors, domain=sp.EX).as_dict()
        main = e.xreplace(dict.fromkeys(errors, sp.S.Zero))
        return main, [c for powers, c in parts.items() if any(powers)]

    def _polynomial(self, e: sp.Expr) -> sp.Expr:
        """The same sequence, as a polynomial in errors."""
        if e.is_Symbol or not e.has(*self._errors.values()):
            return e
        if e.is_Add or e.is_Mul or (e.is_Pow and e.exp.is_Integer and e.exp > 0):
            return e.func(*map(self._polynomial, e.args))
        if isinstance(e, _CONTINUOUS):
            ends = list(map(self.limit_with_errors, e.args))
            if sp.Tuple(*ends).has(sp.oo, -sp.oo):
                raise Stuck
            return e.func(*ends) + self.error()
        if not isinstance(e, sp.Abs | sp.exp | sp.log | sp.Pow):
            raise Stuck
        main, scales = self._main_and_scales(e.args[0])
        if isinstance(e, sp.log | sp.Pow):
            scales = [scale / main for scale in scales]
            if main == 0 or not (all(map(self.is_bounded, scales)) and self.ends_with(main > 0)):
                return self._root_of_bounded(e)
        if e.is_Pow:
            if e.exp.has(*self._errors.values()):
                raise Stuck
            scales = [e.exp * scale for scale in scales]
        small = sp.Add(*(scale * self.error() for scale in scales))
        if isinstance(e, sp.Abs | sp.log):
            return e.func(main) + small
        if not all(map(self.is_bounded, scales)):
            raise Stuck
        return e.func(main, *e.args[1:]) * (ONE + small)

    def _root_of_bounded(self, e: sp.Expr) -> sp.Expr:
        if not (e.is_Pow and e.exp.is_Rational and e.exp > 0):
            raise Stuck
        base = self.limit_with_errors(e.base)
        if base.has(sp.oo, -sp.oo):
            raise Stuck
        return base**e.exp + self.error()
