"""A derivation as sentences, displays and numbered statements."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from theorycheck import terms as T
from theorycheck.api import Chain, Derivation, Fact, Line, Simulation, parts
from theorycheck.api.derivation import Part
from theorycheck.api.lemmas import continues
from theorycheck.claims import Result, Step
from theorycheck.rendering import declarations
from theorycheck.rendering.blocks import (
    Block,
    Formula,
    Group,
    Maths,
    Paragraph,
    Prose,
    Reference,
    Section,
    Statement,
    Steps,
)
from theorycheck.rendering.formulas import width, written
from theorycheck.rendering.prose import formulas, joined, listed, prose, slug
from theorycheck.terms import Term

INLINE = 17
"""The widest formula to set within a sentence, in ems."""


def _needs_a_display(latex: str) -> bool:
    tall = latex.count(r"\frac") > 1 or any(x in latex for x in ("argmin", "{cases}", r"\int"))
    return tall or width(latex) > INLINE


def sentence(opening: Prose, items: Sequence[str], closing: str = ".") -> Iterator[Block]:
    """A list of formulas after some words. The large ones are displayed."""
    runs = [(large, list(run)) for large, run in groupby(items, _needs_a_display)]
    for k, (large, run) in enumerate(runs):
        end = closing if k == len(runs) - 1 else ","
        if large:
            yield Paragraph(opening)
            yield from (Formula(latex + ",") for latex in run[:-1])
            yield Formula(run[-1] + end)
            opening = ["and "]
        elif k == len(runs) - 1:
            yield Paragraph([*opening, *formulas(run), end])
        else:
            opening = [*opening, *joined(([Maths(x)] for x in run), ", "), " and "]


def flowing(blocks: Iterable[Block]) -> Iterator[Block]:
    """Neighbouring sentences as one paragraph."""
    for is_text, run in groupby(blocks, lambda block: isinstance(block, Paragraph)):
        each: list[Any] = list(run)
        yield from [Paragraph(joined((p.prose for p in each), " "))] if is_text else each


def chains(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Runs of steps that can share one display."""
    run: list[Line] = []
    for line in lines:
        if run and not (continues(run[-1], line) and _hypotheses(run[-1]) == _hypotheses(line)):
            yield run
            run = []
        run.append(line)
    yield from [run] if run else []


def _hypotheses(line: Line) -> tuple[Term, ...]:
    return line.step.claim.hypotheses if isinstance(line.step, Step) else ()


def _grid(simulation: Simulation) -> Paragraph:
    """Its parameters are Python's names, and so they are set as words."""
    points = simulation.points
    values = {name: dict.fromkeys(str(point.get(name)) for point in points) for name in points[0]}
    at = "; ".join(f"{name} = {', '.join(each)}" for name, each in values.items())
    return Paragraph([f"By simulation, at {at}:" if at else "By simulation:"])


def _key(fact: Fact) -> tuple[Derivation | Term, str]:
    """A result keeps its source when it is restated. Two citations may have one name."""
    return fact.statement if fact.source is None else fact.source, fact.name


def _is_context(part: Part) -> bool:
    lasting = isinstance(part, parts.Assumption) and part.scope == "onwards"
    return lasting or isinstance(part, parts.Declaration | parts.Definition)


def _context(run: Sequence[Any]) -> Iterator[Block]:
    for kind, group in groupby(run, type):
        alike = list(group)
        if kind is parts.Declaration:
            symbols = [symbol for part in alike for symbol in part.symbols]
            conditions = [condition for part in alike for condition in part.conditions]
            implied = [declarations.positivity(symbol) for symbol in symbols]
            others = [written(c) for c in conditions if c not in implied]
            drawn = [s for s in symbols if T.has_named_law(s)]
            apart = len(drawn) > 1 or any(s.args[0].op is T.IID for s in drawn)
            items = declarations.introduced(symbols, conditions) + others
            yield from sentence(["Let "], items, ", all draws independent." if apart else ".")
        elif kind is parts.Definition:
            yield from sentence(["Define "], declarations.introduced([p.name for p in alike], ()))
        else:
            for given, together in groupby(alike, lambda part: part.given):
                words = ["By ", *prose(given), ", we may take "] if given else ["Assume "]
                yield from sentence(
                    words, [written(s) for part in together for s in part.statements]
                )


