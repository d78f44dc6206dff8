"""What a sentence adds to the knowledge: through its formulas, and through its words."""

from __future__ import annotations

import re

from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.bearing import sorted_by_bearing
from theorycheck.documents.prose.descriptions import Description, describe_expression
from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import Mention, Name
from theorycheck.documents.prose.knowledge import Knowledge
from theorycheck.documents.prose.laws import LAW
from theorycheck.documents.prose.leftovers import weigh_sentence
from theorycheck.documents.prose.mentions import take_in
from theorycheck.documents.prose.references import reworded
from theorycheck.documents.prose.retractions import retract
from theorycheck.documents.prose.sentences import PLACEHOLDER, Sentence
from theorycheck.documents.prose.telling import Telling
from theorycheck.latex.respelling import written

_VERB = (
    r"be|is|are|denotes?|represents?|stands? for|has|have|follows?|takes?|satisf\w+|contains?"
    r"|lies?|exceeds?|does not|do not|sums? to|equals(?= (?:1|one) with)"
)
_ADVERBS = r"(?: (?:now|still|also|again|both|all|each|to|will|must|here|we assume))*"
_SUBJECT = rf"(?:{E.NAME}(?: \(⟦s\d+⟧\))?|⟦e\d+⟧(?=(?: and {E.VALUE})?{_ADVERBS} (?:{_VERB})\b))"
_SUBJECTS = re.compile(rf"{_SUBJECT}(?:(?:,|,? and) {_SUBJECT})*")
_LINK = re.compile(
    rf"(?:,? (?:which|that)(?:,? given {E.NAME},?)?"
    r"| (?:in|per|at|of) (?:an?|the|each)(?: (?!and\b)[a-z]+){1,3}?)?"
    rf"{_ADVERBS} (?P<verb>{_VERB})\b"
    r"|,? (?=(?:for|as|from) (?:an?|the) |as (?:random|fixed|⟦e)|(?:summing|adding up) to "
    rf"|as (?:{LAW})|that of |with [a-z⟦]|of |whose "
    rf"|(?:in|from) ⟦[vl]|iid |independent\b|(?:each |all )?⟦l"
    rf"|(?:{LAW}|standard)\b)| ?: (?!there )"
    r"|(?P<gapped> (?=(?:an?|another|the|its|their) ))"
    r"|(?P<apposed>, (?=(?:an?|the) (?:(?:[a-z]+ |⟦s\d+⟧ ){0,8}[a-z]+(?:,|$| with)"
    r"|(?:[a-z]+ ){0,3}⟦s)))|,? (?=(?:stacked|arranged|collected|stored) as )"
    rf"| (?=\([a-z])|,? (?=(?:still )?{E.RESTRICTS.pattern}|(?:still )?(?:fixed|real|arbitrary)\b)"
)
_ATTRIBUTE = re.compile(
    r"(?:\b(?:with|has|have|whose)(?: [a-z]+){0,3}|(?:\band|\bof|,)(?: (?!the)[a-z]+)?) (?:mean|"
    r"expectation|variance|covariance(?: matrix)?|deviation|correlation|rank|parameter"
    r"|probability|rate|scale|shape|dimension|length|size)s? $"
    r"|(?:&|between|binomial with|(?:largest|smallest) eigenvalue|of order"
    r"|independent of|at most|at least|than) $"
)
_COUNTED = re.compile(
    r" (?:[a-z]+ ){0,2}(?:observations|samples|points|examples|classes|features|regressors|trials"
    r"|studies|steps|iterations|rounds|arms|vertices|nodes|draws|copies|components|entries|rows"
    r"|columns|times|groups|clusters|variables|predictors|covariates|parameters)\b"
    r"| (?:independent|iid) (?:[a-z]+ ){0,2}[a-z]+s\b"
)
_PLURAL = re.compile(
    r"are|have|denote\b|(?:exceed|lie|sum)\b|be (?!an? )(?:[a-z]+ |⟦s\d+⟧ )*(?:[a-z]+s\b|iid|indep)"
    r"|independent$|.*\b(?:both|jointly|sum to|add up to)\b"
)
_END = re.compile(
    r";|\b(?:where|then|so|hence|thus|therefore|since|because|but|while|whereas|if|when|such that"
    r"|satisfying|for (?:all|any|some)|let|define|denote|write|put|consider|(?<!we )assume|suppose"
    r"|we(?! assume to)|show|prove|call|take|fix|introduce|gives|yields|ie|recall|note"
    r"|(?<!matrix )(?<!vector )(?<!number )(?<!variable )(?<!function )that is|set(?= ⟦r)"
    r"|which (?!is|are|has|sum|add))\b"
    rf"|(?:,| and) (?:{E.DETERMINER} (?:[a-z]+ |⟦s\d+⟧ ){{0,5}})?{E.NAME}(?! ?-)"
    rf"|(?:,| and) (?:the|its|their|our) (?:[a-z]+ |{E.NAME} ){{1,5}}"
    r"(?:is|are|has|have|can|satisf\w+|follows?)\b"
    r"|,(?= (?:the|it|this|there|one|no|same|(?!summing|having)[a-z]+ing)\b)|(?<!⟧)\)"
    r"|(?<=⟧)(?<!⟦[slvpe]\d⟧), (?=an? |which )"
    rf"|\b(?:through|via|by|using) {E.DETERMINER} (?:[a-z]+ |⟦s\d+⟧ ){{1,5}}{E.NAME}"
)
_ANOTHER_MOMENT = re.compile(r" and an? (?:[a-z]+ )*(?:co)?variance(?: matrix)? ⟦")
_COLLECTION = re.compile(
    rf"\b{E.DETERMINER} (?:[a-z]+ |⟦s\d+⟧ ){{0,3}}(?:matrix|vector) of (?:[a-z]+ )?[a-z]+s $"
)
_BOTH = re.compile(rf" and the (?:[a-z]+ ){{1,3}}{E.NAME} (?:of the(?: [a-z]+){{1,2}} )?(?=are )")
_SHARED_LATER = re.compile(rf" and {E.NAME} (?:is |an? )[^,]*,? (?=both )(?P<words>[^,;]*)")
_STEADY_GRADIENT = re.compile(
    rf"(⟦e\d+⟧) (?:is|be) (?:({E.VALUE})[- ]lipschitz"
    rf"|lipschitz(?: continuous)? with \w+ ({E.VALUE}))"
)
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
    r"|this|section|throughout|choose|use|using|about|between|under|which|it|introduce|because"
    r"|gives|yields|now|put|set|say"
)


