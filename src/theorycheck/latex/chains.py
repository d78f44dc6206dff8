"""From a display to its steps: rows, statements side by side, remarks and side conditions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

from theorycheck import terms as T
from theorycheck.claims import Claim, Step, Unreadable
from theorycheck.latex import sets, statements
from theorycheck.latex import vocabulary as V
from theorycheck.latex.context import Context
from theorycheck.latex.groups import cut, has, pieces, spanning, split, texts
from theorycheck.latex.names import whole_name
from theorycheck.latex.reader import Reader
from theorycheck.latex.source import ReadError, Token, Tokens
from theorycheck.latex.variants import variants

MAX_TOKENS = 5000

_LAYOUTS = "aligned split gathered align gather multline multlined equation eqnarray flalign"
_WITH_COLUMNS = {r"\begin{alignedat}", r"\begin{alignat}", r"\begin{array}"}
_LAYOUT = {rf"\begin{{{name}}}" for name in _LAYOUTS.split()} | _WITH_COLUMNS
_GAPS = {"&", r"\quad", ",", ";", "."}
_LINKS = V.OPERATIONS | V.RELATIONS
_CONDITION = re.compile(r"(if|for( all| every| any| each)?|when(ever)?|provided( that)?|assuming)")
_QUALIFIER = re.compile(
    r"(if|for|when|whenever|provided|assuming|where|with|unless|only|on|at|under|up to|subject"
    r"|such|s\.t|w\.h?\.?p|in (probability|distribution|law|expectation)|eventually|otherwise|or"
    r"|approx\w*|asymptotically|implies|iff|given|then|a\.e)\b"
)
_HEDGE = re.compile(
    r"\b(if|when|provided|assuming|unless|with (high )?probability|w\.h?\.?p|large)\b"
)
_REASON = re.compile(r"\(|\[|(by|since|because|using|from|as|see|a\.s|almost surely)\b")
_JOINERS = ("and", "so", "hence", "thus", "therefore", "while")


@dataclass
class _Chain:
    tokens: list[Token] = field(default_factory=list)
    remarks: dict[Token, str] = field(default_factory=dict)
    approach: Tokens = ()
    closed: bool = False


@dataclass
class _Display:
    """Conditions and doubts cover the whole display, since their reach is seldom marked."""

    chains: list[_Chain] = field(default_factory=list)
    conditions: list[Tokens] = field(default_factory=list)
    doubt: ReadError | None = None

    def add_row(self, row: list[Token]) -> None:
        k = next((k for k in range(len(row)) if self._starts_aside(row, k)), len(row))
        for n, part in enumerate(_side_by_side(row[:k])):
            self._add(part, first_in_row=n == 0)
        if k < len(row):
            self._add_aside(row[k:])

    def _starts_aside(self, row: Tokens, k: int) -> bool:
        token = row[k]
        if token.kind != "text" and token.text not in (r"\forall", "(", "["):
            return False
        before = next((row[j] for j in reversed(range(k)) if row[j].text not in _GAPS), None)
        if before.text in _LINKS | {"_", "^"} if before else not self.chains:
            return False
        if token.text == r"\forall":
            return True
        apart = k == 0 or row[k - 1].text in _GAPS
        if token.text in ("(", "[") and token.inside:
            set_off = k > 0 and (row[k - 1].text == r"\quad" or texts(row[k - 2 : k]) == ["&", "&"])
            spoken = token.inside[0].kind == "text" and not has(token.inside, V.OPERATIONS)
            if not (before and set_off and (spoken or has(token.inside, V.RELATIONS))):
                return False
            return not statements.without_punctuation(row[k + 1 :])
        said = token.words.lower().lstrip(", ")
        if token.kind != "text" or said in _JOINERS or not said.strip(".;"):
            return False
        if token.word and texts(row[k + 1 : k + 2]) in (["_"], ["^"]):
            return False
        if _QUALIFIER.match(said) or _REASON.match(said):
            return True
        return apart and bool(before) and not has(row[k:], V.RELATIONS | V.OPERATIONS | {"("})

    def _add_aside(self, tokens: Tokens) -> None:
        tokens = statements.without_punctuation([t for t in tokens if t.text != "&"])
        bracketed = len(tokens) == 1 and tokens[0].kind == "group"
        tokens = tokens[0].inside if bracketed else tokens
        said = tokens[0].words.lower().strip("([, ")
        chain = self.chains[-1] if self.chains else _Chain()
        hedged = _HEDGE.search(" ".join(token.words.lower() for token in tokens))
        if said == "as" and has(tokens, (r"\to", r"\downarrow", r"\uparrow")):
            chain.approach = [token for token in tokens[1:] if token.words != ")"]
        elif bracketed and tokens[0].kind != "text" and has(tokens, (r"\to",)):
            chain.approach = tokens
        elif tokens[0].text == r"\forall" or (_CONDITION.fullmatch(said) and len(tokens) > 1):
            self.conditions.append([t for t in tokens[1:] if t.words != ")"])
        elif bracketed and tokens[0].kind != "text":
            self.conditions.append(tokens)
        elif _QUALIFIER.match(said) or hedged:
            self.doubt = ReadError(
                "these words may restrict the claim, and are not read", tokens[0]
            )
        elif signs := [token for token in chain.tokens if token.text in V.RELATIONS]:
            remark = " ".join(t.words if t.kind == "text" else t.typed for t in tokens)
            chain.remarks[signs[-1]] = re.sub(r"^\((.*?) ?\)$", r"\1", remark)

    def _add(self, part: Tokens, first_in_row: bool) -> None:
        tokens = statements.without_punctuation([t for t in part if t.text != "&"])
        if not tokens:
            return
        last = self.chains[-1] if self.chains else None
        if last is not None and (first_in_row or tokens[0].text in V.RELATIONS):
            joint = _joint(last, part, tokens)
            if joint is not None:
                last.tokens += joint + tokens
                last.closed = _is_closed(part)
                return
        if last is not None and not first_in_row and _may_be_condition(tokens):
            self.doubt = ReadError(
                r"this may be a condition or a claim: put \text{for} or \text{and} before it",
                spanning(tokens),
            )
        if _is_joiner(tokens[0]):
            tokens = tokens[1:]
        if (
            last is not None
            and not first_in_row
            and last.tokens
            and not has(last.tokens, V.RELATIONS)
        ):
            self.doubt = ReadError("a list of expressions is not read", spanning(last.tokens))
        self.chains.append(_Chain(tokens, closed=_is_closed(part)))


def _is_closed(part: Tokens) -> bool:
    return texts([t for t in part if t.text not in ("&", r"\quad")][-1:]) in ([","], ["."], [";"])


def _joint(last: _Chain, part: Tokens, tokens: Tokens) -> list[Token] | None:
    """What joins a row to the chain before it; None if the row is a new statement."""
    first, end = tokens[0], texts(last.tokens[-1:])
    if first.text in V.RELATIONS or (end and end[0] in V.RELATIONS | V.OPERATIONS):
        if end == [first.text] and first.text != "-":
            last.tokens.pop()  # some authors repeat the sign after a line break
        return []
    complete = has(last.tokens, V.RELATIONS) and has(tokens, V.RELATIONS)
    if first.text in V.OPERATIONS and not (first.text == "-" and complete):
        return []
    if first.text == "-" and not last.closed:
        before, _, after = cut(part, V.RELATIONS)
        aligned_at_relation = "&" in texts([*before[-1:], *after[:1]])
        if not aligned_at_relation:
            return [first.as_error("this row may continue the last one, or start a new statement")]
    if complete or last.closed or _is_joiner(first):
        return None
    return [first.as_error(r"this row may continue the last one: start it with + or \cdot")]


def _may_be_condition(tokens: Tokens) -> bool:
    """As in `..., \\quad x > 0`. An equation, or anything after "and", is a claim."""
    if _is_joiner(tokens[0]):
        return False
    sides = [side for side, _ in pieces(tokens, V.RELATIONS)]
    if len(sides) == 1:
        return True
    if has(tokens, ("=",)):
        return len(sides[0]) == 1 and all(token.kind == "digit" for token in sides[-1])
    return True


def _is_joiner(token: Token) -> bool:
    return token.kind == "text" and token.words.lower().strip(", ") in _JOINERS


def _side_by_side(row: Tokens) -> Iterator[Tokens]:
    """A row's statements. Each keeps the punctuation that ends it."""
    relations = [k for k, token in enumerate(row) if token.text in V.RELATIONS]
    start, last, related = 0, -1, False
    for k, token in enumerate(row):
        if token.text in _GAPS and not _is_decimal_point(row, k):
            continue
        if last >= start and not _is_joiner(row[last]):
            gap = set(texts(row[last + 1 : k]))
            negated = token.text == "-" and bool(relations) and k < relations[-1]
            fresh = row[last].text not in _LINKS and (token.text not in _LINKS or negated)
            if _is_joiner(token) or gap & {",", ";"} or (gap and fresh and related):
                yield row[start:k]
                start, related = k, False
        last, related = k, related or token.text in V.RELATIONS
    yield row[start:]


