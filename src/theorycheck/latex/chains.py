"""From a display to its steps: rows, statements side by side, and implications."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from theorycheck.claims import Step, Unreadable
from theorycheck.latex import asides, statements
from theorycheck.latex import vocabulary as V
from theorycheck.latex.context import Context
from theorycheck.latex.groups import cut, has, pieces, spanning, split, texts
from theorycheck.latex.relations import Relation
from theorycheck.latex.respelling import with_variable_of_integration
from theorycheck.latex.source import ReadError, Token, Tokens

MAX_TOKENS = 5000
_MAX_ARROWS = 40
_RESTRICTED = "these words may restrict the claim, and are not read"

_LAYOUTS = "aligned split gathered align gather multline multlined equation eqnarray flalign"
_WITH_COLUMNS = {r"\begin{alignedat}", r"\begin{alignat}", r"\begin{array}"}
_LAYOUT = {rf"\begin{{{name}}}" for name in _LAYOUTS.split()} | _WITH_COLUMNS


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

    def add_row(self, row: Tokens) -> None:
        stated, found = asides.separated(row, continues=bool(self.chains))
        for n, part in enumerate(_side_by_side(stated)):
            self._add(part, first_in_row=n == 0)
        for aside in found:
            self._add_aside(aside)

    def _add_aside(self, aside: asides.Aside) -> None:
        chain = self.chains[-1] if self.chains else _Chain()
        if aside.kind == "limit":
            chain.approach = aside.tokens
        elif aside.kind == "condition":
            self.conditions.append(aside.tokens)
        elif aside.kind == "doubt":
            self.doubt = ReadError(_RESTRICTED, aside.tokens[0])
        elif sign := next((t for t in reversed(chain.tokens) if t.text in V.RELATIONS), None):
            chain.remarks[sign] = aside.words

    def _add(self, part: Tokens, first_in_row: bool) -> None:
        tokens = statements.without_punctuation([t for t in part if t.text != "&"])
        if not tokens or (first_in_row and texts(tokens) == [r"\dots"]):
            return
        last = self.chains[-1] if self.chains else None
        if last is not None and (first_in_row or tokens[0].text in V.RELATIONS):
            joint = _joint(last, part, tokens)
            if joint is not None:
                last.tokens += joint + tokens
                last.closed = _is_closed(part)
                return
        if last is not None and not first_in_row and asides.may_be_condition(tokens):
            self.doubt = ReadError(
                r"this may be a condition or a claim: put \text{for} or \text{and} before it",
                spanning(tokens),
            )
        if asides.is_joiner(tokens[0]):
            tokens = tokens[1:]
        if asides.opens_with_words(tokens):
            self.doubt = ReadError(_RESTRICTED, tokens[0])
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
    if complete or last.closed or asides.is_joiner(first):
        return None
    return [first.as_error(r"this row may continue the last one: start it with + or \cdot")]


def _side_by_side(row: Tokens) -> Iterator[Tokens]:
    """A row's statements. Each keeps the punctuation that ends it."""
    relations = [k for k, token in enumerate(row) if token.text in V.RELATIONS]
    start, last, related = 0, -1, False
    for k, token in enumerate(row):
        if token.text in asides.GAPS and not _is_decimal_point(row, k):
            continue
        if last >= start and not asides.is_joiner(row[last]):
            gap = set(texts(row[last + 1 : k]))
            negated = token.text == "-" and bool(relations) and k < relations[-1]
            fresh = row[last].text not in asides.LINKS and (
                token.text not in asides.LINKS or negated
            )
            if asides.is_joiner(token) or gap & {",", ";"} or (gap and fresh and related):
                yield row[start:k]
                start, related = k, False
        last, related = k, related or token.text in V.RELATIONS
    yield row[start:]


def _is_decimal_point(row: Tokens, k: int) -> bool:
    return row[k].text == "." and any(t.kind == "digit" for t in row[k + 1 : k + 2])


def _is_therefore(token: Token) -> bool:
    """What stands before one may be a claim or a premise, unless it is marked as a reason."""
    return token.text == r"\implies" and token.typed in (r"\therefore", "∴") and not token.words


def flattened(tokens: Tokens) -> list[Token]:
    r"""Without what only lays the display out, and without an opening `\therefore`."""
    row = list(_without_layout(tokens))
    first = next((token for token in row if token.text not in asides.GAPS), None)
    reasoned = first is not None and first.text == r"\because" and any(map(_is_therefore, row))
    if first is None or not (reasoned or _is_therefore(first)):
        return row
    row.remove(first)
    return [t.but(words="because") if reasoned and _is_therefore(t) else t for t in row]


def _without_layout(tokens: Tokens) -> Iterator[Token]:
    for k, token in enumerate(tokens):
        argument = k > 0 and tokens[k - 1].text in ("_", "^", r"\frac", r"\sqrt", r"\binom")
        if token.text in _LAYOUT and (
            token.text != r"\begin{array}" or has(token.inside, V.RELATIONS)
        ):
            inside = token.inside
            if texts(inside[:1]) == ["["] and texts(inside[0].inside) in (["t"], ["b"], ["c"]):
                inside = inside[1:]
            yield from _without_layout(inside[token.text in _WITH_COLUMNS :])
        elif (token.text == r"\begin{cases}" and _is_a_system(tokens, k)) or (
            token.text == "{"
            and not argument
            and (not token.inside or has(token.inside, V.RELATIONS | _LAYOUT))
        ):
            yield from _without_layout(token.inside)
        else:
            yield token