class Outliner:
    """One for a whole page, so that a derivation can refer to the results of those before it."""

    def __init__(self, results: Mapping[Line, Result]) -> None:
        self.results = results
        self._stated: dict[tuple[Derivation | Term, str], Statement] = {}
        self._anchors: set[str] = set()
        self._prefix = ""

    def anchor(self, name: str) -> str:
        wanted = anchor = name
        while anchor in self._anchors:
            anchor = f"{wanted}-{len(self._anchors)}" if anchor == wanted else f"{anchor}x"
        self._anchors.add(anchor)
        return anchor

    def section(self, derivation: Derivation, name: str = "") -> Section:
        self._prefix = self.anchor(name or slug(derivation.title))
        blocks = [*self._text(derivation.summary), *self._blocks(iter(derivation.body))]
        declared = [
            term
            for part in derivation.body
            for term in (
                [part.name] if isinstance(part, parts.Definition) else getattr(part, "symbols", ())
            )
        ]
        return Section(prose(derivation.title), self._prefix, blocks, declared=declared)

    def _text(self, text: str) -> list[Block]:
        return [Paragraph(prose(paragraph)) for paragraph in text.split("\n\n") if paragraph]

    def _blocks(self, body: Iterator[Part]) -> list[Block]:
        """Up to the end of the `with` block that is open, if one is."""
        blocks: list[Block] = []
        waiting: list[Part] = []
        for part in body:
            if isinstance(part, parts.Assumption) and part.scope == "closes":
                break
            if isinstance(part, parts.Theorem):
                last = waiting[-1] if waiting else None
                own = isinstance(last, Chain | parts.Use) and self._shows(last, part.fact)
                blocks += self._run(waiting[:-1] if own else waiting)
                if isinstance(last, parts.Citation) and last.statement is part.fact.statement:
                    self._stated[_key(part.fact)] = self._stated[last.statement, last.name]
                else:
                    blocks += self._theorem(part, last if own else None)
            elif isinstance(part, parts.Assumption) and part.scope == "opens":
                blocks += self._run(waiting)
                blocks += self._scope(part.statements, self._blocks(body))
            else:
                waiting.append(part)
                continue
            waiting = []
        return [*blocks, *self._run(waiting)]

    def _shows(self, part: Chain | parts.Use, fact: Fact) -> bool:
        if isinstance(part, Chain):
            return tuple(part.lines) == fact.lines
        return part.statement is fact.statement

    def _run(self, run: Sequence[Part]) -> Iterator[Block]:
        groups = [(is_context, list(group)) for is_context, group in groupby(run, _is_context)]
        for k, (is_context, group) in enumerate(groups):
            if is_context:
                shown = k + 1 < len(groups) and isinstance(groups[k + 1][1][0], Chain)
                yield from flowing([*_context(group), *[Paragraph(["Then"])] * shown])
            else:
                for before, part in zip([None, *group], group, strict=False):
                    if isinstance(before, parts.Use) and isinstance(part, Chain):
                        yield Paragraph(["Now"])
                    yield from self._part(part)

    def _scope(self, statements: Sequence[Term], blocks: list[Block]) -> list[Block]:
        """A result states its own hypotheses, so one that stands alone needs no scope."""
        kinds = {getattr(block, "kind", None) for block in blocks}
        if kinds <= {"proposition", "claim", "proof"}:
            return blocks
        opening = sentence(["Suppose, for the indented part, that "], [*map(written, statements)])
        then = [Paragraph(["Then"])] * isinstance(blocks[0], Steps)
        return [Group("scope", [*flowing([*opening, *then]), *blocks])]

    def _part(self, part: Part) -> Iterator[Block]:
        match part:
            case parts.Text(text):
                yield from self._text(text)
            case Chain():
                yield from self._steps(part.lines)
            case parts.Citation():
                yield self._citation(part)
            case parts.Use():
                yield from self._use(part)
            case parts.Pitfall():
                yield self._pitfall(part)

    def _steps(self, lines: Sequence[Line]) -> list[Block]:
        simulated = [_grid(line.simulation) for line in lines if line.simulation]
        return [*simulated, *(Steps(run, [*map(self._reason, run)]) for run in chains(lines))]

    def _reason(self, line: Line) -> Prose:
        assert isinstance(line.step, Step)
        why = prose(line.step.why)
        cited = dict.fromkeys(map(self._target, line.using))
        if not (references := [[Reference(target)] for target in cited if target is not None]):
            return why
        return [*why, " (", *listed(references), ")"] if why else listed(references)

    def _target(self, fact: Fact) -> Statement | None:
        return self._stated.get(_key(fact))

    def _statement(self, kind: Any, name: Prose, label: str) -> Statement:
        return Statement(kind, name, self.anchor(f"{self._prefix}:{slug(label)}"))

    def _theorem(self, theorem: parts.Theorem, proof: Part | None) -> Iterator[Block]:
        fact, behind = theorem.fact, (*theorem.fact.lines, *theorem.lines)
        sound = all(self.results[x].verdict.holds for x in behind if x in self.results)
        stated = self._statement("proposition" if sound else "claim", prose(fact.name), fact.name)
        if fact.hypotheses:
            supposed = sentence(["Suppose that "], [*map(written, fact.hypotheses)])
            stated.blocks += flowing([*supposed, Paragraph(["Then"])])
        yield stated
        if isinstance(proof, Chain) and len(proof.lines) == 1:
            stated.blocks += self._steps(proof.lines)
        else:
            stated.blocks.append(Formula(written(fact.statement) + "."))
            yield from [Group("proof", list(self._part(proof)))] if proof is not None else []
        for line in theorem.lines:
            yield from (Paragraph(["Checked as a whole:"]), Steps([line], [()]))
        self._stated[_key(fact)] = stated

    def _citation(self, part: parts.Citation) -> Statement:
        name = [*prose(part.name), *(["; ", *prose(part.source)] if part.source else [])]
        stated = self._statement("theorem", name, part.name)
        words = "Taken on trust, and tested numerically:" if part.lines else "Taken on trust:"
        shown = Steps(part.lines, [()]) if part.lines else Formula(written(part.statement) + ".")
        stated.blocks += [Paragraph([words if self.results else "Taken on trust:"]), shown]
        self._stated[part.statement, part.name] = stated
        return stated

    def _use(self, part: parts.Use) -> Iterator[Block]:
        result = part.result
        if target := self._target(result):
            words: Prose = ["By ", Reference(target)]
        elif result.source is not None:
            words = ["By the result “", *prose(result.name), "” of “"]
            words = [*words, *prose(result.source.title), "”"]
        else:
            words = ["By an earlier step"]
        changed = [(written(old), written(new)) for old, new in part.values.items()]
        values: list[Prose] = [
            [Maths(rf"{old} \to {new}")] if new == r"\infty" else [Maths(new), " for ", Maths(old)]
            for old, new in changed
            if old != new
        ]
        words = [*words, ", with ", *listed(values), ", "] if values else [*words, ", "]
        needs = [Paragraph(["This needs" + " each of" * (len(part.lines) > 1)])] * bool(part.lines)
        yield from flowing([*sentence(words, [written(part.statement)]), *needs])
        yield from (Steps([line], [()]) for line in part.lines)

    def _pitfall(self, part: parts.Pitfall) -> Statement:
        stated = self._statement("pitfall", (), "pitfall")
        forgotten = [*map(written, part.without)]
        words = ["Without ", *formulas(forgotten), ", it"] if forgotten else ["It"]
        latex = "" if isinstance(part.lines[0].step, Step) else part.latex
        stated.blocks += [
            Paragraph([*words, " is a mistake to write"]),
            Steps(part.lines, [()], latex),
            *self._text(part.lesson),
        ]
        return stated
