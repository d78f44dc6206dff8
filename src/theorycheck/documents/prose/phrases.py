"""The words that describe one name, from which each rule takes those that it understands."""

from __future__ import annotations

import re
from collections.abc import Sequence

from theorycheck.documents.prose.formulas import Mention, Name, Target
from theorycheck.documents.prose.knowledge import Entry
from theorycheck.documents.prose.telling import Telling
from theorycheck.latex.respelling import written


class Phrase:
    def __init__(
        self,
        telling: Telling,
        found: Target,
        mention: Mention,
        words: str,
        together: Sequence[Name],
    ) -> None:
        self.telling, self.knowledge = telling, telling.knowledge
        self.found, self.name, self.mention = found, found.name, mention
        self.words = self.original = _own_share(words, found.name, together)
        self.together = together
        self.place = telling.place = mention.place

    @property
    def entry(self) -> Entry:
        return self.knowledge.entry(self.name, self.place)

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.search(rf"(?<![a-z])(?:{pattern})(?![a-z])", self.words)
        if match:
            self.words = f"{self.words[: match.start()]} ~ {self.words[match.end() :]}"
        return match

    def value(self, mark: str) -> str:
        """The formula at a placeholder, without any bound on it; or a number in words."""
        if mentions := self.telling.sentence.mentioned(mark):
            return written(mentions[0].sides[0])
        return {"zero": "0", "one": "1"}.get(mark, mark)

    def state(self, *forms: str) -> None:
        for form in forms:
            self.telling.state(form.replace("#", self.name.text))


def _own_share(words: str, name: Name, together: Sequence[Name]) -> str:
    """Of "the largest and smallest ...", the part that is about one of two names."""
    item = r"(largest|smallest|maximum|minimum|⟦[sl]\d+⟧)"
    pair = re.search(rf"{item} and (?:the )?{item}", words)
    if pair and len(together) == 2 and name in together:
        return words[: pair.start()] + pair[together.index(name) + 1] + words[pair.end() :]
    return "equal" if "respectively" in words else words
