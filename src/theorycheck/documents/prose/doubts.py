"""What the text leaves open about the symbols of a step, which a counterexample may rest on."""

from __future__ import annotations

from collections.abc import Iterator

from theorycheck.documents.prose.cautions import Misgiving, Weight
from theorycheck.documents.prose.formulas import Name
from theorycheck.documents.prose.knowledge import Entry
from theorycheck.documents.prose.premises import Premises
from theorycheck.documents.prose.shapes import Shapes


def about(premises: Premises) -> Iterator[Misgiving]:
    cast, knowledge = premises.cast, premises.knowledge
    present = {entry.name.key for entry in [*cast.entries, *cast.invented.values()]}
    for doubt in knowledge.doubts:
        groups = (names for names in (doubt.names, doubt.partners) if names)
        if all(any(knowledge.key_of(name) in present for name in names) for names in groups):
            weight = Weight.WORDS if doubt.names else Weight.FIRM
            words = f"{doubt.place} may state a hypothesis that was not understood"
            yield Misgiving(words, Weight.SOFT if doubt.soft else weight)
    if knowledge.is_prepared is not None:
        words = f"{knowledge.is_prepared} may state a hypothesis that was not understood"
        yield Misgiving(words, Weight.WORDS)
    for fact in premises.dropped:
        yield Misgiving(f"the hypothesis at {fact.said.place} was not understood", Weight.WORDS)
    for entry in (entry for entry in cast.entries if entry.is_suspect):
        yield Misgiving(f"{entry.name.text} may not have the meaning that it was given")
    for entry in cast.varied:
        yield Misgiving(f"{entry.name.text} was taken as a free variable")
    direct = [*knowledge.reach(cast.names), *cast.invented.values()]
    for entry in direct:
        if entry.is_independent:
            yield Misgiving(f"the independence of {entry.name.text} was not used", Weight.SOFT)
        if not knowledge.is_determined(entry) and not _is_size(entry, premises.shapes):
            yield from _about_a_symbol(entry, direct, premises.shapes)


def _is_size(entry: Entry, shapes: Shapes) -> bool:
    plain = entry.law is None and entry.kind != "function"
    return plain and shapes.space(entry)[0] == r"\mathbb{N}"


def _about_a_symbol(entry: Entry, others: list[Entry], shapes: Shapes) -> Iterator[Misgiving]:
    name, is_typed = entry.name, entry.space or entry.law or entry.random or entry.kind
    shaped = entry.space or entry.unconstrained or (entry.law and "I" in entry.law.text)
    vague = entry.kind in ("vector", "matrix") and not shaped
    if entry.described is not None:
        yield Misgiving(f"{name.text} is defined only in words, at {entry.described}", Weight.SOFT)
    elif not entry.introduced or (name.is_decorated and not is_typed):
        yield Misgiving(f"the document does not say what {name.text} is", _weight_of(name))
    elif vague or len(set(shapes.sizes.get(name.key, ()))) > 1:
        yield Misgiving(f"the document does not give the shape of {name.text}", Weight.SOFT)
    for other in others:
        alike = other.name.letter.lower() == name.letter.lower() and not other.name.lower
        larger = other.kind == "matrix" or (other.kind == "vector" and entry.kind != "vector")
        if name.is_member and alike and larger and not other.is_alias:
            yield Misgiving(f"{name.text} may be a part of {other.name.text}")


def _weight_of(stranger: Name) -> Weight:
    """Some letters may be operators, and then the formula was misread altogether."""
    operators = (*"dDEPVHOo", r"\Delta", r"\delta", r"\Omega", r"\Theta")
    return Weight.FIRM if stranger.stem in operators else Weight.WORDS
