"""Polynomial problems decided by z3's nlsat, within a count of its steps.

Every query has a context of its own, so that no answer depends on an earlier one. Integers are
relaxed to reals. A fact of very high degree is dropped: nlsat counts such work too coarsely.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from theorycheck.budget import Budget
from theorycheck.scalars.facts import Comparison, Formula, Names, comparisons
from theorycheck.scalars.polynomial.atoms import Atom
from theorycheck.scalars.polynomial.monomials import Number, raised
from theorycheck.scalars.polynomial.system import Constraint, System
from theorycheck.scalars.rewriting import is_integer

STEPS_PER_UNIT = 4_000
START_UP_UNITS = 3
HIGHEST_DEGREE = 24
# A safety net, far above any step limit: one step on huge algebraic numbers can take minutes.
RUNAWAY_MILLISECONDS = 5_000
_OPERATORS = {">": ">", ">=": ">=", "==": "=", "!=": "distinct"}


class Answer(NamedTuple):
    core: Names | None  # the names behind a contradiction
    satisfiable: bool = False  # then no method will find one in this system
    in_integers: bool = False  # whether the solution gives whole values to the integers


def decide(system: System, budget: Budget, units: float) -> Answer:
    budget.spend(START_UP_UNITS)
    writer = _Writer(system.table, system.constraints)
    steps = max(int(min(units, budget.left) * STEPS_PER_UNIT), 1)
    core, whole, taken = _solved(writer.script(), writer.integers(), steps)
    if core is not None:
        return Answer(system.names([system.constraints[i] for i in core]))
    budget.spend(taken / STEPS_PER_UNIT)
    satisfiable = whole is not None and not writer.weakened
    return Answer(None, satisfiable, satisfiable and bool(whole))


@cache
def _z3() -> Any:
    import z3

    # A context takes some 20 MB, which glibc would hand back and fault in again for every query.
    # Once it has seen a larger block freed, it keeps that much.
    bytes(30 * 2**20)
    return z3


@lru_cache(maxsize=512)
def _solved(
    script: str, integers: tuple[tuple[int, int], ...], steps: int
) -> tuple[tuple[int, ...] | None, bool | None, int]:
    """The labels behind a contradiction; whether a solution, if any, is whole; the steps taken."""
    z3 = _z3()
    context = z3.Context()
    solver = z3.Then("simplify", "tseitin-cnf", "nlsat", ctx=context).solver()
    # Left to itself, z3 would swallow a Ctrl-C.
    solver.set(rlimit=steps, unsat_core=True, timeout=RUNAWAY_MILLISECONDS, ctrl_c=False)
    solver.from_string(script)
    answer = solver.check()
    if answer == z3.unsat:
        return tuple(int(label.decl().name()[1:]) for label in solver.unsat_core()), None, 0
    whole = None
    if answer == z3.sat:
        model = solver.model()
        values = (model.eval(z3.Real(f"x{v}", context) ** k, True) for v, k in integers)
        whole = all(z3.is_rational_value(x) and x.denominator_as_long() == 1 for x in values)
    statistics = solver.statistics()
    counted = "rlimit count" in statistics.keys()  # noqa: SIM118 (not a dict)
    return None, whole, statistics.get_key_value("rlimit count") if counted else steps


class _Writer:
    """SMT-LIB text. Each variable is the root of an atom that makes its exponents integers."""

    def __init__(self, table: Sequence[Atom], constraints: Sequence[Constraint]) -> None:
        self.weakened = False
        self._table = table
        self._constraints = constraints
        exponents: dict[int, set[Number]] = {}
        for constraint in constraints:
            for comparison in comparisons(constraint.formula):
                for monomial in comparison.gap.terms:
                    for variable, exponent in monomial:
                        exponents.setdefault(variable, set()).add(exponent)
        self._roots = {v: math.lcm(*(k.denominator for k in ks)) for v, ks in exponents.items()}

    def integers(self) -> tuple[tuple[int, int], ...]:
        """Each variable that is the root of an integer, and which root."""
        return tuple((v, k) for v, k in self._roots.items() if is_integer(self._table[v].meaning))

    def script(self) -> str:
        lines = ["(set-option :produce-unsat-cores true)"]
        for variable in sorted(self._roots):
            lines.append(f"(declare-const x{variable} Real)")
            atom = self._table[variable]
            if atom.nonnegative or atom.nonzero:
                op = ">" if atom.positive else ">=" if atom.nonnegative else "distinct"
                lines.append(f"(assert ({op} x{variable} 0.0))")
        for i, constraint in enumerate(self._constraints):
            text = self._formula(constraint.formula)
            lines.append(f"(assert (! {text} :named c{i}))")
        return "\n".join(lines)

    def _formula(self, formula: Formula) -> str:
        if isinstance(formula, Comparison):
            return self._comparison(formula)
        neutral = "true" if formula.op == "and" else "false"
        return f"({formula.op} {neutral} {' '.join(map(self._formula, formula.parts))})"

    def _comparison(self, comparison: Comparison) -> str:
        # Divide by a positive monomial: an atom of unknown sign may only do so to an even power.
        divisor = tuple(
            (v, k if self._table[v].nonnegative else k - k % 2)
            for v, k in comparison.gap.common_monomial()
            if self._table[v].nonzero
        )
        gap = comparison.gap.times(raised(tuple(pair for pair in divisor if pair[1]), -1))
        scale = math.lcm(*(c.denominator for _, c in gap))
        terms = []
        for monomial, c in gap:
            powers = [(v, int(k * self._roots[v])) for v, k in monomial]
            if sum(k for _, k in powers) > HIGHEST_DEGREE or any(k < 0 for _, k in powers):
                self.weakened = True
                return "true"  # weaker, because a formula has no negations
            size = int(abs(c) * scale)
            number = f"{size}.0" if c > 0 else f"(- {size}.0)"
            terms.append(f"(* 1.0 {number}{''.join(f' x{v}' * k for v, k in powers)})")
        return f"({_OPERATORS[comparison.op]} (+ 0.0 {' '.join(terms)}) 0.0)"
