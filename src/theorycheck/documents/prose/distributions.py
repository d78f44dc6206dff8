"""Giving a symbol a named law. What a directive cannot declare is built from parts that it can."""

from __future__ import annotations

import re
from typing import NamedTuple

from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import INDICES, Name, Target, names_in, plain_name
from theorycheck.documents.prose.knowledge import Entry, Said
from theorycheck.documents.prose.sentences import Sentence
from theorycheck.documents.prose.telling import Telling
from theorycheck.latex.groups import split
from theorycheck.latex.respelling import tokens_of, written
from theorycheck.latex.source import Tokens


class Gaussian(NamedTuple):
    name: Name
    mean: str
    spread: str


def root(variance: str) -> str:
    """The standard deviation."""
    square = variance.endswith("^2") and plain_name(tokens_of(variance[:-2]))
    return variance[:-2] if square else "1" if variance == "1" else rf"\sqrt{{{variance}}}"


def give_law(telling: Telling, name: Name, law: str, settled: bool = False) -> None:
    """Unless it is `settled`, the sentence may give the parameters another meaning."""
    knowledge, place = telling.knowledge, telling.place
    law, doubtful = (law, False) if settled else _in_our_convention(law, telling.sentence.words)
    parameters = names_in(tokens_of(law)[1:])
    old = knowledge.entries.get(name.stem if name.is_matrix_entry else name.key)
    if (old and old.directives) or telling.negated or name in parameters or _keeps(old, telling):
        return
    if name.is_matrix_entry and old is None:
        name = Name(name.stem)
        knowledge.entry(name, place).kind = "matrix"
    whole = knowledge.entries.get(name.stem) if name.is_member and old is None else None
    vector = whole is not None and whole.kind == "vector" and whole.is_free and not whole.law
    entry = old or (whole if whole and vector else knowledge.entry(name, place))
    if old is not None and not telling.is_new(old):
        knowledge.release(old, cleanly=not old.random)
    entry.law, entry.definition, entry.random = Said.of(law, place), None, ""
    entry.introduced, entry.opaque, entry.described = True, None, None
    entry.section = knowledge.section
    for parameter in parameters:
        new = not parameter.may_be_built_in and not knowledge.find(parameter)
        if new and parameter.text not in INDICES[:2]:
            knowledge.entry(parameter, place).introduced = True
    if counted := re.match(r"\\mathrm\{Bin\w*\}\(([^,]+),|\\chi\S*_(\S+)", law):
        telling.sizes(counted[1] or counted[2])
    if re.search(r"\b(?:truncated|censored|folded|complex)\b", telling.sentence.words):
        entry.opaque = place
    elif doubtful and re.search("Exp|Gamma", law):
        telling.doubt([name])
    else:
        entry.is_suspect = doubtful


def _keeps(old: Entry | None, telling: Telling) -> bool:
    """Whether the text only makes a claim about a symbol that has its meaning already."""
    if old is None or telling.is_new(old) or not (old.definition or old.law):
        return False
    supposed = telling.mood in (Mood.LET, Mood.ASSUME, Mood.IF)
    return not supposed and (old.section == telling.knowledge.section or telling.mood is Mood.SO)


def give_joint_law(telling: Telling, first: Gaussian, second: Gaussian, covariance: str) -> None:
    """The first is its regression on the second, plus a remainder that is independent of it."""
    knowledge, place = telling.knowledge, telling.place
    give_law(telling, second.name, rf"\mathcal{{N}}({second.mean}, {second.spread})", True)
    gain = f"({covariance}) ({second.spread})^{{-1}}"
    rest = knowledge.entry(Name(rf"\breve{{{first.name.letter}}}"), place)
    rest.law = Said.of(rf"\mathcal{{N}}(0, {first.spread} - {gain} ({covariance})^\top)", place)
    rest.introduced = True
    centred = second.name.text + f" - ({second.mean})" * (not _is_zero(second.mean))
    body = f"{gain} ({centred}) + {rest.name.text}" + f" + {first.mean}" * (
        not _is_zero(first.mean)
    )
    entry = telling.define(Target(first.name), tokens_of(body), place)
    knowledge.settle(second.name)
    if first.name.is_bold or entry.size:
        telling.state(rf"{first.spread} \succeq 0")
        telling.state(rf"{second.spread} \succ 0")


def _is_zero(text: str) -> bool:
    return bool(re.fullmatch(r"0|\\\w+\{0\}", text))


def _in_our_convention(law: str, words: str) -> tuple[str, bool]:
    """With a rate or a variance as its last parameter, and whether that is only a guess."""
    found = re.fullmatch(r"(.*?\((?:.*, )?)([^,]*)\)", law)
    if found and re.match(r"\\mathrm\{(?:Gamma|Exp)", law) and not re.search(r"\brate\b", words):
        if re.search(r"\bscale\b" + r"|\b(?:with|the) mean\b" * ("Exp" in law), words):
            return rf"{found[1]}\frac{{1}}{{{found[2]}}})", False
        return law, found[2] != "1"
    if "Lap" in law and re.search("standard deviation|variance", words):
        return law, True
    if found and re.match(r"\S*N\}?\([^^]*$", law):
        other = (
            re.search(r"standard deviation|precision|\b(?:sd|std)\b", words)
            or found[2] == r"\sigma"
        )
        return law, bool(other) and found[2] != "1"
    return law, False


def geometric(sentence: Sentence) -> str | None:
    """The name of the law, if the sentence says where it starts."""
    said = " ".join([sentence.words, *(mention.text for mention in sentence.mentions)])
    from_zero = re.search(r"\bfailures before|\b0, 1, (?:2|\\dots)", said)
    from_one = re.search(
        r"up to and including|(?<!0, )\b1, 2, (?:3|\\dots)"
        r"|number of (?:trials|tosses|flips|attempts|draws) (?:until|needed)",
        said,
    )
    if bool(from_zero) == bool(from_one):
        return None
    return r"\mathrm{Geometric}" + "_0" * bool(from_zero)


def settled_image(law: Tokens, sentence: Sentence) -> str | None:
    """A law whose parameters books write in several ways, if it is plain which way is meant."""
    parameters = [written(part) for part in split(law[-1].inside, ",")]
    name = law[0].word
    if name.startswith("Geo") and len(law) == 2:
        start = geometric(sentence)
        return start and f"{start}({', '.join(parameters)})"
    if name == "Pareto" and parameters.count(r"\alpha") == 1 and "lomax" not in sentence.words:
        parameters.remove(r"\alpha")
        is_least = re.fullmatch(r"x_(?:m|0|\{.*min.*)", parameters[0]) if parameters else None
        return rf"\mathrm{{Pareto}}({parameters[0]}, \alpha)" if is_least else None
    return written(law) if name.startswith("Log") and parameters[-1].endswith("^2") else None
