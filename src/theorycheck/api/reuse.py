"""Restating a result for other symbols. These are rules of inference, so each refuses what it must.

A value may replace a symbol only if the result's "for all" covers it: an integer for an integer, a
quantity of the same law for a random symbol, and nothing random for a symbol that was fixed while
something else was drawn.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Literal, get_args

from theorycheck import terms as T
from theorycheck.api.conversion import require_choice
from theorycheck.api.leaning import further_conditions, taken_to_exist
from theorycheck.api.parts import Fact
from theorycheck.claims import Claim
from theorycheck.prove import worth_stating
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions

How = Literal["as it is", "on an event", "on average"]


def not_in_force(wanted: Iterable[Term], hypotheses: tuple[Term, ...]) -> list[Term]:
    held = set(map(T.oriented, Claim(T.TRUE, hypotheses).unfolded().hypotheses))
    return [
        h
        for h in dict.fromkeys(wanted)
        if not held >= set(map(T.oriented, T.conjuncts(T.unfold(h))))
    ]


def _is_event(statement: Term) -> bool:
    return any(map(T.has_named_law, statement.free))


def require_in_force(fact: Fact, hypotheses: tuple[Term, ...]) -> None:
    needed = trimmed(fact).hypotheses
    if missing := not_in_force(needed, hypotheses):
        raise ValueError(
            f"{fact.statement} was shown assuming {missing[0]}, which is not assumed here: "
            "restate it with `use`, which checks that"
        )
    # As a hypothesis it would be read as almost sure, and not as holding on the event alone.
    if (
        T.is_random(fact.statement)
        and not _is_event(fact.statement)
        and any(map(_is_event, needed))
    ):
        raise ValueError(f"{fact.statement} holds only on an event, and cannot be used this way")


def trimmed(fact: Fact) -> Fact:
    """Without the hypotheses that share no symbol with it, even through one another."""
    whole = Claim(T.AND(fact.statement, *fact.through), fact.hypotheses)
    return replace(fact, hypotheses=whole.split()[0].hypotheses)


def with_names(term: Term, definitions: Iterable[Term]) -> Term:
    """The same term, written with these names wherever their meanings occur."""
    names = {T.unfold(name): name for name in definitions if T.unfold(name).args}

    def named(node: Term) -> Term:
        if node in node.free:
            return node
        if (meaning := T.unfold(node)) in names:
            return names[meaning]
        if node.op is T.NAMED and len(node.args) == 1:
            return named(node.args[0])
        return node.with_args(map(named, node.args))

    return named(term)


def restated(
    result: Fact, values: Mapping[str | Term, Term], how: How, in_force: tuple[Term, ...]
) -> tuple[Fact, dict[Term, Term]]:
    """The result at `values`, with the hypotheses that remain to be shown; and the values."""
    require_choice("`how`", how, get_args(How))
    result = trimmed(result)
    stated = (result.statement, *result.hypotheses, *result.through)
    symbols = T.free_symbols(*stated)
    drawn = [t for t in T.subterms(*stated) if t.op is T.RANDOM]
    chosen = _by_symbol(values, symbols + drawn)
    if fixed := [s for fact in result.with_supports() for s in fact.constants if s in chosen]:
        raise ValueError(f"{fixed[0]} is a constant of a cited theorem, and cannot be chosen")
    full = _with_sizes(chosen, symbols)
    made_random = [s for s, value in full.items() if s.op is not T.RANDOM and T.is_random(value)]
    of_any_law = [symbol for symbol in drawn if not T.has_named_law(symbol)]
    if made_random and (drawn or T.averages_in(*stated)) and how != "on average":
        raise ValueError(f'{made_random[0]} is fixed in that result: pass how="on average"')
    for mean in T.averages_in(*result.hypotheses):
        if not mean.free.isdisjoint(made_random):
            raise ValueError(f"{mean} is assumed for each fixed value, and cannot be averaged")
    if of_any_law and how != "as it is":
        raise ValueError(f"a result about {of_any_law[0]}, of any law, is used only as it is")
    # These need their hypotheses almost surely, and a step would show them on the event alone.
    if (how == "on average" or of_any_law) and any(map(_is_event, in_force)):
        raise ValueError("that result cannot be used while an event is assumed")
    laws = _of_laws(drawn, full, [full[symbol] for symbol in made_random])
    hypotheses = (*laws, *_of_sorts(chosen), *(_moved(h, full) for h in result.hypotheses))
    through = [_moved(term, full) for term in (result.statement, *result.through)]
    lawful = {h.args[0] for h in laws if h.op is T.DISTRIBUTED}
    through += [*hypotheses, *(T.EQ(v, v) for v in chosen.values() if v not in lawful)]
    fact = replace(result, statement=through[0], hypotheses=hypotheses, through=tuple(through))
    if how == "on an event":
        return _on_event(fact), chosen
    if how == "on average":
        if any(map(T.is_random, stated)):
            raise ValueError("a result can be averaged only if it is not itself random")
        # A mean hides the conditions on what is random in it, so take them from the original.
        inner = (_moved(c, full) for term in stated for c in conditions(T.unfold(term)))
        domain = (*inner, *(c for v in chosen.values() for c in conditions(T.unfold(v))))
        fact = replace(
            fact,
            statement=_averaged(result.statement, full),
            hypotheses=tuple(map(_almost_surely, (*hypotheses, *filter(T.is_random, domain)))),
            through=tuple(T.PROBABILITY(t) >= 0 if T.is_random(t) else t for t in through),
        )
    return fact, chosen


def _almost_surely(statement: Term) -> Term:
    """A strict relation may fail on a null set, which only its probability leaves out."""
    is_strict = statement.op in (T.LT, T.GT, T.NE) and _is_event(statement)
    return T.EQ(T.PROBABILITY(statement), 1) if is_strict else statement


def is_narrowed(fact: Fact) -> bool:
    """Whether the way to a fact may be undefined where its statement is not."""
    own = Claim(fact.statement, fact.hypotheses).unfolded()
    known = (*own.hypotheses, *conditions(own.statement))
    return bool(taken_to_exist(fact.through, own) or further_conditions(fact.through, known))


def in_the_limit(fact: Fact, size: Term) -> tuple[Fact, list[Claim]]:
    """A weak relation that holds at every large size holds between the limits of its sides.

    It holds only where it is defined, so that remains to be shown for those sizes.
    """
    fact = trimmed(fact)
    relation = fact.statement
    if size.op is not T.SYMBOL or size.data.sort != "natural":
        raise ValueError(f"{size} cannot grow: it is not a size")
    if T.oriented(relation).op not in (T.EQ, T.LE) or T.is_random(relation):
        raise ValueError("only an equation or a weak inequality that is not random has a limit")
    if any(size in symbol.free for symbol in relation.free - {size}):
        raise ValueError(f"{relation} has an array that changes with {size}")
    for h in (h for h in fact.hypotheses if size in h.free):
        bound = T.oriented(h)
        if bound.op not in (T.LE, T.LT) or bound.args[1] is not size or size in bound.args[0].free:
            raise ValueError(f"{h} may fail for large {size}: assume only a lower bound on it")
    if set(fact.through) - {relation}:
        raise ValueError(f"show {relation} in a single step before taking its limit")
    limits = relation.with_args(T.LIMIT(size, T.INFINITY, side, data="") for side in relation.args)
    kept = tuple(h for h in fact.hypotheses if size not in h.free)
    domain = conditions(T.unfold(relation))
    known = (*fact.hypotheses, *(c for c in domain if size not in c.free))
    needs = worth_stating([c for c in domain if size in c.free], tuple(map(T.unfold, known)))
    return (
        replace(fact, statement=limits, hypotheses=kept, through=(), name="", source=None),
        [Claim(need, known) for need in needs],
    )


def _by_symbol(values: Mapping[str | Term, Term], symbols: list[Term]) -> dict[Term, Term]:
    known = {T.name_of(s): s for s in symbols if s.op in (T.SYMBOL, T.RANDOM)}
    chosen = {}
    for key, value in values.items():
        symbol = known.get(key) if isinstance(key, str) else key
        if symbol is None or symbol not in known.values():
            raise ValueError(f"that result has no symbol {key}, only {', '.join(known)}")
        if value is not symbol:
            chosen[symbol] = value
    return chosen


def _with_sizes(chosen: dict[Term, Term], symbols: list[Term]) -> dict[Term, Term]:
    """Sizes follow the arrays that are chosen, and the other arrays follow the sizes."""
    full = dict(chosen)
    for symbol, value in chosen.items():
        for old, new in zip(symbol.shape, value.shape, strict=True):
            if old != new and old.is_Symbol:
                full.setdefault(T.dim_term(old), T.dim_term(new))
    for symbol in symbols:
        if symbol.op is T.SYMBOL and symbol not in full and not symbol.free.isdisjoint(full):
            full[symbol] = T.real(T.name_of(symbol), *(T.substitute(d, full) for d in symbol.args))
    return full


def _moved(term: Term, values: dict[Term, Term]) -> Term:
    """A mean binds its random symbols, so substitution alone would not reach those."""
    drawn = [symbol for symbol in values if symbol.op is T.RANDOM]
    stand_ins = {s: T.real_of_shape(f"drawn {T.name_of(s)}", s.shape) for s in drawn}

    def replaced(node: Term) -> Term:
        if node in stand_ins:
            return stand_ins[node]
        return node if node in node.free else node.with_args(map(replaced, node.args))

    return T.substitute(
        replaced(term) if drawn else term, {stand_ins.get(s, s): v for s, v in values.items()}
    )


def _of_laws(drawn: list[Term], values: dict[Term, Term], others: list[Term]) -> list[Term]:
    """Symbols that were independent must stay so, and keep their laws.

    If there are only one or two, any quantities will do, and all that is left to be shown.
    """
    fixed = {s: v for s, v in values.items() if s.op is not T.RANDOM}
    laws = {values.get(s, T.substitute(s, fixed)): T.substitute(s.args[0], fixed) for s in drawn}
    is_plain = all(T.has_named_law(s) and not T.is_random(s.args[0]) for s in drawn)
    is_free = is_plain and not others and len(laws) == len(drawn) <= 2
    if is_free and not all(_has_law(value, law) for value, law in laws.items()):
        apart = [T.INDEPENDENT(*laws)] if len(laws) == 2 else []
        return [*(T.DISTRIBUTED(value, law) for value, law in laws.items()), *apart]
    taken = [s for value in others for s in value.free if s.op is T.RANDOM]
    loose = [s for s in drawn if s.args[0].op is T.ANY_LAW and not s.args[0].data.iid]
    taken += [s for symbol in loose for s in values.get(symbol, symbol).free if s.op is T.RANDOM]
    for symbol in (s for s in drawn if s not in loose):
        same = T.substitute(symbol, fixed)
        value = values.get(symbol, same)
        if not _has_law(value, same.args[0]) or T.is_random(same.args[0]):
            raise ValueError(f"{value} must be a symbol with the law of {symbol}: {same.args[0]}")
        if value in taken or any(T.is_random(s.args[0]) for s in taken):
            raise ValueError(f"{value} must be independent of the other random symbols")
        taken.append(value)
    return []


def _has_law(value: Term, law: Term) -> bool:
    return value.op is T.RANDOM and T.unfold(value.args[0]) is T.unfold(law)


def _of_sorts(chosen: dict[Term, Term]) -> Iterator[Term]:
    for symbol, value in chosen.items():
        if symbol.op is T.SYMBOL and symbol.data.sort != "real":
            if not T.is_whole(value):
                yield T.IS_INTEGER(value)
            if symbol.data.sort == "natural" and not _is_at_least_one(value):
                yield value >= 1


def _is_at_least_one(term: Term) -> bool:
    if term.op in (T.ADD, T.MUL):
        return all(map(_is_at_least_one, term.args))
    return term.data.sort == "natural" if term.op is T.SYMBOL else (T.literal(term) or 0) >= 1


def _averaged(relation: Term, values: dict[Term, Term]) -> Term:
    """Fubini's theorem: an average of averages over independent symbols is one average."""
    if T.oriented(relation).op not in (T.EQ, T.LE, T.PRECEQ):
        raise ValueError("only an equation or a weak inequality can be averaged")

    def side(term: Term) -> Term:
        bare = T.unfold(term)
        inner = [t for t in T.subterms(bare) if t.op in T.AVERAGES or t.op is T.CONDITIONAL_MEAN]
        new = _moved(term, values)
        if inner == [bare] and bare.op in (T.MEAN, T.PROBABILITY):
            return new
        if inner:
            raise ValueError(f"{term} cannot be averaged: it must be one mean or probability")
        return T.MEAN(new) if T.is_random(new) else new

    return relation.with_args(map(side, relation.args))


def _on_event(fact: Fact) -> Fact:
    event = [h for h in fact.hypotheses if T.is_random(h)]
    if not event:
        raise ValueError("no hypothesis of that result is random, so there is no event")
    both = event[0] if len(event) == 1 else T.AND(*event)
    return replace(
        fact,
        statement=T.PROBABILITY(fact.statement) >= T.PROBABILITY(both),
        hypotheses=tuple(h for h in fact.hypotheses if h not in event),
    )