def absorb(sentence: Sentence, knowledge: Knowledge) -> None:
    sentence = reworded(sentence, knowledge)
    text = sentence.words
    _note_conventions(sentence, knowledge)
    retract(sentence, knowledge)
    reading = _Reading(sentence, knowledge)
    groups = {_last(group): group for group in _SUBJECTS.finditer(text)}
    for mark in PLACEHOLDER.finditer(text):
        mention = sentence.mentions[int(mark[1])]
        if mention.signs or mention.code == "n":
            take_in(mention, Telling(knowledge, sentence, mark.start()))
        if mark.end() in groups:
            reading.describe(groups[mark.end()])
    for found in _STEADY_GRADIENT.finditer(text):
        gradient, constant = sentence.mentioned(found[0])
        if function := re.fullmatch(r"\\nabla (\S+)", gradient.text):
            smooth = rf"\text{{ is }} {written(constant.sides[0])} \text{{-smooth}}"
            Telling(knowledge, sentence, found.start()).state(f"{function[1]} {smooth}")
            reading.used(*found.span())
    # After "consider its Gram matrix", a pronoun may mean a thing that has no symbol.
    tail = text.rpartition("⟧")[2]
    rival = re.search(r"\b(?:and|,) (?:consider|take|form|let) (?:its|the|their)\b", tail)
    knowledge.topic = [] if rival else list(dict.fromkeys(reading.subjects))
    weigh_sentence(sentence, knowledge, reading.rest, " ".join(reading.left_over))


def _last(group: re.Match[str]) -> int:
    return group.start() + [*re.finditer(E.VALUE, group[0])][-1].end()


