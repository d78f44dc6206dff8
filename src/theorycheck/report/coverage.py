"""How much of a document was checked, and what would let more of it be."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theorycheck.claims import Display, Place, Step, Unreadable
from theorycheck.report.diagnostics import Line, counted, located

MAX_CAUSES = 10


def _is_unread(step: object) -> bool:
    return isinstance(step, Unreadable) and not step.ill_formed


def _kind(display: Display) -> str:
    if not display.steps:
        return "definitions" if display.has_relation else "no_relation"
    unread = [_is_unread(step) for step in display.steps]
    return "unread" if all(unread) else "partly_checked" if any(unread) else "checked"


def coverage(displays: Sequence[Display]) -> dict[str, int]:
    kinds = list(map(_kind, displays))
    names = ("checked", "partly_checked", "definitions", "unread", "no_relation")
    return {"displays": len(kinds)} | {name: kinds.count(name) for name in names}


class Cause(NamedTuple):
    reason: str
    remedy: str
    fault: Place
    """Where the first of the steps has its trouble."""
    places: tuple[Place, ...]


def causes(displays: Sequence[Display]) -> list[Cause]:
    """Why steps are unread, the commonest first."""
    groups: dict[str, list[Unreadable]] = defaultdict(list)
    for step in (step for display in displays for step in display.steps):
        if isinstance(step, Unreadable) and not step.ill_formed:
            groups[step.remedy or step.reason].append(step)
    return [_cause(steps) for steps in sorted(groups.values(), key=len, reverse=True)]


def _cause(steps: list[Unreadable]) -> Cause:
    first, places = steps[0], tuple(step.place for step in steps)
    return Cause(first.reason, _as_typed(first), first.fault or first.place, places)


def repeats(step: Step | Unreadable, seen: set[tuple[str, Place | None]]) -> bool:
    """Whether an earlier step had the very same trouble. It adds this one's to `seen`."""
    if not isinstance(step, Unreadable) or step.ill_formed or step.fault is None:
        return False
    known = (step.reason, step.fault) in seen
    seen.add((step.reason, step.fault))
    return known


def _as_typed(step: Unreadable) -> str:
    """Where nothing would mend a step, its display can at least be passed over."""
    guessed = step.inferred is not None and any(p.place is None for p in step.inferred.premises)
    if guessed and not step.remedy:
        return (
            _comment(r"tc: let ... \in ...", step.place) + " for a shape that --context has wrong"
        )
    remedy = step.remedy or "tc: skip"
    return _comment(remedy, step.place) if remedy.startswith("tc:") else remedy


def _comment(text: str, place: Place) -> str:
    is_tex = place.file.lower().endswith((".tex", ".sty"))
    return f"% {text}" if is_tex else f"<!-- {text} -->"


def summary(displays: Sequence[Display]) -> Iterator[Line]:
    """Nothing, if every display was checked in full."""
    counts, found = coverage(displays), causes(displays)
    if counts["checked"] == counts["displays"]:
        return
    if found:
        yield [("unread steps, by cause", "bold")]
    for cause in found[:MAX_CAUSES]:
        yield [(f"{len(cause.places):>5}  ", "bold"), (located(cause.fault) + cause.reason, "")]
        label = "to skip" if "tc: skip" in cause.remedy else "to mend"
        yield [(f"{label:>14}  ", "dim"), (cause.remedy, "")]
    if rest := found[MAX_CAUSES:]:
        steps = sum(len(cause.places) for cause in rest)
        yield [(f"{steps:>5}  ", "bold"), (f"for {counted(len(rest), 'other cause')}", "")]
    if found:
        yield []
    parts = {
        "checked": f"{counts['checked']} checked",
        "partly_checked": f"{counts['partly_checked']} partly checked",
        "definitions": counted(counts["definitions"], "definition"),
        "unread": f"{counts['unread']} unread",
        "no_relation": f"{counts['no_relation']} without a relation",
    }
    shown = ", ".join(text for kind, text in parts.items() if counts[kind] or kind == "checked")
    yield [(counted(counts["displays"], "display"), "bold"), (f": {shown}", "")]


def as_directives(displays: Sequence[Display]) -> Iterator[str]:
    """For each display whose context was inferred, the comments that would state it."""
    for display in displays:
        contexts = [step.inferred for step in display.steps if step.inferred is not None]
        directives = [premise.directive for context in contexts for premise in context.premises]
        if not display.steps and display.has_relation:
            directives = ["skip"]
        if directives:
            yield re.sub(r": $", "", located(display.place))
            for directive in dict.fromkeys(directives):
                yield _comment(f"tc: {directive}", display.place)
            yield ""
