"""What a sentence adds to the knowledge: through its formulas, and through its words."""

from __future__ import annotations

import re
from dataclasses import replace

from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.descriptions import Description
from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import INDICES, Mention, names_in
from theorycheck.documents.prose.knowledge import Knowledge, Scope
from theorycheck.documents.prose.mentions import take_in
from theorycheck.documents.prose.sentences import PLACEHOLDER, Sentence
from theorycheck.documents.prose.telling import Telling
from theorycheck.latex.respelling import written

_SUBJECT = rf"{E.NAME}(?: \(⟦s\d+⟧\))?"
_SUBJECTS = re.compile(rf"{_SUBJECT}(?:(?:,|,? and) {_SUBJECT})*")
_VERB = r"be|is|are|denotes?|represents?|stands? for|has|have|follows?|takes?|satisf\w+|contains?"
_LINK = re.compile(
    rf"(?:,? which(?:,? given {E.NAME},?)?)?"
    rf"(?: (?:now|still|also|again|both|all|each|to|will|must|here))* (?P<verb>{_VERB})\b"
    r"|,? (?=(?:for |as )(?:an?|the) |that of |with [a-z]|of |whose |in ⟦v|iid |independent )| ?: "
    r"|(?P<gapped> (?=(?:an?|the|its|their) ))"
    r"|(?P<apposed>, (?=(?:an?|the) (?:[a-z]+ |⟦s\d+⟧ ){0,4}[a-z]+(?:,|$)))"
    rf"| (?=\([a-z])|,? (?=(?:still )?{E.RESTRICTS.pattern}|(?:still )?(?:fixed|real|arbitrary)\b)"
)
_ATTRIBUTE = re.compile(
    r"\b(?:with|and|has|have|of) "
    r"(?:mean|variance|covariance|deviation|rank|parameters?|probability|rate|dimension) $"
)
_PLURAL = re.compile(r"are|have|denote\b|be (?!an? )(?:[a-z]+ |⟦s\d+⟧ )*(?:[a-z]+s\b|iid|indep)")
_END = re.compile(
    r";|\b(?:where|then|so|hence|thus|therefore|since|because|but|while|whereas|if|when|such that"
    r"|satisfying|for (?:all|any|some)|let|define|denote|write|put|consider|assume|suppose|we|show"
    r"|prove|call|take|fix|introduce|gives|yields|ie|that is|recall|note|which (?!is|are|has))\b"
    rf"|(?:,| and) (?:{E.DETERMINER} (?:[a-z]+ |⟦s\d+⟧ ){{0,5}})?{E.NAME}(?! ?-)"
    rf"|(?:,| and) (?:the|its|their|our) (?:[a-z]+ |{E.NAME} ){{1,5}}"
    r"(?:is|are|has|have|can|satisf\w+|follows?)\b"
    r"|,(?= (?:the|it|this|there|one|no|same|[a-z]+ing)\b)|(?<!⟧)\)"
)
_BOTH = re.compile(rf" and the (?:[a-z]+ ){{1,3}}{E.NAME} (?=are )")
_STEADY_GRADIENT = re.compile(
    rf"(⟦e\d+⟧) (?:is|be) (?:({E.VALUE})[- ]lipschitz"
    rf"|lipschitz(?: continuous)? with \w+ ({E.VALUE}))"
)
_RELEASED = {"independen": r"\perp", "symmetr": r"^\top", "definite": r"\succ", "rank": "rank"}
_OWNED = re.compile(
    r"(?:the |all |each )*(?P<part>entries|entry|elements|components|coordinates|rows|columns"
    r"|eigenvalues) of $"
)
_PREPOSITION = re.compile(
    r"\b(?:of|to|on|from|than|at|in|over|into|along|onto|between|about|which given) $"
)
_STOPS = E.words(
    rf"{_VERB}|let|and|or|of|to|on|in|at|by|for|with|from|as|that|where|if|when|then|so|since|we"
    r"|define|denote|write|take|fix|consider|given|call|assume|suppose|over|along|onto|into|than"
    r"|this|section|throughout|choose|use|using|about|between|under|which|it|introduce|because|gives|yields|now"
)


