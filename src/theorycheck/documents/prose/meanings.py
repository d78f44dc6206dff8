"""Descriptions that amount to a definition: "the ith row of X", "the minimiser of J"."""

from __future__ import annotations

import re

from theorycheck.documents.prose.english import VALUE
from theorycheck.documents.prose.formulas import Mention, Name, Target, names_in
from theorycheck.documents.prose.knowledge import Entry
from theorycheck.documents.prose.phrases import Phrase
from theorycheck.latex.respelling import renamed, tokens_of, written

_ITH = r"(?:the |its )?(?:⟦\w+⟧ ?-?(?:th)? |[ijk] ?th )?"

_ONES = r"(?<=matrix )(?:of|with) (?:all )?ones(?! [a-z])|all ones(?= +(?:~ +)?matrix)"
_DIAGONAL = (
    r"(?<!zero )(?<!vanishing )(?<!unit )(?<!the )(?<!its )(?<!block )(?<!off )(?<!positive )"
    r"diagonal(?! entr| elem| of)|(?<=the )diagonal(?= matri)|(?<=positive )diagonal(?= matri)"
)


def parts(phrase: Phrase) -> None:
    """Rows, columns and eigenvalues of a matrix, named from either side."""
    name, telling = phrase.name, phrase.telling
    slices = {"row": "_{#:}", "column": "_{:#}", "diagonal": "_{##}"}
    parts = "row|column|diagonal|entry|entrie|component|coordinate|element"
    if name.is_member:
        whole = r"(?:the )?(?:[a-z]+ ){0,2}(⟦n\d+⟧)"
        pattern = rf"{_ITH}({parts})s?(?: \w+)? of {whole}"
        if phrase.entry.definition is None and (found := phrase.take(pattern)):
            array = telling.sentence.mentioned(found[2])[0].names[0]
            _shape_by_parts(phrase, array, phrase.entry, found[1])
            telling.name_parts(name, array, slices.get(found[1], "_#"))
        return
    if phrase.entry.kind != "vector" and phrase.take(_DIAGONAL):
        phrase.entry.is_diagonal = True
        phrase.entry.opaque = phrase.place if len(set(phrase.entry.size)) > 1 else None
        phrase.entry.kind = "matrix" if phrase.entry.space else "square"
    while found := phrase.take(r"(largest|smallest) (eigenvalue|singular value) (⟦[nr]\d+⟧)"):
        for extreme in telling.sentence.mentioned(found[3])[0].names:
            end = "max" if found[1] == "largest" else "min"
            _define(phrase, extreme, rf"{_operator(found[2])}_{{\{end}}}({name.text})")
    verb = r"(?: that)?(?: is| are| equal to| given by)?(?: the)?(?: [a-z]+s)?"
    listing = rf"{_ITH}({parts}|eigenvalue|singular value)s?(?: entries| elements)?{verb} ({VALUE})"
    if found := phrase.take(listing):
        mention = telling.sentence.mentioned(found[2])[0]
        first = next(iter(mention.names or names_in(mention.tokens)), name)
        member = Name.member(first.stem.rstrip("'"))
        if found[1].startswith(("entr", "elem")):  # "positive" may still need its noun
            phrase.words = found.string.replace(found[2], "~")
        is_a_row = found[1] == "row" and re.fullmatch(r"\S+_i\^\{?(?:T|\\top)\}?", mention.text)
        if not (mention.names or is_a_row):
            _by_its_entries(phrase, mention)
        elif first.is_matrix_entry:
            telling.name_entries(first, name)
        elif not first.is_member or (member.stem == name.stem and found[1] in slices):
            phrase.not_understood()
        elif "value" in found[1]:
            _spectrum(phrase, member, found[1], name.text, mention)
        elif member.stem != name.stem:
            family = phrase.knowledge.entry(first if first.count else member, phrase.place)
            _shape_by_parts(phrase, name, family, found[1])
            part = "_{##}" if phrase.entry.is_diagonal else slices.get(found[1], "_#")
            telling.name_parts(member, name, part)


def _by_its_entries(phrase: Phrase, formula: Mention) -> None:
    """A vector or a diagonal matrix whose entries are a formula in i."""
    members = [name for name in names_in(formula.tokens) if name.lower == "i"]
    counts = {entry.count for entry in phrase.knowledge.reach(members) if entry.count}
    if len(counts) != 1 or not (phrase.entry.is_diagonal or "vector" in phrase.original):
        phrase.not_understood()
        return
    table = rf"[{formula.text}]_{{i \le {counts.pop()}}}"
    diagonal, phrase.entry.is_diagonal = phrase.entry.is_diagonal, False
    _define(phrase, phrase.name, rf"\operatorname{{diag}}({table})" if diagonal else table)


def _shape_by_parts(phrase: Phrase, whole: Name, family: Entry, part: str) -> None:
    size, count = family.size, family.count
    if phrase.knowledge.entry(whole, phrase.place).space is None and size and count:
        phrase.telling.shape(
            whole, [count, *size] if part == "row" else [*size, count], phrase.place
        )


