"""The three kinds of page: some derivations, the catalogue as a book, and a paper's report."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from theorycheck import catalogue
from theorycheck import terms as T
from theorycheck.api import Derivation, Line
from theorycheck.claims import Place, Result, Step
from theorycheck.rendering import accounts, declarations
from theorycheck.rendering.blocks import Block, Figure, Page, Paragraph, Section, Source, Steps
from theorycheck.rendering.formulas import written
from theorycheck.rendering.outline import Outliner, chains, flowing, sentence
from theorycheck.rendering.prose import prose

if TYPE_CHECKING:
    from theorycheck.experiments import Outcome

Results = Mapping[Line, Result]

BOOK = "Derivations in machine learning and statistics"


def of_derivations(title: str, derivations: Sequence[Derivation], results: Results) -> Page:
    sections = [*map(Outliner(results).section, derivations)]
    return Page(
        sections[0] if len(sections) == 1 else Section([title], "top", (), sections), results
    )


def book(results: Results, outcomes: Sequence[Outcome]) -> Page:
    outliner, subjects = Outliner(results), []
    for subject, title in catalogue.subjects().items():
        sections = [outliner.section(catalogue.load(n), n) for n in catalogue.names(subject)]
        subjects.append(Section([title], subject, (), sections))
    if outcomes:
        subjects.append(
            Section(["Experiments"], "experiments", (), [*map(of_experiment, outcomes)])
        )
    return Page(Section([BOOK], "top", (), subjects), results, is_book=True)


def of_experiment(outcome: Outcome) -> Section:
    blocks: list[Block] = [Figure(outcome)]
    for verdict in accounts.MEANINGS:
        if claims := [finding.claim for finding in outcome.findings if finding.verdict is verdict]:
            blocks.append(Paragraph([f"{verdict.capitalize()}: {'; '.join(claims)}."]))
    blocks += [Paragraph([note[:1].upper() + note[1:].rstrip(".") + "."]) for note in outcome.notes]
    return Section(prose(outcome.title), f"experiment-{outcome.name}", blocks)


def where(place: Place | None) -> str:
    return "" if place is None else f"{PurePath(place.file).name}, {place}"


def of_paper(name: str, lines: Sequence[Line], results: Results) -> Page:
    claims = [line.step.claim for line in lines if isinstance(line.step, Step)]
    among = T.subterms(*(t for c in claims for t in (*c.hypotheses, c.statement)))
    functions = [t for t in among if declarations.is_call(t) and declarations.is_general(t)]
    blocks = [*_troubles(lines, results), *_steps(lines, functions, among)]
    body = Section([f"The steps of {name}"], "top", blocks, declared=functions)
    return Page(body, results, paper=lines)


def _troubles(lines: Sequence[Line], results: Results) -> Iterator[Block]:
    for verdict in accounts.MEANINGS:
        found = [x.step.place for x in lines if x in results and results[x].verdict is verdict]
        if found and not verdict.holds:
            yield Paragraph([f"{verdict.capitalize()}: {'; '.join(map(where, found))}."])


def _steps(
    lines: Sequence[Line], functions: Sequence[T.Term], among: Sequence[T.Term]
) -> Iterator[Block]:
    meanings: dict[str, T.Term] = {}
    for run in chains(lines):
        if not isinstance(step := run[0].step, Step):
            verdict = "ill-formed" if step.ill_formed else "unread"
            yield Paragraph([f"At {where(step.place)}, a step is {verdict}: {step.reason}."])
            yield Source(step.place)
            continue
        steps = [line.step for line in run if isinstance(line.step, Step)]
        bearing = [*dict.fromkeys(h for s in steps for h in s.claim.split()[0].hypotheses)]
        needed = declarations.needed([*bearing, *(s.claim.statement for s in steps)], functions)
        new = [entity for entity in needed if meanings.get(declarations.key(entity)) is not entity]
        meanings |= {declarations.key(entity): entity for entity in new}
        said = [*sentence(["Let "], declarations.introduced(new, bearing, among))]
        implied = [declarations.positivity(entity) for entity in new]
        said += sentence(["Assume "], [written(h) for h in bearing if h not in implied])
        yield from flowing([*said, Paragraph([f"From {where(step.place)}:"])])
        yield Steps(run, [[s.why] * bool(s.why) for s in steps])