def absorb(sentence: Sentence, knowledge: Knowledge) -> None:
    sentence = _without_ranges(sentence, knowledge)
    text = sentence.words
    if aims := re.findall(r"\b(min|max)im", text):
        knowledge.aim = aims[-1]
    _note_norms(sentence, knowledge)
    if change := E.CHANGES_ALL.search(text):
        knowledge.doubt(
            (), sentence.place, Scope.DOCUMENT if "base" in change[0] else Scope.SECTION
        )
    if re.search(r"\b(?:general|always)\b", text):
        knowledge.generalise(None)
    if E.RELEASES.search(text):
        _release(sentence, knowledge)
    subjects = {found.start(): found for found in _SUBJECTS.finditer(text)}
    rest = text
    for mark in PLACEHOLDER.finditer(text):
        mention = sentence.mentions[int(mark[1])]
        if mention.signs or mention.code == "n":
            take_in(mention, Telling(knowledge, sentence, mark.start()))
        for group in [g for g in subjects.values() if g.start() < mark.end() == _last(g)]:
            for start, end in _describe(sentence, knowledge, group):
                rest = rest[:start] + " " * (end - start) + rest[end:]
    for found in _STEADY_GRADIENT.finditer(text):
        gradient, constant = sentence.mentioned(found[0])
        if function := re.fullmatch(r"\\nabla (\S+)", gradient.text):
            smooth = rf"\text{{ is }} {written(constant.sides[0])} \text{{-smooth}}"
            Telling(knowledge, sentence, found.start()).state(f"{function[1]} {smooth}")
            rest = rest[: found.start()] + " " * len(found[0]) + rest[found.end() :]
    _doubt_the_rest(sentence, knowledge, rest)


def _without_ranges(sentence: Sentence, knowledge: Knowledge) -> Sentence:
    """In "the x_i, i = 1, ..., n, are", the range stands between the subject and its verb."""

    def taken(match: re.Match[str]) -> str:
        (mention,) = sentence.mentioned(match[0])
        if mention.names[0].text not in INDICES:
            return match[0]
        take_in(mention, Telling(knowledge, sentence, match.start()))
        return ""

    aside = r"(?<=⟧),? \(?(?:for )?⟦r\d+⟧\)?,?(?= (?:are|is|be)\b)"
    return replace(sentence, words=re.sub(aside, taken, sentence.words))


def _last(group: re.Match[str]) -> int:
    return group.start() + [*re.finditer(E.NAME, group[0])][-1].end()


def _before(text: str, position: int) -> int:
    """Where the noun phrase that ends here starts."""
    start = position
    for word in reversed(text[:position].split(" ")[-8:-1]):
        measure = re.fullmatch(r"⟦s\d+⟧|⟦\w+⟧-[a-z]+|⟦\w+⟧-by-⟦\w+⟧", word)
        if not (word.isalpha() or measure) or _STOPS.fullmatch(word):
            break
        start -= len(word) + 1
        if re.fullmatch(E.DETERMINER, word):
            break
    return start


def _predicate(text: str, group: re.Match[str], start: int) -> tuple[str, int]:
    """What is said of some names after them, and where that ends."""
    link = _LINK.match(text, group.end())
    if link is None:
        both = text.startswith("the ", start) and _BOTH.match(text, group.end())
        begin = both.end() if both else None
    elif link["gapped"] or link["apposed"]:
        mood = E.mood_at(text, group.start())
        quantified = mood in (Mood.IF, Mood.ANY, Mood.SO) or text.endswith("for ", 0, group.start())
        begin = None if quantified else link.end()
    else:
        begin = link.start("verb") if link["verb"] else link.end()
    if begin is None:
        return "", group.end()
    stop = _END.search(text, link.end() if link else begin)
    end = stop.start() if stop else len(text)
    return text[begin:end], end