def _spectrum(phrase: Phrase, member: Name, which: str, matrix: str, mention: Mention) -> None:
    words = phrase.telling.sentence.words
    _define(phrase, Name.member(member.stem), f"{_operator(which)}_i({matrix})")
    rising = r"\le" in mention.signs or re.search("(?<!non)increasing|nonzero", words)
    phrase.knowledge.entry(member, phrase.place).opaque = phrase.place if rising else None


def meaning(phrase: Phrase) -> None:
    """Descriptions that amount to a definition."""
    name = phrase.name
    if phrase.entry.definition is not None and phrase.telling.is_new(phrase.entry):
        return
    if phrase.entry.definition is not None and phrase.entry.section == phrase.knowledge.section:
        return
    phrase.take(r"(?:eigen ?|eigenvalue |spectral |singular value )decomposition(?= ⟦r)")
    spectrum = r"(eigenvalue|singular value)s? of (⟦[ne]\d+⟧)"
    if found := phrase.take(r"(?:logistic )?sigmoid(?: function)?|logistic function"):
        _define(phrase, name, r"\frac{1}{1 + \exp(-\check{z})}", (Name(r"\check{z}"),))
        phrase.knowledge.entry(Name(r"\check{z}"), phrase.place).kind = "scalar"
    elif found := phrase.take(rf"(largest|maximum|top|smallest|minimum) {spectrum}"):
        end = "min" if found[1] in ("smallest", "minimum") else "max"
        if name.lower not in (r"\mathrm{max}", r"\mathrm{min}") or not phrase.found.parameters:
            _define(phrase, name, rf"{_operator(found[2])}_{{\{end}}}({phrase.value(found[3])})")
        else:
            del phrase.knowledge.entries[name.key]
            phrase.words = ""
    elif name.is_member and not phrase.found.parameters and (found := phrase.take(spectrum)):
        _spectrum(phrase, name, found[1], phrase.value(found[2]), phrase.mention)
    elif found := phrase.take(r"(min|max)imiz(?:er of|es|ing) (?:the [a-z]+ )?(⟦n\d+⟧)"):
        function = phrase.telling.sentence.mentioned(found[2])[0].names[0]
        if not re.search(r"\b(?:over|subject|among|on)\b", phrase.words):
            _optimum(phrase, found[1], phrase.knowledge.find(function))
    elif found := phrase.take(
        r"(min|max)imiz(?:er of|es|ing) (⟦e\d+⟧)(?! ?(?:over|subject|among|on)\b)"
    ):
        _optimum_of(phrase, found[1], phrase.telling.sentence.mentioned(found[2])[0])
    elif len(size := phrase.entry.size) == 2 and phrase.take(_ONES):
        _define(phrase, name, rf"\mathbf{{1}}_{{{size[0]}}} \mathbf{{1}}_{{{size[1]}}}^\top")
    elif found := phrase.take(r"(left|right) inverse of (⟦n\d+⟧)"):
        factors = ["#", phrase.value(found[2])]
        phrase.state(" ".join(factors if found[1] == "left" else factors[::-1]) + " = I")
    elif found := phrase.take(r"its (?:unique |global )?(min|max)imizer"):
        _optimum(phrase, found[1], phrase.knowledge.latest_function())


def _optimum_of(phrase: Phrase, aim: str, objective: Mention) -> None:
    """The variable is the name itself, or the name without its star or hat."""
    name, written_in = phrase.name, names_in(objective.tokens)
    variable = next((n for n in written_in if n.letter == name.letter and not n.lower), None)
    if variable is None or variable.text != variable.letter:
        phrase.not_understood()
        return
    own = rf"\breve{{{name.letter}}}"
    known = phrase.knowledge.find(variable)
    space = known.space.text if known and known.space else r"\mathbb{R}"
    body = written(renamed(objective.tokens, {variable.text: own}))
    _define(phrase, name, rf"\operatorname*{{arg{aim}}}_{{{own} \in {space}}} {body}")


def _optimum(phrase: Phrase, aim: str, function: Entry | None) -> None:
    if function is not None and len(function.parameters) == 1:
        w = function.parameters[0].text
        objective = f"{function.name.text}({w})"
        _define(phrase, phrase.name, rf"\operatorname*{{arg{aim}}}_{{{w}}} {objective}")
        return
    facts = (fact.said for fact in phrase.knowledge.facts if fact.sure)
    if (
        function
        and function.space
        and aim == "min"
        and any("convex" in said.text and said.names[:1] == (function.name,) for said in facts)
    ):
        size = re.findall(r"\^\{?(\w)", function.space.text)
        phrase.telling.shape(phrase.name, size, phrase.place)
        phrase.state(rf"\nabla {function.name.text}(#) = 0")
    else:
        phrase.not_understood()


def _define(phrase: Phrase, name: Name, body: str, parameters: tuple[Name, ...] = ()) -> None:
    name = Name(name.stem, "i", marked=name.text) if name.count else name
    phrase.telling.define(Target(name, parameters), tokens_of(body), phrase.place)


def _operator(words: str) -> str:
    return r"\operatorname{eig}" if words == "eigenvalue" else r"\operatorname{sv}"
