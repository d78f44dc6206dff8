"""Words, away from any symbol, after which a display need not hold as it stands.

They change what notation means, drop constants, or show a formula without asserting it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from theorycheck import terms as T
from theorycheck.claims import Claim, Place
from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.cautions import Misgiving, Weight
from theorycheck.documents.prose.sentences import Sentence

_LOOSELY = (
    r"(?:ignor|drop(?!s? by)|omit|absorb|fold|suppress|neglect|discard|soak|swallow|hid|disregard"
    r"|modulo|immaterial|irrelevant|unimportant|cavalier|sloppy|careless|missing|not track)"
)
_CONSTANTS = r"\b(?:constants?|factors?|coefficients?|the (?:missing )?(?:two|2|half))"
_WITHOUT_CONSTANTS = re.compile(
    rf"\b{_LOOSELY}[^.;:]{{0,30}}{_CONSTANTS}|{_CONSTANTS}[^.;:]{{0,40}}\b{_LOOSELY}"
    r"|missing (?:⟦e|\d)"
)
_NOT_ASSERTED = E.words(
    r"""(?:might|may|would|could) (?:naively )?(?:expect|think|guess|hope|write|suppose|believe)
    |(?:this|that|which|it) is (?:\w+ )?(?:wrong|false|incorrect|not true|mistaken|nonsense)
    |errat\w+|misprint|typo|(?:spot|find) the (?:bug|error|mistake|flaw)|we (?:\w+ )?disagree
    |asserts
    |(?:reviewer|referee|student|opponent)s? (?:\w+ ){0,2}(?:claim|wr[oi]te|answer|argu|sa[iy])\w*
    |contradiction|absurd\w*|for the sake of argument|true or false|which of the following|fallacy
    |should (?:be|read|have been) (?:an? )?(?:plus|minus|⟦\w+)|(?:zero|no) (?:points|marks|credit)
    |must (?:be )?reject\w*|deliberate\w*|conjectur\w+"""
)
_CHANGED = E.words(
    r"""(?:we|now|and) (?:now |then |also )?(?:halve|double|negate|triple|rescale|flip|reverse)
    |keep(?:ing)? (?:its|the|their) (?:same )?(?:names?|notation|letters?|symbols?)
    |(?:again|still) (?:called|denoted|written)|reus\w+ the (?:letter|symbol|name)|overload\w*
    |abus\w+ (?:of )?notation|replaces? (?:the|its) \w+ (?:with|by)(?=[ :]*$)|are always averaged"""
)
_PREPARED = E.words(
    r"""demean\w*|negligible|unity|zero one(?! loss)|null hypothesis|residuals (?:from|of) an?
    |(?:were|was|been|having|we) (?:\w+ )?(?:subtract|cent|whiten|standardiz|normaliz)\w*"""
)


class Convention(NamedTuple):
    place: Place
    concerns: Callable[[T.Term], bool]


def _has_op(*operators: T.Operator) -> Callable[[T.Term], bool]:
    return lambda term: term.op in operators


_REDEFINED = r"\b(?:denotes?|is|are|be|means?|stands? for|measured|gives|averages|which)\b"
_USUAL = r"euclidean|spectral|frobenius|operator|standard|usual|natural|nats|mean of|the average"
_CONVENTIONS: list[tuple[str, Callable[[T.Term], bool]]] = [
    (
        r"\b(?:log(?:arithm)?s\b.*\b(?:base|binary|decimal)|base (?:2|two|10|ten|⟦e)"
        r"|in bits|shannons|decibels?)",
        _has_op(T.LOG),
    ),
    (r"\bin degrees\b", _has_op(T.SIN, T.COS, T.TAN)),
    (r"(?:numerator|denominator) layout|vectors are rows|row vectors", _has_op(T.DERIVATIVE)),
    (
        r"\bparamete?riz\w+ .*(?:gaussian|normal|exponential|gamma|by (?:the|its|their))"
        r"|(?:second|first|last) (?:argument|parameter) (?:is|denotes|of)|\b(?:bugs|jags)\b.*normal"
        r"|complex (?:valued |gaussian|noise|normal)|here the parameter",
        T.has_named_law,
    ),
    (
        rf"^(?!.*(?:{_USUAL})).*(?:(?:^|\b(?:all|our) )(?:norms?|lengths?) {_REDEFINED}"
        r"|(?:empirical|weighted|normalized|scaled|taxicab|manhattan) "
        r"(?:inner product|norm|length))",
        _has_op(T.L2, T.INNER, T.FROBENIUS),
    ),
    (r"\b(?:our|normalized) trace\b", _has_op(T.TRACE)),
    (
        rf"^(?!.*(?:mean|average)).*\b(?:the|an?) (?:over)?bar {_REDEFINED}",
        lambda term: term.op is T.NAMED and r"\bar" in str(term),
    ),
]
_PATTERNS = [(re.compile(pattern), concerns) for pattern, concerns in _CONVENTIONS]


def conventions(sentences: Iterable[Sentence]) -> list[Convention]:
    """They hold wherever in the document they are stated. Each kind is kept once."""
    found: dict[object, Convention] = {}
    for sentence in sentences:
        words = sentence.words
        for pattern, concerns in _PATTERNS:
            if pattern not in found and pattern.search(words) and "convert" not in words:
                found[pattern] = Convention(sentence.place, concerns)
        if E.FOR_GOOD.search(words) and (
            _WITHOUT_CONSTANTS.search(words) or _CHANGED.search(words)
        ):
            found.setdefault(None, Convention(sentence.place, lambda _: True))
    return list(found.values())


def by_convention(claim: Claim, stated: Sequence[Convention]) -> Iterator[Misgiving]:
    terms = T.subterms(claim.statement) if stated else ()
    for place, concerns in stated:
        if any(map(concerns, terms)):
            yield Misgiving(f"{place} may change what the notation means")


def misgivings(before: Sequence[Sentence], after: Sequence[Sentence]) -> Iterator[Misgiving]:
    """From the sentences on either side of a display."""
    for sentence in (*before, *after):
        words, said = sentence.words, f"{sentence.place} may qualify it"
        if _WITHOUT_CONSTANTS.search(words) or _NOT_ASSERTED.search(words):
            yield Misgiving(said)
        elif sentence in after and _PREPARED.search(words):
            yield Misgiving(said, Weight.WORDS)


def changes_a_meaning(sentence: Sentence) -> bool:
    """Whether earlier symbols may stand for something else from here on."""
    return bool(_CHANGED.search(sentence.words))


def prepares_the_data(sentence: Sentence) -> bool:
    return bool(_PREPARED.search(sentence.words))
