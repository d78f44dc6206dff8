"""What `let ... \\sim ...` declares: one random symbol, or independent members or entries."""

from __future__ import annotations

import re
from collections.abc import Sequence

from theorycheck import terms as T
from theorycheck.latex import draws, laws, statements
from theorycheck.latex.declarations import Clause, family_of, stack_name
from theorycheck.latex.draws import Image
from theorycheck.latex.groups import mentions
from theorycheck.latex.names import Family, Meaning
from theorycheck.latex.reader import Reader
from theorycheck.latex.source import ReadError

_ENTRIES = r"a law for entries is written x_i \sim ..., or X_{ij} \sim ..."


def _law(reader: Reader, clause: Clause) -> T.Term | Image:
    tokens = list(clause.body)
    if tokens and re.fullmatch(r"i\.?i\.?d\.?|independent(ly)?", tokens[-1].words.strip("(), ")):
        tokens = statements.without_punctuation(tokens[:-1])
    return laws.law_or_image(reader, tokens)


def with_law(reader: Reader, clause: Clause, label: str, shaped: Meaning | None) -> Meaning:
    law = _law(reader, clause)
    if clause.count:
        return _members(label, law, reader.size(clause.count), shaped)
    value = draws.single(label, law)
    if isinstance(shaped, T.Term):
        if value.is_scalar and not shaped.is_scalar:
            raise ReadError(f"for independent entries, write the index: {clause.name}_i \\sim ...")
        T.EQ(shaped, value)
    return value


def _members(
    label: str, law: T.Term | Image, count: T.Term, shaped: Meaning | None, *indices: T.Term
) -> Family:
    """Independent members, whose law may hold one index."""
    image = draws.for_members(law, *indices)
    are_scalars = image.size is T.as_term(1)
    if isinstance(shaped, Family):
        member = shaped.at(T.as_term(1))
        if are_scalars and not member.is_scalar:
            raise ReadError(r"the members are arrays: write a vector's law, as \mathcal{N}(0, I_d)")
        T.EQ(member, T.ZEROS(image.size, 1))
    if image.noise is law:
        return family_of(label, T.random(stack_name(label, count), T.IID(law, count, 1)))
    size = (count, 1) if are_scalars else (image.size, count)
    noise = draws.noise(label, T.IID(image.noise, *size))
    index = indices[0] if indices else T.integer("#")
    body = image.value(noise[index] if are_scalars else T.COLUMN(noise, index))
    return Family(lambda i: T.named(label + "_{#1}", T.substitute(body, {index: i}), i), count)


def _letters(clause: Clause) -> list[str]:
    return [token.text for token in clause.lower if token.text != ","]


def _law_of_entries(reader: Reader, clause: Clause) -> tuple[T.Term | Image, list[T.Term]]:
    """Its indices are new ones, even where `i` is declared."""
    indices = {x: T.integer(x + "'" * reader.knows(x)) for x in _letters(clause)}
    with reader.binding(indices):
        return _law(reader, clause), list(indices.values())


def _extents(shaped: Meaning | None, letters: Sequence[str]) -> list[T.Term]:
    """How far each index runs."""
    extents = []
    if isinstance(shaped, Family) and shaped.count is not None:
        extents = [shaped.count]
    elif isinstance(shaped, T.Term):
        sized = shaped.op is T.SYMBOL and shaped.args
        size = shaped.args if sized else [T.dim_term(extent) for extent in shaped.shape]
        extents = list(size[: 1 if shaped.is_vector else 2])
    if not len(letters) == len(set(letters) - {":"}) == len(extents):
        raise ReadError(_ENTRIES)
    return extents


def with_entries(reader: Reader, clause: Clause, label: str, shaped: Meaning) -> Meaning:
    """`X_{ij} \\sim ...`"""
    letters = _letters(clause)
    if any(reader.knows(letter) and letter not in "ij" for letter in letters):
        raise ReadError("a law can be given to all entries, not to one: use an undeclared index")
    extents = _extents(shaped, letters)
    law, indices = _law_of_entries(reader, clause)
    if not isinstance(shaped, T.Term):
        return _members(label, law, extents[0], shaped, *indices)
    image, size = draws.for_members(law, *indices), [*extents, T.as_term(1)][:2]
    if shaped.op not in (T.SYMBOL, T.RANDOM) or image.size is not T.as_term(1):
        raise ReadError(_ENTRIES)
    if image.noise is law:
        return T.random(label, T.IID(law, *size))
    noise = draws.noise(label, T.IID(image.noise, *size))
    i, j, *_ = *indices, T.fresh_index(image.value(T.entry_of(noise, indices[0], indices[-1])))
    return T.named(label, T.TABLE(i, j, *size, image.value(T.entry_of(noise, i, j))))


def restricts(clause: Clause, of_entries: bool) -> bool:
    """Whether its parameters have a range that the law of no random symbol carries."""
    varies = of_entries and any(mentions(clause.body[1:], x) for x in _letters(clause))
    return varies or laws.is_image(clause.body)


def conditions(reader: Reader, clause: Clause, meaning: Meaning, of_entries: bool) -> list[T.Term]:
    law, indices = _law_of_entries(reader, clause) if of_entries else (_law(reader, clause), [])
    extents = _extents(meaning, _letters(clause)) if of_entries else []
    found = []
    for test in draws.for_members(law, *indices).conditions:
        for index, extent in reversed(list(zip(indices, extents, strict=True))):
            test = T.FOR_ALL(index, 1, extent, test) if index in test.free else test
        found.append(test)
    return found
