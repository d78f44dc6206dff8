"""Small edits of a statement: the slips that people make, undone.

A cost says how far an edit strays from what was written. About 1 is a single slip of the pen.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from theorycheck import terms as T
from theorycheck.refute import forms
from theorycheck.repairs.sites import (
    RANGES,
    Path,
    Site,
    factors,
    is_name,
    is_number,
    number,
    product,
    relation_of,
    replaced,
    tidied,
)
from theorycheck.terms import Term

Change = tuple[float, Hashable, Term]
"""A cost, a kind that is shared by the same slip at other sites, and the new part."""

_VECTOR_NORMS = (T.L1, T.L2, T.L_INFINITY)
_MATRIX_NORMS = (T.FROBENIUS, T.SPECTRAL, T.NUCLEAR, T.MAX_ENTRY, T.ROW_SUM, T.COLUMN_SUM)
_CONFUSED = (
    _VECTOR_NORMS,
    _MATRIX_NORMS,
    (T.LAMBDA_MAX, T.LAMBDA_MIN, T.SIGMA_MAX),
    (T.SIGMA_MAX, T.SIGMA_MIN),
    (T.INVERSE, T.PSEUDO_INVERSE),
    (T.MAX, T.MIN),
    (T.MAX_OVER, T.MIN_OVER, T.SUM),
    (T.SUM, T.PRODUCT),
    (T.SIN, T.COS),
    (T.SINH, T.COSH),
    (T.GAMMA, T.FACTORIAL),
    (T.FLOOR, T.CEILING),
    (T.ROW, T.COLUMN),
)
_RELATIONS: dict[T.Operator, list[tuple[float, T.Operator]]] = {
    T.LE: [(1.2, T.GE)],
    T.GE: [(1.2, T.LE)],
    T.LT: [(0.5, T.LE), (1.2, T.GT), (1.6, T.GE)],
    T.GT: [(0.5, T.GE), (1.2, T.LT), (1.6, T.LE)],
    T.PRECEQ: [(1.2, T.SUCCEQ)],
    T.SUCCEQ: [(1.2, T.PRECEQ)],
    T.PREC: [(0.5, T.PRECEQ), (1.2, T.SUCC)],
    T.SUCC: [(0.5, T.SUCCEQ), (1.2, T.PREC)],
    T.EQ: [(2.8, T.LE), (2.8, T.GE), (2.9, T.PRECEQ), (2.9, T.SUCCEQ)],
}
_EXTREMES = {
    T.EIGENVALUE: (T.LAMBDA_MAX, T.LAMBDA_MIN),
    T.SINGULAR_VALUE: (T.SIGMA_MAX, T.SIGMA_MIN),
}
_WRAPPERS = {T.TRANSPOSE, T.INVERSE, T.SQRT, T.ABS, T.NEG}
_OF_ANY_SHAPE = {T.DETERMINANT, T.TRACE, T.RANK, T.TRANSPOSE}
_LONG = 40
"""A change of more characters than this is not quoted in its description."""


@dataclass(frozen=True)
class Edit:
    cost: float
    parts: tuple[tuple[Site, Term], ...]

    def by_path(self) -> dict[Path, Term]:
        return {site.path: new for site, new in self.parts}

    def phrases(self) -> list[str]:
        said = list(dict.fromkeys(_phrase(site, new) for site, new in self.parts))
        sides = {_side(site) for site, _ in self.parts}
        return [*said[:-1], said[-1] + (sides.pop() if len(sides) == 1 else "")]


def _side(site: Site) -> str:
    outer = [s for s in (site, *site.ancestors()) if s.within in T.RELATIONS]
    return (" on the left", " on the right")[outer[-1].path[-1]] if outer else ""


def _phrase(site: Site, new: Term) -> str:
    """A part before and after, small enough to take in and large enough to find."""
    old, parent = site.term, site.parent
    if new.args == old.args and old.op in (*T.RELATIONS, T.ADD, T.SUB):
        before, after = (term.template().split()[1] for term in (old, new))
        where = "" if old.op in T.RELATIONS else f" before ${old.args[1]}$"
        return f"${after}$ in place of ${before}${where}"
    in_a_value = parent is not None and parent.term.kind is T.Kind.VALUE
    if parent and in_a_value and is_number(old) and len(parent.term.latex()) <= _LONG:
        old, new = parent.term, replaced(parent.term, {site.path[-1:]: new})
    if len(old.latex()) > _LONG:
        extra = [part for part in factors(new) if part not in factors(old)]
        if len(extra) == 1 and [part for part in factors(new) if part not in extra] == factors(old):
            return f"a further factor ${extra[0]}$"
        if tidied(-old) is new:
            return "the opposite sign"
    return f"${new}$ in place of ${old}$"


def edits(places: Sequence[Site], known: Sequence[Term]) -> list[Edit]:
    """Every single edit, and each slip that may have been made throughout some part."""
    squares = _square_matrices(places, known)
    found: list[Edit] = []
    alike: dict[tuple[Path, Hashable], list[Edit]] = defaultdict(list)
    for site in places:
        for cost, kind, new in _changes(site, known, squares):
            if new is not site.term:
                found.append(edit := Edit(cost + site.surcharge, ((site, new),)))
                for region in site.ancestors() if kind else ():
                    if region.within in (None, T.ADD, T.SUB, *T.RELATIONS):
                        alike[region.path, kind].append(edit)
    together = (_joined(group) for group in alike.values() if 1 < len(group) <= 8)
    return [*found, *dict.fromkeys(filter(None, together)), *_exchanges(places)]


def _joined(group: Sequence[Edit]) -> Edit | None:
    parts = tuple(part for edit in group for part in edit.parts)
    paths = [site.path for site, _ in parts]
    if any(a == b[: len(a)] for a, b in combinations(paths, 2)):
        return None
    return Edit(min(edit.cost for edit in group) + 0.2 * len(parts), parts)


def _exchanges(places: Sequence[Site]) -> Iterator[Edit]:
    """Two symbols that have changed places, in one summand or one side."""
    for region in places:
        is_part = region.within in (T.ADD, T.SUB, T.DIV, *T.RELATIONS)
        if not is_part or is_name(region.term):
            continue
        inside = [s for s in places if s.path[: len(region.path)] == region.path]
        written = dict.fromkeys(s.term for s in inside if is_name(s.term))
        for a, b in combinations(written, 2):
            if _interchangeable(a, b):
                other = {a: b, b: a}
                parts = tuple((s, other[s.term]) for s in inside if s.term in other)
                yield Edit(1.5 + region.surcharge, parts)


def _interchangeable(a: Term, b: Term) -> bool:
    return a.shape == b.shape and T.is_whole(a) == T.is_whole(b)


def _is_square(term: Term) -> bool:
    return term.shape.rows == term.shape.cols and not term.is_scalar


def _square_matrices(places: Sequence[Site], known: Sequence[Term]) -> list[Term]:
    """What may be missing from a product."""
    plain = [name for name in known if _is_square(name)]
    free = places[0].term.free
    inverses = [s.term for s in places if s.term.op is T.INVERSE and s.term.free <= free]
    return list(dict.fromkeys([*plain, *inverses, *map(T.INVERSE, plain)]))


def _changes(site: Site, known: Sequence[Term], squares: Sequence[Term]) -> Iterator[Change]:
    term = site.term
    if term.kind is T.Kind.STATEMENT:
        for cost, op in _RELATIONS.get(term.op, ()):
            if term.args[0].is_scalar == (op in (T.LE, T.LT, T.GE, T.GT)):
                with suppress(T.TermError):
                    yield cost, "", op(*term.args)
    elif term.kind is T.Kind.VALUE and term is not T.INFINITY and not forms.is_zero(term):
        for changes in (_signs(site), _operators(term), _powers(site), _symbols(site, known)):
            yield from changes
        if term.op is T.MUL and not (site.within is T.MUL and site.path[-1] == 0):
            yield from _products(term, squares)
    is_index = site.counts and site.parent is not None and not site.parent.counts
    if is_index and term is not T.INFINITY:
        yield from _neighbours(term, 1.1)


def _neighbours(term: Term, cost: float) -> Iterator[Change]:
    """One more, and one less."""
    for step, op in ((1, T.ADD), (-1, T.SUB)):
        if is_number(term):
            yield cost, "", number((T.literal(term) or 0) + step)
        elif term.op in (T.ADD, T.SUB) and term.op is not op and T.literal(term.args[1]) == 1:
            yield cost, "", term.args[0]
        else:
            yield cost, (term, step), op(term, 1)


def _signs(site: Site) -> Iterator[Change]:
    term, op = site.term, site.term.op
    if site.counts and site.within is not T.MATRIX_POWER:
        return
    if op in (T.ADD, T.SUB):
        first, second = term.args
        yield 1, "sign", (T.SUB if op is T.ADD else T.ADD)(first, second)
        yield 2, "complement" * (T.literal(first) == 1), second
        yield 2, "", first
        if op is T.SUB:
            yield 1, "reversal", second - first
    leads = site.within in (T.ADD, T.SUB) and site.path[-1] == 0 and op not in (T.ADD, T.SUB)
    is_exponent = site.within in (T.POW, T.MATRIX_POWER) and site.path[-1] == 1
    if op is not T.NEG and (leads or is_exponent or site.within in (T.EQ, T.EXP, T.PHI)):
        yield 1.1, "", -term
    elif op is not T.NEG and site.within in (T.LE, T.LT, T.GE, T.GT):
        yield 1.5, "", -term


def _operators(term: Term) -> Iterator[Change]:
    op, args = term.op, term.args
    for other in dict.fromkeys(o for group in _CONFUSED if op in group for o in group):
        with suppress(T.TermError):
            cost = 1 if op in forms.NORMS else 1.4
            yield cost, (op, other), other(*args)
    for extreme in _EXTREMES.get(op, ()):
        yield 1.2, "", extreme(args[0])
    if op in _WRAPPERS and args[0].shape == term.shape:
        yield 1.1, ("no", op), args[0]
    is_quotient = op is T.DIV and not is_number(term)
    if op in (T.KRONECKER, T.BINOMIAL) or (is_quotient and term.is_scalar):
        yield 1.3, "reversal", op(*args[::-1])
    if is_quotient:
        yield 1.6, "", args[0]
        yield 1.8, "", args[1] * args[0]
    if op in (T.ENTRY, T.COVARIANCE):
        yield 1.2, "", op(*args[:-2], args[-1], args[-2])
    if op is T.HADAMARD and _is_square(term):
        yield 1.5, "", args[0] * args[1]


def _powers(site: Site) -> Iterator[Change]:
    term, op = site.term, site.term.op
    if op in (T.POW, T.MATRIX_POWER) and term.args[0] is not T.EULER:
        yield 1.1, "no exponent", term.args[0]
    if op in (T.ADD, T.SUB) and term.is_scalar and T.literal(term.args[0]) == 1:
        second = term.args[1]
        if second.op is T.POW and T.literal(second.args[1]) == 2:
            yield 1.6, "", op(1, second.args[0]) ** 2
    if op is T.POW and term.args[0].op in (T.ADD, T.SUB) and T.literal(term.args[1]) == 2:
        yield (
            1.6,
            "",
            term.args[0].with_args(
                part if is_number(part) else part**2 for part in term.args[0].args
            ),
        )
    if op is T.MATRIX_POWER:
        yield 1.8, "", term.args[0].T * term.args[0]
    is_base = site.path[-1:] == (0,) and site.within in (T.POW, T.MATRIX_POWER)
    if site.counts or is_number(term) or op in (T.POW, T.MATRIX_POWER, T.NEG, T.IDENTITY):
        return
    if term.is_scalar and not is_base and term is not T.EULER:
        compound = op in (T.MUL, T.DIV, T.ADD, T.SUB, *RANGES) and site.within is not T.MUL
        if op is not T.SQRT:
            yield 1.1 + compound, "square" * is_name(term), term**2
        if op is not T.SQRT and (is_name(term) or site.within in (*T.RELATIONS, T.DIV)):
            yield 1.5 + compound, "root" * is_name(term), T.SQRT(term)
        if op not in forms.NONNEGATIVE and not T.is_whole(term):
            yield 1.7, "absolute value" * is_name(term), T.ABS(term)
    elif _is_square(term):
        if T.TRANSPOSE not in (op, site.within):
            yield 1 + 0.5 * (not is_name(term)), "transpose" * is_name(term), term.T
        if T.INVERSE not in (op, site.within):
            yield 1.3 + 0.5 * (not is_name(term)), ("inverse", term), T.INVERSE(term)
        if is_name(term) and not is_base:
            yield 1.6, "", term**2


def _symbols(site: Site, known: Sequence[Term]) -> Iterator[Change]:
    term = site.term
    is_exponent = site.within is T.POW and site.path[-1] == 1
    is_exponential = term.op is T.EXP or (term.op is T.POW and term.args[0] is T.EULER)
    if is_name(term):
        for other in known:
            if other.shape == term.shape:
                cost = 1.4 if _interchangeable(term, other) else 2.2
                yield cost, (term, other), other
            elif site.within in _OF_ANY_SHAPE and not (other.is_scalar or term.is_scalar):
                yield 2.2, "", other
    if term.is_scalar and not site.counts and not is_number(term):
        whole = T.is_whole(term) and is_name(term)
        if whole or is_exponent or site.within in (T.GAMMA, T.FACTORIAL):
            yield from _neighbours(term, 1.2)
        elif site.within in T.RELATIONS:
            yield from _neighbours(term, 2.4)
        if whole:
            yield 1.5, ("twice", term), 2 * term
        elif is_exponential or (is_name(term) and site.within in (T.MUL, T.DIV, T.LOG)):
            yield 2, ("complement", term), 1 - term


def _products(term: Term, squares: Sequence[Term]) -> Iterator[Change]:
    parts = factors(term)
    arrays = [k for k, part in enumerate(parts) if not part.is_scalar]
    options: list[tuple[float, list[Term]]] = []
    for j, k in combinations(arrays, 2):
        swapped = [*parts[:j], parts[k], *parts[j + 1 : k], parts[j], *parts[k + 1 :]]
        options.append((1.2 if k == j + 1 else 1.6, swapped))
    options += [(1.6, parts[:k] + parts[k + 1 :]) for k in range(len(parts))]
    for k in arrays:
        part = parts[k]
        if part.op is T.MATRIX_POWER and T.literal(part.args[1]) in (2, -2):
            half = part.args[0] if T.literal(part.args[1]) == 2 else T.INVERSE(part.args[0])
            rest = [*parts[:k], half, *parts[k + 1 :]]
            options += [(1.9, [*rest[:j], half, *rest[j:]]) for j in (arrays[0], len(rest))]
        for square in squares:
            if square.shape.cols == part.shape.rows:
                options.append((2.2, [*parts[:k], square, *parts[k:]]))
            if k == arrays[-1] and square.shape.rows == part.shape.cols:
                options.append((2.2, [*parts, square]))
    for cost, changed in options:
        with suppress(T.TermError):
            yield cost, "", product(changed)


def is_editable(statement: Term) -> bool:
    """Whether it compares two things, which is what edits and their screening assume."""
    relation = relation_of(statement)
    return relation.op in (*T.RELATIONS, T.RATE, T.LESSSIM, T.DISTRIBUTED)
