"""One relation of a display, with its side conditions, as a claim."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from theorycheck import terms as T
from theorycheck.claims import Claim, Step, Unreadable
from theorycheck.latex import asides, scripts, sets, statements
from theorycheck.latex import vocabulary as V
from theorycheck.latex.context import Context
from theorycheck.latex.groups import cut, has, split
from theorycheck.latex.names import whole_name
from theorycheck.latex.reader import Reader
from theorycheck.latex.source import ReadError, Token, Tokens
from theorycheck.latex.variants import variants


@dataclass(frozen=True)
class Relation:
    """One step of a display, not yet read."""

    left: Tokens
    sign: Token
    right: Tokens
    why: str = ""
    approach: Tokens = ()
    in_a_rate: bool = False
    conditions: tuple[Tokens, ...] = ()
    doubt: ReadError | None = None
    whole: bool = False
    """Whether `left` is all of the statement, which need not be a relation."""

    def terms(self, reader: Reader) -> list[T.Term]:
        """The statement, and then the conditions that the display puts on it."""
        if self.doubt is not None:
            raise self.doubt
        if self.whole:
            return [statements.statement(reader, self.left)]
        left, sign, right = self.left, self.sign, self.right
        if statements.is_rate(right) and not reader.knows(right[-2].text):
            statement = statements.rate(reader, left, sign, right, self.approach)
        elif self.approach and sign.text == r"\to" and not sign.words:
            statement = statements.tends_to(reader, left, right, self.approach)
        elif self.approach and not self.in_a_rate:
            raise ReadError(r"write a limit with \lim, or a rate with O(...)", self.approach[0])
        else:
            statement = statements.relation(reader, left, sign, right)
        stated = [_condition(reader, tokens) for tokens in self.conditions]
        stated = _for_every_index(reader, stated, statement)
        return [statement, *stated, *dict.fromkeys(reader.conditions)]

    @property
    def tokens(self) -> Tokens:
        return [*self.left, self.sign, *self.right]

    def step(self, context: Context) -> Step | Unreadable:
        stated = context.lemmas_before(self.sign)
        try:
            statement, *conditions = context.read(self.sign, self.terms)
            lemmas = tuple((lemma(tokens, context), trusted) for tokens, trusted in stated)
            claim = context.claim(statement, T.conjuncts(T.AND(*conditions)))
        except ReadError as error:
            sides, reread = (self.left, self.right), partial(self._between, context)
            return replace(self.unread(error), variants=variants(sides, error, reread))
        return Step(claim, self.sign.place, self.why, lemmas=lemmas)

    def _between(self, context: Context, left: Tokens, right: Tokens) -> Claim:
        other = replace(self, left=left, right=right)
        statement, *conditions = context.read(self.sign, other.terms)
        return context.claim(statement, T.conjuncts(T.AND(*conditions)))

    def unread(self, error: ReadError) -> Unreadable:
        place, missing = self.sign.place, bool(error.missing)
        return Unreadable(
            place, error.reason, error.place, error.ill_formed, error.remedy, undeclared=missing
        )


def _condition(reader: Reader, tokens: Tokens) -> T.Term:
    """What follows "for" or "if"."""
    head, sign, rest = cut(tokens, V.RELATIONS)
    if sign is None and all(whole_name(part) for part in split(head, ",")):
        return T.TRUE
    if sign is not None and sign.text == "=" and has(rest, (r"\dots",)):
        low, high = sets.dotted_range(reader, split(rest, ","))
        indices = [scripts.index(reader, part) for part in split(head, ",")]
        return T.AND(*(t for i in indices for t in (T.IS_INTEGER(i), i >= low, i <= high)))
    return statements.statement(reader, tokens)


def _for_every_index(reader: Reader, conditions: list[T.Term], statement: T.Term) -> list[T.Term]:
    """In "if x_i > 0", an index that the statement lacks stands for all of them at once."""
    for index in reader.free_indices.values():
        if index not in statement.free:
            about = [condition for condition in conditions if index in condition.free]
            if len(about) > 1:
                raise ReadError(f"state the condition for all {index} with `assume`")
            conditions = [
                T.FOR_ALL(index, *scripts.range_from_shapes(index, c, True), c) if c in about else c
                for c in conditions
            ]
    return conditions


def lemma(tokens: Tokens, context: Context) -> T.Term:
    """The statement of a `using` or a `given` directive."""
    body, found = asides.separated(tokens, continues=False)
    left, sign, right = cut(body, V.RELATIONS)
    if sign is not None and [aside.kind for aside in found] == ["limit"]:
        relation = Relation(left, sign, statements.without_punctuation(right), "", found[0].tokens)
    else:
        relation = Relation(tokens, tokens[0], (), whole=True)
    statement: T.Term = context.read(tokens[0], relation.terms)[0]
    return statement
