"""Words, away from any symbol, after which a display need not hold as it stands.

They change what notation means, drop constants, or show a formula without asserting it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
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
_TRANSFORMED = E.words(
    r"""(?:doubl|tripl|quadrupl|halv|negat|revers|rescal)(?:ing|es)(?= (?:the|its|it|our|their)\b)
    |(?:flips|zeroes|clips|masks)(?= (?:the|its|it|out|half)\b)|relabel\w+|upside down
    |(?:report|express|measur|record|quot|plot|stor)(?:e|s|es|ed|ted|ing)? (?:it|them|this)[ ]
    (?:as an? (?:fraction|percentage|proportion|rate|multiple)|in|per|relative to)
    |at (?:its|the) output|(?:twice|half|times) as (?:much|many)|averaged over \w+ (?:runs|seeds)"""
)
"""Something is done to a quantity, which may then keep its symbol."""
_AS_IF = E.words(
    r"""(?:code|implementation|library|program|software|optimizer|autodiff|autograd)
    (?: \w+)? (?:computes|returns|uses|sees|evaluates|reports|outputs)|buggy|pretends?
    |floating point|float\d\d|(?:single|half|machine) precision
    |^(?:is it|can we|could we|why not|does)|we would (?:have|get|obtain)
    |too small to matter|rare events?|tiny|lineariz\w+|keeping (?:only |\w+ (?=terms))\w+"""
)
"""A lead to what a program does, to a question, or to a formula for small values."""
_OF_A_FORMULA = E.words(r"sides?|inequality|equation|identity|order|terms?|so that|gives|yields")
_PREPARED = E.words(
    r"""demean\w*|negligible|unity|zero one(?! loss)|null hypothesis|residuals (?:from|of) an?
    |(?:were|was|been|having|we) (?:\w+ )?(?:subtract|cent|whiten|standardiz|normaliz)\w*"""
)


class Convention(NamedTuple):
    place: Place
    concerns: Callable[[T.Term], bool]


def _has_op(*operators: T.Operator) -> Callable[[T.Term], bool]:
    return lambda term: term.op in operators


_LOGARITHMS, _ANGLES = _has_op(T.LOG), _has_op(T.SIN, T.COS, T.TAN)
_REDEFINED = r"\b(?:denotes?|is|are|be|means?|stands? for|measured|gives|averages|which)\b"
_USUAL = r"euclidean|spectral|frobenius|operator|standard|usual|natural|nats|mean of|the average"
_CONVENTIONS: list[tuple[str, Callable[[T.Term], bool]]] = [
    (
        r"\b(?:log(?:arithm)?s\b.*\b(?:base|binary|decimal)|base (?:2|two|10|ten|⟦e)"
        r"|in bits|shannons|decibels?)",
        _LOGARITHMS,
    ),
    (r"\bin degrees\b", _ANGLES),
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
    (
        r"\b(?:addition|arithmetic|sums?|products?|multiplication|operations)\b.*"
        r"\b(?:xor|mod(?:ulo)?|boolean|tropical|exclusive or)\b"
        r"|\b(?:work|comput|calculat)\w+ (?:mod(?:ulo)?|over (?:gf|the (?:finite|binary) field))\b",
        _has_op(T.ADD, T.SUB, T.MUL, T.SUM),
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


def other_readings(
    statement: T.Term, stated: Sequence[Convention]
) -> Iterator[tuple[Place, T.Term]]:
    """The statement with binary logarithms, or angles in degrees, if the text speaks of those."""

    def converted(convention: Convention, term: T.Term) -> T.Term:
        if not convention.concerns(term):
            return term
        return term / T.LOG(2) if term.op is T.LOG else term.op(term.args[0] * T.PI / 180)

    for convention in (each for each in stated if each.concerns in (_LOGARITHMS, _ANGLES)):
        if (other := T.rewrite(statement, partial(converted, convention))) is not statement:
            yield convention.place, other


def misgivings(before: Sequence[Sentence], after: Sequence[Sentence]) -> Iterator[Misgiving]:
    """From the sentences on either side of a display, the nearest first."""
    for sentence in (*before, *after):
        words, said = sentence.words, f"{sentence.place} may qualify it"
        if _WITHOUT_CONSTANTS.search(words) or _NOT_ASSERTED.search(words):
            yield Misgiving(said)
        elif sentence in after and _PREPARED.search(words):
            yield Misgiving(said, Weight.WORDS)
    if before and _AS_IF.search(before[0].words):
        yield Misgiving(f"{before[0].place} may not put it forward as exactly true")
    for sentence in before:
        if _TRANSFORMED.search(sentence.words) and not _OF_A_FORMULA.search(sentence.words):
            yield Misgiving(f"{sentence.place} may change what the symbols stand for")


def changes_a_meaning(sentence: Sentence) -> bool:
    """Whether earlier symbols may stand for something else from here on."""
    return bool(_CHANGED.search(sentence.words))


def prepares_the_data(sentence: Sentence) -> bool:
    return bool(_PREPARED.search(sentence.words))
