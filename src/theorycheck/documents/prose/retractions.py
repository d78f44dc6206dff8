"""Words that take a hypothesis back: "we no longer assume", "otherwise", "they are correlated"."""

from __future__ import annotations

import re

from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.formulas import names_in
from theorycheck.documents.prose.knowledge import Entry, Knowledge
from theorycheck.documents.prose.sentences import Sentence

_SIGNS = {"independen": r"\perp", "symmetr": r"^\top", "definite": r"\succ", "rank": "rank"}
_OF_THE_LAST = E.words(
    r"""(?:lift|remove|drop|relax|dispense with)(?:s|ing)? (?:this|that|the) (?:last )?
    (?:restriction|requirement|assumption|hypothesis|condition)|^otherwise|(?:remaining|other) case
    |^case (?:[2-9]|ii+|[b-d])"""
)
_DEPENDENCE = E.words(
    r"""(?:drop|relax|remove|without|no longer|not)\w* (?:\w+ ){0,2}independen\w+
    |(?:are|be|allow\w*(?: for)?) (?:instead |now |serial(?:ly)? )*(?:dependent|correlat\w+)
    |without replacement"""
)
_EITHER_SIGN = E.words(
    r"(?:either|any|arbitrary) sign|(?:may|can|might) be negative|positive or negative"
)
_ALTERED = re.compile(
    r"^(?:(?:next|then|now),? )?(?:we (?:then |now |next )?)?"
    r"(?:add (?:[a-z]+ ){0,3}(?:noise|perturbation|jitter) to|perturb|corrupt|overwrite|quantize"
    r"|shuffle|clip|truncate|double|halve|negate|replace(?= ⟦n\d+⟧ (?:by|with) its)"
    r"|condition on(?= ⟦n\d+⟧ being)) (?:the (?:[a-z]+ ){1,2})?⟦n\d+⟧(?!.*⟦[nr])"
)
"""A symbol gets a new value, and no new name."""


def retract(sentence: Sentence, knowledge: Knowledge) -> None:
    words = sentence.words
    names = [name for mention in sentence.mentions for name in names_in(mention.tokens)]
    subjects = {entry for name in names if (entry := knowledge.find(name))}
    if re.search(r"\b(?:general|always)\b", words):
        knowledge.generalise(None)
    if _OF_THE_LAST.search(words):
        _of_the_last(knowledge)
    elif E.RELEASES.search(words):
        _by_name(words, subjects, knowledge)
    elif re.search(r"\bfor (?:an? )?(?:general|arbitrary) (?:[a-z]+ )?matri(?:x|ces)(?! ⟦)", words):
        _of_the_last(knowledge)
    pointed = re.search(r"\b(?:they|we|now|instead)\b", words)
    if _DEPENDENCE.search(words) and (subjects or pointed):
        _of_independence(sentence, subjects, knowledge)
    if _EITHER_SIGN.search(words):
        _of_signs(sentence, knowledge)
    if _ALTERED.match(words):
        _of_its_value(sentence, knowledge)
    if re.search(r"under the alternative", words):
        for entry in (entry for entry in knowledge.entries.values() if entry.law or entry.random):
            entry.opaque = sentence.place


def _of_its_value(sentence: Sentence, knowledge: Knowledge) -> None:
    entries = map(knowledge.find, sentence.mentions[0].names)
    for entry in (entry for entry in entries if entry and not entry.directives):
        knowledge.release(entry, cleanly=False)
        entry.is_suspect = True
        entry.opaque = sentence.place if entry.law or entry.definition else entry.opaque


def _of_signs(sentence: Sentence, knowledge: Knowledge) -> None:
    for name in (name for mention in sentence.mentions[:1] for name in mention.names):
        knowledge.entry(name, sentence.mentions[0].place).has_either_sign = True


def _of_the_last(knowledge: Knowledge) -> None:
    """What the latest line with any hypotheses said."""
    stated = [fact for fact in knowledge.facts if fact.sure and not fact.by_directive]
    for fact in stated:
        fact.sure = fact.said.place != stated[-1].said.place


def _by_name(words: str, subjects: set[Entry], knowledge: Knowledge) -> None:
    """A hypothesis that the sentence names is gone, and others may be."""
    signs = [sign for word, sign in _SIGNS.items() if word in words]
    if not subjects and not re.search(
        "no longer|drop|relax|destroy|break" + "|assum" * bool(signs), words
    ):
        return
    for fact in [fact for fact in knowledge.facts if not fact.by_directive]:
        about = [e for e in map(knowledge.find, fact.said.names) if e and e.kind != "natural"]
        if subjects.isdisjoint(about) if subjects else all(e.kind == "scalar" for e in about):
            continue
        if any(sign in fact.said.text for sign in signs):
            knowledge.facts.remove(fact)
            for entry in about:
                entry.unconstrained = True
        elif not signs or r"\succ" in fact.said.text:
            fact.sure = False


def _of_independence(sentence: Sentence, subjects: set[Entry], knowledge: Knowledge) -> None:
    """Named laws are independent by declaration, so such symbols can no longer be declared."""
    if any(entry.definition for entry in subjects):
        return  # a remark on a consequence
    drawn = [entry for entry in subjects or knowledge.entries.values() if entry.law or entry.random]
    for entry in drawn:
        entry.random, entry.is_independent = entry.random and "random", False
        entry.opaque = sentence.place if entry.law else entry.opaque
    for fact in (fact for fact in knowledge.facts if r"\perp" in fact.said.text):
        fact.sure = fact.by_directive
