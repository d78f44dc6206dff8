"""Randomness without a named law: "i.i.d. with mean μ", "independent of ε", "correlation ρ"."""

from __future__ import annotations

import re

from theorycheck.documents.prose.distributions import root
from theorycheck.documents.prose.english import QUANTITY, VALUE
from theorycheck.documents.prose.formulas import plain_name
from theorycheck.documents.prose.phrases import Phrase
from theorycheck.latex.respelling import tokens_of

_QUALITY = r"common|same|own|known|unknown|true|finite|positive(?: definite)?"
_QUALITIES = rf"(?P<qualities>(?:(?:{_QUALITY}) )*)"
_IS = r"(?: vectors?| matrix| matrices)?(?: equal to| given by| of)?"
MEAN = (
    rf"{_QUALITIES}(?:mean|expectation|expected value)s?{_IS} (?P<value>{QUANTITY})"
    r"|zero means?|cent(?:e?red)(?! col| at| on| data)"
)
SPREAD = (
    rf"{_QUALITIES}(?P<what>variance|covariance|standard deviation)s?{_IS} (?P<value>{QUANTITY})"
    r"|(?P<unit>unit variances?)|identity covariance(?: matrix)?"
)
CORRELATION = rf"correlation(?: coefficient)? ({QUANTITY})"


def take_mean(phrase: Phrase) -> str | None:
    found = phrase.take(MEAN)
    mean = found and phrase.parameter(found["value"] or "0")
    if mean is not None and not re.search("entries|components|rows", phrase.original):
        _shape(phrase, mean, phrase.entry.size)
    return mean


def take_spread(phrase: Phrase) -> str | None:
    """A variance, or a covariance matrix."""
    found = phrase.take(SPREAD)
    if found is None or not found["value"]:
        return found and ("1" if found["unit"] else "I")
    value = phrase.parameter(found["value"])
    if found["what"] == "covariance":
        _shape(phrase, value, phrase.entry.size * 2)
    if "definite" in found["qualities"]:
        phrase.state(rf"{value} \succ 0")
    elif "positive" in found["qualities"] or "deviation" in found["what"]:
        phrase.state(f"{root(value) if value.endswith('^2') else value} > 0")
    if "deviation" not in found["what"]:
        return value
    return f"{value}^2" if plain_name(tokens_of(value)) else f"({value})^2"


def take_covariance(phrase: Phrase) -> str | None:
    """Of a pair, from its correlation. The first name leaves that to the second."""
    if len(phrase.together) != 2 or not (found := phrase.take(CORRELATION)) or not phrase.earlier:
        return None
    correlation = phrase.parameter(found[1])
    phrase.state(rf"-1 \le {correlation} \le 1")
    roots = []
    for entry in (phrase.knowledge.entry(name, phrase.place) for name in phrase.together):
        roots.append(root(entry.spread or rf"\operatorname{{Var}}({entry.name.text})"))
        if plain_name(tokens_of(roots[-1])):
            phrase.state(f"{roots[-1]} > 0")
    return r" \cdot ".join([correlation, *(part for part in roots if part != "1")])


def moments(phrase: Phrase) -> None:
    entry, words = phrase.entry, phrase.words
    said = re.search(r"\b(?:iid|random|independent(?! of)(?<!linearly independent))\b", words)
    measured: object = re.search(
        r"\b(?:with|has|have|having|whose) .*\b(?:mean|expect\w+|variance|covariance"
        rf"|deviation|correlation)s?(?: [a-z]+){{0,2}} {QUANTITY}"
        r"|zero mean|mean zero|unit variance",
        words,
    )
    measured = measured or (entry.random and re.search(r"\b(?:is|be) cent(?:e?red)\b", words))
    if entry.law is not None:
        phrase.take(r"independent of .*|independent|iid|random")
    of_columns = re.search(r"\bcolumns\b", words)
    if not (said or measured) or entry.law or phrase.found.parameters or of_columns:
        return
    iid = phrase.take(r"iid|(?<!linearly )independent(?! of)")
    part = phrase.take("entries|components|coordinates|elements|rows")
    several = phrase.name.is_member or bool(part)
    if entry.definition is None:
        if iid and iid[0] == "iid" and several:
            what = "" if not part else " rows" if part[0] == "rows" else " entries"
            entry.random = f"random, i.i.d.{what}"
        entry.random, entry.described = entry.random or "random", None
        entry.is_independent |= bool(iid and iid[0] != "iid" and several)
    _independence(phrase, iid[0] if iid and not several else "")
    subject = "(#)_j" if part and part[0] != "rows" else "#"
    if (mean := take_mean(phrase)) is not None:
        phrase.state(rf"\mathbb{{E}}[{subject}] = {mean}")
    if (spread := take_spread(phrase)) is not None:
        entry.spread = spread
        _state_spread(phrase, subject, spread)
    if (covariance := take_covariance(phrase)) is not None:
        phrase.state(rf"\operatorname{{Cov}}({phrase.earlier[0].text}, #) = {covariance}")
    if found := phrase.take(r"(?:values |supported |bounded )?(?:in|on) (⟦p\d+⟧)"):
        phrase.state(rf"{subject} \in {phrase.value(found[1])}")


def _independence(phrase: Phrase, word: str) -> None:
    """In pairs, which is all that can be stated."""
    others = list(phrase.earlier) if word else []
    if found := phrase.take(rf"independent of ({VALUE}(?: & {VALUE})*)"):
        mentions = phrase.telling.sentence.mentioned(found[1])
        others += [name for mention in mentions for name in mention.names]
        if not all(mention.names for mention in mentions):
            phrase.not_understood()
    # A symbol with a named law is independent of the others anyway.
    entries = [(name, phrase.knowledge.find(name)) for name in others]
    others = [name for name, entry in entries if not (entry and entry.law)]
    phrase.state(*(rf"{other.text} \perp #" for other in others))
    if word == "iid":
        phrase.not_understood()
    elif len(others) > 1:
        phrase.telling.doubt([phrase.name], soft=True)


def _state_spread(phrase: Phrase, subject: str, spread: str) -> None:
    """Independence without one law for all cannot be stated. Of it, we keep zero correlation."""
    entry = phrase.entry
    if not entry.is_independent or (phrase.name.is_member and (entry.size or not entry.count)):
        phrase.state(rf"\operatorname{{Var}}({subject}) = {spread}")
        return
    count = entry.count or next(iter(entry.size), "")
    whole = rf"[#]_{{i \le {count}}}" if phrase.name.is_member else "#"
    varies = re.search(r"_\{?i\b", spread) and count
    matrix = rf"\operatorname{{diag}}([{spread}]_{{i \le {count}}})" if varies else f"({spread}) I"
    phrase.state(rf"\operatorname{{Cov}}({whole}) = {matrix}")


def _shape(phrase: Phrase, moment: str, size: list[str]) -> None:
    """A vector's mean and covariance have shapes that follow from its own."""
    name = plain_name(tokens_of(moment))
    known = name and phrase.knowledge.find(name)
    if name and known and 0 < len(size) <= 2 and known.is_free and not known.space:
        phrase.telling.shape(name, size, phrase.place)