def _describe(
    sentence: Sentence, knowledge: Knowledge, group: re.Match[str]
) -> list[tuple[int, int]]:
    """Apply the words before and after some names to them, and say which words those were."""
    text = sentence.words
    members = list(re.finditer(rf"({E.NAME})(?: \((⟦s\d+⟧)\))?", group[0]))
    mentions = [sentence.mentioned(member[1])[0] for member in members]
    start = _before(text, group.start())
    before, (after, end) = text[start : group.start()], _predicate(text, group, start)
    alike = len({m.text.partition(r"\in")[2] if m.signs else "" for m in mentions}) == 1
    shared = _PLURAL.match(after) or (alike and re.match(r"be (?!an? |the )", after))
    subjects = mentions if shared else mentions[-1:]
    if (owned := _OWNED.search(text, 0, start)) and after:
        start, after = owned.start(), f"has {owned['part']} that {after}"
    elif _ATTRIBUTE.search(text, 0, group.start()):
        subjects = [mention for mention in subjects if mention is not mentions[0]]
    elif _PREPOSITION.search(text, 0, start) and re.match(_VERB, after):
        subjects = [] if mentions[0] in subjects else subjects
    telling = Telling(knowledge, sentence, group.start())
    together = [name for mention in subjects or mentions for name in mention.names]
    for k, (member, mention) in enumerate(zip(members, mentions, strict=True)):
        own_before = before if k == 0 or (before.endswith("s ") and (shared or not after)) else ""
        words = " ; ".join(filter(None, (own_before, member[2], after * (mention in subjects))))
        for found in mention.targets:
            Description(telling, found, mention, words, together).apply()
    return [(start, group.start()), (group.end(), end if subjects else group.end())]


def _doubt_the_rest(sentence: Sentence, knowledge: Knowledge, rest: str) -> None:
    """Words that no rule took, where they may state a hypothesis."""
    text = sentence.words
    found = [
        word
        for word in re.finditer(r"(?<!⟦)\b[a-z]+\b", rest)
        if _may_restrict(word, rest, E.mood_at(text, word.start()), bool(sentence.mentions))
    ]
    if not found and not sentence.mentions and _tells_more(text):
        knowledge.doubt((), sentence.place, Scope.ARGUMENT)
    if not found:
        return
    telling = Telling(knowledge, sentence, found[0].start())
    names = [name for mention in sentence.mentions for name in names_in(mention.tokens)]
    names = [n for n in names if (entry := knowledge.find(n)) and entry.kind != "natural"]
    if not names:
        entries = knowledge.entries.values()
        names = [e.name for e in entries if e.is_free and e.kind not in ("natural", "scalar")]
    scope = telling.scope if names else min(telling.scope, Scope.SECTION)
    knowledge.doubt(names, sentence.place, scope)


def _tells_more(text: str) -> bool:
    """Whether a sentence such as "they share an eigenbasis" says something of earlier symbols."""
    familiar = (E.HARMLESS, E.DERIVES, E.OF_FORMULAS)
    words = re.findall(r"[a-z]+", text) if E.POINTS_BACK.match(text) else []
    return not all(any(known.fullmatch(word) for known in familiar) for word in words)


def _may_restrict(word: re.Match[str], rest: str, mood: Mood, has_formulas: bool) -> bool:
    if E.RELEASES.search(rest) or re.search(r"\bno assumptions?\b", rest):
        return False
    if E.ABOUT_THE_DATA.match(rest, word.start()):
        return mood is not Mood.SO
    if mood is Mood.ASSUME:
        if re.search(r"\b(?:assume|suppose)\b[^⟦,;]*$", rest[: word.start()]) and not has_formulas:
            return not E.HARMLESS.fullmatch(word[0])
        return bool(E.RESTRICTS.match(rest, word.start()))
    return (
        mood in (Mood.IF, Mood.ANY)
        and bool(E.RESTRICTS.match(rest, word.start()))
        and not E.ZEROES.search(rest)
    )


def _release(sentence: Sentence, knowledge: Knowledge) -> None:
    """After "we no longer assume ...", a hypothesis that it names is gone, and others may be."""
    names = [name for mention in sentence.mentions for name in names_in(mention.tokens)]
    subjects = {entry for name in names if (entry := knowledge.find(name))}
    if not subjects and not re.search(r"assum|no longer|drop", sentence.words):
        return
    signs = [sign for word, sign in _RELEASED.items() if word in sentence.words]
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


def _note_norms(sentence: Sentence, knowledge: Knowledge) -> None:
    pattern = r"(⟦e\d+⟧) (?:[a-z]+ ){1,4}?(frobenius|spectral|operator) norm"
    for mark, which in re.findall(pattern, sentence.words):
        mention: Mention = sentence.mentioned(mark)[0]
        if found := re.fullmatch(r"\\lVert .* \\rVert(?:_\{?(2)\}?)?", mention.text):
            knowledge.norms[found[1] or ""] = "F" if which == "frobenius" else "op"
