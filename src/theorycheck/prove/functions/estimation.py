"""Performance estimation: a goal about a function, as a sum of known inequalities and squares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations_with_replacement, permutations
from typing import Any

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import Algebra, Atom, Combination, Word, products, relation, tidy
from theorycheck.algebra.words import distributed
from theorycheck.budget import Budget
from theorycheck.prove.functions import classes, multipliers
from theorycheck.prove.functions.forms import Form, Problem, is_certificate
from theorycheck.prove.functions.instances import Known, functions_in
from theorycheck.prove.goals import Account, Goal, joined, tactic
from theorycheck.prove.lemma import Instance, admit
from theorycheck.prove.scene import unique
from theorycheck.scalars import Fact, Signs
from theorycheck.scalars.identities import solved
from theorycheck.terms import Term

MOST_VECTORS = 10
MOST_SPLITS = 2


def _is_parameter(atom: Atom) -> bool:
    return atom.term.op is T.SYMBOL or atom.kind == "of a matrix"


def _variables(algebra: Algebra, e: Any) -> list[sp.Symbol]:
    return [atom.symbol for atom in algebra.names.atoms_in(e) if not _is_parameter(atom)]


def linear_form(algebra: Algebra, e: sp.Expr) -> Form:
    variables, form = _variables(algebra, e), Form()
    for part in sp.Add.make_args(distributed(e)):
        coefficient, monomial = part.as_independent(*variables, as_Add=False)
        form[monomial] = form.get(monomial, sp.S.Zero) + coefficient
    return {monomial: c for monomial, total in form.items() if (c := tidy(total)) != 0}


def _gaps(algebra: Algebra, comparison: Any) -> list[sp.Expr]:
    """Expressions that are not negative exactly if the comparison, or its closure, holds."""
    if isinstance(comparison, sp.Eq):
        return [comparison.lhs - comparison.rhs, comparison.rhs - comparison.lhs]
    if not isinstance(comparison, sp.Le | sp.Ge | sp.Lt | sp.Gt):
        return []
    gap = comparison.gts - comparison.lts
    if any(p.exp == sp.S.Half and _variables(algebra, p) for p in gap.atoms(sp.Pow)):
        parts = [c * monomial for monomial, c in linear_form(algebra, gap).items()]
        for large, minus_small in permutations(parts) if len(parts) == 2 else ():
            if algebra.is_nonnegative(large) and algebra.is_nonnegative(-minus_small):
                return [large**2 - minus_small**2]
    return [gap]


def _gram(algebra: Algebra, vectors: Iterable[Term], forms: list[Form]) -> dict[sp.Expr, Any]:
    """The monomials that are inner products, of the words in these vectors or of plain letters."""
    used = [m for form in forms for m in form if m.is_Symbol]
    words: list[Word] = [word for v in vectors for word, _ in algebra.matrix(v)]
    for atom in map(algebra.names.lookup, used):
        if atom.kind == "word" and len(word := atom.parts[0]) == 2:
            words += [(word[0].T,), (word[1],)]
    basis = [Combination.of(*word) for word in unique(words) if word][:MOST_VECTORS]
    pairs = {
        products.inner(algebra, basis[i], basis[j]): (i, j)
        for i, j in combinations_with_replacement(range(len(basis)), 2)
        if basis[i].shape == basis[j].shape
    }
    pairs = {monomial: pair for monomial, pair in pairs.items() if monomial in used}
    numbers = sorted({k for pair in pairs.values() for k in pair})
    return {monomial: tuple(map(numbers.index, pair)) for monomial, pair in pairs.items()}


def _eliminated(problem: Problem, zero: sp.Expr) -> Problem | None:
    for symbol in sp.ordered(zero.free_symbols):
        if (value := solved(zero, symbol, problem.signs)) is not None:
            return problem.where(symbol, value)
    return None


def _certified(problem: Problem, budget: Budget, splits: int = 0) -> list[int] | None:
    """The numbers of the forms in a checked certificate, with one for each case where it divides
    by zero."""
    rows = multipliers.support(problem, budget)
    if rows is None:
        return None
    for weights in multipliers.candidates(problem.with_only(rows), budget):
        divisors = unique(
            f.as_base_exp()[0] for w in weights for f in sp.Mul.make_args(sp.denom(w))
        )
        edges = [d for d in divisors if not problem.signs.nonzero(d)]
        inside = replace(problem, signs=problem.signs.given(*(sp.Ne(d, 0) for d in edges)))
        if splits + len(edges) > MOST_SPLITS:
            continue
        if is_certificate(inside.with_only(rows), weights, budget):
            for edge in edges:
                case = _eliminated(problem, edge)
                if case is None or (more := _certified(case, budget, splits + 1)) is None:
                    return None
                rows = rows + more
            return rows
    return None


def _tiers(functions: list[tuple[Known, list[Term]]]) -> Iterator[list[Instance]]:
    """More and more inequalities, since the plainer ones give plainer multipliers."""
    for method in (Known.first_order, Known.two_sided, Known.interpolating):
        yield [instance for known, points in functions for instance in method(known, points)]


def is_for_certificates(goal: Goal) -> bool:
    """Whether a goal is linear in values and inner products, so that little else can help."""
    algebra, statement = goal.algebra, goal.statement
    knowns = functions_in(algebra, statement)
    if statement.op is not T.LE or not any(k.below + k.above for k in knowns if not k.f.is_scalar):
        return False
    gaps = _gaps(algebra, relation(algebra, statement))
    monomials = [m for gap in gaps for m in linear_form(algebra, gap)]
    return bool(gaps) and all(m.is_Symbol or m == 1 for m in monomials)


@tactic(12, share=0.7)
def by_certificate(goal: Goal) -> Account | None:
    algebra, statement = goal.algebra, goal.statement
    described = (s.args[0] for s in algebra.assumed if s.op is T.HAS_PROPERTY)
    knowns = [Known(algebra, f) for f in unique(described)]
    if statement.op is not T.LE or all(known.f.is_scalar for known in knowns):
        return None
    algebra.forget_forms()
    stated = [(T.oriented(s), name) for s, name in algebra.assumed.items() if name]
    stated = [(s, name) for s, name in stated if s.op in (T.LE, T.LT, T.EQ) and s.args[0].is_scalar]
    facts = [Fact(relation(algebra, s), name) for s, name in stated]
    wanted = relation(algebra, statement)
    if not (gaps := _gaps(algebra, wanted)):
        return None
    functions = [(known, known.points(algebra.names.atoms_in(wanted))) for known in knowns]
    vectors = [v for known, xs in functions for x in xs for v in (x, classes.gradient(known.f, x))]
    signs = Signs(fact for fact in algebra.facts if not _variables(algebra, fact.relation))
    forms, names = [linear_form(algebra, gaps[0])], [""]
    for number, tier in enumerate(_tiers(functions)):
        facts += [fact for instance in tier for fact in admit(algebra, instance)]
        if number and not facts:
            continue
        for fact in facts:
            for gap in _gaps(algebra, fact.relation) if _variables(algebra, fact.relation) else ():
                forms.append(linear_form(algebra, gap))
                names.append(fact.name)
        facts = []
        problem = Problem(list(forms), _gram(algebra, vectors, forms), signs)
        for fact in signs.facts:
            if isinstance(fact.relation, sp.Eq):
                problem = _eliminated(problem, fact.relation.lhs - fact.relation.rhs) or problem
        if (rows := _certified(problem, algebra.budget)) is not None:
            assumed = [algebra.assumed[s] for known in knowns for s in known.properties]
            return joined("a sum of squares", [[names[k] for k in sorted(rows)], assumed])
    return None
