"""Reading one step with the directives that the prose gives, and mending them until it reads."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from theorycheck import terms as T
from theorycheck.claims import Claim, Inferred, Place, Premise, Proviso, Step, Unreadable, Verdict
from theorycheck.documents.prose import cautions
from theorycheck.documents.prose.cast import Cast
from theorycheck.documents.prose.cautions import Misgiving, Weight
from theorycheck.documents.prose.doubts import about
from theorycheck.documents.prose.formulas import plain_name
from theorycheck.documents.prose.knowledge import Entry, Knowledge
from theorycheck.documents.prose.premises import Premises
from theorycheck.documents.prose.shapes import OPEN_SIZE, Shapes
from theorycheck.documents.prose.surroundings import Convention, by_convention, other_readings
from theorycheck.documents.prose.usage import Usage
from theorycheck.latex import Context, ReadError, Source, sizes, tokenize
from theorycheck.latex.chains import Relation
from theorycheck.latex.groups import levels
from theorycheck.latex.names import Habits
from theorycheck.latex.respelling import tokens_of, written
from theorycheck.terms.domains import conditions as domain_of

MAX_READINGS = 80
MAX_SYMBOLS = 80
_CONVENTIONAL = re.compile(r"\{(?:log|sin|cos|tan)\}(?!_)")
_DIFFERENTIAL = re.compile(r"\bd [A-Za-z\\]")


class _Quoted(Source):
    """A directive of our own making, whose faults are shown where the document says it."""

    def __init__(self, premise: Premise, fallback: Place) -> None:
        super().__init__(premise.directive, fallback.file)
        self.premise, self._place = premise, premise.place or fallback

    def place(self, start: int, end: int) -> Place:
        return self._place


class Assembly:
    def __init__(
        self, relation: Relation, knowledge: Knowledge, usage: Usage, habits: Habits
    ) -> None:
        self.relation, self.knowledge, self.habits = relation, knowledge, habits
        self.place = relation.sign.place
        conditions = (token for condition in relation.conditions for token in condition)
        self.cast = Cast([*relation.left, *relation.right, *conditions], knowledge, usage)
        self.shapes = Shapes(self.cast)
        self.premises = Premises(self.cast, self.shapes)

    def result(
        self, doubts: list[Misgiving], conventions: Sequence[Convention]
    ) -> Step | Unreadable:
        """`doubts` are those that the display's own sentence raises."""
        try:
            claim, context = self._read()
            self._refuse_a_hollow_pass(claim, conventions)
        except ReadError as error:
            return self._unread(error, doubts)
        entries = self.cast.entries
        for entry in entries:
            entry.used = True
        for fact in self.knowledge.facts:
            fact.used |= fact.sure and (fact.owner in entries or fact in self.cast.facts)
        doubts = [*about(self.premises), *doubts, *cautions.doubts(claim, OPEN_SIZE)]
        doubts += by_convention(claim, conventions)
        latin = (
            e.name for e in self._averaged_constants(claim) if e.name.letter in "eqkuvwxyzUVWXYZ"
        )
        doubts += (Misgiving(f"{name.text} may be random") for name in latin)
        arbitrary = {entry.name.text for entry in entries if entry.unconstrained}
        coded = {entry.name.stem for entry in entries if entry.is_coded}
        provisos = (*self._provisos(context, doubts), *cautions.usual(claim, arbitrary, coded))
        if doubts and self.knowledge.may_be_centred:
            provisos += tuple(cautions.centred(claim))
        identity = cautions.is_identity(claim)
        firm = tuple(
            dict.fromkeys(d.words for d in doubts if d.weight is Weight.FIRM or not identity)
        )
        unfamiliar = self.knowledge.unfamiliar if claim.unfolded().statement.free else None
        unsure = unfamiliar and f"{unfamiliar} was not fully understood, and no small edit mends it"
        unsure = next((doubt.words for doubt in doubts), unsure or "")
        inferred = Inferred(self.premises.all(), provisos, firm, unsure)
        if any(doubt.weight is Weight.WORDS for doubt in doubts):
            inferred = replace(inferred, evidence="a wrong number")
        elif identity and not doubts:
            inferred = replace(inferred, evidence="no special case")
        return Step(claim, self.place, self.relation.why, inferred)

    def _unread(self, error: ReadError, doubts: list[Misgiving]) -> Unreadable:
        """A misfit is the author's only if each shape is, and no row can be meant as a column."""
        if error.needs is None:
            return self.relation.unread(error)
        own = error.token is not None and not isinstance(error.token.source, _Quoted)
        stated = not self.shapes.choices and not self.shapes.sizes
        plain = all(a != 1 and b != 1 for a, b in error.needs)
        certain = (
            own
            and stated
            and plain
            and all(doubt.weight is Weight.SOFT for doubt in (*doubts, *about(self.premises)))
        )
        if not (certain and sizes.can_differ(error.needs, self._context().hypotheses)):
            error = ReadError(f"with the shapes that were inferred, {error.reason}", error.token)
        return replace(self.relation.unread(error), inferred=Inferred(self.premises.all()))

    def _context(self) -> Context:
        context = Context(self.habits)
        for premise in self.premises.all():
            verb = premise.directive.partition(" ")[0]
            context.add(verb, tokenize(_Quoted(premise, self.place), len(verb)))
        return context

    def _read(self) -> tuple[Claim, Context]:
        """Mend one fault at a time. If the shapes cannot fit, try another kind for a symbol."""
        if len(self.cast.entries) > MAX_SYMBOLS:
            raise ReadError(f"this step depends on more than {MAX_SYMBOLS} symbols")
        misfits: list[ReadError] = []
        flipped: list[str] = []
        for _ in range(MAX_READINGS):
            context = self._context()
            try:
                statement, *conditions = context.read(self.relation.sign, self.relation.terms)
            except ReadError as error:
                if not self._mend(error):
                    misfits.append(error)
                    self._flip(misfits, flipped)
                continue
            if faults := context.faults():
                self._mend_or_drop(*faults[0])
                continue
            claim = Claim(statement, (*context.hypotheses, *T.conjuncts(T.AND(*conditions))))
            self._refuse_misreadings(claim)
            return claim, context
        raise ReadError("the shapes of its symbols could not be inferred")

    def _flip(self, misfits: list[ReadError], flipped: list[str]) -> None:
        """The last change of kind stays only if it mended the misfit that led to it."""
        error = misfits[-1]
        untried = [
            key for key, kinds in self.shapes.choices.items() if kinds[1:] and key not in flipped
        ]
        if not (error.ill_formed or re.search("vector|scalar|×|matri", error.reason)):
            raise error
        if not untried:
            raise misfits[0]
        if flipped and _where(error) == _where(misfits[-2]):
            self.cast.kinds[flipped[-1]] = self.shapes.choices[flipped[-1]][0]
        named = set(re.findall(r"\\[A-Za-z]+|[A-Za-z]\b", error.reason))
        key = min(untried, key=lambda key: key.removesuffix("_#") not in named)
        flipped.append(key)
        self.cast.kinds[key] = self.shapes.choices[key][1]
        self.shapes.sizes.clear()

    def _mend(self, error: ReadError) -> bool:
        if error.missing:
            name = plain_name(tokens_of(error.missing))
            return name is not None and self.cast.invent(name, self.place)
        if "does not follow from its use" in error.reason and not self.premises.sizes_ones:
            self.premises.sizes_ones = True
            return True
        if "does not follow from its use" in error.reason and not self.shapes.identity_size:
            left, right = map(
                self.shapes.with_sized_identities, (self.relation.left, self.relation.right)
            )
            self.relation = replace(self.relation, left=left, right=right)
            return True
        if found := re.match(r"(.+) cannot be a size", error.reason):
            known = self.cast.kinds.get(found[1]) == "natural"
            self.cast.kinds[found[1]] = "natural"
            return not known
        return any(
            self.shapes.equate(a, b) or self.shapes.equate(b, a) for a, b in error.needs or ()
        )

    def _mend_or_drop(self, source: Source, fault: ReadError) -> None:
        """A step may pass without one of its hypotheses, though it may not be refuted."""
        if not self._mend(fault):
            assert isinstance(source, _Quoted)
            lost = [
                fact for fact in self.cast.facts if self.premises.assumption(fact) == source.premise
            ]
            if not lost:
                raise fault
            self.premises.dropped += lost

    def _refuse_misreadings(self, claim: Claim) -> None:
        for entry in self.knowledge.reach(self.cast.names):
            if entry.opaque is not None and not entry.directives:
                reason = f"{entry.name.text} is described in words that are not read"
                raise ReadError(f"{reason}, at {entry.opaque}", missing=entry.name.text)
        for entry in self._averaged_constants(claim):
            if entry.described is not None:
                reason = f"{entry.name.text} may be random, and is described only in words"
                raise ReadError(f"{reason}, at {entry.described}", missing=entry.name.text)
        d = self.cast.invented.get("d")
        if (
            d
            and not self.cast.usage.seen(d.name, "size")
            and _DIFFERENTIAL.search(str(claim.statement))
        ):
            raise ReadError("d may be a differential, which is not read", missing="d")
        if fault := cautions.misreading(claim):
            raise ReadError(fault, remedy=r"tc: let ... \in \mathbb{R} \text{ random}")

    def _refuse_a_hollow_pass(self, claim: Claim, conventions: Sequence[Convention]) -> None:
        """It would pass as it was read, and the text says that more is meant than that."""
        tokens = self.relation.tokens
        for place, other in other_readings(claim.statement, conventions):
            typed = (token.typed for level in levels(tokens) for token in level)
            is_open = _CONVENTIONAL.search(written(tokens)) and r"\ln" not in typed
            if is_open and _fails(other, claim) and not _fails(claim.statement, claim):
                raise ReadError(f"it fails in the notation that {place} may set")
        signed = {e.name.text for e in self.cast.entries if e.has_either_sign}
        for needed in domain_of(T.unfold(claim.statement)) if signed else ():
            is_a_sign = needed.op in (T.GT, T.GE) and needed.args[0].op is T.SYMBOL
            if is_a_sign and T.name_of(needed.args[0]) in signed and _fails(needed, claim):
                raise ReadError(f"it needs {needed}, and the text allows either sign")

    def _averaged_constants(self, claim: Claim) -> list[Entry]:
        """Symbols inside a mean, of which the text says neither a shape nor a range."""
        averages = (t for t in T.subterms(claim.statement) if t.op in T.AVERAGES)
        inside = {T.name_of(s) for t in averages for s in t.free if s.op is T.SYMBOL}
        entries = [*self.cast.entries, *self.cast.invented.values()]
        return [e for e in entries if e.name.text in inside and not (e.space or e.kind)]

    def _provisos(self, context: Context, doubts: list[Misgiving]) -> Iterator[Proviso]:
        """What the text mentions about these symbols, and does not plainly assume here."""
        knowledge, present = self.knowledge, self.cast.entries
        for fact in reversed([fact for fact in knowledge.facts if not fact.sure]):
            reached = knowledge.reach(fact.said.names)
            variables = [entry for entry in reached if entry.definition is None]
            if not variables or not set(present).issuperset(variables):
                continue
            self.cast.entries = list(dict.fromkeys([*present, *reached]))
            wider = context if len(self.cast.entries) == len(present) else self._context()
            self.cast.entries = present
            try:
                hypotheses = wider.supposing(tokens_of(fact.said.text))
            except ReadError:
                if fact.supposed and all(map(knowledge.find, fact.said.names)):
                    words = f"the hypothesis at {fact.said.place} was not understood"
                    doubts.append(Misgiving(words))
                continue
            if new := tuple(h for h in hypotheses if h not in context.hypotheses):
                yield Proviso(fact.said.text, new, fact.said.place)


def _fails(statement: T.Term, within: Claim) -> bool:
    return cautions.at_a_glance(Claim(statement, within.hypotheses)) is Verdict.REFUTED


def _where(error: ReadError) -> tuple[str, int]:
    return (error.token.source.text, error.token.start) if error.token else ("", 0)
