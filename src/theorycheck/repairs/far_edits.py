"""Larger slips, tried when no small one is found: a term lost, a part miscopied, a square moved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from theorycheck import terms as T
from theorycheck.repairs.edits import Edit
from theorycheck.repairs.sites import Site, factors, is_name, is_number, product, tidied
from theorycheck.terms import Term

COST = 2.4
MAX_PARTS = 12
_TAKES_A_TERM = {T.MUL, T.DIV, T.EXP, T.POW, T.LOG, T.SQRT, *T.RELATIONS}


def far_edits(places: Sequence[Site], known: Sequence[Term]) -> Iterator[Edit]:
    values = [s for s in places if s.term.kind is T.Kind.VALUE and not s.counts]
    scalars = [name for name in known if name.is_scalar and not T.is_random(name)]
    written = [s.term for s in values if s.within in (T.ADD, T.SUB) and not is_number(s.term)]
    parts = list(dict.fromkeys([*written, *(x**2 for x in scalars if not T.is_whole(x))]))
    for site in values:
        for cost, new in _changes(site, parts[:MAX_PARTS]):
            yield Edit(cost + site.surcharge, ((site, new),))
    yield from _exchanged_families(values)
    yield from _mirrored_signs(values)
    # A factor that is written somewhere, and was lost or doubled in one summand.
    inner = (s.term for s in values if s.within in (T.MUL, T.DIV) and s.term.op in (T.ADD, T.SUB))
    exponents = (T.EXP(part) for part in parts if part.is_scalar and any(map(_is_exp, values)))
    lost = [f for f in dict.fromkeys([*inner, *exponents]) if f.is_scalar][:MAX_PARTS]
    for site in (s for s in values if s.within in (T.ADD, T.SUB, *T.RELATIONS)):
        for new in (changed for f in lost for changed in (f * site.term, site.term / f)):
            yield Edit(site.surcharge + 0.1, ((site, new),))


def _is_exp(site: Site) -> bool:
    return site.term.op is T.EXP or site.term is T.EULER


def _changes(site: Site, parts: Sequence[Term]) -> Iterator[tuple[float, Term]]:
    term, op = site.term, site.term.op
    if op is T.POW and term.args[0].op is T.SUM:
        *range_, body = term.args[0].args
        yield 0, T.SUM(*range_, product([part ** term.args[1] for part in factors(body)]))
    if op is T.SUM and (body := term.args[-1]).op is T.POW:
        yield 0, T.SUM(*term.args[:-1], body.args[0]) ** body.args[1]
    if is_name(term) and term.is_scalar and site.within is T.POW and site.path[-1] == 0:
        yield 0, 1 - term
    if is_name(term) and term.is_scalar and site.within is T.MUL and not T.is_whole(term):
        yield 0, term * (1 - term)
    is_base = site.within is T.POW and site.path[-1] == 0
    if site.within in _TAKES_A_TERM and not is_base:
        for part in (part for part in parts if part.shape == term.shape and part is not term):
            yield 0.1, part
            yield 0.2, term + part
            yield 0.3, term - part


def _mirrored_signs(places: Sequence[Site]) -> Iterator[Edit]:
    """The same sign in each copy of an entry, as on both sides of a symmetric matrix."""
    entries = [site for site in places if site.within is T.BLOCKS]
    for a, b in combinations(entries, 2):
        if a.parent is b.parent and a.term is b.term:
            yield Edit(a.surcharge, tuple((site, tidied(-site.term)) for site in (a, b)))


def _exchanged_families(places: Sequence[Site]) -> Iterator[Edit]:
    """`q_k` for `r_k` and the reverse, throughout one sum; or one for the other at one place."""
    members = [s for s in places if s.term.op is T.COMPONENT or _is_member(s.term)]
    for a, b in combinations(dict.fromkeys(site.term for site in members), 2):
        if a.shape != b.shape:
            continue
        other = {a: b, b: a}
        alike = [site for site in members if site.term in other]
        yield from (Edit(site.surcharge, ((site, other[site.term]),)) for site in alike)
        for region in (site for site in places if site.term.op is T.SUM):
            inside = [site for site in alike if site.path[: len(region.path)] == region.path]
            if len(inside) > 1:
                yield Edit(region.surcharge, tuple((site, other[site.term]) for site in inside))


def _is_member(term: Term) -> bool:
    return term.op is T.NAMED and len(term.args) == 2 and T.is_whole(term.args[1])