def _is_a_system(tokens: Tokens, k: int) -> bool:
    """Whether a brace only gathers statements, and gives no value."""
    around = texts([*tokens[max(0, k - 1) : k], *tokens[k + 1 : k + 2]])
    alone = set(around) <= V.IMPLICATIONS | {".", ",", r"\quad"}
    rows = [[t for t in row if t.text != "&"] for row in split(tokens[k].inside, r"\\") if row]
    return alone and all(has(row, ("=",)) and not has(row, (r"\text", ",")) for row in rows)


def as_one_statement(tokens: Tokens) -> list[Relation]:
    """A display that is read as an assumption would be."""
    kept = [token for token in flattened(tokens) if token.text not in ("&", r"\\")]
    return [Relation(kept, first, (), whole=True) for first in kept[:1]]


def chains(tokens: Tokens, before: Tokens = ()) -> list[list[Relation]]:
    """The chains of a display. One that opens with a relation goes on from `before`."""
    display = _Display()
    rows = split(with_variable_of_integration(flattened(tokens)), r"\\")
    for row, following in pairwise([*rows, []]):
        arrow = next((t for t in row if t.text in V.IMPLICATIONS), None)
        if arrow is not None:
            reason = "this arrow is not read: assume its premise, and display its conclusion"
            display.doubt = ReadError(reason, arrow)
        if len(row) > MAX_TOKENS:
            display.doubt = ReadError(f"a row may hold at most {MAX_TOKENS} symbols", row[0])
            display.chains.append(_Chain(row))
        else:
            display.add_row(_without_repeated_sign(row, following))
    if display.chains and has(display.chains[0].tokens[:1], V.RELATIONS):
        display.chains[0].tokens[:0] = before
    return [found for chain in display.chains if (found := list(_relations(chain, display)))]


def _without_repeated_sign(row: Tokens, following: Tokens) -> Tokens:
    r"""In `= b =& \text{by parts} \\ = c`, the words are a remark and not a side."""
    opening = texts([token for token in following[:2] if token.text != "&"][:1])
    *earlier, k = [0, *(k for k, token in enumerate(row) if token.text in V.RELATIONS)]
    repeated = len(earlier) > 1 and texts(row[k : k + 2]) == [*opening, "&"]
    if repeated and row[k + 2 :] and row[k + 2].kind == "text" and not has(row[k:], V.OPERATIONS):
        return [*row[:k], *row[k + 1 :]]
    return row


def implications(tokens: Tokens, before: Tokens = ()) -> list[list[Relation]]:
    """As `chains`, but what follows an arrow is claimed wherever what stands before it holds."""
    sides = list(pieces(flattened(tokens), V.IMPLICATIONS))
    arrows = [arrow for _, arrow in sides if arrow is not None]
    parts = [chains(side) for side, _ in sides] if 0 < len(arrows) <= _MAX_ARROWS else [[]]
    relations = [[relation for chain in part for relation in chain] for part in parts]
    kinds = {r"\therefore" if _is_therefore(arrow) else arrow.text for arrow in arrows}
    if not all(relations) or kinds not in ({r"\implies"}, {r"\iff"}):
        return chains(tokens, before)
    firsts = [part[0] for part in relations]
    shared = [condition for first in firsts for condition in first.conditions]
    doubt = next((first.doubt for first in firsts if first.doubt), None)
    found = []
    for k, part in enumerate(parts):
        # Equivalences are claimed in a ring, so the first side is claimed given the last.
        premises = [relations[k - 1]] if kinds == {r"\iff"} else relations[:k]
        given = (*shared, *(relation.tokens for premise in premises for relation in premise))
        for chain in part if premises else ():
            found.append([replace(r, conditions=given, doubt=doubt) for r in chain])
    return found


def steps(tokens: Tokens, context: Context) -> list[Step | Unreadable]:
    """One result for each relation of a display."""
    context.settle()
    found = [as_one_statement(tokens)] if context.takes_whole() else implications(tokens)
    return [relation.step(context) for chain in found for relation in chain]


def _relations(chain: _Chain, display: _Display) -> Iterator[Relation]:
    sides = _without_skipped_steps(list(pieces(chain.tokens, V.RELATIONS)))
    rated = any(statements.is_rate(side) for side, _ in sides)
    conditions = tuple(display.conditions)
    for (left, sign), (right, _) in pairwise(sides):
        assert sign is not None
        why = " ".join(filter(None, (sign.words, chain.remarks.get(sign))))
        yield Relation(left, sign, right, why, chain.approach, rated, conditions, display.doubt)


_Side = tuple[list[Token], Token | None]


def _without_skipped_steps(sides: list[_Side]) -> list[_Side]:
    r"""`a = \dots = b` says that a = b, whereas `a_1 = \dots = a_n` says more."""
    kept: list[_Side] = []
    for side, sign in sides:
        left, first = kept[-1] if kept else ([], None)
        alike = first is not None and sign is not None and first.text == sign.text
        if texts(side) == [r"\dots"] and alike and not (len(left) == 3 and left[1].text == "_"):
            kept[-1] = left, sign
        else:
            kept.append((side, sign))
    return kept
