"""Named laws in words: "independent standard Gaussians", "exponential with mean θ"."""

from __future__ import annotations

import re

from theorycheck.documents.prose import moments
from theorycheck.documents.prose.distributions import Gaussian, geometric, give_joint_law, give_law
from theorycheck.documents.prose.english import QUANTITY, VALUE
from theorycheck.documents.prose.formulas import Name, Target
from theorycheck.documents.prose.phrases import Phrase
from theorycheck.documents.prose.properties import takes_signs
from theorycheck.latex.respelling import tokens_of

_LAWS = {
    "normal": r"\mathcal{N}",
    "gaussian": r"\mathcal{N}",
    "exponential": r"\mathrm{Exp}",
    **{
        law: rf"\mathrm{{{law.title()}}}"
        for law in ["bernoulli", "binomial", "poisson", "uniform", "beta", "gamma", "laplace"]
    },
}
LAW = "|".join(_LAWS)
_FILLERS = (
    rf"iid|(?:mutually )?independent(?:ly)?(?! of)|distributed(?: as)?|distribution|drawn|sampled"
    rf"|random|(?:{LAW})(?:ly|s)?|entries|multivariate"
)
_OF_ENTRIES = "entries|elements|components|coordinates"


def named_law(phrase: Phrase) -> None:
    predicate = (
        phrase.words.rpartition(" ; ")[2] if " distributed" in phrase.words else phrase.words
    )
    if re.search(r"densit|pdf|cdf|that of|function|quantile|\bprior on", predicate):
        return
    if phrase.mention.signs == [r"\sim"]:
        repeats = (_FILLERS, moments.MEAN, moments.SPREAD, "standard")
        while any(map(phrase.take, repeats)):
            pass  # the formula says it all
        return
    if re.search(r"\b(?:jointly|bivariate|correlation)\b", phrase.words):
        _jointly_gaussian(phrase)
        return
    if _has_two_values(phrase):
        return
    law = _take_law(phrase)
    if law is None:
        return
    said = phrase.original if re.search(_OF_ENTRIES, phrase.words) else "iid"
    if not re.search("iid|independent|standard", said):
        phrase.not_understood()
        return
    while phrase.take(_FILLERS):
        pass
    alike = re.search("iid|independent|sample|draw", phrase.telling.sentence.words)
    if phrase.name.is_member and not alike:
        phrase.telling.doubt([phrase.name])
    give_law(phrase.telling, phrase.name, law, settled=_is_settled(phrase))


def _has_two_values(phrase: Phrase) -> bool:
    """It is the second value, plus the gap times a Bernoulli variable."""
    found = not phrase.name.is_member and phrase.take(
        rf"(?:equal to|equals|is|be|takes? the value) ({QUANTITY}) with probability ({QUANTITY}),? "
        rf"and (?:to )?({QUANTITY}) (?:otherwise|with probability {QUANTITY})"
    )
    if found:
        first, chance, second = map(phrase.parameter, found.groups())
        coin = Name(rf"\breve{{{phrase.name.letter}}}")
        give_law(phrase.telling, coin, rf"\mathrm{{Bernoulli}}({chance})", settled=True)
        body = rf"{second} + ({first} - ({second})) \cdot {coin.text}"
        phrase.telling.define(Target(phrase.name), tokens_of(body), phrase.place)
    return bool(found)


def _is_settled(phrase: Phrase) -> bool:
    """Whether the words name each parameter, so that no convention is needed."""
    return not re.search(r"⟦[lp]\d+⟧|\(⟦|parameter", phrase.original)


def _take_law(phrase: Phrase) -> str | None:
    if found := phrase.take(r"(⟦l\d+⟧)"):
        return phrase.value(found[1])
    if found := phrase.take(r"copies of (⟦n\d+⟧)"):
        model = phrase.knowledge.find(phrase.telling.sentence.mentioned(found[1])[0].names[0])
        if model and model.law:
            return model.law.text
        phrase.not_understood()
    family = phrase.knowledge.entries.get(Name.member(phrase.name.text).key)
    if family and family.law and phrase.take(r"(?:typical|generic) (?:one|copy|draw|observation)"):
        return family.law.text
    if phrase.take(r"uniform(?:ly)?(?: distributed| distribution)? (?:on|in) the unit interval"):
        return r"\mathrm{Uniform}(0, 1)"
    if phrase.take(r"standard (?:normal|gaussian)s?"):
        return r"\mathcal{N}(0, 1)"
    fair = r"(?:with )?(?:equal probability|probability (?:one half|1/2|(⟦e\d+⟧)))|uniform(?:ly)?"
    if phrase.take("rademacher|random signs?") or _has_fair_signs(phrase, fair):
        takes_signs(phrase)
        phrase.take(fair)
        return r"\mathrm{Rademacher}"
    if re.search(r"\bgeometric(?:ally)?\b(?! mean| series)", phrase.words):
        return _geometric(phrase)
    if found := phrase.take(
        rf"pareto(?: distribution| distributed| law)? with (?:scale|minimum)(?: \w+)? ({QUANTITY}) "
        rf"and (?:tail index|index|shape)(?: parameter)? ({QUANTITY})"
    ):
        return rf"\mathrm{{Pareto}}({', '.join(map(phrase.parameter, found.groups()))})"
    named = (
        rf"({LAW})(?:ly)?(?: distributed| distribution| law)?(?: on| over| in)?(?: the interval)? ?"
    )
    if found := phrase.take(rf"{named}(⟦p\d+⟧)"):
        return f"{_LAWS[found[1]]}({phrase.value(found[2])[1:-1]})"
    if found := phrase.take(rf"({LAW}) ?\(((?:{QUANTITY})(?:(?:,| and) ?(?:{QUANTITY}))?)\)?"):
        marks = re.findall(QUANTITY, found[2])
        texts = [m.text for m in phrase.telling.sentence.mentioned(found[2])]
        values = texts if len(texts) == len(marks) else map(phrase.value, marks)
        return f"{_LAWS[found[1]]}({', '.join(values)})"
    if found := phrase.take(rf"chi squared?(?: [a-z]+){{0,2}} with ({VALUE}) degrees of freedom"):
        return rf"\chi^2_{{{phrase.value(found[1])}}}"
    found = re.search(rf"\b({LAW})", phrase.words)
    return found and _by_parameters(phrase, found[1])


