"""Assuming statements, and deciding the easy ones that side conditions need."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from typing import Any

import sympy as sp

from theorycheck import terms as T
from theorycheck.algebra import inverses, sums
from theorycheck.algebra.definite import is_semidefinite, is_symmetric
from theorycheck.algebra.diagonalised import diagonalised
from theorycheck.algebra.names import Range
from theorycheck.algebra.normal import Algebra, rule
from theorycheck.algebra.words import Combination, related, tidy
from theorycheck.budget import Budget
from theorycheck.claims import Claim
from theorycheck.sympy_bridge import CONNECTIVES, RELATIONS
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions

LOEWNER = {T.PRECEQ: T.LE, T.PREC: T.LT}


def relation(algebra: Algebra, statement: Term, evaluate: bool = True) -> Any:
    """A statement as a SymPy relation. One that is not about scalars is an unknown truth value."""
    statement = T.oriented(statement)
    op, args = statement.op, statement.args
    if op in CONNECTIVES:
        return CONNECTIVES[op](*(relation(algebra, part) for part in args))
    if op in T.RELATIONS and args[0].is_scalar:
        left, right = map(algebra.scalar, args)
        kind = RELATIONS[LOEWNER.get(op, op)]
        return related(kind, left, right) if evaluate else kind(left, right, evaluate=False)
    if op in (T.EQ, T.NE):
        return RELATIONS[op](algebra.scalar(T.FROBENIUS(args[0] - args[1]) ** 2), 0)
    if op is T.IS_INTEGER and algebra.scalar(args[0]).is_integer:
        return sp.true
    return algebra.atom(T.INDICATOR(statement), nonnegative=True) > 0


def gap(algebra: Algebra, statement: Term) -> Combination:
    """The larger side less the smaller."""
    small, large = T.oriented(statement).args
    return algebra.matrix(large) - algebra.matrix(small)


def _stage(statement: Term) -> int:
    """Structure comes first, so that all else is normalised under it."""
    op = T.oriented(statement).op
    of_matrices = op in T.RELATIONS and not statement.args[0].is_scalar
    if op is T.SYMMETRIC or (of_matrices and op is not T.NE):
        # An inverse must be known to exist before it is met.
        inverts = any(c.op is T.INVERTIBLE for c in conditions(statement))
        return 3 if inverts else 2 if op in LOEWNER else 1
    if all(symbol.is_scalar for symbol in statement.free):
        return 0
    return 3 if op is T.INVERTIBLE else 4


def assume(algebra: Algebra, statements: Iterable[Term], name: str = "") -> None:
    """A proof cites each by `name`; or, if `statements` is a mapping, by the name given there."""
    names = statements if isinstance(statements, Mapping) else dict.fromkeys(statements, name)
    parts = {part: names[whole] for whole in names for part in T.conjuncts(whole)}
    new = [part for part in parts if part not in algebra.assumed]
    for statement in new:
        algebra.assumed[statement] = parts[statement]
        if statement.op is T.EQ and any(side.op is T.IDENTITY for side in statement.args):
            algebra.names.light.update(s for s in statement.free if not s.is_scalar)
    for statement in sorted(new, key=lambda s: (_stage(s), s.op is not T.INVERTIBLE, s.depth)):
        _record(algebra, T.oriented(statement), algebra.assumed[statement])


def assuming(claim: Claim, budget: Budget, barred: Container[str] = ()) -> Algebra:
    """An algebra that knows the hypotheses of a claim, and that all its parts are defined."""
    algebra = Algebra(budget)
    algebra.barred = barred
    domain = [c for term in (*claim.hypotheses, claim.statement) for c in conditions(term)]
    named = {h: f"the hypothesis {h}" for h in claim.hypotheses}
    assume(algebra, dict.fromkeys(domain, "") | named)
    return algebra


def _record(algebra: Algebra, statement: Term, name: str) -> None:
    op, args = statement.op, statement.args
    if op is T.INVERTIBLE:
        inverses.inverse(algebra, algebra.matrix(args[0]), assumed=True)
    elif op is T.SYMMETRIC:
        algebra.rules.add(algebra, algebra.matrix(args[0].T - args[0]))
    elif op is T.EQ and not args[0].is_scalar:
        _record_equation(algebra, statement, name)
    elif op in LOEWNER and not args[0].is_scalar:
        difference = gap(algebra, statement)
        algebra.rules.add(algebra, algebra.transposed(difference) - difference)
        algebra.semidefinite.append((algebra.reduced(difference), op is T.PREC))
        if op is T.PREC:
            algebra.note_full_rank(difference)
        parts = diagonalised(algebra, algebra.reduced(difference))
        if parts and parts.left == parts.right:
            size = T.dim_term(parts.left.shape.cols)
            sign = LOEWNER[op](0, algebra.term(parts.value + parts.shift))
            algebra.assumed[T.FOR_ALL(parts.index, 1, size, sign)] = name
    elif op is T.EQ:
        _record_full_rank(algebra, statement, name)
        left, right = map(algebra.scalar, args)
        algebra.note(related(sp.Eq, left, right), name)
        is_root = any(side.is_Pow and side.exp == sp.S.Half for side in (left, right))
        algebra.assume_zero(tidy(left**2 - right**2 if is_root else left - right), name)
    elif op not in (T.FOR_ALL, T.HAS_PROPERTY, T.INDEPENDENT, T.DISTRIBUTED):
        algebra.note(relation(algebra, statement), name)
        _record_invertibility(algebra, statement)


def _record_equation(algebra: Algebra, statement: Term, name: str) -> None:
    difference = gap(algebra, statement)
    # A word with such a letter is opened into a sum, where no rule reaches it but its entries do.
    if any(letter.kind in ("table", "diagonal") for letter in difference.letters()):
        entries = T.for_every_entry(algebra.term(difference), lambda entry: [T.EQ(entry, 0)])
        algebra.assumed.update(dict.fromkeys(entries, name))
    # A = diag(diag(A)) as a rule would rewrite its own entries without end.
    plain = [letter.term for letter in difference.letters() if letter.kind != "diagonal"]
    arrays = {symbol for term in plain for symbol in term.free if not symbol.is_scalar}
    diagonals = [letter.term for letter in difference.letters() if letter.kind == "diagonal"]
    circular = any(not arrays.isdisjoint(term.free) for term in diagonals)
    if not circular and all(letter.kind != "table" for letter in difference.letters()):
        algebra.rules.add(algebra, difference)


def _record_invertibility(algebra: Algebra, statement: Term) -> None:
    """A matrix whose determinant is not zero is invertible."""
    for side in statement.args:
        if side.op is T.DETERMINANT and algebra.is_nonzero(algebra.scalar(side)):
            assume(algebra, [T.INVERTIBLE(side.args[0])], "")


def _record_full_rank(algebra: Algebra, statement: Term, name: str) -> None:
    """rank(X) = p says that XᵀX is invertible, and rank(X) = n that XXᵀ is."""
    for rank, size in (statement.args, statement.args[::-1]):
        if rank.op is T.RANK:
            x, count = rank.args[0], algebra.scalar(size)
            for gram in (x.T * x, x * x.T):
                if count == gram.shape.rows:
                    assume(algebra, [T.INVERTIBLE(gram)], name)


def at_any_index(algebra: Algebra, over: Range, index: Term | None = None) -> tuple[Algebra, Term]:
    """A fork in which an index lies in a range, and all that holds at every index holds at it."""
    inner = algebra.fork()
    index = inner.names.fresh_index(over) if index is None else index
    inner.indices.append(index)
    symbol = inner.scalar(index)
    inner.note(related(sp.Le, over.low, symbol))
    inner.note(related(sp.Le, symbol, over.high))
    instantiate(inner, [index])
    return inner, index


def instantiate(algebra: Algebra, indices: list[Term]) -> None:
    """Assume at these indices whatever is assumed at every index of a range that has them."""
    waiting = [s for s in algebra.assumed if s.op is T.FOR_ALL]
    while waiting:
        statement = waiting.pop(0)
        bound, low, high, body = statement.args
        over = Range(algebra.scalar(low), algebra.scalar(high))
        for index in indices:
            if sums.lies_in(algebra, algebra.scalar(index), over):
                instance = T.substitute(body, {bound: index})
                parts = [p for p in T.conjuncts(instance) if p not in algebra.assumed]
                assume(algebra, parts, algebra.assumed[statement])
                waiting.extend(part for part in parts if part.op is T.FOR_ALL)


def holds(algebra: Algebra, statement: Term) -> bool:
    """True only if a statement that is defined follows quickly from what is assumed."""
    if statement in algebra.assumed or statement in algebra.proved:
        return True
    if found := _decide(algebra, T.oriented(statement)):
        algebra.proved.add(statement)
    return found


def _decide(algebra: Algebra, statement: Term) -> bool:
    op, args = statement.op, statement.args
    if op is T.AND:
        return all(holds(algebra, part) for part in args)
    if op is T.OR and any(holds(algebra, part) for part in args):
        return True
    if op is T.FOR_ALL:
        inner, index = at_any_index(algebra, Range(*map(algebra.scalar, args[1:3])))
        return holds(inner, T.substitute(args[3], {args[0]: index}))
    if op is T.INVERTIBLE:
        return inverses.is_invertible(algebra, algebra.matrix(args[0]))
    if op is T.SYMMETRIC:
        return is_symmetric(algebra, algebra.matrix(args[0]))
    if op is T.EQ and not gap(algebra, statement):
        return True
    if op in LOEWNER and not args[0].is_scalar:
        strictly = op is T.PREC
        return is_semidefinite(algebra, gap(algebra, statement), strictly) or (
            not algebra.matrix(args[0]) and _semidefinite_as_written(algebra, args[1], strictly)
        )
    return algebra.signs.holds(relation(algebra, statement))


def _semidefinite_as_written(algebra: Algebra, a: Term, strictly: bool) -> bool:
    """Multiplying out can hide a sum of squares, so look at the term as well."""

    def is_so(part: Term, strict: bool = strictly) -> bool:
        return holds(algebra, (T.SUCC if strict else T.SUCCEQ)(part, T.zeros(part.shape)))

    op, args = a.op, a.args
    if op is T.ADD:
        return any(is_so(x) and is_so(y, False) for x, y in (args, args[::-1]))
    if op in (T.HADAMARD, T.KRONECKER, T.DIV) or (op is T.MUL and any(x.is_scalar for x in args)):
        return all(x.shape.rows == x.shape.cols and is_so(x) for x in args)  # Schur, for ⊙
    if op in (T.INVERSE, T.TRANSPOSE):
        return is_so(args[0])
    if op is not T.MUL or (strictly and not holds(algebra, T.INVERTIBLE(a))):
        return False
    last = args[1]
    if algebra.matrix(args[0]) == algebra.matrix(last.T):
        return True
    first, middle = args[0].args if args[0].op is T.MUL else (None, None)
    if first is None or middle is None or algebra.matrix(first) != algebra.matrix(last.T):
        return False
    return is_so(middle, False)


def is_defined(algebra: Algebra, term: Term) -> bool:
    """Whether every formula in `term` is proved to be inside its domain."""
    return all(holds(algebra, condition) for condition in conditions(term))


@rule(T.INDICATOR)
def _indicator(algebra: Algebra, term: Term, statement: Term) -> sp.Expr:
    if statement.op in (T.EQ, T.NE) and statement.args[0].is_scalar:
        i, j = map(algebra.scalar, statement.args)
        if i.is_integer and j.is_integer:
            same = sums.delta(algebra, i, j)
            return same if statement.op is T.EQ else 1 - same
    return sp.Piecewise((1, relation(algebra, statement)), (0, True))


@rule(T.CASES)
def _cases(algebra: Algebra, term: Term, test: Term, then: Term, otherwise: Term) -> Any:
    if holds(algebra, test) or holds(algebra, T.NOT(test)):
        return algebra.matrix(then if holds(algebra, test) else otherwise)
    if not term.is_scalar:
        return None
    values = [algebra.scalar(then), algebra.scalar(otherwise)]
    weight = algebra.scalar(T.INDICATOR(test))
    # As in a sum over j ≠ i. A polynomial is defined in the case that is left out, too.
    if not weight.has(sp.Piecewise) and all(value.is_polynomial() for value in values):
        return weight * values[0] + (1 - weight) * values[1]
    return sp.Piecewise(
        (algebra.scalar(then), relation(algebra, test)), (algebra.scalar(otherwise), True)
    )
