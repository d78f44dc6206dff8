"""How symbols and names are introduced, for a reader and for a `let` directive."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from theorycheck import terms as T
from theorycheck.rendering.formulas import written
from theorycheck.terms import Term
from theorycheck.terms.declaring import declaration, space

_SYMBOLS = (T.SYMBOL, T.RANDOM, T.FUNCTION)
_FAMILY = re.compile(r"(?P<stem>.+)_\{1:(?P<count>.+)\}")
_CALL = re.compile(r"(?!\\(?:log|cot|sec|csc|operatorname))[^#(]+(\(#1(, #\d)*\)|_\{#1\})")
_PICKS = (T.COMPONENT, T.ROW, T.COLUMN, T.MEMBER)


def _family(symbol: Term, stem: str, count: str, members: Sequence[Term]) -> tuple[str, str]:
    last = count if len(count) == 1 else f"{{{count}}}"
    head = rf"{stem}_1, \dots, {stem}_{last}"
    member = next((m for m in members if m.op is T.NAMED and m.data == stem + "_{#1}"), None)
    reals = space(T.SCALAR if member is None else member.shape)
    if T.has_named_law(symbol):
        return head, rf"\sim {written(symbol.args[0].args[0])}"
    if symbol.op is T.RANDOM:
        return head, rf"\in {reals} \text{{ random{', i.i.d.' * bool(symbol.args[0].data.iid)}}}"
    return head, rf"\in {reals}"


def clauses(entity: Term, among: Sequence[Term] = ()) -> list[tuple[str, str]]:
    """Each is a name and what is said of it. `among` shows what a family's members look like."""
    if entity.op is T.NAMED:
        return [(written(entity), f":= {written(entity.args[0])}")]
    if entity.op is T.ITERATE:
        return [(f"{entity.data}_{{{entity.args[0]}+1}}", f":= {written(entity.args[2])}")]
    if family := _FAMILY.fullmatch(T.name_of(entity)):
        return [_family(entity, family["stem"], family["count"], among)]
    return declaration(entity)


def introduced(
    entities: Iterable[Term], facts: Sequence[Term], among: Sequence[Term] = ()
) -> list[str]:
    r"""Like ones together, as in `n, p \in \mathbb{N}`. A fact `x > 0` stands for x's space."""
    each = (
        clause
        for entity in entities
        for clause in (
            [(written(entity), "> 0")] if positivity(entity) in facts else clauses(entity, among)
        )
    )
    found = []
    for said, group in groupby(each, key=lambda clause: clause[1]):
        names = [name for name, _ in group]
        apart = said.startswith((":", r"\sim")) or any(r"\dots" in name for name in names)
        found += [f"{name} {said}" for name in (names if apart else [", ".join(names)])]
    return found


def positivity(entity: Term) -> Term | None:
    plain = entity.op is T.SYMBOL and entity.is_scalar and entity.data.sort == "real"
    return entity > 0 if plain and not _FAMILY.fullmatch(T.name_of(entity)) else None


def key(entity: Term) -> str:
    """The name that it takes up."""
    if entity.op is T.ITERATE:
        return f"{entity.data}_#"
    return str(entity.data).split("(")[0] if entity.op is T.NAMED else T.name_of(entity)


def is_member(term: Term) -> bool:
    """Of a family, which has no spelling but through its members."""
    picked = term.op is T.NAMED and term.args[0].op in _PICKS
    return picked and bool(_FAMILY.fullmatch(term.args[0].args[0].latex()))


def is_call(term: Term) -> bool:
    """Of a function or a sequence that has a definition."""
    return term.op is T.NAMED and bool(_CALL.fullmatch(term.data)) and not is_member(term)


def is_general(call: Term) -> bool:
    """Whether it is a function at its own parameters, and so can serve as the definition."""
    shown = call.args[1:]
    return len(set(shown)) == len(shown) and all(x.op is T.SYMBOL for x in shown)


def needed(terms: Iterable[Term], functions: Sequence[Term]) -> list[Term]:
    """What must be introduced for `terms`, each after those that it needs."""
    found: dict[Term, None] = {}

    def visit(term: Term, bound: frozenset[Term]) -> None:
        if term in found or term in bound:
            return
        if is_call(term):
            general = next((f for f in functions if f.data == term.data), None)
            if general is not None and general not in found:
                for part in (*general.args[1:], general.args[0]):
                    visit(part, frozenset())
                found[general] = None
            for shown in term.args[1:]:
                visit(shown, bound)
            return
        if _is_definition(term):
            bound = frozenset()
        # These variables keep their declarations, which may say from which side they come.
        own = () if term.op in (T.LIMIT, T.RATE) else term.op.bound
        for k, arg in enumerate(term.args):
            inside = bound | {term.args[j] for j in own} if k in term.op.scope else bound
            for part in arg.args if k in own else [arg]:
                visit(part, inside)
        if term.op is T.ITERATE:
            found[term.with_args((*term.args[:4], T.as_term(0)))] = None
        elif term.op in _SYMBOLS or _is_definition(term):
            found[term] = None

    for term in terms:
        visit(term, frozenset())
    return list(found)


def _is_definition(term: Term) -> bool:
    """As opposed to a spelling that the reader knows, such as that of a minimum."""
    return term.op is T.NAMED and len(term.args) == 1 and not term.data.startswith(("(", "{"))