def _geometric(phrase: Phrase) -> str | None:
    law = geometric(phrase.telling.sentence)
    found = law and phrase.take(rf"(?:success probability|parameter) ({QUANTITY})")
    if not found:
        return None
    phrase.take(r"geometric(?:ally)?(?: distribution| distributed| law)?(?: on ⟦\w+⟧)?")
    return f"{law}({phrase.parameter(found[1])})"


def _has_fair_signs(phrase: Phrase, fair: str) -> bool:
    found = re.search(fair, phrase.words)
    if not found or (found[1] and phrase.value(found[1]) not in ("1 / 2", r"\frac{1}{2}")):
        return False
    return takes_signs(phrase)


def _by_parameters(phrase: Phrase, which: str) -> str | None:
    def take(words: str) -> str | None:
        found = phrase.take(rf"(?:common |the same )?(?:{words})s?(?: parameters?)? ({QUANTITY})")
        return found and phrase.parameter(found[1])

    law = _LAWS[which]
    if which in ("normal", "gaussian"):
        if not (re.search(moments.MEAN, phrase.words) and re.search(moments.SPREAD, phrase.words)):
            return None
        return f"{law}({moments.take_mean(phrase)}, {moments.take_spread(phrase)})"
    trials = rf"({QUANTITY}) trials and (?:success )?probability ({QUANTITY})"
    if which == "binomial" and (found := phrase.take(trials)):
        return f"{law}({phrase.value(found[1])}, {phrase.value(found[2])})"
    if which in ("exponential", "gamma"):
        shape = [take("shape")] if which == "gamma" else []
        scale = take("scale" if shape else "scale|mean")
        values = [*shape, rf"\frac{{1}}{{{scale}}}" if scale else take("rate")]
        if None not in values:
            return f"{law}({', '.join(map(str, values))})"
    kinds = "parameters?|probabilit(?:y|ies)|rates?"
    kinds += "|means?" * (which in ("bernoulli", "poisson"))
    phrase.take(r"(?:equals?|is|equal to) (?:1|one)(?= with [a-z ]*probability)")
    if found := phrase.take(rf"(?:success )?(?:{kinds}) ({VALUE})(?: and ({VALUE}))?"):
        return f"{law}({', '.join(phrase.value(mark) for mark in found.groups() if mark)})"
    earlier = (e.law.text for e in reversed(phrase.knowledge.entries.values()) if e.law)
    same = next((text for text in earlier if text.startswith(law)), None)
    return same if same and phrase.take(rf"same (?:{kinds})") else None


def _jointly_gaussian(phrase: Phrase) -> None:
    """Two numbers, with their means, variances and correlation."""
    entry, words = phrase.entry, phrase.words
    complete = all(re.search(p, words) for p in (moments.MEAN, moments.SPREAD, moments.CORRELATION))
    standard = re.search("standard (?:bivariate )?(?:normal|gaussian)", words)
    standard = standard and re.search(moments.CORRELATION, words)
    if len(phrase.together) != 2:
        return
    if not (complete or standard) or entry.size:
        _await_covariance(phrase)
        return
    if not phrase.take(r"(?:jointly|bivariate) (?:standard )?(?:normal|gaussian)s?(?:ly)?"):
        return
    phrase.take("distributed|random")
    mean, entry.spread = moments.take_mean(phrase) or "0", moments.take_spread(phrase) or "1"
    covariance = moments.take_covariance(phrase)
    if covariance is None:
        entry.mean = mean
        return
    other = phrase.knowledge.entry(phrase.earlier[0], phrase.place)
    first = Gaussian(other.name, other.mean, other.spread)
    give_joint_law(phrase.telling, first, Gaussian(phrase.name, mean, entry.spread), covariance)


def _await_covariance(phrase: Phrase) -> None:
    """A display may go on to give it in blocks."""
    if re.search("jointly (?:normal|gaussian)", phrase.words) and (
        mean := moments.take_mean(phrase)
    ):
        waiting = phrase.knowledge.gaussians if phrase.earlier else []
        phrase.knowledge.gaussians = [*waiting, (phrase.name, mean)]
