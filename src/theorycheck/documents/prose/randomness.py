"""Laws and moments in words: "i.i.d. with mean μ", "independent standard Gaussians"."""

from __future__ import annotations

import re

from theorycheck.documents.prose.english import VALUE
from theorycheck.documents.prose.formulas import plain_name
from theorycheck.documents.prose.phrases import Phrase
from theorycheck.latex.respelling import tokens_of

_LAWS = {
    "normal": r"\mathcal{N}",
    "gaussian": r"\mathcal{N}",
    "exponential": r"\mathrm{Exp}",
    **{
        law: rf"\mathrm{{{law.title()}}}" for law in ["bernoulli", "binomial", "poisson", "uniform"]
    },
    **{law: rf"\mathrm{{{law.title()}}}" for law in ["beta", "gamma", "laplace"]},
}
_LAW = "|".join(_LAWS)
_MEAN = rf"(?:common )?(?:mean|expectation)(?: vector)? ({VALUE}|zero|0)|(zero) mean"
_SPREAD = (
    rf"(?:common |finite )?(variance|covariance|standard deviation)(?: matrix)? ({VALUE}|one|1)"
    r"|(unit variance|identity covariance)"
)


def named_law(phrase: Phrase) -> None:
    if re.search(r"densit|pdf|cdf|that of|function|quantile", phrase.words):
        return
    law = None
    of_entries = bool(re.search(r"entries|elements|components|coordinates", phrase.words))
    if found := phrase.take(r"(⟦l\d+⟧)"):
        law = phrase.value(found[1])
    elif phrase.take(r"standard (?:normal|gaussian)s?"):
        vector = phrase.entry.kind == "vector" or "vector" in phrase.words
        law, of_entries = r"\mathcal{N}(0, 1)", of_entries or vector
    elif phrase.take("rademacher|random signs"):
        law = r"\mathrm{Rademacher}"
    elif found := phrase.take(rf"({_LAW})(?:ly)?(?: distributed)?(?: on| over| in)? ?(⟦p\d+⟧)"):
        law = f"{_LAWS[found[1]]}({phrase.value(found[2])[1:-1]})"
    elif found := re.search(rf"\b({_LAW})", phrase.words):
        law = _law_in_words(phrase, found[1])
    if law is None or (of_entries and not re.search("iid|independent|standard", phrase.original)):
        phrase.words += " gaussian" * (law is not None)
        return
    phrase.take("iid|independent(?:ly)?")
    while phrase.take(rf"distributed(?: as)?|distribution|drawn|sampled|random|{_LAW}|entries"):
        pass
    if phrase.name.is_member and not re.search(
        "iid|independent|sample", phrase.telling.sentence.words
    ):
        phrase.telling.doubt([phrase.name])
    phrase.telling.law(phrase.name, law, phrase.place)


def _law_in_words(phrase: Phrase, which: str) -> str | None:
    if which in ("normal", "gaussian"):
        if not (re.search(_MEAN, phrase.words) and re.search(_SPREAD, phrase.words)):
            return None
        return rf"\mathcal{{N}}({_mean(phrase)}, {_spread(phrase)})"
    kinds = "parameters?|probability|rate" + "|mean" * (which in ("bernoulli", "poisson"))
    found = phrase.take(rf"(?:success )?(?:{kinds}) ({VALUE})(?: and ({VALUE}))?")
    values = [phrase.value(mark) for mark in found.groups() if mark] if found else []
    return f"{_LAWS[which]}({', '.join(values)})" if values else None


def _mean(phrase: Phrase) -> str | None:
    found = phrase.take(_MEAN)
    return found and phrase.value(found[1] or found[2])


def _spread(phrase: Phrase) -> str | None:
    found = phrase.take(_SPREAD)
    if found is None or found[3]:
        return found and ("1" if "unit" in found[3] else "I")
    value = phrase.value(found[2])
    return f"({value})^2" if "deviation" in found[1] else value


def moments(phrase: Phrase) -> None:
    """Randomness without a named law."""
    entry, words = phrase.entry, phrase.words
    said = re.search(r"\b(?:iid|random|independent(?! of)(?<!linearly independent))\b", words)
    measured = re.search(
        rf"\b(?:with|has|have|having) .*(?:{_MEAN}|{_SPREAD})|zero mean|mean zero", words
    )
    if entry.law is not None:
        phrase.take(r"independent of .*|independent|iid|random")
    if not (said or measured) or entry.law is not None or phrase.found.parameters:
        return
    iid = phrase.take(r"iid|(?<!linearly )independent(?! of)")
    part = phrase.take("entries|components|coordinates|elements|rows")
    if entry.definition is None:
        if iid and iid[0] == "iid" and (phrase.name.is_member or part):
            what = "" if not part else " rows" if part[0] == "rows" else " entries"
            entry.random = f"random, i.i.d.{what}"
        elif not entry.random:
            entry.random = "random"
        if iid and iid[0] != "iid" and (phrase.name.is_member or part):
            # Independence alone cannot be stated, and one law for all would pass too much.
            entry.opaque = phrase.place
    if iid and not phrase.name.is_member and not part:
        others = (
            phrase.together[: phrase.together.index(phrase.name)]
            if phrase.name in phrase.together
            else ()
        )
        phrase.state(*(rf"{other.text} \perp #" for other in others))
        phrase.words += " equal" * (iid[0] == "iid" or len(phrase.together) > 2)
    if found := phrase.take(r"independent of (⟦n\d+⟧)"):
        phrase.state(rf"# \perp {phrase.value(found[1])}")
    subject = "(#)_j" if part and part[0] != "rows" else "#"
    if (mean := _mean(phrase)) is not None:
        _shape(phrase, mean, [] if part else entry.size)
        phrase.state(rf"\mathbb{{E}}[{subject}] = {mean}")
    elif phrase.take("cent(?:e?red)"):
        phrase.state(rf"\mathbb{{E}}[{subject}] = 0")
    if (spread := _spread(phrase)) is not None:
        _shape(phrase, spread, [] if part else entry.size * 2)
        phrase.state(rf"\operatorname{{Var}}({subject}) = {spread}")
    if found := phrase.take(r"(?:values |supported |bounded )?(?:in|on) (⟦p\d+⟧)"):
        phrase.state(rf"{subject} \in {phrase.value(found[1])}")


def _shape(phrase: Phrase, moment: str, size: list[str]) -> None:
    """A vector's mean and covariance have shapes that follow from its own."""
    name = plain_name(tokens_of(moment))
    if name and 0 < len(size) <= 2 and not name.may_be_built_in and not phrase.knowledge.find(name):
        phrase.telling.shape(name, size, phrase.place)
