"""Proofs that a rate, a ≲, a limit or a series is false, at explicit values of all other symbols.

For ≲ the values are formulas in an integer m that grows. The search for values is not trusted: the
check substitutes them, assumes nothing, and proves each hypothesis and each domain condition.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import sympy as sp
from flint import arb, ctx

from theorycheck import scalars
from theorycheck import terms as T
from theorycheck.algebra import Algebra, assume, holds, relation
from theorycheck.algebra.closed_forms import closed_forms
from theorycheck.budget import Budget, OutOfBudget
from theorycheck.claims import Claim, Proof
from theorycheck.prove.rates.growth import Trend
from theorycheck.prove.scene import unique
from theorycheck.scalars.balls import enclosure
from theorycheck.sympy_bridge import Untranslatable
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions

Values = dict[Term, Term]

MOST_TRIES = 400
# Whether these exist is not among the conditions of a domain.
_MAY_NOT_EXIST = {T.LIMIT, T.INTEGRAL, T.ARGMIN, T.DERIVATIVE, T.HESSIAN, T.ITERATE, T.FUNCTION}
_ONE, _HALF = T.as_term(1), T.as_term(1) / 2


def _scalar_choices(symbol: Term, claim: Claim, m: Term | None) -> list[Term]:
    sides = [h.args for h in claim.hypotheses if h.op in T.RELATIONS and symbol in h.args]
    edges = unique(side for pair in sides for side in pair if T.literal(side) is not None)
    moving = [] if m is None else [m, m * m]
    if symbol.data.sort != "real":
        least = 1 if symbol.data.sort == "natural" else 0
        near = [T.as_term(int(T.literal(edge) or 0) + k) for edge in edges for k in (0, 1)]
        fixed = [T.as_term(k) for k in (least, 2, 3)] + [k for k in near if k.data >= least]
        return unique([fixed[0], *moving, *fixed])
    if m is not None:
        moving = [m, 1 / m, -m, -1 / m, m * m, 1 / (m * m)]
        moving += [edge + way / m for edge in edges if T.literal(edge) for way in (1, -1)]
    fixed = [T.as_term(2), _HALF, T.as_term(0), -_ONE, *edges, *(2 * edge for edge in edges)]
    fixed += [(edges[0] + edges[1]) / 2] if len(edges) > 1 else []
    return unique([_ONE, *moving, *fixed, _HALF / 5])


def _array_choices(symbol: Term, m: Term | None) -> list[Term]:
    rows, cols = map(T.dim_term, symbol.shape)
    flat, corner = T.ONES(rows), T.BASIS(rows, 1)
    if not symbol.is_vector:
        flat, corner = flat * T.ONES(cols).T, corner * T.BASIS(cols, 1).T
    square = [T.IDENTITY(rows)] if rows is cols else []
    scaled = [] if m is None else [m * corner, corner / m]
    unit = [flat / T.SQRT(rows * cols), flat / (rows * cols)]
    return [flat, corner, *square, *scaled, *unit, T.zeros(symbol.shape), -flat]


def _candidates(claim: Claim, symbols: list[Term], m: Term | None) -> Iterator[Values]:
    """The simplest first."""
    choices = [
        _scalar_choices(s, claim, m) if s.is_scalar else _array_choices(s, m) for s in symbols
    ]

    def places(options: list[list[Term]], total: int) -> Iterator[tuple[Term, ...]]:
        if not options:
            yield from [()] * (total == 0)
        for k, value in enumerate(options[0][: total + 1]) if options else ():
            yield from ((value, *rest) for rest in places(options[1:], total - k))

    for total in range(sum(map(len, choices)) + 1):
        yield from (dict(zip(symbols, row, strict=True)) for row in places(choices, total))


def _put(term: Term, values: Values) -> Term:
    """Arrays first, since a size cannot change under an array that stays."""
    arrays = {s: v for s, v in values.items() if not s.is_scalar}
    numbers = {s: v for s, v in values.items() if s.is_scalar}
    return T.substitute(T.substitute(term, arrays), numbers)


def _is_met(journey: Trend, statements: list[Term]) -> bool:
    """Whether all hold from some point on. Those without the variable are then assumed."""
    algebra = journey.algebra
    for statement in statements:
        if journey.variable in statement.free:
            if not (holds(Algebra(algebra.budget), statement) or journey.keeps([statement])):
                return False
        elif holds(algebra, statement):
            assume(algebra, [statement])
        else:
            return False
    return True


def _needs(claim: Claim, sides: list[Term], values: Values) -> list[Term]:
    """All that must hold at these values, each condition before what relies on it."""
    stated = [part for h in claim.hypotheses for part in (*conditions(h), h)]
    stated += [condition for side in sides for condition in conditions(side)]
    return unique(_put(statement, values) for statement in stated)


def _are_formulas(journey: Trend, *forms: sp.Basic) -> bool:
    return all(form.free_symbols <= {journey.symbol} for form in forms)


def _seems_to_grow(ratio: sp.Expr, m: sp.Symbol) -> bool:
    with ctx.workprec(600):
        near, far = (enclosure(ratio, {m: arb(10**k)}) for k in (3, 24))
        return not (far <= 0 or far < near * 1.3)


def _unbounded(claim: Claim, values: Values, m: Term, budget: Budget) -> str | None:
    """No constant serves if a/|b| → ∞, or if b = 0 < a."""
    sides = list(claim.statement.args)
    journey = Trend(Algebra(budget), m, T.INFINITY, "")
    a, b = (journey.algebra.scalar(_put(side, values)) for side in sides)
    if _are_formulas(journey, a, b) and b != 0 and not _seems_to_grow(a / abs(b), journey.symbol):
        return None
    if not _is_met(journey, _needs(claim, sides, values)):
        return None
    if b == 0:
        return "only the right side is 0" if journey.ends_with(a > 0) else None
    # If the left side is positive and the right side is o of it, the ratio diverges.
    found = journey.compare("o", *(_put(side, values) for side in reversed(sides)))
    if found is None or not found[0] or not journey.is_positive(a):
        return None
    return f"the ratio of the two sides diverges as {m} → ∞"


def _journey(claim: Claim, binder: Term, side: str, values: Values, budget: Budget) -> Trend | None:
    """The way to the target of a rate or a limit, if all that is needed holds along its end."""
    variable, target, *bodies = binder.args
    needs = _needs(claim, [target, *bodies], values)
    journey = Trend(Algebra(budget), variable, _put(target, values), side)
    # A hypothesis may bar one side, and then the other is meant.
    own = [_put(h, values) for h in claim.hypotheses if variable in h.free]
    if not side and not journey.target.is_infinite:
        ways = [Trend(journey.algebra, variable, _put(target, values), way) for way in "+-"]
        for way, other in (ways, ways[::-1]):
            journey = way if any(other.keeps([T.NOT(h)]) for h in own) else journey
    return journey if _is_met(journey, needs) else None


def _wrong_rate(claim: Claim, values: Values, budget: Budget) -> str | None:
    order, side = claim.statement.data
    for way in [side] if side or T.INFINITY in T.subterms(claim.statement.args[1]) else "+-":
        journey = _journey(claim, claim.statement, way, values, budget)
        if journey is not None:
            quantity, scale = (_put(body, values) for body in claim.statement.args[2:])
            atoms = journey.algebra.names.atoms_in(*map(journey.algebra.scalar, (quantity, scale)))
            if all(journey.variable in atom.term.free for atom in atoms):
                found = journey.compare(order, quantity, scale)
                if found is not None and not found[0]:
                    return found[1]
    return None


def _wrong_limit(claim: Claim, limit: Term, values: Values, budget: Budget) -> str | None:
    """A limit that does not exist refutes nothing, so it must have a value, which may be ±∞."""
    statement = claim.statement
    [other] = [side for side in statement.args if side is not limit]
    journey = _journey(claim, limit, limit.data, values, budget)
    if journey is None or not _is_met(journey, _needs(Claim(statement), [other], values)):
        return None
    algebra = journey.algebra
    body, rival = (algebra.scalar(_put(term, values)) for term in (limit.args[2], other))
    if not _are_formulas(journey, body) or rival.free_symbols:
        return None
    found = journey.limit(body)
    if found is None or found.free_symbols or found == rival:
        return None
    sides = [found if side is limit else rival for side in statement.args]
    if found.is_infinite or rival.is_infinite:  # all finite numbers compare alike with these
        sides = [sp.sign(side) if side.is_infinite else sp.S.Zero for side in sides]
    denial = relation(algebra, T.NOT(statement.op(*map(algebra.term, sides))))
    if scalars.prove(denial, [], budget.share(200)) is None:
        return None
    return f"the limit is {algebra.term(found)} and the other side is {algebra.term(rival)}"


def _wrong_in_closed_form(claim: Claim, values: Values, budget: Budget) -> str | None:
    """A limit theorem may need to know the sign of something that only the values decide."""
    chosen = Claim(_put(claim.statement, values), tuple(_put(h, values) for h in claim.hypotheses))
    closed = closed_forms(chosen, budget.share(budget.left / 4))
    statement, algebra = closed.claim.statement, Algebra(budget)
    needs = [c for part in (*closed.claim.hypotheses, statement) for c in conditions(part)]
    wanted = T.AND(*needs, *closed.claim.hypotheses, T.NOT(statement))
    if wanted.free or any(t.op.bound or t.op in T.AVERAGES for t in T.subterms(wanted)):
        return None
    if T.INFINITY in T.subterms(wanted) or not all(holds(algebra, p) for p in wanted.args):
        return None
    return f"it says that {statement}, by {', '.join(dict.fromkeys(closed.given + closed.account))}"


def _as_limit(side: Term, statement: Term) -> Term:
    """A series as the limit of its partial sums."""
    if side.op is not T.SUM or side.args[2] is not T.INFINITY:
        return side
    last = T.fresh_like(T.natural("N"), statement)
    return T.LIMIT(last, T.INFINITY, side.with_args([*side.args[:2], last, side.args[3]]), data="")


Check = Callable[[Values], str | None]


def _search(
    claim: Claim, symbols: list[Term], m: Term | None, check: Check, tries: int, budget: Budget
) -> str | None:
    for values in islice(_candidates(claim, symbols, m), tries):
        budget.spend(1)
        with suppress(Untranslatable, T.TermError):
            if (reason := check(values)) is not None:
                shown = ", ".join(f"{s} = {_put(s, values)}" for s in symbols)
                return f"with {shown}, {reason}" if shown else reason
    return None


def _without_a_constant(claim: Claim, budget: Budget) -> str | None:
    m, terms = T.natural("m"), T.subterms(claim.statement, *claim.hypotheses)
    if any(t.op is T.SYMBOL and t.data.name == "m" for t in terms):
        m = T.fresh_like(m, *terms)
    check = partial(_unbounded, claim, m=m, budget=budget)
    return _search(claim, list(claim.symbols()), m, check, MOST_TRIES, budget)


def _reason(claim: Claim, budget: Budget) -> str | None:
    statement = claim.statement
    if statement.op in (T.EQ, T.LE, T.LT, T.GE, T.GT) and statement.args[0].is_scalar:
        statement = statement.with_args(_as_limit(side, statement) for side in statement.args)
        claim = Claim(statement, claim.hypotheses)
        subjects = [side for side in statement.args if side.op is T.LIMIT]
    else:
        subjects = [statement] if statement.op in (T.RATE, T.LESSSIM) else []
    if len(subjects) != 1:
        return None
    (subject,), variable = subjects, subjects[0].args[0]
    terms = [t for t in T.subterms(statement, *claim.hypotheses) if t is not subject]
    is_random = any(t.op is T.RANDOM for t in terms)
    if any(t.op in _MAY_NOT_EXIST for t in terms):
        return None
    if subject.op is T.LESSSIM:
        return None if is_random else _without_a_constant(claim, budget)
    symbols = [s for s in claim.symbols() if s is not variable]
    if any(variable in s.free for s in symbols) or any(s.op is not T.SYMBOL for s in symbols):
        return None
    check: Check
    if is_random:
        check = partial(_wrong_in_closed_form, claim, budget=budget)
    elif subject.op is T.RATE:
        check = partial(_wrong_rate, claim, budget=budget)
    elif variable not in statement.free:
        check = partial(_wrong_limit, claim, subject, budget=budget)
    else:
        return None
    return _search(claim, symbols, None, check, MOST_TRIES // (40 if is_random else 10), budget)


def disprove(claim: Claim, budget: Budget) -> Proof | None:
    """A proof that an unfolded claim is false. Its account gives the values and the direction."""
    with suppress(OutOfBudget):
        if (reason := _reason(claim, budget)) is not None:
            return Proof(account=(reason,))
    return None