class _Reading:
    """Hands the words before and after each group of names to those names."""

    def __init__(self, sentence: Sentence, knowledge: Knowledge) -> None:
        self.sentence, self.knowledge = sentence, knowledge
        self.text = self.rest = sentence.words
        self.subjects: list[Name] = []
        self.left_over: list[str] = []
        """What no rule took from the descriptions; `rest` is what lies outside them."""

    def used(self, start: int, end: int) -> None:
        self.rest = self.rest[:start] + " " * (end - start) + self.rest[end:]

    def describe(self, group: re.Match[str]) -> None:
        text = self.text
        members = list(re.finditer(rf"({E.VALUE})(?: \((⟦s\d+⟧)\))?", group[0]))
        mentions = [self.sentence.mentioned(member[1])[0] for member in members]
        if self._is_a_count(group, mentions):
            return
        start = self._start_of_phrase(group.start())
        before, (after, end) = text[start : group.start()], self._predicate(group, start)
        alike = len({m.text.partition(r"\in")[2] if m.signs else "" for m in mentions}) == 1
        shared = _PLURAL.match(after) or (alike and re.match(r"be (?!an? |the )", after))
        subjects = mentions if shared else mentions[-1:]
        apposed = re.fullmatch(r"[a-z]+s ", before) and text.endswith("number of ", 0, start)
        is_value = bool(_ATTRIBUTE.search(text, 0, group.start()))
        if (owned := _OWNED.search(text, 0, start)) and after:
            start, after = owned.start(), f"has {owned['part']} that {after}"
        elif is_value and not re.match(r"an? |is ", after):
            subjects = [mention for mention in subjects if mention is not mentions[0]]
        elif _PREPOSITION.search(text, 0, start) and re.match(_VERB, after) and not apposed:
            subjects = [] if mentions[0] in subjects else subjects
        if after and (later := _SHARED_LATER.match(text, end)):
            after += f", {later['words']}"
        telling = Telling(self.knowledge, self.sentence, group.start())
        entries = (self.knowledge.find(name) for name in mentions[0].names)
        new = all(entry is None or telling.is_new(entry) for entry in entries)
        if "we assume to" in text[group.end() : end]:
            telling.mood = Mood.ASSUME
        elif telling.mood is Mood.SO and new and re.match(r"(?:an?|any) ", before):
            telling.mood = Mood.LET
        together = [name for mention in subjects or mentions for name in mention.names]
        for k, (member, mention) in enumerate(zip(members, mentions, strict=True)):
            common = before.endswith(("s ", "real ", "positive ", "negative ", "nonzero "))
            own = before if k == 0 or (common and (shared or not after)) else ""
            words = " ; ".join(filter(None, (own, member[2], after * (mention in subjects))))
            words, others = sorted_by_bearing(words)
            self.left_over.append(others)
            if text.endswith("such ", 0, start):  # whatever was said of such things before
                telling.doubt(mention.names)
            if mention.code == "e":
                self.left_over.append(describe_expression(telling, mention, words))
            for found in mention.targets:
                description = Description(telling, found, mention, words, together)
                description.apply()
                if E.RESTRICTS.search(others) or re.search(rf"{LAW}|independent|⟦l", others):
                    description.set_aside(others)
                self.left_over.append(description.words.removeprefix(before * is_value))
                self.subjects += [found.name] * (not is_value and description.is_a_topic)
        self.used(start, group.start())
        self.used(group.end(), end if subjects else group.end())

    def _is_a_count(self, group: re.Match[str], mentions: list[Mention]) -> bool:
        """As n is in "n independent trials"."""
        counted = _COUNTED.match(self.text, group.end())
        names = mentions[-1].names
        if not counted or len(names) != 1 or len(names[0].text) > 1 or _STOPS.search(counted[0]):
            return False
        if names[0].text not in "nNmMkKdDpqTBC" or self._is_described(group):
            return False
        entry = self.knowledge.find(names[0])
        if entry is None or (entry.is_free and entry.space is None and not entry.random):
            Telling(self.knowledge, self.sentence, group.start()).sizes(names[0].text)
        return True

    def _is_described(self, group: re.Match[str]) -> bool:
        return bool(re.search(r"\b(?:matrix|vector|variable) $", self.text[: group.start()]))

    def _start_of_phrase(self, position: int) -> int:
        """Where the noun phrase that ends here starts."""
        start = position
        if found := _COLLECTION.search(self.text, 0, position):
            return found.start()
        for word in reversed(self.text[:position].split(" ")[-8:-1]):
            measure = re.fullmatch(r"⟦[sl]\d+⟧|⟦\w+⟧-[a-z]+|⟦\w+⟧-by-⟦\w+⟧|0/1", word)
            if not (word.isalpha() or measure) or _STOPS.fullmatch(word):
                break
            start -= len(word) + 1
            if re.fullmatch(E.DETERMINER, word):
                break
        return start

    def _predicate(self, group: re.Match[str], start: int) -> tuple[str, int]:
        """What is said of some names after them, and where that ends."""
        text = self.text
        link = _LINK.match(text, group.end())
        if link is None:
            both = text.startswith("the ", start) and _BOTH.match(text, group.end())
            begin = both.end() if both else None
        elif link["gapped"] or link["apposed"]:
            mood = E.mood_at(text, group.start())
            quantified = mood in (Mood.IF, Mood.ANY, Mood.SO) or text.endswith("for ", 0, start)
            listed = re.search(r"(?:^|,|\b(?:and|call|with|let|by)) ?$", text[:start])
            begin = link.end() if not quantified and (listed or link["apposed"]) else None
        else:
            begin = link.start("verb") if link["verb"] else link.end()
        if begin is None:
            return "", group.end()
        stop = _END.search(text, link.end() if link else begin)
        while (
            stop
            and _ANOTHER_MOMENT.match(text, stop.start())
            and "mean" in text[begin : stop.start()]
        ):
            stop = _END.search(text, stop.end())
        end = stop.start() if stop else len(text)
        return text[begin:end], end


def _note_conventions(sentence: Sentence, knowledge: Knowledge) -> None:
    words = sentence.words
    knowledge.primes_transpose |= bool(re.search(r"primes? (?:\w+ ){1,3}transpos", words))
    knowledge.loewner |= bool(re.search(r"(?:definite|psd|lo?e?wner) (?:order|sense)", words))
    which_norm = r"(frobenius|spectral|operator)"
    for mark, which in re.findall(rf"(⟦e\d+⟧) (?:[a-z]+ ){{1,4}}?{which_norm} norm", words):
        text = sentence.mentioned(mark)[0].text
        if found := re.fullmatch(r"\\lVert .* \\rVert(?:_\{?(2)\}?)?", text):
            knowledge.norms[found[1] or ""] = "F" if which == "frobenius" else "op"
    general = rf"matrix norms are (?:the )?{which_norm}|{which_norm}(?: norms?)? for matrices"
    if "norm" in words and (found := re.search(general, words)):
        knowledge.norms[""] = "F" if "frobenius" in found[0] else "op"
