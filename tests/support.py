"""Claims for tests, written as an author would write them."""

from contextlib import contextmanager
from unittest.mock import patch

from theorycheck import documents, latex, runner
from theorycheck.caution import softened
from theorycheck.checker import check_claim
from theorycheck.claims import Settings, Step
from theorycheck.prove import doubts
from theorycheck.scalars.polynomial import smt


@contextmanager
def without_doubts():
    """The prover would drop many false goals before any rule could go wrong on them."""
    with patch.object(doubts, "SIZES", ()), patch.object(smt.Answer, "in_integers", False):
        yield


def context(*directives):
    r"""Each directive is a string such as r"let x \in \mathbb{R}^n" or r"assume x_i > 0"."""
    result = latex.Context()
    for directive in directives:
        verb, text = directive.split(maxsplit=1)
        {"let": result.let, "assume": result.assume}[verb](text)
    return result


def claim(statement, *directives):
    return latex.claim_in(statement, context(*directives))


def term(text, *directives):
    return latex.parse(text, context(*directives))


def results_in_prose(text):
    """The result of each step of a document, on a small budget and without repairs."""
    settings = Settings(budget=400)
    return [
        softened(check_claim(step.claim, settings), step.claim, step.inferred, settings)
        if isinstance(step, Step)
        else runner.unreadable(step)
        for step in documents.read_text(text, "notes.md")
    ]
