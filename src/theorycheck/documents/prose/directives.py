"""Directives in a document that is also read for its prose. They override it."""

from __future__ import annotations

from theorycheck.documents.prose.formulas import Name, names_in, target
from theorycheck.documents.prose.knowledge import Fact, Knowledge, Said, Scope
from theorycheck.latex import ReadError, declarations
from theorycheck.latex.chains import Relation
from theorycheck.latex.names import spelling
from theorycheck.latex.respelling import written
from theorycheck.latex.source import Tokens


def follow(verb: str, tokens: Tokens, knowledge: Knowledge, block: int) -> None:
    """`block` is the number of displays so far: a `let` in a later block starts a new symbol."""
    place = tokens[0].place
    try:
        clauses = declarations.clauses(tokens) if verb == "let" else []
    except ReadError:
        clauses = []
    if verb == "assume":
        knowledge.add(
            Fact(Said.of(written(tokens), place), True, Scope.DOCUMENT, by_directive=True)
        )
    elif not clauses:
        knowledge.doubt((), place, Scope.DOCUMENT)
    for clause in clauses:
        family = bool(clause.count) or clause.shift is not None
        name = Name(clause.stem, "i") if family else names_in(clause.head)[0]
        head = written(clause.head) + (f"({written(clause.parameters)})" * bool(clause.parameters))
        if clause.count:
            head = rf"{clause.stem}_1, \dots, {head}"
        entry = knowledge.find(name)
        of_entries = bool(clause.lower) and clause.slot in ("law", "bound") and not family
        if (
            entry is None
            or not entry.directives
            or not (entry.block == block and entry.name.key == name.key or of_entries)
        ):
            if entry is not None and entry.directives:
                knowledge.facts = [
                    f
                    for f in knowledge.facts
                    if not (f.by_directive and entry.name in f.said.names and f.block < block)
                ]
            entry = knowledge.renew(name, place)
        entry.block, entry.introduced, entry.unconstrained = block, True, True
        entry.directives.append(Said.of(f"{head} {clause.sign.text} {written(clause.body)}", place))
        if spelling(clause.body) == r"\mathbb{N}":
            entry.kind = "natural"
    for fact in knowledge.facts[-1:] if verb == "assume" else ():
        fact.block = block


def defines_a_name(chains: list[list[Relation]], knowledge: Knowledge) -> bool:
    """Whether a chain starts with a name that no directive declares."""
    for chain in chains:
        found = target(chain[0].left) if chain[0].sign.text != "=" else None
        entry = found and knowledge.find(found.name)
        if (
            found
            and chain[0].sign.text in (":=", r"\leftarrow", r"\equiv")
            and not (entry and entry.directives)
        ):
            return True
    return False
