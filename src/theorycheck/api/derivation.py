"""A derivation: symbols, assumptions, definitions and chains of relations, in the order written."""

from __future__ import annotations

import inspect
import linecache
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeAlias

from theorycheck import terms as T
from theorycheck.api import display, reuse
from theorycheck.api.chains import Chain, Known, Using, fact_of, facts_of
from theorycheck.api.conversion import Value, read
from theorycheck.api.exporting import evaluated, to_sympy
from theorycheck.api.parts import (
    Assumption,
    Citation,
    Declaration,
    Definition,
    Fact,
    Line,
    Pitfall,
    Text,
    Theorem,
    Use,
)
from theorycheck.api.scope import Scope
from theorycheck.api.simulation import Simulation
from theorycheck.claims import Claim, Place, Step, Unreadable
from theorycheck.terms import Term

MADE = "__derivations__"
"""A module's list of those that it made, so that none is lost with its variable."""


def _callers_frame() -> Any:
    frame: Any = inspect.currentframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(__package__):
        frame = frame.f_back
    return frame


def caller() -> Place:
    """The nearest line on the stack that is not in this package."""
    frame = _callers_frame()
    file, line = frame.f_code.co_filename, frame.f_lineno
    source = linecache.getline(file, line).rstrip()
    indent = len(source) - len(source.lstrip())
    return Place(file, line, indent + 1, max(len(source) - indent, 1), source)


def _prose(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"words are needed here, not a {type(text).__name__}: facts go in `using=`")
    paragraphs = inspect.cleandoc(text).split("\n\n")
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


Part: TypeAlias = (
    Text | Declaration | Definition | Assumption | Chain | Citation | Use | Theorem | Pitfall
)


