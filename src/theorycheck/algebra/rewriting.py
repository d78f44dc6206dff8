"""Equations between matrices as rewriting rules, and their bounded completion.

Each equation is solved for its greatest word. Where two such words overlap, the overlap can be
rewritten in two ways, and the difference is a new equation (Buchberger and Mora). Completion may
never end, so it is run a few overlaps at a time, shortest first. A rule is made only if its
leading coefficient is proved not to be zero.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from copy import copy
from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.algebra.words import Combination, Word, is_square, order, shape_of

if TYPE_CHECKING:
    from theorycheck.algebra.normal import Algebra

LONGEST_OVERLAP = 9
MOST_TERMS = 24


def _find(part: Word, word: Word) -> bool:
    return any(word[k : k + len(part)] == part for k in range(len(word) - len(part) + 1))


def _of_an_identity(algebra: Algebra, word: Word, identity: Combination) -> Iterator[Combination]:
    """What follows from word = cI with c ≠ 0: for square factors, AB = cI gives BA = cI."""
    algebra.note_full_rank(Combination.of(*word))
    for k in range(1, len(word)):
        if is_square(word[:k]):
            yield Combination.of(*word[k:], *word[:k]) - identity


class Rules:
    def __init__(self) -> None:
        self.replacements: dict[Word, Combination] = {}
        self._lengths: list[int] = []
        self._overlaps: list[tuple[tuple[int, list[int]], int, Word, Word, int]] = []
        self._count = 0

    def copy(self) -> Rules:
        twin = copy(self)
        twin.replacements, twin._overlaps = dict(self.replacements), list(self._overlaps)
        return twin

    def match(self, word: Word) -> tuple[Word, Combination, Word] | None:
        """The replacement for a part of `word`, between what stands before and after it."""
        for length in self._lengths:
            for start in range(len(word) - length + 1):
                replacement = self.replacements.get(word[start : start + length])
                if replacement is not None:
                    return word[:start], replacement, word[start + length :]
        return None

    def add(self, algebra: Algebra, equation: Combination) -> None:
        """Take `equation = 0`, and its transpose."""
        waiting = [algebra.transposed(equation), equation]
        while waiting:
            zero = algebra.reduced(waiting.pop())
            if not zero:
                continue
            head, pivot = zero.leading()
            if not head:
                algebra.assume_zero(pivot)
            elif len(zero) <= MOST_TERMS and algebra.is_nonzero(pivot):
                replacement = Combination.of(*head) - zero.scaled(1 / pivot)
                waiting.extend(self._install(head, replacement))
                if list(replacement.terms) == [()] and algebra.is_nonzero(
                    replacement.coefficient()
                ):
                    waiting.extend(_of_an_identity(algebra, head, replacement))
                algebra.forget_forms()

    def _install(self, head: Word, replacement: Combination) -> list[Combination]:
        """Add a rule, and return those that it outdates, as equations to be added again."""
        outdated = [old for old in self.replacements if _find(head, old)]
        again = [Combination.of(*old) - self.replacements.pop(old) for old in outdated]
        self.replacements[head] = replacement
        self._lengths = sorted({len(word) for word in self.replacements})
        for other in self.replacements:
            self._note_overlaps(head, other)
            if other != head:
                self._note_overlaps(other, head)
        return again

    def _note_overlaps(self, first: Word, second: Word) -> None:
        for shared in range(1, min(len(first), len(second))):
            whole = first + second[shared:]
            if first[-shared:] == second[:shared] and len(whole) <= LONGEST_OVERLAP:
                self._count += 1
                heapq.heappush(self._overlaps, (order(whole), self._count, first, second, shared))

    def complete(self, algebra: Algebra, overlaps: int) -> bool:
        """Resolve at most this many overlaps. False if none was left."""
        progressed = False
        while self._overlaps and overlaps:
            *_, first, second, shared = heapq.heappop(self._overlaps)
            if first in self.replacements and second in self.replacements:
                overlaps, progressed = overlaps - 1, True
                shape: T.Shape = shape_of(first + second[shared:])
                one_way = algebra.spliced((), self.replacements[first], second[shared:], shape)
                other_way = algebra.spliced(first[:-shared], self.replacements[second], (), shape)
                if one_way != other_way:
                    self.add(algebra, one_way - other_way)
        return progressed