def _is_decimal_point(row: Tokens, k: int) -> bool:
    return row[k].text == "." and any(t.kind == "digit" for t in row[k + 1 : k + 2])


def flattened(tokens: Tokens) -> Iterator[Token]:
    """Without the environments and braces that only lay the display out."""
    for k, token in enumerate(tokens):
        argument = k > 0 and tokens[k - 1].text in ("_", "^", r"\frac", r"\sqrt", r"\binom")
        if token.text in _LAYOUT and (
            token.text != r"\begin{array}" or has(token.inside, V.RELATIONS)
        ):
            inside = token.inside
            if texts(inside[:1]) == ["["] and texts(inside[0].inside) in (["t"], ["b"], ["c"]):
                inside = inside[1:]
            yield from flattened(inside[token.text in _WITH_COLUMNS :])
        elif (
            token.text == "{"
            and not argument
            and (not token.inside or has(token.inside, V.RELATIONS | _LAYOUT))
        ):
            yield from flattened(token.inside)
        else:
            yield token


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
        elif self.approach and not self.in_a_rate:
            raise ReadError(r"write a limit with \lim, or a rate with O(...)", self.approach[0])
        else:
            statement = statements.relation(reader, left, sign, right)
        return [statement, *(_condition(reader, tokens) for tokens in self.conditions)]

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
        remedy = error.missing and rf"tc: let {error.missing} \in ..."
        if command := re.fullmatch(r"(\\[A-Za-z]+) is not a known command", error.reason):
            remedy = rf"\newcommand{{{command[1]}}}{{...}}"
        return Unreadable(self.sign.place, error.reason, error.place, error.ill_formed, remedy)


