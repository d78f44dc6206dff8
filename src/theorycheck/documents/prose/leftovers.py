"""The words that no rule took, and how much doubt they throw on a counterexample.

Any word outside a short list leaves it unsure. A word that may state a hypothesis leaves it in
doubt: a soft one, if the hypothesis can only be a range, since no range mends a false identity.
"""

from __future__ import annotations

import re

from theorycheck.documents.prose import english as E
from theorycheck.documents.prose import surroundings
from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import names_in
from theorycheck.documents.prose.knowledge import Knowledge, Scope
from theorycheck.documents.prose.sentences import PLACEHOLDER, Sentence
from theorycheck.documents.prose.telling import Telling

_DEPENDENCE = E.words(r"jointly|(?:anti)?correlat\w+|dependent|same draw")
_CENTRED = E.words(r"cent(?:e?red)|demean\w*|standardized|residuals (?:from|of) an?")
_CLAUSES = re.compile(r"\b(?:so|then|hence|thus|therefore|because|since|let|define)\b|⟦[nr]")
_OF_ALL = re.compile(r"(?:all|each|every|no|none) ")
_WORD = re.compile(r"(?<!⟦)\b[a-z]+\b")


def weigh_sentence(sentence: Sentence, knowledge: Knowledge, rest: str, described: str) -> None:
    """`rest` is the sentence without its descriptions, and `described` what is left of those."""
    words = _WORD.findall(PLACEHOLDER.sub("", f"{rest} {described}"))
    if not all(E.HARMLESS.fullmatch(word) or E.CONNECTIVES.fullmatch(word) for word in words):
        knowledge.unfamiliar = sentence.place
    knowledge.may_be_centred |= bool(_CENTRED.search(f"{rest} {described}"))
    if surroundings.changes_a_meaning(sentence):
        knowledge.doubt((), sentence.place, Scope.SECTION)
    elif surroundings.prepares_the_data(sentence):
        entries = knowledge.entries.values()
        free = [entry.name for entry in entries if entry.is_free and entry.kind != "natural"]
        knowledge.doubt(free, sentence.place, Scope.DOCUMENT)
    if _DEPENDENCE.search(f"{rest} {described}"):
        _doubt_independence(sentence, knowledge)
    if E.RELEASES.search(rest) or re.search(r"\bno assumptions?\b", rest):
        return
    found = [word for word in _WORD.finditer(rest) if _may_restrict(word, rest, sentence)]
    if not found:
        _doubt_newcomers(sentence, knowledge, rest)
        return
    telling = Telling(knowledge, sentence, found[0].start())
    names = [name for mention in sentence.mentions for name in names_in(mention.tokens)]
    names = [n for n in names if (entry := knowledge.find(n)) and entry.kind != "natural"]
    if not names:
        entries = knowledge.entries.values()
        data = (e for e in entries if e.is_free and not e.law)
        names = [entry.name for entry in data if entry.kind not in ("natural", "scalar")]
        names = names or [entry.name for entry in entries if entry.is_free and not entry.law]
        if not names and E.mood_at(sentence.words, found[0].start()) is Mood.PLAIN:
            knowledge.is_prepared = knowledge.is_prepared or sentence.place
            return
    scope = telling.scope if names else min(telling.scope, Scope.SECTION)
    firm = any(
        E.PINS.match(rest, w.start()) or E.ABOUT_THE_DATA.match(rest, w.start()) for w in found
    )
    knowledge.doubt(names, sentence.place, scope, soft=not firm)


def _doubt_newcomers(sentence: Sentence, knowledge: Knowledge, rest: str) -> None:
    """Beside a symbol's first mention, even a plain remark may restrict it."""
    for mark in PLACEHOLDER.finditer(sentence.words):
        mention = sentence.mentions[int(mark[1])]
        before, after = (
            _CLAUSES.split(part) for part in (rest[: mark.start()], rest[mark.end() :])
        )
        entries = (knowledge.find(name) for name in mention.names)
        new = [e for e in entries if e and e.place is mention.place and e.is_free and not e.law]
        names = [entry.name for entry in new if entry.kind != "natural"]
        if names and E.RESTRICTS.search(f"{before[-1]} {after[0]}"):
            knowledge.doubt(names, sentence.place, Scope.DOCUMENT, soft=True)


def _doubt_independence(sentence: Sentence, knowledge: Knowledge) -> None:
    """Symbols with named laws are taken to be independent, and these may not be."""
    names = (name for mention in sentence.mentions for name in mention.names)
    entries = [entry for name in names if (entry := knowledge.find(name))]
    for entry in (entry for entry in entries if entry.law is not None):
        entry.opaque = sentence.place


def _may_restrict(word: re.Match[str], rest: str, sentence: Sentence) -> bool:
    mood, restricts = E.mood_at(sentence.words, word.start()), E.RESTRICTS.match(rest, word.start())
    if E.ABOUT_THE_DATA.match(rest, word.start()):
        denied = re.search(r"(?:not|n't|no longer) $", rest[: word.start()])
        return mood is not Mood.SO and not denied and not E.IN_PASSING.search(rest)
    if mood is Mood.ASSUME and not sentence.mentions:
        return not E.HARMLESS.fullmatch(word[0]) and not re.match("assum|suppos", word[0])
    supposed = mood is Mood.ASSUME or (mood in (Mood.IF, Mood.ANY) and not E.ZEROES.search(rest))
    if mood is Mood.PLAIN and _OF_ALL.match(rest):
        return bool(E.RANGES.match(rest, word.start()))
    return supposed and bool(restricts)
