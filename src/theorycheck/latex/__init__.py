"""Reading LaTeX mathematics into terms and claims. Nothing is dropped, and nothing is guessed."""

from __future__ import annotations

from collections.abc import Iterable

from theorycheck import terms as T
from theorycheck.claims import Claim, Unreadable
from theorycheck.latex import reader  # first, since the parts of the parser refer to each other
from theorycheck.latex.chains import steps
from theorycheck.latex.context import Context
from theorycheck.latex.groups import has, spanning
from theorycheck.latex.relations import lemma
from theorycheck.latex.source import ReadError, Source
from theorycheck.latex.statements import statement as _statement
from theorycheck.latex.tokens import tokenize
from theorycheck.latex.vocabulary import RELATIONS


def parse(text: str, context: Context) -> T.Term:
    """An expression, or a statement if the text holds a relation. Raises `ReadError`."""
    tokens = tokenize(Source(text, "<formula>"))
    if any(token.words == "as" for token in tokens):
        return claim_in(text, context).statement
    stated = has(tokens, RELATIONS) or any(t.words.split()[:1] == ["is"] for t in tokens)
    term: T.Term = context.read(
        spanning(tokens), lambda r: _statement(r, tokens) if stated else r.expression(tokens)
    )
    return term


def claim_in(statement: str, context: Context) -> Claim:
    """One relation, with the hypotheses of `context`. Raises `ReadError`."""
    found = steps(tokenize(Source(statement, "<claim>")), context)
    if len(found) != 1:
        raise ReadError(f"a claim is one relation, and there are {len(found)} in: {statement}")
    if isinstance(found[0], Unreadable):
        raise ReadError(found[0].reason, needs=[] if found[0].ill_formed else None)
    return found[0].claim


def claim(statement: str, let: Iterable[str] = (), assume: Iterable[str] = ()) -> Claim:
    context = Context()
    for text in let:
        context.let(text)
    for text in assume:
        context.assume(text)
    return claim_in(statement, context)
