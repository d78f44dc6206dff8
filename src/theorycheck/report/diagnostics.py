"""One result as lines of text, in the manner of a compiler's diagnostics."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from theorycheck.claims import (
    Counterexample,
    Place,
    Proof,
    Result,
    Search,
    Step,
    Test,
    Unreadable,
    Verdict,
)
from theorycheck.claims.evidence import Shown
from theorycheck.report.characters import fitted, width, with_greek

Line = list[tuple[str, str]]
"""Pieces of text, each with its style."""

COLOURS = {
    Verdict.PROVED: "green",
    Verdict.SUPPORTED: "cyan",
    Verdict.REFUTED: "bold red",
    Verdict.ILL_FORMED: "bold red",
    Verdict.UNDECIDED: "bold yellow",
    Verdict.UNREAD: "bold yellow",
}

EXCERPT = 100
"""The most characters of a source line to show."""
MATRIX = 8
"""The most rows, and columns, of a matrix to show."""


class Detail(NamedTuple):
    explain: bool = False
    quiet: bool = False
    reproduce: str | None = None
    """A library, as in `reproduce.LIBRARIES`."""


def diagnostic(
    step: Step | Unreadable, result: Result, detail: Detail, encoding: str = "utf-8"
) -> list[Line]:
    if result.verdict.holds and detail.quiet:
        return []
    lines = _Layout(detail, encoding).lines(step, result)
    return [[(fitted(text, encoding), style) for text, style in line] for line in lines]


def closing_count(verdicts: Iterable[Verdict]) -> Line:
    counts = Counter(verdicts)
    if not counts:
        return [("no steps to check", COLOURS[Verdict.UNDECIDED])]
    line = [(counted(counts.total(), "step"), "bold")]
    for verdict in Verdict:
        if verdict in counts:
            separator = ": " if len(line) == 1 else ", "
            line += [(separator, ""), (f"{counts[verdict]} {verdict}", COLOURS[verdict])]
    return line


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def located(place: Place) -> str:
    cell = "" if place.cell is None else f"cell {place.cell}:"
    return f"{place.file}:{cell}{place.line}:{place.column}: "


def _premises(step: Step | Unreadable) -> Iterator[str]:
    for premise in step.inferred.premises if step.inferred else ():
        place = premise.place
        elsewhere = place and step.place and place.file != step.place.file
        origin = f"{place} of {place.file}" if place and elsewhere else place or "from its use"
        yield f"{premise.directive}   ({origin})"


def _field(label: str, texts: Iterable[str]) -> Iterator[Line]:
    for text in texts:
        yield [(f"  {label:>14}  ", "dim"), (text, "")]
        label = ""


def test_account(test: Test) -> Iterator[str]:
    yield f"{test.method}: {counted(test.draws, 'draw')}, {counted(test.instances, 'instance')}"
    risk = "asymptotic only" if test.error_rate is None else f"error rate {test.error_rate:.2g}"
    yield f"relative tolerance {test.tolerance:.2g}, {risk}"
    if test.detail:
        yield test.detail


def search_account(search: Search) -> Iterator[str]:
    sizes = f", with dimensions up to {search.largest_dimension}" * (search.largest_dimension > 0)
    yield counted(search.instances, "instance") + sizes
    if search.rigorous:
        yield f"{search.rigorous:,} of them also in exact or ball arithmetic"


def _additions(result: Result) -> Iterator[Line]:
    for found in result.suggestions:
        edit = found.edit.replace("$", "")
        yield from _field("repair", [f"holds {edit} ({found.verdict})", found.statement.latex()])
    if (best := result.best_constant) is not None:
        sizes = ", ".join(f"{with_greek(name)} = {size}" for name, size in best.sizes.items())
        bound = f"needs {best.name} {'≥' if best.at_least else '≤'} {best.value:.5g}"
        lines = [best.statement.latex(), f"{bound} (found in floats{f' at {sizes}' * bool(sizes)})"]
        lines += ["it drifts with size or scale, so there may be none"] * best.drifting
        yield from _field("best constant", lines)
    yield from _field("holds without", (hypothesis.latex() for hypothesis in result.unused or ()))


class _Layout(NamedTuple):
    """Alignment depends on what the terminal's encoding makes of each character."""

    detail: Detail
    encoding: str

    def lines(self, step: Step | Unreadable, result: Result) -> Iterator[Line]:
        colour = COLOURS[result.verdict]
        where = located(step.place) if step.place else ""
        yield [(where, "bold"), (result.verdict.value, colour), (f": {result.reason}", "")]
        if result.verdict.holds and not self.detail.explain:
            yield from _additions(result)
            return
        if isinstance(step, Unreadable):
            yield from self._trouble(step, colour)
        else:
            if step.place:
                yield from self._excerpt(step.place, colour)
            yield from _field("read as", [step.claim.statement.latex()])
            yield from self._evidence(step, result)
        yield from _additions(result)
        yield from _field("context", _premises(step))
        yield []

    def _trouble(self, step: Unreadable, colour: str) -> Iterator[Line]:
        fault = step.fault or step.place
        if (fault.file, fault.line) != (step.place.file, step.place.line):
            yield from self._excerpt(step.place, "dim")
            yield [(located(fault), "bold"), ("the trouble is here", "")]
        yield from self._excerpt(fault, colour)

    def _excerpt(self, place: Place, colour: str) -> Iterator[Line]:
        """The source line, cut around the place if it is long, and carets under the place."""
        source, start = place.source.rstrip(), place.column - 1
        if not source:
            return
        first = max(0, min(start - EXCERPT // 2, len(source) - EXCERPT))
        last = first + EXCERPT
        before = "..." * (first > 0) + source[first:start]
        marked = source[start : min(start + place.width, last)]
        shown = before + source[start:last] + "..." * (last < len(source))
        number = f"{place.line:>5}"
        yield [(f"{number} | ", "dim"), (shown, "")]
        carets = " " * self._width(before) + "^" * max(self._width(marked), 1)
        yield [(" " * len(number) + " | ", "dim"), (carets, colour)]

    def _width(self, text: str) -> int:
        return width(fitted(text, self.encoding))

    def _evidence(self, step: Step, result: Result) -> Iterator[Line]:
        match evidence := result.evidence:
            case Proof():
                yield from _field("proof" if result.verdict.holds else "disproof", evidence.account)
                yield from _field("defined where", (term.latex() for term in evidence.where))
                yield from _field("taken on trust", evidence.given)
            case Counterexample():
                yield from self._counterexample(evidence)
                if self.detail.reproduce:
                    yield from _program(step, evidence, self.detail.reproduce)
            case Search():
                yield from _field("searched", search_account(evidence))
            case Test():
                yield from _field("test", test_account(evidence))

    def _counterexample(self, found: Counterexample) -> Iterator[Line]:
        if found.claim is not None:
            yield from _field("evaluated as", [found.claim.latex()])
        yield from _field("counterexample", self._assignments(found.values))
        yield from _field("which gives", self._assignments(found.derived))
        yield from _field("left side", self._value(found.left))
        yield from _field("right side", self._value(found.right))
        yield from _field("certified by", [found.certified_by])
        if found.test:
            yield from _field("test", test_account(found.test))
        yield from _field("note", found.notes)

    def _assignments(self, values: dict[str, Shown]) -> Iterator[str]:
        """The dimensions on one line, then one symbol to a line."""
        sizes = [f"{with_greek(name)} = {v}" for name, v in values.items() if isinstance(v, int)]
        if sizes:
            yield ", ".join(sizes)
        for name, value in values.items():
            if not isinstance(value, int):
                head = f"{with_greek(name)} = "
                for row in self._value(value):
                    yield head + row
                    head = " " * self._width(head)

    def _value(self, value: Shown) -> list[str]:
        if not isinstance(value, list):
            return [str(value)]
        rows, cols = len(value), len(value[0])
        if cols == 1 and 1 < rows <= 2 * MATRIX:
            return [f"({', '.join(entry for (entry,) in value)})"]
        cells = [row[:MATRIX] + ["..."] * (cols > MATRIX) for row in value[:MATRIX]]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = [f"[ {'  '.join(map(str.rjust, row, widths))} ]" for row in cells]
        if max(rows, cols) > MATRIX:
            lines.append(f"(a corner of a {rows}×{cols} matrix; --json has all of it)")
        return lines


def _program(step: Step, found: Counterexample, library: str) -> Iterator[Line]:
    from theorycheck.report import reproduce

    try:
        program = reproduce.program(step.claim, found, library)
    except reproduce.NoProgram as error:
        yield from _field("no program", [str(error)])
        return
    # Not indented, so that it can be pasted as it stands.
    yield []
    yield from ([(line, "")] for line in program.splitlines())
