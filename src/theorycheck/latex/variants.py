"""Small edits of an ill-formed relation after which its shapes fit.

No term holds an ill-shaped formula, so the tokens are edited and read again. Whether a variant is
true is for `repairs` to find out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations, islice, pairwise

from theorycheck.claims import Claim, Variant
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import group, length, mentions
from theorycheck.latex.names import spelling
from theorycheck.latex.respelling import tokens_of
from theorycheck.latex.source import DirectiveError, ReadError, Token, Tokens

MAX_READINGS = 150
MAX_TOKENS = 150
MAX_VARIANTS = 12

Sides = tuple[Tokens, Tokens]
Edited = tuple[list[Token], str]
"""Tokens after an edit, and the edit in words."""

_OPERANDS = ("(", "[")


def _shown(tokens: Tokens) -> str:
    text = ""
    for token in tokens:
        piece = token.text + _shown(token.inside) + token.close
        text += " " * (text[-1:].isalpha() and piece[:1].isalnum() and "\\" in text) + piece
    return text


def _bracketed(tokens: Tokens) -> Token:
    return group(tokens[0], "(", tokens)


def _factors(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """Where each letter or bracket starts, and where its scripts end."""
    start = 0
    while start < len(tokens):
        end = start + 1
        while end + 1 < len(tokens) and tokens[end].text in ("^", "_"):
            end += 2
        if tokens[start].text in _OPERANDS or (tokens[start].is_name and not tokens[start].word):
            yield start, end
        start = end


def _transposed(factor: Tokens) -> list[Token]:
    power = next((k for k, token in enumerate(factor) if token.text == "^"), None)
    if power is not None:
        script = factor[power + 1]
        if spelling(script.inside or [script]) in V.TRANSPOSES:
            return [*factor[:power], *factor[power + 2 :]]
    return [*(factor if power is None else [_bracketed(factor)]), *tokens_of(r"^\top")]


def _replacements(tokens: Tokens, sizes: list[str]) -> Iterator[tuple[int, int, list[Token]]]:
    """Stretches of tokens, each with what might have been meant."""
    spans = list(_factors(tokens))
    for start, end in spans:
        factor = tokens[start:end]
        if factor[0].text in ("I", r"\mathbf{I}", r"\mathbf{1}") and len(factor) > 2:
            yield from ((start, end, [*factor[:2], *tokens_of(s), *factor[3:]]) for s in sizes)
        if factor[0].text not in ("I", r"\mathbf{I}"):
            yield start, end, _transposed(factor)
    for (start, middle), (second, end) in pairwise(spans):
        if middle == second:
            yield start, end, [*tokens[middle:end], *tokens[start:middle]]
    # A whole product: in another order, as a multiple of the identity, or under a trace.
    cuts = [k for k, token in enumerate(tokens) if token.text in ("+", "-", ",")]
    for before, end in pairwise([-1, *cuts, len(tokens)]):
        start, summand = before + 1, tokens[before + 1 : end]
        own = [(a, b) for a, b in spans if start <= a < end]
        for (a, b), (c, d) in combinations(own, 2) if 2 < len(own) < 6 else ():
            yield a, d, [*tokens[b:d], *tokens[a:b]]
            yield a, d, [*tokens[c:d], *tokens[a:c]]
        if summand and cuts:
            ones = [token.text for token in summand] == ["1"]
            for unit in ("I", r"\mathbf{1}"):
                yield start, end, [*([] if ones else summand), *tokens_of(unit)]
        if len(own) > 1:
            yield start, end, [_bracketed(summand), *tokens_of(r"^\top")]
        if own:
            yield start, end, [*tokens_of(r"\operatorname{tr}"), _bracketed(summand)]


def _edited(tokens: Tokens, sizes: list[str]) -> Iterator[Edited]:
    for start, end, new in _replacements(tokens, sizes):
        if (after := _shown(new)) != (before := _shown(tokens[start:end])):
            yield [*tokens[:start], *new, *tokens[end:]], f"${after}$ in place of ${before}$"
    for k, token in enumerate(tokens):
        is_script = k > 0 and tokens[k - 1].text in ("^", "_") and len(token.inside) < 3
        for inside, words in () if is_script else _edited(token.inside, sizes):
            yield [*tokens[:k], token.but(inside=tuple(inside)), *tokens[k + 1 :]], words


def _neighbours(sides: Sides, sizes: list[str]) -> Iterator[tuple[Sides, str]]:
    left, right = sides
    yield from (((left, tokens), words) for tokens, words in _edited(right, sizes))
    yield from (((tokens, right), words) for tokens, words in _edited(left, sizes))


def variants(
    sides: Sides, error: ReadError, read: Callable[[Tokens, Tokens], Claim]
) -> tuple[Variant, ...]:
    """After one edit; or after two, where the first has moved the fault and mended nothing yet."""
    if not error.ill_formed or isinstance(error, DirectiveError):
        return ()
    if sum(map(length, sides)) > MAX_TOKENS or any(mentions(side, r"\dots") for side in sides):
        return ()
    sizes = sorted({s.name for pair in error.needs or () for d in pair for s in d.free_symbols})
    sizes = [f"{{{size}}}" for size in sizes]
    found: dict[Claim, Variant] = {}
    queue: list[tuple[Sides, tuple[str, ...]]] = [(sides, ())]
    edited = (
        (after, (*changes, words))
        for before, changes in queue
        if not (changes and found)
        for after, words in _neighbours(before, sizes)
    )
    for after, changes in islice(edited, MAX_READINGS):
        try:
            claim = read(*after)
        except ReadError as fault:
            moved = fault.ill_formed and fault.place != error.place
            queue += [(after, changes)] * (moved and len(changes) == 1)
        except Exception:  # nobody wrote these tokens, and they must not cost the verdict
            continue
        else:
            found.setdefault(claim, Variant(claim, changes))
    return tuple(found.values())[:MAX_VARIANTS]
