"""What `check` returns, and what counts as passing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import sympy as sp

from theorycheck import report
from theorycheck.api import display
from theorycheck.api.parts import Line
from theorycheck.claims import Counterexample, Proof, Result, Verdict
from theorycheck.claims.evidence import Shown
from theorycheck.report.diagnostics import closing_count, diagnostic
from theorycheck.report.terminal import plain_text

if TYPE_CHECKING:
    from theorycheck.api.derivation import Derivation

_WORST_FIRST = ["refuted", "ill-formed", "unread", "undecided", "supported", "proved"]


def passes(line: Line, result: Result, require_proof: bool = False) -> bool:
    if line.expected == "fails":
        return result.verdict.fails
    if require_proof and not line.empirical:
        return result.verdict is Verdict.PROVED
    return result.verdict.holds


def complaint(line: Line, result: Result) -> str:
    """Why a step does not pass, with its counterexample if it has one."""
    text = plain_text(diagnostic(line.step, result, report.Detail(explain=True))).rstrip()
    if line.expected == "fails":
        return f"{text}\nThis is marked as a pitfall, and was not rejected."
    return text + "\nA proof is required here." * result.verdict.holds


def _number(value: Shown) -> Any:
    if isinstance(value, list):
        return sp.Matrix([[_number(entry) for entry in row] for row in value])
    try:
        return sp.Float(text[1:]) if (text := str(value)).startswith("≈") else sp.Rational(text)
    except (TypeError, ValueError):  # a law or a function, which is described in words
        return value


@dataclass(frozen=True)
class Report:
    """The verdict on each step. It is true if every step is as expected."""

    results: dict[Line, Result]
    derivation: Derivation | None = None

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results.values())

    def __bool__(self) -> bool:
        return bool(self.results) and all(passes(*pair) for pair in self.results.items())

    @property
    def worst(self) -> Result:
        """The first of the weakest results. Pitfalls do not count."""
        claimed = [result for line, result in self.results.items() if line.expected == "holds"]
        nothing = Result(Verdict.UNDECIDED, "there is no step to check")
        return min(claimed, key=lambda r: _WORST_FIRST.index(r.verdict), default=nothing)

    @property
    def verdict(self) -> Verdict:
        """That of the weakest step. It equals its word, such as "proved"."""
        return self.worst.verdict

    @property
    def reason(self) -> str:
        return self.worst.reason

    @property
    def given(self) -> tuple[str, ...]:
        """The cited theorems on which the proofs rest."""
        proofs = (result.evidence for result in self if isinstance(result.evidence, Proof))
        return tuple(dict.fromkeys(name for proof in proofs for name in proof.given))

    @property
    def counterexample(self) -> dict[str, Any] | None:
        """SymPy numbers and matrices by the symbols' LaTeX names, for the first refuted step."""
        if not isinstance(found := self.worst.evidence, Counterexample):
            return None
        return {name: _number(value) for name, value in found.values.items()}

    def __repr__(self) -> str:
        each = (diagnostic(line.step, r, report.Detail()) for line, r in self.results.items())
        lines = [line for lines in each for line in lines]
        if len(self.results) != 1:
            lines.append(closing_count(result.verdict for result in self))
        return plain_text(lines).rstrip()

    def _repr_markdown_(self) -> str:
        if self.derivation is not None:
            return display.markdown(self.derivation, self.results)
        return "\n\n".join(display.steps(list(self.results), self.results))
