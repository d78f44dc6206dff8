"""What shows only in the formulas of a whole document: its transposes and its index letters."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from theorycheck.documents.prose.formulas import INDICES
from theorycheck.latex.groups import mentions
from theorycheck.latex.respelling import renamed
from theorycheck.latex.source import Tokens

if TYPE_CHECKING:
    from theorycheck.documents.prose.surroundings import Convention


class DocumentHabits(NamedTuple):
    primes_transpose: bool
    indices: frozenset[str]
    conventions: Sequence[Convention]


_PRIME_AS_TRANSPOSE = re.compile(
    r"(?:[A-Z]\}?(?:_\{?\w\}?)?|\))(?:'|\^\{?\\prime\}?) ?(?:[A-Za-z]\b|\\[A-Za-z]+)"
)
_OTHER_TRANSPOSE = re.compile(r"\\top|\\intercal|\^\{?(?:\\math\w+ ?\{?)?T\b(?<!1\}\^T)")


def primes_transpose(formulas: str) -> bool:
    return bool(_PRIME_AS_TRANSPOSE.search(formulas)) and not _OTHER_TRANSPOSE.search(formulas)


def unusual_indices(formulas: str) -> frozenset[str]:
    """Letters such as the h of `W_h`, which sums run over and which are never a size."""
    summed = set(re.findall(r"\\(?:sum|prod)_\{? ?([a-z]) ?[=}]", formulas))
    sizes = set(re.findall(r"(?:\^\{?|\\times |dots,? ?\S+_\{?)([a-z])\b", formulas))
    return frozenset(summed - sizes - set(INDICES))


def with_usual_index(tokens: Tokens, letter: str) -> Tokens:
    """The rules know a family by a subscript such as i."""
    spare = next((index for index in INDICES if not mentions(tokens, index)), letter)
    return renamed(tokens, {letter: spare})
