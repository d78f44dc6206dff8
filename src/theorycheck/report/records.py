"""Results as JSON."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from theorycheck import __version__
from theorycheck.claims import (
    Counterexample,
    Display,
    Evidence,
    Place,
    Proof,
    Result,
    Search,
    Settings,
    Step,
    Test,
    Unreadable,
    Verdict,
)
from theorycheck.report.coverage import causes, coverage


def record(step: Step | Unreadable, result: Result, library: str | None = None) -> dict[str, Any]:
    """One result. With a `library`, a counterexample comes with a program that reproduces it."""
    found = {**_place(step.place), "verdict": result.verdict.value, "reason": result.reason}
    found |= _additions(result)
    if step.inferred is not None:
        premises = step.inferred.premises
        found["context"] = [{"directive": p.directive, **_place(p.place)} for p in premises]
    if isinstance(step, Unreadable):
        return found | ({"fault": _place(step.fault)} if step.fault else {})
    found["claim"] = step.claim.statement.latex()
    if library and isinstance(result.evidence, Counterexample):
        from theorycheck.report import reproduce

        try:
            found["reproduce"] = reproduce.program(step.claim, result.evidence, library)
        except reproduce.NoProgram as error:
            found |= {"reproduce": None, "not_reproduced": str(error)}
    return found | _evidence(result.evidence)


def _additions(result: Result) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if result.suggestions:
        found["suggestions"] = [
            {
                "claim": suggestion.statement.latex(),
                "assume": [hypothesis.latex() for hypothesis in suggestion.assume],
                "edit": suggestion.edit,
                "verdict": suggestion.verdict.value,
            }
            for suggestion in result.suggestions
        ]
    if (best := result.best_constant) is not None:
        found["best_constant"] = {
            "claim": best.statement.latex(),
            "name": best.name,
            "at_least" if best.at_least else "at_most": best.value,
            "dimensions": best.sizes,
            "drifting": best.drifting,
        }
    if result.unused is not None:
        found["unused"] = [hypothesis.latex() for hypothesis in result.unused]
    return found


def _place(place: Place | None) -> dict[str, Any]:
    if place is None:
        return {}
    cell = {} if place.cell is None else {"cell": place.cell}
    return {"file": place.file, **cell, "line": place.line, "column": place.column}


def _evidence(evidence: Evidence | None) -> dict[str, Any]:
    match evidence:
        case Proof():
            where = [condition.latex() for condition in evidence.where]
            return {"account": [*evidence.account], "where": where, "given": [*evidence.given]}
        case Counterexample():
            evaluated = {} if evidence.claim is None else {"evaluated": evidence.claim.latex()}
            return {
                "counterexample": evidence.values,
                "derived": evidence.derived,
                "left": evidence.left,
                "right": evidence.right,
                "certified_by": evidence.certified_by,
                "notes": [*evidence.notes],
                **evaluated,
                **_evidence(evidence.test),
            }
        case Search():
            return {"search": _fields(evidence)}
        case Test():
            return {"test": _fields(evidence)}
    return {}


def _fields(evidence: Search | Test) -> dict[str, Any]:
    """JSON has no infinity, which is the tolerance of a test with no power."""
    return {
        name: None if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in asdict(evidence).items()
    }


def print_json(
    checked: Iterable[tuple[Step | Unreadable, Result]],
    errors: Sequence[str],
    settings: Settings,
    library: str | None = None,
    displays: Sequence[Display] = (),
) -> list[Verdict]:
    """Print one object once every step is checked, so that it is whole or absent."""
    records = [record(step, result, library) for step, result in checked]
    verdicts = [Verdict(found["verdict"]) for found in records]
    whole = {
        "results": records,
        "counts": {verdict.value: verdicts.count(verdict) for verdict in Verdict},
        "coverage": coverage(displays),
        "unread": [
            {"reason": c.reason, "remedy": c.remedy, "places": list(map(_place, c.places))}
            for c in causes(displays)
        ],
        "errors": [*errors],
        "settings": asdict(settings),
        "version": __version__,
    }
    # The default takes a NumPy number to Python's.
    print(json.dumps(whole, default=lambda number: number.item()))
    return verdicts
