"""The parts of a display that are not its statements: labels, remarks and side conditions."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import cut, has, pieces, split, texts
from theorycheck.latex.names import spelling
from theorycheck.latex.source import Token, Tokens
from theorycheck.latex.statements import without_punctuation

GAPS = {"&", r"\quad", ",", ";", "."}
LINKS = V.OPERATIONS | V.RELATIONS
_MAX_QUANTIFIERS = 10
_CONDITION = re.compile(r"if|for( all| every| any| each)?|when(ever)?|provided( that)?|assuming")
_QUALIFIER = re.compile(
    r"(if|for|when|whenever|provided|assuming|where|with|unless|only|on|at|under|up to|subject"
    r"|such|s\.t|w\.h?\.?p|in (probability|distribution|law|expectation)|eventually|otherwise|or"
    r"|approx\w*|asymptotically|implies|iff|given|then|a\.e)\b"
)
_HEDGE = re.compile(
    r"\b(if|when|provided|assuming|unless|with (high )?probability|w\.h?\.?p|large)\b"
)
_REASON = re.compile(r"\(|\[|(by|since|because|using|from|as|see|a\.s|almost surely)\b")
_EQUALITY = re.compile(r"(with )?equality\b")
_JOINER = re.compile(
    r"(and )?(and|so|so that|hence|thus|therefore|while|whereas|but|similarly|also)"
    r"|i\.e|that is|(or,? )?equivalently"
)
_LABEL = re.compile(r"\(?(\d[\d.]*[a-z]?|[*]+|\\dagger|[ivx]+|[a-e])\)")
_RANGE = re.compile(
    r"[ijklt](,[ijklt])?(=\w,(\w,)?\\dots,|\\in\[|\\in\\\{\w,)|\d(\\le ?|<)[ijklt](\\le|<|,)"
)


class Aside(NamedTuple):
    """A `limit` is the `n \\to \\infty` of a rate. A `doubt` may restrict the claim."""

    kind: Literal["condition", "limit", "remark", "doubt"]
    tokens: Tokens

    @property
    def words(self) -> str:
        text = " ".join(t.words if t.kind == "text" else t.typed for t in self.tokens)
        return re.sub(r"^\((.*?) ?\)$", r"\1", text)


def _said(token: Token) -> str:
    return token.words.lower().strip("([,. ") if token.kind == "text" else ""


def is_joiner(token: Token) -> bool:
    return bool(_JOINER.fullmatch(_said(token)))


def restricts(token: Token) -> bool:
    return bool(_QUALIFIER.match(_said(token)))


def opens_with_words(tokens: Tokens) -> bool:
    """Words that name a quantity, as in `\\text{total cost} = ...`, restrict nothing."""
    if len(tokens) < 2:
        return False
    names = tokens[1].text in LINKS | {"(", "[", "_", "^"}
    spoken = restricts(tokens[0]) or (tokens[0].text == r"\text" and not names)
    return spoken or tokens[0].text in (r"\forall", r"\exists")


def _is_label(token: Token) -> bool:
    """As `(3)`, `(*)` and `\\text{(ii)}` are."""
    text = token.words if token.kind == "text" else spelling([token]) * (token.text == "(")
    return bool(_LABEL.fullmatch(text))


def separated(row: Tokens, continues: bool) -> tuple[Tokens, list[Aside]]:
    """A row's statements, and what stands before and after them. It `continues` an earlier row."""
    row, found = _without_labels(row), list[Aside]()
    for _ in range(_MAX_QUANTIFIERS):
        row, conditions = _after_opening(row)
        found += conditions
        if not conditions:
            break
    last = max((k for k, token in enumerate(row) if token.text in LINKS | {"("}), default=-1)
    before = None
    for k, token in enumerate(row):
        linked = before.text in LINKS | {"_", "^"} if before else not continues
        if not linked and _starts_aside(row, k, before is not None, formula_follows=k <= last):
            return row[:k], [*found, _aside(row[k:])]
        before = before if token.text in GAPS else token
    return row, found


def _without_labels(row: Tokens) -> Tokens:
    row = [token for token in row if token.text not in V.END_MARKS] if _ends_a_proof(row) else row
    kept = [k for k, token in enumerate(row) if token.text not in GAPS]
    if len(kept) < 3:
        return row
    first, second, *_, last_but_one, last = [*kept[:2], *kept[-2:]]
    gap = texts(row[last_but_one + 1 : last])
    set_off = (r"\quad" in gap or gap.count("&") > 1) and row[last_but_one].text not in LINKS
    end = last if set_off and row[last].kind == "group" and _is_label(row[last]) else len(row)
    apart = row[first].kind == "text" or r"\quad" in texts(row[first:second])
    is_heading = row[first].words.endswith(":") and not restricts(row[first])
    labelled = apart and row[second].text not in LINKS and (_is_label(row[first]) or is_heading)
    return row[second if labelled else 0 : end]


