"""The words that describe one name, from which each rule takes those that it understands."""

from __future__ import annotations

import re
from collections.abc import Sequence

from theorycheck.documents.prose.english import NUMBERS, OPAQUE
from theorycheck.documents.prose.formulas import Mention, Name, Target, names_in, unknowns_in
from theorycheck.documents.prose.knowledge import Entry
from theorycheck.documents.prose.telling import Telling
from theorycheck.latex.groups import has, split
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
        self.together, self.has_stated = together, False
        self.place = telling.place = mention.place

    @property
    def entry(self) -> Entry:
        return self.knowledge.entry(self.name, self.place)

    @property
    def earlier(self) -> Sequence[Name]:
        """The names that are listed before this one, and described with it."""
        together = self.together
        return together[: together.index(self.name)] if self.name in together else ()

    @property
    def names_something_opaque(self) -> bool:
        """As "the density" does, and "the class proportion" does not."""
        heads = re.split(r"\b(?:of|with|on|in|from|for)\b", self.words)[0].split(";")
        modifier = r"\b(?:class|set|kernel|graph|event|operator) (?=[a-z]{3})(?!that|and|which)"
        return any(OPAQUE.search(re.sub(modifier, "", head)) for head in heads)

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.search(rf"(?<![a-z])(?:{pattern})(?![a-z])", self.words)
        if match:
            self.words = f"{self.words[: match.start()]} ~ {self.words[match.end() :]}"
        return match

    def not_understood(self) -> None:
        """Leave a word that raises a doubt."""
        self.words += " equal"

    def value(self, mark: str) -> str:
        """The formula at a placeholder, without any bound on it; or a number in words."""
        mentions = self.telling.sentence.mentioned(mark)
        if not mentions:
            return NUMBERS.get(mark, mark)
        side = next(side for side in [*mentions[0].sides, []] if names_in(side) or not side)
        side = side or mentions[0].sides[0]
        parts = split(side, ",")
        if has(side, (r"\dots",)):
            return re.sub(r"_\{?1\}?", "_i", written(parts[0]))
        several = len(parts) == len(self.together) > 1
        return written(parts[len(self.earlier)] if several else side)

    def parameter(self, mark: str) -> str:
        """A value whose symbols, if they are new, are introduced by standing here."""
        value = self.value(mark)
        for name in (use.name for use in unknowns_in(value)):
            if not (name.is_member and self.knowledge.find(name)):
                self.knowledge.entry(name, self.place).introduced = True
        return value

    def state(self, *forms: str) -> None:
        self.has_stated |= bool(forms)
        for form in forms:
            self.telling.state(form.replace("#", self.name.text))


class Expression(Phrase):
    """Words about a formula that is not a name, as in "assume that X^T X is invertible"."""

    def __init__(self, telling: Telling, mention: Mention, words: str) -> None:
        name = Name(f"({mention.text})")
        super().__init__(telling, Target(name), mention, words, ())
        capital = any(part.is_capital for part in names_in(mention.tokens))
        self._entry = Entry(name, 0, 0, mention.place, "matrix" if capital else "")

    @property
    def entry(self) -> Entry:
        return self._entry


def _own_share(words: str, name: Name, together: Sequence[Name]) -> str:
    """Of "the largest and smallest ...", or "means a & b", the part about one of several names."""
    position = together.index(name) if name in together else 0

    def own(match: re.Match[str]) -> str:
        items = match[2].split(" & ")
        if match.string.endswith("parameter", 0, match.start() + 1) and len(together) == 1:
            return match[1] + " and ".join(items)
        return match[1] + items[position] if len(items) == len(together) else "equal"

    item = r"(largest|smallest|maximum|minimum|⟦[sl]\d+⟧)"
    pair = re.search(rf"{item} and (?:the )?{item}", words)
    if pair and len(together) == 2:
        return words[: pair.start()] + pair[position + 1] + words[pair.end() :]
    shared = re.sub(r"([a-z]s )([^ ,]+(?: & [^ ,]+)+)(?:,? respectively)?", own, words)
    return "equal" if "respectively" in shared else shared
