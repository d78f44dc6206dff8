"""Expressions as polynomials in named atoms.

Symbols, bases of roots and reciprocals, exponentials of monomials, logarithms of irreducible
factors and all other function values become variables. The laws of exponents and logarithms
are then part of the arithmetic, and each variable carries the facts that define it. A value that
may be undefined is a variable of its own, whose facts hold only inside its domain.
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

import sympy as sp

from theorycheck.budget import OutOfBudget
from theorycheck.scalars.bounds import fraction
from theorycheck.scalars.facts import (
    FALSE,
    NOT_REAL,
    TRUE,
    Comparison,
    Formula,
    Names,
    all_of,
    any_of,
    at_most,
    below,
    equal,
    implies,
    mapped,
    satisfies,
)
from theorycheck.scalars.polynomial.monomials import ONE, ZERO, Monomial, Number, Polynomial, raised
from theorycheck.scalars.rewriting import branches, domain, elementary, is_integer

if TYPE_CHECKING:
    from theorycheck.scalars.signs import Signs

LARGEST_EXPANDED_POWER = 40
LARGEST_TRIAL_DIVISOR = 1000


@dataclass
class Atom:
    meaning: sp.Expr
    nonnegative: bool = False
    nonzero: bool = False
    defined: bool = True
    because: Names = frozenset()
    rule: tuple[int, Polynomial] | None = None  # this power of the atom equals this polynomial
    logarithm_of: int | None = None
    definition: list[Formula] = field(default_factory=list)

    @property
    def positive(self) -> bool:
        return self.nonnegative and self.nonzero


class Atoms:
    def __init__(self, signs: Signs) -> None:
        self.signs = signs
        self.table: list[Atom] = []
        self.applications: list[sp.Expr] = []  # the defined function values met, for the lemmas
        self._index: dict[Hashable, int] = {}
        self._known: dict[sp.Expr, Polynomial] = {}

    def formula(self, formula: Formula) -> Formula:
        return mapped(formula, self._comparison)

    def _comparison(self, comparison: Comparison) -> Formula:
        gap, op = comparison.gap, comparison.op
        polynomial = self.reduced(self.polynomial(gap))
        if op == ">" and is_integer(gap):
            polynomial, op = polynomial - ONE, ">="
        if polynomial.variables():
            return Comparison(polynomial, op)
        return TRUE if satisfies(polynomial.terms.get((), 0), op) else FALSE

    def polynomial(self, e: sp.Expr) -> Polynomial:
        if e not in self._known:
            self._known[e] = self._convert(e)
        return self._known[e]

    def expression(self, polynomial: Polynomial) -> sp.Expr:
        """The way back, for a polynomial whose atoms are all defined."""
        return sp.Add(
            *(
                sp.Mul(sp.Rational(c), *(self.table[v].meaning ** sp.Rational(k) for v, k in m))
                for m, c in polynomial
            )
        )

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        """With the rule of each atom applied to its high powers."""
        while high := [
            v for m in polynomial.terms for v, k in m if (r := self.table[v].rule) and k >= r[0]
        ]:
            variable = max(high)
            degree, value = self.table[variable].rule or (1, ONE)
            terms: list[tuple[Monomial, Number]] = []
            for monomial, c in polynomial:
                times = max(dict(monomial).get(variable, 0) // degree, 0)
                if times > LARGEST_EXPANDED_POWER and len(value) > 1:
                    raise OutOfBudget
                lowered = Polynomial.variable(variable, -times * degree).times(monomial, c)
                terms.extend(lowered * value**times)
            polynomial = Polynomial(terms)
        return polynomial

    def cleared(self, polynomial: Polynomial) -> tuple[Polynomial, Monomial]:
        """A reduced numerator without negative exponents, and the monomial that multiplies it."""
        outside = ONE
        while True:
            polynomial = self.reduced(polynomial)
            common = polynomial.common_monomial()
            denominator = tuple(pair for pair in common if pair[1] < 0)
            if not denominator:
                return polynomial, next(iter(outside.terms))
            polynomial = polynomial.times(raised(denominator, -1))
            outside = outside.times(denominator)

    def _convert(self, e: sp.Expr) -> Polynomial:
        if e.is_Rational or e.is_Float:
            return Polynomial.constant(fraction(e))
        if e.is_Add:
            return Polynomial(term for part in e.args for term in self.polynomial(part))
        if e.is_Mul:
            return reduce(Polynomial.__mul__, map(self.polynomial, e.args))
        if e is sp.E:
            return self._exponential(ONE)
        if e in NOT_REAL:
            return self._variable(object(), e)
        if e.is_Pow and e.exp.is_Integer and 0 <= e.exp <= LARGEST_EXPANDED_POWER:
            return self.polynomial(e.base) ** int(e.exp)
        if not (e.is_Pow or e.is_Function or isinstance(e, sp.Max | sp.Min)):
            return self._variable(e, e)
        if self.signs.defined(e):
            self.applications.append(e)
            if (step := elementary(e, self.signs)) != e:
                return self.polynomial(step)
            if (found := self._by_laws(e)) is not None:
                return found
        return self._application(e)

    def _by_laws(self, e: sp.Expr) -> Polynomial | None:
        if isinstance(e, sp.exp):
            return self._exponential(self.polynomial(e.args[0]))
        if isinstance(e, sp.log):
            return self._logarithm(e.args[0])
        if isinstance(e, sp.sin | sp.cos) and (wide := sp.expand_trig(e, deep=False)) != e:
            return self.polynomial(wide)
        if not e.is_Pow:
            return None
        base, exponent = e.args
        if exponent.is_Rational and abs(exponent) <= LARGEST_EXPANDED_POWER:
            return self._power(base, fraction(exponent))
        if self.signs.positive(base):
            if exponent.is_Rational:
                return None if base.is_Add else self._power(base, fraction(exponent))
            return self._exponential(self.polynomial(exponent) * self._logarithm(base))
        return self._power_of_any_base(base, exponent)

    def _power_of_any_base(self, base: sp.Expr, exponent: sp.Expr) -> Polynomial | None:
        """Split the exponent, without ever making it negative where the base may be zero."""
        shift, rest = exponent.as_coeff_Add()
        multiple, core = rest.as_coeff_Mul()
        least = self.signs.bounds.of(rest).low
        start = -math.floor(least) if abs(least) <= LARGEST_EXPANDED_POWER else 0
        splits = [
            [shift, *([core] * multiple if multiple in (2, 3, 4) else sp.Add.make_args(rest))]
        ]
        if is_integer(exponent) and shift.is_Integer and not self.signs.nonzero(base):
            splits.insert(len(splits[0]) > 2, [shift - start, rest + start])
        for pieces in splits:
            powers = [sp.Pow(base, piece) for piece in pieces if piece != 0]
            if len(powers) < 2:
                return None
            if all(map(self.signs.defined, powers)):
                return reduce(Polynomial.__mul__, map(self.polynomial, powers))
        return None

    def _variable(self, key: Hashable, meaning: sp.Expr) -> Polynomial:
        return Polynomial.variable(self._atom(key, meaning))

    def _atom(self, key: Hashable, meaning: sp.Expr) -> int:
        if key not in self._index:
            atom = Atom(meaning, defined=self.signs.defined(meaning))
            for op in (">", ">="):
                because = self.signs.structural.why(Comparison(meaning, op))
                if because is not None:
                    atom.nonnegative, atom.nonzero, atom.because = True, op == ">", because
                    break
            self._index[key] = len(self.table)
            self.table.append(atom)
        return self._index[key]

    def _application(self, e: sp.Expr) -> Polynomial:
        """A function value as a variable, shared by all whose arguments are equal polynomials."""
        key: Hashable = e
        if all(isinstance(argument, sp.Expr) for argument in e.args):
            arguments = [self.reduced(self.polynomial(argument)) for argument in e.args]
            first = arguments[0] if arguments else ZERO
            if isinstance(e, sp.Abs) and first and first.leading_coefficient() < 0:
                arguments = [-first]
            key = (e.func, *arguments)
        if isinstance(e, sp.cos) and self.signs.defined(e):
            # A rule may mention earlier atoms only, or reduction would not end.
            self.polynomial(sp.sin(e.args[0]))
        is_new = key not in self._index
        index = self._atom(key, e)
        value = Polynomial.variable(index)
        if is_new:
            self._define(self.table[index], value)
        return value

    def _define(self, atom: Atom, value: Polynomial) -> None:
        e, facts = atom.meaning, atom.definition
        if cases := branches(e):
            options = [(self.formula(when), self.polynomial(then)) for when, then in cases]
            if isinstance(e, sp.Piecewise):
                facts.extend(implies(when, equal(value, then)) for when, then in options)
            else:
                facts.append(any_of(*(all_of(when, equal(value, then)) for when, then in options)))
            if isinstance(e, sp.Abs | sp.Max):
                facts.extend(at_most(then, value) for _, then in options)
            if isinstance(e, sp.Min):
                facts.extend(at_most(value, then) for _, then in options)
            if isinstance(e, sp.Abs):
                atom.rule = (2, options[0][1] ** 2)
        elif isinstance(e, sp.floor | sp.ceiling):
            excess = self.polynomial(e.args[0]) - value
            excess = excess if isinstance(e, sp.floor) else -excess
            facts.extend([at_most(ZERO, excess), below(excess, ONE)])
        elif isinstance(e, sp.cos) and atom.defined:
            sine = self.polynomial(sp.sin(e.args[0]))
            if sine.variables() and max(sine.variables()) < value.variables()[0]:
                atom.rule = (2, ONE - sine**2)
                facts.append(equal(value**2, atom.rule[1]))
        elif e.is_Pow and e.exp.is_Rational and max(abs(e.exp.p), e.exp.q) <= 8:
            base, left = self.polynomial(e.base), value ** int(e.exp.q)
            power = base ** abs(int(e.exp.p))
            law: Formula = equal(left, power) if e.exp > 0 else equal(left * power, ONE)
            if not e.exp.is_Integer:
                law = all_of(law, at_most(ZERO, value))
            facts.append(implies(self.formula(domain(e)), law))

    def _named(self, value: Polynomial, nonnegative: bool, nonzero: bool) -> int:
        """A variable equal to a polynomial whose sign the caller has proved."""
        variables = value.variables()
        if variables and value == Polynomial.variable(variables[0]):
            index = variables[0]
        else:
            index = self._atom(value, self.expression(value))
            if self.table[index].rule is None:
                self.table[index].rule = (1, value)
                self.table[index].definition.append(equal(Polynomial.variable(index), value))
        self.table[index].nonnegative |= nonnegative
        self.table[index].nonzero |= nonzero
        return index

    def factored(self, value: Polynomial) -> tuple[Number, list[tuple[Polynomial, Number]]]:
        """A constant and powers of irreducible factors."""
        top, outside = self.cleared(value)
        if not top:
            return 0, []
        common = top.common_monomial()
        constant, factors = top.times(raised(common, -1)).factors()
        powers: list[tuple[Polynomial, Number]] = []
        powers.extend((Polynomial.variable(v), k) for v, k in (*outside, *common))
        for factor, k in factors:
            if factor.variables():
                powers.append((factor, k))
            else:
                constant *= Fraction(factor.terms[()]) ** k
        return constant, powers

    def _sign(self, value: Polynomial) -> int:
        """1 if it is proved nonnegative, -1 if nonpositive, else 0."""
        atoms = [self.table[v] for v in value.variables()]
        if all(atom.nonnegative for atom in atoms) and all(c > 0 for _, c in value):
            return 1
        if not all(atom.defined for atom in atoms):
            return 0
        e = self.expression(value)
        return 1 if self.signs.nonnegative(e) else -1 if self.signs.nonnegative(-e) else 0

    def _nonnegative_factors(self, e: sp.Expr, strict: bool) -> list[tuple[int, Number]] | None:
        """A nonnegative expression as powers of nonnegative atoms, or None if it is zero."""
        value = self.polynomial(e)
        constant, powers = self.factored(value)
        if constant == 0:
            return None
        signed, rest = [], ONE
        for factor, k in powers:
            if sign := self._sign(factor):
                signed.append((factor.times((), sign), k))
                constant *= -1 if sign < 0 and k % 2 else 1
            elif k > 0:
                rest *= factor ** int(k)
            else:
                rest *= Polynomial.variable(factor.variables()[0], k)
        if rest != ONE and strict:
            signed.append((rest if constant > 0 else -rest, 1))
        elif rest != ONE or constant < 0:
            signed, constant = [(self.reduced(value), 1)], 1
        found = [(self._named(factor, True, strict or k < 0), k) for factor, k in signed]
        primes = sp.factorrat(sp.Rational(abs(constant)), limit=LARGEST_TRIAL_DIVISOR)
        return found + [
            (self._named(Polynomial.constant(int(prime)), True, True), int(k))
            for prime, k in primes.items()
        ]

    def _power(self, base: sp.Expr, exponent: Fraction) -> Polynomial | None:
        if exponent.denominator == 1 and exponent < 0:
            constant, powers = self.factored(self.polynomial(base))
            if constant == 0:
                return None
            result = Polynomial.constant(Fraction(constant) ** exponent)
            for factor, k in powers:
                sign = self._sign(factor)
                index = self._named(-factor if sign < 0 else factor, sign != 0, True)
                flips = sign < 0 and (k * exponent) % 2
                result *= Polynomial.variable(index, k * exponent).times((), -1 if flips else 1)
            return result
        # A root can do without the strict sign, which is slow to ask for and seldom holds.
        signs = self.signs.structural if exponent > 0 else self.signs
        factors = self._nonnegative_factors(base, signs.positive(base))
        if factors is None:
            return ZERO if exponent > 0 else None
        result = ONE
        for index, k in factors:
            result *= self._atom_power(index, k * exponent)
        return result

    def _atom_power(self, index: int, exponent: Number) -> Polynomial:
        meaning = self.table[index].meaning
        if meaning.is_Integer and abs(exponent) <= LARGEST_EXPANDED_POWER:
            whole = math.floor(exponent)
            scale = fraction(meaning) ** whole
            return Polynomial.variable(index, exponent - whole).times((), scale)
        return Polynomial.variable(index, exponent)

    def _logarithm(self, e: sp.Expr) -> Polynomial:
        factors = self._nonnegative_factors(e, self.signs.positive(e))
        if factors is None:  # only under contradictory facts
            return ZERO
        total = ZERO
        for index, k in factors:
            meaning = self.table[index].meaning
            if meaning is sp.E or isinstance(meaning, sp.exp):
                part = self.polynomial(meaning.as_base_exp()[1])
            else:
                atom = self._atom((sp.log, index), sp.log(meaning, evaluate=False))
                self.table[atom].logarithm_of = index
                part = Polynomial.variable(atom)
            total += part.times((), k)
        return total

    def _exponential(self, exponent: Polynomial) -> Polynomial:
        result = ONE
        for monomial, c in self._partial_fractions(self.reduced(exponent)):
            alone = len(monomial) == 1 and monomial[0][1] == 1
            index = self.table[monomial[0][0]].logarithm_of if alone else None
            if index is None:
                argument = self.expression(Polynomial([(monomial, 1)]))
                meaning = sp.exp(argument, evaluate=False) if monomial else sp.E
                index = self._atom((sp.exp, monomial), meaning)
            result *= self._atom_power(index, c)
        return result

    def _partial_fractions(self, value: Polynomial) -> Polynomial:
        """Write p/(p - 1) as 1 + 1/(p - 1), so that equal exponents get equal terms."""
        terms: list[tuple[Monomial, Number]] = []
        for monomial, c in value:
            term = Polynomial([(monomial, c)])
            for index, k in monomial:
                rule = self.table[index].rule
                if k < 0 and rule and rule[0] == 1 and rule[1].variables():
                    last = rule[1].variables()[-1]
                    slope = rule[1].terms.get(((last, 1),))
                    if slope and dict(monomial).get(last, 0) >= 1 and len(rule[1]) <= 3:
                        zero = (rule[1] - Polynomial.variable(index)).times(((last, -1),))
                        term -= zero.times(monomial, Fraction(c) / slope)
                        break
            terms.extend(term)
        return self.reduced(Polynomial(terms))
