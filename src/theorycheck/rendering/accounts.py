"""What stands behind a verdict, as labelled lines of prose."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

from theorycheck.api import Line
from theorycheck.claims import (
    Counterexample,
    Premise,
    Proof,
    Result,
    Search,
    Step,
    Suggestion,
    Test,
    Verdict,
)
from theorycheck.claims.evidence import Shown
from theorycheck.rendering.blocks import Maths, Prose
from theorycheck.rendering.formulas import polished, written
from theorycheck.rendering.prose import formulas, joined, prose
from theorycheck.report import diagnostics
from theorycheck.report.terminal import plain_text

MEANINGS = {
    Verdict.PROVED: "a symbolic argument covers every allowed value and dimension",
    Verdict.SUPPORTED: "not proved, but a search or a statistical test found nothing against it",
    Verdict.REFUTED: "false, by a certified counterexample, a disproof or a finite-sample test",
    Verdict.ILL_FORMED: "the shapes do not fit",
    Verdict.UNDECIDED: "nothing is known",
    Verdict.UNREAD: "the notation was not understood",
}
MATRIX = 6
"""The most rows, and columns, of a matrix to show."""

_NAMES_A_TERM = re.compile(r"(the (?:hypothesis|earlier step|existence of|statement) )(.*)")
# A run of words that each have a command, a script, or no two letters together.
_WORD = r"(?:\S*[\\^_]\S*?|(?!a |\S*×)(?:[^\sA-Za-z]|[A-Za-z](?![A-Za-z]))+?)"
_HAS_MARKUP = re.compile(r"\\|(?<![A-Za-z]{2})[_^]")
_QUOTED = re.compile(rf"(?<!\S)({_WORD}(?: {_WORD})*)(?=[:;,]?(?: |$))")
_NUMBER = re.compile(
    r"(?P<near>≈?)(?P<sign>-?)(?P<digits>[\d.]+|inf)(?:/(?P<under>\d+)|e\+?(?P<power>-?\d+))?"
)

Field = tuple[str, Prose]


def count(results: Mapping[Line, Result]) -> str:
    """Pitfalls are left out."""
    claimed = (result.verdict for line, result in results.items() if line.expected == "holds")
    return plain_text([diagnostics.closing_count(claimed)]).strip()


def meanings(results: Mapping[Line, Result]) -> dict[Verdict, str]:
    """Of the verdicts that occur."""
    found = {result.verdict for result in results.values()}
    return {verdict: meaning for verdict, meaning in MEANINGS.items() if verdict in found}


def _number(text: str) -> str | None:
    if not (parts := _NUMBER.fullmatch(text)):
        return None
    digits = parts["digits"].replace("inf", r"\infty")
    if parts["under"]:
        digits = f"{digits}/{parts['under']}"
    elif parts["power"]:
        digits += rf" \cdot 10^{{{int(parts['power'])}}}"
    return parts["sign"] + digits


def _array(rows: list[list[str]]) -> str:
    def entries(row: list[str]) -> list[str]:
        shown = [_number(entry) or rf"\text{{{entry}}}" for entry in row[:MATRIX]]
        return shown + [r"\dots"] * (len(row) > MATRIX)

    if len(rows[0]) == 1:
        column = ", ".join(entries([entry for (entry,) in rows]))
        return column if len(rows) == 1 else rf"({column})^\top"
    lines = [" & ".join(entries(row)) for row in rows[:MATRIX]] + [r"\dots"] * (len(rows) > MATRIX)
    return r"\begin{pmatrix} " + r" \\ ".join(lines) + r" \end{pmatrix}"


def _law(names: list[str], atoms: list[list[str]]) -> Prose:
    """A table whose last column is the probability."""

    def together(cells: list[str]) -> str:
        return cells[0] if len(cells) == 1 else f"({', '.join(cells)})"

    each: list[Prose] = [
        [Maths(together(values)), " with probability ", Maths(chance)]
        for *values, chance in atoms[: 2 * MATRIX]
    ]
    each += [["and so on"]] * (len(atoms) > len(each))
    return [Maths(together(names)), " is ", *joined(each, ", ")]


def _value(value: Shown, name: str = "") -> Prose:
    if isinstance(value, list) and value[0][-1] == "probability":
        return _law(value[0][:-1], value[1:])
    formula = _array(value) if isinstance(value, list) else _number(str(value))
    if formula is None:  # a law or a function, which is described in words
        return [Maths(name), f": {value}"] if name else [str(value)]
    sign = r"\approx" if "≈" in str(value) else "=" * bool(name)
    return [Maths(f"{name} {sign} {formula}".strip())]


def _named(names: Iterable[str]) -> Prose:
    def one(name: str) -> Prose:
        found = _NAMES_A_TERM.fullmatch(name)
        return [found[1], Maths(polished(found[2]))] if found else prose(name)

    return joined(map(one, names), "; ")


def _counterexample(found: Counterexample) -> Iterator[Field]:
    yield "counterexample", joined((_value(v, name) for name, v in found.values.items()), ", ")
    yield (
        "which gives",
        joined(
            (_value(v, name or r"\operatorname{argmin}") for name, v in found.derived.items()), ", "
        ),
    )
    yield "left side", _value(found.left)
    yield "right side", _value(found.right)
    yield "certified by", [found.certified_by]
    if found.test:
        yield "test", ["; ".join(diagnostics.test_account(found.test))]
    yield "note", joined(([note] for note in found.notes), "; ")


def _evidence(result: Result) -> Iterator[Field]:
    match evidence := result.evidence:
        case Proof(account, where, given):
            yield "proof" if result.verdict.holds else "disproof", _named(account)
            yield "defined where", formulas([*map(written, where)]) if where else ()
            yield "taken on trust", _named(given)
        case Counterexample():
            yield from _counterexample(evidence)
        case Search():
            yield "searched", ["; ".join(diagnostics.search_account(evidence))]
        case Test():
            yield "test", ["; ".join(diagnostics.test_account(evidence))]


def reason(result: Result) -> Prose:
    """With the terms that it quotes typeset. The reason for an unread step is about spelling."""
    if result.verdict is Verdict.UNREAD:
        return [result.reason]
    pieces = _QUOTED.split(result.reason)
    is_term = [k % 2 and _HAS_MARKUP.search(piece) for k, piece in enumerate(pieces)]
    return [Maths(x) if term else x for x, term in zip(pieces, is_term, strict=True)]


def _repair(suggestion: Suggestion) -> Prose:
    repaired = Maths(written(suggestion.statement))
    return ["it holds ", *prose(suggestion.edit), ": ", repaired, f" ({suggestion.verdict})"]


def evidence(result: Result) -> list[Field]:
    """The one-line reason stands in where the evidence does not say it all."""
    fields = [(label, said) for label, said in _evidence(result) if said and said != [""]]
    repairs = [("repair", _repair(suggestion)) for suggestion in result.suggestions]
    complete = isinstance(result.evidence, Counterexample) or result.verdict is Verdict.PROVED
    head = [] if complete and fields else [(result.verdict.value, reason(result))]
    return [*head, *fields, *repairs]


def _premise(premise: Premise) -> Prose:
    verb, _, formula = premise.directive.partition(" ")
    return [f"{verb} ", Maths(formula), f" ({premise.place or 'guessed'})"]


def context(line: Line) -> Iterator[Field]:
    """What a step was checked under, and for a document, where that came from."""
    step = line.step
    if isinstance(step, Step) and (bearing := step.claim.split()[0].hypotheses):
        yield "hypotheses", formulas([*map(written, bearing)])
    if step.inferred and step.inferred.premises:
        yield "inferred", joined(map(_premise, step.inferred.premises), "; ")
    if not isinstance(step, Step) and step.remedy:
        yield "to mend it", [step.remedy]
