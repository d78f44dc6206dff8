"""An exercise as text, and the same exercise as terms."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from theorycheck import documents, prove
from theorycheck import terms as T
from theorycheck.api.reuse import with_names
from theorycheck.claims import Claim, Step, Unreadable
from theorycheck.terms import Term
from theorycheck.terms.domains import conditions

Kind = Literal["derive", "formula", "mistake", "counterexample"]
ORDERS = (T.EQ, T.LE, T.LT, T.PRECEQ, T.PREC)
"""The relations that a chain can be made of, once each has its smaller side on the left."""


class ExerciseError(Exception):
    """An exercise cannot be found or read, or a file cannot be opened or written."""


class Passage(NamedTuple):
    kind: Literal["prose", "display", "tc", "answer"]
    """The last two are comments, and these are their marks."""
    text: str

    def written(self, markdown: bool = False) -> str:
        if self.kind == "prose":
            return self.text
        if self.kind != "display":
            comment = f"{self.kind}: {self.text}"
            return f"<!-- {comment} -->" if markdown else f"% {comment}"
        if not markdown:
            return f"\\begin{{align*}}\n{self.text}\n\\end{{align*}}"
        is_laid_out = "&" in self.text or r"\\" in self.text
        body = f"\\begin{{aligned}}\n{self.text}\n\\end{{aligned}}" if is_laid_out else self.text
        return f"$$\n{body}\n$$"


def with_one_minimiser(claim: Claim) -> Claim:
    """The reader labels a nameless minimiser by its place, so an answer could never repeat one."""

    def rule(node: Term) -> Term:
        is_nameless = node.op is T.ARGMIN and re.fullmatch(r"\d+:\d+", node.data)
        return T.ARGMIN(*node.args, data="") if is_nameless else node

    terms = (claim.statement, *claim.hypotheses)
    if all(term.op is not T.ARGMIN for term in T.subterms(*terms)):
        return claim
    statement, *hypotheses = (T.rewrite(term, rule) for term in terms)
    return Claim(statement, tuple(hypotheses))


def _plain(name: str) -> str:
    return name.casefold().removeprefix("the ")


@dataclass(frozen=True)
class Size:
    """How large one step may be."""

    moves: int = 1
    lemmas: tuple[str, ...] | None = None
    """The only named lemmas that a step may use. None allows all."""
    without: tuple[str, ...] = ()

    def allows(self, lemma: str) -> bool:
        listed = self.lemmas is None or _plain(lemma) in map(_plain, self.lemmas)
        return listed and _plain(lemma) not in map(_plain, self.without)


@dataclass(frozen=True)
class Problem:
    """What a student's steps are judged against. All of it is unfolded."""

    goal: Term
    hypotheses: tuple[Term, ...]
    """They include the conditions under which the goal is defined."""
    domain: tuple[Term, ...]
    """Those conditions."""
    given: tuple[Term, ...]
    size: Size | None
    as_written: tuple[Term, ...]
    """The goal, the hypotheses and the given results, with their names in."""

    @property
    def definitions(self) -> list[Term]:
        return [t for t in T.subterms(*self.as_written) if t.op is T.NAMED and len(t.args) == 1]

    def shown(self, term: Term) -> str:
        """As the exercise would write it."""
        same = (written for written in self.as_written if T.unfold(written) is term)
        return f"${next(same, with_names(term, self.definitions))}$"


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    kind: Kind
    statement: tuple[Passage, ...]
    setting: tuple[str, ...]
    """Its `let` and `assume` directives."""
    display: str
    """The goal; the formula, complete; the faulty working; or the false claim."""
    given: tuple[str, ...] = ()
    """Results that an answer may use."""
    hints: tuple[str, ...] = ()
    size: Size = Size()
    solution: tuple[Passage, ...] = ()
    macros: str = ""

    def context(self, markdown: bool = False) -> str:
        """Whole lines, after which a document's formulas mean what they do in the exercise."""
        macros = f"${self.macros}$" if markdown and self.macros else self.macros
        directives = (Passage("tc", text).written(markdown) for text in self.setting)
        return "".join(f"{line}\n" for line in (macros, *directives) if line)

    def _read(self, display: str) -> list[Step | Unreadable]:
        text = self.context() + Passage("display", display).written()
        return documents.read_text(text, "exercise.tex", infer=False)

    def _steps(self, display: str) -> list[Step]:
        found = self._read(display)
        for step in found:
            if isinstance(step, Unreadable):
                source = (step.fault or step.place).source.strip()
                raise ExerciseError(f"{self.name}: {step.reason}, in: {source}")
        return [Step(with_one_minimiser(step.claim)) for step in found if isinstance(step, Step)]

    def _relation(self, display: str) -> Claim:
        found = self._steps(display)
        if len(found) != 1 or T.oriented(found[0].claim.statement).op not in ORDERS:
            raise ExerciseError(f"{self.name}: this must be one equation or inequality: {display}")
        return found[0].claim

    @cached_property
    def steps(self) -> list[Step]:
        """Of the display."""
        if self.kind != "mistake":
            return [Step(self._relation(self.display))]
        if len(found := self._steps(self.display)) < 2:
            raise ExerciseError(f"{self.name}: the working must have at least two steps")
        return found

    @cached_property
    def problem(self) -> Problem:
        written = self.steps[0].claim
        claim, given = written.unfolded(), [self._relation(text) for text in self.given]
        if any(not set(fact.hypotheses) <= set(written.hypotheses) for fact in given):
            raise ExerciseError(f"{self.name}: a given result may not have conditions of its own")
        facts = [fact.statement for fact in given]
        domain = prove.worth_stating(conditions(claim.statement), claim.hypotheses)
        return Problem(
            claim.statement,
            claim.hypotheses + domain,
            domain,
            tuple(map(T.unfold, facts + [claim.statement] * (self.kind == "formula"))),
            self.size if self.kind == "derive" else None,
            (written.statement, *written.hypotheses, *facts),
        )

    def _repr_markdown_(self) -> str:
        from theorycheck.teaching.handouts import question  # here, since it needs this module

        passages = (passage.written(markdown=True) for passage in question(self))
        return "\n\n".join([f"### {self.title}", *passages])