class Derivation(Scope):
    """One result and its working. Nothing is checked until it is given to `check` or to pytest."""

    def __init__(self, title: str, summary: str = "") -> None:
        super().__init__(title)
        self.summary, self.file = _prose(summary), caller().file
        self.results: dict[str, Fact] = {}
        self.formulas: dict[str, Any] = {}
        """Closed forms, as SymPy expressions."""
        self._existence: list[Fact] = []
        if (frame := _callers_frame()).f_code.co_name == "<module>":
            frame.f_globals.setdefault(MADE, []).append(self)

    @property
    def lines(self) -> list[Line]:
        """Every step, in order."""
        return [line for part in self.body for line in getattr(part, "lines", ())]

    def __getitem__(self, name: str) -> Fact:
        """A named result."""
        if name not in self.results:
            raise KeyError(f"{self.title!r} has no result {name!r}, only {list(self.results)}")
        return self.results[name]

    def __repr__(self) -> str:
        return f"<Derivation {self.title!r}, {len(self.lines)} steps>"

    def _repr_markdown_(self) -> str:
        return display.markdown(self)

    def text(self, text: str) -> None:
        """A paragraph, with mathematics between dollar signs."""
        self.body.append(Text(_prose(text)))

    def assume(self, *statements: Value, given: str = "") -> None:
        """Hypotheses of every later step. `given` names a theorem by which they can be met."""
        terms = tuple(map(self._statement, statements))
        self.hypotheses += terms
        self.body.append(Assumption(terms, given))
        if given:
            self._existence += [Fact(term, (term,), given=(given,)) for term in terms]

    @contextmanager
    def assuming(self, *statements: Value) -> Iterator[None]:
        """Hypotheses of the steps in a `with` block. What is assumed inside it ends with it."""
        terms = tuple(map(self._statement, statements))
        before, start = self.hypotheses, len(self.body)
        self.hypotheses += terms
        self.body.append(Assumption(terms, scope="opens"))
        try:
            yield
        finally:  # in a notebook, the derivation outlives an error
            declared = (part for part in self.body[start:] if isinstance(part, Declaration))
            self.hypotheses = before + tuple(h for part in declared for h in part.conditions)
            self.body.append(Assumption(terms, scope="closes"))

    def _line(self, statement: Term, why: str, using: Using = (), **fields: Any) -> Line:
        claim = Claim(statement, self.hypotheses)
        facts = self._facts(using)
        bearing = Claim(T.AND(statement, *(f.statement for f in facts)), self.hypotheses).split()[0]
        facts += tuple(fact for fact in self._existence if fact.statement in bearing.hypotheses)
        return Line(Step(claim, caller(), _prose(why)), facts, **fields)

    def _facts(self, using: Using) -> tuple[Fact, ...]:
        facts = facts_of(using)
        for fact in facts:
            reuse.require_in_force(fact, self.hypotheses)
        return facts

    def chain(self, start: Value) -> Chain:
        """Begin a chain: `d.chain(a).eq(b, "why").le(c, "why")`."""
        if (term := self._read(start)).kind is T.Kind.STATEMENT:
            raise TypeError(f"a chain starts from a value: to check {term}, pass it to `show`")
        self.body.append(chain := Chain(self, term))
        return chain

    def show(self, statement: Value, why: str = "", using: Using = ()) -> Chain:
        """One step, which may be any statement."""
        return self._alone(self._line(self._statement(statement), why, using))

    def observe(self, claim: Value | Simulation, why: str = "") -> None:
        """A step for which evidence is enough, even where proofs are required."""
        simulation = claim if isinstance(claim, Simulation) else None
        statement = simulation.statement if simulation else self._statement(claim)
        self._alone(self._line(statement, why, empirical=True, simulation=simulation))

    def _alone(self, line: Line) -> Chain:
        self.body.append(chain := Chain(self, (*line.statement.args, line.statement)[0])._add(line))
        return chain

    def cite(
        self,
        name: str,
        statement: Value,
        source: str = "",
        *,
        using: Using = (),
        test: bool = True,
        constants: Iterable[Term] = (),
    ) -> Fact:
        """A theorem taken on trust, for all values that the assumptions allow.

        Whatever rests on it lists it under `given`. It is also tested numerically, as a step,
        unless `test` is false or it has `constants`: symbols that it fixes without telling how.
        `using` lists the steps that verify its premises: it counts only if they are proved.
        """
        term, constants = self._statement(statement), tuple(map(self._read, constants))
        lines = (self._line(term, name, empirical=True),) if test and not constants else ()
        self.body.append(Citation(name, term, source, lines))
        premises = tuple(line for fact in facts_of(using) for line in fact.lines)
        return Fact(term, self.hypotheses, premises, (), (name,), constants, name)

    def result(self, name: str, shown: Known) -> Fact:
        """Name what a chain establishes, so that `derivation[name]` finds it."""
        if name in self.results:
            raise ValueError(f"{self.title!r} already has a result called {name!r}")
        self.results[name] = fact = replace(reuse.trimmed(fact_of(shown)), name=name, source=self)
        lines: tuple[Line, ...] = ()
        if reuse.is_narrowed(fact) or not set(fact.lines) <= set(self.lines):
            why = f"the result as a whole: {name}"
            lines = (Line(Step(Claim(fact.statement, fact.hypotheses), caller(), why), (fact,)),)
        self.body.append(Theorem(fact, lines))
        return fact

    def use(
        self,
        result: Known,
        values: Mapping[str | Term, Value] | None = None,
        using: Using = (),
        *,
        how: reuse.How = "as it is",
    ) -> Fact:
        """A result with `values` for its symbols. Its hypotheses become steps, shown `using` facts.

        A symbol without a value stands for the one of the same name here. With `how="on an
        event"`, random hypotheses H are not shown, and the conclusion C becomes Pr(C) ≥ Pr(H).
        With `how="on average"`, fixed symbols may become random, and both sides are averaged.
        """
        original = fact_of(result)
        terms = {
            key if isinstance(key, str) else read(key)[0]: self._read(value)
            for key, value in (values or {}).items()
        }
        fact, chosen = reuse.restated(original, terms, how, self.hypotheses)
        statement = self._read(reuse.with_names(fact.statement, self.definitions.values()))
        why = f"a hypothesis of {original.name}" if original.name else "a hypothesis of that step"
        lines = tuple(
            self._line(self._read(reuse.with_names(h, self.definitions.values())), why, using)
            for h in reuse.not_in_force(fact.hypotheses, self.hypotheses)
        )
        self.body.append(Use(original, chosen, statement, lines))
        return replace(
            fact, statement=statement, hypotheses=self.hypotheses, lines=fact.lines + lines
        )

    def in_the_limit(self, shown: Known, size: Term) -> Fact:
        """A step that holds for every large `size`, as the same relation between the limits."""
        original, size = fact_of(shown), self._read(size)
        limits, needs = reuse.in_the_limit(original, size)
        (fact,) = self._facts(limits)
        lines = tuple(Line(Step(need, caller(), "it is defined at large sizes")) for need in needs)
        self.body.append(Use(original, {size: T.INFINITY}, fact.statement, lines))
        return replace(fact, lines=fact.lines + lines)

    def either(self, *cases: Known) -> Fact:
        """One statement, shown in several `assuming` blocks. That they cover all is a step."""
        facts = facts_of(cases)
        if len({fact.statement for fact in facts}) != 1:
            raise ValueError("every case must show the same statement")
        extra = [reuse.not_in_force(fact.hypotheses, self.hypotheses) for fact in facts]
        if any(T.is_random(h) for own in extra for h in own):
            raise ValueError("a case may not be a condition on something random")
        cover = self.show(T.OR(*(T.AND(*own) for own in extra)), "the cases cover everything")
        parts = [*facts, cover.fact]
        return Fact(
            facts[0].statement,
            self.hypotheses,
            tuple(line for fact in parts for line in fact.lines),
            tuple(term for fact in parts for term in fact.through),
            tuple(name for fact in parts for name in fact.given),
            tuple(symbol for fact in parts for symbol in fact.constants),
        )

    def pitfall(
        self, mistake: Value, lesson: str, *, without: Iterable[Value] = (), latex: str = ""
    ) -> None:
        """A statement that must be rejected, under the assumptions less those in `without`.

        If its shapes do not fit, it cannot be built: pass a function that tries, and its `latex`.
        """
        forgotten = tuple(map(self._statement, without))
        if unknown := [h for h in forgotten if h not in self.hypotheses]:
            raise ValueError(f"{unknown[0]} is not among the assumptions")
        step: Step | Unreadable
        try:
            term = self._statement(mistake() if inspect.isfunction(mistake) else mistake)
        except T.ShapeError as error:
            step = Unreadable(caller(), str(error), ill_formed=True)
        else:
            kept = tuple(h for h in self.hypotheses if h not in forgotten)
            step, latex = Step(Claim(term, kept), caller(), _prose(lesson)), term.latex()
        self.body.append(Pitfall(latex, _prose(lesson), (Line(step, expected="fails"),), forgotten))

    def formula(self, name: str, value: Value) -> Term:
        """Keep a closed form in `formulas`, as SymPy. Returns it, to be used in a step."""
        self.formulas[name] = to_sympy(self._read(value))
        return T.as_term(value)

    def evaluate(self, name: str, /, **values: Any) -> Any:
        r"""A closed form in floats, at numbers or arrays. `\lambda` is `lam`, `w^*` is `w_star`."""
        return evaluated(self.formulas[name], values)
