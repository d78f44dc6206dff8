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
    if verb == "assume":
        said = Said.of(written(tokens), place)
        knowledge.add(Fact(said, True, Scope.DOCUMENT, by_directive=True, block=block))
        return
    try:
        for clause in declarations.clauses(tokens if verb == "let" else ()):
            _let(clause, knowledge, block)
    except ReadError:
        knowledge.doubt((), place, Scope.DOCUMENT)


def _let(clause: declarations.Clause, knowledge: Knowledge, block: int) -> None:
    place, family = clause.sign.place, bool(clause.count) or clause.shift is not None
    name = Name.member(clause.stem) if family else (*names_in(clause.head), Name(clause.name))[0]
    entry = knowledge.find(name)
    of_entries = bool(clause.lower) and clause.slot in ("law", "bound") and not family
    if entry is None or not entry.directives:
        entry = knowledge.renew(name, place)
    elif not of_entries and (entry.block != block or entry.name.key != name.key):
        earlier = [f for f in knowledge.facts if f.block < block and name in f.said.names]
        knowledge.facts = [fact for fact in knowledge.facts if fact not in earlier]
        entry = knowledge.renew(name, place)
    head = rf"{clause.stem}_1, \dots, " * bool(clause.count) + written(clause.head)
    head += f"({written(clause.parameters)})" * bool(clause.parameters)
    entry.directives.append(Said.of(f"{head} {clause.sign.text} {written(clause.body)}", place))
    entry.block, entry.introduced, entry.unconstrained = block, True, True
    if spelling(clause.body) == r"\mathbb{N}":
        entry.kind = "natural"


def defines_a_name(chains: list[list[Relation]], knowledge: Knowledge) -> bool:
    """Whether a chain starts with `:=` or its kin, for a name that no directive declares."""
    firsts = (chain[0] for chain in chains if chain[0].sign.text in (":=", r"\leftarrow"))
    entries = (knowledge.find(found.name) for r in firsts if (found := target(r.left)))
    return any(entry is None or not entry.directives for entry in entries)
