"""A fast oracle for side conditions. It answers True only with a proof.

It tries bound propagation, then the signs of factors, and last a very small query to z3 over the
nearest facts. A sampled point that breaks the claim saves that query.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property

import sympy as sp
from sympy.logic.boolalg import Boolean

from theorycheck.budget import Budget, OutOfBudget
from theorycheck.scalars.bounds import DEEPEST, Bounds, is_increasing
from theorycheck.scalars.facts import (
    TRUE,
    Comparison,
    Fact,
    Formula,
    Junction,
    Names,
    all_of,
    any_of,
    comparisons,
    conjuncts,
    connected,
    negation,
    normal_form,
    symbols_of,
)
from theorycheck.scalars.polynomial import smt
from theorycheck.scalars.polynomial.system import abstract
from theorycheck.scalars.rewriting import branches, domain, with_same_sign
from theorycheck.scalars.sampling import Samples

NEAREST_FACTS = 16
QUERY_UNITS = 10


class Signs:
    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self.facts = tuple(facts)
        self.bounds = Bounds(self.facts)
        self._stated = {
            part: fact.name for fact in self.facts for part in conjuncts(normal_form(fact.relation))
        }
        self._may_search = True
        self._answers: dict[Formula, Names | None] = {}
        self._defined: dict[sp.Expr, bool] = {}

    def given(self, *relations: Boolean | Formula) -> Signs:
        extended = Signs((*self.facts, *map(Fact, relations)))
        return extended if self._may_search else extended.structural

    @cached_property
    def structural(self) -> Signs:
        """The same oracle without z3."""
        if not self._may_search:
            return self
        twin = copy(self)
        twin._may_search, twin._answers, twin._defined = False, {}, {}
        return twin

    @cached_property
    def samples(self) -> Samples:
        return Samples(self.facts, self.bounds)

    @cached_property
    def symbols(self) -> frozenset[sp.Symbol]:
        return frozenset().union(*map(symbols_of, self._stated))

    def positive(self, e: sp.Expr) -> bool:
        return self.holds(Comparison(sp.S(e), ">"))

    def nonnegative(self, e: sp.Expr) -> bool:
        return self.holds(Comparison(sp.S(e), ">="))

    def nonzero(self, e: sp.Expr) -> bool:
        return self.holds(Comparison(sp.S(e), "!="))

    def holds(self, relation: Boolean | Formula) -> bool:
        return self.why(normal_form(relation)) is not None

    def defined(self, e: sp.Expr) -> bool:
        """Whether every function in `e` is proved to be inside its domain."""
        if e not in self._defined:
            if isinstance(e, sp.Piecewise):
                self._defined[e] = self._each_piece_is_defined(e)
            else:
                inside = all(isinstance(part, sp.Expr) and self.defined(part) for part in e.args)
                self._defined[e] = inside and self.holds(domain(e))
        return self._defined[e]

    def _each_piece_is_defined(self, e: sp.Piecewise) -> bool:
        pieces = branches(e)
        return self.holds(any_of(*(when for when, _ in pieces))) and all(
            all(self.defined(part.gap) for part in comparisons(when))
            and (self.defined(then) or self.holds(negation(when)) or self.given(when).defined(then))
            for when, then in pieces
        )

    def seems_false(self, claim: Formula) -> bool:
        """Whether a sampled point meets the facts and breaks the claim. This proves nothing."""
        return self.samples.breaks(self.bearing_on(claim), claim)

    def bearing_on(self, claim: Formula) -> Sequence[Fact]:
        """A claim without symbols can follow only from a contradiction, which may be anywhere."""
        symbols = symbols_of(claim)
        return connected(self.facts, symbols) if symbols else self.facts

    def why(self, claim: Formula) -> Names | None:
        """The names of the facts behind a proof, or None."""
        if claim == TRUE:
            return frozenset()
        if claim not in self._answers:
            self._answers[claim] = None  # a question that leads back to itself has no answer
            self._answers[claim] = self._search(claim) if self._may_search else self._read(claim)
        return self._answers[claim]

    def _read(self, claim: Formula) -> Names | None:
        if claim in self._stated:
            return frozenset([self._stated[claim]])
        if isinstance(claim, Comparison):
            for depth in range(DEEPEST + 1):
                values = self.bounds.of(claim.gap, depth)
                if values.implies(claim.op):
                    return values.because
            mirrored = Comparison(-claim.gap, "!=")
            if claim.op == "!=" and mirrored in self._stated:
                return frozenset([self._stated[mirrored]])
        return self._by_parts(claim)

    def _by_parts(self, claim: Formula) -> Names | None:
        if isinstance(claim, Comparison):
            sufficient = self._sufficient(claim.gap, claim.op)
            return None if sufficient is None else self.why(sufficient)
        found: set[str] = set()
        for part in claim.parts:
            names = self.why(part)
            if (names is None) == (claim.op == "and"):
                return names
            found.update(names or ())
        return frozenset(found) if claim.op == "and" else None

    def _sufficient(self, e: sp.Expr, op: str) -> Formula | None:
        """A claim about the parts of `e` that implies `e op 0`."""
        if op == "==":
            return None
        if e.is_Mul:
            coefficient, rest = e.as_coeff_Mul()
            factors = sp.Mul.make_args(rest)
            if coefficient > 0 or op == "!=":
                return all_of(*(Comparison(factor, op) for factor in factors))
            sums = [factor for factor in factors if factor.is_Add or factor.is_Symbol]
            if len(factors) > 1 and sums:
                return all_of(*(Comparison(-f if f == sums[-1] else f, op) for f in factors))
        if e.is_Pow:
            if e.exp.is_Integer and (op == "!=" or e.exp.is_even):
                return Comparison(e.base, "!=")
            weak = op == ">=" and e.exp.is_Rational and e.exp > 0
            return Comparison(e.base, ">=" if weak else ">")
        if isinstance(e, sp.Abs):
            return Comparison(e.args[0], "!=")
        if (plain := with_same_sign(e)) != e:
            return all_of(domain(e), Comparison(plain, op))
        if e.is_Add and len(e.args) == 2:
            (c, f), (d, g) = sorted((term.as_coeff_Mul() for term in e.args), key=lambda t: -t[0])
            if c == -d and f.func == g.func and is_increasing(f.func):
                return all_of(domain(f), domain(g), Comparison(f.args[0] - g.args[0], op))
        if isinstance(e, sp.sin | sp.cos):
            angle = e.args[0] + (sp.pi / 2 if isinstance(e, sp.cos) else 0)
            within = ">=" if op == ">=" else ">"
            return all_of(Comparison(angle, within), Comparison(sp.pi - angle, within))
        if isinstance(e, sp.gamma | sp.factorial | sp.binomial | sp.beta):
            return domain(e)
        if e.is_Add and op != "!=" and not any(t.could_extract_minus_sign() for t in e.args):
            weak_parts = all_of(*(Comparison(term, ">=") for term in e.args))
            return all_of(weak_parts, any_of(*(Comparison(term, op) for term in e.args)))
        return None

    def _search(self, claim: Formula) -> Names | None:
        if (names := self.structural.why(claim)) is not None:
            return names
        if isinstance(claim, Junction) and (claim.op == "and" or not claim.parts):
            return self._by_parts(claim)
        near = connected(self.facts, symbols_of(claim))[:NEAREST_FACTS]
        if self.samples.breaks(near, claim):
            return None
        if (names := self._by_parts(claim)) is not None:
            return names
        with suppress(OutOfBudget):
            system = abstract(near, self.structural, negation(claim), lemmas=False)
            return smt.decide(system, Budget(2 * QUERY_UNITS), QUERY_UNITS).core
        return None