def as_one_statement(tokens: Tokens) -> list[Relation]:
    """A display that is read as an assumption would be."""
    kept = [token for token in flattened(tokens) if token.text not in ("&", r"\\")]
    return [Relation(kept, first, (), whole=True) for first in kept[:1]]


def lemma(tokens: Tokens, context: Context) -> T.Term:
    """The statement of a `using` or a `given` directive."""
    is_rate = any(token.words == "as" for token in tokens)
    found = [each for chain in chains(tokens) for each in chain] if is_rate else []
    (relation,) = found if len(found) == 1 else [Relation(tokens, tokens[0], (), whole=True)]
    statement, *conditions = context.read(tokens[0], relation.terms)
    if conditions:
        raise ReadError("state these conditions with `assume`", tokens[0])
    assert isinstance(statement, T.Term)
    return statement


def chains(tokens: Tokens, before: Tokens = ()) -> list[list[Relation]]:
    """The chains of a display. One that opens with a relation goes on from `before`."""
    display = _Display()
    for row in split(list(flattened(tokens)), r"\\"):
        arrow = next((t for t in row if t.text in V.IMPLICATIONS), None)
        if arrow is not None:
            reason = "an implication is not checked: assume its premise, and display its conclusion"
            display.doubt = ReadError(reason, arrow)
        if len(row) > MAX_TOKENS:
            display.doubt = ReadError(f"a row may hold at most {MAX_TOKENS} symbols", row[0])
            display.chains.append(_Chain(row))
        else:
            display.add_row(row)
    if display.chains and has(display.chains[0].tokens[:1], V.RELATIONS):
        display.chains[0].tokens[:0] = before
    return [found for chain in display.chains if (found := list(_relations(chain, display)))]


def steps(tokens: Tokens, context: Context) -> list[Step | Unreadable]:
    """One result for each relation of a display."""
    context.settle()
    found = [as_one_statement(tokens)] if context.takes_whole() else chains(tokens)
    return [relation.step(context) for chain in found for relation in chain]


def _relations(chain: _Chain, display: _Display) -> Iterator[Relation]:
    sides = list(pieces(chain.tokens, V.RELATIONS))
    rated = any(statements.is_rate(side) for side, _ in sides)
    conditions = tuple(display.conditions)
    for (left, sign), (right, _) in pairwise(sides):
        assert sign is not None
        why = " ".join(filter(None, (sign.words, chain.remarks.get(sign))))
        yield Relation(left, sign, right, why, chain.approach, rated, conditions, display.doubt)


def _condition(reader: Reader, tokens: Tokens) -> T.Term:
    """What follows "for" or "if"."""
    head, sign, rest = cut(tokens, V.RELATIONS)
    if sign is None and all(whole_name(part) for part in split(head, ",")):
        return T.TRUE
    if sign is not None and sign.text == "=" and has(rest, (r"\dots",)):
        index, (low, high) = reader.expression(head), sets.dotted_range(reader, split(rest, ","))
        return T.AND(T.IS_INTEGER(index), index >= low, index <= high)
    return statements.statement(reader, tokens)
