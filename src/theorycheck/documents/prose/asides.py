"""What a display says beside its relations: a range, a declaration, a gloss."""

from __future__ import annotations

from functools import partial

from theorycheck.documents.prose.english import Mood
from theorycheck.documents.prose.formulas import (
    INDICES,
    ORDERS,
    Mention,
    clauses,
    is_number,
    names_in,
    plain_name,
)
from theorycheck.documents.prose.mentions import take_in
from theorycheck.documents.prose.occasion import Occasion
from theorycheck.latex import vocabulary as V
from theorycheck.latex.groups import has
from theorycheck.latex.respelling import tokens_of
from theorycheck.latex.source import Token


def without_asides(here: Occasion, tokens: list[Token]) -> list[Token]:
    r"""Take in a closing `\text{where} ...`, range or declaration, and leave the rest."""
    for k, token in enumerate(tokens):
        glosses = token.kind == "text" and token.words.lower().strip(", ") in ("where", "with")
        if not (glosses or token.text in (r"\quad", r"\forall")):
            continue
        aside = [t for t in tokens[k + 1 :] if t.text not in ("&", r"\\")]
        mentions = [Mention(part, token.place) for part in clauses(aside)]
        if not has(tokens[:k], V.RELATIONS):
            continue
        if token.text == r"\quad" and any(map(partial(_is_a_result, here), mentions[:1])):
            return [
                *tokens[:k],
                *tokens_of(r"\text{ and }"),
                *without_asides(here, tokens[k + 1 :]),
            ]
        if {mention.code for mention in mentions} != {"r"}:
            continue
        declares = token.text == r"\quad" and all(map(partial(_declares, here), mentions))
        if glosses or declares or all(map(_is_range, mentions)):
            for mention in mentions:
                take_in(mention, here.telling(token, Mood.IF if declares else Mood.LET))
            return tokens[:k]
    return tokens


def _is_a_result(here: Occasion, mention: Mention) -> bool:
    """Whether an inequality beside another is about something defined, and so no condition."""
    entries = map(here.knowledge.find, names_in(mention.sides[0]))
    defined = any(entry and entry.definition and not entry.is_alias for entry in entries)
    ordered = bool(mention.signs) and set(mention.signs) <= ORDERS
    return defined and ordered and mention.tokens[0].kind != "text"


def _declares(here: Occasion, mention: Mention) -> bool:
    free = all(e is None or e.is_free for e in map(here.knowledge.find, mention.names))
    simple = all(is_number(side) or plain_name(side) for side in mention.sides)
    return free and (mention.signs == [r"\in"] or (set(mention.signs) <= ORDERS and simple))


def _is_range(mention: Mention) -> bool:
    listed = has(mention.tokens, (r"\dots", r"\in")) and not has(mention.tokens, ("(",))
    return listed and mention.names[0].text in INDICES
