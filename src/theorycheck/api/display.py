"""Derivations and verdicts as Markdown with mathematics, for notebooks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from theorycheck import terms as T
from theorycheck.api import parts
from theorycheck.api.parts import Line
from theorycheck.claims import Counterexample, Result, Step
from theorycheck.claims.evidence import Shown
from theorycheck.terms import Term
from theorycheck.terms.declaring import declaration

if TYPE_CHECKING:
    from theorycheck.api.derivation import Derivation, Part


def escaped(prose: str) -> str:
    """Outside its mathematics, prose is neither Markdown nor HTML."""
    pieces = prose.split("$")
    pieces[::2] = [re.sub(r"([\\`*_\[\]<>#|])", r"\\\1", piece) for piece in pieces[::2]]
    return "$".join(pieces)


def _listed(terms: Sequence[Term]) -> str:
    return ", ".join(f"${term}$" for term in terms)


def _declared(symbol: Term) -> str:
    return ", ".join(f"${name} {said}$" for name, said in declaration(symbol))


def aligned(lines: Sequence[Line], results: Mapping[Line, Result] | None = None) -> str:
    """Consecutive steps of one chain, each with its verdict and its reason."""
    rows: list[str] = []
    for line in lines:
        assert isinstance(line.step, Step)
        statement = line.step.claim.statement
        row = f"& {statement}"
        if statement.op in T.RELATIONS:
            sign = str(statement.op.latex).split()[1]
            row = f"{'' if rows else statement.args[0]} &{sign} {statement.args[1]}"
        verdict = rf"\textbf{{{results[line].verdict}}}\ " if results else ""
        pieces = line.step.why.split("$")
        pieces[::2] = [r"\text{" + re.sub(r"[\\{}]", "", piece) + "}" for piece in pieces[::2]]
        rows.append(f"{row} && {verdict}{''.join(pieces)}")
    return r"\begin{aligned} " + r" \\ ".join(rows) + r" \end{aligned}"


def _value(value: Shown) -> str:
    if not isinstance(value, list):
        return str(value)
    return r"\begin{pmatrix} " + r" \\ ".join(map(" & ".join, value)) + r" \end{pmatrix}"


def steps(lines: Sequence[Line], results: Mapping[Line, Result] | None) -> Iterator[str]:
    if readable := [line for line in lines if isinstance(line.step, Step)]:
        yield f"$${aligned(readable, results)}$$"
    for result in (results[line] for line in lines) if results else ():
        if not result.verdict.holds:
            yield f"**{result.verdict}**: {escaped(result.reason)}"
        if isinstance(found := result.evidence, Counterexample):
            values = ", ".join(f"${name} = {_value(v)}$" for name, v in found.values.items())
            sides = f"the sides are ${_value(found.left)}$ and ${_value(found.right)}$."
            yield f"At {values}, {sides}" if values else sides.capitalize()
        yield from (f"It holds {s.edit} ({s.verdict})." for s in result.suggestions)


def _paragraphs(part: Part, results: Mapping[Line, Result] | None) -> Iterator[str]:
    match part:
        case parts.Text(text):
            yield escaped(text)
        case parts.Declaration(symbols, conditions):
            yield f"Let {', '.join([*map(_declared, symbols), *(f'${c}$' for c in conditions)])}."
        case parts.Definition(name, meaning):
            yield f"Let ${name} := {meaning}$."
        case parts.Assumption(statements, given, scope):
            verb = "No longer assume" if scope == "closes" else "Assume"
            yield f"{verb} {_listed(statements)}{f', by {escaped(given)}' * bool(given)}."
        case parts.Citation(name, statement):
            yield f"*Taken on trust* ({escaped(name)}): ${statement}$."
        case parts.Use(result, _, statement):
            yield f"By {escaped(result.name) or 'an earlier step'}, ${statement}$."
        case parts.Theorem(fact):
            yield f"**Result** ({escaped(fact.name)}): ${fact.statement}$."
        case parts.Pitfall(latex, lesson):
            yield f"**Pitfall**: ${latex}$. {escaped(lesson)}"
    if results or not isinstance(part, parts.Citation | parts.Pitfall):
        yield from steps(getattr(part, "lines", ()), results)


def markdown(derivation: Derivation, results: Mapping[Line, Result] | None = None) -> str:
    body = (paragraph for part in derivation.body for paragraph in _paragraphs(part, results))
    return "\n\n".join([f"### {escaped(derivation.title)}", escaped(derivation.summary), *body])
