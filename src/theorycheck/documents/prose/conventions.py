"""Links between symbols that notation makes without a word: y and y_i, or x̄ and x_i."""

from __future__ import annotations

import re

from theorycheck.documents.prose.formulas import BOLD, Name
from theorycheck.documents.prose.knowledge import Entry, Knowledge, Said
from theorycheck.documents.prose.usage import Usage


def link(name: Name, knowledge: Knowledge, usage: Usage) -> bool:
    """Define a name that has no meaning yet through its namesake, if it has one."""
    entry = knowledge.entries.get(name.key)
    if entry is not None and entry.is_diagonal and entry.is_free:
        return _link_diagonal(entry, knowledge, usage)
    if entry is not None and (not entry.is_free or entry.law or entry.random):
        return False
    if name.is_matrix_entry:
        return link_to_matrix(name, knowledge)
    rules = (_as_entry, _as_mean, _as_vector)
    found = next(filter(None, (rule(name, entry, knowledge, usage) for rule in rules)), None)
    if found is None:
        return False
    text, namesake = found
    entry = knowledge.entry(name, namesake.place)
    entry.head = Name.member(name.stem) if name.is_member else name
    entry.definition, entry.is_alias = Said.of(text, namesake.place), True
    return True


def _link_diagonal(matrix: Entry, knowledge: Knowledge, usage: Usage) -> bool:
    """A diagonal D has the entries d_i, if the text has defined those by something else."""
    family = knowledge.entries.get(Name.member(matrix.name.letter.lower()).key)
    if family is None or family.definition is None or family.is_alias:
        return False
    sizes = (size for entry in knowledge.reach([family.name]) for size in entry.size[:1])
    if not (count := _count(family, knowledge, usage) or next(sizes, "")):
        return False
    table = rf"\operatorname{{diag}}([{family.name.stem}_i]_{{i \le {count}}})"
    matrix.definition, matrix.is_diagonal = Said.of(table, matrix.place), False
    return True


def link_to_matrix(name: Name, knowledge: Knowledge) -> bool:
    """`a_{ij}` is an entry of A."""
    capital = name.stem.upper() if len(name.stem) == 1 else name.stem
    stems = [capital, *(f"{font}{{{capital}}}" for font in BOLD)]
    known = (knowledge.entries.get(stem) for stem in stems if stem != name.stem)
    matrix = next((e for e in known if e and e.kind in ("matrix", "square")), None)
    if matrix is None or knowledge.find(name) or Name.member(name.stem).key in knowledge.entries:
        return False
    alias = knowledge.entry(Name(name.stem), matrix.place)
    alias.definition, alias.is_alias = Said.of(matrix.name.text, matrix.place), True
    return True


Found = tuple[str, Entry] | None


def _is_scalar_family(entry: Entry, usage: Usage) -> bool:
    return not usage.seen(entry.name, "array") and entry.kind in ("", "scalar")


def _as_entry(name: Name, entry: Entry | None, knowledge: Knowledge, usage: Usage) -> Found:
    if not name.is_member or name.is_bold or usage.seen(name, "array"):
        return None
    if entry is not None and not _is_scalar_family(entry, usage):
        return None
    stems = [name.stem.replace(name.letter + "}", f"{font}{{{name.letter}}}}}") for font in BOLD]
    stems = stems if "{" in name.stem else [f"{font}{{{name.stem}}}" for font in BOLD]
    for whole in filter(None, map(knowledge.entries.get, [*stems, name.stem])):
        vector = whole.kind == "vector" or (whole.name.is_bold and not name.is_capital)
        if vector and not whole.is_alias and (whole.name.is_bold or name.lower != "t"):
            return f"({whole.name.text})_i", whole
    return None


def _count(family: Entry, knowledge: Knowledge, usage: Usage) -> str:
    counts = usage.counts | knowledge.counts
    return family.count or counts.get(family.name.key) or counts.get("i", "")


def _as_mean(name: Name, entry: Entry | None, knowledge: Knowledge, usage: Usage) -> Found:
    stem = name.stem.removeprefix(r"\bar{")[:-1]
    family = knowledge.entries.get(Name.member(stem).key) if r"\bar" in name.stem else None
    if family is None or (entry is not None and entry.space and not entry.described):
        return None
    if entry and re.search("weighted|trimmed|geometric|harmonic|moving|total|sum", entry.role):
        return None
    count = _count(family, knowledge, usage)
    if not count or name.lower not in ("", count) or (family.head and "+" in family.head.lower):
        return None
    return rf"\frac{{1}}{{{count}}} \sum_{{i=1}}^{{{count}}} {stem}_i", family


def _as_vector(name: Name, entry: Entry | None, knowledge: Knowledge, usage: Usage) -> Found:
    if name.lower or (name.is_capital and name.letter != "Y") or name.is_decorated:
        return None
    family = knowledge.entries.get(Name.member(name.letter).key)
    if family is None or family.is_alias or not _is_scalar_family(family, usage):
        return None
    vector = name.is_bold or entry is None or entry.kind == "vector"
    given = family.definition or family.law or family.random or entry is None
    count = _count(family, knowledge, usage)
    if not (vector and given and count) or (family.head and "+" in family.head.lower):
        return None
    if family.definition and name in family.definition.names:
        return None
    return rf"[{name.letter}_i]_{{i \le {count}}}", family
