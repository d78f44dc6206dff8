"""A symbol's declaration, in the spelling of a `let` directive."""

from __future__ import annotations

from theorycheck.terms import shapes
from theorycheck.terms.laws import ANY_LAW, IID
from theorycheck.terms.leaves import SYMBOL, integer, name_of
from theorycheck.terms.node import Shape, Term
from theorycheck.terms.unspecified import FUNCTION


def space(shape: Shape, letter: str = "R") -> str:
    sizes = shape[:1] if shape.cols == 1 else shape
    size = r" \times ".join(shapes.dim_term(d).latex() for d in sizes)
    power = "" if size == "1" else f"^{size}" if len(size) == 1 else f"^{{{size}}}"
    return rf"\mathbb{{{letter}}}{power}"


def declaration(symbol: Term) -> list[tuple[str, str]]:
    """One or two clauses. Each is a name, and what is said of it."""
    name, reals = name_of(symbol), space(symbol.shape)
    if symbol.op is FUNCTION:
        return [(name, rf": {reals} \to \mathbb{{R}}")]
    if symbol.op is SYMBOL:
        letter = {"natural": "N", "integer": "Z", "real": "R"}[symbol.data.sort]
        return [(name, rf"\in {space(symbol.shape, letter)}")]
    law = symbol.args[0]
    if law.op is ANY_LAW:
        iid = f", i.i.d. {law.data.iid}" * bool(law.data.iid)
        return [(name, rf"\in {reals} \text{{ random{iid}}}")]
    if law.op is not IID:
        return [(name, rf"\sim {law}")]
    entry = symbol[integer("i")] if symbol.is_vector else symbol[integer("i"), integer("j")]
    return [(name, rf"\in {reals}"), (entry.latex(), rf"\sim {law.args[0]}")]
