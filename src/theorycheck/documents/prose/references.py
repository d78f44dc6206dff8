"""Rewording a sentence so that each thing said stands right after the symbol that it is about.

A pronoun or a role, such as "the step size", is replaced only where it can mean one thing.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.english import NAME, VALUE, Mood
from theorycheck.documents.prose.formulas import INDICES, Mention, Name, names_in
from theorycheck.documents.prose.knowledge import Knowledge
from theorycheck.documents.prose.laws import LAW
from theorycheck.documents.prose.sentences import Sentence
from theorycheck.latex.respelling import tokens_of

_MOMENT = r"(?:mean|expectation|variance|standard deviation|correlation|covariance(?: matrix)?)s?"
_ITEM = rf"(?:{VALUE}|[\d.]+|zero|one)"
_OPENING = r"(?:^|(?<=, )|(?<=; )|(?<=and )|(?<=that )|(?<=if )|(?<=suppose )|(?<=assume ))"
_PRONOUN = re.compile(
    rf"{_OPENING}(?:(?P<one>it)|they|both|all(?: of them)?|each(?: of them)?)"
    r"(?= (?:is|are|has|have|lie|sum to|add up)\b"
    r"(?! (?:\w+ )?(?:easy|clear|enough|\w+ to|\w+ that)\b))"
    rf"|{_OPENING}(?:(?P<its>its)|their) (?P<moment>{_MOMENT}) (?:is|are)(?= {_ITEM})"
)
_DESCRIBED = r"(?:the|its|their|a typical|a generic) "
_ROLE = re.compile(r"\bthe ((?:[a-z]+ ){1,2})(?=(?:is|are|has|have|does|do|lies?)\b)")
_REWORDINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (rf"\b([a-z]+) ({NAME}),? and the \1s (?=sum|add)", r"\1 \2 which "),
        (
            rf"({NAME}) (?:that|in|of|per)(?: (?!and\b)[a-z]+){{1,6}} (is|are) "
            rf"(?:therefore |thus )?(?=(?:{LAW})\b)",
            r"\1 \2 ",
        ),
        (rf"\bdenote ((?:the|its|their) (?:[a-z]+ ){{1,3}})by ({NAME})", r"let \2 be \1"),
        (rf"\b(?:we )?writ(?:e|ing) ({NAME}(?: and {NAME})?) for (?={_DESCRIBED})", r"let \1 be "),
        (r"(?<=scale|shape|index) \([a-z ]{1,20}\)(?= ⟦)", ""),
        (r"(?<=independent), and we (?:take|assume) them to be", " and"),
        (rf"^it (has|is) (.*),? and we (?:call|denote) it (?:by )?({NAME})$", r"\3 \1 \2"),
        (
            rf"\b(?:treat|regard|model) ((?:[a-z]+ ){{0,3}}{NAME})(?: of(?: [a-z]+){{1,3}})? as "
            r"(?:a draw|drawn|sampled) from an?",
            r"let \1 be",
        ),
        (r", each (?:of|with|having) (?=(?:euclidean )?(?:norm|length) )", " with "),
        (r"(?<=⟧), (?:each|all) (?=(?:strictly )?between |at (?:most|least) |in ⟦)", " that are "),
        (r"(?<=⟧),? coded as ", " that is "),
        (rf"\blet be ({NAME})", r"let \1 be"),
        (rf"\bthe ({_MOMENT}) of ({NAME}) (?:is|be|equals)(?= {_ITEM})", r"\2 has \1"),
        (rf"\b(whose {_MOMENT})(?: we(?: [a-z]+){{1,3}})? (?:is|equals)(?= {_ITEM})", r"\1"),
        (rf"({NAME}),? (?:can|may) (?:now )?be (?=any\b)", r"now let \1 be "),
        (r"\b(?:is|are) (?:assumed|supposed|taken) to (?=be|have)", "we assume to "),
        (rf"(?<=⟧), (for some ⟦r\d+⟧)(,? and (?:{_MOMENT}) .*)", r"\2; \1"),
    )
]
_LIST = re.compile(
    r"\b(?:means|variances|deviations|covariances|matrices|rates|parameters|entries"
    r"|independent of|between) "
    rf"(?P<items>{_ITEM}(?:, {_ITEM})*,? and {_ITEM})(?! (?:is|are|be|has|have)\b)"
)
_DESCRIBED_LIST = re.compile(
    rf"{NAME}(?:(?:,|,? and) (?:(?!let |is |be |are )[a-z]+ ){{0,3}}{NAME})+"
    r"(?= (?:be|are) (?:mutually |all )?(?:independent|iid)\b)"
)
_RANGE = re.compile(r"(?<=⟧)(,? \(?(?:for )?⟦r\d+⟧\)?,?)(?= (?:are|is|be)\b)(.*)")


def reworded(sentence: Sentence, knowledge: Knowledge) -> Sentence:
    """The items of a list of values are joined by `&`, so that none is taken for a new subject."""
    mentions = list(sentence.mentions)

    def marks(names: Sequence[Name]) -> str:
        new = [Mention(tokens_of(name.listing), sentence.place) for name in names]
        mentions.extend(new)
        return " and ".join(f"⟦n{k}⟧" for k in range(len(mentions) - len(new), len(mentions)))

    words = _RANGE.sub(lambda match: _range_last(match, sentence), sentence.words)
    if sentence.runs_on and knowledge.just_defined and re.match(r"(?:is|be|has)\b", words):
        name, assumed = knowledge.just_defined
        words = "assume " * assumed + f"{marks([name])} {words}"
    for pattern, plain in _REWORDINGS:
        words = pattern.sub(plain, words)
    words = _DESCRIBED_LIST.sub(_names_only, words)
    words = _PRONOUN.sub(lambda match: _for_pronoun(match, sentence, knowledge, marks), words)
    words = _ROLE.sub(lambda match: _for_role(match, knowledge, marks), words)
    words = _LIST.sub(_joined, words)
    return replace(sentence, words=words, mentions=mentions)


Marks = Callable[[Sequence[Name]], str]


def _range_last(match: re.Match[str], sentence: Sentence) -> str:
    """In "the x_i, i = 1, ..., n, are", the range stands between the subject and its verb."""
    (mention,) = sentence.mentioned(match[1])
    is_range = mention.names[0].text in INDICES or match[1].startswith(" (")
    return f"{match[2]}; {match[1].strip(', ()')}" if is_range else match[0]


def _for_pronoun(
    match: re.Match[str], sentence: Sentence, knowledge: Knowledge, marks: Marks
) -> str:
    earlier = match.string[: match.start()]
    mentions = sentence.mentioned(earlier)
    names = [n for m in mentions for n in names_in(m.tokens) if not knowledge.is_size(n)]
    topic = knowledge.topic
    if names and not re.match(_PRONOUN, earlier):
        pair = [name for mention in mentions for name in mention.names]
        topic = pair if match[0] == "both" and len(pair) == len(mentions) == 2 else []
    if match["one"] or match["its"]:
        topic = topic[-1:]
    elif len(topic) == 1 and not topic[0].is_member:
        topic = []
    if not topic:
        return match[0]
    return marks(topic) + (f" have {match['moment']}" if match["moment"] else "")


def _for_role(match: re.Match[str], knowledge: Knowledge, marks: Marks) -> str:
    if E.mood_at(match.string, match.start()) not in (Mood.IF, Mood.ASSUME):
        return match[0]
    role = f" {match[1]}"
    named = [e for e in knowledge.entries.values() if e.is_free and f" {e.role} ".endswith(role)]
    return marks([named[0].name]) + " " if len(named) == 1 else match[0]


def _names_only(match: re.Match[str]) -> str:
    """In "let a shock u and an instrument z be independent", both are the subject."""
    return " and ".join(re.findall(NAME, match[0]))


def _joined(match: re.Match[str]) -> str:
    return match[0].replace(match["items"], re.sub(r",? and |, ", " & ", match["items"]))
