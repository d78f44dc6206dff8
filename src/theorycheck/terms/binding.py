"""Walking, rewriting and substituting in terms, without capturing bound variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import count

from theorycheck.terms import shapes
from theorycheck.terms.leaves import NAMED, SYMBOL, integer, name_of
from theorycheck.terms.node import Term, TermError


@lru_cache(maxsize=2048)
def subterms(*terms: Term) -> tuple[Term, ...]:
    """Every distinct subterm, each after its own arguments, in a repeatable order."""
    seen: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term not in seen:
            for arg in term.args[:1] if term.op is NAMED else term.args:
                visit(arg)
            seen[term] = None

    for term in terms:
        visit(term)
    return tuple(seen)


def free_symbols(*terms: Term) -> list[Term]:
    """In order of appearance, but each after those that give it its size or its law."""
    free = frozenset().union(*(term.free for term in terms))
    return [term for term in subterms(*terms) if term in free]


def rewrite(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply `rule` at every node, from the leaves up. It must not mind which symbols are bound."""
    done: dict[Term, Term] = {}

    def visit(node: Term) -> Term:
        if node not in done:
            done[node] = rule(node.with_args(map(visit, node.args)))
        return done[node]

    return visit(term)


@lru_cache(maxsize=4096)
def unfold(term: Term) -> Term:
    """Replace every name by its meaning, in the sizes and laws of symbols too."""
    return rewrite(term, lambda node: node.args[0] if node.op is NAMED else node)


def _names_in(terms: tuple[Term, ...]) -> set[str]:
    return {name_of(t) for t in subterms(*terms) if t in t.free}


def fresh_index(*avoid: Term) -> Term:
    taken = _names_in(avoid)
    names = (letter + "'" * primes for primes in count() for letter in "ijklab")
    return integer(next(name for name in names if name not in taken))


def fresh_like(symbol: Term, *avoid: Term) -> Term:
    """A symbol of the same kind and shape, under a name that occurs nowhere in `avoid`."""
    taken = _names_in((symbol, *avoid))
    names = (name_of(symbol) + "'" * primes for primes in count(1))
    name = next(name for name in names if name not in taken)
    return symbol.op(*symbol.args, data=symbol.data._replace(name=name))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put `values` for free symbols, all at once. An array may change along with its size."""
    for symbol, value in values.items():
        if symbol.shape != value.shape:
            resized = symbol.with_args(_substitute(arg, dict(values), {}) for arg in symbol.args)
            shapes.alike(resized, value)
    return _substitute(term, dict(values), {})


def _substitute(term: Term, values: dict[Term, Term], done: dict[Term, Term]) -> Term:
    if term in values:
        return values[term]
    if term not in done:
        # The arguments that a name only shows are not among its free symbols.
        free = term.free.union(*(a.free for a in term.args)) if term.op is NAMED else term.free
        if free.isdisjoint(values):
            return term
        live = values if len(values) == 1 else {s: v for s, v in values.items() if s in free}
        done[term] = _in_arguments(term, live, done if len(live) == len(values) else {})
    return done[term]


def _in_arguments(term: Term, values: dict[Term, Term], done: dict[Term, Term]) -> Term:
    if term.op is SYMBOL:
        raise TermError(f"the size of {term} cannot change while {term} stays fixed")
    if term.op is NAMED and not _shows_every_change(term, values):
        return _substitute(term.args[0], values, done)
    if not term.op.bound and not term.op.scope:
        return term.with_args([_substitute(arg, values, done) for arg in term.args])
    inside = dict(values)
    renamed: dict[int, Term] = {}
    for k in term.op.bound:
        variable = term.args[k]
        inside.pop(variable, None)
        new = variable.with_args(_substitute(size, values, done) for size in variable.args)
        if any(variable in value.free or new in value.free for value in values.values()):
            new = fresh_like(new, term, *values.values(), *renamed.values())
        renamed[k] = new
        if new is not variable:
            inside[variable] = new
    return term.with_args(
        renamed[k]
        if k in renamed
        else _substitute(arg, inside, {})
        if k in term.op.scope
        else _substitute(arg, values, done)
        for k, arg in enumerate(term.args)
    )


def _shows_every_change(name: Term, values: Mapping[Term, Term]) -> bool:
    """Whether `L(#1)` still tells the truth afterwards; a plain `y` would not."""
    return all(any(symbol in shown.free for shown in name.args[1:]) for symbol in values)