def _ends_a_proof(row: Tokens) -> bool:
    return has(without_punctuation(row)[-1:], V.END_MARKS)


def _after_opening(row: Tokens) -> tuple[Tokens, list[Aside]]:
    r"""Past `\forall x > 0,` or `\text{if } a > 0 \text{ then}` at the start of a row."""
    start = next((k for k, token in enumerate(row) if token.text not in GAPS), len(row))
    first, rest = row[start : start + 1], row[start + 1 :]
    if not first or not (first[0].text == r"\forall" or _CONDITION.fullmatch(_said(first[0]))):
        return row, []
    condition: Tokens
    condition, gap, claim = cut(rest, (":", r"\quad", "&", r"\mathrm{then}"))
    if gap is None:
        claim = split(rest, ",")[-1]
        condition = rest[: len(rest) - len(claim)]
    opens_a_claim = has(claim, V.RELATIONS) and not has(without_punctuation(claim)[:1], V.RELATIONS)
    if not (without_punctuation(condition) and opens_a_claim) or _is_range(claim):
        return row, []
    return claim, [Aside("condition", part) for part in _quantified(condition)]


def _quantified(tokens: Tokens) -> list[list[Token]]:
    return [kept for part in split(tokens, r"\forall") if (kept := without_punctuation(part))]


def _is_range(tokens: Tokens) -> bool:
    kept = [token for token in tokens[:12] if token.text not in ("&", r"\quad")]
    return bool(_RANGE.match(spelling(kept)))


def _starts_aside(row: Tokens, k: int, after_formula: bool, formula_follows: bool) -> bool:
    token, gap = row[k], texts(row[max(0, k - 2) : k])
    if token.text in (r"\forall", r"\because"):
        return True
    set_off = gap[-1:] == [r"\quad"] or gap == ["&", "&"]
    if token.text in ("(", "[") and token.inside:
        spoken = token.inside[0].kind == "text" and not has(token.inside, V.OPERATIONS)
        is_aside = after_formula and set_off and (spoken or has(token.inside, V.RELATIONS))
        return is_aside and not without_punctuation(row[k + 1 :])
    if token.kind != "text":
        tends = token.is_name and texts(row[k + 1 : k + 2]) == [r"\to"] and len(row) - k < 8
        apart = after_formula and (set_off or gap[-1:] == [","])
        return apart and (_is_range(row[k : k + 12]) or (tends and has(row[:k], (r"\to",))))
    if is_joiner(token) or not _said(token).strip(";"):
        return False
    if token.word and texts(row[k + 1 : k + 2]) in (["_"], ["^"]):
        return False
    if restricts(token) or _REASON.match(token.words.lower().lstrip(", ")):
        return True
    return after_formula and not formula_follows and (k == 0 or row[k - 1].text in GAPS)


def _aside(tokens: Tokens) -> Aside:
    tokens = without_punctuation([token for token in tokens if token.text != "&"])
    bracketed = len(tokens) == 1 and tokens[0].kind == "group"
    tokens = tokens[0].inside if bracketed else tokens
    first, *rest = tokens
    said, rest = _said(first), [token for token in rest if token.words != ")"]
    if first.text == r"\because" or _EQUALITY.match(said):
        return Aside("remark", tokens)
    if said == "as" and has(tokens, (r"\to", r"\downarrow", r"\uparrow")):
        return Aside("limit", rest)
    if first.text == r"\forall" or (_CONDITION.fullmatch(said) and rest):
        return Aside("condition", [token for token in rest if token.text != r"\forall"])
    if first.kind != "text":
        return Aside("limit" if has(tokens, (r"\to",)) else "condition", tokens)
    if restricts(first) or _HEDGE.search(" ".join(t.words.lower() for t in tokens)):
        return Aside("doubt", tokens)
    return Aside("remark", tokens)


def may_be_condition(tokens: Tokens) -> bool:
    """As in `..., \\quad x > 0`. An equation, or anything after "and", is a claim."""
    if is_joiner(tokens[0]):
        return False
    sides = [side for side, _ in pieces(tokens, V.RELATIONS)]
    if len(sides) > 1 and has(tokens, ("=",)):
        return len(sides[0]) == 1 and all(token.kind == "digit" for token in sides[-1])
    return True
